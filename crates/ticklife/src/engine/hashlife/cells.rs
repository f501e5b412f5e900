//! Counting, reading and editing the cells where they are in the node tables.

use std::sync::PoisonError;

use fearless_simd::Level;
use foldhash::HashMap;
use foldhash::fast::RandomState;
use indexmap::IndexSet;
use num_bigint::{BigInt, BigUint};

use super::HashLife;
use super::buffer::Buffer;
use super::collect::Root;
use super::leaves::LeafSquare;
use super::store::Populations;
use crate::pattern::{Id, Quad, Quadtree, Tree};
use crate::simd::dispatch;
use crate::{Bounds, Pattern};

/// A square of this level has 2^62 cells, so its population fits in a word.
const HIGHEST_COUNTED: usize = 31;

impl<L: LeafSquare> Quadtree for HashLife<L> {
    type Leaf = L;

    fn level(&self) -> usize {
        self.root.level
    }

    fn root(&self) -> Id {
        self.root.id
    }

    fn quarters(&self, level: usize, id: Id) -> Quad {
        self.store.on_level(level).quad(id)
    }

    fn leaf(&self, id: Id) -> L {
        self.store.leaves.view().item(id).key()
    }
}

impl<L: LeafSquare> HashLife<L> {
    /// The root's top left cell.
    pub(super) fn corner(&self) -> (BigInt, BigInt) {
        let half = self.side() >> 1;
        (&self.centre.0 - &half, &self.centre.1 - &half)
    }

    pub(super) fn count(&self) -> BigUint {
        let mut occurrences = HashMap::from_iter([(self.root.id, BigUint::from(1u8))]);
        for level in (HIGHEST_COUNTED + 1..=self.root.level).rev() {
            for (id, times) in std::mem::take(&mut occurrences) {
                let live_quarters = self.quarters(level, id).into_iter().filter(|&quarter| quarter != 0);
                live_quarters.for_each(|quarter| *occurrences.entry(quarter).or_default() += &times);
            }
        }
        let mut populations = self.store.populations.lock().unwrap_or_else(PoisonError::into_inner);
        let Populations { known, most } = &mut *populations;
        let (level, is_afresh) = (self.root.level.min(HIGHEST_COUNTED), known.is_empty() || known.len() > *most);
        if is_afresh {
            known.clear();
        }
        let total = occurrences.into_iter().map(|(id, times)| times * self.count_node(level, id, known)).sum();
        if is_afresh {
            *most = 2 * known.len() + (1 << 16);
        }
        total
    }

    fn count_node(&self, level: usize, id: Id, known: &mut HashMap<(u32, Id), u64>) -> u64 {
        if id == 0 || level == L::LEVEL {
            return self.leaf(id).population().into();
        }
        known.get(&(level as u32, id)).copied().unwrap_or_else(|| {
            let count = self.quarters(level, id).into_iter().map(|id| self.count_node(level - 1, id, known)).sum();
            known.insert((level as u32, id), count);
            count
        })
    }

    /// The cells of four nodes that cover `region`, or else of the whole root.
    pub(super) fn read(&self, region: Option<&Bounds>) -> Pattern {
        let (mut left, mut top) = self.corner();
        let (mut level, mut quarters) = (self.root.level, self.quarters(self.root.level, self.root.id));
        if let Some(region) = region.filter(|region| region.level() + 1 < level) {
            let part = region.level();
            let (column, row) = ((&region.left - &left) >> part, (&region.top - &top) >> part);
            quarters = self.four_nodes_at(part, &column, &row);
            (left, top, level) = (left + (column << part), top + (row << part), part + 1);
        }
        let split = |at: usize, id: Id| if at == level { quarters } else { self.quarters(at, id) };
        L::pattern(Tree::unfold(level, 0, split, |id| self.leaf(id)), left, top)
    }

    /// Gives the `covered` cells the states that they have in `drawn`. Only the nodes that they lie in are made anew.
    pub(super) fn overwrite(&mut self, covered: &Pattern, drawn: &Pattern) {
        let Some(bounds) = covered.bounds() else { return };
        let (left, top) = &self.centre;
        let reach = bounds.translate(&-left, &-top).hull(&Bounds::new(0, 0, 0, 0));
        while self.root.level <= reach.level() {
            self.pad();
        }
        let (Root { level: highest, id: root }, (left, top)) = (self.root, self.corner());
        let [covered, drawn] = [covered, drawn].map(|cells| L::tree(cells, &left, &top, highest, &mut || true));
        // A key is a node of ours, with those of `covered` and `drawn` in the same place.
        let split = |engine: &Self, level: usize, [ours, mask, new]: [Id; 3]| -> [[Id; 3]; 4] {
            let quads = [engine.quarters(level, ours), covered.quarters(level, mask), drawn.quarters(level, new)];
            std::array::from_fn(|quarter| quads.map(|quad| quad[quarter]))
        };
        let mut keys = vec![IndexSet::<_, RandomState>::from_iter([[root, covered.root(), drawn.root()]])];
        for level in (L::LOWEST_NODE_LEVEL..=highest).rev() {
            let below = keys[highest - level].iter().flat_map(|&key| split(self, level, key));
            keys.push(below.filter(|&[_, mask, _]| mask != 0).collect());
        }
        let leaf = |&[ours, mask, new]: &[Id; 3]| self.leaf(ours).overwritten(&covered.leaf(mask), &drawn.leaf(new));
        let leaves = Vec::from_iter(keys[highest - L::LEVEL].iter().map(leaf));
        let mut ids = self.add_leaves(&leaves);
        for level in L::LOWEST_NODE_LEVEL..=highest {
            let id = |key: [Id; 3]| keys[highest - level + 1].get_index_of(&key).map_or(key[0], |index| ids[index]);
            let quads = Vec::from_iter(keys[highest - level].iter().map(|&key| split(self, level, key).map(id)));
            ids = self.add_nodes(level, &quads);
        }
        self.root.id = ids[0];
    }

    /// The ids of nodes, which are added to their level's table if they are new.
    pub(super) fn add_nodes(&mut self, level: usize, quads: &[Quad]) -> Buffer<Id> {
        let mut ids = Buffer::default();
        self.store.add_levels_up_to(level);
        loop {
            let lookup = self.workers[0].scratch.lookups.nodes(&self.store, level, quads.len());
            match dispatch!(Level::new(), simd => lookup.ids_of(simd, quads.iter().copied(), &mut ids)) {
                Ok(()) => return ids,
                Err(full) => self.store.grow(full),
            }
        }
    }

    fn add_leaves(&mut self, leaves: &[L]) -> Buffer<Id> {
        let mut ids = Buffer::default();
        loop {
            let lookup = self.workers[0].scratch.lookups.leaves(&self.store, leaves.len());
            match dispatch!(Level::new(), simd => lookup.ids_of(simd, leaves.iter().copied(), &mut ids)) {
                Ok(()) => return ids,
                Err(full) => self.store.grow(full),
            }
        }
    }
}
