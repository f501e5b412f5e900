//! What can go wrong in setting up a universe, advancing it or reading its cells.

use crate::message::{Size, quoted};

/// What sort of thing went wrong, for a caller that reacts to errors without reading them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input or the request is at fault.
    Invalid,
    /// The work needs more memory than it is allowed.
    Memory,
    /// The deadline passed.
    Timeout,
    /// The work was cancelled.
    Interrupt,
    /// The system could not read or write a file.
    Io(std::io::ErrorKind),
}

impl Error {
    /// What sort of error this is.
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::TooLarge { .. } | Self::OutOfMemory => ErrorKind::Memory,
            Self::TimedOut => ErrorKind::Timeout,
            Self::Cancelled => ErrorKind::Interrupt,
            _ => ErrorKind::Invalid,
        }
    }

    /// For an error that stopped work part of the way, the field `stopped` in JSON: `timeout`, `interrupt` or `memory`.
    pub fn stop_name(&self) -> &'static str {
        match self {
            Self::TimedOut => "timeout",
            Self::Cancelled => "interrupt",
            _ => "memory",
        }
    }
}

/// A request that cannot be met, or an advance that stopped early.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A live cell lies outside a bounded grid.
    #[error("live cells lie outside the {grid} grid")]
    #[non_exhaustive]
    OutsideGrid {
        /// The grid's size, as in `64x48`.
        grid: String,
    },
    /// The rule has no such cell state.
    #[error("the rule has no state {0}")]
    NoSuchState(u8),
    /// Cells lie where 64-bit coordinates cannot name them.
    #[error("live cells lie beyond the reach of 64-bit coordinates")]
    TooFar,
    /// A grid was given a side of 0 or one that is too long.
    #[error("a grid's sides must be from 1 to 2,000,000,000 cells, not {0}")]
    BadSide(u64),
    /// The work cannot begin within the limit on memory.
    #[error("this needs {} of memory, and the limit is {}", Size(*needed), Size(*limit))]
    #[non_exhaustive]
    TooLarge {
        /// The bytes that it would take.
        needed: u128,
        /// The bytes allowed.
        limit: u128,
    },
    /// The engine asked for cannot run this universe.
    #[error("the {engine} engine cannot run {what}")]
    #[non_exhaustive]
    Unsupported {
        /// The engine's name.
        engine: &'static str,
        /// What it cannot run.
        what: &'static str,
    },
    /// The rule cannot run on this grid, or cannot be used for this work.
    #[error("the rule {} will not do: {why}", quoted(rule))]
    #[non_exhaustive]
    UnfitRule {
        /// The rule's spelling.
        rule: String,
        /// What is needed.
        why: String,
    },
    /// A pattern or an option does not suit the analysis that it was given to, for this reason.
    #[error("{0}")]
    Unsuitable(String),
    /// No engine has this name.
    #[error("there is no engine {0:?}; the engines are auto, dense, tiles and hashlife")]
    NoSuchEngine(String),
    /// An advance stopped early, because going on would have passed the limit on memory.
    #[error("the limit on memory was reached")]
    OutOfMemory,
    /// An advance stopped early, at its deadline.
    #[error("the limit on time was reached")]
    TimedOut,
    /// An advance stopped early, because it was cancelled.
    #[error("interrupted")]
    Cancelled,
    /// A timeline was asked for a generation before its first.
    #[error("the timeline starts at generation {0}")]
    BeforeStart(num_bigint::BigUint),
}
