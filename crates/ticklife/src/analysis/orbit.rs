//! What the analysis asks of an orbit: its least period, its heat and its apgcode.

use foldhash::HashMap;
use num_integer::gcd;

use super::kind::Kind;
use crate::Error;
use crate::format::spell_apgcode;
use crate::orbit::{Cell, Orbit, RuleOnGrid};
use crate::stop_check::StopCheck;

/// The most cells in all the phases of an orbit together.
pub(super) const MOST_PHASE_CELLS: u64 = 1 << 23;
/// An object whose cells take more characters is called oversized, as on Catagolue.
const LONGEST_SPELLING: usize = 1280;
/// Catagolue also leaves out a phase whose bounds, with a border of one cell, hold more cells than this.
pub(super) const LARGEST_CATALOGUED: u128 = 40_000;

impl Orbit {
    /// The orbit of cells that are known to come back after `period` generations, moved by `shift`.
    pub(super) fn trace(
        space: &RuleOnGrid,
        cells: Vec<Cell>,
        period: usize,
        shift: Cell,
        stop_check: &StopCheck,
    ) -> Result<Self, Error> {
        let mut phases = vec![cells];
        for generation in 0..period - 1 {
            stop_check.check()?;
            phases.push(space.step(&phases[generation], generation));
        }
        Ok(Self { phases, shift })
    }

    /// The same, cut to its least period.
    pub(super) fn shortened(mut self, space: &RuleOnGrid) -> Self {
        let ((step, time), period) = (self.velocity(), self.period());
        let mut candidates =
            (space.rule_period()..period).step_by(space.rule_period()).filter(|&part| period % part == 0);
        let shift = |part: usize| step * (part as u64 / time) as i64;
        let repeats = |&part: &usize| {
            (part as u64).is_multiple_of(time) && space.moved(&self.phases[0], shift(part)) == self.phases[part]
        };
        if let Some(part) = candidates.find(repeats) {
            self.shift = shift(part);
            self.phases.truncate(part);
        }
        self
    }

    /// The number of cells that change in a generation, on average.
    pub(super) fn heat(&self, space: &RuleOnGrid) -> f64 {
        let again = space.moved(&self.phases[0], self.shift);
        let changes = self.phases.iter().zip(self.phases[1..].iter().chain([&again])).map(|(before, after)| {
            let kept = before.iter().filter(|cell| after.binary_search(cell).is_ok()).count();
            let in_both =
                before.iter().filter(|cell| after.binary_search_by_key(&cell.place(), |cell| cell.place()).is_ok());
            before.len() + after.len() - kept - in_both.count()
        });
        changes.sum::<usize>() as f64 / self.period() as f64
    }

    /// Whether it is a still life, an oscillator or a spaceship.
    pub(super) fn kind(&self, space: &RuleOnGrid) -> Kind {
        if self.shift != Cell::ZERO {
            Kind::Spaceship
        } else if !space.rule.flashes() && self.phases.iter().all(|phase| *phase == self.phases[0]) {
            Kind::StillLife
        } else {
            Kind::Oscillator
        }
    }

    /// The canonical apgcode: of all phases and orientations the shortest spelling, and then the first in ASCII order.
    pub(super) fn apgcode(&self, space: &RuleOnGrid, stop_check: &StopCheck) -> Result<String, Error> {
        self.apgcode_within(u128::MAX, space, stop_check)
    }

    /// The same, of just those phases whose bounds with a border of one cell hold at most `area` cells.
    pub(super) fn apgcode_within(
        &self,
        area: u128,
        space: &RuleOnGrid,
        stop_check: &StopCheck,
    ) -> Result<String, Error> {
        let fits = |phase: &&Vec<Cell>| {
            let size = size_of_bounds(phase);
            (size.x as u128 + 2) * (size.y as u128 + 2) <= area
        };
        let mut best: Option<String> = None;
        for phase in self.phases.iter().skip(space.first_generation).step_by(space.rule_period()).filter(fits) {
            stop_check.check()?;
            for &orientation in space.orientations() {
                let most = best.as_ref().map_or(LONGEST_SPELLING, String::len);
                // A character holds at most five cells.
                if phase.len() > 5 * most {
                    break;
                }
                let cells = phase.iter().map(|cell| cell.oriented(orientation));
                let spelling = spell_apgcode(&Vec::from_iter(cells), &space.rule, most);
                best = best.into_iter().chain(spelling).min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
            }
        }
        let kind = match self.kind(space) {
            Kind::Spaceship => format!("q{}", self.period()),
            Kind::StillLife => format!("s{}", self.phases[0].len()),
            _ => format!("p{}", self.period()),
        };
        Ok(best.map_or_else(|| format!("ov_{kind}"), |spelling| format!("x{kind}_{spelling}")))
    }

    /// The same object on the plane, unless it needs the grid's edges to keep going.
    pub(super) fn freed(&self, space: &RuleOnGrid, plane: &RuleOnGrid) -> Option<Self> {
        let is_alike = |generation: usize, cells: &[Cell]| cells.len() == self.phases[generation % self.period()].len();
        let goes_on = |generation: usize, cells: &[Cell]| generation <= self.period() && is_alike(generation, cells);
        let free = Self::find(plane, unrolled(space, &self.phases[0]), goes_on)?;
        (0..self.period())
            .all(|generation| is_alike(generation, &free.phases[generation % free.period()]))
            .then_some(free)
    }
}

/// The width and the height of the bounds of cells in reading order.
pub(super) fn size_of_bounds(cells: &[Cell]) -> Cell {
    let columns = cells.iter().map(|cell| cell.x);
    let width = columns.clone().max().zip(columns.min()).map_or(0, |(right, left)| right - left + 1);
    Cell::new(width, cells.last().map_or(0, |last| last.y - cells[0].y + 1))
}

/// Cells that may straddle a seam, laid out in one piece.
pub(super) fn unrolled(space: &RuleOnGrid, cells: &[Cell]) -> Vec<Cell> {
    let gathered = |reach: i64| {
        let mut left = HashMap::from_iter(cells.iter().skip(1).map(|cell| (cell.place(), cell.state())));
        let (mut placed, mut next) = (Vec::from_iter(cells.first().copied()), 0);
        while let Some(&from) = placed.get(next).filter(|_| !left.is_empty()) {
            let around = Cell::within(reach).map(|way| from.place() + way);
            placed.extend(around.filter_map(|place| Some(place.in_state(left.remove(&space.seen(place)?)?))));
            next += 1;
        }
        placed.sort();
        left.is_empty().then_some(placed)
    };
    // The least reach that gathers them all is the least likely to take a cell from the wrong side.
    space.has_seams().then(|| [1, 2, 3, 4, 8].into_iter().find_map(gathered)).flatten().unwrap_or_else(|| cells.into())
}

/// The least common multiple, unless it is too large for a `u64`.
pub(super) fn lcm(a: u64, b: u64) -> Option<u64> {
    (a / gcd(a, b)).checked_mul(b)
}

/// In rising order.
pub(super) fn divisors(number: u64) -> Vec<u64> {
    let small = (1..=number.isqrt()).filter(|&divisor| number.is_multiple_of(divisor));
    let mut all = Vec::from_iter(small.flat_map(|divisor| [divisor, number / divisor]));
    all.sort_unstable();
    all.dedup();
    all
}
