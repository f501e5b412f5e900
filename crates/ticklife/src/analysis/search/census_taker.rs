//! One thread's share of a search: running soups and counting what they leave.

use std::num::NonZeroUsize;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexMap;

use super::soup_run::SoupRun;
use super::{Search, Tally};
use crate::analysis::encounter::encounters;
use crate::analysis::fate::{Budget, Fate, FateSearch};
use crate::analysis::lifespan::is_just;
use crate::analysis::run::AgedUniverse;
use crate::analysis::separate::objects;
use crate::bitmap::set_bits;
use crate::kernel::BitKernel;
use crate::orbit::{Cell, Orbit, RuleOnGrid};
use crate::stop_check::StopCheck;
use crate::{Control, Error, Pattern, Settings, Universe};

/// What a soup may take before it counts as unsettled. The longest-lived one known in Life takes under half of it.
const BUDGET: Budget = Budget { generations: 1 << 17, population: 20_000, cells_a_round: 1 << 18, growth: false };
/// When this many shapes are remembered, they are forgotten.
const MOST_SHAPES: usize = 1 << 16;
/// How long before the age by which it had settled a soup is nearly always still busy.
const LAST_STRETCH: u64 = 256;

/// Runs soups on one thread, and counts the objects that they leave.
pub(super) struct CensusTaker<'a> {
    search: &'a Search,
    space: &'a RuleOnGrid,
    kernel: BitKernel,
    soup_run: SoupRun,
    memo: ObjectMemo,
    /// The objects of the present soup, as indices into the memo.
    found: Vec<usize>,
}

pub(super) struct Settled {
    /// An age by which the soup had settled.
    pub by: u64,
    /// Whether that is likely to be close to its lifespan.
    pub is_close: bool,
}

#[derive(Default)]
struct ObjectMemo {
    /// For each apgcode, how many have been counted and the first soup that had one.
    objects: IndexMap<String, (u64, u64), RandomState>,
    /// The objects in a cluster, by its rows. Most soups have no cluster that has not been seen before.
    shapes: HashMap<Box<[u64]>, Box<[usize]>>,
}

impl ObjectMemo {
    /// Adds to `found` the objects in a cluster with these rows. Its `orbit` is needed only if its shape is new.
    fn recognise(&mut self, space: &RuleOnGrid, rows: &[u64], orbit: impl FnOnce() -> Orbit, found: &mut Vec<usize>) {
        if let Some(known) = self.shapes.get(rows) {
            return found.extend(known.iter());
        }
        let first = found.len();
        self.classify(space, &orbit(), found);
        if self.shapes.len() == MOST_SHAPES {
            self.shapes.clear();
        }
        self.shapes.insert(rows.into(), found[first..].into());
    }

    /// Adds to `found` the objects in an orbit.
    fn add(&mut self, space: &RuleOnGrid, orbit: &Orbit, found: &mut Vec<usize>) {
        // Beside an edge, the same shape may do something else.
        match shape_of(&orbit.phases[0]).filter(|_| space.topology.is_plane()) {
            Some(rows) => self.recognise(space, &rows, || orbit.clone(), found),
            None => self.classify(space, orbit, found),
        }
    }

    fn classify(&mut self, space: &RuleOnGrid, orbit: &Orbit, found: &mut Vec<usize>) {
        for code in objects(space, orbit, &StopCheck::default()).expect("nothing can stop it") {
            let entry = self.objects.entry(code);
            found.push(entry.index());
            entry.or_insert((0, u64::MAX));
        }
    }
}

/// The orbit of rows that have period 1 or 2.
fn ash_orbit(plane: &RuleOnGrid, rows: &[u64]) -> Orbit {
    let cells = rows.iter().zip(0..).flat_map(|(&row, y)| set_bits(row).map(move |x| Cell::new(x as i64, y)));
    Orbit::find(plane, cells.collect(), |generation, _| generation <= 2).expect("the field is asleep")
}

/// The rows of cells in reading order, if they fit in a square of 64.
fn shape_of(cells: &[Cell]) -> Option<Vec<u64>> {
    let corner = Cell::new(cells.iter().map(|cell| cell.x).min()?, cells[0].y);
    let mut rows = Vec::new();
    for &cell in cells {
        let Cell { x, y } = Some(cell - corner).filter(|place| place.length() < 64)?;
        rows.resize(y as usize + 1, 0);
        rows[y as usize] |= 1 << x;
    }
    Some(rows)
}

impl<'a> CensusTaker<'a> {
    pub fn new(search: &'a Search, space: &'a RuleOnGrid) -> Self {
        let kernel = BitKernel::new(space.tables, fearless_simd::Level::new());
        Self {
            search,
            space,
            kernel,
            soup_run: SoupRun::new(&search.rule),
            memo: ObjectMemo::default(),
            found: Vec::new(),
        }
    }

