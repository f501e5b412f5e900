//! `run`: its input, its options and what it prints.

use serde_json::{Value, json};

use crate::{BOARD, Folder};

#[test]
fn a_matrix_comes_back_as_a_matrix_one_generation_on() {
    let folder = Folder::with("board", BOARD);
    assert_eq!(folder.output("run board"), "001\n101\n111\n");
    assert_eq!(folder.output("run board -n 0"), BOARD);
    assert_eq!(folder.piping(BOARD, "run - -n 3").quietly(), "010\n101\n000\n");
}

#[test]
fn the_summary_holds_numbers_as_strings() {
    let bounds = json!({"left": "1", "top": "1", "right": "3", "bottom": "3"});
    let expected = json!({"generation": "4", "population": "5", "bounds": bounds, "rule": "B3/S23", "engine": "dense"});
    assert_eq!(Folder::new().json("run glider -n 4 --engine dense"), expected);
    assert_eq!(Folder::new().json("run diehard -n 1.3e2")["bounds"], Value::Null);
    assert_ne!(Folder::new().json("run glider -n 0")["engine"], "auto");
}

#[test]
fn an_existing_file_wins_over_a_name() {
    assert_eq!(Folder::with("glider", "11\n11\n").output("run glider"), "11\n11\n");
}

#[test]
fn a_saved_run_goes_on_from_its_own_generation() {
    let folder = Folder::new();
    let unbroken = folder.output("run acorn -n 100");
    for name in ["half.rle", "half.mc", "half.rle.gz", "half.MC.GZ", "half"] {
        assert_eq!(folder.output(&format!("run acorn -n 41 -o {name}")), "");
        assert_eq!(folder.output(&format!("run {name} -n 59")), unbroken, "{name}");
    }
}

#[test]
fn every_prints_the_start_each_kth_generation_and_the_last() {
    let folder = Folder::with("board", BOARD);
    assert_eq!(folder.output("run board -n 3 --every 2"), "001\n111\n010\n\n010\n101\n101\n\n010\n101\n000\n");
    let generations = |options: &str| {
        let lines = folder.output(&format!("run {options} --json"));
        Vec::from_iter(lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["generation"].clone()))
    };
    assert_eq!(generations("glider -n 6 --every 3"), ["0", "3", "6"]);
    assert_eq!(generations("glider -n 0 --every 3"), ["0"]);
    assert_eq!(generations("glider -n 2 --every 1e30 -o two.rle"), ["0", "2"]);
    assert_eq!(generations("two.rle -n 4 --every 3"), ["2", "5", "6"]);
}

#[test]
fn a_soup_depends_on_its_seed_and_density_alone() {
    let folder = Folder::new();
    // The first word of splitmix64 from state 1.
    let row: String = format!("{:064b}", 0x910a_2dec_8902_5cc1u64).chars().rev().collect();
    assert_eq!(folder.ticklife("run random:64x1 -n 0 --edges dead --format matrix").stdout.trim(), row);
    let soup = |options: &str| folder.output(&format!("run random:300x200 --edges wrap -n 20 {options}"));
    assert_eq!(soup("--threads 1"), soup("--seed 1 --density 50% --threads 3"));
    assert_ne!(soup("--seed 1"), soup("--seed 2"));
    assert_eq!(folder.json("run random:9x7 -n 0 --density 1")["population"], "63");
    assert!(folder.ticklife("run glider --seed 2").stderr.contains("warning: --seed"));
}

#[test]
fn a_live_background_is_pointed_out() {
    let folder = Folder::new();
    let background = |options: &str| folder.json(&format!("run glider {options}")).get("background").cloned();
    assert_eq!(background("-n 1"), None);
    assert_eq!(background("-n 1 --rule B017/S01"), Some("alive".into()));
    assert_eq!(background("-n 2 --rule B017/S01"), Some("dead".into()));
    assert!(folder.ticklife("run glider -n 1 --rule B017/S01").stderr.contains("background is now alive"));
    folder.output("run glider -n 2 --rule B017/S01");
}

