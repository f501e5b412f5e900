//! The smallest square that a quadtree stores.

use std::hash::{Hash, Hasher};

use bytemuck::{Pod, Zeroable};

use crate::Symmetry;
use crate::bitmap::set_bits;

/// What the leaves of a tree can be. The default is empty.
pub(crate) trait Square: Copy + Default + Eq + Hash {
    /// A square of level k has a side of 2^k.
    const LEVEL: usize;

    /// The middle of the square that four of these make.
    fn centre(quarters: [&Self; 4]) -> Self;

    fn population(&self) -> u32;

    /// The x, y and state of each live cell.
    fn cells(self) -> impl Iterator<Item = (usize, usize, u8)>;

    /// A bit for each column that has a live cell.
    fn live_columns(&self) -> u16;

    /// A bit for each row that has a live cell.
    fn live_rows(&self) -> u16;

    /// This square with the states of `drawn` wherever `covered` is alive, as it is wherever `drawn` is.
    fn overwritten(&self, covered: &Self, drawn: &Self) -> Self;
}

/// 16x16 cells: a word for each row, the lowest bit leftmost.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Leaf(pub [u16; 16]);

impl Leaf {
    pub const LEVEL: usize = 4;
    pub const SIDE: usize = 16;
    pub const EMPTY: Self = Self([0; 16]);

    pub fn from_rows(row: impl FnMut(usize) -> u16) -> Self {
        Self(std::array::from_fn(row))
    }

    /// The 16x16 cells from (`x`, `y`) of the square that four leaves make.
    pub fn window([nw, ne, sw, se]: [&Self; 4], x: usize, y: usize) -> Self {
        Self::from_rows(|row| {
            let (west, east) = if row + y < Self::SIDE { (nw, ne) } else { (sw, se) };
            let row = (row + y) % Self::SIDE;
            ((u32::from(west.0[row]) | u32::from(east.0[row]) << 16) >> x) as u16
        })
    }

    pub fn transform(&self, symmetry: Symmetry) -> Self {
        let mut turned = Self::EMPTY;
        for (y, &row) in self.0.iter().enumerate() {
            for x in set_bits(row.into()) {
                let (x, y) = symmetry.within(Self::SIDE, x, y);
                turned.0[y] |= 1 << x;
            }
        }
        turned
    }
}

impl Square for Leaf {
    const LEVEL: usize = Self::LEVEL;

    fn centre(quarters: [&Self; 4]) -> Self {
        Self::window(quarters, Self::SIDE / 2, Self::SIDE / 2)
    }

    fn population(&self) -> u32 {
        bytemuck::cast::<_, [u64; 4]>(*self).iter().map(|word| word.count_ones()).sum()
    }

    fn cells(self) -> impl Iterator<Item = (usize, usize, u8)> {
        (0..Self::SIDE).flat_map(move |y| set_bits(self.0[y].into()).map(move |x| (x, y, 1)))
    }

    fn live_columns(&self) -> u16 {
        self.0.iter().fold(0, |columns, row| columns | row)
    }

    fn live_rows(&self) -> u16 {
        self.0.iter().rev().fold(0, |rows, &row| rows << 1 | u16::from(row != 0))
    }

    fn overwritten(&self, covered: &Self, drawn: &Self) -> Self {
        Self::from_rows(|row| self.0[row] & !covered.0[row] | drawn.0[row])
    }
}

impl Hash for Leaf {
    fn hash<H: Hasher>(&self, state: &mut H) {
        bytemuck::cast::<_, [u128; 2]>(*self).into_iter().for_each(|half| state.write_u128(half));
    }
}
