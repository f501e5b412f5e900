//! Super: History with 19 more states, for cells that leave no trail, that pass their colour on, and that are labels.

use super::history::{self, ALIVE, BOUNDARY, States};

pub(super) const COLOURS: &str = "00ff00 0000a0 ffd8ff ff0000 ffff00 606060 ff69b4 800080 00bfff 004080 40e0d0 008040 \
    ffffff ff6347 fa8072 db7093 ffa500 f5deb3 00ffff c0c0c0 c0ff80 ffb6c1 00ff7f 010101 ff007f";

/// `near` holds the neighbours' states, and `lives` is what the two-state rule says of the cell.
pub(super) fn next(state: u8, near: States, lives: bool) -> u8 {
    let (is_beside, has_live_neighbour) = (|state: u8| near >> state & 1 == 1, near & ALIVE != 0);
    match state {
        1 | 3..=6 => history::next(state, near, lives),
        7 | 8 | 13.. if is_beside(BOUNDARY) => 0,
        7 | 9 | 11 if lives && !is_beside(BOUNDARY) => state,
        7 | 9 | 11 => state + 1,
        _ if state % 2 == 1 => state * u8::from(lives),
        8 if lives => 7,
        _ if lives => child_of(near & ALIVE),
        14 => 0,
        16 if has_live_neighbour || is_beside(14) => 14,
        24 if has_live_neighbour || is_beside(14) || is_beside(18) => 18,
        18 if is_beside(22) => 22,
        20 if is_beside(18) => 18,
        22 if is_beside(20) => 20,
        _ => state,
    }
}

/// The state of a cell that is born among live cells of these states.
fn child_of(parents: States) -> u8 {
    const WITHOUT_TRAIL: States = States::MAX << 13;
    let Some(highest) = parents.checked_ilog2() else { return 1 };
    match (parents ^ 1 << highest, highest) {
        (0, 9..) | (0b1000, 13..) | (0b1000_0000, 9 | 11) => highest as u8,
        _ if parents & !(WITHOUT_TRAIL | 1 << 7) == 0 => 13,
        _ => 1,
    }
}
