//! The tile engine: only what changes is computed.
//!
//! A tile is 24x24 cells. With a halo of four from its neighbours it fills a [`Window`](crate::kernel::window), so a
//! visit advances it four generations without leaving the registers. Each tile keeps its cells at the last two
//! visits, and a visit overwrites the older. If nothing in a tile's window differs from two visits ago, the visit
//! would write what is there already, and the tile sleeps. That covers still lifes and periods 2, 4 and 8 alike.
//!
//! Threads read one array of cells and write separate parts of the other, so they meet only between visits.

mod axis;
mod cells;
mod escape;
mod map;
mod memo;
mod seams;
mod ships;
mod states;
mod tally;
mod tile;
mod visit;

use std::hash::BuildHasher;
use std::sync::{Mutex, PoisonError};

use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};
use rayon::prelude::*;

use super::{Engine, Setup, Stopped};
use crate::bitmap::set_bits;
use crate::geometry::Joins;
use crate::kernel::Kernel;
use crate::memory::{self, BigVec};
use crate::orbit::ShipCatalogue;
use crate::simd::dispatch;
use crate::stop_check::StopCheck;
use crate::{Bounds, Error, Pattern, Topology};
use axis::TileAxis;
use map::TileMap;
use memo::{WINDOW_BYTES, WindowMemo};
use ships::ShipsByLane;
use tally::{Extent, Tally};
use tile::{HALO, SIDE, TileCells, TileId, TileSet};
use visit::{VisitShare, WakeList};

/// For each block, a tile's cells and links, and its share of the snapshot that must still fit when memory runs out.
const TILE_BYTES: usize = 640;
/// The windows that the threads remember between them, besides four for each tile.
const MEMO_WINDOWS: usize = 1 << 14;

pub(crate) struct Tiles {
    setup: Setup,
    /// Where the first cell of tile (0, 0) is.
    left: BigInt,
    top: BigInt,
    map: TileMap,
    /// The blocks that a tile has: one for each layer, the live cells first, and under a rule's file [one more](states).
    blocks: usize,
    cells: BigVec<TileCells>,
    /// The cells a visit ago.
    before: BigVec<TileCells>,
    /// In order of their words, each word once.
    awake: Vec<TileSet>,
    /// One for each thread.
    wake_list: Vec<WakeList>,
    /// For each thread, one for each generation of the rule's period.
    memos: Vec<[WindowMemo; 2]>,
    /// For `cells` and for `before`, once somebody has asked. A change that is not made by a visit discards them.
    tallies: Mutex<[Option<Tally>; 2]>,
    /// The generations in the visits that `awake` and `before` come from, or 0 before the first.
    visit_length: usize,
    /// Whether `before` holds no real cells yet, so that no tile may fall asleep on the strength of it.
    restless: bool,
    /// The number of tiles at which the empty ones are next freed.
    sweep_at: usize,
    /// The generations so far.
    age: BigUint,
    /// There is one if ships may leave the tiles.
    catalogue: Option<ShipCatalogue>,
    ships: ShipsByLane,
}

