//! Copies of the cells to replay from, and the choice of which to keep.
//!
//! Distances here are the time that the engine took, not generations: a soup's first thousand generations can cost
//! more than its next 10^30.

use std::collections::BTreeMap;
use std::ops::RangeBounds;
use std::time::Duration;

use num_bigint::BigUint;
use web_time::Instant;

use crate::Pattern;

/// A replay this short goes unnoticed, even in an animation.
const LEAST_SPACING: Duration = Duration::from_millis(10);
/// Keyframes are at least this many times further apart than it takes to make one.
const WORK_PER_SNAPSHOT: u32 = 10;
/// Bounds the time that thinning takes. Pinned keyframes do not count.
const MOST_KEYFRAMES: usize = 1000;
/// How much further off a later keyframe seems than an earlier one, since going forward needs none.
const FUTURE_DISCOUNT: f64 = 8.0;

#[derive(Debug, Clone)]
pub(super) struct Keyframes {
    /// The first is pinned.
    frames: BTreeMap<BigUint, Keyframe>,
    /// The cost of a replay to the present from the keyframe before it.
    since: Duration,
    /// The value of `since` at which a keyframe is due.
    spacing: Duration,
}

#[derive(Debug, Clone)]
struct Keyframe {
    cells: Pattern,
    /// The cost of a replay from the keyframe before.
    cost: Duration,
    /// Whether no replay leads to these cells, so that they must be kept.
    pinned: bool,
}

impl Keyframes {
    pub fn new(start: BigUint, cells: Pattern) -> Self {
        let mut keyframes = Self { frames: BTreeMap::new(), since: Duration::ZERO, spacing: LEAST_SPACING };
        keyframes.pin(&start, cells);
        keyframes
    }

    pub fn start(&self) -> &BigUint {
        self.frames.keys().next().expect("the first keyframe is pinned")
    }

    pub fn bytes(&self) -> usize {
        self.frames.values().map(|frame| bytes(&frame.cells)).sum()
    }

