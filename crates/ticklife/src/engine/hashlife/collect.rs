//! Garbage collection, which can run in the middle of a step.
//!
//! Nodes refer only to the level below, so marking is one sweep down the levels and compacting one sweep up.

use super::base::Base;
use super::shelf::{Node, UNKNOWN};
use super::step::PENDING;
use super::store::Store;
use crate::pattern::Id;

/// A node that must survive.
#[derive(Clone, Copy)]
pub(super) struct Root {
    pub level: usize,
    pub id: Id,
}

/// For the leaves and then each tier, which ids are kept.
struct Marks(Vec<Vec<bool>>);

impl Marks {
    fn bytes<L: Base>(&self) -> usize {
        let mut counts = self.0.iter().map(|marks| marks.iter().filter(|&&marked| marked).count());
        Store::<L>::bytes_for(counts.next().unwrap_or(0), counts)
    }
}

impl<L: Base> Store<L> {
    /// Frees nodes until at most `target` bytes are in use, or as few as can be. `root` and the tasks in hand get
    /// their nodes' new ids.
    pub fn collect(&mut self, root: &mut Root, target: usize) {
        // The tables must be made anew anyway, and the marks fit in their place.
        self.leaves.drop_index();
        self.tiers.iter_mut().for_each(|tier| tier.shelf.drop_index());
        let marks = Some(self.mark(*root, true)).filter(|marks| marks.bytes::<L>() <= target);
        let marks = marks.unwrap_or_else(|| self.mark(*root, false));
        self.bytes = marks.bytes::<L>();
        self.compact(marks, root);
    }

    /// Marks what `root` and the tasks are made of, and perhaps the futures of all that.
    fn mark(&self, root: Root, with_futures: bool) -> Marks {
        let lengths = self.tiers.iter().map(|tier| tier.shelf.items.len());
        let mut marks =
            Vec::from_iter([self.leaves.items.len()].into_iter().chain(lengths).map(|length| vec![false; length]));
        marks.iter_mut().for_each(|marks| marks[0] = true);
        marks[root.level - L::FIRST_TIER + 1][root.id as usize] = true;
        for (index, tier) in self.tiers.iter().enumerate().rev() {
            let (below, ours) = marks.split_at_mut(index + 1);
            let (below, ours) = (&mut below[index], &mut ours[0]);
            let futures = |id: usize| [tier.shelf.items[id].future, tier.partial.get(id).copied().unwrap_or(UNKNOWN)];
            let mut keep =
                |ids: &[Id]| ids.iter().filter(|&&id| id < PENDING).for_each(|&id| below[id as usize] = true);
            let awaited = self.tiers.get(index + 1).map_or(&[][..], |above| &above.task.parts[..]);
            for &id in awaited.iter().chain(&tier.task.queue[..]) {
                ours[id as usize] = true;
                keep(&futures(id as usize));
            }
            for (id, node) in tier.shelf.items.iter().enumerate().filter(|&(id, _)| ours[id]) {
                keep(&node.quad);
                if with_futures {
                    keep(&futures(id));
                }
            }
        }
        Marks(marks)
    }

    fn compact(&mut self, Marks(marks): Marks, root: &mut Root) {
        let mut marks = marks.into_iter();
        let mut below = keep_marked(&mut self.leaves.items, &marks.next().unwrap_or_default());
        self.leaves.index(0);
        for ((tier, marks), level) in self.tiers.iter_mut().zip(marks).zip(L::FIRST_TIER..) {
            let ours = keep_marked(&mut tier.shelf.items, &marks);
            keep_marked(&mut tier.partial, &marks);
            // A future that was not kept becomes unknown.
            let renumber = |id: &mut Id| *id = below.get(*id as usize).copied().unwrap_or(*id);
            for Node { quad, future } in &mut tier.shelf.items {
                quad.iter_mut().chain([future]).for_each(renumber);
            }
            tier.partial.iter_mut().chain(&mut tier.task.parts[..]).for_each(renumber);
            let root = (level == root.level).then_some(&mut root.id);
            tier.task.queue.iter_mut().chain(root).for_each(|id| *id = ours[*id as usize]);
            tier.shelf.index(0);
            below = ours;
        }
    }
}

/// Drops the unmarked items. Returns each item's new place, or [`UNKNOWN`] if it was dropped.
fn keep_marked<T: Copy>(items: &mut crate::memory::BigVec<T>, marks: &[bool]) -> Vec<Id> {
    let (marks, mut kept) = (&marks[..items.len()], 0);
    let keep = |(old, &marked): (usize, &bool)| {
        items[kept] = items[old];
        let new = if marked { kept as Id } else { UNKNOWN };
        kept += usize::from(marked);
        new
    };
    let places = marks.iter().enumerate().map(keep).collect();
    items.truncate(kept);
    items.shrink_to_fit();
    places
}
