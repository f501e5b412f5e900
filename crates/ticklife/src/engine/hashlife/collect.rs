//! Garbage collection, which can run in the middle of a step.
//!
//! Nodes refer only to the level below, so marking is one sweep down the levels and compacting one sweep up.

use super::leaves::LeafSquare;
use super::node::{Future, PENDING, UNKNOWN};
use super::store::NodeStore;
use super::task::Task;
use crate::pattern::Id;

/// A node that must survive.
#[derive(Clone, Copy)]
pub(super) struct Root {
    pub level: usize,
    pub id: Id,
}

/// Says of each id whether it is kept. The leaves come first, and then each level of nodes.
struct Marks(Vec<Vec<bool>>);

impl Marks {
    fn bytes<L: LeafSquare>(&self) -> usize {
        let mut counts = self.0.iter().map(|marks| marks.iter().filter(|&&marked| marked).count());
        NodeStore::<L>::bytes_for(counts.next().unwrap_or(0), counts)
    }
}

impl<L: LeafSquare> NodeStore<L> {
    /// Frees nodes until at most `target` bytes are in use, or as few as can be. `root` and the `tasks` get their
    /// nodes' new ids.
    pub fn collect(&mut self, root: &mut Root, tasks: &mut [Task], target: usize) {
        self.populations = Default::default();
        // The tables must be made anew anyway, and the marks fit in their place.
        self.leaves.drop_buckets();
        self.levels.iter_mut().for_each(|nodes| nodes.table.drop_buckets());
        // The ids that the root and the tasks refer to, level by level from the leaves up.
        let mut held = Vec::from_iter((0..=self.levels.len()).map(|_| Vec::new()));
        held[root.level - L::LEVEL].push(&mut root.id);
        for Task { level, queue, awaited, centres, .. } in tasks {
            let index = *level - L::LEVEL;
            held[index].extend(queue.iter_mut());
            held[index - 1].extend(awaited.iter_mut().map(|awaited| &mut awaited.id));
            centres.iter_mut().filter(|id| **id < PENDING).for_each(|id| held[index - 2].push(id));
        }
        let marks = Some(self.mark(&held, true)).filter(|marks| marks.bytes::<L>() <= target);
        let marks = marks.unwrap_or_else(|| self.mark(&held, false));
        *self.bytes.0.get_mut() = marks.bytes::<L>();
        self.compact(marks, held);
    }

    /// The memory of a node and of all that it is made of.
    pub fn bytes_under(&self, mut root: Root) -> usize {
        let mut held = Vec::from_iter((0..=self.levels.len()).map(|_| Vec::new()));
        held[root.level - L::LEVEL].push(&mut root.id);
        self.mark(&held, false).bytes::<L>()
    }

    /// Marks the `held` nodes, their futures and what all those are made of, and perhaps the futures of that too.
    fn mark(&self, held: &[Vec<&mut Id>], with_futures: bool) -> Marks {
        let lengths = [self.leaves.len()].into_iter().chain(self.levels.iter().map(|nodes| nodes.table.len()));
        let mut marks = Vec::from_iter(lengths.map(|length| vec![false; length]));
        for (marks, held) in marks.iter_mut().zip(held) {
            marks[0] = true;
            held.iter().for_each(|id| marks[**id as usize] = true);
        }
        for (index, level) in self.levels.iter().enumerate().rev() {
            let (below, ours) = marks.split_at_mut(index + 1);
            let (below, ours, nodes) = (&mut below[index], &ours[0], level.table.view());
            let futures =
                |id: Id| [nodes.item(id).value.get(), level.partial.get(id as usize).map_or(UNKNOWN, Future::get)];
            let mut keep =
                |ids: &[Id]| ids.iter().filter(|&&id| id < PENDING).for_each(|&id| below[id as usize] = true);
            held[index + 1].iter().for_each(|id| keep(&futures(**id)));
            for (id, _) in (0..).zip(ours).filter(|&(_, &marked)| marked) {
                keep(&nodes.item(id).key());
                if with_futures {
                    keep(&futures(id));
                }
            }
        }
        Marks(marks)
    }

    fn compact(&mut self, Marks(marks): Marks, held: Vec<Vec<&mut Id>>) {
        let mut below = Vec::new();
        for (index, (marks, held)) in marks.into_iter().zip(held).enumerate() {
            if let Some(level) = index.checked_sub(1).map(|index| &mut self.levels[index]) {
                // A future that was not kept becomes unknown.
                let renumbered = |id: Id| below.get(id as usize).copied().unwrap_or(id);
                let nodes = keep_marked(level.table.items_mut(), &marks);
                for node in nodes.iter() {
                    node.set_key(node.key().map(renumbered));
                    node.value.set(renumbered(node.value.get()));
                }
                let count = nodes.len();
                level.table.keep_first(count);
                if !level.partial.is_empty() {
                    keep_marked(&mut level.partial, &marks)
                        .iter()
                        .for_each(|future| future.set(renumbered(future.get())));
                    level.partial.truncate(count);
                    level.partial.shrink_to_fit();
                    level.cover_with_partial_futures();
                }
            } else {
                let count = keep_marked(self.leaves.items_mut(), &marks).len();
                self.leaves.keep_first(count);
            }
            below = new_ids(&marks);
            held.into_iter().for_each(|id| *id = below[*id as usize]);
        }
    }
}

/// Moves the marked items to the front, in order, and returns them.
fn keep_marked<'a, T>(items: &'a mut [T], marks: &[bool]) -> &'a mut [T] {
    let mut kept = 0;
    for (old, &marked) in marks.iter().enumerate() {
        items.swap(kept, old);
        kept += usize::from(marked);
    }
    &mut items[..kept]
}

/// Where [`keep_marked`] puts each item, or [`UNKNOWN`] if it is dropped.
fn new_ids(marks: &[bool]) -> Vec<Id> {
    let mut kept = 0;
    let new_id = |&marked: &bool| {
        kept += Id::from(marked);
        if marked { kept - 1 } else { UNKNOWN }
    };
    marks.iter().map(new_id).collect()
}
