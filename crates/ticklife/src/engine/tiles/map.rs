//! Where the tiles are, and which are next to which.

use foldhash::HashMap;

use super::axis::TileAxis;
use super::tile::{TileId, TileSet};
use crate::memory::{self, BigVec};

/// Stands for a neighbour that is empty and has not been needed. Like [`WALL`] it has cells, all dead.
pub(super) const MISSING: TileId = 0;
/// Stands for a neighbour beyond a dead edge.
pub(super) const WALL: TileId = 1;

/// The steps to a tile's neighbours, in reading order, so that direction d is opposite to 7 - d.
pub(super) const DIRECTIONS: [(i64, i64); 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

pub(super) struct TileMap {
    pub columns: TileAxis,
    pub rows: TileAxis,
    pub links: BigVec<[TileId; 8]>,
    /// Each tile's column and row.
    pub places: BigVec<(i64, i64)>,
    /// A bit for each tile that is not as on the plane.
    pub irregular: Vec<u64>,
    /// A bit for each index that is in use.
    pub present: Vec<u64>,
    index: HashMap<(i64, i64), TileId>,
    free: Vec<TileId>,
}

impl TileMap {
    pub fn new(columns: TileAxis, rows: TileAxis) -> Self {
        let (links, places) = (memory::zeroed(2), memory::zeroed(2));
        Self {
            columns,
            rows,
            links,
            places,
            irregular: vec![0],
            present: vec![0],
            index: HashMap::default(),
            free: Vec::new(),
        }
    }

    /// The number of tiles.
    pub fn len(&self) -> usize {
        self.index.len()
    }

    /// Whether a tile is as on the plane.
    #[inline(always)]
    pub fn is_regular(&self, tile: TileId) -> bool {
        self.irregular[tile as usize / 64] >> (tile % 64) & 1 == 0
    }

    /// The tile at this place, or [`MISSING`].
    pub fn find(&self, place: (i64, i64)) -> TileId {
        self.index.get(&place).copied().unwrap_or(MISSING)
    }

    /// The tile at this place, which is made if need be.
    pub fn tile_at(&mut self, place: (i64, i64)) -> TileId {
        if let Some(&tile) = self.index.get(&place) {
            return tile;
        }
        let tile = self.free.pop().unwrap_or_else(|| {
            self.links.push([MISSING; 8]);
            self.places.push(place);
            let words = self.links.len().div_ceil(64);
            self.irregular.resize(words, 0);
            self.present.resize(words, 0);
            self.links.len() as TileId - 1
        });
        self.index.insert(place, tile);
        self.places[tile as usize] = place;
        set_bit(&mut self.present, tile, true);
        set_bit(&mut self.irregular, tile, !(self.columns.is_regular(place.0) && self.rows.is_regular(place.1)));
        for direction in 0..8 {
            let neighbour = self.beside(tile, direction).map_or(WALL, |place| self.find(place));
            self.links[tile as usize][direction] = neighbour;
            self.links[neighbour as usize][7 - direction] = tile;
        }
        tile
    }

    /// The place next to a tile, or `None` beyond a dead edge.
    pub fn beside(&self, tile: TileId, direction: usize) -> Option<(i64, i64)> {
        let ((column, row), (dx, dy)) = (self.places[tile as usize], DIRECTIONS[direction]);
        self.columns.neighbour(column, dx).zip(self.rows.neighbour(row, dy))
    }

    pub fn remove(&mut self, tile: TileId) {
        for (direction, neighbour) in self.links[tile as usize].into_iter().enumerate() {
            self.links[neighbour as usize][7 - direction] = MISSING;
        }
        self.index.remove(&self.places[tile as usize]);
        set_bit(&mut self.present, tile, false);
        self.free.push(tile);
    }

    pub fn tiles(&self) -> impl Iterator<Item = TileId> {
        self.present.iter().zip(0..).flat_map(|(&bits, word)| TileSet { word, bits }.tiles())
    }
}

fn set_bit(bits: &mut [u64], tile: TileId, value: bool) {
    let word = &mut bits[tile as usize / 64];
    *word = *word & !(1 << (tile % 64)) | u64::from(value) << (tile % 64);
}
