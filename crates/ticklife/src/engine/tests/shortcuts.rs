//! The work that engines leave out: what sleeps, is remembered, flies by arithmetic or repeats.

use super::*;
use crate::Rule;

/// A rule that the naive stepper is not asked about.
fn named(rule: &str) -> Law {
    Law { rule: rule.parse().unwrap(), ..life() }
}

fn opened(text: &str) -> (Pattern, Rule) {
    let document = crate::format::read(text.as_bytes(), &Default::default()).unwrap();
    (document.pattern, document.rule)
}

#[test]
fn a_spaceship_leaves_no_tiles_behind() {
    // Its period is too long for it to fly by arithmetic.
    let loafer = crate::format::open("xq7_3nw17862z6952", &Default::default()).unwrap().pattern;
    let cramped = Setup { memory: 100_000, ..setup(&life(), Topology::plane(), 1) };
    assert_eq!(advanced(Tiles, &loafer, &cramped, 700_000), advanced(HashLife, &loafer, &cramped, 700_000));
}

#[test]
fn a_lone_ship_flies_by_arithmetic() {
    let flown = |ship: &Pattern, law: &Law| advanced(Tiles, ship, &setup(law, Topology::plane(), 1), 1 << 63);
    assert_eq!(flown(&glider(), &life()), glider().translate(1i64 << 61, 1i64 << 61));
    assert_eq!(flown(&lightweight_spaceship(), &life()), lightweight_spaceship().translate(-1i64 << 62, 0));
    let moon = Pattern::from_cells([(1, 0), (2, 0), (0, 1), (3, 1)]);
    assert_eq!(flown(&moon, &by_counts(0b100, 0)), moon.translate(0, i64::MIN));
}

/// Their ash has periods at which tiles do not sleep, and the last has B0.
#[test]
fn remembered_windows_are_exact() {
    for (rule, seed) in ["B2-a/S12", "B2e3-a/S23", "B3/S2-i34q", "B0123478/S0123467-c"].into_iter().zip(1..) {
        let (start, setup) = (soup(400, 400, seed), setup(&named(rule), Topology::torus(420, 410).unwrap(), 2));
        for (stride, memory) in [(400u64, 1 << 30), (3, 1 << 30), (400, 500_000)] {
            let mut tiles = new_engine(Tiles, &start, Setup { memory, ..setup.clone() }).unwrap().engine;
            (0..1200 / stride).for_each(|_| tiles.advance(&stride.into(), &StopCheck::default()).unwrap());
            assert!(tiles.snapshot() == advanced(Dense, &start, &setup, 1200), "{rule} by {stride}");
        }
    }
}

/// Its speed is 4 cells in 40 generations.
const WIDE_SHIP: &str = "x = 7, y = 8, rule = R4,C0,M1,S24..38,B22..31,NM\nb4o$o4bo$o4b2o$2o2b3o$7o$b4o$b4o$b4o!";

#[test]
fn a_ship_that_only_the_dense_engine_runs_reaches_a_far_future() {
    let (ship, rule) = opened(WIDE_SHIP);
    let law = Law { rule, ..life() };
    let tube = Topology { height: Some(40), joins: Joins::Straight, width: None };
    for (kind, law, ship, topology, [dx, dy]) in
        [(Auto, &law, &ship, Topology::plane(), [4, 0]), (Dense, &life(), &lightweight_spaceship(), tube, [-20, 0])]
    {
        let setup = setup(law, topology, 1);
        let (start, periods) = (advanced(Dense, ship, &setup, 407), 10i64.pow(15));
        let mut driver = new_driver(&advanced(Dense, ship, &setup, 400), setup, kind).unwrap();
        assert_eq!(drive(&mut driver, &(40 * periods as u64 + 7).into(), &StopCheck::default()).1, None);
        assert_eq!(driver.engine().snapshot(), start.translate(dx * periods, dy * periods));
    }
}

/// The dense engine steps only the part of the board around the ship, which comes round to where it began.
#[test]
fn a_lone_ship_goes_round_a_large_torus() {
    let (ship, rule) = opened(WIDE_SHIP);
    let wide = setup(&Law { rule, ..life() }, Topology::torus(800, 300).unwrap(), 1);
    let start = advanced(Dense, &ship, &wide, 400);
    assert_eq!(advanced(Dense, &start, &wide, 8000), start);
    assert_eq!(advanced(Dense, &glider(), &setup(&life(), Topology::torus(600, 300).unwrap(), 1), 2400), glider());
}

proptest! {
    #![proptest_config(cases(60))]

    /// The tiles on the far side of an edge are asleep or missing until something comes across.
    #[test]
    fn ships_cross_shifted_and_twisted_edges(topology in twisted_grid((50..200u32, 50..200u32)), way in 0..8usize, x in -20..20i64, has_history: bool) {
        let law = if has_history { marked_laws::marked(life(), marked_laws::MOORE.into(), "History") } else { life() };
        let start = glider().translate(x, 9).union(&lightweight_spaceship().translate(-9, x - 20 * x.signum())).transform(Symmetry::ALL[way]);
        prop_assume!(topology.check_holds(&start.bounds().unwrap()).is_ok());
        let setup = setup(&law, topology, 1);
        prop_assert_eq!(advanced(Tiles, &start, &setup, 1500), advanced(Dense, &start, &setup, 1500));
    }

    /// Under a rule's file the tiles step only the cells beside a change, from one visit to the next.
    #[test]
    fn engines_agree_on_long_runs_of_tables(
        law in laws::tables(),
        topology in prop_oneof![Just(Topology::plane()), plain_grid((40..100u32, 40..100u32)), twisted_grid((40..100u32, 40..100u32))],
        seed: u64,
        strides in prop::collection::vec(prop_oneof![1..9u64, 1..70u64], 1..5),
    ) {
        prop_assume!(!law.rule.fills_space());
        let (start, setup) = (soup(12, 12, seed).translate(12, 12), setup(&law, topology, 1));
        let mut tiles = new_engine(Tiles, &start, setup.clone()).unwrap().engine;
        strides.iter().for_each(|&stride| tiles.advance(&stride.into(), &StopCheck::default()).unwrap());
        prop_assert_eq!(tiles.snapshot(), advanced(Dense, &start, &setup, strides.iter().sum()));
    }
}
