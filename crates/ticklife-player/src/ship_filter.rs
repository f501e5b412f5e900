//! Finding what stays behind when the common spaceships have left.
//!
//! A cell is taken to be leaving if it is found again a little later where a ship would have carried it, at c/4
//! diagonally or at c/2 or c orthogonally. That costs the same for a gun's stream of any length. Now and then it
//! mistakes a cell that stays, so this is for framing a view and not for counting.

use std::time::Duration;

use ticklife::{BigUint, Bounds, Control, Error, Pattern, Universe};

const WAIT: i8 = 64;

pub(crate) struct ShipFilter {
    staying: Pattern,
    /// A copy of the universe, on its way to generation `end`.
    later: Universe,
    end: BigUint,
    /// The moves that are still to be tried.
    moves: Vec<(i8, i8)>,
}

impl ShipFilter {
    pub fn new(universe: &Universe) -> Self {
        let speeds = [(WAIT / 4, WAIT / 4), (WAIT / 2, 0), (WAIT, 0)];
        let moves = speeds.into_iter().flat_map(|(x, y)| [(x, y), (-y, x), (-x, -y), (y, -x)]).collect();
        let end = universe.generation() + WAIT.unsigned_abs();
        Self { staying: universe.snapshot(), later: universe.clone(), end, moves }
    }

    /// Does the next piece of the work, and says whether that was the last.
    pub fn work(&mut self, budget: Duration) -> Result<bool, Error> {
        if *self.later.generation() < self.end {
            let left = &self.end - self.later.generation();
            let advanced = self.later.advance_with(&left, Control::default().time_limit(budget));
            advanced.or_else(|error| if error == Error::TimedOut { Ok(()) } else { Err(error) })?;
        } else if let Some((dx, dy)) = self.moves.pop() {
            self.staying = self.staying.difference(&self.later.snapshot().translate(dx, dy));
        }
        Ok(self.moves.is_empty())
    }

    pub fn staying(&self) -> Option<Bounds> {
        self.staying.bounds()
    }
}
