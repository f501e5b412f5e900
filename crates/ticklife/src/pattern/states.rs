//! Cells with more than two states.
//!
//! Such a pattern is a stack of two-state ones, its layers. The first holds the live cells, and the others the bits of
//! each live cell's state less one, from the lowest up. Whatever asks only where cells are, such as counting, bounding
//! or shading them, reads the first layer and need not know of the others.

use std::sync::{Arc, OnceLock};

use fearless_simd::Level;
use foldhash::HashMap;
use num_traits::ToPrimitive;

use super::{Builder, Pattern, cached};
use crate::bitmap::{Bitmap, pack_row, set_bits, unpack_row};
use crate::simd::dispatch;
use crate::{Bounds, Error, memory};

/// The layers after the first, placed from the pattern's corner so that moving it leaves them alone.
pub(super) struct States {
    bits: Vec<Pattern>,
    highest: OnceLock<u8>,
}

/// The layers that it takes to hold the states up to this one.
pub(crate) fn layers_for(highest: u8) -> usize {
    9 - highest.saturating_sub(1).leading_zeros() as usize
}

/// The layers in which a cell of this state is alive.
#[inline(always)]
pub(crate) fn layers_of(state: u8) -> impl Iterator<Item = usize> {
    set_bits((2 * u64::from(state)).saturating_sub(1))
}

impl Pattern {
    /// The pattern with these cells, each given as x, y and state. Of two in one place, the later counts.
    ///
    /// ```
    /// let electron = ticklife::Pattern::from_states([(0, 0, 2), (1, 0, 1), (2, 0, 3)]);
    /// assert_eq!((electron.get(2, 0), electron.population()), (3, 3u8.into()));
    /// ```
    pub fn from_states(cells: impl IntoIterator<Item = (i64, i64, u8)>) -> Self {
        Self::from_listed_states(Vec::from_iter(cells).iter().copied())
    }

    /// The same as [`from_states`](Self::from_states), with no copy of a list that can be read twice.
    pub fn from_listed_states(cells: impl Iterator<Item = (i64, i64, u8)> + Clone) -> Self {
        /// Fewer cells than this are quick to hash.
        const FEWEST_IN_A_BITMAP: u128 = 4096;
        let (mut low, mut high, mut highest, mut count) = ((i64::MAX, i64::MAX), (i64::MIN, i64::MIN), 0, 0u128);
        for (x, y, state) in cells.clone() {
            (low, high) = ((low.0.min(x), low.1.min(y)), (high.0.max(x), high.1.max(y)));
            (highest, count) = (highest.max(state), count + 1);
        }
        let [width, height] = [high.0.abs_diff(low.0), high.1.abs_diff(low.1)].map(|span| span.saturating_add(1));
        if count >= FEWEST_IN_A_BITMAP && Bitmap::bytes_for(width, height) <= 32 * count {
            return Self::from_layers((0..layers_for(highest)).map(|layer| {
                let mut bitmap = Bitmap::new(width as usize, height as usize);
                for (x, y, state) in cells.clone() {
                    let is_set = (2 * u32::from(state)).saturating_sub(1) >> layer & 1 == 1;
                    bitmap.set(x.abs_diff(low.0) as usize, y.abs_diff(low.1) as usize, is_set);
                }
                Self::from_bitmap(bitmap, low.0, low.1)
            }));
        } else if cells.clone().all(|cell| cell.2 == 1) {
            return Self::from_cells(cells.map(|(x, y, _)| (x, y)));
        }
        let cells = HashMap::from_iter(cells.map(|(x, y, state)| ((x, y), state)));
        let mut layers = Vec::new();
        layers.resize_with(layers_for(cells.values().copied().max().unwrap_or(0)), Builder::default);
        for ((x, y), state) in cells {
            layers_of(state).for_each(|layer| layers[layer].add_run(x, y, 1));
        }
        Self::from_layers(layers.into_iter().map(Builder::finish))
    }

    /// The pattern whose rows from (0, 0) are `states`, cut into lengths of `width`.
    ///
    /// ```
    /// use ticklife::{Bounds, Pattern};
    ///
    /// let corner = Pattern::from_array(2, &[1, 1, 0, 5]);
    /// assert_eq!(corner.to_array(&Bounds::new(1, 0, 2, 1))?, [1, 0, 5, 0]);
    /// # Ok::<(), ticklife::Error>(())
    /// ```
    pub fn from_array(width: usize, states: &[u8]) -> Self {
        Self::from_array_in_layers(width, states, usize::MAX)
    }

