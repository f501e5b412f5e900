//! A deduplicated quadtree, stored level by level.
//!
//! Equal squares are stored once, which is how a few megabytes hold 10^11 cells. Each level has its own array, and a
//! node names its quarters by their places in the array below. Every operation is therefore a loop over the levels
//! and none is a recursion, so a tree a million levels deep cannot overflow the stack.

use std::hash::Hash;

use num_bigint::{BigInt, BigUint};

use super::{Id, Leaf, Quad, Quadtree, Square};
use crate::Symmetry;

type IndexSet<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;

/// A square of cells. The root reaches every node, and no node is stored twice.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Tree<L = Leaf> {
    leaves: Vec<L>,
    /// From the level above the leaves up to the root's.
    branches: Vec<Vec<Quad>>,
}

impl<L: Square> Tree<L> {
    /// Builds the square of the given level from a description that can be split into quarters.
    ///
    /// A key stands for a square, and is split only once however often it occurs. Nodes are numbered in the order
    /// in which they are first met, so equal squares give identical trees.
    pub fn unfold<K: Copy + Eq + Hash>(
        level: usize,
        root: K,
        mut split: impl FnMut(usize, K) -> [K; 4],
        leaf: impl FnMut(K) -> L,
    ) -> Self {
        let mut keys = IndexSet::from_iter([root]);
        let mut splits: Vec<Vec<Quad>> = Vec::new();
        for level in (L::LEVEL + 1..=level).rev() {
            let mut below = IndexSet::default();
            splits.push(keys.iter().map(|&key| split(level, key).map(|key| intern(&mut below, key))).collect());
            keys = below;
        }
        let (leaves, mut ids) = deduplicate(keys.into_iter().map(leaf));
        let mut branches = Vec::with_capacity(splits.len());
        for quads in splits.into_iter().rev() {
            let (distinct, above) = deduplicate(quads.iter().map(|quad| quad.map(|key| ids[key as usize])));
            branches.push(distinct);
            ids = above;
        }
        Self { leaves, branches }
    }

    /// The leaves by their ids, the empty one first.
    pub fn leaves(&self) -> &[L] {
        &self.leaves
    }

    /// The nodes of a level above the leaves by their ids, the empty one first.
    pub fn branches(&self, level: usize) -> &[Quad] {
        &self.branches[level - L::LEVEL - 1]
    }
}

impl<L: Square> Quadtree for Tree<L> {
    type Leaf = L;

    fn level(&self) -> usize {
        L::LEVEL + self.branches.len()
    }

    fn root(&self) -> Id {
        Id::from(self.leaves.len() > 1)
    }

    /// Above the root's level the tree is taken to lie in the north-west corner.
    fn quarters(&self, level: usize, id: Id) -> Quad {
        if level > self.level() { [id, 0, 0, 0] } else { self.branches(level)[id as usize] }
    }

    #[inline]
    fn leaf(&self, id: Id) -> L {
        self.leaves[id as usize]
    }
}

impl Tree {
    /// The most memory that it takes to build a tree, for each of its leaves.
    pub const BUILDING_BYTES: u128 = 160;

    /// The tree with these leaves, each at its own column and row, counted in leaves.
    pub fn from_leaves(placed: impl Iterator<Item = (u64, u64, Leaf)>) -> Self {
        let mut leaves = IndexSet::from_iter([Leaf::EMPTY]);
        let mut nodes: Vec<_> = placed
            .filter(|(.., leaf)| *leaf != Leaf::EMPTY)
            .map(|(x, y, leaf)| (x, y, intern(&mut leaves, leaf)))
            .collect();
        let leaves = leaves.into_iter().collect();
        let mut branches = Vec::new();
        while !matches!(nodes[..], [] | [(0, 0, _)]) {
            let parent = |&(x, y, _): &(u64, u64, Id)| (y / 2, x / 2);
            nodes.sort_by_key(parent);
            let mut quads = IndexSet::from_iter([Quad::default()]);
            let join = |siblings: &[(u64, u64, Id)]| {
                let mut quad = Quad::default();
                siblings.iter().for_each(|&(x, y, id)| quad[(y % 2 * 2 + x % 2) as usize] = id);
                (siblings[0].0 / 2, siblings[0].1 / 2, intern(&mut quads, quad))
            };
            nodes = nodes.chunk_by(|a, b| parent(a) == parent(b)).map(join).collect();
            branches.push(quads.into_iter().collect());
        }
        Self { leaves, branches }
    }

    /// A square of the given level whose first `width` columns and `height` rows are alive.
    pub fn rectangle(level: usize, width: &BigUint, height: &BigUint) -> Self {
        /// Where a square lies along one axis.
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        enum Span {
            Inside,
            Across,
            Outside,
        }
        let start = |end: &BigUint| if end.bits() > level as u64 { Span::Inside } else { Span::Across };
        let halves = |span: Span, end: &BigUint, level: usize| match span {
            Span::Across if end.bit(level as u64 - 1) => [Span::Inside, Span::Across],
            Span::Across => [Span::Across, Span::Outside],
            _ => [span; 2],
        };
        let live = |span: Span, end: &BigUint| match span {
            Span::Inside => u16::MAX,
            Span::Across => (1 << within_leaf(end)) - 1,
            Span::Outside => 0,
        };
        Self::unfold(
            level,
            (start(width), start(height)),
            |level, (x, y)| {
                let ([west, east], [north, south]) = (halves(x, width, level), halves(y, height, level));
                [(west, north), (east, north), (west, south), (east, south)]
            },
            |(x, y)| Leaf::from_rows(|row| live(x, width) * (live(y, height) >> row & 1)),
        )
    }

