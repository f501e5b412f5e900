//! What some boards say about the program that made them, cell by cell.
//!
//! Each cell of each new board is an observation, and is judged from the boards that the program itself made. So one
//! wrong cell does not spread, and every region can be asked separately whether some behaviour fits it.

use super::behaviour::{Behaviour, Cells, Step};
use super::departure::{self, Departure};
use super::model::{self, Frame};
use super::region::{Place, Region, Regions};
use super::weights;

/// Observations of one region, beyond which more would only take time.
const SAMPLE: usize = 2048;

pub struct Evidence<'a> {
    pub runs: &'a [Vec<Frame>],
    pub steps: Vec<Step<'a>>,
    /// What the program is taken to do, apart from the departures that are sought.
    pub assumed: Behaviour,
    /// For each region, the first observations that `assumed` gets wrong.
    misses: [Vec<(Step<'a>, Place)>; 9],
}

impl<'a> Evidence<'a> {
    pub fn new(runs: &'a [Vec<Frame>], assumed: Behaviour) -> Self {
        let steps = runs.iter().flat_map(|frames| model::steps(frames)).collect();
        let mut evidence = Self { runs, steps, assumed, misses: Default::default() };
        let is_miss = |(step, place): &(Step, Place)| !assumed.predicts(step, *place);
        evidence.misses = Region::PARTS.map(|part| evidence.observations(part).filter(is_miss).take(SAMPLE).collect());
        evidence
    }

    /// The regions in which a cell came out otherwise than was assumed.
    pub fn wrong_regions(&self) -> Regions {
        Regions::ALL.iter().filter(|&region| !self.misses[region as usize].is_empty()).collect()
    }

    pub fn wrong_cells(&self) -> usize {
        self.misses.iter().map(Vec::len).sum()
    }

    /// Whether this departure accounts for every observation of these regions.
    pub fn allows(&self, departure: Departure, regions: Regions) -> bool {
        let behaviour = departure.made_in(self.assumed);
        let predicts = |(step, place): &(Step, Place)| behaviour.predicts(step, *place);
        // Nearly every departure fails on the first wrong cell, so those go first.
        regions.iter().all(|region| self.misses[region as usize].iter().all(predicts))
            && self.steps.iter().all(|step| behaviour.suits(step.before))
            && regions.iter().all(|region| self.observations(region).all(|seen| predicts(&seen)))
    }

    /// The departures that have too many forms to try in turn, each in the form that these regions suggest.
    pub fn estimates(&self, regions: Regions) -> Vec<Departure> {
        let mut found =
            vec![self.rule(regions), Departure::Counts(weights::solve(&self.assumed, self.sample(regions)))];
        found.extend(self.margins(regions).into_iter().flat_map(departure::unwritten));
        found.retain(|departure| departure.made_in(self.assumed) != self.assumed);
        found
    }

    /// The rule by which most cells of each state and count came out.
    pub fn rule(&self, regions: Regions) -> Departure {
        let mut votes = [[0i32; 9]; 2];
        let wrong = regions.iter().flat_map(|region| self.misses[region as usize].iter().copied().take(1));
        for (step, place) in self.sample(regions).chain(wrong) {
            let (is_alive, count) = self.assumed.state_and_count(&step, place);
            if let Some(votes) = votes[usize::from(is_alive)].get_mut(count as usize) {
                *votes += if self.assumed.predicts(&step, place) { -1 } else { 1 };
            }
        }
        Departure::FlipsRule(votes.map(|votes| (0..9).map(|count| u16::from(votes[count] > 0) << count).sum()))
    }

    /// For each side, the narrowest margin on that side that holds every wrong cell.
    fn margins(&self, regions: Regions) -> [Cells; 4] {
        let wrong = || regions.iter().flat_map(|region| &self.misses[region as usize]);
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
