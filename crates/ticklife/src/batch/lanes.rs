//! Small boards side by side in the vector lanes.
//!
//! A byte holds the same cell of eight boards, a bit for each. A cell's neighbours are then the bytes around it, so the
//! kernel's circuits need no shifts, and boards of any size are packed without turning any bits on their side. Each
//! stack of eight boards has a border of one cell, which is filled in before every generation. Several stacks lie side
//! by side in a *sheet*, so that narrow boards fill the vectors too.

use fearless_simd::{prelude::*, u8x32, u32x8};

use crate::Error;
use crate::kernel::{Circuit, Job, Line};
use crate::stop_check::StopCheck;

pub(super) const BOARDS_A_BYTE: usize = 8;
const VECTOR_BYTES: usize = 32;
/// Two copies of a sheet of this size fit in a level 1 cache.
const SHEET_BYTES: usize = 12 << 10;

#[derive(Clone, Copy)]
pub(super) struct Sheet {
    width: usize,
    height: usize,
    wraps: bool,
    stacks: usize,
}

impl Sheet {
    /// The sheet that wastes the least of its vectors, for so many boards.
    pub fn new(width: usize, height: usize, wraps: bool, boards: usize) -> Self {
        let most = (SHEET_BYTES / ((width + 2) * (height + 2))).min(boards.div_ceil(BOARDS_A_BYTE)).clamp(1, 32);
        let sheets = (1..=most).rev().map(|stacks| Self { width, height, wraps, stacks });
        sheets.min_by_key(|sheet| (sheet.vectors() << 16) / sheet.stacks).expect("there is at least one")
    }

    pub fn boards(self) -> usize {
        self.stacks * BOARDS_A_BYTE
    }

    /// The vectors that cover a row, without its two outermost cells.
    fn vectors(self) -> usize {
        (self.stacks * (self.width + 2) - 2).div_ceil(VECTOR_BYTES)
    }

    fn stride(self) -> usize {
        self.vectors() * VECTOR_BYTES + 2
    }

    /// Rows are stepped in pairs, so an odd height takes one more.
    fn bytes(self) -> usize {
        self.stride() * (self.height.next_multiple_of(2) + 2)
    }

    /// Where a stack's first cell is.
    fn start(self, stack: usize) -> usize {
        self.stride() + stack * (self.width + 2) + 1
    }

    #[inline(always)]
    fn fill_borders(self, cells: &mut [u8]) {
        let (Self { width, height, .. }, stride, seen) = (self, self.stride(), if self.wraps { u8::MAX } else { 0 });
        for stack in 0..self.stacks {
            for row in cells[self.start(stack) - 1..].chunks_mut(stride).take(height) {
                let row = &mut row[..width + 2];
                (row[0], row[width + 1]) = (row[width] & seen, row[1] & seen);
            }
        }
        if self.wraps {
            cells.copy_within(height * stride..(height + 1) * stride, 0);
            cells.copy_within(stride..2 * stride, (height + 1) * stride);
        } else {
            cells[(height + 1) * stride..][..stride].fill(0);
        }
    }

    #[inline(always)]
    fn step<S: Simd>(self, simd: S, circuit: &impl Circuit, from: &[u8], to: &mut [u8]) {
        let stride = self.stride();
        for x in (0..self.vectors()).map(|vector| vector * VECTOR_BYTES) {
            let (mut above, mut first) = (line(simd, &from[x..]), line(simd, &from[stride + x..]));
            for at in (0..self.height.div_ceil(2)).map(|pair| (2 * pair + 1) * stride + x) {
                let (second, below) = (line(simd, &from[at + stride..]), line(simd, &from[at + 2 * stride..]));
                let [upper, lower] = circuit.next_two([&above, &first, &second, &below]);
                upper.to_bytes().store_slice(&mut to[at + 1..][..VECTOR_BYTES]);
                lower.to_bytes().store_slice(&mut to[at + stride + 1..][..VECTOR_BYTES]);
                (above, first) = (second, below);
            }
        }
    }
}

#[inline(always)]
fn line<S: Simd>(simd: S, row: &[u8]) -> Line<u32x8<S>> {
    let row = &row[..VECTOR_BYTES + 2];
    Line::new(load(simd, row), load(simd, &row[1..]), load(simd, &row[2..]))
}

#[inline(always)]
fn load<S: Simd>(simd: S, bytes: &[u8]) -> u32x8<S> {
    u8x32::from_slice(simd, &bytes[..VECTOR_BYTES]).bitcast()
}

/// Advances at most a sheet of boards.
pub(super) struct SheetJob<'a, 'b> {
    pub sheet: Sheet,
    /// Each board's states, and the place for those that it comes to have.
    pub boards: &'a mut [(&'b [u8], &'b mut [u8])],
    pub generations: usize,
    /// The state of empty space at the start and at the end. The circuits step the cells that differ from it.
    pub backgrounds: [u8; 2],
    pub stop_check: StopCheck<'a>,
}

impl Job for SheetJob<'_, '_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run<S: Simd, C: Circuit>(self, simd: S, circuits: &[C; 2]) -> Result<(), Error> {
        let Self { sheet, boards, backgrounds: [before, after], .. } = self;
        let mut memory = vec![0; 2 * sheet.bytes() + sheet.width * sheet.height];
        let (mut from, rest) = memory.split_at_mut(sheet.bytes());
        let (mut to, stacked) = rest.split_at_mut(sheet.bytes());
        for (stack, boards) in boards.chunks(BOARDS_A_BYTE).enumerate() {
            stacked.fill(before.wrapping_neg());
            for (bit, (states, _)) in boards.iter().enumerate() {
                for (cell, &state) in stacked.iter_mut().zip(*states) {
                    *cell ^= if state == 0 { 0 } else { 1 << bit };
                }
            }
            let rows = from[sheet.start(stack)..].chunks_mut(sheet.stride());
            rows.zip(stacked.chunks(sheet.width)).for_each(|(row, cells)| row[..cells.len()].copy_from_slice(cells));
        }
        for generation in 0..self.generations {
            if generation % 1024 == 0 {
                self.stop_check.check()?;
            }
            sheet.fill_borders(from);
            sheet.step(simd, &circuits[generation % 2], from, to);
            (from, to) = (to, from);
        }
        for (stack, boards) in boards.chunks_mut(BOARDS_A_BYTE).enumerate() {
            let rows = from[sheet.start(stack)..].chunks(sheet.stride());
            stacked
                .chunks_mut(sheet.width)
                .zip(rows)
                .for_each(|(cells, row)| cells.copy_from_slice(&row[..sheet.width]));
            for (bit, (_, states)) in boards.iter_mut().enumerate() {
                for (state, &cell) in states.iter_mut().zip(&*stacked) {
                    *state = u8::from(cell & 1 << bit != 0) ^ after;
                }
            }
        }
        Ok(())
    }
}
