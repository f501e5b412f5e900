//! The node table of one level: its distinct squares, and the hash table that finds them.
//!
//! The squares lie in an array, in about the order in which they were made. A square's *id* is its index there, so ids
//! stay the same when the table grows, and squares that were made together share cache lines. The hash table holds only
//! ids, eight to a bucket. The bits of a slot that the id does not need hold a *tag*, which is some bits of the square's
//! hash. One vector comparison of the tags therefore finds the right square almost surely.
//!
//! Many threads can add squares at once, with no lock. A thread takes a run of unused ids, writes a square under the
//! next of them, and then publishes that id by swapping it into an empty slot. A published square or slot changes only
//! when the table is borrowed mutably. All that threads share is atomic, so no misuse can cause undefined behaviour.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use bytemuck::Zeroable;
use fearless_simd::{Level, prelude::*, u32x8};

use super::atomic_words;
use super::node::SquareKey;
use crate::bitmap::set_bits;
use crate::memory::{self, BigVec, HUGE_PAGE, prefetch};
use crate::pattern::Id;
use crate::simd::dispatch;

/// The most items for each bucket. Beyond this, too many spill into the next.
const LOAD: usize = 5;

/// A square, and what is known about it.
#[derive(Zeroable)]
#[zeroable(bound = "V: Zeroable")]
#[repr(C)]
pub(super) struct TableEntry<K: SquareKey, V> {
    key: K::Shared,
    pub value: V,
}

impl<K: SquareKey, V> TableEntry<K, V> {
    #[inline(always)]
    pub fn key(&self) -> K {
        K::load(&self.key)
    }

    /// The same as [`Self::key`], and quicker where the whole key is wanted.
    #[inline(always)]
    pub fn key_with<S: Simd>(&self, simd: S) -> K {
        K::load_with(simd, &self.key)
    }

    /// The hash table must be made anew afterwards, unless the item's id has not been published.
    #[inline(always)]
    pub fn set_key(&self, key: K) {
        key.store(&self.key);
    }
}

/// Eight slots, each of which is 0 while it is empty.
#[derive(Zeroable)]
#[repr(C, align(32))]
struct Bucket([AtomicU32; 8]);

impl Bucket {
    #[inline(always)]
    fn of<S: Simd>(slots: u32x8<S>) -> Self {
        let [a, b, c, d, e, f, g, h] = slots.to_array();
        Self([a.into(), b.into(), c.into(), d.into(), e.into(), f.into(), g.into(), h.into()])
    }

    /// All the slots. The squares that they name may not be visible to this thread yet.
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S) -> u32x8<S> {
        u32x8::load_array(simd, atomic_words::load(simd, &self.0))
    }

    /// One slot, whose square is then visible to this thread.
    #[inline(always)]
    fn acquire(&self, slot: usize) -> u32 {
        self.0[slot % 8].load(Acquire)
    }

    /// The first slot that was empty when the bucket was loaded as `slots`.
    #[inline(always)]
    fn first_empty<S: Simd>(&self, slots: u32x8<S>) -> Option<&AtomicU32> {
        self.0.get(slots.simd_eq(0).to_bitmask().trailing_zeros() as usize)
    }
}

/// A number that is written often, on a cache line of its own.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct PaddedCounter(pub AtomicUsize);

pub(super) struct NodeTable<K: SquareKey, V> {
    /// The empty square is first, and is not in the table. An unused id has the empty key too.
    items: BigVec<TableEntry<K, V>>,
    /// Their number is a power of two.
    buckets: BigVec<Bucket>,
    /// The number of ids that have been handed out. It may pass the number of items when the table is full.
    taken: PaddedCounter,
}

impl<K: SquareKey, V: Zeroable + Send + Sync> NodeTable<K, V> {
    /// The most memory that an item takes, with its share of a table that has just grown, and a second value apart.
    pub const ITEM_BYTES: usize =
        size_of::<TableEntry<K, V>>() + size_of::<V>() + (2 * size_of::<Bucket>()).div_ceil(LOAD);

    /// A table of these squares, which are distinct. The first must be the empty square.
    pub fn new(keys: &[K]) -> Self {
        let items = memory::zeroed::<TableEntry<K, V>>(keys.len());
        items.iter().zip(keys).for_each(|(item, key)| item.set_key(*key));
        let mut table = Self { items, buckets: memory::empty(), taken: PaddedCounter::default() };
        table.keep_first(keys.len());
        table
    }

    /// One more than the highest id that may be in use.
    pub fn len(&self) -> usize {
        self.taken.0.load(Relaxed).min(self.capacity())
    }

