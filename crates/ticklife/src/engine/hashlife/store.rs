//! Every square that HashLife has met, level by level.

use std::sync::atomic::Ordering;

use fearless_simd::Simd;

use super::base::Base;
use super::lookup::{Full, Lookup, Probe};
use super::node::Future;
use super::scratch::Scratch;
use super::shelf::{Counter, Shelf, UnusedIds, View};
use crate::memory::{self, BigVec};
use crate::pattern::{Id, Quad, Tree};

/// What a level costs before it holds anything.
const TIER_BYTES: usize = 1024;

/// Which of a node's two futures is meant.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Span {
    /// A quarter of its side later, which is the longest time that the node decides its centre for.
    #[default]
    Full,
    /// The generations of the present step, modulo that.
    Partial,
}

/// One level above the leaves.
pub(super) struct Tier {
    /// The nodes, with their full futures.
    pub shelf: Shelf<Quad, Future>,
    /// Their partial futures, or nothing. They are kept apart because most levels never have any.
    pub partial: BigVec<Future>,
}

impl Tier {
    fn new(quads: &[Quad]) -> Self {
        let shelf = Shelf::<Quad, Future>::new(quads);
        shelf.view().item(0).value.set(0);
        Self { shelf, partial: memory::empty() }
    }

    #[inline(always)]
    pub fn quad(&self, id: Id) -> Quad {
        *self.shelf.view().item(id).key()
    }

    #[inline(always)]
    pub fn futures(&self, span: Span) -> Futures<'_> {
        Futures { span, nodes: self.shelf.view(), partial: &self.partial }
    }

    /// Gives every id on the shelf a partial future.
    pub fn cover_with_partial_futures(&mut self) {
        memory::extend_with_zeroes(&mut self.partial, self.shelf.capacity());
        self.partial[0].set(0);
    }
}

/// The futures of one span on one level.
pub(super) struct Futures<'a> {
    span: Span,
    nodes: View<'a, Quad, Future>,
    partial: &'a [Future],
}

impl Futures<'_> {
    #[inline(always)]
    pub fn of(&self, id: Id) -> &Future {
        match self.span {
            Span::Full => &self.nodes.item(id).value,
            Span::Partial => &self.partial[id as usize],
        }
    }
}

pub(super) struct Store<L> {
    pub leaves: Shelf<L, ()>,
    /// From the level above the leaves up.
    pub tiers: Vec<Tier>,
    /// The most memory that all this can be taking.
    pub bytes: Counter,
}

impl<L: Base> Store<L> {
    /// The tree's nodes keep their ids.
    pub fn new(tree: &Tree<L>) -> Self {
        let tiers = (L::FIRST_TIER..=tree.level()).map(|level| Tier::new(tree.branches(level))).collect();
        Self { leaves: Shelf::new(tree.leaves()), tiers, bytes: Counter(Self::bytes_for_tree(tree).into()) }
    }

    pub fn bytes_for_tree(tree: &Tree<L>) -> usize {
        Self::bytes_for(tree.leaves().len(), (L::FIRST_TIER..=tree.level()).map(|level| tree.branches(level).len()))
    }

    /// The memory for this many leaves, and nodes on each level.
    pub fn bytes_for(leaves: usize, nodes: impl Iterator<Item = usize>) -> usize {
        leaves * Shelf::<L, ()>::ITEM_BYTES
            + nodes.map(|nodes| TIER_BYTES + nodes * Shelf::<Quad, Future>::ITEM_BYTES).sum::<usize>()
    }

    #[inline(always)]
    pub fn bytes(&self) -> usize {
        self.bytes.0.load(Ordering::Relaxed)
    }

    #[inline(always)]
    pub fn tier(&self, level: usize) -> &Tier {
        &self.tiers[level - L::FIRST_TIER]
    }

    pub fn add_tiers_up_to(&mut self, level: usize) {
        while L::FIRST_TIER + self.tiers.len() <= level {
            self.tiers.push(Tier::new(&[Quad::default()]));
            *self.bytes.0.get_mut() += TIER_BYTES;
        }
    }

    /// Makes room on a level.
    pub fn grow(&mut self, Full(level): Full) {
        let Some(tier) = level.checked_sub(L::FIRST_TIER).map(|index| &mut self.tiers[index]) else {
            return self.leaves.grow();
        };
        tier.shelf.grow();
        if !tier.partial.is_empty() {
            tier.cover_with_partial_futures();
        }
    }
}

/// What one thread needs in order to find squares in a store, and add them.
#[derive(Default)]
pub(super) struct Finder<L> {
    node_probes: Scratch<Probe<Quad>>,
    leaf_probes: Scratch<Probe<L>>,
    /// The ids that it has taken and not used, from the leaves up.
    unused: Vec<UnusedIds>,
}

impl<L: Base> Finder<L> {
    /// Gives up its unused ids, which a collection of garbage has made void.
    pub fn forget_ids(&mut self) {
        self.unused.clear();
    }

    #[inline(always)]
    pub fn nodes<'a>(&'a mut self, store: &'a Store<L>, level: usize, most: usize) -> Lookup<'a, Quad, Future> {
        let unused = entry(&mut self.unused, level - L::LEVEL);
        Lookup::new((&store.tier(level).shelf, level, &store.bytes), most, &mut self.node_probes, unused)
    }

    #[inline(always)]
    pub fn leaves<'a>(&'a mut self, store: &'a Store<L>, most: usize) -> Lookup<'a, L, ()> {
        Lookup::new((&store.leaves, L::LEVEL, &store.bytes), most, &mut self.leaf_probes, entry(&mut self.unused, 0))
    }

    /// Sets `ids` to the middles of the squares that these quarters, all of the given level, make.
    #[inline(always)]
    pub fn centres<S: Simd>(
        &mut self,
        simd: S,
        store: &Store<L>,
        level: usize,
        quads: &[Quad],
        ids: &mut Scratch<Id>,
    ) -> Result<(), Full> {
        if level == L::LEVEL {
            let centre = |quad: &Quad| L::centre(quad.map(|id| store.leaves.view().item(id).key()));
            self.leaves(store, quads.len()).ids_of(simd, quads.iter().map(centre), ids)
        } else {
            let tier = store.tier(level);
            let centre =
                |&[nw, ne, sw, se]: &Quad| [tier.quad(nw)[3], tier.quad(ne)[2], tier.quad(sw)[1], tier.quad(se)[0]];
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
