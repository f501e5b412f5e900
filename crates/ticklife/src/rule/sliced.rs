//! States of up to 32 in *bit-sliced* form: one word holds the same bit of many cells' states.
//!
//! A rule that is written in these terms steps as many cells at once as a word has bits.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::{prelude::*, u32x8, u64x4};

/// A truth value for each of some cells: a `bool` for one, or a vector for hundreds.
pub(crate) trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// Whether it is true for any of the cells.
    fn any(self) -> bool;

    #[inline(always)]
    fn is(self, wanted: bool) -> Self {
        if wanted { self } else { !self }
    }

    /// `yes` where this is true, and `no` elsewhere.
    #[inline(always)]
    fn choose(self, yes: Self, no: Self) -> Self {
        self & yes | !self & no
    }

    /// The same value for every cell.
    #[inline(always)]
    #[expect(clippy::eq_op, reason = "a vector can be made only from another")]
    fn constant(self, value: bool) -> Self {
        (self ^ self).is(!value)
    }
}

impl Bits for bool {
    fn any(self) -> bool {
        self
    }
}

impl<S: Simd> Bits for u32x8<S> {
    #[inline(always)]
    fn any(self) -> bool {
        !self.simd_eq(0).all_true()
    }
}

impl<S: Simd> Bits for u64x4<S> {
    #[inline(always)]
    fn any(self) -> bool {
        !self.simd_eq(0).all_true()
    }
}

/// The layers of a pattern: the cells that are not in state 0, and then each bit of the state less one.
#[derive(Clone, Copy)]
pub(crate) struct SlicedStates<B>(pub [B; 6]);

impl SlicedStates<bool> {
    #[inline(always)]
    pub fn of(state: u8) -> Self {
        let bits = (2 * state).saturating_sub(1);
        Self([bits & 1 != 0, bits & 2 != 0, bits & 4 != 0, bits & 8 != 0, bits & 16 != 0, bits & 32 != 0])
    }

    pub fn state(self) -> u8 {
        self.0.iter().rfold(0u8, |bits, &bit| bits << 1 | u8::from(bit)).div_ceil(2)
    }
}

impl<B: Bits> SlicedStates<B> {
    #[inline(always)]
    pub fn is(self, state: u8) -> B {
        let (Self([a, b, c, d, e, f]), SlicedStates(bits)) = (self, SlicedStates::of(state));
        if state == 0 {
            !a
        } else {
            a & e.is(bits[4]) & f.is(bits[5]) & d.is(bits[3]) & (b.is(bits[1]) & c.is(bits[2]))
        }
    }

    /// These states, but `other` in the cells `when` is true for.
    #[inline(always)]
    pub fn or_when(mut self, when: B, other: Self) -> Self {
        for (layer, other) in self.0.iter_mut().zip(other.0) {
            *layer = when.choose(other, *layer);
        }
        self
    }

    /// Likewise with one state for all those cells.
    #[inline(always)]
    pub fn or_state_when(mut self, when: B, state: u8) -> Self {
        for (layer, bit) in self.0.iter_mut().zip(SlicedStates::of(state).0) {
            *layer = if bit { *layer | when } else { *layer & !when };
        }
        self
    }

    /// These states, but in the cells `when` is true for, the entry of `table` for each state that has one.
    #[inline(always)]
    pub fn or_entry_when(mut self, when: B, index: Self, [a, b, c, d, e, f, g, h, i]: [u8; 9]) -> Self {
        self = self.or_state_when(when & index.is(0), a).or_state_when(when & index.is(1), b);
        self = self.or_state_when(when & index.is(2), c).or_state_when(when & index.is(3), d);
        self = self.or_state_when(when & index.is(4), e).or_state_when(when & index.is(5), f);
        self = self.or_state_when(when & index.is(6), g).or_state_when(when & index.is(7), h);
        self.or_state_when(when & index.is(8), i)
    }
}
