//! Conway's rule in 17 two-input operations a cell: five for a [`Line`], nine of the cell's own, and half of six.
//!
//! These gates came from a search for the smallest circuit, so few of their wires mean anything simple. The tests
//! hold them against every neighbourhood.

use fearless_simd::Simd;

use super::{Circuit, Line, Vector};

#[derive(Clone, Copy)]
pub(super) struct Conway;

impl Circuit for Conway {
    #[inline(always)]
    fn next_two<S: Simd, V: Vector<S>>(&self, [before, first, second, after]: [&Line<V>; 4]) -> [V; 2] {
        // Both cells see the two middle lines, whose count is `ones` + 2 `twos`, and perhaps 4 more.
        let ones = first.ones ^ second.ones;
        let partial_twos = first.ones & second.ones ^ second.twos;
        let twos = partial_twos ^ first.twos;
        let two_or_more = first.twos ^ second.twos | partial_twos;
        let middle = [ones, twos, two_or_more];
        [finish(middle, before, first.cells[1]), finish(middle, after, second.cells[1])]
    }
}

/// A cell lives if its square of nine holds three, or holds four and the cell is one of them.
#[inline(always)]
fn finish<S: Simd, V: Vector<S>>([ones, twos, two_or_more]: [V; 3], outer: &Line<V>, cell: V) -> V {
    let odd = ones ^ outer.ones;
    let any_ones = ones | outer.ones;
    (odd | cell) & !(twos ^ outer.twos ^ any_ones) & (two_or_more ^ any_ones & outer.twos)
}
