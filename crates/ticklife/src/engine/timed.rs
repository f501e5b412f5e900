//! An engine whose work is timed.
//!
//! A long advance is cut into *strides*, each of which is one call to the engine. The time that a stride takes decides
//! the length of the next. A stride that a deadline cuts short is taken up again by the next call, and is timed as one.

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use web_time::Instant;

use super::dense::Dense;
use super::policy::Pace;
use super::tiles::Tiles;
use super::{Engine, EngineKind, Setup, Stopped};
use crate::stop_check::StopCheck;
use crate::{Error, Pattern};

pub(super) struct TimedEngine {
    pub kind: EngineKind,
    pub engine: Box<dyn Engine>,
    /// The generations in the next stride, a power of two.
    pub stride: BigUint,
    shortest_stride: u32,
    /// The generations so far.
    pub done: BigUint,
    /// The time spent advancing.
    pub seconds: f64,
    /// Generations a second in the latest stride.
    pub rate: f64,
    strides: u64,
    pub unfinished: Option<UnfinishedStride>,
}

pub(super) struct UnfinishedStride {
    generations: BigUint,
    /// The generations that it has yet to make.
    left: BigUint,
    seconds: f64,
}

impl TimedEngine {
    pub fn new(kind: EngineKind, pattern: &Pattern, setup: Setup, stop_check: &StopCheck) -> Result<Self, Error> {
        let shortest_stride = shortest_stride(kind, &setup);
        let engine: Box<dyn Engine> = match kind {
            EngineKind::Dense => Box::new(Dense::new(pattern, setup)?),
            EngineKind::Tiles => Box::new(Tiles::new(pattern, setup, stop_check)?),
            EngineKind::HashLife | EngineKind::Auto => super::hashlife::start(pattern, setup, stop_check)?,
        };
        let (stride, done) = (shortest_stride.into(), BigUint::zero());
        Ok(Self { kind, engine, stride, shortest_stride, done, seconds: 0.0, rate: 0.0, strides: 0, unfinished: None })
    }

    pub fn pace(&self) -> Pace {
        let Self { kind, rate, seconds, strides, .. } = *self;
        Pace { kind, rate, seconds, strides, bytes: self.engine.bytes(), done: self.done.to_f64().unwrap_or(f64::MAX) }
    }

    /// What is left of a stride that was cut short, if that is no more than `most` generations.
    pub fn rest_of_stride(&self, most: &BigUint) -> Option<&BigUint> {
        self.unfinished.as_ref().map(|stride| &stride.left).filter(|&left| left <= most && !left.is_zero())
    }

    /// The generations to advance by next, when `most` are left.
    pub fn next_stride(&self, most: &BigUint) -> BigUint {
        // A stride of many bits costs HashLife a pass over the whole pattern for each, so those go before it has grown.
        let remainder = if self.kind == EngineKind::HashLife { most % &self.stride } else { BigUint::zero() };
        self.rest_of_stride(most).unwrap_or(most.min(&(&self.stride + remainder))).clone()
    }

    /// Advances by `generations`, and sizes the next stride to take about `target` seconds.
    pub fn advance(&mut self, generations: &BigUint, target: f64, stop_check: &StopCheck) -> Result<(), Stopped> {
        let new = || UnfinishedStride { generations: generations.clone(), left: generations.clone(), seconds: 0.0 };
        let mut stride = self.unfinished.take().filter(|stride| stride.left == *generations).unwrap_or_else(new);
        let start = Instant::now();
        let advanced = self.engine.advance(generations, stop_check);
        let (seconds, done) =
            (start.elapsed().as_secs_f64(), advanced.as_ref().err().map_or(generations, |stopped| &stopped.done));
        (self.seconds, stride.seconds) = (self.seconds + seconds, stride.seconds + seconds);
        self.done += done;
        stride.left -= done;
        match &advanced {
            Ok(()) => self.learn_from(&stride.generations, stride.seconds.max(1e-9), target),
            Err(Stopped { cause: Error::TimedOut | Error::Cancelled, .. }) => self.unfinished = Some(stride),
            Err(_) => {}
        }
        advanced
    }

    /// Takes note of a finished stride, and makes the next one longer or shorter.
    fn learn_from(&mut self, generations: &BigUint, seconds: f64, target: f64) {
        (self.rate, self.strides) = (generations.to_f64().unwrap_or(f64::MAX) / seconds, self.strides + 1);
        // HashLife gains from every doubling. Its strides are limited only so that a run which is stopped for good
        // loses a small part of its work. Apart from their remainders they stay powers of two, as its futures are.
        let is_hashlife = self.kind == EngineKind::HashLife;
        let longest = if is_hashlife { (self.seconds / 8.0).max(1.0) } else { target };
        let bits = self.stride.bits();
        if generations.bits() + 1 < bits || self.done <= self.stride {
            // A stride that is much shorter than usual says little about a whole one.
            return;
        }
        // The time for a whole stride, which may itself be too large for a float.
        let expected = seconds * 256.0 / ((generations << 8u8) >> (bits - 1)).to_f64().unwrap_or(f64::MAX);
        if bits > 64 && seconds < 1e-4 * bits as f64 {
            // Only a pattern that costs next to nothing gets this far, and doubling would take ages to reach 10^9999.
            self.stride <<= bits;
        } else if expected < longest {
            // Each stride costs HashLife a pass over the whole pattern, so it skips the lengths that are sure to be quick.
            let doublings = if is_hashlife { (target.min(longest) / expected).log2().clamp(1.0, 8.0) } else { 1.0 };
            self.stride <<= doublings as u8;
        } else if expected > 4.0 * target && !is_hashlife && self.stride > self.shortest_stride.into() {
            self.stride >>= 1;
        }
    }
}

/// The fewest generations in which an engine reaches its pace.
fn shortest_stride(kind: EngineKind, setup: &Setup) -> u32 {
    match kind {
        _ if setup.rule.reach() > 1 => 1,
        _ if setup.kernel.circuit().is_none() => 8,
        EngineKind::Tiles => 16,
        _ => 32,
    }
}
