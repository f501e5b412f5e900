//! Running a pattern backwards, with a SAT solver.

mod clauses;
mod problem;

use num_bigint::BigUint;

use super::orbit::size_of_bounds;
use super::run::near_origin;
use crate::orbit::{Cell, RuleOnGrid, cells_of, normalised, pattern_of};
use crate::{Control, Error, Universe, memory};
use problem::{Problem, Rectangle};

/// The most generations back, and the widest margin.
const MOST_REACH: u32 = 10_000;

/// What [`predecessor`] looks for.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct PredecessorOptions {
    /// How many generations earlier it is. The default is 1.
    pub generations: u32,
    /// How far beyond the pattern's bounds its cells may lie, where the grid has no end. The default is 2.
    pub margin: u32,
    /// Whether to go on until no predecessor has fewer cells.
    pub fewest: bool,
}

impl Default for PredecessorOptions {
    fn default() -> Self {
        Self { generations: 1, margin: 2, fewest: false }
    }
}

/// Whether a pattern has a predecessor.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Verdict {
    /// One was found, and has been run to check it.
    Found,
    /// Nothing on the grid gives the pattern, or nothing on the whole plane gives the cells within the margin.
    None,
    /// Nothing within the margin gives the pattern, but something within a greater one might.
    NoneWithinMargin,
    /// A limit came first.
    Unknown,
}

impl Verdict {
    /// The name in JSON, such as `none-within-margin`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::None => "none",
            Self::NoneWithinMargin => "none-within-margin",
            Self::Unknown => "unknown",
        }
    }
}

/// What [`predecessor`] found.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Predecessor {
    /// Whether there is one.
    pub verdict: Verdict,
    /// The predecessor, if one was found. Its generation is that many less than the pattern's, or 0.
    pub universe: Option<Universe>,
    /// If the fewest cells were sought and a predecessor was found, whether it is proved to have them.
    pub fewest: Option<bool>,
    /// The limit on time or memory, or the cancellation, that ended the work early.
    pub stopped: Option<Error>,
}

/// Looks for a pattern that becomes exactly the one in `universe`: the same cells in the same place, and no others.
///
/// Fails if the rule has more than two states or looks beyond the 3x3 neighbourhood, or if the problem does not fit
/// in the universe's limit on memory.
///
/// ```
/// use ticklife::analysis::{PredecessorOptions, predecessor};
/// use ticklife::{Control, Universe};
///
/// let mut options = PredecessorOptions::default();
/// options.fewest = true;
/// let found = predecessor(&Universe::load("block")?, &options, Control::default())?;
/// assert_eq!(found.universe.unwrap().population(), 3u8.into());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn predecessor(universe: &Universe, options: &PredecessorOptions, control: Control) -> Result<Predecessor, Error> {
    let (generations, stop_check) = (i64::from(options.generations), control.stop_check());
    if !(1..=MOST_REACH).contains(&options.generations) || options.margin > MOST_REACH {
        return Err(Error::Unsuitable(
            "the generations must be from 1 to 10,000, and the margin at most 10,000".into(),
        ));
    }
    let start = universe.generation() - BigUint::from(options.generations).min(universe.generation().clone());
    let space = RuleOnGrid::new(universe.rule(), *universe.topology()).starting_at(&start);
    let needs = || space.rule.unfit("running backwards needs a rule of two states on the 3x3 neighbourhood".into());
    let tables = space.tables.ok_or_else(needs)?;
    let (moved, (dx, dy)) = near_origin(universe)?;
    let wanted =
        cells_of(&moved.snapshot()).ok_or(Error::Unsuitable("the pattern is too large to run backwards".into()))?;
    let problem = |margins: &mut dyn Iterator<Item = i64>| {
        let rectangles = Vec::from_iter(margins.map(|more| around(&space, &wanted, i64::from(options.margin) + more)));
        Problem::new(&space, tables, &rectangles, &wanted, memory::limit(universe.settings().memory), stop_check)
    };
    let checked = |cells: Vec<Cell>| {
        let mut earlier = universe.clone();
        earlier.set_pattern(pattern_of(cells).translate(-&dx, -&dy))?;
        earlier.set_generation(start.clone());
        let mut later = earlier.clone();
        later.advance(options.generations.into())?;
        assert!(later.snapshot() == universe.snapshot(), "the solver's answer must become the pattern");
        Ok::<_, Error>(earlier)
    };

    let mut answer = Predecessor { verdict: Verdict::Unknown, universe: None, fewest: None, stopped: None };
    let mut seek = || {
        // Each generation may spread by a cell, and all of that must be as it is wanted.
        let mut within_margin = problem(&mut (0..=generations))?;
        while let Some(cells) = within_margin.solve()? {
            let population = cells.len();
            (answer.verdict, answer.universe) = (Verdict::Found, Some(checked(cells)?));
            answer.fewest = options.fewest.then_some(population == 0);
            if answer.fewest != Some(false) {
                return Ok(());
            }
            within_margin.demand_fewer_than(population)?;
        }
        drop(within_margin);
        if answer.verdict == Verdict::Found {
            answer.fewest = Some(true);
            return Ok(());
        }
        answer.verdict = Verdict::NoneWithinMargin;
        // Every cell that can affect those within the margin is now free, and what becomes of the others does not matter.
        if space.topology.bounds().is_some() || problem(&mut (0..=generations).rev())?.solve()?.is_none() {
            answer.verdict = Verdict::None;
        }
        Ok(())
    };
    match seek() {
        Err(refusal @ Error::TooLarge { .. }) if answer.verdict == Verdict::Unknown => Err(refusal),
        Err(stop) if answer.verdict == Verdict::NoneWithinMargin => {
            Ok(Predecessor { verdict: Verdict::Unknown, stopped: Some(stop), ..answer })
        }
        outcome => Ok(Predecessor { stopped: outcome.err(), ..answer }),
    }
}

/// The bounds of the cells with a margin, or the whole grid in a direction in which that has an end.
fn around(space: &RuleOnGrid, cells: &[Cell], margin: i64) -> Rectangle {
    let (corner, size) = (normalised(cells.iter().copied()).1, size_of_bounds(cells));
    let ends = |side: Option<u32>, first: i64, length: i64| match side.map(i64::from) {
        Some(side) => [-(side / 2), side - side / 2 - 1],
        None => [first - margin, first + length.max(1) - 1 + margin],
    };
    let (across, down) = (ends(space.topology.width, corner.x, size.x), ends(space.topology.height, corner.y, size.y));
    [0, 1].map(|end| Cell::new(across[end], down[end]))
}
