//! The ways of advancing a pattern, and the choice among them.

mod cycle;
mod dense;
mod driver;
mod hashlife;
mod policy;
#[cfg(test)]
mod tests;
mod threads;
mod tiles;
mod timed;

use std::fmt;
use std::str::FromStr;

use num_bigint::BigUint;

use crate::kernel::Kernel;
use crate::rule::Phase;
use crate::stop_check::StopCheck;
use crate::{Bounds, Error, Pattern, Rule, Topology};
pub(crate) use driver::Driver;
pub(crate) use threads::{Threads, for_each_share};

/// The dead cells that the dense engine keeps around a pattern in an infinite direction. The tile engine counts them
/// too, so that both measure the same area.
const DENSE_MARGIN: u32 = 96;

/// A way of advancing a pattern. All give the same cells, and differ only in time and memory.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EngineKind {
    /// Measures its progress, and changes between the others as the pattern changes.
    #[default]
    Auto,
    /// Computes every cell. Best where most of the board is busy.
    Dense,
    /// Computes only what changes. Best for chaotic and sparse patterns.
    Tiles,
    /// Remembers the future of every square that it has seen. Best for regular patterns and far futures.
    HashLife,
}

impl EngineKind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Auto, Self::Dense, Self::Tiles, Self::HashLife];

    /// The name on the command line and in JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Dense => "dense",
            Self::Tiles => "tiles",
            Self::HashLife => "hashlife",
        }
    }
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for EngineKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.iter().find(|kind| kind.name().eq_ignore_ascii_case(name));
        found.copied().ok_or_else(|| Error::NoSuchEngine(name.into()))
    }
}

/// A pattern in the form that one method advances best. Constructors refuse what they cannot run.
pub(crate) trait Engine: Send + Sync {
    /// Advances by exactly `generations`, or stops on a whole generation before that.
    ///
    /// If `stop_check` stops it, the work that is under way is kept for a call that asks for the generations left.
    fn advance(&mut self, generations: &BigUint, stop_check: &StopCheck) -> Result<(), Stopped>;

    /// A copy of every cell.
    fn snapshot(&self) -> Pattern;

    /// The cells of `region`, and perhaps some around it. Like the next two, this costs far less than a snapshot,
    /// unless a snapshot is itself free.
    fn snapshot_around(&self, _region: &Bounds) -> Pattern {
        self.snapshot()
    }

    fn population(&self) -> BigUint {
        self.snapshot().population()
    }

    fn bounds(&self) -> Option<Bounds> {
        self.snapshot().bounds()
    }

    /// Gives the `covered` cells the states that they have in `drawn`, which has no others. What the engine has learnt
    /// stays, and any work that was cut short is dropped.
    ///
    /// After an error some of those cells may have changed, and the engine is good only for a snapshot.
    fn edit(&mut self, covered: &Pattern, drawn: &Pattern) -> Result<(), Error>;

    /// A number that is the same whenever this engine holds the same cells on a bounded grid.
    fn fingerprint(&self) -> u64;

    /// The share of the grid, or of the rectangle around the pattern, in which something is happening.
    fn busy_share(&self) -> f64;

    /// The memory in use.
    fn bytes(&self) -> usize;

    /// Replaces the limit on memory.
    fn set_memory(&mut self, bytes: usize);
}

/// Why an engine stopped early, and after how many generations.
#[derive(Debug)]
pub(crate) struct Stopped {
    pub done: BigUint,
    pub cause: Error,
}

/// What an engine needs to know besides the cells.
#[derive(Clone)]
pub(crate) struct Setup {
    pub rule: Rule,
    pub kernel: Kernel,
    /// The layers of bits that hold every state that the pattern can come to have.
    pub layers: usize,
    pub topology: Topology,
    /// That of cell (0, 0) at the present generation.
    pub phase: Phase,
    /// The most bytes to use.
    pub memory: usize,
    pub threads: Threads,
}