#[test]
fn mistakes_are_named() {
    let folder = Folder::with("ragged.txt", "0 1 0\n0 0\n1 1 1\n");
    folder.refuses("run ragged.txt", &["ragged.txt, line 2"]);
    folder.refuses("run -", &["standard input", "empty"]);
    folder.refuses("run gilder", &["gilder", "did you mean glider?"]);
    folder.refuses("run glider -n -1", &["--generations", "negative"]);
    folder.refuses("run glider -n 10^10000000000", &["2^900000"]);
    folder.refuses("run glider --every 0", &["--every", "at least 1"]);
    folder.refuses("run glider --threads 0", &["--threads"]);
    folder.refuses("run glider --rule B9/S23", &["--rule", "9"]);
    folder.refuses("run glider --engine hashlfe", &["hashlife"]);
    folder.refuses("run glider --format rel", &["rle"]);
    folder.refuses("run glider --checkpoint-every 1", &["--checkpoint <FILE>"]);
}

#[test]
fn guesses_are_pointed_to_what_was_meant() {
    let folder = Folder::with("glider.txt", BOARD);
    for guess in ["--ticks 3", "--steps=3", "--gens 3", "4"] {
        folder.refuses(&format!("run glider.txt {guess}"), &["follows -n"]);
    }
    assert!(!folder.ticklife("convert glider.txt 4").stderr.contains("-n"));
    folder.refuses("run glider.txt -o out.png", &["ticklife render"]);
    folder.refuses("convert glider.txt --format gif", &["ticklife render"]);
    folder.refuses("run glider.tx", &["did you mean glider.txt?"]);
    folder.refuses("run glider --memory 8000", &["8000M"]);
}

#[test]
fn options_that_would_do_nothing_are_refused() {
    let folder = Folder::new();
    for command in ["run glider --json", "run glider --csv", "convert glider --json"] {
        folder.refuses(&format!("{command} -o -"), &["-o - would do nothing"]);
        folder.refuses(&format!("{command} --format cells"), &["--format would do nothing"]);
    }
}

#[test]
fn a_matrix_file_is_warned_of_if_it_loses_more_than_its_generation() {
    let folder = Folder::with("board", BOARD);
    for (options, lost) in [("--edges wrap", "the grid T3,3"), ("--rule HighLife", "the rule B36/S23")] {
        assert!(folder.ticklife(&format!("run board {options} -o out.txt")).stderr.contains(lost));
        assert_eq!(folder.output(&format!("run board {options}")), folder.read("out.txt"));
    }
    folder.output("run board -o out.txt");
}

#[test]
fn a_board_that_cannot_fit_is_refused_with_the_memory_it_needs() {
    let arguments = "run glider --size 65536x65536 --engine dense --memory 64M";
    Folder::new().refuses(arguments, &["glider", "1.0 GiB", "64.0 MiB"]);
    Folder::new().refuses(&format!("{arguments} --every 1 --json"), &["1.0 GiB"]);
}

#[test]
fn messages_cannot_command_the_terminal() {
    let folder = Folder::with("rule.rle", "x = 1, y = 1, rule = \x1b[2Jodd\no!");
    for arguments in ["run rule.rle", "run \x1b[2J", "run glider -o \x1b[2J/a", "run glider -n 1\x07\r", "\u{9b}2J"] {
        let finished = folder.ticklife(arguments);
        assert_eq!(finished.status, Some(2));
        assert!(!finished.stderr.replace('\n', "").contains(char::is_control), "{:?}", finished.stderr);
    }
}

#[test]
fn all_help_has_examples() {
    assert_eq!(Folder::new().output("convert --help"), Folder::new().output("convert -h"));
    for arguments in ["--help", "run --help", "convert -h", "list --help"] {
        assert!(Folder::new().output(arguments).contains("Examples:\n  ticklife "), "{arguments}");
    }
}
