//! Writing a pattern's cells into the tiles, and reading them out.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::map::TileMap;
use super::tile::{HALO, INTERIOR, SIDE, TileId};
use super::{TILE_BYTES, Tiles, escape};
use crate::bitmap::{Bitmap, add_bits_at};
use crate::engine::Engine;
use crate::pattern::{Builder, Leaf};
use crate::stop_check::StopCheck;
use crate::{Bounds, Error, Pattern, memory};

/// More tiles than this are read into a bitmap if they lie close together. Hashing them would take long, and several
/// times the memory.
const MOST_TILES_HASHED: usize = if cfg!(test) { 40 } else { 30_000 };

/// The left, top, width and height around some rows of tiles, unless its bitmap would be large for so many tiles.
fn frame_to_fill(rows: impl Iterator<Item = (i64, i64, u64)>, tiles: usize) -> Option<(i64, i64, usize, usize)> {
    let spans = rows.map(|(x, y, _)| [x, y, x + SIDE, y + 1]);
    let [left, top, right, bottom] =
        spans.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])?;
    let (width, height) = (right.abs_diff(left), bottom.abs_diff(top));
    let is_filled = Bitmap::bytes_for(width, height) <= (tiles * TILE_BYTES / 2) as u128;
    is_filled.then_some((left, top, width as usize, height as usize))
}

impl Tiles {
    /// Replaces each word of a layer that `cells` reach with `combine` of it and them.
    pub(super) fn write(
        &mut self,
        layer: usize,
        cells: &Pattern,
        combine: impl Fn(u32, u32) -> u32,
        stop_check: &StopCheck,
    ) -> Result<(), Error> {
        // A leaf is four ninths of a tile.
        memory::check(u128::from(cells.leaf_count()) * (self.blocks * TILE_BYTES) as u128 * 4 / 9, self.setup.memory)?;
        let (columns, rows) = (self.map.columns, self.map.rows);
        for strip in cells.translate(-&self.left, -&self.top).strips()? {
            let covering_rows = Vec::from_iter(rows.covering(strip.top));
            for (left, leaf) in &strip.leaves {
                for (column, dx) in columns.covering(*left) {
                    for &(row, dy) in &covering_rows {
                        self.write_leaf((column, row), layer, leaf, (dx, dy), &combine);
                    }
                }
            }
            memory::check(self.bytes() as u128, self.setup.memory)?;
            // A small pattern is spared the look at the clock.
            if self.map.len() > 4096 {
                stop_check.check()?;
            }
        }
        Ok(())
    }

    /// Does that for one tile's part of a leaf, which starts (`dx`, `dy`) from it.
    fn write_leaf(
        &mut self,
        place: (i64, i64),
        layer: usize,
        leaf: &Leaf,
        (dx, dy): (i64, i64),
        combine: impl Fn(u32, u32) -> u32,
    ) {
        let shifted = |row: u16| ((u64::from(row) << (dx + HALO + 16)) >> 16) as u32 & INTERIOR;
        let rows = (-dy).max(0) as usize..Leaf::SIDE.min((SIDE - dy) as usize);
        if shifted(leaf.0[rows.clone()].iter().fold(0, |columns, row| columns | row)) != 0 {
            let tile = self.tile_at(place);
            let block = &mut self.cells[tile as usize * self.blocks + layer];
            for y in rows {
                let row = (y as i64 + dy + HALO) as usize;
                *block.row_mut(row) = combine(block.row(row), shifted(leaf.0[y]));
            }
        }
    }

    /// The x, y and bits of each row of a tile that has live cells, without those that a later tile holds too.
    pub(super) fn own_rows(&self, tile: TileId, layer: usize) -> impl Iterator<Item = (i64, i64, u64)> {
        let (TileMap { columns, rows, .. }, (column, row)) = (&self.map, self.map.places[tile as usize]);
        let (left, top, own) = (columns.start(column), rows.start(row), (1 << columns.own_cells(column)) - 1);
        let bits = move |y: i64| u64::from(self.blocks(tile)[layer].row((y + HALO) as usize) >> HALO) & own;
        (0..rows.own_cells(row)).map(move |y| (left, top + y, bits(y))).filter(|&(.., bits)| bits != 0)
    }

    /// The cells of the ships, and of the tiles whose column and row are wanted.
    pub(super) fn read(&self, is_wanted: impl Fn((i64, i64)) -> bool) -> Pattern {
        // A union would hash every tile again, so it is left for ships that are too far away to be listed.
        let are_ships_near = self.age.bits() <= escape::SIZE_BITS;
        let tiles = Vec::from_iter(self.live_tiles().filter(|&tile| is_wanted(self.map.places[tile as usize])));
        let ships = |layer: usize| self.ships.iter().filter(move |_| layer == 0 && are_ships_near);
        let rows = |layer: usize| {
            let of_ships = ships(layer).flat_map(|ship| ship.orbit.cells(self.time())).map(|cell| (cell.x, cell.y, 1));
            tiles.iter().flat_map(move |&tile| self.own_rows(tile, layer)).chain(of_ships)
        };
        let frame = (tiles.len() > MOST_TILES_HASHED).then(|| frame_to_fill(rows(0), tiles.len())).flatten();
        let layer = |layer: usize| {
            let Some((left, top, width, height)) = frame else {
                let mut builder = Builder::default();
                rows(layer).for_each(|(x, y, bits)| builder.add_bits(x, y, bits));
                return builder.finish();
            };
            let mut bitmap = Bitmap::new(width, height);
            rows(layer).for_each(|(x, y, bits)| add_bits_at(bitmap.row_mut((y - top) as usize), x - left, bits));
            Pattern::from_bitmap(bitmap, left, top)
        };
        let near = Pattern::from_layers((0..self.setup.layers).map(layer));
        let all = if are_ships_near { near } else { near.union(&self.ships.pattern(&self.age)) };
        all.translate(self.left.clone(), self.top.clone())
    }

    pub(super) fn read_around(&self, region: &Bounds) -> Pattern {
        let index = |at: BigInt| (at / SIDE).clamp(i64::MIN.into(), i64::MAX.into()).to_i64().unwrap_or(0);
        // A tile more on each side allows for rounding, and for the overlaps around a torus.
        let columns = index(&region.left - &self.left - SIDE)..=index(&region.right - &self.left + SIDE);
        let rows = index(&region.top - &self.top - SIDE)..=index(&region.bottom - &self.top + SIDE);
        self.read(|(column, row)| columns.contains(&column) && rows.contains(&row))
    }
}
