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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::census_taker::{FrontNames, Outcome};
    use crate::format::{self, ReadOptions};
    use crate::orbit::RuleOnGrid;
    use crate::{Rule, Topology};

    fn names(rle: &str) -> Vec<String> {
        let cells = format::read(rle.as_bytes(), &ReadOptions::default()).unwrap().pattern.cells().unwrap();
        let soup = Vec::from_iter(cells.map(|(x, y, _)| RowPiece { x, y, bits: 1 }));
        let (life, front_names) = (RuleOnGrid::new(&Rule::default(), Topology::plane()), FrontNames::default());
        let mut census_taker = CensusTaker::new(&life, &front_names);
        let Outcome::Settled { by, .. } = census_taker.run(&soup, u64::MAX).unwrap() else { panic!("{rle}") };
        notable_names(&mut census_taker, &soup, by).unwrap()
    }

    /// Such soups are too rare to search for, so these are Lidka, which lasts 29,055 generations, and a glider that
    /// takes about 600 to reach the block that it dies with.
    #[test]
    fn methuselahs_and_diehards_are_named_by_their_lifespans() {
        assert_eq!(names("bo$obo$bo8$8bo$6bobo$5b2obo2$4b3o!"), ["methuselah_29k"]);
        let lanes = (150..156).map(|x| names(&format!("bo$2bo$3o150${x}b2o${x}b2o!")));
        assert!(lanes.flatten().any(|name| name == "messless_6h"));
        assert!(names("6bo$2o$bo3b3o!").is_empty());
    }
}
