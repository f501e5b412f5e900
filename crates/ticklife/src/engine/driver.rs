//! Running a pattern a stride at a time, changing engines and skipping cycles on the way.
//!
//! A deadline or a cancellation can come at any moment, and loses nothing. The stride or the trial that was under way
//! is kept, and the next call goes on with it.

use std::time::Duration;

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};
use web_time::Instant;

use super::cycle::CycleDetector;
use super::dense::Dense;
use super::policy::{AutoPolicy, PatternSize};
use super::timed::TimedEngine;
use super::{Engine, EngineKind, Setup, Stopped};
use crate::pattern::Leaf;
use crate::stop_check::StopCheck;
use crate::{Error, Pattern};

pub(crate) struct Driver {
    /// Its phase is that of the present generation.
    setup: Setup,
    /// The engine that holds the pattern.
    leader: TimedEngine,
    is_auto: bool,
    policy: AutoPolicy,
    /// The leader waits while this is under way.
    trial: Option<Trial>,
    /// There is one wherever HashLife cannot run, since HashLife skips cycles by itself.
    cycle: Option<CycleDetector>,
    /// Whether a deadline has cut short the start of another engine. The next start then ignores deadlines, or a run
    /// that is made in short slices could never change its engine.
    was_start_cut: bool,
}

/// Another engine, running a copy of the leader's pattern.
struct Trial {
    challenger: TimedEngine,
    /// The seconds that it may take, and those that copying the pattern took.
    budget: f64,
    starting: f64,
    strides_left: usize,
}

impl Driver {
    /// Under `auto`, the `exhausted` engines, which have run out of memory, are not started.
    pub fn new(
        pattern: &Pattern,
        setup: Setup,
        kind: EngineKind,
        exhausted: &[EngineKind],
        stop_check: &StopCheck,
    ) -> Result<Self, Error> {
        let policy = AutoPolicy::new(setup.topology.is_plane(), setup.kernel.tile_cost());
        let mut kinds =
            if kind == EngineKind::Auto { first_choices(&policy, pattern, &setup).into() } else { vec![kind] };
        kinds.retain(|kind| !exhausted.contains(kind));
        let leader = start_any(&kinds, pattern, &setup, stop_check)?;
        let is_dense_only = setup.rule.unfit_for_squares().is_some();
        let is_auto = kind == EngineKind::Auto && !is_dense_only;
        let cycle = (!setup.topology.is_plane() || is_dense_only).then(CycleDetector::default);
        Ok(Self { setup, leader, is_auto, policy, trial: None, cycle, was_start_cut: false })
    }

    pub fn kind(&self) -> EngineKind {
        self.leader.kind
    }

    /// The engine that holds the pattern.
    pub fn engine(&self) -> &dyn Engine {
        &*self.leader.engine
    }

    /// As [`Engine::edit`]. A trial or a cycle was of other cells, and is forgotten.
    pub fn edit(&mut self, covered: &Pattern, drawn: &Pattern) -> Result<(), Error> {
        if drawn.layer_count() > self.setup.layers {
            return Err(Error::NoSuchState(drawn.highest_state()));
        }
        (self.trial, self.leader.unfinished) = (None, None);
        self.cycle.iter_mut().for_each(|cycle| *cycle = CycleDetector::default());
        self.leader.engine.edit(covered, drawn)
    }

    /// Advances by at most `most` generations, and says how many.
    pub fn stride(&mut self, most: &BigUint, stop_check: &StopCheck) -> Result<BigUint, Stopped> {
        let stopped = |cause| Stopped { done: BigUint::zero(), cause };
        stop_check.check().map_err(stopped)?;
        if let Some(skipped) = self.skip_cycles(most) {
            return Ok(skipped);
        }
        let seconds_left =
            if self.leader.rate > 0.0 { most.to_f64().unwrap_or(f64::MAX) / self.leader.rate } else { 0.0 };
        if self.is_auto && self.leader.rate > 0.0 && self.trial.is_none() && self.leader.rest_of_stride(most).is_none()
        {
            self.reconsider(seconds_left, stop_check);
        }
        let by_challenger = self.go_on_with_trial(most, stop_check).map_err(stopped)?;
        let (done, cause) = match by_challenger.map_or_else(|| self.lead(most, seconds_left, stop_check), Ok) {
            Ok(done) => (done, None),
            Err(Stopped { done, cause }) => (done, Some(cause)),
        };
        self.setup.phase = self.setup.phase.much_later(&done);
        match cause {
            None => Ok(done),
            Some(cause) => Err(Stopped { done, cause }),
        }
    }

