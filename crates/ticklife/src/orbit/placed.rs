//! An orbit at its place in space and time.

use std::sync::Arc;

use super::{Cell, MovingBox, Orbit};

#[derive(Clone)]
pub(crate) struct PlacedOrbit {
    pub orbit: Arc<Orbit>,
    /// The orbit's first phase, moved by `place`, is there at time `start`.
    pub place: Cell,
    pub start: i64,
    pub path: MovingBox,
}

impl PlacedOrbit {
    /// The orbit where it is, with its first phase at time 0.
    pub fn new(orbit: Orbit) -> Self {
        Self { place: Cell::ZERO, start: 0, path: orbit.path(), orbit: orbit.into() }
    }

    /// The same, moved by `way` and delayed by so many generations.
    pub fn moved(&self, way: Cell, delay: i64) -> Self {
        let (place, start) = (self.place + way, self.start + delay);
        Self { orbit: self.orbit.clone(), place, start, path: self.path.moved(way, delay) }
    }

    pub fn cells(&self, time: i64) -> impl Iterator<Item = Cell> {
        self.orbit.at(time - self.start).map(|cell| cell + self.place)
    }
}
