//! The soups of apgsearch and Catagolue.

use sha2::{Digest, Sha256};

use super::{Leaf, Pattern, Tree};

impl Pattern {
    /// The 16x16 soup that apgsearch makes from `id`, with its top left cell at (0, 0).
    ///
    /// The cells are the SHA-256 of `id`, two bytes a row, with the high bit leftmost.
    pub fn soup(id: &str) -> Self {
        Self::from_tree(Tree::from_leaves([(0, 0, soup_leaf(id))].into_iter()), 0, 0)
    }
}

pub(crate) fn soup_leaf(id: &str) -> Leaf {
    let hash = Sha256::digest(id);
    Leaf::from_rows(|y| u16::from_be_bytes([hash[2 * y], hash[2 * y + 1]]).reverse_bits())
}
