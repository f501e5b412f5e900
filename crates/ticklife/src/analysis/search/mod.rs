//! Running random soups and counting what they leave behind.

mod ash;
mod census_taker;
mod escaped_ships;
mod field;
mod request;
mod saved;
mod soup_run;
mod tally;

use std::cmp::Reverse;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use crate::engine::Threads;
use crate::orbit::RuleOnGrid;
use crate::stop_check::StopCheck;
use crate::{Bounds, Control, Error};
use census_taker::{CensusTaker, Settled};
pub use request::Search;
pub use tally::{SoupRange, Tally, TallyError};

/// A thread finds the exact lifespans of its best candidates when it has this many.
const MOST_CANDIDATES: usize = 1 << 15;
/// Or when this many of them may need it, so that little is left to do when the search is stopped.
const MOST_CONTENDERS: usize = 256;
/// The soups between reports of progress.
const REPORT_EVERY: u64 = 32;

impl Search {
    /// Runs the soups, and now and then tells `progress` how many have been started.
    ///
    /// If `control` stops it, the tally covers an unbroken range from the first soup on, and [`Tally::soups`] is less
    /// than was asked for. Fails if a soup does not fit on the grid, or the rule has more than two states or a wider
    /// neighbourhood than 3x3.
    pub fn run(&self, control: Control, progress: impl FnMut(u64) + Send) -> Result<Tally, Error> {
        self.topology.check_holds(&Bounds::new(-8, -8, 7, 7))?;
        self.rule.table_for("a search", &0u8.into())?;
        let space = RuleOnGrid::new(&self.rule, self.topology);
        let queue = SoupQueue {
            first: self.first,
            soups: self.soups.min(u64::MAX - self.first),
            taken: AtomicU64::new(0),
            stop_check: control.stop_check(),
            progress: Mutex::new(progress),
        };
        let useful = usize::try_from(self.soups).unwrap_or(usize::MAX);
        Threads::new(self.threads).run(useful, |threads| {
            let mut threads_work = Vec::from_iter((0..threads).map(|_| ThreadWork::new(self, &space)));
            for_each(&mut threads_work, |own| own.work(&queue))?;

            // Candidates are dealt out anew, so that all threads together look at little more than the best ten.
            let mut tally = Tally::new(self, queue.taken.load(Ordering::Relaxed));
            let mut candidates = Vec::from_iter(threads_work.iter_mut().flat_map(|own| own.candidates.drain(..)));
            candidates.sort_unstable();
            loop {
                threads_work.iter().for_each(|own| tally.add_soups_of(&own.tally));
                for own in &mut threads_work {
                    own.tally = Tally::new(self, 0);
                    own.candidates.extend(candidates.pop().filter(|&(age, _)| age >= tally.notable_lifespan()));
                }
                if threads_work[0].candidates.is_empty() {
                    threads_work.iter().for_each(|own| own.census_taker.report(&mut tally));
                    return Ok(tally);
                }
                for_each(&mut threads_work, ThreadWork::measure_candidates)?;
            }
        })
    }
}

/// A single share runs on this thread, which is then in no pool.
fn for_each<T: Send>(
    threads_work: &mut [T],
    work: impl Fn(&mut T) -> Result<(), Error> + Sync + Send,
) -> Result<(), Error> {
    match threads_work {
        [own] => work(own),
        _ => threads_work.par_iter_mut().try_for_each(work),
    }
}

/// Hands out soups one at a time, so that whenever it stops, those taken are an unbroken range.
struct SoupQueue<'a, F> {
    first: u64,
    soups: u64,
    taken: AtomicU64,
    stop_check: StopCheck<'a>,
    progress: Mutex<F>,
}

impl<F: FnMut(u64)> SoupQueue<'_, F> {
    fn take(&self) -> Option<u64> {
        self.stop_check.check().ok()?;
        let next = |taken: u64| (taken < self.soups).then(|| taken + 1);
        let taken = self.taken.fetch_update(Ordering::Relaxed, Ordering::Relaxed, next).ok()?;
        if taken % REPORT_EVERY == 0
            && let Ok(mut progress) = self.progress.try_lock()
        {
            progress(taken);
        }
        Some(self.first + taken)
    }
}

/// What one thread has done. No two share a line of the cache.
#[repr(align(128))]
struct ThreadWork<'a> {
    search: &'a Search,
    census_taker: CensusTaker<'a>,
    /// Its unsettled and longest-lived soups.
    tally: Tally,
    /// Soups that may be among the longest-lived, each after an age by which it had settled. That age comes free, and
    /// an exact lifespan does not.
    candidates: Vec<(u64, Reverse<u64>)>,
}

impl<'a> ThreadWork<'a> {
    fn new(search: &'a Search, space: &'a RuleOnGrid) -> Self {
        Self {
            search,
            census_taker: CensusTaker::new(search, space),
            tally: Tally::new(search, 0),
            candidates: Vec::new(),
        }
    }

    fn work(&mut self, queue: &SoupQueue<impl FnMut(u64)>) -> Result<(), Error> {
        let (mut oldest, mut contenders) = (0, 0);
        while let Some(soup) = queue.take() {
            let notable = self.tally.notable_lifespan();
            match self.census_taker.count_objects(soup, notable)? {
                Some(Settled { by, is_close }) if by >= notable => {
                    self.candidates.push((by, Reverse(soup)));
                    oldest = oldest.max(by);
                    contenders += usize::from(!is_close || 2 * by >= oldest);
                }
                Some(_) => {}
                None => self.tally.add_unsettled(1, [self.search.id(soup)]),
            }
            if self.candidates.len() == MOST_CANDIDATES || contenders == MOST_CONTENDERS {
                self.measure_candidates()?;
                contenders = 0;
            }
        }
        Ok(())
    }

    fn measure_candidates(&mut self) -> Result<(), Error> {
        self.candidates.sort_unstable();
        while let Some((age, Reverse(soup))) =
            self.candidates.pop().filter(|&(age, _)| age >= self.tally.notable_lifespan())
        {
            self.tally.add_lifespans([(self.search.id(soup), self.census_taker.lifespan(soup, age)?)]);
        }
        self.candidates.clear();
        Ok(())
    }
}
