//! Short lists of cells, and how a rule and a grid act on them.
//!
//! The engines say what a pattern becomes. Telling objects apart also takes knowing which cells had a hand in which,
//! so this works cell by cell. It is the only stepper of lists, and is used on objects too small to be worth an engine.

use std::ops::{Add, Mul, Sub};
use std::sync::OnceLock;

use num_bigint::BigUint;

use crate::geometry::Joins;
use crate::pattern::{Builder, layers_for, layers_of};
use crate::rule::{Logic, Table, Wide};
use crate::{Error, Pattern, Rule, Symmetry, Topology};

/// A live cell, a place, or the way from one place to another. Cells sort in reading order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell {
    pub y: i64,
    pub x: i64,
    /// Moving or turning a cell keeps this. It is 0 in a place or a way, and under a rule of two states.
    pub state_less_one: u8,
}

impl Cell {
    pub const ZERO: Self = Self::new(0, 0);

    pub const fn new(x: i64, y: i64) -> Self {
        Self { y, x, state_less_one: 0 }
    }

    /// A cell in this place that has a state other than 0.
    pub fn in_state(self, state: u8) -> Self {
        Self { state_less_one: state - 1, ..self }
    }

    pub fn state(self) -> u8 {
        self.state_less_one + 1
    }

    pub fn place(self) -> Self {
        self.in_state(1)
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
        (across * self.x + down * self.y).in_state(self.state())
    }

    /// Where a symmetry takes (1, 0) and (0, 1).
    pub fn images(symmetry: Symmetry) -> Orientation {
        [symmetry.apply(1, 0), symmetry.apply(0, 1)].map(|(x, y)| Self::new(x, y))
    }

    /// The bit, in a neighbourhood's number, of the neighbour that lies this way.
    fn bit(self) -> usize {
        256 >> (3 * self.y + self.x + 4)
    }
}

/// A cell moved along a way.
impl Add for Cell {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, ..self }
    }
}

/// The way to a place from another.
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
    cells.map(|(x, y, state)| Some(Cell::new(x, y).in_state(state)).filter(|cell| cell.length() < FARTHEST)).collect()
}

pub(crate) fn pattern_of(cells: impl IntoIterator<Item = Cell>) -> Pattern {
    let mut layers = vec![Builder::default()];
    for cell in cells {
        layers.resize_with(layers_for(cell.state()).max(layers.len()), Builder::default);
        layers_of(cell.state()).for_each(|layer| layers[layer].add_run(cell.x, cell.y, 1));
    }
    Pattern::from_layers(layers.into_iter().map(Builder::finish))
}

/// The cells in reading order, moved so that their bounds start at (0, 0), and the place where the bounds started.
pub(crate) fn normalised(cells: impl IntoIterator<Item = Cell>) -> (Vec<Cell>, Cell) {
    let mut cells = Vec::from_iter(cells);
    cells.sort_unstable();
    let corner = Cell::new(cells.iter().map(|cell| cell.x).min().unwrap_or(0), cells.first().map_or(0, |cell| cell.y));
    cells.iter_mut().for_each(|cell| *cell = *cell + corner * -1);
    (cells, corner)
}

/// A live cell that counts toward the next state of a site.
#[derive(Clone, Copy)]
pub(crate) struct Contact {
    pub site: Cell,
    /// Its index in the list of live cells.
    pub cell: u32,
    /// Its bit in the number of the site's neighbourhood.
    bit: u16,
    state_less_one: u8,
}

/// The live cells in a 3x3 square. Those of two sets of cells are joined with `|`.
///
/// The low bits are a [`Table`] index. From the third byte on, each of those bits has a byte for its cell's state less one.
pub(crate) type Neighbourhood = u128;

impl Contact {
    /// What the cell adds to the site's neighbourhood.
    #[inline]
    pub fn share(&self) -> Neighbourhood {
        match self.state_less_one {
            0 => self.bit.into(),
            more => u128::from(self.bit) | u128::from(more) << (16 + 8 * self.bit.trailing_zeros()),
        }
    }
}

/// The contacts of each site in turn.
pub(crate) fn by_site(contacts: &[Contact]) -> impl Iterator<Item = &[Contact]> {
    contacts.chunk_by(|a, b| a.site == b.site)
}

