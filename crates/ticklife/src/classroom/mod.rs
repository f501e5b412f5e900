//! The simulators of the two assignment sheets, and the cells and grids that they are made of.
//!
//! A grid counts rows and columns from 0 at the top left, row first, and everything beyond its edge is dead.

mod board;
mod cell;
mod error;
mod game_of_life;
mod grid;
mod stepper;

pub use board::Board;
pub use cell::Cell;
pub use error::BoardError;
pub use game_of_life::GameOfLife;
pub use grid::Grid;
