//! The period of each cell of an oscillator.

use super::measures::cell_periods;
use super::orbit::MOST_PHASE_CELLS;
use super::period::period;
use super::run::near_origin;
use crate::orbit::{Cell, Orbit, cells_of, pattern_of};
use crate::stop_check::StopCheck;
use crate::{Control, Error, Pattern, Universe};

/// No number up to this has more divisors than a pattern has states.
const LONGEST_PERIOD: u64 = 100_000;

/// The different periods that an oscillator's cells have, in rising order, and a pattern in which each cell that is
/// ever alive has the place of its period in that list as its state, counted from 1.
pub(crate) fn period_map(universe: &Universe, stop_check: &StopCheck) -> Result<(Vec<u64>, Pattern), Error> {
    let (mut run, (dx, dy)) = near_origin(universe)?;
    let unsuitable = |why: &str| Error::Unsuitable(format!("a map of periods needs an oscillator {why}"));
    let too_large = || unsuitable("of at most 8,388,608 live cells in all its generations together");
    let population = cells_of(&run.snapshot()).ok_or_else(too_large)?.len() as u64;
    let Some((period, 0, 0)) = period(&run, LONGEST_PERIOD, 16 * population + 256, stop_check)? else {
        return Err(unsuitable("that comes back in its place within 100,000 generations, and this pattern does not"));
    };
    let (mut phases, mut total) = (Vec::new(), 0);
    for _ in 0..period {
        phases.push(cells_of(&run.snapshot()).filter(|_| total <= MOST_PHASE_CELLS).ok_or_else(too_large)?);
        total += phases[phases.len() - 1].len() as u64;
        run.advance_with(&1u8.into(), Control::checking(*stop_check))?;
    }
    let cells = cell_periods(&Orbit { phases, shift: Cell::ZERO });
    let mut periods = Vec::from_iter(cells.iter().map(|&(_, period)| period));
    periods.sort_unstable();
    periods.dedup();
    let ranked =
        cells.iter().map(|(place, period)| place.in_state(periods.partition_point(|other| other <= period) as u8));
    let map = pattern_of(ranked).translate(-dx, -dy);
    Ok((periods, map))
}
