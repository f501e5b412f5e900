use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};

use sha2::{Digest, Sha256};
use ticklife::analysis::{Kind, Search, Tally, TallyError};
use ticklife::{Control, Error, Pattern, Rule, SoupSymmetry, Symmetry};

use super::under;

fn search(seed: &str, first: u64, soups: u64, rule: &str) -> Search {
    let mut search = Search::new(seed, soups);
    let (rule, grid) = Rule::parse_with_grid(rule).unwrap();
    (search.first, search.rule, search.topology) = (first, rule, grid.unwrap_or_default());
    search
}

fn run(search: &Search) -> Tally {
    search.run(Control::default(), |_| {}).unwrap()
}

fn life(seed: &str, first: u64, soups: u64) -> Tally {
    run(&search(seed, first, soups, "B3/S23"))
}

#[test]
fn ten_thousand_soups_leave_what_lifelib_says() {
    let lines = include_str!("census.tsv").lines().skip(1).map(|line| line.split_once('\t').unwrap());
    let wanted = BTreeMap::from_iter(lines.map(|(code, count)| (code, count.parse().unwrap())));
    let tally = life("open_", 0, 10_000);
    assert_eq!(BTreeMap::from_iter(tally.census().iter()), wanted);
    assert_eq!((tally.soups(), tally.census().total(), tally.unsettled()), (10_000, 220_981, 0));
}

#[test]
fn a_search_finds_what_identifying_each_soup_finds() {
    for (rule, soups) in [
        ("B3/S23", 60),
        ("B36/S125", 30),
        ("B3/S2-i34q", 400),
        ("B3678/S34678", 30),
        ("345/2/4:T20,20", 8),
        ("B368/S245", 30),
        ("B2-a/S12", 20),
        ("B2/S34H", 30),
        ("B013/S2", 30),
        ("B0123478/S01234678", 15),
        ("B3/S23:T24,20", 20),
        ("B3/S23:P17,30", 20),
    ] {
        let tally = run(&search("both_", 0, soups, rule));
        let (mut counts, mut samples, mut lifespans) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        let ids = (0..soups).map(|soup| format!("both_{soup}"));
        for id in ids.filter(|id| tally.unsettled_samples().all(|unsettled| unsettled != id)) {
            let found = under(rule, Pattern::soup(&id).translate(-8, -8));
            for (code, count) in found.census.iter().flat_map(|census| census.iter()) {
                *counts.entry(code.to_owned()).or_default() += count;
                samples.entry(code.to_owned()).or_insert(id.clone());
            }
            lifespans.push((id, found.lifespan.unwrap()));
        }
        assert_eq!(
            BTreeMap::from_iter(tally.census().iter().map(|(code, count)| (code.into(), count))),
            counts,
            "{rule}"
        );
        assert!(!samples.is_empty() && samples.iter().all(|(code, id)| tally.sample(code) == Some(id)), "{rule}");
        lifespans.sort_by_key(|&(_, lifespan)| std::cmp::Reverse(lifespan));
        lifespans.truncate(10);
        assert_eq!(Vec::from_iter(tally.longest_lived().map(|(id, time)| (id.into(), time))), lifespans, "{rule}");
    }
}

#[test]
fn the_result_does_not_depend_on_how_the_work_is_divided() {
    let with_threads = |threads: usize| {
        let mut search = search("split_", 5, 300, "B3/S23");
        search.threads = NonZeroUsize::new(threads);
        run(&search)
    };
    let whole = with_threads(1);
    assert_eq!(with_threads(3), whole);
    let mut parts = life("split_", 200, 105);
    for (first, soups) in [(5, 90), (95, 0), (95, 105)] {
        parts.merge(&Tally::from_json(&life("split_", first, soups).to_json()).unwrap()).unwrap();
    }
    assert_eq!(parts, whole);
}

#[test]
fn a_stopped_search_covers_an_unbroken_range() {
    let cancel = AtomicBool::new(false);
    let mut endless = search("stop_", 7, u64::MAX, "B3/S23");
    endless.threads = NonZeroUsize::new(3);
    let stop = |done: u64| _ = cancel.fetch_or(done >= 64, Ordering::Relaxed);
    let tally = endless.run(Control::default().cancel_on(&cancel), stop).unwrap();
    assert!(tally.soups() >= 64);
    assert_eq!(tally, life("stop_", 7, tally.soups()));
}

