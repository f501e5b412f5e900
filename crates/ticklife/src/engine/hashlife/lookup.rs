//! Finding many squares in a node table at once.
//!
//! A look-up is two cache misses, the second dependent on the first, and a dependent miss costs over ten times as
//! much as one that overlaps others. So each stage is done for a whole batch before the next. Whether a square is
//! empty or new cannot be predicted, so those are sorted out with no branch.

use std::sync::atomic::Ordering;

use bytemuck::Zeroable;
use fearless_simd::Simd;

use super::buffer::Buffer;
use super::node::{PENDING, SquareKey};
use super::table::{NodeTable, PaddedCounter, TableView, UnusedIds};
use crate::pattern::Id;

/// The table of this level must grow. The batch can then be tried again.
pub(super) struct TableFull(pub usize);

#[derive(Clone, Copy, Default)]
pub(super) struct Probe<K> {
    key: K,
    hash: u32,
    /// Where its answer goes.
    place: u32,
    guess: Id,
    /// This field is not about its own probe. Across the batch, it lists the probes whose guesses were not enough.
    unsettled: u32,
}

pub(super) struct BatchLookup<'a, K: SquareKey, V> {
    pub view: TableView<'a, K, V>,
    table: &'a NodeTable<K, V>,
    level: usize,
    probes: &'a mut [Probe<K>],
    count: usize,
    unused: &'a mut UnusedIds,
    bytes: &'a PaddedCounter,
}

impl<'a, K: SquareKey, V: Zeroable + Send + Sync> BatchLookup<'a, K, V> {
    /// Starts a batch of at most `most` squares. New ones get `unused` ids, and are added to `bytes`.
    #[inline(always)]
    pub fn new(
        (table, level, bytes): (&'a NodeTable<K, V>, usize, &'a PaddedCounter),
        most: usize,
        probes: &'a mut Buffer<Probe<K>>,
        unused: &'a mut UnusedIds,
    ) -> Self {
        Self { view: table.view(), table, level, probes: probes.set_len(most), count: 0, unused, bytes }
    }

    /// Adds a square to the batch, unless it is empty.
    #[inline(always)]
    pub fn ask(&mut self, key: K, place: usize) {
        let probe = &mut self.probes[self.count];
        (probe.key, probe.place) = (key, place as u32);
        self.count += usize::from(key != K::default());
    }

    /// Puts what `answer` gives for each square at its place in `answers`. If that is no id, or the square is not
    /// found at once, `late` gets that entry, its place and the square's id.
    #[inline(always)]
    pub fn finish<S: Simd>(
        self,
        simd: S,
        answers: &mut [Id],
        answer: impl Fn(Id, &V) -> Id,
        mut late: impl FnMut(&mut Id, u32, Id),
    ) -> Result<(), TableFull> {
        let (view, probes) = (self.view, &mut self.probes[..self.count]);
        for probe in probes.iter_mut() {
            probe.hash = probe.key.hash();
            view.prefetch_bucket(probe.hash);
        }
        for probe in probes.iter_mut() {
            probe.guess = view.guess(simd, probe.hash);
            view.prefetch_item(probe.guess);
        }
        let mut unsettled = 0;
        for index in 0..probes.len() {
            let probe = &probes[index];
            let item = view.item(probe.guess);
            let answer = answer(probe.guess, &item.value);
            answers[probe.place as usize] = answer;
            let is_unsettled = (item.key_with(simd) != probe.key) | (answer >= PENDING);
            probes[unsettled].unsettled = index as u32;
            unsettled += usize::from(is_unsettled);
        }
        for probe in probes[..unsettled].iter().map(|entry| &probes[entry.unsettled as usize]) {
            if self.unused.count() == 0 {
                *self.unused =
                    Some(self.table.take_ids()).filter(|ids| ids.count() > 0).ok_or(TableFull(self.level))?;
                self.bytes.0.fetch_add(self.unused.count() * NodeTable::<K, V>::ITEM_BYTES, Ordering::Relaxed);
            }
            late(
                &mut answers[probe.place as usize],
                probe.place,
                view.find_or_add(simd, &probe.key, probe.hash, self.unused),
            );
        }
        Ok(())
    }

    /// Sets `ids` to the id of each of the keys.
    #[inline(always)]
    pub fn ids_of<S: Simd>(
        mut self,
        simd: S,
        keys: impl Iterator<Item = K>,
        ids: &mut Buffer<Id>,
    ) -> Result<(), TableFull> {
        for (place, (key, id)) in keys.zip(ids.set_len(self.probes.len())).enumerate() {
            self.ask(key, place);
            *id = 0;
        }
        self.finish(simd, ids, |id, _| id, |entry, _, id| *entry = id)
    }
}
