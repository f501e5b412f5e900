//! Any table of 3x3 neighbourhoods, by byte shuffles.
//!
//! A circuit of gates for an arbitrary table is too large to interpret quickly. Instead the eight vectors of
//! neighbours are transposed, which gives each cell a byte that spells its neighbourhood, and the table's 64 bytes
//! are read with the instruction that looks up sixteen. Every table takes the same time.

use fearless_simd::prelude::*;

use super::{Circuit, Line, Vector, transpose_bits};
use crate::rule::Table;

#[derive(Clone, Copy)]
pub(super) struct Lookup {
    /// By the cell itself, its highest neighbour and its four lowest: a bit for each value of the other three.
    parts: [[[u32; 4]; 2]; 2],
}

impl Lookup {
    pub fn new(table: &Table) -> Self {
        let part = |cell: usize, highest: usize| {
            let lives = |middle: usize, low: usize| table.lives(highest << 8 | middle << 5 | cell << 4 | low);
            let byte = |low: usize| (0..8).fold(0, |byte, middle| byte | u8::from(lives(middle, low)) << middle);
            bytemuck::cast::<[u8; 16], _>(std::array::from_fn(byte))
        };
        Self { parts: [0, 1].map(|cell| [0, 1].map(|highest| part(cell, highest))) }
    }

    #[inline(always)]
    fn look_up_two<S: Simd, V: Vector<S>>(&self, neighbours: &[[V; 2]; 8], mut cells: [V; 2]) -> [V; 2] {
        let [a, b, c, d, e, f, g, h] = neighbours;
        // A function of its own, so that each engine's unrolled loop does not hold many copies of it.
        cells[0].token().vectorize(
            #[inline(always)]
            || {
                for (at, cell) in cells.iter_mut().enumerate() {
                    *cell = self.look_up([a[at], b[at], c[at], d[at], e[at], f[at], g[at], h[at]], *cell);
                }
            },
        );
        cells
    }

    #[inline(always)]
    fn look_up<S: Simd, V: Vector<S>>(&self, neighbours: [V; 8], mut cells: V) -> V {
        /// 1 shifted left by the low three bits of the index.
        const BIT: [u32; 4] = [0x0804_0201, 0x8040_2010, 0x0804_0201, 0x8040_2010];
        let simd = cells.token();
        let (zero, one) = (V::ByteVector::splat(simd, 0), V::ByteVector::splat(simd, 1));
        let mut next = zero;
        // Each round does one bit of every byte, from the highest down.
        for &spelled in transpose_bits(neighbours).iter().rev() {
            let low = spelled & 0x0f0f_0f0f;
            let [dead, alive] = &self.parts;
            let dead = by_top_bit(spelled, shuffle(&dead[0], low), shuffle(&dead[1], low));
            let alive = by_top_bit(spelled, shuffle(&alive[0], low), shuffle(&alive[1], low));
            let lives = by_top_bit(cells, dead, alive) & shuffle(&BIT, spelled >> 4 & 0x0f0f_0f0f);
            next = next + next + lives.to_bytes().min(one);
            cells = cells + cells;
        }
        V::from_bytes(next)
    }
}

/// Replaces each byte of `indices`, which is under 16, with that byte of `table`.
#[inline(always)]
fn shuffle<S: Simd, V: Vector<S>>(table: &[u32; 4], indices: V) -> V {
    V::block_splat(V::Block::from_slice(indices.token(), table)).swizzle_dyn_within_blocks(indices.to_bytes())
}

/// Each byte from `clear` or from `set`, by the top bit of that byte of `chooser`.
#[inline(always)]
fn by_top_bit<S: Simd, V: Vector<S>>(chooser: V, clear: V, set: V) -> V {
    V::from_bytes(chooser.to_bytes().simd_ge(0x80).select(set.to_bytes(), clear.to_bytes()))
}

impl Circuit for Lookup {
    #[inline(always)]
    fn next_two<S: Simd, V: Vector<S>>(&self, rows: [&Line<V>; 4]) -> [V; 2] {
        self.look_up_two(&super::neighbours_in_rows(rows), [rows[1].cells[1], rows[2].cells[1]])
    }

    #[inline(always)]
    fn next_two_of_columns<S: Simd, V: Vector<S>>(&self, columns: [&Line<V>; 4]) -> [V; 2] {
        self.look_up_two(&super::neighbours_in_columns(columns), [columns[1].cells[1], columns[2].cells[1]])
    }
}
