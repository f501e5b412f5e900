//! A learner's program, with a switch for each thing that can go wrong in one.

use std::sync::Arc;

use super::{Edges, Frame, Options};
use crate::Grid;
use crate::format::Error;

/// The neighbours as bits of a 3x3 square in reading order, from 0o400 at the top left. The cell itself is 0o020.
pub const NEIGHBOURS: u16 = 0o757;

#[derive(Clone, Copy, PartialEq)]
pub struct Program {
    /// For a dead cell and a live one, a bit for each count that leaves it alive.
    pub rule: [u16; 2],
    /// The cells that are counted, as in [`NEIGHBOURS`].
    pub counted: u16,
    /// What is taken off every count.
    pub discount: u32,
    /// What is found beyond the top and the bottom.
    pub rows: Beyond,
    /// What is found beyond the left and the right.
    pub columns: Beyond,
    pub border: Option<(Border, Sides)>,
    pub in_place: Option<InPlace>,
    pub swap: Option<Swap>,
    /// Whether the board is a window on the plane, so that even dead edges are a mistake.
    pub is_window: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Beyond {
    Dead,
    Wrapped,
    /// The index -1 is the last, as in Python, and one past the last is dead.
    WrappedBackward,
    /// The rows lie end to end in one array.
    NextRow,
    /// The nearest cell.
    Clamped,
    /// Dead, and so is the first row or column.
    HidesFirst,
    /// Dead, and so is the last.
    HidesLast,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Border {
    Frozen,
    Dead,
    /// Dead even before the first tick counts it.
    Cleared,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Sides {
    All,
    TopAndLeft,
    BottomAndRight,
}

#[derive(Clone, Copy, PartialEq)]
pub enum InPlace {
    ByRows,
    ByColumns,
    /// The two boards become one when the first tick ends.
    RowsAfterFirstTick,
    ColumnsAfterFirstTick,
}

/// What has its row and column exchanged.
#[derive(Clone, Copy, PartialEq)]
pub enum Swap {
    EveryBoard,
    FirstBoard,
    Neighbours,
    OwnState,
}

impl Program {
    /// The program without a mistake.
    pub fn right(options: &Options) -> Result<Self, Error> {
        let (birth, survival) =
            options.rule.table().and_then(|table| table.counts()).filter(|(birth, _)| birth & 1 == 0).ok_or_else(
                || {
                    let rule = &options.rule;
                    Error::new(format!(
                        "a check needs a rule that only counts the eight neighbours, without B0, and not {rule}"
                    ))
                },
            )?;
        let beyond = if options.edges == Edges::Wrap { Beyond::Wrapped } else { Beyond::Dead };
        Ok(Self {
            rule: [birth, survival],
            counted: NEIGHBOURS,
            discount: 0,
            rows: beyond,
            columns: beyond,
            border: None,
            in_place: None,
            swap: None,
            is_window: options.edges == Edges::Open,
        })
    }

    /// Whether this program would have printed these boards.
    pub fn prints(&self, frames: &[Frame]) -> bool {
        let can_run = self.swap.is_none() || frames[0].cells.width() == frames[0].cells.height();
        can_run && frames.windows(2).all(|pair| self.run(&pair[0], pair[1].tick - pair[0].tick) == pair[1].cells)
    }

    /// The board some ticks after a frame.
    pub fn run(&self, from: &Frame, ticks: u64) -> Grid {
        (from.tick..from.tick + ticks).fold(from.cells.clone(), |board, tick| self.step(board, tick))
    }

    fn step(&self, mut old: Grid, tick: u64) -> Grid {
        let (height, width) = (old.height(), old.width());
        if self.swap == Some(Swap::EveryBoard) || (self.swap == Some(Swap::FirstBoard) && tick == 0) {
            old = redrawn(&old, |row, column| old.bits.get(row, column));
        }
        let border_at = |row: usize, column: usize| {
            let (is_first, is_last) = (row == 0 || column == 0, row == height - 1 || column == width - 1);
            let (border, sides) = self.border?;
            (is_first && sides != Sides::BottomAndRight || is_last && sides != Sides::TopAndLeft).then_some(border)
        };
        if let Some((Border::Cleared, _)) = self.border {
            old = redrawn(&old, |row, column| border_at(row, column).is_none() && old.bits.get(column, row));
        }
        let (is_in_place, by_columns) = match self.in_place {
            None => (false, false),
            Some(InPlace::ByRows) => (true, false),
            Some(InPlace::ByColumns) => (true, true),
            Some(InPlace::RowsAfterFirstTick) => (tick > 0, false),
            Some(InPlace::ColumnsAfterFirstTick) => (tick > 0, true),
        };
        let mut new = old.clone();
        for index in 0..height * width {
            let (row, column) =
                if by_columns { (index % height, index / height) } else { (index / width, index % width) };
            let seen = if is_in_place { &new } else { &old };
            let place = |swap| if self.swap == Some(swap) { (column, row) } else { (row, column) };
            let is_alive = seen[place(Swap::OwnState)].is_alive();
            let lives = match border_at(row, column) {
                Some(border) => border == Border::Frozen && is_alive,
                None => self.rule[usize::from(is_alive)] >> self.count(seen, place(Swap::Neighbours)) & 1 == 1,
            };
            new.set(row, column, lives.into());
        }
        new
    }

    /// What the program takes for the number of a cell's live neighbours.
    pub fn count(&self, board: &Grid, (row, column): (usize, usize)) -> u32 {
        let (height, width) = (board.height() as isize, board.width() as isize);
        let is_alive = |place: &isize| {
            let (mut row, column) = (row as isize + place / 3 - 1, column as isize + place % 3 - 1);
            if self.columns == Beyond::NextRow {
                row += column.div_euclid(width);
            }
            let found = self.rows.find(row, height).zip(self.columns.find(column, width));
            found.is_some_and(|(row, column)| board.bits.get(column as usize, row as usize))
        };
        let count = (0..9).filter(|place| self.counted & 0o400 >> place != 0).filter(is_alive).count();
        (count as u32).saturating_sub(self.discount)
    }
}

impl Beyond {
    /// The index that is read in place of `at`, along a side of this length.
    fn find(self, at: isize, length: isize) -> Option<isize> {
        match self {
            Self::HidesFirst if at == 0 => None,
            Self::HidesLast if at == length - 1 => None,
            _ if (0..length).contains(&at) => Some(at),
            Self::Wrapped | Self::NextRow => Some(at.rem_euclid(length)),
            Self::WrappedBackward if at < 0 => Some(length - 1),
            Self::Clamped => Some(at.clamp(0, length - 1)),
            _ => None,
        }
    }
}

/// Every row and column of a board, in reading order.
pub fn places(board: &Grid) -> impl Iterator<Item = (usize, usize)> + use<> {
    let width = board.width();
    (0..board.height()).flat_map(move |row| (0..width).map(move |column| (row, column)))
}

/// Where two boards of one size differ, in reading order.
pub fn differences(first: &Grid, second: &Grid) -> impl Iterator<Item = (usize, usize)> {
    places(first).filter(|&place| first[place] != second[place])
}

/// A board of this size, alive wherever `is_alive(row, column)`.
pub fn drawn(height: usize, width: usize, is_alive: impl Fn(usize, usize) -> bool) -> Grid {
    let mut bits = crate::bitmap::Bitmap::new(width, height);
    (0..height).for_each(|row| (0..width).for_each(|column| bits.set(column, row, is_alive(row, column))));
    Grid { bits: Arc::new(bits) }
}

fn redrawn(board: &Grid, is_alive: impl Fn(usize, usize) -> bool) -> Grid {
    drawn(board.height(), board.width(), is_alive)
}
