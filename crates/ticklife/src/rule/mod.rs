//! Rules, and the notations that they are written in.

mod colours;
mod counts;
mod error;
mod file;
mod grid;
mod hensel;
mod map;
mod mcell;
mod names;
mod notation;
mod period;
mod places;
mod shape;
mod table;
mod wide;
mod wolfram;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use crate::{Error, Topology};
pub(crate) use colours::mix;
pub use error::RuleError;
pub(crate) use file::{CellStepper, Definition, Transitions};
pub(crate) use mcell::parse_table as parse_mcell_table;
pub(crate) use notation::parse as parse_notation;
pub(crate) use period::{Phase, RulePeriod};
pub(crate) use places::{GOLLY_FOLDERS, MOST_FILE_BYTES, Places, RULE_EXTENSIONS};
pub(crate) use table::Table;
pub(crate) use wide::Wide;

/// How cells change from one generation to the next. The default is Conway's Life, `B3/S23`.
///
/// A rule is parsed from any notation or name in `docs/rules.md`, and displays in Golly's canonical form. Any other
/// name is that of a `.rule` file, in a folder that `TICKLIFE_RULES` lists or in an installed Golly.
///
/// ```
/// use ticklife::Rule;
///
/// assert_eq!("23/36".parse::<Rule>()?.to_string(), "B36/S23");
/// assert_eq!("HighLife".parse::<Rule>()?, "b36s23".parse()?);
/// assert_eq!("LifeHistory".parse::<Rule>()?.states(), 7);
/// # Ok::<(), ticklife::RuleError>(())
/// ```
#[derive(Clone)]
pub struct Rule {
    logic: Logic,
    /// The canonical spelling.
    name: Arc<str>,
    origin: Origin,
    /// Those that a file gave, by state.
    colours: Option<Arc<colours::Given>>,
}

/// What every notation comes down to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Logic {
    /// Two states and the 3x3 neighbourhood, with B0 taken literally.
    Binary(Table),
    /// A cell of state 1 that does not survive passes through the higher states, up to this many in all.
    Generations(Table, usize),
    /// Odd states are alive, and the others remember what a cell has been.
    History(Table),
    Wide(Arc<Wide>),
    File(Arc<Transitions>),
}

#[derive(Debug, Clone)]
enum Origin {
    /// Birth/survival, MAP or Wolfram notation with no suffix.
    Classic,
    /// Any other notation, or a built-in name.
    Extended,
    File(Arc<Definition>),
}

impl Rule {
    pub(crate) fn new(table: Table, name: &str) -> Self {
        Self { logic: Logic::Binary(table), name: name.into(), origin: Origin::Classic, colours: None }
    }

    fn extended(logic: Logic, name: &str) -> Self {
        Self { logic, name: name.into(), origin: Origin::Extended, colours: None }
    }

    pub(crate) fn logic(&self) -> &Logic {
        &self.logic
    }

    /// The rule as written, with B0 taken literally, if it has two states and looks at the 3x3 neighbourhood.
    pub(crate) fn table(&self) -> Option<&Table> {
        if let Logic::Binary(table) = &self.logic { Some(table) } else { None }
    }

    /// Like [`Self::table`], for work that cannot be done without one.
    pub(crate) fn table_for(&self, work: &str) -> Result<&Table, Error> {
        let why = || format!("{work} needs a rule of two states on the 3x3 neighbourhood");
        self.table().ok_or_else(|| self.unfit(why()))
    }

    fn unfit(&self, why: String) -> Error {
        Error::UnfitRule { rule: self.to_string(), why }
    }

    /// Parses a notation or a built-in name. Unlike `parse`, this never reads the disk or the environment.
    ///
    /// ```
    /// use ticklife::Rule;
    ///
    /// assert_eq!(Rule::from_notation("HighLife")?, Rule::from_notation("23/36")?);
    /// assert!(Rule::from_notation("Langtons-Loops").is_err());
    /// # Ok::<(), ticklife::RuleError>(())
    /// ```
    pub fn from_notation(text: &str) -> Result<Self, RuleError> {
        let text = text.trim();
        let spelled =
            notation::parse(text).unwrap_or_else(|| Err("it is neither a notation nor a built-in name".into()));
        spelled.or_else(|cause| notation::rule_named(text).ok_or_else(|| RuleError::invalid("rule", text, &cause)))
    }

