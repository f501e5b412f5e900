//! A pattern as a screen of shades, at a cost that follows the screen.
//!
//! Up to 8x8 cells a pixel, the visible cells are counted a word at a time. Further out a pixel is a leaf or more, and
//! is looked up in a table. One pass over the pattern as it is stored makes the table, which costs less than making
//! the pattern did, and it serves until the pattern or the zoom changes.
//!
//! Every count is exact, although engines cut their trees along lines of their own. Rounding a tree's place to a whole
//! pixel would be simpler, but would make still lifes flicker from one generation to the next.

mod blocks;
mod nodes;
#[cfg(test)]
mod tests;
mod words;

use std::fmt;
use std::sync::Weak;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::{Viewport, Zoom};
use crate::Pattern;
use crate::pattern::{Leaf, Quadtree};

/// What a [`Viewport`] shows of a pattern. Keep one from frame to frame: it reuses its memory and its counts.
///
/// ```
/// use ticklife::Pattern;
/// use ticklife::picture::{Raster, Viewport, Zoom};
///
/// let cells = Pattern::from_cells([(0, 0), (1, 0), (0, 1), (1, 1), (4, 0)]);
/// let mut raster = Raster::default();
/// let viewport = Viewport { left: 0.into(), top: 0.into(), width: 3, height: 1, zoom: Zoom::Out(1) };
/// assert_eq!(raster.draw(&cells, &viewport), [255, 0, 128]);
/// ```
#[derive(Default)]
pub struct Raster {
    shades: Vec<u8>,
    /// A shade for each visible cell, while cells are larger than pixels.
    cells: Vec<u8>,
    parts: Memo<nodes::Parts>,
    blocks: Memo<blocks::Blocks>,
    /// One for each layer of a pattern after the first.
    bits: Vec<Raster>,
    states: Vec<u8>,
}

impl Raster {
    /// A shade for each pixel, in reading order.
    ///
    /// It is 0 if no cell in the pixel is alive, and otherwise 1 + 254 √d rounded down, where d is the share that is.
    /// So a live cell is 255, and a lone one shows at any zoom.
    pub fn draw(&mut self, pattern: &Pattern, viewport: &Viewport) -> &[u8] {
        let Viewport { left, top, zoom, .. } = viewport;
        let (width, height, cell) = (viewport.width.into(), viewport.height.into(), usize::from(zoom.cell()));
        let (column, row) = viewport.cell_at(0, 0);
        if cell == 1 || width * height == 0 {
            self.sample(pattern, (column, row), zoom.level(), width, height);
            return &self.shades;
        }
        let hidden = |pixel: &BigInt, cell: &BigInt| (pixel - zoom.pixel_of(cell)).to_usize().unwrap_or(0);
        let (dx, dy) = (hidden(left, &column), hidden(top, &row));
        let columns = (dx + width).div_ceil(cell);
        self.sample(pattern, (column, row), 0, columns, (dy + height).div_ceil(cell));
        std::mem::swap(&mut self.shades, &mut self.cells);
        self.shades.clear();
        for y in 0..height {
            let start = y * width;
            if y > 0 && (dy + y) % cell != 0 {
                self.shades.extend_from_within(start - width..);
                continue;
            }
            self.shades.resize(start + width, 0);
            let cells = self.cells[(dy + y) / cell * columns..][..columns].iter().enumerate();
            for (x, &shade) in cells.filter(|cell| *cell.1 != 0) {
                self.shades[start..][(x * cell).saturating_sub(dx)..width.min((x + 1) * cell - dx)].fill(shade);
            }
        }
        &self.shades
    }

    /// A state for each pixel, in reading order. It is 0 if no cell in the pixel is alive.
    ///
    /// Where a pixel shows live cells of several states, it has the state of most of them. If none has a clear
    /// majority, it has some state no higher than the pattern's highest.
    pub fn draw_states(&mut self, pattern: &Pattern, viewport: &Viewport) -> &[u8] {
        self.draw(pattern, viewport);
        self.states.clear();
        self.states.extend(self.shades.iter().map(|&shade| shade.min(1)));
        self.bits.resize_with(pattern.layer_count() - 1, Self::default);
        for (bit, raster) in self.bits.iter_mut().enumerate() {
            let shades = raster.draw(&pattern.layer(bit + 1), viewport).iter().zip(&self.shades);
            for (state, (&set, &live)) in self.states.iter_mut().zip(shades) {
                // A shade goes as the root of the density.
                *state = state.saturating_add(u8::from(10 * u16::from(set) > 7 * u16::from(live)) << bit);
            }
        }
        if viewport.zoom.level() > 0 {
            let highest = pattern.highest_state();
            self.states.iter_mut().for_each(|state| *state = highest.min(*state));
        }
        &self.states
    }

