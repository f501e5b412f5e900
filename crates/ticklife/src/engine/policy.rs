//! How `auto` chooses. None of this can change a result, only the time that it takes.
//!
//! The *leader* is the engine that holds the pattern. Between the dense and the tile engine, the choice follows from
//! the share of the board that is busy, which either can measure. Only running HashLife tells how it will do. So `auto`
//! now and then gives it a *trial*, in which it is timed on a copy of the pattern. While HashLife is the faster, the
//! tile engine gets such trials. Those that fail may waste only a small share of the run.
//!
//! Nothing here reads a clock or touches an engine. Every decision follows from the numbers that it is given.

use super::EngineKind::{self, Dense, HashLife, Tiles};

/// Roughly what it takes to load one layer of a leaf into the tile engine and visit it a few times.
const TILES_SECONDS_A_LEAF: f64 = 3e-7;
/// Roughly what it takes HashLife to load a distinct leaf and find its first futures.
const HASHLIFE_SECONDS_A_LEAF: f64 = 2e-6;
/// Roughly what it takes to copy the cells out of the tile engine, for each byte that it uses.
const SNAPSHOT_SECONDS_A_BYTE: f64 = 4e-9;
/// The share of a run that failed trials of one engine may take.
const TRIALS_SHARE: f64 = 0.04;
/// Anything shorter measures mostly noise.
const SHORTEST_TRIAL: f64 = 3e-3;
/// An engine's first strides, in which it meets the rule and touches its memory, say little about its pace.
const WARMING_UP: f64 = 1e-3;
/// The share of a run by which HashLife may fall behind the tiles while it is trusted to improve.
const MOST_LAG: f64 = 0.08;

/// How an engine has done so far.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pace {
    pub kind: EngineKind,
    /// Generations a second in its latest stride.
    pub rate: f64,
    /// The time that it has spent advancing, and the generations that it has made in that time.
    pub seconds: f64,
    pub done: f64,
    /// The strides that it has finished.
    pub strides: u64,
    /// The memory that it uses.
    pub bytes: usize,
}

impl Pace {
    /// Whether it is now well above its average, as it is while a soup dies down.
    fn is_settling(self) -> bool {
        self.rate * self.seconds > 1.25 * self.done
    }
}

/// How large a pattern is, in leaves of its quadtree.
#[derive(Debug, Clone, Copy)]
pub(super) struct PatternSize {
    /// The leaves that have a live cell.
    pub leaves: f64,
    /// How many of those differ from each other, or all of them if that is not known.
    pub distinct: f64,
    /// The layers of bits that its states need.
    pub layers: f64,
}

impl PatternSize {
    /// Roughly the time that an engine needs before it can show its pace.
    fn seconds_to_start(self, kind: EngineKind) -> f64 {
        if kind == HashLife {
            self.distinct * HASHLIFE_SECONDS_A_LEAF
        } else {
            self.leaves * self.layers * TILES_SECONDS_A_LEAF
        }
    }
}

pub(super) struct AutoPolicy {
    /// Whether the grid is the plane, which is the only one that HashLife runs.
    is_plane: bool,
    /// What a cell costs in a busy tile, over what it costs on a dense board.
    tile_cost: f64,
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
    /// The tile engine's generations a second when it last ran, if it has.
    tiles_rate: Option<f64>,
}

impl AutoPolicy {
    pub fn new(is_plane: bool, tile_cost: f64) -> Self {
        Self {
            is_plane,
            tile_cost,
            seconds: 0.0,
            next_look: 0.0,
            wasted: 0.0,
            next_trial: 0.0,
            hashlife_defeats: 0,
            tiles_rate: None,
        }
    }

    /// The engines in the order in which to try starting them. `filled` is the share of the board that leaves cover.
    pub fn first_choices(&self, size: PatternSize, filled: f64) -> [EngineKind; 3] {
        if self.is_plane && size.seconds_to_start(Tiles) > size.seconds_to_start(HashLife) + 1e-3 {
            [HashLife, Tiles, Dense]
        } else if filled * self.tile_cost > 1.0 {
            [Dense, Tiles, HashLife]
        } else {
            [Tiles, HashLife, Dense]
        }
    }

