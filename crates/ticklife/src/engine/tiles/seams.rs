//! Grids whose edges are shifted or twisted.
//!
//! What lies beyond such an edge is known for one cell only, and does not line up with the tiles. So the tiles are laid
//! as within dead edges, a visit is one generation long, and the tiles along an edge fetch those cells one by one.

use super::map::TileMap;
use super::tile::{HALO, SIDE, TileCells, TileId};
use crate::Topology;

/// Each cell that touches a tile from beyond an edge: its column and row in the tile's window, and which cell it shows.
pub(super) fn across(map: &TileMap, grid: Topology, tile: TileId) -> impl Iterator<Item = ([usize; 2], (i64, i64))> {
    let [width, height] = [grid.width, grid.height].map(|side| i64::from(side.unwrap_or(0)));
    let (left, top) = (map.places[tile as usize].0 * SIDE, map.places[tile as usize].1 * SIDE);
    let (columns, rows) = (left - 1..width.min(left + SIDE) + 1, top - 1..height.min(top + SIDE) + 1);
    let beyond = |places: &std::ops::Range<i64>, side: i64| [-1, side].map(|at| places.contains(&at).then_some(at));
    let (sides, ends) = (beyond(&columns, width).into_iter().flatten(), beyond(&rows, height).into_iter().flatten());
    let sides = sides.flat_map(move |x| rows.clone().map(move |y| (x, y)));
    let ends = ends.flat_map(move |y| columns.clone().map(move |x| (x, y)));
    let placed = move |(x, y)| Some(([x - left + HALO, y - top + HALO].map(|at| at as usize), grid.source(x, y)?));
    sides.chain(ends).filter_map(placed)
}

/// The column and row of the tile that holds a cell.
pub(super) fn place_of((x, y): (i64, i64)) -> (i64, i64) {
    (x / SIDE, y / SIDE)
}

/// Adds those cells to each of a tile's `windows`. `cells` has as many blocks for each tile.
pub(super) fn add_cells_across(
    map: &TileMap,
    grid: Topology,
    tile: TileId,
    cells: &[TileCells],
    windows: &mut [TileCells],
) {
    let mut latest = (map.places[tile as usize], tile);
    for ([column, row], (x, y)) in across(map, grid, tile) {
        if latest.0 != place_of((x, y)) {
            latest = (place_of((x, y)), map.find(place_of((x, y))));
        }
        let blocks = &cells[latest.1 as usize * windows.len()..];
        for (window, block) in windows.iter_mut().zip(blocks) {
            *window.row_mut(row) |= (block.row((y % SIDE + HALO) as usize) >> (x % SIDE + HALO) & 1) << column;
        }
    }
}