    /// Parses a rule that may end in a grid, as `B3/S23:T64,64` does.
    pub fn parse_with_grid(text: &str) -> Result<(Self, Option<Topology>), RuleError> {
        Self::find(text, &[])
    }

    /// Like [`parse_with_grid`](Self::parse_with_grid), and looks for a `.rule` file in `folders` first.
    pub fn find(text: &str, folders: &[PathBuf]) -> Result<(Self, Option<Topology>), RuleError> {
        let rule = Places::new(folders).rule(text)?;
        rule.grid_in(text).map(|grid| (rule, grid))
    }

    /// The rule that this text of a `.rule` file defines.
    pub fn from_definition(text: &str) -> Result<Self, RuleError> {
        let definition = Definition::enclosed("the rule's definition", text, 1);
        let name = definition.name().ok_or_else(|| definition.error(0, "it must start with @RULE and a name"))?;
        Places { folders: Vec::new(), enclosed: vec![(name.into(), definition.clone())] }.rule(name)
    }

    /// The text of the `.rule` file that the rule was read from, if it was.
    pub fn definition(&self) -> Option<&str> {
        if let Origin::File(definition) = &self.origin { Some(&definition.text) } else { None }
    }

    /// The name of the file in which this rule is looked for, as in `WireWorld.rule`.
    pub fn file_name(&self) -> String {
        format!("{}.rule", places::stem(&self.name))
    }

    /// For a History rule, the name of the rule that runs its live cells alone.
    pub fn without_history(&self) -> Option<&str> {
        self.name.strip_suffix("History").filter(|_| matches!(self.logic, Logic::History(_)))
    }

    /// The definition, if it came with a pattern and so cannot be found again by the rule's name.
    pub(crate) fn enclosed_definition(&self) -> Option<&str> {
        self.definition().filter(|_| matches!(&self.origin, Origin::File(definition) if definition.is_enclosed))
    }

    /// Whether cells that come from the `other` rule to this one keep only whether they are alive.
    pub(crate) fn drops_history_of(&self, other: &Self) -> bool {
        self.states() == 2 && matches!(other.logic, Logic::History(_))
    }

    /// Whether Golly runs the rule on its two-state engines, which have a macrocell format of their own.
    pub(crate) fn is_classic(&self) -> bool {
        matches!(self.origin, Origin::Classic)
    }

    /// The canonical spelling of this rule on a grid, as in `B3/S23:T64,64`. The plane adds nothing.
    pub fn to_string_with_grid(&self, topology: &Topology) -> String {
        if topology.is_plane() { self.to_string() } else { format!("{self}:{topology}") }
    }

    /// The number of states that a cell can have, from 2 to 256. State 0 is dead.
    pub fn states(&self) -> usize {
        match &self.logic {
            Logic::Binary(_) => 2,
            Logic::Generations(_, states) => *states,
            Logic::History(_) => 7,
            Logic::Wide(wide) => wide.states,
            Logic::File(transitions) => transitions.states,
        }
    }

    /// The red, green and blue of each state, or `None` for a rule of two states that names no colours.
    pub fn colours(&self) -> Option<Vec<[u8; 3]>> {
        (self.states() > 2 || self.colours.is_some()).then(|| colours::of(self))
    }

    /// The state of empty space at a generation, which is 0 unless the rule has two states and B0.
    ///
    /// Where it is 1, a pattern holds the cells that differ from it: the dead ones.
    pub fn background(&self, generation: &BigUint) -> u8 {
        let backgrounds = match &self.logic {
            Logic::Binary(table) => [table.lives(0) && table.lives(Table::FULL), table.lives(0)],
            Logic::Wide(wide) => wide.backgrounds,
            _ => [false; 2],
        };
        backgrounds[usize::from(generation.bit(0))].into()
    }

