//! Life one cell at a time. It shares nothing with the kernel, the engines or their reading of a grid's edges.

use std::collections::{BTreeSet, HashSet};

use crate::geometry::{Axis, Joins};
use crate::{Pattern, Topology};

#[derive(Debug, Clone)]
pub struct Naive {
    /// The next state for each neighbourhood, read as a binary number in reading order.
    pub rule: Vec<bool>,
    pub topology: Topology,
    /// The cells that differ from the background, counted from the grid's top left.
    pub cells: HashSet<(i64, i64)>,
    pub background: bool,
}

impl Naive {
    pub fn new(rule: Vec<bool>, topology: Topology, cells: HashSet<(i64, i64)>, odd: bool) -> Self {
        let background = rule[0] && (rule[511] || odd);
        Self { rule, topology, cells, background }
    }

    pub fn advance(&mut self, generations: u64) {
        (0..generations).for_each(|_| self.tick());
    }

    fn tick(&mut self) {
        let around = |(x, y): (i64, i64)| (-1..=1).flat_map(move |dy| (-1..=1).map(move |dx| (x + dx, y + dy)));
        let (width, height) = (self.topology.width.map(i64::from), self.topology.height.map(i64::from));
        let candidates: BTreeSet<_> = match (width, height) {
            (Some(width), Some(height)) => (0..width).flat_map(|x| (0..height).map(move |y| (x, y))).collect(),
            _ => self.cells.iter().flat_map(|&cell| around(cell)).filter_map(|place| self.seen_at(place)).collect(),
        };
        let is_alive = |place| self.seen_at(place).is_some_and(|cell| self.cells.contains(&cell)) != self.background;
        let background = self.rule[if self.background { 511 } else { 0 }];
        let lives = |cell| self.rule[around(cell).fold(0, |number, place| 2 * number + usize::from(is_alive(place)))];
        self.cells = candidates.into_iter().filter(|&cell| lives(cell) != background).collect();
        self.background = background;
    }

    fn seen_at(&self, (i, j): (i64, i64)) -> Option<(i64, i64)> {
        let (width, height) = (self.topology.width.map(i64::from), self.topology.height.map(i64::from));
        let (left, right) = (width.is_some() && i < 0, width.is_some_and(|width| i >= width));
        let (above, below) = (height.is_some() && j < 0, height.is_some_and(|height| j >= height));
        let (beside, over) = (left || right, above || below);
        let (w, h) = (width.unwrap_or(0), height.unwrap_or(0));
        let (i, j) = match self.topology.joins {
            Joins::None if beside || over => return None,
            Joins::Shifted(Axis::X, s) if above => (i - i64::from(s), h - 1),
            Joins::Shifted(Axis::X, s) if below => (i + i64::from(s), 0),
            Joins::Shifted(Axis::Y, s) if left => (w - 1, j - i64::from(s)),
            Joins::Shifted(Axis::Y, s) if right => (0, j + i64::from(s)),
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
        Pattern::from_cells(
            self.cells.iter().map(|&(i, j)| (i - half(self.topology.width), j - half(self.topology.height))),
        )
    }
}
