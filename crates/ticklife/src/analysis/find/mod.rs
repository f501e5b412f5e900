//! Finding one pattern in another, and removing or replacing it.

mod forms;
mod match_tree;

use foldhash::HashSet;
use num_bigint::{BigInt, BigUint};

use super::orbit::size_of_bounds;
use crate::geometry::Joins;
use crate::orbit::{Cell, RuleOnGrid, normalised};
use crate::rule::RulePeriod;
use crate::stop_check::StopCheck;
use crate::{Bounds, Control, Error, Pattern, Topology, Universe, memory};
use forms::{Form, LONGEST_SIDE, companions, forms, name_of, too_large};
use match_tree::{Anchored, MatchTree};

/// What [`find`] counts as a match, and what it does with them.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct FindOptions {
    /// Every other cell that is this near to a live cell of a match, on both axes, must be dead. The default is 1.
    pub margin: u32,
    /// The most matches to list. The default is 1,000.
    pub limit: usize,
    /// What to put in the place of each match, in the object's coordinates. The empty pattern just removes them.
    pub replacement: Option<Pattern>,
}

impl Default for FindOptions {
    fn default() -> Self {
        Self { margin: 1, limit: 1000, replacement: None }
    }
}

/// One copy of the object.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// The bounds of its live cells. If it lies across a seam of a torus, they reach beyond the grid.
    pub bounds: Bounds,
    /// The fewest generations that the object must be advanced by to fit.
    pub phase: u64,
    /// How it must then be turned, in Golly's words: `identity`, `rcw`, `flip-x` and so on.
    pub orientation: String,
}

/// What [`find`] found.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Matches {
    /// How many there are.
    pub count: BigUint,
    /// The first of them, by their top and then their left.
    pub first: Vec<Match>,
    /// The pattern with every match replaced, if a replacement was given.
    pub replaced: Option<Pattern>,
}

/// Finds the copies of `object` in a universe, in every orientation that the rule treats alike and in every phase.
///
/// The work follows the number of different squares in the pattern, so a regular one may have any number of cells.
/// Fails if the object is empty or too large, if the rule treats some places differently, or if `control` stops it.
///
/// ```
/// use ticklife::analysis::{FindOptions, find};
/// use ticklife::{Control, Universe};
///
/// let (mut gun, glider) = (Universe::load("gosper-gun")?, Universe::load("glider")?);
/// gun.advance(30 << 40)?;
/// let found = find(&gun, &glider.snapshot(), &FindOptions::default(), Control::default())?;
/// assert_eq!(found.count, (1u64 << 40).into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn find(universe: &Universe, object: &Pattern, options: &FindOptions, control: Control) -> Result<Matches, Error> {
    let (space, stop_check) = (RuleOnGrid::new(universe.rule(), Topology::plane()), control.stop_check());
    if !matches!(space.rule.period(), RulePeriod { columns: 1, rows: 1, .. }) || space.rule.fills_space() {
        return Err(space
            .rule
            .unfit("finding needs a rule that treats all places alike and leaves empty space empty".into()));
    }
    let home = object.bounds().ok_or(Error::Unsuitable("the object to find has no live cells".into()))?;
    let alone = |pattern: &Pattern| {
        let mut alone =
            Universe::new(pattern.translate(-&home.left, -&home.top), space.rule.clone(), Topology::plane())?;
        alone.set_generation(universe.generation().clone());
        Ok::<_, Error>(alone)
    };
    let (forms, margin) = (forms(&space, &alone(object)?, &stop_check)?, i64::from(options.margin));
    let others =
        options.replacement.as_ref().map(|other| companions(&forms, &alone(other)?, &stop_check)).transpose()?;

    let all_cells = forms.iter().map(|form| &form.cells).chain(others.iter().flatten()).flatten();
    let (covered, corner) = normalised(all_cells.copied());
    let side = size_of_bounds(&covered).length() + 2 * margin as u64;
    if side > LONGEST_SIDE {
        return Err(too_large());
    }
    let (pattern, grid) = (universe.snapshot(), universe.topology());
    let (tree, [left, top]) = match_tree(&pattern, grid, &forms, margin, side, &stop_check)?;
    let (left, top) = (left + margin, top + margin);

    let listed = |((y, x), form): ((BigUint, BigUint), usize)| {
        let Form { cells, phase, orientation, .. } = &forms[form];
        let last = size_of_bounds(cells) - Cell::new(1, 1);
        let bounds = Bounds::new(0, 0, last.x, last.y).translate(&(&left + BigInt::from(x)), &(&top + BigInt::from(y)));
        Match { bounds, phase: *phase, orientation: name_of(*orientation) }
    };
    let stamped = |stamps: &mut dyn Iterator<Item = &Vec<Cell>>| {
        let stamps = Vec::from_iter(stamps.map(|cells| cells.iter().map(|&cell| cell + corner * -1).collect()));
        let cells = tree.stamped(&stamps, &stop_check)?.translate(&left + corner.x, &top + corner.y);
        let cells = if grid.joins == Joins::Straight { across_seams(&cells, grid, 0) } else { cells };
        cells.bounds().map_or(Ok(()), |bounds| grid.check_holds(&bounds)).map(|()| cells)
    };
    let replace = |others: Vec<Vec<Cell>>| {
        let without = pattern.difference(&stamped(&mut forms.iter().map(|form| &form.cells))?);
        Ok::<_, Error>(without.union(&stamped(&mut others.iter())?))
    };
    let first = tree.first(options.limit, &stop_check)?.into_iter().map(listed).collect();
    Ok(Matches { count: tree.count(), first, replaced: others.map(replace).transpose()? })
}