    /// Makes a shade for each square of `level`, in a rectangle of them whose top left cell is `corner`.
    fn sample(&mut self, pattern: &Pattern, corner: (BigInt, BigInt), level: usize, width: usize, height: usize) {
        self.shades.clear();
        self.shades.resize(width * height, 0);
        let stored = match pattern.bitmap() {
            Some(bitmap) => (bitmap.width().into(), bitmap.height().into()),
            None => (pattern.tree().side(), pattern.tree().side()),
        };
        // The pixels to skip, those that then show stored cells, and the first cell of these.
        let clip = |first: BigInt, stored: BigInt, pixels: usize| {
            let pixel = |cell: BigInt| (cell - &first) >> level;
            let within = |pixel: BigInt| pixel.clamp(0.into(), pixels.into()).to_usize().unwrap_or(0);
            let (start, end) = (within(pixel(0.into())), within(pixel(stored - 1u8) + 1u8));
            (start, end - start, &first + Zoom::Out(level as u32).cell_of(&start.into()))
        };
        let (x, columns, left) = clip(corner.0 - pattern.corner().0, stored.0, width);
        let (y, rows, top) = clip(corner.1 - pattern.corner().1, stored.1, height);
        if columns == 0 || rows == 0 {
            return;
        }
        let window = Window { left, top, level, columns, rows };
        let lines = self.shades.chunks_mut(width).skip(y).take(rows).map(|line| &mut line[x..x + columns]);
        match pattern.bitmap() {
            Some(bitmap) if level < Leaf::LEVEL => words::draw_bitmap(bitmap, &window, lines),
            None if level < Leaf::LEVEL => words::draw_tree(pattern.tree(), &window, lines),
            Some(bitmap) => {
                self.blocks.get(pattern, &window, |cut| blocks::Blocks::new(bitmap, cut)).draw(&window, lines)
            }
            None => {
                let tree = pattern.tree();
                self.parts.get(pattern, &window, |cut| nodes::Parts::new(tree, cut)).draw(tree, &window, lines);
            }
        }
    }
}

impl fmt::Debug for Raster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Raster").finish_non_exhaustive()
    }
}

/// A rectangle of pixels that all overlap a pattern's bitmap or tree, from whose corner cells are counted.
struct Window {
    left: BigInt,
    top: BigInt,
    level: usize,
    columns: usize,
    rows: usize,
}

/// Where pixels begin: at this column and row of a bitmap or tree, and every 2^`level` cells from there.
#[derive(PartialEq)]
struct Cut {
    x: BigUint,
    y: BigUint,
    level: usize,
}

/// A table that was made for one pattern and one cut.
struct Memo<T>(Option<(Weak<dyn Send + Sync>, Cut, T)>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Memo<T> {
    fn get(&mut self, pattern: &Pattern, window: &Window, make: impl FnOnce(&Cut) -> T) -> &T {
        let level = window.level;
        let offset = |at: &BigInt| (at - (at >> level << level)).into_parts().1;
        let (storage, cut) = (pattern.storage(), Cut { x: offset(&window.left), y: offset(&window.top), level });
        self.0.take_if(|kept| !kept.0.ptr_eq(&storage) || kept.1 != cut);
        let made = || {
            let table = make(&cut);
            (storage, cut, table)
        };
        &self.0.get_or_insert_with(made).2
    }
}

/// The shade of a pixel in which this share of the cells is alive.
#[inline(always)]
fn shade(density: f32) -> u8 {
    u8::from(density > 0.0).saturating_add((254.0 * density.sqrt()) as u8)
}

/// `amount` times `scale`, kept from vanishing however far out the zoom is.
#[inline(always)]
fn scaled(amount: f32, scale: f32) -> f32 {
    if amount > 0.0 { (amount * scale).max(1e-30) } else { 0.0 }
}
