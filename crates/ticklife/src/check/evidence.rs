//! What some boards say about the program that made them, cell by cell.
//!
//! Each cell of each new board is an observation, and is judged from the boards that the program itself made. So one
//! wrong cell does not spread, and every region can be asked separately whether some behaviour fits it.

use super::behaviour::{Behaviour, Cells, Step, Weights};
use super::departure::{self, Departure};
use super::model::{self, Frame};
use super::region::{Place, Region, Regions};

/// Observations of one region, beyond which more would only take time.
const SAMPLE: usize = 4096;

pub struct Evidence<'a> {
    steps: Vec<Step<'a>>,
    /// What the program is taken to do, apart from the departures that are sought.
    assumed: Behaviour,
    /// For each region, the first observations that `assumed` gets wrong.
    surprises: [Vec<(Step<'a>, Place)>; 9],
}

impl<'a> Evidence<'a> {
    pub fn new(runs: &'a [Vec<Frame>], assumed: Behaviour) -> Self {
        let steps = runs.iter().flat_map(|frames| model::steps(frames)).collect();
        let mut evidence = Self { steps, assumed, surprises: Default::default() };
        evidence.surprises = Region::PARTS.map(|region| {
            evidence.observations(region).filter(|seen| !predicts(&assumed, seen)).take(SAMPLE).collect()
        });
        evidence
    }

    /// The regions in which a cell came out otherwise than was assumed.
    pub fn wrong_regions(&self) -> Regions {
        Regions::ALL.iter().filter(|&region| !self.surprises[region as usize].is_empty()).collect()
    }

    pub fn wrong_cells(&self) -> usize {
        self.surprises.iter().map(Vec::len).sum()
    }

    /// Whether this departure accounts for every observation of these regions.
    pub fn allows(&self, departure: Departure, regions: Regions) -> bool {
        let behaviour = departure.made_in(self.assumed);
        // Nearly every departure fails on the first wrong cell, so those go first.
        regions.iter().all(|region| self.surprises[region as usize].iter().all(|seen| predicts(&behaviour, seen)))
            && self.steps.iter().all(|step| behaviour.suits(step.before))
            && regions.iter().all(|region| self.observations(region).all(|seen| predicts(&behaviour, &seen)))
    }

    /// The departures that have too many forms to try in turn, each in the form that these regions suggest.
    pub fn estimates(&self, regions: Regions) -> Vec<Departure> {
        let mut found = vec![self.rule(regions), self.weights(regions)];
        found.extend(self.margins(regions).into_iter().flat_map(departure::unwritten));
        found.retain(|departure| departure.made_in(self.assumed) != self.assumed);
        found
    }

    /// The rule by which most cells of each state and count came out.
    pub fn rule(&self, regions: Regions) -> Departure {
        let mut votes = [[0i32; 9]; 2];
        let wrong = regions.iter().flat_map(|region| self.surprises[region as usize].iter().copied().take(1));
        for seen in self.sample(regions).chain(wrong) {
            let (is_alive, count) = self.assumed.state_and_count(&seen.0, seen.1);
            if let Some(votes) = votes[usize::from(is_alive)].get_mut(count as usize) {
                *votes += if predicts(&self.assumed, &seen) { -1 } else { 1 };
            }
        }
        Departure::FlipsRule(votes.map(|votes| (0..9).map(|count| u16::from(votes[count] > 0) << count).sum()))
    }

    /// How often each cell nearby is counted.
    ///
    /// Where a cell was born, the weights of the live cells around it add up to the count for birth. That is a linear
    /// equation for each birth. Kaczmarz's method solves them by meeting each in turn, with the least change to the
    /// weights, so those that the births say nothing about stay right.
    fn weights(&self, regions: Regions) -> Departure {
        const ROUNDS: usize = 300;
        const MOST_BIRTHS: usize = 200;
        let births =
            self.sample(regions).filter(|(step, at)| !step.before[*at].is_alive() && step.after[*at].is_alive());
        let equations = Vec::from_iter(births.take(MOST_BIRTHS).map(|(step, (row, column))| {
            let find = |(down, right)| self.assumed.find((row as isize + down, column as isize + right), step.before);
            let cells = Weights::offsets().map(|offset| find(offset).is_some_and(|at| step.before[at].is_alive()));
            Vec::from_iter(cells.enumerate().filter_map(|(index, is_alive)| is_alive.then_some(index)))
        }));
        let birth = f64::from(self.assumed.rule[0].trailing_zeros());
        let mut weights = Vec::from_iter(Weights::right().iter().map(|(_, weight)| f64::from(weight)));
        for live in equations.iter().cycle().take(ROUNDS * equations.len()) {
            let change = (birth - live.iter().map(|&index| weights[index]).sum::<f64>()) / live.len() as f64;
            live.iter().for_each(|&index| weights[index] += change);
        }
        let solved = Weights::offsets().zip(weights).map(|(offset, weight)| (offset, weight.round().clamp(-4.0, 4.0)));
        let solved = solved.fold(Weights::from_fn(|_| 0), |weights, (offset, times)| weights.plus(offset, times as i8));
        // A cell that is born was dead, so its own weight is in no equation.
        let with_itself = [0, -1, 1, 2].map(|times| Departure::Counts(solved.plus((0, 0), times)));
        with_itself.into_iter().find(|&counts| self.allows(counts, regions)).unwrap_or(with_itself[0])
    }

    /// For each side, the narrowest margin on that side that holds every wrong cell.
    fn margins(&self, regions: Regions) -> [Cells; 4] {
        let wrong = || regions.iter().flat_map(|region| &self.surprises[region as usize]);
        std::array::from_fn(|side| {
            let depth = |(step, (row, column)): &(Step, Place)| {
                [row + 1, step.before.height() - row, column + 1, step.before.width() - column][side]
            };
            let mut depths = [0; 4];
            depths[side] = wrong().map(depth).max().unwrap_or(1);
            Cells::Margins(depths)
        })
    }

    fn sample(&self, regions: Regions) -> impl Iterator<Item = (Step<'a>, Place)> {
        regions.iter().flat_map(|region| self.observations(region).take(SAMPLE))
    }

    fn observations(&self, region: Region) -> impl Iterator<Item = (Step<'a>, Place)> {
        self.steps.iter().flat_map(move |&step| region.places(step.before).map(move |place| (step, place)))
    }
}

fn predicts(behaviour: &Behaviour, (step, place): &(Step, Place)) -> bool {
    behaviour.lives(step, *place) == step.after[*place].is_alive()
}
