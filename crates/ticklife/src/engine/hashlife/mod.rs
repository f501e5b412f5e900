//! HashLife: the future of each distinct square is worked out once.
//!
//! The pattern is a quadtree in which equal squares are one node, and a node remembers its *future*, which is what its centre becomes. A
//! pattern that repeats itself in space or time then advances in time proportional to the logarithm of the
//! generations. The cost is nearly all cache misses in the hash tables, and the layout follows from that: see
//! [`table`] for the tables, [`task`] for the recursion and [`worker`] for how threads share it.

mod atomic_words;
mod buffer;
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

use fearless_simd::Level;
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use super::{Engine, Setup, StopCheck, Stopped};
use crate::kernel::Kernel;
use crate::pattern::{Id, Leaf, Patch, Quad, Tree};
use crate::simd::dispatch;
use crate::{Error, Pattern, memory};
use buffer::Buffer;
use collect::Root;
use exchange::WorkExchange;
use leaves::LeafSquare;
use node::UNKNOWN;
use store::NodeStore;
use worker::Worker;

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
    /// The first cell of the root's south-east quarter, which stays put as the root grows and shrinks.
    centre: (BigInt, BigInt),
    /// The generations of the step that the partial futures are for.
    partial_step: BigUint,
    /// Whether the futures start from an odd generation.
    futures_odd: bool,
    /// Whether a step of `partial_step` was cut short. The root is then still padded, and the first worker has its tasks.
    is_paused: bool,
}

/// HashLife with the leaves that suit the rule.
pub(super) fn start(pattern: &Pattern, setup: Setup) -> Result<Box<dyn Engine>, Error> {
    if let Some(what) = (!setup.topology.is_plane()).then_some("a bounded grid").or(setup.kernel.unfit_for_squares()) {
        return Err(Error::Unsupported { engine: "hashlife", what });
    }
    Ok(match setup.kernel.clone() {
        Kernel::Bits(kernel) => Box::new(HashLife::<Leaf>::new(pattern, kernel, setup)?),
        Kernel::Bytes(kernel) => Box::new(HashLife::<Patch<4>>::new(pattern, kernel, setup)?),
    })
}

impl<L: LeafSquare> HashLife<L> {
    fn new(pattern: &Pattern, kernel: L::Kernel, mut setup: Setup) -> Result<Self, Error> {
        setup.memory = usable(setup.memory);
        L::with_tree(pattern, L::LOWEST_NODE_LEVEL + 1, |tree| {
            memory::check(NodeStore::bytes_for_tree(tree) as u128, setup.memory)?;
            let ((left, top), half) = (pattern.corner(), tree.side() >> 1);
            Ok(Self {
                store: NodeStore::new(tree),
                workers: vec![Worker::default()],
                root: Root { level: tree.level(), id: tree.root() },
                centre: (left + &half, top + &half),
                partial_step: BigUint::zero(),
                futures_odd: setup.odd,
                is_paused: false,
                kernel,
                setup,
            })
        })
    }

    fn join<const N: usize>(&mut self, level: usize, quads: [Quad; N]) -> [Id; N] {
        let mut ids = Buffer::default();
        self.store.add_levels_up_to(level);
        loop {
            let lookup = self.workers[0].scratch.lookups.nodes(&self.store, level, N);
            match dispatch!(Level::new(), simd => lookup.ids_of(simd, quads.into_iter(), &mut ids)) {
                Ok(()) => return std::array::from_fn(|index| ids[index]),
                Err(full) => self.store.grow(full),
            }
        }
    }

    /// Frees nodes until at most `target` bytes are in use, or as few as can be. Only the first worker may have tasks.
    fn collect(&mut self, target: usize) {
        self.store.collect(&mut self.root, self.workers[0].tasks(), target);
        self.workers.iter_mut().for_each(Worker::tidy);
    }

    /// Puts the root in the middle of a square twice as wide.
    fn pad(&mut self) {
        let Root { level, id } = self.root;
        let [nw, ne, sw, se] = self.store.on_level(level).quad(id);
        let quarters = self.join(level, [[0, 0, 0, nw], [0, 0, ne, 0], [0, sw, 0, 0], [se, 0, 0, 0]]);
        self.root = Root { level: level + 1, id: self.join(level + 1, [quarters])[0] };
    }

    /// Drops empty borders from the root.
    fn trim(&mut self) {
        while self.root.level > L::LOWEST_NODE_LEVEL + 1 {
            let Root { level, id } = self.root;
            let quarters = self.store.on_level(level).quad(id).map(|id| self.store.on_level(level - 1).quad(id));
            if (0..16).any(|index| index / 4 + index % 4 != 3 && quarters[index / 4][index % 4] != 0) {
                break;
            }
            let centre = std::array::from_fn(|quarter| quarters[quarter][3 - quarter]);
            self.root = Root { level: level - 1, id: self.join(level - 1, [centre])[0] };
        }
    }

    /// Drops any step that was cut short, and gives the first worker the root of a new one.
    fn begin_step(&mut self, generations: &BigUint) -> Result<(), Error> {
        if self.is_paused {
            self.workers[0].abandon(&self.store, &WorkExchange::default());
            self.trim();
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
        let changes_parity = self.setup.kernel.alternates() && self.futures_odd != self.setup.odd;
        // A level's partial futures depend only on the bits of the step below a quarter of its side.
        let lowest_change = (generations ^ &self.partial_step).trailing_zeros().unwrap_or(u64::MAX);
        let lowest_bit = generations.trailing_zeros().unwrap_or(0);
        for (nodes, level) in self.store.levels.iter_mut().zip(L::LOWEST_NODE_LEVEL as u64..) {
            if changes_parity {
                nodes.table.items_mut()[1..].iter().for_each(|node| node.value.set(UNKNOWN));
            }
            let is_partial = lowest_bit <= level - 2;
            if changes_parity || lowest_change < level - 2 || !is_partial {
                nodes.partial = memory::empty();
            }
            if is_partial {
                nodes.cover_with_partial_futures();
            }
        }
        (self.partial_step, self.futures_odd) = (generations.clone(), self.setup.odd);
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
        self.workers[0].abandon(&self.store, &WorkExchange::default());
        self.trim();
        if stepped == Err(Error::OutOfMemory) {
            // This leaves room for a snapshot.
            self.collect(0);
        }
        stepped.map_err(|cause| Stopped { done: BigUint::zero(), cause })?;
        self.setup.odd ^= generations.bit(0);
        Ok(())
    }

    fn snapshot(&self) -> Pattern {
        let leaf = |id: Id| self.store.leaves.view().item(id).key();
        let tree = Tree::unfold(self.root.level, self.root.id, |level, id| self.store.on_level(level).quad(id), leaf);
        let half = tree.side() >> 1;
        L::pattern(tree, &self.centre.0 - &half, &self.centre.1 - &half)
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
