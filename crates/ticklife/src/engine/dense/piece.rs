//! A cache-sized piece of a board, rearranged so that stepping it needs almost no shifts.
//!
//! In a plain bitmap a cell's east and west neighbours are the adjacent bits, and shifting those into place costs a
//! third as much again as the rule. So a piece is cut into eight horizontal bands, and **each bit of a byte belongs
//! to a different band**. Eight vectors then make a group, in which byte b of vector k is column 8b + k. All eight
//! neighbours of a cell are the same bit of adjacent vectors, except at the two ends of a group, which slide by a
//! byte. Getting there and back is one 8x8 transposition of bits each way, shared by many generations.
//!
//! A piece is loaded with a halo of its neighbours' cells and then left to itself: each generation spoils one more
//! ring of the halo, and only the unspoilt middle is stored.

use std::cell::RefCell;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;

use super::source::BoardWithEdges;
use crate::kernel::{Circuit, Job, Line, transpose_bits};
use crate::memory::prefetch;
use crate::rule::Phase;

pub(super) const BANDS: usize = 8;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct CacheLine([u8; 64]);

thread_local! {
    /// Kept between pieces, because touching new memory costs more than stepping it.
    static SCRATCH: RefCell<Vec<CacheLine>> = RefCell::default();
}

/// Advances some words of some rows of a board.
pub(super) struct PieceJob<'a, 't> {
    pub source: &'a BoardWithEdges<'a>,
    /// Under History and its like, the cells of `source` that are not alive but once were.
    pub trail: Option<BoardWithEdges<'a>>,
    pub words: Range<usize>,
    pub rows: Range<usize>,
    pub generations: usize,
    pub phase: Phase,
    /// The whole of `rows` in each layer of the next board.
    pub targets: &'a mut [&'t mut [u64]],
}

impl Job for PieceJob<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, C: Circuit>(mut self, simd: S, circuits: &[C; 2]) {
        let layout = Layout::of::<S>(&self);
        let mut scratch = SCRATCH.take();
        // Each generation moves the piece up a row, and there is a ghost row above and below.
        let sliced_bytes = (self.generations + layout.band_rows + 2) * layout.row_bytes;
        let plain_bytes = BANDS * layout.groups * layout.vector;
        let ever_bytes = if self.trail.is_some() { layout.band_rows * layout.row_bytes } else { 0 };
        let lines = (sliced_bytes + ever_bytes + plain_bytes).div_ceil(size_of::<CacheLine>());
        scratch.resize(lines.max(scratch.len()), CacheLine::zeroed());
        let (sliced, rest) = bytemuck::cast_slice_mut::<_, u8>(&mut scratch[..lines]).split_at_mut(sliced_bytes);
        let (ever_alive, plain) = rest[..ever_bytes + plain_bytes].split_at_mut(ever_bytes);
        ever_alive.fill(0);

        self.load(simd, &layout, &mut sliced[(self.generations + 1) * layout.row_bytes..], plain);
        for generation in 0..self.generations {
            let rows = &mut sliced[(self.generations - generation) * layout.row_bytes..];
            let rows = &mut rows[..(layout.band_rows + 2) * layout.row_bytes];
            layout.fill_ghosts(simd, rows);
            step(simd, self.phase.in_turn(circuits)[generation % 2], rows, layout.row_bytes);
            ever_alive.iter_mut().zip(&*rows).for_each(|(ever, now)| *ever |= now);
        }
        let results = [&sliced[layout.row_bytes..], ever_alive];
        for (layer, cells) in (0..self.targets.len()).rev().zip(results) {
            self.store(simd, &layout, cells, plain, layer);
        }
        self.mark_trail();
        SCRATCH.set(scratch);
    }
}

