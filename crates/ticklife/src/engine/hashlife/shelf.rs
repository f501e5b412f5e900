//! The distinct squares of one level, and the hash table that finds them. Many threads can add to it at once.
//!
//! Squares lie in an array in about the order they were made, so their ids stay put when the table grows, and squares
//! made together share cache lines. The table holds only ids, eight to a bucket, each with some bits of its square's
//! hash in the bits that the id does not need. One vector comparison therefore finds the right square almost surely.
//!
//! A thread takes a run of unused ids, writes a square under the next of them, and then publishes that id by swapping
//! it into an empty slot. No published square or slot changes until someone has the shelf to themselves.
#![allow(unsafe_code, reason = "threads share the table, and there are no atomic vectors to read it with")]

use std::cell::UnsafeCell;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering};

use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch, prelude::*, u32x8};

use super::node::Key;
use crate::bitmap::set_bits;
use crate::memory::{self, BigVec, HUGE_PAGE, prefetch};
use crate::pattern::Id;

/// The most items for each bucket. Beyond this, too many spill into the next.
const LOAD: usize = 5;

/// A square, and what is known about it.
#[derive(Zeroable)]
#[repr(C)]
pub(super) struct Item<K, V> {
    key: UnsafeCell<K>,
    pub value: V,
}

// SAFETY: through a shared reference a key is written only by `View::find_or_add`, before its id is published.
unsafe impl<K: Send + Sync, V: Sync> Sync for Item<K, V> {}

impl<K, V> Item<K, V> {
    #[inline(always)]
    pub fn key(&self) -> &K {
        // SAFETY: other modules reach an item only by a published id, so its key is not being written.
        unsafe { &*self.key.get() }
    }

    pub fn key_mut(&mut self) -> &mut K {
        self.key.get_mut()
    }
}

/// An empty slot is 0.
#[derive(Zeroable)]
#[repr(C, align(32))]
struct Bucket([AtomicU32; 8]);

impl Bucket {
    #[inline(always)]
    fn of<S: Simd>(slots: u32x8<S>) -> Self {
        // SAFETY: an atomic word has the size and the valid values of a plain one.
        Self(unsafe { std::mem::transmute::<[u32; 8], [AtomicU32; 8]>(slots.to_array()) })
    }

    /// The first slot that was empty when the bucket was loaded as `slots`.
    #[inline(always)]
    fn first_empty<S: Simd>(&self, slots: u32x8<S>) -> Option<&AtomicU32> {
        self.0.get(slots.simd_eq(0).to_bitmask().trailing_zeros() as usize)
    }

    /// The slots, each as by a relaxed load.
    #[inline(always)]
    fn load<S: Simd>(&self, _: S) -> u32x8<S> {
        // SAFETY: the vector is eight words of this size and alignment, and the token shows that it may be made. Rust
        // has no atomic vectors, so formally this races with the swaps. But a volatile read is made exactly once, no
        // processor tears an aligned word, and each id that is used is loaded again atomically.
        unsafe { std::ptr::from_ref(self).cast::<u32x8<S>>().read_volatile() }
    }
}

/// A number that is written often, on a cache line of its own.
#[derive(Default)]
#[repr(align(64))]
pub(super) struct Counter(pub AtomicUsize);

pub(super) struct Shelf<K, V> {
    /// The empty square is first, and is not in the table. An unused id has the empty key too.
    items: BigVec<Item<K, V>>,
    /// A power of two of them.
    buckets: BigVec<Bucket>,
    /// The ids that have been handed out, which may overshoot the items.
    taken: Counter,
}

impl<K: Key, V: Zeroable + Send + Sync> Shelf<K, V> {
    /// The most memory that an item takes, with its share of a table that has just grown, and a second value apart.
    pub const ITEM_BYTES: usize = size_of::<Item<K, V>>() + size_of::<V>() + (2 * size_of::<Bucket>()).div_ceil(LOAD);

    /// A shelf of these squares, which are distinct, and start with the empty one.
    pub fn new(keys: &[K]) -> Self {
        let mut items = memory::zeroed::<Item<K, V>>(keys.len());
        items.iter_mut().zip(keys).for_each(|(item, key)| *item.key_mut() = *key);
        let mut shelf = Self { items, buckets: memory::empty(), taken: Counter::default() };
        shelf.keep_first(keys.len());
        shelf
    }

    /// One more than the highest id that may be in use.
    pub fn len(&self) -> usize {
        self.taken.0.load(Ordering::Relaxed).min(self.capacity())
    }

