//! What every circuit is made of: vectors, lines of three cells, and ways to rearrange their bits.

use fearless_simd::{Simd, SimdInt};

use super::ternary::{self, MAJORITY, PARITY, gate};

/// A vector of any width.
pub(crate) trait Vector<S: Simd>: SimdInt<S, Element = u32> {}

impl<S: Simd, V: SimdInt<S, Element = u32>> Vector<S> for V {}

/// Three cells in a row or a column. What a circuit does not read is never computed.
#[derive(Clone, Copy)]
pub(crate) struct Line<V> {
    pub(super) cells: [V; 3],
    /// The two bits of the number alive.
    pub(super) ones: V,
    pub(super) twos: V,
}

impl<V> Line<V> {
    #[inline(always)]
    pub fn new<S: Simd>(first: V, middle: V, last: V) -> Self
    where
        V: Vector<S>,
    {
        let (ones, twos) = match ternary::is_native(first.token()) {
            true => (gate::<PARITY, S, V>(first, middle, last), gate::<MAJORITY, S, V>(first, middle, last)),
            false => (first ^ last ^ middle, first & last | (first ^ last) & middle),
        };
        Self { cells: [first, middle, last], ones, twos }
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
    /// Whether stepping a window takes much longer than looking it up in a hash table.
    const IS_COSTLY: bool = false;

    /// The next states of the two middle cells of four rows, from north to south, each from west to east.
    fn next_two<S: Simd, V: Vector<S>>(&self, rows: [&Line<V>; 4]) -> [V; 2];

    /// Likewise for four columns, from west to east, each from north to south.
    #[inline(always)]
    fn next_two_of_columns<S: Simd, V: Vector<S>>(&self, columns: [&Line<V>; 4]) -> [V; 2] {
        // A rule that only counts cannot tell the difference.
        self.next_two(columns)
    }
}

/// Within each byte, swaps bit j of vector i with bit i of vector j.
#[inline(always)]
pub(crate) fn transpose_bits<S: Simd, V: Vector<S>>(mut vectors: [V; 8]) -> [V; 8] {
    for low in 0..4 {
        swap_bits(&mut vectors, low, 4, 0x0f0f_0f0f);
    }
    let [a, b, c, d, e, f, g, h] = vectors;
    let ([a, b, c, d], [e, f, g, h]) = (transpose_nibbles([a, b, c, d]), transpose_nibbles([e, f, g, h]));
    [a, b, c, d, e, f, g, h]
}

/// Likewise within each half of a byte.
#[inline(always)]
pub(super) fn transpose_nibbles<S: Simd, V: Vector<S>>(mut vectors: [V; 4]) -> [V; 4] {
    swap_bits(&mut vectors, 0, 2, 0x3333_3333);
    swap_bits(&mut vectors, 1, 2, 0x3333_3333);
    swap_bits(&mut vectors, 0, 1, 0x5555_5555);
    swap_bits(&mut vectors, 2, 1, 0x5555_5555);
    vectors
}

/// Swaps the bits of vector `low + distance` that `mask` names with those `distance` higher in vector `low`.
#[inline(always)]
fn swap_bits<S: Simd, V: Vector<S>>(vectors: &mut [V], low: usize, distance: usize, mask: u32) {
    let differing = (vectors[low] >> distance as u32 ^ vectors[low + distance]) & mask;
    vectors[low] ^= differing << distance as u32;
    vectors[low + distance] ^= differing;
}
