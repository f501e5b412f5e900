use std::sync::atomic::AtomicBool;
use std::time::Instant;

use ticklife::analysis::{Identity, Kind, common_name, identify};
use ticklife::{Control, Error, Pattern, Symmetry};

use super::{cells, census, under, universe};

fn life(input: &str) -> Identity {
    under("B3/S23", cells(input))
}

/// Two inputs, the second moved.
fn beside(first: &str, second: &str, dx: i64, dy: i64) -> Pattern {
    cells(first).union(&cells(second).translate(dx, dy))
}

#[test]
fn what_repeats_has_a_period_a_heat_and_a_population_range() {
    for (input, kind, period, heat, range) in [
        ("beehive", Kind::StillLife, 1, 0.0, (6, 6)),
        ("blinker", Kind::Oscillator, 2, 4.0, (3, 3)),
        ("pulsar", Kind::Oscillator, 3, 128.0 / 3.0, (48, 72)),
        ("pentadecathlon", Kind::Oscillator, 15, 22.4, (12, 40)),
        ("glider", Kind::Spaceship, 4, 4.0, (5, 5)),
        ("lwss", Kind::Spaceship, 4, 11.0, (9, 12)),
    ] {
        let found = life(input);
        assert_eq!((found.kind, found.period, found.heat), (kind, Some(period), Some(heat)), "{input}");
        assert_eq!((found.population_range, found.lifespan), (Some(range), None), "{input}");
    }
}

#[test]
fn speeds_are_written_as_usual() {
    for (input, displacement, speed) in [
        ("glider", (1, 1), "c/4 diagonal"),
        ("hwss", (-2, 0), "c/2 orthogonal"),
        ("loafer", (-1, 0), "c/7 orthogonal"),
        ("copperhead", (0, -1), "c/10 orthogonal"),
    ] {
        let found = life(input);
        assert_eq!((found.displacement, found.speed().as_deref()), (Some(displacement), Some(speed)));
    }
    assert_eq!(under("B2/S", cells("b2o$o2bo!")).speed().as_deref(), Some("c orthogonal"));
    let mut knight = Identity::default();
    (knight.period, knight.displacement) = (Some(12), Some((-2, 4)));
    assert_eq!(knight.speed().as_deref(), Some("(2,1)c/6 oblique"));
    knight.displacement = Some((0, 10));
    assert_eq!(knight.speed().as_deref(), Some("5c/6 orthogonal"));
}

#[test]
fn an_object_is_one_and_has_one_apgcode_in_every_phase_and_orientation() {
    for input in ["eater", "beacon", "pulsar", "koks-galaxy", "pentadecathlon", "queen-bee-shuttle", "hwss", "loafer"] {
        let first = life(input);
        let code = first.apgcode.as_deref().unwrap();
        assert!(common_name(code).is_some(), "{input} is {code}");
        let mut object = universe(cells(input), "B3/S23");
        for &symmetry in Symmetry::ALL.iter().cycle().take(first.period.unwrap().max(8) as usize) {
            object.advance(1).unwrap();
            let turned = object.snapshot().transform(symmetry);
            assert_eq!(under("B3/S23", turned.clone()).apgcode.as_deref(), Some(code));
            // Beside something of another speed, it is found cluster by cluster.
            let pair = under("B3/S23", turned.union(&cells("glider").translate(100, 300)));
            assert_eq!((pair.lifespan, pair.census.unwrap().count(code)), (Some(0), 1), "{input}");
        }
    }
}

#[test]
fn methuselahs_settle_at_their_known_generations() {
    for (input, lifespan, population) in [
        ("b-heptomino", 148, 28u32),
        ("pi-heptomino", 173, 55),
        ("thunderbird", 243, 46),
        ("r-pentomino", 1103, 116),
        ("acorn", 5206, 633),
        ("rabbits", 17331, 1744),
        ("2o$o!", 1, 4),
    ] {
        let found = life(input);
        assert_eq!((found.kind, found.lifespan), (Kind::Settles, Some(lifespan)), "{input}");
        assert_eq!(found.final_population, Some(population.into()), "{input}");
    }
    let left =
        [("xs4_33", 8), ("xq4_153", 6), ("xp2_7", 4), ("xs6_696", 4), ("xs5_253", 1), ("xs6_356", 1), ("xs7_2596", 1)];
    assert_eq!(census(&life("r-pentomino")), left);
    assert_eq!((life("r-pentomino").period, life("pi-heptomino").period), (None, Some(2)));
}

