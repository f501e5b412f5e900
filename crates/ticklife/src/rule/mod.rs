//! Rules, and the notations that they are written in.

mod table;

use std::fmt;
use std::sync::Arc;

pub(crate) use table::Table;

/// How cells change from one generation to the next. The default is Conway's Life, `B3/S23`.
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