impl Tiles {
    pub fn new(pattern: &Pattern, mut setup: Setup, stop_check: &StopCheck) -> Result<Self, Error> {
        let unsupported = |what| Error::Unsupported { engine: "tiles", what };
        let (topology, layers) = (setup.topology, setup.layers);
        setup.rule.unfit_for_squares().map_or(Ok(()), |what| Err(unsupported(what)))?;
        let frame = topology.spanning(&pattern.bounds().unwrap_or_else(|| Bounds::new(0, 0, 0, 0)));
        if frame.width().max(frame.height()).bits() > 61 {
            return Err(unsupported("a pattern that is more than 2^61 cells across"));
        }
        let [columns, rows] =
            [topology.width, topology.height].map(|side| TileAxis::new(side, topology.joins == Joins::Straight));
        let ships_may_leave = topology.is_plane() && setup.rule.tables().is_some() && is_small(&frame);
        // Every window lies an even number of cells from the first.
        setup.phase = setup.phase.moved(&frame.left - HALO, &frame.top - HALO);
        let blocks = layers + usize::from(setup.kernel.steps_cell_by_cell());
        // While they are filled, the tiles need no room for a snapshot, which is half of their bytes.
        let memory = setup.memory;
        setup.memory = memory.min(memory.saturating_sub(pattern.bytes()).saturating_mul(2));
        let mut tiles = Self {
            catalogue: ships_may_leave.then(|| ShipCatalogue::new(&setup.rule)),
            setup,
            age: BigUint::zero(),
            ships: ShipsByLane::default(),
            map: TileMap::new(columns, rows),
            blocks,
            cells: memory::zeroed(2 * blocks),
            before: memory::zeroed(2 * blocks),
            awake: Vec::new(),
            wake_list: Vec::new(),
            memos: Vec::new(),
            tallies: Mutex::default(),
            visit_length: 0,
            restless: false,
            sweep_at: 0,
            left: frame.left,
            top: frame.top,
        };
        for (layer, cells) in pattern.layers().take(layers).enumerate() {
            tiles.write(layer, &cells, |old, new| old | new, stop_check)?;
        }
        tiles.set_memory(memory);
        tiles.plan_sweep();
        Ok(tiles)
    }

    fn tile_at(&mut self, place: (i64, i64)) -> TileId {
        let tile = self.map.tile_at(place);
        for cells in [&mut self.cells, &mut self.before] {
            let length = self.map.links.len() * self.blocks;
            // Doubling would map more than a limit on the address space allows for.
            if length > cells.capacity() {
                cells.reserve_exact(length - cells.len() + (length / 4).max(length.min(4096)));
            }
            cells.resize(length, TileCells::EMPTY);
        }
        tile
    }

    /// Forgets which tiles sleep, since that holds for one length of visit only.
    fn wake_all(&mut self, visit_length: usize, threads: usize) {
        self.awake = self.map.present.iter().zip(0..).map(|(&bits, word)| TileSet { word, bits }).collect();
        self.wake_list.clear();
        self.memos.clear();
        if self.setup.kernel.steps_cell_by_cell() {
            // Empty space never changes, so it will do for the generation before.
            self.cells.chunks_exact_mut(self.blocks).for_each(|blocks| blocks[blocks.len() - 1] = blocks[0]);
        }
        // Against dead cells, a visit of no generations wakes exactly the tiles that live cells can reach.
        self.before.fill(TileCells::EMPTY);
        self.visit(0, threads);
        self.before.fill(TileCells::EMPTY);
        (self.visit_length, self.restless, self.tallies) = (visit_length, true, Mutex::default());
        self.memos.clear();
    }

    /// Makes and wakes the missing tiles that changes have reached.
    fn grow(&mut self) -> Result<(), Error> {
        let wanted =
            self.wake_list.iter().flat_map(|wake_list| &wake_list.wanting).map(|want| want.1.count_ones() as usize);
        let across_seams = self.places_across_seams();
        let wanted = wanted.sum::<usize>() + across_seams.len();
        if wanted == 0 {
            return Ok(());
        }
        let most = (self.setup.memory / (self.blocks * TILE_BYTES)).min(TileId::MAX as usize - 64);
        if self.map.len() + wanted > self.sweep_at.min(most) {
            self.sweep();
            // With next to no room, nearly every visit would sweep.
            if self.map.len() + wanted > most - most / 32 {
                return Err(Error::OutOfMemory);
            }
        }
        let mut blocked = Vec::new();
        for thread in 0..self.wake_list.len() {
            while let Some((tile, directions)) = self.wake_list[thread].wanting.pop() {
                for direction in set_bits(directions.into()) {
                    if let Some(place) = self.map.beside(tile, direction) {
                        self.wake_at(place, &mut blocked);
                    }
                }
            }
        }
        self.wake_list.iter_mut().for_each(|wake_list| wake_list.on_seams.clear());
        across_seams.into_iter().for_each(|place| self.wake_at(place, &mut blocked));
        self.take_back(blocked);
        tidy(&mut self.awake);
        Ok(())
    }

