//! A pattern as one quadtree of states, for HashLife and macrocell, which share whole squares and not their layers.

use std::hash::{Hash, Hasher};

use bytemuck::{Pod, Zeroable};
use num_bigint::BigInt;

use super::tree::Square;
use super::{Id, Leaf, Pattern, Tree, layers_for};
use crate::bitmap::gather_bits;

/// The most layers that a pattern can have.
const LAYERS: usize = 9;

/// 8x8 cells, a byte for each.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Patch(pub [[u8; 8]; 8]);

impl Square for Patch {
    const LEVEL: usize = 3;

    fn centre(quarters: [&Self; 4]) -> Self {
        Self(std::array::from_fn(|y| {
            let half = |quarter: usize| u64::from_le_bytes(quarters[y / 4 * 2 + quarter].0[(y + 4) % 8]);
            (half(0) >> 32 | half(1) << 32).to_le_bytes()
        }))
    }
}

impl Hash for Patch {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write(self.0.as_flattened());
    }
}

impl Pattern {
    /// The square of the given level, at least a leaf's, whose top left cell is (`left`, `top`).
    pub(crate) fn patches(&self, left: &BigInt, top: &BigInt, level: usize) -> Tree<Patch> {
        let trees = Vec::from_iter(self.layers().map(|layer| layer.window(left, top, level)));
        // A key is a node of each layer, and for a patch the quarter of those leaves that it is.
        let root: [Id; LAYERS] = std::array::from_fn(|layer| trees.get(layer).map_or(0, Tree::root));
        let split = |level: usize, (ids, _): ([Id; LAYERS], usize)| {
            std::array::from_fn(|quarter| {
                let part = |layer: usize| trees.get(layer).map_or(0, |tree| tree.quarters(level, ids[layer])[quarter]);
                if level == Leaf::LEVEL { (ids, quarter) } else { (std::array::from_fn(part), 0) }
            })
        };
        Tree::unfold(level, (root, 0), split, |(ids, quarter)| {
            let mut patch = Patch::default();
            for (layer, (tree, id)) in trees.iter().zip(ids).enumerate() {
                for (states, row) in patch.0.iter_mut().zip(&tree.leaf(id).0[quarter / 2 * 8..]) {
                    for (x, state) in states.iter_mut().enumerate() {
                        *state += ((row >> (quarter % 2 * 8 + x) & 1) as u8) << layer.saturating_sub(1);
                    }
                }
            }
            patch
        })
    }

    /// The tree's level is at least a leaf's.
    pub(crate) fn from_patches(tree: &Tree<Patch>, left: &BigInt, top: &BigInt) -> Self {
        let highest = tree.leaves().iter().flat_map(|patch| patch.0.as_flattened()).copied().max().unwrap_or(0);
        Self::from_layers((0..layers_for(highest)).map(|layer| {
            let is_set = |state: u8| u8::from(state > 0 && (2 * u16::from(state) - 1) >> layer & 1 == 1);
            let leaf = |id: Id| {
                let patches = tree.quarters(Leaf::LEVEL, id).map(|id| tree.leaf(id));
                let half = |y: usize, side: usize| gather_bits(patches[y / 8 * 2 + side].0[y % 8].map(is_set));
                Leaf::from_rows(|y| u16::from_le_bytes([half(y, 0), half(y, 1)]))
            };
            let layer = Tree::unfold(tree.level(), tree.root(), |level, id| tree.quarters(level, id), leaf);
            Self::from_tree(layer, left.clone(), top.clone())
        }))
    }
}
