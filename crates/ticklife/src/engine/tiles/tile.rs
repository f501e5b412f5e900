//! A tile's size and cells, and sets of tiles.

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use crate::bitmap::set_bits;
use crate::kernel::window::Window;

pub const SIDE: i64 = 24;
pub const HALO: i64 = 4;
/// The bits of a window's row that are the tile's own.
pub const INTERIOR: u32 = ((1 << SIDE) - 1) << HALO;

/// A tile's index in every array.
pub type TileId = u32;

/// A tile's cells, laid out as its window with a dead halo.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct TileCells(pub [[u32; 8]; 4]);

impl TileCells {
    pub const EMPTY: Self = Self([[0; 8]; 4]);

    #[inline(always)]
    pub fn row(&self, row: usize) -> u32 {
        self.0[row % 4][row / 4 % 8]
    }

    #[inline(always)]
    pub fn row_mut(&mut self, row: usize) -> &mut u32 {
        &mut self.0[row % 4][row / 4 % 8]
    }

    #[inline(always)]
    pub fn of<S: Simd>(Window([a, b, c, d]): Window<S>) -> Self {
        Self([a.to_array(), b.to_array(), c.to_array(), d.to_array()])
    }

    #[inline(always)]
    pub fn window<S: Simd>(&self, simd: S) -> Window<S> {
        let [a, b, c, d] = self.0;
        Window([a.simd_into(simd), b.simd_into(simd), c.simd_into(simd), d.simd_into(simd)])
    }

    #[inline(always)]
    pub fn population(&self) -> u32 {
        bytemuck::cast_ref::<_, [u64; 16]>(self).iter().map(|rows| rows.count_ones()).sum()
    }
}

/// Some of the 64 tiles whose indices start at 64 times `word`.
#[derive(Clone, Copy)]
pub struct TileSet {
    pub word: u32,
    pub bits: u64,
}

impl TileSet {
    #[inline(always)]
    pub fn tiles(self) -> impl Iterator<Item = TileId> {
        set_bits(self.bits).map(move |bit| 64 * self.word + bit as TileId)
    }
}
