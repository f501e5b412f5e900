//! Running random soups and counting what they leave behind.

mod notable;
mod request;
mod saved;
mod tally;

use std::cmp::Reverse;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use web_time::Instant;

use super::census_taker::{CensusTaker, FrontNames, Outcome};
use crate::engine::{Threads, for_each_share};
use crate::orbit::RuleOnGrid;
use crate::rule::Table;
use crate::stop_check::StopCheck;
use crate::{Control, Error, memory};
use notable::notable_names;
pub use request::Search;
use tally::List;
pub use tally::{SoupRange, Tally, TallyError};

/// A thread finds the exact lifespans of its best candidates when it has this many.
const MOST_CANDIDATES: usize = 1 << 15;
/// Or when this many of them may need it, so that little is left to do when the search is stopped.
const MOST_CONTENDERS: usize = 256;
/// The soups between reports of progress.
const REPORT_EVERY: u64 = 32;
/// The time between reports of the tally so far.
const PART: Duration = Duration::from_secs(2);

impl Search {
    /// Runs the soups, and now and then tells `progress` how many have been started.
    ///
    /// If `control` stops it, the tally covers an unbroken range from the first soup on, and [`Tally::soups`] is less
    /// than was asked for. Fails if a soup does not fit on the grid, or the rule looks beyond the 3x3 neighbourhood.
    pub fn run(&self, control: Control, progress: impl FnMut(u64) + Send) -> Result<Tally, Error> {
        self.run_in_parts(control, progress, |_| {})
    }

    /// The same as [`run`](Self::run), and every two seconds shows the tally so far to `on_part`, which may save it.
    pub fn run_in_parts(
        &self,
        control: Control,
        progress: impl FnMut(u64) + Send,
        mut on_part: impl FnMut(&Tally) + Send,
    ) -> Result<Tally, Error> {
        self.topology.check_holds(&self.soup_bounds())?;
        let (space, front_names) = (RuleOnGrid::new(&self.rule, self.topology), FrontNames::default());
        space.require_objects("a search")?;
        self.rule.check_grid(&self.topology)?;
        let queue = SoupQueue {
            first: self.first,
            soups: self.soups.min(u64::MAX - self.first),
            taken: AtomicU64::new(0),
            stop_check: control.stop_check(),
            progress: Mutex::new(progress),
        };
        // The census must not depend on the memory, so a thread is started only if any soup would fit.
        let (for_a_thread, limit) = (if self.rule.states() > 2 { 64 << 20 } else { 16 << 20 }, memory::default_limit());
        memory::check(for_a_thread as u128, limit)?;
        let useful = usize::try_from(self.soups).unwrap_or(usize::MAX).min(limit / for_a_thread);
        Threads::new(self.threads).run(useful, |threads| {
            let mut threads_work = Vec::from_iter((0..threads).map(|_| ThreadWork::new(self, &space, &front_names)));
            let mut tally = Tally::new(self, 0);
            loop {
                let (end, least) = (Instant::now() + PART, tally.notable_lifespan());
                for_each_share(&mut threads_work, |own| own.work(&queue, end, least))?;
                collect(&mut threads_work, &mut tally)?;
                tally.ranges = Tally::new(self, queue.taken.load(Ordering::Relaxed)).ranges;
                if tally.soups() == queue.soups || queue.stop_check.check().is_err() {
                    return Ok(tally);
                }
                on_part(&tally);
            }
        })
    }
}

