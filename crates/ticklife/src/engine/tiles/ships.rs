//! The spaceships that have left the tiles, and are moved by arithmetic.
//!
//! A glider keeps three or four tiles awake for ever, and a methuselah's gliders soon cost more than all the rest of
//! it. So a ship that is alone in its tiles leaves them for this list. It stays here while no tile lies in its path, and
//! since cells can appear only where a tile has first been made, asking at each new tile keeps that exact.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::tally::Extent;
use super::tile::{HALO, SIDE};
use crate::Pattern;
use crate::orbit::{Cell, MovingBox, Ship, pattern_of};

/// How far from a tile's middle a ship could be affected by its cells, in the middle of a visit too.
const TILE_REACH: i64 = SIDE / 2 + 2 * HALO;
/// Each new ship is held against the others, so their number is kept down.
const MOST_SHIPS: usize = 4096;

/// For each velocity, the ships in the order of their lanes.
#[derive(Default)]
pub(super) struct ShipsByLane {
    ships: BTreeMap<Cell, Vec<Ship>>,
    /// Each velocity, and the extent of its ships in each of the first generations. It is worked out when asked for.
    extents: OnceLock<Vec<(Cell, [Extent; Ship::PERIOD])>>,
}

/// A number that is the same all along the line of flight through `place`.
fn lane(place: Cell, shift: Cell) -> i64 {
    place.x * shift.y - place.y * shift.x
}

impl ShipsByLane {
    pub fn len(&self) -> usize {
        self.ships.values().map(Vec::len).sum()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Ship> {
        self.ships.values().flatten()
    }

    pub fn into_ships(self) -> impl Iterator<Item = Ship> {
        self.ships.into_values().flatten()
    }

    /// Whether there is room for a ship, and it will never meet one of these.
    pub fn admit(&self, ship: &Ship, time: i64) -> bool {
        self.len() < MOST_SHIPS
            && self.iter().all(|other| other.orbit.path.overlap(&ship.orbit.path, time, [true; 2]).is_none())
    }

    pub fn add(&mut self, ship: Ship) {
        self.extents.take();
        let (alike, own) = (self.ships.entry(ship.shift).or_default(), lane(ship.orbit.place, ship.shift));
        alike.insert(alike.partition_point(|other| lane(other.orbit.place, ship.shift) <= own), ship);
    }

    /// Moves to `taken` the ships that are near this tile, or heading for it.
    pub fn take_near(&mut self, (column, row): (i64, i64), time: i64, taken: &mut Vec<Ship>) {
        let (middle, reach) =
            (Cell::new(column * SIDE + SIDE / 2, row * SIDE + SIDE / 2), Cell::new(1, 1) * TILE_REACH);
        let (tile, taken_before) = (MovingBox::still([middle - reach, middle + reach]), taken.len());
        for (&shift, ships) in &mut self.ships {
            let (own, spread) = (lane(middle, shift), (shift.x.abs() + shift.y.abs()) * (TILE_REACH + Ship::SIDE));
            let first = ships.partition_point(|ship| lane(ship.orbit.place, shift) < own - spread);
            let near = ships[first..].iter().take_while(|ship| lane(ship.orbit.place, shift) <= own + spread).count();
            taken.extend(
                ships.extract_if(first..first + near, |ship| ship.orbit.path.overlap(&tile, time, [true; 2]).is_some()),
            );
        }
        if taken.len() > taken_before {
            self.extents.take();
        }
    }

    /// The ships at any time, however late.
    pub fn pattern(&self, time: &BigUint) -> Pattern {
        let periods = BigInt::from(time / Ship::PERIOD);
        self.ships.iter().fold(Pattern::default(), |all, (shift, ships)| {
            let cells = pattern_of(ships.iter().flat_map(|ship| ship.orbit.cells(phase(time))));
            all.union(&cells.translate(&periods * shift.x, &periods * shift.y))
        })
    }

    pub fn population(&self, time: &BigUint) -> u64 {
        self.extent(phase(time)).population
    }

    /// The time must be early enough for every cell's place to fit in an `i64`.
    pub fn extent(&self, time: i64) -> Extent {
        let extent_at = |ships: &[Ship], time: usize| {
            let cells = ships.iter().flat_map(|ship| ship.orbit.cells(time as i64));
            cells.map(Extent::of_cell).fold(Extent::EMPTY, Extent::with)
        };
        let extents = self.extents.get_or_init(|| {
            let flying = self.ships.iter().filter(|(_, ships)| !ships.is_empty());
            flying.map(|(&shift, ships)| (shift, std::array::from_fn(|time| extent_at(ships, time)))).collect()
        });
        extents.iter().fold(Extent::EMPTY, |all, &(shift, phases)| {
            let Extent { population, sides: [left, top, right, bottom] } = phases[time as usize % Ship::PERIOD];
            let Cell { x, y, .. } = shift * (time / Ship::PERIOD as i64);
            all.with(Extent { population, sides: [left + x, top + y, right + x, bottom + y] })
        })
    }
}

fn phase(time: &BigUint) -> i64 {
    (time % Ship::PERIOD).to_i64().unwrap_or(0)
}
