//! Remembering what windows become, under rules whose circuits cost several times as much as a look-up.
//!
//! Tiles sleep only at periods that divide two visits. The ash of most rules has other periods too, and spaceships of its
//! own. Their windows keep coming back, so each is stepped twice and from then on looked up.
//!
//! A look-up by hash is a long chain of cache misses, which can only begin once the window is gathered. But a tile's
//! windows mostly come in the same order as before, so the first thing tried is the one that followed its last.

use std::collections::hash_map::Entry;
use std::hash::BuildHasher;

use fearless_simd::{prelude::*, u32x8};
use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::tile::{TileCells, TileId};
use crate::kernel::window::Window;
use crate::memory::{self, BigVec};

/// While few windows come back, only one tile in so many is looked up, to notice when that changes.
const SAMPLE: TileId = 16;
/// The look-ups over which the share of hits is measured.
const LOOKUPS_MEASURED: u32 = 512;
/// So many hashes are kept for each window that there is room for.
const HASHES_A_WINDOW: usize = 4;
/// The memory for each window that there is room for, with its share of the hashes.
pub(super) const WINDOW_BYTES: usize = 2 * size_of::<TileCells>() + 16 * HASHES_A_WINDOW;

const NOWHERE: u32 = u32::MAX;

/// What one thread remembers, for one length of visit and one phase of the rule.
pub(super) struct WindowMemo {
    /// For the hash of each window that has been met, its place in `windows`, which is [`NOWHERE`] until it is met again.
    places: HashMap<u32, u32>,
    /// Each window and what it becomes. They come back in about this order, which suits the cache.
    windows: BigVec<[TileCells; 2]>,
    /// For each of those, the place of the window that last came after it. For each tile, that of its latest window.
    successors: Vec<u32>,
    latest: Vec<u32>,
    is_sampling: bool,
    lookups: u32,
    hits: u32,
}

pub(super) enum Recalled<'a> {
    Known(&'a TileCells),
    /// What the window becomes should be written here.
    Wanted(&'a mut TileCells),
    Unknown,
}

impl Default for WindowMemo {
    fn default() -> Self {
        Self {
            places: HashMap::default(),
            windows: memory::empty(),
            successors: Vec::new(),
            latest: Vec::new(),
            is_sampling: true,
            lookups: 0,
            hits: 0,
        }
    }
}

impl WindowMemo {
    /// Gets ready for a visit. Everything is forgotten once there is more than `room` for so many windows allows.
    pub fn prepare(&mut self, tiles: usize, room: usize) {
        if self.windows.len() > room || self.places.len() > HASHES_A_WINDOW * room {
            self.places.clear();
            self.windows.clear();
            self.successors.clear();
        }
        // Before any look-up it is not known whether the circuit is costly enough for there to be any.
        self.latest.resize(if self.places.is_empty() { 0 } else { tiles }, NOWHERE);
        if self.lookups >= LOOKUPS_MEASURED {
            // A look-up costs about a fifth of a step.
            (self.is_sampling, self.lookups, self.hits) = (5 * self.hits < self.lookups, 0, 0);
        }
    }

    #[inline(always)]
    pub fn recall<S: Simd>(&mut self, simd: S, tile: TileId, window: Window<S>) -> Recalled<'_> {
        if self.is_sampling && !tile.is_multiple_of(SAMPLE) {
            return Recalled::Unknown;
        }
        self.lookups += 1;
        let latest = self.latest.get(tile as usize).map_or(NOWHERE, |&place| place) as usize;
        let mut place = self.successors.get(latest).map_or(NOWHERE, |&place| place);
        let mut is_known = self.holds(simd, place, window);
        if !is_known {
            match self.places.entry(hash_of(simd, window)) {
                Entry::Vacant(entry) => {
                    entry.insert(NOWHERE);
                    return Recalled::Unknown;
                }
                Entry::Occupied(mut entry) if *entry.get() == NOWHERE => {
                    place = self.windows.len() as u32;
                    entry.insert(place);
                    self.windows.push([TileCells::of(window); 2]);
                    self.successors.push(NOWHERE);
                }
                Entry::Occupied(entry) => {
                    (place, is_known) = (*entry.get(), true);
                    if !self.holds(simd, place, window) {
                        return Recalled::Unknown;
                    }
                }
            }
            self.successors.get_mut(latest).into_iter().for_each(|successor| *successor = place);
        }
        self.latest.get_mut(tile as usize).into_iter().for_each(|latest| *latest = place);
        self.hits += 1;
        let [_, after] = &mut self.windows[place as usize];
        if is_known { Recalled::Known(after) } else { Recalled::Wanted(after) }
    }

    #[inline(always)]
    fn holds<S: Simd>(&self, simd: S, place: u32, Window([a, b, c, d]): Window<S>) -> bool {
        let Some([before, _]) = self.windows.get(place as usize) else { return false };
        let Window([w, x, y, z]) = before.window(simd);
        (a ^ w | b ^ x | c ^ y | d ^ z).simd_eq(0).all_true()
    }
}

#[inline(always)]
fn hash_of<S: Simd>(simd: S, window: Window<S>) -> u32 {
    let mut sum = u32x8::splat(simd, 0);
    for (rows, odd) in window.0.into_iter().zip([0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d, 0x27d4_eb2f]) {
        let mixed = (rows ^ rows >> 16) * odd;
        sum += mixed ^ mixed >> 15;
    }
    let [low, high]: [u128; 2] = bytemuck::cast(sum.to_array());
    FixedState::default().hash_one((low, high)) as u32
}
