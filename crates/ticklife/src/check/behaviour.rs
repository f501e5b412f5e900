//! What a program does to work out one cell: where it looks, what it adds up, and what it makes of the sum.
//!
//! The right program has one such behaviour for every cell. A faulty one is described by a behaviour for each region.

use super::Options;
use super::region::{Place, Region};
use crate::format::Error;
use crate::{Edges, Grid};

/// How many rows down and columns right one cell is from another.
pub type Offset = (isize, isize);

/// The cell itself and its eight neighbours, in reading order.
pub const NEIGHBOURHOOD: [Offset; 9] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 0), (0, 1), (1, -1), (1, 0), (1, 1)];

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Behaviour {
    /// For a dead cell and for a live one, a bit for each count that leaves it alive.
    pub rule: [u16; 2],
    pub weights: Weights,
    /// One more cell that is counted, wherever it is.
    pub also_counted: Option<Address>,
    /// The place around which the neighbours are counted.
    pub centre: Address,
    /// The place from which the cell's own state is read.
    pub own_state: Address,
    /// Whether `centre` and `own_state` apply only to the first board.
    pub moves_once: bool,
    /// What is found beyond the top, the bottom, the left and the right.
    pub sides: [Beyond; 4],
    pub new_board_reads: Option<NewBoardReads>,
    /// The cells that are never written, and what they hold instead.
    pub unwritten: Option<(Cells, Leftover)>,
}

/// How often each cell within two rows and two columns is counted.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Weights([[i8; 5]; 5]);

/// A row and a column, as a program's text would give them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Address(pub Index, pub Index);

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Index {
    /// So far from the cell's own row or column.
    Near(isize),
    /// So far from the cell's column where its row is meant, or the other way round.
    Swapped(isize),
    FromFirst(isize),
    FromLast(isize),
}

/// What a program finds when it looks past one side of the board.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Beyond {
    Dead,
    Alive,
    Wrapped,
    /// The rows lie end to end in one array.
    NextRow,
    /// The nearest cell on the board.
    Clamped,
    /// The cell as far inside the board, as when an index goes through `abs`.
    Reflected,
    /// Dead, and the outermost row or column on this side is taken for dead too.
    Hidden,
}

/// Reading from the board that is being written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct NewBoardReads {
    pub cells: ReadCells,
    /// The order of writing, which decides what has been replaced by the time that it is read.
    pub order: Order,
    /// What the new board holds before it is written.
    pub at_first: Leftover,
    pub first_tick: u64,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum ReadCells {
    All,
    Neighbours,
    One(Offset),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Order {
    Rows,
    Columns,
    /// Region by region, the lowest rank first, and each in reading order.
    Regions([u8; 9]),
}

/// What a cell of the new board holds if nothing is written to it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Leftover {
    Dead,
    /// Its state on the old board.
    Kept,
    /// Its state on the board before that, as when two boards take turns.
    Stale,
}

/// Some cells of a region.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Cells {
    All,
    /// So many rows at the top and the bottom, and columns at the left and the right.
    Margins([usize; 4]),
    /// The rows whose number leaves this remainder on division by 2.
    AlternateRows(usize),
    AlternateColumns(usize),
    /// Those that should be dead on the new board.
    Dead,
}

/// One tick of a program.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    pub before: &'a Grid,
    /// The new board. Only the cells that are written before the one in question are ever read.
    pub after: &'a Grid,
    /// The board before `before`, if there is one and it is known.
    pub earlier: Option<&'a Grid>,
    /// The tick of `before`.
    pub tick: u64,
}

impl Behaviour {
    /// That of a program without a mistake.
    pub fn right(options: &Options) -> Result<Self, Error> {
        let rule = &options.rule;
        let counts = rule.table().and_then(|table| table.counts()).filter(|(birth, _)| birth & 1 == 0);
        let need = "a check needs a rule that only counts the eight neighbours, without B0";
        let (birth, survival) = counts.ok_or_else(|| Error::new(format!("{need}, and not {rule}")))?;
        Ok(Self {
            rule: [birth, survival],
            weights: Weights::RIGHT,
            also_counted: None,
            centre: Address::HERE,
            own_state: Address::HERE,
            moves_once: false,
            sides: [if options.edges == Edges::Wrap { Beyond::Wrapped } else { Beyond::Dead }; 4],
            new_board_reads: None,
            unwritten: None,
        })
    }

