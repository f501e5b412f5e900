//! The end of the recursion. A node whose quarters are leaves gets its future by being run, cell by cell.

use std::borrow::Cow;

use fearless_simd::{Level, prelude::*, u8x32, u32x8, u64x4};
use num_bigint::BigInt;

use super::node::{Future, SquareKey};
use super::table::{TableEntry, TableView};
use crate::Pattern;
use crate::bitmap::{pack, unpack};
use crate::kernel::bytes::{ByteKernel, SLACK};
use crate::kernel::window::Window;
use crate::kernel::{BitKernel, Circuit, Job};
use crate::pattern::{Id, Leaf, Patch, Quad, Quadtree, Square, Tree};
use crate::rule::{Phase, SlicedStates, VonNeumann};
use crate::simd::dispatch;

/// The smallest squares that HashLife keeps: bits for two states, and bytes for more.
pub(super) trait LeafSquare: Square + SquareKey {
    /// The level of the nodes whose quarters are these.
    const LOWEST_NODE_LEVEL: usize = Self::LEVEL + 1;

    type Kernel: Send + Sync;

    /// The square of the given level whose top left cell is (`left`, `top`).
    fn tree<'a>(pattern: &'a Pattern, left: &BigInt, top: &BigInt, level: usize, go_on: GoOn) -> Cow<'a, Tree<Self>>;

    /// Roughly the most memory that making that tree takes.
    fn bytes_for_tree(pattern: &Pattern) -> u128;

    fn pattern(tree: Tree<Self>, left: BigInt, top: BigInt) -> Pattern;

    fn simd_level(kernel: &Self::Kernel) -> Level;

    /// Fills in the batch's futures, starting from a generation of this phase.
    fn run(kernel: &Self::Kernel, phase: Phase, batch: LeafBatch<Self>);
}

/// Says whether to go on. Once it has said no, the tree that is being made is incomplete.
type GoOn<'a> = &'a mut dyn FnMut() -> bool;

/// Some of the lowest nodes, and room for their futures.
pub(super) struct LeafBatch<'a, L: SquareKey> {
    pub nodes: TableView<'a, Quad, Future>,
    pub leaves: TableView<'a, L, ()>,
    pub ids: &'a [Id],
    pub generations: usize,
    pub futures: &'a mut [L],
}

impl<L: SquareKey> LeafBatch<'_, L> {
    #[inline(always)]
    fn prefetch(&self) {
        self.ids.iter().flat_map(|&id| self.nodes.item(id).key()).for_each(|leaf| self.leaves.prefetch_item(leaf));
    }

    /// The four leaves of the node that has this place in the batch.
    #[inline(always)]
    fn quarters(&self, node: usize) -> [&TableEntry<L, ()>; 4] {
        let (leaves, [nw, ne, sw, se]) = (&self.leaves, self.nodes.item(self.ids[node]).key());
        [leaves.item(nw), leaves.item(ne), leaves.item(sw), leaves.item(se)]
    }

    /// `future_of` gives the middle of four leaves after the batch's generations.
    #[inline(always)]
    fn fill(self, mut future_of: impl FnMut([&TableEntry<L, ()>; 4]) -> L) {
        self.prefetch();
        for node in 0..self.ids.len() {
            self.futures[node] = future_of(self.quarters(node));
        }
    }
}

impl LeafSquare for Leaf {
    type Kernel = BitKernel;

    fn tree<'a>(pattern: &'a Pattern, left: &BigInt, top: &BigInt, level: usize, _: GoOn) -> Cow<'a, Tree> {
        let is_whole = pattern.corner() == (left, top) && pattern.tree().level() == level;
        if is_whole { Cow::Borrowed(pattern.tree()) } else { Cow::Owned(pattern.window(left, top, level)) }
    }

    fn bytes_for_tree(_: &Pattern) -> u128 {
        0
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

    fn tree<'a>(pattern: &'a Pattern, left: &BigInt, top: &BigInt, level: usize, go_on: GoOn) -> Cow<'a, Tree<Self>> {
        Cow::Owned(pattern.patches_while(left, top, level, go_on))
    }

    fn bytes_for_tree(pattern: &Pattern) -> u128 {
        pattern.bytes_for_patches::<4>()
    }

    fn pattern(tree: Tree<Self>, left: BigInt, top: BigInt) -> Pattern {
        Pattern::from_patches(&tree, &left, &top)
    }

    fn simd_level(kernel: &ByteKernel) -> Level {
        kernel.level
    }

    fn run(kernel: &ByteKernel, phase: Phase, batch: LeafBatch<Self>) {
        if let Some(circuit) = kernel.transitions().and_then(|cells| cells.circuit) {
            return dispatch!(kernel.level, simd => run_sliced(simd, circuit, batch));
        }
        let (generations, mut squares, mut stepper) = (batch.generations, [[0; 8 * 8 + SLACK]; 2], kernel.stepper());
        batch.fill(|quarters| {
            join_quarters(quarters, &mut squares[0]);
            let states = stepper.run_square(&mut squares, generations, phase, |_| {});
            Self::from_fn(|x, y| states[8 * (y + 2) + x + 2])
        });
    }
}

/// Writes the 8x8 states of four patches, row by row.
#[inline(always)]
fn join_quarters(quarters: [&TableEntry<Patch<4>, ()>; 4], square: &mut [u8]) {
    let patches = [quarters[0].key(), quarters[1].key(), quarters[2].key(), quarters[3].key()];
    for (at, states) in square.as_chunks_mut().0[..16].iter_mut().enumerate() {
        *states = patches[at / 8 * 2 + at % 2].0[at / 2 % 4];
    }
}

/// Runs four nodes at a time through a circuit over the layers. A layer of a node's 8x8 cells is one lane of a vector.
#[inline(always)]
fn run_sliced<S: Simd>(simd: S, circuit: VonNeumann, batch: LeafBatch<Patch<4>>) {
    batch.prefetch();
    for first in (0..batch.ids.len()).step_by(4) {
        let (nodes, mut layers) = (first..batch.ids.len().min(first + 4), [[0; 4]; 6]);
        for (lane, node) in nodes.clone().enumerate() {
            let mut square = [0; 64];
            join_quarters(batch.quarters(node), &mut square);
            let (upper, lower) = (u8x32::from_slice(simd, &square[..32]), u8x32::from_slice(simd, &square[32..]));
            for (layer, lanes) in layers.iter_mut().enumerate() {
                lanes[lane] = u64::from(pack(upper, layer)) | u64::from(pack(lower, layer)) << 32;
            }
        }
        for _ in 0..batch.generations {
            let mut around = [SlicedStates([u64x4::splat(simd, 0); 6]); 5];
            for (layer, lanes) in layers.iter().enumerate() {
                let own = u64x4::load_array_ref(simd, lanes);
                for (states, cells) in around.iter_mut().zip([own, own >> 1, own << 8, own << 1, own >> 8]) {
                    states.0[layer] = cells;
                }
            }
            for (lanes, next) in layers.iter_mut().zip(circuit.next(around).0) {
                next.store_array(lanes);
            }
        }
        for (lane, node) in nodes.enumerate() {
            let mut middle_rows = u8x32::splat(simd, 0);
            for (layer, lanes) in layers.iter().enumerate() {
                middle_rows += unpack(simd, (lanes[lane] >> 18) as u32, layer);
            }
            let rows: [[[u8; 4]; 2]; 4] = bytemuck::cast(middle_rows.to_array());
            batch.futures[node] = Patch([rows[0][0], rows[1][0], rows[2][0], rows[3][0]]);
        }
    }
}
