//! Rules from files, a cell at a time. A pattern meets few of the possible neighbourhoods, so answers are remembered.
//!
//! An entry is one word, which lets threads share the memo with no lock. A neighbourhood has 72 bits, but its hash
//! can be undone, so the entry's place and the rest of the hash tell it from every other.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::Sheet;
use crate::rule::Transitions;

/// The bits of an entry that are not hash: the cell's state, a 1, and its next state. A place has as many.
const PLACE_BITS: usize = 17;
const ODD_MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

pub(super) fn step(transitions: &Transitions, Sheet { from, to, stride, columns, rows, .. }: Sheet) {
    let memo = transitions.memo.get_or_init(|| (0..1 << PLACE_BITS).map(|_| AtomicU64::new(0)).collect());
    let memo = &memo[..1 << PLACE_BITS];
    // The neighbours are packed in reading order, but for the middle row, which comes last.
    const BYTE_OF_PLACE: [usize; 9] = [0, 1, 2, 6, 8, 7, 3, 4, 5];
    let seen = transitions.places.iter().filter(|&&place| place != 4);
    let seen = seen.fold(0u64, |mask, &place| mask | 0xff << (8 * BYTE_OF_PLACE[place]));
    for start in rows.map(|row| row * stride + columns.start) {
        let line = |start: usize| from[start - 1..][..columns.len() + 3].windows(4);
        let lines = line(start - stride).zip(line(start)).zip(line(start + stride));
        for (next, ((above, middle), below)) in to[start..][..columns.len()].iter_mut().zip(lines) {
            let three = |line: &[u8]| u64::from(u32::from_le_bytes([line[0], line[1], line[2], line[3]]) & 0xff_ffff);
            let sides = u64::from(middle[0]) << 48 | u64::from(middle[2]) << 56;
            let (neighbours, state) = ((three(above) | three(below) << 24 | sides) & seen, u64::from(middle[1]));
            let hash = (neighbours ^ state.wrapping_mul(ODD_MIXER)).wrapping_mul(ODD_MIXER);
            let (entry, tag) = (&memo[(hash >> (64 - PLACE_BITS)) as usize], hash << 9 | state << 1 | 1);
            let known = entry.load(Relaxed);
            *next = if known >> 8 == tag << 8 >> 8 {
                known as u8
            } else {
                learn(transitions, [above, middle, below], entry, tag)
            };
        }
    }
}

#[cold]
fn learn(transitions: &Transitions, lines: [&[u8]; 3], entry: &AtomicU64, tag: u64) -> u8 {
    let next = transitions.next(std::array::from_fn(|place| lines[place / 3][place % 3]));
    entry.store(tag << 8 | u64::from(next), Relaxed);
    next
}
