//! Spaceships that are flying through empty space, and so need no stepping.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Cell, MovingBox, Orbit, RuleOnGrid};
use crate::{Rule, Topology};

/// When this many shapes are remembered, they are forgotten.
const MOST_SHAPES: usize = 1 << 12;

/// A small spaceship at its place in space and time.
#[derive(Clone)]
pub(crate) struct Ship {
    /// It starts with a cell at (0, 0).
    pub orbit: Arc<Orbit>,
    /// Where that cell is at time `start`.
    pub place: Cell,
    start: i64,
    pub path: MovingBox,
    /// How far it moves in [`Self::PERIOD`] generations.
    pub shift: Cell,
}

impl Ship {
    /// A multiple of the period of every ship that is recognised.
    pub const PERIOD: usize = 4;
    /// All that a ship passes over in that time fits in a square of this side.
    pub const SIDE: i64 = 18;

    pub fn cells(&self, time: i64) -> impl Iterator<Item = Cell> {
        self.orbit.at(time - self.start).map(|cell| cell + self.place)
    }

    /// The corners of a rectangle that holds it for [`Self::PERIOD`] generations from time 0.
    pub fn swept(&self) -> [Cell; 2] {
        self.path.hull(self.path.moved(self.shift, 0)).corners()
    }
}

/// Tells a rule's small spaceships from other shapes, and remembers the answer for each.
pub(crate) struct ShipCatalogue {
    plane: RuleOnGrid,
    shapes: HashMap<Vec<Cell>, Option<Ship>>,
}

impl ShipCatalogue {
    pub fn new(rule: &Rule) -> Self {
        Self { plane: RuleOnGrid::new(rule, Topology::plane()), shapes: HashMap::default() }
    }

    /// The ship that these cells are, if they are one. They are in reading order, and at the start of the rule's period.
    pub fn recognise(&mut self, mut cells: Vec<Cell>, time: i64) -> Option<Ship> {
        let place = *cells.first()?;
        cells.iter_mut().for_each(|cell| *cell = *cell - place);
        if self.shapes.len() == MOST_SHAPES {
            self.shapes.clear();
        }
        let known = self.shapes.entry(cells).or_insert_with_key(|shape| ship_of(&self.plane, shape)).clone()?;
        Some(Ship { place, start: time, path: known.path.moved(place, time), ..known })
    }
}

fn ship_of(plane: &RuleOnGrid, shape: &[Cell]) -> Option<Ship> {
    let orbit = Orbit::find(plane, shape.into(), |generation, _| generation <= Ship::PERIOD)?;
    let moves = orbit.shift != Cell::ZERO && Ship::PERIOD.is_multiple_of(orbit.period());
    let shift = orbit.shift * (Ship::PERIOD / orbit.period()) as i64;
    let ship = Ship { place: Cell::ZERO, start: 0, path: orbit.path(), shift, orbit: orbit.into() };
    let [first, last] = ship.swept();
    (moves && (last - first).length() < Ship::SIDE as u64).then_some(ship)
}
