//! The boards that a program is asked about. They are the same for every submission, and in every run.
//!
//! A mistake in one region shows only when a cell of that region has certain neighbours. So boards are made one after
//! another, each to hold as many arrangements of a cell and its neighbours as possible that its region has not yet met.

use std::collections::{BTreeSet, HashSet};
use std::sync::LazyLock;

use super::{Assignment, Start};
use crate::Grid;
use crate::check::behaviour::NEIGHBOURHOOD;
use crate::check::region::{self, Place, Region};
use crate::pattern::splitmix64;

/// Enough to expose a mistake that first shows when two boards have taken turns.
pub const TICKS: u64 = 3;

/// The size on which every arrangement is tried. It is square, so that swapped axes give wrong cells and not a crash.
pub const MAIN_SIZE: (usize, usize) = (8, 8);

/// The most boards of one size that are asked about. On the main size, that is enough for every arrangement.
const MOST_BOARDS: usize = 40;

/// Starts of this size on which each region meets as many arrangements as it can.
pub fn varied(size: (usize, usize), ticks: u64) -> impl Iterator<Item = Start> {
    static MAIN: LazyLock<Vec<Grid>> = LazyLock::new(|| covering(MAIN_SIZE).collect());
    let boards: Box<dyn Iterator<Item = Grid>> =
        if size == MAIN_SIZE { Box::new(MAIN.iter().cloned()) } else { Box::new(covering(size)) };
    boards.take(MOST_BOARDS).map(move |board| Start::new(&board, ticks))
}

/// The starts that try a program on other sizes than the main one, and on special boards.
pub fn others(assignment: Assignment) -> Vec<Start> {
    let squares = [(5, 5), (4, 4), (6, 6), (11, 11)];
    let rectangles = [(4, 6), (6, 4), (3, 3), (3, 7), (7, 3), (9, 12)];
    let (sizes, boards_of_each) = match assignment {
        Assignment::Board => ([&squares[..], &[(40, 40)]].concat(), 12),
        Assignment::GameOfLife => ([&squares[..], &rectangles, &[(2, 2), (2, 5), (5, 2), (20, 70)]].concat(), 12),
        // Each start costs a new process.
        Assignment::Printing => ([&squares[..2], &rectangles].concat(), 2),
    };
    let of_size = |size: (usize, usize)| varied(size, TICKS).take(if size.0 > 8 { 1 } else { boards_of_each });
    let mut starts = Vec::from_iter(sizes.into_iter().flat_map(of_size));
    starts.push(Start::drawn("01001 00111 00000 00001 11000", 10));
    starts.push(Start::drawn("01000 00100 11100 00000 00000", 14));
    starts.extend(["0000 0000 0000 0000", "1111 1111 1111 1111"].map(|picture| Start::drawn(picture, 2)));
    starts
}

impl Assignment {
    /// Whether a program of this kind has to cope with a board of this height and width.
    pub(super) fn allows(self, (height, width): (usize, usize)) -> bool {
        match self {
            Self::Board => height == width && height >= 4,
            Self::GameOfLife => height.min(width) >= 2,
            // Narrower rows could not be told from the numbers in headings.
            Self::Printing => height.min(width) >= 3,
        }
    }
}

/// A region, and a bit for each of the nine cells of a neighbourhood.
type Arrangement = (Region, u16);

/// Boards of the main size end when every arrangement has been met. Those of other sizes go on.
fn covering((height, width): (usize, usize)) -> impl Iterator<Item = Grid> {
    let full = region::drawn(height, width, |_, _| true);
    let widest = Region::PARTS.map(|part| part.places(&full).next().map(|place| arrangement(&full, place)));
    let within =
        |(part, all): Arrangement| (0..512).filter(move |cells| cells & !all == 0).map(move |cells| (part, cells));
    let mut unmet = BTreeSet::from_iter(widest.into_iter().flatten().flat_map(within));
    (1..).map_while(move |seed| {
        let mut board =
            region::drawn(height, width, |row, column| splitmix64(seed, (row * width + column) as u64) % 5 < 2);
        // One unmet arrangement is put in by hand, so that every board gains something.
        if let Some(&(part, cells)) = unmet.first() {
            let (row, column) = part.places(&board).next().expect("its region is on the board");
            for ((down, right), bit) in NEIGHBOURHOOD.into_iter().zip(0..).filter(|&(at, _)| part.has_neighbour(at)) {
                board.set(
                    row.wrapping_add_signed(down),
                    column.wrapping_add_signed(right),
                    (cells >> bit & 1 == 1).into(),
                );
            }
        } else if (height, width) == MAIN_SIZE {
            return None;
        }
        if height * width <= 100 {
            improve(&mut board, &unmet);
        }
        region::places(&board).for_each(|place| _ = unmet.remove(&arrangement(&board, place)));
        Some(board)
    })
}

/// Changes one cell at a time, for as long as that brings in more unmet arrangements.
fn improve(board: &mut Grid, unmet: &BTreeSet<Arrangement>) {
    let gain = |board: &Grid| {
        let arrangements = region::places(board).map(|place| arrangement(board, place));
        arrangements.filter(|arrangement| unmet.contains(arrangement)).collect::<HashSet<_>>().len()
    };
    let mut best = gain(board);
    for (row, column) in region::places(board).chain(region::places(board)) {
        let before = board[(row, column)];
        board.set(row, column, (!before.is_alive()).into());
        match gain(board) {
            more if more > best => best = more,
            _ => board.set(row, column, before),
        }
    }
}

pub fn arrangement(board: &Grid, (row, column): Place) -> Arrangement {
    let cells =
        NEIGHBOURHOOD.iter().map(|(down, right)| board.cell_status(row as isize + down, column as isize + right));
    (Region::of((row, column), board), cells.enumerate().map(|(bit, state)| u16::from(state) << bit).sum())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::check::behaviour::Behaviour;
    use crate::check::departure;
    use crate::check::model::{Frame, Model};
    use crate::check::region::Regions;

    /// This is what lets a program that passes be called correct.
    #[test]
    fn the_starts_expose_every_known_mistake_in_every_region() {
        let right = Behaviour::right(&Default::default()).unwrap();
        let model = Model::uniform(right);
        let runs = |boards: Vec<Grid>| Vec::from_iter(boards.iter().map(|board| model.history(board, TICKS)));
        let soup = |seed| region::drawn(8, 8, |row, column| splitmix64(seed, (8 * row + column) as u64) & 1 == 1);
        let asked = covering(MAIN_SIZE).chain(others(Assignment::Printing).iter().map(Start::grid)).collect();
        let (main, soups) = (runs(asked), runs((1000..1100).map(soup).collect()));
        assert!(covering(MAIN_SIZE).count() <= MOST_BOARDS, "only so many are asked about");
        for departure in departure::all(&right) {
            for region in Region::PARTS.map(|part| Regions::from_iter([part])) {
                let is_hidden_by =
                    |runs: &[Vec<Frame>]| runs.iter().all(|run| model.with(departure, region).prints_in(region, run));
                assert!(!is_hidden_by(&main) || is_hidden_by(&soups), "{departure:?} {}", region.phrase());
            }
        }
    }
}
