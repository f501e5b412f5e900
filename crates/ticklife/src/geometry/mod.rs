//! Places and shapes. As in Golly, x grows to the right and y grows downward.

mod tiling;
mod topology;

use num_bigint::{BigInt, BigUint};

pub use tiling::Tiling;
pub(crate) use topology::{Axis, Joins};
pub use topology::{Edges, Topology};

/// A rectangle of cells. All four sides are inclusive.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Bounds {
    /// The first column.
    pub left: BigInt,
    /// The first row.
    pub top: BigInt,
    /// The last column.
    pub right: BigInt,
    /// The last row.
    pub bottom: BigInt,
}

impl Bounds {
    /// The rectangle from (`left`, `top`) to (`right`, `bottom`).
    pub fn new<T: Into<BigInt>>(left: T, top: T, right: T, bottom: T) -> Self {
        Self { left: left.into(), top: top.into(), right: right.into(), bottom: bottom.into() }
    }

    /// The rectangle that has these two cells at opposite corners.
    pub fn between((x, y): (BigInt, BigInt), (far_x, far_y): (BigInt, BigInt)) -> Self {
        let ordered = |a: BigInt, b: BigInt| if a <= b { (a, b) } else { (b, a) };
        let ((left, right), (top, bottom)) = (ordered(x, far_x), ordered(y, far_y));
        Self { left, top, right, bottom }
    }

    /// The number of columns, which is 0 if `right` is left of `left`.
    pub fn width(&self) -> BigUint {
        (&self.right - &self.left + 1u8).to_biguint().unwrap_or_default()
    }

    /// The number of rows, which is 0 if `bottom` is above `top`.
    pub fn height(&self) -> BigUint {
        (&self.bottom - &self.top + 1u8).to_biguint().unwrap_or_default()
    }

    /// Whether all of `other` lies inside.
    pub fn contains(&self, other: &Self) -> bool {
        self.left <= other.left && self.top <= other.top && other.right <= self.right && other.bottom <= self.bottom
    }

    /// The level of the smallest square of a quadtree, at least a leaf of 16x16 cells, that is wider and higher.
    pub(crate) fn level(&self) -> usize {
        (self.width().max(self.height()).bits() as usize).max(4)
    }

    /// The rectangle with so many more cells on every side.
    #[must_use]
    pub fn grown(&self, by: impl Into<BigInt>) -> Self {
        let by = by.into();
        Self::new(&self.left - &by, &self.top - &by, &self.right + &by, &self.bottom + &by)
    }

    /// The smallest rectangle that holds both.
    #[must_use]
    pub fn hull(&self, other: &Self) -> Self {
        Self {
            left: (&self.left).min(&other.left).clone(),
            top: (&self.top).min(&other.top).clone(),
            right: (&self.right).max(&other.right).clone(),
            bottom: (&self.bottom).max(&other.bottom).clone(),
        }
    }

    /// The cells in both, if there are any.
    pub fn overlap(&self, other: &Self) -> Option<Self> {
        let shared = Self {
            left: (&self.left).max(&other.left).clone(),
            top: (&self.top).max(&other.top).clone(),
            right: (&self.right).min(&other.right).clone(),
            bottom: (&self.bottom).min(&other.bottom).clone(),
        };
        (shared.left <= shared.right && shared.top <= shared.bottom).then_some(shared)
    }

    /// The rectangle moved right by `dx` and down by `dy`.
    #[must_use]
    pub fn translate(&self, dx: &BigInt, dy: &BigInt) -> Self {
        Self::new(&self.left + dx, &self.top + dy, &self.right + dx, &self.bottom + dy)
    }
}

/// One of the eight ways to turn or mirror the plane that leave cell (0, 0) in place.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Symmetry {
    /// Changes nothing.
    Identity,
    /// A quarter turn, taking the top to the right.
    RotateClockwise,
    /// A half turn.
    RotateHalf,
    /// A quarter turn, taking the top to the left.
    RotateAnticlockwise,
    /// Swaps left and right.
    FlipLeftRight,
    /// Swaps top and bottom.
    FlipTopBottom,
    /// Swaps x and y.
    FlipDiagonal,
    /// Swaps x and -y.
    FlipAntidiagonal,
}

impl Symmetry {
    /// All eight.
    pub const ALL: [Self; 8] = [
        Self::Identity,
        Self::RotateClockwise,
        Self::RotateHalf,
        Self::RotateAnticlockwise,
        Self::FlipLeftRight,
        Self::FlipTopBottom,
        Self::FlipDiagonal,
        Self::FlipAntidiagonal,
    ];

    /// Where the cell at (`x`, `y`) goes.
    pub(crate) fn apply<T: std::ops::Neg<Output = T>>(self, x: T, y: T) -> (T, T) {
        match self {
            Self::Identity => (x, y),
            Self::RotateClockwise => (-y, x),
            Self::RotateHalf => (-x, -y),
            Self::RotateAnticlockwise => (y, -x),
            Self::FlipLeftRight => (-x, y),
            Self::FlipTopBottom => (x, -y),
            Self::FlipDiagonal => (y, x),
            Self::FlipAntidiagonal => (-y, -x),
        }
    }

    /// Where the cell at (`x`, `y`) of a square goes when the square is turned or mirrored in place.
    pub(crate) fn within(self, side: usize, x: usize, y: usize) -> (usize, usize) {
        // Doubled coordinates put the square's centre on a whole number.
        let last = side as isize - 1;
        let (x, y) = self.apply(2 * x as isize - last, 2 * y as isize - last);
        ((x + last) as usize / 2, (y + last) as usize / 2)
    }
}
