//! One cell.

use std::fmt;

/// A cell, which is dead or alive. It is displayed as 0 or 1.
///
/// ```
/// let mut cell = ticklife::Cell::default();
/// assert!(!cell.is_alive());
/// cell.set_alive(true);
/// assert!(cell.is_alive());
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Cell {
    /// An empty square.
    #[default]
    Dead,
    /// An occupied square.
    Alive,
}

impl Cell {
    /// Whether the cell is alive.
    pub fn is_alive(self) -> bool {
        self == Self::Alive
    }

    /// Brings the cell to life, or kills it.
    pub fn set_alive(&mut self, alive: bool) {
        *self = alive.into();
    }
}

/// `true` is alive.
impl From<bool> for Cell {
    fn from(alive: bool) -> Self {
        if alive { Self::Alive } else { Self::Dead }
    }
}

/// 1 for a live cell and 0 for a dead one.
impl From<Cell> for u8 {
    fn from(cell: Cell) -> Self {
        cell.is_alive().into()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if self.is_alive() { "1" } else { "0" })
    }
}
