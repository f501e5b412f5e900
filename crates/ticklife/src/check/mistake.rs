//! The kinds of mistake that have a name.

use std::fmt;

use super::region::{Region, Regions};
use super::typeset::{capitalised, filled, indented};
use crate::Rule;

/// A kind of mistake that Life programs often have. It displays as a phrase, such as "updating in place".
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Mistake {
    /// Cells are changed while their neighbours still need the old state.
    InPlaceUpdate,
    /// Cells on an edge see the opposite edge.
    WrappedEdges,
    /// Everything beyond the edges is dead, though they should wrap or be open.
    DeadEdges,
    /// The outermost cells are never updated.
    FrozenBorder,
    /// The outermost cells are always dead.
    DeadBorder,
    /// Rows and columns are exchanged.
    SwappedAxes,
    /// A cell is counted among its own neighbours.
    CountsItself,
    /// A board is not one tick after the one before.
    SkippedTick,
    /// The counting that all cells share is wrong. It comes with one of the next two, which says how.
    MiscountedNeighbours,
    /// A neighbour is left out of the count.
    MissedNeighbour,
    /// A cell is counted that should not be, or is counted twice.
    ExtraNeighbour,
    /// Some cells of the new board are never written.
    CellsNotUpdated,
    /// Cells are born or survive with the wrong numbers of neighbours.
    WrongRule,
    /// The first board is not the one that the program was given.
    WrongStart,
    /// The generation, the current tick or the maximum tick is reported wrongly.
    WrongCounter,
    /// Two boards that should be separate are the same array, or share their rows.
    SharedBoard,
    /// The history is overrun, or stops before it is full.
    WrongCapacity,
    /// `equals` gives a wrong answer.
    WrongEquals,
    /// A board is not shown in the form that is required.
    WrongFormat,
    /// One of the methods for the corners, the edges and the middle writes cells that belong to another.
    WritesOtherCells,
}

impl Mistake {
    /// The name for scripts, as in `in-place-update`.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// Whether a [`Cause`] of this kind comes with a region.
    pub fn is_regional(self) -> bool {
        matches!(self, Self::MissedNeighbour | Self::ExtraNeighbour | Self::CellsNotUpdated)
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::InPlaceUpdate => ("in-place-update", "updating in place"),
            Self::WrappedEdges => ("wrapped-edges", "wrapping the edges"),
            Self::DeadEdges => ("dead-edges", "stopping at the edges"),
            Self::FrozenBorder => ("frozen-border", "never updating the border"),
            Self::DeadBorder => ("dead-border", "forcing the border dead"),
            Self::SwappedAxes => ("swapped-axes", "swapping rows and columns"),
            Self::CountsItself => ("counts-itself", "counting the cell itself"),
            Self::SkippedTick => ("skipped-tick", "skipping a tick"),
            Self::MiscountedNeighbours => ("miscounted-neighbours", "miscounting the neighbours"),
            Self::MissedNeighbour => ("missed-neighbour", "missing a neighbour"),
            Self::ExtraNeighbour => ("extra-neighbour", "counting a cell too many"),
            Self::CellsNotUpdated => ("cells-not-updated", "leaving cells out"),
            Self::WrongRule => ("wrong-rule", "following a different rule"),
            Self::WrongStart => ("wrong-start", "starting from another board"),
            Self::WrongCounter => ("wrong-counter", "miscounting the ticks"),
            Self::SharedBoard => ("shared-board", "sharing a board instead of copying it"),
            Self::WrongCapacity => ("wrong-capacity", "misjudging the room for boards"),
            Self::WrongEquals => ("wrong-equals", "comparing boards wrongly"),
            Self::WrongFormat => ("wrong-format", "showing the board wrongly"),
            Self::WritesOtherCells => ("writes-other-cells", "writing another method's cells"),
        }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.words().1)
    }
}

/// A mistake, in the form in which a program makes it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cause {
    /// Its kind.
    pub mistake: Mistake,
    /// What the program does, in plain words.
    pub description: String,
    /// A few lines that show it, to be set in letters of one width. Most causes have none, and this is empty.
    pub picture: String,
    /// How to mend it.
    pub advice: String,
    /// For a [regional](Mistake::is_regional) mistake, the narrowest region that holds every wrong cell.
    pub region: Option<Region>,
    /// For [`Mistake::WrongRule`], the rule that the program follows. A count that never occurs is taken to be right.
    pub rule: Option<Rule>,
}

impl Cause {
    pub(crate) fn new(mistake: Mistake, description: impl Into<String>, advice: impl Into<String>) -> Self {
        let (description, advice) = (description.into(), advice.into());
        Self { mistake, description, picture: String::new(), advice, region: None, rule: None }
    }

    pub(crate) fn with_picture(self, picture: String) -> Self {
        Self { picture, ..self }
    }

    /// The same, with its region, if it is of a kind that has one.
    pub(crate) fn within(self, wrong: Regions) -> Self {
        Self { region: self.mistake.is_regional().then(|| wrong.narrowest()), ..self }
    }
}

/// A title, and under it what the program does and how to mend it.
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}", capitalised(&self.mistake.to_string()), filled("  ", &self.description))?;
        if !self.picture.is_empty() {
            writeln!(f, "\n{}\n", indented(&self.picture))?;
        }
        let (initial, rest) = self.advice.split_at_checked(1).unwrap_or(("", &self.advice));
        f.write_str(&filled("  ", &format!("To mend it: {}{rest}", initial.to_lowercase())))
    }
}