/// The tree of the matches, and its left and top. Every form with its margin fits in a square of this `side`.
fn match_tree(
    pattern: &Pattern,
    grid: &Topology,
    forms: &[Form],
    margin: i64,
    side: u64,
    stop_check: &StopCheck,
) -> Result<(MatchTree, [BigInt; 2]), Error> {
    let near_edge = |bounds: Bounds| grid.check_holds(&bounds.grown(margin.max(2))).is_err();
    let extended = match grid.joins {
        Joins::Straight => Some(across_seams(pattern, grid, side)),
        _ if grid.joins == Joins::None || !pattern.bounds().is_some_and(near_edge) => None,
        _ => {
            return Err(Error::Unsuitable(format!(
                "objects cannot be found beside the twisted or shifted edges of {grid}"
            )));
        }
    };
    pattern.settle_within(memory::default_limit() / 2, stop_check)?;
    memory::check_default(if pattern.layer_count() > 1 { pattern.bytes_for_patches::<8>() } else { 0 })?;
    let block_level = (side.next_power_of_two().ilog2() as usize).max(4);
    let bounds = extended.as_ref().unwrap_or(pattern).bounds().unwrap_or(Bounds::new(0, 0, 0, 0)).grown(side);
    let (left, top, level) = pattern.square_around(&bounds);
    let matches = |cells: [&[Cell]; 2]| matches_in_block(cells, forms, margin, 1 << block_level);
    let level = level.max(block_level);
    let tree = if pattern.layer_count() == 1 {
        let (own, all) = (pattern.window(&left, &top, level), extended.map(|all| all.window(&left, &top, level)));
        MatchTree::new([&own, all.as_ref().unwrap_or(&own)], block_level, stop_check, matches)
    } else {
        let (own, all) =
            (pattern.patches::<8>(&left, &top, level), extended.map(|all| all.patches(&left, &top, level)));
        MatchTree::new([&own, all.as_ref().unwrap_or(&own)], block_level, stop_check, matches)
    };
    Ok((tree?, [left, top]))
}

/// The cells as they are seen on a torus or a tube, and up to `beyond` cells past its edges.
fn across_seams(pattern: &Pattern, grid: &Topology, beyond: u64) -> Pattern {
    let laps = |side: Option<u32>| [-1, 0, 1].map(|lap| lap * i64::from(side.unwrap_or(0)));
    let Some(bounds) = pattern.bounds() else { return pattern.clone() };
    let (kept, mut all) = (grid.spanning(&bounds).grown(beyond), Pattern::default());
    for (dx, dy) in laps(grid.width).into_iter().flat_map(|dx| laps(grid.height).map(|dy| (dx, dy))) {
        all = all.union(&pattern.translate(dx, dy).crop(&kept));
    }
    all
}

/// The matches that are anchored in a block of this `side`. A match starts with one of the `own` cells, and may go on
/// among `all` of them, which on a torus also has those that are seen across a seam.
fn matches_in_block([own, all]: [&[Cell]; 2], forms: &[Form], margin: i64, side: i64) -> Vec<Anchored> {
    let (alive, mut found) = (HashSet::from_iter(all.iter().copied()), Vec::new());
    for (number, Form { cells, .. }) in forms.iter().enumerate() {
        let height = cells[cells.len() - 1].y + 1;
        for corner in own.iter().map(|&first| first - cells[0]) {
            let anchor = corner - Cell::new(margin, margin);
            let is_here = (0..side).contains(&anchor.x) && (0..side).contains(&anchor.y);
            if !is_here || !cells.iter().all(|&cell| alive.contains(&(cell + corner))) {
                continue;
            }
            let rows = all[all.partition_point(|cell| cell.y < anchor.y)..].iter();
            let mut others = rows.map(|&cell| cell + corner * -1).take_while(|cell| cell.y < height + margin);
            let intrudes = |other: Cell| {
                cells.binary_search(&other).is_err()
                    && cells.iter().any(|&cell| (other - cell).length() <= margin as u64)
            };
            if !others.any(intrudes) {
                found.push((anchor, number));
            }
        }
    }
    found
}
