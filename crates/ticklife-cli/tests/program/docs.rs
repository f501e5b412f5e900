//! The commands in the README and the manual.

use std::fs;
use std::path::Path;

use crate::{BOARD, Folder};

fn check(page: &str) {
    let text = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(page)).unwrap();
    assert!(text.contains("```console\n$ ticklife "), "{page} has no examples");
    // The commands write files, so they run from a copy. trycmd starts those of `page.md` in `page.in`.
    let folder = Folder::with("page.md", &text);
    fs::create_dir(folder.path("page.in")).unwrap();
    fs::write(folder.path("page.in/board.txt"), BOARD).unwrap();
    let program = Path::new(env!("CARGO_BIN_EXE_ticklife"));
    trycmd::TestCases::new().register_bin("ticklife", program).case(folder.path("page.md")).run();
}

#[test]
fn the_readme_is_true() {
    check("README.md");
}

#[test]
fn the_manual_is_true() {
    check("docs/command-line.md");
}

#[test]
fn the_page_on_analysis_is_true() {
    check("docs/analysis.md");
}
