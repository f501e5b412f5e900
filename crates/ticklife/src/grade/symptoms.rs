//! What many boards of one size prove about a program, even when no model reproduces them.

use std::collections::HashMap;

use super::starts::arrangement;
use crate::check::evidence::Evidence;
use crate::check::region::{self, Place};
use crate::check::{Cause, Mistake};

/// With fewer wrong outcomes than this in a cell, its never changing may be chance.
const FEWEST_WRONG: usize = 4;

/// The cause that is plain from each cell's own outcomes, if there is one.
pub fn cause(evidence @ Evidence { steps, assumed: right, .. }: &Evidence) -> Option<Cause> {
    let board = steps.first()?.before;
    let (places, (height, width)) = (|| region::places(board), region::size(board));
    let wrong = |place: Place| steps.iter().filter(|step| !right.predicts(step, place)).count();
    let is_unwritten = |&place: &Place| {
        let always = |holds: fn(bool, bool) -> bool| {
            steps.iter().all(|step| holds(step.before[place].is_alive(), step.after[place].is_alive()))
        };
        (always(|_, lives| !lives) || always(|is_alive, lives| is_alive == lives)) && wrong(place) >= FEWEST_WRONG
    };
    let depends_on_more = |&place: &Place| {
        let mut outcomes = HashMap::new();
        steps.iter().any(|step| {
            *outcomes.entry(arrangement(step.before, place)).or_insert(step.after[place]) != step.after[place]
        })
    };
    let unwritten = Vec::from_iter(places().filter(is_unwritten));
    let cause = if 2 * unwritten.len() > places().filter(|&place| wrong(place) > 0).count() {
        let picture = region::drawn(height, width, |row, column| unwritten.contains(&(row, column)));
        let picture = picture.to_string().replace('0', ". ").replace('1', "x ");
        let description = "The cells marked x never get a new state, whatever their neighbours.";
        let advice = "Look at the indices that you assign to, and at where your loops start and stop.";
        Cause::new(Mistake::CellsNotUpdated, description, advice).with_picture(picture)
    } else {
        let (row, column) = places().find(depends_on_more)?;
        let description = format!(
            "On two {width}x{height} boards that have the same nine cells around row {row}, column {column}, that cell \
            comes out differently. So the program also looks at a cell that is no neighbour, or at the new board, or \
            carries its count over from the cell before."
        );
        Cause::new(Mistake::ExtraNeighbour, description, "Look at both indices of every cell that you read.")
    };
    Some(cause.within(evidence.wrong_regions()))
}
