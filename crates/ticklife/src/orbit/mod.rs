//! Small objects that repeat, held as lists of cells.
//!
//! An object's *orbit* is its cells in each generation of one period. The orbit tells where the object is at any time,
//! so this is how the tile engine, the soup search and the analysis all move spaceships by arithmetic.

mod moving_box;
mod placed;
mod ship;
mod space;

use num_integer::gcd;

pub(crate) use moving_box::{MovingBox, REACH};
pub(crate) use placed::PlacedOrbit;
pub(crate) use ship::{Ship, ShipCatalogue};
pub(crate) use space::{
    Cell, Contact, FARTHEST, MOST_CELLS, Neighbourhood, Orientation, RuleOnGrid, by_site, cells_of, neighbourhood,
    normalised, pattern_of, translation,
};

#[derive(Debug, Clone)]
pub(crate) struct Orbit {
    /// The cells in each generation of one period, in reading order. The first is at the start of the rule's period.
    pub phases: Vec<Vec<Cell>>,
    /// How far it moves in a period.
    pub shift: Cell,
}

impl Orbit {
    /// Steps cells on the plane until they come back, in any place.
    ///
    /// `goes_on` is shown each later generation and its cells, and ends the search by returning false.
    pub fn find(plane: &RuleOnGrid, cells: Vec<Cell>, mut goes_on: impl FnMut(usize, &[Cell]) -> bool) -> Option<Self> {
        let mut phases = vec![cells];
        loop {
            let generation = phases.len();
            let next = plane.step(&phases[generation - 1], generation - 1);
            if !goes_on(generation, &next) {
                return None;
            }
            match translation(&phases[0], &next) {
                Some(shift) if generation % plane.rule_period() == 0 => return Some(Self { phases, shift }),
                _ => phases.push(next),
            }
        }
    }

    pub fn period(&self) -> usize {
        self.phases.len()
    }

    /// The cells so many generations after the first phase, or before it.
    pub fn at(&self, time: i64) -> impl Iterator<Item = Cell> {
        let period = self.period() as i64;
        let shift = self.shift * time.div_euclid(period);
        self.phases[time.rem_euclid(period) as usize].iter().map(move |&cell| cell + shift)
    }

    /// The same object, turned or reflected.
    pub fn oriented(&self, orientation: Orientation) -> Self {
        let turned = |phase: &Vec<Cell>| {
            let mut cells = Vec::from_iter(phase.iter().map(|cell| cell.oriented(orientation)));
            cells.sort_unstable();
            cells
        };
        Self { phases: self.phases.iter().map(turned).collect(), shift: self.shift.oriented(orientation) }
    }

    /// The shortest move that takes a whole number of generations, and that number.
    pub fn velocity(&self) -> (Cell, u64) {
        let common = gcd(gcd(self.shift.x.unsigned_abs(), self.shift.y.unsigned_abs()), self.period() as u64);
        (Cell::new(self.shift.x / common as i64, self.shift.y / common as i64), self.period() as u64 / common)
    }

    /// The smallest moving box that holds it at all times.
    pub fn path(&self) -> MovingBox {
        let (step, time) = self.velocity();
        let cells = self.phases.iter().zip(0..).flat_map(|(cells, phase)| cells.iter().map(move |&cell| (cell, phase)));
        let origin = MovingBox { spans: [[0; 2]; 2], step, time: time.into() };
        cells.map(|(cell, phase)| origin.moved(cell, phase)).reduce(MovingBox::hull).unwrap_or(origin)
    }
}
