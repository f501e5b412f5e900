//! Reading several atomic words with one vector load.
//!
//! Rust has no atomic vectors, and loading word by word makes HashLife a sixth slower. A volatile read would race with
//! other threads' writes. Assembly does not: on x86-64 a vector load never tears an aligned word, so it behaves as a
//! relaxed load of each word, which Rust code could have made.
#![allow(unsafe_code, reason = "there are no atomic vectors")]

use std::sync::atomic::{AtomicU32, Ordering};

use fearless_simd::Simd;

/// Each word, as by a relaxed load.
#[inline(always)]
pub(super) fn load<S: Simd, const N: usize>(simd: S, words: &[AtomicU32; N]) -> [u32; N] {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    if simd.level().as_avx2().is_some() {
        if let Ok(words) = words[..].try_into() {
            // SAFETY: the token shows that the processor has AVX.
            return bytemuck::cast(unsafe { x86::load_four(words) });
        } else if let Ok(words) = words[..].try_into() {
            // SAFETY: likewise.
            return bytemuck::cast(unsafe { x86::load_eight(words) });
        }
    }
    let _ = simd;
    load_each(words)
}

#[inline(always)]
pub(super) fn load_each<const N: usize>(words: &[AtomicU32; N]) -> [u32; N] {
    std::array::from_fn(|index| words[index].load(Ordering::Relaxed))
}

#[cfg(all(target_arch = "x86_64", not(miri)))]
mod x86 {
    use std::arch::asm;
    use std::arch::x86_64::{__m128i, __m256i};
    use std::sync::atomic::AtomicU32;

    #[inline]
    #[target_feature(enable = "avx")]
    pub fn load_four(words: &[AtomicU32; 4]) -> __m128i {
        let vector;
        // SAFETY: this reads the 16 bytes that the reference covers, and each word of them in one piece.
        unsafe {
            asm!("vmovdqu {}, [{}]", out(xmm_reg) vector, in(reg) words, options(nostack, readonly, preserves_flags))
        };
        vector
    }

    #[inline]
    #[target_feature(enable = "avx")]
    pub fn load_eight(words: &[AtomicU32; 8]) -> __m256i {
        let vector;
        // SAFETY: likewise for 32 bytes.
        unsafe {
            asm!("vmovdqu {}, [{}]", out(ymm_reg) vector, in(reg) words, options(nostack, readonly, preserves_flags))
        };
        vector
    }
}
