//! An apgcode holds more than two states as *planes*: each cell has a number, and plane k has the cells with its bit k.

use crate::Rule;
use crate::rule::Logic;

/// The number that stands for a state other than 0.
pub(super) fn number_of(state: u8, rule: &Rule) -> usize {
    match rule.logic().parts()[0] {
        // Bit 1 marks a dying cell, and the higher bits count the generations that it has left.
        Logic::Generations(_, states) if state > 1 => 4 * (states - usize::from(state)) - 2,
        _ => state.into(),
    }
}

/// The state that a number stands for, if the rule has one.
pub(super) fn state_of(number: usize, rule: &Rule) -> Option<u8> {
    (1..rule.states()).map(|state| state as u8).find(|&state| number_of(state, rule) == number)
}
