//! Conway's rule in 19 two-input operations, five of them in the shared [`Line`].

use fearless_simd::Simd;

use super::{Circuit, Line, Vector, add};

#[derive(Clone, Copy)]
pub(super) struct Conway;

impl Circuit for Conway {
    #[inline(always)]
    fn next<S: Simd, V: Vector<S>>(&self, [north, middle, south]: [&Line<V>; 3]) -> V {
        // The eight neighbours number `ones` plus twice the count of the four bits of twos.
        let [ones, carry] = add(north.sum[0], south.sum[0], middle.outer_sum[0]);
        let [a, b, c, d] = [north.sum[1], south.sum[1], middle.outer_sum[1], carry];
        let two_or_three = (a ^ b ^ c ^ d) & ((a | b) ^ (c | d));
        two_or_three & (ones | middle.cells[1])
    }
}
