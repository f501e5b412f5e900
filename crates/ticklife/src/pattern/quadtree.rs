//! What can be asked of any quadtree, whether it is a pattern's own or lies in HashLife's tables.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, Zero};

use super::Square;
use crate::Bounds;

/// A node's place within its level. On every level 0 is the empty square.
pub(crate) type Id = u32;

/// A node's quarters: north-west, north-east, south-west, south-east.
pub(crate) type Quad = [Id; 4];

pub(crate) trait Quadtree {
    type Leaf: Square;

    /// The root's level. A square of level k has a side of 2^k.
    fn level(&self) -> usize;

    fn root(&self) -> Id;

    fn quarters(&self, level: usize, id: Id) -> Quad;

    fn leaf(&self, id: Id) -> Self::Leaf;

    /// The length of the root's side.
    fn side(&self) -> BigInt {
        BigInt::one() << self.level()
    }

    /// The node of a level at this column and row, both counted in such nodes.
    fn node_at(&self, level: usize, x: &BigInt, y: &BigInt) -> Id {
        let depth = self.level().saturating_sub(level);
        if [x, y].iter().any(|at| at.is_negative() || at.bits() > depth as u64) {
            return 0;
        }
        (0..depth).rev().fold(self.root(), |id, bit| {
            self.quarters(level + bit + 1, id)[2 * usize::from(y.bit(bit as u64)) + usize::from(x.bit(bit as u64))]
        })
    }

    /// That node, and the three that are east and south of it.
    fn four_nodes_at(&self, level: usize, x: &BigInt, y: &BigInt) -> Quad {
        [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| self.node_at(level, &(x + dx), &(y + dy)))
    }

    /// The bounds of the live cells, counted from the root's top left cell.
    fn live_bounds(&self) -> Option<Bounds> {
        const COLUMNS: [[usize; 2]; 2] = [[0, 2], [1, 3]];
        const ROWS: [[usize; 2]; 2] = [[0, 1], [2, 3]];
        (self.root() != 0).then(|| {
            let [left, right] = [false, true].map(|last| self.extreme(COLUMNS, Square::live_columns, last));
            let [top, bottom] = [false, true].map(|last| self.extreme(ROWS, Square::live_rows, last));
            Bounds::new(left, top, right, bottom)
        })
    }

    /// The first or `last` live line along one axis, whose two `halves` are made of the quarters named.
    fn extreme(&self, halves: [[usize; 2]; 2], live_lines: fn(&Self::Leaf) -> u16, last: bool) -> BigUint {
        let mut place = BigUint::zero();
        let mut outermost = vec![self.root()];
        for level in (Self::Leaf::LEVEL + 1..=self.level()).rev() {
            let live_in = |half: bool| -> Vec<Id> {
                let quarters = |&id: &Id| halves[usize::from(half)].map(|quarter| self.quarters(level, id)[quarter]);
                outermost.iter().flat_map(quarters).filter(|&id| id != 0).collect()
            };
            let outer = live_in(last);
            if last != outer.is_empty() {
                place.set_bit(level as u64 - 1, true);
            }
            outermost = if outer.is_empty() { live_in(!last) } else { outer };
            outermost.sort_unstable();
            outermost.dedup();
        }
        let lines = outermost.iter().fold(0, |lines, &id| lines | live_lines(&self.leaf(id)));
        place + if last { lines.ilog2() } else { lines.trailing_zeros() }
    }
}
