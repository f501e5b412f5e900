//! The fast path for a body of short runs, such as a soup's.
//!
//! Whether the next byte is a digit, `b` or `o` is a toss-up there, so a decoder that branches on it stalls at every
//! other byte. This one turns a block of bytes into run lengths with vector arithmetic, and gathers them into words
//! without a branch. It gives up at any block that has something else in it, and leaves that to the others.

use crate::format::canvas::Canvas;

/// The bytes in a block.
pub const STEP: usize = 32;

/// The bytes whose runs are gathered into one word.
const GROUP: usize = 16;

/// The bytes before a block that are needed to read its first run.
const CONTEXT: usize = 3;

/// Decodes as much as it can of one row, from `start`, where no count is pending. Returns where it stopped, and no
/// count is pending there either.
pub fn decode(bytes: &[u8], start: usize, letters: [u8; 2], x: &mut u64, y: u64, canvas: &mut Canvas) -> usize {
    if start < CONTEXT {
        return start;
    }
    let end = crate::simd::dispatch!(fearless_simd::Level::new(), _simd => blocks(bytes, start, letters, x, y, canvas));
    end - bytes[start..end].iter().rev().take_while(|byte| byte.is_ascii_digit()).count()
}

#[inline(always)]
fn blocks(bytes: &[u8], mut at: usize, letters: [u8; 2], x: &mut u64, y: u64, canvas: &mut Canvas) -> usize {
    while let Some(block) = bytes[at - CONTEXT..].first_chunk()
        && let Some(words) = words(block, letters)
    {
        for (bits, length) in words {
            canvas.add_bits(*x, y, bits);
            *x += length;
        }
        at += STEP;
    }
    at
}

/// The cells and their number for each group of the runs that end in a block.
#[inline(always)]
fn words(block: &[u8; CONTEXT + STEP], [dead, alive]: [u8; 2]) -> Option<[(u64, u64); STEP / GROUP]> {
    let (mut lengths, mut live) = ([0u8; STEP], [0u8; STEP]);
    let mut is_plain = true;
    for at in 0..STEP {
        let byte = block[at + CONTEXT];
        let digit = |back: usize| block[at + CONTEXT - back].wrapping_sub(b'0');
        let (hundreds, tens, units, own) = (digit(3), digit(2), digit(1), digit(0));
        let (has_units, has_tens) = (units < 10, (units < 10) & (tens < 10));
        let count = units.wrapping_add(if has_tens { tens.wrapping_mul(10) } else { 0 });
        let length = if has_units { count } else { 1 };
        let is_run = (byte == dead) | (byte == alive);
        let is_break = ((byte == b'\n') | (byte == b'\r')) & !has_units;
        is_plain &= (own < 10) | is_break | (is_run & (length != 0) & !(has_tens & (hundreds < 10)));
        lengths[at] = if is_run { length } else { 0 };
        live[at] = u8::from(byte == alive);
    }
    let mut words = [(0, 0); STEP / GROUP];
    for (word, (lengths, live)) in words.iter_mut().zip(lengths.as_chunks().0.iter().zip(live.as_chunks().0)) {
        *word = gather(lengths, live);
        is_plain &= word.1 < 64;
    }
    is_plain.then_some(words)
}

/// The cells of a group of runs, and their number. The cells are right only if there are fewer than 64.
///
/// A run that differs from the one before it flips every bit from its start on, so no run waits for another.
#[inline(always)]
fn gather(lengths: &[u8; GROUP], live: &[u8; GROUP]) -> (u64, u64) {
    const EACH_BYTE: u128 = u128::MAX / 255;
    let mut length = 0;
    for &run in lengths {
        length += u64::from(run);
    }
    let live = u128::from_le_bytes(*live);
    // The product has in each byte the sum of the bytes below it.
    let starts = u128::from_le_bytes(*lengths).wrapping_mul(EACH_BYTE << 8);
    // A run that flips nothing is sent to bit 63, which is not a cell.
    let flips = starts | ((live ^ live << 8 ^ EACH_BYTE) * 63);
    let mut bits = 0;
    for start in flips.to_le_bytes() {
        bits ^= u64::MAX.wrapping_shl(start.into());
    }
    (bits & !u64::MAX.wrapping_shl(length as u32), length)
}
