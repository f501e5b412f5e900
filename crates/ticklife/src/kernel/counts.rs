//! Any birth/survival rule, with no compiler at run time.
//!
//! The next state is a polynomial, in XOR and AND, over the four bits of the count of live cells in the whole 3x3
//! square. Each coefficient is a function of the cell itself, and there are just four of those: 0, 1, the cell and
//! its complement. So a coefficient costs one load from a table of four, where masks would cost two operations.

use std::cell::RefCell;

use fearless_simd::Simd;

use super::{Circuit, Line, Vector};

/// The words in the widest vector.
const WIDEST: usize = 16;

/// Where a function of the cell is in [`Choices`]. As an enum of this width it is an address, with no arithmetic
/// and no bounds check.
#[derive(Clone, Copy)]
#[repr(usize)]
enum Coefficient {
    Zero = 0,
    IfDead = 2 * WIDEST,
    IfAlive = 4 * WIDEST,
    One = 6 * WIDEST,
}

/// Each of the four functions, for each of two vectors of cells.
#[repr(align(64))]
struct Choices([u32; 8 * WIDEST]);

#[derive(Clone, Copy)]
pub(super) struct Counts {
    /// One for each product of the count's bits.
    coefficients: [Coefficient; 9],
}

impl Counts {
    pub fn new(birth: u16, survival: u16) -> Self {
        use Coefficient::{IfAlive, IfDead, One, Zero};
        // Bit 0 is for a dead cell and bit 1 for a live one. A live cell counts itself, so its totals run from 1 to 9.
        let value = |total: usize| usize::from(birth >> total & 1 | (survival << 1 >> total & 1) << 1);
        let mut values: [usize; 9] = std::array::from_fn(value);
        // The polynomial reads a total of 9 as 1 but for its term in 8, which is set for 8. A live cell never has
        // total 0, which leaves that value free to make both come out right.
        values[0] |= (value(9) ^ value(1) ^ value(8)) & 2;
        let coefficient =
            |term: usize| (0..=term).filter(|part| part & term == *part).fold(0, |sum, part| sum ^ values[part]);
        Self { coefficients: std::array::from_fn(|term| [Zero, IfDead, IfAlive, One][coefficient(term)]) }
    }

    pub fn circuit(self) -> CountsCircuit {
        let choices = std::array::from_fn(|word| if word < Coefficient::One as usize { 0 } else { u32::MAX });
        CountsCircuit { coefficients: self.coefficients, choices: RefCell::new(Choices(choices)) }
    }
}

/// [`Counts`] at work. It keeps its table so that the two constant functions are stored only once.
pub(super) struct CountsCircuit {
    coefficients: [Coefficient; 9],
    choices: RefCell<Choices>,
}

impl CountsCircuit {
    /// The next states of two cells, from their [`totals`].
    #[inline(always)]
    pub fn decide<S: Simd, V: Vector<S>>(&self, totals: &[[V; 4]; 2], cells: [V; 2]) -> [V; 2] {
        let Choices(choices) = &mut *self.choices.borrow_mut();
        for (cells, start) in [(cells[0], 0), (cells[1], WIDEST)] {
            (!cells).store_slice(&mut choices[start + Coefficient::IfDead as usize..][..V::LEN]);
            cells.store_slice(&mut choices[start + Coefficient::IfAlive as usize..][..V::LEN]);
        }
        [self.polynomial(totals[0], choices), self.polynomial(totals[1], &choices[WIDEST..])]
    }

    #[inline(always)]
    fn polynomial<S: Simd, V: Vector<S>>(&self, [ones, twos, fours, eights]: [V; 4], choices: &[u32]) -> V {
        let term = {
            #[inline(always)]
            |term: usize| V::from_slice(ones.token(), &choices[self.coefficients[term] as usize..][..V::LEN])
        };
        let without_fours = term(0) ^ ones & term(1) ^ twos & (term(2) ^ ones & term(3));
        let with_fours = term(4) ^ ones & term(5) ^ twos & (term(6) ^ ones & term(7));
        without_fours ^ fours & with_fours ^ eights & term(8)
    }
}

impl Circuit for CountsCircuit {
    #[inline(always)]
    fn next_two<S: Simd, V: Vector<S>>(&self, lines: [&Line<V>; 4]) -> [V; 2] {
        self.decide(&totals(lines), [lines[1].cells[1], lines[2].cells[1]])
    }
}

/// The live cells in the first three lines and in the last three, each as four bits from the lowest up.
///
/// Like Conway's circuit this came from a search. It takes 22 operations, where ordinary adders take 28.
#[inline(always)]
pub(super) fn totals<S: Simd, V: Vector<S>>([before, first, second, after]: [&Line<V>; 4]) -> [[V; 4]; 2] {
    let one_two = first.twos ^ second.twos;
    let middle = [
        first.ones ^ second.ones,
        (first.ones | second.ones) ^ one_two,
        one_two,
        first.twos | second.twos,
        first.twos & second.twos,
    ];
    [total(middle, before), total(middle, after)]
}

#[inline(always)]
fn total<S: Simd, V: Vector<S>>([ones, mixed, one_two, any_two, both_twos]: [V; 5], outer: &Line<V>) -> [V; 4] {
    let carried = ones & !outer.ones ^ mixed;
    let twos = carried ^ outer.twos;
    let overflow = carried & !(twos ^ one_two);
    [ones ^ outer.ones, twos, any_two ^ overflow, both_twos & overflow]
}
