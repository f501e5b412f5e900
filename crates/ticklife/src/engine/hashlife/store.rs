//! Every square that HashLife has met, level by level, and the work in hand on each level.

use std::mem::offset_of;

use fearless_simd::Simd;

use super::base::Base;
use super::scratch::Scratch;
use super::shelf::{Item as _, Node, Shelf, UNKNOWN};
use crate::engine::Workers;
use crate::memory::{self, BigVec};
use crate::pattern::{Id, Quad, Tree};

/// What a level costs before it holds anything.
const TIER_BYTES: usize = 1024;
/// A node, its share of the table, and its partial future.
const NODE_BYTES: usize = Shelf::<Node>::ITEM_BYTES + size_of::<Id>();

/// Which of a node's two futures is meant.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Span {
    /// A quarter of its side later.
    #[default]
    Full,
    /// The generations of the present step, modulo that.
    Partial,
}

/// One level above the leaves.
pub(super) struct Tier {
    pub shelf: Shelf<Node>,
    /// The partial futures of the first nodes. They are kept apart because most levels never have any.
    pub partial: BigVec<Id>,
    pub task: Task,
}

/// The nodes of a level whose futures are being worked out. A level has only one such task at a time.
#[derive(Default)]
pub(super) struct Task {
    pub span: Span,
    /// The batch in hand is at the end.
    pub queue: Scratch<Id>,
    pub stage: Stage,
    /// The nodes of the level below whose futures the batch is waiting for.
    pub parts: Scratch<Id>,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Stage {
    #[default]
    Start,
    AfterFirstHalf,
    AfterSecondHalf,
}

impl Tier {
    fn new(quads: &[Quad], helpers: Workers) -> Self {
        let mut shelf = Shelf::new(quads.iter().map(|&quad| Node::new(quad)), helpers);
        shelf.items[0].future = 0;
        Self { shelf, partial: memory::zeroed(1), task: Task::default() }
    }

    #[inline(always)]
    pub fn quad(&self, id: Id) -> Quad {
        self.shelf.items[id as usize].quad
    }

    /// The quarters of each of these nodes.
    #[inline(always)]
    pub fn quads(&self, [nw, ne, sw, se]: Quad) -> [Quad; 4] {
        [self.quad(nw), self.quad(ne), self.quad(sw), self.quad(se)]
    }

    /// The futures of this span, and the task.
    #[inline(always)]
    pub fn futures(&mut self, span: Span) -> (Futures<'_>, &mut Task) {
        let futures = match span {
            Span::Full => {
                let words = bytemuck::cast_slice_mut(&mut self.shelf.items[..]);
                Futures {
                    words: &mut words[offset_of!(Node, future) / size_of::<Id>()..],
                    stride: size_of::<Node>() / size_of::<Id>(),
                }
            }
            Span::Partial => {
                self.partial.resize(self.shelf.items.len(), UNKNOWN);
                Futures { words: &mut self.partial, stride: 1 }
            }
        };
        (futures, &mut self.task)
    }
}

/// The futures of one span on one level, by id. With this view, loops over them need not ask which span.
pub(super) struct Futures<'a> {
    words: &'a mut [Id],
    stride: usize,
}

impl Futures<'_> {
    #[inline(always)]
    pub fn of(&mut self, id: Id) -> &mut Id {
        &mut self.words[id as usize * self.stride]
    }
}

pub(super) struct Store<L> {
    pub leaves: Shelf<L>,
    /// From the level above the leaves up.
    pub tiers: Vec<Tier>,
    /// The most memory that all this can be taking.
    pub bytes: usize,
    hashes: Scratch<u64>,
}

impl<L: Base> Store<L> {
    /// The tree's nodes keep their ids.
    pub fn new(tree: &Tree<L>, helpers: Workers) -> Self {
        let leaves = Shelf::new(tree.leaves().iter().copied(), helpers);
        let tiers = (L::FIRST_TIER..=tree.level()).map(|level| Tier::new(tree.branches(level), helpers)).collect();
        Self { leaves, tiers, bytes: Self::bytes_for_tree(tree), hashes: Scratch::default() }
    }

    pub fn bytes_for_tree(tree: &Tree<L>) -> usize {
        Self::bytes_for(tree.leaves().len(), (L::FIRST_TIER..=tree.level()).map(|level| tree.branches(level).len()))
    }

    /// The memory for this many leaves, and nodes on each level.
    pub fn bytes_for(leaves: usize, nodes: impl Iterator<Item = usize>) -> usize {
        leaves * Shelf::<L>::ITEM_BYTES + nodes.map(|nodes| TIER_BYTES + nodes * NODE_BYTES).sum::<usize>()
    }

    #[inline(always)]
    pub fn tier(&self, level: usize) -> &Tier {
        &self.tiers[level - L::FIRST_TIER]
    }

    #[inline(always)]
    pub fn tier_mut(&mut self, level: usize) -> &mut Tier {
        &mut self.tiers[level - L::FIRST_TIER]
    }

    pub fn add_tiers_up_to(&mut self, level: usize) {
        while L::FIRST_TIER + self.tiers.len() <= level {
            self.tiers.push(Tier::new(&[Quad::default()], self.leaves.helpers));
            self.bytes += TIER_BYTES;
        }
    }

    /// Sets `ids` to the nodes of a level that have these quarters.
    #[inline(always)]
    pub fn join<S: Simd>(&mut self, simd: S, level: usize, quads: &[Quad], ids: &mut Scratch<Id>) {
        simd.vectorize(
            #[inline(always)]
            || {
                self.bytes +=
                    NODE_BYTES * self.tiers[level - L::FIRST_TIER].shelf.intern(simd, quads, ids, &mut self.hashes)
            },
        );
    }

    #[inline(always)]
    pub fn add_leaves<S: Simd>(&mut self, simd: S, leaves: &[L], ids: &mut Scratch<Id>) {
        self.bytes += Shelf::<L>::ITEM_BYTES * self.leaves.intern(simd, leaves, ids, &mut self.hashes);
    }

    /// Sets `ids` to the middles of the squares that these quarters, all of the given level, make.
    #[inline(always)]
    pub fn centres<S: Simd>(&mut self, simd: S, level: usize, quads: &[Quad], ids: &mut Scratch<Id>) {
        if level == L::LEVEL {
            let centre = |quad: &Quad| L::centre(quad.map(|id| &self.leaves.items[id as usize]));
            self.add_leaves(simd, &Vec::from_iter(quads.iter().map(centre)), ids);
        } else {
            let centre = |quad: &Quad| std::array::from_fn(|quarter| self.tier(level).quad(quad[quarter])[3 - quarter]);
            self.join(simd, level, &Vec::from_iter(quads.iter().map(centre)), ids);
        }
    }
}
