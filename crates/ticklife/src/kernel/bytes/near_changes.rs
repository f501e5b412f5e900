//! Rules from files, which are stepped a cell at a time.
//!
//! Most cells can be left out. If nothing around a cell changed in the last generation, it will not change in this one,
//! and vectors find that out for 32 cells at a time.

use fearless_simd::{prelude::*, u8x32};

use super::StateRows;
use crate::rule::CellStepper;

/// `stirred` is room for a bit for each cell that has changed, or is beside one in its row that has.
#[inline(always)]
pub(super) fn step<S: Simd>(simd: S, stepper: &mut CellStepper, stirred: &mut Vec<u32>, state_rows: StateRows) {
    let StateRows { from, to, stride, columns, rows, has_past, .. } = state_rows;
    let (chunks, everywhere) = (columns.len().div_ceil(32), stepper.transitions.fills_space && !has_past);
    // Found first, since the past is about to be overwritten. With no past, empty space stands in for one.
    stirred.resize((rows.len() + 2) * chunks, 0);
    for (row, stirred) in (rows.start - 1..).zip(stirred.chunks_exact_mut(chunks)) {
        for (at, stirred) in (row * stride + columns.start - 1..).step_by(32).zip(stirred) {
            let (now, before) = (&from[at..][..34], if has_past { &to[at..][..34] } else { &[0; 34] });
            let mut changes = u8x32::splat(simd, everywhere.into());
            for shift in 0..3 {
                changes |=
                    u8x32::from_slice(simd, &now[shift..][..32]) ^ u8x32::from_slice(simd, &before[shift..][..32]);
            }
            *stirred = changes.simd_ne(0).to_bitmask() as u32;
        }
    }
    for (index, row) in rows.enumerate() {
        for (chunk, x) in columns.clone().step_by(32).enumerate() {
            let (at, stirred) = (row * stride + x, &stirred[index * chunks + chunk..]);
            let next = to[at..].first_chunk_mut::<32>().expect("a line fits before the end");
            next.copy_from_slice(&from[at..][..32]);
            let wanted =
                (stirred[0] | stirred[chunks] | stirred[2 * chunks]) & u32::MAX >> (x + 32).saturating_sub(columns.end);
            if wanted != 0 {
                stepper.step(simd, &from[at - stride - 1..], stride, wanted, next);
            }
        }
    }
}
