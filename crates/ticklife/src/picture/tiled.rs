//! Drawing cells as hexagons or triangles.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::palette::{DEAD, EDGE, GRID};
use super::surface::{Polygon, Rect, Surface};
use super::{Viewport, Zoom};
use crate::{Bounds, Pattern, Tiling, Topology};

/// Smaller cells are drawn as squares, since their shapes would not show.
pub(super) const SMALLEST_SHAPED: u16 = 4;

/// The room that the cells of a region take, counted in the distance between two columns.
pub(super) fn room_for(region: &Bounds, tiling: Tiling) -> Bounds {
    let scaled = |cells: BigUint, by: f64| (cells * (by * 1024.0).ceil() as u32 + 1023u32) >> 10u8;
    if tiling == Tiling::Squares {
        return region.clone();
    }
    let width = region.width() + scaled(region.height(), tiling.slant()) + 1u8;
    Bounds::new(
        1u8.into(),
        1u8.into(),
        width,
        scaled(region.height() + u8::from(tiling == Tiling::Hexagons), tiling.row_height()),
    )
}

/// A panel whose middle is that of a region.
pub(super) struct TiledPanel<'a> {
    pub tiling: Tiling,
    pub topology: &'a Topology,
    pub region: &'a Bounds,
    pub area: Rect,
    /// The pixels between two columns.
    pub cell: u16,
    pub has_lines: bool,
}

impl TiledPanel<'_> {
    /// `offset` moves the view by parts of a column and of a row.
    pub fn draw(&self, surface: &mut dyn Surface, pattern: &Pattern, offset: [f64; 2]) {
        let Self { tiling, region, area, .. } = *self;
        let (across, down) = (f64::from(self.cell), f64::from(self.cell) * tiling.row_height());
        let [columns, rows] = [region.width(), region.height()].map(|cells| cells.to_f64().unwrap_or(0.0));
        let middle = [area.left + area.right, area.top + area.bottom].map(|sum| f64::from(sum) / 2.0);
        // Places count from the region's top left corner.
        let pixel = |x: f64, y: f64| {
            let (x, y) = (x - offset[0] - columns / 2.0, y - offset[1] - rows / 2.0);
            (middle[0] + (x - tiling.slant() * y) * across, middle[1] + y * down)
        };
        let half_height = f64::from(area.bottom - area.top) / 2.0 / down + 2.0;
        let half_width = f64::from(area.right - area.left) / 2.0 / across + tiling.slant() * half_height + 2.0;
        let [left, top, right, bottom] = [
            columns / 2.0 - half_width,
            rows / 2.0 - half_height,
            columns / 2.0 + half_width,
            rows / 2.0 + half_height,
        ];
        let in_view =
            Bounds::new(left as i64, top as i64, right as i64, bottom as i64).translate(&region.left, &region.top);
        let Some(shown) = self.topology.clip(&in_view) else { return };

        let place = |at: &BigInt, first: &BigInt| (at - first).to_f64().unwrap_or(0.0);
        let (left, top) = (place(&shown.left, &region.left), place(&shown.top, &region.top));
        let [width, height] = [shown.width(), shown.height()].map(|cells| cells.to_u16().unwrap_or(u16::MAX));
        let is_odd = usize::from((&shown.left + &shown.top).bit(0));
        let shape = |index: usize, grown: f64| -> Polygon {
            let (x, y) = (index % usize::from(width), index / usize::from(width));
            let corner =
                |&[dx, dy]: &[f64; 2]| pixel(left + x as f64 + 0.5 + grown * dx, top + y as f64 + 0.5 + grown * dy);
            tiling.corners((is_odd + x + y) % 2 == 1).iter().map(corner).collect()
        };
        let (width, count) = (usize::from(width), usize::from(width) * usize::from(height));
        if self.topology.is_plane() {
            surface.fill(DEAD, &[area]);
        } else {
            // The outermost cells, a little larger, show from under the others as the board's edge.
            let is_outermost = |index: &usize| !(width..count - width).contains(index) || (index + 1) % width < 2;
            surface.polygons(
                area,
                EDGE,
                None,
                &mut (0..count).filter(is_outermost).map(|index| shape(index, 1.0 + 4.0 / across)),
            );
        }
        let viewport = Viewport {
            left: shown.left.clone(),
            top: shown.top.clone(),
            width: width as u16,
            height,
            zoom: Zoom::In(1),
        };
        let colours = surface.colours_of(pattern, &viewport);
        let mut drawn = Vec::from_iter(
            (0..count).filter(|&index| colours[index] != DEAD || self.has_lines || !self.topology.is_plane()),
        );
        drawn.sort_by_key(|&index| colours[index]);
        for alike in drawn.chunk_by(|&one, &other| colours[one] == colours[other]) {
            let mut shapes = alike.iter().map(|&index| shape(index, 1.0));
            surface.polygons(area, colours[alike[0]], self.has_lines.then_some(GRID), &mut shapes);
        }
    }
}