    pub(crate) fn period(&self) -> RulePeriod {
        let flashes = self.background(&BigUint::ZERO) != self.background(&1u8.into());
        let is_chequered = matches!(&self.logic, Logic::Wide(wide) if wide.shape.flips());
        let in_space = if is_chequered { RulePeriod::CHEQUERED } else { RulePeriod::UNIFORM };
        RulePeriod { generations: if flashes { 2 } else { 1 }, ..in_space }
    }

    /// The move that is nearest to (`dx`, `dy`), up and to the left, after which a pattern behaves as it did before.
    ///
    /// That is the same move, except under a rule that treats some cells differently from others.
    pub fn aligned_move(&self, dx: BigInt, dy: BigInt) -> (BigInt, BigInt) {
        let phase = self.period().phase_at(&BigUint::ZERO).moved(dx.clone(), dy.clone());
        (dx - phase.column, dy - phase.row)
    }

    /// How far across or down a cell can see.
    pub(crate) fn reach(&self) -> usize {
        if let Logic::Wide(wide) = &self.logic { wide.reach() } else { 1 }
    }

    /// Whether empty space comes to life, in a way that no [`background`](Self::background) can stand for.
    pub(crate) fn fills_space(&self) -> bool {
        match &self.logic {
            Logic::Wide(wide) => wide.fills_space,
            Logic::File(transitions) => transitions.fills_space,
            _ => false,
        }
    }

    /// What makes the rule unfit for an engine that steps small squares and leaves out empty space, if anything does.
    pub(crate) fn unfit_for_squares(&self) -> Option<&'static str> {
        let reaches = (self.reach() > 1).then_some("a rule that reaches beyond the 3x3 neighbourhood");
        reaches.or(self.fills_space().then_some("a rule that brings empty space to life"))
    }

    /// Refuses a grid that the rule cannot run on.
    pub(crate) fn check_grid(&self, topology: &Topology) -> Result<(), Error> {
        if self.fills_space() && topology.bounds().is_none() {
            return Err(self.unfit("it brings empty space to life, which needs a bounded grid".into()));
        }
        let least = 2 * self.reach();
        if matches!(self.logic, Logic::Wide(_)) && self.fitted(*topology) != Some(*topology) {
            return Err(self.unfit(format!("it needs the plane, or a board or a torus of at least {least}x{least}")));
        }
        Ok(())
    }

    /// The grid that Golly would use when given this one. Under Larger than Life it lengthens short sides.
    pub(crate) fn fitted(&self, topology: Topology) -> Option<Topology> {
        if !matches!(self.logic, Logic::Wide(_)) || topology.is_plane() {
            return Some(topology);
        }
        let side = |side: Option<u32>| side.max(Some(2 * self.reach() as u32));
        let (width, height) = (side(topology.width), side(topology.height));
        topology.has_plain_edges().then_some(Topology { width, height, ..topology })
    }

    /// The grid that text such as `Bugs:T64,64` gives this rule, or `None` if it has no colon.
    ///
    /// As in Golly, a Larger than Life rule lengthens a side that is too short for it.
    pub fn grid_in(&self, text: &str) -> Result<Option<Topology>, RuleError> {
        let Some((_, text)) = text.split_once(':') else { return Ok(None) };
        let mut topology: Topology = text.parse()?;
        if matches!(self.logic, Logic::Wide(_)) && topology.is_plane() && !text.trim().is_empty() {
            // Even two sides of 0 are lengthened.
            topology = format!("{}1", &text.trim()[..1]).parse()?;
        }
        let refusal = || RuleError::invalid("grid", text, "a Larger than Life rule takes only a plain P or T");
        self.fitted(topology).ok_or_else(refusal).map(Some)
    }
}

/// The name or the notation in text such as `WireWorld:T64,64`.
pub(crate) fn without_grid(text: &str) -> &str {
    text.split_once(':').map_or(text, |(rule, _)| rule).trim()
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        if text.contains(':') {
            return Err(RuleError::invalid("rule", text.trim(), "a grid cannot be given here"));
        }
        Ok(Self::parse_with_grid(text)?.0)
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::new(Table::conway(), "B3/S23")
    }
}

/// Rules are equal if they are spelled alike and act alike. Their colours do not count.
impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.logic == other.logic
    }
}

impl Eq for Rule {}

impl Hash for Rule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Rule").field(&self.name).finish()
    }
}
