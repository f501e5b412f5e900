//! The dense engine: every cell, every generation, as fast as the vector units go.
//!
//! It keeps two plain bitmaps, and a pass computes one from the other. A pass is many generations long: the board is
//! cut into pieces that fit a core's cache, and each is advanced on its own, so threads meet and memory is read only
//! once a pass. The old bitmap stays whole until the pass ends, so a pass can be abandoned at any moment.
//! A pass leaves out the empty space around the live cells. Cells with more states have two bitmaps for each of their layers.

mod piece;
mod source;
mod states;

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use rayon::prelude::*;

use super::{DENSE_MARGIN, Engine, Setup, Stopped};
use crate::bitmap::{Bitmap, add_bits_at, remove_bits_at};
use crate::geometry::Joins;
use crate::kernel::Kernel;
use crate::rule::Logic;
use crate::stop_check::StopCheck;
use crate::{Bounds, Error, Pattern, Topology, memory};
use piece::PieceJob;
use source::BoardWithEdges;
use states::StatePieceJob;

/// What a piece may take: most of a level 2 cache.
const PIECE_BYTES: usize = 400 << 10;
/// The widest piece, in words. Wider ones would be so low that their halos above and below cost too much.
const PIECE_WORDS: usize = 80;
/// What the pieces that are being stepped may take beyond the limit on memory.
const UNCOUNTED_SCRATCH: usize = 8 << 20;
/// A thread gains if a pass gives it this many cells times generations, some tens of microseconds.
const WORK_FOR_A_THREAD: usize = 1 << 22;
/// The least side of a piece that is stepped as bytes, and the generations that waste the least on one.
const BYTE_PIECE_SIDE: usize = 320;
const BYTE_PASS: u64 = 8;
/// Under a rule that reaches further, a pass is shortened to keep the halo about this wide.
const BYTE_HALO: u64 = 24;

pub(crate) struct Dense {
    setup: Setup,
    /// Shared with snapshots, which therefore cost nothing.
    layers: Vec<Arc<Bitmap>>,
    /// The layers a pass ago, if there has been one.
    spare: Vec<Arc<Bitmap>>,
    left: BigInt,
    top: BigInt,
    /// The left, top, right and bottom of the live cells in `layers`, and of those in `spare`.
    live: [Option<[usize; 4]>; 2],
    /// A pass that was cut short. The next one goes on with it, if it is as long.
    unfinished: Option<Pass>,
}

/// Advancing the whole board by some generations, a piece at a time.
struct Pass {
    generations: usize,
    /// The part of the board that it writes. The rest is dead in both copies.
    words: Range<usize>,
    rows: Range<usize>,
    piece: PieceSize,
    /// The layers that are being written.
    next: Vec<Bitmap>,
    /// For each row of pieces, the first word that is not finished.
    finished: Vec<usize>,
}

impl Dense {
    pub fn new(pattern: &Pattern, setup: Setup) -> Result<Self, Error> {
        let frame = Self::frame(pattern, &setup);
        let side = |side: BigUint| side.to_u64().unwrap_or(u64::MAX).min(1 << 62);
        let (width, height) = (side(frame.width()), side(frame.height()));
        // The pattern is let go before the second copy is made.
        let copy = setup.layers as u128 * Bitmap::bytes_for(width, height);
        let held = if pattern.bitmap().is_some() { copy } else { copy.max(pattern.bytes() as u128) };
        let scratch = PieceSize::scratch_bytes(width, height, &setup).saturating_sub(UNCOUNTED_SCRATCH);
        memory::check(copy + held + scratch as u128, setup.memory)?;
        let bitmap = |layer| pattern.layer(layer).to_bitmap(&frame.left, &frame.top, width as usize, height as usize);
        let layers = Vec::from_iter((0..setup.layers).map(bitmap));
        let live = [layers[0].bounds(), None];
        Ok(Self { setup, layers, spare: Vec::new(), left: frame.left, top: frame.top, live, unfinished: None })
    }

    /// The rectangle that would be stepped.
    pub fn frame(pattern: &Pattern, setup: &Setup) -> Bounds {
        setup.topology.bounds().unwrap_or_else(|| {
            let live = pattern.bounds().unwrap_or_else(|| Bounds::new(0, 0, 0, 0));
            setup.topology.spanning(&live.grown(margin(setup)))
        })
    }

    /// The live cells.
    fn board(&self) -> &Bitmap {
        &self.layers[0]
    }

