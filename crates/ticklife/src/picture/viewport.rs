//! Which part of the plane a screen shows, and how large.

use num_bigint::{BigInt, BigUint};
use num_traits::{Euclid, ToPrimitive};

use crate::Bounds;

/// The size of a cell on the screen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Zoom {
    /// A cell is this many pixels wide. 0 counts as 1.
    In(u16),
    /// A pixel is 2 to this power cells wide.
    Out(u32),
}

impl Zoom {
    /// The closest zoom at which `bounds` takes no more than so many pixels.
    pub(super) fn fitting(bounds: &Bounds, width: u16, height: u16) -> Self {
        let axis = |cells: BigUint, pixels: u16| {
            let (cells, pixels) = (cells.max(1u8.into()), pixels.max(1));
            let cell = cells.to_u16().map_or(0, |cells| pixels / cells);
            (cell, ((cells - 1u8) / pixels).bits() as u32)
        };
        let (across, down) = (axis(bounds.width(), width), axis(bounds.height(), height));
        match across.1.max(down.1) {
            0 => Self::In(across.0.min(down.0)),
            level => Self::Out(level),
        }
    }

    /// The pixels along a cell, or 1 if it is smaller than a pixel.
    pub(super) fn cell(self) -> u16 {
        if let Self::In(pixels) = self { pixels.max(1) } else { 1 }
    }

    /// The level of the square of cells that a pixel shows.
    pub(super) fn level(self) -> usize {
        if let Self::Out(level) = self { level as usize } else { 0 }
    }

    /// The first pixel of a column or row of cells.
    pub fn pixel_of(self, cell: &BigInt) -> BigInt {
        (cell * self.cell()) >> self.level()
    }

    /// The pixels that so many cells reach into, from the start of a pixel.
    pub(super) fn length_of(self, cells: BigUint) -> BigInt {
        -self.pixel_of(&-BigInt::from(cells))
    }

    /// The first column or row of cells in a pixel.
    pub fn cell_of(self, pixel: &BigInt) -> BigInt {
        pixel.div_euclid(&self.cell().into()) << self.level()
    }
}

/// A screen's window on the plane.
///
/// Its place is counted in pixels from the top left corner of cell (0, 0). It therefore pans by single pixels at every
/// zoom, and a cell stays in the same pixel as its neighbours while it does.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Viewport {
    /// The first column of pixels.
    pub left: BigInt,
    /// The first row of pixels.
    pub top: BigInt,
    /// The number of columns of pixels.
    pub width: u16,
    /// The number of rows of pixels.
    pub height: u16,
    /// The size of a cell.
    pub zoom: Zoom,
}

impl Viewport {
    /// The closest view that has all of `bounds` in its middle.
    pub fn fitting(bounds: &Bounds, width: u16, height: u16) -> Self {
        // Zoomed out, the bounds may begin part of the way through a pixel, and so reach into one more.
        let zoom = match Zoom::fitting(bounds, width, height) {
            Zoom::Out(_) => Zoom::fitting(bounds, width.saturating_sub(1), height.saturating_sub(1)),
            zoom => zoom,
        };
        let start = |first: &BigInt, last: &BigInt, pixels: u16| {
            (zoom.pixel_of(first) + zoom.pixel_of(last) + zoom.cell() - pixels) >> 1
        };
        let (left, top) = (start(&bounds.left, &bounds.right, width), start(&bounds.top, &bounds.bottom, height));
        Self { left, top, width, height, zoom }
    }

    /// The cell at a pixel of the screen, or the top left one if the pixel has many.
    pub fn cell_at(&self, x: u16, y: u16) -> (BigInt, BigInt) {
        (self.zoom.cell_of(&(&self.left + x)), self.zoom.cell_of(&(&self.top + y)))
    }
}
