//! One step of the root. The workers share the nodes, and all pause when a table must grow or garbage be collected.

use num_bigint::BigUint;

use super::HashLife;
use super::collect::Root;
use super::exchange::WorkExchange;
use super::leaves::LeafSquare;
use super::worker::{BatchTally, PauseReason, SharedState, Worker};
use crate::Error;
use crate::stop_check::StopCheck;

/// Threads are worth starting only once the first worker has run this many stages without a pause.
const STAGES_ALONE: usize = if cfg!(test) { 8 } else { 400 };
/// The average batch of those stages must also be this large. With less to do at once, threads only wait for each other.
const SMALLEST_SHARED_BATCH: usize = if cfg!(test) { 1 } else { 32 };
/// Batches shrink as they are shared, and the look-ups in a small batch do not overlap.
const MOST_THREADS: usize = 4;

impl<L: LeafSquare> HashLife<L> {
    /// Replaces the root with its centre `generations` later, which is less than a quarter of its side.
    ///
    /// After an error only the first worker has tasks, and they are all that is needed to go on.
    pub(super) fn step(
        &mut self,
        generations: &BigUint,
        is_resumed: bool,
        stop_check: &StopCheck,
    ) -> Result<(), Error> {
        let (exchange, threads) = (WorkExchange::default(), self.setup.threads);
        if !is_resumed {
            self.workers[0].tally = BatchTally::default();
        }
        let outcome = loop {
            let BatchTally { stages, nodes } = self.workers[0].tally;
            if stages >= STAGES_ALONE && nodes >= stages * SMALLEST_SHARED_BATCH {
                let work = |threads| self.work(threads, usize::MAX, generations, stop_check, &exchange);
                break threads.run(MOST_THREADS, work);
            }
            if stages >= STAGES_ALONE {
                self.workers[0].tally = BatchTally::default();
            }
            match self.work(1, STAGES_ALONE, generations, stop_check, &exchange) {
                Ok(false) => {}
                outcome => break outcome,
            }
        };
        self.workers[1..].iter_mut().for_each(|worker| worker.abandon(&self.store, &exchange));
        outcome?;
        let Root { level, id } = self.root;
        self.root = Root { level: level - 1, id: self.store.on_level(level).partial[id as usize].get() };
        Ok(())
    }

    /// Says whether the step was finished. It is not if a worker ran `most_stages` without a pause.
    ///
    /// If `threads` is more than one, this must be called inside their pool.
    fn work(
        &mut self,
        threads: usize,
        most_stages: usize,
        generations: &BigUint,
        stop_check: &StopCheck,
        exchange: &WorkExchange,
    ) -> Result<bool, Error> {
        self.workers.resize_with(threads.max(self.workers.len()), Worker::default);
        let (phase, mut memory) = (self.setup.phase, self.room());
        while let [first, others @ ..] = &mut self.workers[..threads] {
            let (store, kernel) = (&self.store, &self.kernel);
            let shared = &SharedState {
                kernel,
                store,
                exchange,
                generations,
                phase,
                memory,
                stop_check,
                most_stages,
                is_over: false.into(),
            };
            let run = |worker: &mut Worker<L>, has_root| worker.work(shared, has_root);
            if others.is_empty() {
                run(first, true);
            } else {
                rayon::scope(|scope| {
                    others.iter_mut().for_each(|worker| scope.spawn(move |_| run(worker, false)));
                    run(first, true);
                });
            }
            if first.tasks().is_empty() {
                break;
            }
            // Any other worker that paused will do so again if it still has to.
            match self.workers[..threads].iter_mut().find_map(|worker| worker.pause.take()) {
                Some(PauseReason::TableFull(full)) => {
                    self.store.grow(full);
                    stop_check.check()?;
                }
                Some(PauseReason::OverMemoryLimit) => {
                    self.workers[1..].iter_mut().for_each(|worker| worker.abandon(&self.store, exchange));
                    self.collect(memory / 2);
                    memory = self.room();
                    // Any fuller, and there would be more collecting than work.
                    if self.store.bytes() > memory / 4 * 3 {
                        return Err(Error::OutOfMemory);
                    }
                    stop_check.check()?;
                }
                Some(PauseReason::OutOfStages) => return Ok(false),
                Some(PauseReason::Stopped(cause)) => return Err(cause),
                None => {}
            }
        }
        Ok(true)
    }
}
