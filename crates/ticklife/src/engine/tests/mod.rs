//! Every engine, vector width, grid and kind of rule, held against a naive stepper and against each other.

mod in_place;
mod laws;
mod marked_laws;
mod naive;
mod rare_laws;
mod shortcuts;
mod stopping;

use fearless_simd::Level;
use num_bigint::BigUint;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::timed::TimedEngine;
use super::{Driver, EngineKind, Setup, Threads};
use crate::geometry::{Axis, Joins};
use crate::kernel::Kernel;
use crate::pattern::splitmix64;
use crate::stop_check::StopCheck;
use crate::{Error, Pattern, Symmetry, Topology};
use EngineKind::{Auto, Dense, HashLife, Tiles};
use laws::{by_counts, life};
use naive::{Law, Naive};

fn new_engine(kind: EngineKind, pattern: &Pattern, setup: Setup) -> Result<TimedEngine, Error> {
    TimedEngine::new(kind, pattern, setup, &StopCheck::default())
}

fn new_driver(pattern: &Pattern, setup: Setup, kind: EngineKind) -> Result<Driver, Error> {
    Driver::new(pattern, setup, kind, &[], &StopCheck::default())
}

fn cases(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    }
}

/// Every instruction set that this processor has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let older = [best.as_sse2().map(Level::Sse2), best.as_avx2().map(Level::Avx2)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let older = [None];
    older.into_iter().flatten().chain([best]).collect()
}

/// Sizes at and beside those of words, tiles and vectors, and primes.
fn side() -> impl Strategy<Value = u32> {
    prop_oneof![1..30u32, select(&[1, 2, 3, 23, 24, 25, 27, 28, 47, 48, 49, 51, 63, 64, 65, 73, 97][..])]
}

fn plain_grid(size: impl Strategy<Value = (u32, u32)>) -> impl Strategy<Value = Topology> {
    (size, select(&[Joins::None, Joins::Straight][..]), 0..8).prop_map(|((width, height), joins, shape)| Topology {
        width: (shape != 0).then_some(width),
        height: (shape != 1).then_some(height),
        joins,
    })
}

fn twisted_grid(size: impl Strategy<Value = (u32, u32)>) -> impl Strategy<Value = Topology> {
    let axis = || select(&[Axis::X, Axis::Y][..]);
    let joins = prop_oneof![
        (axis(), -9..9).prop_map(|(axis, shift)| Joins::Shifted(axis, shift)),
        (axis(), 0..2).prop_map(|(axis, shift)| Joins::Twisted(axis, shift)),
        Just(Joins::CrossSurface),
        Just(Joins::Sphere),
    ];
    (size, joins).prop_map(|((width, height), joins)| {
        let (width, height) = if joins == Joins::Sphere { (height, height) } else { (width, height) };
        Topology { width: Some(width), height: Some(height), joins }
    })
}

fn any_grid() -> impl Strategy<Value = Topology> {
    prop_oneof![2 => Just(Topology::plane()), 4 => plain_grid((side(), side())), 1 => twisted_grid((side(), side()))]
}

/// A soup that fills the grid or a patch across its corner, and whether its generation is odd.
fn world(
    law: impl Strategy<Value = Law>,
    grid: impl Strategy<Value = Topology>,
) -> impl Strategy<Value = (Naive, bool)> {
    let fitting = (law, grid).prop_filter("the rule refuses the grid", |(law, grid)| law.rule.check_grid(grid).is_ok());
    // Engines have faster ways for patterns with only the lowest states, and for parts of a pattern with only those.
    let highest = select(&[1, 2, 4, 255, 255, 255][..]);
    (fitting, highest, any::<(u64, bool, bool)>()).prop_map(|((law, topology), highest, (seed, patch, odd))| {
        let along = |side: Option<u32>| -> Vec<i64> {
            match side.map(i64::from) {
                Some(side) if patch => (-9..4i64).map(|at| at.rem_euclid(side)).collect(),
                Some(side) => (0..side).collect(),
                None => (-9..if patch { 4 } else { 30 }).collect(),
            }
        };
        let places =
            along(topology.width).into_iter().flat_map(|x| along(topology.height).into_iter().map(move |y| (x, y)));
        let state = |draw: u64| {
            let highest = if draw >> 40 & 255 == 0 && seed % 2 == 0 { 255 } else { highest };
            if draw & 1 == 0 { 1 } else { 1 + ((draw >> 8) % highest.min(law.rule.states() as u64 - 1)) as u8 }
        };
        let draws = places.zip((1..).map(|count| splitmix64(seed, count)));
        let cells = draws.filter(|(_, draw)| draw % 5 < 2).map(|(cell, draw)| (cell, state(draw))).collect();
        (Naive::new(law, topology, cells, odd), odd)
    })
}

