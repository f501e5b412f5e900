//! Sorting the cells of one generation into objects that repeat when run alone, and the *active* rest.
//!
//! Cells that are close together make a *linked set*. Most objects are one linked set, which is run alone once for
//! each shape. The others have pieces that are apart at this moment, as a pulsar or a shuttle with its blocks has.
//! Those are found by following the cells that are left, and whatever is near them, for a while. Something else may
//! reach an object within its first period, so smaller and smaller groups of those cells are then followed alone.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::clusters::returning_clusters;
use super::groups::DisjointSets;
use super::kind::Kind;
use super::orbit::{size_of_bounds, unrolled};
use super::separate::objects;
use crate::Error;
use crate::orbit::{Cell, Orbit, RuleOnGrid, normalised};
use crate::stop_check::StopCheck;

/// The longest period of a linked set that is looked for.
pub(super) const LONGEST_PERIOD: usize = 1024;
/// The most cells that are stepped, in all generations together, to see whether some come back.
pub(super) const EFFORT: usize = 1 << 21;
/// When this many shapes are remembered, they are forgotten.
const MOST_SHAPES: usize = 1 << 14;
/// Pieces of one object are looked for in the squares of this side that adjoin the square of an active cell.
const NEAR: i64 = 32;
/// The distances at which active cells are taken together to be followed alone, and the longest period of such a group.
const GROUPINGS: [i64; 7] = [12, 8, 6, 5, 4, 3, 2];
const GROUP_WINDOW: usize = 64;
/// The kinds of neighbour that are let in when cells are followed. What is only passing by would spoil the finding.
const NEIGHBOURS: [fn(Kind) -> bool; 4] =
    [|_| true, |kind| kind != Kind::Spaceship, |kind| kind == Kind::Spaceship, |_| false];

pub(super) struct Object {
    pub kind: Kind,
    pub apgcode: String,
    pub period: usize,
}

/// An object with its cells, in reading order.
pub(super) type PlacedObject = (Arc<Object>, Vec<Cell>);

pub(super) struct Dissection {
    pub objects: Vec<PlacedObject>,
    /// The linked sets of the other cells.
    pub active: Vec<Vec<Cell>>,
}

pub(super) struct Dissector<'a> {
    space: &'a RuleOnGrid,
    stop_check: StopCheck<'a>,
    /// The objects in each shape of linked set that has been met on the plane. There are none if it does not repeat.
    shapes: HashMap<Vec<Cell>, Vec<PlacedObject>>,
}

impl<'a> Dissector<'a> {
    pub fn new(space: &'a RuleOnGrid, stop_check: StopCheck<'a>) -> Self {
        Self { space, stop_check, shapes: HashMap::default() }
    }

    /// Objects in several pieces are found if their period is at most `window`. Those that something is about to hit
    /// are found too, for as long as stepping `extra_effort` cells allows.
    pub fn dissect(&mut self, cells: &[Cell], window: usize, mut extra_effort: usize) -> Result<Dissection, Error> {
        let (mut objects, mut active, mut followed) = (Vec::new(), HashSet::default(), HashSet::default());
        for set in linked_sets(self.space, cells, linking_ways()) {
            let found = self.objects_in(&set)?;
            active.extend(set.iter().filter(|_| found.is_empty()));
            objects.extend(found);
        }
        let rest = |active: &HashSet<Cell>| Vec::from_iter(cells.iter().copied().filter(|cell| active.contains(cell)));
        for reach in [None].into_iter().chain(GROUPINGS.map(Some)) {
            let (groups, window) = match reach {
                None => (vec![rest(&active)], window),
                Some(_) if active.len() * GROUP_WINDOW > extra_effort => break,
                Some(reach) => (linked_sets(self.space, &rest(&active), Cell::within(reach)), window.min(GROUP_WINDOW)),
            };
            for (group, lets_in) in groups.iter().flat_map(|group| NEIGHBOURS.map(|lets_in| (group, lets_in))) {
                let wanted = HashSet::from_iter(group.iter().copied().filter(|cell| active.contains(cell)));
                let cells = with_neighbours(&wanted, objects.iter().filter(|(object, _)| lets_in(object.kind)));
                let effort = reach.map_or(0, |_| cells.len() * window + objects.len());
                if effort > extra_effort || !followed.insert(cells.clone()) {
                    continue;
                }
                extra_effort -= effort;
                for orbit in returning_clusters(self.space, &cells, wanted, window, &self.stop_check)? {
                    objects.retain(|(_, cells)| orbit.phases[0].binary_search(&cells[0]).is_err());
                    objects.extend(self.named(self.space, &orbit)?);
                    orbit.phases[0].iter().for_each(|cell| _ = active.remove(cell));
                }
            }
        }
        Ok(Dissection { objects, active: linked_sets(self.space, &rest(&active), linking_ways()) })
    }

