//! Pixels of up to 8x8 cells, counted 64 cells at a time.

use num_traits::ToPrimitive;

use super::{Window, nodes, shade};
use crate::bitmap::{Bitmap, bits_at};
use crate::pattern::{Leaf, Quadtree, Tree};

const LOW_BITS: u64 = 0x0101_0101_0101_0101;

/// The cells of each row in turn.
trait Rows {
    fn row(&mut self, y: i64) -> &[u64];
}

impl Rows for &Bitmap {
    fn row(&mut self, y: i64) -> &[u64] {
        if (0..self.height() as i64).contains(&y) { Bitmap::row(self, y as usize) } else { &[] }
    }
}

/// A rectangle of leaves, laid out as rows of cells one band of leaves at a time.
struct Bands<'a> {
    tree: &'a Tree,
    grid: nodes::Grid,
    band: Option<usize>,
    words: Vec<u64>,
}

impl Rows for Bands<'_> {
    fn row(&mut self, y: i64) -> &[u64] {
        let (band, stride) = (y as usize / Leaf::SIDE, self.words.len() / Leaf::SIDE);
        if self.band.replace(band) != Some(band) {
            self.words.fill(0);
            for (x, &id) in self.grid.row(band).iter().enumerate().filter(|leaf| *leaf.1 != 0) {
                for (y, &cells) in self.tree.leaf(id).0.iter().enumerate() {
                    self.words[y * stride + x / 4] |= u64::from(cells) << (x % 4 * Leaf::SIDE);
                }
            }
        }
        &self.words[y as usize % Leaf::SIDE * stride..][..stride]
    }
}

pub(super) fn draw_bitmap<'a>(bitmap: &Bitmap, window: &Window, lines: impl Iterator<Item = &'a mut [u8]>) {
    let [left, top] = [&window.left, &window.top].map(|at| at.to_i64().expect("the window overlaps the bitmap"));
    draw(bitmap, left, top, window.level, lines);
}

pub(super) fn draw_tree<'a>(tree: &Tree, window: &Window, lines: impl Iterator<Item = &'a mut [u8]>) {
    let (column, row) = (&window.left >> Leaf::LEVEL, &window.top >> Leaf::LEVEL);
    let [left, top] = [(&window.left, &column), (&window.top, &row)]
        .map(|(cell, leaf)| (cell - (leaf << Leaf::LEVEL)).to_usize().expect("it is within a leaf"));
    let leaves = |first: usize, pixels: usize| (first + (pixels << window.level)).div_ceil(Leaf::SIDE);
    let columns = leaves(left, window.columns);
    let grid = nodes::Grid::new(tree, Leaf::LEVEL, &column, &row, columns, leaves(top, window.rows));
    let bands = Bands { tree, grid, band: None, words: vec![0; Leaf::SIDE * columns.div_ceil(4)] };
    draw(bands, left as i64, top as i64, window.level, lines);
}

fn draw<'a>(rows: impl Rows, left: i64, top: i64, level: usize, lines: impl Iterator<Item = &'a mut [u8]>) {
    match level {
        0 => draw_at::<0, 8>(rows, left, top, lines),
        1 => draw_at::<1, 4>(rows, left, top, lines),
        2 => draw_at::<2, 2>(rows, left, top, lines),
        _ => draw_at::<3, 1>(rows, left, top, lines),
    }
}

/// A byte of cells spans `PER_BYTE` pixels. Each of these is summed in a word of its own, where it has the whole byte.
fn draw_at<'a, const LEVEL: usize, const PER_BYTE: usize>(
    mut rows: impl Rows,
    left: i64,
    top: i64,
    lines: impl Iterator<Item = &'a mut [u8]>,
) {
    let shades: [u8; 256] = std::array::from_fn(|count| shade(count as f32 / (1 << (2 * LEVEL)) as f32));
    let field = LOW_BITS * ((1 << (1 << LEVEL)) - 1);
    let mut sums: Vec<[u64; PER_BYTE]> = Vec::new();
    for (line, first) in lines.zip((top..).step_by(1 << LEVEL)) {
        sums.clear();
        sums.resize(line.len().div_ceil(8 * PER_BYTE), [0; PER_BYTE]);
        for y in first..first + (1 << LEVEL) {
            let row = rows.row(y);
            for (index, sums) in sums.iter_mut().enumerate() {
                let counts = counts::<LEVEL>(bits_at(row, left + 64 * index as i64));
                sums.iter_mut().enumerate().for_each(|(place, sum)| *sum += counts >> (place << LEVEL) & field);
            }
        }
        for (pixels, sums) in line.chunks_mut(8 * PER_BYTE).zip(&sums).filter(|pair| *pair.1 != [0; PER_BYTE]) {
            let counts = sums.map(u64::to_le_bytes);
            for (x, pixel) in pixels.iter_mut().enumerate() {
                *pixel = shades[usize::from(counts[x % PER_BYTE][x / PER_BYTE % 8])];
            }
        }
    }
}

/// Each field of 2^`LEVEL` bits, replaced by the number of its 1 bits.
#[inline(always)]
pub(super) fn counts<const LEVEL: usize>(mut word: u64) -> u64 {
    let halves = [0x55 * LOW_BITS, 0x33 * LOW_BITS, 0x0f * LOW_BITS];
    for (level, half) in halves.into_iter().enumerate().take(LEVEL) {
        word = (word & half) + (word >> (1 << level) & half);
    }
    word
}
