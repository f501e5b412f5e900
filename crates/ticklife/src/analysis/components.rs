//! The separate objects in a pattern, as it is now.

use super::dissection::{Dissector, EFFORT, LONGEST_PERIOD};
use super::kind::Kind;
use super::run::near_origin;
use crate::orbit::{Cell, RuleOnGrid, cells_of, pattern_of};
use crate::{Control, Error, Pattern, Universe};

/// However large the pattern, objects in several pieces are found up to this period, which covers the pulsar's.
const SHORTEST_WINDOW: usize = 4;

/// One object in a pattern.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Component {
    /// A still life, an oscillator or a spaceship if it repeats when it is run alone, and otherwise [`Kind::Active`].
    pub kind: Kind,
    /// Its canonical apgcode, unless it is active.
    pub apgcode: Option<String>,
    /// Its cells, in their place.
    pub pattern: Pattern,
}

/// The objects in a universe, by their top and then their left. Each live cell is in exactly one.
///
/// Fails if the rule looks beyond the 3x3 neighbourhood, if there are more than 2^21 live cells or too many for the memory,
/// or if `control` stops it.
///
/// ```
/// use ticklife::analysis::components;
/// use ticklife::{Control, Universe};
///
/// let mut ash = Universe::load("r-pentomino")?;
/// ash.advance(1200)?;
/// let objects = components(&ash, Control::default())?;
/// assert_eq!((objects.len(), objects[0].apgcode.as_deref()), (25, Some("xq4_153")));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn components(universe: &Universe, control: Control) -> Result<Vec<Component>, Error> {
    let space = RuleOnGrid::new(universe.rule(), *universe.topology()).starting_at(universe.generation());
    space.require_objects("listing objects")?;
    let (moved, (dx, dy)) = near_origin(universe)?;
    let too_large = || {
        Error::Unsuitable("objects are listed only for 2,097,152 live cells or fewer, within 2^60 of each other".into())
    };
    let cells = cells_of(&moved.snapshot()).ok_or_else(too_large)?;
    let window = (EFFORT / cells.len().max(1)).clamp(SHORTEST_WINDOW, LONGEST_PERIOD);
    // Each cell is in several lists and tables, and in every generation of the window.
    crate::memory::check_default(cells.len() as u128 * (800 + 16 * window as u128))?;
    let dissection = Dissector::new(&space, control.stop_check()).dissect(&cells, window, EFFORT)?;

    let objects =
        dissection.objects.into_iter().map(|(object, cells)| (object.kind, Some(object.apgcode.clone()), cells));
    let mut all = Vec::from_iter(objects.chain(dissection.active.into_iter().map(|cells| (Kind::Active, None, cells))));
    all.sort_by_cached_key(|(.., cells)| (cells[0].y, cells.iter().map(|cell| cell.x).min(), cells[0].x));
    let placed = |cells: Vec<Cell>| pattern_of(cells).translate(-&dx, -&dy);
    Ok(all.into_iter().map(|(kind, apgcode, cells)| Component { kind, apgcode, pattern: placed(cells) }).collect())
}
