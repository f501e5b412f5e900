//! Conway's Game of Life.

mod bitmap;
mod error;
pub mod format;
mod geometry;
mod memory;
mod pattern;
mod rule;

pub use error::Error;
pub use geometry::{Bounds, Symmetry, Topology};
pub use num_bigint::{BigInt, BigUint};
pub use pattern::Pattern;
pub use rule::*;
