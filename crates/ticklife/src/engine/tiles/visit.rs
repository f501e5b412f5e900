//! Advancing the tiles that are awake, and finding out which must be awake next.

use fearless_simd::{prelude::*, u8x64, u32x8};

use super::map::{MISSING, TileMap};
use super::memo::{Recalled, WindowMemo};
use super::seams;
use super::tile::{HALO, INTERIOR, SIDE, TileCells, TileId, TileSet};
use crate::Topology;
use crate::kernel::window::Window;
use crate::kernel::{Circuit, Job};
use crate::rule::Phase;

/// What one thread has found, kept between visits so that it stays in that thread's cache.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct WakeList {
    /// A byte for each tile, set to wake it. Bytes can be set without being read, where bits cannot.
    flags: Vec<u8>,
    /// The tiles to visit next.
    pub woken: Vec<TileSet>,
    /// Tiles that have changed beside missing neighbours, with a bit for each such direction.
    pub wanting: Vec<(TileId, u8)>,
    /// Tiles that have changed beside a shifted or twisted edge.
    pub on_seams: Vec<TileId>,
}

impl WakeList {
    pub fn make_room(&mut self, map: &TileMap) {
        self.flags.resize(map.links.len().next_multiple_of(64), 0);
    }
}

/// One thread's share of a visit.
pub(super) struct VisitShare<'a> {
    pub map: &'a TileMap,
    pub awake: &'a [TileSet],
    pub cells: &'a [TileCells],
    /// The cells of a visit ago, to be replaced, from tile `first` on.
    pub next: &'a mut [TileCells],
    pub first: usize,
    pub generations: usize,
    pub phase: Phase,
    /// The grid, if its edges are shifted or twisted.
    pub seams: Option<Topology>,
    pub wake_list: &'a mut WakeList,
    pub memo: &'a mut WindowMemo,
}

/// How a tile lies among its neighbours.
#[derive(Clone, Copy)]
struct Spacing {
    /// The distances from the neighbour before and to the one after.
    across: [u32; 2],
    down: [u32; 2],
}

impl Spacing {
    const REGULAR: Self = Self { across: [SIDE as u32; 2], down: [SIDE as u32; 2] };
}

/// One of each tile's blocks, which lie side by side.
#[derive(Clone, Copy)]
pub(super) struct LayerIndex {
    pub index: usize,
    pub of: usize,
}

const ONLY_LAYER: LayerIndex = LayerIndex { index: 0, of: 1 };

impl Job for VisitShare<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, C: Circuit>(mut self, simd: S, circuits: &[C; 2]) {
        self.wake_list.make_room(self.map);
        let circuits = self.phase.in_turn(circuits);
        for &TileSet { word, bits } in self.awake {
            let irregular = self.map.irregular[word as usize];
            for tile in (TileSet { word, bits: bits & !irregular }).tiles() {
                let mut window = self.gather(simd, tile, ONLY_LAYER, Spacing::REGULAR);
                match if C::IS_COSTLY { self.memo.recall(simd, tile, window) } else { Recalled::Unknown } {
                    Recalled::Known(cells) => window = cells.window(simd),
                    recalled => {
                        for generation in 0..self.generations {
                            window = window.step(circuits[generation % 2]);
                        }
                        if let Recalled::Wanted(cells) = recalled {
                            *cells = TileCells::of(window);
                        }
                    }
                }
                let changes = self.replace(simd, tile, ONLY_LAYER, window);
                self.wake(simd, tile, changes);
            }
            for tile in (TileSet { word, bits: bits & irregular }).tiles() {
                self.visit_irregular(simd, tile, circuits);
            }
        }
        self.collect_woken(simd);
    }
}

