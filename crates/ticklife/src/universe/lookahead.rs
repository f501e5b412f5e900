//! A short look ahead, which leaves the universe where it is.

use super::Universe;
use crate::{Bounds, Error, Pattern};

impl Universe {
    /// The cells of a rectangle one generation on. The work follows the rectangle, and not the whole pattern.
    pub fn next_within(&self, region: &Bounds) -> Result<Pattern, Error> {
        let (cells, reach) = (self.snapshot(), self.rule.reach() as i64);
        let mut near = cells.crop(&region.grown(reach));
        if !self.topology.is_plane() {
            // Any cell along an edge may be a neighbour across it.
            let grid = self.topology.spanning(&region.grown(reach));
            near = near.union(&cells.crop(&grid).without(&grid.grown(-reach)));
        }
        let mut copy = self.clone();
        copy.set_pattern(near)?;
        copy.advance(1)?;
        Ok(copy.snapshot().crop(region))
    }
}
