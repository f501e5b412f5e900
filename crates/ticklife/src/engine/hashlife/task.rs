//! Gosper's recursion, a batch of nodes at a time.
//!
//! A node's future comes from two rounds on the level below: nine overlapping squares are advanced through the first
//! half of the time, and the four squares that their centres make through the second. Done node by node, every
//! look-up would wait for the one before. Here a task takes a batch of nodes through each round together, and the
//! squares whose futures they still need become the queue of a task on the level below.
//!
//! Any number of generations takes one descent. A level whose bit of the number is 1 makes a full first round, and
//! one whose bit is 0 skips it. The second round is partial, and leaves the lower bits to the levels below.
//!
//! A stage that finds a node table full leaves its task as it was.

use std::mem::swap;

use fearless_simd::Simd;
use num_bigint::BigUint;

use super::buffer::Buffer;
use super::leaves::{LeafBatch, LeafSquare};
use super::lookup::{BatchLookup, TableFull};
use super::node::{Future, PENDING, UNKNOWN};
use super::store::{FutureSpan, LookupBuffers, NodeStore};
use crate::pattern::{Id, Quad};

/// The most nodes in a batch: enough to overlap the cache misses, and few enough to stay in the cache.
const BATCH: usize = 160;

/// Nodes of one level whose futures are being worked out.
#[derive(Default)]
pub(super) struct Task {
    pub level: usize,
    pub span: FutureSpan,
    /// The batch in hand is at the end.
    pub queue: Buffer<Id>,
    pub stage: Stage,
    /// What the present round gives, two levels below: nine or four for each node of the batch.
    pub centres: Buffer<Id>,
    /// The centres that are still missing.
    pub awaited: Buffer<AwaitedFuture>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Stage {
    #[default]
    Start,
    FirstHalf,
    SecondHalf,
}

/// A place among a task's centres, and the square of the level below whose future goes there.
#[derive(Clone, Copy, Default)]
pub(super) struct AwaitedFuture {
    place: u32,
    pub id: Id,
}

impl Task {
    /// The span of the futures that the present round needs.
    #[inline(always)]
    pub fn awaited_span(&self) -> FutureSpan {
        if self.stage == Stage::FirstHalf { FutureSpan::Full } else { self.span }
    }

    /// Fills in the awaited futures that are known, and says whether that was all of them.
    #[inline(always)]
    pub fn gather<L: LeafSquare>(&mut self, store: &NodeStore<L>) -> bool {
        let (futures, mut left) = (store.on_level(self.level - 1).futures(self.awaited_span()), 0);
        let (awaited, centres) = (&mut self.awaited[..], &mut self.centres[..]);
        for index in 0..awaited.len() {
            let future = futures.of(awaited[index].id).get();
            centres[awaited[index].place as usize] = future;
            if future >= PENDING {
                (awaited[left], left) = (awaited[index], left + 1);
            }
        }
        self.awaited.set_len(left).is_empty()
    }

    /// Becomes the task of finding those futures that `above` awaits and nobody has queued, each once.
    #[inline(always)]
    pub fn claim<L: LeafSquare>(&mut self, store: &NodeStore<L>, above: &Self) {
        (self.level, self.span) = (above.level - 1, above.awaited_span());
        let (futures, queue, mut count) =
            (store.on_level(self.level).futures(self.span), self.queue.set_len(above.awaited.len()), 0);
        let spare = bytemuck::Zeroable::zeroed();
        for &AwaitedFuture { id, .. } in &above.awaited[..] {
            let is_unknown = futures.of(id).get() == UNKNOWN;
            std::hint::select_unpredictable(is_unknown, futures.of(id), &spare).set(PENDING);
            queue[count] = id;
            count += usize::from(is_unknown);
        }
        self.queue.set_len(count);
    }

