//! Partitioned rules, as in `2PCA4,0,4,8,3,...`. A cell's four bits are particles, which each move to a neighbour. A
//! table then says what the particles that have met become.

use super::file::Transitions;
use super::margolus::{sixteen, spelling};
use super::{Logic, Rule};

/// Parses what follows `2PCA4,`.
pub(super) fn parse(list: &str) -> Result<Rule, String> {
    /// The cell, and its neighbours to the south, west, north and east.
    const PLACES: &[usize] = &[4, 7, 3, 1, 5];
    let table = sixteen(list)?;
    let name = format!("2PCA4,{}", spelling(&table));
    let next =
        move |cells: &[u8]| table[usize::from((cells[1] & 4 | cells[2] & 8) >> 2 | (cells[3] & 1 | cells[4] & 2) << 2)];
    Ok(Rule::extended(Logic::Cells(Transitions::of_function(&name, 16, PLACES, next).into()), &name))
}
