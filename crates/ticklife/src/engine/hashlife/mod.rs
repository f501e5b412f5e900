//! HashLife: the future of each distinct square is worked out once.
//!
//! The pattern is a quadtree in which equal squares are one node, and a node remembers its *future*, which is what its
//! centre becomes. A pattern that repeats itself in space or time then advances in time proportional to the logarithm
//! of the generations. The cost is nearly all cache misses in the hash tables, and the layout follows from that: see
//! [`table`] for the tables, [`task`] for the recursion and [`worker`] for how threads share it.

mod atomic_words;
mod buffer;
mod cells;
mod collect;
mod exchange;
mod leaves;
mod lookup;
mod node;
mod step;
mod store;
mod table;
mod task;
mod worker;

use std::hash::BuildHasher;

use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::{Engine, Setup, Stopped};
use crate::kernel::Kernel;
use crate::pattern::{Leaf, Patch, Quadtree};
use crate::rule::Phase;
use crate::stop_check::{SampledCheck, StopCheck};
use crate::{Bounds, Error, Pattern, memory};
use collect::Root;
use exchange::WorkExchange;
use leaves::LeafSquare;
use node::UNKNOWN;
use store::NodeStore;
use worker::Worker;

/// The memory that it takes to copy a pattern out of the store, over what the pattern takes there.
const SNAPSHOT_COST: u128 = 3;

/// What HashLife may use of the memory that it is allowed.
fn usable(allowed: usize) -> usize {
    /// Beyond this, one level could run out of ids.
    const MOST_BYTES: u64 = 40 << 30;
    // The node tables map up to twice the memory that they have touched.
    ((allowed as u64).min(MOST_BYTES) as usize).min(memory::address_space() / 5 * 2)
}

struct HashLife<L: LeafSquare> {
    setup: Setup,
    kernel: L::Kernel,
    store: NodeStore<L>,
    /// There is always at least one.
    workers: Vec<Worker<L>>,
    /// Its quarters are nodes, and never leaves.
    root: Root,
    /// The memory of the root's own nodes, when that was last measured.
    root_bytes: usize,
    /// The first cell of the root's south-east quarter, which stays put as the root grows and shrinks.
    centre: (BigInt, BigInt),
    /// The generations of the step that the partial futures are for.
    partial_step: BigUint,
    /// The phase of the generation that the futures start from.
    futures_phase: Phase,
    /// Whether a step of `partial_step` was cut short. The root is then still padded, and the first worker has its tasks.
    is_paused: bool,
}

/// HashLife with the leaves that suit the rule.
pub(super) fn start(pattern: &Pattern, setup: Setup, stop_check: &StopCheck) -> Result<Box<dyn Engine>, Error> {
    if let Some(what) = (!setup.topology.is_plane()).then_some("a bounded grid").or(setup.rule.unfit_for_squares()) {
        return Err(Error::Unsupported { engine: "hashlife", what });
    }
    Ok(match setup.kernel.clone() {
        Kernel::Bits(kernel) => Box::new(HashLife::<Leaf>::new(pattern, kernel, setup, stop_check)?),
        Kernel::Bytes(kernel, _) => Box::new(HashLife::<Patch<4>>::new(pattern, kernel, setup, stop_check)?),
    })
}

impl<L: LeafSquare> HashLife<L> {
    fn new(pattern: &Pattern, kernel: L::Kernel, mut setup: Setup, stop_check: &StopCheck) -> Result<Self, Error> {
        setup.memory = usable(setup.memory);
        let (left, top) = pattern.corner();
        // Every square that is stepped lies an even number of cells from this corner.
        setup.phase = setup.phase.moved(left.clone(), top.clone());
        pattern.settle_within(setup.memory, stop_check)?;
        memory::check(pattern.bytes() as u128 + L::bytes_for_tree(pattern), setup.memory)?;
        let (level, mut check) = (pattern.tree().level().max(L::LOWEST_NODE_LEVEL + 1), SampledCheck::new(*stop_check));
        let tree = L::tree(pattern, left, top, level, &mut || check.goes_on());
        check.outcome?;
        let root_bytes = NodeStore::bytes_for_tree(&tree);
        memory::check((SNAPSHOT_COST + 1) * root_bytes as u128 * 4 / 5, setup.memory)?;
        let half = tree.side() >> 1;
        Ok(Self {
            store: NodeStore::new(&tree),
            workers: vec![Worker::default()],
            root: Root { level: tree.level(), id: tree.root() },
            root_bytes,
            centre: (left + &half, top + &half),
            partial_step: BigUint::zero(),
            futures_phase: setup.phase,
            is_paused: false,
            kernel,
            setup,
        })
    }

    /// Frees nodes until at most `target` bytes are in use, or as few as can be. Only the first worker may have tasks.
    fn collect(&mut self, target: usize) {
        self.store.collect(&mut self.root, self.workers[0].tasks(), target);
        self.workers.iter_mut().for_each(Worker::tidy);
        self.root_bytes = self.store.bytes_under(self.root);
    }

