//! What a gun or a puffer makes, and how the machinery that makes it repeats.
//!
//! The machinery's period need not be the population's. A switch engine is mirrored half way through its own, and
//! what a gun fires has a period too.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::Census;
use super::dissection::{Dissection, Dissector, EFFORT, Object, linking_ways};
use super::fate::FateSearch;
use super::growth::GrowthLaw;
use super::kind::Kind;
use super::orbit::{divisors, lcm};
use super::run::Cycle;
use crate::Error;
use crate::orbit::Cell;

/// Objects in several pieces are told from the machinery up to a period in this range, the less the more cells there are.
const WINDOWS: [usize; 2] = [32, 128];
/// A smaller part of the machinery could turn up inside something else by chance, so it must recur with empty space
/// around it. A larger one need not, since it may be joined to a wick that grows.
const LARGE_PART: usize = 32;

#[derive(Default)]
pub(super) struct Machinery {
    /// Its period, and its move in that time if it all moves as one. It is `None` if it cannot be told from what it makes.
    pub cycle: Option<Cycle>,
    /// The objects that are added in `span` generations, if nothing else is.
    products: Option<Census>,
    span: u64,
}

impl Machinery {
    /// That of a pattern which has been found to follow a linear law.
    pub fn of(law: &GrowthLaw, search: &FateSearch) -> Result<Self, Error> {
        let (space, stop_check, span) = (search.space, &search.stop_check, 4 * law.period());
        if !space.has_objects() {
            return Ok(Self::default());
        }
        let mut run = search.run.at(search.run.next_first_phase(space), stop_check)?;
        let later = run.at(run.age + span, stop_check)?;
        let Some((cells, later_cells)) = run.cells().zip(later.cells()) else { return Ok(Self::default()) };
        let (mut dissector, window) =
            (Dissector::new(space, *stop_check), (EFFORT / later_cells.len()).clamp(WINDOWS[0], WINDOWS[1]));
        let now = dissector.dissect(&cells, window, 0)?;
        let products = products(&now, &dissector.dissect(&later_cells, window, 0)?);
        let object_period =
            now.objects.iter().fold(1, |all, (object, _)| lcm(all, object.period as u64).unwrap_or(all));
        // For a moment, every part of a gun may be one that would repeat alone. The head of a wick always may.
        let is_part = |object: &Object| {
            now.active.is_empty()
                && object.kind != Kind::StillLife
                && products.as_ref().is_none_or(|made| made.count(&object.apgcode) == 0)
        };
        let repeating = now.objects.iter().filter(|(object, _)| is_part(object)).map(|(_, cells)| cells);
        let parts = Vec::from_iter(now.active.iter().chain(repeating));
        let mut machinery = Self { cycle: None, products, span };

        // The machinery and the objects must together account for the population's period.
        let is_possible = |period: &u64| {
            period.is_multiple_of(space.rule_period() as u64)
                && lcm(*period, object_period).is_some_and(|both| both.is_multiple_of(law.period()))
                && machinery.products.is_some() == machinery.emits(*period).is_some()
        };
        let periods = Vec::from_iter(divisors(span).into_iter().filter(is_possible));
        let Some(far) = later.at(later.age + span, stop_check)?.cells() else { return Ok(machinery) };
        let (far, start) = (HashSet::from_iter(far), run.age);
        for period in periods.into_iter().filter(|_| !parts.is_empty()) {
            run.advance_to(start + period, stop_check)?;
            let Some(cells) = run.cells() else { break };
            let near = HashSet::from_iter(cells.iter().copied());
            let recurs = |part: &[Cell], shift: Cell| {
                shift.length() <= period
                    && lies_in(&near, part, shift)
                    && lies_in(&far, part, shift * (2 * span / period) as i64)
            };
            let shifts_of = |part: &Vec<Cell>| {
                Vec::from_iter(cells.iter().map(|&cell| cell - part[0]).filter(|&shift| recurs(part, shift)))
            };
            if parts.iter().all(|part| !shifts_of(part).is_empty()) {
                let moves_all = |shift: &Cell| parts.iter().all(|part| recurs(part, *shift));
                let shift = shifts_of(parts[0]).into_iter().filter(moves_all).min_by_key(|shift| shift.length());
                machinery.cycle = Some(Cycle { period, shift: shift.unwrap_or(Cell::ZERO) });
                break;
            }
        }
        Ok(machinery)
    }

    /// The objects that are added in so many generations, if they are whole in number and nothing else is added.
    pub fn emits(&self, generations: u64) -> Option<Census> {
        let mut census = Census::default();
        for (apgcode, count) in self.products.as_ref()?.iter() {
            let share = count.checked_mul(generations).filter(|share| share.is_multiple_of(self.span))?;
            census.add(apgcode, share / self.span);
        }
        Some(census)
    }
}

/// The objects that a later generation has more, if it differs in nothing else.
fn products(before: &Dissection, after: &Dissection) -> Option<Census> {
    let mut changes = BTreeMap::<&str, i64>::new();
    for (dissection, sign) in [(before, -1), (after, 1)] {
        for (object, _) in &dissection.objects {
            *changes.entry(&object.apgcode).or_default() += sign;
        }
    }
    changes.retain(|_, change| *change != 0);
    let active_cells = |dissection: &Dissection| dissection.active.iter().map(Vec::len).sum::<usize>();
    let only_adds = changes.values().all(|&change| change > 0) && active_cells(before) == active_cells(after);
    let mut census = Census::default();
    changes.iter().for_each(|(apgcode, &change)| census.add(apgcode, change.unsigned_abs()));
    only_adds.then_some(census)
}

fn lies_in(cells: &HashSet<Cell>, part: &[Cell], shift: Cell) -> bool {
    let is_foreign = |cell: Cell| cells.contains(&(cell + shift)) && part.binary_search(&cell).is_err();
    part.iter().all(|&cell| cells.contains(&(cell + shift)))
        && (part.len() >= LARGE_PART || !part.iter().any(|&cell| linking_ways().any(|way| is_foreign(cell + way))))
}
