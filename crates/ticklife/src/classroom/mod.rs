//! Two small simulators to learn from, and the cells and grids that they are made of, and help with writing one.
//!
//! A grid counts rows and columns from 0 at the top left, row first, and everything beyond its edge is dead.

mod board;
mod cell;
pub mod check;
mod error;
mod fate;
mod game_of_life;
mod grid;
mod stepper;

pub use board::Board;
pub use cell::Cell;
pub use error::BoardError;
pub use fate::{CellFate, Reason};
pub use game_of_life::GameOfLife;
pub use grid::Grid;
