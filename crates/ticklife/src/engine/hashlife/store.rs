//! Every square that HashLife has met, level by level.

use std::sync::Mutex;
use std::sync::atomic::Ordering;

use fearless_simd::Simd;
use foldhash::HashMap;

use super::buffer::Buffer;
use super::leaves::LeafSquare;
use super::lookup::{BatchLookup, Probe, TableFull};
use super::node::Future;
use super::table::{NodeTable, PaddedCounter, TableView, UnusedIds};
use crate::memory::{self, BigVec};
use crate::pattern::{Id, Quad, Quadtree, Tree};

/// What a level costs before it holds anything.
const LEVEL_BYTES: usize = 1024;

/// Which of a node's two futures is meant.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum FutureSpan {
    /// A quarter of its side later, which is the longest time that the node decides its centre for.
    #[default]
    Full,
    /// The generations of the present step, modulo that.
    Partial,
}

/// One level above the leaves.
pub(super) struct NodeLevel {
    /// The nodes, with their full futures.
    pub table: NodeTable<Quad, Future>,
    /// Their partial futures, or nothing. They are kept apart because most levels never have any.
    pub partial: BigVec<Future>,
}

impl NodeLevel {
    fn new(quads: &[Quad]) -> Self {
        let table = NodeTable::<Quad, Future>::new(quads);
        table.view().item(0).value.set(0);
        Self { table, partial: memory::empty() }
    }

    #[inline(always)]
    pub fn quad(&self, id: Id) -> Quad {
        self.table.view().item(id).key()
    }

    #[inline(always)]
    pub fn futures(&self, span: FutureSpan) -> Futures<'_> {
        Futures { span, nodes: self.table.view(), partial: &self.partial }
    }

    /// Gives every id in the table a partial future.
    pub fn cover_with_partial_futures(&mut self) {
        memory::extend_with_zeroes(&mut self.partial, self.table.capacity());
        self.partial[0].set(0);
    }
}

/// The futures of one span on one level.
pub(super) struct Futures<'a> {
    span: FutureSpan,
    nodes: TableView<'a, Quad, Future>,
    partial: &'a [Future],
}

impl Futures<'_> {
    #[inline(always)]
    pub fn of(&self, id: Id) -> &Future {
        match self.span {
            FutureSpan::Full => &self.nodes.item(id).value,
            FutureSpan::Partial => &self.partial[id as usize],
        }
    }
}

/// The populations of nodes, by level and id. With these, a count costs only as much as what has changed since the last.
#[derive(Default)]
pub(super) struct Populations {
    pub known: HashMap<(u32, Id), u64>,
    /// They are forgotten when there are more, since most are then of nodes that the pattern has left behind.
    pub most: usize,
}

pub(super) struct NodeStore<L: LeafSquare> {
    pub leaves: NodeTable<L, ()>,
    /// From the level above the leaves up.
    pub levels: Vec<NodeLevel>,
    /// The most memory that all this can be taking.
    pub bytes: PaddedCounter,
    pub populations: Mutex<Populations>,
}

impl<L: LeafSquare> NodeStore<L> {
    /// The tree's nodes keep their ids.
    pub fn new(tree: &Tree<L>) -> Self {
        let levels = (L::LOWEST_NODE_LEVEL..=tree.level()).map(|level| NodeLevel::new(tree.branches(level))).collect();
        let bytes = PaddedCounter(Self::bytes_for_tree(tree).into());
        Self { leaves: NodeTable::new(tree.leaves()), levels, bytes, populations: Mutex::default() }
    }

    pub fn bytes_for_tree(tree: &Tree<L>) -> usize {
        Self::bytes_for(
            tree.leaves().len(),
            (L::LOWEST_NODE_LEVEL..=tree.level()).map(|level| tree.branches(level).len()),
        )
    }