#[test]
fn soups_that_never_settle_are_counted_and_named() {
    let tally = run(&search("wild_", 0, 12, "B2/S"));
    assert_eq!((tally.soups(), tally.unsettled(), tally.census().total()), (12, 12, 0));
    assert!(tally.unsettled_samples().eq((0..10).map(|soup| format!("wild_{soup}"))));
    assert_eq!((tally.growing().count("zz_QUADRATIC"), tally.sample("zz_QUADRATIC")), (12, Some("wild_0")));

    let replicators = run(&search("race", 20, 90, "B36/S23"));
    assert_eq!((replicators.unsettled(), Vec::from_iter(replicators.growing().iter())), (2, vec![("zz_LINEAR", 2)]));

    let tally = life("puffer_", 68_462, 5);
    assert_eq!(Vec::from_iter(tally.unsettled_samples()), ["puffer_68464"]);
    let found = under("B3/S23", Pattern::soup("puffer_68464"));
    assert_eq!(
        (found.kind, Vec::from_iter(tally.growing().iter())),
        (Kind::Grows, vec![(&*found.growth_code.unwrap(), 1)])
    );
}

#[test]
fn a_puffer_in_a_soup_has_the_period_and_the_growth_that_identify_gives() {
    for (rule, seed, soup) in [("B368/S245", "q", 301), ("B368/S245", "z", 77), ("345/2/4", "ticklife_", 0)] {
        let code = under(rule, Pattern::soup(&format!("{seed}{soup}"))).growth_code.unwrap();
        // The hash of a whole soup also takes in the oscillators of its ash.
        let (tally, start) = (run(&search(seed, soup, 1, rule)), &code[..code.len() - 32]);
        assert!(
            tally.growing().iter().map(|(name, count)| (name.starts_with(start), count)).eq([(true, 1)]),
            "{rule} {soup}"
        );
    }
}

#[test]
fn a_soup_that_leaves_much_is_notable_and_a_rare_find() {
    let (before, tally) = (life("note_", 59_590, 4), life("note_", 59_590, 8));
    assert_eq!(Vec::from_iter(tally.notable().iter()), [("megasized_30h", 1)]);
    let population = under("B3/S23", Pattern::soup("note_59594")).final_population.unwrap();
    assert_eq!(population / 100u8, 30u8.into());
    assert_eq!(Vec::from_iter(tally.rare_finds_since(&before)), [("megasized_30h", "note_59594")]);
    assert_eq!(Tally::from_json(&tally.to_json()), Ok(tally));
}

#[test]
fn merging_refuses_a_soup_twice_and_another_rule() {
    let mut tally = life("a", 118, 4);
    let before = tally.clone();
    assert_eq!(tally.merge(&life("a", 121, 2)), Err(TallyError::Overlap("a121".into())));
    assert_eq!(tally.merge(&life("a1", 17, 2)), Err(TallyError::Overlap("a118".into())));
    assert_eq!(life("a12", 0, 1).merge(&tally), Err(TallyError::Overlap("a120".into())));
    for rule in ["B36/S23", "B3/S23:T20,20"] {
        let refusal = TallyError::DifferentRules("B3/S23".into(), rule.into());
        assert_eq!(tally.merge(&run(&search("b", 0, 1, rule))), Err(refusal));
    }
    assert_eq!(tally, before);
    for (seed, first) in [("a", 122), ("a1", 23), ("a0", 118), ("b", 118)] {
        tally.merge(&life(seed, first, 1)).unwrap();
    }
    assert_eq!((tally.soups(), tally.ranges().len()), (8, 4));
}

/// The file was saved by release 0.1.0. It must never be made anew.
#[test]
fn a_search_saved_in_version_1_is_still_read() {
    let mut saved = Tally::from_json(include_str!("search-v1.json")).unwrap();
    // That version did not name what grows.
    let counts = |tally: &Tally| {
        (tally.census().clone(), tally.ranges().to_vec(), Vec::from_iter(tally.longest_lived().map(|soup| soup.1)))
    };
    assert_eq!(
        (counts(&saved), saved.symmetry()),
        (counts(&life("puffer_", 68_450, 20)), Some(SoupSymmetry::default()))
    );
    assert_eq!((saved.soups(), saved.unsettled()), (20, 1));
    saved.merge(&life("puffer_", 68_470, 2)).unwrap();
    assert_eq!(counts(&saved), counts(&life("puffer_", 68_450, 22)));
}

