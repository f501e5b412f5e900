//! Rules, and the notations that they are written in.

mod alternating;
mod colours;
mod counts;
mod cyclic;
mod error;
mod fields;
mod file;
mod grid;
mod hensel;
mod history;
mod investigator;
mod line;
mod local;
mod map;
mod margolus;
mod marking;
mod mcell;
mod names;
mod notation;
mod partitioned;
mod period;
mod places;
mod shape;
mod sliced;
mod super_states;
mod table;
mod triangular;
mod von_neumann;
mod wide;
mod wolfram;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use crate::{Error, Tiling, Topology};
pub(crate) use colours::mix;
pub(crate) use cyclic::Cyclic;
pub use error::RuleError;
pub(crate) use file::{CellStepper, Definition, Transitions};
pub(crate) use line::Line;
pub(crate) use margolus::Margolus;
pub(crate) use marking::Marking;
pub(crate) use mcell::{Board as MCellBoard, Game as MCellGame};
pub(crate) use names::is_whole_name;
pub(crate) use notation::parse as parse_notation;
pub(crate) use period::{Phase, RulePeriod};
pub(crate) use places::{GOLLY_FOLDERS, MOST_FILE_BYTES, Places, RULE_EXTENSIONS};
pub(crate) use sliced::SlicedStates;
pub(crate) use table::Table;
pub(crate) use von_neumann::VonNeumann;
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
    /// The 3x3 neighbourhood that its notation names, as bits of a [`Table`] index.
    neighbours: usize,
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
    Marked(Arc<Marked>),
    Wide(Arc<Wide>),
    /// Any function of the 3x3 neighbourhood, such as a rule's file gives.
    Cells(Arc<Transitions>),
    Margolus(Margolus),
    Cyclic(Cyclic),
    Line(Arc<Line>),
    /// For even and for odd generations. The two have the same states and the same neighbourhood.
    Alternating(Arc<[Logic; 2]>),
}

/// A two-state rule with more states, which mark its cells.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Marked {
    /// A table or a wide rule, without B0.
    pub base: Logic,
    /// For a table, the cells that count as beside a cell, as bits of its index.
    pub neighbours: usize,
    pub marking: Marking,
}

impl Logic {
    /// What applies to each generation of the rule's period, or one that applies to all.
    pub fn parts(&self) -> &[Self] {
        if let Self::Alternating(parts) = self { &parts[..] } else { std::slice::from_ref(self) }
    }

    pub fn marking(&self) -> Option<Marking> {
        if let Self::Marked(marked) = &self.parts()[0] { Some(marked.marking) } else { None }
    }

    /// The rule that decides which cells live in an even generation, whatever marks them.
    fn base(&self) -> &Self {
        match &self.parts()[0] {
            Self::Marked(marked) => &marked.base,
            other => other,
        }
    }

    pub fn wide(&self) -> Option<&Wide> {
        if let Self::Wide(wide) = self.base() { Some(wide) } else { None }
    }

