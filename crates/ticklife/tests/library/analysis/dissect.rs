//! `components` and `find`.

use std::collections::BTreeSet;

use ticklife::analysis::{FindOptions, Kind, Matches, components, find};
use ticklife::{Bounds, Control, Error, Pattern, Symmetry};

use super::{after, cells, census, under, universe};

const LIFE: &str = "B3/S23";

/// The apgcodes in their order. The parts must add up to the whole.
fn codes(rule: &str, pattern: &Pattern) -> Vec<String> {
    let parts = components(&universe(pattern.clone(), rule), Control::default()).unwrap();
    assert_eq!(parts.iter().fold(Pattern::default(), |all, part| all.union(&part.pattern)), *pattern);
    assert_eq!(parts.iter().map(|part| part.pattern.population()).sum::<ticklife::BigUint>(), pattern.population());
    parts.into_iter().map(|part| part.apgcode.unwrap_or(Kind::Active.to_string())).collect()
}

#[test]
fn an_object_is_one_component_in_every_phase_even_beside_something_that_will_hit_it() {
    for (input, period) in
        [("pulsar", 3), ("pentadecathlon", 15), ("beacon", 2), ("hwss", 4), ("xp30_w33z8kqrqk8zzzx33", 30)]
    {
        let code = under(LIFE, cells(input)).apgcode.unwrap();
        for phase in 0..period {
            let scene = after(phase, LIFE, cells(input)).union(&cells("glider").translate(-9, -9));
            assert_eq!(codes(LIFE, &scene), ["xq4_153", &code], "{input} at {phase}");
        }
    }
}

#[test]
fn an_object_in_pieces_is_whole_though_chaos_soon_reaches_it() {
    let scene = cells("b2o6b2o7b2o$o2bo4bo2bo5b2o$o2bo4bo2bo6bo$o2bo4bo2bo$b2o6b2o!");
    assert_eq!(codes(LIFE, &scene), ["xp15_4r4z4r4", "active"]);
    for (input, period) in [("pentadecathlon", 15), ("xp30_w33z8kqrqk8zzzw33", 30)] {
        let code = under(LIFE, cells(input)).apgcode.unwrap();
        for phase in 0..period {
            let object = after(phase, LIFE, cells(input));
            let bounds = object.bounds().unwrap();
            let scene = object.union(&cells("r-pentomino").translate(bounds.right + 10, bounds.top));
            assert!(codes(LIFE, &scene).contains(&code), "{input} at {phase}");
        }
    }
}

#[test]
fn the_components_of_ash_are_its_census() {
    for (rule, soup) in
        (0..12).flat_map(|soup| [LIFE, "B36/S23:T40,40", "B013/S2", "345/2/4:T24,24"].map(|rule| (rule, soup)))
    {
        let start = Pattern::soup(&format!("parts_{soup}")).translate(-8, -8);
        let found = ticklife::analysis::identify(&universe(start.clone(), rule), 8000, Control::default()).unwrap();
        // On a torus the whole may repeat only after its ships have gone round.
        if found.census.is_some() && (!rule.contains(':') || found.period <= Some(12)) {
            let mut wanted =
                Vec::from_iter(census(&found).iter().flat_map(|&(code, count)| vec![code.to_owned(); count as usize]));
            let mut listed = codes(rule, &after(2 * found.lifespan.unwrap() + 400, rule, start));
            wanted.sort();
            listed.sort();
            assert_eq!(listed, wanted, "{rule} {soup}");
        }
    }
}

#[test]
fn what_does_not_repeat_is_linked_within_two_cells_but_not_two_on_both_axes() {
    assert_eq!(codes(LIFE, &cells("o$2bo!")), ["active"]);
    assert_eq!(codes(LIFE, &cells("o2$2bo!")), ["active", "active"]);
    assert_eq!(
        codes(LIFE, &cells("2ob2o$2ob2o4$b2o$2o$bo!").translate(1i128 << 80, 0)),
        ["xs4_33", "xs4_33", "active"]
    );
}

#[test]
fn a_glider_across_a_seam_is_one_component_and_one_match() {
    for time in 0..48 {
        let (rule, moved) = ("B3/S23:T12,12", |pattern| after(time, "B3/S23:T12,12", pattern));
        assert_eq!(codes(rule, &moved(cells("glider"))), ["xq4_153"], "{time}");
        let found = replacing(rule, &moved(cells("glider")), &cells("glider"), 1, cells("glider"));
        assert_eq!((found.count, found.replaced), (1u8.into(), Some(moved(cells("glider")))), "{time}");
    }
}

fn replacing(rule: &str, pattern: &Pattern, object: &Pattern, margin: u32, other: Pattern) -> Matches {
    let mut options = FindOptions::default();
    (options.margin, options.replacement) = (margin, Some(other));
    find(&universe(pattern.clone(), rule), object, &options, Control::default()).unwrap()
}