#[test]
fn what_dies_has_a_lifespan() {
    for (pattern, lifespan) in [(cells("diehard"), 130), (cells("o!"), 1), (Pattern::default(), 0)] {
        let found = under("B3/S23", pattern);
        assert_eq!((found.kind, found.lifespan, found.period), (Kind::Dies, Some(lifespan), None));
    }
}

#[test]
fn neighbours_that_do_not_need_each_other_count_as_their_parts() {
    let blocks = life("2ob2o$2ob2o!");
    assert_eq!((blocks.kind, blocks.apgcode.as_deref()), (Kind::StillLife, Some("xs8_rr")));
    assert_eq!(census(&blocks), [("xs4_33", 2)]);
    assert_eq!(census(&life("2ob2o$2ob2o2$2ob2o$2ob2o!")), [("xs4_33", 4)]);
    assert_eq!(census(&life("2b3o2$o5bo$o5bo$o5bo2$2b3o!")), [("xp2_7", 4)]);
    for whole in ["xs12_raar", "xs10_32qr", "xs6_39c", "xs14_g88m952z121"] {
        assert_eq!(census(&life(whole)), [(whole, 1)]);
    }
}

#[test]
fn a_still_life_that_falls_only_into_three_is_taken_apart() {
    let found = life("6b2o$2bobo2bo$bob2obo$bo4b2o$2ob2o$3b2ob2o$2o4bo$bob2obo$o2bobo$2o!");
    assert_eq!(found.kind, Kind::StillLife);
    assert!(found.census.unwrap().total() >= 3);
}

#[test]
fn a_collision_is_foreseen_however_far_off() {
    let near = under("B3/S23", beside("glider", "block", 20, 20));
    assert!(near.lifespan > Some(60));
    for distance in [1000, 1_000_000_000_000] {
        let far = under("B3/S23", beside("glider", "block", 20 + distance, 20 + distance));
        assert_eq!(far.lifespan, near.lifespan.map(|lifespan| lifespan + 4 * distance as u64));
        assert_eq!((far.kind, &far.census), (near.kind, &near.census));
    }
    let missed = under("B3/S23", beside("glider", "block", 1_000_000, 1_000_020));
    assert_eq!((missed.kind, missed.lifespan), (Kind::Settles, Some(0)));
}

/// The first generation from which the two inputs are what each would be alone, if they are by generation 200.
fn last_disturbance(first: &Pattern, second: &Pattern) -> Option<u64> {
    let mut universes = [first.clone(), second.clone(), first.union(second)].map(|pattern| universe(pattern, "B3/S23"));
    let mut lifespan = 0;
    for generation in 1..=200 {
        universes.iter_mut().for_each(|universe| universe.advance(1).unwrap());
        let [first, second, both] = universes.each_ref().map(|universe| universe.snapshot());
        lifespan = if first.union(&second) == both { lifespan } else { generation + 1 };
    }
    (lifespan < 200).then_some(lifespan)
}

#[test]
fn a_disturbance_that_leaves_no_trace_counts_toward_the_lifespan() {
    let mut disturbances = 0;
    for (dx, dy) in (-14..-10).flat_map(|dx| (-2..=14).map(move |dy| (dx, dy))) {
        let (ship, oncoming) = (cells("mwss"), cells("mwss").transform(Symmetry::RotateHalf).translate(dx, dy));
        if let Some(lifespan) = last_disturbance(&ship, &oncoming) {
            assert_eq!(under("B3/S23", ship.union(&oncoming)).lifespan, Some(lifespan));
            disturbances += usize::from(lifespan > 0);
        }
    }
    assert!(disturbances > 0);
}