    /// The grid, if its edges are shifted or twisted.
    fn seams(&self) -> Option<Topology> {
        Some(self.setup.topology).filter(|grid| !grid.has_plain_edges())
    }

    /// Where the tiles are that see the latest changes from across such an edge.
    fn places_across_seams(&self) -> Vec<(i64, i64)> {
        let Some(grid) = self.seams() else { return Vec::new() };
        let changed = self.wake_list.iter().flat_map(|wake_list| &wake_list.on_seams);
        let seen = changed.flat_map(|&tile| seams::across(&self.map, grid, tile));
        let mut places = Vec::from_iter(seen.map(|(_, cell)| seams::place_of(cell)));
        places.dedup();
        places
    }

    /// Frees the tiles that are empty and asleep, or hold just a ship.
    fn sweep(&mut self) {
        let mut asleep = self.map.present.clone();
        self.awake.iter().for_each(|group| asleep[group.word as usize] &= !group.bits);
        // From the end, so that the first indices are reused first.
        for (word, bits) in asleep.into_iter().enumerate().rev() {
            for tile in (TileSet { word: word as u32, bits }).tiles() {
                let before = &self.before[tile as usize * self.blocks..][..self.blocks];
                if self.blocks(tile).iter().chain(before).all(|block| *block == TileCells::EMPTY) {
                    self.map.remove(tile);
                }
            }
        }
        if self.catalogue.is_some() && self.setup.phase.generation == 0 {
            self.release_ships();
            tidy(&mut self.awake);
        }
        self.plan_sweep();
    }

    fn plan_sweep(&mut self) {
        self.sweep_at = self.map.len() + self.map.len() / 4 + 64;
    }

    fn blocks(&self, tile: TileId) -> &[TileCells] {
        &self.cells[tile as usize * self.blocks..][..self.blocks]
    }

    fn live_tiles(&self) -> impl Iterator<Item = TileId> {
        self.map.tiles().filter(|&tile| self.blocks(tile)[0] != TileCells::EMPTY)
    }

    /// That of the cells in the tiles, which leaves out the ships.
    fn extent(&self) -> Extent {
        let mut tallies = self.tallies.lock().unwrap_or_else(PoisonError::into_inner);
        let tally = tallies[0].get_or_insert_with(|| Tally::new(&self.map));
        dispatch!(self.setup.kernel.level(), simd => tally.total(simd, &self.map, &self.cells, self.blocks))
    }

    /// A thread gains if a visit gives it this many tiles.
    fn tiles_for_a_thread(&self) -> usize {
        (128 / self.setup.kernel.cell_cost()).max(16)
    }

    fn awake_count(&self) -> usize {
        self.awake.iter().map(|group| group.bits.count_ones() as usize).sum()
    }

