//! Going back in time.
//!
//! Life cannot be run backwards, so the past is computed again from an earlier copy of the cells, a keyframe, with
//! the edits that were made on the way. Edits must be kept. Most keyframes only save time, and give way when memory
//! is short.

mod edits;
mod keyframes;

use std::time::Duration;

use num_bigint::BigUint;
use web_time::Instant;

use crate::stop_check::StopCheck;
use crate::{Control, Error, Pattern, Settings, Universe, memory};
use edits::{Edit, Edits};
use keyframes::Keyframes;

/// How many keyframes a seek backward leaves behind its target, at 1, 2, 4, ... times the length of the seek. More
/// seeks of that length then replay a few times their length on average, however far off the last keyframe was.
const WAYPOINTS: usize = 10;

/// A [`Universe`] that can go back to any generation that it has passed, and find exactly the cells that were there.
///
/// ```
/// use ticklife::{Pattern, Rule, Timeline, Topology, Universe};
///
/// let glider = Pattern::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]);
/// let universe = Universe::new(glider.clone(), Rule::default(), Topology::plane())?;
/// let mut timeline = Timeline::new(universe, 64 << 20)?;
///
/// timeline.seek(400)?;
/// timeline.set(0, 0, 1)?;
/// timeline.seek(40)?;
/// assert_eq!(timeline.universe().snapshot(), glider.translate(10, 10));
/// timeline.seek(400)?;
/// assert_eq!(timeline.universe().get(0, 0), 1);
/// # Ok::<(), ticklife::Error>(())
/// ```
///
/// # Edits
///
/// An edit is part of history: its generation holds the edited cells from then on, and later ones follow from them.
/// An edit in the past therefore discards the future, later edits included. One that changes no cell does nothing.
///
/// # Memory
///
/// The history stays within a budget of bytes, which does not cover the universe itself. A smaller budget makes
/// seeking slower, and never changes its result. The first generation and the edits cannot be dropped, so an edit that
/// would take them past the budget fails with [`Error::TooLarge`]; [`forget_past`](Self::forget_past) makes room.
#[derive(Debug, Clone)]
pub struct Timeline {
    universe: Universe,
    /// Each holds the cells as they were before the `edits` of its generation.
    keyframes: Keyframes,
    edits: Edits,
    end: BigUint,
    budget: usize,
    /// Where the latest seek backward has yet to leave keyframes, the latest first.
    waypoints: Vec<BigUint>,
}

impl Timeline {
    /// A history that starts with `universe`, in at most `budget` bytes. Fails if its cells alone take more.
    pub fn new(universe: Universe, budget: usize) -> Result<Self, Error> {
        let (start, cells) = (universe.generation().clone(), universe.snapshot());
        cells.settle_within(memory::limit(universe.settings().memory), &StopCheck::default())?;
        memory::check(Keyframes::bytes_to_pin(&cells) as u128, budget)?;
        Ok(Self {
            keyframes: Keyframes::new(start.clone(), cells),
            edits: Edits::default(),
            end: start,
            universe,
            budget,
            waypoints: Vec::new(),
        })
    }

    /// The universe at the present generation.
    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    /// The first generation.
    pub fn start(&self) -> &BigUint {
        self.keyframes.start()
    }

    /// The furthest generation that has been reached.
    pub fn end(&self) -> &BigUint {
        &self.end
    }

    /// The memory that the history takes.
    pub fn bytes(&self) -> usize {
        self.keyframes.bytes() + self.edits.bytes()
    }

    /// Replaces the universe's settings.
    pub fn set_settings(&mut self, settings: Settings) {
        self.universe.set_settings(settings);
    }

    /// Goes to `generation`, which may lie beyond the [`end`](Self::end). [`seek_with`](Self::seek_with) takes larger
    /// numbers.
    pub fn seek(&mut self, generation: u64) -> Result<(), Error> {
        self.seek_with(&generation.into(), Control::default())
    }

    /// Goes to `generation`, unless `control` or the universe's limit on memory stops it.
    ///
    /// A seek that is stopped leaves the timeline on a whole generation no later than the one sought, even if it was
    /// going backward. Seeking again carries on from there.
    pub fn seek_with(&mut self, generation: &BigUint, mut control: Control) -> Result<(), Error> {
        if generation < self.start() {
            return Err(Error::BeforeStart(self.start().clone()));
        }
        if generation < self.universe.generation() {
            self.waypoints = waypoints(self.universe.generation(), generation);
        }
        if let Some((at, cells)) = self.keyframes.jump(self.universe.generation(), generation) {
            self.universe.set_pattern(cells)?;
            self.universe.set_generation(at);
            self.edits.replay(&mut self.universe)?;
        }
        let mut outcome = Ok(());
        while outcome.is_ok() && self.universe.generation() < generation {
            let now = self.universe.generation();
            let waypoint = self.waypoints.iter().rfind(|waypoint| *waypoint > now).cloned();
            let stop = waypoint.iter().chain(self.edits.next_after(now)).fold(generation, Ord::min).clone();
            outcome = self.play_to(&stop, waypoint.as_ref(), &mut control);
        }
        self.keep_to_budget();
        outcome
    }

