//! The exact generation at which a pattern settled, found by going back once its ending is known.

use super::encounter::encounters;
use super::fate::FateSearch;
use super::run::{AgedUniverse, Cycle};
use crate::orbit::{Orbit, cells_of};
use crate::{Error, Pattern};

impl FateSearch<'_> {
    /// The pattern when it first enters the cycle that it is in now.
    pub fn entry_into(&self, cycle: Cycle) -> Result<AgedUniverse, Error> {
        self.earliest(self.run.age, |run| run.is_in(cycle, self.space, &self.stop_check))
    }

    /// The pattern at the first generation from which it is always just `orbits`, which start at `age`.
    pub fn scattering_into(&self, age: u64, orbits: &[Orbit]) -> Result<AgedUniverse, Error> {
        let agrees = |run: &AgedUniverse| is_just(orbits, run.age as i64 - age as i64, &run.universe.snapshot());
        let mut settled = self.earliest(age, |run| Ok(agrees(run)))?;

        // A spaceship can disturb what it passes and still leave all as it would have been. That can start only
        // where two orbits come close.
        let mut passes = encounters(self.space, orbits, settled.age as i64 - age as i64, &self.stop_check)?;
        passes.sort_by_key(|pass| pass.first);
        let mut run = settled.clone();
        for pass in passes {
            let [first, last] = [pass.first, pass.last].map(|time| age.saturating_add_signed(time.min(0)));
            run.advance_to(first.max(run.age), &self.stop_check)?;
            let mut is_disturbed = false;
            while (run.age <= last || is_disturbed) && run.age < age {
                run.advance_to(run.age + 1, &self.stop_check)?;
                if std::mem::replace(&mut is_disturbed, !agrees(&run)) && !is_disturbed {
                    settled = run.clone();
                }
            }
        }
        Ok(settled)
    }

    /// By bisection, the pattern at an age when `holds` is true and was not before. It must be true at `age`.
    fn earliest(
        &self,
        mut age: u64,
        holds: impl Fn(&AgedUniverse) -> Result<bool, Error>,
    ) -> Result<AgedUniverse, Error> {
        let mut before = None;
        for run in self.past.iter().rev() {
            if !holds(run)? {
                before = Some(run.clone());
                break;
            }
            age = run.age;
        }
        let Some(mut before) = before else { return Ok(self.past[0].clone()) };
        while age - before.age > 1 {
            let middle = before.at(before.age.midpoint(age), &self.stop_check)?;
            if holds(&middle)? { age = middle.age } else { before = middle }
        }
        before.at(age, &self.stop_check)
    }
}

/// Whether `pattern` is exactly what the orbits are at `time`.
pub(super) fn is_just(orbits: &[Orbit], time: i64, pattern: &Pattern) -> bool {
    let rewound = || orbits.iter().flat_map(|orbit| orbit.at(time));
    pattern.population() == rewound().count().into() && {
        let mut cells = Vec::from_iter(rewound());
        cells.sort_unstable();
        cells_of(pattern) == Some(cells)
    }
}
