//! What a picture is drawn on, so that each layout is written once for pixels and for SVG.

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster_width};

use super::Viewport;
use super::palette::{ColourIndex, HEADING, LABEL};
use crate::Pattern;

/// Pixels from `left` and `top` up to, but without, `right` and `bottom`.
#[derive(Debug, Clone, Copy)]
pub(super) struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    pub fn new(left: i32, top: i32, width: i32, height: i32) -> Self {
        Self { left, top, right: left + width, bottom: top + height }
    }

    pub fn grown(self, by: i32) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    /// The part inside `other`, if there is any.
    pub fn within(self, other: Self) -> Option<Self> {
        let (left, top) = (self.left.max(other.left), self.top.max(other.top));
        let (right, bottom) = (self.right.min(other.right), self.bottom.min(other.bottom));
        (left < right && top < bottom).then_some(Self { left, top, right, bottom })
    }
}

/// A line of text in a monospaced font.
pub(super) struct Text<'a> {
    pub words: &'a str,
    pub size: RasterHeight,
    pub colour: ColourIndex,
}

impl<'a> Text<'a> {
    pub fn label(words: &'a str) -> Self {
        Self { words, size: RasterHeight::Size16, colour: LABEL }
    }

    pub fn heading(words: &'a str) -> Self {
        Self { words, size: RasterHeight::Size20, colour: HEADING }
    }

    /// The width of a character.
    pub fn pitch(&self) -> i32 {
        get_raster_width(FontWeight::Regular, self.size) as i32
    }

    pub fn width(&self) -> i32 {
        self.pitch() * self.words.chars().count() as i32
    }
}

/// The corners of a convex shape, in pixels.
pub(super) type Polygon = Vec<(f64, f64)>;

/// It begins filled with the page's colour.
pub(super) trait Surface {
    fn fill(&mut self, colour: ColourIndex, rects: &[Rect]);

    /// The live cells that `viewport` shows, with its top left pixel at `at`.
    fn cells(&mut self, at: (i32, i32), pattern: &Pattern, viewport: &Viewport);

    /// The colour of each pixel that `viewport` shows.
    fn colours_of(&mut self, pattern: &Pattern, viewport: &Viewport) -> Vec<ColourIndex>;

    /// The parts of some shapes that lie in `frame`, perhaps with a line one pixel wide between those that touch.
    fn polygons(
        &mut self,
        frame: Rect,
        fill: ColourIndex,
        line: Option<ColourIndex>,
        shapes: &mut dyn Iterator<Item = Polygon>,
    );

    /// Text on the page, with its top left corner at `at`.
    fn text(&mut self, at: (i32, i32), text: &Text);

    /// A line through points that run from left to right, with the area down to `floor` tinted.
    fn curve(&mut self, points: &[(f32, f32)], floor: i32);
}

/// The thickness of a curve.
pub(super) const STROKE: f32 = 1.8;
