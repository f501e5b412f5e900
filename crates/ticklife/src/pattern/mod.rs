//! The immutable value that files, engines and users exchange.

mod algebra;
mod builder;
mod editing;
mod hash;
mod leaf;
mod patch;
mod quadtree;
mod random;
mod soup;
mod states;
mod strips;
mod tree;

use std::fmt;
use std::sync::{Arc, OnceLock, Weak};

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use crate::bitmap::{self, Bitmap, set_bits};
use crate::stop_check::{SampledCheck, StopCheck};
use crate::{Bounds, Error, memory};
pub(crate) use builder::Builder;
pub(crate) use leaf::{Leaf, Square};
pub(crate) use patch::Patch;
pub(crate) use quadtree::{Id, Quad, Quadtree};
pub(crate) use random::splitmix64;
pub(crate) use soup::RowPiece;
pub use soup::SoupSymmetry;
pub(crate) use states::{layers_for, layers_of};
pub(crate) use strips::{LiveRow, LiveRows, Strips, Word};
pub(crate) use tree::Tree;

/// Live cells at their places on the plane. A cell is live in any state but 0.
///
/// A pattern never changes, so cloning one is cheap. Repeated parts are stored once: a regular pattern of 10^11
/// cells takes a few megabytes, and none of the operations here expands it.
///
/// ```
/// use ticklife::{Pattern, Symmetry};
///
/// let blinker = Pattern::from_cells([(-1, 0), (0, 0), (1, 0)]);
/// let cross = blinker.union(&blinker.transform(Symmetry::RotateClockwise));
/// assert_eq!(cross.population(), 5u8.into());
/// assert_eq!(cross.translate(10, 0).get(10, -1), 1);
/// ```
#[derive(Clone)]
pub struct Pattern {
    /// Where the top left corner of `cells` is.
    left: BigInt,
    top: BigInt,
    cells: Arc<Cells>,
    /// `None` where every live cell has state 1.
    states: Option<Arc<states::States>>,
}

/// A quadtree, or a bitmap that is hashed into one only when an operation needs that. A dense board can thus be
/// made, run, counted and written without ever being hashed.
#[derive(Default)]
struct Cells {
    bitmap: Option<Arc<Bitmap>>,
    tree: OnceLock<Tree>,
    bounds: OnceLock<Option<Bounds>>,
}

impl Cells {
    fn tree(&self) -> &Tree {
        cached(&self.tree, || Tree::from_leaves(self.placed_leaves()))
    }

    /// The bitmap's live leaves, each with its column and row.
    fn placed_leaves(&self) -> impl Iterator<Item = (u64, u64, Leaf)> {
        self.bitmap.iter().flat_map(|bitmap| {
            (0..bitmap.height().div_ceil(Leaf::SIDE)).flat_map(|row| {
                live_leaves(bitmap, row * Leaf::SIDE).map(move |(column, leaf)| (column as u64, row as u64, leaf))
            })
        })
    }
}

impl Pattern {
    /// The pattern in which just these cells, each given as (x, y), are alive.
    pub fn from_cells(cells: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let mut builder = Builder::default();
        cells.into_iter().for_each(|(x, y)| builder.add_run(x, y, 1));
        builder.finish()
    }

    pub(crate) fn from_tree(tree: Tree, left: impl Into<BigInt>, top: impl Into<BigInt>) -> Self {
        let cells = Arc::new(Cells { tree: tree.into(), ..Cells::default() });
        Self { left: left.into(), top: top.into(), cells, states: None }
    }

    pub(crate) fn from_bitmap(bitmap: impl Into<Arc<Bitmap>>, left: impl Into<BigInt>, top: impl Into<BigInt>) -> Self {
        let cells = Arc::new(Cells { bitmap: Some(bitmap.into()), ..Cells::default() });
        Self { left: left.into(), top: top.into(), cells, states: None }
    }

    /// The state of the cell at (`x`, `y`): 0 if it is dead, and under a two-state rule 1 if it is alive.
    pub fn get(&self, x: i64, y: i64) -> u8 {
        let bit = |layer: usize| self.layer(layer).get(x, y) << (layer - 1);
        u8::from(self.is_live(x, y)) + (1..self.layer_count()).map(bit).sum::<u8>()
    }

    fn is_live(&self, x: i64, y: i64) -> bool {
        let (x, y) = (x - &self.left, y - &self.top);
        if let Some(bitmap) = &self.cells.bitmap {
            let within = |at: &BigInt, side: usize| at.to_usize().filter(|&at| at < side);
            let place = within(&x, bitmap.width()).zip(within(&y, bitmap.height()));
            return place.is_some_and(|(x, y)| bitmap.get(x, y));
        }
        let tree = self.tree();
        let leaf = tree.leaf(tree.node_at(Leaf::LEVEL, &(&x >> Leaf::LEVEL), &(&y >> Leaf::LEVEL)));
        leaf.0[wrapped(&y) as usize % Leaf::SIDE] >> (wrapped(&x) as usize % Leaf::SIDE) & 1 == 1
    }

