//! Writing a pattern's cells into the tiles, and reading them out.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::map::TileMap;
use super::tile::{HALO, INTERIOR, SIDE, TileId};
use super::{TILE_BYTES, Tiles, escape};
use crate::engine::Engine;
use crate::pattern::{Builder, Leaf};
use crate::{Bounds, Error, Pattern, memory};

impl Tiles {
    /// Replaces each word of a layer that `cells` reach with `combine` of it and them.
    pub(super) fn write(
        &mut self,
        layer: usize,
        cells: &Pattern,
        combine: impl Fn(u32, u32) -> u32,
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
        let layer = |layer: usize| {
            let mut builder = Builder::default();
            for tile in self.live_tiles().filter(|&tile| is_wanted(self.map.places[tile as usize])) {
                self.own_rows(tile, layer).for_each(|(x, y, bits)| builder.add_bits(x, y, bits));
            }
            if layer == 0 && are_ships_near {
                let cells = self.ships.iter().flat_map(|ship| ship.orbit.cells(self.time()));
                cells.for_each(|cell| builder.add_bits(cell.x, cell.y, 1));
            }
            builder.finish()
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
