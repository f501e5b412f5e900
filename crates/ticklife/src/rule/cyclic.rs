//! David Griffeath's cyclic automata, in which each state is eaten by the next, and the last by state 0.

use super::fields::Fields;
use super::{Logic, Rule};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Cyclic {
    pub range: usize,
    /// A cell takes the next state if so many of its neighbours have it. Places off the grid have no state at all.
    pub threshold: u8,
    pub states: usize,
    /// Whether the neighbourhood is a diamond, and not a square.
    pub is_diamond: bool,
    /// In the model of Greenberg and Hastings only state 0 needs the threshold, and the others always move on.
    pub is_excitable: bool,
}

/// Parses what follows `Cyclic,`, as in `r2/t4/c5/nm/gh`.
pub(super) fn parse(text: &str) -> Result<Rule, String> {
    let fields = Fields::parse(text, &["r", "t", "c", "nm", "nn", "gh"])?;
    let (range, threshold) = (fields.number("r", 1..=10)? as usize, fields.number("t", 1..=255)? as u8);
    let (states, is_diamond, is_excitable) =
        (fields.states("c")?, fields.text("nn").is_some(), fields.text("gh").is_some());
    let (shape, model) = (if is_diamond { "NN" } else { "NM" }, if is_excitable { "/GH" } else { "" });
    let logic = Logic::Cyclic(Cyclic { range, threshold, states, is_diamond, is_excitable });
    Ok(Rule::extended(logic, &format!("Cyclic,R{range}/T{threshold}/C{states}/{shape}{model}")))
}
