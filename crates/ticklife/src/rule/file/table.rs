//! `@TABLE`: a list of transitions, with variables and a symmetry.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::diagram::Method;
use super::matcher::{Matcher, Term, Transition, Values};
use super::section::{Fault, Line, number_of_states, settings};
use super::transitions::Transitions;
use crate::message::quoted;

/// Each neighbourhood: the places of the cell and of the ring around it, and its symmetries.
const NEIGHBOURHOODS: [(&str, &[usize], &[&str]); 4] = [
    ("vonNeumann", &[4, 1, 5, 7, 3], &["rotate4", "rotate4reflect", "reflect_horizontal"]),
    (
        "Moore",
        &[4, 1, 2, 5, 8, 7, 6, 3, 0],
        &["rotate4", "rotate8", "rotate4reflect", "rotate8reflect", "reflect_horizontal"],
    ),
    ("hexagonal", &[4, 1, 5, 8, 7, 3, 0], &["rotate2", "rotate3", "rotate6", "rotate6reflect"]),
    ("oneDimensional", &[4, 3, 5], &["reflect"]),
];

/// The most bytes for the index of a table's transitions.
const MOST_INDEX_BYTES: usize = 1 << 28;

type Variables<'a> = BTreeMap<&'a str, Arc<Values>>;

pub(super) fn parse(start: usize, mut lines: &[Line]) -> Result<Transitions, Fault> {
    let [states, neighbourhood, symmetry] = settings(start, &mut lines, ["n_states", "neighborhood", "symmetries"])?;
    let states = number_of_states(states)?;
    let found = NEIGHBOURHOODS.iter().find(|known| known.0.eq_ignore_ascii_case(neighbourhood.1));
    let &(name, places, symmetries) = found.ok_or_else(|| {
        (neighbourhood.0, "the neighborhood must be vonNeumann, Moore, hexagonal or oneDimensional".to_owned())
    })?;
    let arrangements = match symmetry.1.to_ascii_lowercase().as_str() {
        "permute" => None,
        known if known == "none" || symmetries.contains(&known) => Some(arrangements(known, places.len() - 1)),
        _ => {
            return Err((symmetry.0, format!("{name} has the symmetries none, {} and permute", symmetries.join(", "))));
        }
    };
    let most = MOST_INDEX_BYTES * 8 / (states * places.len() * arrangements.as_ref().map_or(1, Vec::len));

    let mut table = Reader { states, inputs: places.len(), variables: Variables::new(), constants: Vec::new() };
    table.constants.extend((0..states).map(|state| Arc::new(Values::new(vec![state as u8]))));
    let mut transitions = Vec::new();
    for &(line, text) in lines {
        match text.strip_prefix("var").filter(|rest| rest.starts_with([' ', '\t'])) {
            Some(rest) => table.define(rest),
            None if transitions.len() == most => Err(format!("a table like this can have at most {most} transitions")),
            None => table.transition(text).map(|transition| transitions.push(transition)),
        }
        .map_err(|cause| (line, cause))?;
    }
    Ok(Transitions::new(states, places, Method::Table(Matcher::new(states, places.len(), transitions, arrangements))))
}

/// For each way of laying a transition on a ring of neighbours, the term that each input meets, in Golly's order.
fn arrangements(symmetry: &str, ring: usize) -> Vec<Vec<usize>> {
    let turns = symmetry.strip_prefix("rotate").and_then(|rest| rest[..1].parse().ok());
    let turns = turns.unwrap_or(if symmetry == "reflect" { 2 } else { 1 });
    let mirrors: &[bool] = if symmetry.contains("reflect") && ring > 2 { &[false, true] } else { &[false] };
    let arrangement = |turn: usize, mirrored: bool| {
        let term = |place: usize| {
            let turned = (place + turn * ring / turns) % ring;
            1 + if mirrored { (ring - turned) % ring } else { turned }
        };
        [0].into_iter().chain((0..ring).map(term)).collect()
    };
    mirrors.iter().flat_map(|&mirrored| (0..turns).map(move |turn| arrangement(turn, mirrored))).collect()
}

struct Reader<'a> {
    states: usize,
    inputs: usize,
    variables: Variables<'a>,
    /// The values of each state as it is written.
    constants: Vec<Arc<Values>>,
}

impl<'a> Reader<'a> {
    fn values(&self, word: &str) -> Result<&Arc<Values>, String> {
        match (self.variables.get(word), word.parse::<usize>()) {
            (Some(values), _) => Ok(values),
            (None, Ok(state)) if state < self.states => Ok(&self.constants[state]),
            (None, Ok(state)) => Err(format!("the rule has no state {state}")),
            _ if word.starts_with('{') => Err("a set needs a name here; define it above with var".into()),
            _ => Err(format!("{} is neither a state nor a variable", quoted(word))),
        }
    }

    /// Takes what follows `var`.
    fn define(&mut self, text: &'a str) -> Result<(), String> {
        let mut words = text.split(|c: char| c.is_whitespace() || "={},".contains(c)).filter(|word| !word.is_empty());
        let (name, mut states) = (words.next().unwrap_or_default(), Vec::new());
        for word in words {
            let new = Vec::from_iter(self.values(word)?.listed.iter().filter(|state| !states.contains(*state)));
            states.extend(new);
        }
        if states.is_empty() {
            return Err("a variable needs a name and some states, as in var a={1,2}".into());
        }
        self.variables.insert(name, Values::new(states).into());
        Ok(())
    }

    fn transition(&self, text: &str) -> Result<Transition, String> {
        let mut words = Vec::from_iter(text.split(|c: char| c == ',' || c.is_whitespace()).filter(|w| !w.is_empty()));
        let is_digits = |word: &str| word.len() > self.inputs && word.bytes().all(|byte| byte.is_ascii_digit());
        if let Some(&digits) = words.first().filter(|first| self.states <= 10 && is_digits(first)) {
            words = (0..digits.len()).map(|at| &digits[at..=at]).collect();
        }
        let Some(words) = words.get(..=self.inputs) else {
            return Err(format!("a transition has {} entries, and this has {}", self.inputs + 1, words.len()));
        };
        let is_repeated = |name: &str| words.iter().filter(|&&word| word == name).count() > 1;
        let mut names = Vec::from_iter(words.iter().filter(|w| self.variables.contains_key(*w) && is_repeated(w)));
        names.sort_unstable();
        names.dedup();
        let term = |word: &&str| {
            let values = self.values(word)?.clone();
            Ok(Term { bound: names.iter().position(|&name| name == word).filter(|_| values.listed.len() > 1), values })
        };
        let mut terms = words.iter().map(term).collect::<Result<Vec<_>, String>>()?;
        let output = terms.remove(self.inputs);
        if output.bound.is_none() && output.values.listed.len() > 1 {
            return Err(format!("the new state {} must be among the inputs too", quoted(words[self.inputs])));
        }
        Ok(Transition { terms, output })
    }
}