pub(crate) fn neighbourhood(contacts: &[Contact]) -> Neighbourhood {
    contacts.iter().fold(0, |bits, contact| bits | contact.share())
}

/// A linear map, as the places where it takes (1, 0) and (0, 1).
pub(crate) type Orientation = [Cell; 2];

const UNTURNED: Orientation = [Cell::new(1, 0), Cell::new(0, 1)];
/// A rule with more neighbourhoods than this is not searched for symmetries, and is taken to have none.
const MOST_NEIGHBOURHOODS: usize = 1 << 18;

/// A rule on a grid.
#[derive(Clone)]
pub(crate) struct RuleOnGrid {
    pub rule: Rule,
    /// For even and odd generations, if the rule has two states and looks at the 3x3 neighbourhood.
    pub tables: Option<[Table; 2]>,
    /// The ways to the cells that the rule looks at. The cell itself is always among them.
    neighbours: Vec<Cell>,
    has_objects: bool,
    orientations: OnceLock<Vec<Orientation>>,
    pub topology: Topology,
    /// The place in the rule's period from which generations are counted here.
    pub first_generation: usize,
}

impl RuleOnGrid {
    pub fn new(rule: &Rule, topology: Topology) -> Self {
        let seen = rule.logic().cells_seen();
        let is_seen = |way: &Cell| *way == Cell::ZERO || seen.unwrap_or(0) & way.bit() != 0;
        Self {
            rule: rule.clone(),
            tables: rule.tables(),
            neighbours: Cell::within(1).filter(is_seen).collect(),
            has_objects: seen.is_some(),
            orientations: OnceLock::new(),
            topology,
            first_generation: 0,
        }
    }

    /// The same, for cells that are at this generation.
    pub fn starting_at(&self, generation: &BigUint) -> Self {
        Self { first_generation: self.rule.period().phase_at(generation).generation as usize, ..self.clone() }
    }

    /// The turns and reflections that the rule cannot tell apart.
    pub fn orientations(&self) -> &[Orientation] {
        self.orientations.get_or_init(|| {
            let sees = |way: Cell| self.neighbours.contains(&way) || self.neighbours.contains(&(way * -1));
            let is_hexagonal = sees(Cell::new(1, 1)) && !sees(Cell::new(1, -1));
            let (turn, mirror) = ([Cell::new(is_hexagonal.into(), 1), Cell::new(-1, 0)], [UNTURNED[1], UNTURNED[0]]);
            let turns = std::iter::successors(Some(UNTURNED), |before| Some(before.map(|way| way.oriented(turn))));
            let all = turns.take(if is_hexagonal { 6 } else { 4 }).flat_map(|[x, y]| [[x, y], [y, x]]);
            // All the others are made of those two.
            let has_all = self.is_blind_to(turn) && self.is_blind_to(mirror);
            all.filter(|&orientation| has_all || orientation == UNTURNED || self.is_blind_to(orientation)).collect()
        })
    }

    /// A list of cells that is the same for all the moved copies of these, and for those that are turned in a way that
    /// the rule cannot tell.
    pub fn canonical_shape(&self, cells: &[Cell]) -> Vec<Cell> {
        let image = |&orientation| normalised(cells.iter().map(|cell| cell.oriented(orientation))).0;
        self.orientations().iter().map(image).min().unwrap_or_default()
    }

    fn is_blind_to(&self, orientation: Orientation) -> bool {
        let parts = self.rule.logic().parts();
        if !self.has_objects {
            let is_symmetric = |wide: &Wide| {
                let weight = |way: Cell| wide.shape.weight(way.x as isize, way.y as isize);
                let mut ways = Cell::within(wide.reach() as i64);
                !wide.shape.flips() && ways.all(|way| weight(way) == weight(way.oriented(orientation)))
            };
            return parts.iter().all(|part| part.wide().is_some_and(is_symmetric));
        }
        // Outside a rule's file, the higher states act alike in every direction.
        let states = if matches!(parts[0], Logic::Cells(_)) { self.rule.states() } else { 2 };
        let count = states.checked_pow(self.neighbours.len() as u32).filter(|&count| count <= MOST_NEIGHBOURHOODS);
        let turned = Vec::from_iter(self.neighbours.iter().map(|way| way.oriented(orientation)));
        let next = |ways: &[Cell], mut number: usize, generation: usize| {
            let mut cells = 0;
            for way in ways {
                if let Some(state_less_one) = ((number % states) as u8).checked_sub(1) {
                    cells |= Contact { site: Cell::ZERO, cell: 0, bit: way.bit() as u16, state_less_one }.share();
                }
                number /= states;
            }
            self.next_state(cells, generation)
        };
        let agrees = |number: usize| {
            (0..self.rule_period()).all(|time| next(&self.neighbours, number, time) == next(&turned, number, time))
        };
        turned.iter().all(|way| self.neighbours.contains(way)) && count.is_some_and(|count| (0..count).all(agrees))
    }

