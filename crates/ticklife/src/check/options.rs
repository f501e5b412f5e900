//! What a checked program is meant to do.

use crate::{Edges, Grid, Rule};

/// What the program is meant to do, and how to read it.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// A birth/survival rule on eight neighbours, without B0. The default is Life.
    pub rule: Rule,
    /// What lies beyond the board. If that is the open plane, it is empty at first and is not printed.
    pub edges: Edges,
    /// The character of a live cell. By default it is told from the trace.
    pub alive: Option<char>,
    /// The board that the program started from, which it then need not print.
    pub start: Option<Grid>,
    /// The tick of the last board, which is not 0. With it, a program may print only that board after its start.
    pub ticks: Option<u64>,
}
