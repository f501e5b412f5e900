//! Generations and History: a two-state rule decides who lives, and the state then follows from the one before.
//!
//! Everything is done with the instruction that looks up bytes in a table of sixteen. Four neighbours pick a byte of
//! the rule's table, three more pick its bit, and the last neighbour and the cell itself pick among four tables.

use fearless_simd::{prelude::*, u8x16, u8x32};

use super::StateRows;
use crate::rule::Table;

/// What a neighbour adds to an index if it is a History boundary, which kills the cells beside it.
const WALL: u8 = 0x80;

pub(super) struct Local {
    /// For each of four neighbours, what its state adds to an index. Higher states are like 15.
    marks: [[u8; 16]; 4],
    /// By the cell itself and by its south-east neighbour.
    tables: [[[u8; 16]; 2]; 2],
    /// `None` under History.
    last_state: Option<u8>,
}

impl Local {
    pub fn generations(table: &Table, states: usize) -> Self {
        Self::new(table, Some((states - 1) as u8), |state, bit| if state == 1 { bit } else { 0 })
    }

    pub fn history(table: &Table) -> Self {
        Self::new(table, None, |state, bit| if state == 6 { WALL } else { state % 2 * bit })
    }

    fn new(table: &Table, last_state: Option<u8>, mark: fn(u8, u8) -> u8) -> Self {
        let marks = [8, 4, 2, 1].map(|bit| std::array::from_fn(|state| mark(state as u8, bit)));
        let part = |centre: usize, last: usize| {
            std::array::from_fn(|first| {
                let lives = |others: usize| table.lives(first << 5 | centre << 4 | others << 1 | last);
                (0..8).fold(0, |byte, others| byte | u8::from(lives(others)) << others)
            })
        };
        Self { marks, tables: [0, 1].map(|centre| [0, 1].map(|last| part(centre, last))), last_state }
    }

    #[inline(always)]
    pub fn step<S: Simd>(&self, simd: S, StateRows { from, to, stride, columns, rows, .. }: StateRows) {
        // Short rows run into each other, so that a vector takes several.
        let (rows, length) = match stride {
            ..=32 => (rows.start..rows.start + 1, (rows.len() - 1) * stride + columns.len()),
            _ => (rows, columns.len()),
        };
        for start in rows.map(|row| row * stride + columns.start) {
            for at in (start..start + length).step_by(32) {
                let lines = [&from[at - stride - 1..][..34], &from[at - 1..][..34], &from[at + stride - 1..][..34]];
                self.next(simd, lines).store_slice(&mut to[at..][..32]);
            }
        }
    }

    #[inline(always)]
    fn next<S: Simd>(&self, simd: S, [above, middle, below]: [&[u8]; 3]) -> u8x32<S> {
        let mark = {
            #[inline(always)]
            |neighbour: usize, line: &[u8]| {
                look_up(&self.marks[neighbour], u8x32::from_slice(simd, &line[..32]).min(15))
            }
        };
        let first = mark(0, above) | mark(1, &above[1..]) | mark(2, &above[2..]) | mark(3, middle);
        let others = mark(1, &middle[2..]) | mark(2, below) | mark(3, &below[1..]);
        let (last, own) = (mark(3, &below[2..]), mark(3, &middle[1..]));
        let (index, is_last, is_alive) = (first & 15, last.simd_eq(1), own.simd_eq(1));
        let [dead, alive] = &self.tables;
        let byte = is_alive.select(
            is_last.select(look_up(&alive[1], index), look_up(&alive[0], index)),
            is_last.select(look_up(&dead[1], index), look_up(&dead[0], index)),
        );
        let dies = (byte & look_up(&[1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0], others & 7)).simd_eq(0);
        let (state, zero) = (u8x32::from_slice(simd, &middle[1..33]), u8x32::splat(simd, 0));
        match self.last_state {
            Some(last_state) => {
                let faded = (state.simd_eq(0) | state.simd_eq(last_state)).select(zero, state + 1);
                (dies | state.simd_gt(1)).select(faded, zero + 1)
            }
            None => {
                const IF_DYING: [u8; 16] = [0, 2, 2, 4, 4, 4, 6, 0, 0, 0, 0, 0, 0, 0, 0, 0];
                const IF_LIVING: [u8; 16] = [1, 1, 1, 3, 3, 5, 6, 0, 0, 0, 0, 0, 0, 0, 0, 0];
                let is_killed = is_alive & (first | others | last).simd_ge(WALL);
                (dies | is_killed).select(look_up(&IF_DYING, state), look_up(&IF_LIVING, state))
            }
        }
    }
}

/// Replaces each byte of `indices`, which is under 16, with that byte of `table`.
#[inline(always)]
fn look_up<S: Simd>(table: &[u8; 16], indices: u8x32<S>) -> u8x32<S> {
    u8x32::block_splat(u8x16::from_slice(indices.token(), table)).swizzle_dyn_within_blocks(indices)
}
