//! Holding an apgcode's cells against the period in its prefix. A code does not name its rule, so a wrong period is
//! the only sign that it is from another one.

use foldhash::HashMap;

use crate::Pattern;
use crate::rule::Table;

/// The most cells that are stepped, in all generations together, which keeps a check under a tenth of a second.
const EFFORT: usize = 200_000;

/// Whether the cells first come back after `period` generations, in another place if and only if it `moves`.
///
/// `None` if finding out would take too long.
pub fn holds(pattern: &Pattern, rule: &Table, period: usize, moves: bool) -> Option<bool> {
    let (start, tables) = (Vec::from_iter(pattern.cells().ok()?.map(|(x, y, _)| (y, x))), rule.by_parity());
    let (&(top, left), mut cells, mut effort) = (start.first()?, start.clone(), EFFORT);
    for generation in 1..=period {
        effort = effort.checked_sub(cells.len())?;
        cells = step(&cells, &tables[(generation - 1) % 2]);
        let Some(&(y, x)) = cells.first() else { break };
        let is_in_step = generation % 2 == 0 || tables[0] == tables[1];
        if is_in_step && start.iter().map(|cell| (cell.0 + y - top, cell.1 + x - left)).eq(cells.iter().copied()) {
            return Some(generation == period && moves == ((y, x) != (top, left)));
        }
    }
    Some(false)
}

/// Cells are a row and a column, so that they sort in reading order.
fn step(cells: &[(i64, i64)], table: &Table) -> Vec<(i64, i64)> {
    let mut neighbourhoods = HashMap::<_, usize>::default();
    for (&(y, x), bit) in cells.iter().flat_map(|cell| (0..9).map(move |bit| (cell, bit))) {
        *neighbourhoods.entry((y + bit / 3 - 1, x + bit % 3 - 1)).or_default() |= 1 << bit;
    }
    let mut next = Vec::from_iter(neighbourhoods.into_iter().filter(|site| table.lives(site.1)).map(|site| site.0));
    next.sort_unstable();
    next
}