    pub fn pinned_bytes<'a>(&self, range: impl RangeBounds<&'a BigUint>) -> usize {
        let range = (range.start_bound().cloned(), range.end_bound().cloned());
        self.frames
            .range::<BigUint, _>(range)
            .filter(|(_, frame)| frame.pinned)
            .map(|(_, frame)| bytes(&frame.cells))
            .sum()
    }

    /// A pattern grows when it is first hashed, so one that cannot be dropped is hashed before it is measured.
    pub fn bytes_to_pin(cells: &Pattern) -> usize {
        cells.settle();
        bytes(cells)
    }

    /// The keyframe from which to replay to `to`, or `None` if it is as good to play on from the present, which keeps
    /// what the engine has learnt. The present moves to that keyframe.
    pub fn jump(&mut self, present: &BigUint, to: &BigUint) -> Option<(BigUint, Pattern)> {
        if present <= to {
            let passed = || self.frames.range(present..=to).filter(|(at, _)| *at > present).map(|(_, frame)| frame);
            let saved = passed().map(|frame| frame.cost).sum::<Duration>().saturating_sub(self.since);
            if saved <= self.spacing && !passed().any(|frame| frame.pinned) {
                return None;
            }
        }
        self.since = Duration::ZERO;
        self.frames.range(..=to).next_back().map(|(at, frame)| (at.clone(), frame.cells.clone()))
    }

    /// Notes that the engine took `cost` to bring the present from `from` to `to`.
    pub fn travel(&mut self, from: &BigUint, to: &BigUint, cost: Duration) {
        let passed_one = self.frames.range(from..=to).next_back().is_some_and(|(at, _)| at > from);
        self.since = if passed_one { Duration::ZERO } else { self.since + cost };
    }

    pub fn is_due(&self) -> bool {
        self.since >= self.spacing
    }

    /// Keeps the present cells, if that can be done with all keyframes in `room` bytes.
    pub fn record(&mut self, present: &BigUint, snapshot: impl FnOnce() -> Pattern, room: usize) {
        if self.frames.contains_key(present) {
            return;
        }
        let clock = Instant::now();
        let cells = snapshot();
        self.spacing = LEAST_SPACING.max(clock.elapsed() * WORK_PER_SNAPSHOT);
        if self.pinned_bytes(..) + bytes(&cells) > room {
            // Try again later, and ever more seldom: the pattern may shrink.
            self.spacing = self.spacing.max(2 * self.since);
            return;
        }
        self.insert(present, cells, false);
        self.thin(present, room);
    }

    /// Keeps the present cells until they are discarded.
    pub fn pin(&mut self, present: &BigUint, cells: Pattern) {
        cells.settle();
        self.insert(present, cells, true);
    }

    fn insert(&mut self, present: &BigUint, cells: Pattern, pinned: bool) {
        let cost = std::mem::take(&mut self.since);
        if let Some((_, next)) = self.frames.range_mut(present + 1u8..).next() {
            next.cost = next.cost.saturating_sub(cost);
        }
        self.frames.insert(present.clone(), Keyframe { cells, cost, pinned });
    }

    /// The caller then pins `generation`.
    pub fn discard_before(&mut self, generation: &BigUint) {
        self.frames = self.frames.split_off(generation);
    }

    pub fn discard_after(&mut self, generation: &BigUint) {
        self.frames.split_off(&(generation + 1u8));
    }

    /// Drops keyframes until the rest take at most `room` bytes, or all are pinned.
    pub fn thin(&mut self, present: &BigUint, room: usize) {
        while self.bytes() > room || self.frames.values().filter(|frame| !frame.pinned).count() > MOST_KEYFRAMES {
            let Some((at, dropped)) = self.least_useful(present).and_then(|at| self.frames.remove_entry(&at)) else {
                return;
            };
            if at <= *present && self.frames.range(&at..=present).next().is_none() {
                self.since += dropped.cost;
            }
            if let Some((_, next)) = self.frames.range_mut(at..).next() {
                next.cost += dropped.cost;
            }
        }
    }

    /// The keyframe whose loss leaves the smallest gap for its bytes and its distance from the present. Gaps thus grow
    /// in proportion to that distance, and a seek costs a fixed share of the time that it goes back over.
    fn least_useful(&self, present: &BigUint) -> Option<BigUint> {
        let places = Vec::from_iter(self.frames.values().scan(0.0, |place, frame| {
            *place += frame.cost.as_secs_f64();
            Some(*place)
        }));
        let here = places[self.frames.range(..=present).count() - 1] + self.since.as_secs_f64();
        let droppable = self.frames.iter().enumerate().filter(|(_, (_, frame))| !frame.pinned);
        let uses = droppable.map(|(index, (at, frame))| {
            let gap = places.get(index + 1).unwrap_or(&here.max(places[index])) - places[index - 1];
            let distance = (here - places[index]).abs() * if at > present { FUTURE_DISCOUNT } else { 1.0 };
            (gap / (gap + distance + f64::EPSILON) / bytes(&frame.cells) as f64, at)
        });
        uses.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, at)| at.clone())
    }
}

fn bytes(cells: &Pattern) -> usize {
    size_of::<(BigUint, Keyframe)>() + cells.bytes()
}

#[cfg(test)]
mod tests {
    use num_traits::ToPrimitive;

    use super::*;

    /// The keyframes left by playing `generations`, each of which takes `cost(generation)` milliseconds.
    fn played(generations: u64, room_for: usize, cost: impl Fn(u64) -> u64) -> Vec<u64> {
        let cells = Pattern::from_cells([(0, 0)]);
        let mut keyframes = Keyframes::new(0u8.into(), cells.clone());
        for generation in 1..=generations {
            keyframes.travel(&(generation - 1).into(), &generation.into(), Duration::from_millis(cost(generation)));
            if keyframes.is_due() {
                keyframes.record(&generation.into(), || cells.clone(), room_for * bytes(&cells));
                // However slow this machine was to clone the cells.
                keyframes.spacing = LEAST_SPACING;
            }
        }
        keyframes.frames.keys().map(|at| at.to_u64().unwrap()).collect()
    }

    #[test]
    fn keyframes_are_spaced_by_cost_and_not_by_generations() {
        assert_eq!(played(36, 100, |generation| if generation <= 6 { 5 } else { 1 }), [0, 2, 4, 6, 16, 26, 36]);
    }

    #[test]
    fn thinning_leaves_gaps_in_proportion_to_their_distance_from_the_present() {
        let kept = played(10_000, 50, |_| 10);
        assert_eq!((kept.len(), kept[0], kept[49]), (50, 0, 10_000));
        for pair in kept.windows(2) {
            assert!(pair[1] - pair[0] <= 1 + (10_000 - pair[0]) / 3, "{kept:?}");
        }
    }

    #[test]
    fn a_large_budget_still_bounds_the_number_of_keyframes() {
        assert_eq!(played(1100, 10_000, |_| 10).len(), 1 + MOST_KEYFRAMES);
    }
}