    /// Advances every tile that is awake. Returns how many there were.
    fn visit(&mut self, generations: usize, threads: usize) -> usize {
        let count = self.awake_count();
        let threads = threads.min(count / self.tiles_for_a_thread()).max(1);
        self.wake_list.resize_with(self.wake_list.len().max(threads), WakeList::default);
        self.memos.resize_with(self.wake_list.len(), Default::default);
        let memo_room =
            (MEMO_WINDOWS + 4 * self.map.len()).min(self.setup.memory / 8 / WINDOW_BYTES) / self.memos.len();
        let (map, cells, blocks, phase, seams) =
            (&self.map, &self.cells[..], self.blocks, self.setup.phase, self.seams());
        // Equal numbers of tiles, in order of their indices, so that a tile mostly stays with one thread.
        let (mut awake, mut next, mut first, mut dealt) = (&self.awake[..], &mut self.before[..], 0, 0);
        let shares =
            self.wake_list[..threads].iter_mut().zip(&mut self.memos).zip(1..).map(|((wake_list, memos), share)| {
                let memo = &mut memos[phase.generation as usize];
                memo.prepare(map.links.len(), memo_room);
                let fills_share = |group: &TileSet| {
                    dealt += group.bits.count_ones() as usize;
                    dealt * threads >= count * share
                };
                let groups = if share == threads { None } else { awake.iter().position(fills_share) };
                let ours = awake.split_off(..groups.map_or(awake.len(), |last| last + 1)).unwrap_or_default();
                let end = awake.first().map_or(map.links.len(), |group| 64 * group.word as usize);
                let next = next.split_off_mut(..(end - first) * blocks).unwrap_or_default();
                let first = std::mem::replace(&mut first, end);
                VisitShare { map, awake: ours, cells, next, first, generations, phase, seams, wake_list, memo }
            });
        let run = |visit: VisitShare| match &self.setup.kernel {
            Kernel::Bits(kernel) => kernel.run(visit),
            Kernel::Bytes(kernel, plain) => {
                dispatch!(kernel.level, simd => visit.run_states(simd, kernel, plain.as_ref(), blocks))
            }
        };
        match threads {
            1 => shares.for_each(run),
            _ => Vec::from_iter(shares).into_par_iter().with_max_len(1).for_each(run),
        }
        let tallies = self.tallies.get_mut().unwrap_or_else(PoisonError::into_inner);
        tallies.swap(0, 1);
        tallies[0].iter_mut().for_each(|tally| tally.mark_stale(&self.map, &self.awake));
        if !std::mem::take(&mut self.restless) {
            self.awake.clear();
        }
        self.wake_list.iter_mut().for_each(|wake_list| self.awake.append(&mut wake_list.woken));
        tidy(&mut self.awake);
        std::mem::swap(&mut self.cells, &mut self.before);
        self.setup.phase = self.setup.phase.later(generations);
        self.age += generations;
        count
    }

    /// Makes `visits` visits of this `length`, counting their generations in `done`.
    fn run(
        &mut self,
        visits: &BigUint,
        length: usize,
        stop_check: &StopCheck,
        done: &mut BigUint,
    ) -> Result<(), Error> {
        let busy = if length == self.visit_length { self.awake_count() } else { self.map.len() };
        // Starting the threads is worth some thousands of tiles.
        let (total, cost) = (visits.to_usize().unwrap_or(usize::MAX), self.setup.kernel.cell_cost());
        let useful = if busy.saturating_mul(total) < 2000 / cost { 1 } else { busy / self.tiles_for_a_thread() };
        self.setup.threads.run(useful, |threads| {
            if length != self.visit_length {
                self.wake_all(length, threads);
            }
            let (mut made, mut since_check, end) = (0usize, usize::MAX, &self.age + visits * length);
            while made < total && !self.awake.is_empty() {
                let checked = if since_check > 10_000 { stop_check.check().map(|()| since_check = 0) } else { Ok(()) };
                checked.and_then(|()| self.grow()).inspect_err(|_| *done += made * length)?;
                since_check += self.visit(length, threads) * cost;
                made += 1;
            }
            // With every tile asleep, each visit just brings back the cells before.
            if visits.bit(0) != (made % 2 == 1) {
                self.visit(length, 1);
            }
            *done += visits * length;
            self.age = end;
            Ok(())
        })
    }
}

/// Whether the arithmetic on ships holds within these bounds.
fn is_small(bounds: &Bounds) -> bool {
    bounds.level() as u64 <= escape::SIZE_BITS
}

/// Sorts groups by their words, and merges those of one word.
fn tidy(groups: &mut Vec<TileSet>) {
    groups.sort_by_key(|group| group.word);
    groups.dedup_by(|later, kept| {
        kept.bits |= if later.word == kept.word { later.bits } else { 0 };
        later.word == kept.word
    });
}

