//! The first simulator: one square board, and a count of its generations.

use std::fmt;

use super::stepper::Stepper;
use super::{BoardError, Grid};

/// A square universe that counts its generations. Everything beyond its edges is dead.
///
/// ```
/// use ticklife::Board;
///
/// let blinker = [
///     [0, 0, 0],
///     [1, 1, 1],
///     [0, 0, 0],
/// ];
/// let mut board = Board::new(3, &blinker)?;
/// assert_eq!(board.alive_neighbours(0, 1), 3);
///
/// board.tick();
/// assert_eq!(board.cell_status(0, 1), 1);
/// assert_eq!(board.to_string(), "Generation 1\n010\n010\n010");
/// # Ok::<(), ticklife::BoardError>(())
/// ```
#[derive(Clone)]
pub struct Board {
    cells: Grid,
    generation: u64,
    /// Kept from tick to tick, so that a large board reuses its memory.
    stepper: Stepper,
}

impl Board {
    /// A board of `dimension` rows and columns at generation 0, with [the seed applied](Self::apply_seed).
    pub fn new<Number: Default + PartialEq>(
        dimension: usize,
        seed: &[impl AsRef<[Number]>],
    ) -> Result<Self, BoardError> {
        let cells = sow(dimension, seed)?;
        Ok(Self { stepper: Stepper::new(&cells), cells, generation: 0 })
    }

    /// Makes each cell alive where the seed's entry is anything but 0, and dead elsewhere. The generation stays.
    ///
    /// Fails, and changes nothing, if the seed is empty, ragged or not the size of the board.
    pub fn apply_seed<Number: Default + PartialEq>(&mut self, seed: &[impl AsRef<[Number]>]) -> Result<(), BoardError> {
        self.cells = sow(self.dimension(), seed)?;
        self.stepper = Stepper::new(&self.cells);
        Ok(())
    }

    /// The number of rows, which is also the number of columns.
    pub fn dimension(&self) -> usize {
        self.cells.height()
    }

    /// The number of ticks so far.
    pub fn generation(&self) -> u64 {
        self.generation
    }

    /// The cells.
    pub fn grid(&self) -> &Grid {
        &self.cells
    }

    /// 1 for a live cell, and 0 for a dead one or one that is out of bounds.
    pub fn cell_status(&self, row: isize, column: isize) -> u8 {
        self.cells.is_alive(row, column).into()
    }

    /// How many of the eight cells around this one are alive.
    pub fn alive_neighbours(&self, row: isize, column: isize) -> usize {
        self.cells.alive_neighbours(row, column)
    }

    /// Moves one generation on. All cells change at once, each as [`new_state`](crate::GameOfLife::new_state) says.
    pub fn tick(&mut self) {
        self.cells = self.stepper.step();
        self.generation += 1;
    }
}

/// The cells that a seed gives a board of this dimension.
fn sow<Number: Default + PartialEq>(dimension: usize, seed: &[impl AsRef<[Number]>]) -> Result<Grid, BoardError> {
    let cells = Grid::from_rows(seed)?;
    let (height, width) = (cells.height(), cells.width());
    if (height, width) != (dimension, dimension) {
        return Err(BoardError::WrongSize { height, width, dimension });
    }
    Ok(cells)
}

/// A line that gives the generation, and under it the rows in 0s and 1s.
impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Generation {}\n{}", self.generation, self.cells)
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Board").field("generation", &self.generation).field("cells", &self.cells).finish()
    }
}

/// Boards are equal if they have the same cells at the same generation.
impl PartialEq for Board {
    fn eq(&self, other: &Self) -> bool {
        self.generation == other.generation && self.cells == other.cells
    }
}

impl Eq for Board {}
