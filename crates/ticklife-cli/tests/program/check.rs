//! `check` and `run --explain`. The manual and the tutorial hold their words.

use serde_json::json;

use crate::{BOARD, Folder};

#[test]
fn a_suggested_seed_run_rightly_passes_without_a_note() {
    let folder = Folder::new();
    let seed = folder.ticklife("check --suggest 7x5").stdout;
    assert_eq!(folder.json("check --suggest 7x5")["board"][4].as_array().unwrap().len(), 7);
    let run = |options: &str| folder.piping(&seed, &format!("run - -n 4 --every 1{options}")).quietly();
    assert_eq!(folder.piping(&run(""), "check --json").quietly(), "{\"verdict\":\"correct\",\"untested\":[]}\n");
    assert!(folder.piping(&run(" --edges wrap"), "check - --edges wrap").quietly().contains("Every tick is right."));

    let wrong = folder.piping(&run(" --rule B3/S234"), "check - --json");
    assert_eq!(wrong.status, Some(1));
    assert!(wrong.stdout.ends_with("\"causes\":[\"wrong-rule\"],\"wrong_rule\":\"B3/S234\"}\n"), "{wrong:?}");
}

#[test]
fn a_combination_is_listed_even_if_empty_when_no_one_mistake_fits() {
    let wrong = Folder::new().piping("0000\n0000\n0000\n\n0000\n0010\n0000\n", "check - --json");
    assert!(wrong.stdout.ends_with("\"causes\":[],\"combination\":[]}\n"), "{wrong:?}");
}

#[test]
fn a_program_need_not_print_its_start() {
    let folder = Folder::with("start.txt", BOARD);
    let last = folder.output("run start.txt -n 3");
    assert!(folder.piping(&last, "check --start start.txt --ticks 3").quietly().contains("Every tick is right."));
    assert_eq!(folder.piping(&last, "check --start start.txt --ticks 2").status, Some(1));
}

#[test]
fn a_suggestion_is_the_same_board_in_every_language() {
    let folder = Folder::new();
    let board = folder.ticklife("check --suggest").stdout;
    for (language, start) in
        [("java", "int[][] seed = {\n    {"), ("python", "seed = [\n    ["), ("rust", "let seed = [")]
    {
        let literal = folder.ticklife(&format!("check --suggest --language {language}")).stdout;
        assert!(literal.starts_with(start), "{literal}");
        assert_eq!(folder.piping(&literal, "convert -").stdout, board);
    }
}

#[test]
fn bad_input_names_the_file_and_the_line() {
    let folder = Folder::with("one.txt", BOARD);
    folder.refuses("check one.txt", &["one.txt, line 1", "only one board"]);
    folder.refuses("check none.txt", &["none.txt"]);
    folder.refuses("check .", &["folder"]);
    folder.refuses("check -", &["standard input", "empty"]);
    folder.refuses("check", &["standard input", "empty"]);
    folder.refuses("check one.txt --start none.txt", &["--start", "none.txt"]);
    folder.refuses("check one.txt --start pulsar", &["one.txt, line 1", "this board is 3x3, but the start is 13x13"]);
    folder.refuses("check one.txt --suggest 5x5", &["cannot be used with"]);
    folder.refuses("check one.txt --rule B3/S23:T5,5", &["--edges wrap"]);
    folder.refuses("check --suggest 9999", &["from 1 to 500"]);
}

#[test]
fn a_cell_is_counted_from_the_top_left_of_the_board_or_the_pattern() {
    let folder = Folder::with("board.txt", BOARD);
    let told = json!({"generation": "0", "state": 1, "live_neighbours": 2, "next_state": 1, "reason": "survival"});
    assert_eq!(folder.json("run board.txt --explain 0,2"), told);
    assert_eq!(folder.json("run board.txt --explain 0,2 --edges wrap")["reason"], "overpopulation");
    assert_eq!(folder.json("run board.txt --explain 0,2 --edges open"), told);
    assert_eq!(folder.json("run glider --explain -1,1")["live_neighbours"], 1);
    folder.refuses("run board.txt --explain 3,0", &["no row 3", "0 to 2"]);
    folder.refuses("run board.txt --explain 3", &["a row and a column"]);
    folder.refuses("run board.txt --explain 0,0 -o out.rle", &["cannot be used with"]);
}
