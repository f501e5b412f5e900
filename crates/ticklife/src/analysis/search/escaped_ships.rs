//! Spaceships that are taken off the field and moved by arithmetic, for as long as nothing is near them.
//!
//! This is exact: a ship is put back before anything could touch it, so a glider that is overtaken, or that flies into
//! ash, does what it would have done. Any small ship whose period divides a step is recognised, under any rule.

use fearless_simd::{prelude::*, u32x8};

use super::field::{STEP, SoupField, SteppedWindow, WIDTH};
use crate::bitmap::set_bits;
use crate::kernel::Circuit;
use crate::kernel::window::Window;
use crate::orbit::{Cell, Ship, ShipCatalogue};

/// What is farther than this from a ship's box cannot share a neighbour with it during a step, even at light speed.
const CLEARANCE: Cell = Cell::new(5, 5);
// A ship with its clearance must fit in a window, wherever its bands begin.
const _: () = assert!(Ship::SIDE + 2 * CLEARANCE.y + STEP as i64 <= 32 && Ship::PERIOD == STEP);

/// How much of a window is tried as a ship.
pub(super) struct ShipWindow {
    /// The columns, and how many bands are left out above and below.
    core: (u32, u32),
    /// The columns in which the bands that a window gets right must hold nothing else, for a try to be worth it.
    surroundings: u32,
    /// How far apart the changes may lie, in columns and in bands.
    spread: (u32, u32),
}

impl ShipWindow {
    /// For one ship among other things.
    pub const NARROW: Self = Self { core: (0x00ff_fe00, 2), surroundings: 0x03ff_ff80, spread: (9, 2) };
    /// For ships that fly too close together to be taken off one by one.
    pub const WIDE: Self = Self { core: (0x0fff_fff0, 1), surroundings: 0x0fff_fff0, spread: (16, 4) };
}

/// These columns in all bands but the first and last few.
#[inline(always)]
fn rectangle<S: Simd>(simd: S, (columns, margin): (u32, u32)) -> u32x8<S> {
    let depths = u32x8::from_slice(simd, &[0, 1, 2, 3, 3, 2, 1, 0]);
    depths.simd_ge(margin).select(u32x8::splat(simd, columns), u32x8::splat(simd, 0))
}

pub(super) struct EscapedShip {
    pub ship: Ship,
    /// The corners of a box that holds it throughout a step, as they are or would have been at step 0.
    bounds: [Cell; 2],
    /// The step at which it may meet another ship.
    due: i64,
}

impl EscapedShip {
    pub fn cells(&self, now: i64) -> impl Iterator<Item = Cell> {
        self.ship.cells(now * STEP as i64)
    }

