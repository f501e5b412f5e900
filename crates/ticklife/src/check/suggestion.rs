//! Finding a first board on which every usual mistake shows.

use super::behaviour::Behaviour;
use super::model::Model;
use super::region::{self, Regions};
use super::{Mistake, Options, departure, inference};
use crate::Grid;
use crate::format::Error;
use crate::pattern::splitmix64;

const TICKS: u64 = 4;
const LONGEST_SIDE: usize = 500;
/// The search tries about this many cells in all, which keeps it under a second.
const EFFORT: usize = 100_000;

/// A board to test a program with.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Suggestion {
    /// The first board.
    pub board: Grid,
    /// The ticks to print after it.
    pub ticks: u64,
    /// The mistakes that it does not expose, because the board is too small.
    pub untested: Vec<Mistake>,
}

/// A first board that exposes the usual mistakes. The same size and options give the same board.
///
/// Fails if a side is 0 or over 500, or if the rule is not one that [`Options`] allows.
pub fn suggest(width: usize, height: usize, options: &Options) -> Result<Suggestion, Error> {
    if ![width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
        return Err(Error::new(format!("a board's sides must be from 1 to {LONGEST_SIDE}, not {width}x{height}")));
    }
    let (right, area) = (Behaviour::right(options)?, width * height);
    let program = |(departure, regions)| (Model::uniform(right).with(departure, regions), regions);
    let faulty = Vec::from_iter(departure::common_forms(&right).into_iter().map(program));
    let mut best = region::drawn(height, width, |row, column| {
        // A corner that is born shows at once whether it counts each of its neighbours, and only once.
        match row.min(height - 1 - row).max(column.min(width - 1 - column)) {
            0 => false,
            1 => true,
            _ => splitmix64(1, (row * width + column) as u64) % 5 < 2,
        }
    });
    let mut least = shortfall(&best, &right, &faulty);
    for attempt in 0..(EFFORT / area).min(2000) as u64 {
        if least == [0; 3] {
            break;
        }
        // Changing up to three cells at once gets out of most dead ends.
        let mut board = best.clone();
        for change in 0..=attempt % 3 {
            let index = (splitmix64(2, 3 * attempt + change) % area as u64) as usize;
            let (row, column) = (index / width, index % width);
            board.set(row, column, (!board[(row, column)].is_alive()).into());
        }
        let own = shortfall(&board, &right, &faulty);
        if own <= least {
            (best, least) = (board, own);
        }
    }
    let untested = inference::untested(&Model::uniform(right).history(&best, TICKS), &right);
    Ok(Suggestion { board: best, ticks: TICKS, untested: untested.into_iter().map(|(mistake, _)| mistake).collect() })
}

/// What a board leaves undone, the gravest first: the faulty programs that print the right boards, the counts of
/// neighbours that never occur, and the programs that only a third or fourth tick exposes.
///
/// Each faulty program comes with the regions in which it is faulty.
fn shortfall(board: &Grid, right: &Behaviour, faulty: &[(Model, Regions)]) -> [usize; 3] {
    let frames = Model::uniform(*right).history(board, TICKS);
    let is_slow =
        |(model, regions): &&(Model, Regions)| regions.occur_on(board) && model.prints_in(*regions, &frames[..3]);
    let slow = Vec::from_iter(faulty.iter().filter(is_slow));
    let hidden = slow.iter().filter(|(model, regions)| model.prints_in(*regions, &frames)).count();
    // On a small board there is no room for a cell with 0 neighbours beside one with 8.
    let wanted = if board.width() * board.height() < 36 { 0b1_1110 } else { 0b1_1111_1111 };
    let unmet = inference::counts_met(&frames, right).map(|met| (wanted & !met).count_ones() as usize);
    [hidden, unmet[0] + unmet[1], slow.len()]
}
