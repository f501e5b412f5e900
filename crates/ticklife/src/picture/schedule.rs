//! Which generations a picture shows, chosen so that a spaceship or an oscillator loops.

use num_bigint::{BigInt, BigUint};
use num_integer::{gcd, lcm};
use num_traits::{Euclid, ToPrimitive, Zero};

use super::error::require;
use super::numbers::{brief, round_step};
use super::{Error, Layout, Options};
use crate::analysis::period;
use crate::{Control, Universe};

/// A period is not looked for beyond this many generations, nor in a pattern of more cells.
const LONGEST_PERIOD: u64 = 10_000;
const LARGEST_POPULATION: u64 = 100_000;

/// The numbers of frames, panels or points for a layout.
struct Counts {
    name: &'static str,
    /// The steps when no length is given.
    usual: u32,
    /// The most steps when no step is given.
    plenty: u32,
    limit: usize,
}

impl Counts {
    fn of(options: &Options) -> Self {
        match options.layout {
            Layout::Cells | Layout::Periods => Self { name: "frames", usual: 100, plenty: 1000, limit: 10_000 },
            Layout::Sheet => Self { name: "panels", usual: 11, plenty: 50, limit: 1000 },
            Layout::Graph => Self { name: "points", usual: 1000, plenty: 2000, limit: 100_000 },
        }
    }
}

#[derive(Debug)]
pub(super) struct Schedule {
    pub start: BigUint,
    pub length: BigUint,
    pub step: BigUint,
    /// The view follows a spaceship by so many cells across and down in so many generations.
    drift: (i64, i64, u64),
}

impl Schedule {
    /// The schedule for a pattern that does not repeat.
    pub fn straight(start: BigUint, options: &Options) -> Self {
        let counts = Counts::of(options);
        let usual = || options.every.clone().unwrap_or(1u8.into()) * if options.is_still() { 0 } else { counts.usual };
        let length = options.generations.clone().unwrap_or_else(usual);
        let step = options.every.clone().unwrap_or_else(|| round_step(&length, counts.plenty));
        Self { start, length, step, drift: (0, 0, 1) }
    }

    pub fn new(universe: &Universe, options: &Options, control: Control) -> Self {
        let (straight, counts) = (Self::straight(universe.generation().clone(), options), Counts::of(options));
        let may_loop = options.is_animation() || (options.layout == Layout::Sheet && options.generations.is_none());
        if !may_loop || straight.length.is_zero() {
            return straight;
        }
        // A loop may be as long as was asked for, or else as long as a picture comfortably holds.
        let longest = options.generations.clone().unwrap_or_else(|| &straight.step * counts.plenty);
        let patience = longest.to_u64().unwrap_or(u64::MAX).min(LONGEST_PERIOD);
        // Whatever stops the search will stop the recording too, which reports it.
        let Ok(Some((period, dx, dy))) = period(universe, patience, LARGEST_POPULATION, &control.stop_check()) else {
            return straight;
        };
        let (dx, dy) = if options.is_animation() { (dx, dy) } else { (0, 0) };
        let (width, height) = (universe.topology().width(), universe.topology().height());
        // Where the grid has an end the view stays, and the ship must come round. Where it has none, the view follows.
        let laps =
            |by: i64, side: Option<u32>| side.map_or(1, |side| u64::from(side) / gcd(by.unsigned_abs(), side.into()));
        let followed = |by: i64, side: Option<u32>| if side.is_none() { by } else { 0 };
        let drift = (followed(dx, width), followed(dy, height), period);
        let cycle = lcm(laps(dx, width), laps(dy, height)).checked_mul(period);
        let stays_in_view = options.region.is_none() || (drift.0, drift.1) == (0, 0);
        let Some(cycle) = cycle.filter(|&cycle| longest >= cycle.into() && stays_in_view) else { return straight };

        let step = straight.step.clone();
        let round = &step * (cycle / gcd(cycle, (&step % cycle).to_u64().unwrap_or(0)));
        let rounds = options.generations.as_ref().map_or(1u8.into(), |length| (length + &round - 1u8) / &round);
        let looping = Self { start: straight.start.clone(), length: round * rounds, step, drift };
        if looping.frames(options).is_ok() { looping } else { straight }
    }

    /// How far the view has moved across and down by this generation, in whole pixels of which a cell has `cell`.
    pub fn shift(&self, generation: &BigUint, cell: u16) -> [BigInt; 2] {
        let ((dx, dy, period), age) = (self.drift, BigInt::from(generation - &self.start));
        [dx, dy].map(|cells| (&age * cells * cell).div_euclid(&period.into()))
    }

    /// The number of generations that are shown, unless that is past the limit.
    pub fn frames(&self, options: &Options) -> Result<usize, Error> {
        if options.is_still() {
            return Ok(1);
        }
        let Counts { name, limit, .. } = Counts::of(options);
        let steps = (&self.length + &self.step - 1u8) / &self.step;
        require(steps <= limit.into(), || {
            let (steps, limit) = (brief(&steps), brief(&limit.into()));
            format!("{steps} {name} after the first are past the limit of {limit}; take longer steps")
        })?;
        Ok(steps.to_usize().unwrap_or(limit) + 1)
    }
}