    /// The tables that decide which cells live, as those are stored, from an even and from an odd generation.
    pub fn base_tables(&self) -> Option<[Table; 2]> {
        let table = |part: &Self| if let Self::Binary(table) = part.base() { Some(*table) } else { None };
        match self.parts() {
            [even, odd] => Some([table(even)?, table(odd)?]),
            _ => table(self).map(|table| table.by_parity()),
        }
    }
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
        Self { origin: Origin::Classic, ..Self::extended(Logic::Binary(table), name) }
    }

    fn extended(logic: Logic, name: &str) -> Self {
        Self { logic, name: name.into(), origin: Origin::Extended, neighbours: Table::MOORE, colours: None }
    }

    /// `colours` are those of the states from 1 on, in hexadecimal.
    fn with_colours(self, colours: &str) -> Self {
        Self { colours: Some(colours::Given::listed(colours).into()), ..self }
    }

    pub(crate) fn logic(&self) -> &Logic {
        &self.logic
    }

    /// The rule as written, with B0 taken literally, if it has two states, looks at the 3x3 neighbourhood and never varies.
    pub(crate) fn table(&self) -> Option<&Table> {
        if let Logic::Binary(table) = &self.logic { Some(table) } else { None }
    }

    /// The tables for the cells as they are stored, from an even and from an odd generation, if the rule has two states
    /// and looks at the 3x3 neighbourhood.
    pub(crate) fn tables(&self) -> Option<[Table; 2]> {
        self.logic.base_tables().filter(|_| self.states() == 2)
    }

    /// The table, with B0 taken literally, that applies to a generation, for work that cannot be done without one.
    pub(crate) fn table_for(&self, work: &str, generation: &BigUint) -> Result<&Table, Error> {
        match &self.logic.parts()[usize::from(generation.bit(0)) % self.logic.parts().len()] {
            Logic::Binary(table) => Ok(table),
            _ => Err(self.unfit(format!("{work} needs a rule of two states on the 3x3 neighbourhood"))),
        }
    }

    pub(crate) fn unfit(&self, why: String) -> Error {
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

    /// Every built-in name in alphabetical order, each with the notation that it stands for.
    ///
    /// ```
    /// assert!(ticklife::Rule::names().contains(&("HighLife", "B36/S23".into())));
    /// ```
    pub fn names() -> Vec<(&'static str, String)> {
        let with_notation = |name| Some((name, Self::from_notation(name).ok()?.to_string()));
        let mut names = Vec::from_iter(names::all().filter_map(with_notation));
        names.sort_by_cached_key(|&(name, _)| (name.to_lowercase(), name));
        names.dedup();
        names
    }

    /// Parses a rule that may end in a grid, as `B3/S23:T64,64` does.
    pub fn parse_with_grid(text: &str) -> Result<(Self, Option<Topology>), RuleError> {
        Self::find(text, &[])
    }

    /// Like [`parse_with_grid`](Self::parse_with_grid), and looks for a `.rule` file in `folders` first.
    pub fn find(text: &str, folders: &[PathBuf]) -> Result<(Self, Option<Topology>), RuleError> {
        Places::new(folders).rule_and_grid(text)
    }

    /// Reads text such as `rules/Loop.rule:T64,64`, which names a rule by the path of its file.
    ///
    /// Gives the text and the folder with which [`find`](Self::find) finds it, or `None` if the text is no such path.
    pub fn split_path(text: &str) -> Option<Result<(String, PathBuf), RuleError>> {
        let grid_after = |extension| text.rsplit_once(&format!(".{extension}")).map(|(_, grid)| grid);
        let grid =
            RULE_EXTENSIONS.into_iter().filter_map(grid_after).find(|grid| grid.is_empty() || grid.starts_with(':'))?;
        let path = Path::new(&text[..text.len() - grid.len()]);
        let Some(name) = path.file_stem().filter(|_| path.is_file()) else {
            return Some(Err(RuleError::invalid("rule", text, "there is no such file")));
        };
        let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        Some(Ok((format!("{}{grid}", name.display()), folder.into())))
    }

    /// The rule that this text of a `.rule` file defines.
    pub fn from_definition(text: &str) -> Result<Self, RuleError> {
        let definition = Definition::enclosed("the rule's definition", text, 1);
        let name = definition.name().ok_or_else(|| definition.error(0, "it must start with @RULE and a name"))?;
        Places { enclosed: vec![(name.into(), definition.clone())], ..Places::default() }.rule(name)
    }

    /// The text of the `.rule` file that the rule was read from, if it was.
    pub fn definition(&self) -> Option<&str> {
        if let Origin::File(definition) = &self.origin { Some(&definition.text) } else { None }
    }

    /// The name of the file in which this rule is looked for, as in `WireWorld.rule`.
    pub fn file_name(&self) -> String {
        format!("{}.rule", places::stem(&self.name))
    }

    /// For a History, Super or Investigator rule, the name of the rule that runs its live cells alone.
    pub fn without_history(&self) -> Option<&str> {
        self.name.strip_suffix(self.logic.marking()?.suffix()).filter(|_| self.logic.parts().len() == 1)
    }

    /// The definition, if it came with a pattern and so cannot be found again by the rule's name.
    pub(crate) fn enclosed_definition(&self) -> Option<&str> {
        self.definition().filter(|_| matches!(&self.origin, Origin::File(definition) if definition.is_enclosed))
    }

    /// Whether cells that come from the `other` rule to this one keep only whether they are alive.
    pub(crate) fn drops_history_of(&self, other: &Self) -> bool {
        self.states() == 2 && other.logic.marking().is_some()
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
        match (self.logic.marking(), self.logic.base()) {
            (Some(marking), _) => marking.states(),
            (
                _,
                Logic::Generations(_, states)
                | Logic::Margolus(Margolus { states, .. })
                | Logic::Cyclic(Cyclic { states, .. }),
            ) => *states,
            (_, Logic::Wide(wide)) => wide.states,
            (_, Logic::Cells(transitions)) => transitions.states,
            (_, Logic::Line(line)) => line.states,
            _ => 2,
        }
    }

    /// The layers of bits that a pattern of so many can ever need. Many of the states that mark cells never arise
    /// unless they are drawn.
    pub(crate) fn layers_reached_from(&self, layers: usize) -> usize {
        match self.logic.marking() {
            // Three layers hold the states up to 4.
            Some(marking) if layers <= 3 => layers.max(1 + usize::from(marking.has_trail())),
            _ => 1 + (self.states() - 1).next_power_of_two().ilog2() as usize,
        }
    }

    /// The shape of its cells on a grid.
    pub fn tiling(&self, grid: &Topology) -> Tiling {
        let is_hexagonal = matches!(self.neighbours, Table::HEXAGONAL | Table::TRIPOD);
        match self.logic.wide().map(|wide| wide.shape.tiling) {
            Some(Tiling::Triangles { .. }) => {
                Tiling::Triangles { origin_points_up: self.phase_at(&BigUint::ZERO, grid).column == 1 }
            }
            Some(tiling) => tiling,
            None if is_hexagonal => Tiling::Hexagons,
            None => Tiling::Squares,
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
            Logic::Margolus(margolus) => [false, margolus.flashes],
            _ => [false; 2],
        };
        backgrounds[usize::from(generation.bit(0))].into()
    }

    /// Whether empty space is alive at odd generations only.
    pub(crate) fn flashes(&self) -> bool {
        self.background(&BigUint::ZERO) != self.background(&1u8.into())
    }

    /// Whether empty space is ever alive.
    pub fn has_b0(&self) -> bool {
        self.background(&1u8.into()) != 0
    }

    /// Whether the same true states have another future at some generations than at others.
    pub(crate) fn varies_in_time(&self) -> bool {
        self.logic.parts().len() > 1 || matches!(self.logic.base(), Logic::Margolus(_) | Logic::Line(_))
    }

    pub(crate) fn period(&self) -> RulePeriod {
        let uniform = RulePeriod {
            generations: if self.flashes() { 2 } else { self.logic.parts().len() as u32 },
            ..RulePeriod::UNIFORM
        };
        match self.logic.base() {
            Logic::Wide(wide) if wide.shape.flips() => {
                RulePeriod { columns: 2, stagger: 1, starts_at_corner: wide.shape.letter == 'l', ..uniform }
            }
            Logic::Margolus(margolus) => {
                RulePeriod { generations: 2, columns: 2, rows: 2, stagger: 0, starts_at_corner: margolus.is_mcells }
            }
            Logic::Line(line) => {
                RulePeriod { generations: line.rows, rows: line.rows, starts_at_corner: true, ..uniform }
            }
            _ => uniform,
        }
    }

    /// The phase of cell (0, 0) of a grid.
    pub(crate) fn phase_at(&self, generation: &BigUint, grid: &Topology) -> Phase {
        let period = self.period();
        let [x, y] = [grid.width, grid.height].map(|side| side.filter(|_| period.starts_at_corner).unwrap_or(0) / 2);
        period.phase_at(generation).moved(x, y)
    }

    /// The earliest generation from which the rule acts as it does from this one. Under most rules that is 0.
    pub fn aligned_generation(&self, generation: &BigUint) -> BigUint {
        generation % self.period().generations
    }

    /// Whether RLE puts the first cell of a pattern at an even x and an even y, as LifeViewer does.
    pub(crate) fn starts_on_even_cell(&self) -> bool {
        self.period().columns > 1 && !self.period().starts_at_corner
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
        match self.logic.base() {
            Logic::Wide(wide) => wide.reach(),
            Logic::Cyclic(cyclic) => cyclic.range,
            Logic::Line(line) => line.reach(),
            _ => 1,
        }
    }

    /// Whether empty space comes to life, in a way that no [`background`](Self::background) can stand for.
    pub(crate) fn fills_space(&self) -> bool {
        match &self.logic {
            Logic::Wide(wide) => wide.fills_space,
            Logic::Cells(transitions) => transitions.fills_space,
            Logic::Margolus(margolus) => margolus.blocks[0][0] != 0,
            // Its top row follows its bottom one, so no part of a board is out of reach.
            Logic::Line(_) => true,
            _ => false,
        }
    }

    /// What makes the rule unfit for an engine that steps small squares and leaves out empty space, if anything does.
    pub(crate) fn unfit_for_squares(&self) -> Option<&'static str> {
        let reaches = (self.reach() > 1).then_some("a rule that reaches beyond the 3x3 neighbourhood");
        let sees_edges = matches!(self.logic, Logic::Cyclic(_)).then_some("a rule that tells an edge from empty space");
        reaches.or(self.fills_space().then_some("a rule that brings empty space to life")).or(sees_edges)
    }

    /// Whether it is Larger than Life or HROT, which Golly gives only some grids.
    pub(crate) fn is_larger_than_life(&self) -> bool {
        self.logic.wide().is_some_and(|wide| !wide.shape.is_triangular_notation())
    }
}

/// The name or the notation in text such as `WireWorld:T64,64`, and the grid if there is one.
fn split_grid(text: &str) -> (&str, Option<&str>) {
    // Only the last part of an alternating rule takes a grid, and a name may have a colon of its own.
    let last = text.rsplit('|').next().unwrap_or(text);
    let grid = match last.rsplit_once(':') {
        _ if is_whole_name(last) => None,
        Some((name, grid)) if is_whole_name(name) => Some(grid),
        _ => last.split_once(':').map(|(_, grid)| grid),
    };
    (&text[..text.len() - grid.map_or(0, |grid| grid.len() + 1)], grid)
}

pub(crate) fn without_grid(text: &str) -> &str {
    split_grid(text).0.trim()
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        if split_grid(text).1.is_some() {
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
