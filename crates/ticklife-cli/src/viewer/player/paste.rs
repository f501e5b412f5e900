//! A pattern that floats over the cells until it is placed.

use num_traits::Euclid;
use ticklife::{BigInt, Bounds, Pattern, Topology};

use super::Place;

#[derive(Clone)]
pub(super) struct Paste {
    /// With its middle at (0, 0).
    pub cells: Pattern,
    pub middle: Place,
}

impl Paste {
    /// `None` if there are no live cells.
    pub fn new(cells: &Pattern, middle: Place) -> Option<Self> {
        let Bounds { left, top, right, bottom } = cells.bounds()?;
        Some(Self { cells: cells.translate(-((left + right) >> 1u8), -((top + bottom) >> 1u8)), middle })
    }

    /// The cells about the pointer, whatever edge they cross.
    pub fn held(&self) -> Pattern {
        self.cells.translate(self.middle.0.clone(), self.middle.1.clone())
    }

    /// The cells where they would land. Some are off the grid if it cannot take them.
    pub fn placed(&self, grid: &Topology) -> Pattern {
        let held = self.held();
        wrapped(&held, grid).unwrap_or(held)
    }
}

/// `cells` carried round a torus or a tube. `None` on any other grid, if they cross no seam, or if they would overlap
/// themselves.
fn wrapped(cells: &Pattern, grid: &Topology) -> Option<Pattern> {
    let live = cells.bounds().filter(|live| grid.clip(live).as_ref() != Some(live))?;
    // In Golly's notation a side of 0 is infinite.
    let (width, height) = (grid.width().unwrap_or(0), grid.height().unwrap_or(0));
    format!("T{width},{height}").parse::<Topology>().ok().filter(|plain| plain == grid)?;
    // The move that brings the first cell onto the grid, and the one for the cells that are then past the seam.
    let moves = |first: &BigInt, last: &BigInt, side: u32| {
        if side == 0 {
            return Some(vec![BigInt::ZERO]);
        }
        let onto = -(first + side / 2).div_euclid(&side.into()) * side;
        (last - first < side.into()).then(|| vec![&onto - side, onto])
    };
    let (across, down) = (moves(&live.left, &live.right, width)?, moves(&live.top, &live.bottom, height)?);
    let copies = across.iter().flat_map(|dx| down.iter().map(move |dy| cells.translate(dx.clone(), dy.clone())));
    let pieces = copies.filter_map(|copy| Some(copy.crop(&grid.clip(&copy.bounds()?)?)));
    pieces.reduce(|whole, piece| whole.union(&piece))
}
