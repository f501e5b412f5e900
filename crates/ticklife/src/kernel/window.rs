//! A square of 32x32 cells that is stepped in registers.

use fearless_simd::{prelude::*, u32x8, u32x16};

use super::{Circuit, Line, Vector};

/// Lane j of vector k is row 4j + k, so the rows above and below are mostly just the adjacent vectors.
///
/// Nothing is known beyond the square, so each generation spoils one more ring of cells from its edge inward.
#[derive(Clone, Copy)]
pub(crate) struct Window<S: Simd>(pub [u32x8<S>; 4]);

impl<S: Simd> Window<S> {
    /// The cells that lie both in one of the `columns` and in one of the `rows`, which have a bit for each.
    #[inline(always)]
    pub fn rectangle(simd: S, [columns, rows]: [u32; 2]) -> Self {
        let lanes = u32x8::splat(simd, rows) >> u32x8::from_slice(simd, &[0, 4, 8, 12, 16, 20, 24, 28]);
        let mut window = Self([u32x8::splat(simd, columns); 4]);
        for (phase, rows) in (0..).zip(&mut window.0) {
            *rows &= 0 - (lanes >> phase & 1);
        }
        window
    }

    #[inline(always)]
    pub fn intersection(self, other: Self) -> Self {
        let ([a, b, c, d], [w, x, y, z]) = (self.0, other.0);
        Self([a & w, b & x, c & y, d & z])
    }

    #[inline(always)]
    pub fn union(self, other: Self) -> Self {
        let ([a, b, c, d], [w, x, y, z]) = (self.0, other.0);
        Self([a | w, b | x, c | y, d | z])
    }

    #[inline(always)]
    pub fn difference(self, other: Self) -> Self {
        let ([a, b, c, d], [w, x, y, z]) = (self.0, other.0);
        Self([a & !w, b & !x, c & !y, d & !z])
    }

    /// These cells, and those to their left and right.
    #[inline(always)]
    pub fn spread_across(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([a << 1 | a | a >> 1, b << 1 | b | b >> 1, c << 1 | c | c >> 1, d << 1 | d | d >> 1])
    }

    /// These cells, and those above and below them. The first and the last row count as adjacent.
    #[inline(always)]
    pub fn spread_down(self) -> Self {
        let [a, b, c, d] = self.0;
        Self([d.rotate_elements_right::<1>() | a | b, a | b | c, b | c | d, c | d | a.rotate_elements_left::<1>()])
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        let [a, b, c, d] = self.0;
        (a | b | c | d).simd_eq(0).all_true()
    }

    /// The rows from the top down.
    #[inline(always)]
    pub fn rows(self) -> [u32; 32] {
        let mut rows = [0; 32];
        for (phase, lanes) in self.0.iter().enumerate() {
            for (lane, &bits) in lanes.as_array().iter().enumerate() {
                rows[4 * lane + phase] = bits;
            }
        }
        rows
    }

    /// A bit for each row that has a live cell, from the top down.
    #[inline(always)]
    pub fn live_rows(self) -> u32 {
        let (simd, mut rows) = (self.0[0].token(), 0);
        for (phase, &lanes) in self.0.iter().enumerate() {
            // Three steps move bit j to bit 4j.
            let bits = !lanes.simd_eq(u32x8::splat(simd, 0)).to_bitmask() as u32 & 0xff;
            let bits = (bits | bits << 12) & 0x000f_000f;
            let bits = (bits | bits << 6) & 0x0303_0303;
            rows |= ((bits | bits << 3) & 0x1111_1111) << phase;
        }
        rows
    }

    #[inline(always)]
    pub fn step(self, circuit: &impl Circuit) -> Self {
        Self(step(self.0, circuit))
    }
}

/// Two windows, each in one half of the vectors. What spills from one into the other falls on rows that are spoilt anyway.
#[derive(Clone, Copy)]
pub(crate) struct WindowPair<S: Simd>([u32x16<S>; 4]);

impl<S: Simd> WindowPair<S> {
    /// Whether the processor's vectors hold a pair. Narrower ones would run out of registers.
    pub const FITS: bool = size_of::<S::u32s>() >= size_of::<u32x16<S>>();

    #[inline(always)]
    pub fn new(Window([a, b, c, d]): Window<S>, Window([w, x, y, z]): Window<S>) -> Self {
        Self([a.combine(w), b.combine(x), c.combine(y), d.combine(z)])
    }

    #[inline(always)]
    pub fn windows(self) -> [Window<S>; 2] {
        let [a, b, c, d] = self.0;
        let [(a, w), (b, x), (c, y), (d, z)] = [a.split(), b.split(), c.split(), d.split()];
        [Window([a, b, c, d]), Window([w, x, y, z])]
    }

    #[inline(always)]
    pub fn step(self, circuit: &impl Circuit) -> Self {
        Self(step(self.0, circuit))
    }
}

#[inline(always)]
fn step<S: Simd, V: Vector<S>>([a, b, c, d]: [V; 4], circuit: &impl Circuit) -> [V; 4] {
    let [a, b, c, d] = [line(a), line(b), line(c), line(d)];
    let above = d.zip(
        &d,
        #[inline(always)]
        |rows, _| rows.shift_elements_right::<1>(0),
    );
    let below = a.zip(
        &a,
        #[inline(always)]
        |rows, _| rows.shift_elements_left::<1>(0),
    );
    let ([a, b], [c, d]) = (circuit.next_two([&above, &a, &b, &c]), circuit.next_two([&b, &c, &d, &below]));
    [a, b, c, d]
}

#[inline(always)]
fn line<S: Simd, V: Vector<S>>(rows: V) -> Line<V> {
    Line::new(rows << 1, rows, rows >> 1)
}
