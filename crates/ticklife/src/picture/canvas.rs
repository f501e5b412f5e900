//! A surface of pixels, each a place in the palette.

use std::ops::Range;

use noto_sans_mono_bitmap::{FontWeight, get_raster};

use super::palette::{ALIVE, ColourIndex, DEAD, PAGE, Palette, TINT};
use super::surface::{Polygon, Rect, STROKE, Surface, Text};
use super::{Raster, Viewport};
use crate::Pattern;

pub(super) struct Canvas<'a> {
    pub width: u16,
    pub height: u16,
    pub pixels: Vec<ColourIndex>,
    palette: &'a Palette,
    raster: Raster,
}

impl<'a> Canvas<'a> {
    pub fn new((width, height): (u16, u16), palette: &'a Palette) -> Self {
        let pixels = vec![PAGE; usize::from(width) * usize::from(height)];
        Self { width, height, pixels, palette, raster: Raster::default() }
    }

    fn pixel(&mut self, x: i32, y: i32) -> Option<&mut ColourIndex> {
        let is_inside = (0..self.width.into()).contains(&x) && (0..self.height.into()).contains(&y);
        is_inside.then(|| &mut self.pixels[y as usize * usize::from(self.width) + x as usize])
    }

    /// Colours each pixel by how much of it the stroke covers, but never makes one fainter.
    fn stroke(&mut self, (x0, y0): (f32, f32), (x1, y1): (f32, f32)) {
        let (dx, dy) = (x1 - x0, y1 - y0);
        let around = |a: f32, b: f32| (a.min(b) - STROKE) as i32..=(a.max(b) + STROKE) as i32;
        for (x, y) in around(y0, y1).flat_map(|y| around(x0, x1).map(move |x| (x, y))) {
            let (across, down) = (x as f32 + 0.5 - x0, y as f32 + 0.5 - y0);
            let along = ((across * dx + down * dy) / (dx * dx + dy * dy).max(f32::EPSILON)).clamp(0.0, 1.0);
            let cover = (STROKE / 2.0 + 0.5 - (across - along * dx).hypot(down - along * dy)).min(1.0);
            if let Some(pixel) = self.pixel(x, y).filter(|_| cover > 0.0) {
                *pixel = ((cover * f32::from(ALIVE)) as ColourIndex).max(if *pixel < PAGE { *pixel } else { DEAD });
            }
        }
    }
}

impl Surface for Canvas<'_> {
    fn fill(&mut self, colour: ColourIndex, rects: &[Rect]) {
        let whole = Rect::new(0, 0, self.width.into(), self.height.into());
        for rect in rects.iter().filter_map(|rect| rect.within(whole)) {
            for y in rect.top as usize..rect.bottom as usize {
                self.pixels[y * usize::from(self.width)..][rect.left as usize..rect.right as usize].fill(colour);
            }
        }
    }

    fn cells(&mut self, (left, top): (i32, i32), pattern: &Pattern, viewport: &Viewport) {
        let colours = self.colours_of(pattern, viewport);
        let lines = self.pixels.chunks_mut(self.width.into()).skip(top as usize);
        for (line, colours) in lines.zip(colours.chunks(viewport.width.into())) {
            for (pixel, &colour) in line[left as usize..].iter_mut().zip(colours) {
                *pixel = if colour == DEAD { *pixel } else { colour };
            }
        }
    }

    fn colours_of(&mut self, pattern: &Pattern, viewport: &Viewport) -> Vec<ColourIndex> {
        self.palette.draw(&mut self.raster, pattern, viewport)
    }

    /// A shape has the pixels whose middles it covers. Its line is those with another shape to the right or below.
    fn polygons(
        &mut self,
        frame: Rect,
        fill: ColourIndex,
        line: Option<ColourIndex>,
        shapes: &mut dyn Iterator<Item = Polygon>,
    ) {
        for shape in shapes {
            let (top, bottom) =
                shape.iter().fold((i32::MAX, 0), |(top, bottom), &(_, y)| (top.min(y as i32), bottom.max(y as i32)));
            for y in top.max(frame.top)..frame.bottom.min(bottom + 1) {
                let (span, below) = (span_of(&shape, y), span_of(&shape, y + 1));
                for x in span.start.max(frame.left)..span.end.min(frame.right) {
                    let colour = line.filter(|_| x + 1 == span.end || !below.contains(&x)).unwrap_or(fill);
                    self.pixel(x, y).into_iter().for_each(|pixel| *pixel = colour);
                }
            }
        }
    }

    fn text(&mut self, (left, top): (i32, i32), text: &Text) {
        let glyph = |character| get_raster(character, FontWeight::Regular, text.size);
        for (character, left) in text.words.chars().zip((left..).step_by(text.pitch() as usize)) {
            let Some(glyph) = glyph(character).or_else(|| glyph('?')) else { continue };
            for (row, y) in glyph.rows().zip(top..) {
                for (&cover, x) in row.iter().zip(left..).filter(|pixel| *pixel.0 != 0) {
                    if let Some(pixel) = self.pixel(x, y) {
                        *pixel = PAGE + (u32::from(text.colour - PAGE) * u32::from(cover)).div_ceil(255) as ColourIndex;
                    }
                }
            }
        }
    }

    fn curve(&mut self, points: &[(f32, f32)], floor: i32) {
        let segments = || points.iter().copied().zip(points.iter().copied().skip(1));
        for ((x0, y0), (x1, y1)) in segments() {
            for x in x0.round() as i32..x1.round() as i32 {
                let top = y0 + (y1 - y0) * ((x as f32 + 0.5 - x0) / (x1 - x0)).clamp(0.0, 1.0);
                for y in top as i32..floor {
                    if let Some(pixel) = self.pixel(x, y) {
                        *pixel = TINT + if *pixel < PAGE { *pixel } else { DEAD };
                    }
                }
            }
        }
        segments().for_each(|(from, to)| self.stroke(from, to));
    }
}

/// The pixels of a row whose middles a shape covers.
fn span_of(shape: &Polygon, row: i32) -> Range<i32> {
    // Just off the middle, so that rounding cannot give a pixel on an edge to both of its shapes, or to neither.
    let (level, nudge) = (f64::from(row) + 0.500_123, 0.000_371);
    let sides = shape.iter().zip(shape.iter().cycle().skip(1)).filter(|(from, to)| (from.1 < level) != (to.1 < level));
    let crossings =
        sides.map(|(&(x0, y0), &(x1, y1))| (x0 + (x1 - x0) * (level - y0) / (y1 - y0) + nudge).round() as i32);
    crossings
        .fold(None, |span: Option<Range<i32>>, x| Some(span.map_or(x..x, |span| span.start.min(x)..span.end.max(x))))
        .unwrap_or(0..0)
}
