//! Gates of three inputs, each of which is one instruction under AVX-512.
//!
//! The compiler can merge two-input gates into these, but leaves about a third more than a circuit that is made for them.

use fearless_simd::{Simd, SimdInt};

/// The inputs of a gate, as truth tables. Any expression in them gives the table of the gate that computes it.
pub(super) const A: i32 = 0xf0;
pub(super) const B: i32 = 0xcc;
pub(super) const C: i32 = 0xaa;
pub(super) const PARITY: i32 = A ^ B ^ C;
pub(super) const MAJORITY: i32 = A & B | A & C | B & C;

/// Whether [`gate`] is one instruction. If not it takes many, and is of use only to tests.
#[inline(always)]
pub(super) fn is_native<S: Simd>(simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    if simd.level().as_avx512().is_some() {
        return true;
    }
    let _ = simd;
    false
}

#[inline(always)]
pub(super) fn gate<const TABLE: i32, S: Simd, V: SimdInt<S, Element = u32>>(a: V, b: V, c: V) -> V {
    #[cfg(target_arch = "x86_64")]
    if let Some(token) = a.token().level().as_avx512() {
        let inputs = [a.as_slice(), b.as_slice(), c.as_slice()];
        match V::LEN {
            8 => return V::from_slice(a.token(), &x86::on_eight::<TABLE>(token, inputs)),
            16 => return V::from_slice(a.token(), &x86::on_sixteen::<TABLE>(token, inputs)),
            _ => {}
        }
    }
    let mut output = V::splat(a.token(), 0);
    for row in (0..8).filter(|row| TABLE >> row & 1 == 1) {
        output |=
            if row & 4 == 0 { !a } else { a } & if row & 2 == 0 { !b } else { b } & if row & 1 == 0 { !c } else { c };
    }
    output
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{_mm256_ternarylogic_epi32, _mm512_ternarylogic_epi32};

    use fearless_simd::{kernel, prelude::*, u32x8, u32x16};

    kernel!(
        #[inline(always)]
        pub fn on_eight<const TABLE: i32>(token: Avx512, inputs: [&[u32]; 3]) -> [u32; 8] {
            let input = |index: usize| u32x8::from_slice(token, inputs[index]).into();
            u32x8::simd_from(token, _mm256_ternarylogic_epi32::<TABLE>(input(0), input(1), input(2))).to_array()
        }
    );

    kernel!(
        #[inline(always)]
        pub fn on_sixteen<const TABLE: i32>(token: Avx512, inputs: [&[u32]; 3]) -> [u32; 16] {
            let input = |index: usize| u32x16::from_slice(token, inputs[index]).into();
            u32x16::simd_from(token, _mm512_ternarylogic_epi32::<TABLE>(input(0), input(1), input(2))).to_array()
        }
    );
}
