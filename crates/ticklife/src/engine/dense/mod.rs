//! The dense engine: every cell, every generation, as fast as the vector units go.
//!
//! It keeps two plain bitmaps, and a pass computes one from the other. A pass is many generations long: the board is
//! cut into pieces that fit a core's cache, and each is advanced on its own, so threads meet and memory is read only
//! once a pass. The old bitmap stays whole until the pass ends, so a pass can be abandoned at any moment.
//! Cells with more states have two bitmaps for each of their layers.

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
use crate::kernel::Kernel;
use crate::stop_check::StopCheck;
use crate::{Bounds, Error, Pattern, Topology, memory};
use piece::PieceJob;
use source::BoardWithEdges;
use states::StatePieceJob;

/// What a piece may take: most of a level 2 cache.
const PIECE_BYTES: usize = 400 << 10;
/// The widest piece, in words. Wider ones would be so low that their halos above and below cost too much.
const PIECE_WORDS: usize = 80;
/// A thread gains if a pass gives it this many cells times generations, some tens of microseconds.
const WORK_FOR_A_THREAD: usize = 1 << 22;
/// The least side of a piece that is stepped as bytes, and the generations that waste the least on one.
const BYTE_PIECE_SIDE: usize = 320;
const BYTE_PASS: u64 = 8;

pub(crate) struct Dense {
    setup: Setup,
    /// Shared with snapshots, which therefore cost nothing.
    layers: Vec<Arc<Bitmap>>,
    /// The layers a pass ago, if there has been one.
    spare: Vec<Arc<Bitmap>>,
    left: BigInt,
    top: BigInt,
    /// How far live cells may spread before they could reach the end of a margin.
    room: u64,
    /// A pass that was cut short. The next one goes on with it, if it is as long.
    unfinished: Option<Pass>,
}

/// Advancing the whole board by some generations, a piece at a time.
struct Pass {
    generations: usize,
    piece: PieceSize,
    /// The layers that are being written.
    next: Vec<Bitmap>,
    /// For each row of pieces, the words from the left that are finished.
    finished: Vec<usize>,
}

