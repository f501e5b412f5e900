//! Moving through time, a slice of work at a go: playing at a speed, and seeking a generation.

use std::time::Duration;

use ticklife::{BigUint, Control, Error, Timeline};

use crate::graph::Axis;
use crate::session::Version;
use crate::speed::Speed;

/// How long an edit waits for an earlier seek, before it is made wherever that has got to.
const GRACE: Duration = Duration::from_millis(50);
/// How long a trip runs before its progress is shown, and the least time between showings.
const PROGRESS: Duration = Duration::from_millis(150);
/// How many populations a seek into the unknown samples for the graph.
const STOPS: u32 = 200;

/// All times here are by the host's clock.
#[derive(Default)]
pub(crate) struct Playback {
    pub is_playing: bool,
    pub speed: Speed,
    /// When the next step of play is due. `None` is at once.
    due: Option<Duration>,
    doublings: u64,
    trip: Option<Trip>,
}

/// A seek or a step of play that is under way.
#[derive(Default)]
struct Trip {
    target: BigUint,
    is_seek: bool,
    /// The generations on the way whose populations the graph is to have, the latest first.
    stops: Vec<BigUint>,
    /// When its progress was last shown, and is to be next.
    last_showing: Option<Duration>,
    next_showing: Option<Duration>,
}

impl Playback {
    /// Starts afresh from the present generation, or from the end of a seek.
    pub fn play(&mut self, is_playing: bool, speed: Speed) {
        *self = Self { is_playing, speed, trip: self.trip.take().filter(|trip| trip.is_seek), ..Self::default() };
    }

    pub fn pause(&mut self) {
        (self.is_playing, self.trip) = (false, None);
    }

    /// Beyond what has been seen a seek stops on the way, so that the graph has something to show.
    pub fn seek(&mut self, timeline: &Timeline, target: BigUint) {
        let axis = Axis::new(timeline.start(), (&target).max(timeline.end()));
        let stops = (0..STOPS).rev().map(|stop| axis.generation_at(f64::from(stop) / f64::from(STOPS)));
        let stops = stops.take_while(|stop| stop > timeline.end()).filter(|stop| *stop < target).collect();
        (self.is_playing, self.trip) = (false, Some(Trip { target, is_seek: true, stops, ..Trip::default() }));
    }

    /// Where a seek is heading.
    pub fn target(&self) -> Option<&BigUint> {
        self.trip.as_ref().filter(|trip| trip.is_seek).map(|trip| &trip.target)
    }

    /// The same, once the seek has proved long.
    pub fn distant_target(&self) -> Option<&BigUint> {
        self.target().filter(|_| self.trip.as_ref().is_some_and(|trip| trip.last_showing.is_some()))
    }

    pub fn is_running(&self) -> bool {
        self.is_playing || self.distant_target().is_some()
    }

    /// Lets a short seek finish, so that what comes next applies to the generation that was asked for before it.
    pub fn catch_up(&mut self, timeline: &mut Timeline) {
        let control = Control::default().time_limit(GRACE);
        self.trip.take_if(|trip| trip.is_seek && timeline.seek_with(&trip.target, control).is_ok());
        // A stop that was passed would send the seek backward.
        self.trip.iter_mut().for_each(|trip| trip.stops.retain(|stop| stop > timeline.end()));
    }

    /// Gives up the trip, but goes on playing.
    pub fn stop_here(&mut self) {
        self.trip = None;
    }

    pub fn next_work(&self) -> Option<Duration> {
        let due = self.is_playing.then(|| self.due.unwrap_or_default());
        self.trip.as_ref().map(|_| Duration::ZERO).or(due)
    }

    /// Works for at most `budget`, and says whether the present generation should be shown.
    pub fn work(&mut self, version: &mut Version, now: Duration, budget: Duration) -> Result<bool, Error> {
        if self.trip.is_none() && self.next_work().is_some_and(|due| due <= now) {
            // A late step is made up for, but only by one.
            self.due = Some((self.due.unwrap_or(now) + self.speed.interval()).max(now));
            let target = version.universe().generation() + (self.speed.stride() << self.doublings);
            self.trip = Some(Trip { target, ..Trip::default() });
        }
        let Some(trip) = &mut self.trip else { return Ok(false) };
        // The time since the last showing includes the drawing of it, which must take only a small share of the trip.
        let pause = PROGRESS.max(8 * now.saturating_sub(trip.last_showing.unwrap_or(now)));
        if now >= *trip.next_showing.get_or_insert(now + pause) {
            (trip.last_showing, trip.next_showing) = (Some(now), None);
            return Ok(true);
        }
        let stop = trip.stops.last().unwrap_or(&trip.target);
        match version.timeline.seek_with(stop, Control::default().time_limit(budget)).map(|()| trip.stops.pop()) {
            Ok(Some(stop)) => version.samples.record(&stop, version.timeline.universe().population()),
            Ok(None) => {
                self.doublings += u64::from(!trip.is_seek && self.speed == Speed::DOUBLING);
                self.trip = None;
                return Ok(true);
            }
            Err(Error::TimedOut) => {}
            Err(error) => return Err(error),
        }
        Ok(false)
    }
}
