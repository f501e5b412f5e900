//! Spaceships that are flying through empty space, and so need no stepping.

use foldhash::HashMap;

use super::{Cell, Orbit, PlacedOrbit, RuleOnGrid};
use crate::{Rule, Topology};

/// When this many shapes are remembered, they are forgotten.
const MOST_SHAPES: usize = 1 << 12;

/// A small spaceship at its place in space and time.
#[derive(Clone)]
pub(crate) struct Ship {
    /// Its place is that of one of its cells.
    pub orbit: PlacedOrbit,
    /// How far it moves in [`Self::PERIOD`] generations.
    pub shift: Cell,
}

impl Ship {
    /// A multiple of the period of every ship that is recognised.
    pub const PERIOD: usize = 4;
    /// All that a ship passes over in that time fits in a square of this side.
    pub const SIDE: i64 = 18;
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
        Some(Ship { orbit: known.orbit.moved(place, time), ..known })
    }
}

fn ship_of(plane: &RuleOnGrid, shape: &[Cell]) -> Option<Ship> {
    let orbit = Orbit::find(plane, shape.into(), |generation, _| generation <= Ship::PERIOD)?;
    let moves = orbit.shift != Cell::ZERO && Ship::PERIOD.is_multiple_of(orbit.period());
    let shift = orbit.shift * (Ship::PERIOD / orbit.period()) as i64;
    let ship = Ship { orbit: PlacedOrbit::new(orbit), shift };
    let [first, last] = ship.orbit.path.hull(ship.orbit.path.moved(shift, 0)).corners();
    (moves && (last - first).length() < Ship::SIDE as u64).then_some(ship)
}
