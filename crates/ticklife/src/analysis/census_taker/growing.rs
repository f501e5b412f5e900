//! Seeing early that a soup will never settle, and naming what grows in it.
//!
//! What is far from a soup's start and does not repeat is nearly always the front of something that grows, so it is run
//! alone. This looks only at the cells of a given age. The answer so depends on the soup, and not on how it was run.

use std::cmp::Reverse;
use std::sync::{Mutex, PoisonError};

use foldhash::{HashMap, HashSet};

use crate::Control;
use crate::Error;
use crate::analysis::dissection::{Dissector, linked_sets};
use crate::analysis::fate::{Budget, Fate, FateSearch};
use crate::analysis::growth_code::{PATHOLOGICAL, growth_code, irregular_code, linear_code_by_running};
use crate::analysis::run::AgedUniverse;
use crate::orbit::{Cell, RuleOnGrid, pattern_of};
use crate::stop_check::StopCheck;

/// How far from (0, 0) a cell must be to count as far.
pub(super) const FAR: u64 = 384;
/// Cells this near to each other on both axes are run together.
const LINK: i64 = 4;
/// A puffer is run with all that is in the squares of this side around it.
const SQUARE: i64 = 32;
/// The generations within which a front is taken to be at its smallest, and those that a cut-out puffer has to recover.
const SHORT_RUN: usize = 64;
const RECOVERY: u64 = 256;
/// The most cells of something that is run to find its name.
const MOST_CELLS: u64 = 20_000;
/// The most cells in all the samples for a `zz_` name. That of a front is found once, and serves for many soups.
const FRONT_EFFORT: f64 = 1e8;
const SOUP_EFFORT: f64 = 1e6;

/// The `zz_` name, if it has one, of each shape of front that has been met. Finding one takes long, so threads share these.
#[derive(Default)]
pub(in crate::analysis) struct FrontNames(Mutex<HashMap<Vec<Cell>, Option<&'static str>>>);

/// The names of what grows far out among these cells, which are at a generation that starts the rule's period.
pub(super) fn far_growth(
    space: &RuleOnGrid,
    cells: &[Cell],
    dissector: &mut Dissector,
    names: &FrontNames,
) -> Result<Vec<String>, Error> {
    let far = Vec::from_iter(cells.iter().copied().filter(|cell| cell.length() >= FAR));
    let (mut sets, mut active) = (linked_sets(space, &far, Cell::within(LINK)), Vec::new());
    sets.sort_by_key(|set| Reverse(set[0].length()));
    for set in &sets {
        if !dissector.objects_in(set)?.is_empty() {
            continue;
        } else if let Some(name) = active.is_empty().then(|| front_name(space, set, names)).transpose()?.flatten() {
            return Ok(vec![name.into()]);
        }
        active.extend(set);
    }

    let square = |cell: &Cell| Cell::new(cell.x.div_euclid(SQUARE), cell.y.div_euclid(SQUARE));
    let mut squares = Vec::from_iter(HashSet::from_iter(active.iter().map(square)));
    squares.sort_unstable();
    let mut codes = Vec::new();
    for puffer in linked_sets(space, &squares, Cell::within(2)) {
        // One that is barely far may have lost a part.
        if puffer.iter().all(|&square| (square * SQUARE).length() >= FAR + 2 * SQUARE as u64) {
            let near = HashSet::from_iter(puffer.iter().flat_map(|&own| Cell::within(2).map(move |way| own + way)));
            let cut_out = sets.iter().filter(|set| near.contains(&square(&set[0]))).flatten().copied();
            let run =
                AgedUniverse::on_one_thread(space, pattern_of(cut_out), 0)?.at(RECOVERY, &StopCheck::default())?;
            codes.extend(linear_code_by_running(&run, MOST_CELLS, &StopCheck::default())?);
        }
    }
    Ok(codes)
}

/// The name of the growth of a whole soup, which has been seen not to settle.
pub(super) fn whole_growth(space: &RuleOnGrid, start: &AgedUniverse, budget: Budget) -> Result<String, Error> {
    let mut search = FateSearch::new(space, start.clone(), StopCheck::default());
    let exact = match search.fate(Budget { growth: true, ..budget }, &mut Control::default())? {
        Some(Fate::Grows(law)) => growth_code(&law, &search),
        _ => None,
    };
    exact.map_or_else(|| irregular_code(start, SOUP_EFFORT, &StopCheck::default()).map(String::from), Ok)
}

/// The `zz_` name of a set of cells, if it grows all by itself and is no puffer.
fn front_name(space: &RuleOnGrid, set: &[Cell], names: &FrontNames) -> Result<Option<&'static str>, Error> {
    let mut names = names.0.lock().unwrap_or_else(PoisonError::into_inner);
    let shape = space.canonical_shape(set);
    if let Some(&name) = names.get(&shape) {
        return Ok(name);
    }
    // A row of replicators in any phase soon comes down to one in its smallest, which then has to be named only once.
    let least = smallest_part(space, &smallest_part(space, &shape));
    let name = match names.get(&least) {
        Some(&name) => name,
        None => name_alone(space, &least)?,
    };
    names.extend([(shape, name), (least, name)]);
    Ok(name)
}

/// The first linked set of the smallest generation that some cells soon have.
fn smallest_part(space: &RuleOnGrid, cells: &[Cell]) -> Vec<Cell> {
    let (mut cells, mut least) = (cells.to_vec(), cells.to_vec());
    for generation in 0..SHORT_RUN {
        cells = space.step(&cells, generation);
        if (generation + 1).is_multiple_of(space.rule_period()) && cells.len() < least.len() {
            least.clone_from(&cells);
        }
    }
    linked_sets(space, &least, Cell::within(LINK)).first().map_or_else(Vec::new, |set| space.canonical_shape(set))
}

fn name_alone(space: &RuleOnGrid, cells: &[Cell]) -> Result<Option<&'static str>, Error> {
    let start = AgedUniverse::on_one_thread(space, pattern_of(cells.iter().copied()), 0)?;
    let budget = Budget { generations: 1 << 11, population: MOST_CELLS, cells_a_round: 1 << 16, growth: true };
    let mut search = FateSearch::new(space, start.clone(), StopCheck::default());
    // What a puffer becomes may depend on what it has left behind, so it is named together with that.
    if search.fate(budget, &mut Control::default())?.is_some()
        || linear_code_by_running(&search.run, MOST_CELLS, &StopCheck::default())?.is_some()
    {
        return Ok(None);
    }
    Ok(Some(irregular_code(&start, FRONT_EFFORT, &StopCheck::default())?).filter(|&name| name != PATHOLOGICAL))
}
