//! A rectangle of cells.

use std::fmt;
use std::ops::Index;
use std::sync::Arc;

use super::{BoardError, Cell};
use crate::bitmap::Bitmap;
use crate::{Pattern, Topology, memory};

/// The steps, in rows and columns, from a cell to its eight neighbours.
#[rustfmt::skip]
const NEIGHBOURS: [(isize, isize); 8] = [
    (-1, -1), (-1, 0), (-1, 1),
    ( 0, -1),          ( 0, 1),
    ( 1, -1), ( 1, 0), ( 1, 1),
];

/// A rectangle of cells, indexed by row and then by column. Each cell takes one bit.
///
/// ```
/// use ticklife::{Cell, Grid};
///
/// let mut grid = Grid::from_rows(&[[0, 0, 1], [1, 1, 1]])?;
/// assert_eq!(grid[(0, 2)], Cell::Alive);
/// grid.set(1, 0, Cell::Dead);
/// assert_eq!(grid.to_rows(), [[0, 0, 1], [0, 1, 1]]);
/// assert_eq!(grid.to_string(), "001\n011");
/// # Ok::<(), ticklife::BoardError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Grid {
    /// Shared with clones and with the engine, and copied before it is changed if it still is.
    pub(crate) bits: Arc<Bitmap>,
}

impl Grid {
    /// A grid of dead cells. Fails if it would be empty, or too large for memory.
    pub fn new(height: usize, width: usize) -> Result<Self, BoardError> {
        if height == 0 || width == 0 {
            return Err(BoardError::Empty);
        }
        let bytes = Bitmap::bytes_for(width as u64, height as u64);
        if height.max(width) > Topology::MAX_SIDE as usize || bytes > memory::default_limit() as u128 {
            return Err(BoardError::TooLarge { height, width });
        }
        Ok(Self { bits: Bitmap::new(width, height).into() })
    }

    /// A grid whose cells are alive where the numbers are anything but 0, or `true`.
    ///
    /// Fails if the rows are empty or ragged.
    pub fn from_rows<Number: Default + PartialEq>(rows: &[impl AsRef<[Number]>]) -> Result<Self, BoardError> {
        let rows: Vec<&[Number]> = rows.iter().map(AsRef::as_ref).collect();
        let width = rows.first().map_or(0, |row| row.len());
        if let Some(row) = rows.iter().position(|row| row.len() != width) {
            return Err(BoardError::Ragged { row, found: rows[row].len(), expected: width });
        }
        let mut grid = Self::new(rows.len(), width)?;
        let bits = Arc::make_mut(&mut grid.bits);
        for (row, numbers) in rows.iter().enumerate() {
            for (column, number) in numbers.iter().enumerate() {
                bits.set(column, row, *number != Number::default());
            }
        }
        Ok(grid)
    }

    /// The rows, with 1 for a live cell and 0 for a dead one.
    pub fn to_rows(&self) -> Vec<Vec<u8>> {
        (0..self.height()).map(|row| self.row(row).map(u8::from).collect()).collect()
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.bits.height()
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.bits.width()
    }

    /// The number of live cells.
    pub fn population(&self) -> u64 {
        self.bits.population()
    }

    /// The cell in this row and column, or `None` if that is out of bounds.
    pub fn get(&self, row: usize, column: usize) -> Option<Cell> {
        (row < self.height() && column < self.width()).then(|| self.bits.get(column, row).into())
    }

    /// Replaces the cell in this row and column.
    ///
    /// # Panics
    ///
    /// If that is out of bounds.
    #[track_caller]
    pub fn set(&mut self, row: usize, column: usize, cell: Cell) {
        if self[(row, column)] != cell {
            Arc::make_mut(&mut self.bits).set(column, row, cell.is_alive());
        }
    }

    /// 1 for a live cell, and 0 for a dead one or one that is out of bounds.
    pub fn cell_status(&self, row: isize, column: isize) -> u8 {
        match (row.try_into(), column.try_into()) {
            (Ok(row), Ok(column)) => self.get(row, column).map_or(0, u8::from),
            _ => 0,
        }
    }

    /// How many of the eight cells around this place are alive.
    pub fn alive_neighbours(&self, row: isize, column: isize) -> usize {
        let mut count = 0;
        for (down, right) in NEIGHBOURS {
            count += self.cell_status(row.saturating_add(down), column.saturating_add(right));
        }
        count.into()
    }

    /// Whether there are too many cells to take them one at a time.
    pub(super) fn is_large(&self) -> bool {
        self.height() * self.width() > 20 * 20
    }

    /// Takes every cell but those on the border from `source`, which is the same size.
    pub(super) fn copy_middle_from(&mut self, source: &Self) {
        let (last_row, last_column) = (self.height() - 1, self.width() - 1);
        let bits = Arc::make_mut(&mut self.bits);
        for row in 1..last_row {
            // Copying a whole row moves 64 cells at a time. Its two ends are then put back.
            let (first, last) = (bits.get(0, row), bits.get(last_column, row));
            bits.row_mut(row).copy_from_slice(source.bits.row(row));
            bits.set(0, row, first);
            bits.set(last_column, row, last);
        }
    }

    /// Writes each row after `indent`, with a newline between rows.
    pub(super) fn write_rows(&self, f: &mut fmt::Formatter<'_>, indent: &str) -> fmt::Result {
        for row in 0..self.height() {
            let newline = if row == 0 { "" } else { "\n" };
            let digits: String = self.row(row).map(|cell| if cell.is_alive() { '1' } else { '0' }).collect();
            write!(f, "{newline}{indent}{digits}")?;
        }
        Ok(())
    }

    fn row(&self, row: usize) -> impl Iterator<Item = Cell> {
        (0..self.width()).map(move |column| self[(row, column)])
    }
}

/// `grid[(row, column)]`, which panics out of bounds.
impl Index<(usize, usize)> for Grid {
    type Output = Cell;

    #[track_caller]
    fn index(&self, (row, column): (usize, usize)) -> &Cell {
        match self.get(row, column) {
            Some(Cell::Alive) => &Cell::Alive,
            Some(Cell::Dead) => &Cell::Dead,
            None => {
                panic!("row {row}, column {column} is outside a grid {} high and {} wide", self.height(), self.width())
            }
        }
    }
}

/// The live cells, with the column as x and the row as y.
impl From<&Grid> for Pattern {
    fn from(grid: &Grid) -> Self {
        Self::from_bitmap(grid.bits.clone(), 0, 0)
    }
}

/// Rows of 0s and 1s, with a newline between them.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_rows(f, "")
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Grid({})", self.to_string().replace('\n', "/"))
    }
}
