//! Running a pattern a stride at a time, changing engines and skipping cycles on the way.

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::cycle::CycleDetector;
use super::policy::{self, AutoPolicy};
use super::timed::TimedEngine;
use super::{EngineKind, Setup, StopCheck, Stopped};
use crate::{Error, Pattern};

pub(crate) struct Driver {
    /// Its parity is that of the present generation.
    setup: Setup,
    leader: TimedEngine,
    is_auto: bool,
    policy: AutoPolicy,
    /// Wherever HashLife, which does better, cannot run.
    cycle: Option<CycleDetector>,
    /// The engines that have run out of memory since the last stride that did not.
    exhausted: Vec<EngineKind>,
}

impl Driver {
    pub fn new(pattern: &Pattern, setup: Setup, kind: EngineKind) -> Result<Self, Error> {
        let leader = match kind {
            EngineKind::Auto => start_any(&policy::first_choices(pattern, &setup), pattern, &setup)?,
            _ => TimedEngine::new(kind, pattern, setup.clone())?,
        };
        let is_dense_only = setup.kernel.unfit_for_squares().is_some();
        let is_auto = kind == EngineKind::Auto && !is_dense_only;
        let cycle = (!setup.topology.is_plane() || is_dense_only).then(CycleDetector::default);
        Ok(Self { setup, leader, is_auto, policy: AutoPolicy::default(), cycle, exhausted: Vec::new() })
    }

    pub fn kind(&self) -> EngineKind {
        self.leader.kind
    }

    pub fn snapshot(&self) -> Pattern {
        self.leader.engine.snapshot()
    }

    pub fn quick_population(&self) -> Option<u64> {
        self.leader.engine.quick_population()
    }

    /// Advances by at most `most` generations, and says how many.
    pub fn stride(&mut self, most: &BigUint, stop_check: &StopCheck) -> Result<BigUint, Stopped> {
        stop_check.check().map_err(|cause| Stopped { done: BigUint::zero(), cause })?;
        if let Some(period) =
            self.cycle.as_ref().and_then(CycleDetector::period).filter(|&period| *most >= period.into())
        {
            return Ok(most - most % period);
        }
        let seconds_left =
            if self.leader.rate > 0.0 { most.to_f64().unwrap_or(f64::MAX) / self.leader.rate } else { 0.0 };
        let by_challenger = self.is_auto.then(|| self.reconsider(most, seconds_left, stop_check)).flatten();
        let (done, cause) = match by_challenger.map_or_else(|| self.lead(most, seconds_left, stop_check), Ok) {
            Ok(done) => (done, None),
            Err(Stopped { done, cause }) => (done, Some(cause)),
        };
        self.setup.odd ^= done.bit(0);
        match cause {
            None => self.exhausted.clear(),
            Some(Error::OutOfMemory) if self.is_auto && self.change_for_memory() => {}
            Some(cause) => return Err(Stopped { done, cause }),
        }
        Ok(done)
    }

    /// One stride of the leader.
    fn lead(&mut self, most: &BigUint, seconds_left: f64, stop_check: &StopCheck) -> Result<BigUint, Stopped> {
        // Short at first, to measure early, and later long enough for the threads' start not to count.
        let target = (self.policy.seconds / 16.0).clamp(5e-4, 2e-2);
        // Finding a cycle, confirming it and running the remainder each take up to as long as the run so far.
        let hunts = seconds_left > (4.0 * self.policy.seconds).max(0.2);
        let (stride, target) = match &self.cycle {
            Some(cycle) if cycle.is_confirming() => (cycle.stride(&self.leader.stride), target),
            Some(cycle) if hunts && cycle.period().is_none() => (cycle.stride(&self.leader.stride), cycle.interval()),
            _ => (self.leader.next_stride(most), target),
        };
        let (stride, before) = (most.min(&stride).clone(), self.leader.seconds);
        let advanced = self.leader.advance(&stride, target, stop_check);
        self.policy.seconds += self.leader.seconds - before;
        if let Some(cycle) = &mut self.cycle {
            match &advanced {
                Ok(()) => cycle.observe(&stride, &*self.leader.engine, hunts),
                Err(stopped) => cycle.observe(&stopped.done, &*self.leader.engine, false),
            }
        }
        advanced.map(|()| stride)
    }

