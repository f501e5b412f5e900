//! Laws of growth. A gun or a puffer gains the same number of cells in every period, phase for phase, and a breeder's
//! gain rises by the same number.

use num_bigint::{BigInt, BigUint};
use num_integer::gcd;
use num_traits::ToPrimitive;

use super::orbit::lcm;
use super::run::AgedUniverse;
use crate::stop_check::StopCheck;
use crate::{Control, Error};

/// A law is proposed only when it has held for a period more than it takes to state it, and this many generations.
const MARGIN: usize = 8;
/// The longest period of what is left behind that a law allows for.
const LONGEST_GAINS: usize = 240;
/// No law is believed before this generation, however small the pattern.
const NEAREST_HORIZON: u64 = 1 << 32;

/// The population in any generation from the present one on.
pub(super) struct GrowthLaw {
    /// The populations of the last period, which ends with the present generation.
    populations: Vec<u64>,
    /// What that period added to each of those, repeating. It depends on the phase if what is left behind changes its
    /// population in step, as a row of lightweight spaceships does.
    gains: Vec<i64>,
    /// What each period adds to each gain, repeating.
    rises: Vec<i64>,
}

pub(super) enum GrowthTest {
    Holds,
    /// The law is wrong at this age.
    FailsBy(u64),
}

impl GrowthLaw {
    /// The law of least period that fits the populations of consecutive generations, and a linear one if there is one.
    pub fn fitting(populations: &[u64]) -> Option<Self> {
        let count = populations.len();
        let last = |period: usize| populations[count - period..].to_vec();
        let gain = |period: usize, at: usize| populations[at + period].wrapping_sub(populations[at]) as i64;
        let linear = |period: usize| {
            let gains = repeating_part(count - period, period, |at| gain(period, at))?;
            Some(Self { populations: last(period), gains, rises: vec![0] })
        };
        let quadratic = |period: usize| {
            let rises = repeating_part(count - 2 * period, period, |at| gain(period, at + period) - gain(period, at))?;
            let gains = (count - 2 * period..count - period).map(|at| gain(period, at)).collect();
            rises.iter().all(|&rise| rise > 0).then(|| Self { populations: last(period), gains, rises })
        };
        let spare = count.saturating_sub(MARGIN);
        (1..=spare / 2).find_map(linear).or_else(|| (1..=spare / 3).find_map(quadratic))
    }

    pub fn is_linear(&self) -> bool {
        self.rises == [0]
    }

    pub fn is_steady(&self) -> bool {
        self.is_linear() && self.gains.iter().all(|&gain| gain == 0)
    }

    /// The mean growth under a linear law, as the cells that some multiple of `period` adds, and that multiple.
    pub fn growth(&self, period: u64) -> (u64, u64) {
        let (sum, phases) = (self.gains.iter().sum::<i64>() as u64, self.gains.len() as u64);
        let (cells, generations) = (sum / gcd(sum, phases), self.period() * (phases / gcd(sum, phases)));
        let both = lcm(period, generations).unwrap_or(generations);
        (cells * (both / generations), both)
    }

    pub fn period(&self) -> u64 {
        self.populations.len() as u64
    }

    pub fn population_after(&self, generations: &BigUint) -> BigInt {
        let since_first = generations + self.period() - 1u8;
        let phase = (&since_first % self.period()).to_usize().unwrap_or(0);
        let (periods, at) = (BigInt::from(since_first / self.period()), |all: &[i64]| all[phase % all.len()]);
        &periods * (&periods + 1) / 2 * at(&self.rises) + periods * at(&self.gains) + self.populations[phase]
    }

    /// Holds the law against the true population at doubling times, until all that is on a collision course has met.
    ///
    /// In a few periods each part of the pattern moves a whole number of cells. So a part closes on another, or on a
    /// stream, by at least a cell in about the square of the period, or never does.
    pub fn test(&self, run: &AgedUniverse, stop_check: &StopCheck) -> Result<GrowthTest, Error> {
        let mut future = run.on_hashlife().universe;
        let size = future.bounds().map_or(BigUint::ZERO, |bounds| bounds.width() + bounds.height());
        let horizon = (size * BigUint::from(16 * self.period()).pow(2)).max(NEAREST_HORIZON.into());
        let (mut done, mut stride) = (BigUint::ZERO, BigUint::from(self.period().next_power_of_two()));
        while done < horizon {
            future.advance_with(&stride, Control::checking(*stop_check))?;
            done += &stride;
            if BigInt::from(future.population()) != self.population_after(&done) {
                return Ok(GrowthTest::FailsBy((done + run.age).to_u64().unwrap_or(u64::MAX)));
            }
            stride <<= 1;
        }
        Ok(GrowthTest::Holds)
    }
}

/// The last of `count` values, of which none is negative, if all of them repeat with a period that divides `period`.
fn repeating_part(count: usize, period: usize, value: impl Fn(usize) -> i64) -> Option<Vec<i64>> {
    let repeats = |&cycle: &usize| (cycle..count).all(|at| value(at) == value(at - cycle));
    let cycles = 1..=((count - MARGIN) / 2).clamp(1, LONGEST_GAINS);
    let cycle = cycles.filter(repeats).find(|&cycle| period.is_multiple_of(cycle))?;
    (count - cycle..count).map(|at| Some(value(at)).filter(|&value| value >= 0)).collect()
}
