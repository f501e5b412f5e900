//! One thread's part in a step.
//!
//! Each worker has a stack of tasks, and marks the nodes that it queues so that the others leave them alone. A worker
//! that makes a long queue while another has nothing to do offers half of it. One that waits too long for a future
//! queues that node itself. So the first worker, which has the root, would finish whatever became of the others.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use fearless_simd::Simd;
use num_bigint::BigUint;

use super::base::Base;
use super::collect::Root;
use super::exchange::Exchange;
use super::lookup::Full;
use super::node::{PENDING, UNKNOWN};
use super::store::{Span, Store};
use super::task::{Desk, Stage, Task};
use crate::Error;
use crate::engine::Watch;

/// After this long a worker does the awaited work itself, or, if it awaits nothing, sleeps between its looks for some.
const PATIENCE: Duration = Duration::from_micros(200);

/// Why a worker ended a shift before the step was done.
pub(super) enum Pause {
    Full(Full),
    /// The store is over its limit on memory.
    Crowded,
    OutOfTurns,
    Stopped(Error),
}

/// What the workers of one step have in common, until one of them pauses or the first has finished.
pub(super) struct Shift<'a, L> {
    pub store: &'a Store<L>,
    pub exchange: &'a Exchange,
    pub generations: &'a BigUint,
    pub odd: bool,
    pub memory: usize,
    pub watch: &'a Watch<'a>,
    /// The most stages that a worker may run.
    pub turns: usize,
    pub is_over: AtomicBool,
}

/// Each has cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Worker<L> {
    /// Each is on a lower level than the one before. Those past `depth` are kept only for their lists.
    tasks: Vec<Task>,
    depth: usize,
    pub desk: Desk<L>,
    pub pause: Option<Pause>,
}

impl<L: Base> Worker<L> {
    pub fn tasks(&mut self) -> &mut [Task] {
        &mut self.tasks[..self.depth]
    }

    /// Starts on the partial future of a root.
    pub fn start(&mut self, root: Root) {
        let task = self.next_task();
        (task.level, task.span, task.queue.set_len(1)[0]) = (root.level, Span::Partial, root.id);
        self.depth += 1;
    }

    /// Drops its tasks, and any that is on offer. What they have found stays known.
    pub fn abandon(&mut self, store: &Store<L>, exchange: &Exchange) {
        self.depth += usize::from(exchange.take(usize::MAX, self.next_task()));
        for task in self.tasks() {
            let futures = store.tier(task.level).futures(task.span);
            task.queue.iter().for_each(|&id| futures.of(id).release());
            *task = Task::default();
        }
        self.depth = 0;
    }

    /// Gives up what a collection of garbage has made void, and the lists that are not in use.
    pub fn tidy(&mut self) {
        self.desk.finder.forget_ids();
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
    fn descend(&mut self, shift: &Shift<L>) {
        self.next_task();
        let [.., above, task] = &mut self.tasks[..=self.depth] else { return };
        task.claim(shift.store, above);
        shift.exchange.share(task);
        self.depth += usize::from(!task.queue.is_empty());
    }

    /// Waits until there is something to do: the last task's next stage, or an offer from below it.
    fn wait(&mut self, shift: &Shift<L>) {
        let awaited = self.tasks().last().map(|task| (task.level - 1, task.awaited_span(), task.awaited[0].id));
        let (start, highest) = (Instant::now(), awaited.map_or(usize::MAX, |(level, ..)| level));
        while !shift.is_over.load(Relaxed) {
            if shift.exchange.take(highest, self.next_task()) {
                self.depth += 1;
                return;
            }
            let futures = awaited.map(|(level, span, id)| (shift.store.tier(level).futures(span), id));
            match futures.map(|(futures, id)| (futures.of(id).get(), futures)) {
                Some((..PENDING, _)) => return shift.exchange.stop_asking(),
                Some((future, futures)) if future == UNKNOWN || start.elapsed() > PATIENCE => {
                    self.tasks[self.depth - 1].awaited.iter().for_each(|awaited| futures.of(awaited.id).release());
                    shift.exchange.stop_asking();
                    return self.descend(shift);
                }
                None if start.elapsed() > PATIENCE => std::thread::sleep(PATIENCE / 2),
                _ => std::hint::spin_loop(),
            }
            shift.exchange.ask(highest);
        }
    }
}

/// A worker on a shift. When it ends, even by a panic, the shift is over for all.
pub(crate) struct Stint<'a, L> {
    pub(super) worker: &'a mut Worker<L>,
    pub(super) shift: &'a Shift<'a, L>,
    pub(super) has_root: bool,
}

impl<L> Drop for Stint<'_, L> {
    fn drop(&mut self) {
        self.shift.is_over.store(true, Relaxed);
    }
}

impl<L: Base> Stint<'_, L> {
    pub fn is_odd(&self) -> bool {
        self.shift.odd
    }

    /// `future_of` gives the middle of four leaves after some generations.
    #[inline(always)]
    pub fn work<S: Simd>(self, simd: S, mut future_of: impl FnMut([&L; 4], usize) -> L) {
        let (worker, shift, mut turn) = (&mut *self.worker, self.shift, 0);
        worker.pause = loop {
            turn += 1;
            if shift.is_over.load(Relaxed) || self.has_root && worker.depth == 0 {
                break None;
            } else if turn > shift.turns {
                break Some(Pause::OutOfTurns);
            } else if let Some(Err(cause)) = (turn % 256 == 1).then(|| shift.watch.check()) {
                break Some(Pause::Stopped(cause));
            }
            let Some(task) = worker.tasks[..worker.depth].last_mut() else {
                worker.wait(shift);
                continue;
            };
            if task.stage != Stage::Start && !task.gather(shift.store) {
                worker.wait(shift);
                continue;
            } else if let Err(full) = worker.desk.advance(simd, shift.store, task, shift.generations, &mut future_of) {
                break Some(Pause::Full(full));
            } else if task.queue.is_empty() {
                worker.depth -= 1;
            } else if !task.awaited.is_empty() {
                worker.descend(shift);
            }
            // Before a stage was through, a collection would free what it had made so far, again and again.
            if shift.store.bytes() > shift.memory {
                break Some(Pause::Crowded);
            }
        };
    }
}
