//! Running a pattern until it is certain what becomes of it.
//!
//! The work goes in rounds, each twice as long as the last. A round looks at some generations one by one, and then
//! strides on by that many at a time. If the pattern is in a cycle shorter than the round, some stride lands on one of
//! the generations that were looked at, so a period of a million takes only thousands of looks. Most looks need
//! only the population and the bounds: the cells are read once those have been seen to come back.

use foldhash::{HashMap, HashSet};

use super::clusters::{Forecast, forecast};
use super::growth::{GrowthLaw, GrowthTest};
use super::orbit::MOST_PHASE_CELLS;
use super::run::{AgedUniverse, Cycle};
use crate::orbit::{FARTHEST, Orbit, RuleOnGrid};
use crate::stop_check::StopCheck;
use crate::{Control, Error};

const FIRST_ROUND: u64 = 64;
const FEWEST_LOOKS: u64 = 16;
/// Outlines often come back by chance for a generation, but hardly ever for so many in a row.
const CONVINCING_RUN: u64 = 6;
/// A mean population that changes by less than this share from round to round may be that of oscillators.
const LEVEL: f64 = 0.02;
/// The states that a round keeps of a pattern with at most so many cells, so that going back to its lifespan is quick.
const KEPT_A_ROUND: u64 = 4;
const CHEAP_TO_KEEP: u64 = 10_000;
/// More would only fill the memory with fingerprints.
const MOST_LOOKS: u64 = 1 << 20;

/// What the search for a pattern's fate may spend. None of it is time, so the same budget always gives the same answer.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub generations: u64,
    pub population: u64,
    /// The most cells that a round looks at, in all its generations together.
    pub cells_a_round: u64,
    /// Whether to test for growth.
    pub growth: bool,
}

/// How a round spends its generations.
struct Round {
    /// Those that it strides over.
    length: u64,
    /// Those before them in which it counts the population, and the last few of those, which it takes fingerprints of.
    counts: u64,
    looks: u64,
}

/// Consecutive generations, to which later ones are compared.
struct LookedAt {
    outlines: HashSet<u64>,
    /// The age at which each fingerprint was last seen. They are taken only when an outline has come back.
    fingerprints: HashMap<u64, u64>,
    /// It is at the first generation that has no fingerprint yet, and `end` is the first that was not looked at.
    replay: AgedUniverse,
    end: u64,
}

impl LookedAt {
    fn starting_with(run: &AgedUniverse) -> Self {
        Self { outlines: HashSet::default(), fingerprints: HashMap::default(), replay: run.clone(), end: run.age }
    }

    fn add(&mut self, search: &FateSearch) {
        self.outlines.insert(search.run.outline(search.space));
        self.end += 1;
    }

    fn has_outline_of(&self, search: &FateSearch) -> bool {
        self.outlines.contains(&search.run.outline(search.space))
    }

    /// The last age at which the pattern had the fingerprint that it has now.
    fn age_alike(&mut self, search: &FateSearch) -> Result<Option<u64>, Error> {
        if !self.has_outline_of(search) {
            return Ok(None);
        }
        while self.replay.age < self.end {
            self.fingerprints.insert(self.replay.fingerprint(search.space), self.replay.age);
            self.replay.advance_to(self.replay.age + 1, &search.stop_check)?;
        }
        Ok(self.fingerprints.get(&search.run.fingerprint(search.space)).copied())
    }
}

pub(super) enum Fate {
    /// The whole pattern is in this cycle by now.
    Repeats(Cycle),
    /// From this age on the pattern is these clusters, which never meet.
    Scatters(u64, Vec<Orbit>),
    Grows(GrowthLaw),
}

/// A pattern that is being run to find out what becomes of it.
pub(super) struct FateSearch<'a> {
    pub space: &'a RuleOnGrid,
    pub stop_check: StopCheck<'a>,
    pub run: AgedUniverse,
    /// Earlier states, the oldest first.
    pub past: Vec<AgedUniverse>,
    /// An age at which a law of growth has been seen to fail.
    doubt: u64,
    /// That of the generations that the last round counted.
    mean_population: f64,
}

impl<'a> FateSearch<'a> {
    pub fn new(space: &'a RuleOnGrid, run: AgedUniverse, stop_check: StopCheck<'a>) -> Self {
        Self { space, stop_check, run, past: Vec::new(), doubt: 0, mean_population: 0.0 }
    }

