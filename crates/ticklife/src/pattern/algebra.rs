//! Making patterns from patterns.

use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};
use num_bigint::BigInt;

use super::{Pattern, Quadtree, Tree};
use crate::bitmap::Bitmap;
use crate::{Bounds, Symmetry};

impl Pattern {
    /// The pattern moved right by `dx` and down by `dy`. This takes no time, whatever its size.
    #[must_use]
    pub fn translate(&self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Self {
        Self {
            left: &self.left + dx.into(),
            top: &self.top + dy.into(),
            cells: self.cells.clone(),
            states: self.states.clone(),
        }
    }

    /// The pattern rotated or flipped about cell (0, 0).
    #[must_use]
    pub fn transform(&self, symmetry: Symmetry) -> Self {
        Self::from_layers(self.layers().map(|layer| {
            let last = layer.tree().side() - 1u8;
            let near = symmetry.apply(layer.left.clone(), layer.top.clone());
            let far = symmetry.apply(&layer.left + &last, &layer.top + &last);
            Self::from_tree(layer.tree().transform(symmetry), near.0.min(far.0), near.1.min(far.1))
        }))
    }

    /// The cells that are alive in either pattern. Where both are, the state is that in `other`.
    #[must_use]
    pub fn union(&self, other: &Self) -> Self {
        let live = match (self.bounds(), other.bounds()) {
            (Some(ours), Some(theirs)) => self.combine(other, &ours.hull(&theirs), |a, b| a | b),
            (Some(_), None) => return self.clone(),
            (None, _) => return other.clone(),
        };
        let bits = |layer| self.layer(layer).difference(other).union(&other.layer(layer));
        Self::from_layers([live].into_iter().chain((1..self.layer_count().max(other.layer_count())).map(bits)))
    }

    /// The cells of this pattern that are alive in `other` too.
    #[must_use]
    pub fn intersection(&self, other: &Self) -> Self {
        Self::from_layers(self.layers().map(|layer| {
            layer.overlap(other).map_or_else(Self::default, |shared| layer.combine(other, &shared, |a, b| a & b))
        }))
    }

    /// The cells of this pattern that are not alive in `other`.
    #[must_use]
    pub fn difference(&self, other: &Self) -> Self {
        Self::from_layers(self.layers().map(|layer| match layer.overlap(other).and(layer.bounds()) {
            Some(ours) => layer.combine(other, &ours, |a, b| a & !b),
            None => layer,
        }))
    }

    /// The live cells inside a rectangle.
    #[must_use]
    pub fn crop(&self, bounds: &Bounds) -> Self {
        let Some(kept) = self.bounds().and_then(|ours| ours.overlap(bounds)) else { return Self::default() };
        let (width, height) = (kept.width(), kept.height());
        let mask = Tree::rectangle(kept.level(), &width, &height);
        self.intersection(&Self::from_tree(mask, kept.left, kept.top))
    }

    /// The cells of a rectangle that are dead in this pattern, which has none outside it.
    pub(crate) fn inverted_within(&self, region: &Bounds) -> Self {
        let (width, height) = (region.width(), region.height());
        let sides = self.bitmap().and(usize::try_from(&width).ok().zip(usize::try_from(&height).ok()));
        let is_about_as_large = |&(width, height): &(usize, usize)| {
            Bitmap::bytes_for(width as u64, height as u64) <= 2 * self.bytes() as u128
        };
        let Some((width, height)) = sides.filter(is_about_as_large) else {
            let all = Tree::rectangle(region.level(), &width, &height);
            return Self::from_tree(all, region.left.clone(), region.top.clone()).difference(self);
        };
        let mut bitmap = Arc::unwrap_or_clone(self.to_bitmap(&region.left, &region.top, width, height));
        let (stride, mask) = (bitmap.stride(), bitmap.last_word_mask());
        for row in bitmap.words_mut().chunks_mut(stride) {
            row.iter_mut().for_each(|word| *word = !*word);
            row[stride - 1] &= mask;
        }
        Self::from_bitmap(bitmap, region.left.clone(), region.top.clone())
    }

    fn overlap(&self, other: &Self) -> Option<Bounds> {
        self.bounds()?.overlap(&other.bounds()?)
    }

    /// The bitmaps of both patterns' live cells, if they are of one rectangle.
    fn like_bitmaps<'a>(&'a self, other: &'a Self) -> Option<(&'a Bitmap, &'a Bitmap)> {
        self.bitmap().zip(other.bitmap()).filter(|(ours, theirs)| {
            (self.corner(), ours.width(), ours.height()) == (other.corner(), theirs.width(), theirs.height())
        })
    }

    /// Applies `operator` to the live cells of both patterns in a square that covers `region`.
    fn combine(&self, other: &Self, region: &Bounds, operator: impl Fn(u16, u16) -> u16) -> Self {
        if let Some((ours, theirs)) = self.like_bitmaps(other) {
            let mut both = ours.clone();
            for (ours, &theirs) in cast_slice_mut(both.words_mut()).iter_mut().zip(cast_slice(theirs.words())) {
                *ours = operator(*ours, theirs);
            }
            return Self::from_bitmap(both, self.left.clone(), self.top.clone());
        }
        let (left, top, level) = self.square_around(region);
        let tree = self.window(&left, &top, level).combine(&other.window(&left, &top, level), &operator);
        Self::from_tree(tree, left, top)
    }

    /// The corner and level of a square that covers `region`.
    ///
    /// It is lined up with this pattern's own nodes, so that they carry over whole: cutting a regular pattern along
    /// other lines can multiply its distinct nodes.
    pub(crate) fn square_around(&self, region: &Bounds) -> (BigInt, BigInt, usize) {
        let level = region.level();
        let line_up = |at: &BigInt, own: &BigInt| ((at - own) >> level << level) + own;
        (line_up(&region.left, &self.left), line_up(&region.top, &self.top), level + 1)
    }
}

/// Patterns are equal if their cells have the same states, in the same places.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        if let layers @ 2.. = self.layer_count().max(other.layer_count()) {
            return (0..layers).all(|layer| self.layer(layer) == other.layer(layer));
        }
        if let Some((ours, theirs)) = self.like_bitmaps(other) {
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
