//! The end of the recursion. A node whose quarters are leaves gets its future by being run, cell by cell.

use std::borrow::Cow;

use fearless_simd::{Level, prelude::*, u32x8};
use num_bigint::BigInt;

use super::node::{Future, SquareKey};
use super::table::{TableEntry, TableView};
use crate::Pattern;
use crate::kernel::bytes::{ByteKernel, SLACK};
use crate::kernel::window::Window;
use crate::kernel::{BitKernel, Circuit, Job};
use crate::pattern::{Id, Leaf, Patch, Quad, Quadtree, Square, Tree};
use crate::rule::Phase;

/// The smallest squares that HashLife keeps: bits for two states, and bytes for more.
pub(super) trait LeafSquare: Square + SquareKey {
    /// The level of the nodes whose quarters are these.
    const LOWEST_NODE_LEVEL: usize = Self::LEVEL + 1;

    type Kernel: Send + Sync;

    /// The square of the given level whose top left cell is (`left`, `top`).
    fn tree<'a>(pattern: &'a Pattern, left: &BigInt, top: &BigInt, level: usize) -> Cow<'a, Tree<Self>>;

    fn pattern(tree: Tree<Self>, left: BigInt, top: BigInt) -> Pattern;

    fn simd_level(kernel: &Self::Kernel) -> Level;

    /// Fills in the batch's futures, starting from a generation of this phase.
    fn run(kernel: &Self::Kernel, phase: Phase, batch: LeafBatch<Self>);
}

/// Some of the lowest nodes, and room for their futures.
pub(super) struct LeafBatch<'a, L: SquareKey> {
    pub nodes: TableView<'a, Quad, Future>,
    pub leaves: TableView<'a, L, ()>,
    pub ids: &'a [Id],
    pub generations: usize,
    pub futures: &'a mut [L],
}

impl<L: SquareKey> LeafBatch<'_, L> {
    /// `future_of` gives the middle of four leaves after the batch's generations.
    #[inline(always)]
    fn fill(self, mut future_of: impl FnMut([&TableEntry<L, ()>; 4]) -> L) {
        let Self { nodes, leaves, ids, futures, .. } = self;
        ids.iter().flat_map(|&id| nodes.item(id).key()).for_each(|leaf| leaves.prefetch_item(leaf));
        for (future, &id) in futures.iter_mut().zip(ids) {
            let (leaf, [nw, ne, sw, se]) = (|id: Id| leaves.item(id), nodes.item(id).key());
            *future = future_of([leaf(nw), leaf(ne), leaf(sw), leaf(se)]);
        }
    }
}

impl LeafSquare for Leaf {
    type Kernel = BitKernel;

    fn tree<'a>(pattern: &'a Pattern, left: &BigInt, top: &BigInt, level: usize) -> Cow<'a, Tree> {
        let is_whole = pattern.corner() == (left, top) && pattern.tree().level() == level;
        if is_whole { Cow::Borrowed(pattern.tree()) } else { Cow::Owned(pattern.window(left, top, level)) }
    }

    fn pattern(tree: Tree, left: BigInt, top: BigInt) -> Pattern {
        Pattern::from_tree(tree, left, top)
    }

    fn simd_level(kernel: &BitKernel) -> Level {
        kernel.level
    }

    fn run(kernel: &BitKernel, phase: Phase, batch: LeafBatch<Self>) {
        kernel.run(LeafJob { batch, phase });
    }
}

struct LeafJob<'a> {
    batch: LeafBatch<'a, Leaf>,
    phase: Phase,
}

impl Job for LeafJob<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, C: Circuit>(self, simd: S, circuits: &[C; 2]) {
        let circuits = self.phase.in_turn(circuits);
        let generations = self.batch.generations;
        self.batch.fill(
            #[inline(always)]
            |leaves| {
                let mut window = window_of(simd, leaves);
                for generation in 0..generations {
                    window = window.step(circuits[generation % 2]);
                }
                centre_of(window)
            },
        )
    }
}

#[inline(always)]
fn window_of<S: Simd>(simd: S, leaves: [&TableEntry<Leaf, ()>; 4]) -> Window<S> {
    let [nw, ne, sw, se] = leaves;
    let [nw, ne, sw, se]: [[u32; 8]; 4] =
        bytemuck::cast([nw.key_with(simd), ne.key_with(simd), sw.key_with(simd), se.key_with(simd)]);
    // A lane of a leaf is two rows. The even lanes hold rows 4j and 4j + 1, and the odd lanes the other two.
    let west = u32x8::load_array(simd, nw).deinterleave(u32x8::load_array(simd, sw));
    let east = u32x8::load_array(simd, ne).deinterleave(u32x8::load_array(simd, se));
    Window([
        west.0 & 0xffff | east.0 << 16,
        west.0 >> 16 | east.0 & 0xffff_0000,
        west.1 & 0xffff | east.1 << 16,
        west.1 >> 16 | east.1 & 0xffff_0000,
    ])
}

#[inline(always)]
fn centre_of<S: Simd>(Window([a, b, c, d]): Window<S>) -> Leaf {
    let (upper, lower) = (a >> 8 & 0xffff | b << 8 & 0xffff_0000, c >> 8 & 0xffff | d << 8 & 0xffff_0000);
    let (north, south) = upper.interleave(lower);
    bytemuck::cast(north.slide::<4>(south).to_array())
}

/// Stepping bytes costs far more than a look-up, so their leaves are small.
impl LeafSquare for Patch<4> {
    type Kernel = ByteKernel;

    fn tree<'a>(pattern: &'a Pattern, left: &BigInt, top: &BigInt, level: usize) -> Cow<'a, Tree<Self>> {
        Cow::Owned(pattern.patches(left, top, level))
    }

    fn pattern(tree: Tree<Self>, left: BigInt, top: BigInt) -> Pattern {
        Pattern::from_patches(&tree, &left, &top)
    }

    fn simd_level(kernel: &ByteKernel) -> Level {
        kernel.level
    }

    fn run(kernel: &ByteKernel, phase: Phase, batch: LeafBatch<Self>) {
        let (generations, mut squares, mut stepper) = (batch.generations, [[0; 8 * 8 + SLACK]; 2], kernel.stepper());
        batch.fill(|items| {
            let patches = items.map(TableEntry::key);
            for (at, states) in squares[0].as_chunks_mut().0[..16].iter_mut().enumerate() {
                *states = patches[at / 8 * 2 + at % 2].0[at / 2 % 4];
            }
            let states = stepper.run_square(&mut squares, generations, phase, |_| {});
            Self::from_fn(|x, y| states[8 * (y + 2) + x + 2])
        });
    }
}