    /// Makes sure that no cell can leave the bitmap by moving `distance`, which is within the margin.
    fn make_room(&mut self, distance: usize) -> Result<(), Error> {
        let (Topology { width, height, .. }, board) = (self.setup.topology, self.board());
        let Some([left, top, right, bottom]) = self.live[0] else { return Ok(()) };
        if width.is_none() && left.min(board.width() - 1 - right) < distance
            || height.is_none() && top.min(board.height() - 1 - bottom) < distance
        {
            self.spare.clear();
            *self = Self::new(&self.snapshot(), self.setup.clone()).map_err(|_| Error::OutOfMemory)?;
        }
        Ok(())
    }

    /// The words and the rows that hold the old cells in `spare`, and every cell within `distance` of a live one.
    fn part_to_write(&self, distance: usize) -> [Range<usize>; 2] {
        let (topology, sides) = (self.setup.topology, [self.board().width(), self.board().height()]);
        let [columns, rows] = [0, 1].map(|axis| {
            let [now, before] = self.live.map(|bounds| bounds.map(|bounds| (bounds[axis], bounds[axis + 2] + 1)));
            let spans =
                now.map(|(start, end)| (start.saturating_sub(distance), end + distance)).into_iter().chain(before);
            let (start, end) = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0, 1));
            start..end.min(sides[axis])
        });
        let crosses =
            |part: &Range<usize>, side| topology.joins != Joins::None && (part.start == 0 || part.end == side);
        let crossings = [crosses(&columns, sides[0]), crosses(&rows, sides[1])];
        let is_whole = self.setup.rule.fills_space() || !topology.has_plain_edges() && crossings != [false; 2];
        // A piece of bits that is narrower than its board needs a halo at its sides, which costs more than it saves.
        let is_full_width = is_whole || crossings[0] || self.setup.kernel.circuit().is_some();
        [
            if is_full_width { 0..self.board().stride() } else { columns.start / 64..columns.end.div_ceil(64) },
            if is_whole || crossings[1] { 0..sides[1] } else { rows },
        ]
    }

    fn begin_pass(&mut self, generations: usize, threads: usize) -> Pass {
        let (width, height) = (self.board().width(), self.board().height());
        let mut unshared = self.spare.drain(..).filter_map(Arc::into_inner);
        let next = self.layers.iter().map(|_| unshared.next().unwrap_or_else(|| Bitmap::new(width, height))).collect();
        drop(unshared);
        let [words, rows] = self.part_to_write(generations * self.setup.rule.reach());
        let piece = PieceSize::new(words.len(), rows.len(), &self.setup, threads);
        Pass { generations, finished: vec![words.start; rows.len().div_ceil(piece.rows)], words, rows, piece, next }
    }

    fn pass(&mut self, generations: usize, threads: usize, stop_check: &StopCheck) -> Result<(), Error> {
        let unfinished = self.unfinished.take().filter(|pass| pass.generations == generations);
        // A piece that is cut short is lost. If every deadline could do that, a slow piece would never be finished.
        let within_piece = StopCheck { deadline: stop_check.deadline.filter(|_| unfinished.is_none()), ..*stop_check };
        self.make_room(generations * self.setup.rule.reach())?;
        let mut pass = unfinished.unwrap_or_else(|| self.begin_pass(generations, threads));
        let (stride, piece, [right, bottom]) = (self.board().stride(), &pass.piece, [pass.words.end, pass.rows.end]);
        let tops = pass.rows.clone().step_by(piece.rows);
        let mut bands = Vec::from_iter(tops.zip(&mut pass.finished).map(|(top, finished)| (top, finished, Vec::new())));
        for layer in &mut pass.next {
            let rows = layer.words_mut()[pass.rows.start * stride..bottom * stride].chunks_mut(piece.rows * stride);
            bands.iter_mut().zip(rows).for_each(|((.., targets), rows)| targets.push(rows));
        }
        let advance_band = |(top, finished, mut targets): (usize, &mut usize, Vec<&mut [u64]>)| {
            while *finished < right {
                let (words, rows) = (*finished..right.min(*finished + piece.words), top..bottom.min(top + piece.rows));
                stop_check.check()?;
                self.advance_piece(words, rows, generations, &mut targets, &within_piece)?;
                *finished += piece.words;
            }
            Ok(())
        };
        let advanced = match threads {
            1 => bands.into_iter().try_for_each(advance_band),
            _ => bands.into_par_iter().with_max_len(1).try_for_each(advance_band),
        };
        if advanced.is_err() {
            self.unfinished = Some(pass);
            return advanced;
        }
        self.spare = std::mem::replace(&mut self.layers, pass.next.into_iter().map(Arc::new).collect());
        self.live = [self.board().bounds_in(pass.rows), self.live[0]];
        self.setup.phase = self.setup.phase.later(generations);
        Ok(())
    }

    fn advance_piece(
        &self,
        words: Range<usize>,
        rows: Range<usize>,
        generations: usize,
        targets: &mut [&mut [u64]],
        stop_check: &StopCheck,
    ) -> Result<(), Error> {
        let (&Setup { topology, phase, .. }, layers) = (&self.setup, &self.layers[..]);
        match (self.setup.kernel.circuit(), &self.setup.kernel) {
            (Some(kernel), _) => {
                let source = &BoardWithEdges::new(self.board(), topology);
                let trail = layers.get(1).map(|trail| BoardWithEdges::new(trail, topology));
                kernel.run(PieceJob { source, trail, words, rows, generations, phase, targets });
                Ok(())
            }
            (None, Kernel::Bytes(kernel, _)) => {
                let (rule, phase) = (&self.setup.rule, phase.moved(self.left.clone(), self.top.clone()));
                StatePieceJob { kernel, rule, layers, topology, words, rows, generations, phase }
                    .run(targets, stop_check)
            }
            (None, Kernel::Bits(_)) => unreachable!("a kernel of bits is a circuit"),
        }
    }

    /// The generations in a pass that waste the least.
    fn best_pass(&self, threads: usize) -> u64 {
        let Setup { rule, kernel, topology, .. } = &self.setup;
        match kernel.circuit() {
            // In these cases a halo's cells would not go on as those that they copy do.
            _ if !topology.has_plain_edges()
                || !rule.period().fits(topology)
                || matches!(rule.logic(), Logic::Line(_)) =>
            {
                1
            }
            None => (BYTE_HALO / rule.reach() as u64).clamp(1, BYTE_PASS),
            // A halo wastes two rows of a piece for each generation, and rearranging the piece costs about two
            // generations. The sum of those shares is least at the square root of the piece's height.
            Some(_) => {
                let piece = PieceSize::new(self.board().stride(), self.board().height(), &self.setup, threads);
                piece.rows.isqrt().clamp(8, 40) as u64
            }
        }
    }
}

