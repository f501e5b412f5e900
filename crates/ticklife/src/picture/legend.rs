//! The key under a map of periods, which says what period each colour stands for.

use super::palette::{FAINT, Palette};
use super::surface::{Rect, Surface, Text};
use super::{Error, view};

const SWATCH: i32 = 14;
const ROW_HEIGHT: i32 = 22;
const MARGIN: i32 = 10;

pub(super) struct Legend {
    labels: Vec<String>,
    /// Where the first row starts, how many entries a row has, and the pixels from one to the next.
    top: i32,
    columns: i32,
    pitch: i32,
    /// The size of the whole picture.
    pub size: (u16, u16),
}

impl Legend {
    /// One that goes under a map of this size.
    pub fn new(periods: &[u64], (width, height): (u16, u16)) -> Result<Self, Error> {
        let labels = Vec::from_iter(periods.iter().map(|period| format!("p{period}")));
        let pitch = SWATCH + 2 * MARGIN + labels.last().map_or(0, |longest| Text::label(longest).width());
        let (width, top) = (i32::from(width).max(MARGIN + pitch), i32::from(height) + MARGIN);
        let columns = (width - MARGIN) / pitch;
        let height = top + labels.len().div_ceil(columns as usize) as i32 * ROW_HEIGHT;
        Ok(Self { labels, top, columns, pitch, size: view::check_size(&width.into(), &height.into())? })
    }

    pub fn draw(&self, surface: &mut dyn Surface, palette: &Palette) {
        for (label, index) in self.labels.iter().zip(0..) {
            let (left, top) =
                (MARGIN + index % self.columns * self.pitch, self.top + index / self.columns * ROW_HEIGHT);
            let swatch = Rect::new(left, top, SWATCH, SWATCH);
            surface.fill(FAINT, &[swatch.grown(1)]);
            surface.fill(palette.of_state(index as u8 + 1), &[swatch]);
            surface.text((swatch.right + MARGIN / 2, top - 1), &Text::label(label));
        }
    }
}
