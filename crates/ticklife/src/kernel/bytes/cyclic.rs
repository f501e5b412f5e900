//! Cyclic rules. Each cell looks for another state among its neighbours, so no sum can serve two cells.

use super::StateRows;
use crate::rule::Cyclic;

/// The compiler turns these loops into vector instructions.
#[inline(always)]
pub(super) fn step(rule: &Cyclic, StateRows { from, to, stride, columns, rows, on_grid, .. }: StateRows) {
    let (range, last, [grid_columns, grid_rows]) = (rule.range, (rule.states - 1) as u8, on_grid);
    let (mut following, mut counts) = (vec![0; columns.end], vec![0u8; columns.end]);
    for row in rows {
        let states = &from[row * stride..][..columns.end];
        following
            .iter_mut()
            .zip(states)
            .for_each(|(next, &state)| *next = if state == last { 0 } else { state.wrapping_add(1) });
        counts.fill(0);
        for y in (row - range).max(grid_rows.start)..(row + range + 1).min(grid_rows.end) {
            let across = if rule.is_diamond { range - y.abs_diff(row) } else { range };
            for dx in -(across as isize)..=across as isize {
                let start = columns.start.max(grid_columns.start.saturating_add_signed(-dx));
                let end = columns.end.min(grid_columns.end.saturating_add_signed(-dx));
                let start = start.min(end);
                let seen = &from[(y * stride + start).saturating_add_signed(dx)..];
                for ((count, next), state) in counts[start..end].iter_mut().zip(&following[start..]).zip(seen) {
                    *count = count.saturating_add(u8::from(state == next));
                }
            }
        }
        for x in columns.clone() {
            let moves = counts[x] >= rule.threshold || rule.is_excitable && states[x] != 0;
            to[row * stride + x] = if moves { following[x] } else { states[x] };
        }
    }
}