#[test]
fn the_period_of_unrelated_oscillators_is_their_common_multiple() {
    let found =
        under("B3/S23", beside("pentadecathlon", "koks-galaxy", 40, 0).union(&cells("xp14_j9d0d9j").translate(0, 40)));
    assert_eq!((found.kind, found.period), (Kind::Oscillator, Some(840)));
    assert_eq!(found.census.unwrap().total(), 3);
    assert_eq!(under("B3/S23", beside("block", "block", 1 << 40, 0)).apgcode.as_deref(), Some("ov_s8"));
}

#[test]
fn guns_and_puffers_grow_with_the_period_of_their_machinery() {
    for (input, period, growth, speed) in [
        ("gosper-gun", 30, (5, 30), None),
        ("simkin-gun", 120, (5, 120), None),
        ("switch-engine", 288, (32, 288), Some("c/12 diagonal")),
    ] {
        let found = life(input);
        assert_eq!((found.kind, found.period, found.growth), (Kind::Grows, Some(period), Some(growth)), "{input}");
        assert_eq!(found.speed().as_deref(), speed);
    }
}

#[test]
#[ignore = "needs Golly's patterns"]
fn a_rake_whose_ships_swell_in_step_grows() {
    let golly = std::env::var("GOLLY_DIR").unwrap_or_else(|_| "/usr/share/golly".into());
    let found = life(&format!("{golly}/Patterns/Life/Rakes/forward-LWSS-rake-p90.rle"));
    assert_eq!((found.kind, found.period), (Kind::Grows, Some(90)));
}

#[test]
fn a_gun_whose_stream_ends_in_a_distant_eater_does_not_grow() {
    let far = 30 * 100;
    let found = under("B3/S23", beside("gosper-gun", "eater", 31 + far, 17 + far));
    assert_eq!((found.kind, found.period), (Kind::Settles, Some(30)));
    assert!(found.lifespan > Some(4 * far as u64));
}

#[test]
fn what_the_budget_cannot_decide_is_unknown() {
    let acorn = universe(cells("acorn"), "B3/S23");
    let found = identify(&acorn, 5000, Control::default()).unwrap();
    assert_eq!((found.kind, found.followed, found.stopped, found.census), (Kind::Unknown, Some(5000), None, None));
    assert_eq!(identify(&acorn, 5300, Control::default()).unwrap().lifespan, Some(5206));
    let doomed = universe(beside("glider", "block", 1000, 1000), "B3/S23");
    assert_eq!(identify(&doomed, 3000, Control::default()).unwrap().kind, Kind::Unknown);
    assert_eq!(identify(&universe(cells("acorn"), "B2/S"), 200, Control::default()).unwrap().kind, Kind::Unknown);

    let cancel = AtomicBool::new(true);
    let controls = [Control::default().cancel_on(&cancel), Control::default().deadline(Instant::now())];
    for (control, cause) in controls.into_iter().zip([Error::Cancelled, Error::TimedOut]) {
        let found = identify(&acorn, u64::MAX, control).unwrap();
        assert_eq!((found.kind, found.stopped), (Kind::Unknown, Some(cause)));
    }
}

#[test]
fn edges_change_what_a_glider_does() {
    let on = |grid: &str| under(&format!("B3/S23:{grid}"), cells("glider"));
    let walled = on("P20,20");
    assert_eq!((walled.kind, census(&walled)), (Kind::Settles, vec![("xs4_33", 1)]));
    for torus in ["T6,6", "T8,8", "T1001,1000", "T20+3,20", "T8,0"] {
        let found = on(torus);
        assert_eq!((found.kind, found.period, found.displacement), (Kind::Spaceship, Some(4), Some((1, 1))), "{torus}");
        assert_eq!((found.apgcode.as_deref(), found.heat), (Some("xq4_153"), Some(4.0)), "{torus}");
    }
    let twisted = on("K16*,16");
    assert_eq!((twisted.kind, twisted.period), (Kind::Oscillator, Some(128)));
    assert_eq!(census(&twisted), [("xq4_153", 1)]);
}

