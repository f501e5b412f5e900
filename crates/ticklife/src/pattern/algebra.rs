//! Making patterns from patterns.

use num_bigint::BigInt;

use super::{Leaf, Pattern, Tree};
use crate::{Bounds, Symmetry};

impl Pattern {
    /// The pattern moved right by `dx` and down by `dy`. This takes no time, whatever its size.
    #[must_use]
    pub fn translate(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Self {
        Self { left: &self.left + dx.into(), top: &self.top + dy.into(), cells: self.cells.clone() }
    }

    /// The pattern rotated or flipped about cell (0, 0).
    #[must_use]
    pub fn transform(&self, symmetry: Symmetry) -> Self {
        let last = self.tree().side() - 1u8;
        let near = symmetry.apply(self.left.clone(), self.top.clone());
        let far = symmetry.apply(&self.left + &last, &self.top + &last);
        Self::from_tree(self.tree().transform(symmetry), near.0.min(far.0), near.1.min(far.1))
    }

    /// The cells that are alive in either pattern.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        match (self.bounds(), other.bounds()) {
            (Some(ours), Some(theirs)) => self.combine(other, &ours.hull(&theirs), |a, b| a | b),
            (Some(_), None) => self.clone(),
            (None, _) => other.clone(),
        }
    }

    /// The cells that are alive in both patterns.
    #[must_use]
    pub fn intersection(&self, other: &Self) -> Self {
        self.overlap(other).map_or_else(Self::default, |shared| self.combine(other, &shared, |a, b| a & b))
    }

    /// The cells that are alive in this pattern and not in `other`.
    #[must_use]
    pub fn difference(&self, other: &Self) -> Self {
        match self.overlap(other).and(self.bounds()) {
            Some(ours) => self.combine(other, &ours, |a, b| a & !b),
            None => self.clone(),
        }
    }

    /// The live cells inside a rectangle.
    #[must_use]
    pub fn crop(&self, bounds: &Bounds) -> Self {
        let Some(kept) = self.bounds().and_then(|ours| ours.overlap(bounds)) else { return Self::default() };
        let (width, height) = (kept.width(), kept.height());
        let mask = Tree::rectangle(level_for(&kept), &width, &height);
        self.intersection(&Self::from_tree(mask, kept.left, kept.top))
    }

    fn overlap(&self, other: &Self) -> Option<Bounds> {
        self.bounds()?.overlap(&other.bounds()?)
    }

    /// Applies `operator` to the cells of both patterns in a square that covers `region`.
    fn combine(&self, other: &Self, region: &Bounds, operator: fn(u16, u16) -> u16) -> Self {
        let (left, top, level) = self.square_around(region);
        let tree = self.window(&left, &top, level).combine(&other.window(&left, &top, level), operator);
        Self::from_tree(tree, left, top)
    }

    /// The corner and level of a square that covers `region`.
    ///
    /// It is lined up with this pattern's own nodes, so that they carry over whole: cutting a regular pattern along
    /// other lines can multiply its distinct nodes.
    fn square_around(&self, region: &Bounds) -> (BigInt, BigInt, usize) {
        let level = level_for(region);
        let line_up = |at: &BigInt, own: &BigInt| ((at - own) >> level << level) + own;
        (line_up(&region.left, &self.left), line_up(&region.top, &self.top), level + 1)
    }
}

/// The level of the smallest square that is wider and higher than `region`.
fn level_for(region: &Bounds) -> usize {
    (region.width().max(region.height()).bits() as usize).max(Leaf::LEVEL)
}

/// Patterns are equal if the same cells are alive, in the same places.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        if let (Some(ours), Some(theirs)) = (&self.cells.bitmap, &other.cells.bitmap)
            && (self.corner(), ours.width(), ours.height()) == (other.corner(), theirs.width(), theirs.height())
        {
            return ours == theirs;
        }
        let bounds = self.bounds();
        bounds == other.bounds()
            && bounds.is_none_or(|bounds| {
                let (left, top, level) = self.square_around(&bounds);
                self.window(&left, &top, level) == other.window(&left, &top, level)
            })
    }
}

impl Eq for Pattern {}
