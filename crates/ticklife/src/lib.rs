//! Conway's Game of Life: exact, fast on every kind of pattern, and able to open what you paste.
//!
//! ```
//! let mut acorn = ticklife::Universe::load("acorn")?;
//! acorn.advance(5206)?;
//! assert_eq!(acorn.population(), 633u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! - [`Universe`] is the front door: a [`Pattern`] under a [`Rule`] on a [`Topology`], which advances to any generation
//!   with no engine to choose. A [`Timeline`] is one that can also go back, and [`step_boards`] advances many small boards at once.
//! - [`Board`] and [`GameOfLife`] are two small simulators to learn from, and [`check`] finds the bug in yours.
//!   [`grade`] marks a class's submissions.
//! - [`format`](mod@format) reads and writes pattern files, [`analysis`] says what a pattern does, and
//!   [`picture`] draws it.
//!
//! Generations, populations and bounds are [`BigUint`] and [`BigInt`], from `num-bigint` 0.4. No other crate's types
//! are part of the interface.

pub mod analysis;
mod batch;
mod bitmap;
pub mod check;
mod classroom;
pub mod count;
mod encoding;
mod engine;
mod error;
pub mod format;
mod geometry;
pub mod grade;
mod kernel;
mod memory;
mod message;
mod orbit;
mod pattern;
pub mod picture;
mod rule;
mod simd;
mod stop_check;
pub mod table;
mod timeline;
mod universe;

pub use batch::step_boards;
pub use classroom::{Board, BoardError, Cell, GameOfLife, Grid};
pub use engine::EngineKind;
pub use error::{Error, ErrorKind};
pub use geometry::{Bounds, Edges, Symmetry, Tiling, Topology};
pub use memory::within_memory;
pub use message::printable;
pub use num_bigint::{BigInt, BigUint};
pub use pattern::{Pattern, SoupSymmetry};
pub use rule::{Rule, RuleError};
pub use timeline::Timeline;
pub use universe::{CellFate, Control, Reason, Settings, Universe};

/// Runs the Rust examples of the README and the manual as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
#[doc = include_str!("../../../docs/library.md")]
#[doc = include_str!("../../../docs/programming.md")]
struct Manual;
