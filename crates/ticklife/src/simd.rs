//! Running code with the widest vectors that the processor has.

/// Evaluates `$work` with `$simd` bound to the token of the best instruction set within `$level`.
///
/// The work is compiled once for each instruction set, and that is most of the time that this crate takes to build.
/// So unlike `fearless_simd::dispatch`, this has no copy for SSE4.2: a processor without AVX2 runs the one for SSE2.
macro_rules! dispatch {
    ($level:expr, $simd:pat => $work:expr) => {{
        let level: fearless_simd::Level = $level;
        #[cfg(target_arch = "x86_64")]
        let result = if let Some(token) = level.as_avx512() {
            $crate::simd::dispatch!(@with token, $simd => $work)
        } else if let Some(token) = level.as_avx2() {
            $crate::simd::dispatch!(@with token, $simd => $work)
        } else {
            let token = level.as_sse2().expect("every x86-64 processor has SSE2");
            $crate::simd::dispatch!(@with token, $simd => $work)
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = $crate::simd::apart(#[inline(always)] || fearless_simd::dispatch!(level, $simd => $work));
        result
    }};
    (@with $token:ident, $simd:pat => $work:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize(
            $token,
            #[inline(always)]
            || {
                $crate::simd::align_stack();
                $work
            },
        )
    }};
}

pub(crate) use dispatch;

/// Keeps the work in a function of its own, as enabling an instruction set does on x86.
///
/// A browser optimises a function as a whole once it is hot, and is slow to do so if all the circuits are in one.
#[cfg(not(target_arch = "x86_64"))]
#[inline(never)]
pub(crate) fn apart<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Makes the compiler line up the calling function's stack frame with a cache line.
///
/// Otherwise a vector that a loop keeps on the stack may straddle two lines, depending on how deep the thread's stack
/// happens to be. That makes the tile engine a sixth slower.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(crate) fn align_stack() {
    #[repr(align(64))]
    struct CacheLine(#[expect(dead_code, reason = "a type of no size needs no place on the stack")] u8);
    let line = CacheLine(0);
    std::hint::black_box(&line);
}
