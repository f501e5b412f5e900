//! The clusters that a thread has met, by their shapes. Most soups leave nothing that has not been seen before.
//!
//! A spaceship or an oscillator of a longer period than 2 is learnt in all its phases and orientations, when the slower
//! analysis first comes upon it. From then on it is recognised on the field. That changes the speed and never the result.

use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;

use crate::analysis::orbit::LARGEST_CATALOGUED;
use crate::analysis::separate::objects;
use crate::bitmap::set_bits;
use crate::orbit::{Cell, Orbit, PlacedOrbit, RuleOnGrid, normalised};
use crate::stop_check::StopCheck;

/// When this many shapes are remembered, they are forgotten.
const MOST_SHAPES: usize = 1 << 16;
/// An oscillator of a longer period would take too much of that room.
const LONGEST_LEARNT: usize = 1024;

/// An apgcode's number in the catalogue, and the most cells that the object ever has.
pub(super) type Entry = (usize, u64);

/// A cluster that repeats.
pub(super) struct Known {
    /// At time 0 it has the shape that it was found by, with its bounds starting at (0, 0).
    pub orbit: PlacedOrbit,
    pub objects: Arc<[Entry]>,
}

impl Known {
    /// Whether a field goes to sleep with it on.
    pub fn sleeps(&self) -> bool {
        self.orbit.orbit.period() <= 2 && self.orbit.orbit.shift == Cell::ZERO
    }
}

pub(super) struct Catalogue<'a> {
    pub space: &'a RuleOnGrid,
    pub apgcodes: IndexSet<String, RandomState>,
    /// By their rows at a generation that starts the rule's period, from the first to the last that has a live cell, and
    /// pushed to the left.
    shapes: HashMap<Box<[u64]>, Box<Known>>,
}

impl<'a> Catalogue<'a> {
    pub fn new(space: &'a RuleOnGrid) -> Self {
        Self { space, apgcodes: IndexSet::default(), shapes: HashMap::default() }
    }

    #[inline]
    pub fn get(&self, rows: &[u64]) -> Option<&Known> {
        self.shapes.get(rows).map(Box::as_ref)
    }

    /// Learns a shape, unless it fails to have period 1 or 2.
    pub fn learn_ash(&mut self, rows: &[u64]) -> Option<&Known> {
        let cells = rows.iter().zip(0..).flat_map(|(&row, y)| set_bits(row).map(move |x| Cell::new(x as i64, y)));
        let orbit = Orbit::find(self.space, cells.collect(), |generation, _| generation <= 2)?;
        self.objects_in(&orbit);
        self.get(rows)
    }

    /// The objects in an orbit, which is learnt if it is new.
    pub fn objects_in(&mut self, orbit: &Orbit) -> Arc<[Entry]> {
        if let Some(objects) = self.known_objects(orbit) {
            return objects;
        }
        let objects = self.entries(orbit);
        self.make_room();
        let is_learnt = self.has_shapes() && orbit.period() <= LONGEST_LEARNT;
        for &orientation in self.space.orientations().iter().filter(|_| is_learnt) {
            let turned = PlacedOrbit::new(orbit.oriented(orientation));
            for time in (0..orbit.period() as i64).step_by(self.space.rule_period()) {
                let (shape, corner) = normalised(turned.cells(time));
                let known = || Known { orbit: turned.moved(corner * -1, -time), objects: objects.clone() }.into();
                if let Some(rows) = rows_of(&shape) {
                    self.shapes.entry(rows).or_insert_with(known);
                }
            }
        }
        objects
    }

    /// Beside an edge, the same shape may do something else. A shape does not hold states either.
    fn has_shapes(&self) -> bool {
        self.space.topology.is_plane() && self.space.tables.is_some()
    }

    fn known_objects(&self, orbit: &Orbit) -> Option<Arc<[Entry]>> {
        let rows = rows_of(&normalised(orbit.phases[0].iter().copied()).0).filter(|_| self.has_shapes())?;
        Some(self.get(&rows)?.objects.clone())
    }

    fn entries(&mut self, orbit: &Orbit) -> Arc<[Entry]> {
        const UNSTOPPABLE: &str = "nothing can stop it";
        let objects = objects(self.space, orbit, &StopCheck::default()).expect(UNSTOPPABLE);
        let entry = |object: Orbit| {
            if let Some(&[entry]) = self.known_objects(&object).as_deref() {
                return entry;
            }
            let apgcode =
                object.apgcode_within(LARGEST_CATALOGUED, self.space, &StopCheck::default()).expect(UNSTOPPABLE);
            (self.apgcodes.insert_full(apgcode).0, object.phases.iter().map(Vec::len).max().unwrap_or(0) as u64)
        };
        objects.into_iter().map(entry).collect()
    }

    fn make_room(&mut self) {
        if self.shapes.len() >= MOST_SHAPES {
            self.shapes.clear();
        }
    }
}

/// The rows of cells whose bounds start at (0, 0), if they fit in a square of 64.
fn rows_of(shape: &[Cell]) -> Option<Box<[u64]>> {
    let mut rows = Vec::new();
    for cell in shape {
        (cell.length() < 64).then(|| rows.resize(cell.y as usize + 1, 0))?;
        rows[cell.y as usize] |= 1 << cell.x;
    }
    Some(rows.into())
}

/// Cuts off the empty rows at both ends and pushes the rest to the left. Also returns the way by which the corner moved.
#[inline(always)]
pub(super) fn trimmed(rows: &mut [u64]) -> (&[u64], Cell) {
    let left = rows.iter().fold(0, |all, row| all | row).trailing_zeros() % 64;
    let top = rows.iter().position(|&row| row != 0).unwrap_or(0);
    let end = rows.iter().rposition(|&row| row != 0).map_or(0, |last| last + 1);
    rows[top..end].iter_mut().for_each(|row| *row >>= left);
    (&rows[top..end], Cell::new(left.into(), top as i64))
}
