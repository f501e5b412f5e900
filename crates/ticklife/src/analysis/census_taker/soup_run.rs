//! Running one soup on a [`SoupField`]. Once a rule's common objects are known, all but a few soups in a thousand end there.

use fearless_simd::{prelude::*, u32x8};

use super::ash::Ash;
use super::catalogue::{Catalogue, Entry, Known};
use super::escaped_ships::EscapedShips;
use super::field::{ORIGIN, STEP, SoupField};
use super::sighting::{Sighting, look};
use crate::analysis::encounter::first_meeting;
use crate::kernel::{BitKernel, Circuit, Job};
use crate::orbit::{Cell, PlacedOrbit, pattern_of};
use crate::pattern::{Pattern, RowPiece};

/// The steps between looks for known objects. It is odd, so that an oscillator is seen in many of its phases.
const LOOK_EVERY: i64 = 7;
/// The steps between thorough looks. A soup is handed over once nothing new has happened for this long.
const QUIET_STEPS: i64 = 8 * LOOK_EVERY;

pub(super) enum Ending {
    /// It had settled by this age, and its objects have been listed.
    Settled(u64),
    /// It has reached the age that was asked for.
    Paused,
    /// It seems to repeat, with something that is not known.
    Repeats,
    /// It has become too large or too busy.
    Overflows,
}

pub(super) struct SoupRun {
    kernel: BitKernel,
    state: SoupState,
}

struct SoupState {
    field: SoupField,
    escaped_ships: EscapedShips,
    ash: Ash,
    /// The steps made, and the last in which anything changed.
    now: i64,
    last_awake: i64,
}

impl SoupRun {
    pub fn new(kernel: BitKernel) -> Self {
        let (field, escaped_ships, ash) = (SoupField::new(), EscapedShips::default(), Ash::default());
        Self { kernel, state: SoupState { field, escaped_ships, ash, now: 0, last_awake: 0 } }
    }

    /// Puts a new soup on the field, unless it is too large.
    pub fn start(&mut self, soup: &[RowPiece]) -> Option<()> {
        let state = &mut self.state;
        state.escaped_ships.ships.clear();
        (state.now, state.last_awake) = (0, 0);
        state.field.start(soup)
    }

    /// Runs on to `age` at the most, which is rounded down to whole steps. If the soup settles, `found` has its objects.
    pub fn run_to(&mut self, age: u64, catalogue: &mut Catalogue, found: &mut Vec<Entry>) -> Ending {
        self.kernel.run(SoupJob { state: &mut self.state, end: (age / STEP as u64) as i64, catalogue, found })
    }

    pub fn age(&self) -> u64 {
        self.state.now as u64 * STEP as u64
    }

    /// How far anything but an escaped ship has been from (0, 0), at the most.
    pub fn reach(&self) -> u64 {
        let [near, far] = self.state.field.used.corners();
        (near - ORIGIN).length().max((far - ORIGIN).length())
    }

    /// Everything that is alive.
    pub fn pattern(&self) -> Pattern {
        let SoupState { field, escaped_ships, now, .. } = &self.state;
        let flying = escaped_ships.ships.iter().flat_map(|ship| ship.cells(*now));
        pattern_of(field.cells().chain(flying).map(|cell| cell - ORIGIN))
    }
}

struct SoupJob<'a, 'b> {
    state: &'a mut SoupState,
    end: i64,
    catalogue: &'a mut Catalogue<'b>,
    found: &'a mut Vec<Entry>,
}

impl Job for SoupJob<'_, '_> {
    type Output = Ending;

