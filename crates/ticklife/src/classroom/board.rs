//! The first simulator: one square board, and a count of its generations.

use std::fmt;

use super::stepper::Stepper;
use super::{BoardError, GameOfLife, Grid};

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
    /// Only a large board has one. It is kept from tick to tick, so that its memory is reused.
    stepper: Option<Stepper>,
}

impl Board {
    /// A board of `dimension` rows and columns at generation 0, with [the seed applied](Self::apply_seed).
    pub fn new<Number: Default + PartialEq>(
        dimension: usize,
        seed: &[impl AsRef<[Number]>],
    ) -> Result<Self, BoardError> {
        Ok(Self { cells: seeded(dimension, seed)?, generation: 0, stepper: None })
    }

    /// Makes each cell alive where the seed's entry is anything but 0, and dead elsewhere. The generation stays.
    ///
    /// Fails, and changes nothing, if the seed is empty, ragged or not the size of the board.
    pub fn apply_seed<Number: Default + PartialEq>(&mut self, seed: &[impl AsRef<[Number]>]) -> Result<(), BoardError> {
        self.cells = seeded(self.dimension(), seed)?;
        self.stepper = None;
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

    /// [`Grid::cell_status`] of this board's own cells.
    pub fn cell_status(&self, row: isize, column: isize) -> u8 {
        self.cells.cell_status(row, column)
    }

    /// [`Grid::alive_neighbours`] of this board's own cells.
    pub fn alive_neighbours(&self, row: isize, column: isize) -> usize {
        self.cells.alive_neighbours(row, column)
    }

    /// Moves one generation on. All cells change at once, each as [`GameOfLife::new_state`] says.
    pub fn tick(&mut self) {
        self.generation += 1;
        if self.cells.is_large() {
            return self.step_on_engine();
        }
        // The new cells go on a board of their own, so that none of them is counted as a neighbour in this tick.
        let mut next = self.cells.clone();
        for row in 0..self.dimension() {
            for column in 0..self.dimension() {
                let live_neighbours = self.cells.alive_neighbours(row as isize, column as isize);
                next.set(row, column, GameOfLife::new_state(self.cells[(row, column)], live_neighbours));
            }
        }
        self.cells = next;
    }

    /// Gives the same cells as the loop in [`Self::tick`], hundreds at a time.
    fn step_on_engine(&mut self) {
        self.cells = self.stepper.get_or_insert_with(|| Stepper::new(&self.cells)).step();
    }
}

/// The cells that a seed gives a board of this dimension.
fn seeded<Number: Default + PartialEq>(dimension: usize, seed: &[impl AsRef<[Number]>]) -> Result<Grid, BoardError> {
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
