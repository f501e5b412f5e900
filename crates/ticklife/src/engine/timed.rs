//! An engine whose work is timed.
//!
//! A long advance is cut into *strides*, each of which is one call to the engine. The time that a stride takes decides
//! the length of the next.

use std::time::Instant;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::dense::Dense;
use super::tiles::Tiles;
use super::{Engine, EngineKind, Setup, StopCheck, Stopped};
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
}

impl TimedEngine {
    pub fn new(kind: EngineKind, pattern: &Pattern, setup: Setup) -> Result<Self, Error> {
        let shortest_stride = shortest_stride(kind, &setup);
        let engine: Box<dyn Engine> = match kind {
            EngineKind::Dense => Box::new(Dense::new(pattern, setup)?),
            EngineKind::Tiles => Box::new(Tiles::new(pattern, setup)?),
            EngineKind::HashLife | EngineKind::Auto => super::hashlife::start(pattern, setup)?,
        };
        Ok(Self {
            kind,
            engine,
            stride: shortest_stride.into(),
            shortest_stride,
            done: BigUint::zero(),
            seconds: 0.0,
            rate: 0.0,
        })
    }

    /// The generations to advance by next, when `most` are left.
    pub fn next_stride(&self, most: &BigUint) -> BigUint {
        // A stride of many bits costs HashLife a pass over the whole pattern for each, so those go before it has grown.
        let remainder = if self.kind == EngineKind::HashLife { most % &self.stride } else { BigUint::zero() };
        most.min(&(&self.stride + remainder)).clone()
    }

    /// Advances by `generations`, and sizes the next stride to take about `target` seconds.
    pub fn advance(&mut self, generations: &BigUint, target: f64, stop_check: &StopCheck) -> Result<(), Stopped> {
        let start = Instant::now();
        self.engine.advance(generations, stop_check).inspect_err(|stopped| self.done += &stopped.done)?;
        let seconds = start.elapsed().as_secs_f64().max(1e-9);
        self.done += generations;
        self.seconds += seconds;
        self.rate = generations.to_f64().unwrap_or(f64::MAX) / seconds;

        // HashLife gains from every doubling. Its strides are limited only so that a stop loses a small part of the
        // work, and apart from their remainders they stay powers of two, as its nodes' futures are.
        let is_hashlife = self.kind == EngineKind::HashLife;
        let target = if is_hashlife { (self.seconds / 8.0).max(1.0) } else { target };
        let bits = self.stride.bits();
        // The time for a whole stride, which may itself be too large for a float.
        let expected = seconds * 256.0 / ((generations << 8u8) >> (bits - 1)).to_f64().unwrap_or(f64::MAX);
        if generations.bits() + 1 < bits || self.done <= self.stride {
            // A stride that was cut short says little about a whole one.
        } else if bits > 64 && seconds < 1e-4 * bits as f64 {
            // Only a pattern that costs next to nothing gets this far, and doubling would take ages to reach 10^9999.
            self.stride <<= bits;
        } else if expected < target {
            self.stride <<= 1;
        } else if expected > 4.0 * target && !is_hashlife && self.stride > self.shortest_stride.into() {
            self.stride >>= 1;
        }
        Ok(())
    }
}

/// The fewest generations in which an engine reaches its pace.
fn shortest_stride(kind: EngineKind, setup: &Setup) -> u32 {
    match kind {
        _ if setup.kernel.reach() > 1 => 1,
        _ if setup.kernel.cell_cost() > 1 => 8,
        EngineKind::Tiles => 16,
        _ => 32,
    }
}