    #[inline(always)]
    pub fn batch(&self) -> &[Id] {
        &self.queue[self.queue.len().saturating_sub(BATCH)..]
    }
}

/// The lists that one thread fills anew for every stage.
#[derive(Default)]
pub(super) struct Scratch<L> {
    pub lookups: LookupBuffers<L>,
    quads: Buffer<Quad>,
    leaves: Buffer<L>,
    ids: Buffer<Id>,
    awaited: Buffer<AwaitedFuture>,
}

impl<L: LeafSquare> Scratch<L> {
    /// Takes the batch of a task that awaits nothing through its next stage, in a step of `generations`.
    ///
    /// `run_leaves` works out the futures of the lowest nodes. It is not inlined, so that all this is compiled once
    /// for each instruction set, and not again for each circuit.
    #[inline(always)]
    pub fn advance<S: Simd>(
        &mut self,
        simd: S,
        store: &NodeStore<L>,
        task: &mut Task,
        generations: &BigUint,
        run_leaves: &dyn Fn(LeafBatch<L>),
    ) -> Result<(), TableFull> {
        let level = task.level as u64;
        match (task.stage, task.span) {
            _ if task.level == L::LOWEST_NODE_LEVEL => self.run_lowest(simd, store, task, generations, run_leaves),
            (Stage::Start, FutureSpan::Partial) if generations.trailing_zeros().is_none_or(|bit| bit >= level - 2) => {
                self.stand_still(simd, store, task)
            }
            (Stage::Start, FutureSpan::Partial) if !generations.bit(level - 3) => {
                self.skip_first_half(simd, store, task)
            }
            (Stage::Start, _) => self.start_first_half(simd, store, task),
            (Stage::FirstHalf, _) => self.start_second_half(simd, store, task),
            (Stage::SecondHalf, _) => {
                let quads = task.centres.as_chunks().0;
                self.lookups.nodes(store, task.level - 1, quads.len()).ids_of(
                    simd,
                    quads.iter().copied(),
                    &mut self.ids,
                )?;
                self.finish_batch(store, task);
                Ok(())
            }
        }
    }

    #[inline(always)]
    fn start_first_half<S: Simd>(&mut self, simd: S, store: &NodeStore<L>, task: &mut Task) -> Result<(), TableFull> {
        let (batch, nodes) = (task.batch(), store.on_level(task.level).table.view());
        let mut lookup = self.lookups.nodes(store, task.level - 1, 5 * batch.len());
        batch.iter().flat_map(|&id| nodes.item(id).key()).for_each(|quarter| lookup.view.prefetch_item(quarter));
        let (centres, awaited, mut count) =
            (self.ids.set_len(9 * batch.len()), self.awaited.set_len(9 * batch.len()), 0);
        for ((&id, centres), first) in batch.iter().zip(centres.as_chunks_mut::<9>().0).zip((0..).step_by(9)) {
            // The four squares at the corners are the node's own quarters, and need no look-up.
            let (ids, item) = (nodes.item(id).key(), |id: Id| lookup.view.item(id));
            let [nw, ne, sw, se] = [item(ids[0]), item(ids[1]), item(ids[2]), item(ids[3])];
            *centres = [nw.value.get(), 0, ne.value.get(), 0, 0, 0, sw.value.get(), 0, se.value.get()];
            for (place, id) in [(0, ids[0]), (2, ids[1]), (6, ids[2]), (8, ids[3])] {
                awaited[count] = AwaitedFuture { place: (first + place) as u32, id };
                count += usize::from(centres[place] >= PENDING);
            }
            let squares = nine_squares([nw.key_with(simd), ne.key_with(simd), sw.key_with(simd), se.key_with(simd)]);
            lookup.ask(squares[1], first + 1);
            lookup.ask(squares[3], first + 3);
            lookup.ask(squares[4], first + 4);
            lookup.ask(squares[5], first + 5);
            lookup.ask(squares[7], first + 7);
        }
        count += find_futures(simd, lookup, FutureSpan::Full, centres, &mut awaited[count..])?;
        self.begin_round(task, Stage::FirstHalf, count);
        Ok(())
    }

    /// Takes the centres of the nine squares as they are.
    #[inline(always)]
    fn skip_first_half<S: Simd>(&mut self, simd: S, store: &NodeStore<L>, task: &mut Task) -> Result<(), TableFull> {
        let (nodes, below, batch) = (store.on_level(task.level), store.on_level(task.level - 1), task.batch());
        for (squares, &id) in self.quads.set_len(9 * batch.len()).as_chunks_mut().0.iter_mut().zip(batch) {
            let [nw, ne, sw, se] = nodes.quad(id);
            *squares = nine_squares([below.quad(nw), below.quad(ne), below.quad(sw), below.quad(se)]);
        }
        self.lookups.centres(simd, store, task.level - 2, &self.quads, &mut self.ids)?;
        self.begin_round(task, Stage::FirstHalf, 0);
        Ok(())
    }

