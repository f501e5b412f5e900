//! A pattern as one quadtree of states, for HashLife and macrocell, which share whole squares and not their layers.

use std::hash::{Hash, Hasher};

use bytemuck::{Pod, Zeroable};
use num_bigint::BigInt;

use super::{Id, Leaf, Pattern, Quadtree, Square, Tree, layers_for};

/// The most layers that a pattern can have.
const LAYERS: usize = 9;

/// A square of 4x4 or 8x8 cells, a byte for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Patch<const SIDE: usize>(pub [[u8; SIDE]; SIDE]);

impl<const SIDE: usize> Patch<SIDE> {
    /// The cell at (`x`, `y`) of the square that four patches make.
    #[inline(always)]
    pub fn among(quarters: [&Self; 4], x: usize, y: usize) -> u8 {
        quarters[y / SIDE * 2 + x / SIDE].0[y % SIDE][x % SIDE]
    }

    #[inline(always)]
    pub fn from_fn(state: impl Fn(usize, usize) -> u8) -> Self {
        Self(std::array::from_fn(|y| std::array::from_fn(|x| state(x, y))))
    }
}

impl<const SIDE: usize> Square for Patch<SIDE> {
    const LEVEL: usize = SIDE.ilog2() as usize;

    fn centre(quarters: [&Self; 4]) -> Self {
        Self::from_fn(|x, y| Self::among(quarters, x + SIDE / 2, y + SIDE / 2))
    }

    fn population(&self) -> u32 {
        self.0.as_flattened().iter().map(|&state| u32::from(state != 0)).sum()
    }

    fn cells(self) -> impl Iterator<Item = (usize, usize, u8)> {
        (0..SIDE * SIDE).map(move |at| (at % SIDE, at / SIDE, self.0[at / SIDE][at % SIDE])).filter(|cell| cell.2 != 0)
    }

    fn live_columns(&self) -> u16 {
        (0..SIDE).map(|x| u16::from(self.0.iter().any(|row| row[x] != 0)) << x).sum()
    }

    fn live_rows(&self) -> u16 {
        (0..SIDE).map(|y| u16::from(self.0[y] != [0; SIDE]) << y).sum()
    }

    fn overwritten(&self, covered: &Self, drawn: &Self) -> Self {
        Self::from_fn(|x, y| if covered.0[y][x] == 0 { self.0[y][x] } else { drawn.0[y][x] })
    }
}

impl<const SIDE: usize> Default for Patch<SIDE> {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl<const SIDE: usize> Hash for Patch<SIDE> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.0.as_flattened());
    }
}

impl Pattern {
    /// Roughly the most memory that [`Self::patches`] takes. The pattern must have its trees.
    pub(crate) fn bytes_for_patches<const SIDE: usize>(&self) -> u128 {
        let leaves = self.layers().filter_map(|layer| layer.distinct_leaves()).max().unwrap_or(0) as u128;
        let for_a_patch = 112 + 3 * size_of::<Patch<SIDE>>() as u128 / 2;
        leaves * (Leaf::SIDE / SIDE).pow(2) as u128 * for_a_patch + self.bytes() as u128
    }

    /// The square of the given level, at least a leaf's, whose top left cell is (`left`, `top`).
    pub(crate) fn patches<const SIDE: usize>(&self, left: &BigInt, top: &BigInt, level: usize) -> Tree<Patch<SIDE>> {
        self.patches_while(left, top, level, &mut || true)
    }

    /// The same, but once `go_on` says no, the rest is left out.
    pub(crate) fn patches_while<const SIDE: usize>(
        &self,
        left: &BigInt,
        top: &BigInt,
        level: usize,
        go_on: &mut dyn FnMut() -> bool,
    ) -> Tree<Patch<SIDE>> {
        let trees = Vec::from_iter(self.layers().map(|layer| layer.window(left, top, level)));
        // A key is a node of each layer, and for a part of a leaf its first column and row there.
        type Key = ([Id; LAYERS], u8, u8);
        let root = std::array::from_fn(|layer| trees.get(layer).map_or(0, Tree::root));
        let split = |level: usize, (ids, x, y): Key| {
            if !go_on() {
                return [Key::default(); 4];
            }
            [0u8, 1, 2, 3].map(|quarter| {
                let part = |layer: usize| {
                    trees.get(layer).map_or(0, |tree| tree.quarters(level, ids[layer])[usize::from(quarter)])
                };
                match level {
                    ..=Leaf::LEVEL => (ids, x + ((quarter % 2) << (level - 1)), y + ((quarter / 2) << (level - 1))),
                    _ => (std::array::from_fn(part), 0, 0),
                }
            })
        };
        Tree::unfold(level, (root, 0, 0), split, |(ids, left, top): Key| {
            let mut patch = Patch::default();
            for (layer, (tree, id)) in trees.iter().zip(ids).enumerate() {
                for (states, row) in patch.0.iter_mut().zip(&tree.leaf(id).0[top.into()..]) {
                    for (x, state) in states.iter_mut().enumerate() {
                        *state += ((row >> left >> x & 1) as u8) << layer.saturating_sub(1);
                    }
                }
            }
            patch
        })
    }

    /// The tree's level is at least a leaf's.
    pub(crate) fn from_patches<const SIDE: usize>(tree: &Tree<Patch<SIDE>>, left: &BigInt, top: &BigInt) -> Self {
        let highest = tree.leaves().iter().flat_map(|patch| patch.0.as_flattened()).copied().max().unwrap_or(0);
        Self::from_layers((0..layers_for(highest)).map(|layer| {
            let is_set = |state: u8| u16::from(state > 0 && (2 * u16::from(state) - 1) >> layer & 1 == 1);
            let bits = |states: [u8; SIDE]| states.iter().rfold(0, |bits, &state| bits << 1 | is_set(state));
            let patches = Vec::from_iter(tree.leaves().iter().map(|patch| patch.0.map(bits)));
            let leaf = |id: Id| {
                let mut leaf = Leaf::EMPTY;
                for (x, y) in
                    (0..Leaf::SIDE).step_by(SIDE).flat_map(|x| (0..Leaf::SIDE).step_by(SIDE).map(move |y| (x, y)))
                {
                    let down = |id, level: usize| tree.quarters(level + 1, id)[(y >> level & 1) * 2 + (x >> level & 1)];
                    let patch = patches[(Patch::<SIDE>::LEVEL..Leaf::LEVEL).rev().fold(id, down) as usize];
                    leaf.0[y..].iter_mut().zip(patch).for_each(|(row, bits)| *row |= bits << x);
                }
                leaf
            };
            let layer = Tree::unfold(tree.level(), tree.root(), |level, id| tree.quarters(level, id), leaf);
            Self::from_tree(layer, left.clone(), top.clone())
        }))
    }
}
