//! The distinct nodes of one level, and the hash table that finds them.
//!
//! Nodes lie in an array in the order they were made, so their ids stay put when the table grows, and nodes made
//! together share cache lines. The table holds only ids, eight to a bucket, each with some bits of its node's hash in
//! the bits that the id does not need. One vector comparison therefore finds the right node almost surely.
//!
//! A look-up is two cache misses, the second dependent on the first, and a dependent miss costs over ten times as
//! much as one that overlaps others. So look-ups come in batches, and each stage is done for the whole batch at once.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{prelude::*, u32x8};

use super::scratch::Scratch;
use crate::bitmap::set_bits;
use crate::engine::Workers;
use crate::memory::{self, BigVec, HUGE_PAGE, prefetch};
use crate::pattern::{Id, Quad, Square};

/// What a shelf holds: a key, and perhaps what is known about it.
pub(crate) trait Item: Copy {
    type Key: Copy + Default + Eq;

    fn new(key: Self::Key) -> Self;
    fn key(&self) -> &Self::Key;
    fn hash(key: &Self::Key) -> u64;
}

/// The future of a node that nobody has asked about.
pub(super) const UNKNOWN: Id = Id::MAX;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Node {
    pub quad: Quad,
    /// The centre after the longest time that the node decides it for: a quarter of its side.
    pub future: Id,
}

impl Item for Node {
    type Key = Quad;

    #[inline(always)]
    fn new(quad: Quad) -> Self {
        Self { quad, future: UNKNOWN }
    }

    #[inline(always)]
    fn key(&self) -> &Quad {
        &self.quad
    }

    #[inline(always)]
    fn hash(quad: &Quad) -> u64 {
        let [north, south] = bytemuck::cast(*quad);
        mix(north, south)
    }
}

impl<L: Square + Pod> Item for L {
    type Key = Self;

    #[inline(always)]
    fn new(leaf: Self) -> Self {
        leaf
    }

    #[inline(always)]
    fn key(&self) -> &Self {
        self
    }

    #[inline(always)]
    fn hash(leaf: &Self) -> u64 {
        let hash =
            |&bytes: &[u8; 16]| mix(u128::from_le_bytes(bytes) as u64, (u128::from_le_bytes(bytes) >> 64) as u64);
        bytemuck::bytes_of(leaf).as_chunks().0.iter().map(hash).reduce(mix).unwrap_or(0)
    }
}

/// The two halves of a wide product, XORed. The constants are the first hexadecimal digits of pi.
#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x1319_8a2e_0370_7344);
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Slots fill from the first. An empty one is 0.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(32))]
struct Bucket([u32; 8]);

/// The most items for each bucket. Beyond this, too many spill into the next.
const LOAD: usize = 5;

pub(super) struct Shelf<T> {
    /// The empty square is first.
    pub items: BigVec<T>,
    /// A power of two of them.
    buckets: BigVec<Bucket>,
    /// Touching a page for the first time is a sixth of HashLife's work, and the only part that another thread can do.
    pub helpers: Workers,
}

impl<T: Item> Shelf<T> {
    /// The most memory that an item takes, with its share of a table that has just grown.
    pub const ITEM_BYTES: usize = size_of::<T>() + (2 * size_of::<Bucket>()).div_ceil(LOAD);

    /// A shelf of these items, which are distinct.
    pub fn new(items: impl IntoIterator<Item = T>, helpers: Workers) -> Self {
        let mut shelf = Self { items: memory::empty(), buckets: memory::empty(), helpers };
        shelf.items.extend(items);
        shelf.index(0);
        shelf
    }

    /// Frees the table, which [`Self::index`] must make again before any look-up.
    pub fn drop_index(&mut self) {
        self.buckets = memory::empty();
    }

    /// Makes the table anew, with room for `more` items.
    pub fn index(&mut self, more: usize) {
        const AHEAD: usize = 32;
        self.drop_index();
        self.buckets = memory::zeroed((self.items.len() + more).div_ceil(LOAD).next_power_of_two());
        if size_of_val(&self.buckets[..]) > HUGE_PAGE {
            let (start, half) = (self.buckets.as_ptr().addr(), size_of_val(&self.buckets[..]) / 2);
            self.helpers.offer(move || memory::touch(start + half..start + 2 * half));
            memory::touch(start..start + half);
        }
        let mut filled = vec![0u8; self.buckets.len()];
        for (first, items) in (0..).step_by(AHEAD).zip(self.items.chunks(AHEAD)) {
            let mut places = [(0, 0); AHEAD];
            for (place, item) in places.iter_mut().zip(items) {
                *place = self::place(&self.buckets, T::hash(item.key()));
                prefetch(&self.buckets, place.0);
                prefetch(&filled, place.0);
            }
            for (id, &(mut bucket, tag)) in (first..).zip(&places[..items.len()]) {
                while filled[bucket] == 8 {
                    bucket = (bucket + 1) % self.buckets.len();
                }
                self.buckets[bucket].0[usize::from(filled[bucket])] = tag | id;
                filled[bucket] += 1;
            }
        }
    }

