//! Picking the clusters out of a field. Each holds all that its cells could touch within two generations.

use fearless_simd::Simd;

use super::catalogue::trimmed;
use super::field::{FieldArea, HEIGHT, STEP, SoupField, WIDTH};
use crate::kernel::Circuit;
use crate::orbit::Cell;

/// The most rows in a cluster.
const TALLEST: usize = 60;
/// Empty bytes before each row, so that a word can be read with any cell near its middle.
const MARGIN: usize = 4;

/// The used part of a field as two plain bitmaps.
#[derive(Default)]
pub(super) struct Ash {
    /// The bytes in a row.
    stride: usize,
    /// Where on the field the first bit is.
    corner: Cell,
    alive: Vec<u8>,
    /// The cells that are alive in either phase, and not yet picked.
    ever_alive: Vec<u8>,
}

impl Ash {
    #[inline(always)]
    pub fn copy<S: Simd>(&mut self, simd: S, circuit: &impl Circuit, field: &SoupField) {
        let FieldArea { columns: [left, right], bands: [top, bottom] } = field.used;
        self.stride = MARGIN + (right + 1 - left) * WIDTH / 8 + MARGIN;
        self.corner = field.used.corners()[0] - Cell::new(8 * MARGIN as i64, 0);
        for bitmap in [&mut self.alive, &mut self.ever_alive] {
            bitmap.clear();
            bitmap.resize(self.stride * STEP * (bottom + 1 - top + HEIGHT + 1), 0);
        }
        for column in left..=right {
            for band in (top..=bottom).step_by(HEIGHT) {
                let window = field.window(simd, column, band - 1);
                if window.is_empty() {
                    continue;
                }
                let start = (band - top) * STEP * self.stride + MARGIN + (column - left) * WIDTH / 8;
                paste(&mut self.alive[start..], self.stride, &window.rows());
                paste(&mut self.ever_alive[start..], self.stride, &window.union(window.step(circuit)).rows());
            }
        }
    }

    /// Shows `found` the rows of each cluster, and where its bounds start. Returns `None` if `found` does, or on meeting a
    /// cluster that is too large.
    pub fn clusters(&mut self, mut found: impl FnMut(&[u64], Cell) -> Option<()>) -> Option<()> {
        // Two empty rows lie before and after the cluster's own.
        let mut rows = [0; TALLEST + 6];
        let mut scanned = 0;
        while scanned + 8 <= self.ever_alive.len() {
            let ahead = word(&self.ever_alive, scanned);
            if ahead == 0 {
                scanned += 8;
                continue;
            }
            // The first cell that is left is in the top row of its cluster.
            let start = scanned + ahead.trailing_zeros() as usize / 8 - MARGIN;
            rows[2] = 1 << (8 * MARGIN as u32 + ahead.trailing_zeros() % 8);
            let height = self.flood(start, &mut rows)?;
            let cluster = &mut rows[2..2 + height];
            let columns = cluster.iter().fold(0, |all, row| all | row);
            if columns & (3 | 3 << 62) != 0 {
                return None;
            }
            for (row, at) in cluster.iter_mut().zip((start..).step_by(self.stride)) {
                let rest = word(&self.ever_alive, at) ^ *row;
                self.ever_alive[at..at + 8].copy_from_slice(&rest.to_le_bytes());
                *row &= word(&self.alive, at);
            }
            let first = Cell::new((start % self.stride * 8) as i64, (start / self.stride) as i64);
            let (shape, corner) = trimmed(cluster);
            found(shape, self.corner + first + corner)?;
            cluster.fill(0);
        }
        Some(())
    }

    /// Adds to `rows` every cell that a chain of common neighbours links to theirs. Returns how many rows that takes.
    fn flood(&self, start: usize, rows: &mut [u64; TALLEST + 6]) -> Option<usize> {
        let mut height = 1;
        loop {
            let (mut y, mut added) = (0, 0);
            while y < height + 2 {
                let near = rows.get(y..y + 5)?.iter().fold(0, |all, row| all | row);
                let near = near | near << 1 | near >> 1;
                let row = (near | near << 1 | near >> 1) & word(&self.ever_alive, start + y * self.stride);
                added |= row ^ std::mem::replace(&mut rows[y + 2], row);
                y += 1;
                height = if row == 0 { height } else { height.max(y) };
            }
            if added == 0 {
                return Some(height);
            }
        }
    }
}

/// Writes the middle 24x24 cells of a window.
#[inline(always)]
fn paste(bitmap: &mut [u8], stride: usize, rows: &[u32; 32]) {
    for (y, row) in rows[STEP..][..STEP * HEIGHT].iter().enumerate() {
        bitmap[y * stride..][..WIDTH / 8].copy_from_slice(&(row >> STEP).to_le_bytes()[..WIDTH / 8]);
    }
}

#[inline(always)]
fn word(bitmap: &[u8], at: usize) -> u64 {
    u64::from_le_bytes(bitmap[at..at + 8].try_into().expect("the slice has eight bytes"))
}
