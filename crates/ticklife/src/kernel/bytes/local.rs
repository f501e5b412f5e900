//! Generations and History: a two-state rule decides who lives, and the state then follows from the one before.
//!
//! Everything is done with the instruction that looks up bytes in a table of sixteen. Four neighbours pick a byte of
//! the rule's table, three more pick its bit, and the last neighbour and the cell itself pick among four tables.

use fearless_simd::{prelude::*, u8x32};

use super::StateRows;
use super::decay::{Decay, look_up};
use crate::rule::Table;

pub(super) struct Local {
    /// For each of four neighbours, what its state adds to an index. Higher states are like 15.
    marks: [[u8; 16]; 4],
    /// By the cell itself and by its south-east neighbour.
    tables: [[[u8; 16]; 2]; 2],
    decay: Decay,
}

impl Local {
    pub fn new(table: &Table, decay: Decay) -> Self {
        let marks =
            [8, 4, 2, 1].map(|bit| std::array::from_fn(|state| bit * u8::from(state as u8 & decay.live_bits() == 1)));
        let part = |centre: usize, last: usize| {
            std::array::from_fn(|first| {
                let lives = |others: usize| table.lives(first << 5 | centre << 4 | others << 1 | last);
                (0..8).fold(0, |byte, others| byte | u8::from(lives(others)) << others)
            })
        };
        Self { marks, tables: [0, 1].map(|centre| [0, 1].map(|last| part(centre, last))), decay }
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
        let (index, is_last, is_alive) = (first, last.simd_eq(1), own.simd_eq(1));
        let [dead, alive] = &self.tables;
        let byte = is_alive.select(
            is_last.select(look_up(&alive[1], index), look_up(&alive[0], index)),
            is_last.select(look_up(&dead[1], index), look_up(&dead[0], index)),
        );
        let dies = (byte & look_up(&[1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0], others)).simd_eq(0);
        self.decay.next(u8x32::from_slice(simd, &middle[1..33]), !dies)
    }
}
