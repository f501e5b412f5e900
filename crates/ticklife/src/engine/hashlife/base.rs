//! The base of the recursion: squares of four leaves are simply run.

use fearless_simd::{dispatch, prelude::*, u32x8};
use num_bigint::BigInt;

use super::node::Key;
use super::worker::Stint;
use crate::Pattern;
use crate::kernel::bytes::{ByteKernel, SLACK};
use crate::kernel::window::Window;
use crate::kernel::{BitKernel, Circuit, Job};
use crate::pattern::{Leaf, Patch, Square, Tree};

/// The smallest squares that HashLife keeps: bits for two states, and bytes for more.
pub(crate) trait Base: Square + Key {
    /// The level of the nodes whose quarters are these.
    const FIRST_TIER: usize = Self::LEVEL + 1;

    type Kernel: Send + Sync;

    /// Calls `read` with a tree of the pattern that starts at its corner, and is at least of this level.
    fn with_tree<R>(pattern: &Pattern, level: usize, read: impl FnOnce(&Tree<Self>) -> R) -> R;

    fn pattern(tree: Tree<Self>, left: BigInt, top: BigInt) -> Pattern;

    fn run(kernel: &Self::Kernel, stint: Stint<Self>);
}

impl Base for Leaf {
    type Kernel = BitKernel;

    fn with_tree<R>(pattern: &Pattern, level: usize, read: impl FnOnce(&Tree) -> R) -> R {
        let (left, top) = pattern.corner();
        if pattern.tree().level() < level { read(&pattern.window(left, top, level)) } else { read(pattern.tree()) }
    }

    fn pattern(tree: Tree, left: BigInt, top: BigInt) -> Pattern {
        Pattern::from_tree(tree, left, top)
    }

    fn run(kernel: &BitKernel, stint: Stint<Self>) {
        kernel.run(stint);
    }
}

impl Job for Stint<'_, Leaf> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, C: Circuit>(self, simd: S, circuits: &[C; 2]) {
        let circuits = [&circuits[usize::from(self.is_odd())], &circuits[usize::from(!self.is_odd())]];
        self.work(
            simd,
            #[inline(always)]
            |leaves, generations| {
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
fn window_of<S: Simd>(simd: S, leaves: [&Leaf; 4]) -> Window<S> {
    let leaf = |quarter: usize| bytemuck::cast::<_, [u32; 8]>(*leaves[quarter]);
    let [nw, ne, sw, se] = [leaf(0), leaf(1), leaf(2), leaf(3)];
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
impl Base for Patch<4> {
    type Kernel = ByteKernel;

    fn with_tree<R>(pattern: &Pattern, level: usize, read: impl FnOnce(&Tree<Self>) -> R) -> R {
        let (left, top) = pattern.corner();
        read(&pattern.patches(left, top, pattern.tree().level().max(level)))
    }

    fn pattern(tree: Tree<Self>, left: BigInt, top: BigInt) -> Pattern {
        Pattern::from_patches(&tree, &left, &top)
    }

    fn run(kernel: &ByteKernel, stint: Stint<Self>) {
        let (odd, mut squares) = (stint.is_odd(), [[0; 8 * 8 + SLACK]; 2]);
        let future = |patches: [&Self; 4], generations: usize| {
            (0..64).for_each(|at| squares[0][at] = Self::among(patches, at % 8, at / 8));
            let states = kernel.run_square(&mut squares, generations, odd, |_| {});
            Self::from_fn(|x, y| states[8 * (y + 2) + x + 2])
        };
        dispatch!(kernel.level, simd => stint.work(simd, future))
    }
}
