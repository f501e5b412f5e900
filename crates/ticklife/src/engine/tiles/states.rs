//! Visiting tiles under a rule that is stepped as bytes. A tile then has a block for each layer of its cells.
//!
//! A rule's file is stepped a cell at a time, so there it pays to find the few cells that could change: those beside
//! one that has just changed. A tile then has one more block, for the cells that changed in the last generation.
//!
//! Under History and its like, a window that has only plain states is stepped as bits. So is every window under
//! von Neumann's rules, which are circuits over the layers.

use fearless_simd::{prelude::*, u8x32, u32x8};

use super::tile::{HALO, SIDE, TileCells};
use super::visit::{LayerIndex, VisitShare};
use crate::bitmap::{pack, set_bits, unpack};
use crate::kernel::bytes::{ByteKernel, ByteStepper, SLACK};
use crate::kernel::window::Window;
use crate::kernel::{Circuit, Job, PlainStates};
use crate::rule::{CellStepper, Phase, SlicedStates, VonNeumann};

/// The most blocks that a tile has.
const MOST_BLOCKS: usize = 10;

/// A window with a byte for each cell.
type Square = [u8; 32 * 32 + SLACK];

impl VisitShare<'_> {
    #[inline(always)]
    pub fn run_states<S: Simd>(mut self, simd: S, kernel: &ByteKernel, plain: Option<&PlainStates>, blocks: usize) {
        self.wake_list.make_room(self.map);
        let (mut squares, mut windows) = ([[0; size_of::<Square>()]; 2], [TileCells::EMPTY; MOST_BLOCKS]);
        let (windows, mut stepper) = (&mut windows[..blocks], kernel.stepper());
        for tile in self.awake.iter().flat_map(|group| group.tiles()) {
            let usable = self.gather_all(simd, tile, windows);
            let is_plain = |plain: &&PlainStates| {
                windows[1 + usize::from(plain.has_trail)..].iter().all(|cells| *cells == TileCells::EMPTY)
            };
            match (plain.filter(is_plain), &mut stepper.cells) {
                (Some(PlainStates { kernel, has_trail, .. }), _) => {
                    let (layers, generations, phase) =
                        (&mut windows[..=usize::from(*has_trail)], self.generations, self.phase);
                    kernel.run(PlainWindowJob { layers, usable, generations, phase });
                }
                (_, Some(stepper)) => match stepper.transitions.circuit {
                    Some(circuit) => self.step_layers(simd, circuit, usable, windows),
                    None => self.step_near_changes(simd, stepper, usable, windows, &mut squares),
                },
                _ => self.step_every_cell(simd, &mut stepper, usable, windows, &mut squares),
            }
            let (usable, mut changes) = (Window::rectangle(simd, usable), u32x8::splat(simd, 0));
            for (index, cells) in windows.iter().enumerate() {
                let layer = LayerIndex { index, of: blocks };
                changes |= self.replace(simd, tile, layer, cells.window(simd).intersection(usable));
            }
            match self.map.is_regular(tile) {
                true => self.wake(simd, tile, changes),
                false => self.wake_around(simd, tile, changes),
            }
        }
        self.collect_woken(simd);
    }

    #[inline(always)]
    fn step_every_cell<S: Simd>(
        &self,
        simd: S,
        stepper: &mut ByteStepper,
        usable: [u32; 2],
        layers: &mut [TileCells],
        squares: &mut [Square; 2],
    ) {
        unpack_rows(simd, layers, u32::MAX, &mut squares[0]);
        let clear_beyond_edges = |states: &mut [u8]| {
            for (row, states) in
                states.chunks_exact_mut(32).take(if usable == [u32::MAX; 2] { 0 } else { 32 }).enumerate()
            {
                let columns = usable[0] * (usable[1] >> row & 1);
                (u8x32::from_slice(simd, states) & (0 - unpack(simd, columns, 0))).store_slice(states);
            }
        };
        let states = stepper.run_square(squares, self.generations, self.phase, clear_beyond_edges);
        pack_rows(simd, states, ((1 << SIDE) - 1) << HALO, layers);
    }

    #[inline(always)]
    fn step_layers<S: Simd>(&self, simd: S, circuit: VonNeumann, usable: [u32; 2], layers: &mut [TileCells]) {
        let usable = Window::rectangle(simd, usable);
        let mut rows = [[u32x8::splat(simd, 0); 6]; 6];
        for _ in 0..self.generations {
            for (layer, cells) in layers.iter().enumerate().take(6) {
                let Window([a, b, c, d]) = cells.window(simd);
                let around = [d.rotate_elements_right::<1>(), a, b, c, d, a.rotate_elements_left::<1>()];
                rows.iter_mut().zip(around).for_each(|(rows, cells)| rows[layer] = cells);
            }
            for (part, usable) in usable.0.into_iter().enumerate() {
                let [north, own, south] = [rows[part], rows[part + 1], rows[part + 2]];
                let (mut east, mut west) = (own, own);
                for layer in 0..6 {
                    (east[layer], west[layer]) = (own[layer] >> 1, own[layer] << 1);
                }
                let next = circuit.next([own, east, north, west, south].map(SlicedStates));
                for (cells, next) in layers.iter_mut().zip(next.0) {
                    cells.0[part] = (next & usable).to_array();
                }
            }
        }
    }

    /// Only the rows that are needed are unpacked, and only those that have changed are packed again.
    #[inline(always)]
    fn step_near_changes<S: Simd>(
        &self,
        simd: S,
        stepper: &mut CellStepper,
        [columns, rows]: [u32; 2],
        windows: &mut [TileCells],
        [now, next]: &mut [Square; 2],
    ) {
        let Some((changes, layers)) = windows.split_last_mut() else { return };
        let sees_corners = stepper.transitions.places.iter().any(|place| [0, 2, 6, 8].contains(place));
        let (mut unpacked, mut changed_rows) = (0, 0);
        for still_to_come in (0..self.generations as i64).rev() {
            let (changed, needed) =
                (changes.window(simd), ((1 << (SIDE + 2 * still_to_come)) - 1) << (HALO - still_to_come));
            let near = changed.spread_across();
            let near = if sees_corners { near.spread_down() } else { near.union(changed.spread_down()) };
            let near = near.intersection(Window::rectangle(simd, [columns & needed, rows & needed]));
            let (near_rows, near) = (near.live_rows(), TileCells::of(near));
            let read_rows = near_rows << 1 | near_rows | near_rows >> 1;
            unpack_rows(simd, layers, read_rows & !unpacked, now);
            unpacked |= read_rows;
            for row in set_bits(near_rows.into()) {
                let states = next[32 * row + 1..].first_chunk_mut::<32>().expect("a line fits in the slack");
                states.copy_from_slice(&now[32 * row + 1..][..32]);
                stepper.step(simd, &now[32 * (row - 1)..], 32, near.row(row) >> 1, states);
            }
            *changes = TileCells::EMPTY;
            for row in set_bits(near_rows.into()) {
                let (old, new) = (&mut now[32 * row + 1..][..32], u8x32::from_slice(simd, &next[32 * row + 1..][..32]));
                *changes.row_mut(row) = (!u8x32::from_slice(simd, old).simd_eq(new).to_bitmask() as u32) << 1;
                changed_rows |= u32::from(changes.row(row) != 0) << row;
                new.store_slice(old);
            }
        }
        pack_rows(simd, now, changed_rows, layers);
    }
}