fn margin(setup: &Setup) -> u64 {
    u64::from(DENSE_MARGIN).max(setup.rule.reach() as u64)
}

impl Engine for Dense {
    fn advance(&mut self, generations: &BigUint, stop_check: &StopCheck) -> Result<(), Stopped> {
        let total = generations.to_u64().unwrap_or(u64::MAX);
        // One generation costs about as much as three in a long pass.
        let [words, rows] = self.part_to_write(self.setup.rule.reach());
        let work = 64 * words.len() * rows.len() * (self.best_pass(1).min(total) as usize + 2);
        let scratch = PieceSize::scratch_bytes(self.board().width() as u64, self.board().height() as u64, &self.setup);
        let room = self.setup.memory.saturating_sub(self.bytes()).saturating_add(UNCOUNTED_SCRATCH);
        self.setup.threads.at_most(room / scratch).run(
            work * self.setup.kernel.cell_cost() / WORK_FOR_A_THREAD,
            |threads| {
                let (best, mut done) = (self.best_pass(threads), 0);
                while done < total {
                    let passes = ((total - done).saturating_add(best / 2) / best).max(1);
                    // Even where possible, so that `busy_share` compares blinkers with themselves.
                    let length = (total - done).div_ceil(passes).next_multiple_of(best.min(2)).min(total - done);
                    self.pass(length as usize, threads, stop_check)
                        .map_err(|cause| Stopped { done: done.into(), cause })?;
                    done += length;
                }
                Ok(())
            },
        )
    }

    fn snapshot(&self) -> Pattern {
        let placed = |layer: &Arc<Bitmap>| Pattern::from_bitmap(layer.clone(), self.left.clone(), self.top.clone());
        Pattern::from_layers(self.layers.iter().map(placed))
    }

    fn bounds(&self) -> Option<Bounds> {
        let [left, top, right, bottom] = self.live[0]?;
        Some(Bounds::new(left, top, right, bottom).translate(&self.left, &self.top))
    }