    /// Skips as many whole cycles as fit in `most` generations, if any do, and gives their generations.
    fn skip_cycles(&mut self, most: &BigUint) -> Option<BigUint> {
        let cycle = self.cycle.as_ref()?.found().filter(|cycle| *most >= cycle.generations.into())?;
        let count = most / cycle.generations;
        let [dx, dy] = &cycle.shift;
        if !(dx.is_zero() && dy.is_zero()) {
            let times = BigInt::from(count.clone());
            let moved = self.engine().snapshot().translate(dx * &times, dy * &times);
            self.leader = TimedEngine::new(self.leader.kind, &moved, self.setup.clone(), &StopCheck::default()).ok()?;
        }
        Some(count * cycle.generations)
    }

    /// One stride of the leader.
    fn lead(&mut self, most: &BigUint, seconds_left: f64, stop_check: &StopCheck) -> Result<BigUint, Stopped> {
        // Strides are short at first, to measure early. Later they are long enough for the threads' start not to count.
        let target = match self.leader.kind {
            EngineKind::HashLife => 2.0 * self.leader.seconds,
            _ => (self.policy.seconds / 16.0).clamp(5e-4, 2e-2),
        };
        // Finding a cycle, confirming it and running the remainder each take up to as long as the run so far.
        let seeks_cycle = seconds_left > (4.0 * self.policy.seconds).max(5e-3);
        let (stride, target) = match &self.cycle {
            Some(cycle) if cycle.is_confirming() => (cycle.stride(&self.leader.stride), target),
            Some(cycle) if seeks_cycle && cycle.found().is_none() => {
                (cycle.stride(&self.leader.stride), cycle.interval())
            }
            _ => (self.leader.next_stride(most), target),
        };
        let (stride, before) =
            (self.leader.rest_of_stride(most).unwrap_or(most.min(&stride)).clone(), self.leader.seconds);
        let advanced = self.leader.advance(&stride, target, stop_check);
        self.policy.seconds += self.leader.seconds - before;
        self.policy.observe(self.leader.pace());
        if let Some(cycle) = &mut self.cycle {
            match &advanced {
                Ok(()) => cycle.observe(&stride, &*self.leader.engine, &self.setup, seeks_cycle),
                Err(stopped) => cycle.observe(&stopped.done, &*self.leader.engine, &self.setup, false),
            }
        }
        advanced.map(|()| stride)
    }

    /// Changes the leader if another engine would clearly do better, or starts a trial if one is due.
    fn reconsider(&mut self, seconds_left: f64, stop_check: &StopCheck) {
        let (pace, engine) = (self.leader.pace(), &self.leader.engine);
        if let Some(kind) = self.policy.better_stepper(pace, || engine.busy_share(), seconds_left) {
            if let Ok(better) = self.start_beside_leader(kind, &self.engine().snapshot(), stop_check) {
                self.promote(better);
            }
        } else if let Some((kind, budget)) = self.policy.trial(pace, seconds_left) {
            let (start, pattern) = (Instant::now(), self.engine().snapshot());
            let is_worth_trying = self.policy.is_worth_trying(kind, size_of_pattern(&pattern), budget);
            let challenger = is_worth_trying.then(|| self.start_beside_leader(kind, &pattern, stop_check));
            // HashLife may be slow for many strides before it is fast, but the tiles show their pace at once.
            let strides_left = if kind == EngineKind::HashLife { usize::MAX } else { 6 };
            let starting = start.elapsed().as_secs_f64();
            match challenger {
                Some(Ok(challenger)) => self.trial = Some(Trial { challenger, budget, starting, strides_left }),
                _ => self.policy.trial_failed(starting),
            }
        }
    }

