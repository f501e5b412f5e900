//! Catagolue's names for Life's soups that are notable as a whole: methuselahs, diehards and those that leave much.

use crate::Error;
use crate::analysis::census_taker::CensusTaker;
use crate::pattern::RowPiece;
use crate::stop_check::StopCheck;

const METHUSELAH: u64 = 25_000;
const DIEHARD: u64 = 500;
const MEGASIZED: u64 = 3000;
/// A methuselah lasts until its population repeats with a shorter period than this.
const LONGEST_PERIOD: usize = 4000;

/// The names of the soup that `census_taker` has just seen to have settled by this `age`. Nearly always there are none.
pub(super) fn notable_names(census_taker: &mut CensusTaker, soup: &[RowPiece], age: u64) -> Result<Vec<String>, Error> {
    let most_cells = census_taker.most_cells();
    if age < METHUSELAH && most_cells < MEGASIZED && (most_cells > 0 || age < DIEHARD) {
        return Ok(Vec::new());
    }
    let (end, mut names) = (census_taker.when_settled(soup, age)?, Vec::new());
    if end.age >= METHUSELAH {
        let (mut run, mut populations) = (census_taker.start(soup)?, Vec::new());
        while run.age < end.age + 2 * LONGEST_PERIOD as u64 {
            populations.push(run.population());
            run.advance_to(run.age + 1, &StopCheck::default())?;
        }
        let lifespan = first_periodic(&populations).unwrap_or(end.age);
        names.extend((lifespan >= METHUSELAH).then(|| format!("methuselah_{}k", lifespan / 1000)));
    }
    names.extend((end.population() == 0 && end.age >= DIEHARD).then(|| format!("messless_{}h", end.age / 100)));
    names.extend((end.population() >= MEGASIZED).then(|| format!("megasized_{}h", end.population() / 100)));
    Ok(names)
}

/// The first generation from which the populations repeat, if the last `2 * LONGEST_PERIOD` of them do.
fn first_periodic(populations: &[u64]) -> Option<u64> {
    (1..LONGEST_PERIOD).find_map(|period| {
        let last_change =
            (0..populations.len() - period).rfind(|&time| populations[time] != populations[time + period]);
        let first = last_change.map_or(0, |time| time + 1);
        (first + 2 * LONGEST_PERIOD <= populations.len()).then_some(first as u64)
    })
}
