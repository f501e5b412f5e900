//! Margolus rules. Each cell finds the value of its own block, and looks up its part of what that becomes.

use fearless_simd::{mask8x32, prelude::*, u8x32};

use super::StateRows;
use super::decay::look_up;
use crate::rule::Margolus;

#[inline(always)]
pub(super) fn step<S: Simd>(
    simd: S,
    rule: &Margolus,
    StateRows { from, to, stride, columns, rows, phase, .. }: StateRows,
) {
    let starts_block = |place: usize, first: u32| (place + (first + phase.generation) as usize).is_multiple_of(2);
    let is_left =
        mask8x32::from_bitmask(simd, if starts_block(columns.start, phase.column) { 0x5555_5555 } else { 0xaaaa_aaaa });
    let (blocks, one) = (phase.in_turn(&rule.blocks)[0], u8x32::splat(simd, 1));
    let cells = {
        #[inline(always)]
        |at: usize| u8x32::from_slice(simd, &from[at..][..32])
    };
    for row in rows {
        let is_top = starts_block(row, phase.row);
        let own_bit = is_left.select(one, one + 1) << if is_top { 0 } else { 2 };
        for at in columns.clone().step_by(32).map(|x| row * stride + x) {
            let (mut value, mut highest) = (one - 1, one);
            for at in if is_top { [at + stride, at] } else { [at, at - stride] } {
                let (left, right) =
                    (is_left.select(cells(at), cells(at - 1)), is_left.select(cells(at + 1), cells(at)));
                (value, highest) = (value << 2 | (right & 1) << 1 | left & 1, highest.max(left).max(right));
            }
            let next = (look_up(blocks, value) & own_bit).min(one);
            highest.simd_eq(1).select(next, cells(at)).store_slice(&mut to[at..][..32]);
        }
    }
}
