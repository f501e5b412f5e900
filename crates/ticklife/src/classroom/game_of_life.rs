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
        let current_board = self.current_board();
        let mut new_board = Self::clone_one_board(current_board);
        self.evolve_corners(current_board, &mut new_board);
        self.evolve_edges(current_board, &mut new_board);
        self.evolve_middle(current_board, &mut new_board);
        self.boards.push(new_board);
    }

    /// Writes into `new_board` what becomes of the corners of `current_board`, the cells with 3 neighbours.
    ///
    /// On a board that is one cell wide or high, the corners are its two ends.
    ///
    /// # Panics
    ///
    /// If the two boards differ in size.
    pub fn evolve_corners(&self, current_board: &Grid, new_board: &mut Grid) {
        let (last_row, last_column) = far_corner(current_board, new_board);
        for row in [0, last_row] {
            for column in [0, last_column] {
                evolve_cell(current_board, new_board, row, column);
            }
        }
    }

    /// Writes into `new_board` what becomes of the edges of `current_board`, the cells with 5 neighbours.
    ///
    /// # Panics
    ///
    /// If the two boards differ in size.
    pub fn evolve_edges(&self, current_board: &Grid, new_board: &mut Grid) {
        let (last_row, last_column) = far_corner(current_board, new_board);
        for column in 1..last_column {
            evolve_cell(current_board, new_board, 0, column);
            evolve_cell(current_board, new_board, last_row, column);
        }
        for row in 1..last_row {
            evolve_cell(current_board, new_board, row, 0);
            evolve_cell(current_board, new_board, row, last_column);
        }
    }

    /// Writes into `new_board` what becomes of the middle of `current_board`, the cells with 8 neighbours.
    ///
    /// # Panics
    ///
    /// If the two boards differ in size.
    pub fn evolve_middle(&self, current_board: &Grid, new_board: &mut Grid) {
        let (last_row, last_column) = far_corner(current_board, new_board);
        if current_board.is_large() {
            return new_board.copy_middle_from(&Stepper::new(current_board).step());
        }
        for row in 1..last_row {
            for column in 1..last_column {
                evolve_cell(current_board, new_board, row, column);
            }
        }
    }
}

/// Counts a cell's neighbours in the current board, never in the new one, and writes its new state in the new board.
fn evolve_cell(current_board: &Grid, new_board: &mut Grid, row: usize, column: usize) {
    let live_neighbours = current_board.alive_neighbours(row as isize, column as isize);
    new_board.set(row, column, GameOfLife::new_state(current_board[(row, column)], live_neighbours));
}

/// The last row and the last column, which the two boards must agree on.
fn far_corner(current_board: &Grid, new_board: &Grid) -> (usize, usize) {
    let (height, width) = (current_board.height(), current_board.width());
    assert_eq!((new_board.height(), new_board.width()), (height, width), "the two boards differ in size");
    (height - 1, width - 1)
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