    /// Whether the cell is alive after the step.
    pub fn lives(&self, step: &Step, place: Place) -> bool {
        let by_rule = || {
            let (is_alive, count) = self.state_and_count(step, place);
            self.lives_with(is_alive, count)
        };
        match self.unwritten {
            Some((Cells::Dead, leftover)) => by_rule() || leftover.at(step, place),
            Some((cells, leftover)) if cells.holds(place, step.before) => leftover.at(step, place),
            _ => by_rule(),
        }
    }

    /// Whether the cell came out of the step as this behaviour would have it.
    pub fn predicts(&self, step: &Step, place: Place) -> bool {
        self.lives(step, place) == step.after[place].is_alive()
    }

    /// Whether a cell in this state lives if the program counts so many neighbours.
    pub fn lives_with(&self, is_alive: bool, count: i32) -> bool {
        (0..16).contains(&count) && self.rule[usize::from(is_alive)] >> count & 1 == 1
    }

    /// What the program takes for the cell's state and for the number of its live neighbours.
    pub fn state_and_count(&self, step: &Step, place: Place) -> (bool, i32) {
        let board = step.before;
        let is_moved = !self.moves_once || step.tick == 0;
        let locate = |address: Address| (if is_moved { address } else { Address::HERE }).locate(place, board);
        let (row, column) = locate(self.centre);
        let neighbour = |offset: Offset| {
            let (row, column) = (row + offset.0, column + offset.1);
            let is_past = || [row < 0, row >= board.height() as isize, column < 0, column >= board.width() as isize];
            match self.find((row, column), board) {
                Some(found) => self.read(step, place, offset, found),
                None => is_past().into_iter().zip(self.sides).any(|side| side == (true, Beyond::Alive)),
            }
        };
        let weighted = self.weights.iter().filter(|&(offset, weight)| weight != 0 && neighbour(offset));
        let other = self.also_counted.and_then(|address| self.find(address.locate(place, board), board));
        let count = weighted.map(|(_, weight)| i32::from(weight)).sum::<i32>()
            + i32::from(other.is_some_and(|other| board[other].is_alive()));

        let (row, column) = locate(self.own_state);
        let own = (row as usize, column as usize);
        (board.get(own.0, own.1).is_some() && self.read(step, place, (0, 0), own), count)
    }

    /// The cell that is counted for a row and a column, which may be off the board.
    pub fn find(&self, (mut row, column): (isize, isize), board: &Grid) -> Option<Place> {
        let [top, bottom, left, right] = self.sides;
        let width = board.width() as isize;
        if left == Beyond::NextRow {
            row += column.div_euclid(width);
        }
        Some((Beyond::find(top, bottom, row, board.height() as isize)?, Beyond::find(left, right, column, width)?))
    }

    /// The state that is read from `source`, which stands for the cell at `offset` from `place`.
    fn read(&self, step: &Step, place: Place, offset: Offset, source: Place) -> bool {
        match self.new_board_reads.filter(|reads| step.tick >= reads.first_tick && reads.cells.holds(offset)) {
            None => step.before[source].is_alive(),
            Some(reads) if reads.order.rank(source, step.before) < reads.order.rank(place, step.before) => {
                step.after[source].is_alive()
            }
            Some(reads) => reads.at_first.at(step, source),
        }
    }

    /// Whether a program that did this could run on the board. With its axes swapped, it needs a square.
    pub fn suits(&self, board: &Grid) -> bool {
        let is_swapped = |Address(row, column)| matches!((row, column), (Index::Swapped(_), Index::Swapped(_)));
        board.width() == board.height() || !(is_swapped(self.centre) || is_swapped(self.own_state))
    }
}

impl Weights {
    /// Each of the eight neighbours once.
    pub const RIGHT: Self = Self([[0; 5], [0, 1, 1, 1, 0], [0, 1, 0, 1, 0], [0, 1, 1, 1, 0], [0; 5]]);