    /// Counts the objects that a soup leaves, or returns `None` if it does not settle. Its age matters only if that
    /// is at least `notable`.
    pub fn count_objects(&mut self, soup: u64, notable: u64) -> Result<Option<Settled>, Error> {
        let id = self.search.id(soup);
        self.found.clear();
        let settled = if !self.space.topology.is_plane() {
            self.count_by_identifying(&id, self.start(&id)?, notable)?
        } else if let Some(by) = self.soup_run.run(&self.kernel, &id, BUDGET.generations)
            && self.count_field().is_some()
        {
            Some(Settled { by, is_close: true })
        } else {
            self.count_by_identifying(&id, self.run(self.soup_run.pattern(), self.soup_run.age())?, notable)?
        };
        for &object in &self.found {
            let (count, sample) = &mut self.memo.objects[object];
            (*count, *sample) = (*count + 1, soup.min(*sample));
        }
        Ok(settled)
    }

    fn count_field(&mut self) -> Option<()> {
        let Self { space, soup_run, memo, found, .. } = self;
        soup_run.ash.clusters(|rows| memo.recognise(space, rows, || ash_orbit(space, rows), found))?;
        soup_run.escaped_ships.ships.iter().for_each(|escaped| memo.add(space, &escaped.ship.orbit, found));
        Some(())
    }

    /// Finishes a soup as `identify` would.
    fn count_by_identifying(&mut self, id: &str, run: AgedUniverse, notable: u64) -> Result<Option<Settled>, Error> {
        self.found.clear();
        let mut fate_search = FateSearch::new(self.space, run, StopCheck::default());
        let (age, orbits) = match fate(&mut fate_search, BUDGET)? {
            Some(Fate::Scatters(age, orbits)) => (age, orbits),
            Some(Fate::Repeats(cycle)) => match fate_search.orbit(cycle)? {
                Some(orbit) => (fate_search.run.next_first_phase(self.space), vec![orbit]),
                None => return Ok(None),
            },
            Some(Fate::Grows(_)) | None => return Ok(None),
        };
        let mut by = age;
        if self.space.topology.is_plane() && (1..=age).contains(&notable) {
            self.soup_run.run(&self.kernel, id, notable - 1);
            let time = self.soup_run.age() as i64 - age as i64;
            if is_just(&orbits, time, &self.soup_run.pattern())
                && encounters(self.space, &orbits, time, &fate_search.stop_check)?.is_empty()
            {
                by = self.soup_run.age();
            }
        }
        orbits.iter().for_each(|orbit| self.memo.add(self.space, orbit, &mut self.found));
        Ok(Some(Settled { by, is_close: false }))
    }

    /// The exact lifespan of a soup that had settled by `age`.
    pub fn lifespan(&mut self, soup: u64, age: u64) -> Result<u64, Error> {
        let id = self.search.id(soup);
        let mut past = vec![self.start(&id)?];
        if self.space.topology.is_plane() {
            self.soup_run.run(&self.kernel, &id, age.saturating_sub(LAST_STRETCH));
            past.push(self.run(self.soup_run.pattern(), self.soup_run.age())?);
        }
        let mut fate_search =
            FateSearch::new(self.space, past[past.len() - 1].at(age, &StopCheck::default())?, StopCheck::default());
        fate_search.past = past;
        let unlimited = Budget { generations: u64::MAX, population: u64::MAX, cells_a_round: u64::MAX, ..BUDGET };
        Ok(match fate(&mut fate_search, unlimited)? {
            Some(Fate::Scatters(age, orbits)) => fate_search.scattering_into(age, &orbits)?.age,
            Some(Fate::Repeats(cycle)) => fate_search.entry_into(cycle)?.age,
            Some(Fate::Grows(_)) | None => unreachable!("the soup has been seen to settle"),
        })
    }

    fn start(&self, id: &str) -> Result<AgedUniverse, Error> {
        self.run(self.search.place(Pattern::soup(id)), 0)
    }

    fn run(&self, pattern: Pattern, age: u64) -> Result<AgedUniverse, Error> {
        let mut universe = Universe::new(pattern, self.search.rule.clone(), self.search.topology)?;
        universe.set_generation(age);
        universe.set_settings(Settings { threads: Some(NonZeroUsize::MIN), ..Settings::default() });
        Ok(AgedUniverse { universe, age })
    }

    /// Adds all the objects that were counted.
    pub fn report(&self, tally: &mut Tally) {
        for (code, &(count, sample)) in self.memo.objects.iter().filter(|(_, (count, _))| *count > 0) {
            tally.add_objects(code, count, self.search.id(sample));
        }
    }
}

/// A soup that comes this far has usually settled already, which is quickly seen.
fn fate(fate_search: &mut FateSearch, budget: Budget) -> Result<Option<Fate>, Error> {
    if fate_search.run.population() > budget.population {
        return Ok(None);
    }
    match fate_search.fate_within(12)? {
        None => fate_search.fate(budget, &mut Control::default()),
        settled => Ok(settled),
    }
}
