//! Whether a pattern comes back as it is. Asking no more than that is cheap, even of one that explodes.

use super::run::AgedUniverse;
use crate::orbit::RuleOnGrid;
use crate::stop_check::StopCheck;
use crate::{Error, Universe};

/// The period of a still life, an oscillator or a spaceship, and how far it moves across and down in that time.
///
/// Gives up after so many `generations`, or once there are more than `most_cells`.
pub(crate) fn period(
    universe: &Universe,
    generations: u64,
    most_cells: u64,
    stop_check: &StopCheck,
) -> Result<Option<(u64, i64, i64)>, Error> {
    let space = RuleOnGrid::new(universe.rule(), *universe.topology());
    let start = AgedUniverse { universe: universe.clone(), age: 0 };
    let first_population = start.population();
    if first_population > most_cells {
        return Ok(None);
    }
    let (fingerprint, mut run) = (start.fingerprint(&space), start.clone());
    for age in 1..=generations {
        run.advance_to(age, stop_check)?;
        let population = run.population();
        if population > most_cells {
            break;
        }
        if population == first_population
            && run.fingerprint(&space) == fingerprint
            && let Some(cycle) = start.cycle_within(age, &space, stop_check)?
        {
            return Ok(Some((cycle.period, cycle.shift.x, cycle.shift.y)));
        }
    }
    Ok(None)
}
