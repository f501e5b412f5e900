//! A rectangle of cells, packed one to a bit.

use std::ops::Range;

use fearless_simd::{mask8x32, prelude::*, u8x32};

use crate::memory::{self, BigVec};

/// Rows of 64-bit words, the lowest bit leftmost. Each row starts a new word, and the bits past its end are 0.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct Bitmap {
    width: usize,
    height: usize,
    words: BigVec<u64>,
}

impl Bitmap {
    /// All cells dead. Where a user chose the size, check [`Self::bytes_for`] against a limit first.
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, words: memory::zeroed(width.div_ceil(64) * height) }
    }

    pub fn bytes_for(width: u64, height: u64) -> u128 {
        u128::from(width.div_ceil(64)) * u128::from(height) * 8
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    /// The words in a row.
    pub fn stride(&self) -> usize {
        self.width.div_ceil(64)
    }

    /// The bits of a row's last word that are cells.
    pub fn last_word_mask(&self) -> u64 {
        u64::MAX >> (self.width.wrapping_neg() % 64)
    }

    pub fn words(&self) -> &[u64] {
        &self.words
    }

    /// The caller leaves the bits past each row's end at 0.
    pub fn words_mut(&mut self) -> &mut [u64] {
        &mut self.words
    }

    pub fn row(&self, y: usize) -> &[u64] {
        &self.words[y * self.stride()..][..self.stride()]
    }

    /// The caller leaves the bits past the row's end at 0.
    pub fn row_mut(&mut self, y: usize) -> &mut [u64] {
        let stride = self.stride();
        &mut self.words[y * stride..][..stride]
    }

    pub fn get(&self, x: usize, y: usize) -> bool {
        self.row(y)[x / 64] >> (x % 64) & 1 == 1
    }

    pub fn set(&mut self, x: usize, y: usize, alive: bool) {
        let word = &mut self.row_mut(y)[x / 64];
        *word = *word & !(1 << (x % 64)) | u64::from(alive) << (x % 64);
    }

    pub fn population(&self) -> u64 {
        let count = |words: &[u64]| words.iter().map(|word| u64::from(word.count_ones())).sum();
        // The dispatch lets the compiler use the CPU's instructions for counting bits.
        crate::simd::dispatch!(fearless_simd::Level::new(), _simd => count(&self.words))
    }

    /// The left, top, right and bottom of the live cells, inclusive.
    pub fn bounds(&self) -> Option<[usize; 4]> {
        self.bounds_in(0..self.height)
    }

    /// Likewise for the live cells in some of the rows.
    pub fn bounds_in(&self, rows: Range<usize>) -> Option<[usize; 4]> {
        let is_live = |y: &usize| self.row(*y).iter().fold(0, |any, word| any | word) != 0;
        let (top, bottom) = (rows.clone().find(is_live)?, rows.rev().find(is_live)?);
        let (words, stride) = (&self.words[top * self.stride()..(bottom + 1) * self.stride()], self.stride());
        // A column of words is looked at only until its outermost cell is found alive.
        let cells_in = |column: usize, outermost: u64| {
            let mut rows = words[column..].iter().step_by(stride);
            let cells =
                rows.try_fold(0, |cells, word| if word & outermost == 0 { Ok(cells | word) } else { Err(*word) });
            Some((64 * column, cells.unwrap_or_else(|word| word))).filter(|&(_, cells)| cells != 0)
        };
        let last_cell = |column: usize| 1 << (self.width - 1 - 64 * column).min(63);
        let (first, west) = (0..stride).find_map(|column| cells_in(column, 1))?;
        let (last, east) = (0..stride).rev().find_map(|column| cells_in(column, last_cell(column)))?;
        Some([first + west.trailing_zeros() as usize, top, last + east.ilog2() as usize, bottom])
    }
}

/// The 64 cells of a row from column `x` on. Those outside the row are dead.
#[inline(always)]
pub(crate) fn bits_at(row: &[u64], x: i64) -> u64 {
    let word = |index: i64| u128::from(row.get(index as usize).copied().unwrap_or(0));
    ((word(x >> 6) | word((x >> 6) + 1) << 64) >> (x & 63)) as u64
}

/// Brings to life those of the 64 cells from column `x` on that `bits` names. They must lie within the row.
#[inline(always)]
pub(crate) fn add_bits_at(row: &mut [u64], x: i64, bits: u64) {
    let wide = u128::from(bits) << (x & 63);
    for (index, part) in [(x >> 6, wide as u64), ((x >> 6) + 1, (wide >> 64) as u64)] {
        if part != 0 {
            row[index as usize] |= part;
        }
    }
}

/// Kills those of the 64 cells from column `x` on that `bits` names. They must lie within the row.
pub(crate) fn remove_bits_at(row: &mut [u64], x: i64, bits: u64) {
    set_bits(bits).map(|bit| (x + bit as i64) as usize).for_each(|x| row[x / 64] &= !(1 << (x % 64)));
}

/// What 32 cells of one layer of a pattern add to their states.
#[inline(always)]
pub(crate) fn unpack<S: Simd>(simd: S, bits: u32, layer: usize) -> u8x32<S> {
    let worth = u8x32::splat(simd, 1 << layer.saturating_sub(1));
    mask8x32::from_bitmask(simd, bits.into()).select(worth, u8x32::splat(simd, 0))
}

/// One layer of 32 cells that have these states.
#[inline(always)]
pub(crate) fn pack<S: Simd>(states: u8x32<S>, layer: usize) -> u32 {
    let marks = if layer == 0 { states } else { (states.max(1) - 1) & (1u8 << (layer - 1)) };
    !marks.simd_eq(0).to_bitmask() as u32
}

/// Adds to `states` a row of one layer, from column `x` on.
#[inline(always)]
pub(crate) fn unpack_row<S: Simd>(simd: S, row: &[u64], x: i64, layer: usize, states: &mut [u8]) {
    for (states, x) in states.chunks_mut(64).zip((x..).step_by(64)) {
        let bits = bits_at(row, x);
        if bits != 0 {
            let mut worths = [0; 64];
            unpack(simd, bits as u32, layer).store_slice(&mut worths[..32]);
            unpack(simd, (bits >> 32) as u32, layer).store_slice(&mut worths[32..]);
            // With its length known, a whole chunk is added as vectors.
            match states.first_chunk_mut::<64>() {
                Some(states) => states.iter_mut().zip(worths).for_each(|(state, worth)| *state += worth),
                None => states.iter_mut().zip(worths).for_each(|(state, worth)| *state += worth),
            }
        }
    }
}

/// Sets the first words of `row` to one layer of `states`.
#[inline(always)]
pub(crate) fn pack_row<S: Simd>(simd: S, states: &[u8], layer: usize, row: &mut [u64]) {
    let (whole, rest) = states.as_chunks::<64>();
    let mut last = [0; 64];
    last[..rest.len()].copy_from_slice(rest);
    for (word, states) in row.iter_mut().zip(whole.iter().chain((!rest.is_empty()).then_some(&last))) {
        let (low, high) = (u8x32::from_slice(simd, &states[..32]), u8x32::from_slice(simd, &states[32..]));
        *word = u64::from(pack(low, layer)) | u64::from(pack(high, layer)) << 32;
    }
}

/// The places of a word's 1 bits, lowest first.
#[inline(always)]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}
