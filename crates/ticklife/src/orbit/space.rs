//! Short lists of cells, and how a rule and a grid act on them.
//!
//! The engines say what a pattern becomes. Telling objects apart also takes knowing which cells had a hand in which,
//! so this works cell by cell. It is the only stepper of lists, and is used on objects too small to be worth an engine.

use std::ops::{Add, Mul, Sub};
use std::sync::OnceLock;

use crate::geometry::Joins;
use crate::rule::Table;
use crate::{Pattern, Rule, Topology};

/// A place, or the way from one place to another. Cells sort in reading order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell {
    pub y: i64,
    pub x: i64,
}

impl Cell {
    pub const ZERO: Self = Self::new(0, 0);

    pub const fn new(x: i64, y: i64) -> Self {
        Self { y, x }
    }

    /// The moves that a king needs to go this far.
    pub fn length(self) -> u64 {
        self.x.unsigned_abs().max(self.y.unsigned_abs())
    }

    /// The ways that are at most `reach` long, in reading order.
    pub fn within(reach: i64) -> impl Iterator<Item = Self> + Clone {
        (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| Self::new(x, y)))
    }

    pub fn oriented(self, [across, down]: Orientation) -> Self {
        across * self.x + down * self.y
    }

    /// The bit, in a neighbourhood's number, of the neighbour that lies this way.
    fn bit(self) -> usize {
        256 >> (3 * self.y + self.x + 4)
    }
}

impl Add for Cell {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Cell {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<i64> for Cell {
    type Output = Self;

    fn mul(self, times: i64) -> Self {
        Self::new(self.x * times, self.y * times)
    }
}

/// The most cells that are ever listed one by one.
pub(crate) const MOST_CELLS: u64 = 1 << 21;
/// Coordinates and generations stay below this, so that sums of a few of them fit in an `i64`.
pub(crate) const FARTHEST: u64 = 1 << 60;

/// The live cells in reading order, unless they are too many or too far out.
pub(crate) fn cells_of(pattern: &Pattern) -> Option<Vec<Cell>> {
    let cells = (pattern.population() <= MOST_CELLS.into()).then(|| pattern.cells().ok())??;
    cells.map(|(x, y, _)| Some(Cell::new(x, y)).filter(|cell| cell.length() < FARTHEST)).collect()
}

pub(crate) fn pattern_of(cells: impl IntoIterator<Item = Cell>) -> Pattern {
    Pattern::from_cells(cells.into_iter().map(|cell| (cell.x, cell.y)))
}

/// A live cell that counts toward the next state of a site.
#[derive(Clone, Copy)]
pub(crate) struct Contact {
    pub site: Cell,
    /// Its index in the list of live cells.
    pub cell: u32,
    /// Its bit in the number of the site's neighbourhood.
    pub bit: u16,
}

/// The contacts of each site in turn.
pub(crate) fn by_site(contacts: &[Contact]) -> impl Iterator<Item = &[Contact]> {
    contacts.chunk_by(|a, b| a.site == b.site)
}

pub(crate) fn neighbourhood(contacts: &[Contact]) -> usize {
    contacts.iter().fold(0, |bits, contact| bits | usize::from(contact.bit))
}

/// A linear map, as the places where it takes (1, 0) and (0, 1).
pub(crate) type Orientation = [Cell; 2];

/// A rule on a grid.
#[derive(Clone)]
pub(crate) struct RuleOnGrid {
    pub rule: Rule,
    /// For even and odd generations. Without [`Self::has_objects`] they are empty.
    pub tables: [Table; 2],
    /// The ways to the cells that the rule looks at. The cell itself is always among them.
    neighbours: Vec<Cell>,
    orientations: OnceLock<Vec<Orientation>>,
    pub topology: Topology,
}

impl RuleOnGrid {
    pub fn new(rule: &Rule, topology: Topology) -> Self {
        let tables = rule.tables().unwrap_or([Table::from_counts(0, 0); 2]);
        let seen = tables[0].cells_seen() | tables[1].cells_seen();
        let neighbours = Vec::from_iter(Cell::within(1).filter(|way| *way == Cell::ZERO || seen & way.bit() != 0));
        Self { rule: rule.clone(), tables, neighbours, orientations: OnceLock::new(), topology }
    }

    /// The turns and reflections that the rule cannot tell apart.
    pub fn orientations(&self) -> &[Orientation] {
        self.orientations.get_or_init(|| {
            let sees = |way: Cell| self.neighbours.contains(&way) || self.neighbours.contains(&(way * -1));
            let is_hexagonal = sees(Cell::new(1, 1)) && !sees(Cell::new(1, -1));
            let turn = [Cell::new(is_hexagonal.into(), 1), Cell::new(-1, 0)];
            let first = [Cell::new(1, 0), Cell::new(0, 1)];
            let turns = std::iter::successors(Some(first), |before| Some(before.map(|way| way.oriented(turn))));
            let all = turns.take(if is_hexagonal { 6 } else { 4 }).flat_map(|[x, y]| [[x, y], [y, x]]);
            all.filter(|&orientation| self.is_blind_to(orientation)).collect()
        })
    }

    fn is_blind_to(&self, orientation: Orientation) -> bool {
        let moves = Vec::from_iter(self.neighbours.iter().map(|&way| (way.bit(), way.oriented(orientation).bit())));
        let oriented = |cells: usize| moves.iter().filter(|bits| cells & bits.0 != 0).fold(0, |new, bits| new | bits.1);
        self.tables.iter().all(|table| (0..512).all(|cells| table.lives(cells) == table.lives(oriented(cells))))
    }

