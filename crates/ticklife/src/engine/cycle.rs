//! Noticing that a pattern has come back to an earlier state, perhaps in another place.
//!
//! Fingerprints are taken at random intervals. Any two that agree are a multiple of the period apart, so by the
//! birthday paradox about the square root of the period of them are enough. A period is trusted only after the cells
//! themselves have been seen to repeat.

use foldhash::HashMap;
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use web_time::Instant;

use super::{Engine, Setup};
use crate::Pattern;
use crate::pattern::splitmix64;

/// When this many are held they are forgotten, and the intervals double.
const MOST_FINGERPRINTS: usize = 1 << 16;
/// Intervals are multiples of this, which suits every engine.
const UNIT: u64 = 8;

pub(super) struct CycleDetector {
    state: State,
    /// The generations since the search began.
    now: u64,
    samples: u64,
    /// The shortest time between fingerprints.
    least_interval: f64,
    fingerprint_seconds: f64,
}

enum State {
    /// When each fingerprint was seen.
    Searching(HashMap<u64, u64>),
    Confirming {
        cells: Pattern,
        period: u64,
        due: u64,
    },
    Found(Cycle),
}

pub(super) struct Cycle {
    /// A multiple of the period.
    pub generations: u64,
    /// How far the cells move across and down in that time.
    pub shift: [BigInt; 2],
}

impl Default for CycleDetector {
    fn default() -> Self {
        Self {
            state: State::Searching(HashMap::default()),
            now: 0,
            samples: 0,
            least_interval: 5e-5,
            fingerprint_seconds: 0.0,
        }
    }
}

impl CycleDetector {
    /// The cycle, once it is certain.
    pub fn found(&self) -> Option<&Cycle> {
        if let State::Found(cycle) = &self.state { Some(cycle) } else { None }
    }

    pub fn is_confirming(&self) -> bool {
        matches!(self.state, State::Confirming { .. })
    }

    /// The seconds that a stride should take, for fingerprints to cost little.
    pub fn interval(&self) -> f64 {
        self.least_interval.max(32.0 * self.fingerprint_seconds)
    }

    /// The generations to advance next, given the `usual` stride.
    pub fn stride(&self, usual: &BigUint) -> BigUint {
        let usual = usual.to_u64().unwrap_or(u64::MAX).min(1 << 40);
        BigUint::from(match self.state {
            State::Confirming { due, .. } => usual.min(due - self.now),
            _ => usual + UNIT * (splitmix64(0, self.samples) % (usual / UNIT).max(2)),
        })
    }

    /// Takes note that the engine has advanced. Only a `sample` is looked at, unless a confirmation is due.
    pub fn observe(&mut self, generations: &BigUint, engine: &dyn Engine, setup: &Setup, sample: bool) {
        let Some(now) = generations.to_u64().and_then(|generations| self.now.checked_add(generations)) else {
            return *self = Self::default();
        };
        self.now = now;
        match &mut self.state {
            State::Searching(seen) if sample => {
                let (start, rule_period) = (Instant::now(), u64::from(setup.rule.period().generations));
                let earlier = seen.insert(engine.fingerprint() ^ (now % rule_period), now);
                (self.fingerprint_seconds, self.samples) = (start.elapsed().as_secs_f64(), self.samples + 1);
                if let Some(period) = earlier.map(|earlier| now - earlier).filter(|period| period % rule_period == 0) {
                    self.state =
                        State::Confirming { cells: engine.snapshot(), period, due: now.saturating_add(period) };
                } else if seen.len() == MOST_FINGERPRINTS {
                    seen.clear();
                    self.least_interval = 2.0 * self.interval();
                }
            }
            &mut State::Confirming { ref cells, period, due } if now >= due => {
                let shift = (now == due).then(|| shift_between(cells, &engine.snapshot(), setup)).flatten();
                let found = |shift| State::Found(Cycle { generations: period, shift });
                self.state = shift.map_or_else(|| State::Searching(HashMap::default()), found);
            }
            _ => {}
        }
    }
}

/// The move that makes `after` of `before`, if there is one that neither the grid nor the rule can notice.
fn shift_between(before: &Pattern, after: &Pattern, Setup { topology, phase, .. }: &Setup) -> Option<[BigInt; 2]> {
    // The bounds span the grid wherever it is finite, so there is no move in such a direction.
    let [from, to] = [before, after].map(|cells| cells.bounds().map(|bounds| topology.spanning(&bounds)));
    let [dx, dy] = from.zip(to).map(|(from, to)| [to.left - from.left, to.top - from.top]).unwrap_or_default();
    let repeats = phase.moved(dx.clone(), dy.clone()) == *phase && before.translate(dx.clone(), dy.clone()) == *after;
    repeats.then_some([dx, dy])
}
