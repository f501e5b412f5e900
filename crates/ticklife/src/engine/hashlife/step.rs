//! Gosper's recursion, a batch of nodes at a time and with no stack.
//!
//! A node's future comes from two rounds on the level below: nine overlapping squares are advanced through the first
//! half of the time, and the four squares that their centres make through the second. Done node by node, every
//! look-up would wait for the one before. Here a level takes a batch of nodes through each round together, and hands
//! all the squares that they need, and nobody has asked for yet, to the level below as that level's queue.
//!
//! Any number of generations takes one descent. A level whose bit of the number is 1 makes a full first round, and
//! one whose bit is 0 skips it. The second round is partial, and leaves the lower bits to the levels below.

use fearless_simd::Simd;
use num_bigint::BigUint;

use super::base::Base;
use super::collect::Root;
use super::scratch::Scratch;
use super::shelf::UNKNOWN;
use super::store::{Span, Stage, Store};
use crate::Error;
use crate::bitmap::set_bits;
use crate::engine::Watch;
use crate::memory::prefetch;
use crate::pattern::{Id, Quad};

/// The future of a node that is in its level's queue.
pub(super) const PENDING: Id = UNKNOWN - 1;
/// The most nodes in a batch: enough to overlap the cache misses, and few enough to stay in the cache.
const BATCH: usize = 160;

/// Replaces `root` with its centre `generations` later, which is less than a quarter of its side.
pub(crate) struct Step<'a, L> {
    pub(super) store: &'a mut Store<L>,
    pub(super) root: &'a mut Root,
    pub generations: &'a BigUint,
    pub odd: bool,
    pub memory: usize,
    pub watch: &'a Watch<'a>,
    pub(super) scratch: Lists<L>,
}

#[derive(Default)]
pub(super) struct Lists<L> {
    quads: Scratch<Quad>,
    leaves: Scratch<L>,
    ids: Scratch<Id>,
}

