//! Visiting tiles under a rule that is stepped as bytes. A tile then has a block for each layer of its cells.

use fearless_simd::{prelude::*, u8x32, u32x8};

use super::tile::{HALO, SIDE, TileCells};
use super::visit::{LayerIndex, Spacing, VisitShare};
use crate::bitmap::{pack, unpack};
use crate::kernel::bytes::{ByteKernel, SLACK};
use crate::kernel::window::Window;

impl VisitShare<'_> {
    #[inline(always)]
    pub fn run_states<S: Simd>(mut self, simd: S, kernel: &ByteKernel, layers: usize) {
        self.wake_list.make_room(self.map);
        let mut squares = [[0; 32 * 32 + SLACK]; 2];
        for tile in self.awake.iter().flat_map(|group| group.tiles()) {
            let is_regular = self.map.irregular[tile as usize / 64] >> (tile % 64) & 1 == 0;
            let (spacing, usable) = if is_regular { (Spacing::REGULAR, [u32::MAX; 2]) } else { self.spacing(tile) };
            squares[0].fill(0);
            for index in 0..layers {
                let Window([a, b, c, d]) = self.gather(simd, tile, LayerIndex { index, of: layers }, spacing);
                let block = TileCells([a.to_array(), b.to_array(), c.to_array(), d.to_array()]);
                for (row, states) in squares[0].chunks_exact_mut(32).take(32).enumerate() {
                    (u8x32::from_slice(simd, states) + unpack(simd, block.row(row), index)).store_slice(states);
                }
            }
            let clear_beyond_edges = |states: &mut [u8]| {
                for (at, state) in states.iter_mut().enumerate().take(if usable == [u32::MAX; 2] { 0 } else { 1024 }) {
                    *state *= (usable[0] >> (at % 32) & usable[1] >> (at / 32) & 1) as u8;
                }
            };
            let states = kernel.run_square(&mut squares, self.generations, self.phase, clear_beyond_edges);
            let mut changes = u32x8::splat(simd, 0);
            for index in 0..layers {
                let mut block = TileCells::EMPTY;
                for row in HALO as usize..(HALO + SIDE) as usize {
                    block.0[row % 4][row / 4] = pack(u8x32::from_slice(simd, &states[32 * row..][..32]), index);
                }
                let mut window = Window([changes; 4]);
                for (rows, stored) in window.0.iter_mut().zip(&block.0) {
                    *rows = u32x8::load_array_ref(simd, stored);
                }
                changes |= self.replace(simd, tile, LayerIndex { index, of: layers }, window);
            }
            if is_regular { self.wake(simd, tile, changes) } else { self.wake_around(simd, tile, changes) }
        }
        self.collect_woken(simd);
    }
}
