//! What HashLife's tables hold: squares, and what is known of their futures.

use std::sync::atomic::{AtomicU32, Ordering};

use bytemuck::{Pod, Zeroable};

use crate::pattern::{Id, Quad, Square};

/// The future of a node that nobody has asked about.
pub(super) const UNKNOWN: Id = Id::MAX;
/// The future of a node that some worker has queued. Anything less is an id.
pub(super) const PENDING: Id = UNKNOWN - 1;

/// What a node's centre becomes. Workers may overwrite each other's entries, since all find the same, and
/// whoever misses one works it out again.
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
pub(crate) trait Key: Pod + Default + Eq + Send + Sync {
    fn hash(&self) -> u32;
}

impl Key for Quad {
    /// Ids are close to consecutive, which a plain multiplication spreads evenly.
    #[inline(always)]
    fn hash(&self) -> u32 {
        let [north, south]: [u64; 2] = bytemuck::cast(*self);
        let sum = north.wrapping_mul(0x9e37_79b9_85a3_08d3).wrapping_add(south.wrapping_mul(0x6a09_e667_bb67_ae85));
        (sum >> 32) as u32
    }
}

impl<L: Square + Pod + Send + Sync> Key for L {
    #[inline(always)]
    fn hash(&self) -> u32 {
        let hash =
            |&bytes: &[u8; 16]| mix(u128::from_le_bytes(bytes) as u64, (u128::from_le_bytes(bytes) >> 64) as u64);
        (bytemuck::bytes_of(self).as_chunks().0.iter().map(hash).reduce(mix).unwrap_or(0) >> 32) as u32
    }
}

/// The two halves of a wide product, XORed. The constants are the first hexadecimal digits of pi.
#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7344);
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
