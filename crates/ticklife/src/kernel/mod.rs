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
use crate::rule::{Logic, Table};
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
    Bytes(ByteKernel),
}

impl Kernel {
    pub fn new(rule: &Rule, level: Level) -> Self {
        match rule.table() {
            Some(table) => Self::Bits(BitKernel::with_level(table, level)),
            None => Self::Bytes(ByteKernel::new(rule, level)),
        }
    }

    pub fn level(&self) -> Level {
        match self {
            Self::Bits(kernel) => kernel.level,
            Self::Bytes(kernel) => kernel.level,
        }
    }

    /// Whether a cell that cannot change is worth leaving out, as it is where no vectors can step the rule.
    pub fn steps_cell_by_cell(&self) -> bool {
        matches!(self, Self::Bytes(kernel) if matches!(kernel.rule.logic(), Logic::File(_)))
    }

    /// Roughly the time for a cell, over that of Conway's circuit.
    pub fn cell_cost(&self) -> usize {
        match self {
            Self::Bits(BitKernel { circuits: Circuits::Conway, .. }) => 1,
            Self::Bits(BitKernel { circuits: Circuits::Counts(_), .. }) => 2,
            Self::Bits(_) => 4,
            Self::Bytes(kernel) => kernel.cell_cost(),
        }
    }

    /// What a cell costs in a busy tile, over what it costs on a dense board. The cheaper the circuit, the more the
    /// tiles' bookkeeping counts.
    pub fn tile_cost(&self) -> f64 {
        match self {
            Self::Bits(BitKernel { circuits: Circuits::Conway, .. }) => 3.0,
            Self::Bits(BitKernel { circuits: Circuits::Counts(_), .. }) => 2.6,
            // The tiles know which cells have just changed, where a piece of a dense board must begin without.
            _ if self.steps_cell_by_cell() => 0.8,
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
    pub fn new(rule: &Table) -> Self {
        Self::with_level(rule, Level::new())
    }

    pub fn with_level(rule: &Table, level: Level) -> Self {
        let tables = rule.by_parity();
        let circuits = match tables.map(|table| table.counts()) {
            _ if tables == [Table::conway(); 2] => Circuits::Conway,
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
