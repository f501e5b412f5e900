//! Short looks ahead, which leave the universe where it is.

use super::{Control, Universe};
use crate::{Bounds, Error, Pattern};

impl Universe {
    /// The cells of a rectangle one generation on. The work follows the rectangle, and not the whole pattern.
    pub fn next_within(&self, region: &Bounds) -> Result<Pattern, Error> {
        let grown = |bounds: &Bounds, by: i64| {
            Bounds::new(&bounds.left - by, &bounds.top - by, &bounds.right + by, &bounds.bottom + by)
        };
        let (cells, reach) = (self.snapshot(), self.rule.reach() as i64);
        let mut near = cells.crop(&grown(region, reach));
        if !self.topology.is_plane() {
            // Any cell along an edge may be a neighbour across it.
            let grid = self.topology.spanning(&grown(region, reach));
            near = near.union(&cells.crop(&grid).without(&grown(&grid, -reach)));
        }
        let mut copy = self.clone();
        copy.set_pattern(near)?;
        copy.advance(1)?;
        Ok(copy.snapshot().crop(region))
    }

    /// The bounds of what stays behind when the common spaceships have left, or of everything if nothing does.
    ///
    /// A cell is taken to be leaving if it is found again 64 generations on, where a ship would have carried it at
    /// c/4 diagonally, or at c/2 or c orthogonally. That costs the same for a gun's stream of any length. Now and then
    /// it mistakes a cell that stays, so this is for framing a view, not for counting.
    ///
    /// ```
    /// let mut gun = ticklife::Universe::load("gosper-gun")?;
    /// gun.advance(30 << 40)?;
    /// let body = gun.bounds_without_ships(Default::default())?.unwrap();
    /// assert_eq!(body.width(), 36u8.into());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bounds_without_ships(&self, control: Control) -> Result<Option<Bounds>, Error> {
        const WAIT: i8 = 64;
        if self.topology.bounds().is_some() {
            return Ok(self.bounds());
        }
        let (stop_check, mut later) = (control.stop_check(), self.clone());
        later.advance_with(&WAIT.unsigned_abs().into(), control)?;
        let (later, mut staying) = (later.snapshot(), self.snapshot());
        for (x, y) in [(WAIT / 4, WAIT / 4), (WAIT / 2, 0), (WAIT, 0)] {
            for (dx, dy) in [(x, y), (-y, x), (-x, -y), (y, -x)] {
                stop_check.check()?;
                staying = staying.difference(&later.translate(dx, dy));
            }
        }
        Ok(staying.bounds().or_else(|| self.bounds()))
    }
}