    pub fn capacity(&self) -> usize {
        self.items.len()
    }

    pub fn items_mut(&mut self) -> &mut [TableEntry<K, V>] {
        let length = self.len();
        &mut self.items[..length]
    }

    #[inline(always)]
    pub fn view(&self) -> TableView<'_, K, V> {
        let bits = self.buckets.len().trailing_zeros();
        TableView {
            items: &self.items,
            buckets: &self.buckets,
            bits,
            id_mask: (self.buckets.len() * 8).wrapping_sub(1) as u32,
        }
    }

    /// Frees the hash table, which [`Self::keep_first`] must make again before any look-up.
    pub fn drop_buckets(&mut self) {
        self.buckets = memory::empty();
    }

    /// Frees all but the first `count` items, and makes the hash table for those.
    pub fn keep_first(&mut self, count: usize) {
        self.items.truncate(count);
        self.items.shrink_to_fit();
        self.buckets = memory::zeroed((count / LOAD + 1).next_power_of_two());
        self.fit_items(count);
        dispatch!(Level::new(), simd => self.enter(simd, 1..count as Id));
    }

    /// Doubles the room for squares.
    pub fn grow(&mut self) {
        dispatch!(Level::new(), simd => self.split_buckets(simd));
        self.fit_items(self.len());
    }

    /// Lengthens the array of items to what the hash table can hold. The first `count` of them are in use.
    fn fit_items(&mut self, count: usize) {
        memory::extend_with_zeroes(&mut self.items, self.buckets.len() * LOAD);
        *self.taken.0.get_mut() = count;
    }

    /// Doubles the table in one sweep. A tag's first bit says which half of its bucket an id goes to, so only the few
    /// squares with no tag have to be fetched.
    #[inline(always)]
    fn split_buckets<S: Simd>(&mut self, simd: S) {
        let (count, id_mask, mut untagged) = (self.buckets.len(), self.view().id_mask, Vec::new());
        memory::extend_with_zeroes(&mut self.buckets, 2 * count);
        for index in (0..count).rev() {
            let (slots, none) = (self.buckets[index].load(simd), u32x8::splat(simd, 0));
            let (tags, is_second) = (slots & !id_mask, (slots >> 31).simd_eq(1));
            let has_no_tag = tags.simd_eq(0);
            untagged.extend(set_bits((has_no_tag & !slots.simd_eq(0)).to_bitmask()).map(|slot| slots[slot]));
            let moved = has_no_tag.select(none, slots + tags);
            self.buckets[2 * index] = Bucket::of(is_second.select(none, moved));
            self.buckets[2 * index + 1] = Bucket::of(is_second.select(moved, none));
        }
        self.enter(simd, untagged.into_iter());
    }

    /// Puts items in the table.
    #[inline(always)]
    fn enter<S: Simd>(&mut self, simd: S, mut ids: impl ExactSizeIterator<Item = Id>) {
        let (view, mut batch) = (self.view(), Vec::new());
        while ids.len() > 0 {
            batch.clear();
            batch.extend(ids.by_ref().take(64).inspect(|&id| view.prefetch_item(id)).map(|id| (id, 0)));
            for (id, hash) in &mut batch {
                *hash = view.item(*id).key().hash();
                view.prefetch_bucket(*hash);
            }
            for &(id, hash) in &batch {
                let (mut index, mut tag) = view.place(hash);
                loop {
                    match view.buckets[index].first_empty(view.buckets[index].load(simd)) {
                        Some(slot) => break slot.store(tag | id, Relaxed),
                        None => (index, tag) = view.spill(index),
                    }
                }
            }
        }
    }

    /// Some unused ids for one thread to fill, or none if the table must grow first.
    #[cold]
    pub fn take_ids(&self) -> UnusedIds {
        let count = (self.capacity() / 64).clamp(1, 256);
        let first = self.taken.0.fetch_add(count, Relaxed);
        // A page takes long to touch for the first time, so that is done while the other threads are still short of it.
        let [page, next] =
            [first, first + count].map(|id| (id * size_of::<TableEntry<K, V>>() + HUGE_PAGE / 8) / HUGE_PAGE);
        if let Some(item) = self.items.get(next * HUGE_PAGE / size_of::<TableEntry<K, V>>() + 1).filter(|_| next > page)
        {
            memory::touch(std::slice::from_ref(item));
        }
        UnusedIds(first.min(self.capacity()) as Id..(first + count).min(self.capacity()) as Id)
    }
}