    /// The number of live cells.
    pub fn population(&self) -> BigUint {
        match &self.cells.bitmap {
            Some(bitmap) => bitmap.population().into(),
            None => self.tree().sum(Leaf::population),
        }
    }

    /// Whether no cell is alive.
    pub fn is_empty(&self) -> bool {
        self.own_bounds().is_none()
    }

    /// The smallest rectangle that holds the live cells, or `None` if there are none.
    pub fn bounds(&self) -> Option<Bounds> {
        Some(self.own_bounds()?.translate(&self.left, &self.top))
    }

    fn own_bounds(&self) -> Option<&Bounds> {
        let find = || match &self.cells.bitmap {
            Some(bitmap) => bitmap.bounds().map(|[left, top, right, bottom]| Bounds::new(left, top, right, bottom)),
            None => self.tree().live_bounds(),
        };
        cached(&self.cells.bounds, find).as_ref()
    }

    /// The x, y and state of each live cell, in reading order.
    ///
    /// Fails if a cell lies beyond the reach of `i64`; [`translate`](Self::translate) or [`crop`](Self::crop) the
    /// pattern first.
    pub fn cells(&self) -> Result<impl Iterator<Item = (i64, i64, u8)> + use<>, Error> {
        let places = |layer: Self| Ok(layer.live_rows()?.flat_map(LiveRow::into_cells).peekable());
        let mut bits = self.layers().map(places).collect::<Result<Vec<_>, Error>>()?;
        Ok(bits.remove(0).map(move |place| {
            let is_set = bits.iter_mut().rev().map(|places| places.next_if_eq(&place).is_some());
            (place.0, place.1, 1 + is_set.fold(0, |higher, bit| 2 * higher + u8::from(bit)))
        }))
    }

    /// The x and y of each live cell in reading order, and `with_states` its state, as one flat list.
    ///
    /// Fails as [`cells`](Self::cells) does, or if the list would not fit in memory.
    pub fn to_coordinates(&self, with_states: bool) -> Result<Vec<i64>, Error> {
        let length = (self.population() * (2 + u8::from(with_states))).to_u128().unwrap_or(u128::MAX);
        memory::check_default(length.saturating_mul(8))?;
        let mut numbers = Vec::with_capacity(length as usize);
        memory::prefer_huge_pages(&numbers);
        if with_states {
            self.cells()?.for_each(|(x, y, state)| numbers.extend([x, y, state.into()]));
        } else {
            self.live_rows()?.flat_map(LiveRow::into_cells).for_each(|(x, y)| numbers.extend([x, y]));
        }
        Ok(numbers)
    }

    /// The rows that have live cells, from the top down.
    pub(crate) fn live_rows(&self) -> Result<LiveRows, Error> {
        self.strips().map(LiveRows::new)
    }

    /// The live cells as leaves, in reading order. The time and memory follow [`Self::leaf_count`].
    pub(crate) fn strips(&self) -> Result<Strips, Error> {
        let reach = Bounds::new(i64::MIN, i64::MIN, i64::MAX, i64::MAX);
        if self.bounds().is_some_and(|bounds| !reach.contains(&bounds)) {
            return Err(Error::TooFar);
        }
        Ok(Strips::new(self.cells.clone(), wrapped(&self.left), wrapped(&self.top)))
    }

    /// How many leaves have live cells, counting each occurrence, or `u64::MAX` if there are more.
    pub(crate) fn leaf_count(&self) -> u64 {
        match &self.cells.bitmap {
            Some(bitmap) => {
                (0..bitmap.height()).step_by(Leaf::SIDE).map(|top| live_leaves(bitmap, top).count() as u64).sum()
            }
            None => self.tree().sum(|leaf| u32::from(*leaf != Leaf::EMPTY)).to_u64().unwrap_or(u64::MAX),
        }
    }

    /// How many different leaves there are, if that is known without hashing a bitmap.
    pub(crate) fn distinct_leaves(&self) -> Option<usize> {
        self.cells.tree.get().map(|tree| tree.leaves().len() - 1)
    }

    /// The rectangle of this size whose top left cell is (`left`, `top`). It must hold every live cell.
    pub(crate) fn to_bitmap(&self, left: &BigInt, top: &BigInt, width: usize, height: usize) -> Arc<Bitmap> {
        if let Some(own) = &self.cells.bitmap
            && (&self.left, &self.top, own.width(), own.height()) == (left, top, width, height)
        {
            return own.clone();
        }
        let mut bitmap = Bitmap::new(width, height);
        let (dx, dy) = (wrapped(&(&self.left - left)), wrapped(&(&self.top - top)));
        if let Some(own) = &self.cells.bitmap {
            for (y, own_y) in
                (0..height).map(|y| (y, (y as i64).wrapping_sub(dy) as usize)).filter(|row| row.1 < own.height())
            {
                let row = own.row(own_y);
                bitmap
                    .row_mut(y)
                    .iter_mut()
                    .zip(0i64..)
                    .for_each(|(word, x)| *word = bitmap::bits_at(row, (64 * x).wrapping_sub(dx)));
            }
            return bitmap.into();
        }
        self.for_each_row(left, top, |x, y, bits| bitmap::add_bits_at(bitmap.row_mut(y), x, bits));
        bitmap.into()
    }