impl Dense {
    pub fn new(pattern: &Pattern, setup: Setup) -> Result<Self, Error> {
        let frame = Self::frame(pattern, &setup);
        let side = |side: BigUint| side.to_u64().unwrap_or(u64::MAX).min(1 << 62);
        let (width, height) = (side(frame.width()), side(frame.height()));
        memory::check(2 * setup.layers() as u128 * Bitmap::bytes_for(width, height), setup.memory)?;
        let bitmap = |layer| pattern.layer(layer).to_bitmap(&frame.left, &frame.top, width as usize, height as usize);
        let layers = (0..setup.layers()).map(bitmap).collect();
        Ok(Self { setup, layers, spare: Vec::new(), left: frame.left, top: frame.top, room: 0, unfinished: None })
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
    fn make_room(&mut self, distance: u64) -> Result<(), Error> {
        if self.room < distance {
            self.room = self.narrowest_margin();
        }
        if self.room < distance {
            self.spare.clear();
            *self = Self::new(&self.snapshot(), self.setup.clone()).map_err(|_| Error::OutOfMemory)?;
            self.room = margin(&self.setup);
        }
        Ok(())
    }

    fn narrowest_margin(&self) -> u64 {
        let Topology { width, height, .. } = self.setup.topology;
        let live = (width.is_none() || height.is_none()).then(|| self.board().bounds()).flatten();
        let margins = live.into_iter().flat_map(|[left, top, right, bottom]| {
            let across = width.is_none().then(|| left.min(self.board().width() - 1 - right));
            across.into_iter().chain(height.is_none().then(|| top.min(self.board().height() - 1 - bottom)))
        });
        margins.min().map_or(u64::MAX, |margin| margin as u64)
    }

    fn begin_pass(&mut self, generations: usize, threads: usize) -> Pass {
        let (width, height) = (self.board().width(), self.board().height());
        let mut unshared = self.spare.drain(..).filter_map(Arc::into_inner);
        let next = self.layers.iter().map(|_| unshared.next().unwrap_or_else(|| Bitmap::new(width, height))).collect();
        drop(unshared);
        let piece = PieceSize::new(self.board(), &self.setup, threads);
        Pass { generations, finished: vec![0; height.div_ceil(piece.rows)], piece, next }
    }

    fn pass(&mut self, generations: usize, threads: usize, stop_check: &StopCheck) -> Result<(), Error> {
        let distance = (generations * self.setup.rule.reach()) as u64;
        let unfinished = self.unfinished.take().filter(|pass| pass.generations == generations);
        // A piece that is cut short is lost. If every deadline could do that, a slow piece would never be finished.
        let within_piece = StopCheck { deadline: stop_check.deadline.filter(|_| unfinished.is_none()), ..*stop_check };
        self.make_room(distance)?;
        let mut pass = unfinished.unwrap_or_else(|| self.begin_pass(generations, threads));
        let (height, stride, piece) = (self.board().height(), self.board().stride(), &pass.piece);
        let tops = (0..height).step_by(piece.rows);
        let mut bands = Vec::from_iter(tops.zip(&mut pass.finished).map(|(top, finished)| (top, finished, Vec::new())));
        for layer in &mut pass.next {
            let rows = layer.words_mut().chunks_mut(piece.rows * stride);
            bands.iter_mut().zip(rows).for_each(|((.., targets), rows)| targets.push(rows));
        }
        let advance_band = |(top, finished, mut targets): (usize, &mut usize, Vec<&mut [u64]>)| {
            while *finished < stride {
                let (words, rows) = (*finished..stride.min(*finished + piece.words), top..height.min(top + piece.rows));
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
        self.room -= distance;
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
        match &self.setup.kernel {
            Kernel::Bits(kernel) => {
                let source = &BoardWithEdges::new(self.board(), topology);
                kernel.run(PieceJob { source, words, rows, generations, phase, target: targets[0] });
                Ok(())
            }
            Kernel::Bytes(kernel) => {
                let phase = phase.moved(self.left.clone(), self.top.clone());
                StatePieceJob { kernel, layers, topology, words, rows, generations, phase }.run(targets, stop_check)
            }
        }
    }

    /// The generations in a pass that waste the least.
    fn best_pass(&self, threads: usize) -> u64 {
        match &self.setup.kernel {
            _ if !self.setup.topology.has_plain_edges() || self.setup.rule.reach() > 1 => 1,
            Kernel::Bytes(_) => BYTE_PASS,
            // A halo wastes two rows of a piece for each generation, and rearranging the piece costs about two
            // generations. The sum of those shares is least at the square root of the piece's height.
            Kernel::Bits(_) => PieceSize::new(self.board(), &self.setup, threads).rows.isqrt().clamp(8, 40) as u64,
        }
    }
}

/// Bytes cost far more than bits, so they are given less empty space.
fn margin(setup: &Setup) -> u64 {
    if let Kernel::Bits(_) = setup.kernel { DENSE_MARGIN.into() } else { setup.rule.reach().max(32) as u64 }
}

impl Engine for Dense {
    fn advance(&mut self, generations: &BigUint, stop_check: &StopCheck) -> Result<(), Stopped> {
        let total = generations.to_u64().unwrap_or(u64::MAX);
        // One generation costs about as much as three in a long pass.
        let work = self.board().width() * self.board().height() * (self.best_pass(1).min(total) as usize + 2);
        self.setup.threads.run(work * self.setup.kernel.cell_cost() / WORK_FOR_A_THREAD, |threads| {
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
        })
    }

    fn snapshot(&self) -> Pattern {
        let placed = |layer: &Arc<Bitmap>| Pattern::from_bitmap(layer.clone(), self.left.clone(), self.top.clone());
        Pattern::from_layers(self.layers.iter().map(placed))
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
        (self.room, self.unfinished) = (0, None);
        Ok(())
    }

    fn fingerprint(&self) -> u64 {
        foldhash::quality::FixedState::default().hash_one(&self.layers)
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
    fn new(board: &Bitmap, setup: &Setup, threads: usize) -> Self {
        let rows_of = |most: usize| board.height().div_ceil(board.height().div_ceil(most).next_multiple_of(threads));
        if let Kernel::Bytes(_) = setup.kernel {
            // Much wider than its halo, however far the rule reaches.
            let side = BYTE_PIECE_SIDE.max(4 * setup.rule.reach());
            let columns = board.stride().div_ceil(2 * side / 64);
            return Self { words: board.stride().div_ceil(columns), rows: rows_of(side) };
        }
        let words = match board.stride().div_ceil(PIECE_WORDS) {
            1 => board.stride(),
            // With a word of halo on each side, a piece should fill whole vectors.
            columns => (board.stride().div_ceil(columns) + 2).next_multiple_of(8) - 2,
        };
        Self { words, rows: rows_of(PIECE_BYTES / (words.next_multiple_of(8) * size_of::<u64>())) }
    }
}