/// Ids of one table that have been handed to one thread, which alone fills them.
#[derive(Default)]
pub(super) struct UnusedIds(Range<Id>);

impl UnusedIds {
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.0.len()
    }
}

/// A table's slices and masks, copied out so that a loop can keep them in registers.
pub(super) struct TableView<'a, K: SquareKey, V> {
    items: &'a [TableEntry<K, V>],
    buckets: &'a [Bucket],
    /// The number of bits in a bucket's index.
    bits: u32,
    /// The bits of a slot that hold an id.
    id_mask: u32,
}

impl<'a, K: SquareKey, V> TableView<'a, K, V> {
    #[inline(always)]
    pub fn item(&self, id: Id) -> &'a TableEntry<K, V> {
        &self.items[id as usize]
    }

    #[inline(always)]
    pub fn prefetch_item(&self, id: Id) {
        prefetch(self.items, id as usize);
    }

    #[inline(always)]
    pub fn prefetch_bucket(&self, hash: u32) {
        prefetch(self.buckets, self.place(hash).0);
    }

    /// A hash's first bucket, and the bits that mark its slot.
    #[inline(always)]
    fn place(&self, hash: u32) -> (usize, u32) {
        let wide = u64::from(hash) << self.bits;
        ((wide >> 32) as usize, wide as u32 & !self.id_mask)
    }

    /// The place to try when a bucket is full. An id that is not in its first bucket has no tag.
    #[inline(always)]
    fn spill(&self, index: usize) -> (usize, u32) {
        ((index + 1) & (self.buckets.len() - 1), 0)
    }

    /// Most likely the id of the square with this hash, if it is here. Otherwise 0, or any id.
    #[inline(always)]
    pub fn guess<S: Simd>(&self, simd: S, hash: u32) -> Id {
        let (bucket, tag) = self.place(hash);
        let bucket = &self.buckets[bucket];
        let matches = (bucket.load(simd) & !self.id_mask).simd_eq(tag).to_bitmask();
        let first = bucket.acquire(matches.trailing_zeros() as usize);
        std::hint::select_unpredictable(matches == 0, 0, first & self.id_mask)
    }

    /// The id of a square that is not empty. If it is new, it gets the first of the `unused` ids.
    ///
    /// The unused ids must come from this table, and there must be at least one.
    #[inline(always)]
    pub fn find_or_add<S: Simd>(&self, simd: S, key: &K, hash: u32, UnusedIds(unused): &mut UnusedIds) -> Id {
        let (mut index, mut tag) = self.place(hash);
        loop {
            let (bucket, slots) = (&self.buckets[index], self.buckets[index].load(simd));
            for slot in set_bits((slots & !self.id_mask).simd_eq(tag).to_bitmask()) {
                let id = bucket.acquire(slot) & self.id_mask;
                if self.item(id).key_with(simd) == *key {
                    return id;
                }
            }
            let Some(slot) = bucket.first_empty(slots) else {
                (index, tag) = self.spill(index);
                continue;
            };
            let (id, item) = (unused.start, self.item(unused.start));
            item.set_key(*key);
            if slot.compare_exchange(0, tag | id, Release, Relaxed).is_ok() {
                unused.start += 1;
                return id;
            }
            // Another thread has filled the slot, perhaps with this very square, so the bucket is read again.
            item.set_key(K::default());
        }
    }
}

/// `.ci/slow` runs these under Miri, which reports any data race.
#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Quad;

    #[test]
    fn threads_that_race_to_add_the_same_squares_get_the_same_ids() {
        let mut table = NodeTable::<Quad, ()>::new(&[Quad::default()]);
        (0..4).for_each(|_| table.grow());
        let squares = Vec::from_iter((1..=40).map(|number| [number, 0, 7 * number, 1]));
        let add_all = |table: &NodeTable<Quad, ()>| {
            let mut unused = UnusedIds::default();
            let add = |square: &Quad| {
                if unused.count() == 0 {
                    unused = table.take_ids();
                }
                dispatch!(Level::new(), simd => table.view().find_or_add(simd, square, square.hash(), &mut unused))
            };
            Vec::from_iter(squares.iter().map(add))
        };
        let ids =
            std::thread::scope(|scope| [(); 3].map(|()| scope.spawn(|| add_all(&table))).map(|t| t.join().unwrap()));
        assert!(ids[0] == ids[1] && ids[1] == ids[2]);
        assert_eq!(Vec::from_iter(ids[0].iter().map(|&id| table.view().item(id).key())), squares);
        table.grow();
        assert_eq!(add_all(&table), ids[0]);
    }
}
