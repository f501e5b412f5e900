//! Spaceships that are taken off the field and moved by arithmetic, for as long as nothing is near them.
//!
//! This is exact: a ship is put back before anything could touch it, so a glider that is overtaken, or that flies into
//! ash, does what it would have done. It serves for any small ship that the catalogue has learnt.

use std::sync::Arc;

use fearless_simd::prelude::*;

use super::catalogue::{Entry, Known};
use super::field::{STEP, SoupField};
use crate::kernel::window::Window;
use crate::orbit::{Cell, PlacedOrbit};

/// What is farther than this from a ship's box cannot share a neighbour with it during a step, even at light speed.
const CLEARANCE: i64 = 5;
/// A ship with its clearance must fit in a window, wherever its bands begin.
const WIDEST_SPACE: i64 = 32 - STEP as i64;
/// The binary places of a ship's position, which is worked out at every step and so must need no division.
const FRACTION: u32 = 32;

pub(super) struct EscapedShip {
    pub orbit: PlacedOrbit,
    pub objects: Arc<[Entry]>,
    /// Across and down: the ends of the space that it needs at step 0, and how far that moves in a step.
    space: [[i64; 2]; 2],
    speed: [i64; 2],
    /// The step at which it may meet another ship.
    due: i64,
}

impl EscapedShip {
    fn new(orbit: PlacedOrbit, objects: Arc<[Entry]>) -> Self {
        let (path, one) = (orbit.path, 1i64 << FRACTION);
        let scaled = |length: i128| (length as i64) * one / path.time as i64;
        let speed = [path.step.x, path.step.y].map(|step| scaled(i128::from(step) * STEP as i128));
        // It outweighs the rounding of the speed over a whole run, and is far less than a ship moves in a generation.
        let slack = one >> 12;
        let ends = |axis: usize| {
            let [low, high] = path.spans[axis];
            let first = scaled(low + path.time - 1) + speed[axis].min(0) - CLEARANCE * one;
            [first + slack, scaled(high) + speed[axis].max(0) + CLEARANCE * one + slack]
        };
        Self { orbit, objects, space: [ends(0), ends(1)], speed, due: i64::MAX }
    }

    pub fn cells(&self, now: i64) -> impl Iterator<Item = Cell> {
        self.orbit.cells(now * STEP as i64)
    }

    /// The corners of the rectangle that must be empty for it to fly through the next step.
    #[inline(always)]
    fn needed_space(&self, now: i64) -> [Cell; 2] {
        let at = |axis: usize, end: usize| (self.space[axis][end] + self.speed[axis] * now) >> FRACTION;
        [Cell::new(at(0, 0), at(1, 0)), Cell::new(at(0, 1), at(1, 1))]
    }

    #[inline(always)]
    fn is_clear<S: Simd>(&self, simd: S, field: &SoupField, now: i64) -> bool {
        let ([first, last], [near, far]) = (self.needed_space(now), field.used.corners());
        if (last.x < near.x) | (last.y < near.y) | (far.x < first.x) | (far.y < first.y) {
            return true;
        }
        let band = first.y as usize / STEP;
        let Window([a, b, c, d]) = field.window_at(simd, first.x as usize, band);
        let bands = ((a | b | c | d) << (31 - (last.x - first.x) as u32)).simd_ne(0).to_bitmask();
        bands << (63 - (last.y as usize / STEP - band)) == 0
    }
}

#[derive(Default)]
pub(super) struct EscapedShips {
    pub ships: Vec<EscapedShip>,
}

impl EscapedShips {
    /// Takes a spaceship off the field, if it is small and nothing is near it. Its bounds start at `corner`.
    #[inline(always)]
    pub fn take_off_field<S: Simd>(
        &mut self,
        simd: S,
        field: &mut SoupField,
        known: &Known,
        corner: Cell,
        now: i64,
    ) -> bool {
        let time = now * STEP as i64;
        let mut ship = EscapedShip::new(known.orbit.moved(corner, time), known.objects.clone());
        let [first, last] = ship.needed_space(now);
        if (last - first).length() as i64 + 1 >= WIDEST_SPACE {
            return false;
        }
        let path = ship.orbit.path;
        let meeting = |other: &EscapedShip| {
            path.overlap(&other.orbit.path, time, [true; 2]).map(|times| times.start() / STEP as i64)
        };
        ship.due = self.ships.iter().filter_map(meeting).min().unwrap_or(i64::MAX);
        ship.cells(now).for_each(|cell| field.flip(cell));
        if ship.due == now || !ship.is_clear(simd, field, now) {
            ship.cells(now).for_each(|cell| field.flip(cell));
            return false;
        }
        for other in self.ships.iter_mut().filter(|_| ship.due < i64::MAX) {
            other.due = other.due.min(meeting(other).unwrap_or(i64::MAX));
        }
        self.ships.push(ship);
        true
    }

    /// Puts back the ships that cannot safely fly the next step. Returns `None` if one of them is off the field.
    #[inline(always)]
    pub fn put_back<S: Simd>(&mut self, simd: S, field: &mut SoupField, now: i64) -> Option<()> {
        for index in (0..self.ships.len()).rev() {
            let ship = &self.ships[index];
            if ship.due <= now || !ship.is_clear(simd, field, now) {
                SoupField::holds(ship.needed_space(now)).then(|| ship.cells(now).for_each(|cell| field.flip(cell)))?;
                self.ships.swap_remove(index);
            }
        }
        Some(())
    }

    /// Whether no ship will ever meet another, or come near the part of the field that has been used.
    pub fn has_left(&self, field: &SoupField, now: i64) -> bool {
        let [near, far] = field.used.corners();
        self.ships.iter().all(|ship| {
            let ([first, last], [dx, dy]) = (ship.needed_space(now), ship.speed);
            let across = last.x < near.x && dx <= 0 || far.x < first.x && dx >= 0;
            ship.due == i64::MAX && (across || last.y < near.y && dy <= 0 || far.y < first.y && dy >= 0)
        })
    }
}
