//! A piece of a board under a rule that is stepped as bytes: unpacked with its halo, advanced, and packed again.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Simd;

use crate::bitmap::{Bitmap, pack_row, unpack_row};
use crate::geometry::Joins;
use crate::kernel::bytes::{ByteKernel, SLACK, StateRows};
use crate::rule::{Logic, Phase};
use crate::simd::dispatch;
use crate::stop_check::StopCheck;
use crate::{Error, Rule, Topology};

thread_local! {
    /// Kept between pieces, because touching new memory costs more than stepping it.
    static SCRATCH: RefCell<Vec<u8>> = RefCell::default();
}

/// Advances some words of some rows of a board.
pub(super) struct StatePieceJob<'a> {
    pub kernel: &'a ByteKernel,
    pub rule: &'a Rule,
    pub layers: &'a [Arc<Bitmap>],
    pub topology: Topology,
    pub words: Range<usize>,
    pub rows: Range<usize>,
    pub generations: usize,
    /// That of the board's first cell.
    pub phase: Phase,
}

/// One direction of a piece, whose places count from the start of its halo.
struct Axis {
    /// The board's column or row at place 0.
    origin: i64,
    length: usize,
    /// The places that are not beyond a dead edge.
    usable: Range<usize>,
}

impl Axis {
    fn new(own: &Range<usize>, halo: usize, side: usize, has_dead_edges: bool) -> Self {
        let (origin, length) = (own.start as i64 - halo as i64, own.len() + 2 * halo);
        let on_board = halo.saturating_sub(own.start)..length.min(side + halo - own.start);
        Self { origin, length, usable: if has_dead_edges { on_board } else { 0..length } }
    }

    /// The places that may be alive and are not spoilt, once news has travelled `spread` from those that were `live`.
    fn active(&self, live: &Range<usize>, spread: usize) -> Range<usize> {
        let start = live.start.saturating_sub(spread).max(spread).max(self.usable.start);
        start..(live.end + spread).min(self.length - spread).min(self.usable.end)
    }
}

impl StatePieceJob<'_> {
    /// `targets` are the whole of `rows` in each layer of the next board.
    pub fn run(&self, targets: &mut [&mut [u64]], stop_check: &StopCheck) -> Result<(), Error> {
        let (board, rule, Topology { width, height, joins }) = (&self.layers[0], self.rule, self.topology);
        let (reach, columns) = (rule.reach(), 64 * self.words.start..board.width().min(64 * self.words.end));
        let halo = reach * self.generations;
        let across = Axis::new(&columns, halo, board.width(), width.is_none() || joins == Joins::None);
        let down = Axis::new(
            &self.rows,
            halo,
            board.height(),
            (height.is_none() || joins == Joins::None) && !self.top_follows_bottom(),
        );
        let stride = (across.length + 32).next_multiple_of(32);

        let mut scratch = SCRATCH.take();
        scratch.clear();
        scratch.resize(2 * (stride * down.length + SLACK), 0);
        let (mut from, mut to) = scratch.split_at_mut(stride * down.length + SLACK);
        let live = dispatch!(self.kernel.level, simd => self.load(simd, &across, &down, stride, from));
        let [live_columns, live_rows] = if rule.fills_space() { [0..across.length, 0..down.length] } else { live };
        let (first_phase, mut stepper) = (self.phase.moved(across.origin, down.origin), self.kernel.stepper());
        for generation in (0..self.generations).take_while(|_| !live_rows.is_empty()) {
            let spread = reach * (generation + 1);
            let (columns, rows) = (across.active(&live_columns, spread), down.active(&live_rows, spread));
            if !columns.is_empty() && !rows.is_empty() {
                let (phase, has_past) = (first_phase.later(generation), generation > 0);
                let on_grid = [(&across, width), (&down, height)]
                    .map(|(axis, side)| side.map_or(0..axis.length, |_| axis.usable.clone()));
                let state_rows = StateRows { from, to, stride, columns, rows: rows.clone(), on_grid, phase, has_past };
                stepper.step(state_rows, &|| stop_check.check())?;
                // A step can run past the end of a row.
                rows.for_each(|row| to[row * stride + across.usable.end..][..reach.min(32)].fill(0));
            }
            (from, to) = (to, from);
        }
        dispatch!(self.kernel.level, simd => for (layer, target) in targets.iter_mut().enumerate() {
            for (words, states) in target.chunks_mut(board.stride()).zip(from[halo * stride + halo..].chunks(stride)) {
                pack_row(simd, &states[..columns.len()], layer, &mut words[self.words.clone()]);
            }
        });
        SCRATCH.set(scratch);
        Ok(())
    }

    /// Whether the row above the board is its bottom one, even within dead edges.
    fn top_follows_bottom(&self) -> bool {
        matches!(self.rule.logic(), Logic::Line(_))
    }

    /// Unpacks the piece and its halo. Returns the columns and the rows that hold its live cells.
    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, across: &Axis, down: &Axis, stride: usize, cells: &mut [u8]) -> [Range<usize>; 2] {
        let (width, height) = (self.layers[0].width() as i64, self.layers[0].height() as i64);
        let (mut any_in_column, mut live_rows) = (vec![0; stride], 0..0);
        for row in down.usable.clone() {
            let (line, y) = (&mut cells[row * stride..][..stride], down.origin + row as i64);
            let y = if self.top_follows_bottom() { y.rem_euclid(height) } else { y };
            let mut place = across.usable.start;
            while place < across.usable.end {
                let x = across.origin + place as i64;
                // Beyond a shifted or twisted edge, each cell comes from a place of its own.
                let is_straight =
                    self.topology.has_plain_edges() || (0..width).contains(&x) && (0..height).contains(&y);
                let length = if is_straight { (width - x.rem_euclid(width)) as usize } else { 1 };
                let states = &mut line[place..across.usable.end.min(place + length)];
                if let Some((x, y)) = self.topology.source(x, y) {
                    for (layer, bitmap) in self.layers.iter().enumerate() {
                        unpack_row(simd, bitmap.row(y as usize), x, layer, states);
                    }
                }
                place += length;
            }
            if line.iter().fold(0, |any, state| any | state) != 0 {
                any_in_column.iter_mut().zip(&*line).for_each(|(any, state)| *any |= state);
                live_rows = if live_rows.is_empty() { row } else { live_rows.start }..row + 1;
            }
        }
        let ends = any_in_column.iter().position(|&any| any != 0).zip(any_in_column.iter().rposition(|&any| any != 0));
        [ends.map_or(0..0, |(first, last)| first..last + 1), live_rows]
    }
}
