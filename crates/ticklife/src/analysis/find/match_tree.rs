//! Where the matches are, as a quadtree in which equal squares are stored once.
//!
//! A match's *anchor* is the top left of its bounds with their margin. The plane is cut into *blocks* that are at least
//! as large as those bounds, so the matches that are anchored in a block depend only on it and on the three blocks to
//! its east and south. The same holds for each larger square. So the work follows the number of different sets of four
//! nodes in the pattern's own tree, and not the number of its cells.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use num_bigint::BigUint;

use crate::Error;
use crate::orbit::{Cell, pattern_of};
use crate::pattern::{Id, Leaf, Pattern, Quad, Quadtree, Square, Tree};
use crate::stop_check::StopCheck;

/// The anchor within a block, and the number of the form.
pub(super) type Anchored = (Cell, usize);
/// A row and then a column, counted from the top left of a node.
type Offset = (BigUint, BigUint);

pub(super) struct MatchTree {
    block_level: usize,
    /// The matches in each different block, in order.
    blocks: Vec<Vec<Anchored>>,
    /// From the level above the blocks up to the root, which is the only node of the last.
    branches: Vec<Vec<Quad>>,
}

impl MatchTree {
    /// The two trees are of one square. `matches` is given the live
    /// cells that each has in four blocks, in reading order.
    pub fn new<L: Square>(
        trees: [&Tree<L>; 2],
        block_level: usize,
        stop_check: &StopCheck,
        matches: impl Fn([&[Cell]; 2]) -> Vec<Anchored>,
    ) -> Result<Self, Error> {
        let mut keys = IndexSet::<_, RandomState>::from_iter([trees.map(|tree| [tree.root(), 0, 0, 0])]);
        let mut branches = Vec::new();
        for level in (block_level + 1..=trees[0].level()).rev() {
            stop_check.check()?;
            let mut below = IndexSet::default();
            let split = |key: &[Quad; 2]| {
                let quarters = [0, 1].map(|tree| key[tree].map(|id| trees[tree].quarters(level, id)));
                let four_from = |first: usize, quarters: [Quad; 4]| {
                    let places = [0, 1, 2, 3].map(|part| (first % 2 + part % 2, first / 2 + part / 2));
                    places.map(|(x, y)| quarters[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2])
                };
                [0, 1, 2, 3].map(|first| below.insert_full(quarters.map(|nodes| four_from(first, nodes))).0 as Id)
            };
            branches.push(keys.iter().map(split).collect());
            keys = below;
        }
        branches.reverse();
        let block = |key: &[Quad; 2]| {
            stop_check.check()?;
            let listed = |tree: usize| {
                let mut cells = Vec::new();
                list_cells(trees[tree], block_level + 1, key[tree], Cell::ZERO, &mut cells);
                cells.sort_unstable();
                cells
            };
            let first = listed(0);
            let second = (!std::ptr::eq(trees[0], trees[1])).then(|| listed(1));
            let mut found = matches([&first, second.as_ref().unwrap_or(&first)]);
            found.sort_unstable();
            Ok(found)
        };
        Ok(Self { block_level, blocks: keys.iter().map(block).collect::<Result<_, Error>>()?, branches })
    }

    pub fn count(&self) -> BigUint {
        let counts = Vec::from_iter(self.blocks.iter().map(|matches| BigUint::from(matches.len())));
        let add = |counts: Vec<BigUint>, quads: &Vec<Quad>| {
            quads.iter().map(|quad| quad.iter().map(|&id| &counts[id as usize]).sum()).collect()
        };
        self.branches.iter().fold(counts, add).swap_remove(0)
    }

