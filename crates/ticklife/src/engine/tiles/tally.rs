//! The population and the bounds of the tiles, at a cost that follows what has changed since they were last asked for.

use fearless_simd::Simd;

use super::map::TileMap;
use super::tile::{HALO, TileCells, TileId, TileSet};
use crate::kernel::window::Window;
use crate::orbit::Cell;

/// How many cells are alive, and where.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub population: u64,
    /// The left, top, right and bottom. With no cells, they are as far inside out as can be.
    pub sides: [i64; 4],
}

impl Extent {
    pub const EMPTY: Self = Self { population: 0, sides: [i64::MAX, i64::MAX, i64::MIN, i64::MIN] };

    pub fn of_cell(Cell { x, y, .. }: Cell) -> Self {
        Self { population: 1, sides: [x, y, x, y] }
    }

    /// That of these cells and others together.
    #[inline(always)]
    pub fn with(self, other: Self) -> Self {
        let ([left, top, right, bottom], [l, t, r, b]) = (self.sides, other.sides);
        let sides = [left.min(l), top.min(t), right.max(r), bottom.max(b)];
        Self { population: self.population + other.population, sides }
    }

    /// That of the cells of a tile that no later tile holds too.
    #[inline(always)]
    fn of_tile<S: Simd>(simd: S, map: &TileMap, tile: TileId, cells: &TileCells) -> Self {
        let ((column, row), mut window) = (map.places[tile as usize], cells.window(simd));
        if !map.is_regular(tile) {
            let own = [map.columns.own_cells(column), map.rows.own_cells(row)];
            window = window.intersection(Window::rectangle(simd, own.map(|cells| ((1 << cells) - 1) << HALO)));
        }
        let (rows, [a, b, c, d]) = (window.live_rows(), window.0);
        if rows == 0 {
            return Self::EMPTY;
        }
        let columns = <[u32; 8]>::from(a | b | c | d).into_iter().fold(0, |columns, lane| columns | lane);
        let (left, top) = (map.columns.start(column) - HALO, map.rows.start(row) - HALO);
        let (first, last) = (|bits: u32| i64::from(bits.trailing_zeros()), |bits: u32| i64::from((bits | 1).ilog2()));
        let sides = [left + first(columns), top + first(rows), left + last(columns), top + last(rows)];
        Self { population: TileCells::of(window).population().into(), sides }
    }
}

/// The extents in one of the engine's two arrays of cells.
pub(super) struct Tally {
    tiles: Vec<Extent>,
    total: Extent,
    /// A bit for each tile that may have changed since it was measured.
    stale: Vec<u64>,
}

impl Tally {
    pub fn new(map: &TileMap) -> Self {
        Self { tiles: Vec::new(), total: Extent::EMPTY, stale: map.present.clone() }
    }

    pub fn mark_stale(&mut self, map: &TileMap, groups: &[TileSet]) {
        self.stale.resize(map.present.len(), 0);
        groups.iter().for_each(|group| self.stale[group.word as usize] |= group.bits);
    }

    /// `cells` has so many `blocks` for each tile, the live cells first.
    #[inline(always)]
    pub fn total<S: Simd>(&mut self, simd: S, map: &TileMap, cells: &[TileCells], blocks: usize) -> Extent {
        self.tiles.resize(map.links.len(), Extent::EMPTY);
        let (sides, mut changed) = (self.total.sides, Extent::EMPTY);
        let mut was_outermost = [false; 4];
        for (bits, word) in self.stale.iter_mut().zip(0..) {
            for tile in (TileSet { word, bits: std::mem::take(bits) }).tiles() {
                let new = Extent::of_tile(simd, map, tile, &cells[tile as usize * blocks]);
                let old = std::mem::replace(&mut self.tiles[tile as usize], new);
                (0..4).for_each(|side| was_outermost[side] |= old.sides[side] == sides[side]);
                (changed, self.total.population) = (changed.with(new), self.total.population - old.population);
            }
        }
        self.total = self.total.with(changed);
        // Where the cells have drawn back from a side, any tile may be the outermost.
        if (0..4).any(|side| was_outermost[side] && changed.sides[side] != self.total.sides[side]) {
            self.total = self.tiles.iter().copied().fold(Extent::EMPTY, Extent::with);
        }
        self.total
    }
}