    /// Calls `take` with the x, y and bits of each piece of a row that has live cells, counting from (`left`, `top`).
    pub(crate) fn for_each_row(&self, left: &BigInt, top: &BigInt, mut take: impl FnMut(i64, usize, u64)) {
        for strip in Strips::new(self.cells.clone(), wrapped(&(&self.left - left)), wrapped(&(&self.top - top))) {
            for (x, leaf) in &strip.leaves {
                for row in set_bits(leaf.live_rows().into()) {
                    take(*x, (strip.top + row as i64) as usize, leaf.0[row].into());
                }
            }
        }
    }

    pub(crate) fn tree(&self) -> &Tree {
        self.cells.tree()
    }

    /// The cells, if they are held as a bitmap.
    pub(crate) fn bitmap(&self) -> Option<&Bitmap> {
        self.cells.bitmap.as_deref()
    }

    /// Points to the same place for a pattern's clones and translations, without keeping the cells in memory.
    pub(crate) fn storage(&self) -> Weak<dyn Send + Sync> {
        Arc::<Cells>::downgrade(&self.cells)
    }

    /// Where the top left cell of [`Self::tree`] and of [`Self::bitmap`] is.
    pub(crate) fn corner(&self) -> (&BigInt, &BigInt) {
        (&self.left, &self.top)
    }

    /// The square of the given level whose top left cell is (`left`, `top`).
    pub(crate) fn window(&self, left: &BigInt, top: &BigInt, level: usize) -> Tree {
        self.tree().window(&(left - &self.left), &(top - &self.top), level)
    }

    /// Hashes any bitmap now, so that [`Self::bytes`] does not grow later.
    pub(crate) fn settle(&self) {
        self.layers().for_each(|layer| _ = layer.tree());
    }

    /// The same as [`Self::settle`], unless that would pass the `limit` on memory or is stopped.
    pub(crate) fn settle_within(&self, limit: usize, stop_check: &StopCheck) -> Result<(), Error> {
        for layer in self.layers().filter(|layer| layer.distinct_leaves().is_none()) {
            memory::check(self.bytes() as u128 + u128::from(layer.leaf_count()) * Tree::BUILDING_BYTES, limit)?;
            let mut check = SampledCheck::new(*stop_check);
            let tree = Tree::from_leaves(layer.cells.placed_leaves().take_while(|_| check.goes_on()));
            check.outcome.map(|()| drop(layer.cells.tree.set(tree)))?;
        }
        Ok(())
    }

    /// The memory that the cells take, in bytes.
    pub fn bytes(&self) -> usize {
        let bitmap = self.cells.bitmap.as_ref().map_or(0, |bitmap| size_of_val(bitmap.words()));
        let states: usize = (1..self.layer_count()).map(|layer| self.layer(layer).bytes()).sum();
        size_of::<Self>() + size_of::<Cells>() + bitmap + self.cells.tree.get().map_or(0, Tree::bytes) + states
    }
}

/// The pattern with no live cells.
impl Default for Pattern {
    fn default() -> Self {
        Self::from_cells([])
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_CELLS: usize = 200;
        let population = self.population();
        match (population <= MOST_CELLS.into()).then(|| self.cells()) {
            Some(Ok(cells)) if self.highest_state() > 1 => f.debug_set().entries(cells).finish(),
            Some(Ok(cells)) => f.debug_set().entries(cells.map(|(x, y, _)| (x, y))).finish(),
            _ => f.debug_struct("Pattern").field("population", &population).field("bounds", &self.bounds()).finish(),
        }
    }
}

/// The leaves with live cells in the sixteen rows of a bitmap from `top`, each with its column, counted in leaves.
fn live_leaves(bitmap: &Bitmap, top: usize) -> impl Iterator<Item = (usize, Leaf)> {
    let words = move |column: usize| -> [u64; Leaf::SIDE] {
        std::array::from_fn(|row| bitmap.words().get((top + row) * bitmap.stride() + column).copied().unwrap_or(0))
    };
    (0..bitmap.stride()).flat_map(move |column| {
        let words = words(column);
        let any = words.iter().fold(0, |any, word| any | word);
        (0..4)
            .filter(move |part| (any >> (16 * part)) as u16 != 0)
            .map(move |part| (4 * column + part, Leaf::from_rows(|row| (words[row] >> (16 * part)) as u16)))
    })
}

/// What `cell` holds, or else what `find` gives. Unlike `get_or_init`, this holds no lock while it works: a process
/// that is forked meanwhile would inherit the lock, and no thread to release it.
fn cached<T>(cell: &OnceLock<T>, find: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let found = find();
        cell.get_or_init(|| found)
    })
}

/// A number modulo 2^64.
fn wrapped(number: &BigInt) -> i64 {
    let low = number.iter_u64_digits().next().unwrap_or(0) as i64;
    if number.sign() == num_bigint::Sign::Minus { low.wrapping_neg() } else { low }
}