impl<L: Base> Step<'_, L> {
    /// `future` gives the middle of four leaves after some generations.
    #[inline(always)]
    pub fn descend<S: Simd>(mut self, simd: S, mut future: impl FnMut([&L; 4], usize) -> L) -> Result<(), Error> {
        let lowest_bit = self.generations.trailing_zeros().unwrap_or(u64::MAX);
        let mut level = self.root.level;
        self.request(level, Span::Partial, &[self.root.id]);
        for turn in 0usize.. {
            if let Err(cause) = self.make_way(turn) {
                self.abandon();
                return Err(cause);
            }
            let task = &self.store.tier(level).task;
            match task.stage {
                _ if task.queue.is_empty() && level == self.root.level => break,
                _ if task.queue.is_empty() => level += 1,
                _ if level == L::FIRST_TIER => self.run_leaves(simd, &mut future),
                Stage::Start if task.span == Span::Partial && lowest_bit >= level as u64 - 2 => {
                    self.stand_still(simd, level)
                }
                Stage::Start if task.span == Span::Partial && !self.generations.bit(level as u64 - 3) => {
                    self.skip_first_half(simd, level);
                    level -= 1;
                }
                Stage::Start => {
                    self.start_first_half(simd, level);
                    level -= 1;
                }
                Stage::AfterFirstHalf => {
                    self.fetch_awaited(level, Span::Full);
                    self.start_second_half(simd, level);
                    level -= 1;
                }
                Stage::AfterSecondHalf => {
                    self.fetch_awaited(level, task.span);
                    let Lists { quads, ids, .. } = &mut self.scratch;
                    quads.set_len(ids.len() / 4).copy_from_slice(ids.as_chunks().0);
                    self.store.join(simd, level - 1, quads, ids);
                    self.finish_batch(level);
                }
            }
        }
        *self.root = Root { level: level - 1, id: self.store.tier(level).partial[self.root.id as usize] };
        Ok(())
    }

    /// Between stages every id in use is in a task, so this is where to collect garbage, or to stop.
    #[inline(always)]
    fn make_way(&mut self, turn: usize) -> Result<(), Error> {
        if self.store.bytes > self.memory {
            self.store.collect(self.root, self.memory / 2);
            // Any fuller, and there would be more collecting than work.
            if self.store.bytes > self.memory / 4 * 3 {
                return Err(Error::OutOfMemory);
            }
        }
        if turn.is_multiple_of(256) { self.watch.check() } else { Ok(()) }
    }

    /// Drops the tasks. What they have found stays known.
    fn abandon(&mut self) {
        for tier in &mut self.store.tiers {
            let task = std::mem::take(&mut tier.task);
            task.queue.iter().for_each(|&id| *tier.futures(task.span).0.of(id) = UNKNOWN);
        }
    }

    /// Makes a level's task of those nodes whose future is not known, each once.
    #[inline(always)]
    fn request(&mut self, level: usize, span: Span, ids: &[Id]) {
        let (mut futures, task) = self.store.tier_mut(level).futures(span);
        let (queue, mut count) = (task.queue.set_len(ids.len()), 0);
        for ids in ids.chunks(64) {
            // Most are known. Reading them all before any is written lets the reads overlap.
            let mut unknown = 0;
            for &id in ids.iter().rev() {
                unknown = 2 * unknown + u64::from(*futures.of(id) == UNKNOWN);
            }
            for index in set_bits(unknown) {
                queue[count] = ids[index];
                count += usize::from(std::mem::replace(futures.of(ids[index]), PENDING) == UNKNOWN);
            }
        }
        task.queue.set_len(count);
        task.span = span;
    }

    /// Has a level's batch wait for the futures of `parts`.
    #[inline(always)]
    fn await_parts(&mut self, level: usize, span: Span, parts: Scratch<Id>, then: Stage) {
        self.request(level - 1, span, &parts);
        let task = &mut self.store.tier_mut(level).task;
        (task.parts, task.stage) = (parts, then);
    }

    /// Puts the futures that a level's batch waited for in the scratch ids.
    #[inline(always)]
    fn fetch_awaited(&mut self, level: usize, span: Span) {
        let [below, tier] = &mut self.store.tiers[level - 1 - L::FIRST_TIER..=level - L::FIRST_TIER] else {
            unreachable!()
        };
        let (mut futures, _) = below.futures(span);
        for (future, &id) in self.scratch.ids.set_len(tier.task.parts.len()).iter_mut().zip(&tier.task.parts[..]) {
            *future = *futures.of(id);
        }
        tier.task.parts.set_len(0);
    }

    /// Takes the scratch ids as the futures of a level's batch.
    #[inline(always)]
    fn finish_batch(&mut self, level: usize) {
        let tier = self.store.tier_mut(level);
        let (mut futures, task) = tier.futures(tier.task.span);
        let waiting = task.queue.len() - self.scratch.ids.len();
        for (&id, &future) in task.queue[waiting..].iter().zip(&self.scratch.ids[..]) {
            *futures.of(id) = future;
        }
        task.queue.set_len(waiting);
        task.stage = Stage::Start;
    }

    #[inline(always)]
    fn start_first_half<S: Simd>(&mut self, simd: S, level: usize) {
        let mut parts = std::mem::take(&mut self.store.tier_mut(level).task.parts);
        let (tier, below) = (self.store.tier(level), self.store.tier(level - 1));
        let batch = batch_of(&tier.task.queue);
        for &id in batch {
            for quarter in tier.quad(id) {
                prefetch(&below.shelf.items, quarter as usize);
            }
        }
        parts.set_len(9 * batch.len());
        let quads = self.scratch.quads.set_len(5 * batch.len());
        // The four squares at the corners are the node's own quarters, and need no look-up.
        for ((&id, quads), parts) in batch.iter().zip(quads.as_chunks_mut().0).zip(parts.as_chunks_mut::<9>().0) {
            let quarters = tier.quad(id);
            let [_, north, _, west, middle, east, _, south, _] = nine_squares(below.quads(quarters));
            *quads = [north, west, middle, east, south];
            [parts[0], parts[2], parts[6], parts[8]] = quarters;
        }
        self.store.join(simd, level - 1, quads, &mut self.scratch.ids);
        for (parts, &joined) in parts.as_chunks_mut::<9>().0.iter_mut().zip(self.scratch.ids.as_chunks::<5>().0) {
            [parts[1], parts[3], parts[4], parts[5], parts[7]] = joined;
        }
        self.await_parts(level, Span::Full, parts, Stage::AfterFirstHalf);
    }

    /// Takes the centres of the nine squares as they are.
    #[inline(always)]
    fn skip_first_half<S: Simd>(&mut self, simd: S, level: usize) {
        let (tier, below) = (self.store.tier(level), self.store.tier(level - 1));
        let (Lists { quads, ids, .. }, batch) = (&mut self.scratch, batch_of(&tier.task.queue));
        for (squares, &id) in quads.set_len(9 * batch.len()).as_chunks_mut().0.iter_mut().zip(batch) {
            *squares = nine_squares(below.quads(tier.quad(id)));
        }
        self.store.centres(simd, level - 2, quads, ids);
        self.start_second_half(simd, level);
    }

    /// The scratch ids are nine centres for each node of the batch.
    #[inline(always)]
    fn start_second_half<S: Simd>(&mut self, simd: S, level: usize) {
        let (centres, _) = self.scratch.ids.as_chunks::<9>();
        let quads = self.scratch.quads.set_len(4 * centres.len());
        for (quads, &[a, b, c, d, e, f, g, h, i]) in quads.as_chunks_mut().0.iter_mut().zip(centres) {
            *quads = [[a, b, d, e], [b, c, e, f], [d, e, g, h], [e, f, h, i]];
        }
        let task = &mut self.store.tier_mut(level).task;
        let (mut parts, span) = (std::mem::take(&mut task.parts), task.span);
        self.store.join(simd, level - 1, quads, &mut parts);
        self.await_parts(level, span, parts, Stage::AfterSecondHalf);
    }

    /// After no generations, a node's future is its centre.
    #[inline(always)]
    fn stand_still<S: Simd>(&mut self, simd: S, level: usize) {
        let (tier, Lists { quads, ids, .. }) = (self.store.tier(level), &mut self.scratch);
        let batch = batch_of(&tier.task.queue);
        for (quad, &id) in quads.set_len(batch.len()).iter_mut().zip(batch) {
            *quad = tier.quad(id);
        }
        self.store.centres(simd, level - 1, quads, ids);
        self.finish_batch(level);
    }

    #[inline(always)]
    fn run_leaves<S: Simd>(&mut self, simd: S, future_of: &mut impl FnMut([&L; 4], usize) -> L) {
        let (tier, leaves, full) = (self.store.tier(L::FIRST_TIER), &self.store.leaves.items[..], 1 << (L::LEVEL - 1));
        let generations = match tier.task.span {
            Span::Full => full,
            Span::Partial => self.generations.iter_u32_digits().next().unwrap_or(0) as usize % full,
        };
        let batch = batch_of(&tier.task.queue);
        batch.iter().flat_map(|&id| tier.quad(id)).for_each(|leaf| prefetch(leaves, leaf as usize));
        let futures = self.scratch.leaves.set_len(batch.len());
        for (future, &id) in futures.iter_mut().zip(batch) {
            let (leaf, [nw, ne, sw, se]) = (|id: Id| &leaves[id as usize], tier.quad(id));
            *future = future_of([leaf(nw), leaf(ne), leaf(sw), leaf(se)], generations);
        }
        self.store.add_leaves(simd, futures, &mut self.scratch.ids);
        self.finish_batch(L::FIRST_TIER);
    }
}

#[inline(always)]
fn batch_of(queue: &[Id]) -> &[Id] {
    &queue[queue.len().saturating_sub(BATCH)..]
}

/// The nine overlapping squares of half a node's side, in reading order, from its quarters' quarters.
#[inline(always)]
fn nine_squares([nw, ne, sw, se]: [Quad; 4]) -> [Quad; 9] {
    let beside = |west: Quad, east: Quad| [west[1], east[0], west[3], east[2]];
    let above = |north: Quad, south: Quad| [north[2], north[3], south[0], south[1]];
    [nw, beside(nw, ne), ne, above(nw, sw), [nw[3], ne[2], sw[1], se[0]], above(ne, se), sw, beside(sw, se), se]
}
