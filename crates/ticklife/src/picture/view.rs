//! Framing the cells, and drawing a panel of them with its grid lines and the board's edge.

use num_bigint::{BigInt, BigUint};
use num_traits::{Euclid, ToPrimitive};

use super::error::require;
use super::numbers::brief;
use super::palette::{DEAD, EDGE, GRID};
use super::schedule::Schedule;
use super::sheet::{self, Sheet};
use super::surface::{Rect, Surface};
use super::tiled::{self, TiledPanel};
use super::{Error, Format, Layout, Options, Viewport, Zoom};
use crate::geometry::Joins;
use crate::{Bounds, Pattern, Tiling, Topology};

const LONGEST_SIDE: u16 = 16_384;
const MOST_PIXELS: u64 = 1 << 26;
const MOST_ANIMATED_PIXELS: u64 = 1 << 34;
/// The most squares that an SVG may have to describe: cells, or pixels if they are larger.
const MOST_SVG_SQUARES: u64 = 1 << 22;

const USUAL_FIT: (u32, u32) = (1200, 1200);
/// The dead cells around a pattern on the plane, or a fiftieth of its longer side if that is more.
const MARGIN: u8 = 2;
/// The pixels around a board, which hold its edge.
const SURROUND: u16 = 10;
const EDGE_WIDTH: i32 = 2;

/// A generation to draw, with its cells.
pub(super) type Frame = (BigUint, Pattern);

pub(super) struct View {
    region: Bounds,
    topology: Topology,
    tiling: Tiling,
    zoom: Zoom,
    has_lines: bool,
    /// To each side, and above and below.
    surround: (u16, u16),
    /// The size of a panel, with its surround.
    panel: (u16, u16),
    sheet: Option<Sheet>,
    /// The size of the whole picture.
    pub size: (u16, u16),
}

impl View {
    /// Frames the live cells of all the generations. On a sheet their captions are up to `caption` pixels wide.
    pub fn new(
        options: &Options,
        topology: &Topology,
        tiling: Tiling,
        live: Option<&Bounds>,
        frames: usize,
        caption: i32,
    ) -> Result<Self, Error> {
        let region = options.region.clone().unwrap_or_else(|| {
            let live = live.cloned().unwrap_or_else(|| Bounds::new(0, 0, 0, 0));
            let margin = BigInt::from(live.width().max(live.height()) / 50u8).max(MARGIN.into());
            let (left, top) = (live.left - &margin, live.top - &margin);
            topology.spanning(&Bounds { left, top, right: live.right + &margin, bottom: live.bottom + margin })
        });
        let surround = |side: Option<u32>| if options.region.is_none() && side.is_some() { SURROUND } else { 0 };
        let surround = (surround(topology.width()), surround(topology.height()));
        let (fit, covered) = (options.fit.unwrap_or(USUAL_FIT), tiled::room_for(&region, tiling));
        let sheet = (options.layout == Layout::Sheet).then(|| Sheet::new(options, &covered, frames, caption, fit));
        let room = sheet.as_ref().map_or(fit, |sheet| sheet.room_for_panel(fit));

        let zoom = options.zoom.unwrap_or_else(|| {
            // One pixel is for the grid line that closes the last cell.
            let fitting = |spare: u32| {
                let inner =
                    |side: u32, surround: u16| side.saturating_sub(2 * u32::from(surround) + spare).max(1) as u16;
                Zoom::fitting(&covered, inner(room.0, surround.0), inner(room.1, surround.1))
            };
            match fitting(0) {
                zoom if !has_lines(options, zoom) => zoom,
                _ if options.fit.is_some() => fitting(1),
                _ => Zoom::In(fitting(1).cell().min(comfortable_cell(&covered, sheet.is_some()))),
            }
        });
        if tiling != Tiling::Squares && zoom.cell() < tiled::SMALLEST_SHAPED {
            return Self::new(options, topology, Tiling::Squares, live, frames, caption);
        }
        let has_lines = has_lines(options, zoom);
        let [width, height] =
            [covered.width(), covered.height()].map(|cells| zoom.length_of(cells) + u8::from(has_lines));
        let panel = check_size(&(width + 2 * surround.0), &(height + 2 * surround.1))?;
        let size = match sheet.as_ref().map(|sheet| sheet.size(panel)) {
            Some((width, height)) => check_size(&width.into(), &height.into())?,
            None => panel,
        };

        let pixels = frames as u64 * u64::from(panel.0) * u64::from(panel.1);
        let (amount, limit, what) = match options.format {
            Format::Svg => (pixels / u64::from(zoom.cell()).pow(2), MOST_SVG_SQUARES, "squares in an SVG"),
            _ => (pixels, MOST_ANIMATED_PIXELS, "pixels in all the frames"),
        };
        require(amount <= limit, || {
            format!("{} {what} are past the limit of {}", brief(&amount.into()), brief(&limit.into()))
        })?;
        Ok(Self { region, topology: *topology, tiling, zoom, has_lines, surround, panel, sheet, size })
    }

