//! A universe that is being studied, and the ways to tell that it has come back to an earlier state.

use std::hash::{BuildHasher, Hash, Hasher};
use std::num::NonZeroUsize;

use foldhash::HashSet;
use foldhash::quality::FixedState;
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::orbit::divisors;
use crate::orbit::{Cell, MOST_CELLS, RuleOnGrid, cells_of};
use crate::stop_check::StopCheck;
use crate::{Control, EngineKind, Error, Pattern, Settings, Universe};

#[derive(Clone)]
pub(super) struct AgedUniverse {
    pub universe: Universe,
    /// The generations since the analysis began.
    pub age: u64,
}

/// The whole pattern comes back after `period` generations, moved by `shift`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Cycle {
    pub period: u64,
    pub shift: Cell,
}

impl AgedUniverse {
    /// A pattern that is at generation `age`, for a caller that has work for the other threads.
    pub fn on_one_thread(space: &RuleOnGrid, pattern: Pattern, age: u64) -> Result<Self, Error> {
        let mut universe = Universe::new(pattern, space.rule.clone(), space.topology)?;
        universe.set_generation(age);
        universe.set_settings(Settings { threads: Some(NonZeroUsize::MIN), ..Settings::default() });
        Ok(Self { universe, age })
    }

    pub fn advance_to(&mut self, age: u64, stop_check: &StopCheck) -> Result<(), Error> {
        self.universe.advance_with(&(age - self.age).into(), Control::checking(*stop_check))?;
        self.age = age;
        Ok(())
    }

    /// A copy for looking far ahead, which `auto` would not choose HashLife for if it is asked for a little at a time.
    pub fn on_hashlife(&self) -> Self {
        let (mut copy, settings) = (self.clone(), self.universe.settings().clone());
        copy.universe.set_settings(Settings { engine: EngineKind::HashLife, ..settings });
        copy
    }

    /// A copy at a later age.
    pub fn at(&self, age: u64, stop_check: &StopCheck) -> Result<Self, Error> {
        let mut later = self.clone();
        later.advance_to(age, stop_check)?;
        Ok(later)
    }

    /// The first age from now on at which an orbit can start.
    pub fn next_first_phase(&self, space: &RuleOnGrid) -> u64 {
        let period = space.rule.period();
        self.age
            + u64::from(
                (period.generations - period.phase_at(self.universe.generation()).generation) % period.generations,
            )
    }

    pub fn population(&self) -> u64 {
        self.universe.population().to_u64().unwrap_or(u64::MAX)
    }

    pub fn cells(&self) -> Option<Vec<Cell>> {
        cells_of(&self.universe.snapshot())
    }

    /// A number that is the same when the pattern comes back, in its old place or in one that is as good. It is made
    /// from the population and the bounds alone, which the engine knows without copying the cells.
    pub fn outline(&self, space: &RuleOnGrid) -> u64 {
        let mut hasher = FixedState::default().build_hasher();
        (self.universe.population(), self.age % space.rule_period() as u64).hash(&mut hasher);
        if let Some(bounds) = self.universe.bounds() {
            let [across, down] = space.slides();
            (bounds.width(), bounds.height()).hash(&mut hasher);
            ((!across).then_some(&bounds.left), (!down).then_some(&bounds.top)).hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Like the [`outline`](Self::outline), and made from every cell too.
    pub fn fingerprint(&self, space: &RuleOnGrid) -> u64 {
        let mut hasher = FixedState::default().build_hasher();
        self.outline(space).hash(&mut hasher);
        if let Some(bounds) = self.universe.bounds().filter(|_| self.population() <= MOST_CELLS) {
            let shape = self.universe.snapshot().translate(-bounds.left, -bounds.top);
            shape.cells().into_iter().flatten().for_each(|cell| cell.hash(&mut hasher));
        }
        hasher.finish()
    }

    /// The cycle that the pattern is in, if its period divides `multiple`.
    pub fn cycle_within(
        &self,
        multiple: u64,
        space: &RuleOnGrid,
        stop_check: &StopCheck,
    ) -> Result<Option<Cycle>, Error> {
        let (before, mut later) = (self.universe.snapshot(), self.clone());
        for period in divisors(multiple).into_iter().filter(|period| period % space.rule_period() as u64 == 0) {
            later.advance_to(self.age + period, stop_check)?;
            if let Some(shift) = shift_between(space, &before, &later.universe.snapshot(), period) {
                return Ok(Some(Cycle { period, shift }));
            }
        }
        Ok(None)
    }

    /// Whether the pattern has entered `cycle`.
    pub fn is_in(&self, cycle: Cycle, space: &RuleOnGrid, stop_check: &StopCheck) -> Result<bool, Error> {
        let after = self.at(self.age + cycle.period, stop_check)?.universe.snapshot();
        Ok(shift_between(space, &self.universe.snapshot(), &after, cycle.period) == Some(cycle.shift))
    }
}

/// A copy that is moved to (0, 0) in each direction in which its grid has no end, and the move that took it there.
///
/// The place does not matter in those directions, and small coordinates are easier.
pub(super) fn near_origin(universe: &Universe) -> Result<(Universe, (BigInt, BigInt)), Error> {
    let (mut moved, grid) = (universe.clone(), universe.topology());
    let Some(bounds) = universe.bounds() else { return Ok((moved, Default::default())) };
    let back = |side: Option<u32>, at: BigInt| side.map_or(-at, |_| BigInt::ZERO);
    let (dx, dy) = universe.rule().aligned_move(back(grid.width, bounds.left), back(grid.height, bounds.top));
    moved.set_pattern(universe.snapshot().translate(dx.clone(), dy.clone()))?;
    Ok((moved, (dx, dy)))
}

/// The shortest move that turns `before` into `after` within so many generations, and that can go on for ever.
fn shift_between(space: &RuleOnGrid, before: &Pattern, after: &Pattern, generations: u64) -> Option<Cell> {
    if before.population() != after.population() {
        return None;
    }
    if before == after {
        return Some(Cell::ZERO);
    }
    let slides = space.slides();
    let is_allowed = |shift: &Cell| {
        let fits = |by: i64, slides: bool, side: Option<u32>| {
            // Half way round a torus is no direction at all.
            by == 0 || slides && side.is_none_or(|side| 2 * by.unsigned_abs() < side.into())
        };
        shift.length() <= generations.saturating_mul(space.rule.reach() as u64)
            && space.rule.aligned_move(shift.x.into(), shift.y.into()) == (shift.x.into(), shift.y.into())
            && fits(shift.x, slides[0], space.topology.width)
            && fits(shift.y, slides[1], space.topology.height)
    };
    if !space.has_seams() {
        let (from, to) = (before.bounds()?, after.bounds()?);
        let shift = Cell::new((to.left - from.left).to_i64()?, (to.top - from.top).to_i64()?);
        return Some(shift).filter(|shift| is_allowed(shift) && before.translate(shift.x, shift.y) == *after);
    }
    // On a torus any cell may be the one that the first has become. The grid is centred, so seeing a move as a place
    // gives its shortest form.
    let (before, after) = (cells_of(before)?, cells_of(after)?);
    let mut shifts = Vec::from_iter(after.iter().filter_map(|&to| space.seen(to - before[0])).filter(is_allowed));
    shifts.sort_by_key(|shift| shift.length());
    let after = HashSet::from_iter(after);
    let lands = |cell: Cell| space.seen(cell).is_some_and(|cell| after.contains(&cell));
    shifts.into_iter().find(|&shift| before.iter().all(|&cell| lands(cell + shift)))
}
