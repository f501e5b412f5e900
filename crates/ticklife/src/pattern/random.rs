//! Random soups. A seed gives the same cells in every release.

use super::Pattern;
use crate::bitmap::Bitmap;
use crate::{Error, memory};

impl Pattern {
    /// A random rectangle from (0, 0) in which each cell is alive with probability `density`.
    ///
    /// The same arguments give the same cells in every release. At density 0.5 each 64 cells of a row are one
    /// splitmix64 word, lowest bit leftmost. Otherwise the density is rounded to a multiple of 2^-32, and each 64
    /// cells take a word for each of its binary digits.
    ///
    /// Fails if the cells would take more than half of the memory that the process may use.
    pub fn random(width: u32, height: u32, density: f64, seed: u64) -> Result<Self, Error> {
        memory::check(Bitmap::bytes_for(width.into(), height.into()), memory::default_limit())?;
        let odds = (density.clamp(0.0, 1.0) * (1u64 << 32) as f64).round() as u64;
        let digits = odds.trailing_zeros().min(32)..32;
        let mut bitmap = Bitmap::new(width as usize, height as usize);
        let (stride, mask) = (bitmap.stride().max(1), bitmap.last_word_mask());
        let fill = |(y, row): (usize, &mut [u64])| {
            for (word, index) in row.iter_mut().zip(y * stride..) {
                // From the last digit to the first, a 1 halves the chance of being dead and a 0 that of being alive.
                let draws = (index as u64 * digits.len() as u64 + 1..).map(|count| splitmix64(seed, count));
                *word = digits.clone().zip(draws).fold(u64::MAX * (odds >> 32), |cells, (digit, draw)| {
                    if odds >> digit & 1 == 1 { cells | draw } else { cells & draw }
                });
            }
            row[stride - 1] &= mask;
        };
        bitmap.words_mut().chunks_mut(stride).enumerate().for_each(fill);
        Ok(Self::from_bitmap(bitmap, 0, 0))
    }
}

/// The `count`th output of the splitmix64 generator whose state starts at `seed`.
pub(crate) fn splitmix64(seed: u64, count: u64) -> u64 {
    let z = count.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(seed);
    let z = (z ^ z >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ z >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ z >> 31
}
