//! Reading and editing an engine where it stands.

use std::sync::atomic::AtomicBool;

use super::*;
use crate::{BigInt, Bounds};

proptest! {
    #![proptest_config(cases(60))]

    /// Between edits the engine runs, and is left in the middle of a step.
    #[test]
    fn an_engine_is_read_and_edited_where_it_stands(
        law in prop_oneof![3 => Just(life()), 1 => laws::binary(), 1 => laws::with_states(), 1 => rare_laws::margolus()],
        topology in prop_oneof![2 => Just(Topology::plane()), 1 => plain_grid((40..130u32, 40..130u32))],
        seed: u64,
        edits in prop::collection::vec((1..60u64, -150..150i64, -150..150i64, 1..70u32), 1..5),
    ) {
        prop_assume!(law.rule.check_grid(&topology).is_ok());
        let (start, first) = (soup(40, 40, seed), setup(&law, topology, 1));
        let scale = if law.rule == life().rule { 20 } else { 1 };
        for &kind in engines_for(&first) {
            let (mut engine, mut setup) = (new_engine(kind, &start, first.clone()).unwrap().engine, first.clone());
            let mut expected = start.clone();
            for &(generations, x, y, side) in &edits {
                let generations = generations * scale + seed % 4;
                engine.advance(&generations.into(), &StopCheck::default()).unwrap();
                expected = advanced(Dense, &expected, &setup, generations);
                setup.phase = setup.phase.later(generations as usize);
                let region = Bounds::new(x, y, x + i64::from(side), y + i64::from(side / 2));
                let region = topology.clip(&region).unwrap_or(Bounds::new(-9, -9, 9, 9));
                prop_assert_eq!(engine.snapshot_around(&region).crop(&region), expected.crop(&region), "{}", kind);
                prop_assert_eq!((engine.population(), engine.bounds()), (expected.population(), expected.bounds()), "{}", kind);

                let cancelled = StopCheck { cancel: Some(&AtomicBool::new(true)), deadline: None };
                let done = engine.advance(&1000u32.into(), &cancelled).map_or_else(|stopped| stopped.done, |()| 1000u32.into());
                if let done @ 1.. = u64::try_from(done).unwrap() {
                    expected = advanced(Dense, &expected, &setup, done);
                    setup.phase = setup.phase.later(done as usize);
                }
                let highest = (law.rule.states() - 1) as u8;
                let cells = soup(side, side, seed).translate(x, y).crop(&region).cells().unwrap();
                let drawn = Pattern::from_states(cells.map(|(x, y, _)| (x, y, if (x + y) % 3 == 0 { highest } else { 1 })));
                let covered = expected.live().crop(&region).union(&drawn.live());
                expected = expected.difference(&covered).union(&drawn);
                if engine.edit(&covered, &drawn).is_err() {
                    prop_assert_eq!(kind, Dense, "only a dense board can be too small");
                    engine = new_engine(kind, &expected, setup.clone()).unwrap().engine;
                }
                prop_assert_eq!((engine.snapshot(), engine.population()), (expected.clone(), expected.population()), "{}", kind);
            }
            engine.advance(&50u8.into(), &StopCheck::default()).unwrap();
            prop_assert_eq!(engine.snapshot(), advanced(Dense, &expected, &setup, 50), "{}", kind);
        }
    }
}

#[test]
fn a_look_at_a_part_copies_little_of_a_large_pattern() {
    let (start, corner) = (soup(2000, 2000, 1), Bounds::new(0, 0, 30, 30));
    for kind in [Tiles, HashLife] {
        let engine = new_engine(kind, &start, setup(&life(), Topology::plane(), 1)).unwrap().engine;
        assert!(engine.snapshot_around(&corner).population() < start.population() / 100u8, "{kind}");
    }
}

#[test]
fn an_edit_keeps_what_hashlife_has_learnt() {
    let mut engine = new_engine(HashLife, &soup(64, 64, 1), setup(&life(), Topology::plane(), 1)).unwrap().engine;
    engine.advance(&2000u32.into(), &StopCheck::default()).unwrap();
    let (learnt, far) = (engine.bytes(), glider().translate(BigInt::from(10).pow(30), -7));
    let expected = engine.snapshot().union(&far);
    engine.edit(&far, &far).unwrap();
    assert!(engine.bytes() >= learnt && engine.snapshot() == expected);
    assert_eq!((engine.population(), engine.bounds()), (expected.population(), expected.bounds()));
}

proptest! {
    #![proptest_config(cases(30))]

    /// The tiles bring their count up to date from what has changed, while tiles come and go and ships leave them.
    #[test]
    fn a_count_after_every_short_step_is_exact(
        topology in prop_oneof![Just(Topology::plane()), plain_grid((60..200u32, 60..200u32)), twisted_grid((60..130u32, 60..130u32))],
        seed: u64,
        stride in 1..7u64,
    ) {
        let start = soup(30, 30, seed).union(&glider().translate(20, 20));
        let [mut tiles, mut dense] = [Tiles, Dense].map(|kind| new_engine(kind, &start, setup(&life(), topology, 1)).unwrap().engine);
        for step in 0..700 {
            for engine in [&mut tiles, &mut dense] { engine.advance(&stride.into(), &StopCheck::default()).unwrap(); }
            if !splitmix64(seed, step).is_multiple_of(4) {
                prop_assert_eq!((tiles.population(), tiles.bounds()), (dense.population(), dense.bounds()), "step {}", step);
            }
        }
        prop_assert_eq!(tiles.snapshot(), dense.snapshot());
    }
}