/// Every copy of an object whose period divides 4, by trying each form at each cell.
fn copies(pattern: &Pattern, object: &Pattern, margin: i64) -> BTreeSet<Vec<(i64, i64)>> {
    let list = |pattern: &Pattern| Vec::from_iter(pattern.cells().unwrap().map(|(x, y, _)| (y, x)));
    let (all, mut found) = (BTreeSet::from_iter(list(pattern)), BTreeSet::new());
    for (phase, symmetry) in (0..4).flat_map(|phase| Symmetry::ALL.map(|symmetry| (phase, symmetry))) {
        let form = list(&after(phase, LIFE, object.clone()).transform(symmetry));
        for &(y, x) in &all {
            let copy = Vec::from_iter(form.iter().map(|cell| (cell.0 - form[0].0 + y, cell.1 - form[0].1 + x)));
            let is_near = |other: &(i64, i64)| {
                copy.iter().any(|cell| (cell.0 - other.0).abs().max((cell.1 - other.1).abs()) <= margin)
            };
            if copy.iter().all(|cell| all.contains(cell))
                && all.iter().filter(|other| is_near(other)).count() == copy.len()
            {
                found.insert(copy);
            }
        }
    }
    found
}

#[test]
fn finding_on_the_tree_agrees_with_trying_every_place() {
    let mut total = 0;
    for (seed, object, margin) in
        [(1, "block", 0), (2, "block", 1), (3, "blinker", 2), (4, "glider", 1), (5, "beehive", 9), (6, "boat", 1)]
    {
        let ash = after(300, LIFE, Pattern::random(150, 120, 0.4, seed).unwrap()).translate(-37, 11);
        let (wanted, found) = (
            copies(&ash, &cells(object), margin),
            replacing(LIFE, &ash, &cells(object), margin as u32, Pattern::default()),
        );
        let pattern = |copy: &Vec<(i64, i64)>| Pattern::from_cells(copy.iter().map(|&(y, x)| (x, y)));
        let mut corners = Vec::from_iter(
            wanted.iter().map(|copy| pattern(copy).bounds().map(|bounds| (bounds.top, bounds.left)).unwrap()),
        );
        corners.sort();
        assert_eq!(
            Vec::from_iter(found.first.into_iter().map(|one| (one.bounds.top, one.bounds.left))),
            corners,
            "{object}"
        );
        assert_eq!(found.count, wanted.len().into());
        assert_eq!(
            found.replaced,
            Some(wanted.iter().fold(ash, |rest, copy| rest.difference(&pattern(copy)))),
            "{object}"
        );
        total += wanted.len();
    }
    assert!(total > 100);
}

#[test]
fn a_replacement_is_advanced_turned_and_moved_as_the_object_was() {
    let (glider, convoy) = (cells("glider").translate(5, 7), cells("lwss").translate(-40, 30));
    for (symmetry, name) in [(Symmetry::RotateClockwise, "rcw"), (Symmetry::FlipTopBottom, "flip-y")] {
        let scene = |pattern: &Pattern| after(1, LIFE, pattern.clone()).transform(symmetry).translate(100, -3);
        let found = replacing(LIFE, &scene(&glider), &glider, 1, convoy.clone());
        assert_eq!(
            (found.first[0].phase, &*found.first[0].orientation, found.replaced),
            (1, name, Some(scene(&convoy)))
        );
    }
}

#[test]
fn more_gliders_than_could_be_listed_are_counted_and_removed() {
    let found = replacing(LIFE, &after(30 << 55, LIFE, cells("gosper-gun")), &cells("glider"), 1, Pattern::default());
    assert_eq!(
        (found.count, found.first.len(), found.replaced),
        ((1u64 << 55).into(), 1000, Some(cells("gosper-gun")))
    );
}

#[test]
fn states_must_match_too() {
    let ship = Pattern::from_states([(0, 0, 1), (1, 0, 1), (0, 1, 2), (1, 1, 2), (0, 2, 3), (1, 2, 3)]);
    let scene = ship.transform(Symmetry::RotateClockwise).union(&cells("2o$2o$2o!").translate(20, 0));
    let found = replacing("345/2/4", &scene, &ship, 1, ship.translate(0, 9));
    assert_eq!((found.count, &found.first[0].bounds), (1u8.into(), &Bounds::new(-2, 0, 0, 1)));
    assert_eq!(found.replaced.unwrap().get(-11, 0), 3);
}

#[test]
fn an_empty_or_enormous_object_is_refused() {
    for object in [Pattern::default(), Pattern::from_cells([(0, 0), (5000, 0)])] {
        let refusal = find(&universe(cells("block"), LIFE), &object, &FindOptions::default(), Control::default());
        assert!(matches!(refusal, Err(Error::Unsuitable(_))));
    }
}