    /// Runs any trial to its end. If the challenger wins, it becomes the leader, and this gives the generations that it made.
    fn go_on_with_trial(&mut self, most: &BigUint, stop_check: &StopCheck) -> Result<Option<BigUint>, Error> {
        let Some(mut trial) = self.trial.take() else { return Ok(None) };
        let seconds_left = (trial.budget - trial.starting - trial.challenger.seconds).max(0.0);
        let end = Instant::now() + Duration::from_secs_f64(seconds_left);
        let until_end =
            StopCheck { deadline: Some(stop_check.deadline.map_or(end, |own| own.min(end))), ..*stop_check };
        while trial.strides_left > 0 && trial.challenger.done < *most {
            let stride = trial.challenger.next_stride(&(most - &trial.challenger.done));
            if trial.challenger.advance(&stride, trial.budget / 4.0, &until_end).is_err() {
                match stop_check.check() {
                    Ok(()) => break,
                    Err(cause) => {
                        self.trial = Some(trial);
                        return Err(cause);
                    }
                }
            }
            self.policy.observe(trial.challenger.pace());
            if self.policy.wins(trial.challenger.pace(), self.leader.pace()) {
                self.policy.trial_won(trial.challenger.pace());
                self.promote(trial.challenger);
                return Ok(Some(self.leader.done.clone()));
            }
            trial.strides_left -= 1;
        }
        self.policy.trial_failed(trial.starting + trial.challenger.seconds);
        Ok(None)
    }

    /// Starts an engine that must fit in memory while the leader is still there.
    fn start_beside_leader(
        &mut self,
        kind: EngineKind,
        pattern: &Pattern,
        stop_check: &StopCheck,
    ) -> Result<TimedEngine, Error> {
        let setup =
            Setup { memory: self.setup.memory.saturating_sub(self.leader.engine.bytes()), ..self.setup.clone() };
        let started = TimedEngine::new(kind, pattern, setup, &stop_check.for_attempt(self.was_start_cut));
        self.was_start_cut = matches!(started, Err(Error::TimedOut));
        started
    }

    fn promote(&mut self, engine: TimedEngine) {
        self.leader = engine;
        self.leader.engine.set_memory(self.setup.memory);
    }
}

fn size_of_pattern(pattern: &Pattern) -> PatternSize {
    let (leaves, layers) = (pattern.leaf_count() as f64, pattern.layer_count() as f64);
    // With many layers the tiles are slow to start, so a pattern of modest size is worth hashing to see if it repeats.
    let distinct = match layers > 1.0 && leaves < 2e4 {
        true => pattern.layers().map(|layer| layer.tree().leaves().len() - 1).max(),
        false => pattern.distinct_leaves(),
    };
    PatternSize { leaves, distinct: distinct.map_or(leaves, |distinct| distinct as f64), layers }
}

/// The engines in the order in which to try starting them.
fn first_choices(policy: &AutoPolicy, pattern: &Pattern, setup: &Setup) -> [EngineKind; 3] {
    if setup.rule.unfit_for_squares().is_some() {
        return [EngineKind::Dense, EngineKind::Tiles, EngineKind::HashLife];
    }
    let (size, frame) = (size_of_pattern(pattern), Dense::frame(pattern, setup));
    let area = (frame.width() * frame.height()).to_f64().unwrap_or(f64::MAX);
    policy.first_choices(size, size.leaves * Leaf::SIDE.pow(2) as f64 / area)
}

/// Starts the first of these engines that can run the pattern. If none can, the error names the least memory needed.
fn start_any(
    kinds: &[EngineKind],
    pattern: &Pattern,
    setup: &Setup,
    stop_check: &StopCheck,
) -> Result<TimedEngine, Error> {
    let mut refusals = Vec::new();
    for &kind in kinds {
        match TimedEngine::new(kind, pattern, setup.clone(), stop_check) {
            outcome @ (Ok(_) | Err(Error::TimedOut | Error::Cancelled)) => return outcome,
            Err(refusal) => refusals.push(refusal),
        }
    }
    let needed = |refusal: &Error| if let Error::TooLarge { needed, .. } = refusal { *needed } else { u128::MAX };
    Err(refusals.into_iter().min_by_key(needed).unwrap_or(Error::OutOfMemory))
}