    /// The same, with no more than so many layers.
    pub(crate) fn from_array_in_layers(width: usize, states: &[u8], most: usize) -> Self {
        if width == 0 || states.is_empty() {
            return Self::default();
        }
        let highest = if most == 1 { 1 } else { states.iter().copied().max().unwrap_or(0) };
        Self::from_layers((0..layers_for(highest).min(most)).map(|layer| {
            let mut bitmap = Bitmap::new(width.min(states.len()), states.len().div_ceil(width));
            dispatch!(Level::new(), simd => for (y, row) in states.chunks(width).enumerate() {
                pack_row(simd, row, layer, bitmap.row_mut(y));
            });
            Self::from_bitmap(bitmap, 0, 0)
        }))
    }

    /// The state of every cell of a rectangle, in reading order.
    ///
    /// Fails if that would take more than half of the memory that the process may use.
    pub fn to_array(&self, region: &Bounds) -> Result<Vec<u8>, Error> {
        let area = (region.width() * region.height()).to_u128().unwrap_or(u128::MAX);
        if area == 0 {
            return Ok(Vec::new());
        }
        // A narrow rectangle takes more as words than as bytes.
        let [width, height] = [region.width(), region.height()].map(|side| side.to_u64().unwrap_or(u64::MAX));
        memory::check(area.saturating_add(Bitmap::bytes_for(width, height)), memory::default_limit())?;
        let (width, height) = (width as usize, height as usize);
        let is_inside = self.bounds().is_none_or(|live| region.contains(&live));
        let kept = if is_inside { self.clone() } else { self.crop(region) };
        let mut states = vec![0; width * height];
        for (layer, cells) in kept.layers().enumerate() {
            let bitmap = cells.to_bitmap(&region.left, &region.top, width, height);
            dispatch!(Level::new(), simd => for (y, row) in states.chunks_mut(width).enumerate() {
                unpack_row(simd, bitmap.row(y), 0, layer, row);
            });
        }
        Ok(states)
    }

    /// The highest state that any cell has.
    pub fn highest_state(&self) -> u8 {
        let Some(states) = self.states.as_ref().filter(|_| !self.is_empty()) else { return (!self.is_empty()).into() };
        let find = || {
            let (mut highest, mut candidates) = (1, None::<Self>);
            for (bit, layer) in states.bits.iter().enumerate().rev() {
                let both = candidates.as_ref().map_or_else(|| layer.clone(), |cells| cells.intersection(layer));
                if !both.is_empty() {
                    (highest, candidates) = (highest + (1 << bit), Some(both));
                }
            }
            highest
        };
        *cached(&states.highest, find)
    }

    /// Whether any cell has this state, which is above 1.
    pub(crate) fn has_state(&self, state: u8) -> bool {
        let is_in = |layer: usize| layers_of(state).any(|own| own == layer);
        let narrow = |cells: Self, layer| match is_in(layer) {
            true => cells.intersection(&self.layer(layer)),
            false => cells.difference(&self.layer(layer)),
        };
        layers_for(state) <= self.layer_count() && !(1..self.layer_count()).fold(self.live(), narrow).is_empty()
    }

    /// Stacks two-state patterns. Those after the first may have live cells only where it has.
    pub(crate) fn from_layers(layers: impl IntoIterator<Item = Self>) -> Self {
        let mut layers = layers.into_iter();
        let live = layers.next().unwrap_or_default();
        let bits = Vec::from_iter(layers.map(|layer| layer.translate(-&live.left, -&live.top)));
        Self { states: (!bits.is_empty()).then(|| Arc::new(States { bits, highest: OnceLock::new() })), ..live }
    }

    /// The live cells, all in state 1.
    pub(crate) fn live(&self) -> Self {
        Self { states: None, ..self.clone() }
    }

    /// The last of them may be empty.
    pub(crate) fn layers(&self) -> impl Iterator<Item = Self> {
        (0..self.layer_count()).map(|layer| self.layer(layer))
    }

    pub(crate) fn layer_count(&self) -> usize {
        1 + self.states.as_ref().map_or(0, |states| states.bits.len())
    }

    /// Those beyond the last are empty.
    pub(crate) fn layer(&self, layer: usize) -> Self {
        let Some(bit) = layer.checked_sub(1) else { return self.live() };
        let stored = self.states.as_ref().and_then(|states| states.bits.get(bit));
        stored.map_or_else(Self::default, |bits| bits.translate(self.left.clone(), self.top.clone()))
    }

    /// The live cells that have another state in `old`.
    pub(crate) fn changes_from(&self, old: &Self) -> Self {
        let differing = |layer| {
            let (ours, theirs) = (self.layer(layer), old.layer(layer));
            ours.difference(&theirs).union(&theirs.difference(&ours))
        };
        let recoloured = (1..self.layer_count().max(old.layer_count())).map(differing);
        recoloured.fold(self.difference(old), |changes, cells| changes.union(&self.intersection(&cells)))
    }
}