impl Engine for Tiles {
    fn advance(&mut self, generations: &BigUint, stop_check: &StopCheck) -> Result<(), Stopped> {
        const LONGEST: usize = HALO as usize;
        // A change of length wakes every tile. Short advances tend to be repeated, so they use one length throughout.
        let length = match generations.to_usize() {
            _ if self.seams().is_some() => 1,
            Some(short @ ..=64) => (1..=LONGEST).rfind(|length| short % length == 0).unwrap_or(1),
            _ => LONGEST,
        };
        let rest = (generations % length).to_usize().unwrap_or_default();
        let mut done = BigUint::zero();
        for (visits, length) in [(generations / length, length), (usize::from(rest > 0).into(), rest)] {
            if !visits.is_zero()
                && let Err(cause) = self.run(&visits, length, stop_check, &mut done)
            {
                return Err(Stopped { done, cause });
            }
        }
        Ok(())
    }

    fn snapshot(&self) -> Pattern {
        self.read(|_| true)
    }

    fn snapshot_around(&self, region: &Bounds) -> Pattern {
        self.read_around(region)
    }

    fn population(&self) -> BigUint {
        (self.extent().population + self.ships.population(&self.age)).into()
    }

    fn bounds(&self) -> Option<Bounds> {
        if self.age.bits() > escape::SIZE_BITS && self.ships.len() > 0 {
            return self.snapshot().bounds();
        }
        let Extent { population, sides: [left, top, right, bottom] } =
            self.extent().with(self.ships.extent(self.time()));
        let (x, y) = (&self.left, &self.top);
        (population > 0).then(|| Bounds { left: x + left, top: y + top, right: x + right, bottom: y + bottom })
    }

    fn edit(&mut self, covered: &Pattern, drawn: &Pattern) -> Result<(), Error> {
        let first = Bounds::new(0, 0, 0, 0).translate(&self.left, &self.top);
        if self.age.bits() > escape::SIZE_BITS || covered.bounds().is_some_and(|cells| !is_small(&cells.hull(&first))) {
            return Err(Error::TooFar);
        }
        // The edit may be on a ship or in its way. Those that are still alone soon leave again.
        let ships = std::mem::take(&mut self.ships);
        self.take_back(ships.into_ships().collect());
        (self.visit_length, self.tallies) = (0, Mutex::default());
        let (layers, unstopped) = (0..self.setup.layers, &StopCheck::default());
        layers.clone().try_for_each(|layer| self.write(layer, covered, |old, new| old & !new, unstopped))?;
        layers.into_iter().try_for_each(|layer| self.write(layer, &drawn.layer(layer), |old, new| old | new, unstopped))
    }

    fn fingerprint(&self) -> u64 {
        let hash = |tile: TileId| {
            foldhash::quality::FixedState::default().hash_one((self.map.places[tile as usize], self.blocks(tile)))
        };
        self.live_tiles().map(hash).fold(0, u64::wrapping_add)
    }

    fn busy_share(&self) -> f64 {
        let extent = |axis: &TileAxis, along: fn(&(i64, i64)) -> i64| {
            let ships = self.ships.iter().filter_map(|ship| ship.orbit.cells(self.time()).next());
            let places = self.map.places.iter().map(along).chain(ships.map(|cell| along(&(cell.x, cell.y)) / SIDE));
            let length = axis.length().unwrap_or_else(|| {
                let (low, high) = places.fold((0, 0), |(low, high), at| (at.min(low), at.max(high)));
                (high - low + 1) * SIDE + 2 * i64::from(super::DENSE_MARGIN)
            });
            length as f64 / SIDE as f64
        };
        self.awake_count() as f64 / extent(&self.map.columns, |place| place.0) / extent(&self.map.rows, |place| place.1)
    }

    fn set_memory(&mut self, bytes: usize) {
        self.setup.memory = bytes;
    }

    fn bytes(&self) -> usize {
        self.cells.len() * TILE_BYTES
    }
}
