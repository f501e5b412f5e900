//! A saved file reopens as what was saved, or else the format is refused.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ticklife::{Bounds, Edges, Rule, Universe};

use super::*;

const FORMATS: [Format; 5] = [Format::Rle, Format::Macrocell, Format::Cells, Format::Life106, Format::Matrix];
const DRIFT: &str =
    "@RULE Drift\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n0,0,0,0,1,1\n1,0,0,0,0,0\n";

/// One or more of every family. Those that need a bounded grid are left out on the others.
const RULES: [&str; 29] = [
    "B3/S23",
    "B2-a/S12",
    "B2/S34H",
    "B2o/S2m34H",
    "B13/S012V",
    "B013/S23",
    "B0123478/S34678",
    "W110",
    "MAPAAD//w",
    "345/2/4",
    "23/3/30",
    "LifeHistory",
    "B36/S23Super",
    "LifeInvestigator",
    "R2,C0,S5-9,B6-8",
    "R2,C0,S5-9,B0-3",
    "R2,C5,S5-9,B6-8",
    "R1,C0,S3-4,B4-6,NL",
    "B1/S12LE",
    "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15",
    "Critters",
    "B3/S23|B36/S125",
    "WireWorld",
    "JvN29",
    "Cyclic,R1/T1/C4/NN",
    "OneDimensional,H12,R1,W6E",
    "MCellMargolus,C2,0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15",
    "B2/S23History|B3/S23History",
    "Drift",
];
const GRIDS: [&str; 7] = ["", ":P14,12", ":T14,12", ":P13,11", ":T0,12", ":K14*,12", ":T14+2,12"];

/// A soup that has been run for a while, unless the rule does not take the grid.
fn soup(rule: &str, grid: &str, cells: &[(i64, i64, u8)], generations: u64) -> Option<Document> {
    let rule = if rule == "Drift" { Rule::from_definition(DRIFT) } else { Rule::from_notation(rule) }.ok()?;
    let (states, grid) = (rule.states(), rule.grid_in(&format!("{rule}{grid}")).ok()?.unwrap_or_default());
    let cells = cells.iter().map(|&(x, y, state)| (x, y, (usize::from(state) % (states - 1) + 1) as u8));
    let mut universe = Universe::new(Pattern::from_states(cells), rule, grid).ok()?;
    universe.advance(generations).unwrap();
    Some(universe.to_document())
}

/// The true states some generations on, on all of a bounded grid or else around the live cells. Of marked cells, only
/// the live ones count unless `has_marks`.
fn future(document: &Document, has_marks: bool) -> Vec<u8> {
    let mut universe = Universe::from_document(document.clone()).unwrap();
    universe.advance(5).unwrap();
    let mut later = universe.to_document();
    if let Some(plain) = later.rule.without_history().filter(|_| !has_marks) {
        later.change_rule(plain.parse().unwrap()).unwrap();
    }
    let region = later.topology.bounds().or(later.pattern.bounds()).unwrap_or(Bounds::new(0, 0, 0, 0));
    [later.to_array(&region).unwrap(), region.width().to_bytes_le()].concat()
}

