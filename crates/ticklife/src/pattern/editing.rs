//! What an editor does to a rectangle of cells.

use num_bigint::BigInt;
use num_integer::Integer;

use super::Pattern;
use crate::geometry::Joins;
use crate::{Bounds, Symmetry, Topology};

impl Pattern {
    /// The live cells outside a rectangle.
    #[must_use]
    pub fn without(&self, bounds: &Bounds) -> Self {
        self.difference(&self.crop(bounds))
    }

    /// The pattern carried round a torus or a tube until it lies on it.
    ///
    /// On any other grid, or if it would overlap itself, the pattern stays where it is.
    #[must_use]
    pub fn wrapped_onto(&self, grid: &Topology) -> Self {
        let Some(live) = self.bounds().filter(|live| grid.joins == Joins::Straight && grid.check_holds(live).is_err())
        else {
            return self.clone();
        };
        // The move that brings the first cell onto the grid, and the one for the cells that are then past the seam.
        let moves = |first: &BigInt, last: &BigInt, side: Option<u32>| {
            let Some(side) = side else { return vec![BigInt::ZERO] };
            let onto = -(first + side / 2).div_floor(&side.into()) * side;
            if last - first < side.into() { vec![&onto - side, onto] } else { Vec::new() }
        };
        let (across, down) = (moves(&live.left, &live.right, grid.width), moves(&live.top, &live.bottom, grid.height));
        let copies = across.iter().flat_map(|dx| down.iter().map(move |dy| self.translate(dx.clone(), dy.clone())));
        let pieces = copies.filter_map(|copy| Some(copy.crop(&grid.clip(&copy.bounds()?)?)));
        pieces.reduce(|whole, piece| whole.union(&piece)).unwrap_or_else(|| self.clone())
    }

    /// The pattern with the cells of a rectangle turned or mirrored about its middle, and where the rectangle then is.
    ///
    /// Cells outside it stay. Four quarter turns bring a rectangle of any shape back to where it was.
    ///
    /// ```
    /// use ticklife::{Bounds, Pattern, Symmetry};
    ///
    /// let row = Pattern::from_cells([(4, 0), (5, 0), (6, 0), (9, 9)]);
    /// let (turned, place) = row.transform_within(&Bounds::new(4, 0, 6, 0), Symmetry::RotateClockwise);
    /// assert_eq!(turned, Pattern::from_cells([(5, -1), (5, 0), (5, 1), (9, 9)]));
    /// assert_eq!(place, Bounds::new(5, -1, 5, 1));
    /// ```
    #[must_use]
    pub fn transform_within(&self, bounds: &Bounds, symmetry: Symmetry) -> (Self, Bounds) {
        let near = symmetry.apply(bounds.left.clone(), bounds.top.clone());
        let far = symmetry.apply(bounds.right.clone(), bounds.bottom.clone());
        let turned = Bounds::between(near, far);
        // Division rounds toward zero, so the next quarter turn takes back this one's half cell.
        let inset = (BigInt::from(bounds.width()) - BigInt::from(turned.width())) / 2u8;
        let (dx, dy) = (&bounds.left + &inset - &turned.left, &bounds.top - &inset - &turned.top);
        let (inside, place) = (self.crop(bounds), turned.translate(&dx, &dy));
        (self.difference(&inside).union(&inside.transform(symmetry).translate(dx, dy)), place)
    }
}
