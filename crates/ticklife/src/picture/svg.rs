//! A surface that is SVG text.

use std::collections::BTreeMap;

use super::palette::{ALIVE, ColourIndex, DEAD, PAGE, Palette, TINT};
use super::surface::{Polygon, Rect, STROKE, Surface, Text};
use super::{Raster, Viewport, Zoom};
use crate::Pattern;

/// XML parsers refuse very long attributes.
const SHAPES_A_PATH: usize = 4096;

pub(super) struct Svg<'a> {
    text: String,
    palette: &'a Palette,
}

impl<'a> Svg<'a> {
    pub fn new((width, height): (u16, u16), palette: &'a Palette, title: Option<&str>) -> Self {
        let mut svg = Self { text: String::new(), palette };
        let size = format!(r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}""#);
        let style = r#"shape-rendering="crispEdges" font-family="'Noto Sans Mono', 'DejaVu Sans Mono', monospace""#;
        svg.line(format!(r#"<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>"#));
        if let Some(title) = title {
            svg.line(format!("<title>{}</title>", escaped(title)));
        }
        svg.fill(PAGE, &[Rect::new(0, 0, width.into(), height.into())]);
        svg
    }

    pub fn finish(self) -> String {
        self.text + "</svg>\n"
    }

    fn line(&mut self, line: String) {
        self.text.extend([&line, "\n"]);
    }

    fn css(&self, colour: ColourIndex) -> String {
        let [red, green, blue] = self.palette.colours[usize::from(colour)];
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

impl Surface for Svg<'_> {
    fn fill(&mut self, colour: ColourIndex, rects: &[Rect]) {
        let outline = |rect: &Rect| {
            let (width, height) = (rect.right - rect.left, rect.bottom - rect.top);
            format!("M{} {}h{width}v{height}h-{width}z", rect.left, rect.top)
        };
        for rects in rects.chunks(SHAPES_A_PATH) {
            let path = String::from_iter(rects.iter().map(outline));
            self.line(format!(r#"<path fill="{}" d="{path}"/>"#, self.css(colour)));
        }
    }

    /// The viewport must begin on a whole cell.
    fn cells(&mut self, (x, y): (i32, i32), pattern: &Pattern, viewport: &Viewport) {
        let cell = viewport.zoom.cell();
        let (left, top, zoom) = (&viewport.left / cell, &viewport.top / cell, Zoom::Out(viewport.zoom.level() as u32));
        let small = Viewport { left, top, width: viewport.width / cell, height: viewport.height / cell, zoom };
        let mut runs: BTreeMap<ColourIndex, Vec<Rect>> = BTreeMap::new();
        let pixels = self.colours_of(pattern, &small);
        for (colours, y) in pixels.chunks(small.width.into()).zip(0..) {
            let mut x = 0;
            for run in colours.chunk_by(ColourIndex::eq) {
                if run[0] != DEAD {
                    runs.entry(run[0]).or_default().push(Rect::new(x, y, run.len() as i32, 1));
                }
                x += run.len() as i32;
            }
        }
        self.line(format!(r#"<g class="cells" transform="translate({x} {y}) scale({cell})">"#));
        runs.into_iter().for_each(|(colour, rects)| self.fill(colour, &rects));
        self.line("</g>".into());
    }

    fn colours_of(&mut self, pattern: &Pattern, viewport: &Viewport) -> Vec<ColourIndex> {
        self.palette.draw(&mut Raster::default(), pattern, viewport)
    }

    fn polygons(
        &mut self,
        frame: Rect,
        fill: ColourIndex,
        line: Option<ColourIndex>,
        shapes: &mut dyn Iterator<Item = Polygon>,
    ) {
        let Rect { left, top, right, bottom } = frame;
        let (width, height, fill, stroke) =
            (right - left, bottom - top, self.css(fill), self.css(line.unwrap_or(fill)));
        let place = format!(
            r#"x="{left}" y="{top}" width="{width}" height="{height}" viewBox="{left} {top} {width} {height}""#
        );
        // An inner picture cuts off what lies outside it.
        self.line(format!(
            r#"<svg {place} shape-rendering="auto" fill="{fill}" stroke="{stroke}" stroke-linejoin="round">"#
        ));
        let outline = |shape: Polygon| {
            format!("M{}z", Vec::from_iter(shape.iter().map(|(x, y)| format!("{x:.1} {y:.1}"))).join(" "))
        };
        while let path = String::from_iter(shapes.take(SHAPES_A_PATH).map(outline))
            && !path.is_empty()
        {
            self.line(format!(r#"<path d="{path}"/>"#));
        }
        self.line("</svg>".into());
    }

    fn text(&mut self, (left, top): (i32, i32), text: &Text) {
        // Monospaced characters are 0.6 of the font's size wide.
        let (size, baseline) = (text.pitch() as f32 / 0.6, top + text.size.val() as i32 * 3 / 4);
        let (colour, words) = (self.css(text.colour), escaped(text.words));
        self.line(format!(r#"<text x="{left}" y="{baseline}" font-size="{size:.1}" fill="{colour}">{words}</text>"#));
    }

    fn curve(&mut self, points: &[(f32, f32)], floor: i32) {
        let (Some((first, _)), Some((last, _))) = (points.first(), points.last()) else { return };
        let points = Vec::from_iter(points.iter().map(|(x, y)| format!("{x:.2},{y:.2}"))).join(" ");
        let (colour, opacity) = (self.css(ALIVE), f32::from(TINT) / f32::from(ALIVE));
        self.line(format!(r#"<g shape-rendering="auto" fill="{colour}" fill-opacity="{opacity:.3}">"#));
        self.line(format!(r#"<polygon points="{first:.2},{floor} {points} {last:.2},{floor}"/>"#));
        let stroke =
            format!(r#"stroke="{colour}" stroke-width="{STROKE}" stroke-linejoin="round" stroke-linecap="round""#);
        self.line(format!(r#"<polyline fill="none" {stroke} points="{points}"/>"#));
        self.line("</g>".into());
    }
}

/// Text that can be nothing but text. Characters that XML cannot hold at all are replaced.
fn escaped(text: &str) -> String {
    let is_barred = |character: char| character.is_control() || matches!(character, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(is_barred, "\u{fffd}")
}