    /// The other of the dense and the tile engine, if it would be clearly faster for the `seconds_left`.
    pub fn better_stepper(
        &mut self,
        leader: Pace,
        busy_share: impl FnOnce() -> f64,
        seconds_left: f64,
    ) -> Option<EngineKind> {
        if self.seconds < self.next_look || leader.kind == HashLife {
            return None;
        }
        self.next_look = self.seconds * 1.1 + 1e-3;
        // The tile engine's time over the dense engine's. A change costs about a hundred dense generations.
        let ratio = busy_share() * self.tile_cost;
        let generations_left = seconds_left.max(self.seconds) * leader.rate;
        match leader.kind {
            Dense if ratio < 0.9 && generations_left > 500.0 => Some(Tiles),
            Tiles if ratio > 1.3 && generations_left > 500.0 => Some(Dense),
            _ => None,
        }
    }

    /// The engine whose trial is due, and the seconds that it may take.
    pub fn trial(&self, leader: Pace, seconds_left: f64) -> Option<(EngineKind, f64)> {
        let (challenger, allowed) = match leader.kind {
            // HashLife's rate says little about the time left, and no stepping engine makes 10^7 generations a second.
            HashLife if leader.rate >= 1e7 => return None,
            HashLife => (Tiles, self.share_for_tiles(leader, seconds_left) * leader.seconds),
            _ if leader.seconds < WARMING_UP || leader.strides < 2 => return None,
            // A chaotic start may settle and take far less than the time that seems to be left. So unless that is
            // enormous, trials get only a part of the time so far, and least on a board that is busy all over.
            kind => {
                let (part, share) = match kind {
                    Dense => (TRIALS_SHARE, TRIALS_SHARE),
                    _ if leader.is_settling() || self.hashlife_defeats > 0 => (0.5, TRIALS_SHARE),
                    _ => (1.5, 2.0 * TRIALS_SHARE),
                };
                let earned = part * leader.seconds + (seconds_left / 1000.0).min(0.1);
                (HashLife, earned.min(share * (leader.seconds + seconds_left)))
            }
        };
        let budget = allowed - self.wasted;
        let copying = if leader.kind == Tiles { leader.bytes as f64 * SNAPSHOT_SECONDS_A_BYTE } else { 0.0 };
        (self.is_plane && budget > self.next_trial.max(SHORTEST_TRIAL).max(4.0 * copying) && budget < seconds_left)
            .then_some((challenger, budget))
    }

    /// The share of HashLife's time that trials of the tiles may take.
    fn share_for_tiles(&self, hashlife: Pace, seconds_left: f64) -> f64 {
        let Some(rate) = self.tiles_rate.filter(|&rate| hashlife.rate < 2.0 * rate) else { return TRIALS_SHARE / 4.0 };
        let (lag, tiles_seconds) = (hashlife.seconds - hashlife.done / rate, seconds_left * hashlife.rate / rate);
        if hashlife.rate < rate && lag > MOST_LAG * (hashlife.seconds + tiles_seconds) { 1.0 } else { TRIALS_SHARE }
    }

    /// Takes note of a stride of the leader or of a challenger.
    pub fn observe(&mut self, pace: Pace) {
        if pace.kind == Tiles && pace.strides > 0 {
            self.tiles_rate = Some(pace.rate);
        }
    }

    /// Whether a trial could show anything within its `budget`. If not, it is put off until it could.
    pub fn is_worth_trying(&mut self, challenger: EngineKind, size: PatternSize, budget: f64) -> bool {
        self.next_trial = 2.0 * size.seconds_to_start(challenger);
        self.next_trial < budget
    }

    /// Each trial is longer than all before it together, since HashLife may be slow for a long time before it is fast.
    pub fn trial_failed(&mut self, seconds: f64) {
        self.wasted += seconds;
        self.next_trial = self.next_trial.max(self.wasted);
    }

    /// Whether the challenger is fast enough to take the lead.
    pub fn wins(&self, challenger: Pace, leader: Pace) -> bool {
        let needed = match leader.kind {
            // A trial shows HashLife at its worst, knowing nothing and taking short strides. It is trusted to improve,
            // unless the tiles are improving too, though less each time that it has not.
            Tiles if !leader.is_settling() => (0.3 * 2f64.powi(self.hashlife_defeats)).min(1.0),
            Dense => 1.0,
            _ => 1.5,
        };
        challenger.rate > needed * leader.rate
    }

