//! Successive generations side by side, each with a caption.

use num_bigint::BigUint;

use super::Options;
use super::numbers::{brief, is_short, share};
use super::palette::FAINT;
use super::surface::{Rect, Surface, Text};
use crate::Bounds;

/// The pixels between panels, and around them all.
const GAP: u32 = 16;
/// The pixels under a panel, for its caption.
const CAPTION_HEIGHT: u32 = 22;

pub(super) struct Sheet {
    columns: u32,
    rows: u32,
    caption_width: u32,
}

impl Sheet {
    pub fn new(options: &Options, region: &Bounds, panels: usize, caption_width: i32, fit: (u32, u32)) -> Self {
        const MOST_IN_ONE_ROW: u32 = 6;
        let (panels, caption_width) = (panels as u32, caption_width as u32);
        let longer = region.width().max(region.height());
        let shape = share(&region.width(), &longer).max(0.01) / share(&region.height(), &longer).max(0.01);
        let wanted = options.fit.map_or(1.6, |(width, height)| f64::from(width) / f64::from(height));
        // Near the wanted shape, with few empty places in the last row.
        let fault = |columns: &u32| {
            let rows = panels.div_ceil(*columns);
            let empty = f64::from(columns * rows - panels) / f64::from(*columns);
            ((shape * f64::from(*columns) / f64::from(rows) / wanted).ln().abs() + empty).to_bits()
        };
        let most = (fit.0.saturating_sub(GAP) / (caption_width + GAP)).clamp(1, panels);
        let columns = match options.columns {
            Some(columns) => columns.min(panels),
            None if options.fit.is_none() && shape * f64::from(panels) <= 1.3 * f64::from(MOST_IN_ONE_ROW) => most,
            None => (1..=most).min_by_key(fault).unwrap_or(1),
        };
        Self { columns, rows: panels.div_ceil(columns), caption_width }
    }

    pub fn room_for_panel(&self, (width, height): (u32, u32)) -> (u32, u32) {
        let each = |pixels: u32, panels: u32| (pixels.saturating_sub(GAP) / panels).saturating_sub(GAP);
        (each(width, self.columns), each(height, self.rows).saturating_sub(CAPTION_HEIGHT))
    }

    /// From one panel to the next.
    fn pitch(&self, panel: (u16, u16)) -> (u32, u32) {
        (self.caption_width.max(panel.0.into()) + GAP, u32::from(panel.1) + CAPTION_HEIGHT + GAP)
    }

    pub fn size(&self, panel: (u16, u16)) -> (u32, u32) {
        let (across, down) = self.pitch(panel);
        (GAP + self.columns * across, GAP / 2 + self.rows * down)
    }

    /// Draws the caption of a panel and perhaps its outline, and says where the panel goes.
    pub fn place(
        &self,
        surface: &mut dyn Surface,
        index: usize,
        panel: (u16, u16),
        caption: &str,
        outline: bool,
    ) -> Rect {
        let ((across, down), text) = (self.pitch(panel), Text::label(caption));
        let (column, row) = (index as u32 % self.columns, index as u32 / self.columns);
        let middle = (GAP + column * across + (across - GAP) / 2) as i32;
        let rect =
            Rect::new(middle - i32::from(panel.0 / 2), (GAP + row * down) as i32, panel.0.into(), panel.1.into());
        surface.fill(FAINT, outline.then(|| rect.grown(1)).as_slice());
        surface.text((middle - text.width() / 2, rect.bottom + if outline { 6 } else { 0 }), &text);
        rect
    }
}

/// The generation, or how far it is after the first if that has too many digits to tell them apart.
pub(super) fn caption(first: &BigUint, generation: &BigUint) -> String {
    if is_short(first) || generation == first {
        brief(generation)
    } else {
        format!("+{}", brief(&(generation - first)))
    }
}