/// Sides are often even, as triangles and blocks need on a torus.
fn rare_world() -> impl Strategy<Value = (Naive, bool)> {
    let even = || (1..14u32, 1..14u32).prop_map(|(across, down)| (2 * across, 2 * down));
    let grid = prop_oneof![2 => Just(Topology::plane()), 2 => plain_grid((1..40u32, 1..25u32)), 2 => plain_grid(even()), 1 => twisted_grid(even())];
    let line =
        (1..12u32).prop_flat_map(|rows| world(rare_laws::one_dimensional(rows), plain_grid((1..70u32, Just(rows)))));
    prop_oneof![8 => world(rare_laws::any_family(), grid), 1 => line]
}

/// For a pattern with any of the rule's states.
fn setup(law: &Law, topology: Topology, threads: usize) -> Setup {
    let (rule, layers) = (law.rule.clone(), law.rule.layers_reached_from(usize::MAX));
    let (kernel, phase) = (Kernel::new(&rule, layers, Level::new()), rule.phase_at(&BigUint::ZERO, &topology));
    Setup { rule, kernel, layers, topology, phase, memory: 1 << 30, threads: Threads::new(threads.try_into().ok()) }
}

/// For a pattern with no more states than this one has.
fn fitted_to(pattern: &Pattern, setup: Setup) -> Setup {
    let layers = setup.rule.layers_reached_from(pattern.layer_count());
    Setup { kernel: Kernel::new(&setup.rule, layers, Level::new()), layers, ..setup }
}

fn setup_for(naive: &Naive, odd: bool) -> Setup {
    let even = fitted_to(&naive.pattern(), setup(&naive.law, naive.topology, 1));
    Setup { phase: even.phase.later(odd.into()), ..even }
}

fn engines_for(Setup { topology, rule, .. }: &Setup) -> &'static [EngineKind] {
    let others = 1 + usize::from(topology.is_plane());
    &[Dense, Tiles, HashLife][..=if rule.unfit_for_squares().is_some() { 0 } else { others }]
}

fn advanced(kind: EngineKind, pattern: &Pattern, setup: &Setup, generations: u64) -> Pattern {
    let mut engine = new_engine(kind, pattern, setup.clone()).unwrap().engine;
    engine.advance(&generations.into(), &StopCheck::default()).unwrap();
    engine.snapshot()
}

/// Drives for `generations` or until stopped. Returns how many were done, and why that is all.
fn drive(driver: &mut Driver, generations: &BigUint, stop_check: &StopCheck) -> (BigUint, Option<Error>) {
    let mut done = BigUint::ZERO;
    while done < *generations {
        match driver.stride(&(generations - &done), stop_check) {
            Ok(stride) => done += stride,
            Err(stopped) => return (done + stopped.done, Some(stopped.cause)),
        }
    }
    (done, None)
}

fn soup(width: u32, height: u32, seed: u64) -> Pattern {
    Pattern::random(width, height, 0.5, seed).unwrap().translate(-i64::from(width / 2), -i64::from(height / 2))
}

fn glider() -> Pattern {
    Pattern::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])
}

fn lightweight_spaceship() -> Pattern {
    Pattern::from_cells([(1, 0), (4, 0), (0, 1), (0, 2), (4, 2), (0, 3), (1, 3), (2, 3), (3, 3)])
}