#[test]
fn a_version_1_search_stays_apart_where_mirror_images_differ() {
    for (rule, is_alike) in [
        ("B2/S34H", false),
        ("B3/S23:P21,20", false),
        ("B3/S23:T20+3,20", false),
        ("B3/S23:S20", false),
        ("B3/S23:P20,21", true),
        ("B3/S23:T21,20", true),
        ("B3/S23:K20*,20", true),
    ] {
        let mut saved = Tally::from_json(&include_str!("search-v1.json").replace("B3/S23", rule)).unwrap();
        assert_eq!(
            (saved.symmetry().is_some(), saved.to_json().contains(r#""version":2"#)),
            (is_alike, is_alike),
            "{rule}"
        );
        assert_eq!(Tally::from_json(&saved.to_json()).as_ref(), Ok(&saved));
        assert_eq!(
            saved.merge(&run(&search("b", 0, 0, rule))),
            if is_alike { Ok(()) } else { Err(TallyError::Mirrored) }
        );
        let lifespan = |soup: Pattern| under(rule, soup.translate(-8, -8)).lifespan;
        let mirrored = Pattern::soup("a").transform(Symmetry::FlipLeftRight).translate(15, 0);
        assert!(!is_alike || lifespan(Pattern::soup("a")) == lifespan(mirrored), "{rule}");
    }
}

#[test]
fn soups_of_every_symmetry_have_lifelibs_cells() {
    for line in include_str!("soups.tsv").lines().skip(1) {
        let [symmetry, id, population, digest] = Vec::from_iter(line.split('\t'))[..] else { panic!("{line}") };
        let soup = Pattern::symmetric_soup(id, symmetry.parse().unwrap());
        assert_eq!(soup.population().to_string(), population, "{line}");
        // The digest is of the runs of live cells, each as its row, its start, its end and its state.
        let (cells, bounds) = (Vec::from_iter(soup.cells().unwrap()), soup.bounds().unwrap());
        let runs = cells.chunk_by(|a, b| (a.0 + 1, a.1) == (b.0, b.1)).map(|run| {
            let (start, y) = (run[0].0 - &bounds.left, run[0].1 - &bounds.top);
            format!("({y}, {start}, {}, 1)", &start + run.len())
        });
        let hash = Sha256::digest(format!("[{}]", Vec::from_iter(runs).join(", ")));
        assert_eq!(&format!("{hash:x}")[..12], digest, "{line}");
    }
}

#[test]
fn symmetric_soups_leave_what_lifelib_says_and_are_not_mixed_with_others() {
    let rows = Vec::from_iter(
        include_str!("census-symmetric.tsv").lines().skip(1).map(|line| Vec::from_iter(line.split('\t'))),
    );
    for rows in rows.chunk_by(|a, b| a[..4] == b[..4]) {
        let mut symmetric = search(rows[0][2], 0, rows[0][3].parse().unwrap(), rows[0][0]);
        symmetric.symmetry = rows[0][1].parse().unwrap();
        let mut tally = Tally::from_json(&run(&symmetric).to_json()).unwrap();
        let wanted = BTreeMap::from_iter(rows.iter().map(|row| (row[4], row[5].parse().unwrap())));
        assert_eq!(BTreeMap::from_iter(tally.census().iter()), wanted, "{}", symmetric.symmetry);
        let refusal = TallyError::DifferentSymmetries(symmetric.symmetry, SoupSymmetry::default());
        assert_eq!(tally.merge(&run(&search("b", 0, 1, rows[0][0]))), Err(refusal));
    }
}

#[test]
fn a_damaged_or_later_saved_search_is_refused() {
    let json = life("saved_", 0, 2).to_json();
    let read = |old: &str, new: &str| {
        assert!(json.contains(old), "{json}");
        Tally::from_json(&json.replacen(old, new, 1))
    };
    assert_eq!(read(r#""version":2"#, r#""version":3"#), Err(TallyError::LaterVersion(3)));
    assert_eq!(read(r#""version":2"#, r#""version":2,"added":[]"#), Ok(life("saved_", 0, 2)));
    for (old, new, cause) in [
        ("ticklife-search", "other", "\"format\""),
        (r#""soups":2"#, r#""soups":3"#, "sum of its ranges"),
        ("B3/S23", "B9", "B9"),
        ("C1", "C3", "C3"),
        (r#""xs4_33":"#, r#""xs4_33":-"#, "xs4_33"),
        (r#""samples""#, r#""simples""#, "a sample"),
        (r#""unsettled":0"#, r#""unsettled":3"#, "\"unsettled\""),
        ("[]}", "[", "line 1"),
    ] {
        let message = read(old, new).unwrap_err().to_string();
        assert!(message.starts_with("this is not a saved search") && message.contains(cause), "{message}");
    }
}

#[test]
fn a_grid_must_hold_a_soup() {
    let refusal = search("small_", 0, 1, "B3/S23:T15,40").run(Control::default(), |_| {});
    assert!(matches!(refusal, Err(Error::OutsideGrid { .. })));
}
