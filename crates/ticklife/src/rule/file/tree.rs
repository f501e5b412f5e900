//! `@TREE`: a decision diagram that branches on each cell of the neighbourhood in turn.

use super::diagram::{Method, Tree};
use super::section::{Fault, Line, number_of_states, settings};
use super::transitions::Transitions;
use crate::message::quoted;

pub(super) fn parse(start: usize, mut lines: &[Line]) -> Result<Transitions, Fault> {
    let [states, neighbours, nodes] = settings(start, &mut lines, ["num_states", "num_neighbors", "num_nodes"])?;
    let states = number_of_states(states)?;
    let places: &[usize] = match neighbours.1 {
        "4" => &[1, 3, 5, 7, 4],
        "8" => &[0, 2, 6, 8, 1, 3, 5, 7, 4],
        _ => return Err((neighbours.0, "num_neighbors must be 4 or 8".into())),
    };
    let (mut branches, mut levels) = (Vec::new(), Vec::new());
    for &(line, text) in lines {
        let numbers = text.split_whitespace().map(str::parse).collect::<Result<Vec<usize>, _>>().unwrap_or_default();
        let Some((&level, entries)) = numbers.split_first().filter(|(_, entries)| entries.len() == states) else {
            return Err((line, format!("{} is not a node, which is a level and {states} numbers", quoted(text))));
        };
        for &entry in entries {
            branches.push(match level {
                1 if entry < states => entry,
                1 => return Err((line, format!("the rule has no state {entry}"))),
                _ if levels.get(entry).is_some_and(|below| below + 1 == level) => entry * states,
                _ => return Err((line, format!("node {entry} is not an earlier node of the level below"))),
            } as u32);
        }
        levels.push(level);
    }
    if nodes.1.parse() != Ok(levels.len()) {
        return Err((nodes.0, format!("num_nodes is {}, but {} follow", quoted(nodes.1), levels.len())));
    }
    if levels.last() != Some(&places.len()) {
        let last = lines.last().map_or(start, |line| line.0);
        return Err((last, format!("the last node must be of level {}", places.len())));
    }
    let root = (branches.len() - states) as u32;
    Ok(Transitions::new(states, places, Method::Tree(Tree { branches, root })))
}
