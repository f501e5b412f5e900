//! The second simulator: a rectangular board that remembers its past.

use std::fmt;
use std::sync::Arc;

use super::stepper::Stepper;
use super::{BoardError, Cell, Grid};
use crate::bitmap::Bitmap;

/// A rectangular board, with every board that it has been. Everything beyond its edges is dead.
///
/// [`Timeline`](crate::Timeline) does the same for patterns and histories that are too large to keep whole.
///
/// ```
/// use ticklife::{GameOfLife, Grid};
///
/// let start = Grid::from_rows(&[[0, 0, 1], [1, 1, 1], [0, 1, 0]])?;
/// let mut game = GameOfLife::new(&start, 10)?;
///
/// game.evolve_once();
/// assert_eq!(game, Grid::from_rows(&[[0, 0, 1], [1, 0, 1], [1, 1, 1]])?);
/// assert_eq!(game.board_at(0), Some(&start));
/// # Ok::<(), ticklife::BoardError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GameOfLife {
    /// The board at each tick so far. The last is the current one.
    boards: Vec<Grid>,
    max_tick: usize,
}

impl GameOfLife {
    /// A game that starts from its own copy of `board`, with room for `n` boards, that one included.
    ///
    /// A board takes no memory until it is reached. Fails if `n` is 0.
    pub fn new(board: &Grid, n: usize) -> Result<Self, BoardError> {
        let max_tick = n.checked_sub(1).ok_or(BoardError::NoRoom)?;
        Ok(Self { boards: vec![Self::clone_one_board(board)], max_tick })
    }

    /// A deep copy of `board`: changing either leaves the other as it was.
    pub fn clone_one_board(board: &Grid) -> Grid {
        Grid { bits: Arc::new(Bitmap::clone(&board.bits)) }
    }

    /// The tick of the current board, counted from 0.
    pub fn current_tick(&self) -> usize {
        self.boards.len() - 1
    }

    /// The last tick that there is room for, which is `n - 1`.
    pub fn max_tick(&self) -> usize {
        self.max_tick
    }

    /// The board at the current tick.
    pub fn current_board(&self) -> &Grid {
        &self.boards[self.current_tick()]
    }

    /// The board at `tick`, or `None` if that has not been reached.
    pub fn board_at(&self, tick: usize) -> Option<&Grid> {
        self.boards.get(tick)
    }

    /// Whether `board` has the size and the cells of the current board.
    pub fn equals(&self, board: &Grid) -> bool {
        self.current_board() == board
    }

    /// The rules of Life: what becomes of a cell with this many live neighbours.
    pub fn new_state(state: Cell, live_neighbours: usize) -> Cell {
        match (state, live_neighbours) {
            (Cell::Alive, 0 | 1) => Cell::Dead,  // underpopulation
            (Cell::Alive, 2 | 3) => Cell::Alive, // survival
            (Cell::Alive, _) => Cell::Dead,      // overpopulation
            (Cell::Dead, 3) => Cell::Alive,      // reproduction
            (Cell::Dead, _) => Cell::Dead,
        }
    }

    /// Stores the next board and moves to it. At [`max_tick`](Self::max_tick) it does nothing.
    pub fn evolve_once(&mut self) {
        if self.current_tick() == self.max_tick {
            return;
        }
        // All cells change at once, so the new ones go on a board of their own while the old ones are being read.
        let mut next = Self::clone_one_board(self.current_board());
        self.evolve_corners(&mut next);
        self.evolve_edges(&mut next);
        self.evolve_middle(&mut next);
        self.boards.push(next);
    }

    /// Writes into `next` what becomes of the corner cells, which have 3 neighbours.
    ///
    /// On a board that is one cell wide or high, the corners are its two ends.
    ///
    /// # Panics
    ///
    /// If `next` is not the size of the current board.
    pub fn evolve_corners(&self, next: &mut Grid) {
        let (last_row, last_column) = self.far_corner(next);
        for row in [0, last_row] {
            for column in [0, last_column] {
                self.evolve_cell(row, column, next);
            }
        }
    }

    /// Writes into `next` what becomes of the cells between the corners, which have 5 neighbours.
    ///
    /// # Panics
    ///
    /// If `next` is not the size of the current board.
    pub fn evolve_edges(&self, next: &mut Grid) {
        let (last_row, last_column) = self.far_corner(next);
        for column in 1..last_column {
            self.evolve_cell(0, column, next);
            self.evolve_cell(last_row, column, next);
        }
        for row in 1..last_row {
            self.evolve_cell(row, 0, next);
            self.evolve_cell(row, last_column, next);
        }
    }

    /// Writes into `next` what becomes of the cells that are on no edge, which have 8 neighbours.
    ///
    /// # Panics
    ///
    /// If `next` is not the size of the current board.
    pub fn evolve_middle(&self, next: &mut Grid) {
        let (last_row, last_column) = self.far_corner(next);
        if last_row >= 2 && last_column >= 2 {
            // Nearly every cell of a large board is here, so these are not taken one at a time.
            next.copy_middle_from(&Stepper::new(self.current_board()).step());
        }
    }

    fn evolve_cell(&self, row: usize, column: usize, next: &mut Grid) {
        let board = self.current_board();
        let live_neighbours = board.alive_neighbours(row as isize, column as isize);
        next.set(row, column, Self::new_state(board[(row, column)], live_neighbours));
    }

    /// The last row and column, which the current board and `next` must agree on.
    fn far_corner(&self, next: &Grid) -> (usize, usize) {
        let (height, width) = (self.current_board().height(), self.current_board().width());
        assert_eq!((next.height(), next.width()), (height, width), "the next board is not the size of the current one");
        (height - 1, width - 1)
    }
}

/// The same as [`GameOfLife::equals`].
impl PartialEq<Grid> for GameOfLife {
    fn eq(&self, board: &Grid) -> bool {
        self.equals(board)
    }
}

/// The current board in 0s and 1s, each row led by three blanks, with a newline between rows.
impl fmt::Display for GameOfLife {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.current_board().write_rows(f, "   ")
    }
}
