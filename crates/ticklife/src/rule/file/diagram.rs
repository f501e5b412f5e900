//! A rule's file as a decision diagram, which leads from the cells of a neighbourhood to the new state.
//!
//! Each step of a walk through it waits for the one before. So a node branches on a *group* of up to three cells at once,
//! whose states are the digits of one number, the group's *code*.
//!
//! The whole diagram can be enormous, and a pattern meets little of it, so it is worked out a branch at a time as cells
//! need it. Each thread has a diagram of its own, and so needs no lock to add to it.

use foldhash::fast::RandomState;
use indexmap::IndexSet;

use super::matcher::{CasesLeft, Matcher};

/// A diagram that grows past this is begun again.
const MOST_BYTES: usize = 16 << 20;
/// The most branches that a group of several cells may have. More would not stay in the cache.
const MOST_BRANCHES: usize = 729;

#[derive(PartialEq, Eq)]
pub(super) enum Method {
    Table(Matcher),
    Tree(Tree),
    Function(Function),
}

/// A built-in rule as code, which takes the inputs in order. Its name says which rule it is.
pub(super) struct Function {
    pub name: String,
    pub next: Box<NextState>,
}

type NextState = dyn Fn(&[u8]) -> u8 + Send + Sync;

impl PartialEq for Function {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Eq for Function {}

/// A decision diagram as a file gives it, which branches on one cell at a time.
#[derive(PartialEq, Eq)]
pub(super) struct Tree {
    /// For each node, a branch for each state: where the next node starts, or on the last level the new state.
    pub branches: Vec<u32>,
    pub root: u32,
}

/// All that the first few inputs tell. Where two are equal, the same further inputs give the same state.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Undecided {
    Table(CasesLeft),
    Tree(u32),
    Function(Vec<u8>),
}

impl Method {
    fn start(&self) -> Undecided {
        match self {
            Self::Table(matcher) => Undecided::Table(matcher.start()),
            Self::Tree(tree) => Undecided::Tree(tree.root),
            Self::Function(_) => Undecided::Function(Vec::new()),
        }
    }

    fn read(&self, before: &Undecided, inputs: &[u8]) -> Undecided {
        match (self, before) {
            (Self::Table(matcher), Undecided::Table(cases)) => Undecided::Table(matcher.read(cases, inputs)),
            (Self::Tree(tree), &Undecided::Tree(node)) => Undecided::Tree(
                inputs.iter().fold(node, |node, &state| tree.branches[node as usize + usize::from(state)]),
            ),
            (Self::Function(_), Undecided::Function(read)) => Undecided::Function([read, inputs].concat()),
            _ => unreachable!("a diagram is of one rule"),
        }
    }

    /// The new state, of whose `inputs` all but the last `unread` have led to `before`.
    fn decide(&self, before: &Undecided, inputs: &[u8], unread: usize) -> u8 {
        match (self, before) {
            (Self::Table(matcher), Undecided::Table(cases)) => matcher.decide(cases, inputs),
            (Self::Function(function), _) => (function.next)(inputs),
            _ => match self.read(before, &inputs[inputs.len() - unread..]) {
                Undecided::Tree(state) => state as u8,
                _ => unreachable!("a diagram is of one rule"),
            },
        }
    }
}

#[derive(Default)]
pub(super) struct Diagram {
    /// For each node, a branch for each code: where the next node starts, or on the last level the new state plus 1.
    ///
    /// A branch that is not worked out is 0, as are all those of the node that starts there. So a walk needs just one
    /// test, at its end. The root comes next.
    pub branches: Vec<u32>,
    /// The branches of a node.
    pub width: usize,
    /// The cells in a group. The last group may have fewer.
    pub group: usize,
    states: usize,
    /// What each node stands for, from the root on.
    nodes: IndexSet<Undecided, RandomState>,
    bytes: usize,
}

impl Diagram {
    pub fn new(method: &Method, states: usize) -> Self {
        let group = MOST_BRANCHES.ilog(states).clamp(1, 3);
        let (width, nodes) = (states.pow(group), IndexSet::from_iter([method.start()]));
        Self { branches: vec![0; 2 * width], width, group: group as usize, states, nodes, bytes: 0 }
    }

    /// The new state for these inputs. The branches that they take are worked out if need be.
    pub fn learn(&mut self, method: &Method, inputs: &[u8]) -> u8 {
        if self.bytes > MOST_BYTES {
            *self = Self::new(method, self.states);
        }
        let (mut node, mut unread) = (self.width, inputs.len());
        for group in inputs.chunks(self.group) {
            let branch = node + group.iter().fold(0, |code, &state| code * self.states + usize::from(state));
            if self.branches[branch] == 0 {
                let before = &self.nodes[node / self.width - 1];
                self.branches[branch] = match unread == group.len() {
                    true => u32::from(method.decide(before, inputs, unread)) + 1,
                    false => self.node_for(method.read(before, group)),
                };
            }
            (node, unread) = (self.branches[branch] as usize, unread - group.len());
        }
        (node - 1) as u8
    }

    fn node_for(&mut self, undecided: Undecided) -> u32 {
        let bytes = if let Undecided::Table(cases) = &undecided { cases.bytes() } else { 0 };
        let (index, is_new) = self.nodes.insert_full(undecided);
        if is_new {
            self.branches.resize((index + 2) * self.width, 0);
            self.bytes += bytes + size_of::<Undecided>() + self.width * size_of::<u32>();
        }
        ((index + 1) * self.width) as u32
    }
}
