//! `--until`, the commands that notes offer, and checkpoints that hold earlier work.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::states::DRIFT;
use crate::{BOARD, Finished, Folder};

const PAIR: &str = "x = 2, y = 1, rule = Drift\nAB!\n";

/// Gives a shell the command that follows `label` on standard error.
#[track_caller]
fn follow(folder: &Folder, finished: &Finished, label: &str) -> Finished {
    let (_, rest) = finished.stderr.split_once(label).unwrap_or_else(|| panic!("no {label:?} in {finished:?}"));
    let programs = Path::new(env!("CARGO_BIN_EXE_ticklife")).parent().unwrap();
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", rest.lines().next().unwrap()]).env("PATH", programs).current_dir(folder.path(""));
    let followed = Finished::of(shell.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    assert_eq!(followed.status, Some(0), "{finished:?} {followed:?}");
    followed
}

#[test]
fn until_names_the_last_generation() {
    let folder = Folder::new();
    folder.output("run acorn -n 40 -o part.rle");
    assert_eq!(folder.output("run part.rle --until 1e2"), folder.output("run acorn -n 100"));
    assert_eq!(folder.output("run part.rle --until 40"), folder.read("part.rle"));
    folder.refuses("run part.rle --until 39", &["part.rle", "generation 40", "--until 39"]);
    folder.refuses("run part.rle --until 50 -n 10", &["cannot be used with"]);
}

#[test]
fn going_on_writes_what_was_asked_for() {
    let folder = Folder::with("board", BOARD);
    let stopped = folder.ticklife("run acorn -n 50 --timeout 0 -o it's$.cells --checkpoint=-a;b.mc --json");
    assert!(follow(&folder, &stopped, "to go on: ").stdout.starts_with(r#"{"generation":"50""#));
    assert_eq!(folder.read("it's$.cells"), folder.ticklife("run acorn -n 50 --format cells").stdout);
    assert_eq!(folder.json("convert ./-a;b.mc")["generation"], "50");

    let stopped = folder.ticklife("run board -n 3 --timeout 0 --checkpoint board.rle");
    assert_eq!(follow(&folder, &stopped, "to go on: ").stdout, folder.output("run board -n 3"));
}

#[test]
fn going_on_leads_back_to_the_rule_wherever_it_came_from() {
    let inputs = ["inside.rle", "mine/beside.rle", "pair.rle --rules mine", "pair.rle --rule mine/Drift.rule"];
    for (input, saved) in inputs
        .iter()
        .flat_map(|input| ["--checkpoint far/a.mc", "-o far/a.mc", "-o far/a.rle"].map(|saved| (input, saved)))
    {
        let folder = Folder::with("inside.rle", &format!("{PAIR}{DRIFT}"));
        ["mine", "far"].iter().for_each(|name| fs::create_dir(folder.path(name)).unwrap());
        for (name, contents) in [("pair.rle", PAIR), ("mine/beside.rle", PAIR), ("mine/Drift.rule", DRIFT)] {
            fs::write(folder.path(name), contents).unwrap();
        }
        let stopped = folder.ticklife(&format!("run {input} -n 9 --timeout 0 --json {saved}"));
        assert!(follow(&folder, &stopped, "to go on: ").stdout.contains(r#""left":"9""#));
    }
}

#[test]
fn a_checkpoint_is_warned_of_once_before_the_run() {
    let folder = Folder::new();
    let script = "exec \"$0\" run glider --rule B03/S23 -n 4 --every 2 --checkpoint a.mc --checkpoint-every 0 2>&1";
    let mut shell = Command::new("sh");
    shell.args(["-c", script, env!("CARGO_BIN_EXE_ticklife")]).current_dir(folder.path(""));
    let said = String::from_utf8(shell.output().unwrap().stdout).unwrap();
    assert!(said.starts_with("warning: a.mc: Golly opens no macrocell"), "{said}");
    assert_eq!(said.matches("warning").count(), 1);
}

#[test]
fn a_repeated_command_keeps_a_later_checkpoint() {
    let folder = Folder::new();
    let generation = |name: &str| folder.json(&format!("convert {name}"))["generation"].clone();
    folder.output("run acorn -n 100 --checkpoint a.mc");
    let repeated = folder.ticklife("run acorn -n 200 --checkpoint a.mc --timeout 0");
    assert!(
        repeated.stderr.starts_with("note: a.mc holds generation 100, so it is kept as a.mc.old\n"),
        "{repeated:?}"
    );
    assert_eq!([generation("a.mc"), generation("a.mc.old")], ["0", "100"]);
    assert_eq!(follow(&folder, &repeated, "instead: ").stdout, folder.output("run acorn -n 200"));

    // A run from the checkpoint, or from a copy of it, replaces it.
    let names = folder.names();
    folder.output("run a.mc -n 5 --checkpoint a.mc -o b.rle");
    folder.output("run b.rle -n 5 --checkpoint a.mc");
    assert_eq!((folder.names().len(), generation("a.mc")), (names.len() + 1, "210".into()));
}

#[test]
fn a_checkpoint_that_cannot_be_read_is_kept() {
    let text = "#CXRLE Gen=9\nx = 1, y = 1, rule = Lost\no!";
    let folder = Folder::with("a.rle", text);
    assert!(folder.ticklife("run glider --checkpoint a.rle").stderr.contains("kept as a.rle.old"));
    assert_eq!(folder.read("a.rle.old"), text);
}

#[test]
fn a_search_goes_on_into_the_same_file() {
    let folder = Folder::new();
    folder.output("search --seed=-it's --soups 5 --rule B36/S125 -o a.json");
    let stopped = folder.ticklife("search --seed=-it's --first 5 --soups 7 --merge a.json -o a.json --timeout 0");
    follow(&folder, &stopped, "to go on: ");
    assert_eq!(folder.read("a.json"), folder.output("search --seed=-it's --soups 12 --rule B36/S125 --json"));
    folder.refuses("search --first 0 --soups 1e15 --merge a.json", &["overlap"]);
    folder.output("search --seed gap_ --first 9 --soups 1 -o b.json");
    folder.refuses("search --first 0 --soups 1e15 --merge b.json", &["overlap", "gap_9"]);
    folder.refuses("search --soups 1e15 --merge a.json --rule Life", &["rules differ"]);
}

#[test]
fn another_patterns_checkpoint_is_neither_replaced_nor_recommended() {
    let folder = Folder::new();
    let notes = ["acorn -n 100", "glider -n 200", "diehard -n 300"]
        .map(|job| folder.ticklife(&format!("run {job} --checkpoint q.mc --json")).stderr);
    assert_eq!(folder.names(), ["q.mc", "q.mc.old", "q.mc.old2"]);
    assert!(!notes.concat().contains("to go on"), "{notes:?}");
}

#[test]
fn until_shows_the_generations_that_an_unbroken_run_would() {
    let folder = Folder::new();
    folder.output("run glider -n 7 -o a.rle");
    let rows = folder.output("run a.rle --until 25 --every 10 --csv");
    assert_eq!(Vec::from_iter(rows.lines().skip(1).filter_map(|row| row.split(',').next())), ["7", "10", "20", "25"]);
}