    /// Advances to `stop`, before which nothing was edited. Leaves a keyframe at `waypoint`, and wherever one is due.
    fn play_to(&mut self, stop: &BigUint, waypoint: Option<&BigUint>, control: &mut Control) -> Result<(), Error> {
        let Self { universe, keyframes, edits, .. } = self;
        let (from, room) = (universe.generation().clone(), self.budget - edits.bytes());
        let (mut last, mut clock) = (from.clone(), Instant::now());
        let recording = control.without_observer().on_progress(|universe| {
            let now = universe.generation();
            keyframes.travel(&last, now, clock.elapsed().max(Duration::from_nanos(1)));
            if keyframes.is_due() || waypoint == Some(now) {
                keyframes.record(now, || universe.snapshot(), room);
            }
            if now != stop {
                control.report(universe);
            }
            (last, clock) = (now.clone(), Instant::now());
        });
        let outcome = universe.advance_with(&(stop - &from), recording);
        // Work that a deadline has cut short counts too.
        keyframes.travel(&last, universe.generation(), clock.elapsed());
        if *universe.generation() != from {
            edits.replay(universe)?;
            control.report(universe);
        }
        self.end = universe.generation().max(&self.end).clone();
        outcome
    }

    /// Sets the state of the cell at (`x`, `y`) in the present generation, and discards the future.
    ///
    /// Fails, and changes nothing, as [`Universe::set`] does or if the budget has no room for the edit.
    pub fn set(&mut self, x: i64, y: i64, state: u8) -> Result<(), Error> {
        if self.universe.get(x, y) == state {
            // There is nothing to remember, but a cell outside the grid is still an error.
            return self.universe.set(x, y, state);
        }
        self.make(Edit::Cell { x, y, state })
    }

    /// As [`Universe::edit`] for the present generation, and discards the future. Says whether any cell changed.
    ///
    /// Fails, and changes nothing, as that does or if the budget has no room for the edit.
    pub fn edit(&mut self, erased: &Pattern, drawn: &Pattern) -> Result<bool, Error> {
        let region = erased.bounds().into_iter().chain(drawn.bounds()).reduce(|a, b| a.hull(&b));
        let Some(old) = region.map(|region| self.universe.snapshot_around(&region).crop(&region)) else {
            return Ok(false);
        };
        let Some(edit) = Edit::between(&old, &old.difference(erased).union(drawn)) else { return Ok(false) };
        self.make(edit).map(|()| true)
    }

    /// Replaces every cell of the present generation, and discards the future. The history keeps only the cells that
    /// changed, where that is smaller.
    ///
    /// Fails, and changes nothing, as [`Universe::set_pattern`] does or if the budget has no room for the edit.
    pub fn set_pattern(&mut self, pattern: Pattern) -> Result<(), Error> {
        let Some(edit) = Edit::between(&self.universe.snapshot(), &pattern) else { return Ok(()) };
        let whole = Keyframes::bytes_to_pin(&pattern);
        let keep_whole = whole <= edit.bytes() || self.universe.generation() == self.start();
        if !keep_whole {
            return self.make(edit);
        }
        self.check_room(whole, true)?;
        self.universe.set_pattern(pattern)?;
        self.discard_future();
        self.pin_present();
        Ok(())
    }

    /// Makes the present generation the first, which frees the memory of everything before it. The future stays.
    ///
    /// Fails, and changes nothing, if the present cells and the later edits would not fit the budget.
    pub fn forget_past(&mut self) -> Result<(), Error> {
        let (now, next) = (self.universe.generation().clone(), self.universe.generation() + 1u8);
        let future = self.keyframes.pinned_bytes(&next..) + self.edits.bytes_from(&next);
        memory::check((Keyframes::bytes_to_pin(&self.universe.snapshot()) + future) as u128, self.budget)?;
        self.edits.discard_before(&now);
        self.keyframes.discard_before(&now);
        self.pin_present();
        Ok(())
    }

    /// Refuses an edit of `bytes` that would not fit beside the past. It may replace the present generation's edits.
    fn check_room(&self, bytes: usize, replaces_present: bool) -> Result<(), Error> {
        let first_discarded = self.universe.generation() + u8::from(!replaces_present);
        let edits = self.edits.bytes() - self.edits.bytes_from(&first_discarded);
        memory::check((self.keyframes.pinned_bytes(..&first_discarded) + edits + bytes) as u128, self.budget)
    }

    fn make(&mut self, edit: Edit) -> Result<(), Error> {
        let joined = self.edits.last_at(self.universe.generation()).and_then(|last| last.followed_by(&edit));
        self.check_room(joined.as_ref().unwrap_or(&edit).bytes(), false)?;
        edit.apply(&mut self.universe)?;
        self.discard_future();
        if joined.is_some() {
            self.edits.discard_last_at(self.universe.generation());
        }
        self.edits.push(self.universe.generation(), joined.unwrap_or(edit));
        self.keep_to_budget();
        Ok(())
    }

    /// Keeps the present cells whole, in place of the edits that made them.
    fn pin_present(&mut self) {
        self.edits.discard_at(self.universe.generation());
        self.keyframes.pin(self.universe.generation(), self.universe.snapshot());
        self.keep_to_budget();
    }

    fn discard_future(&mut self) {
        self.end = self.universe.generation().clone();
        self.edits.discard_after(&self.end);
        self.keyframes.discard_after(&self.end);
    }

    fn keep_to_budget(&mut self) {
        self.keyframes.thin(self.universe.generation(), self.budget - self.edits.bytes());
    }
}

/// The generations, latest first, at which a seek leaves keyframes for more seeks like it.
fn waypoints(from: &BigUint, to: &BigUint) -> Vec<BigUint> {
    (0..WAYPOINTS).map(|doublings| (from - to) << doublings).filter(|back| back < to).map(|back| to - back).collect()
}
