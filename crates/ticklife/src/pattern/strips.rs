//! Walking a pattern in reading order, sixteen rows or one row at a time.

use std::sync::Arc;

use super::{Cells, Id, Leaf, Quadtree};
use crate::bitmap::set_bits;

/// The leaves with live cells in sixteen rows, from left to right, each with its first column.
///
/// Coordinates wrap, because a leaf may start before the least `i64` though its live cells do not.
pub(crate) struct Strip {
    pub top: i64,
    pub leaves: Vec<(i64, Leaf)>,
}

/// The strips that have live cells, from top to bottom.
pub(crate) struct Strips {
    cells: Arc<Cells>,
    /// Rows of nodes still to be split, the topmost last.
    pending: Vec<NodeRow>,
    bitmap_row: usize,
    left: i64,
    top: i64,
}

struct NodeRow {
    level: usize,
    top: i64,
    nodes: Vec<(i64, Id)>,
}

impl Strips {
    /// Walks `cells` as if their top left corner were at (`left`, `top`).
    pub(super) fn new(cells: Arc<Cells>, left: i64, top: i64) -> Self {
        let tree = cells.bitmap.is_none().then(|| cells.tree()).filter(|tree| tree.root() != 0);
        let pending =
            Vec::from_iter(tree.map(|tree| NodeRow { level: tree.level(), top, nodes: vec![(left, tree.root())] }));
        Self { cells, pending, bitmap_row: 0, left, top }
    }

    fn next_of_tree(&mut self) -> Option<Strip> {
        loop {
            let NodeRow { level, top, nodes } = self.pending.pop()?;
            let tree = self.cells.tree();
            if level == Leaf::LEVEL {
                return Some(Strip {
                    top,
                    leaves: nodes.into_iter().map(|(left, id)| (left, tree.leaf(id))).collect(),
                });
            }
            // Modulo 2^64, which gives the right coordinates for every cell that has any.
            let half = if level > 64 { 0 } else { 1i64 << (level - 1) };
            for (west, top) in [(2, top.wrapping_add(half)), (0, top)] {
                let halves = |&(left, id): &(i64, Id)| {
                    let quarters = tree.quarters(level, id);
                    [(left, quarters[west]), (left.wrapping_add(half), quarters[west + 1])]
                };
                let nodes = Vec::from_iter(nodes.iter().flat_map(halves).filter(|&(_, id)| id != 0));
                if !nodes.is_empty() {
                    self.pending.push(NodeRow { level: level - 1, top, nodes });
                }
            }
        }
    }
}

impl Iterator for Strips {
    type Item = Strip;

    fn next(&mut self) -> Option<Strip> {
        let Some(bitmap) = &self.cells.bitmap else { return self.next_of_tree() };
        while self.bitmap_row < bitmap.height() {
            let first = self.bitmap_row;
            self.bitmap_row += Leaf::SIDE;
            let placed = |(column, leaf): (usize, Leaf)| (self.left.wrapping_add((Leaf::SIDE * column) as i64), leaf);
            let leaves = Vec::from_iter(super::live_leaves(bitmap, first).map(placed));
            if !leaves.is_empty() {
                return Some(Strip { top: self.top.wrapping_add(first as i64), leaves });
            }
        }
        None
    }
}

/// 64 cells of a row, the lowest bit leftmost, after the column of the first.
pub(crate) type Word = (i64, u64);

/// A row that has live cells. No word is 0, and none overlap.
pub(crate) struct LiveRow {
    pub y: i64,
    pub words: Vec<Word>,
}

impl LiveRow {
    pub fn into_cells(self) -> impl Iterator<Item = (i64, i64)> {
        let cells = move |(left, bits): Word| set_bits(bits).map(move |bit| (left.wrapping_add(bit as i64), self.y));
        self.words.into_iter().flat_map(cells)
    }
}

/// The rows that have live cells, from top to bottom.
pub(crate) struct LiveRows {
    strips: Strips,
    strip: Strip,
    /// The next row of the strip, or of a bitmap, which is read without making leaves.
    row: usize,
}

impl LiveRows {
    pub(super) fn new(strips: Strips) -> Self {
        Self { strips, strip: Strip { top: 0, leaves: Vec::new() }, row: 0 }
    }

    fn next_row(&mut self) -> Option<LiveRow> {
        let (Strips { cells, left, top, .. }, mut words) = (&self.strips, Vec::new());
        if let Some(bitmap) = &cells.bitmap {
            let row = Some(self.row).filter(|&row| row < bitmap.height())?;
            let columns = (0..).map(|index: i64| left.wrapping_add(64 * index));
            words.extend(columns.zip(bitmap.row(row).iter().copied()).filter(|word| word.1 != 0));
            self.row += 1;
            return Some(LiveRow { y: top.wrapping_add(row as i64), words });
        }
        if self.row == 0 {
            self.strip = self.strips.next()?;
        }
        let row = self.row;
        self.row = (row + 1) % Leaf::SIDE;
        for &(left, leaf) in self.strip.leaves.iter().filter(|(_, leaf)| leaf.0[row] != 0) {
            match words.last_mut().map(|(start, bits)| (left.wrapping_sub(*start) as u64, bits)) {
                Some((offset @ ..64, bits)) => *bits |= u64::from(leaf.0[row]) << offset,
                _ => words.push((left, leaf.0[row].into())),
            }
        }
        Some(LiveRow { y: self.strip.top.wrapping_add(row as i64), words })
    }
}

impl Iterator for LiveRows {
    type Item = LiveRow;

    fn next(&mut self) -> Option<LiveRow> {
        std::iter::from_fn(|| self.next_row()).find(|row| !row.words.is_empty())
    }
}
