//! Advancing many boards of one size at once.

mod lanes;

use fearless_simd::Level;
use foldhash::HashMap;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use rayon::prelude::*;

use crate::engine::Threads;
use crate::format::Document;
use crate::geometry::Joins;
use crate::kernel::BitKernel;
use crate::stop_check::StopCheck;
use crate::{Control, Error, Rule, Settings, Topology, Universe};
use lanes::{BOARDS_A_BYTE, Sheet, SheetJob};

/// A board's states, and the place for those that it comes to have.
type Board<'a> = (&'a [u8], &'a mut [u8]);

/// Larger boards no longer fit a cache side by side. In a longer run, an engine gains more by skipping cycles.
const MOST_LANE_CELLS: usize = 1 << 16;
const MOST_LANE_GENERATIONS: usize = 1 << 14;
/// A thread gains if it is given this many cells times generations.
const WORK_FOR_A_THREAD: usize = 1 << 22;

/// Advances every board in a slice, and writes the results to another.
///
/// `boards` holds the states of one board after another, each in reading order and of the size of `grid`. Under a rule
/// of two states, any byte but 0 is alive. `rules` has one rule for all the boards, or one for each. The states are
/// true ones even under B0, which therefore needs a grid whose edges are joined. Of the `settings`, a batch of small
/// boards uses only the threads.
///
/// ```
/// use ticklife::{Control, Rule, Settings, Topology, step_boards};
///
/// let boards = [[0, 0, 0, 1, 1, 1, 0, 0, 0], [1, 1, 0, 1, 0, 0, 0, 0, 0]].concat();
/// let (mut next, grid, rules) = (vec![0; boards.len()], Topology::board(3, 3)?, [Rule::default()]);
/// step_boards(&boards, &mut next, grid, &rules, &1u8.into(), &Settings::default(), Control::default())?;
/// assert_eq!(next, [[0, 1, 0, 0, 1, 0, 0, 1, 0], [1, 1, 0, 1, 1, 0, 0, 0, 0]].concat());
/// # Ok::<(), ticklife::Error>(())
/// ```
pub fn step_boards(
    boards: &[u8],
    next: &mut [u8],
    grid: Topology,
    rules: &[Rule],
    generations: &BigUint,
    settings: &Settings,
    control: Control,
) -> Result<(), Error> {
    let unsuitable = |why: String| Err(Error::Unsuitable(why));
    let Some((width, height)) = grid.width.zip(grid.height) else {
        return unsuitable("boards need a grid with a width and a height".into());
    };
    let (width, height) = (width as usize, height as usize);
    let (area, count) = (width.saturating_mul(height), boards.len() / width.saturating_mul(height));
    if count * area != boards.len() || next.len() != boards.len() {
        return unsuitable(format!("both slices must hold the same whole number of {width}x{height} boards"));
    } else if rules.len() != 1 && rules.len() != count {
        return unsuitable(format!(
            "there are {count} boards and {} rules; give one rule, or one for each",
            rules.len()
        ));
    }
    let (steps, stop_check) = (generations.to_usize().unwrap_or(usize::MAX), control.stop_check());
    let mut groups = by_rule(rules, boards.chunks(area).zip(next.chunks_mut(area)));
    let mut parts = Vec::new();
    for (rule, boards) in &mut groups {
        rule.check_grid(&grid)?;
        rule.check_true_states(&grid, &BigUint::ZERO)?;
        // A lone board leaves most lanes empty, which matters once it outweighs the start of an engine.
        let is_worth_lanes = boards.len() >= BOARDS_A_BYTE / 2 || area.saturating_mul(steps) < WORK_FOR_A_THREAD / 8;
        let fits_lanes = area <= MOST_LANE_CELLS && steps <= MOST_LANE_GENERATIONS && grid.has_plain_edges();
        let sheet = Sheet::new(width, height, grid.joins == Joins::Straight, boards.len());
        let kernel =
            rule.tables().filter(|_| is_worth_lanes && fits_lanes).map(|own| BitKernel::new(own, Level::new()));
        let together = if kernel.is_some() { sheet.boards() } else { 1 };
        parts.extend(boards.chunks_mut(together).map(|boards| (*rule, kernel.clone().zip(Some(sheet)), boards)));
    }
    // Packing and unpacking cost about as much as sixteen generations.
    let useful = (boards.len().saturating_mul(steps.saturating_add(16)) / WORK_FOR_A_THREAD).min(parts.len());
    Threads::new(settings.threads).run(useful, |threads| {
        let mut settings = settings.clone();
        if threads > 1 {
            settings.threads = 1.try_into().ok();
            settings.memory = Some(crate::memory::limit(settings.memory) / threads);
        }
        let advance = |(rule, lanes, boards): (&Rule, Option<(BitKernel, Sheet)>, &mut [Board])| match lanes {
            Some((kernel, sheet)) => {
                let backgrounds = [&BigUint::ZERO, generations].map(|generation| rule.background(generation));
                kernel.run(SheetJob { sheet, boards, generations: steps, backgrounds, stop_check })
            }
            None => step_alone(&mut boards[0], grid, rule, generations, &settings, stop_check),
        };
        match threads {
            1 => parts.into_iter().try_for_each(advance),
            _ => parts.into_par_iter().try_for_each(advance),
        }
    })
}

/// The boards of each rule, with the rules in the order in which they first occur.
fn by_rule<'r, 'b>(rules: &'r [Rule], boards: impl Iterator<Item = Board<'b>>) -> Vec<(&'r Rule, Vec<Board<'b>>)> {
    if let [rule] = rules {
        return vec![(rule, boards.collect())];
    }
    let (mut groups, mut places) = (Vec::<(_, Vec<_>)>::new(), HashMap::default());
    for (rule, board) in rules.iter().zip(boards) {
        let place = *places.entry(rule).or_insert(groups.len());
        if place == groups.len() {
            groups.push((rule, Vec::new()));
        }
        groups[place].1.push(board);
    }
    groups
}

fn step_alone(
    (states, next): &mut Board,
    grid: Topology,
    rule: &Rule,
    generations: &BigUint,
    settings: &Settings,
    stop_check: StopCheck,
) -> Result<(), Error> {
    let mut document = Document::from_array(grid.width.unwrap_or(1) as usize, states, rule.clone())?;
    document.topology = grid;
    document.swap_true_and_stored_states();
    let mut universe = Universe::from_document(document)?;
    universe.set_settings(settings.clone());
    universe.advance_with(generations, Control::checking(stop_check))?;
    next.copy_from_slice(&universe.to_document().to_array(&grid.bounds().expect("the grid is bounded"))?);
    Ok(())
}
