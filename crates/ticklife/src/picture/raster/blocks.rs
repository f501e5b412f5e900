//! Pixels of 16x16 cells or more, from a bitmap.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::words::counts;
use super::{Cut, Window, scaled, shade};
use crate::bitmap::{Bitmap, bits_at};

/// The side of the squares that are counted whole. No pixel here is smaller.
const BLOCK: i64 = 16;

/// A shade for each pixel that the bitmap reaches. The first row and column are those before the cut.
pub(super) struct Blocks {
    shades: Vec<u8>,
    columns: usize,
}

impl Blocks {
    pub fn new(bitmap: &Bitmap, cut: &Cut) -> Self {
        let (width, height) = (bitmap.width() as i64, bitmap.height() as i64);
        // Beyond the bitmap's end, one place for a cut is as good as another.
        let within = |at: &BigUint, end: i64| at.to_i64().map_or(end, |at| at.min(end));
        let (cut_x, cut_y, level) = (within(&cut.x, width), within(&cut.y, height), cut.level.min(62));
        let pixel = |cell: i64, cut: i64| (((cell - cut) >> level) + 1) as usize;
        let (left, top) = (cut_x % BLOCK - BLOCK, cut_y % BLOCK - BLOCK);

        let columns = pixel(width, cut_x) + 1;
        let mut totals = vec![0u64; columns * (pixel(height, cut_y) + 1)];
        let mut sums = vec![0; bitmap.stride() + 1];
        for first in (top..height).step_by(BLOCK as usize) {
            for row in (first.max(0)..height.min(first + BLOCK)).map(|y| bitmap.row(y as usize)) {
                for (index, sum) in sums.iter_mut().enumerate() {
                    *sum += counts::<3>(bits_at(row, left + 64 * index as i64));
                }
            }
            let line = &mut totals[pixel(first.max(0), cut_y) * columns..];
            for (index, sum) in sums.iter_mut().enumerate().filter(|sum| *sum.1 != 0) {
                for (block, halves) in std::mem::take(sum).to_le_bytes().chunks(2).enumerate() {
                    let x = left + BLOCK * (4 * index + block) as i64;
                    line[pixel(x.clamp(0, width), cut_x)] += u64::from(halves[0]) + u64::from(halves[1]);
                }
            }
        }
        let scale = 0.25f32.powi(level as i32);
        Self { shades: totals.into_iter().map(|total| shade(scaled(total as f32, scale))).collect(), columns }
    }

    pub fn draw<'a>(&self, window: &Window, lines: impl Iterator<Item = &'a mut [u8]>) {
        let pixel = |cell: &BigInt| ((cell >> window.level) + 1u8).to_usize().expect("the window overlaps the bitmap");
        let (x, y) = (pixel(&window.left), pixel(&window.top));
        for (line, shades) in lines.zip(self.shades.chunks(self.columns).skip(y)) {
            line.copy_from_slice(&shades[x..][..line.len()]);
        }
    }
}
