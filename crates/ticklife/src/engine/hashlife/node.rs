//! What HashLife's tables hold: squares, and what is known of their futures.

use std::sync::atomic::{AtomicU32, Ordering};

use bytemuck::Zeroable;
use fearless_simd::Simd;

use super::atomic_words;
use crate::pattern::{Id, Leaf, Patch, Quad};

/// The future of a node that nobody has asked about.
pub(super) const UNKNOWN: Id = Id::MAX;
/// The future of a node that some worker has queued. Anything less is an id.
pub(super) const PENDING: Id = UNKNOWN - 1;

/// The id of what a node's centre becomes, which Golly calls the node's result.
///
/// Workers may overwrite each other's entries. All of them find the same future, and one that is lost is found again.
#[derive(Zeroable)]
pub(super) struct Future(AtomicU32);

// The complement is stored, so that untouched memory reads as unknown.
impl Future {
    #[inline(always)]
    pub fn get(&self) -> Id {
        !self.0.load(Ordering::Acquire)
    }

    #[inline(always)]
    pub fn set(&self, future: Id) {
        self.0.store(!future, Ordering::Release);
    }

    /// Takes the mark off a queued node.
    pub fn release(&self) {
        if self.get() == PENDING {
            self.set(UNKNOWN);
        }
    }
}

/// A square as a table knows it: its cells, or the ids of its quarters. The default is the empty square.
pub(super) trait SquareKey: Copy + Default + Eq + Send + Sync {
    /// The same bits in atomic words, so that one thread can write a square while others read the table.
    type Shared: Zeroable + Send + Sync;

    fn load(shared: &Self::Shared) -> Self;

    fn load_with<S: Simd>(simd: S, shared: &Self::Shared) -> Self;

    fn store(self, shared: &Self::Shared);

    fn hash(&self) -> u32;
}

/// Implements [`SquareKey`] for a square that fills so many words, with this hash function.
macro_rules! key {
    ($square:ty, $words:literal, $hash:ident) => {
        impl SquareKey for $square {
            type Shared = [AtomicU32; $words];

            #[inline(always)]
            fn load(shared: &Self::Shared) -> Self {
                bytemuck::cast(atomic_words::load_each(shared))
            }

            #[inline(always)]
            fn load_with<S: Simd>(simd: S, shared: &Self::Shared) -> Self {
                bytemuck::cast(atomic_words::load(simd, shared))
            }

            #[inline(always)]
            fn store(self, shared: &Self::Shared) {
                let words: [u32; $words] = bytemuck::cast(self);
                shared.iter().zip(words).for_each(|(word, bits)| word.store(bits, Ordering::Relaxed));
            }

            #[inline(always)]
            fn hash(&self) -> u32 {
                ($hash(&bytemuck::cast::<_, [u64; $words / 2]>(*self)) >> 32) as u32
            }
        }
    };
}

key!(Quad, 4, hash_of_ids);
key!(Leaf, 8, hash_of_cells);
key!(Patch<4>, 4, hash_of_cells);

/// Ids are close to consecutive, which a plain multiplication spreads evenly.
#[inline(always)]
fn hash_of_ids(&[north, south]: &[u64; 2]) -> u64 {
    north.wrapping_mul(0x9e37_79b9_85a3_08d3).wrapping_add(south.wrapping_mul(0x6a09_e667_bb67_ae85))
}

#[inline(always)]
fn hash_of_cells(words: &[u64]) -> u64 {
    words.as_chunks().0.iter().map(|&[low, high]| mix(low, high)).reduce(mix).unwrap_or(0)
}

/// The two halves of a wide product, XORed. The constants are the first hexadecimal digits of pi.
#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7344);
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
