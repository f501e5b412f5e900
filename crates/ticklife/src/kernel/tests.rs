//! Each circuit against its table, on every arrangement of the twelve cells that two neighbours see.

use fearless_simd::{prelude::*, u32x4, u32x8, u32x16};

use super::window::{Window, WindowPair};
use super::{BitKernel, Circuit, Circuits, Job, Line, Vector, conway, ternary};
use crate::pattern::splitmix64;
use crate::rule::Table;
use crate::simd::dispatch;

struct Exhaust<'a>(&'a Table);

impl Job for Exhaust<'_> {
    type Output = ();

    fn run<S: Simd, C: Circuit>(self, simd: S, [circuit, _]: &[C; 2]) {
        for cells in 0..1 << 12 {
            let cell = |bit: usize| u32x4::splat(simd, (cells >> bit & 1u32).wrapping_neg());
            let [a, b, c, d] = [9, 6, 3, 0].map(|last| Line::new(cell(last + 2), cell(last + 1), cell(last)));
            let squares = [cells as usize >> 3, cells as usize & Table::FULL];
            let transposed = |square: usize| (0..9).map(|bit| (square >> bit & 1) << (bit % 3 * 3 + bit / 3)).sum();
            let alive = |vector: u32x4<S>| vector[0] != 0;
            assert_eq!(circuit.next_two([&a, &b, &c, &d]).map(alive), squares.map(|square| self.0.lives(square)));
            let by_columns = circuit.next_two_of_columns([&a, &b, &c, &d]).map(alive);
            assert_eq!(by_columns, squares.map(|square| self.0.lives(transposed(square))));
        }
    }
}

fn check(table: &Table) -> Circuits {
    let kernel = BitKernel::new(table.by_parity(), fearless_simd::Level::new());
    kernel.run(Exhaust(&table.by_parity()[0]));
    kernel.circuits
}

#[test]
fn conways_circuit_is_right() {
    assert!(matches!(check(&Table::conway()), Circuits::Conway));
}

/// Where the processor has AVX-512 these are its own instructions. `.ci/slow` has Miri run them on any.
#[test]
fn conways_circuit_of_ternary_gates_is_right() {
    #[inline(always)]
    fn check_lanes<S: Simd, V: Vector<S>>(simd: S) {
        // Each bit of a vector is another arrangement.
        for first in (0..1 << 12).step_by(32 * V::LEN) {
            let bits = |is_set: &dyn Fn(usize) -> bool| {
                let word = |lane: usize| (0..32).map(|bit| u32::from(is_set(first + 32 * lane + bit)) << bit).sum();
                Vec::from_iter((0..V::LEN).map(word))
            };
            let cell = |place: usize| V::from_slice(simd, &bits(&|cells| cells >> place & 1 == 1));
            let [a, b, c, d] = [9, 6, 3, 0].map(|last| Line::new(cell(last + 2), cell(last + 1), cell(last)));
            let (rule, next) = (Table::conway(), conway::by_ternary_gates([&a, &b, &c, &d]));
            assert_eq!(next[0].as_slice(), bits(&|cells| rule.lives(cells >> 3)));
            assert_eq!(next[1].as_slice(), bits(&|cells| rule.lives(cells & Table::FULL)));
        }
    }
    let level = fearless_simd::Level::new();
    assert!(!cfg!(target_feature = "avx512vbmi2") || dispatch!(level, simd => ternary::is_native(simd)));
    dispatch!(level, simd => check_lanes::<_, u32x8<_>>(simd));
    dispatch!(level, simd => check_lanes::<_, u32x16<_>>(simd));
}

#[test]
fn a_pair_of_windows_steps_as_each_would_alone() {
    #[inline(always)]
    fn compare<S: Simd>(simd: S) {
        let rows = |seed: u64| u32x8::from_fn(simd, |lane| splitmix64(seed, lane as u64) as u32);
        let mut alone = [[0, 1, 2, 3], [4, 5, 6, 7]].map(|seeds| Window(seeds.map(rows)));
        let mut pair = WindowPair::new(alone[0], alone[1]);
        for spoilt in 1..=4 {
            (alone, pair) = (alone.map(|window| window.step(&conway::Conway)), pair.step(&conway::Conway));
            let sound = |window: Window<S>| window.rows()[spoilt..32 - spoilt].to_vec();
            assert_eq!(pair.windows().map(sound), alone.map(sound));
        }
    }
    dispatch!(fearless_simd::Level::new(), simd => compare(simd));
}

#[test]
fn counting_is_right() {
    for bits in (0..20).map(|seed| splitmix64(seed, 0)) {
        assert!(matches!(check(&Table::from_counts(bits as u16 % 512, (bits >> 9) as u16 % 512)), Circuits::Counts(_)));
    }
}

#[test]
fn any_one_neighbourhood_can_be_excepted() {
    // A neighbourhood with no or all neighbours alive is alone with its count, so it is never an exception.
    for excepted in (0..512).filter(|cells| !matches!(cells & !Table::CENTRE, 0 | 0x1ef)) {
        let usual = Table::conway();
        let table = Table::from_fn(|cells| usual.lives(cells) != (cells == excepted));
        assert!(matches!(check(&table), Circuits::Exceptions(_)));
    }
}

#[test]
fn looking_up_is_right() {
    for seed in 0..20 {
        assert!(matches!(check(&Table::from_fn(|cells| splitmix64(seed, cells as u64) % 2 == 1)), Circuits::Lookup(_)));
    }
}