fn check_against_naive((mut naive, odd): (Naive, bool), strides: &[u64]) -> Result<(), TestCaseError> {
    let (mut engines, setup) = (Vec::new(), setup_for(&naive, odd));
    for (&kind, level) in
        engines_for(&setup).iter().flat_map(|kind| levels().into_iter().map(move |level| (kind, level)))
    {
        let setup = Setup { kernel: Kernel::new(&naive.law.rule, setup.layers, level), ..setup.clone() };
        engines.push((kind, level, new_engine(kind, &naive.pattern(), setup).unwrap().engine));
    }
    for &stride in strides {
        naive.advance(stride);
        let expected = naive.pattern();
        for (kind, level, engine) in &mut engines {
            engine.advance(&stride.into(), &StopCheck::default()).unwrap();
            prop_assert_eq!(&engine.snapshot(), &expected, "{} on {:?}", kind, level);
            prop_assert_eq!(
                (engine.population(), engine.bounds()),
                (expected.population(), expected.bounds()),
                "{}",
                kind
            );
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(cases(300))]

    #[test]
    fn every_engine_matches_the_naive_stepper(world in world(laws::binary(), any_grid()), strides in prop::collection::vec(1..20u64, 1..4)) {
        check_against_naive(world, &strides)?;
    }

    #[test]
    fn every_birth_and_survival_count_is_obeyed(birth in 0..512u16, survival in 0..512u16, seed: u64) {
        // Density rises from left to right, so that every count occurs.
        let places = (0..48).flat_map(|x| (0..16).map(move |y| (x, y)));
        let cells = places.filter(|&(x, y)| splitmix64(seed, (16 * x + y) as u64) % 40 < x as u64).map(|cell| (cell, 1)).collect();
        check_against_naive((Naive::new(by_counts(birth, survival), Topology::board(48, 16).unwrap(), cells, false), false), &[1])?;
    }
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn more_states_match_the_naive_stepper(world in world(laws::with_states(), any_grid()), strides in prop::collection::vec(1..12u64, 1..3)) {
        check_against_naive(world, &strides)?;
    }

    #[test]
    fn wide_neighbourhoods_match_the_naive_stepper(
        world in world(laws::wide(), prop_oneof![1 => Just(Topology::plane()), 3 => plain_grid((2..45u32, 2..25u32))]),
        strides in prop::collection::vec(1..4u64, 1..3),
    ) {
        check_against_naive(world, &strides)?;
    }

    #[test]
    fn the_rarer_families_match_the_naive_stepper(world in rare_world(), strides in prop::collection::vec(1..9u64, 1..4)) {
        check_against_naive(world, &strides)?;
    }
}

/// Counts past 16 bits, and boards of several pieces, which are too slow for the naive stepper.
#[test]
fn a_lone_cell_gives_birth_to_its_neighbourhood() {
    for (range, letter) in [(130, 'M'), (200, 'N'), (150, 'C')] {
        let law = Law { rule: format!("R{range},C2,S,B1,N{letter}").parse().unwrap(), ..life() };
        let places = (-range..=range).flat_map(|x: i64| (-range..=range).map(move |y: i64| (x, y)));
        let born =
            Pattern::from_cells(places.filter(|&(x, y)| (x, y) != (0, 0) && laws::weight(letter, range, x, y) > 0));
        for topology in [Topology::plane(), Topology::torus(1900, 1700).unwrap()] {
            assert!(advanced(Dense, &Pattern::from_cells([(0, 0)]), &setup(&law, topology, 2), 1) == born, "{letter}");
        }
    }
}

/// Widths at and beside those of a group of vectors and of a piece.
fn wide() -> impl Strategy<Value = (u32, u32)> {
    (select(&[127, 128, 129, 255, 256, 257, 511, 512, 513, 5120, 5121, 5183, 5952, 10_301][..]), 1..6u32)
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn wide_boards_match_the_naive_stepper(world in world(prop_oneof![2 => laws::binary(), 1 => laws::with_states()], prop_oneof![3 => plain_grid(wide()), 1 => twisted_grid(wide())]), stride in 1..12u64) {
        check_against_naive(world, &[stride])?;
    }

    #[test]
    fn changing_engines_changes_nothing((mut naive, odd) in prop_oneof![2 => world(prop_oneof![laws::binary(), laws::with_states()], any_grid()), 1 => rare_world()], legs in prop::collection::vec((0..3usize, 1..14u64), 2..6)) {
        let (mut pattern, mut setup) = (naive.pattern(), setup_for(&naive, odd));
        let engines = engines_for(&setup);
        for (engine, generations) in legs {
            pattern = advanced(engines[engine % engines.len()], &pattern, &setup, generations);
            setup.phase = setup.phase.later(generations as usize);
            naive.advance(generations);
        }
        prop_assert_eq!(pattern, naive.pattern());
    }

    /// Long enough for tiles to sleep, wake, be freed and be made again, and for gliders to cross edges.
    #[test]
    fn engines_agree_on_long_runs(
        topology in prop_oneof![Just(Topology::plane()), plain_grid((40..200u32, 40..200u32))],
        law in prop_oneof![2 => Just(life()), 1 => marked_laws::of(Just(life()), &marked_laws::MOORE)],
        state in 1..7u8,
        seed: u64,
        strides in prop::collection::vec(prop_oneof![1..9u64, 1..700u64], 1..8),
    ) {
        let (marked, setup) = (Pattern::from_states([(-20, -20, state.min(law.rule.states() as u8 - 1))]), setup(&law, topology, 1));
        let start = soup(40, 40, seed).difference(&marked.live()).union(&marked);
        let (expected, setup) = (advanced(Dense, &start, &setup, strides.iter().sum()), fitted_to(&start, setup));
        for &kind in &engines_for(&setup)[usize::from(law.rule.states() == 2)..] {
            let mut engine = new_engine(kind, &start, setup.clone()).unwrap().engine;
            strides.iter().for_each(|&stride| engine.advance(&stride.into(), &StopCheck::default()).unwrap());
            prop_assert_eq!(&engine.snapshot(), &expected, "{}", kind);
        }
    }

    #[test]
    fn a_periodic_board_is_skipped_exactly(world in world(laws::binary(), plain_grid((1..4u32, 1..4u32))), kind in select(&[Auto, Dense, Tiles][..]), extra in 0..1000u64) {
        let (mut naive, odd) = world;
        prop_assume!(naive.topology.bounds().is_some());
        let mut driver = new_driver(&naive.pattern(), setup_for(&naive, odd), kind).unwrap();
        let generations = 10u64.pow(18) + extra;
        prop_assert_eq!(drive(&mut driver, &generations.into(), &StopCheck::default()).1, None);

        // Nine cells and a parity have at most 1024 states, so by then the cycle has begun.
        naive.advance(1024);
        let start = (naive.cells.clone(), naive.background, naive.generation % 2);
        let period = (1..).find(|_| {
            naive.advance(1);
            (&naive.cells, naive.background, naive.generation % 2) == (&start.0, start.1, start.2)
        }).unwrap();
        naive.advance((generations - 1024) % period);
        prop_assert_eq!(driver.engine().snapshot(), naive.pattern());
    }
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn threads_change_nothing(
        rule in prop_oneof![laws::binary(), laws::with_states(), rare_laws::margolus()],
        topology in prop_oneof![Just(Topology::plane()), plain_grid((900..1100u32, 900..1100u32)), twisted_grid((1700..1800u32, 1700..1800u32))],
        threads in 2..6usize,
        generations in 20..70u64,
    ) {
        prop_assume!(rule.rule.check_grid(&topology).is_ok());
        let generations = if rule.rule.states() > 2 { generations / 5 } else { generations };
        let start = soup(topology.width.unwrap_or(900), topology.height.unwrap_or(900), generations);
        let expected = advanced(Dense, &start, &setup(&rule, topology, 1), generations);
        for &kind in engines_for(&setup(&rule, topology, 1)).iter().take(2) {
            prop_assert!(advanced(kind, &start, &setup(&rule, topology, threads), generations) == expected, "{}", kind);
        }
    }

    /// Copies of one soup make the threads race for the same nodes.
    #[test]
    fn hashlifes_threads_change_nothing(
        rule in prop_oneof![laws::binary(), laws::with_states(), rare_laws::margolus()],
        threads in 2..5usize,
        seed: u64,
        strides in prop::collection::vec(1..40u64, 1..4),
    ) {
        let setup = setup(&rule, Topology::plane(), threads);
        prop_assume!(engines_for(&setup).contains(&HashLife));
        let start = (0..9).fold(Pattern::default(), |all, copy| all.union(&soup(70, 70, seed).translate(copy % 3 * 96, copy / 3 * 80)));
        let mut hashlife = new_engine(HashLife, &start, setup.clone()).unwrap().engine;
        strides.iter().for_each(|&stride| hashlife.advance(&stride.into(), &StopCheck::default()).unwrap());
        prop_assert!(hashlife.snapshot() == advanced(Dense, &start, &setup, strides.iter().sum()));
    }

    /// Ships leave the tiles, and are taken back for each other, for ash in their way and for what that makes.
    #[test]
    fn ships_that_cross_each_others_paths_are_exact(seed: u64, strides in prop::collection::vec(prop_oneof![1..9u64, 500..4000u64], 4..9)) {
        let ships = [glider(), glider(), lightweight_spaceship()];
        let place = |count: u64| (splitmix64(seed, count) % 1500) as i64;
        let scattered = (0..150).fold(soup(60, 60, seed).translate(700, 700), |all, index| {
            all.union(&ships[index as usize % 3].transform(Symmetry::ALL[index as usize % 8]).translate(place(2 * index), place(2 * index + 1)))
        });
        let setup = setup(&life(), Topology::plane(), 2);
        let [mut tiles, mut hashlife] = [Tiles, HashLife].map(|kind| new_engine(kind, &scattered, setup.clone()).unwrap().engine);
        for stride in strides {
            for engine in [&mut tiles, &mut hashlife] { engine.advance(&stride.into(), &StopCheck::default()).unwrap(); }
            prop_assert!(tiles.snapshot() == hashlife.snapshot());
            prop_assert_eq!((tiles.population(), tiles.bounds()), (hashlife.population(), hashlife.bounds()));
        }
    }

    #[test]
    fn collections_in_mid_step_change_nothing(seed: u64, memory in 150_000..400_000usize, generations in 1000..3000u64, threads in 1..5usize) {
        let (start, setup) = (soup(64, 64, seed), setup(&life(), Topology::plane(), threads));
        let mut roomy = new_engine(HashLife, &start, setup.clone()).unwrap().engine;
        roomy.advance(&generations.into(), &StopCheck::default()).unwrap();
        prop_assume!(roomy.bytes() > 2 * memory, "no collection would be needed");
        let cramped = advanced(HashLife, &start, &Setup { memory, ..setup.clone() }, generations);
        prop_assert_eq!(cramped, advanced(Tiles, &start, &setup, generations));
    }

}
