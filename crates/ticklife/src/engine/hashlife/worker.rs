//! One thread's part in a step.
//!
//! Each worker has a stack of tasks, and marks the nodes that it queues so that the others leave them alone. A worker
//! that makes a long queue while another has nothing to do offers half of it. One that waits too long for a future
//! queues that node itself. So the first worker, which has the root, would finish whatever became of the others.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use fearless_simd::Simd;
use num_bigint::BigUint;
use web_time::Instant;

use super::collect::Root;
use super::exchange::WorkExchange;
use super::leaves::{LeafBatch, LeafSquare};
use super::lookup::TableFull;
use super::node::{PENDING, UNKNOWN};
use super::store::{FutureSpan, NodeStore};
use super::task::{Scratch, Stage, Task};
use crate::Error;
use crate::rule::Phase;
use crate::simd::dispatch;
use crate::stop_check::StopCheck;

/// After this long a worker does the awaited work itself, or, if it awaits nothing, sleeps between its looks for some.
const LONGEST_WAIT: Duration = Duration::from_micros(200);

/// Why a worker stopped all the workers before the step was done.
pub(super) enum PauseReason {
    TableFull(TableFull),
    /// The store is over its limit on memory.
    OverMemoryLimit,
    OutOfStages,
    Stopped(Error),
}

/// What the workers of one step have in common, until one of them pauses or the first has finished.
pub(super) struct SharedState<'a, L: LeafSquare> {
    pub kernel: &'a L::Kernel,
    pub store: &'a NodeStore<L>,
    pub exchange: &'a WorkExchange,
    pub generations: &'a BigUint,
    pub phase: Phase,
    pub memory: usize,
    pub stop_check: &'a StopCheck<'a>,
    /// The most stages that a worker may run.
    pub most_stages: usize,
    pub is_over: AtomicBool,
}

/// The state of one thread. It is aligned so that no two threads write to the same cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Worker<L> {
    /// Each is on a lower level than the one before. Those past `depth` are kept only for their lists.
    tasks: Vec<Task>,
    depth: usize,
    pub scratch: Scratch<L>,
    pub pause: Option<PauseReason>,
    pub tally: BatchTally,
}

/// The stages that a worker has run since this was reset, and the sum of the sizes of their batches.
#[derive(Clone, Copy, Default)]
pub(super) struct BatchTally {
    pub stages: usize,
    pub nodes: usize,
}

impl<L: LeafSquare> Worker<L> {
    pub fn tasks(&mut self) -> &mut [Task] {
        &mut self.tasks[..self.depth]
    }

    /// Starts on the partial future of a root.
    pub fn start(&mut self, root: Root) {
        let task = self.next_task();
        (task.level, task.span, task.queue.set_len(1)[0]) = (root.level, FutureSpan::Partial, root.id);
        self.depth += 1;
    }

    /// Drops its tasks, and any that is on offer. What they have found stays known.
    pub fn abandon(&mut self, store: &NodeStore<L>, exchange: &WorkExchange) {
        self.depth += usize::from(exchange.take(usize::MAX, self.next_task()));
        for task in self.tasks() {
            let futures = store.on_level(task.level).futures(task.span);
            task.queue.iter().for_each(|&id| futures.of(id).release());
            *task = Task::default();
        }
        self.depth = 0;
    }

    /// Gives up what a collection of garbage has made void, and the lists that are not in use.
    pub fn tidy(&mut self) {
        self.scratch.lookups.forget_ids();
        self.tasks.truncate(self.depth);
    }

    #[inline(always)]
    fn next_task(&mut self) -> &mut Task {
        if self.tasks.len() <= self.depth {
            self.tasks.push(Task::default());
        }
        &mut self.tasks[self.depth]
    }

    /// Queues the futures that the last task awaits, and nobody else has.
    #[inline(always)]
    fn descend(&mut self, shared: &SharedState<L>) {
        self.next_task();
        let [.., above, task] = &mut self.tasks[..=self.depth] else { return };
        task.claim(shared.store, above);
        shared.exchange.share(task);
        self.depth += usize::from(!task.queue.is_empty());
    }

    /// Waits until there is something to do: the last task's next stage, or an offer from below it.
    fn wait(&mut self, shared: &SharedState<L>) {
        let awaited = self.tasks().last().map(|task| (task.level - 1, task.awaited_span(), task.awaited[0].id));
        let (start, highest) = (Instant::now(), awaited.map_or(usize::MAX, |(level, ..)| level));
        while !shared.is_over.load(Relaxed) {
            if shared.exchange.take(highest, self.next_task()) {
                self.depth += 1;
                return;
            }
            let futures = awaited.map(|(level, span, id)| (shared.store.on_level(level).futures(span), id));
            match futures.map(|(futures, id)| (futures.of(id).get(), futures)) {
                Some((..PENDING, _)) => return shared.exchange.stop_asking(),
                Some((future, futures)) if future == UNKNOWN || start.elapsed() > LONGEST_WAIT => {
                    self.tasks[self.depth - 1].awaited.iter().for_each(|awaited| futures.of(awaited.id).release());
                    shared.exchange.stop_asking();
                    return self.descend(shared);
                }
                None if start.elapsed() > LONGEST_WAIT => std::thread::sleep(LONGEST_WAIT / 2),
                _ => std::hint::spin_loop(),
            }
            shared.exchange.ask(highest);
        }
    }
}

/// Stops every other worker when dropped, so that a panic cannot leave them waiting.
struct StopOthers<'a>(&'a AtomicBool);

impl Drop for StopOthers<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}

impl<L: LeafSquare> Worker<L> {
    /// Runs stages until the root's future is known, or until any worker must pause.
    pub fn work(&mut self, shared: &SharedState<L>, has_root: bool) {
        let _stop_others = StopOthers(&shared.is_over);
        dispatch!(L::simd_level(shared.kernel), simd => self.run_stages(simd, shared, has_root));
    }

    #[inline(always)]
    fn run_stages<S: Simd>(&mut self, simd: S, shared: &SharedState<L>, has_root: bool) {
        let run_leaves = |batch: LeafBatch<L>| L::run(shared.kernel, shared.phase, batch);
        let mut stages = 0;
        self.pause = loop {
            stages += 1;
            if shared.is_over.load(Relaxed) || has_root && self.depth == 0 {
                break None;
            } else if stages > shared.most_stages {
                break Some(PauseReason::OutOfStages);
            } else if let Some(Err(cause)) = (stages % 64 == 0).then(|| shared.stop_check.check()) {
                break Some(PauseReason::Stopped(cause));
            }
            let Some(task) = self.tasks[..self.depth].last_mut() else {
                self.wait(shared);
                continue;
            };
            self.tally = BatchTally {
                stages: self.tally.stages.saturating_add(1),
                nodes: self.tally.nodes.saturating_add(task.batch().len()),
            };
            if task.stage != Stage::Start && !task.gather(shared.store) {
                self.wait(shared);
                continue;
            } else if let Err(full) = self.scratch.advance(simd, shared.store, task, shared.generations, &run_leaves) {
                break Some(PauseReason::TableFull(full));
            } else if task.queue.is_empty() {
                self.depth -= 1;
            } else if !task.awaited.is_empty() {
                self.descend(shared);
            }
            // Before a stage was through, a collection would free what it had made so far, again and again.
            if shared.store.bytes() > shared.memory {
                break Some(PauseReason::OverMemoryLimit);
            }
        };
    }
}
