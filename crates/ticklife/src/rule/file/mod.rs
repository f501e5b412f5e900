//! Golly's `.rule` files, which define a rule by a table or a tree of transitions.

mod matcher;
mod table;
mod tree;

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;

use super::colours::Given;
use super::{Logic, RuleError, Table};
use matcher::Matcher;
use tree::Tree;

/// The text of a `.rule` file, and where it is from.
#[derive(Debug, Clone)]
pub(crate) struct Definition {
    /// What messages call it.
    pub source: String,
    pub text: String,
    pub first_line: usize,
    /// Whether it came with a pattern, and not from a folder.
    pub is_enclosed: bool,
}

#[derive(Default)]
pub(super) struct Contents {
    /// `None` in a file that only gives colours.
    pub logic: Option<Logic>,
    pub colours: Option<Given>,
}

/// A line's index in the text, and its words with no comment.
type Line<'a> = (usize, &'a str);
/// A line's index, and what is wrong with it.
type Fault = (usize, String);

impl Definition {
    pub fn enclosed(source: &str, text: impl AsRef<[u8]>, first_line: usize) -> Self {
        Self { source: source.into(), text: Self::decode(text.as_ref()), first_line, is_enclosed: true }
    }

    /// The text of a file, with every line ending in `\n` and only plain blanks.
    pub fn decode(bytes: &[u8]) -> String {
        crate::encoding::decode(bytes).replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ")
    }

    /// The name on its `@RULE` line.
    pub fn name(&self) -> Option<&str> {
        self.text.trim_start().lines().next()?.strip_prefix("@RULE")?.split_whitespace().next()
    }

    pub(super) fn error(&self, line: usize, cause: &str) -> RuleError {
        RuleError::new(format!("{}, line {}: {cause}", self.source, self.first_line + line))
    }

    pub(super) fn parse(&self) -> Result<Contents, RuleError> {
        let lines = self.text.lines().map(|line| line.split('#').next().unwrap_or(line).trim());
        let lines = Vec::from_iter(lines.enumerate().filter(|(_, line)| !line.is_empty()));
        let mut contents = Contents::default();
        for section in lines.chunk_by(|_, next| !next.1.starts_with('@')) {
            let ((start, title), body) = (section[0], &section[1..]);
            let transitions = match title.split_whitespace().next().unwrap_or_default() {
                "@TABLE" if contents.logic.is_none() => table::parse(start, body),
                "@TREE" if contents.logic.is_none() => tree::parse(start, body),
                "@COLORS" => {
                    body.iter().for_each(|line| contents.colours.get_or_insert_default().read(line.1));
                    continue;
                }
                _ => continue,
            };
            contents.logic = Some(transitions.map_err(|(line, cause)| self.error(line, &cause))?.into_logic());
        }
        Ok(contents)
    }
}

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
enum Method {
    Table(Matcher),
    Tree(Tree),
}

impl Transitions {
    fn new(states: usize, places: &'static [usize], method: Method) -> Self {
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

    /// Two states run far faster as bits. Unlike B0, though, a file that fills empty space is taken literally.
    fn into_logic(self) -> Logic {
        if self.states > 2 || self.fills_space {
            return Logic::File(self.into());
        }
        Logic::Binary(Table::from_fn(|cells| self.next(std::array::from_fn(|at| (cells >> (8 - at) & 1) as u8)) == 1))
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

/// Takes the settings such as `n_states:4` from the top of a section, in any order, each with its line.
fn settings<'a, const N: usize>(
    start: usize,
    lines: &mut &[Line<'a>],
    keys: [&str; N],
) -> Result<[Line<'a>; N], Fault> {
    let mut values = [None; N];
    while let Some((line, text)) = lines.first()
        && let Some((key, value)) = text.split_once([':', '='])
        && let Some(index) =
            keys.iter().position(|known| *known == key.trim().to_ascii_lowercase().replace("bour", "bor"))
    {
        values[index] = Some((*line, value.trim()));
        *lines = &lines[1..];
    }
    match values.iter().position(Option::is_none) {
        Some(missing) => {
            Err((lines.first().map_or(start, |line| line.0), format!("{} must come first", keys[missing])))
        }
        None => Ok(values.map(Option::unwrap_or_default)),
    }
}

fn number_of_states((line, text): Line) -> Result<usize, Fault> {
    let states = text.parse().ok().filter(|states| (2..=256).contains(states));
    states.ok_or_else(|| (line, "the number of states must be from 2 to 256".into()))
}
