//! The cells at and beside a special state of History, Super or Investigator.
//!
//! The kernel first steps every cell as if there were no such states. They are rare, so the few cells that they affect
//! are then put right one by one.

use std::sync::Arc;

use fearless_simd::{prelude::*, u8x32};

use super::StateRows;
use crate::bitmap::set_bits;
use crate::rule::{Logic, Marked, Table};

/// How far across and down a cell lies, and what it adds to the base rule's sum if it is alive.
type Neighbour = (i16, i16, i32);

pub(super) struct SpecialStates {
    rule: Arc<Marked>,
    reach: usize,
    /// For the cells whose x + y is even, and if it differs, for the others. The cell itself is among them.
    neighbours: Vec<Vec<Neighbour>>,
}

impl SpecialStates {
    pub fn new(rule: Arc<Marked>) -> Self {
        let wide = rule.base.wide();
        let reach = wide.map_or(1, |wide| wide.reach() as i16);
        let weight = |x: i16, y: i16| match wide {
            Some(wide) => wide.shape.weight(x.into(), y.into()),
            None => (256 >> (3 * y + x + 4) & (rule.neighbours | Table::CENTRE)) as i32,
        };
        let seen = |down: i16| {
            let places = (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| (x, y)));
            places
                .map(|(x, y)| (x, y, weight(x, down * y)))
                .filter(|&(x, y, weight)| weight != 0 || (x, y) == (0, 0))
                .collect()
        };
        let neighbours = [1, -1][..=usize::from(wide.is_some_and(|wide| wide.shape.flips()))]
            .iter()
            .map(|&down| seen(down))
            .collect();
        Self { reach: reach as usize, neighbours, rule }
    }

    /// `affected` is room for a bit for each cell.
    #[inline(always)]
    pub fn mend<S: Simd>(&self, simd: S, state_rows: StateRows, affected: &mut Vec<u32>) {
        let StateRows { from, stride, ref columns, ref rows, .. } = state_rows;
        let (first_special, end) = (self.rule.marking.first_special(), columns.end + self.reach);
        affected.clear();
        for y in rows.start - self.reach..rows.end + self.reach {
            for x in (columns.start - self.reach..end).step_by(32) {
                let special =
                    u8x32::from_slice(simd, &from[y * stride + x..][..32]).simd_ge(first_special).to_bitmask();
                for bit in set_bits(special).take_while(|bit| x + bit < end) {
                    self.add_cells_that_see((x + bit, y), &state_rows, affected);
                }
            }
        }
        for (word, &bits) in affected.iter().enumerate() {
            for at in set_bits(bits.into()).map(|bit| 32 * word + bit) {
                let parity = (state_rows.phase.column as usize + at % stride + at / stride) % self.neighbours.len();
                state_rows.to[at] = self.next(from, at, stride, &self.neighbours[parity]);
            }
        }
    }

    fn add_cells_that_see(&self, (x, y): (usize, usize), state_rows: &StateRows, affected: &mut Vec<u32>) {
        let StateRows { stride, columns, rows, .. } = state_rows;
        affected.resize((rows.end * stride).div_ceil(32), 0);
        for &(dx, dy, _) in self.neighbours.iter().flatten() {
            let (x, y) = (x.wrapping_add_signed(-isize::from(dx)), y.wrapping_add_signed(-isize::from(dy)));
            if columns.contains(&x) && rows.contains(&y) {
                affected[(y * stride + x) / 32] |= 1 << ((y * stride + x) % 32);
            }
        }
    }

    fn next(&self, cells: &[u8], at: usize, stride: usize, neighbours: &[Neighbour]) -> u8 {
        let (Marked { base, marking, .. }, state) = (&*self.rule, cells[at]);
        let is_alive = |other: u8| marking.alive_to(state) as usize >> other & 1;
        let (worths, mut near, mut sum) = (base.wide().map_or(&[0, 1][..], |wide| &wide.worths), 0, 0);
        for &(dx, dy, weight) in neighbours {
            let other = cells[at.wrapping_add_signed(isize::from(dy) * stride as isize + isize::from(dx))];
            near |= u32::from((dx, dy) != (0, 0)) << other;
            sum += i64::from(weight) * i64::from(worths[is_alive(other)]);
        }
        let lives = match base {
            Logic::Wide(wide) => wide.lives[is_alive(state)].iter().any(|counts| counts.contains(&sum)),
            Logic::Binary(table) => table.lives(sum as usize),
            _ => unreachable!("only these two kinds of rule can be marked"),
        };
        marking.next(state, near, lives)
    }
}