    fn edit(&mut self, covered: &Pattern, drawn: &Pattern) -> Result<(), Error> {
        let frame = Bounds::new(0, 0, self.board().width() - 1, self.board().height() - 1);
        if covered.bounds().is_some_and(|cells| !frame.translate(&self.left, &self.top).contains(&cells)) {
            // This engine has learnt nothing that a larger one would lack.
            return Err(Error::TooFar);
        }
        let (left, top) = (&self.left, &self.top);
        for (layer, bitmap) in self.layers.iter_mut().map(Arc::make_mut).enumerate() {
            covered.for_each_row(left, top, |x, y, bits| remove_bits_at(bitmap.row_mut(y), x, bits));
            drawn.layer(layer).for_each_row(left, top, |x, y, bits| add_bits_at(bitmap.row_mut(y), x, bits));
        }
        (self.live[0], self.unfinished) = (self.board().bounds(), None);
        Ok(())
    }

    fn fingerprint(&self) -> u64 {
        let ([_, top, _, bottom], stride) = (self.live[0].unwrap_or_default(), self.board().stride());
        let rows = Vec::from_iter(self.layers.iter().map(|layer| &layer.words()[top * stride..(bottom + 1) * stride]));
        // Along an infinite direction, the same cells further on count as the same.
        foldhash::quality::FixedState::default().hash_one((self.setup.topology.height.map(|_| top), rows))
    }

    /// Compares a sample of squares with what they were a pass ago.
    fn busy_share(&self) -> f64 {
        const SAMPLES: usize = 400;
        const SIDE: usize = 32;
        if self.spare.is_empty() {
            return 1.0;
        }
        let (columns, rows) = (self.board().width().div_ceil(SIDE), self.board().height().div_ceil(SIDE));
        let differs = |&sample: &usize| {
            // Steps of the golden ratio spread the samples evenly without lining them up.
            let column = ((sample as f64 * 0.618_034).fract() * columns as f64) as usize;
            let top = sample * rows / SAMPLES * SIDE;
            self.layers.iter().zip(&self.spare).any(|(now, before)| {
                let changed = |y: usize| (now.row(y)[column / 2] ^ before.row(y)[column / 2]) >> (column % 2 * SIDE);
                (top..now.height().min(top + SIDE)).step_by(2).any(|y| changed(y) as u32 != 0)
            })
        };
        (0..SAMPLES).filter(differs).count() as f64 / SAMPLES as f64
    }

    fn set_memory(&mut self, bytes: usize) {
        self.setup.memory = bytes;
    }

    fn bytes(&self) -> usize {
        2 * self.layers.len() * size_of_val(self.board().words())
    }
}

/// The size of the pieces that a board is cut into.
struct PieceSize {
    words: usize,
    rows: usize,
}

impl PieceSize {
    /// Roughly the memory that a thread needs to step a piece of a board of this size, in cells.
    fn scratch_bytes(width: u64, height: u64, setup: &Setup) -> usize {
        let reach = setup.rule.reach();
        if setup.kernel.circuit().is_some() {
            return 2 * PIECE_BYTES;
        }
        let (side, halos) = (BYTE_PIECE_SIDE.max(4 * reach), 2 * reach.max(BYTE_HALO as usize));
        let (across, down) = (width.min(2 * side as u64) as usize + halos, height.min(side as u64) as usize + halos);
        // Two copies of the piece, and the rows of sums that a wide neighbourhood spans.
        across * (2 * down + 2 * reach * size_of::<u32>())
    }

    /// For a part of a board that is so many words wide and so many rows high.
    fn new(width: usize, height: usize, setup: &Setup, threads: usize) -> Self {
        let rows_of = |most: usize| height.div_ceil(height.div_ceil(most).next_multiple_of(threads));
        if setup.kernel.circuit().is_none() {
            // Much wider than its halo, however far the rule reaches.
            let side = BYTE_PIECE_SIDE.max(4 * setup.rule.reach());
            let columns = width.div_ceil(2 * side / 64);
            return Self { words: width.div_ceil(columns), rows: rows_of(side) };
        }
        let words = match width.div_ceil(PIECE_WORDS) {
            1 => width,
            // With a word of halo on each side, a piece should fill whole vectors.
            columns => (width.div_ceil(columns) + 2).next_multiple_of(8) - 2,
        };
        Self { words, rows: rows_of(PIECE_BYTES / setup.layers / (words.next_multiple_of(8) * size_of::<u64>())) }
    }
}
