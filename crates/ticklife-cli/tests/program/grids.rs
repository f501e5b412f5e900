//! `--edges`, `--size` and grids in `--rule`.

use crate::{BOARD, Folder};

/// The rule, and the left and top of the live cells.
fn placed(folder: &Folder, arguments: &str) -> String {
    let summary = folder.json(&format!("run {arguments} -n 0"));
    [&summary["rule"], &summary["bounds"]["left"], &summary["bounds"]["top"]].map(|v| v.as_str().unwrap()).join(" ")
}

#[test]
fn a_pattern_is_centred_on_a_new_grid() {
    let folder = Folder::new();
    assert_eq!(placed(&folder, "glider"), "B3/S23 0 0");
    assert_eq!(placed(&folder, "glider --edges wrap"), "B3/S23:T3,3 -1 -1");
    assert_eq!(placed(&folder, "acorn --size 10x4"), "B3/S23:P10,4 -3 -1");
    assert_eq!(placed(&folder, "acorn --rule HighLife:K20*,10"), "B36/S23:K20*,10 -3 -1");
    assert_eq!(placed(&folder, "random:8x6 --density 1 --rule B3/S23:T8,6"), "B3/S23:T8,6 -4 -3");
}

#[test]
fn each_option_replaces_only_its_own_part_of_the_grid() {
    let folder = Folder::with("torus", "#CXRLE Pos=2,1\nx = 3, y = 3, rule = B3/S23:T12,10\nbo$2bo$3o!");
    assert_eq!(placed(&folder, "torus --rule B36/S23"), "B36/S23:T12,10 2 1");
    assert_eq!(placed(&folder, "torus --rule B3/S23:T12,10"), "B3/S23:T12,10 2 1");
    assert_eq!(placed(&folder, "torus --edges dead"), "B3/S23:P12,10 2 1");
    assert_eq!(placed(&folder, "torus --edges open"), "B3/S23 2 1");
    assert_eq!(placed(&folder, "torus --size 4x5"), "B3/S23:T4,5 -1 -1");
    assert_eq!(placed(&folder, "glider --rule B3/S23:T8,0 --edges dead"), "B3/S23:P8,3 -1 -1");
}

#[test]
fn a_matrix_keeps_its_dead_cells_where_they_fit() {
    let folder = Folder::with("corner", "1000\n0000\n");
    assert_eq!(folder.output("run corner -n 0 --edges wrap"), "1000\n0000\n");
    assert_eq!(folder.output("run corner -n 0 --size 6x4"), "000000\n010000\n000000\n000000\n");
    assert_eq!(folder.output("run corner -n 0 --size 3x2"), "010\n000\n");
}

#[test]
fn edges_decide_what_lies_beyond() {
    let folder = Folder::with("row", "111\n000\n000\n000\n");
    assert_eq!(folder.output("run row"), "010\n010\n000\n000\n");
    assert_eq!(folder.output("run row --edges wrap"), "111\n111\n000\n111\n");
    assert_eq!(folder.json("run row --edges open")["population"], "3");
}

#[test]
fn grids_that_cannot_be_made_are_refused() {
    let folder = Folder::with("board", BOARD);
    folder.refuses("run board --size 2x9", &["board", "2x9", "3x3"]);
    folder.refuses("run acorn --rule B3/S23:T5,5", &["acorn", "5x5", "7x3"]);
    folder.refuses("run board --size 9x9 --edges open", &["--size", "--edges open"]);
    folder.refuses("run board --size 9x9 --rule B3/S23:S8", &["cannot be resized", "S8"]);
    folder.refuses("run board --size 0x9", &["--size"]);
    Folder::with("empty", "x = 0, y = 0\n!").refuses("run empty --edges wrap", &["give a size"]);
    Folder::with("wide", "x = 1, y = 1\no9000000000bo!").refuses("run wide --edges dead", &["9000000002x1"]);
}