    /// The memory for this many leaves, and nodes on each level.
    pub fn bytes_for(leaves: usize, nodes: impl Iterator<Item = usize>) -> usize {
        leaves * NodeTable::<L, ()>::ITEM_BYTES
            + nodes.map(|nodes| LEVEL_BYTES + nodes * NodeTable::<Quad, Future>::ITEM_BYTES).sum::<usize>()
    }

    #[inline(always)]
    pub fn bytes(&self) -> usize {
        self.bytes.0.load(Ordering::Relaxed)
    }

    #[inline(always)]
    pub fn on_level(&self, level: usize) -> &NodeLevel {
        &self.levels[level - L::LOWEST_NODE_LEVEL]
    }

    pub fn add_levels_up_to(&mut self, level: usize) {
        while L::LOWEST_NODE_LEVEL + self.levels.len() <= level {
            self.levels.push(NodeLevel::new(&[Quad::default()]));
            *self.bytes.0.get_mut() += LEVEL_BYTES;
        }
    }

    /// Makes room on a level.
    pub fn grow(&mut self, TableFull(level): TableFull) {
        let Some(nodes) = level.checked_sub(L::LOWEST_NODE_LEVEL).map(|index| &mut self.levels[index]) else {
            return self.leaves.grow();
        };
        nodes.table.grow();
        if !nodes.partial.is_empty() {
            nodes.cover_with_partial_futures();
        }
    }
}

/// What one thread needs in order to find squares in a store, and add them.
#[derive(Default)]
pub(super) struct LookupBuffers<L> {
    node_probes: Buffer<Probe<Quad>>,
    leaf_probes: Buffer<Probe<L>>,
    /// The ids that it has taken and not used, from the leaves up.
    unused: Vec<UnusedIds>,
}

impl<L: LeafSquare> LookupBuffers<L> {
    /// Gives up its unused ids, which a collection of garbage has made void.
    pub fn forget_ids(&mut self) {
        self.unused.clear();
    }

    #[inline(always)]
    pub fn nodes<'a>(
        &'a mut self,
        store: &'a NodeStore<L>,
        level: usize,
        most: usize,
    ) -> BatchLookup<'a, Quad, Future> {
        let unused = entry(&mut self.unused, level - L::LEVEL);
        BatchLookup::new((&store.on_level(level).table, level, &store.bytes), most, &mut self.node_probes, unused)
    }

    #[inline(always)]
    pub fn leaves<'a>(&'a mut self, store: &'a NodeStore<L>, most: usize) -> BatchLookup<'a, L, ()> {
        BatchLookup::new(
            (&store.leaves, L::LEVEL, &store.bytes),
            most,
            &mut self.leaf_probes,
            entry(&mut self.unused, 0),
        )
    }

    /// Sets `ids` to the middles of the squares that these quarters, all of the given level, make.
    #[inline(always)]
    pub fn centres<S: Simd>(
        &mut self,
        simd: S,
        store: &NodeStore<L>,
        level: usize,
        quads: &[Quad],
        ids: &mut Buffer<Id>,
    ) -> Result<(), TableFull> {
        if level == L::LEVEL {
            let centre = |quad: &Quad| L::centre(quad.map(|id| store.leaves.view().item(id).key()).each_ref());
            self.leaves(store, quads.len()).ids_of(simd, quads.iter().map(centre), ids)
        } else {
            let nodes = store.on_level(level);
            let centre =
                |&[nw, ne, sw, se]: &Quad| [nodes.quad(nw)[3], nodes.quad(ne)[2], nodes.quad(sw)[1], nodes.quad(se)[0]];
            self.nodes(store, level, quads.len()).ids_of(simd, quads.iter().map(centre), ids)
        }
    }
}

#[inline(always)]
fn entry(by_level: &mut Vec<UnusedIds>, index: usize) -> &mut UnusedIds {
    if by_level.len() <= index {
        by_level.resize_with(index + 1, UnusedIds::default);
    }
    &mut by_level[index]
}
