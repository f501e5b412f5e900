//! Reading a board together with what its edges show beyond them.

use crate::Topology;
use crate::bitmap::{Bitmap, add_bits_at, bits_at};
use crate::geometry::Joins;
use crate::memory::prefetch;

pub(super) struct BoardWithEdges<'a> {
    pub board: &'a Bitmap,
    topology: Topology,
    /// Whether the left and right edges, and the top and bottom ones, are dead.
    pub dead_edges: [bool; 2],
}

impl<'a> BoardWithEdges<'a> {
    /// Along an infinite direction the board is taken to have a margin that no cell will cross.
    pub fn new(board: &'a Bitmap, topology: Topology) -> Self {
        let dead_edges = [topology.width, topology.height].map(|side| side.is_none() || topology.joins == Joins::None);
        Self { board, topology, dead_edges }
    }

    /// Whether the edges are dead or joined straight. If not, what lies beyond them is known for one cell only.
    pub fn has_plain_edges(&self) -> bool {
        self.topology.has_plain_edges()
    }

    /// Starts fetching so many bytes of row `y`. The processor does not foresee the need, as a piece's rows are short and far apart.
    #[inline(always)]
    pub fn prefetch(&self, first: i64, y: i64, bytes: usize) {
        let start = y.wrapping_mul(self.board.stride() as i64).wrapping_add(first) as usize;
        (0..=bytes / 64).for_each(|line| prefetch(self.board.words(), start.wrapping_add(8 * line)));
    }

    /// Fills `words` with row `y` from word `first` on, which is at least -1.
    #[inline(always)]
    pub fn read(&self, first: i64, y: i64, words: &mut [u64]) {
        let (width, height) = (self.board.width() as i64, self.board.height() as i64);
        let row = match y {
            _ if (0..height).contains(&y) => self.board.row(y as usize),
            _ if self.dead_edges[1] || !self.has_plain_edges() => &[],
            _ => self.board.row(y.rem_euclid(height) as usize),
        };
        let (before, rest) = words.split_at_mut(usize::from(first < 0));
        let inside = row.get(first.max(0) as usize..).unwrap_or_default();
        let (copied, after) = rest.split_at_mut(inside.len().min(rest.len()));
        copied.copy_from_slice(&inside[..copied.len()]);
        if !self.has_plain_edges() {
            before.iter_mut().chain(after).for_each(|word| *word = 0);
            self.add_touching_cells(first, y, words);
        } else if !self.dead_edges[0] && first != 0 {
            // Only a wide board is cut into pieces side by side, so one word from the far edge is the whole halo.
            before.fill(bits_at(row, width - 64));
            after.fill(0);
            let room = 64 * (first + words.len() as i64) - width;
            if room > 0 {
                add_bits_at(words, width - 64 * first, bits_at(row, 0) & u64::MAX >> (64 - room.min(64)));
            }
        }
    }

    /// Adds the cells of row `y` that touch the board from outside.
    fn add_touching_cells(&self, first: i64, y: i64, words: &mut [u64]) {
        let (width, height) = (self.board.width() as i64, self.board.height() as i64);
        let columns = 64 * first..64 * (first + words.len() as i64);
        let mut add = |x: i64| {
            let alive = self.topology.source(x, y).is_some_and(|(x, y)| self.board.get(x as usize, y as usize));
            add_bits_at(words, x - columns.start, alive.into());
        };
        if y == -1 || y == height {
            (columns.start.max(-1)..columns.end.min(width + 1)).for_each(add);
        } else if (0..height).contains(&y) {
            [-1, width].into_iter().filter(|x| columns.contains(x)).for_each(&mut add);
        }
    }
}