    /// The pattern's fate, or `None` if the budget runs out first.
    pub fn fate(&mut self, budget: Budget, control: &mut Control) -> Result<Option<Fate>, Error> {
        let end = budget.generations.min(FARTHEST);
        let (mut length, mut earlier_population) = (FIRST_ROUND, u64::MAX);
        loop {
            let population = self.run.population().max(1);
            if population > budget.population {
                return Ok(None);
            }
            self.keep_in_past();
            // A fingerprint costs far more than a generation, so a large pattern gets few of them.
            let cells = length.saturating_mul(256).min(budget.cells_a_round);
            let looks = (4 * length.isqrt()).min(cells / population).clamp(FEWEST_LOOKS, MOST_LOOKS);
            let is_growing = population / 8 > earlier_population / 5;
            // A population costs less than a fingerprint. For a pattern that grows, it is cheapest to take many early.
            let counts = if is_growing { 64 * length.isqrt() } else { 4 * looks };
            let counts = if budget.growth { counts } else { 4 * looks }.min(length).min(MOST_LOOKS);
            let round = Round { length, looks, counts };
            if let Some(fate) = self.round(round, Budget { generations: end, ..budget }, control)? {
                return Ok(Some(fate));
            }
            if self.run.age >= end {
                // The last strides may have passed the moment of settling.
                return self.fate_within(looks);
            }
            (length, earlier_population) = ((2 * length).min(FARTHEST), population);
        }
    }

    /// The pattern's fate, if the next `window` generations show that it has settled on the plane or in a tube.
    pub fn fate_within(&self, window: u64) -> Result<Option<Fate>, Error> {
        Ok(match self.forecast(window)? {
            Forecast::Settled(age, orbits) => Some(Fate::Scatters(age, orbits)),
            Forecast::Meeting(_) | Forecast::Busy => None,
        })
    }

    fn round(&mut self, round: Round, budget: Budget, control: &mut Control) -> Result<Option<Fate>, Error> {
        let (Round { length, looks, counts }, end) = (round, budget.generations);
        // A copy chooses its engine afresh. The one that was best for a long stride seldom is for single steps.
        self.run = self.run.clone();
        let (mut looked_at, mut populations, mut run_length) = (None, Vec::new(), 0);
        for left in (0..=counts.min(end.saturating_sub(self.run.age))).rev() {
            control.report(&self.run.universe);
            populations.push(self.run.population());
            if left <= looks {
                let looked_at = looked_at.get_or_insert_with(|| LookedAt::starting_with(&self.run));
                run_length = if looked_at.has_outline_of(self) { run_length + 1 } else { 0 };
                let is_due = run_length >= CONVINCING_RUN || self.run.age == end;
                if is_due && let Some(cycle) = self.cycle_since(looked_at.age_alike(self)?)? {
                    return Ok(Some(Fate::Repeats(cycle)));
                }
                looked_at.add(self);
            }
            if left > 0 {
                self.run.advance_to(self.run.age + 1, &self.stop_check)?;
            }
        }
        let mut looked_at = looked_at.expect("a round looks at one generation or more");

        let mean = populations.iter().map(|&population| population as f64).sum::<f64>() / populations.len() as f64;
        let is_level = (mean / std::mem::replace(&mut self.mean_population, mean) - 1.0).abs() < LEVEL;
        let mut goal = self.run.age + length;
        let window = match GrowthLaw::fitting(&populations) {
            Some(law) if law.is_steady() => looks.max(4 * law.period()),
            Some(law) if budget.growth && self.space.topology.is_plane() && self.run.age >= self.doubt => {
                match law.test(&self.run, &self.stop_check)? {
                    GrowthTest::Holds => return Ok(Some(Fate::Grows(law))),
                    GrowthTest::FailsBy(age) => self.doubt = age,
                }
                0
            }
            Some(_) => 0,
            // Oscillators of many periods can hide the population's own, which is their common multiple.
            None if is_level && looks >= 4 * FEWEST_LOOKS => 2 * looks,
            None => 0,
        };
        match self.forecast(window)? {
            Forecast::Settled(age, orbits) => return Ok(Some(Fate::Scatters(age, orbits))),
            Forecast::Meeting(age) => goal = goal.max(age),
            Forecast::Busy => {}
        }

        let goal = goal.min(end).max(self.run.age);
        let strides = looks.min((goal - self.run.age) / looks);
        for stride in 0..strides {
            if stride > 0 && stride % strides.div_ceil(KEPT_A_ROUND) == 0 && self.run.population() <= CHEAP_TO_KEEP {
                self.keep_in_past();
            }
            self.run.advance_to(self.run.age + looks, &self.stop_check)?;
            control.report(&self.run.universe);
            if self.run.population() > budget.population {
                return Ok(None);
            }
            if let Some(cycle) = self.cycle_since(looked_at.age_alike(self)?)? {
                return Ok(Some(Fate::Repeats(cycle)));
            }
        }
        self.run.advance_to(goal, &self.stop_check)?;
        Ok(None)
    }

