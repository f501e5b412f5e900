//! Engines that are stopped by a deadline, a cancellation or the limit on memory.

use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use super::*;

proptest! {
    #![proptest_config(cases(12))]

    /// Wherever a deadline happens to fall, the cells are those of the generation named, and the run goes on.
    #[test]
    fn interruptions_lose_nothing(kind in select(EngineKind::ALL), seed: u64, mut microseconds in 50..3000u64) {
        let (start, setup) = (soup(150, 150, seed), setup(&life(), Topology::plane(), 2));
        let mut driver = new_driver(&start, setup.clone(), kind).unwrap();
        let (mut expected, mut remaining) = (start, 5000);
        while remaining > 0 {
            let deadline = Some(Instant::now() + Duration::from_micros(microseconds));
            let (done, cause) = drive(&mut driver, &remaining.into(), &StopCheck { deadline, cancel: None });
            let done = u64::try_from(done).unwrap();
            prop_assert_eq!(cause, (done < remaining).then_some(Error::TimedOut));
            if done > 0 {
                expected = advanced(Tiles, &expected, &setup, done);
            }
            prop_assert_eq!(&driver.engine().snapshot(), &expected);
            (remaining, microseconds) = (remaining - done, microseconds * 3 / 2);
            // Now and then the caller changes its mind, so that what was under way is of no use.
            if remaining > 7 && microseconds % 3 == 0 {
                prop_assert_eq!(drive(&mut driver, &7u8.into(), &StopCheck::default()).1, None);
                (expected, remaining) = (advanced(Tiles, &expected, &setup, 7), remaining - 7);
            }
        }
        prop_assert_eq!(&driver.engine().snapshot(), &expected);
    }
}

/// An engine that dropped its work at a deadline would never finish, since its step takes many such slices.
#[test]
fn a_long_step_is_finished_in_short_slices() {
    let (start, setup) = (soup(4000, 4000, 1), setup(&life(), Topology::torus(4000, 4000).unwrap(), 2));
    let small = soup(900, 900, 1);
    for (kind, start, setup) in
        [(Dense, &start, &setup), (HashLife, &small, &Setup { topology: Topology::plane(), ..setup.clone() })]
    {
        let (mut engine, mut left) = (new_engine(kind, start, setup.clone()).unwrap(), BigUint::from(48u8));
        let slice = || StopCheck { deadline: Some(Instant::now() + Duration::from_micros(500)), cancel: None };
        let mut slices = 0;
        while let Err(stopped) = engine.advance(&left, 1.0, &slice()) {
            (left, slices) = (left - stopped.done, slices + 1);
        }
        assert!(slices > 1 && engine.rate > 0.0 && engine.done == 48u8.into(), "{kind}");
        assert_eq!(engine.engine.snapshot(), advanced(Tiles, start, setup, 48), "{kind}");
    }
}

#[test]
fn a_growing_pattern_stops_whole_at_the_limit_on_memory() {
    let seeds = setup(&by_counts(0b100, 0), Topology::plane(), 1);
    let start = soup(10, 10, 1);
    for &kind in EngineKind::ALL {
        let mut driver = new_driver(&start, Setup { memory: 200_000, ..seeds.clone() }, kind).unwrap();
        let (done, cause) = drive(&mut driver, &1_000_000u32.into(), &StopCheck::default());
        assert_eq!(cause, Some(Error::OutOfMemory), "{kind}");
        let done = u64::try_from(done).unwrap();
        assert!(done > 30, "{kind} made only {done} generations");
        assert!(driver.engine().snapshot() == advanced(Dense, &start, &seeds, done), "{kind}");
    }
}

#[test]
fn hashlife_ends_when_one_stage_is_more_than_its_memory_spares() {
    let mut outcomes = Vec::new();
    for memory in (47_000..150_000).step_by(7_000) {
        let (start, setup) = (soup(200, 200, 1), Setup { memory, ..setup(&life(), Topology::plane(), 1) });
        let mut engine = new_engine(HashLife, &start, setup.clone()).unwrap().engine;
        let stop_check = StopCheck { deadline: Some(Instant::now() + Duration::from_secs(60)), cancel: None };
        let outcome = engine.advance(&100u8.into(), &stop_check);
        outcomes.push(outcome.is_ok());
        match outcome {
            Ok(()) => assert!(engine.snapshot() == advanced(Dense, &start, &setup, 100)),
            Err(stopped) => assert_eq!((stopped.cause, engine.snapshot()), (Error::OutOfMemory, start)),
        }
    }
    assert!(outcomes.contains(&false), "no limit was too small");
}

#[test]
fn a_cancelled_engine_keeps_its_cells() {
    let (start, setup) = (soup(50, 50, 1), setup(&life(), Topology::plane(), 1));
    for &kind in engines_for(&setup) {
        let mut engine = new_engine(kind, &start, setup.clone()).unwrap().engine;
        let stopped = engine
            .advance(&99u8.into(), &StopCheck { cancel: Some(&AtomicBool::new(true)), deadline: None })
            .unwrap_err();
        assert_eq!((stopped.done, stopped.cause, engine.snapshot()), (BigUint::ZERO, Error::Cancelled, start.clone()));
    }
}

#[test]
fn a_slow_piece_is_finished_in_short_slices() {
    let law = Law { rule: "R100,C2,S2-9000,B100-9000,NC".parse().unwrap(), ..life() };
    let (start, setup) = (soup(900, 900, 1), setup(&law, Topology::torus(900, 900).unwrap(), 1));
    let mut engine = new_engine(Dense, &start, setup.clone()).unwrap().engine;
    let slice = || StopCheck { deadline: Some(Instant::now() + Duration::from_micros(500)), cancel: None };
    assert!((0..1000).any(|_| engine.advance(&1u8.into(), &slice()).is_ok()));
    assert!(engine.snapshot() == advanced(Dense, &start, &setup, 1));
}
