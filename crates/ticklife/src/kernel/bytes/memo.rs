//! Rules from files, a cell at a time. A pattern meets few of the possible neighbourhoods, so answers are remembered.
//!
//! An entry is one word, which lets threads share the memo with no lock. A neighbourhood has 72 bits, but its hash
//! can be undone, so the entry's place and the rest of the hash tell it from every other. A place has two entries,
//! since two common neighbourhoods that shared one would evict each other for ever.
//!
//! Most cells need no answer at all. If nothing around a cell changed in the last generation, it will not change in
//! this one, and vectors find that out for 32 cells at a time.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use fearless_simd::{prelude::*, u8x32};

use super::StateRows;
use crate::bitmap::set_bits;
use crate::rule::Transitions;

/// The bits of an entry that are not hash: the cell's state, a 1, and its next state. A place has as many.
const PLACE_BITS: usize = 17;
const ODD_MIXER: u64 = 0x9e37_79b9_7f4a_7c15;

/// 32 cells of a row, from the one before them, with enough after them to read a word at each.
type Line = [u8; 35];

pub(super) struct Memo {
    transitions: Arc<Transitions>,
    /// The bytes of a packed neighbourhood that the rule looks at.
    seen: u64,
}

impl Memo {
    pub fn new(transitions: Arc<Transitions>) -> Self {
        // The neighbours are packed in reading order, but for the middle row, which comes last.
        const BYTE_OF_PLACE: [usize; 9] = [0, 1, 2, 6, 8, 7, 3, 4, 5];
        let seen = transitions.places.iter().filter(|&&place| place != 4);
        let seen = seen.fold(0, |mask, &place| mask | 0xff << (8 * BYTE_OF_PLACE[place]));
        Self { transitions, seen }
    }

    #[inline(always)]
    pub fn step<S: Simd>(&self, simd: S, StateRows { from, to, stride, columns, rows, has_past, .. }: StateRows) {
        let entries = self.transitions.memo.get_or_init(|| bytemuck::zeroed_slice_box(1 << PLACE_BITS));
        let (entries, chunks) = (&entries[..1 << PLACE_BITS], columns.len().div_ceil(32));
        // Found first, since the past is about to be overwritten. With no past, empty space stands in for one.
        let (mut few, mut many, count) = ([0; 32], Vec::new(), (rows.len() + 2) * chunks);
        many.resize(if count > few.len() { count } else { 0 }, 0);
        let stirred = few.get_mut(..count).unwrap_or(&mut many);
        for (row, stirred) in (rows.start - 1..).zip(stirred.chunks_exact_mut(chunks)) {
            for (at, stirred) in (row * stride + columns.start - 1..).step_by(32).zip(stirred) {
                let (now, before) = (&from[at..][..34], if has_past { &to[at..][..34] } else { &[0; 34] });
                let mut changes = u8x32::splat(simd, u8::from(self.transitions.fills_space && !has_past));
                for shift in 0..3 {
                    changes |=
                        u8x32::from_slice(simd, &now[shift..][..32]) ^ u8x32::from_slice(simd, &before[shift..][..32]);
                }
                *stirred = changes.simd_ne(0).to_bitmask();
            }
        }
        for (index, row) in rows.enumerate() {
            for (chunk, x) in columns.clone().step_by(32).enumerate() {
                let (at, stirred) = (row * stride + x, &stirred[index * chunks + chunk..]);
                let line = |at: usize| -> &Line { from[at - 1..].first_chunk().expect("a line fits before the end") };
                let (lines, next) = ([line(at - stride), line(at), line(at + stride)], &mut to[at..][..32]);
                next.copy_from_slice(&lines[1][1..33]);
                let in_row = (1 << (columns.end - x).min(32)) - 1;
                for x in set_bits((stirred[0] | stirred[chunks] | stirred[2 * chunks]) & in_row) {
                    next[x % 32] = self.next(entries, lines, x % 32);
                }
            }
        }
    }

    #[inline(always)]
    fn next(&self, entries: &[[AtomicU64; 2]], lines: [&Line; 3], x: usize) -> u8 {
        let three =
            |line: &Line| u64::from(u32::from_le_bytes([line[x], line[x + 1], line[x + 2], line[x + 3]]) & 0xff_ffff);
        let sides = u64::from(lines[1][x]) << 48 | u64::from(lines[1][x + 2]) << 56;
        let (neighbours, state) =
            ((three(lines[0]) | three(lines[2]) << 24 | sides) & self.seen, u64::from(lines[1][x + 1]));
        let hash = (neighbours ^ state.wrapping_mul(ODD_MIXER)).wrapping_mul(ODD_MIXER);
        let (place, tag) = (&entries[(hash >> (64 - PLACE_BITS)) as usize], hash << PLACE_BITS | state << 9 | 1 << 8);
        let (newer, older) = (place[0].load(Relaxed), place[1].load(Relaxed));
        let known = std::hint::select_unpredictable(newer & !0xff == tag, newer, older);
        if known & !0xff == tag { known as u8 } else { self.learn(lines, x, place, tag) }
    }

    #[cold]
    fn learn(&self, lines: [&Line; 3], x: usize, [newer, older]: &[AtomicU64; 2], tag: u64) -> u8 {
        let next = self.transitions.next(std::array::from_fn(|place| lines[place / 3][x + place % 3]));
        older.store(newer.load(Relaxed), Relaxed);
        newer.store(tag | u64::from(next), Relaxed);
        next
    }
}
