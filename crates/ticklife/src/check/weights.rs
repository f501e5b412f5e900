//! Solving for how often a program counts each cell nearby.
//!
//! Where a cell is alive on the new board, the weights of the live cells around it add up to a count that the rule lets
//! live. That bounds their sum from both sides. Kaczmarz's method meets each pair of bounds in turn with the least change
//! to the weights, so those that the bounds say nothing about stay right. The dead cells then settle what is left open.

use super::behaviour::{Behaviour, Step, Weights};
use super::region::Place;
use crate::bitmap::set_bits;

const ROUNDS: usize = 300;
const MOST_BOUNDS: usize = 400;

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
    // A cell's weight for itself is tried value by value, since it could otherwise soak up any fault in the others.
    let starts = [0, 1, -1].map(|own_weight| from_live_cells(&observations, assumed.rule, own_weight));
    let mut weights = starts.into_iter().min_by_key(misses).unwrap_or(Weights::RIGHT);
    loop {
        let changes = Weights::offsets().flat_map(|offset| [-1, 1].map(|times| weights.plus(offset, times)));
        let best = [weights].into_iter().chain(changes).min_by_key(misses).unwrap_or(weights);
        if best == weights {
            return weights;
        }
        weights = best;
    }
}

fn from_live_cells(observations: &[Observation], rule: [u16; 2], own_weight: i8) -> Weights {
    let own_bit: u64 = 1 << Weights::offsets().take_while(|&offset| offset != (0, 0)).count();
    let bounds = observations.iter().filter(|seen| seen.lives && seen.live & !own_bit != 0).filter_map(|seen| {
        let counts = rule[usize::from(seen.is_alive)];
        Some((seen.live, f64::from(counts.trailing_zeros()), f64::from(counts.checked_ilog2()?)))
    });
    let bounds = Vec::from_iter(bounds.take(MOST_BOUNDS));
    let mut weights =
        Vec::from_iter(Weights::RIGHT.plus((0, 0), own_weight).iter().map(|(_, weight)| f64::from(weight)));
    for &(live, least, most) in bounds.iter().cycle().take(ROUNDS * bounds.len()) {
        let (sum, others) = (set_bits(live).map(|bit| weights[bit]).sum::<f64>(), live & !own_bit);
        let change = (sum.clamp(least, most) - sum) / f64::from(others.count_ones());
        set_bits(others).for_each(|bit| weights[bit] += change);
    }
    let mut rounded = weights.into_iter().map(|weight| weight.round().clamp(-4.0, 4.0) as i8);
    Weights::from_fn(|_| rounded.next().expect("there is one for each offset"))
}
