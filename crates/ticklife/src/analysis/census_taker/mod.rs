//! Running small patterns, such as soups and collisions, one after another, and listing what each leaves.
//!
//! Under a rule of two states on the plane, a soup runs on a [field](field) that is made for the purpose. One that
//! does not end there is finished as `identify` would finish it, and what it leaves is learnt for the next time.

mod ash;
mod catalogue;
mod escaped_ships;
mod field;
mod growing;
mod sighting;
mod soup_run;

use super::dissection::Dissector;
use super::encounter::encounters;
use super::fate::{Budget, Fate, FateSearch};
use super::lifespan::is_just;
use super::run::AgedUniverse;
use crate::kernel::BitKernel;
use crate::orbit::{Orbit, RuleOnGrid};
use crate::pattern::RowPiece;
use crate::stop_check::StopCheck;
use crate::{Control, Error, Pattern};
use catalogue::{Catalogue, Entry};
pub(super) use growing::FrontNames;
use growing::{FAR, far_growth, whole_growth};
use soup_run::{Ending, SoupRun};

/// What a soup may take before it counts as unsettled. The longest-lived one known in Life takes under half of it.
const BUDGET: Budget = Budget { generations: 1 << 17, population: 20_000, cells_a_round: 1 << 18, growth: false };
/// The ages at which a soup is searched for something that grows. At the first, a replicator is still on the field.
const CHECKS: [u64; 7] = [3 << 10, 3 << 11, 3 << 12, 3 << 13, 3 << 14, 3 << 15, BUDGET.generations];
/// How long before the age by which it had settled a soup is nearly always still busy.
const LAST_STRETCH: u64 = 256;
/// A soup that is handed over because it repeats has usually settled, which this many generations show.
const QUICK_WINDOW: u64 = 12;

/// One thread's means of running soups.
pub(super) struct CensusTaker<'a> {
    space: &'a RuleOnGrid,
    /// There is one under a rule of two states on the plane.
    soup_run: Option<SoupRun>,
    catalogue: Catalogue<'a>,
    dissector: Dissector<'a>,
    front_names: &'a FrontNames,
    found: Vec<Entry>,
}

pub(super) enum Outcome {
    /// It had settled `by` this age, which `is_close` to its lifespan or may not be.
    Settled { by: u64, is_close: bool },
    /// It has something that grows under each of these names. There may be none.
    Unsettled(Vec<String>),
}

impl<'a> CensusTaker<'a> {
    pub fn new(space: &'a RuleOnGrid, front_names: &'a FrontNames) -> Self {
        let tables = space.tables.filter(|_| space.topology.is_plane());
        Self {
            space,
            soup_run: tables.map(|tables| SoupRun::new(BitKernel::new(tables, fearless_simd::Level::new()))),
            catalogue: Catalogue::new(space),
            dissector: Dissector::new(space, StopCheck::default()),
            front_names,
            found: Vec::new(),
        }
    }

    /// The number of each object that the last soup left, which stands for its [`apgcode`](Self::apgcode).
    pub fn found(&self) -> impl Iterator<Item = usize> {
        self.found.iter().map(|&(object, _)| object)
    }

    pub fn apgcode(&self, object: usize) -> &str {
        &self.catalogue.apgcodes[object]
    }

    /// The most cells that those objects can have together.
    pub fn most_cells(&self) -> u64 {
        self.found.iter().map(|&(_, cells)| cells).sum()
    }

    /// Runs a soup to its end. The age at which it settled matters only if that is at least `notable`.
    pub fn run(&mut self, soup: &[RowPiece], notable: u64) -> Result<Outcome, Error> {
        let mut search = None;
        if self.soup_run.as_mut().and_then(|soup_run| soup_run.start(soup)).is_none() {
            search = Some(self.search_from(self.start(soup)?));
        }
        for age in CHECKS {
            if let (None, Some(soup_run)) = (&search, &mut self.soup_run) {
                let ending = soup_run.run_to(age, &mut self.catalogue, &mut self.found);
                match ending {
                    Ending::Settled(by) => return Ok(Outcome::Settled { by, is_close: true }),
                    Ending::Paused if soup_run.reach() < FAR => continue,
                    _ => {}
                }
                let handed = AgedUniverse::on_one_thread(self.space, soup_run.pattern(), soup_run.age())?;
                let handed = search.insert(self.search_from(handed));
                let is_worth_a_look = matches!(ending, Ending::Repeats) && handed.run.population() <= BUDGET.population;
                if let Some(fate) = handed.fate_within(if is_worth_a_look { QUICK_WINDOW } else { 0 })? {
                    return self.settled(soup, handed, fate, notable);
                }
            }
            let search = search.as_mut().expect("the soup is not on the field");
            if search.run.age < age
                && let Some(fate) = search.fate(Budget { generations: age, ..BUDGET }, &mut Control::default())?
            {
                return self.settled(soup, search, fate, notable);
            }
            if search.run.population() > BUDGET.population {
                break;
            }
            let cells = search.run.cells().filter(|_| self.space.topology.is_plane()).unwrap_or_default();
            let names = far_growth(self.space, &cells, &mut self.dissector, self.front_names)?;
            if !names.is_empty() {
                return Ok(self.unsettled(names));
            }
        }
        Ok(self.unsettled(Vec::new()))
    }

