//! Why one cell lives or dies.

use ticklife::{Pattern, Reason, Rule, Topology, Universe};

#[test]
fn a_fate_comes_true_on_every_grid_and_under_every_kind_of_rule() {
    for rule in ["B3/S23", "B2-a/S12", "B2/S34H", "B013/S23", "B0123478/S34678"] {
        for grid in ["", ":P6,6", ":T6,6", ":T6+1,6", ":K6*,6", ":C6,6", ":S6", ":T6,0"] {
            let (rule, grid) = Rule::parse_with_grid(&format!("{rule}{grid}")).unwrap();
            let soup = Pattern::random(6, 6, 0.5, 1).unwrap().translate(-3, -3);
            let mut universe = Universe::new(soup, rule.clone(), grid.unwrap_or_default()).unwrap();
            let places = || (-5..5).flat_map(|y| (-5..5).map(move |x| (x, y)));
            for _ in 0..3 {
                let foretold = Vec::from_iter(places().map(|(x, y)| universe.fate(x, y).unwrap().next_state));
                universe.advance(1).unwrap();
                let background = rule.background(universe.generation());
                let states = Vec::from_iter(places().map(|(x, y)| universe.get(x, y) ^ background));
                assert_eq!(foretold, states, "{rule} on {grid:?}");
            }
        }
    }
}

#[test]
fn each_reason_has_its_case() {
    let reason = |rule: &str, is_alive: bool, count: usize| {
        let around = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0)].into_iter().take(count);
        let cells = Pattern::from_cells(around.chain(is_alive.then_some((0, 0))));
        Universe::new(cells, rule.parse().unwrap(), Topology::plane()).unwrap().fate(0, 0).unwrap().reason
    };
    assert_eq!(reason("Life", true, 1), Reason::Underpopulation);
    assert_eq!(reason("Life", true, 2), Reason::Survival);
    assert_eq!(reason("Life", true, 4), Reason::Overpopulation);
    assert_eq!(reason("Life", false, 3), Reason::Reproduction);
    assert_eq!(reason("Life", false, 2), Reason::NoBirth);
    assert_eq!(reason("B3/S24", true, 3), Reason::NoSurvival);
    assert_eq!(Universe::default().fate(i64::MIN, i64::MAX).unwrap().reason, Reason::NoBirth);
}

#[test]
fn only_the_rules_own_neighbours_are_counted() {
    let square = Pattern::from_cells((-1..=1).flat_map(|x| (-1..=1).map(move |y| (x, y))));
    for (rule, neighbours) in [("B3/S23", 8), ("B2/S34H", 6), ("B3/S23V", 4)] {
        let fate = Universe::new(square.clone(), rule.parse().unwrap(), Topology::plane()).unwrap().fate(0, 0).unwrap();
        assert_eq!((fate.live_neighbours, fate.reason), (neighbours, Reason::Overpopulation), "{rule}");
    }
}