    #[inline(always)]
    fn run<S: Simd, C: Circuit>(self, simd: S, circuits: &[C; 2]) -> Ending {
        let Self { state, end, catalogue, found } = self;
        // Changes that come again are a sign of something that will never sleep, such as a pulsar or a puffer.
        let (mut earlier, mut earlier_at) = (u32x8::splat(simd, 0), state.now);
        // What is on the field is known to meet something else at this step.
        let mut next_meeting = 0;
        while state.now < end {
            let SoupState { field, escaped_ships, now, .. } = state;
            if escaped_ships.put_back(simd, field, *now).is_none() {
                return Ending::Overflows;
            }
            let (mut may_have_settled, mut repeats) = (field.is_asleep() && escaped_ships.has_left(field, *now), false);
            *now += i64::from(!may_have_settled && field.is_asleep());
            if !field.is_asleep() {
                let Some(changes) = field.step(simd, circuits) else { return Ending::Overflows };
                *now += 1;
                state.last_awake = *now;
                repeats = changes.simd_eq(earlier).all_true()
                    && *now - earlier_at > QUIET_STEPS
                    && changes.simd_ne(0).any_true();
                if *now - earlier_at >= (2 * QUIET_STEPS).max(*now / 4) {
                    (earlier, earlier_at) = (changes, *now);
                }
                may_have_settled =
                    *now % LOOK_EVERY == 0 && state.look_around(simd, catalogue) && state.now > next_meeting;
            }
            if may_have_settled || repeats {
                state.ash.copy(simd, &circuits[0], &state.field);
                match state.list_objects(catalogue, found) {
                    Some(None) => return Ending::Settled(state.last_awake as u64 * STEP as u64),
                    Some(Some(meeting)) if !repeats => next_meeting = meeting / STEP as i64,
                    None if !repeats && !state.field.is_asleep() => {}
                    _ => return Ending::Repeats,
                }
            }
        }
        Ending::Paused
    }
}

impl SoupState {
    /// Takes off the field the spaceships that are alone. Says whether all that is left and awake seems to be known.
    #[inline(always)]
    fn look_around<S: Simd>(&mut self, simd: S, catalogue: &Catalogue) -> bool {
        let (thorough, mut all_known, mut one_stays) = (self.now % QUIET_STEPS == 0, true, false);
        for index in 0..self.field.visits().len() {
            match look(simd, &self.field, &self.field.visits()[index], catalogue, thorough) {
                Sighting::Nothing => {}
                Sighting::Known(known, corner) if known.orbit.orbit.shift != Cell::ZERO => {
                    // Most ships that are still near something get clear of it soon.
                    one_stays |=
                        !self.escaped_ships.take_off_field(simd, &mut self.field, known, corner, self.now) && thorough;
                }
                Sighting::Known(known, _) => one_stays |= !known.sleeps(),
                Sighting::Unknown => all_known = false,
            }
        }
        all_known && one_stays
    }

    /// Lists the objects of the copied ash and the escaped ships, unless one is not known to repeat. Also gives a time at
    /// which two of them meet, if any do.
    fn list_objects(&mut self, catalogue: &mut Catalogue, found: &mut Vec<Entry>) -> Option<Option<i64>> {
        let (time, is_over) = (self.now * STEP as i64, self.field.is_asleep());
        let (mut sleeping, mut others) = (Vec::new(), Vec::new());
        found.clear();
        self.ash.clusters(|rows, corner| {
            let mut add = |known: &Known| {
                found.extend_from_slice(&known.objects);
                if !is_over {
                    if known.sleeps() { &mut sleeping } else { &mut others }.push(known.orbit.moved(corner, time));
                }
            };
            catalogue.get(rows).map(&mut add).or_else(|| catalogue.learn_ash(rows).map(add))
        })?;
        self.escaped_ships.ships.iter().for_each(|ship| found.extend_from_slice(&ship.objects));
        others.extend(self.escaped_ships.ships.iter().filter(|_| !is_over).map(|ship| ship.orbit.clone()));
        // Clusters that sleep are too far apart to meet each other.
        let meeting = |(index, one): (usize, &PlacedOrbit)| {
            let with_sleeping = sleeping.iter().map(|other| (other, true));
            let mut all = others[..index].iter().map(|other| (other, false)).chain(with_sleeping);
            all.find_map(|(other, alone)| first_meeting(catalogue.space, [one, other], time, alone))
        };
        Some(others.iter().enumerate().find_map(meeting))
    }
}
