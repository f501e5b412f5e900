//! Making a pattern from cells that arrive in any order.

use std::collections::hash_map::Entry;

use foldhash::HashMap;

use super::{Leaf, Pattern, Tree};

/// Four leaves side by side, so that a reader can hand over 64 cells at a time.
type Block = [u64; Leaf::SIDE];

/// Collects live cells. Its memory follows the space that they touch, not their bounding box.
#[derive(Default)]
pub(crate) struct Builder {
    /// By column and row, counted in blocks.
    places: HashMap<(i64, i64), usize>,
    blocks: Vec<Block>,
    latest: Option<((i64, i64), usize)>,
}

impl Builder {
    pub const PEAK_BYTES_A_BLOCK: u128 = 2 * size_of::<Block>() as u128 + 4 * Tree::BUILDING_BYTES;

    /// Brings to life those of the 64 cells from (`x`, `y`) rightward that `bits` names, the lowest bit first.
    #[inline]
    pub fn add_bits(&mut self, x: i64, y: i64, bits: u64) {
        let wide = u128::from(bits) << (x & 63);
        self.add_word(x >> 6, y, wide as u64);
        // Wrapping, because a word that starts just before the least coordinate may hold cells that do not.
        self.add_word(x.wrapping_add(64) >> 6, y, (wide >> 64) as u64);
    }

    /// Brings to life `length` cells from (`x`, `y`) rightward.
    pub fn add_run(&mut self, x: i64, y: i64, length: u64) {
        for done in (0..length).step_by(64) {
            self.add_bits(x.wrapping_add_unsigned(done), y, u64::MAX >> 64u64.saturating_sub(length - done));
        }
    }

    #[inline]
    fn add_word(&mut self, column: i64, y: i64, bits: u64) {
        if bits == 0 {
            return;
        }
        let place = (column, y >> Leaf::LEVEL);
        let index = match self.latest {
            Some((latest, index)) if latest == place => index,
            _ => match self.places.entry(place) {
                Entry::Occupied(entry) => *entry.get(),
                Entry::Vacant(entry) => {
                    self.blocks.push(Block::default());
                    *entry.insert(self.blocks.len() - 1)
                }
            },
        };
        self.latest = Some((place, index));
        self.blocks[index][y as usize % Leaf::SIDE] |= bits;
    }

    /// The memory in use.
    pub fn bytes(&self) -> usize {
        self.blocks.len() * (size_of::<Block>() + 48)
    }

    /// The most memory that it takes until it is finished, for readers that hold a file to a limit.
    pub fn peak_bytes(&self) -> u128 {
        self.blocks.len() as u128 * Self::PEAK_BYTES_A_BLOCK
    }

    pub fn finish(self) -> Pattern {
        let left = self.places.keys().map(|place| place.0).min().unwrap_or(0);
        let top = self.places.keys().map(|place| place.1).min().unwrap_or(0);
        let mut places = Vec::from_iter(self.places);
        places.sort_unstable_by_key(|&((column, row), _)| (row, column));
        let blocks = &self.blocks;
        let leaves = places.into_iter().flat_map(|((column, row), index)| {
            (0..4).map(move |part| {
                let leaf = Leaf::from_rows(|y| (blocks[index][y] >> (16 * part)) as u16);
                (4 * column.abs_diff(left) + part, row.abs_diff(top), leaf)
            })
        });
        Pattern::from_tree(Tree::from_leaves(leaves), left * 64, top * Leaf::SIDE as i64)
    }
}
