//! What an editor does to a rectangle of cells.

use num_bigint::BigInt;

use super::Pattern;
use crate::{Bounds, Symmetry};

impl Pattern {
    /// The live cells outside a rectangle.
    #[must_use]
    pub fn without(&self, bounds: &Bounds) -> Self {
        self.difference(&self.crop(bounds))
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
