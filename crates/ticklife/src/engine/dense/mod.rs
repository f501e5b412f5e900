//! The dense engine: every cell, every generation, as fast as the vector units go.
//!
//! It keeps two plain bitmaps, and a pass computes one from the other. A pass is many generations long: the board is
//! cut into pieces that fit a core's cache, and each is advanced on its own, so threads meet and memory is read only
//! once a pass. The old bitmap stays whole until the pass ends, so a pass can be abandoned at any moment.

mod piece;
mod source;

use std::hash::BuildHasher;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;
use rayon::prelude::*;

use super::{Engine, Setup, Stopped, Watch};
use crate::bitmap::Bitmap;
use crate::{Bounds, Error, Pattern, Topology, memory};
use piece::Piece;
use source::Source;

/// What a piece may take: most of a level 2 cache.
const PIECE_BYTES: usize = 400 << 10;
/// The widest piece, in words. Wider ones would be so low that their halos above and below cost too much.
const PIECE_WORDS: usize = 80;
/// A thread gains if a pass gives it this many cells times generations, some tens of microseconds.
const WORK_FOR_A_THREAD: usize = 1 << 22;
/// The dead cells kept around the pattern in an infinite direction.
pub(super) const MARGIN: u32 = 96;

pub(crate) struct Dense {
    setup: Setup,
    /// Shared with snapshots, which therefore cost nothing.
    board: Arc<Bitmap>,
    spare: Option<Arc<Bitmap>>,
    left: BigInt,
    top: BigInt,
    /// The generations before a live cell could reach the end of a margin.
    room: u64,
}

impl Dense {
    pub fn new(pattern: &Pattern, setup: Setup) -> Result<Self, Error> {
        let frame = Self::frame(pattern, &setup.topology);
        memory::check(Self::bytes_for(&frame), setup.memory)?;
        let [width, height] = [frame.width(), frame.height()].map(|side| side.to_usize().unwrap_or_default());
        let board = pattern.to_bitmap(&frame.left, &frame.top, width, height);
        Ok(Self { setup, board, spare: None, left: frame.left, top: frame.top, room: 0 })
    }

    /// The rectangle that would be stepped.
    pub fn frame(pattern: &Pattern, topology: &Topology) -> Bounds {
        topology.bounds().unwrap_or_else(|| {
            let live = pattern.bounds().unwrap_or_else(|| Bounds::new(0, 0, 0, 0));
            topology.spanning(&Bounds::new(
                live.left - MARGIN,
                live.top - MARGIN,
                live.right + MARGIN,
                live.bottom + MARGIN,
            ))
        })
    }

    pub fn bytes_for(frame: &Bounds) -> u128 {
        let side = |side: BigUint| side.to_u64().unwrap_or(u64::MAX).min(1 << 62);
        2 * Bitmap::bytes_for(side(frame.width()), side(frame.height()))
    }

    /// Makes sure that no cell can leave the bitmap within `generations`, which is under [`MARGIN`].
    fn make_room(&mut self, generations: u64) -> Result<(), Error> {
        if self.room < generations {
            self.room = self.narrowest_margin();
        }
        if self.room < generations {
            self.spare = None;
            *self = Self::new(&self.snapshot(), self.setup.clone()).map_err(|_| Error::OutOfMemory)?;
            self.room = MARGIN.into();
        }
        Ok(())
    }

    fn narrowest_margin(&self) -> u64 {
        let Topology { width, height, .. } = self.setup.topology;
        let live = (width.is_none() || height.is_none()).then(|| self.board.bounds()).flatten();
        let margins = live.into_iter().flat_map(|[left, top, right, bottom]| {
            let across = width.is_none().then(|| left.min(self.board.width() - 1 - right));
            across.into_iter().chain(height.is_none().then(|| top.min(self.board.height() - 1 - bottom)))
        });
        margins.min().map_or(u64::MAX, |margin| margin as u64)
    }

