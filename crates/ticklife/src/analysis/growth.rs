//! Guns and puffers: patterns whose population gains the same number of cells in every period, phase for phase.

use foldhash::HashSet;
use num_bigint::BigUint;
use num_integer::gcd;
use num_traits::ToPrimitive;

use super::clusters::{ActivePattern, split_by_activity};
use super::orbit::{divisors, lcm};
use super::run::{AgedUniverse, Cycle};
use crate::orbit::{Cell, RuleOnGrid};
use crate::stop_check::StopCheck;
use crate::{Control, EngineKind, Error};

/// A law is proposed only when it has held for two periods and this many generations more.
const MARGIN: usize = 8;
/// The longest period of what is left behind that a law allows for.
const LONGEST_GAINS: usize = 240;
/// No law is believed before this generation, however small the pattern.
const NEAREST_HORIZON: u64 = 1 << 32;

/// The population in any generation from the present one on.
pub(super) struct GrowthLaw {
    /// The populations of the last period, which ends with the present generation.
    populations: Vec<u64>,
    /// What a period adds to each of those, repeating. It depends on the phase if what is left behind changes its
    /// population in step, as a row of lightweight spaceships does.
    gains: Vec<u64>,
}

pub(super) enum GrowthTest {
    Holds,
    /// The law is wrong at this age.
    FailsBy(u64),
}

impl GrowthLaw {
    /// The law of least period that fits the populations of consecutive generations.
    pub fn fitting(populations: &[u64]) -> Option<Self> {
        (1..=populations.len().saturating_sub(MARGIN) / 2).find_map(|period| {
            let gain = |at: usize| populations[at + period].checked_sub(populations[at]);
            let known = populations.len() - period;
            let repeats = |&cycle: &usize| (cycle..known).all(|at| gain(at) == gain(at - cycle));
            let cycles = 1..=((known - MARGIN) / 2).clamp(1, LONGEST_GAINS);
            let cycle = cycles.filter(|&cycle| period.is_multiple_of(cycle)).find(repeats)?;
            let gains = (known - cycle..known).map(gain).collect::<Option<_>>()?;
            Some(Self { populations: populations[known..].into(), gains })
        })
    }

    pub fn is_steady(&self) -> bool {
        self.gains.iter().all(|&gain| gain == 0)
    }

    /// The mean growth, as the cells that some multiple of `period` adds, and that multiple.
    pub fn growth(&self, period: u64) -> (u64, u64) {
        let (sum, phases) = (self.gains.iter().sum(), self.gains.len() as u64);
        let (cells, generations) = (sum / gcd(sum, phases), self.period() * (phases / gcd(sum, phases)));
        let both = lcm(period, generations).unwrap_or(generations);
        (cells * (both / generations), both)
    }

    pub fn period(&self) -> u64 {
        self.populations.len() as u64
    }

    fn population_after(&self, generations: &BigUint) -> BigUint {
        let since_first = generations + self.period() - 1u8;
        let phase = (&since_first % self.period()).to_usize().unwrap_or(0);
        since_first / self.period() * self.gains[phase % self.gains.len()] + self.populations[phase]
    }

    /// Holds the law against the true population at doubling times, until all that is on a collision course has met.
    ///
    /// In a few periods each part of the pattern moves a whole number of cells. So a part closes on another, or on a
    /// stream, by at least a cell in about the square of the period, or never does.
    pub fn test(&self, run: &AgedUniverse, stop_check: &StopCheck) -> Result<GrowthTest, Error> {
        let mut future = run.universe.clone();
        let mut settings = future.settings().clone();
        settings.engine = EngineKind::HashLife;
        future.set_settings(settings);
        let size = future.bounds().map_or(BigUint::ZERO, |bounds| bounds.width() + bounds.height());
        let horizon = (size * BigUint::from(16 * self.period()).pow(2)).max(NEAREST_HORIZON.into());
        let (mut done, mut stride) = (BigUint::ZERO, BigUint::from(self.period().next_power_of_two()));
        while done < horizon {
            future.advance_with(&stride, Control::checking(*stop_check))?;
            done += &stride;
            if future.population() != self.population_after(&done) {
                return Ok(GrowthTest::FailsBy((done + run.age).to_u64().unwrap_or(u64::MAX)));
            }
            stride <<= 1;
        }
        Ok(GrowthTest::Holds)
    }

    /// The period of the machinery that does the growing, and its move in that time if it all moves as one.
    ///
    /// This need not be the population's period. A switch engine is mirrored half way through its own, and what a gun
    /// fires has a period too. Where the machinery cannot be told from what it makes, the answer is `None`.
    pub fn source(
        &self,
        space: &RuleOnGrid,
        run: &AgedUniverse,
        stop_check: &StopCheck,
    ) -> Result<Option<(u64, Option<Cell>)>, Error> {
        let mut run = run.at(run.next_first_phase(space), stop_check)?;
        let (start, multiple) = (run.age, 4 * self.period());
        let Some(cells) = run.cells().filter(|_| space.has_objects()) else { return Ok(None) };
        let window = self.period().max(64);
        let ActivePattern { changing: mut parts, other_period } =
            split_by_activity(space, &cells, window as usize, stop_check)?;
        let Some(far) = run.at(start + 2 * multiple, stop_check)?.cells().map(HashSet::from_iter) else {
            return Ok(None);
        };
        let mut cycles = Vec::new();
        // The machinery and what it makes must together account for the population's period.
        let is_possible = |period: &u64| {
            period.is_multiple_of(space.rule_period() as u64)
                && lcm(*period, other_period).is_some_and(|both| both.is_multiple_of(self.period()))
        };
        for period in divisors(multiple).into_iter().filter(is_possible) {
            run.advance_to(start + period, stop_check)?;
            let Some(later) = run.cells() else { return Ok(None) };
            parts.retain(|part| {
                let recurs = |shift: &Cell| {
                    let far_shift = *shift * (2 * multiple / period) as i64;
                    part.iter()
                        .all(|&cell| far.contains(&(cell + far_shift)) && later.binary_search(&(cell + *shift)).is_ok())
                };
                let shifts = later.iter().map(|&cell| cell - part[0]).filter(|shift| shift.length() <= period);
                let shift = shifts.filter(recurs).min_by_key(|shift| shift.length());
                cycles.extend(shift.map(|shift| Cycle { period, shift }));
                shift.is_none()
            });
        }
        let period = cycles.iter().try_fold(1, |period, cycle| lcm(period, cycle.period));
        Ok(period.filter(|_| parts.is_empty() && !cycles.is_empty()).map(|period| {
            let shift = |cycle: &Cycle| cycle.shift * (period / cycle.period) as i64;
            (period, Some(shift(&cycles[0])).filter(|first| cycles.iter().all(|cycle| shift(cycle) == *first)))
        }))
    }
}
