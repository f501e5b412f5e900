//! A square of 32x32 cells that is stepped in registers.

use fearless_simd::{prelude::*, u32x8};

use super::{Circuit, Line};

/// Lane j of vector k is row 4j + k, so the rows above and below are mostly just the adjacent vectors.
///
/// Nothing is known beyond the square, so each generation spoils one more ring of cells from its edge inward.
#[derive(Clone, Copy)]
pub(crate) struct Window<S: Simd>(pub [u32x8<S>; 4]);

impl<S: Simd> Window<S> {
    #[inline(always)]
    pub fn step(self, circuit: &impl Circuit) -> Self {
        let [a, b, c, d] = self.0;
        let [a, b, c, d] = [line(a), line(b), line(c), line(d)];
        let above = d.zip(
            &d,
            #[inline(always)]
            |rows, _| rows.rotate_elements_right::<1>(),
        );
        let below = a.zip(
            &a,
            #[inline(always)]
            |rows, _| rows.rotate_elements_left::<1>(),
        );
        let ([a, b], [c, d]) = (circuit.next_two([&above, &a, &b, &c]), circuit.next_two([&b, &c, &d, &below]));
        Self([a, b, c, d])
    }
}

#[inline(always)]
fn line<S: Simd>(rows: u32x8<S>) -> Line<u32x8<S>> {
    Line::new(rows << 1, rows, rows >> 1)
}
