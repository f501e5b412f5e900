//! How tiles are laid along one direction of a grid.

use super::tile::{HALO, SIDE};
use crate::pattern::Leaf;

/// Places count from the grid's first cell.
///
/// Around a torus the tiles rarely come out even, so the last one overlaps its neighbours. Cells in an overlap are
/// stored and computed in both tiles, and always agree.
#[derive(Clone, Copy)]
pub(super) struct TileAxis {
    /// `None` is infinite.
    length: Option<i64>,
    wraps: bool,
    /// The last tile's index.
    last: i64,
}

impl TileAxis {
    pub fn new(length: Option<u32>, wraps: bool) -> Self {
        let length = length.map(i64::from);
        Self { length, wraps: wraps && length.is_some(), last: length.map_or(i64::MAX, |length| (length - 1) / SIDE) }
    }

    pub fn length(&self) -> Option<i64> {
        self.length
    }

    /// The place of a tile's first cell.
    pub fn start(&self, index: i64) -> i64 {
        // A tile must start at least a halo before the next, to hold all of that one's halo.
        let crowded = self.wraps && index == self.last && index > 0 && self.length < Some(index * SIDE + HALO);
        index * SIDE - if crowded { HALO } else { 0 }
    }

    /// The tile before, at or after this one, for a `step` of -1, 0 or 1.
    pub fn neighbour(&self, index: i64, step: i64) -> Option<i64> {
        match self.length {
            Some(_) if self.wraps && index + step < 0 => Some(self.last),
            Some(_) if self.wraps && index + step > self.last => Some(0),
            Some(_) => Some(index + step).filter(|index| (0..=self.last).contains(index)),
            None => Some(index + step),
        }
    }

    /// How far a tile starts after the one before it, and before the one after it.
    pub fn spacing(&self, index: i64) -> [u32; 2] {
        let to_next = |index: i64| match self.length {
            // One tile holds a short ring several times over.
            Some(length) if self.wraps && self.last == 0 => SIDE / length * length,
            Some(length) if self.wraps && index == self.last => length - self.start(index),
            _ => self.start(index + 1) - self.start(index),
        };
        [to_next(self.neighbour(index, -1).unwrap_or(-1)) as u32, to_next(index) as u32]
    }

    /// A bit for each cell of a tile and its halo that is not beyond a dead edge.
    pub fn usable(&self, index: i64) -> u32 {
        let Some(length) = self.length.filter(|_| !self.wraps) else { return u32::MAX };
        let below = |place: i64| ((1u64 << (place + HALO - self.start(index)).clamp(0, 32)) - 1) as u32;
        below(length) & !below(0)
    }

    /// Whether a tile is as on the plane: clear of dead edges, and overlapping nothing.
    pub fn is_regular(&self, index: i64) -> bool {
        self.usable(index) == u32::MAX && self.spacing(index) == [SIDE as u32; 2] && self.own_cells(index) == SIDE
    }

    /// How many of a tile's cells, from its first, no later tile holds.
    pub fn own_cells(&self, index: i64) -> i64 {
        self.length.unwrap_or(SIDE).min(self.spacing(index)[1].into())
    }

    /// The tiles that hold part of a leaf that starts at `place`, each with the leaf's offset from its start.
    pub fn covering(&self, place: i64) -> impl Iterator<Item = (i64, i64)> + Clone {
        let first = place.div_euclid(SIDE);
        let plain = (first..=first + 1)
            .filter(|&index| self.length.is_none() || (0..self.last + i64::from(!self.wraps)).contains(&index))
            .map(move |index| (index, place - index * SIDE));
        let turns = self.length.filter(|_| self.wraps).into_iter().flat_map(move |length| {
            let offsets = (place - self.start(self.last)..SIDE).step_by(length as usize);
            offsets.map(|offset| (self.last, offset))
        });
        plain.chain(turns).filter(|&(_, offset)| offset > -(Leaf::SIDE as i64))
    }
}