/// Advances a window whose cells are all in plain states. A second layer holds the trail.
struct PlainWindowJob<'a> {
    layers: &'a mut [TileCells],
    usable: [u32; 2],
    generations: usize,
    phase: Phase,
}

impl Job for PlainWindowJob<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd, C: Circuit>(self, simd: S, circuits: &[C; 2]) {
        let (circuits, usable) = (self.phase.in_turn(circuits), Window::rectangle(simd, self.usable));
        let mut ever_alive = self.layers[0].window(simd);
        let mut alive = ever_alive.difference(self.layers.get(1).unwrap_or(&TileCells::EMPTY).window(simd));
        for generation in 0..self.generations {
            alive = alive.step(circuits[generation % 2]).intersection(usable);
            ever_alive = ever_alive.union(alive);
        }
        match self.layers {
            [live, trail] => (*live, *trail) = (TileCells::of(ever_alive), TileCells::of(ever_alive.difference(alive))),
            layers => layers[0] = TileCells::of(alive),
        }
    }
}

/// `rows` has a bit for each that is wanted.
#[inline(always)]
fn unpack_rows<S: Simd>(simd: S, layers: &[TileCells], rows: u32, square: &mut Square) {
    for row in set_bits(rows.into()) {
        let mut states = u8x32::splat(simd, 0);
        for (layer, cells) in layers.iter().enumerate() {
            states += unpack(simd, cells.row(row), layer);
        }
        states.store_slice(&mut square[32 * row..][..32]);
    }
}

#[inline(always)]
fn pack_rows<S: Simd>(simd: S, square: &Square, rows: u32, layers: &mut [TileCells]) {
    for row in set_bits(rows.into()) {
        let states = u8x32::from_slice(simd, &square[32 * row..][..32]);
        for (layer, cells) in layers.iter_mut().enumerate() {
            *cells.row_mut(row) = pack(states, layer);
        }
    }
}
