//! Running one soup on a [`SoupField`]. Under Life, all but a few soups in a thousand settle there.

use fearless_simd::{prelude::*, u32x8};

use super::ash::Ash;
use super::escaped_ships::{EscapedShips, ShipWindow};
use super::field::{ORIGIN, STEP, SoupField};
use crate::kernel::{BitKernel, Circuit, Job};
use crate::orbit::{ShipCatalogue, pattern_of};
use crate::pattern::soup_leaf;
use crate::{Pattern, Rule};

/// The steps between looks for spaceships.
const LOOK_EVERY: i64 = 8;
/// A soup is handed over to the slower analysis once nothing new has happened for this many steps. That is long enough
/// for both sizes of [`ShipWindow`] to be tried.
const QUIET_STEPS: i64 = 8 * LOOK_EVERY;

pub(super) struct SoupRun {
    field: SoupField,
    pub escaped_ships: EscapedShips,
    pub ash: Ash,
    /// The steps made.
    now: i64,
}

impl SoupRun {
    pub fn new(rule: &Rule) -> Self {
        let escaped_ships = EscapedShips { ships: Vec::new(), catalogue: ShipCatalogue::new(rule) };
        Self { field: SoupField::new(), escaped_ships, ash: Ash::default(), now: 0 }
    }

    /// Runs a soup for at most `generations`. If it ends as `ash` and `escaped_ships`, returns an age by which it had.
    pub fn run(&mut self, kernel: &BitKernel, id: &str, generations: u64) -> Option<u64> {
        self.field.start(&soup_leaf(id).0);
        self.escaped_ships.ships.clear();
        self.now = 0;
        kernel.run(SoupJob { soup_run: self, end: (generations / STEP as u64) as i64 })
    }

    pub fn age(&self) -> u64 {
        self.now as u64 * STEP as u64
    }

    /// Everything that is alive, placed as if the soup had started at (0, 0).
    pub fn pattern(&self) -> Pattern {
        let flying = self.escaped_ships.ships.iter().flat_map(|ship| ship.cells(self.now));
        pattern_of(self.field.cells().chain(flying).map(|cell| cell - ORIGIN))
    }
}

struct SoupJob<'a> {
    soup_run: &'a mut SoupRun,
    end: i64,
}

impl Job for SoupJob<'_> {
    type Output = Option<u64>;

    #[inline(always)]
    fn run<S: Simd, C: Circuit>(self, simd: S, circuits: &[C; 2]) -> Option<u64> {
        let SoupRun { field, escaped_ships, ash, now } = self.soup_run;
        // Changes that come again are a sign of something that will never sleep, such as a pulsar or a puffer.
        let (mut earlier, mut earlier_at) = (u32x8::splat(simd, 0), 0);
        let mut last_awake = 0;
        while *now < self.end {
            escaped_ships.put_back(simd, field, *now)?;
            if field.is_asleep() {
                if escaped_ships.has_left(field, *now) {
                    ash.copy(simd, &circuits[0], field);
                    return Some(last_awake as u64 * STEP as u64);
                }
                *now += 1;
                continue;
            }
            let changes = field.step(simd, circuits)?;
            *now += 1;
            last_awake = *now;
            if *now % LOOK_EVERY == 0 {
                let ship_window = if *now % QUIET_STEPS == 0 { &ShipWindow::WIDE } else { &ShipWindow::NARROW };
                escaped_ships.take_off_field(simd, circuits, field, ship_window, *now);
            }
            if changes.simd_eq(earlier).all_true() && *now - earlier_at > QUIET_STEPS && changes.simd_ne(0).any_true() {
                return None;
            }
            if *now - earlier_at >= (2 * QUIET_STEPS).max(*now / 4) {
                (earlier, earlier_at) = (changes, *now);
            }
        }
        None
    }
}
