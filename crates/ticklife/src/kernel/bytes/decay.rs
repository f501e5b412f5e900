//! How a cell's next state follows from its own, once a two-state rule has said whether it lives.

use fearless_simd::{mask8x32, prelude::*, u8x16, u8x32};

#[derive(Clone, Copy)]
pub(super) enum Decay {
    /// Only state 1 is alive. A cell that dies passes through the higher states, up to this one, and then to 0.
    Generations { last: u8 },
    /// The odd states are alive, and cells die to a state that shows where they were.
    History,
}

impl Decay {
    pub fn through(states: usize) -> Self {
        Self::Generations { last: (states - 1) as u8 }
    }

    /// The bits of a state that must make 1 for it to be alive.
    #[inline(always)]
    pub fn live_bits(self) -> u8 {
        if let Self::History = self { 1 } else { u8::MAX }
    }

    #[inline(always)]
    pub fn next<S: Simd>(self, states: u8x32<S>, lives: mask8x32<S>) -> u8x32<S> {
        const IF_DYING: [u8; 16] = [0, 2, 2, 4, 4, 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
        const IF_LIVING: [u8; 16] = [1, 1, 1, 3, 3, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
        let zero = u8x32::splat(states.token(), 0);
        match self {
            Self::Generations { last } => {
                let faded = (states.simd_eq(0) | states.simd_eq(last)).select(zero, states + 1);
                (lives & states.simd_le(1)).select(zero + 1, faded)
            }
            Self::History => lives.select(look_up(&IF_LIVING, states & 15), look_up(&IF_DYING, states & 15)),
        }
    }
}

/// Replaces each byte of `indices`, which is under 16, with that byte of `table`.
#[inline(always)]
pub(super) fn look_up<S: Simd>(table: &[u8; 16], indices: u8x32<S>) -> u8x32<S> {
    u8x32::block_splat(u8x16::from_slice(indices.token(), table)).swizzle_dyn_within_blocks(indices)
}
