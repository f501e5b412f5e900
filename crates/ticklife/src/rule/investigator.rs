//! Investigator: states 0 and 1 follow a two-state rule, among 19 fixed states that stand in for parts of a mechanism.

use super::history::States;

pub(super) const COLOURS: &str = "00ec5b 00c0fe fe0000 fefefe 4b4b4b ef29fe 400080 fee600 968000 82c800 007828 fe8c00 \
    8c4600 0000fe c0c0c0 808080 fe708c ae00a8 00987f 00493b";

const fn set(states: &[u8]) -> States {
    if let [first, rest @ ..] = states { 1 << *first | set(rest) } else { 0 }
}

const KILLING: States = set(&[2, 3, 6, 7, 14, 16]);
const GIVING_BIRTH: States = set(&[8, 9, 12, 13, 14]);
/// Beside these a birth needs a neighbour in state 1.
const BARREN: States = set(&[15, 16]);
const ALIVE_TO_ALL: States = set(&[1, 2, 4, 6, 8, 10, 12, 15, 16]);

/// The states that a cell counts as alive.
pub(super) fn alive_to(state: u8) -> States {
    ALIVE_TO_ALL | if state == 0 { const { set(&[17, 19]) } } else { const { set(&[18, 20]) } }
}

/// `near` holds the neighbours' states, and `lives` is what the two-state rule says of the cell.
pub(super) fn next(state: u8, near: States, lives: bool) -> u8 {
    match state {
        6 | 10 | 12 | 19 => state + 1,
        7 | 11 | 13 | 20 => state - 1,
        2.. => state,
        1 if near & KILLING != 0 => 0,
        0 if near & GIVING_BIRTH != 0 => 1,
        0 if near & BARREN != 0 && near & 1 << 1 == 0 => 0,
        _ => lives.into(),
    }
}
