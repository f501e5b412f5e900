//! Moving lone [ships](super::ships) out of the tiles, and back when something gets in their way.

use num_traits::ToPrimitive;

use super::Tiles;
use super::map::MISSING;
use super::ships::ShipsByLane;
use super::tile::{HALO, SIDE, TileCells, TileId, TileSet};
use crate::bitmap::set_bits;
use crate::orbit::{Cell, Ship};

/// The most tiles that a ship and its wake take up, and the most cells that are tried as a ship.
const MOST_TILES: usize = 12;
const MOST_CELLS: u32 = 18;
/// Times are cut off here, by when every ship is far beyond any tile.
const LATEST: i64 = 1 << 62;
/// Ships leave only a pattern whose size has no more bits, which keeps the arithmetic on them within 64.
pub(super) const SIZE_BITS: u64 = 55;

impl Tiles {
    pub(super) fn time(&self) -> i64 {
        self.age.to_i64().unwrap_or(LATEST).min(LATEST)
    }

    /// Takes out each ship that has its tiles to itself and a clear path.
    pub(super) fn release_ships(&mut self) {
        let (time, mut released) = (self.time(), ShipsByLane::default());
        for tile in Vec::from_iter(self.awake.iter().flat_map(|group| group.tiles())) {
            if let Some((island, cells)) = self.small_island(tile)
                && let Some(ship) = self.catalogue.as_mut().and_then(|catalogue| catalogue.recognise(cells, time))
                && self.ships.admit(&ship, time)
                && released.admit(&ship, time)
            {
                for tile in island {
                    (self.cells[tile as usize], self.before[tile as usize]) = (TileCells::EMPTY, TileCells::EMPTY);
                    self.map.remove(tile);
                }
                released.add(ship);
            }
        }
        if released.len() == 0 {
            return;
        }
        self.tallies = Default::default();
        let present = &self.map.present;
        self.awake.iter_mut().for_each(|group| group.bits &= present[group.word as usize]);
        self.awake.retain(|group| group.bits != 0);
        for wake_list in &mut self.wake_list {
            wake_list.wanting.retain(|&(tile, _)| present[tile as usize / 64] >> (tile % 64) & 1 == 1);
        }
        let mut blocked = Vec::new();
        self.map.tiles().for_each(|tile| released.take_near(self.map.places[tile as usize], time, &mut blocked));
        released.into_ships().for_each(|ship| self.ships.add(ship));
        self.take_back(blocked);
    }

    /// All the tiles that are joined to this one and their live cells, if those are few enough for a ship.
    fn small_island(&self, first: TileId) -> Option<(Vec<TileId>, Vec<Cell>)> {
        if !(1..=MOST_CELLS).contains(&self.cells[first as usize].population()) {
            return None;
        }
        let (mut island, mut population) = (vec![first], 0);
        for index in 0.. {
            let Some(&tile) = island.get(index) else { break };
            population += self.cells[tile as usize].population();
            for near in self.map.links[tile as usize] {
                if near != MISSING && !island.contains(&near) {
                    island.push(near);
                }
            }
            if population > MOST_CELLS || island.len() > MOST_TILES {
                return None;
            }
        }
        let rows = island.iter().flat_map(|&tile| self.own_rows(tile, 0));
        let mut cells =
            Vec::from_iter(rows.flat_map(|(x, y, bits)| set_bits(bits).map(move |dx| Cell::new(x + dx as i64, y))));
        cells.sort_unstable();
        Some((island, cells))
    }

    /// Makes a tile if need be, and wakes it. Any ship that a new one is in the way of goes to `blocked`.
    pub(super) fn wake_at(&mut self, place: (i64, i64), blocked: &mut Vec<Ship>) {
        let before = self.map.len();
        let tile = self.tile_at(place);
        self.awake.push(TileSet { word: tile / 64, bits: 1 << (tile % 64) });
        if self.map.len() > before && self.ships.len() > 0 {
            self.ships.take_near(place, self.time(), blocked);
        }
    }

    /// Puts ships back in tiles, which may be in the way of others in turn.
    pub(super) fn take_back(&mut self, mut blocked: Vec<Ship>) {
        while let Some(ship) = blocked.pop() {
            // Their tiles have no true past to fall asleep on.
            (self.restless, self.tallies) = (true, Default::default());
            for Cell { x, y, .. } in ship.orbit.cells(self.time()) {
                let place = |dx: i64, dy: i64| ((x + dx).div_euclid(SIDE), (y + dy).div_euclid(SIDE));
                for (dx, dy) in [(-HALO, -HALO), (HALO, -HALO), (-HALO, HALO), (HALO, HALO)] {
                    self.wake_at(place(dx, dy), &mut blocked);
                }
                let (tile, row) = (self.tile_at(place(0, 0)), (y.rem_euclid(SIDE) + HALO) as usize);
                *self.cells[tile as usize].row_mut(row) |= 1 << (x.rem_euclid(SIDE) + HALO);
            }
        }
    }
}