    /// Keeps the present state. Those after the first only save time, so they make way if they take much memory.
    fn keep_in_past(&mut self) {
        const ALWAYS_KEPT_BYTES: usize = 16 << 10;
        let (kept, bytes) = (self.run.clone(), |run: &AgedUniverse| run.universe.snapshot().bytes());
        let is_large = bytes(&kept) > ALWAYS_KEPT_BYTES;
        self.past.push(kept);
        while is_large && self.past.len() > 1 && self.past.iter().map(bytes).sum::<usize>() > self.memory_share() {
            self.past.remove(1);
        }
    }

    /// What the earlier states may take, and what lists of cells may: as much as each engine, if that has a limit. A
    /// soup's has none, so that a census is the same on every machine.
    fn memory_share(&self) -> usize {
        self.run.universe.settings().memory.unwrap_or(usize::MAX)
    }

    /// The cells that may be listed in all the phases of a period, or `None` if one phase of so many is too much.
    fn room_for_phases(&self, population: u64) -> Option<u64> {
        const BYTES_FOR_A_CELL: u64 = 256;
        const BYTES_IN_A_PHASE: u64 = 32;
        let left =
            (self.memory_share() as u64).max(8 << 20).checked_sub(population.saturating_mul(BYTES_FOR_A_CELL))?;
        Some(left / BYTES_IN_A_PHASE)
    }

    /// The cycle that the pattern is in, if it really is as it was at the age when it had the same fingerprint.
    fn cycle_since(&self, age: Option<u64>) -> Result<Option<Cycle>, Error> {
        age.map_or(Ok(None), |age| self.run.cycle_within(self.run.age - age, self.space, &self.stop_check))
    }

    /// What the next `window` generations show, with times as ages. On a bounded grid only a cycle is an ending.
    fn forecast(&self, window: u64) -> Result<Forecast, Error> {
        if window == 0 || self.space.topology.bounds().is_some() || !self.space.has_objects() {
            return Ok(Forecast::Busy);
        }
        let Some(room) = self.room_for_phases(self.run.population()) else { return Ok(Forecast::Busy) };
        let start = self.run.next_first_phase(self.space);
        let cells =
            if start == self.run.age { self.run.cells() } else { self.run.at(start, &self.stop_check)?.cells() };
        let Some(cells) = cells else { return Ok(Forecast::Busy) };
        let window = window.min(room.min(2 * MOST_PHASE_CELLS) / cells.len().max(1) as u64);
        Ok(match forecast(self.space, cells, window as usize, &self.stop_check)? {
            Forecast::Settled(time, orbits) => Forecast::Settled(start + time, orbits),
            Forecast::Meeting(time) => Forecast::Meeting(start + time),
            Forecast::Busy => Forecast::Busy,
        })
    }

    /// The orbit of the whole pattern, which is in `cycle`, unless its cells are too many or cannot be stepped as a list.
    pub fn orbit(&self, cycle: Cycle) -> Result<Option<Orbit>, Error> {
        let Some(room) = self.room_for_phases(self.run.population()).filter(|_| self.space.has_objects()) else {
            return Ok(None);
        };
        let cells = self.run.at(self.run.next_first_phase(self.space), &self.stop_check)?.cells();
        let fits = |cells: &Vec<_>| cycle.period.saturating_mul(cells.len() as u64 + 2) <= room.min(MOST_PHASE_CELLS);
        let trace = |cells| Orbit::trace(self.space, cells, cycle.period as usize, cycle.shift, &self.stop_check);
        cells.filter(fits).map(trace).transpose()
    }
}