impl VisitShare<'_> {
    #[inline(always)]
    fn visit_irregular<S: Simd>(&mut self, simd: S, tile: TileId, circuits: [&impl Circuit; 2]) {
        let mut cells = [TileCells::EMPTY];
        let usable = Window::rectangle(simd, self.gather_all(simd, tile, &mut cells));
        let mut window = cells[0].window(simd);
        for generation in 0..self.generations {
            window = window.step(circuits[generation % 2]).intersection(usable);
        }
        let changes = self.replace(simd, tile, ONLY_LAYER, window);
        self.wake_around(simd, tile, changes);
    }

    /// Fills a window for each of a tile's blocks, wherever it lies. Returns a bit for each column and each row of
    /// them that is not beyond an edge.
    #[inline(always)]
    pub fn gather_all<S: Simd>(&self, simd: S, tile: TileId, windows: &mut [TileCells]) -> [u32; 2] {
        let (TileMap { columns, rows, .. }, (column, row)) = (self.map, self.map.places[tile as usize]);
        let (spacing, usable) = match self.map.is_regular(tile) {
            true => (Spacing::REGULAR, [u32::MAX; 2]),
            false => (
                Spacing { across: columns.spacing(column), down: rows.spacing(row) },
                [columns.usable(column), rows.usable(row)],
            ),
        };
        for index in 0..windows.len() {
            windows[index] = TileCells::of(self.gather(simd, tile, LayerIndex { index, of: windows.len() }, spacing));
        }
        if let Some(grid) = self.seams.filter(|_| usable != [u32::MAX; 2] && self.generations > 0) {
            seams::add_cells_across(self.map, grid, tile, self.cells, windows);
        }
        usable
    }

    /// Overlapping neighbours read other cells than those along the rim, so any change must wake them all.
    #[inline(always)]
    pub fn wake_around<S: Simd>(&mut self, simd: S, tile: TileId, changes: u32x8<S>) {
        if changes.simd_ne(0).any_true() {
            self.wake(simd, tile, u32x8::splat(simd, u32::MAX));
            self.wake_list.on_seams.extend(self.seams.map(|_| tile));
        }
    }

    /// A tile with the halo that its eight neighbours give it.
    #[inline(always)]
    fn gather<S: Simd>(&self, simd: S, tile: TileId, layer: LayerIndex, spacing: Spacing) -> Window<S> {
        let Spacing { across: [from_west, to_east], down } = spacing;
        let block = |tile: TileId| &self.cells[tile as usize * layer.of + layer.index];
        let [nw, n, ne, w, e, sw, s, se] = self.map.links[tile as usize];
        let (west, east) = ([block(nw), block(w), block(sw)], [block(ne), block(e), block(se)]);
        let middle = [block(n), block(tile), block(s)];
        let mut window = Window([u32x8::splat(simd, 0); 4]);
        for (phase, rows) in window.0.iter_mut().enumerate() {
            *rows = stack(simd, west, phase, down) >> from_west
                | stack(simd, middle, phase, down)
                | stack(simd, east, phase, down) << to_east;
        }
        window
    }

    /// Stores a tile's new cells. Returns, for each four rows, the columns that differ from two visits ago.
    #[inline(always)]
    pub fn replace<S: Simd>(&mut self, simd: S, tile: TileId, layer: LayerIndex, window: Window<S>) -> u32x8<S> {
        let interior = u32x8::from_slice(simd, &[0, INTERIOR, INTERIOR, INTERIOR, INTERIOR, INTERIOR, INTERIOR, 0]);
        let mut changes = u32x8::splat(simd, 0);
        let block = &mut self.next[(tile as usize - self.first) * layer.of + layer.index];
        for (stored, &rows) in block.0.iter_mut().zip(&window.0) {
            changes |= rows & interior ^ u32x8::load_array_ref(simd, stored);
            (rows & interior).store_array(stored);
        }
        changes
    }

    /// Wakes the tile if it has changed, and each neighbour whose halo has. No branch here depends on the cells.
    #[inline(always)]
    pub fn wake<S: Simd>(&mut self, simd: S, tile: TileId, changes: u32x8<S>) {
        const WEST_RIM: u32 = 0xf << HALO;
        const EAST_RIM: u32 = 0xf << SIDE;
        let anywhere = changes.simd_ne(0).to_bitmask();
        let (west, east) = ((changes & WEST_RIM).simd_ne(0).to_bitmask(), (changes & EAST_RIM).simd_ne(0).to_bitmask());
        let places = u32x8::splat(simd, (west | anywhere << 8 | east << 16) as u32);
        // Within each byte, bit 1 is the top four rows and bit 6 the bottom four.
        let rims = u32x8::from_slice(simd, &[0x02, 0x0200, 0x02_0000, 0xff, 0xff_0000, 0x40, 0x4000, 0x40_0000]);
        let affected = (places & rims).simd_ne(0);
        let links = u32x8::load_array_ref(simd, &self.map.links[tile as usize]);
        let WakeList { flags, wanting, .. } = &mut *self.wake_list;
        // The flag of the missing tile, which is never visited, takes the writes that are not wanted.
        for &woken in affected.select(links, u32x8::splat(simd, MISSING)).as_array() {
            flags[woken as usize] = u8::MAX;
        }
        flags[if anywhere == 0 { MISSING } else { tile } as usize] = u8::MAX;
        let missing = (affected & links.simd_eq(MISSING)).to_bitmask();
        if missing != 0 {
            wanting.push((tile, missing as u8));
        }
    }

    /// Moves the flags that are set into `woken`.
    #[inline(always)]
    pub fn collect_woken<S: Simd>(&mut self, simd: S) {
        let WakeList { flags, woken, .. } = &mut *self.wake_list;
        let (flags, _) = flags.as_chunks_mut::<64>();
        flags[0][..2].fill(0);
        let visited: u32 = self.awake.iter().map(|group| group.bits.count_ones()).sum();
        if visited as usize * 16 > flags.len() {
            for (flags, word) in flags.iter_mut().zip(0..) {
                take_flags(simd, flags, word, woken);
            }
            return;
        }
        // Where nearly everything sleeps, it is quicker to look beside the tiles that did not.
        for tile in self.awake.iter().flat_map(|group| group.tiles()) {
            for &near in self.map.links[tile as usize].iter().chain(&[tile]) {
                take_flags(simd, &mut flags[near as usize / 64], near / 64, woken);
            }
        }
    }
}

#[inline(always)]
fn take_flags<S: Simd>(simd: S, flags: &mut [u8; 64], word: u32, woken: &mut Vec<TileSet>) {
    let bits = u8x64::load_array_ref(simd, flags).simd_ge(0x80).to_bitmask();
    if bits != 0 {
        woken.push(TileSet { word, bits });
        flags.fill(0);
    }
}

/// Every fourth row of a tile, with a row of halo from the tile above and one from the tile below.
#[inline(always)]
fn stack<S: Simd>(
    simd: S,
    [north, middle, south]: [&TileCells; 3],
    phase: usize,
    [from_north, to_south]: [u32; 2],
) -> u32x8<S> {
    let above = north.row(phase + from_north as usize);
    let below = south.row(phase + (HALO + SIDE) as usize - to_south as usize);
    let mut rows = u32x8::load_array_ref(simd, &middle.0[phase]);
    // Narrow vectors can load one lane, and wide ones are quicker to blend.
    if size_of::<S::u32s>() < size_of::<u32x8<S>>() {
        (rows[0], rows[7]) = (above, below);
        return rows;
    }
    let lanes = u32x8::from_slice(simd, &[0, 1, 2, 3, 4, 5, 6, 7]);
    lanes.simd_eq(0).select(u32x8::splat(simd, above), lanes.simd_eq(7).select(u32x8::splat(simd, below), rows))
}