    pub fn from_fn(mut weight: impl FnMut(Offset) -> i8) -> Self {
        Self([-2, -1, 0, 1, 2].map(|down| [-2, -1, 0, 1, 2].map(|right| weight((down, right)))))
    }

    /// In reading order.
    pub fn offsets() -> impl Iterator<Item = Offset> + Clone {
        (0..25).map(|index| (index / 5 - 2, index % 5 - 2))
    }

    pub fn iter(&self) -> impl Iterator<Item = (Offset, i8)> + Clone {
        Self::offsets().zip(self.0.as_flattened().iter().copied())
    }

    pub fn get(&self, (down, right): Offset) -> i8 {
        self.0[(down + 2) as usize][(right + 2) as usize]
    }

    /// The same, with one cell counted so many times more.
    pub fn plus(mut self, (down, right): Offset, times: i8) -> Self {
        self.0[(down + 2) as usize][(right + 2) as usize] += times;
        self
    }

    /// Each cell that is not counted as Life counts it, and how often it is.
    pub fn faults(&self) -> impl Iterator<Item = (Offset, i8)> + Clone {
        self.iter().filter(|&(offset, weight)| weight != Self::RIGHT.get(offset))
    }
}

impl Address {
    pub const HERE: Self = Self(Index::Near(0), Index::Near(0));
    /// The cell's image in the board's diagonal.
    pub const MIRRORED: Self = Self(Index::Swapped(0), Index::Swapped(0));
    /// Where every cell's new state comes from if all the rows of the new board are one array.
    pub const IN_LAST_ROW: Self = Self(Index::FromLast(0), Index::Near(0));

    fn locate(self, (row, column): Place, board: &Grid) -> (isize, isize) {
        let find = |index, own: usize, other: usize, length: usize| match index {
            Index::Near(step) => own as isize + step,
            Index::Swapped(step) => other as isize + step,
            Index::FromFirst(step) => step,
            Index::FromLast(step) => length as isize - 1 - step,
        };
        (find(self.0, row, column, board.height()), find(self.1, column, row, board.width()))
    }
}

impl Beyond {
    /// The index that is read in place of `index`, along an axis with these two ends.
    fn find(start: Self, end: Self, index: isize, length: isize) -> Option<usize> {
        let found = match if index < 0 { start } else { end } {
            _ if start == Self::Hidden && index == 0 || end == Self::Hidden && index == length - 1 => return None,
            _ if (0..length).contains(&index) => index,
            Self::Dead | Self::Alive | Self::Hidden => return None,
            Self::Wrapped | Self::NextRow => index.rem_euclid(length),
            Self::Clamped => index.clamp(0, length - 1),
            Self::Reflected => (length - 1 - (length - 1 - index.abs()).abs()).max(0),
        };
        Some(found as usize)
    }
}

impl ReadCells {
    fn holds(self, offset: Offset) -> bool {
        match self {
            Self::All => true,
            Self::Neighbours => offset != (0, 0),
            Self::One(only) => offset == only,
        }
    }
}

impl Order {
    /// A cell with a lower rank is written sooner.
    pub fn rank(self, (row, column): Place, board: &Grid) -> (u8, usize, usize) {
        match self {
            Self::Rows => (0, row, column),
            Self::Columns => (0, column, row),
            Self::Regions(ranks) => (ranks[Region::of((row, column), board) as usize], row, column),
        }
    }
}

impl Leftover {
    fn at(self, step: &Step, place: Place) -> bool {
        match self {
            Self::Dead => false,
            Self::Kept => step.before[place].is_alive(),
            Self::Stale => step.earlier.is_some_and(|earlier| earlier[place].is_alive()),
        }
    }
}

impl Cells {
    pub fn holds(self, (row, column): Place, board: &Grid) -> bool {
        match self {
            Self::All => true,
            Self::Margins([top, bottom, left, right]) => {
                row < top || row + bottom >= board.height() || column < left || column + right >= board.width()
            }
            Self::AlternateRows(remainder) => row % 2 == remainder,
            Self::AlternateColumns(remainder) => column % 2 == remainder,
            Self::Dead => false,
        }
    }
}