    /// The row and the column of the anchor and the number of the form, for the first `limit` matches in that order.
    pub fn first(&self, limit: usize, stop_check: &StopCheck) -> Result<Vec<(Offset, usize)>, Error> {
        let in_block = |(anchor, _): &Anchored| (BigUint::from(anchor.y as u64), BigUint::from(anchor.x as u64));
        let in_quarter = |(y, x): &Offset, height: usize, quarter: usize| {
            let [down, across] =
                [quarter / 2, quarter % 2].map(|half| BigUint::from(half) << (self.block_level + height));
            (y + down, x + across)
        };
        // For each height above the blocks, the first anchor in each node.
        let mut firsts = vec![Vec::from_iter(self.blocks.iter().map(|matches| matches.first().map(in_block)))];
        for (height, quads) in self.branches.iter().enumerate() {
            let first_in = |quad: &Quad, quarter: usize| {
                Some(in_quarter(firsts[height][quad[quarter] as usize].as_ref()?, height, quarter))
            };
            firsts.push(quads.iter().map(|quad| (0..4).filter_map(|quarter| first_in(quad, quarter)).min()).collect());
        }

        // Each entry is a first anchor, and the corner, height and id of its node. For a block, a count of matches follows.
        let sum = |(y, x): &Offset, (dy, dx): &Offset| (y + dy, x + dx);
        let (mut waiting, mut found, top) = (BinaryHeap::new(), Vec::new(), self.branches.len());
        waiting.extend(firsts[top][0].clone().map(|first| Reverse((first, Offset::default(), top, 0, 0))));
        while let Some(Reverse((anchor, corner, height, id, taken))) = waiting.pop().filter(|_| found.len() < limit) {
            stop_check.check()?;
            let Some(below) = height.checked_sub(1) else {
                found.push((anchor, self.blocks[id][taken].1));
                let next = self.blocks[id].get(taken + 1).map(|next| sum(&corner, &in_block(next)));
                waiting.extend(next.map(|next| Reverse((next, corner, 0, id, taken + 1))));
                continue;
            };
            for (quarter, id) in self.branches[below][id].map(|id| id as usize).into_iter().enumerate() {
                let corner = in_quarter(&corner, below, quarter);
                waiting.extend(
                    firsts[below][id].as_ref().map(|first| Reverse((sum(&corner, first), corner, below, id, 0))),
                );
            }
        }
        Ok(found)
    }

    /// The pattern that has, for each match, the cells of its form's stamp, moved by its anchor. The stamps lie in a
    /// square of a block's size at (0, 0). Where two overlap, the cell has the state of one of them.
    pub fn stamped(&self, stamps: &[Vec<Cell>], stop_check: &StopCheck) -> Result<Pattern, Error> {
        let in_block = |matches: &Vec<Anchored>| {
            stop_check.check()?;
            let mut cells = Vec::from_iter(
                matches.iter().flat_map(|&(anchor, form)| stamps[form].iter().map(move |&cell| cell + anchor)),
            );
            cells.sort_unstable();
            cells.dedup_by_key(|cell| cell.place());
            Ok(pattern_of(cells))
        };
        let blocks = self.blocks.iter().map(in_block).collect::<Result<Vec<_>, Error>>()?;
        let (side, mut all) = (1i64 << self.block_level, Pattern::default());
        // A block's stamps reach into the three blocks to its east and south.
        for (left, top) in [(0, 0), (side, 0), (0, side), (side, side)] {
            stop_check.check()?;
            let layer = |layer: usize| {
                let window = |block: &Pattern| block.layer(layer).window(&left.into(), &top.into(), self.block_level);
                Pattern::from_tree(self.with_blocks(&Vec::from_iter(blocks.iter().map(window))), left, top)
            };
            let layers = blocks.iter().map(Pattern::layer_count).max().unwrap_or(1);
            all = all.union(&Pattern::from_layers((0..layers).map(layer)));
        }
        Ok(all)
    }

    /// This tree with cells in the place of each block.
    fn with_blocks(&self, blocks: &[Tree]) -> Tree {
        // A key is a node of this tree, and from the blocks' level down also a node of that block.
        let key =
            |level: usize, node: Id| (node, if level == self.block_level { blocks[node as usize].root() } else { 0 });
        let split = |level: usize, (node, inner): (Id, Id)| match level.checked_sub(self.block_level + 1) {
            Some(height) => self.branches[height][node as usize].map(|node| key(level - 1, node)),
            None => {
                blocks[node as usize].quarters(level, inner).map(|inner| (if inner == 0 { 0 } else { node }, inner))
            }
        };
        let level = self.block_level + self.branches.len();
        Tree::<Leaf>::unfold(level, key(level, 0), split, |(node, inner)| blocks[node as usize].leaf(inner))
    }
}

/// Adds the live cells of a square of this level, which has these quarters and this top left cell.
fn list_cells<L: Square>(tree: &Tree<L>, level: usize, quarters: Quad, corner: Cell, cells: &mut Vec<Cell>) {
    for (quarter, id) in (0..).zip(quarters).filter(|&(_, id)| id != 0) {
        let corner = corner + Cell::new(quarter % 2, quarter / 2) * (1 << (level - 1));
        if level - 1 > L::LEVEL {
            list_cells(tree, level - 1, tree.quarters(level - 1, id), corner, cells);
        } else {
            cells.extend(
                tree.leaf(id).cells().map(|(x, y, state)| (corner + Cell::new(x as i64, y as i64)).in_state(state)),
            );
        }
    }
}
