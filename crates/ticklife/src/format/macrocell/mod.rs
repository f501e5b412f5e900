//! Golly's macrocell format: a quadtree with a line for each distinct node, children before their parents.

mod read;
mod write;

use num_bigint::BigInt;

pub use read::{is_announced_by, is_branch, is_leaf, read};
pub use write::write;

/// 8x8 cells, a byte for each row from the lowest, the lowest bit leftmost. It is a leaf in the file.
type Block = u64;

const BLOCK_LEVEL: usize = 3;

/// The top left cell of a root of this level. Golly's y axis points up inside, which leaves it one row off centre.
fn corner(level: usize) -> (BigInt, BigInt) {
    let left = BigInt::from(-1) << (level - 1);
    (left.clone(), left + 1)
}
