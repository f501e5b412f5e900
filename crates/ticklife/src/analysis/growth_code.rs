//! Catagolue's names for what grows: `yl` and a hash if the growth is linear, and `zz_` and a word if it is not.

use md5::{Digest, Md5};
use num_traits::ToPrimitive;

use super::fate::FateSearch;
use super::growth::GrowthLaw;
use super::run::AgedUniverse;
use crate::Error;
use crate::stop_check::StopCheck;

/// Every test for a `yl` name runs over this many generations, and no period is as long.
const TESTED: usize = 4800;
/// A `zz_` name rests on so many populations, which are so many generations apart.
const SAMPLES: usize = 8000;
const SAMPLE_EVERY: u64 = 128;
/// HighLife's replicator stays below this mean population for all the samples.
const LARGEST_MEAN: f64 = 10_000.0;

/// The name of what neither repeats nor grows.
pub(super) const PATHOLOGICAL: &str = "PATHOLOGICAL";
const QUADRATIC: &str = "zz_QUADRATIC";

/// The name of a pattern whose population follows this law from now on.
pub(super) fn growth_code(law: &GrowthLaw, search: &FateSearch) -> Option<String> {
    if !law.is_linear() {
        return Some(QUADRATIC.into());
    }
    let populations = (0..3 * TESTED as u64).map(|time| law.population_after(&time.into()).to_u64());
    linear_code(populations.collect::<Option<_>>()?, &search.run)
}

/// The `yl` name of a pattern, if its population grows linearly from now on and stays within `most_cells` for the test.
pub(super) fn linear_code_by_running(
    start: &AgedUniverse,
    most_cells: u64,
    stop_check: &StopCheck,
) -> Result<Option<String>, Error> {
    let (mut run, mut populations) = (start.clone(), Vec::new());
    while populations.len() < 3 * TESTED {
        populations.push(run.population());
        if run.population() > most_cells {
            return Ok(None);
        }
        run.advance_to(run.age + 1, stop_check)?;
    }
    Ok(linear_code(populations, start))
}

/// The `populations` are those of consecutive generations, from that of `start`.
fn linear_code(mut populations: Vec<u64>, start: &AgedUniverse) -> Option<String> {
    if start.universe.rule().flashes() {
        let first_odd = usize::from(!start.universe.generation().bit(0));
        populations.iter_mut().skip(first_odd).step_by(2).for_each(|population| *population = 0);
    }
    // Catagolue's sums are signed 32-bit integers.
    let gain = |time: usize, span: usize| populations[time + span].wrapping_sub(populations[time]) as i32;
    let repeats = |span: usize, after: usize| (0..TESTED).all(|time| gain(time + after, span) == gain(time, span));
    let period = (1..TESTED).find(|&period| repeats(period, period))?;
    let gain_period = (1..=period).find(|&after| repeats(period, after))?;
    let moment =
        |power| (0..period).fold(0i32, |sum, time| sum.wrapping_add(gain(time, gain_period).wrapping_pow(power)));
    let hash = Md5::digest(format!("{}#{}", moment(2), moment(3)));
    (moment(1) != 0).then(|| format!("yl{period}_{gain_period}_{}_{hash:x}", moment(1)))
}

/// The `zz_` name of a pattern, or [`PATHOLOGICAL`], by how the sum of its populations rises with time.
///
/// Once that sum is over `effort`, or their mean is large, it is taken to go on as the power of time that it was following.
pub(super) fn irregular_code(start: &AgedUniverse, effort: f64, stop_check: &StopCheck) -> Result<&'static str, Error> {
    let (mut run, mut sums, mut sum) = (start.on_hashlife(), Vec::new(), 1.0);
    while sums.len() < 2 || sums.len() < SAMPLES && sum <= effort.min(LARGEST_MEAN * sums.len() as f64) {
        run.advance_to(run.age + SAMPLE_EVERY, stop_check)?;
        sum += run.population() as f64;
        sums.push(sum.ln());
    }
    // A sum of n samples of a power is close to the integral up to n + 1/2.
    let (taken, half, time) = (sums.len(), sums.len() / 2, |samples: usize| (samples as f64 + 0.5).ln());
    let power = ((sum.ln() - sums[half - 1]) / (time(taken) - time(half))).min(3.0);
    sums.extend((taken + 1..=SAMPLES).map(|samples| sum.ln() + power * (time(samples) - time(taken))));
    Ok(match slope(&sums, |sample| (SAMPLE_EVERY as f64 * sample + TESTED as f64).ln()) {
        _ if slope(&sums, |sample| (sample + 1.0).ln()) < 1.15 => PATHOLOGICAL,
        ..1.65 => "zz_REPLICATOR",
        ..2.1 => "zz_LINEAR",
        ..2.9 => "zz_EXPLOSIVE",
        _ => QUADRATIC,
    })
}

/// The least-squares slope of the values against a function of their places.
fn slope(values: &[f64], across: impl Fn(f64) -> f64) -> f64 {
    let places = Vec::from_iter((0..values.len()).map(|place| across(place as f64)));
    let mean = places.iter().sum::<f64>() / places.len() as f64;
    let moment = |of: &[f64]| places.iter().zip(of).map(|(place, value)| (place - mean) * value).sum::<f64>();
    moment(values) / moment(&places)
}