    /// Whether lists of cells can be stepped here, which telling objects apart and naming them need.
    pub fn has_objects(&self) -> bool {
        self.has_objects
    }

    /// Fails, with a message about this `work`, unless the rule [`has_objects`](Self::has_objects).
    pub fn require_objects(&self, work: &str) -> Result<(), Error> {
        let why = || format!("{work} needs a rule that looks at the 3x3 neighbourhood and treats all places alike");
        if self.has_objects { Ok(()) } else { Err(self.rule.unfit(why())) }
    }

    /// The same rule on the plane.
    pub fn plane(&self) -> Self {
        Self { topology: Topology::plane(), ..self.clone() }
    }

    /// Every period is a multiple of this: 2 where even and odd generations differ, and otherwise mostly 1.
    pub fn rule_period(&self) -> usize {
        self.rule.period().generations as usize
    }

    #[inline]
    pub fn next_state(&self, cells: Neighbourhood, generation: usize) -> u8 {
        let generation = self.first_generation + generation;
        if let Some(tables) = &self.tables {
            return tables[generation % 2].lives(cells as usize & Table::FULL).into();
        }
        let state = |place: usize| (cells >> (8 - place) & 1) as u8 + (cells >> (80 - 8 * place)) as u8;
        self.rule.logic().next_state(std::array::from_fn(state), generation)
    }

    /// What a site becomes, if that is a live cell.
    #[inline]
    pub fn child(&self, site: &[Contact], generation: usize) -> Option<Cell> {
        let state = self.next_state(neighbourhood(site), generation);
        (state != 0).then(|| site[0].site.in_state(state))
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
        let Cell { x, y, state_less_one } = place + half;
        // The engines look only one cell past a sphere's edge. Beyond that, the far side lies mirrored.
        let mirrored = |at: i64| if at < 0 { -1 - at } else { 2 * width - 1 - at };
        let is_off = |at: i64| !(0..width).contains(&at);
        let (x, y) = match self.topology.joins {
            Joins::Sphere if is_off(x) && !is_off(y) => (y, mirrored(x)),
            Joins::Sphere if is_off(y) && !is_off(x) => (mirrored(y), x),
            _ => (x, y),
        };
        self.topology.source(x, y).map(|(x, y)| Cell { x: x - half.x, y: y - half.y, state_less_one })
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
        for (live, cell) in cells.iter().zip(0..).filter(|&(&place, _)| !is_inland(place)) {
            let (place, state_less_one) = (live.place(), live.state_less_one);
            for site in Cell::within(1).filter_map(|back| self.seen(place + back)) {
                let ways = self.neighbours.iter().filter(|&&way| self.seen(site + way) == Some(place));
                contacts.extend(ways.map(|way| Contact { site, cell, bit: way.bit() as u16, state_less_one }));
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
            spread.extend(cells.clone().map(|(place, cell)| (place + Cell::new(0, -down), cell, down as i32)));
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
                        contacts.push(Contact { site, cell, bit: bit as u16, state_less_one: place.state_less_one });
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
        by_site(&contacts).filter_map(|site| self.child(site, generation)).collect()
    }
}

/// The way from `before` to `after`, if one is just the other moved. Both are in reading order.
pub(crate) fn translation(before: &[Cell], after: &[Cell]) -> Option<Cell> {
    let shift = before.first().zip(after.first()).map_or(Cell::ZERO, |(&from, &to)| to - from);
    before.iter().map(|&cell| cell + shift).eq(after.iter().copied()).then_some(shift)
}