    fn pass(&mut self, generations: usize, threads: usize, watch: &Watch) -> Result<(), Error> {
        self.make_room(generations as u64)?;
        let unshared = self.spare.take().and_then(Arc::into_inner);
        let mut next = unshared.unwrap_or_else(|| Bitmap::new(self.board.width(), self.board.height()));
        let source = Source::new(&self.board, self.setup.topology);
        let plan = Plan::new(&self.board, threads);
        let band = |(index, target): (usize, &mut [u64])| {
            let top = index * plan.rows;
            let rows = top..self.board.height().min(top + plan.rows);
            for first in (0..self.board.stride()).step_by(plan.words) {
                watch.check()?;
                let words = first..self.board.stride().min(first + plan.words);
                let (rows, odd) = (rows.clone(), self.setup.odd);
                self.setup.kernel.run(Piece { source: &source, words, rows, generations, odd, target });
            }
            Ok(())
        };
        let band_words = plan.rows * self.board.stride();
        match threads {
            1 => next.words_mut().chunks_mut(band_words).enumerate().try_for_each(band)?,
            _ => next.words_mut().par_chunks_mut(band_words).with_max_len(1).enumerate().try_for_each(band)?,
        }
        self.spare = Some(std::mem::replace(&mut self.board, next.into()));
        self.room -= generations as u64;
        self.setup.odd ^= generations % 2 == 1;
        Ok(())
    }

    /// The generations in a pass that waste the least.
    fn best_pass(&self, threads: usize) -> u64 {
        // A halo wastes two rows of a piece for each generation, and rearranging the piece costs about two
        // generations. The sum of those shares is least at the square root of the piece's height.
        let plain = self.setup.topology.has_plain_edges();
        if plain { Plan::new(&self.board, threads).rows.isqrt().clamp(8, 40) as u64 } else { 1 }
    }
}

impl Engine for Dense {
    fn advance(&mut self, generations: &BigUint, watch: &Watch) -> Result<(), Stopped> {
        let total = generations.to_u64().unwrap_or(u64::MAX);
        // One generation costs about as much as three in a long pass.
        let work = self.board.width() * self.board.height() * (self.best_pass(1).min(total) as usize + 2);
        self.setup.workers.run(work / WORK_FOR_A_THREAD, |threads| {
            let (best, mut done) = (self.best_pass(threads), 0);
            while done < total {
                let passes = ((total - done).saturating_add(best / 2) / best).max(1);
                // Even where possible, so that `busy_share` compares blinkers with themselves.
                let length = (total - done).div_ceil(passes).next_multiple_of(best.min(2)).min(total - done);
                self.pass(length as usize, threads, watch).map_err(|cause| Stopped { done: done.into(), cause })?;
                done += length;
            }
            Ok(())
        })
    }

    fn snapshot(&self) -> Pattern {
        Pattern::from_bitmap(self.board.clone(), self.left.clone(), self.top.clone())
    }

    fn fingerprint(&self) -> u64 {
        foldhash::quality::FixedState::default().hash_one(self.board.words())
    }

    /// Compares a sample of squares with what they were a pass ago.
    fn busy_share(&self) -> f64 {
        const SAMPLES: usize = 400;
        const SIDE: usize = 32;
        let Some(before) = &self.spare else { return 1.0 };
        let (columns, rows) = (self.board.width().div_ceil(SIDE), self.board.height().div_ceil(SIDE));
        let differs = |&sample: &usize| {
            // Steps of the golden ratio spread the samples evenly without lining them up.
            let column = ((sample as f64 * 0.618_034).fract() * columns as f64) as usize;
            let top = sample * rows / SAMPLES * SIDE;
            let changed = |y: usize| (self.board.row(y)[column / 2] ^ before.row(y)[column / 2]) >> (column % 2 * SIDE);
            (top..self.board.height().min(top + SIDE)).step_by(2).any(|y| changed(y) as u32 != 0)
        };
        (0..SAMPLES).filter(differs).count() as f64 / SAMPLES as f64
    }

    fn set_memory(&mut self, bytes: usize) {
        self.setup.memory = bytes;
    }

    fn bytes(&self) -> usize {
        2 * size_of_val(self.board.words())
    }
}

/// The size of the pieces that a board is cut into.
struct Plan {
    words: usize,
    rows: usize,
}

impl Plan {
    fn new(board: &Bitmap, threads: usize) -> Self {
        let words = match board.stride().div_ceil(PIECE_WORDS) {
            1 => board.stride(),
            // With a word of halo on each side, a piece should fill whole vectors.
            columns => (board.stride().div_ceil(columns) + 2).next_multiple_of(8) - 2,
        };
        let most_rows = PIECE_BYTES / (words.next_multiple_of(8) * size_of::<u64>());
        let bands = board.height().div_ceil(most_rows).next_multiple_of(threads);
        Self { words, rows: board.height().div_ceil(bands) }
    }
}