    /// Whether lists of cells can be stepped here, which telling objects apart and naming them need.
    pub fn has_objects(&self) -> bool {
        self.rule.tables().is_some()
    }

    /// The same rule on the plane.
    pub fn plane(&self) -> Self {
        Self { topology: Topology::plane(), ..self.clone() }
    }

    /// Every period is a multiple of this: 2 where even and odd generations differ, and otherwise mostly 1.
    pub fn rule_period(&self) -> usize {
        self.rule.period().generations as usize
    }

    pub fn lives(&self, neighbourhood: usize, generation: usize) -> bool {
        self.tables[generation % 2].lives(neighbourhood)
    }

    /// Whether any edges are joined.
    pub fn has_seams(&self) -> bool {
        !self.topology.is_plane() && self.topology.joins != Joins::None
    }

    /// Whether a pattern behaves the same when it is moved across, and when it is moved down.
    pub fn slides(&self) -> [bool; 2] {
        let wraps = matches!(self.topology.joins, Joins::Straight | Joins::Shifted(..));
        [self.topology.width, self.topology.height].map(|side| side.is_none() || wraps)
    }

    /// The cell of the grid that is seen at a place, which may lie beyond an edge.
    pub fn seen(&self, place: Cell) -> Option<Cell> {
        let [width, height] = [self.topology.width, self.topology.height].map(|side| i64::from(side.unwrap_or(0)));
        let half = Cell::new(width / 2, height / 2);
        let Cell { x, y } = place + half;
        // The engines look only one cell past a sphere's edge. Beyond that, the far side lies mirrored.
        let mirrored = |at: i64| if at < 0 { -1 - at } else { 2 * width - 1 - at };
        let is_off = |at: i64| !(0..width).contains(&at);
        let (x, y) = match self.topology.joins {
            Joins::Sphere if is_off(x) && !is_off(y) => (y, mirrored(x)),
            Joins::Sphere if is_off(y) && !is_off(x) => (mirrored(y), x),
            _ => (x, y),
        };
        self.topology.source(x, y).map(|(x, y)| Cell::new(x, y) - half)
    }

    /// Cells moved in a direction in which the grid [`slides`](Self::slides), in reading order.
    pub fn moved(&self, cells: &[Cell], by: Cell) -> Vec<Cell> {
        let mut moved = Vec::from_iter(cells.iter().filter_map(|&cell| self.seen(cell + by)));
        moved.sort();
        moved
    }

    /// Every way in which one of `cells` counts toward a site, in the sites' reading order.
    pub fn contacts(&self, cells: &[Cell]) -> Vec<Contact> {
        let is_clear = |at: i64, side: Option<u32>| side.is_none_or(|side| at.abs() + 2 <= i64::from(side / 2));
        let is_inland = |cell: Cell| is_clear(cell.x, self.topology.width) && is_clear(cell.y, self.topology.height);
        let inland = cells.iter().copied().zip(0..).filter(|&(place, _)| is_inland(place));
        let mut contacts = self.inland_contacts(inland, cells.len());
        let sorted = contacts.len();
        for (&place, cell) in cells.iter().zip(0..).filter(|&(&place, _)| !is_inland(place)) {
            for site in Cell::within(1).filter_map(|back| self.seen(place + back)) {
                let ways = self.neighbours.iter().filter(|&&way| self.seen(site + way) == Some(place));
                contacts.extend(ways.map(|way| Contact { site, cell, bit: way.bit() as u16 }));
            }
        }
        if contacts.len() > sorted {
            contacts.sort_by_key(|contact| contact.site);
        }
        contacts
    }

    /// Spreads each cell over three rows and sorts that, after which spreading it along the rows keeps the order.
    fn inland_contacts(&self, cells: impl Iterator<Item = (Cell, u32)> + Clone, most: usize) -> Vec<Contact> {
        let mut spread = Vec::with_capacity(3 * most);
        for down in [1, 0, -1] {
            spread.extend(cells.clone().map(|(place, cell)| (place - Cell::new(0, down), cell, down as i32)));
        }
        // As one number, a place is compared without a branch.
        spread.sort_by_key(|&(place, ..)| (i128::from(place.y) << 64) + i128::from(place.x));
        let counted = self.neighbours.iter().fold(0, |bits, way| bits | way.bit());
        let mut contacts = Vec::with_capacity(most * self.neighbours.len());
        for row in spread.chunk_by(|a, b| a.0.y == b.0.y) {
            let (mut first, mut site) = (0, row[0].0 - Cell::new(1, 0));
            while first < row.len() {
                site.x = site.x.max(row[first].0.x - 1);
                for &(place, cell, down) in row[first..].iter().take_while(|entry| entry.0.x <= site.x + 1) {
                    let bit = Cell::new(place.x - site.x, down.into()).bit();
                    first += usize::from(place.x < site.x);
                    if bit & counted != 0 {
                        contacts.push(Contact { site, cell, bit: bit as u16 });
                    }
                }
                site.x += 1;
            }
        }
        contacts
    }

    /// What follows `cells`, in reading order. Only the parity of their `generation` matters.
    pub fn step(&self, cells: &[Cell], generation: usize) -> Vec<Cell> {
        let contacts = self.contacts(cells);
        by_site(&contacts).filter(|site| self.lives(neighbourhood(site), generation)).map(|site| site[0].site).collect()
    }
}

/// The way from `before` to `after`, if one is just the other moved. Both are in reading order.
pub(crate) fn translation(before: &[Cell], after: &[Cell]) -> Option<Cell> {
    let shift = before.first().zip(after.first()).map_or(Cell::ZERO, |(&from, &to)| to - from);
    before.iter().map(|&cell| cell + shift).eq(after.iter().copied()).then_some(shift)
}