    /// Changes the leader if another engine would do better. Returns the generations of a trial that was won.
    fn reconsider(&mut self, most: &BigUint, seconds_left: f64, stop_check: &StopCheck) -> Option<BigUint> {
        if self.leader.rate == 0.0 {
            return None;
        }
        if let Some(kind) = self.policy.better_stepper(&self.leader, &self.setup, seconds_left) {
            if let Ok(timed) = TimedEngine::new(kind, &self.snapshot(), self.setup_beside_leader()) {
                self.promote(timed);
            }
            return None;
        }
        let (kind, budget) = self.policy.trial(&self.leader, &self.setup, seconds_left)?;
        let start = Instant::now();
        let deadline = start + Duration::from_secs_f64(budget);
        let stop_check =
            StopCheck { deadline: Some(stop_check.deadline.map_or(deadline, |own| own.min(deadline))), ..*stop_check };
        let Some(winner) = self.try_out(kind, budget, most, &stop_check) else {
            self.policy.trial_failed(start.elapsed().as_secs_f64());
            return None;
        };
        self.policy.trial_won(&winner);
        self.promote(winner);
        Some(self.leader.done.clone())
    }

    /// Runs another engine on a copy of the pattern, until it outpaces the leader or `stop_check` stops it.
    fn try_out(
        &mut self,
        kind: EngineKind,
        budget: f64,
        most: &BigUint,
        stop_check: &StopCheck,
    ) -> Option<TimedEngine> {
        let pattern = Some(self.snapshot()).filter(|pattern| self.policy.is_worth_trying(kind, pattern, budget))?;
        let mut challenger = TimedEngine::new(kind, &pattern, self.setup_beside_leader()).ok()?;
        drop(pattern);
        // HashLife may need a long run-up, but the tiles show their pace at once.
        let strides = if kind == EngineKind::HashLife { usize::MAX } else { 4 };
        for _ in 0..strides {
            let stride = challenger.next_stride(&(most - &challenger.done));
            (!stride.is_zero()).then(|| challenger.advance(&stride, budget / 4.0, stop_check).ok())??;
            if challenger.rate > self.policy.pace_to_win(&self.leader) * self.leader.rate {
                return Some(challenger);
            }
        }
        None
    }

    /// The setup for an engine that must fit in memory while the leader is still there.
    fn setup_beside_leader(&self) -> Setup {
        Setup { memory: self.setup.memory.saturating_sub(self.leader.engine.bytes()), ..self.setup.clone() }
    }

    fn promote(&mut self, timed: TimedEngine) {
        self.leader = timed;
        self.leader.engine.set_memory(self.setup.memory);
    }

    /// Hands over to an engine that has not run out of memory yet, if one can start.
    fn change_for_memory(&mut self) -> bool {
        self.exhausted.push(self.leader.kind);
        let pattern = self.snapshot();
        let mut kinds = Vec::from(policy::first_choices(&pattern, &self.setup));
        kinds.retain(|kind| !self.exhausted.contains(kind));
        start_any(&kinds, &pattern, &self.setup).map(|timed| self.promote(timed)).is_ok()
    }
}

/// Starts the first of these engines that can run the pattern. If none can, the error names the least memory needed.
fn start_any(kinds: &[EngineKind], pattern: &Pattern, setup: &Setup) -> Result<TimedEngine, Error> {
    let mut refusals = Vec::new();
    for &kind in kinds {
        match TimedEngine::new(kind, pattern, setup.clone()) {
            Ok(timed) => return Ok(timed),
            Err(refusal) => refusals.push(refusal),
        }
    }
    let needed = |refusal: &Error| if let Error::TooLarge { needed, .. } = refusal { *needed } else { u128::MAX };
    Err(refusals.into_iter().min_by_key(needed).unwrap_or(Error::OutOfMemory))
}
