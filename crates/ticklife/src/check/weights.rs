//! Solving for how often a program counts each cell nearby.
//!
//! Where a cell was born, the weights of the live cells around it add up to the count for birth. That is a linear
//! equation for each birth. Kaczmarz's method meets each equation in turn with the least change to the weights, so
//! those that the births say nothing about stay right. The other outcomes then settle what the births leave open.

use super::behaviour::{Behaviour, Step, Weights};
use super::region::Place;
use crate::bitmap::set_bits;

const ROUNDS: usize = 300;
const MOST_BIRTHS: usize = 200;

/// One cell and its outcome.
struct Observation {
    /// A bit for each of [`Weights::offsets`] at which there is a live cell.
    live: u64,
    is_alive: bool,
    lives: bool,
}

/// The weights with which a program that otherwise does as `assumed` gets most of these cells as they came out.
pub fn solve<'a>(assumed: &Behaviour, cells: impl Iterator<Item = (Step<'a>, Place)>) -> Weights {
    let observations = Vec::from_iter(cells.map(|(step, (row, column))| {
        let find = |(down, right)| assumed.find((row as isize + down, column as isize + right), step.before);
        let states = Weights::offsets().map(|offset| find(offset).is_some_and(|at| step.before[at].is_alive()));
        Observation {
            live: states.enumerate().map(|(bit, is_alive)| u64::from(is_alive) << bit).sum(),
            is_alive: step.before[(row, column)].is_alive(),
            lives: step.after[(row, column)].is_alive(),
        }
    }));
    let misses = |weights: &Weights| {
        let weights = Vec::from_iter(weights.iter().map(|(_, weight)| i32::from(weight)));
        let count = |seen: &Observation| set_bits(seen.live).map(|bit| weights[bit]).sum();
        observations.iter().filter(|seen| assumed.lives_with(seen.is_alive, count(seen)) != seen.lives).count()
    };
    let mut weights = from_births(&observations, assumed.rule[0].trailing_zeros().into());
    loop {
        let changes = Weights::offsets().flat_map(|offset| [-1, 1].map(|times| weights.plus(offset, times)));
        let best = [weights].into_iter().chain(changes).min_by_key(misses).unwrap_or(weights);
        if best == weights {
            return weights;
        }
        weights = best;
    }
}

fn from_births(observations: &[Observation], count_for_birth: f64) -> Weights {
    let births = observations.iter().filter(|seen| !seen.is_alive && seen.lives && seen.live != 0);
    let births = Vec::from_iter(births.take(MOST_BIRTHS).map(|seen| seen.live));
    let mut weights = Vec::from_iter(Weights::right().iter().map(|(_, weight)| f64::from(weight)));
    for &live in births.iter().cycle().take(ROUNDS * births.len()) {
        let change =
            (count_for_birth - set_bits(live).map(|bit| weights[bit]).sum::<f64>()) / f64::from(live.count_ones());
        set_bits(live).for_each(|bit| weights[bit] += change);
    }
    let rounded =
        Weights::offsets().zip(weights).map(|(offset, weight)| (offset, weight.round().clamp(-4.0, 4.0) as i8));
    rounded.fold(Weights::from_fn(|_| 0), |weights, (offset, times)| weights.plus(offset, times))
}
