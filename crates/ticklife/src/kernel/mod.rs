//! A rule as a circuit over vectors, in which every bit is a cell.
//!
//! All engines run these circuits, and differ only in how they bring a cell's neighbours to the same bit of other
//! vectors. They cut the 3x3 neighbourhood into three [`Line`]s, so that each line is summed once and serves three
//! cells, and they take cells two at a time, so that the two lines that both see are added once.
//!
//! Rules with more states or a wider neighbourhood have a kernel of [`bytes`] instead.

pub(crate) mod bytes;
mod circuit;
mod conway;
mod counts;
mod exceptions;
mod lookup;
mod ternary;
pub(crate) mod window;

use fearless_simd::{Level, Simd};

use crate::Rule;
use crate::rule::{Marking, Table};
use crate::simd::dispatch;
use bytes::ByteKernel;
pub(crate) use circuit::{Circuit, Line, Vector, transpose_bits};
use conway::Conway;
use counts::Counts;
use exceptions::Exceptions;
use lookup::Lookup;

#[cfg(target_endian = "big")]
compile_error!("the engines read words of cells as bytes, lowest first");

/// Work that is compiled for every circuit and every instruction set.
pub(crate) trait Job {
    type Output;

    /// `circuits` are for even and odd generations. This and all that it calls with vectors must be
    /// `#[inline(always)]`, or it is compiled for the oldest processors.
    fn run<S: Simd, C: Circuit>(self, simd: S, circuits: &[C; 2]) -> Self::Output;
}

/// A rule in the form that the engines run.
#[derive(Clone)]
pub(crate) enum Kernel {
    Bits(BitKernel),
    /// Under a rule that marks the cells of a table's, those in plain states can be stepped as bits all the same.
    Bytes(ByteKernel, Option<PlainStates>),
}

#[derive(Clone)]
pub(crate) struct PlainStates {
    pub kernel: BitKernel,
    /// Whether state 2 is among them, which cells have once they have been alive.
    pub has_trail: bool,
    /// Whether the pattern has no others.
    are_all: bool,
}

impl Kernel {
    /// For a pattern that has so many `layers`.
    pub fn new(rule: &Rule, layers: usize, level: Level) -> Self {
        let has_trail = rule.logic().marking().is_some_and(Marking::has_trail);
        match rule.logic().base_tables().map(|tables| BitKernel::new(tables, level)) {
            Some(kernel) if layers == 1 => Self::Bits(kernel),
            kernel => {
                let plain = kernel.map(|kernel| PlainStates { kernel, has_trail, are_all: has_trail && layers == 2 });
                Self::Bytes(ByteKernel::new(rule.logic(), level), plain)
            }
        }
    }

    /// The circuit, if one can step every cell. With two layers it steps the live cells, and the rest are their trail.
    pub fn circuit(&self) -> Option<&BitKernel> {
        match self {
            Self::Bits(kernel) | Self::Bytes(_, Some(PlainStates { kernel, are_all: true, .. })) => Some(kernel),
            Self::Bytes(..) => None,
        }
    }

    pub fn level(&self) -> Level {
        match self {
            Self::Bits(kernel) => kernel.level,
            Self::Bytes(kernel, _) => kernel.level,
        }
    }

    /// Whether a cell that cannot change is worth leaving out, as it is where no vectors can step the rule.
    pub fn steps_cell_by_cell(&self) -> bool {
        matches!(self, Self::Bytes(kernel, _) if kernel.transitions().is_some_and(|cells| cells.circuit.is_none()))
    }

    /// Roughly the time for a cell, over that of Conway's circuit.
    pub fn cell_cost(&self) -> usize {
        match (self.circuit().map(|kernel| &kernel.circuits), self) {
            (Some(Circuits::Conway), _) => 1,
            (Some(Circuits::Counts(_)), _) => 2,
            (None, Self::Bytes(kernel, _)) => kernel.cell_cost(),
            _ => 4,
        }
    }

    /// What a cell costs in a busy tile, over what it costs on a dense board. The cheaper the circuit, the more the
    /// tiles' bookkeeping counts.
    pub fn tile_cost(&self) -> f64 {
        match self.circuit().map(|kernel| &kernel.circuits) {
            Some(Circuits::Conway) => 3.0,
            Some(Circuits::Counts(_)) => 2.6,
            // A tile knows which of its cells have just changed, and whether all are plain. A dense board does not.
            None if matches!(self, Self::Bytes(kernel, _) if kernel.transitions().is_some())
                || matches!(self, Self::Bytes(_, Some(_))) =>
            {
                0.8
            }
            _ => 1.6,
        }
    }
}

/// The fastest circuit that computes a rule, on the widest vectors that the processor has.
#[derive(Clone)]
pub(crate) struct BitKernel {
    pub level: Level,
    circuits: Circuits,
}

#[derive(Clone)]
enum Circuits {
    Conway,
    Counts([Counts; 2]),
    Exceptions([Exceptions; 2]),
    Lookup(Box<[Lookup; 2]>),
}

impl BitKernel {
    /// The `tables` are for even and for odd generations.
    pub fn new(tables: [Table; 2], level: Level) -> Self {
        if tables == [Table::conway(); 2] {
            return Self { level, circuits: Circuits::Conway };
        }
        let circuits = match tables.map(|table| table.counts()) {
            [Some(even), Some(odd)] => {
                Circuits::Counts([even, odd].map(|(birth, survival)| Counts::new(birth, survival)))
            }
            _ => match tables.map(|table| Exceptions::new(&table)) {
                [Some(even), Some(odd)] => Circuits::Exceptions([even, odd]),
                _ => Circuits::Lookup(tables.map(|table| Lookup::new(&table)).into()),
            },
        };
        Self { level, circuits }
    }

    pub fn run<J: Job>(&self, job: J) -> J::Output {
        match &self.circuits {
            Circuits::Conway => dispatch!(self.level, simd => job.run(simd, &[Conway; 2])),
            Circuits::Counts([even, odd]) => {
                dispatch!(self.level, simd => job.run(simd, &[even.circuit(), odd.circuit()]))
            }
            Circuits::Exceptions([even, odd]) => {
                dispatch!(self.level, simd => job.run(simd, &[even.circuit(), odd.circuit()]))
            }
            Circuits::Lookup(circuits) => dispatch!(self.level, simd => job.run(simd, circuits)),
        }
    }
}

#[cfg(test)]
mod tests;
