//! Any birth/survival rule, with no compiler at run time.
//!
//! The next state is a polynomial, in XOR and AND, over the four bits of the count of live cells in the whole 3x3
//! square. Each coefficient is a function of the cell itself, and there are just four of those: 0, 1, the cell and
//! its complement. So a coefficient costs one load from a table of four, where masks would cost two operations.

use fearless_simd::Simd;

use super::{Circuit, Line, Vector, add};

#[derive(Clone, Copy)]
pub(super) struct Counts {
    /// For each product of the count's bits: bit 0 is the coefficient for a dead cell, and bit 1 for a live one.
    coefficients: [u8; 9],
}

impl Counts {
    pub fn new(birth: u16, survival: u16) -> Self {
        // A live cell counts itself, so its totals run from 1 to 9, and a dead cell's from 0 to 8.
        let value = |total: usize| (birth >> total & 1 | (survival << 1 >> total & 1) << 1) as u8;
        let mut values: [u8; 9] = std::array::from_fn(value);
        // The polynomial reads a total of 9 as 1 but for its term in 8, which is set for 8. A live cell never has
        // total 0, which leaves that value free to make both come out right.
        values[0] |= (value(9) ^ value(1) ^ value(8)) & 2;
        let coefficient =
            |term: usize| (0..=term).filter(|part| part & term == *part).fold(0, |sum, part| sum ^ values[part]);
        Self { coefficients: std::array::from_fn(coefficient) }
    }
}

impl Circuit for Counts {
    #[inline(always)]
    fn next<S: Simd, V: Vector<S>>(&self, [north, middle, south]: [&Line<V>; 3]) -> V {
        let [ones, carry] = add(north.sum[0], south.sum[0], middle.sum[0]);
        let [low, high] = add(north.sum[1], south.sum[1], middle.sum[1]);
        let (twos, fours, eights) = (low ^ carry, high ^ low & carry, high & low & carry);

        let cell = middle.cells[1];
        let zero = V::splat(cell.token(), 0);
        let choices = [zero, !cell, cell, !zero];
        let term = |term: usize| choices[usize::from(self.coefficients[term] & 3)];
        let without_fours = term(0) ^ ones & term(1) ^ twos & (term(2) ^ ones & term(3));
        let with_fours = term(4) ^ ones & term(5) ^ twos & (term(6) ^ ones & term(7));
        without_fours ^ fours & with_fours ^ eights & term(8)
    }
}