    /// Roughly the most memory that it takes to draw and encode so many frames.
    pub fn drawing_bytes(&self, options: &Options, frames: usize) -> u128 {
        let pixels = |(width, height): (u16, u16)| u128::from(width) * u128::from(height);
        match options.format {
            // A shape's outline is far longer than a share of a run of squares.
            Format::Svg => {
                let squares = frames as u128 * pixels(self.panel) / u128::from(self.zoom.cell()).pow(2);
                squares * if self.tiling == Tiling::Squares { 32 } else { 160 }
            }
            Format::Png => 4 * pixels(self.size),
            _ => 7 * pixels(self.size),
        }
    }

    /// Draws all the frames of a sheet, or one frame of any other picture.
    pub fn draw(&self, surface: &mut dyn Surface, frames: &[Frame], schedule: &Schedule) {
        for (index, (generation, pattern)) in frames.iter().enumerate() {
            let panel = match &self.sheet {
                Some(sheet) => {
                    let caption = sheet::caption(&schedule.start, generation);
                    sheet.place(surface, index, self.panel, &caption, self.topology.is_plane())
                }
                None => Rect::new(0, 0, self.panel.0.into(), self.panel.1.into()),
            };
            self.draw_panel(surface, panel, pattern, schedule.shift(generation, self.zoom.cell()));
        }
    }

    /// Draws the cells with the view moved by `dx` and `dy` pixels.
    fn draw_panel(&self, surface: &mut dyn Surface, panel: Rect, pattern: &Pattern, [dx, dy]: [BigInt; 2]) {
        let (zoom, cell) = (self.zoom, i32::from(self.zoom.cell()));
        // The first cell, and the pixels of it that are out of view.
        let start = |first: &BigInt, by: BigInt| {
            let (cells, pixels) = by.div_rem_euclid(&cell.into());
            (first + cells, pixels.to_i32().unwrap_or(0))
        };
        let ((column, hidden_x), (row, hidden_y)) = (start(&self.region.left, dx), start(&self.region.top, dy));
        if self.tiling != Tiling::Squares {
            let region = &self.region.translate(&(column - &self.region.left), &(row - &self.region.top));
            let Self { tiling, ref topology, has_lines, .. } = *self;
            let offset = [hidden_x, hidden_y].map(|pixels| f64::from(pixels) / f64::from(cell));
            return TiledPanel { tiling, topology, region, area: panel, cell: zoom.cell(), has_lines }
                .draw(surface, pattern, offset);
        }
        let (width, height) = (self.panel.0 - 2 * self.surround.0, self.panel.1 - 2 * self.surround.1);
        let (left, top) = (panel.left + i32::from(self.surround.0), panel.top + i32::from(self.surround.1));
        let inner = Rect::new(left, top, width.into(), height.into());
        let (x0, y0) = (inner.left - hidden_x, inner.top - hidden_y);

        // Anywhere well outside the picture will do for a side that is far away, or that the grid does not have.
        let far = BigInt::from(2 * LONGEST_SIDE);
        let ends = |side: Option<u32>, first: &BigInt, last: &BigInt, origin: &BigInt| {
            let end = -zoom.pixel_of(&(origin - last - 1u8)) + u8::from(self.has_lines);
            let ends = if side.is_some() { [zoom.pixel_of(&(first - origin)), end] } else { [-&far, far.clone()] };
            ends.map(|pixel| pixel.clamp(-&far, far.clone()).to_i32().unwrap_or(0))
        };
        let grid = self.topology.spanning(&self.region);
        let [left, right] = ends(self.topology.width(), &grid.left, &grid.right, &column).map(|x| x0 + x);
        let [top, bottom] = ends(self.topology.height(), &grid.top, &grid.bottom, &row).map(|y| y0 + y);
        let board = Rect { left, top, right, bottom };

        if let Some(shown) = board.within(inner) {
            surface.fill(DEAD, &[shown]);
            let viewport = Viewport { left: hidden_x.into(), top: hidden_y.into(), width, height, zoom };
            surface.cells((inner.left, inner.top), &pattern.translate(-column, -row), &viewport);
            if self.has_lines {
                let columns = (x0..shown.right).step_by(cell as usize).map(|x| Rect { left: x, right: x + 1, ..shown });
                let rows = (y0..shown.bottom).step_by(cell as usize).map(|y| Rect { top: y, bottom: y + 1, ..shown });
                surface.fill(GRID, &clipped(columns.chain(rows), shown));
            }
        }
        surface.fill(EDGE, &clipped(edge(board, self.topology.joins != Joins::None), panel));
    }
}