impl PieceJob<'_, '_> {
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, layout: &Layout, sliced: &mut [u8], plain: &mut [u8]) {
        let (vector, band_bytes) = (S::u8s::LEN, plain.len() / BANDS);
        let mut dead = vec![0u64; if self.trail.is_some() { band_bytes / size_of::<u64>() } else { 0 }];
        for (row, sliced) in sliced.chunks_exact_mut(layout.row_bytes).take(layout.band_rows).enumerate() {
            for (band, plain) in plain.chunks_exact_mut(band_bytes).enumerate() {
                let y = layout.top + (band * layout.band_rows + row) as i64;
                self.source.prefetch(layout.first_word, y + 1, band_bytes);
                self.source.read(layout.first_word, y, bytemuck::cast_slice_mut(plain));
                if let Some(trail) = &self.trail {
                    trail.prefetch(layout.first_word, y + 1, band_bytes);
                    trail.read(layout.first_word, y, &mut dead);
                    bytemuck::cast_slice_mut::<_, u64>(plain)
                        .iter_mut()
                        .zip(&dead)
                        .for_each(|(cells, dead)| *cells &= !dead);
                }
            }
            for (index, group) in sliced[vector..].chunks_exact_mut(BANDS * vector).enumerate() {
                let mut bands = [S::u32s::splat(simd, 0); BANDS];
                for (band, cells) in bands.iter_mut().enumerate() {
                    *cells = load(simd, &plain[band * band_bytes..], index);
                }
                for (phase, &cells) in transpose_bits(bands).iter().enumerate() {
                    store::<S>(group, phase, cells);
                }
            }
        }
    }

    /// With a trail, the targets hold the cells that were alive during the pass and those that are now. This makes the
    /// two layers of them.
    #[inline(always)]
    fn mark_trail(&mut self) {
        let [ever_alive, alive] = self.targets else { return };
        let stride = self.source.board.stride();
        for (y, (ever_alive, alive)) in
            self.rows.clone().zip(ever_alive.chunks_mut(stride).zip(alive.chunks_mut(stride)))
        {
            let targets = ever_alive[self.words.clone()].iter_mut().zip(&mut alive[self.words.clone()]);
            for ((ever_alive, alive), before) in targets.zip(&self.source.board.row(y)[self.words.clone()]) {
                *ever_alive |= before;
                *alive ^= *ever_alive;
            }
        }
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, simd: S, layout: &Layout, sliced: &[u8], plain: &mut [u8], layer: usize) {
        let (vector, band_bytes) = (S::u8s::LEN, plain.len() / BANDS);
        let board = self.source.board;
        let halo_words = (self.words.start as i64 - layout.first_word) as usize;
        for (row, sliced) in sliced.chunks_exact(layout.row_bytes).take(layout.band_rows).enumerate() {
            for index in 0..layout.groups {
                let group = &sliced[(1 + BANDS * index) * vector..][..BANDS * vector];
                let mut phases = [S::u32s::splat(simd, 0); BANDS];
                for (phase, cells) in phases.iter_mut().enumerate() {
                    *cells = load(simd, group, phase);
                }
                for (band, &cells) in transpose_bits(phases).iter().enumerate() {
                    store::<S>(&mut plain[band * band_bytes..], index, cells);
                }
            }
            for (band, plain) in plain.chunks_exact(band_bytes).enumerate() {
                let y = (band * layout.band_rows + row).wrapping_sub(self.generations);
                for word in self.words.clone().step_by(8) {
                    prefetch(self.targets[layer], y.wrapping_add(1).wrapping_mul(board.stride()).wrapping_add(word));
                }
                if y < self.rows.len() {
                    let target = &mut self.targets[layer][y * board.stride()..][..board.stride()];
                    target[self.words.clone()]
                        .copy_from_slice(&bytemuck::cast_slice(plain)[halo_words..][..self.words.len()]);
                    target[board.stride() - 1] &= board.last_word_mask();
                }
            }
        }
    }
}

/// Where a piece's cells are in its scratch memory. A row is a ghost vector, the groups, and another ghost vector.
struct Layout {
    /// The bytes in a vector.
    vector: usize,
    groups: usize,
    row_bytes: usize,
    band_rows: usize,
    /// The board's word and row at which the piece starts, halo included.
    first_word: i64,
    top: i64,
    /// Bytes of each row that lie just outside the board, with the byte that they copy, or `None` if they are dead.
    ghost_columns: Vec<(usize, Option<usize>)>,
    /// Rows, counted through all bands, that lie just outside a dead edge.
    dead_rows: Vec<usize>,
}

impl Layout {
    fn of<S: Simd>(piece: &PieceJob) -> Self {
        let (source, vector) = (piece.source, S::u8s::LEN);
        let (width, height) = (source.board.width() as i64, source.board.height() as i64);
        // A piece as wide as the board needs no halo at its sides, because it can keep their ghosts up to date.
        let halo_words = usize::from(piece.words.len() < source.board.stride() || !source.has_plain_edges());
        let groups = ((piece.words.len() + 2 * halo_words) * size_of::<u64>()).div_ceil(vector);
        let band_rows = (piece.rows.len() + 2 * piece.generations).div_ceil(BANDS);
        let (first_word, top) =
            (piece.words.start as i64 - halo_words as i64, piece.rows.start as i64 - piece.generations as i64);

        let columns = (groups * BANDS * vector) as i64;
        let byte_of = |x: i64| {
            let (column, vector) = (x - 64 * first_word, vector as i64);
            let (group, within) = (column.div_euclid(8 * vector), column.rem_euclid(8 * vector));
            (-1..=columns).contains(&column).then_some(((1 + 8 * group + within % 8) * vector + within / 8) as usize)
        };
        let ghost = |x: i64| match source.dead_edges {
            [true, _] => Some((byte_of(x)?, None)),
            [false, _] if halo_words == 0 => Some((byte_of(x)?, byte_of(x.rem_euclid(width)))),
            [false, _] => None,
        };
        let dead_row =
            |y: i64| usize::try_from(y - top).ok().filter(|&row| source.dead_edges[1] && row < BANDS * band_rows);
        Self {
            vector,
            groups,
            row_bytes: (BANDS * groups + 2) * vector,
            band_rows,
            first_word,
            top,
            ghost_columns: [-1, width].into_iter().filter_map(ghost).collect(),
            dead_rows: [-1, height].into_iter().filter_map(dead_row).collect(),
        }
    }

