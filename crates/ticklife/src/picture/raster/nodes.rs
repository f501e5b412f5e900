//! Pixels as large as a tree's nodes.

use num_bigint::BigInt;

use super::{Cut, Window, scaled, shade};
use crate::pattern::{Id, Leaf, Quadtree, Tree};

/// A rectangle of the nodes of one level.
pub(super) struct Grid {
    ids: Vec<Id>,
    /// Where the rectangle starts in `ids`, which may hold a row and a column more on each side.
    start: usize,
    stride: usize,
    columns: usize,
}

impl Grid {
    /// The first node is at column `x` and row `y`, both counted in such nodes.
    pub fn new(tree: &Tree, level: usize, x: &BigInt, y: &BigInt, columns: usize, rows: usize) -> Self {
        if columns <= 2 && rows <= 2 {
            let ids = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| tree.node_at(level, &(x + dx), &(y + dy)));
            return Self { ids: ids.into(), start: 0, stride: 2, columns };
        }
        let (dx, dy) = (usize::from(x.bit(0)), usize::from(y.bit(0)));
        let (across, down) = ((dx + columns).div_ceil(2), (dy + rows).div_ceil(2));
        let parents = Self::new(tree, level + 1, &(x >> 1), &(y >> 1), across, down);
        let stride = 2 * across;
        let mut ids = vec![0; stride * 2 * down];
        for (y, pair) in ids.chunks_exact_mut(2 * stride).enumerate() {
            let (north, south) = pair.split_at_mut(stride);
            for (x, &parent) in parents.row(y).iter().enumerate().filter(|parent| *parent.1 != 0) {
                [north[2 * x], north[2 * x + 1], south[2 * x], south[2 * x + 1]] = tree.quarters(level + 1, parent);
            }
        }
        Self { ids, start: dy * stride + dx, stride, columns }
    }

    pub fn row(&self, y: usize) -> &[Id] {
        &self.ids[self.start + y * self.stride..][..self.columns]
    }
}

/// For each node the size of a pixel, what it adds to the density of the four pixels that it straddles.
pub(super) struct Parts(Vec<[f32; 4]>);

impl Parts {
    pub fn new(tree: &Tree, cut: &Cut) -> Self {
        let [x, y] = [&cut.x, &cut.y].map(|at| at.iter_u32_digits().next().unwrap_or(0) as usize % Leaf::SIDE);
        let masks: [[u64; 4]; 4] = std::array::from_fn(|part| {
            let columns = if part % 2 == 0 { !(u16::MAX << x) } else { u16::MAX << x };
            bytemuck::cast(Leaf::from_rows(|row| if (row >= y) == (part / 2 == 1) { columns } else { 0 }))
        });
        let of_leaf = |leaf: &Leaf| {
            let words: [u64; 4] = bytemuck::cast(*leaf);
            let count = |mask: [u64; 4]| (0..4).map(|word| (words[word] & mask[word]).count_ones()).sum::<u32>();
            masks.map(|mask| count(mask) as f32 / (Leaf::SIDE * Leaf::SIDE) as f32)
        };
        let mut parts = Vec::from_iter(tree.leaves().iter().map(of_leaf));
        for level in Leaf::LEVEL + 1..=cut.level {
            let (x, y) = (usize::from(cut.x.bit(level as u64 - 1)), usize::from(cut.y.bit(level as u64 - 1)));
            // A half that the cut does not cross lies wholly on its own side.
            let side = |crossed: usize, half: usize, side: usize| if half == crossed { side } else { half };
            let targets: [[usize; 4]; 4] = std::array::from_fn(|quarter| {
                std::array::from_fn(|part| 2 * side(y, quarter / 2, part / 2) + side(x, quarter % 2, part % 2))
            });
            let of_branch = |id: usize| {
                let mut sums = [0.0; 4];
                for (quarter, targets) in tree.quarters(level, id as Id).into_iter().zip(targets) {
                    parts[quarter as usize].iter().zip(targets).for_each(|(part, target)| sums[target] += part);
                }
                sums.map(|sum| scaled(sum, 0.25))
            };
            let nodes = if level <= tree.level() { tree.branches(level).len() } else { tree.root() as usize + 1 };
            parts = (0..nodes).map(of_branch).collect();
        }
        Self(parts)
    }

    pub fn draw<'a>(&self, tree: &Tree, window: &Window, lines: impl Iterator<Item = &'a mut [u8]>) {
        let Window { left, top, level, columns, rows } = window;
        let grid = Grid::new(tree, *level, &(left >> level), &(top >> level), columns + 1, rows + 1);
        let part = |id: Id, part: usize| self.0[id as usize][part];
        for (y, line) in lines.enumerate() {
            for ((pixel, north), south) in line.iter_mut().zip(grid.row(y).windows(2)).zip(grid.row(y + 1).windows(2)) {
                if north[0] | north[1] | south[0] | south[1] != 0 {
                    *pixel = shade(part(north[0], 3) + part(north[1], 2) + part(south[0], 1) + part(south[1], 0));
                }
            }
        }
    }
}