fn clipped(rects: impl Iterator<Item = Rect>, frame: Rect) -> Vec<Rect> {
    rects.filter_map(|rect| rect.within(frame)).collect()
}

/// The line around a board, which is dashed where cells pass through it.
fn edge(board: Rect, is_dashed: bool) -> impl Iterator<Item = Rect> {
    let outer = board.grown(EDGE_WIDTH);
    let dashes = move |from: i32, to: i32| {
        // Dashes and gaps of about five pixels, with a dash in each corner.
        let (length, parts) = (i64::from(to - from), if is_dashed { i64::from((to - from) / 5) | 1 } else { 1 });
        let place = move |part: i64| from + (length * part / parts) as i32;
        (0..parts).step_by(2).map(move |part| (place(part), place(part + 1)))
    };
    let across = dashes(outer.left, outer.right)
        .flat_map(move |(left, right)| [outer.top, board.bottom].map(|y| Rect::new(left, y, right - left, EDGE_WIDTH)));
    let down = dashes(outer.top, outer.bottom)
        .flat_map(move |(top, bottom)| [outer.left, board.right].map(|x| Rect::new(x, top, EDGE_WIDTH, bottom - top)));
    across.chain(down)
}

fn has_lines(options: &Options, zoom: Zoom) -> bool {
    zoom.cell() >= 3 && options.grid_lines.unwrap_or(zoom.cell() >= 6)
}

/// The largest cell that is chosen unasked: large for a glider, and smaller for a gun.
fn comfortable_cell(region: &Bounds, is_sheet: bool) -> u16 {
    let cells = region.width().max(region.height()).to_u16().unwrap_or(u16::MAX);
    if is_sheet { (160 / cells).clamp(12, 24) } else { (640 / cells).clamp(12, 32) }
}

/// Refuses a picture of this size if it is past the limits.
pub(super) fn check_size(width: &BigInt, height: &BigInt) -> Result<(u16, u16), Error> {
    let side = |pixels: &BigInt| pixels.to_u16().filter(|pixels| (1..=LONGEST_SIDE).contains(pixels));
    let size = side(width).zip(side(height)).filter(|size| u64::from(size.0) * u64::from(size.1) <= MOST_PIXELS);
    size.ok_or_else(|| {
        let [width, height] = [width, height].map(|side| brief(side.magnitude()));
        let [side, all] = [LONGEST_SIDE.into(), MOST_PIXELS].map(|limit| brief(&limit.into()));
        Error::Refused(format!(
            "a picture of {width} by {height} pixels is past the limit of {side} a side and {all} in all"
        ))
    })
}