#[test]
fn objects_across_a_seam_are_whole() {
    for (grid, halves) in [("T10,10", [(-5, 0), (4, 0)]), ("K10*,10", [(-5, 0), (4, 0)]), ("S10", [(-5, 0), (0, -5)])] {
        let down = if grid == "S10" { (1, 0) } else { (0, 1) };
        let [(x, y), (far_x, far_y)] = halves;
        let block = Pattern::from_cells([(x, y), (x, y + 1), (far_x, far_y), (far_x + down.0, far_y + down.1)]);
        let found = under(&format!("B3/S23:{grid}"), block);
        assert_eq!((found.apgcode.as_deref(), census(&found)), (Some("xs4_33"), vec![("xs4_33", 1)]), "{grid}");
    }
    let circling = under("B3/S23:T40,40", beside("glider", "block", -15, 5));
    assert_eq!((circling.kind, circling.period), (Kind::Oscillator, Some(160)));
    assert_eq!(census(&circling), [("xs4_33", 1), ("xq4_153", 1)]);
}

#[test]
fn a_spaceship_escapes_along_a_channel() {
    let found = under("B3/S23:P0,30", beside("lwss", "block", 30, 0));
    assert_eq!((found.kind, found.lifespan), (Kind::Settles, Some(0)));
    assert_eq!(census(&found), [("xs4_33", 1), ("xq4_6frc", 1)]);
}

#[test]
fn on_a_small_grid_the_answer_is_that_of_remembering_every_generation() {
    let rules = ["B3/S23", "B36/S125", "B2-a/S12", "B2/S34H", "B017/S1", "B0123478/S01234678", "W110"];
    for (rule, grid) in rules.iter().flat_map(|rule| ["P5,6", "K5*,4", "C4,5", "S4"].map(|grid| (rule, grid))) {
        for seed in 0..4 {
            let soup = Pattern::random(4, 4, 0.5, seed).unwrap().translate(-2, -2);
            let mut board = universe(soup.clone(), &format!("{rule}:{grid}"));
            let mut seen = Vec::new();
            let entry = loop {
                let state = (board.snapshot(), board.rule().background(board.generation()));
                if let Some(entry) = seen.iter().position(|earlier| *earlier == state) {
                    break entry;
                }
                seen.push(state);
                board.advance(1).unwrap();
            };
            let found = under(&format!("{rule}:{grid}"), soup);
            let period = (!board.snapshot().is_empty()).then_some((seen.len() - entry) as u64);
            assert_eq!((found.lifespan.unwrap_or(0), found.period), (entry as u64, period), "{rule}:{grid} {seed}");
        }
    }
}

#[test]
fn an_apgcode_opens_as_the_same_object_under_any_rule() {
    let mut checked = 0;
    for rule in ["B36/S125", "B2-a/S12", "B2/S34H", "B3678/S34678", "B026/S1", "B0123478/S01234678"] {
        for soup in 0..5 {
            let soup = universe(Pattern::soup(&format!("any_{soup}")), rule);
            let found = identify(&soup, 500, Control::default()).unwrap();
            for (code, _) in found.census.iter().flat_map(|census| census.iter()) {
                let object = under(rule, cells(code));
                assert_eq!((object.apgcode.as_deref(), census(&object)), (Some(code), vec![(code, 1)]), "{rule}");
                checked += 1;
            }
        }
    }
    assert!(checked > 40, "{checked}");
}

#[test]
fn the_place_and_the_generation_of_the_input_do_not_matter() {
    let far = ticklife::BigInt::from(10).pow(40);
    let mut moved = universe(cells("b-heptomino").translate(far.clone(), -far), "B3/S23");
    moved.set_generation(77u8);
    assert_eq!(identify(&moved, u64::MAX, Control::default()).unwrap(), life("b-heptomino"));
}

#[test]
fn what_never_changes_is_a_still_life_under_a_rule_that_has_a_period() {
    let found = |input: &str, rule: &str| {
        let found = under(rule, cells(input));
        (found.kind, found.period, found.apgcode)
    };
    assert_eq!(found("xs4_33", "Life|HighLife"), (Kind::StillLife, Some(1), Some("xs4_33".into())));
    assert_eq!(found("xp2_7", "Life|HighLife"), (Kind::Oscillator, Some(2), Some("xp2_7".into())));
    assert_eq!(found("xs4_33", "M0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15"), (Kind::StillLife, Some(1), None));
}
