//! Life one cell at a time. It shares nothing with the kernel, the engines or their reading of a grid's edges.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::sync::Arc;

use crate::geometry::{Axis, Joins};
use crate::{Pattern, Rule, Topology};

/// The state of the cell that lies so far across and down from one.
pub type Around<'a> = &'a dyn Fn(i64, i64) -> u8;
type Next = dyn Fn(Around, Place) -> u8 + Send + Sync;

/// Where and when a cell is.
#[derive(Clone, Copy, Default)]
pub struct Place {
    pub generation: i64,
    pub x: i64,
    pub y: i64,
    /// These two count from a bounded grid's top left corner.
    pub column: i64,
    pub row: i64,
}

/// A rule as the library has it, and as plain code.
#[derive(Clone)]
pub struct Law {
    pub rule: Rule,
    pub reach: i64,
    /// What a cell sees beyond an edge that is joined to no other.
    pub outside: u8,
    pub next: Arc<Next>,
}

impl Law {
    pub fn new(notation: &str, reach: i64, next: impl Fn(Around, Place) -> u8 + Send + Sync + 'static) -> Self {
        Self { rule: Rule::from_notation(notation).unwrap(), reach, outside: 0, next: Arc::new(next) }
    }
}

impl fmt::Debug for Law {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.rule.definition().unwrap_or(&self.rule.to_string()))
    }
}

#[derive(Debug, Clone)]
pub struct Naive {
    pub law: Law,
    pub topology: Topology,
    /// The cells that differ from the background, counted from the grid's top left, and their states XOR that.
    pub cells: HashMap<(i64, i64), u8>,
    pub background: u8,
    pub generation: i64,
}

impl Naive {
    pub fn new(law: Law, topology: Topology, cells: HashMap<(i64, i64), u8>, odd: bool) -> Self {
        let mut naive = Self { law, topology, cells, background: 0, generation: odd.into() };
        naive.background = naive.after(0) & (naive.after(1) | u8::from(odd));
        naive
    }

    /// What a background becomes. Only two states have one, and some rules of two fill their grid instead.
    fn after(&self, background: u8) -> u8 {
        let has_background = self.law.rule.states() == 2 && !self.law.rule.fills_space();
        if has_background { (self.law.next)(&|_, _| background, Place::default()) } else { 0 }
    }

    pub fn advance(&mut self, generations: u64) {
        (0..generations).for_each(|_| self.tick());
    }

    fn tick(&mut self) {
        let reach = || -self.law.reach..=self.law.reach;
        let around = |(x, y): (i64, i64)| reach().flat_map(move |dy| reach().map(move |dx| (x + dx, y + dy)));
        let (width, height) = (self.topology.width.map(i64::from), self.topology.height.map(i64::from));
        let candidates: BTreeSet<_> = match (width, height) {
            (Some(width), Some(height)) => (0..width).flat_map(|x| (0..height).map(move |y| (x, y))).collect(),
            _ => self.cells.keys().flat_map(|&cell| around(cell)).filter_map(|place| self.seen_at(place)).collect(),
        };
        let stored = |cell| *self.cells.get(&cell).unwrap_or(&0);
        let state = |place| self.seen_at(place).map_or(self.law.outside, stored) ^ self.background;
        let background = self.after(self.background);
        let next = |(column, row): (i64, i64)| {
            let (x, y) = (column - width.unwrap_or(0) / 2, row - height.unwrap_or(0) / 2);
            (self.law.next)(
                &|dx, dy| state((column + dx, row + dy)),
                Place { generation: self.generation, x, y, column, row },
            )
        };
        self.cells =
            candidates.into_iter().map(|cell| (cell, next(cell) ^ background)).filter(|cell| cell.1 != 0).collect();
        (self.background, self.generation) = (background, self.generation + 1);
    }

    fn seen_at(&self, (i, j): (i64, i64)) -> Option<(i64, i64)> {
        let (width, height) = (self.topology.width.map(i64::from), self.topology.height.map(i64::from));
        let (left, right) = (width.is_some() && i < 0, width.is_some_and(|width| i >= width));
        let (above, below) = (height.is_some() && j < 0, height.is_some_and(|height| j >= height));
        let (beside, over) = (left || right, above || below);
        let (w, h) = (width.unwrap_or(0), height.unwrap_or(0));
        let (i, j) = match self.topology.joins {
            Joins::None if beside || over => return None,
            Joins::Shifted(Axis::X, s) => (i + i64::from(s) * j.div_euclid(h), j),
            Joins::Shifted(Axis::Y, s) => (i, j + i64::from(s) * i.div_euclid(w)),
            Joins::Twisted(Axis::X, s) if over => (w - 1 - i - i64::from(s), j),
            Joins::Twisted(Axis::Y, s) if beside => (i, h - 1 - j - i64::from(s)),
            Joins::CrossSurface | Joins::Sphere if beside && over => (i.clamp(0, w - 1), j.clamp(0, h - 1)),
            Joins::CrossSurface if over => (w - 1 - i, j),
            Joins::CrossSurface if beside => (i, h - 1 - j),
            Joins::Sphere if above => (0, i),
            Joins::Sphere if below => (w - 1, i),
            Joins::Sphere if left => (j, 0),
            Joins::Sphere if right => (j, h - 1),
            _ => (i, j),
        };
        Some((width.map_or(i, |width| i.rem_euclid(width)), height.map_or(j, |height| j.rem_euclid(height))))
    }

    /// The cells where Golly's centred grid has them.
    pub fn pattern(&self) -> Pattern {
        let half = |side: Option<u32>| i64::from(side.unwrap_or(0) / 2);
        let (left, top) = (half(self.topology.width), half(self.topology.height));
        Pattern::from_states(self.cells.iter().map(|(&(i, j), &state)| (i - left, j - top, state)))
    }
}
