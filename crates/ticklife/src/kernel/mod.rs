//! A rule as a circuit over vectors, in which every bit is a cell.
//!
//! All engines run these circuits, and differ only in how they bring a cell's neighbours to the same bit of other
//! vectors. They cut the 3x3 neighbourhood into three [`Line`]s, so that each line is summed once and serves three
//! cells, and they take cells two at a time, so that the two lines that both see are added once.

mod conway;
mod counts;
mod exceptions;
mod lookup;
pub(crate) mod window;

use fearless_simd::{Level, Simd, SimdInt, dispatch};

use crate::rule::Table;
use conway::Conway;
use counts::Counts;
use exceptions::Exceptions;
use lookup::Lookup;

#[cfg(target_endian = "big")]
compile_error!("the engines read words of cells as bytes, lowest first");

/// A vector of any width.
pub(crate) trait Vector<S: Simd>: SimdInt<S, Element = u32> {}

impl<S: Simd, V: SimdInt<S, Element = u32>> Vector<S> for V {}

/// Three cells in a row or a column. What a circuit does not read is never computed.
#[derive(Clone, Copy)]
pub(crate) struct Line<V> {
    cells: [V; 3],
    /// The two bits of the number alive.
    ones: V,
    twos: V,
}

impl<V> Line<V> {
    #[inline(always)]
    pub fn new<S: Simd>(first: V, middle: V, last: V) -> Self
    where
        V: Vector<S>,
    {
        Self { cells: [first, middle, last], ones: first ^ last ^ middle, twos: first & last | (first ^ last) & middle }
    }

    /// The line made by rearranging the bits of this one and another.
    #[inline(always)]
    pub fn zip(&self, other: &Self, arrange: impl Fn(V, V) -> V) -> Self
    where
        V: Copy,
    {
        let ([a, b, c], [x, y, z]) = (self.cells, other.cells);
        Self {
            cells: [arrange(a, x), arrange(b, y), arrange(c, z)],
            ones: arrange(self.ones, other.ones),
            twos: arrange(self.twos, other.twos),
        }
    }
}

/// One generation of a rule.
pub(crate) trait Circuit {
    /// The next states of the two middle cells of four rows, from north to south, each from west to east.
    fn next_two<S: Simd, V: Vector<S>>(&self, rows: [&Line<V>; 4]) -> [V; 2];

    /// Likewise for four columns, from west to east, each from north to south.
    #[inline(always)]
    fn next_two_of_columns<S: Simd, V: Vector<S>>(&self, columns: [&Line<V>; 4]) -> [V; 2] {
        // A rule that only counts cannot tell the difference.
        self.next_two(columns)
    }
}

/// The neighbours of the two middle cells of four rows, from the south-east one to the north-west one.
#[inline(always)]
fn neighbours_in_rows<V: Copy>([a, b, c, d]: [&Line<V>; 4]) -> [[V; 2]; 8] {
    let (north, middle, south) = (paired(a, b), paired(b, c), paired(c, d));
    [south[2], south[1], south[0], middle[2], middle[0], north[2], north[1], north[0]]
}

#[inline(always)]
fn neighbours_in_columns<V: Copy>([a, b, c, d]: [&Line<V>; 4]) -> [[V; 2]; 8] {
    let (west, middle, east) = (paired(a, b), paired(b, c), paired(c, d));
    [east[2], middle[2], west[2], east[1], west[1], east[0], middle[0], west[0]]
}

#[inline(always)]
fn paired<V: Copy>(first: &Line<V>, second: &Line<V>) -> [[V; 2]; 3] {
    let ([a, b, c], [x, y, z]) = (first.cells, second.cells);
    [[a, x], [b, y], [c, z]]
}

/// Work that is compiled for every circuit and every instruction set.
pub(crate) trait Job {
    type Output;

    /// `circuits` are for even and odd generations. This and all that it calls with vectors must be
    /// `#[inline(always)]`, or it is compiled for the oldest processors.
    fn run<S: Simd, C: Circuit>(self, simd: S, circuits: &[C; 2]) -> Self::Output;
}

/// The fastest circuit that computes a rule, on the widest vectors that the processor has.
#[derive(Clone)]
pub(crate) struct Kernel {
    level: Level,
    circuits: Circuits,
    alternates: bool,
}

#[derive(Clone)]
enum Circuits {
    Conway,
    Counts([Counts; 2]),
    Exceptions([Exceptions; 2]),
    Lookup([Lookup; 2]),
}

impl Kernel {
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
                _ => Circuits::Lookup(tables.map(|table| Lookup::new(&table))),
            },
        };
        Self { level, circuits, alternates: tables[0] != tables[1] }
    }

    /// Whether even and odd generations have different circuits.
    pub fn alternates(&self) -> bool {
        self.alternates
    }

    /// What a cell costs in a busy tile, over what it costs on a dense board. The cheaper the circuit, the more the
    /// tiles' bookkeeping counts.
    pub fn tile_cost(&self) -> f64 {
        match self.circuits {
            Circuits::Conway => 3.0,
            Circuits::Counts(_) => 2.6,
            Circuits::Exceptions(_) | Circuits::Lookup(_) => 1.6,
        }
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

/// Within each byte, swaps bit j of vector i with bit i of vector j.
#[inline(always)]
pub(crate) fn transpose_bits<S: Simd, V: Vector<S>>(mut vectors: [V; 8]) -> [V; 8] {
    for (distance, mask, lows) in
        [(4, 0x0f0f_0f0f, [0, 1, 2, 3]), (2, 0x3333_3333, [0, 1, 4, 5]), (1, 0x5555_5555, [0, 2, 4, 6])]
    {
        for low in lows {
            let high = low + distance as usize;
            let differing = (vectors[low] >> distance ^ vectors[high]) & mask;
            vectors[low] ^= differing << distance;
            vectors[high] ^= differing;
        }
    }
    vectors
}

#[cfg(test)]
mod tests;
