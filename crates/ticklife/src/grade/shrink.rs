//! Making a start on which a program fails as small as it can be.

use super::{Assignment, Failure, Start};
use crate::GameOfLife;
use crate::check::region;

/// A start from which no row, column, live cell or tick can be taken without the program passing.
pub fn shrink(
    mut start: Start,
    assignment: Assignment,
    mut fails: impl FnMut(&Start) -> Result<bool, Failure>,
) -> Result<Start, Failure> {
    loop {
        let before = start.clone();
        for smaller in [shorter, narrower, emptier] {
            // After a success the search goes on from the same place, since the earlier candidates seldom work later.
            let (mut candidates, mut index) = (smaller(&start, assignment), 0);
            while let Some(candidate) = candidates.get(index) {
                if assignment.allows(candidate.size()) && fails(candidate)? {
                    start = candidate.clone();
                    candidates = smaller(&start, assignment);
                } else {
                    index += 1;
                }
            }
        }
        if start == before {
            return Ok(start);
        }
    }
}

/// The same board for fewer ticks, and each later board for one tick.
fn shorter(start: &Start, assignment: Assignment) -> Vec<Start> {
    let fewest_ticks = u64::from(assignment == Assignment::Printing);
    let mut game = GameOfLife::new(&start.grid(), usize::MAX).expect("there is room for a board");
    let later = (1..start.ticks).map(|_| {
        game.evolve_once();
        Start::new(game.current_board(), 1)
    });
    let fewer = |ticks| Start { ticks, ..start.clone() };
    (fewest_ticks..start.ticks.min(2)).map(fewer).chain(later).chain((2..start.ticks).map(fewer)).collect()
}

/// The start without one of its rows or one of its columns. A square loses one of each.
fn narrower(start: &Start, assignment: Assignment) -> Vec<Start> {
    let without = |row: Option<usize>, column: Option<usize>| {
        let mut smaller = start.clone();
        row.map(|row| smaller.rows.remove(row));
        column.into_iter().for_each(|column| smaller.rows.iter_mut().for_each(|cells| _ = cells.remove(column)));
        smaller
    };
    let (height, width) = start.size();
    if assignment == Assignment::Board {
        let few = || [0, 1, height / 2, height - 2, height - 1];
        return few().into_iter().flat_map(|row| few().map(|column| without(Some(row), Some(column)))).collect();
    }
    let lower = (0..height).map(|row| without(Some(row), None));
    lower.chain((0..width).map(|column| without(None, Some(column)))).collect()
}

/// The start without one of its live cells.
fn emptier(start: &Start, _: Assignment) -> Vec<Start> {
    let without = |(row, column): (usize, usize)| {
        let mut emptier = start.clone();
        emptier.rows[row][column] = 0;
        emptier
    };
    region::places(&start.grid()).filter(|&(row, column)| start.rows[row][column] != 0).map(without).collect()
}