    /// Sets what lies beyond the board's edges, and the first and last of `rows`, which join each band to the next.
    #[inline(always)]
    fn fill_ghosts<S: Simd>(&self, simd: S, rows: &mut [u8]) {
        let (above, rows) = rows.split_at_mut(self.row_bytes);
        let (rows, below) = rows.split_at_mut(self.band_rows * self.row_bytes);
        for &(ghost, copied) in &self.ghost_columns {
            for row in rows.chunks_exact_mut(self.row_bytes) {
                row[ghost] = copied.map_or(0, |copied| row[copied]);
            }
        }
        for dead in &self.dead_rows {
            let kept = !(1 << (dead / self.band_rows));
            for byte in &mut rows[dead % self.band_rows * self.row_bytes..][..self.row_bytes] {
                *byte &= kept;
            }
        }
        // Bits that cross into the next byte land in the outermost row of the halo, which is spoilt anyway.
        let last = &rows[rows.len() - self.row_bytes..];
        for index in 0..self.row_bytes / S::u8s::LEN {
            store::<S>(above, index, load(simd, last, index) << 1);
            store::<S>(below, index, load(simd, rows, index) >> 1);
        }
    }
}

/// One generation. Each new row replaces the old row above it, which is still in the nearest cache and needed no more.
#[inline(always)]
fn step<S: Simd>(simd: S, circuit: &impl Circuit, mut rows: &mut [u8], row_bytes: usize) {
    while rows.len() >= 3 * row_bytes {
        let (above, rest) = rows.split_at_mut(row_bytes);
        step_row(simd, circuit, above, &rest[..row_bytes], &rest[row_bytes..][..row_bytes]);
        rows = rest;
    }
}

#[inline(always)]
fn step_row<S: Simd>(simd: S, circuit: &impl Circuit, above: &mut [u8], middle: &[u8], below: &[u8]) {
    let vector = S::u8s::LEN;
    let mut previous_last = column(simd, above, middle, below, 0);
    let mut first = column(simd, above, middle, below, 1);
    let mut start = vector;
    // A group is read together with the first vector of the next.
    while let Some(above) = above.get_mut(start..start + (BANDS + 1) * vector) {
        let (middle, below) = (&middle[start..][..above.len()], &below[start..][..above.len()]);
        let last = column(simd, above, middle, below, BANDS - 1);
        let west = previous_last.zip(
            &last,
            #[inline(always)]
            |a, b| slide_back::<S>(a, b),
        );
        let mut step_two = {
            #[inline(always)]
            |phase: usize, [west, near]: [Line<S::u32s>; 2]| {
                let far = column(simd, above, middle, below, phase + 1);
                let east = column(simd, above, middle, below, phase + 2);
                store_two::<S>(above, phase, circuit.next_two_of_columns([&west, &near, &far, &east]));
                [far, east]
            }
        };
        // Written out, because the compiler would not unroll a loop around the larger circuits.
        let lines = step_two(0, [west, first]);
        let lines = step_two(2, lines);
        let [west, near] = step_two(4, lines);
        let next_first = column(simd, above, middle, below, BANDS);
        let east = first.zip(
            &next_first,
            #[inline(always)]
            |a, b| slide_on::<S>(a, b),
        );
        store_two::<S>(above, BANDS - 2, circuit.next_two_of_columns([&west, &near, &last, &east]));
        (previous_last, first) = (last, next_first);
        start += BANDS * vector;
    }
}

#[inline(always)]
fn column<S: Simd>(simd: S, above: &[u8], middle: &[u8], below: &[u8], index: usize) -> Line<S::u32s> {
    Line::new(load(simd, above, index), load(simd, middle, index), load(simd, below, index))
}

/// The last byte of `before`, then all but the last of `vector`.
#[inline(always)]
fn slide_back<S: Simd>(before: S::u32s, vector: S::u32s) -> S::u32s {
    let (before, vector) = (before.to_bytes(), vector.to_bytes());
    S::u32s::from_bytes(match S::u8s::LEN {
        16 => before.slide::<15>(vector),
        32 => before.slide::<31>(vector),
        _ => before.slide::<63>(vector),
    })
}

/// All but the first byte of `vector`, then the first of `after`.
#[inline(always)]
fn slide_on<S: Simd>(vector: S::u32s, after: S::u32s) -> S::u32s {
    S::u32s::from_bytes(vector.to_bytes().slide::<1>(after.to_bytes()))
}

#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8], index: usize) -> S::u32s {
    S::u32s::from_bytes(S::u8s::from_slice(simd, &bytes[index * S::u8s::LEN..][..S::u8s::LEN]))
}

#[inline(always)]
fn store<S: Simd>(bytes: &mut [u8], index: usize, cells: S::u32s) {
    cells.to_bytes().store_slice(&mut bytes[index * S::u8s::LEN..][..S::u8s::LEN]);
}

#[inline(always)]
fn store_two<S: Simd>(bytes: &mut [u8], index: usize, [first, second]: [S::u32s; 2]) {
    store::<S>(bytes, index, first);
    store::<S>(bytes, index + 1, second);
}
