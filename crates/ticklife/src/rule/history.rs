//! History: seven states, which remember where cells have been alive and which of them are marked.

/// A set of states, with a bit for each.
pub(crate) type States = u32;

/// The odd states.
pub(super) const ALIVE: States = 0xaaaa_aaaa;
/// A boundary, which never changes and kills the cells beside it.
pub(super) const BOUNDARY: u8 = 6;

pub(super) const COLOURS: &str = "00ff00 18288c d8ffd8 ff0000 ffff00 606060";

/// `near` holds the neighbours' states, and `lives` is what the two-state rule says of the cell.
pub(super) fn next(state: u8, near: States, lives: bool) -> u8 {
    match state {
        1 | 3 | 5 if lives && near >> BOUNDARY & 1 == 0 => state,
        1 => 2,
        3 | 5 => 4,
        0 | 2 if lives => 1,
        4 if lives => 3,
        _ => state,
    }
}
