//! Rules, and the notations that they are written in.

mod counts;
mod error;
mod grid;
mod hensel;
mod map;
mod names;
mod table;
mod wolfram;

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use num_bigint::BigUint;

use crate::Topology;
pub use error::RuleError;
pub(crate) use error::{closest, printable, quoted};
pub(crate) use table::Table;

/// How cells change from one generation to the next. The default is Conway's Life, `B3/S23`.
///
/// A rule is parsed from any notation in `docs/rules.md`, and displays in Golly's canonical form.
///
/// ```
/// use ticklife::Rule;
///
/// assert_eq!("23/36".parse::<Rule>()?.to_string(), "B36/S23");
/// assert_eq!("HighLife".parse::<Rule>()?, "b36s23".parse()?);
/// # Ok::<(), ticklife::RuleError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    table: Table,
    /// The canonical spelling.
    name: Arc<str>,
}

impl Rule {
    pub(crate) fn new(table: Table, name: &str) -> Self {
        Self { table, name: name.into() }
    }

    /// The rule as written, with B0 taken literally.
    pub(crate) fn table(&self) -> &Table {
        &self.table
    }

    /// Parses a rule that may end in a grid, as `B3/S23:T64,64` does.
    pub fn parse_with_grid(text: &str) -> Result<(Self, Option<Topology>), RuleError> {
        match text.split_once(':') {
            Some((rule, grid)) => Ok((rule.parse()?, Some(grid.parse()?))),
            None => Ok((text.parse()?, None)),
        }
    }

    /// The canonical spelling of this rule on a grid, as in `B3/S23:T64,64`. The plane adds nothing.
    pub fn with_grid(&self, topology: &Topology) -> String {
        if topology.is_plane() { self.to_string() } else { format!("{self}:{topology}") }
    }

    /// The state of empty space at a generation, which is 0 unless the rule has B0.
    ///
    /// Where it is 1, a pattern holds the cells that differ from it: the dead ones.
    pub fn background(&self, generation: &BigUint) -> u8 {
        u8::from(self.table.lives(0) && (self.table.lives(Table::FULL) || generation.bit(0)))
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        let text = text.trim();
        let compact: String = text.split_whitespace().collect();
        let lower = compact.to_ascii_lowercase();
        let parsed = if text.is_empty() {
            Err("it is empty".into())
        } else if text.contains(':') {
            Err("a grid cannot be given here".into())
        } else if let Some(notation) = names::notation_of(text) {
            counts::parse(notation)
        } else if let Some(family) = names::multi_state_family(&lower) {
            return Err(RuleError::multi_state(text, family));
        } else if lower.starts_with("map") {
            map::parse(&compact["map".len()..])
        } else if let Some(number) = wolfram::number_in(&lower) {
            wolfram::parse(number)
        } else if counts::is_meant(&lower) {
            counts::parse(&lower)
        } else {
            return Err(RuleError::unknown(text, names::suggestion(text)));
        };
        parsed.map_err(|cause| RuleError::invalid("rule", text, &cause))
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::new(Table::conway(), "B3/S23")
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.name)
    }
}
