//! Stepping an array of boards.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use numpy::{PyReadwriteArrayDyn, PyUntypedArrayMethods};
use pyo3::prelude::*;
use ticklife::{BigUint, Rule, Topology, step_boards};

use crate::arrays::States;
use crate::errors::{OrRaise, choose, invalid};
use crate::job::{self, Resources};
use crate::load::find_rule;

/// So many cells times generations are stepped before anyone could press Ctrl-C.
const QUICK_WORK: u32 = 1 << 20;

/// Writes what the boards become into `next`, which has their shape, and returns the most states that a rule has.
#[pyfunction]
pub fn step(
    boards: &Bound<PyAny>,
    mut next: PyReadwriteArrayDyn<u8>,
    generations: BigUint,
    rules: (Vec<String>, Vec<PathBuf>),
    edges: Option<&str>,
    resources: Resources,
) -> PyResult<usize> {
    let side = |from_end: usize| next.shape()[next.ndim() - from_end].try_into().unwrap_or(u32::MAX);
    let (width, height) = (side(1), side(2));
    let (rules, named) = rules_named(&rules.0, &rules.1)?;
    let kinds = [("dead", Topology::board as fn(_, _) -> _), ("wrap", Topology::torus)];
    let grid = match named {
        Some(_) if edges.is_some() => return Err(invalid("the rule names a grid, so edges cannot be given too")),
        Some(grid) if (grid.width(), grid.height()) == (Some(width), Some(height)) => grid,
        Some(grid) => return Err(invalid(format!("the rule's grid is {grid}, but the boards are {width}x{height}"))),
        None => choose("edges", edges.unwrap_or("dead"), &kinds)?(width, height).or_raise()?,
    };
    let most_states = rules.iter().map(Rule::states).max().unwrap_or(2);
    let (py, states) = (boards.py(), States::of_array(boards, most_states)?);
    let (states, next) = (states.bytes()?, next.as_slice_mut()?);
    let is_quick = (&generations + 1u8) * states.len() < QUICK_WORK.into();
    let mut work = |cancel: &AtomicBool| {
        step_boards(
            states,
            next,
            grid,
            &rules,
            &generations,
            &resources.settings,
            job::control(cancel, resources.timeout),
        )
    };
    if is_quick { py.detach(|| work(&AtomicBool::new(false))) } else { job::run_borrowing(py, work)? }.or_raise()?;
    Ok(most_states)
}

/// The rules, each name of which is read only once, and the grid that they name.
fn rules_named(names: &[String], folders: &[PathBuf]) -> PyResult<(Vec<Rule>, Option<Topology>)> {
    let (mut known, mut rules, mut first_grid) = (HashMap::new(), Vec::with_capacity(names.len()), None);
    for name in names {
        if !known.contains_key(name) {
            let (rule, grid) = find_rule(name, folders)?;
            if *first_grid.get_or_insert(grid) != grid {
                return Err(invalid("the rules name different grids; leave the grids out, and give edges"));
            }
            known.insert(name, rule);
        }
        rules.push(known[name].clone());
    }
    Ok((rules, first_grid.flatten()))
}
