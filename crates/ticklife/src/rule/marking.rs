//! The suffixes that give a two-state rule more states, which *mark* its cells.
//!
//! Most cells of such a pattern are dead, alive or, with a trail, once alive. Those states are *plain*: they need only
//! the two-state rule, and engines step them as bits. The *special* states, which act on their neighbours, are rare.

use super::history::{self, States};
use super::{investigator, super_states};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Marking {
    History,
    Super,
    Investigator,
}

impl Marking {
    pub const ALL: [Self; 3] = [Self::History, Self::Super, Self::Investigator];

    pub fn suffix(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
            Self::Investigator => "Investigator",
        }
    }

    pub fn states(self) -> usize {
        match self {
            Self::History => 7,
            Self::Super => 26,
            Self::Investigator => 21,
        }
    }

    /// Whether the odd states are the live ones, and a cell of state 1 dies to state 2.
    pub fn has_trail(self) -> bool {
        self != Self::Investigator
    }

    /// Among lower states than this, a cell's next state follows from its own and from the two-state rule.
    pub fn first_special(self) -> u8 {
        if self.has_trail() { history::BOUNDARY } else { 2 }
    }

    /// The states that change which cells live, and do more than mark them.
    pub fn acting_states(self) -> std::ops::RangeInclusive<u8> {
        if self.has_trail() { history::BOUNDARY..=history::BOUNDARY } else { 2..=self.states() as u8 - 1 }
    }

    /// The states that a cell counts as alive.
    pub fn alive_to(self, state: u8) -> States {
        if self.has_trail() { history::ALIVE } else { investigator::alive_to(state) }
    }

    /// `near` holds the neighbours' states, and `lives` is what the two-state rule says of the cell.
    pub fn next(self, state: u8, near: States, lives: bool) -> u8 {
        match self {
            Self::History => history::next(state, near, lives),
            Self::Super => super_states::next(state, near, lives),
            Self::Investigator => investigator::next(state, near, lives),
        }
    }

    pub(super) fn colours(self) -> &'static str {
        match self {
            Self::History => history::COLOURS,
            Self::Super => super_states::COLOURS,
            Self::Investigator => investigator::COLOURS,
        }
    }
}