/// A matrix's rule and edges are the caller's to give.
fn reopened(file: &[u8], format: Format, saved: &Document) -> Document {
    let mut options = ReadOptions::default();
    if format == Format::Matrix {
        (options.rule, options.rule_name) =
            (Some(saved.rule.clone()), Some(saved.rule.to_string_with_grid(&saved.topology)));
        options.edges = saved.topology.is_plane().then_some(Edges::Open);
    }
    format::read(file, &options).unwrap_or_else(|error| panic!("{error}: {}", String::from_utf8_lossy(file)))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: RngSeed::Fixed(21), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_family_runs_on_the_same_from_every_format_or_is_refused(
        cells in prop::collection::vec((-5..5i64, -5..5i64, prop_oneof![4 => Just(0u8), 1 => any::<u8>()]), 1..50),
        generations in 0..4u64,
    ) {
        for rule in RULES {
            let soups = Vec::from_iter(GRIDS.iter().filter_map(|grid| soup(rule, grid, &cells, generations)));
            prop_assert!(!soups.is_empty(), "{} ran on no grid", rule);
            for (saved, format) in soups.iter().flat_map(|soup| FORMATS.map(|format| (soup, format))) {
                let (mut file, case) = (Vec::new(), format!("{rule}:{} as {format}", saved.topology));
                match format::write(saved, format, &mut file) {
                    Ok(_) => {
                        let has_marks = format.holds_everything() || format == Format::Matrix;
                        prop_assert_eq!(future(&reopened(&file, format, saved), has_marks), future(saved, has_marks), "{}", case);
                    }
                    Err(refusal) => {
                        prop_assert!(file.is_empty() && refusal.to_string().contains("RLE"), "{}: {}", case, refusal);
                        prop_assert!(!format.holds_everything() && rule != "B3/S23", "{}: {}", case, refusal);
                    }
                }
            }
        }
    }
}

#[test]
fn plaintext_holds_the_rule_and_the_place_on_the_grid() {
    let board = read("#CXRLE Pos=-2,0\nx = 2, y = 1, rule = B36/S23:P4,3\n2o!");
    let (text, warnings) = written(&board, Format::Cells);
    assert_eq!((text.as_str(), warnings.len()), ("!Rule: B36/S23:P4,3\n....\nOO..\n....\n", 0));
    for text in [text.clone(), format!("Try this:\n\n{text}")] {
        let again = read(text);
        assert_eq!((&again.pattern, &again.rule, again.topology), (&board.pattern, &board.rule, board.topology));
    }
}

#[test]
fn a_comment_is_not_taken_for_the_rule() {
    let again = read(written(&read("#C Rule: HighLife\n3o!"), Format::Cells).0);
    assert_eq!((again.rule, again.comments), (Rule::default(), vec!["Rule: HighLife".into()]));
    assert_eq!(read("!Rule: keep it away from the edge\nOO.\n").comments.len(), 1);
    assert_eq!(try_read("!Rule: NoSuchRule\nOO.\n").unwrap_err().line(), Some(1));
}

#[test]
fn marks_are_left_out_of_two_states_unless_they_act() {
    let (text, warnings) = written(&read("x = 4, y = 1, rule = LifeHistory\nA2BC!"), Format::Cells);
    assert_eq!(
        (text.as_str(), &warnings[..]),
        ("O..O\n", &["the cells format cannot hold the History marks".into()][..])
    );
    assert!(Format::Cells.losses(&read("x = 4, y = 1, rule = LifeHistory\nA2BF!")).is_err());
}

#[test]
fn a_matrix_holds_states_however_it_is_written() {
    let under = |rule: &str, text| try_read_with(text, |options| options.rule_name = Some(rule.into()));
    for text in ["2 1 0 3", "2103", "[[2., 1., 0., 3.]]", "2.0,1.0,0.0,3.0"] {
        assert_eq!(written(&under("WireWorld", text).unwrap(), Format::Matrix).0, "2103\n");
    }
    for text in ["12 0 3\n", "12.0\n3.0\n"] {
        assert_eq!(written(&under("23/3/30", text).unwrap(), Format::Matrix).0, text);
    }
    assert!(under("WireWorld", "1 0 4").is_err() && under("WireWorld", "1 0 -1").is_err());
    check_refusals(&[("0 1 0\n0 0.5 1", Some(2), "not a whole number"), ("0 1e-400 1", Some(1), "not a whole number")]);
}

#[test]
fn what_cannot_be_lost_goes_into_another_format() {
    let (wire, mut file) = (read("x = 4, y = 1, rule = WireWorld\nBA2C!"), Vec::new());
    let (format, warnings) = format::write_with_fallback(&wire, Format::Life106, &mut file).unwrap();
    assert_eq!((format, warnings.len(), read(file).pattern), (Format::Rle, 1, wire.pattern));
}
