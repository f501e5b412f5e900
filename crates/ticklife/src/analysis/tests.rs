use super::census::NAMES;
use super::{Kind, identify};
use crate::orbit::{RuleOnGrid, cells_of};
use crate::{Control, Pattern, Rule, Topology, Universe};

#[test]
fn stepping_cell_by_cell_agrees_with_the_engines() {
    let rules = ["B3/S23", "B2-a/S12", "B2/S34H", "B13/S012V", "B017/S1", "B0123478/S01234678", "W110"];
    let grids = ["P9,8", "T9,8", "T8,0", "P0,9", "T9+2,8", "T9,8-3", "K9*,8", "K9,8*+1", "C9,8", "S9"];
    for (rule, seed) in rules.into_iter().zip(1..) {
        let rule: Rule = rule.parse().unwrap();
        for topology in grids.map(|grid| grid.parse().unwrap()).into_iter().chain([Topology::plane()]) {
            let soup = Pattern::random(8, 8, 0.4, seed).unwrap().translate(-4, -4);
            let (space, mut cells) = (RuleOnGrid::new(&rule, topology), cells_of(&soup).unwrap());
            let mut universe = Universe::new(soup, rule.clone(), topology).unwrap();
            for generation in 0..12 {
                cells = space.step(&cells, generation);
                universe.advance(1).unwrap();
                assert_eq!(Some(&cells), cells_of(&universe.snapshot()).as_ref(), "{rule}:{topology} at {generation}");
            }
        }
    }
}

#[test]
fn a_rule_has_just_the_orientations_that_it_cannot_tell_apart() {
    for (rule, count) in [("B3/S23", 8), ("B2-a/S12", 8), ("B13/S012V", 8), ("B2/S34H", 12), ("W90", 2), ("W110", 1)] {
        assert_eq!(RuleOnGrid::new(&rule.parse().unwrap(), Topology::plane()).orientations().len(), count, "{rule}");
    }
}

#[test]
fn every_named_apgcode_is_canonical() {
    for (code, name) in NAMES {
        let found = identify(&Universe::load(code).unwrap(), 1000, Control::default()).unwrap();
        assert!(matches!(found.kind, Kind::StillLife | Kind::Oscillator | Kind::Spaceship), "{name}");
        assert_eq!(found.apgcode.as_deref(), Some(*code), "{name}");
    }
}
