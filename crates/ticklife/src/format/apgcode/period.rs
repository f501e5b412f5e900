//! Holding an apgcode's cells against the period in its prefix. A code does not name its rule, so a wrong period is
//! the only sign that it is from another one.

use crate::orbit::{Cell, Orbit, RuleOnGrid, cells_of};
use crate::{Pattern, Rule, Topology};

/// The most cells that are stepped, in all generations together, which keeps a check under a tenth of a second.
const EFFORT: usize = 200_000;

/// Whether the cells first come back after `period` generations, in another place if and only if it `moves`.
///
/// `None` if finding out would take too long, or the rule's cells cannot be stepped as a list.
pub fn holds(pattern: &Pattern, rule: &Rule, period: usize, moves: bool) -> Option<bool> {
    let plane = Some(RuleOnGrid::new(rule, Topology::plane())).filter(RuleOnGrid::has_objects)?;
    let (cells, mut stepped) = (cells_of(pattern).filter(|cells| (1..EFFORT).contains(&cells.len()))?, 0);
    let orbit = Orbit::find(&plane, cells, |generation, cells| {
        stepped += cells.len();
        generation <= period && !cells.is_empty() && stepped <= EFFORT
    });
    (stepped <= EFFORT)
        .then(|| orbit.is_some_and(|orbit| (orbit.period(), orbit.shift != Cell::ZERO) == (period, moves)))
}
