//! A program that can be asked: all that the grader knows of a submission.

use std::fmt;

use crate::Grid;

/// A board as a program holds it. Under the first sheet, a seed may have other numbers than 0 and 1.
pub type Rows = Vec<Vec<i32>>;

/// A first board, and how many ticks a program is run from it. It displays as the input of a program that prints.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Start {
    /// The board.
    pub rows: Rows,
    /// The ticks.
    pub ticks: u64,
}

impl Start {
    pub(super) fn new(board: &Grid, ticks: u64) -> Self {
        let rows = board.to_rows().into_iter().map(|row| row.into_iter().map(i32::from).collect());
        Self { rows: rows.collect(), ticks }
    }

    /// From a picture such as `01 10`.
    pub(super) fn drawn(picture: &str, ticks: u64) -> Self {
        let rows = picture.split(' ').map(|row| row.bytes().map(|digit| i32::from(digit - b'0')).collect());
        Self { rows: rows.collect(), ticks }
    }

    pub(super) fn grid(&self) -> Grid {
        Grid::from_rows(&self.rows).expect("a start is a rectangle")
    }

    /// The height and the width.
    pub(super) fn size(&self) -> (usize, usize) {
        (self.rows.len(), self.rows[0].len())
    }

    pub(super) fn area(&self) -> usize {
        self.rows.len() * self.rows[0].len()
    }
}

impl fmt::Display for Start {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (height, width) = self.size();
        writeln!(f, "{height} {width} {}\n{}", self.ticks, spelt(&self.rows, " "))
    }
}

/// A line for each row, with `gap` between its cells.
pub fn spelt(rows: &Rows, gap: &str) -> String {
    Vec::from_iter(rows.iter().map(|row| Vec::from_iter(row.iter().map(i32::to_string)).join(gap))).join("\n")
}

/// A submission, behind whatever runs it.
pub trait Program {
    /// Puts one question. After [`Failure::Crashed`] there may be more, beginning with a new game.
    fn ask(&mut self, question: Question) -> Result<Answer, Failure>;
}

/// What kind of program a submission is, which decides the questions that it is asked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Assignment {
    /// The class `Board` of the first sheet.
    Board,
    /// The class `GameOfLife` of the second sheet.
    GameOfLife,
    /// Any program that is given a board and prints those that follow. It is asked only [`Question::Print`].
    Printing,
}

/// Something for a program to do. "The game" is the object that the latest [`Self::New`] made.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Question<'a> {
    /// Run from this start. The answer is the text that is printed.
    Print(&'a Start),
    /// Construct a game from this seed. A `GameOfLife` gets room for so many boards.
    New(&'a Rows, u64),
    /// Construct another game in the same way, and drop it.
    NewOther(&'a Rows, u64),
    /// Call `tick` or `evolveOnce`.
    Step,
    /// The text that `toString` gives.
    Text,
    /// The number in `generationCount`, or from `getCurrentTick`.
    Counter,
    /// The rows of `universe`, or those at this tick of a `GameOfLife`'s 3D array, if there are any.
    Stored(u64),
    /// The number from `getMaxTick`.
    MaxTick,
    /// The number from `newState`, for this state and this count of neighbours.
    NewState(u8, u8),
    /// The number 1 if `equals` is true of these rows, and 0 if it is false.
    Equals(&'a Rows),
    /// Call the method of this name with a current board and a new one. The answer is the new one's rows afterwards.
    Evolve(&'static str, &'a Rows, &'a Rows),
    /// Call `cloneOneBoard`, and then change every cell of the original. The answer is the clone's rows.
    CloneAndChange(&'a Rows),
    /// Change every cell of the array that the game was constructed from.
    ChangeSeed,
}

/// What a program gave back.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Answer {
    /// There is nothing to give, or a board is missing.
    Nothing,
    /// A whole number.
    Number(i64),
    /// Text, which need not be valid in any encoding.
    Text(Vec<u8>),
    /// A board.
    Rows(Rows),
}

/// Why a program gave no answer. Each has a message for its author, which may have several lines.
#[derive(Debug, Clone, PartialEq, Eq, serde::Deserialize, thiserror::Error)]
#[error("{0}")]
pub enum Failure {
    /// It threw an exception, or ended when it should not have.
    Crashed(String),
    /// It was stopped.
    TimedOut(String),
    /// The compiler refused it, or it lacks a member that its sheet requires.
    DoesNotCompile(String),
    /// It could not be found or started, or its boards could not be read.
    Unreadable(String),
}