    pub fn trial_won(&mut self, winner: Pace) {
        self.hashlife_defeats += i32::from(winner.kind != HashLife);
        (self.seconds, self.wasted, self.next_trial) = (self.seconds + winner.seconds, 0.0, 0.0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// An engine that has kept one rate for so long.
    fn steady(kind: EngineKind, rate: f64, seconds: f64) -> Pace {
        Pace { kind, rate, seconds, done: rate * seconds, strides: 9, bytes: 0 }
    }

    #[test]
    fn the_first_engine_suits_the_pattern_and_the_grid() {
        let first = |is_plane, distinct, filled| {
            AutoPolicy::new(is_plane, 3.0).first_choices(PatternSize { leaves: 1e6, distinct, layers: 1.0 }, filled)[0]
        };
        assert_eq!([first(true, 1e6, 0.9), first(true, 1e6, 0.01)], [Dense, Tiles]);
        assert_eq!([first(true, 100.0, 0.01), first(false, 100.0, 0.01)], [HashLife, Tiles]);
        let of_tape = |layers| {
            AutoPolicy::new(true, 0.8).first_choices(PatternSize { leaves: 3000.0, distinct: 300.0, layers }, 0.2)[0]
        };
        assert_eq!([of_tape(1.0), of_tape(6.0)], [Tiles, HashLife]);
    }

    #[test]
    fn the_busy_share_decides_between_dense_and_tiles_unless_it_is_close_or_the_end_is_near() {
        let after = |kind, share: f64, seconds_left| {
            AutoPolicy::new(false, 3.0).better_stepper(steady(kind, 1e3, 1.0), || share, seconds_left)
        };
        assert_eq!([after(Dense, 0.1, 9.0), after(Tiles, 0.9, 9.0)], [Some(Tiles), Some(Dense)]);
        assert_eq!([after(Dense, 0.35, 9.0), after(Tiles, 0.35, 9.0), after(Dense, 0.1, 0.1)], [None; 3]);
    }

    #[test]
    fn trials_that_always_fail_are_few_and_waste_a_small_share_of_the_run() {
        for kind in [Dense, Tiles, HashLife] {
            let (mut policy, mut budgets) = (AutoPolicy::new(true, 3.0), Vec::new());
            for seconds in (1..10_000).map(|step| f64::from(step) / 100.0) {
                if let Some((_, budget)) = policy.trial(steady(kind, 1e3, seconds), 100.0 - seconds) {
                    policy.trial_failed(budget);
                    budgets.push(budget);
                }
            }
            assert!((2..15).contains(&budgets.len()) && budgets.iter().sum::<f64>() <= 8.0, "{kind}: {budgets:?}");
        }
        assert_eq!(AutoPolicy::new(false, 3.0).trial(steady(Tiles, 1e3, 50.0), 50.0), None);
    }

    #[test]
    fn hashlife_is_trusted_less_each_time_that_it_has_lost_the_lead() {
        let (mut policy, tiles, hashlife) =
            (AutoPolicy::new(true, 3.0), steady(Tiles, 1e3, 1.0), steady(HashLife, 500.0, 0.1));
        assert!(policy.wins(hashlife, tiles) && !policy.wins(hashlife, Pace { done: 100.0, ..tiles }));
        policy.trial_won(tiles);
        assert!(!policy.wins(hashlife, tiles));
    }

    #[test]
    fn the_tiles_get_a_trial_soon_only_if_hashlife_has_fallen_well_behind_them() {
        let mut policy = AutoPolicy::new(true, 3.0);
        policy.observe(steady(Tiles, 1e4, 0.01));
        let is_due =
            |rate, seconds, seconds_left| policy.trial(steady(HashLife, rate, seconds), seconds_left).is_some();
        assert_eq!([is_due(3e3, 0.02, 0.1), is_due(3e3, 0.02, 10.0), is_due(9e3, 0.02, 0.1)], [true, false, false]);
        assert_eq!([is_due(1.5e4, 0.2, 10.0), is_due(1e6, 0.2, 10.0), is_due(1e6, 1.0, 10.0)], [true, false, true]);
    }
}
