//! Patterns with more than two states: their formats, their rules' files, and zip bundles.

use std::fs;
use std::io::Cursor;

use ticklife::{Rule, RuleError, Topology, Universe};
use zip::write::SimpleFileOptions;

use super::*;

/// A rule under which a cell takes the state of the one to its west.
const DRIFT: &str = "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n\
    var c={0,1,2}\nvar w=c\nvar e=c\nc,w,e,w\n@COLORS\n2 10 20 30\n";
const DRIFTING: &str = "x = 2, y = 1, rule = Drift\nAB!\n";

fn row(states: &[u8]) -> Pattern {
    Pattern::from_array(states.len(), states)
}

#[track_caller]
fn check_drifts(document: Document) {
    let mut universe = Universe::from_document(document).unwrap();
    universe.advance(3).unwrap();
    assert_eq!(universe.snapshot(), row(&[0, 0, 0, 1, 2]));
    assert_eq!(universe.rule().colours().unwrap()[2], [10, 20, 30]);
}

fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in files {
        archive.start_file(*path, SimpleFileOptions::default()).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn letters_are_states() {
    let wanted = row(&[1, 2, 2, 0, 15, 24, 25, 49, 49, 255]);
    assert_eq!(read("x = 10, y = 1, rule = /2/256\nA2B.OXpA2qAyO!").pattern, wanted);
    assert_eq!(read("#MCell 4.20\n#RULE /2/256\n#L A2B.OXaA2bAjO").pattern, wanted);
    assert_eq!(read("x = 3, y = 1, rule = /2/16\nBOO!").pattern, row(&[2, 15, 15]));
    assert_eq!(read("#MCell 4.20\n#RULE /2/3\n#L ABC").pattern, row(&[1, 2, 1]));
    assert_eq!(read("x = 3, y = 1, rule = /2/99\nA2p\r\nB!").pattern, row(&[1, 26, 26]));
    assert!(try_read("#MCell\n#RULE /2/99\n#L Aa\n#L B").unwrap_err().to_string().contains("half of a state"));
    let error = try_read("x = 3, y = 1, rule = /2/3\n\nABC!").unwrap_err().to_string();
    assert_eq!(error, "line 3: \"C\" is state 3, and the rule has only states 0 to 2");
}

#[test]
fn states_survive_rle_and_macrocell() {
    let cells = (0..3000i64).map(|at| (at * at % 211 - 70, at * 7 % 97 - 200, (at * at / 3 % 256) as u8));
    let mut document = document_of(Pattern::from_states(cells).union(&row(&[200; 300])));
    document.rule = "/2/256".parse().unwrap();
    for format in [Format::Rle, Format::Macrocell] {
        let (text, warnings) = written(&document, format);
        assert!(warnings.is_empty() && text.lines().all(|line| line.len() <= 70), "{text}");
        assert!(read(text).pattern == document.pattern, "{format}");
    }
    for format in [Format::Cells, Format::Life106] {
        assert!(format.losses(&document).unwrap_err().to_string().contains("256 states"), "{format}");
    }
}

#[test]
fn a_history_pattern_under_a_two_state_rule_keeps_its_live_cells() {
    let mut options = ReadOptions::default();
    options.rule = Some(Rule::default());
    let document = format::read(b"x = 6, y = 1, rule = LifeHistory\nABCDEF!", &options).unwrap();
    assert_eq!(document.pattern, row(&[1, 0, 1, 0, 1]));
    assert!(document.warnings.iter().any(|warning| warning.to_string().contains("History")));
}

#[test]
fn a_given_rule_lets_bare_states_be_read() {
    let mut options = ReadOptions::default();
    options.rule = "LifeHistory".parse().ok();
    let read = |text: &str| format::read(text.as_bytes(), &options).unwrap();
    assert_eq!(read("Look at this:\nBDE\n2F.A!").pattern, row(&[2, 4, 5, 6, 6, 0, 1]));
    for matrix in ["0 1 2\n6 1 0", "012\n610", "[[0, 1, 2], [6, 1, 0]]"] {
        assert_eq!(shape(&read(matrix).pattern), Pattern::from_array(3, &[0, 1, 2, 6, 1, 0]), "{matrix}");
    }
    assert!(format::read(b"0 1 7\n1 1 0", &options).unwrap_err().to_string().contains("0 to 6"));
}

#[test]
fn a_rule_may_come_with_its_pattern() {
    let post = format!("Try this:\n[code]{DRIFT}[/code]\nwith\n[code]{DRIFTING}[/code]");
    let quoted = format!("> {DRIFTING}{DRIFT}").replace('\n', "\n> ");
    for text in [
        format!("{DRIFTING}{DRIFT}"),
        format!("AB!\n{DRIFT}"),
        quoted,
        format!("{DRIFT}\n{DRIFTING}"),
        post.replace('\n', "\r\n"),
    ] {
        let document = read(text);
        check_drifts(read(written(&document, Format::Rle).0));
        check_drifts(read(written(&document, Format::Macrocell).0));
        check_drifts(document);
    }
    let error = try_read(format!("{DRIFTING}{}", DRIFT.replace("c,w,e,w", "c,w,e,7"))).unwrap_err().to_string();
    assert_eq!(error, "line 1: the @RULE block, line 11: the rule has no state 7");
    let error = try_read(format!("3o!\n{}", DRIFT.replace("c,w,e,w", "c,w,e,7"))).unwrap_err().to_string();
    assert_eq!(error, "the @RULE block, line 10: the rule has no state 7");
}

#[test]
fn a_rule_that_the_caller_names_may_be_in_the_input() {
    let mut options = ReadOptions::default();
    options.rule_name = Some("Drift".into());
    let other = DRIFTING.replace("Drift", "Nonesuch");
    for input in [format!("{other}{DRIFT}").into_bytes(), zipped(&[("a.rle", &other), ("Drift.rule", DRIFT)])] {
        check_drifts(format::read(&input, &options).unwrap());
    }
    for input in [other.clone().into_bytes(), zipped(&[("a.rle", &other)])] {
        let missing = format::read(&input, &options).unwrap_err();
        assert!(std::error::Error::source(&missing).unwrap().is::<RuleError>(), "{missing}");
    }
}

#[test]
fn a_table_of_mcell_is_the_rule_that_it_spells_out() {
    let cases = [
        ("WireWorld", "1,0,0,0,0,0,0,0,0,0,0,0,0,2,2,2,2,2,2,2,2,2,0,3,3,3,3,3,3,3,3,3,\n#RULE 0,3,1,1,3,3,3,3,3,3"),
        ("B3/S23", "1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1"),
        ("B3/S23", "1,1,0,0,0,0,1,0,0,0,0,0,0,0,0,0,1,1"),
        ("B1/S2V", "2,0,0,0,1,0,0,0,0,0,0,0,0,0,0,1"),
        // Its first five states, of which the odd ones fire.
        (
            "LifeHistory",
            "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2,0,4,4,3,3,4,4,4,4,4,0,4,4,4,3,4,4,4,4,4",
        ),
    ];
    for (name, table) in cases {
        let document = read(format!("#MCell 4.20\n#GAME Rules table\n#RULE {table}\n#L A"));
        let again = read(written(&document, Format::Rle).0);
        let states = document.rule.states() as u64;
        let cells = Vec::from_iter((0..900u64).map(|at| (at * at * at / 7 % 1009 % states) as u8));
        let [ours, saved, theirs] = [document.rule, again.rule, name.parse().unwrap()].map(|rule| {
            let mut universe = Universe::new(Pattern::from_array(30, &cells), rule, Topology::plane()).unwrap();
            universe.advance(5).unwrap();
            universe.snapshot()
        });
        assert!(!theirs.is_empty() && ours == theirs && saved == theirs, "{name}");
    }
}

#[test]
fn a_rule_is_found_in_a_folder_and_never_outside_it() {
    let folder = tempfile::tempdir().unwrap();
    let (rules, pattern) = (folder.path().join("rules"), folder.path().join("drift.rle"));
    fs::create_dir(&rules).unwrap();
    fs::write(&pattern, DRIFTING).unwrap();
    let mut options = ReadOptions::default();
    options.rule_folders = vec![rules.clone()];
    let missing = format::open(&pattern, &options).unwrap_err().to_string();
    assert!(missing.contains(&format!("{}, {}", rules.display(), folder.path().display())), "{missing}");

    let beside = folder.path().join("Drift.rule");
    fs::write(&beside, DRIFT).unwrap();
    check_drifts(format::open(&pattern, &options).unwrap());
    for name in ["../Drift", "..\\Drift", beside.with_extension("").to_str().unwrap()] {
        assert!(Rule::find(name, &options.rule_folders).is_err(), "{name}");
    }
    fs::write(rules.join("Drift.rule"), DRIFT.replace("n_states:3", "n_states:300")).unwrap();
    let faulty = format::open(&pattern, &options).unwrap_err().to_string();
    assert!(faulty.ends_with("Drift.rule, line 3: the number of states must be from 2 to 256"), "{faulty}");
}

#[test]
fn a_bundle_brings_its_rules() {
    let litter = [
        ("__MACOSX/._drift.rle", "junk"),
        ("init.lua", "g.run()"),
        ("a/old/Drift.rule", "@RULE Drift"),
        ("rules/Drift.rule", DRIFT),
    ];
    for name in ["drift.rle", "no extension"] {
        check_drifts(read(zipped(&[&litter[..], &[(name, DRIFTING)]].concat())));
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("all.zip");
    fs::write(&path, zipped(&[("first.rle", BODY), ("more/drift.rle", DRIFTING), ("Drift.rule", DRIFT)])).unwrap();
    let first = format::open(&path, &ReadOptions::default()).unwrap();
    assert_eq!(first.pattern, drawn(GLIDER));
    assert!(first.warnings.iter().any(|warning| warning.to_string().contains("/more/drift.rle")));
    check_drifts(format::open(path.join("more/drift.rle"), &ReadOptions::default()).unwrap());
}

#[test]
fn a_bad_bundle_is_refused() {
    let whole = zipped(&[("glider.rle", BODY)]);
    // The length that the archive's directory gives for the file.
    let length = whole.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap() + 24;
    let claiming = |bytes: u32| [&whole[..length], &bytes.to_le_bytes(), &whole[length + 4..]].concat();
    let cases = [
        (zipped(&[("init.lua", "")]), "holds no pattern"),
        (zipped(&[("[Content_Types].xml", "")]), "office document"),
        (zipped(&[("bad.rle", "x = 1, y = 1\no?!")]), "bad.rle, line 2"),
        (whole[..whole.len() - 9].to_vec(), "cannot be read"),
        (claiming(2 << 30), "past the limit"),
        (claiming(4), "cannot be read"),
    ];
    check_all(cases, |(bytes, words)| {
        Some(try_read(bytes).unwrap_err().to_string()).filter(|error| !error.contains(words))
    });
}

#[test]
fn a_table_or_a_tree_of_an_older_golly_is_a_rule() {
    let table = DRIFT.split_once("@TABLE\n").unwrap().1.split_once("@COLORS").unwrap().0;
    let tree = "num_states=2\nnum_neighbors=4\nnum_nodes=8\n1 0 1\n1 1 0\n2 0 0\n2 1 1\n3 2 2\n3 3 3\n4 4 5\n5 6 6\n";
    let folder = tempfile::tempdir().unwrap();
    let folders = [folder.path().to_owned()];
    for (name, file, text, later) in
        [("Drift", "Drift.table", table, &[0, 0, 0, 1][..]), ("Smear", "Smear.tree", tree, &[1; 4])]
    {
        fs::write(folder.path().join(file), text).unwrap();
        let pattern = format!("x = 1, y = 1, rule = {name}\no!");
        let beside = try_read_with(&pattern, |options| options.rule_folders = folders.to_vec()).unwrap();
        let bundled = read(zipped(&[("cell.rle", &pattern), (file, text)]));
        for document in [beside, read(written(&bundled, Format::Rle).0)] {
            let mut universe = Universe::from_document(document).unwrap();
            universe.advance(3).unwrap();
            assert_eq!(universe.snapshot(), row(later), "{file}");
        }
        assert!(try_read(text).unwrap_err().to_string().contains("definition of a rule"));
    }
    fs::write(folder.path().join("Drift.table"), table.replace("c,w,e,w", "c,w,e,7")).unwrap();
    let fault = Rule::find("Drift", &folders).unwrap_err().to_string();
    assert!(fault.ends_with("Drift.table, line 7: the rule has no state 7"), "{fault}");
}

#[test]
fn a_rule_that_borrows_a_built_in_name_is_saved_with_its_pattern() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["Life", "HighLife", "WireWorld"] {
        fs::write(folder.path().join(format!("{name}.rule")), DRIFT.replace("Drift", name)).unwrap();
        let text = DRIFTING.replace("Drift", name);
        let document = try_read_with(&text, |options| options.rule_folders = vec![folder.path().into()]).unwrap();
        check_drifts(read(written(&document, Format::Rle).0));
        check_drifts(read(written(&document, Format::Macrocell).0));
        assert!(Format::Life106.losses(&document.without_cells()).unwrap_err().to_string().contains("definition"));
    }
}

#[test]
fn a_member_of_a_bundle_may_be_picked() {
    let mut options = ReadOptions::default();
    options.pick = Some(2);
    let second = format::read(&zipped(&[("a.rle", "2o!"), ("b.rle", BODY)]), &options).unwrap();
    assert_eq!((second.pattern, second.warnings), (drawn(GLIDER), vec![]));
}
