//! Finding what stays behind when the common spaceships have left.
//!
//! A cell is taken to be leaving if it is found again a little later where a ship would have carried it, at c/4
//! diagonally or at c/2 or c orthogonally. That costs the same for a gun's stream of any length. Now and then it
//! mistakes a cell that stays, so this is for framing a view and not for counting.

use std::time::Duration;

use ticklife::{BigInt, BigUint, Bounds, Control, Error, Pattern, Universe};

use crate::session::weight;

const WAIT: i8 = 64;
/// About how much of the pattern one call compares, so that the player can answer in between.
const PART_BYTES: usize = 32 << 10;

pub(crate) struct ShipFilter {
    cells: Pattern,
    /// A copy of the universe, on its way to generation `end`.
    later: Universe,
    end: BigUint,
    /// The parts of the bounding box that are still to be tried, the outermost last.
    parts: Vec<Bounds>,
    /// What is left of the part in hand, and the moves that are still to be tried on it.
    part: Pattern,
    moves: Vec<(i8, i8)>,
    staying: Option<Bounds>,
}

impl ShipFilter {
    pub fn new(universe: &Universe) -> Self {
        let (cells, end) = (universe.snapshot(), universe.generation() + WAIT.unsigned_abs());
        let across = (weight(universe) / PART_BYTES).isqrt().clamp(1, 64);
        let parts = cells.bounds().map(|bounds| parts(&bounds, across)).unwrap_or_default();
        Self { cells, later: universe.clone(), end, parts, part: Pattern::default(), moves: Vec::new(), staying: None }
    }

    /// Does the next piece of the work, and says whether that was the last.
    pub fn work(&mut self, budget: Duration) -> Result<bool, Error> {
        if *self.later.generation() < self.end {
            let left = &self.end - self.later.generation();
            let advanced = self.later.advance_with(&left, Control::default().time_limit(budget));
            advanced.or_else(|error| if error == Error::TimedOut { Ok(()) } else { Err(error) })?;
        } else if let Some((dx, dy)) = self.moves.pop().filter(|_| !self.part.is_empty()) {
            self.part = self.part.difference(&self.later.snapshot().translate(dx, dy));
        } else {
            self.staying = self.staying.take().into_iter().chain(self.part.bounds()).reduce(|a, b| a.hull(&b));
            self.parts.retain(|part| !self.staying.as_ref().is_some_and(|staying| staying.contains(part)));
            let Some(next) = self.parts.pop() else { return Ok(true) };
            let speeds = [(WAIT / 4, WAIT / 4), (WAIT / 2, 0), (WAIT, 0)];
            self.moves = speeds.into_iter().flat_map(|(x, y)| [(x, y), (-y, x), (-x, -y), (y, -x)]).collect();
            self.part = self.cells.crop(&next);
        }
        Ok(false)
    }

    pub fn staying(&self) -> Option<Bounds> {
        self.staying.clone()
    }
}

/// A rectangle cut into `across` columns and as many rows, the corners last.
fn parts(whole: &Bounds, across: usize) -> Vec<Bounds> {
    let mut places = Vec::from_iter((0..across * across).map(|index| (index % across, index / across)));
    places.sort_by_key(|&(x, y)| (2 * x + 1).abs_diff(across) + (2 * y + 1).abs_diff(across));
    let (width, height) = (BigInt::from(whole.width()), BigInt::from(whole.height()));
    let corner = |x: usize, y: usize| (&whole.left + &width * x / across, &whole.top + &height * y / across);
    places.into_iter().map(|(x, y)| Bounds::between(corner(x, y), corner(x + 1, y + 1))).collect()
}