    /// The corners of the rectangle that must be empty for it to fly through the next step.
    #[inline(always)]
    fn needed_space(&self, now: i64) -> [Cell; 2] {
        [self.bounds[0] + self.ship.shift * now - CLEARANCE, self.bounds[1] + self.ship.shift * now + CLEARANCE]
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

#[inline(always)]
pub(super) fn rows_of<S: Simd>(window: Window<S>) -> [u32; 32] {
    let mut rows = [0; 32];
    for (row, lanes) in window.0.iter().enumerate() {
        for (band, &bits) in lanes.as_array().iter().enumerate() {
            rows[STEP * band + row] = bits;
        }
    }
    rows
}

pub(super) struct EscapedShips {
    pub ships: Vec<EscapedShip>,
    pub catalogue: ShipCatalogue,
}

impl EscapedShips {
    /// Takes off the field the ships that account for the changes in windows of the latest step.
    #[inline(always)]
    pub fn take_off_field<S: Simd>(
        &mut self,
        simd: S,
        circuits: &[impl Circuit; 2],
        field: &mut SoupField,
        ship_window: &ShipWindow,
        now: i64,
    ) {
        for index in 0..field.visits().len() {
            let cells = likely_ship(simd, circuits, field, &field.visits()[index], ship_window);
            let Some(ship) = cells.and_then(|cells| self.catalogue.recognise(cells, now * STEP as i64)) else {
                continue;
            };
            let meeting = |other: &EscapedShip| {
                let times = ship.path.overlap(&other.ship.path, now * STEP as i64, [true; 2])?;
                Some(times.start() / STEP as i64)
            };
            let meetings =
                Vec::from_iter(self.ships.iter().enumerate().filter_map(|(i, other)| Some((i, meeting(other)?))));
            let due = meetings.iter().map(|meeting| meeting.1).min().unwrap_or(i64::MAX);
            let ship = EscapedShip { bounds: ship.swept(), ship, due };
            ship.cells(now).for_each(|cell| field.flip(cell));
            if ship.due == now || !ship.is_clear(simd, field, now) {
                ship.cells(now).for_each(|cell| field.flip(cell));
                continue;
            }
            for (other, step) in meetings {
                self.ships[other].due = self.ships[other].due.min(step);
            }
            self.ships.push(ship);
        }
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
            let ([first, last], Cell { x: dx, y: dy }) = (ship.needed_space(now), ship.ship.shift);
            let across = last.x < near.x && dx <= 0 || far.x < first.x && dx >= 0;
            ship.due == i64::MAX && (across || last.y < near.y && dy <= 0 || far.y < first.y && dy >= 0)
        })
    }
}

/// The cells around the changes in a window, if a step just moves them.
#[inline(always)]
fn likely_ship<S: Simd>(
    simd: S,
    circuits: &[impl Circuit; 2],
    field: &SoupField,
    visit: &SteppedWindow,
    ship_window: &ShipWindow,
) -> Option<Vec<Cell>> {
    let bands = u32x8::load_array_ref(simd, &visit.changes).simd_ne(0).to_bitmask();
    let columns = visit.changes.iter().fold(0, |all, changes| all | changes);
    let ([top, bottom], [left, right]) =
        ([bands.trailing_zeros(), bands.checked_ilog2()?], [columns.trailing_zeros(), columns.checked_ilog2()?]);
    if right - left > ship_window.spread.0 || bottom - top > ship_window.spread.1 {
        return None;
    }
    let x = visit.column * WIDTH + (left + right) as usize / 2 - STEP - 16;
    let band = visit.band + (top + bottom) as usize / 2 - 4;
    let core = rectangle(simd, ship_window.core);
    let ring = core ^ rectangle(simd, (ship_window.surroundings, 1));
    let Window([a, b, c, d]) = field.window_at(simd, x, band);
    if ((a | b | c | d) & ring).simd_ne(0).any_true() {
        return None;
    }
    let before = Window([a & core, b & core, c & core, d & core]);
    let mut after = before;
    for generation in 0..STEP {
        after = after.step(&circuits[generation % 2]);
    }
    // Nearly everything that is not a ship has changed its set of live columns by now.
    if live_columns(before) != live_columns(after) {
        return None;
    }
    let (before, after) = (rows_of(before), rows_of(after));
    let rows = before.into_iter().zip((band * STEP) as i64..);
    let cells = rows.flat_map(|(row, y)| set_bits(row.into()).map(move |dx| Cell::new((x + dx) as i64, y)));
    (before != after && shape(&before).eq(shape(&after))).then(|| cells.collect())
}

/// The rows from the first with a live cell to the last, pushed to the left.
fn shape(rows: &[u32; 32]) -> impl Iterator<Item = u32> {
    let left = rows.iter().fold(0, |all, row| all | row).trailing_zeros() % 32;
    let end = rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1);
    rows[..end].iter().skip_while(|&&row| row == 0).map(move |row| row >> left)
}

/// The columns with live cells, pushed to the left.
#[inline(always)]
fn live_columns<S: Simd>(Window([a, b, c, d]): Window<S>) -> u32 {
    let columns = (a | b | c | d).as_array().iter().fold(0, |all, rows| all | rows);
    columns >> (columns.trailing_zeros() % 32)
}
