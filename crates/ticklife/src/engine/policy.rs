//! How `auto` chooses. None of this can change a result, only the time that it takes.
//!
//! Between the dense and the tile engine the choice follows from the share of the board that is busy, which either
//! can measure. Nothing but running HashLife tells how it will do, so it is given trials on a copy of the pattern,
//! and when it leads the tiles are given trials in turn. Failed trials may waste only a small share of the run.

use num_traits::ToPrimitive;

use super::dense::Dense;
use super::timed::TimedEngine;
use super::{EngineKind, Setup};
use crate::Pattern;
use crate::pattern::Leaf;

/// Roughly what it takes to load a leaf into the tile engine and visit it a few times.
const TILES_SECONDS_A_LEAF: f64 = 3e-7;
/// Roughly what it takes HashLife to load a distinct leaf and find its first futures.
const HASHLIFE_SECONDS_A_LEAF: f64 = 2e-6;
/// The share of a run that failed trials of one engine may take.
const TRIALS_SHARE: f64 = 0.04;
/// Anything shorter measures mostly noise.
const SHORTEST_TRIAL: f64 = 3e-3;

/// The engines in the order in which to try starting them.
pub(super) fn first_choices(pattern: &Pattern, setup: &Setup) -> [EngineKind; 3] {
    use EngineKind::{Dense as DenseKind, HashLife, Tiles};
    let leaves = pattern.leaf_count() as f64;
    let frame = Dense::frame(pattern, setup);
    let area = (frame.width() * frame.height()).to_f64().unwrap_or(f64::MAX);
    let distinct = pattern.distinct_leaves().map_or(leaves, |distinct| distinct as f64);
    if setup.kernel.unfit_for_squares().is_some() {
        [DenseKind, Tiles, HashLife]
    } else if setup.topology.is_plane() && leaves * TILES_SECONDS_A_LEAF > distinct * HASHLIFE_SECONDS_A_LEAF + 1e-3 {
        [HashLife, Tiles, DenseKind]
    } else if leaves * Leaf::SIDE.pow(2) as f64 / area * setup.kernel.tile_cost() > 1.0 {
        [DenseKind, Tiles, HashLife]
    } else {
        [Tiles, HashLife, DenseKind]
    }
}

#[derive(Default)]
pub(super) struct AutoPolicy {
    /// The time spent advancing by engines that were kept.
    pub seconds: f64,
    /// When the busy share is next measured.
    next_look: f64,
    /// The time that failed trials have taken since the leader took over.
    wasted: f64,
    /// The least time that the next trial needs to be worth starting.
    next_trial: f64,
    /// How often HashLife has lost the lead.
    hashlife_defeats: i32,
}

impl AutoPolicy {
    /// The other of the dense and the tile engine, if it would be clearly faster for the `seconds_left`.
    pub fn better_stepper(&mut self, leader: &TimedEngine, setup: &Setup, seconds_left: f64) -> Option<EngineKind> {
        if self.seconds < self.next_look || leader.kind == EngineKind::HashLife || !setup.topology.has_plain_edges() {
            return None;
        }
        self.next_look = self.seconds * 1.1 + 1e-3;
        // The tile engine's time over the dense engine's. A change costs about a hundred dense generations.
        let ratio = leader.engine.busy_share() * setup.kernel.tile_cost();
        let generations_left = seconds_left.max(self.seconds) * leader.rate;
        match leader.kind {
            EngineKind::Dense if ratio < 0.9 && generations_left > 500.0 => Some(EngineKind::Tiles),
            EngineKind::Tiles if ratio > 1.3 && generations_left > 500.0 => Some(EngineKind::Dense),
            _ => None,
        }
    }

    /// The engine whose trial is due, and the seconds that it may take.
    pub fn trial(&self, leader: &TimedEngine, setup: &Setup, seconds_left: f64) -> Option<(EngineKind, f64)> {
        let (challenger, allowed) = match leader.kind {
            // HashLife's rate says little about the time left, and no stepping engine makes 10^7 generations a second.
            EngineKind::HashLife => {
                (EngineKind::Tiles, if leader.rate < 1e7 { TRIALS_SHARE * leader.seconds } else { 0.0 })
            }
            // A chaotic start may settle and take far less than the time that seems to be left. So unless that is
            // enormous, trials get only a part of the time so far, and least on a board that is busy all over.
            kind => {
                let part = if kind == EngineKind::Dense { TRIALS_SHARE } else { 0.5 };
                let earned = part * leader.seconds + (seconds_left / 1000.0).min(0.1);
                (EngineKind::HashLife, earned.min(TRIALS_SHARE * (leader.seconds + seconds_left)))
            }
        };
        let budget = allowed - self.wasted;
        (setup.topology.is_plane() && budget > self.next_trial.max(SHORTEST_TRIAL) && budget < seconds_left)
            .then_some((challenger, budget))
    }

    /// Whether a trial could show anything within its `budget`. If not, it is put off until it could.
    pub fn is_worth_trying(&mut self, challenger: EngineKind, pattern: &Pattern, budget: f64) -> bool {
        let needed = match (challenger, pattern.distinct_leaves()) {
            (EngineKind::HashLife, Some(distinct)) => distinct as f64 * HASHLIFE_SECONDS_A_LEAF,
            (EngineKind::HashLife, None) => pattern.leaf_count() as f64 * HASHLIFE_SECONDS_A_LEAF,
            _ => pattern.leaf_count() as f64 * TILES_SECONDS_A_LEAF,
        };
        self.next_trial = needed;
        needed < budget
    }

    /// Each trial is longer than all before it together, since HashLife may need a long run-up.
    pub fn trial_failed(&mut self, seconds: f64) {
        self.wasted += seconds;
        self.next_trial = self.next_trial.max(self.wasted);
    }

    /// The multiple of the leader's rate that wins a trial.
    pub fn pace_to_win(&self, leader: &TimedEngine) -> f64 {
        let is_settling = leader.rate * leader.seconds > 1.25 * leader.done.to_f64().unwrap_or(f64::MAX);
        match leader.kind {
            // A trial shows HashLife at its worst, knowing nothing and taking short strides. It is trusted to improve,
            // unless the tiles are improving too, though less each time that it has not.
            EngineKind::Tiles if !is_settling => (0.3 * 2f64.powi(self.hashlife_defeats)).min(1.0),
            EngineKind::Dense => 1.0,
            _ => 1.5,
        }
    }

    pub fn trial_won(&mut self, winner: &TimedEngine) {
        self.hashlife_defeats += i32::from(winner.kind != EngineKind::HashLife);
        (self.seconds, self.wasted, self.next_trial) = (self.seconds + winner.seconds, 0.0, 0.0);
    }
}
