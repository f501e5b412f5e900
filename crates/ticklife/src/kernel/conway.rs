//! Conway's rule in 17 two-input operations a cell: five for a [`Line`], nine of the cell's own, and half of six.
//! Where gates can have three inputs it takes 8: two for a line, four of the cell's own, and half of four.
//!
//! These gates came from searches for the smallest circuits, so few of their wires mean anything simple. The tests
//! hold them against every neighbourhood.

use fearless_simd::Simd;

use super::ternary::{self, A, B, C, MAJORITY, PARITY, gate};
use super::{Circuit, Line, Vector};

#[derive(Clone, Copy)]
pub(super) struct Conway;

impl Circuit for Conway {
    #[inline(always)]
    fn next_two<S: Simd, V: Vector<S>>(&self, [before, first, second, after]: [&Line<V>; 4]) -> [V; 2] {
        if ternary::is_native(first.ones.token()) {
            return by_ternary_gates([before, first, second, after]);
        }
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

#[inline(always)]
pub(super) fn by_ternary_gates<S: Simd, V: Vector<S>>([before, first, second, after]: [&Line<V>; 4]) -> [V; 2] {
    // Half of the count in the two middle lines, rounded up, is `halves` + 2 `many`.
    let (odd, any_ones) = (first.ones ^ second.ones, first.ones | second.ones);
    let halves = gate::<PARITY, S, V>(any_ones, first.twos, second.twos);
    let many = gate::<MAJORITY, S, V>(any_ones, first.twos, second.twos);
    let middle = [odd, halves, many];
    [finish_by_gates(middle, before, first.cells[1]), finish_by_gates(middle, after, second.cells[1])]
}

#[inline(always)]
fn finish_by_gates<S: Simd, V: Vector<S>>([odd, halves, many]: [V; 3], outer: &Line<V>, cell: V) -> V {
    let lenient = gate::<{ A | B ^ C }, S, V>(cell, outer.twos, halves);
    let by_ones = gate::<{ A & B | (A | B) & !C }, S, V>(odd, lenient, outer.ones);
    let by_twos = gate::<{ (!A & !C | A & !B & C) & 0xff }, S, V>(outer.twos, many, halves);
    gate::<{ (B & C | !A & !B & !C) & 0xff }, S, V>(many, by_ones, by_twos)
}
