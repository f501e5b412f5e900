//! A rule's file once it is parsed: the next state of a cell, from a table or a tree.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;

use super::matcher::Matcher;

/// A cell's next state for each 3x3 neighbourhood.
pub(crate) struct Transitions {
    pub states: usize,
    /// The cells that it looks at, by their places in reading order.
    pub places: &'static [usize],
    /// Whether a dead cell among dead ones comes to life.
    pub fills_space: bool,
    method: Method,
    /// The kernel's answers so far, kept here so that every universe with this rule shares them.
    pub memo: OnceLock<Box<[[AtomicU64; 2]]>>,
}

#[derive(PartialEq, Eq)]
pub(super) enum Method {
    Table(Matcher),
    Tree(Tree),
}

/// A decision diagram that branches on each cell in turn.
#[derive(PartialEq, Eq)]
pub(super) struct Tree {
    /// For each node, a branch for each state: where the next node starts, or on the last level the new state.
    pub branches: Vec<u32>,
    pub root: u32,
}

impl Tree {
    pub fn next(&self, inputs: &[u8]) -> u8 {
        inputs.iter().fold(self.root, |node, &state| self.branches[node as usize + usize::from(state)]) as u8
    }
}

impl Transitions {
    pub(super) fn new(states: usize, places: &'static [usize], method: Method) -> Self {
        let transitions = Self { states, places, fills_space: false, method, memo: OnceLock::new() };
        Self { fills_space: transitions.next([0; 9]) != 0, ..transitions }
    }

    /// The cells are in reading order, and have states that the rule has.
    pub fn next(&self, cells: [u8; 9]) -> u8 {
        let inputs: [u8; 9] = std::array::from_fn(|input| self.places.get(input).map_or(0, |&place| cells[place]));
        let inputs = &inputs[..self.places.len()];
        match &self.method {
            Method::Table(matcher) => matcher.next(inputs),
            Method::Tree(tree) => tree.next(inputs),
        }
    }
}

impl PartialEq for Transitions {
    fn eq(&self, other: &Self) -> bool {
        (self.states, self.places, &self.method) == (other.states, other.places, &other.method)
    }
}

impl Eq for Transitions {}

impl fmt::Debug for Transitions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transitions").field("states", &self.states).finish_non_exhaustive()
    }
}