    /// What the store may fill, so that a snapshot still fits within a quarter more than the limit.
    fn room(&self) -> usize {
        let snapshot = self.root_bytes.saturating_mul(SNAPSHOT_COST as usize);
        self.setup.memory.saturating_sub(snapshot.saturating_sub(self.setup.memory / 8))
    }

    /// Puts the root in the middle of a square twice as wide.
    fn pad(&mut self) {
        let Root { level, id } = self.root;
        let [nw, ne, sw, se] = self.quarters(level, id);
        let quarters = self.add_nodes(level, &[[0, 0, 0, nw], [0, 0, ne, 0], [0, sw, 0, 0], [se, 0, 0, 0]]);
        self.root = Root { level: level + 1, id: self.add_nodes(level + 1, quarters.as_chunks().0)[0] };
    }

    /// Drops empty borders from the root.
    fn trim(&mut self) {
        while self.root.level > L::LOWEST_NODE_LEVEL + 1 {
            let Root { level, id } = self.root;
            let quarters = self.quarters(level, id).map(|id| self.quarters(level - 1, id));
            if (0..16).any(|index| index / 4 + index % 4 != 3 && quarters[index / 4][index % 4] != 0) {
                break;
            }
            let centre = std::array::from_fn(|quarter| quarters[quarter][3 - quarter]);
            self.root = Root { level: level - 1, id: self.add_nodes(level - 1, &[centre])[0] };
        }
    }

    /// Drops any tasks that are left. What they have found stays known.
    fn end_step(&mut self) {
        self.workers[0].abandon(&self.store, &WorkExchange::default());
        self.is_paused = false;
        self.trim();
    }

    /// Drops any step that was cut short, and gives the first worker the root of a new one.
    fn begin_step(&mut self, generations: &BigUint) -> Result<(), Error> {
        if self.is_paused {
            self.end_step();
        }
        // The result is the root's middle half. Cells in its middle quarter cannot leave that in an eighth of its
        // side, even at the speed of light.
        let level = (self.root.level + 2).max((generations - 1u8).bits() as usize + 3);
        while self.root.level < level {
            if self.store.bytes() > self.setup.memory.saturating_mul(2) {
                return Err(Error::OutOfMemory);
            }
            self.pad();
        }
        self.prepare_futures(generations);
        self.workers[0].start(self.root);
        Ok(())
    }

    /// Forgets the futures that do not hold for a step of `generations` from now.
    fn prepare_futures(&mut self, generations: &BigUint) {
        let changes_phase = self.futures_phase != self.setup.phase;
        // A level's partial futures depend only on the bits of the step below a quarter of its side.
        let lowest_change = (generations ^ &self.partial_step).trailing_zeros().unwrap_or(u64::MAX);
        let lowest_bit = generations.trailing_zeros().unwrap_or(0);
        for (nodes, level) in self.store.levels.iter_mut().zip(L::LOWEST_NODE_LEVEL as u64..) {
            if changes_phase {
                nodes.table.items_mut()[1..].iter().for_each(|node| node.value.set(UNKNOWN));
            }
            let is_partial = lowest_bit <= level - 2;
            if changes_phase || lowest_change < level - 2 || !is_partial {
                nodes.partial = memory::empty();
            }
            if is_partial {
                nodes.cover_with_partial_futures();
            }
        }
        (self.partial_step, self.futures_phase) = (generations.clone(), self.setup.phase);
    }
}

impl<L: LeafSquare> Engine for HashLife<L> {
    fn advance(&mut self, generations: &BigUint, stop_check: &StopCheck) -> Result<(), Stopped> {
        let is_resumed = self.is_paused && self.partial_step == *generations;
        let begun = if is_resumed { Ok(()) } else { self.begin_step(generations) };
        let stepped = begun.and_then(|()| self.step(generations, is_resumed, stop_check));
        self.is_paused = matches!(stepped, Err(Error::TimedOut | Error::Cancelled));
        if self.is_paused {
            return stepped.map_err(|cause| Stopped { done: BigUint::zero(), cause });
        }
        self.end_step();
        if stepped == Err(Error::OutOfMemory) {
            // This leaves room for a snapshot.
            self.collect(0);
        }
        stepped.map_err(|cause| Stopped { done: BigUint::zero(), cause })?;
        self.setup.phase = self.setup.phase.much_later(generations);
        Ok(())
    }

    fn snapshot(&self) -> Pattern {
        self.read(None)
    }

    fn snapshot_around(&self, region: &Bounds) -> Pattern {
        self.read(Some(region))
    }

    fn population(&self) -> BigUint {
        self.count()
    }

    fn bounds(&self) -> Option<Bounds> {
        let (left, top) = self.corner();
        Some(self.live_bounds()?.translate(&left, &top))
    }

    fn edit(&mut self, covered: &Pattern, drawn: &Pattern) -> Result<(), Error> {
        self.end_step();
        self.overwrite(covered, drawn);
        Ok(())
    }

    fn fingerprint(&self) -> u64 {
        foldhash::quality::FixedState::default().hash_one((self.root.level, self.root.id))
    }

    fn busy_share(&self) -> f64 {
        0.0
    }

    fn set_memory(&mut self, bytes: usize) {
        self.setup.memory = usable(bytes);
    }

    fn bytes(&self) -> usize {
        self.store.bytes()
    }
}
