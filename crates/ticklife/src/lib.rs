//! Conway's Game of Life.

pub mod analysis;
mod bitmap;
mod classroom;
mod engine;
mod error;
pub mod format;
mod geometry;
mod kernel;
mod memory;
mod pattern;
mod rule;
mod timeline;
mod universe;

pub use classroom::*;
pub use engine::EngineKind;
pub use error::Error;
pub use geometry::{Bounds, Symmetry, Topology};
pub use num_bigint::{BigInt, BigUint};
pub use pattern::Pattern;
pub use rule::*;
pub use timeline::*;
pub use universe::{Control, Settings, Universe};
