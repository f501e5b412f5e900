//! A rule's table as clauses for a SAT solver.

use crate::rule::Table;

/// If the cells of a neighbourhood that `known` names are as in `alive`, the next state is `lives`, whatever the others are.
#[derive(Clone, Copy)]
pub(super) struct Implication {
    pub known: usize,
    pub alive: usize,
    pub lives: bool,
}

/// Implications that together decide every neighbourhood, each with as few cells as it can have. Life has 190.
pub(super) fn implications(table: &Table) -> Vec<Implication> {
    let (mut all, mut is_decided) = (Vec::new(), [false; Table::FULL + 1]);
    let mut choices = Vec::from_iter(0..=Table::FULL);
    choices.sort_by_key(|known| known.count_ones());
    for known in choices {
        for alive in subsets(known) {
            let (covered, lives) = (subsets(Table::FULL ^ known).map(|others| alive | others), table.lives(alive));
            if covered.clone().all(|cells| table.lives(cells) == lives)
                && covered.clone().any(|cells| !is_decided[cells])
            {
                covered.for_each(|cells| is_decided[cells] = true);
                all.push(Implication { known, alive, lives });
            }
        }
    }
    all
}

fn subsets(bits: usize) -> impl Iterator<Item = usize> + Clone {
    std::iter::successors(Some(bits), move |&subset| subset.checked_sub(1).map(|lower| lower & bits))
}
