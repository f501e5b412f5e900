use std::collections::BTreeSet;

use ticklife::analysis::{CollideOptions, Collisions, Kind, collide};
use ticklife::{Control, Error, Pattern, Symmetry};

use super::{after, cells, under, universe};

const LIFE: &str = "B3/S23";

fn collisions(target: Pattern, gliders: usize, window: u32) -> Collisions {
    let mut options = CollideOptions::default();
    (options.gliders, options.window, options.limit) = (Some(gliders), window, usize::MAX);
    collide(&universe(target, LIFE), &options, Control::default()).unwrap()
}

#[test]
fn two_gliders_have_the_lexicons_table() {
    let found = collisions(Pattern::default(), 2, 16);
    let leaving = |code: &str| {
        let alone = found.results.iter().find(|result| result.census.as_ref().unwrap().iter().eq([(code, 1)]));
        alone.map(|result| result.collisions)
    };
    assert_eq!((found.collisions, found.results[0].kind, found.results[0].collisions), (71, Kind::Dies, 28));
    assert_eq!(
        ["xs4_33", "xp2_7", "xq4_153", "xs7_178c", "xs4_252"].map(leaving),
        [Some(6), Some(3), Some(2), Some(1), None]
    );
}

#[test]
fn each_pattern_holds_the_target_in_its_place_and_leaves_what_is_claimed() {
    let target = cells("toad").translate(-1i128 << 70, 9);
    for result in collisions(target.clone(), 1, 16).results {
        for pattern in result.patterns {
            assert_eq!(
                (pattern.intersection(&target), pattern.difference(&target).population()),
                (target.clone(), 5u8.into())
            );
            let found = under(LIFE, pattern);
            assert_eq!((found.kind, found.census.unwrap_or_default()), (result.kind, result.census.clone().unwrap()));
        }
    }
}

type Cells = BTreeSet<(i64, i64)>;

fn step(cells: &Cells) -> Cells {
    let around = |&(x, y): &(i64, i64)| (-1..=1).flat_map(move |dx| (-1..=1).map(move |dy| (x + dx, y + dy)));
    let mut votes = Vec::from_iter(cells.iter().flat_map(around));
    votes.sort_unstable();
    votes
        .chunk_by(|a, b| a == b)
        .filter(|same| same.len() == 3 || same.len() == 4 && cells.contains(&same[0]))
        .map(|same| same[0])
        .collect()
}

/// The least of a pattern's eight orientations, wherever it lies.
fn shape(cells: &Cells) -> Vec<(i64, i64)> {
    let turned = |symmetry| {
        let list = Vec::from_iter(Pattern::from_cells(cells.iter().copied()).transform(symmetry).cells().unwrap());
        Vec::from_iter(list.iter().map(|cell| (cell.0 - list[0].0, cell.1 - list[0].1)))
    };
    Symmetry::ALL.map(turned).into_iter().min().unwrap()
}

/// The cells of the last generation before any contact, if all parts make theirs within `window` of the first.
fn as_collision(parts: [Cells; 3], window: usize) -> Option<Vec<(i64, i64)>> {
    let union = |sets: &[&Cells]| Cells::from_iter(sets.iter().copied().flatten().copied());
    let [a, b, c] = &parts;
    let mut runs = [union(&[a, b, c]), a.clone(), union(&[b, c]), b.clone(), union(&[a, c]), c.clone(), union(&[a, b])];
    let (mut contacts, mut before) = ([None; 3], None);
    for time in 0..60 {
        let last = runs[0].clone();
        runs = runs.each_ref().map(step);
        for (part, contact) in contacts.iter_mut().enumerate() {
            *contact = contact.or((runs[0] != union(&[&runs[1 + 2 * part], &runs[2 + 2 * part]])).then_some(time));
        }
        if let Some(&first) = contacts.iter().flatten().min() {
            before.get_or_insert(last);
            if time == first + window {
                break;
            }
        }
    }
    before.filter(|_| contacts.iter().all(Option::is_some)).map(|before| shape(&before))
}

/// Sends gliders at a block from far off, at random, and holds each against the definition.
#[test]
fn collisions_of_three_parts_are_all_listed_once_and_meet_the_definition() {
    let list = |pattern: &Pattern| Cells::from_iter(pattern.cells().unwrap().map(|(x, y, _)| (x, y)));
    let (found, block) = (collisions(cells("block"), 2, 2), cells("block"));
    let mut listed = BTreeSet::new();
    for pattern in found.results.iter().flat_map(|result| &result.patterns) {
        let parts = ticklife::analysis::components(&universe(pattern.clone(), LIFE), Control::default()).unwrap();
        assert!(listed.insert(as_collision([0, 1, 2].map(|part| list(&parts[part].pattern)), 2).unwrap()));
    }
    assert_eq!(listed.len() as u64, found.collisions);

    let (mut seed, mut met) = (1u64, 0);
    let mut below = |limit: u64| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        ((seed >> 33) % limit) as i64
    };
    let phases = [0, 1, 2, 3].map(|phase| after(phase, LIFE, cells("glider")));
    for _ in 0..1500 {
        let mut glider = || {
            let placed = phases[below(4) as usize].translate(below(7) - 14, below(7) - 14);
            list(&placed.transform(Symmetry::ALL[below(4) as usize]))
        };
        let (one, other) = (glider(), glider());
        let are_apart = one.iter().all(|a| other.iter().all(|b| (a.0 - b.0).abs().max((a.1 - b.1).abs()) > 3));
        if let Some(shape) = are_apart.then(|| as_collision([list(&block), one, other], 2)).flatten() {
            assert!(listed.contains(&shape), "{shape:?}");
            met += 1;
        }
    }
    assert!(met > 50, "{met}");
}

#[test]
fn a_wanted_object_keeps_its_own_result_or_all_that_include_it() {
    let mut options = CollideOptions::default();
    options.makes = Some(cells("block"));
    let results = |options: &CollideOptions| {
        collide(&universe(Pattern::default(), LIFE), options, Control::default()).unwrap().results
    };
    assert_eq!(Vec::from_iter(results(&options).iter().map(|result| result.collisions)), [6]);
    options.dirty = true;
    let dirty = results(&options);
    assert!(dirty.len() > 3 && dirty.iter().all(|result| result.census.as_ref().unwrap().count("xs4_33") > 0));
}

#[test]
fn what_cannot_be_collided_is_refused() {
    let refusal = |target: Pattern, rule: &str, gliders: usize| {
        let mut options = CollideOptions::default();
        options.gliders = Some(gliders);
        collide(&universe(target, rule), &options, Control::default()).unwrap_err()
    };
    assert!(matches!(refusal(Pattern::default(), "B2/S", 2), Error::UnfitRule { .. }));
    for (target, rule, gliders) in
        [("lwss", LIFE, 1), ("r-pentomino", LIFE, 1), ("block", LIFE, 3), ("block", "B3/S23:T20,20", 1)]
    {
        assert!(matches!(refusal(cells(target), rule, gliders), Error::Unsuitable(_)), "{target}");
    }
}
