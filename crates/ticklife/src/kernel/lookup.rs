//! Any table of 3x3 neighbourhoods, by byte shuffles.
//!
//! A circuit of gates for an arbitrary table is too large to interpret quickly. Instead the vectors of neighbours are
//! transposed, which gives each cell half a byte that spells some of them, and the table's 64 bytes are read with the
//! instruction that looks up sixteen. Every table takes the same time.
//!
//! The six cells of the two middle lines pick a byte of the table, and the outer line picks a bit of that. The first
//! part of the index therefore serves both cells.

use fearless_simd::prelude::*;

use super::circuit::{Circuit, Line, Vector, transpose_nibbles};
use crate::rule::Table;

/// By the first middle cell, the second, and the four at their sides: a bit for each value of the outer line.
type Parts = [[[u32; 4]; 2]; 2];

#[derive(Clone, Copy)]
pub(super) struct Lookup {
    /// For the first cell and the second.
    by_rows: [Parts; 2],
    by_columns: [Parts; 2],
}

impl Lookup {
    pub fn new(table: &Table) -> Self {
        // A line's first cell is its lowest bit, and a neighbourhood's first cell its highest.
        let spell = |lines: [usize; 3], place: fn(usize, usize) -> usize| -> usize {
            (0..9).map(|cell| (lines[cell / 3] >> (cell % 3) & 1) << (8 - place(cell / 3, cell % 3))).sum()
        };
        let part = |place, is_second: bool, middles: [usize; 2]| {
            let byte = |sides: usize| {
                let [first, second] = [0, 1].map(|line| {
                    let sides = sides >> (2 * line);
                    sides & 1 | middles[line] << 1 | (sides & 2) << 1
                });
                let lines = |outer| if is_second { [first, second, outer] } else { [outer, first, second] };
                (0..8).fold(0, |byte, outer| byte | u8::from(table.lives(spell(lines(outer), place))) << outer)
            };
            bytemuck::cast::<[u8; 16], _>(std::array::from_fn(byte))
        };
        let parts = |place| {
            [false, true]
                .map(|is_second| [0, 1].map(|first| [0, 1].map(|second| part(place, is_second, [first, second]))))
        };
        Self { by_rows: parts(|row, column| 3 * row + column), by_columns: parts(|column, row| 3 * row + column) }
    }
}

#[inline(always)]
fn look_up<S: Simd, V: Vector<S>>(parts: &[Parts; 2], [before, first, second, after]: [&Line<V>; 4]) -> [V; 2] {
    /// 1 shifted left by the index.
    const BIT: [u32; 4] = [0x0804_0201, 0x8040_2010, 0, 0];
    let (simd, mut middles) = (first.cells[1].token(), [first.cells[1], second.cells[1]]);
    let zero = V::splat(simd, 0);
    let sides = transpose_nibbles([first.cells[0], first.cells[2], second.cells[0], second.cells[2]]);
    let outer = [
        transpose_nibbles([before.cells[0], before.cells[1], before.cells[2], zero]),
        transpose_nibbles([after.cells[0], after.cells[1], after.cells[2], zero]),
    ];
    let mut next = [zero.to_bytes(); 2];
    // Each round does one bit of every byte, from the highest down.
    for shift in [4, 0] {
        for round in (0..4).rev() {
            let sides = sides[round] >> shift & 0x0f0f_0f0f;
            for cell in 0..2 {
                let [dead, alive] = &parts[cell];
                let dead = by_top_bit(middles[1], shuffle(&dead[0], sides), shuffle(&dead[1], sides));
                let alive = by_top_bit(middles[1], shuffle(&alive[0], sides), shuffle(&alive[1], sides));
                let bit = shuffle(&BIT, outer[cell][round] >> shift & 0x0f0f_0f0f);
                let lives = (by_top_bit(middles[0], dead, alive) & bit).to_bytes().min(V::ByteVector::splat(simd, 1));
                next[cell] = next[cell] + next[cell] + lives;
            }
            middles = [middles[0] + middles[0], middles[1] + middles[1]];
        }
    }
    [V::from_bytes(next[0]), V::from_bytes(next[1])]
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
    const IS_COSTLY: bool = true;

    #[inline(always)]
    fn next_two<S: Simd, V: Vector<S>>(&self, rows: [&Line<V>; 4]) -> [V; 2] {
        look_up(&self.by_rows, rows)
    }

    #[inline(always)]
    fn next_two_of_columns<S: Simd, V: Vector<S>>(&self, columns: [&Line<V>; 4]) -> [V; 2] {
        look_up(&self.by_columns, columns)
    }
}
