//! Moving lone [gliders](super::gliders) out of the tiles, and back when something gets in their way.

use num_traits::ToPrimitive;

use super::Tiles;
use super::gliders::{Cell, EscapingGliders, Glider};
use super::map::MISSING;
use super::tile::{HALO, SIDE, Tile, TileCells, TileSet};
use crate::bitmap::set_bits;

/// The most tiles that a glider and its wake take up.
const MOST_TILES: usize = 12;
/// Times are cut off here, by when every glider is far beyond any tile.
const LATEST: i64 = 1 << 62;
/// Gliders leave only a pattern whose size has no more bits, which keeps the arithmetic on them within 64.
pub(super) const SIZE_BITS: u64 = 55;

impl Tiles {
    pub(super) fn time(&self) -> i64 {
        self.age.to_i64().unwrap_or(LATEST).min(LATEST)
    }

    /// Takes out each glider that has its tiles to itself and a clear path.
    pub(super) fn release_gliders(&mut self) {
        let (time, mut released) = (self.time(), EscapingGliders::default());
        for tile in Vec::from_iter(self.awake.iter().flat_map(|group| group.tiles())) {
            if let Some((island, cells)) = self.small_island(tile)
                && let Some(glider) = Glider::of(&cells, time)
                && self.gliders.admit(&glider, time)
                && released.admit(&glider, time)
            {
                for tile in island {
                    (self.cells[tile as usize], self.before[tile as usize]) = (TileCells::EMPTY, TileCells::EMPTY);
                    self.map.remove(tile);
                }
                released.add(glider);
            }
        }
        if released.len() == 0 {
            return;
        }
        let present = &self.map.present;
        self.awake.iter_mut().for_each(|group| group.bits &= present[group.word as usize]);
        self.awake.retain(|group| group.bits != 0);
        for wake_list in &mut self.wake_list {
            wake_list.wanting.retain(|&(tile, _)| present[tile as usize / 64] >> (tile % 64) & 1 == 1);
        }
        let mut blocked = Vec::new();
        self.map.tiles().for_each(|tile| released.take_near(self.map.places[tile as usize], time, &mut blocked));
        released.iter().for_each(|&glider| self.gliders.add(glider));
        self.take_back(blocked);
    }

    /// All the tiles that are joined to this one and their live cells, if those are few enough for a glider.
    fn small_island(&self, first: Tile) -> Option<(Vec<Tile>, Vec<Cell>)> {
        if !(1..=5).contains(&self.cells[first as usize].population()) {
            return None;
        }
        let (mut island, mut cells) = (vec![first], Vec::new());
        for index in 0.. {
            let Some(&tile) = island.get(index) else { break };
            let (block, (column, row)) = (&self.cells[tile as usize], self.map.places[tile as usize]);
            if cells.len() + block.population() as usize > 5 || island.len() > MOST_TILES {
                return None;
            }
            let (left, top) = (column * SIDE - HALO, row * SIDE - HALO);
            cells.extend(
                (0..32).flat_map(|y| set_bits(block.row(y).into()).map(move |x| (left + x as i64, top + y as i64))),
            );
            for near in self.map.links[tile as usize] {
                if near != MISSING && !island.contains(&near) {
                    island.push(near);
                }
            }
        }
        Some((island, cells))
    }

    /// Makes a tile if need be, and wakes it. Any glider that a new one is in the way of goes to `blocked`.
    pub(super) fn rouse(&mut self, place: (i64, i64), blocked: &mut Vec<Glider>) {
        let before = self.map.len();
        let tile = self.tile_at(place);
        self.awake.push(TileSet { word: tile / 64, bits: 1 << (tile % 64) });
        if self.map.len() > before && self.gliders.len() > 0 {
            self.gliders.take_near(place, self.time(), blocked);
        }
    }

    /// Puts gliders back in tiles, which may be in the way of others in turn.
    pub(super) fn take_back(&mut self, mut blocked: Vec<Glider>) {
        while let Some(glider) = blocked.pop() {
            // Their tiles have no true past to fall asleep on.
            self.restless = true;
            for (x, y) in glider.cells(self.time()) {
                let place = |dx: i64, dy: i64| ((x + dx).div_euclid(SIDE), (y + dy).div_euclid(SIDE));
                for (dx, dy) in [(-HALO, -HALO), (HALO, -HALO), (-HALO, HALO), (HALO, HALO)] {
                    self.rouse(place(dx, dy), &mut blocked);
                }
                let (tile, row) = (self.tile_at(place(0, 0)), (y.rem_euclid(SIDE) + HALO) as usize);
                self.cells[tile as usize].0[row % 4][row / 4] |= 1 << (x.rem_euclid(SIDE) + HALO);
            }
        }
    }
}