    /// The objects in a linked set, or none if it does not repeat when run alone.
    pub fn objects_in(&mut self, set: &[Cell]) -> Result<Vec<PlacedObject>, Error> {
        self.stop_check.check()?;
        if !self.space.topology.is_plane() {
            // A spaceship that crosses a seam is not the same list of cells on the other side.
            let found = self.run_alone(self.space, set.into())?;
            let may_cross = found.is_empty() && self.space.has_seams();
            return if may_cross { self.run_alone(&self.space.plane(), unrolled(self.space, set)) } else { Ok(found) };
        }
        let (shape, corner) = normalised(set.iter().copied());
        if !self.shapes.contains_key(&shape) {
            if self.shapes.len() == MOST_SHAPES {
                self.shapes.clear();
            }
            self.shapes.insert(shape.clone(), self.run_alone(self.space, shape.clone())?);
        }
        let placed =
            |(object, cells): &PlacedObject| (object.clone(), cells.iter().map(|&cell| cell + corner).collect());
        Ok(self.shapes[&shape].iter().map(placed).collect())
    }

    fn run_alone(&self, space: &RuleOnGrid, cells: Vec<Cell>) -> Result<Vec<PlacedObject>, Error> {
        let (widest, most) = (2 * size_of_bounds(&cells).length() + 32, EFFORT.max(4 * cells.len()));
        let (mut stepped, mut earlier) = (0, Vec::new());
        let orbit = Orbit::find(space, cells, |generation, cells| {
            // Cells that come back to a later generation before the first one will never come back to the first.
            let is_stuck = earlier == cells;
            if generation.is_multiple_of(2) && generation.is_power_of_two() {
                earlier = cells.into();
            }
            stepped += cells.len();
            let is_small = size_of_bounds(cells).length() <= widest && stepped <= most;
            !is_stuck && is_small && !cells.is_empty() && generation <= LONGEST_PERIOD
        });
        orbit.map_or(Ok(Vec::new()), |orbit| self.named(space, &orbit))
    }

    fn named(&self, space: &RuleOnGrid, orbit: &Orbit) -> Result<Vec<PlacedObject>, Error> {
        let name = |part: Orbit| {
            let apgcode = part.apgcode(space, &self.stop_check)?;
            let object = Object { kind: part.kind(space), apgcode, period: part.period() };
            Ok((object.into(), self.space.moved(&part.phases[0], Cell::ZERO)))
        };
        objects(space, orbit, &self.stop_check)?.into_iter().map(name).collect()
    }
}

/// Some cells and those of the objects that are near them, in reading order.
fn with_neighbours<'a>(cells: &HashSet<Cell>, objects: impl Iterator<Item = &'a PlacedObject>) -> Vec<Cell> {
    let square = |cell: &Cell| Cell::new(cell.x.div_euclid(NEAR), cell.y.div_euclid(NEAR));
    let squares = HashSet::from_iter(cells.iter().map(square));
    let near = HashSet::from_iter(squares.iter().flat_map(|&own| Cell::within(1).map(move |way| own + way)));
    let neighbours = objects.filter(|(_, cells)| near.contains(&square(&cells[0]))).flat_map(|(_, cells)| cells);
    let mut all = Vec::from_iter(neighbours.chain(cells).copied());
    all.sort_unstable();
    all
}

/// The ways from a cell to those that it is linked to: at most two on both axes, but not exactly two on both.
pub(super) fn linking_ways() -> impl Iterator<Item = Cell> + Clone {
    Cell::within(2).filter(|way| *way != Cell::ZERO && (way.x.abs(), way.y.abs()) != (2, 2))
}

/// The sets of cells that chains of these `ways` join. Each is in reading order, as `cells` must be.
pub(super) fn linked_sets(space: &RuleOnGrid, cells: &[Cell], ways: impl Iterator<Item = Cell>) -> Vec<Vec<Cell>> {
    // Across a twisted edge, the way back is not the opposite of the way there.
    let ways = Vec::from_iter(ways.filter(|&way| space.has_seams() || way > Cell::ZERO));
    let numbers = HashMap::from_iter(cells.iter().zip(0..).map(|(cell, number)| (cell.place(), number)));
    let mut groups = DisjointSets::new(cells.len());
    for (cell, number) in cells.iter().zip(0..) {
        let linked = ways.iter().filter_map(|&way| numbers.get(&space.seen(cell.place() + way)?));
        linked.for_each(|&other| _ = groups.join(number, other));
    }
    let mut sets = vec![Vec::new(); cells.len()];
    cells.iter().zip(0..).for_each(|(&cell, number)| sets[groups.leader(number) as usize].push(cell));
    sets.retain(|set| !set.is_empty());
    sets
}
