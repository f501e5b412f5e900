//! One step: shifts in which the workers share the store, and pauses in which it grows or is cleared of garbage.

use num_bigint::BigUint;

use super::HashLife;
use super::base::Base;
use super::collect::Root;
use super::exchange::Exchange;
use super::worker::{Pause, Shift, Stint, Worker};
use crate::Error;
use crate::engine::Watch;

/// Threads are worth starting only once a shift has run this many stages.
const TURNS_ALONE: usize = if cfg!(test) { 8 } else { 400 };
/// Batches shrink as they are shared, and the look-ups in a small batch do not overlap.
const MOST_THREADS: usize = 4;

impl<L: Base> HashLife<L> {
    /// Replaces the root with its centre `generations` later, which is less than a quarter of its side.
    pub(super) fn step(&mut self, generations: &BigUint, watch: &Watch) -> Result<(), Error> {
        let (exchange, threads) = (Exchange::default(), self.setup.workers);
        self.workers[0].start(self.root);
        let mut work = |threads, turns| self.work(threads, turns, generations, watch, &exchange);
        let outcome = match work(1, TURNS_ALONE) {
            Ok(false) => threads.run_apart(MOST_THREADS, |threads| work(threads, usize::MAX)),
            outcome => outcome,
        };
        self.workers.iter_mut().for_each(|worker| worker.abandon(&self.store, &exchange));
        outcome?;
        let Root { level, id } = self.root;
        self.root = Root { level: level - 1, id: self.store.tier(level).partial[id as usize].get() };
        Ok(())
    }

    /// Says whether the step was finished before a shift ran out of `turns`. Several `threads` are those of the pool
    /// that this runs in.
    fn work(
        &mut self,
        threads: usize,
        turns: usize,
        generations: &BigUint,
        watch: &Watch,
        exchange: &Exchange,
    ) -> Result<bool, Error> {
        self.workers.resize_with(threads.max(self.workers.len()), Worker::default);
        let (odd, memory) = (self.setup.odd, self.setup.memory);
        while let [first, others @ ..] = &mut self.workers[..threads] {
            let (store, kernel) = (&self.store, &self.kernel);
            let shift = &Shift { store, exchange, generations, odd, memory, watch, turns, is_over: false.into() };
            let run = |worker, has_root| L::run(kernel, Stint { worker, shift, has_root });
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
                Some(Pause::Full(full)) => self.store.grow(full),
                Some(Pause::Crowded) => {
                    self.workers[1..].iter_mut().for_each(|worker| worker.abandon(&self.store, exchange));
                    self.collect(memory / 2);
                    // Any fuller, and there would be more collecting than work.
                    if self.store.bytes() > memory / 4 * 3 {
                        return Err(Error::OutOfMemory);
                    }
                }
                Some(Pause::OutOfTurns) => return Ok(false),
                Some(Pause::Stopped(cause)) => return Err(cause),
                None => {}
            }
        }
        Ok(true)
    }
}
