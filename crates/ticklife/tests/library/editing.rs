//! What the viewers ask of the library.

use ticklife::{Bounds, EngineKind, Pattern, Rule, Settings, Symmetry, Topology, Universe};

#[test]
fn a_rectangle_turns_in_place() {
    for (width, height) in [(1, 1), (4, 7), (7, 4), (5, 9), (6, 6)] {
        let place = Bounds::new(-3, 10, width - 4, height + 9);
        let cells = Pattern::random(width as u32, height as u32, 0.6, 3).unwrap().translate(-3, 10);
        let cells = cells.union(&Pattern::from_cells([(50, 50)]));
        for symmetry in Symmetry::ALL {
            let mut state = (cells.clone(), place.clone());
            for _ in 0..4 {
                state = state.0.transform_within(&state.1, symmetry);
                assert_eq!(state.0.without(&state.1), Pattern::from_cells([(50, 50)]));
                assert_eq!(state.0.population(), cells.population());
            }
            assert_eq!(state, (cells.clone(), place.clone()), "{width}x{height} {symmetry:?}");
        }
    }
}

#[test]
fn a_look_ahead_agrees_with_a_step() {
    let grids = ["", "P20,20", "T20,20", "T20+3,20", "K20*,20", "C20,20", "S20", "T0,20", "T20,0"];
    let wide = ["", "T20,20"].map(|grid| ("R3,C0,M1,S14..22,B15..19,NM", grid));
    for (rule, grid) in grids.map(|grid| ("Life", grid)).into_iter().chain(wide) {
        let cells = Pattern::random(20, 20, 0.4, 7).unwrap().translate(-10, -10);
        let now = Universe::new(cells, rule.parse().unwrap(), grid.parse().unwrap()).unwrap();
        let mut next = now.clone();
        next.advance(1).unwrap();
        for region in [Bounds::new(-3, -3, 2, 4), Bounds::new(-14, -12, -5, -6), Bounds::new(5, -30, 30, 30)] {
            assert_eq!(now.next_within(&region).unwrap(), next.snapshot().crop(&region), "{grid} {region:?}");
        }
    }
}

#[test]
fn an_edit_in_place_gives_what_a_new_universe_would() {
    let block = Pattern::from_cells([(0, 0), (1, 0), (0, 1), (1, 1)]);
    for &engine in EngineKind::ALL {
        let (mut universe, mut settings) = (Universe::load("acorn").unwrap(), Settings::default());
        settings.engine = engine;
        universe.set_settings(settings);
        for distance in [3i64, 40, 3000] {
            universe.advance(333).unwrap();
            let (erased, drawn) = (Pattern::random(30, 30, 0.5, 1).unwrap(), block.translate(distance, 5));
            let mut expected = universe.clone();
            expected.set_pattern(expected.snapshot().difference(&erased).union(&drawn)).unwrap();
            universe.edit(&erased, &drawn).unwrap();
            for universe in [&mut universe, &mut expected] {
                universe.set(-3, 2, 1).unwrap();
                universe.advance(50).unwrap();
            }
            assert_eq!((universe.population(), universe.bounds()), (expected.population(), expected.bounds()));
            assert_eq!(universe.snapshot(), expected.snapshot(), "{engine}");
        }
    }
}

#[test]
fn an_aligned_move_keeps_a_patterns_behaviour() {
    let (rule, soup): (Rule, _) = ("R1,C2,S2-4,B4,NL".parse().unwrap(), Pattern::random(9, 9, 0.5, 1).unwrap());
    let next = |cells: Pattern| {
        let mut universe = Universe::new(cells, rule.clone(), Topology::plane()).unwrap();
        universe.advance(2).unwrap();
        universe.snapshot()
    };
    assert_ne!(next(soup.translate(1, 0)), next(soup.clone()).translate(1, 0));
    for (dx, dy) in [(1, 0), (0, 1), (1, 1), (-3, 2), (4, -7)] {
        let (x, y) = rule.aligned_move(dx.into(), dy.into());
        assert_eq!((&x, &y), (&(dx - ((dx + dy) & 1)).into(), &dy.into()));
        assert_eq!(next(soup.translate(x.clone(), y.clone())), next(soup.clone()).translate(x, y));
    }
}

#[test]
fn a_rectangle_is_clipped_to_the_grid() {
    let board = Topology::board(4, 4).unwrap();
    assert_eq!(board.clip(&Bounds::new(0, -9, 9, 0)), Some(Bounds::new(0, -2, 1, 0)));
    assert_eq!(board.clip(&Bounds::new(2, 0, 9, 0)), None);
}