    #[inline(always)]
    fn start_second_half<S: Simd>(&mut self, simd: S, store: &NodeStore<L>, task: &mut Task) -> Result<(), TableFull> {
        let nines = task.centres.as_chunks::<9>().0;
        let mut lookup = self.lookups.nodes(store, task.level - 1, 4 * nines.len());
        let (centres, awaited) = (self.ids.set_len(4 * nines.len()), self.awaited.set_len(4 * nines.len()));
        for ((&[a, b, c, d, e, f, g, h, i], centres), first) in
            nines.iter().zip(centres.as_chunks_mut().0).zip((0..).step_by(4))
        {
            *centres = [0; 4];
            lookup.ask([a, b, d, e], first);
            lookup.ask([b, c, e, f], first + 1);
            lookup.ask([d, e, g, h], first + 2);
            lookup.ask([e, f, h, i], first + 3);
        }
        let count = find_futures(simd, lookup, task.span, centres, awaited)?;
        self.begin_round(task, Stage::SecondHalf, count);
        Ok(())
    }

    /// After no generations, a node's future is its centre.
    #[inline(always)]
    fn stand_still<S: Simd>(&mut self, simd: S, store: &NodeStore<L>, task: &mut Task) -> Result<(), TableFull> {
        for (quad, &id) in self.quads.set_len(task.batch().len()).iter_mut().zip(task.batch()) {
            *quad = store.on_level(task.level).quad(id);
        }
        self.lookups.centres(simd, store, task.level - 1, &self.quads, &mut self.ids)?;
        self.finish_batch(store, task);
        Ok(())
    }

    #[inline(always)]
    fn run_lowest<S: Simd>(
        &mut self,
        simd: S,
        store: &NodeStore<L>,
        task: &mut Task,
        generations: &BigUint,
        run_leaves: &dyn Fn(LeafBatch<L>),
    ) -> Result<(), TableFull> {
        let (nodes, leaves, full) =
            (store.on_level(L::LOWEST_NODE_LEVEL).table.view(), store.leaves.view(), 1 << (L::LEVEL - 1));
        let generations = match task.span {
            FutureSpan::Full => full,
            FutureSpan::Partial => generations.iter_u32_digits().next().unwrap_or(0) as usize % full,
        };
        let (ids, futures) = (task.batch(), self.leaves.set_len(task.batch().len()));
        run_leaves(LeafBatch { nodes, leaves, ids, generations, futures });
        self.lookups.leaves(store, self.leaves.len()).ids_of(simd, self.leaves.iter().copied(), &mut self.ids)?;
        self.finish_batch(store, task);
        Ok(())
    }

    /// Gives the task the ids as its centres, of which the first `count` awaited ones are missing.
    #[inline(always)]
    fn begin_round(&mut self, task: &mut Task, stage: Stage, count: usize) {
        self.awaited.set_len(count);
        swap(&mut self.ids, &mut task.centres);
        swap(&mut self.awaited, &mut task.awaited);
        task.stage = stage;
    }

    /// Takes the ids as the futures of the task's batch.
    #[inline(always)]
    fn finish_batch(&self, store: &NodeStore<L>, task: &mut Task) {
        let futures = store.on_level(task.level).futures(task.span);
        task.batch().iter().zip(&self.ids[..]).for_each(|(&id, &future)| futures.of(id).set(future));
        task.queue.set_len(task.queue.len() - self.ids.len());
        task.centres.set_len(0);
        task.stage = Stage::Start;
    }
}

/// Puts the futures that come with the squares among the `centres`, and lists the others. Returns how many those are.
#[inline(always)]
fn find_futures<S: Simd>(
    simd: S,
    lookup: BatchLookup<Quad, Future>,
    span: FutureSpan,
    centres: &mut [Id],
    awaited: &mut [AwaitedFuture],
) -> Result<usize, TableFull> {
    let (hidden, mut count) = (if span == FutureSpan::Full { 0 } else { UNKNOWN }, 0);
    let list = |_: &mut Id, place, id| {
        awaited[count] = AwaitedFuture { place, id };
        count += 1;
    };
    lookup.finish(simd, centres, |_, future| future.get() | hidden, list)?;
    Ok(count)
}

/// The nine overlapping squares of half a node's side, in reading order, from its quarters' quarters.
#[inline(always)]
fn nine_squares([nw, ne, sw, se]: [Quad; 4]) -> [Quad; 9] {
    let beside = |west: Quad, east: Quad| [west[1], east[0], west[3], east[2]];
    let above = |north: Quad, south: Quad| [north[2], north[3], south[0], south[1]];
    [nw, beside(nw, ne), ne, above(nw, sw), [nw[3], ne[2], sw[1], se[0]], above(ne, se), sw, beside(sw, se), se]
}