    /// Sets `ids` to the id of each key, adding the keys that are new. Returns how many were.
    #[inline(always)]
    pub fn intern<S: Simd>(
        &mut self,
        simd: S,
        keys: &[T::Key],
        ids: &mut Scratch<Id>,
        hashes: &mut Scratch<u64>,
    ) -> usize {
        if self.items.len() + keys.len() > self.buckets.len() * LOAD {
            self.index(keys.len());
        }
        let hashes = hashes.set_len(keys.len());
        let ids = ids.set_len(keys.len());
        let (id_mask, buckets, items) = (id_mask(&self.buckets), &self.buckets[..], &self.items[..]);
        for (hash, key) in hashes.iter_mut().zip(keys) {
            *hash = T::hash(key);
            prefetch(buckets, place(buckets, *hash).0);
        }
        for (id, &hash) in ids.iter_mut().zip(&*hashes) {
            let (bucket, tag) = place(buckets, hash);
            let slots = &buckets[bucket].0;
            let matches = (u32x8::load_array_ref(simd, slots) & !id_mask).simd_eq(tag).to_bitmask();
            let first = slots[matches.trailing_zeros() as usize % 8] & id_mask;
            *id = std::hint::select_unpredictable(matches == 0, 0, first);
            prefetch(items, *id as usize);
        }
        let before = self.items.len();
        for ((ids, keys), hashes) in ids.chunks_mut(64).zip(keys.chunks(64)).zip(hashes.chunks(64)) {
            // Whether a key is new cannot be predicted, so the new ones are sorted out with no branch.
            let (mut missed, items) = (0, &self.items[..]);
            for (&id, key) in ids.iter().zip(keys).rev() {
                missed = 2 * missed + u64::from(items[id as usize].key() != key);
            }
            for index in set_bits(missed) {
                ids[index] = self.find_or_add(simd, &keys[index], hashes[index]);
            }
        }
        self.touch_ahead(before);
        self.items.len() - before
    }

    /// Asks for the next page shortly before the items reach it. There were `before` of them at the last call.
    #[inline(always)]
    fn touch_ahead(&self, before: usize) {
        let [last, next] = [before, self.items.len()].map(|count| (count * size_of::<T>() + HUGE_PAGE / 8) / HUGE_PAGE);
        if next > last && next * HUGE_PAGE < self.items.capacity() * size_of::<T>() {
            let start = self.items.as_ptr().addr() + next * HUGE_PAGE;
            self.helpers.offer(move || memory::touch(start..start + HUGE_PAGE));
        }
    }

    #[inline(always)]
    fn find_or_add<S: Simd>(&mut self, simd: S, key: &T::Key, hash: u64) -> Id {
        let ((mut bucket, tag), id_mask) = (place(&self.buckets, hash), id_mask(&self.buckets));
        loop {
            let slots = &mut self.buckets[bucket].0;
            let vector = u32x8::load_array_ref(simd, slots);
            for slot in set_bits((vector & !id_mask).simd_eq(tag).to_bitmask()) {
                let id = slots[slot % 8] & id_mask;
                if self.items[id as usize].key() == key {
                    return id;
                }
            }
            if let Some(slot) = slots.get_mut(vector.simd_eq(0).to_bitmask().trailing_zeros() as usize) {
                let id = self.items.len() as Id;
                *slot = tag | id;
                self.items.push(T::new(*key));
                return id;
            }
            bucket = (bucket + 1) & (self.buckets.len() - 1);
        }
    }
}

/// The bits of a slot that hold an id.
#[inline(always)]
fn id_mask(buckets: &[Bucket]) -> u32 {
    (buckets.len() * 8 - 1) as u32
}

/// A hash's first bucket, and the bits that mark its slot, which are never all 0.
#[inline(always)]
fn place(buckets: &[Bucket], hash: u64) -> (usize, u32) {
    ((hash >> 32) as usize & (buckets.len() - 1), (hash as u32 | 1 << 31) & !id_mask(buckets))
}