    pub fn capacity(&self) -> usize {
        self.items.len()
    }

    pub fn items_mut(&mut self) -> &mut [Item<K, V>] {
        let length = self.len();
        &mut self.items[..length]
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_, K, V> {
        let bits = self.buckets.len().trailing_zeros();
        View {
            items: &self.items,
            buckets: &self.buckets,
            bits,
            id_mask: (self.buckets.len() * 8).wrapping_sub(1) as u32,
        }
    }

    /// Frees the table, which [`Self::keep_first`] must make again before any look-up.
    pub fn drop_table(&mut self) {
        self.buckets = memory::empty();
    }

    /// Frees all but the first `count` items, and makes the table for those.
    pub fn keep_first(&mut self, count: usize) {
        self.items.truncate(count);
        self.items.shrink_to_fit();
        self.buckets = memory::zeroed((count / LOAD + 1).next_power_of_two());
        self.fit_items(count);
        dispatch!(Level::new(), simd => self.enter(simd, 1..count as Id));
    }

    /// Makes room for more.
    pub fn grow(&mut self) {
        dispatch!(Level::new(), simd => self.split_buckets(simd));
        self.fit_items(self.len());
    }

    /// Gives the items, of which `count` are taken, the room that the table has.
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
                        Some(slot) => break slot.store(tag | id, Ordering::Relaxed),
                        None => (index, tag) = view.spill(index),
                    }
                }
            }
        }
    }

    /// Some unused ids for one thread to fill, or none if the shelf must grow first.
    #[cold]
    pub fn take_ids(&self) -> UnusedIds {
        let count = (self.capacity() / 64).clamp(1, 256);
        let first = self.taken.0.fetch_add(count, Ordering::Relaxed);
        // A page takes long to touch for the first time, so that is done while the other threads are still short of it.
        let [page, next] = [first, first + count].map(|id| (id * size_of::<Item<K, V>>() + HUGE_PAGE / 8) / HUGE_PAGE);
        if let Some(item) = self.items.get(next * HUGE_PAGE / size_of::<Item<K, V>>() + 1).filter(|_| next > page) {
            memory::touch(std::slice::from_ref(item));
        }
        UnusedIds(first.min(self.capacity()) as Id..(first + count).min(self.capacity()) as Id)
    }
}

/// Ids of one shelf that only their holder may fill.
#[derive(Default)]
pub(super) struct UnusedIds(Range<Id>);

impl UnusedIds {
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.0.len()
    }
}

/// A shelf as the loops over it want it, in registers.
pub(super) struct View<'a, K, V> {
    items: &'a [Item<K, V>],
    buckets: &'a [Bucket],
    /// Of a bucket's number.
    bits: u32,
    /// The bits of a slot that hold an id.
    id_mask: u32,
}

impl<'a, K: Key, V> View<'a, K, V> {
    #[inline(always)]
    pub fn item(&self, id: Id) -> &'a Item<K, V> {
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
        let first = bucket.0[matches.trailing_zeros() as usize % 8].load(Ordering::Acquire);
        std::hint::select_unpredictable(matches == 0, 0, first & self.id_mask)
    }

    /// The id of a square that is not empty. If it is new, it gets the first of the `unused` ids.
    ///
    /// Those are from this shelf, and there is at least one.
    #[inline(always)]
    pub fn find_or_add<S: Simd>(&self, simd: S, key: &K, hash: u32, UnusedIds(unused): &mut UnusedIds) -> Id {
        let (mut index, mut tag) = self.place(hash);
        loop {
            let (bucket, slots) = (&self.buckets[index], self.buckets[index].load(simd));
            for slot in set_bits((slots & !self.id_mask).simd_eq(tag).to_bitmask()) {
                let id = bucket.0[slot % 8].load(Ordering::Acquire) & self.id_mask;
                if self.item(id).key() == key {
                    return id;
                }
            }
            let Some(slot) = bucket.first_empty(slots) else {
                (index, tag) = self.spill(index);
                continue;
            };
            let (id, cell) = (unused.start, self.item(unused.start).key.get());
            // SAFETY: the id was handed to this thread alone, and is not published yet.
            unsafe { cell.write(*key) };
            if slot.compare_exchange(0, tag | id, Ordering::Release, Ordering::Relaxed).is_ok() {
                unused.start += 1;
                return id;
            }
            // SAFETY: likewise.
            unsafe { cell.write(K::default()) };
        }
    }
}
