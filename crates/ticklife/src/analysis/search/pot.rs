//! Taking a soup as far as the field can, which for all but a few in a thousand under Life is to the end.

use fearless_simd::{prelude::*, u32x8};

use super::ash::Ash;
use super::field::{Field, ORIGIN, STEP};
use super::fleet::{Fleet, Sight};
use crate::Pattern;
use crate::analysis::space::pattern_of;
use crate::kernel::{BitKernel, Circuit, Job};
use crate::pattern::soup_leaf;

/// The steps between looks for spaceships.
const LIFT_EVERY: i64 = 8;
/// The least number of steps in which nothing new must happen before a soup is handed over. Both sights get a look.
const PATIENCE: i64 = 8 * LIFT_EVERY;

pub(super) struct Pot {
    field: Field,
    pub fleet: Fleet,
    pub ash: Ash,
    /// The steps made.
    now: i64,
}

impl Pot {
    pub fn new() -> Self {
        Self { field: Field::new(), fleet: Fleet::default(), ash: Ash::default(), now: 0 }
    }

    /// Runs a soup for at most `generations`. If it ends as `ash` and `fleet`, returns an age by which it had.
    pub fn run(&mut self, kernel: &BitKernel, id: &str, generations: u64) -> Option<u64> {
        self.field.start(&soup_leaf(id).0);
        self.fleet.ships.clear();
        self.now = 0;
        kernel.run(Simmer { pot: self, end: (generations / STEP as u64) as i64 })
    }

    pub fn age(&self) -> u64 {
        self.now as u64 * STEP as u64
    }

    /// Everything that is alive, placed as if the soup had started at (0, 0).
    pub fn pattern(&self) -> Pattern {
        let flying = self.fleet.ships.iter().flat_map(|ship| ship.cells(self.now));
        pattern_of(self.field.cells().chain(flying).map(|cell| cell - ORIGIN))
    }
}

struct Simmer<'a> {
    pot: &'a mut Pot,
    end: i64,
}

impl Job for Simmer<'_> {
    type Output = Option<u64>;

    #[inline(always)]
    fn run<S: Simd, C: Circuit>(self, simd: S, circuits: &[C; 2]) -> Option<u64> {
        let Pot { field, fleet, ash, now } = self.pot;
        // Changes that come again are a sign of something that will never sleep, such as a pulsar or a puffer.
        let (mut earlier, mut earlier_at) = (u32x8::splat(simd, 0), 0);
        let mut last_awake = 0;
        while *now < self.end {
            fleet.land(simd, field, *now)?;
            if field.is_asleep() {
                if fleet.has_left(field, *now) {
                    ash.copy(simd, &circuits[0], field);
                    return Some(last_awake as u64 * STEP as u64);
                }
                *now += 1;
                continue;
            }
            let changes = field.step(simd, circuits)?;
            *now += 1;
            last_awake = *now;
            if *now % LIFT_EVERY == 0 {
                let sight = if *now % PATIENCE == 0 { &Sight::WIDE } else { &Sight::NARROW };
                fleet.lift(simd, circuits, field, sight, *now);
            }
            if changes.simd_eq(earlier).all_true() && *now - earlier_at > PATIENCE && changes.simd_ne(0).any_true() {
                return None;
            }
            if *now - earlier_at >= (2 * PATIENCE).max(*now / 4) {
                (earlier, earlier_at) = (changes, *now);
            }
        }
        None
    }
}
