//! Where readers put cells that arrive row by row.

use std::sync::Arc;

use super::limits;
use crate::bitmap::{self, Bitmap};
use crate::pattern::{Builder, Leaf};
use crate::{Bounds, Pattern};

/// Collects live cells right of and below (0, 0).
///
/// A dense pattern of known size goes straight into a bitmap, and is never hashed unless an engine needs that. Cells
/// outside the bitmap are still kept, because headers lie.
pub struct Canvas {
    bitmap: Bitmap,
    outside: Builder,
    /// The size of a bitmap that is worth having only if the cells prove to be scattered all over it.
    spare: Option<(usize, usize)>,
    /// Runs that a few bytes of input could make huge. They are filled only when all are known to be within the limit.
    long_runs: Vec<(u64, u64, u64)>,
    /// The area that the long runs take up in earlier bands of sixteen rows.
    area: u64,
    band: Band,
}

/// The long runs in one band of sixteen rows.
#[derive(Default)]
struct Band {
    index: u64,
    left: u64,
    right: u64,
    cells: u64,
}

impl Band {
    fn area(&self) -> u64 {
        self.cells.min(self.right - self.left).saturating_mul(Leaf::SIDE as u64)
    }
}

impl Canvas {
    /// A canvas for a pattern that is said to have this size, and is spelled in `text_bytes`.
    pub fn new(width: u64, height: u64, text_bytes: usize) -> Self {
        let bytes = Bitmap::bytes_for(width, height);
        let is_dense = width > 0 && bytes <= 8 * text_bytes as u128 && limits::check_memory(bytes).is_ok();
        let bitmap =
            if is_dense && height > 0 { Bitmap::new(width as usize, height as usize) } else { Bitmap::new(0, 0) };
        let may_pay =
            !is_dense && bytes > 0 && bytes <= 64 * text_bytes as u128 && limits::check_memory(3 * bytes).is_ok();
        Self { spare: may_pay.then_some((width as usize, height as usize)), ..Self::on(bitmap) }
    }

    /// A canvas for another layer of the same pattern.
    pub fn blank_copy(&self) -> Self {
        Self::on(Bitmap::new(self.bitmap.width(), self.bitmap.height()))
    }

    fn on(bitmap: Bitmap) -> Self {
        Self { bitmap, outside: Builder::default(), spare: None, long_runs: Vec::new(), area: 0, band: Band::default() }
    }

    /// Brings to life those of the 64 cells from (`x`, `y`) rightward that `bits` names.
    #[inline(always)]
    pub fn add_bits(&mut self, x: u64, y: u64, bits: u64) {
        let (width, is_in_rows) = (self.bitmap.width() as u64, y < self.bitmap.height() as u64);
        if is_in_rows && x + 128 <= width {
            // Away from the edge both words can be written, which spares a branch that is hard to predict.
            let (at, wide) = (y as usize * self.bitmap.stride() + x as usize / 64, u128::from(bits) << (x % 64));
            let words = &mut self.bitmap.words_mut()[at..at + 2];
            words[0] |= wide as u64;
            words[1] |= (wide >> 64) as u64;
        } else if is_in_rows && x + u64::from(64 - bits.leading_zeros()) <= width {
            bitmap::add_bits_at(self.bitmap.row_mut(y as usize), x as i64, bits);
        } else {
            self.outside.add_bits(x as i64, y as i64, bits);
        }
    }

    /// Brings to life `length` cells, at least one, from (`x`, `y`) rightward.
    #[inline(always)]
    pub fn add_run(&mut self, x: u64, y: u64, length: u64) -> Result<(), &'static str> {
        if length > 64 {
            return self.add_long_run(x, y, length);
        }
        self.add_bits(x, y, u64::MAX >> (64 - length));
        Ok(())
    }

    fn add_long_run(&mut self, x: u64, y: u64, length: u64) -> Result<(), &'static str> {
        let index = y / Leaf::SIDE as u64;
        if self.long_runs.is_empty() || index != self.band.index {
            self.area += self.band.area();
            self.band = Band { index, left: x, right: x, cells: 0 };
        }
        let Band { left, right, cells, .. } = self.band;
        self.band = Band { index, left: left.min(x), right: right.max(x + length), cells: cells + length };
        self.long_runs.push((x, y, length));
        if self.band.area() > limits::RUN_AREA - self.area {
            return Err("the runs of live cells pass the limit, which is 67,108,864 in a line or 32,768 squared");
        }
        Ok(())
    }

    /// Changes to a bitmap if the first rows, down to `y`, show a thin soup. Its text is short for its area, as that
    /// of a few distant machines is, but nearly every cell of it would take a block of its own.
    pub fn reconsider(&mut self, y: u64) {
        const SAMPLE_BYTES: usize = 2 << 20;
        let Some((width, height)) = self.spare.take_if(|_| self.outside.bytes() > SAMPLE_BYTES) else { return };
        if 2 * (self.outside.bytes() as u128) < Bitmap::bytes_for(width as u64, y + 1) {
            return;
        }
        let (so_far, whole) = (std::mem::take(&mut self.outside).finish(), Bounds::new(0, 0, width - 1, height - 1));
        self.bitmap = Arc::unwrap_or_clone(so_far.crop(&whole).to_bitmap(&whole.left, &whole.top, width, height));
        for (x, y, _) in so_far.without(&whole).cells().into_iter().flatten() {
            self.outside.add_run(x, y, 1);
        }
    }

    /// Whether the cells still fit in memory, if so many layers are as full as this one.
    pub fn check_memory(&self, layers: usize) -> Result<(), super::Error> {
        // Solid blocks have few distinct leaves.
        let is_unfilled = self.bitmap.width() == 0;
        let of_long_runs = u128::from(self.area + self.band.area()) / 1024 * Builder::PEAK_BYTES_A_BLOCK / 2;
        let outside = self.outside.peak_bytes() + u128::from(is_unfilled) * of_long_runs;
        limits::check_memory(layers as u128 * (outside + size_of_val(self.bitmap.words()) as u128))
    }

    pub fn finish(mut self) -> Pattern {
        for (x, y, length) in std::mem::take(&mut self.long_runs) {
            for done in (0..length).step_by(64) {
                self.add_bits(x + done, y, u64::MAX >> 64u64.saturating_sub(length - done));
            }
        }
        let outside = self.outside.finish();
        if self.bitmap.width() == 0 { outside } else { Pattern::from_bitmap(self.bitmap, 0, 0).union(&outside) }
    }
}

/// A bit for each of up to 64 bytes that passes `is_live`, the lowest for the first.
#[inline(always)]
pub fn pack(bytes: &[u8], is_live: impl Fn(u8) -> bool) -> u64 {
    let mut flags = [0; 64];
    flags.iter_mut().zip(bytes).for_each(|(flag, &byte)| *flag = u8::from(is_live(byte)));
    // The product gathers the low bits of eight bytes in its top byte.
    let gather = |eight: &[u8; 8]| u64::from_le_bytes(*eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    flags.as_chunks().0.iter().rfold(0, |bits, eight| bits << 8 | gather(eight))
}