/// Moves all that the threads have counted to `tally`.
fn collect(threads_work: &mut [ThreadWork], tally: &mut Tally) -> Result<(), Error> {
    // Candidates are dealt out anew, so that all threads together look at little more than the best ten.
    let mut candidates = Vec::from_iter(threads_work.iter_mut().flat_map(|own| own.candidates.drain(..)));
    candidates.sort_unstable();
    loop {
        threads_work.iter_mut().for_each(|own| own.report(tally));
        for own in threads_work.iter_mut() {
            own.candidates.extend(candidates.pop().filter(|&(age, _)| age >= tally.notable_lifespan()));
        }
        if threads_work[0].candidates.is_empty() {
            return Ok(());
        }
        for_each_share(threads_work, ThreadWork::measure_candidates)?;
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

/// What one thread has done since its last report. No two share a line of the cache.
#[repr(align(128))]
struct ThreadWork<'a> {
    search: &'a Search,
    census_taker: CensusTaker<'a>,
    /// By the census taker's number for an object: how many there were, and the first soup that had one.
    objects: Vec<(u64, u64)>,
    /// All that is rarer than objects are.
    tally: Tally,
    /// Soups that may be among the longest-lived, each after an age by which it had settled. That age comes free, and
    /// an exact lifespan does not.
    candidates: Vec<(u64, Reverse<u64>)>,
}

impl<'a> ThreadWork<'a> {
    fn new(search: &'a Search, space: &'a RuleOnGrid, front_names: &'a FrontNames) -> Self {
        let census_taker = CensusTaker::new(space, front_names);
        Self { search, census_taker, objects: Vec::new(), tally: Tally::new(search, 0), candidates: Vec::new() }
    }

    /// Runs soups until `end`. Those that last less than `least` generations are not among the longest-lived.
    fn work(&mut self, queue: &SoupQueue<impl FnMut(u64)>, end: Instant, least: u64) -> Result<(), Error> {
        let is_life = self.search.rule.table() == Some(&Table::conway()) && self.search.topology.is_plane();
        let (mut oldest, mut contenders) = (0, 0);
        while let Some(number) = queue.take() {
            let (soup, notable) = (self.search.soup(number), self.tally.notable_lifespan().max(least));
            let outcome = self.census_taker.run(&soup, notable)?;
            for object in self.census_taker.found() {
                self.objects.resize(self.objects.len().max(object + 1), (0, u64::MAX));
                let (count, sample) = &mut self.objects[object];
                (*count, *sample) = (*count + 1, number.min(*sample));
            }
            let (list, names) = match outcome {
                Outcome::Settled { by, is_close } => {
                    if by >= notable {
                        self.candidates.push((by, Reverse(number)));
                        oldest = oldest.max(by);
                        contenders += usize::from(!is_close || 2 * by >= oldest);
                    }
                    (
                        List::Notable,
                        if is_life { notable_names(&mut self.census_taker, &soup, by)? } else { Vec::new() },
                    )
                }
                Outcome::Unsettled(names) => {
                    self.tally.add_unsettled(1, [self.search.id(number)]);
                    (
                        List::Growing,
                        if names.is_empty() { Vec::from_iter(self.census_taker.name_growth(&soup)?) } else { names },
                    )
                }
            };
            names.iter().for_each(|name| self.tally.add(list, name, 1, self.search.id(number)));
            if self.candidates.len() == MOST_CANDIDATES || contenders == MOST_CONTENDERS {
                self.measure_candidates()?;
                contenders = 0;
            }
            if Instant::now() >= end {
                break;
            }
        }
        Ok(())
    }

    fn measure_candidates(&mut self) -> Result<(), Error> {
        self.candidates.sort_unstable();
        while let Some((age, Reverse(number))) =
            self.candidates.pop().filter(|&(age, _)| age >= self.tally.notable_lifespan())
        {
            let lifespan = self.census_taker.when_settled(&self.search.soup(number), age)?.age;
            self.tally.add_lifespans([(self.search.id(number), lifespan)]);
        }
        self.candidates.clear();
        Ok(())
    }

    fn report(&mut self, tally: &mut Tally) {
        for (object, (count, sample)) in self.objects.drain(..).enumerate().filter(|(_, (count, _))| *count > 0) {
            tally.add(List::Census, self.census_taker.apgcode(object), count, self.search.id(sample));
        }
        tally.add_counts_of(&std::mem::replace(&mut self.tally, Tally::new(self.search, 0)));
    }
}