    fn unsettled(&mut self, names: Vec<String>) -> Outcome {
        self.found.clear();
        Outcome::Unsettled(names)
    }

    fn settled(&mut self, soup: &[RowPiece], search: &FateSearch, fate: Fate, notable: u64) -> Result<Outcome, Error> {
        let (age, orbits) = match fate {
            Fate::Scatters(age, orbits) => (age, orbits),
            Fate::Repeats(cycle) => match search.orbit(cycle)? {
                Some(orbit) => (search.run.next_first_phase(self.space), vec![orbit]),
                None => return Ok(self.unsettled(Vec::new())),
            },
            Fate::Grows(_) => unreachable!("the budget does not allow for growth"),
        };
        let objects = Vec::from_iter(
            orbits.iter().filter(|orbit| !orbit.phases[0].is_empty()).map(|orbit| self.catalogue.objects_in(orbit)),
        );
        let by = if (1..=age).contains(&notable) { self.settled_before(soup, notable, age, &orbits)? } else { None };
        self.found = objects.concat();
        Ok(Outcome::Settled { by: by.unwrap_or(age), is_close: false })
    }

    /// An age before `limit` by which the soup was just the `orbits` that start at `age`, if one is quickly found.
    fn settled_before(
        &mut self,
        soup: &[RowPiece],
        limit: u64,
        age: u64,
        orbits: &[Orbit],
    ) -> Result<Option<u64>, Error> {
        let Some(earlier) = self.on_field(soup, limit - 1)? else { return Ok(None) };
        let time = earlier.age as i64 - age as i64;
        let had_settled = is_just(orbits, time, &earlier.universe.snapshot())
            && encounters(self.space, orbits, time, &StopCheck::default())?.is_empty();
        Ok(had_settled.then_some(earlier.age))
    }

    /// The name of the growth of a soup that does not settle, as a whole.
    pub fn name_growth(&self, soup: &[RowPiece]) -> Result<Option<String>, Error> {
        self.space.topology.is_plane().then(|| whole_growth(self.space, &self.start(soup)?, BUDGET)).transpose()
    }

    /// The soup at the exact end of its lifespan. It must have settled by `age`.
    pub fn when_settled(&mut self, soup: &[RowPiece], age: u64) -> Result<AgedUniverse, Error> {
        let mut past = vec![self.start(soup)?];
        past.extend(self.on_field(soup, age.saturating_sub(LAST_STRETCH))?);
        let mut search = self.search_from(past[past.len() - 1].at(age, &StopCheck::default())?);
        search.past = past;
        let unlimited = Budget { generations: u64::MAX, population: u64::MAX, cells_a_round: u64::MAX, ..BUDGET };
        let fate = match search.fate_within(QUICK_WINDOW)? {
            None => search.fate(unlimited, &mut Control::default())?,
            settled => settled,
        };
        match fate {
            Some(Fate::Scatters(age, orbits)) => search.scattering_into(age, &orbits),
            Some(Fate::Repeats(cycle)) => search.entry_into(cycle),
            Some(Fate::Grows(_)) | None => unreachable!("the soup has been seen to settle"),
        }
    }

    /// The soup at `age`, or as near to that as the field takes it.
    fn on_field(&mut self, soup: &[RowPiece], age: u64) -> Result<Option<AgedUniverse>, Error> {
        let Some(soup_run) = self.soup_run.as_mut() else { return Ok(None) };
        let run = soup_run.start(soup).map(|()| {
            soup_run.run_to(age, &mut self.catalogue, &mut Vec::new());
            AgedUniverse::on_one_thread(self.space, soup_run.pattern(), soup_run.age())
        });
        run.transpose()
    }

    pub fn start(&self, soup: &[RowPiece]) -> Result<AgedUniverse, Error> {
        AgedUniverse::on_one_thread(self.space, Pattern::from_pieces(soup), 0)
    }

    fn search_from(&self, run: AgedUniverse) -> FateSearch<'a> {
        FateSearch::new(self.space, run, StopCheck::default())
    }
}