    /// The square of the given level whose top left cell is at (`x`, `y`), which may reach outside this one.
    pub fn window(&self, x: &BigInt, y: &BigInt, level: usize) -> Self {
        // Each square of the window straddles up to four nodes of its own size, and those are its key.
        let (column, row) = (x >> level, y >> level);
        let root = self.four_nodes_at(level, &column, &row);
        let (x, y) = ((x - (column << level)).into_parts().1, (y - (row << level)).into_parts().1);
        let [aligned_x, aligned_y] = [&x, &y].map(|offset| offset.trailing_zeros().unwrap_or(u64::MAX));
        let split = |level: usize, key: Quad| {
            let quarters = key.map(|id| self.quarters(level, id));
            let below = level as u64 - 1;
            let (first_x, first_y) = (usize::from(x.bit(below)), usize::from(y.bit(below)));
            std::array::from_fn(|quarter| {
                std::array::from_fn(|part| {
                    // Leaving out the nodes that an aligned square does not reach keeps equal squares' keys equal.
                    let unreached = (part % 2 == 1 && aligned_x >= below) || (part / 2 == 1 && aligned_y >= below);
                    let (x, y) = (first_x + quarter % 2 + part % 2, first_y + quarter / 2 + part / 2);
                    if unreached { 0 } else { quarters[y / 2 * 2 + x / 2][y % 2 * 2 + x % 2] }
                })
            })
        };
        Self::unfold(level, root, split, |key| {
            Leaf::window(key.map(|id| &self.leaves[id as usize]), within_leaf(&x), within_leaf(&y))
        })
    }

    /// Combines two squares of one level, cell by cell.
    pub fn combine(&self, other: &Self, operator: &dyn Fn(u16, u16) -> u16) -> Self {
        Self::unfold(
            self.level(),
            (self.root(), other.root()),
            |level, (ours, theirs)| {
                let (ours, theirs) = (self.quarters(level, ours), other.quarters(level, theirs));
                std::array::from_fn(|quarter| (ours[quarter], theirs[quarter]))
            },
            |(ours, theirs)| {
                let (ours, theirs) = (self.leaf(ours), other.leaf(theirs));
                Leaf::from_rows(|row| operator(ours.0[row], theirs.0[row]))
            },
        )
    }

    /// The square turned or mirrored in place.
    pub fn transform(&self, symmetry: Symmetry) -> Self {
        let turn = |quad: &Quad| {
            let mut turned = Quad::default();
            for (quarter, &id) in quad.iter().enumerate() {
                let (x, y) = symmetry.within(2, quarter % 2, quarter / 2);
                turned[2 * y + x] = id;
            }
            turned
        };
        Self {
            leaves: self.leaves.iter().map(|leaf| leaf.transform(symmetry)).collect(),
            branches: self.branches.iter().map(|quads| quads.iter().map(turn).collect()).collect(),
        }
    }

    /// The sum of `weight` over every occurrence of a leaf. The empty leaf must weigh nothing.
    pub fn sum(&self, weight: impl Fn(&Leaf) -> u32) -> BigUint {
        // A square of level 31 has 2^62 cells, so machine words are enough up to there.
        let (low, high) = self.branches.split_at(self.branches.len().min(31 - Leaf::LEVEL));
        let small = low.iter().fold(Vec::from_iter(self.leaves.iter().map(weight).map(u64::from)), |sums, quads| {
            quads.iter().map(|quad| quad.iter().map(|&id| sums[id as usize]).sum()).collect()
        });
        let mut large = high.iter().fold(Vec::from_iter(small.into_iter().map(BigUint::from)), |sums, quads| {
            quads.iter().map(|quad| quad.iter().map(|&id| &sums[id as usize]).sum()).collect()
        });
        large.swap_remove(self.root() as usize)
    }

    pub fn bytes(&self) -> usize {
        let branches = self.branches.iter().map(|quads| size_of::<Vec<Quad>>() + size_of_val(&quads[..]));
        size_of_val(&self.leaves[..]) + branches.sum::<usize>()
    }
}

fn within_leaf(offset: &BigUint) -> usize {
    offset.iter_u32_digits().next().unwrap_or(0) as usize % Leaf::SIDE
}

fn intern<T: Eq + Hash>(set: &mut IndexSet<T>, item: T) -> Id {
    set.insert_full(item).0 as Id
}

/// The distinct nodes, with the empty one first, and the id that each of the given ones has among them.
fn deduplicate<T: Default + Eq + Hash>(nodes: impl Iterator<Item = T>) -> (Vec<T>, Vec<Id>) {
    let mut distinct = IndexSet::from_iter([T::default()]);
    let ids = nodes.map(|node| intern(&mut distinct, node)).collect();
    (distinct.into_iter().collect(), ids)
}
