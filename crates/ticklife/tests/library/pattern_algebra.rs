//! The algebra of patterns, held against plain sets of cells.

use std::collections::BTreeSet;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ticklife::{BigInt, BigUint, Bounds, Error, Pattern, Symmetry};

type Set = BTreeSet<(i64, i64)>;

fn set_of(pattern: &Pattern) -> Set {
    pattern.cells().unwrap().map(|(x, y, _)| (x, y)).collect()
}

/// Clusters near and far, as a tree that is not lined up with the origin, or a soup, which is a bitmap.
fn pattern() -> impl Strategy<Value = (Pattern, Set)> {
    let centre = prop_oneof![4 => Just(0i64), 1 => -300..300i64, 1 => -(1i64 << 50)..1 << 50];
    let cluster = (centre.clone(), centre, prop::collection::vec((-20..20i64, -20..20i64), 0..120))
        .prop_map(|(x, y, cells)| Vec::from_iter(cells.into_iter().map(|(dx, dy)| (x + dx, y + dy))));
    let clusters = (prop::collection::vec(cluster, 0..3), -40..40i64, -40..40i64).prop_map(|(clusters, dx, dy)| {
        let cells = Set::from_iter(clusters.into_iter().flatten());
        (Pattern::from_cells(cells.iter().map(|&(x, y)| (x - dx, y - dy))).translate(dx, dy), cells)
    });
    let soup = (0..80u32, 0..40u32, any::<u64>()).prop_map(|(width, height, seed)| {
        let soup = Pattern::random(width, height, 0.25, seed).unwrap().translate(-21, -9);
        let cells =
            (-30..70).flat_map(|x| (-20..40).map(move |y| (x, y))).filter(|&(x, y)| soup.get(x, y) == 1).collect();
        (soup, cells)
    });
    prop_oneof![3 => clusters, 1 => soup]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_pattern_reports_its_cells((pattern, cells) in pattern()) {
        let mut in_reading_order = Vec::from_iter(cells.iter().map(|&(x, y)| (x, y, 1)));
        in_reading_order.sort_by_key(|&(x, y, _)| (y, x));
        prop_assert_eq!(Vec::from_iter(pattern.cells().unwrap()), in_reading_order);
        prop_assert_eq!(pattern.population(), cells.len().into());
        let (xs, ys): (BTreeSet<i64>, BTreeSet<i64>) = cells.iter().copied().unzip();
        let bounds = xs.first().map(|&left| Bounds::new(left, *ys.first().unwrap(), *xs.last().unwrap(), *ys.last().unwrap()));
        prop_assert_eq!(pattern.bounds(), bounds);
        for &(x, y) in &cells {
            prop_assert_eq!((pattern.get(x, y), pattern.get(x - 1, y + 1)), (1, cells.contains(&(x - 1, y + 1)).into()));
        }
    }

    #[test]
    fn set_operations_match_sets((a, ours) in pattern(), (b, theirs) in pattern()) {
        prop_assert_eq!(set_of(&a.union(&b)), &ours | &theirs);
        prop_assert_eq!(set_of(&a.intersection(&b)), &ours & &theirs);
        prop_assert_eq!(set_of(&a.difference(&b)), &ours - &theirs);
    }

    #[test]
    fn equality_is_of_cells_alone((pattern, cells) in pattern(), x in -9..9i64, y in -9..9i64) {
        prop_assert_eq!(&pattern, &Pattern::from_cells(cells.iter().copied()));
        prop_assert_ne!(&pattern, &Pattern::from_cells(&cells ^ &Set::from([(x, y)])));
    }

    #[test]
    fn cropping_keeps_the_cells_inside((pattern, cells) in pattern(), corner in (-30..10i64, -30..10i64), size in (0..70i64, 0..70i64)) {
        let (columns, rows) = (corner.0..corner.0 + size.0, corner.1..corner.1 + size.1);
        let cropped = pattern.crop(&Bounds::new(columns.start, rows.start, columns.end - 1, rows.end - 1));
        prop_assert_eq!(set_of(&cropped), Set::from_iter(cells.into_iter().filter(|(x, y)| columns.contains(x) && rows.contains(y))));
    }

    #[test]
    fn symmetries_move_each_cell((pattern, cells) in pattern()) {
        let matrices = [[1, 0, 0, 1], [0, -1, 1, 0], [-1, 0, 0, -1], [0, 1, -1, 0], [-1, 0, 0, 1], [1, 0, 0, -1], [0, 1, 1, 0], [0, -1, -1, 0]];
        for (symmetry, [a, b, c, d]) in Symmetry::ALL.into_iter().zip(matrices) {
            let moved = Set::from_iter(cells.iter().map(|&(x, y)| (a * x + b * y, c * x + d * y)));
            prop_assert_eq!(set_of(&pattern.transform(symmetry)), moved);
        }
    }
}

#[test]
fn cells_reach_both_ends_of_i64_and_no_further() {
    let corners = Set::from([(i64::MIN, i64::MIN), (i64::MAX, i64::MAX), (i64::MIN, i64::MAX)]);
    let pattern = Pattern::from_cells(corners.iter().copied());
    assert_eq!(set_of(&pattern), corners);
    assert_eq!(pattern.translate(1, 0).cells().err(), Some(Error::TooFar));
}

#[test]
fn a_vast_pattern_is_never_expanded() {
    let mut pattern = Pattern::from_cells([(0, 0), (1, 0), (0, 1)]);
    for level in 2..102 {
        let side = BigInt::from(1) << level;
        pattern = pattern.union(&pattern.translate(side, 0));
    }
    assert_eq!(pattern.population(), BigUint::from(3u8) << 100);
    assert_eq!(pattern.crop(&Bounds::new(0, 0, 4000, 0)).population(), 2001u32.into());
    assert!(pattern.difference(&pattern.translate(4, 0)) == Pattern::from_cells([(0, 0), (1, 0), (0, 1)]));
}

#[test]
fn soups_are_the_same_for_ever() {
    // The first output of splitmix64 from state 0 is e220a8397b1dcdaf.
    let word = Pattern::random(64, 1, 0.5, 0).unwrap().cells().unwrap().fold(0u64, |word, (x, ..)| word | 1 << x);
    assert_eq!(word, 0xe220_a839_7b1d_cdaf);
    let population = |density| u32::try_from(Pattern::random(1000, 1000, density, 1).unwrap().population()).unwrap();
    assert_eq!((population(0.0), population(1.0)), (0, 1_000_000));
    assert_eq!(population(0.3), 300_089);
}
