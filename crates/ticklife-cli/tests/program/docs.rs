//! The commands in the README and the manual.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::{BOARD, Folder};

fn read(page: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(page)).unwrap()
}

/// The name and the contents of each block that is marked `file=NAME`.
fn files(text: &str) -> impl Iterator<Item = (&str, &str)> {
    text.split("```").skip(1).step_by(2).filter_map(|block| {
        let (mark, contents) = block.split_once('\n')?;
        Some((mark.split_once(" file=")?.1, contents))
    })
}

fn check(page: &str) {
    check_among(page, |_| {});
}

/// `prepare` puts more files in the folder in which the commands run.
fn check_among(page: &str, prepare: impl Fn(&Path)) {
    let text = read(page);
    assert!(text.contains("```console\n$ ticklife "), "{page} has no examples");
    // The commands write files, so they run from a copy. trycmd starts those of `page.md` in `page.in`.
    let folder = Folder::with("page.md", &text);
    fs::create_dir(folder.path("page.in")).unwrap();
    fs::write(folder.path("page.in/board.txt"), BOARD).unwrap();
    files(&text).for_each(|(name, contents)| fs::write(folder.path("page.in").join(name), contents).unwrap());
    prepare(&folder.path("page.in"));
    let program = Path::new(env!("CARGO_BIN_EXE_ticklife"));
    trycmd::TestCases::new().register_bin("ticklife", program).case(folder.path("page.md")).run();
}

#[test]
fn the_readme_is_true() {
    check("README.md");
}

#[test]
fn the_pages_on_the_command_line_are_true() {
    for page in ["command-line", "input", "running", "output", "stopping"] {
        check(&format!("docs/{page}.md"));
    }
}

#[test]
fn the_pages_on_formats_rules_and_limits_are_true() {
    for page in ["formats", "rules", "limits"] {
        check(&format!("docs/{page}.md"));
    }
}

#[test]
fn the_programmers_guide_is_true() {
    check("docs/programming.md");
}

#[test]
fn the_pages_on_analysis_are_true() {
    ["analysis", "identify", "search", "dissect", "collide", "predecessor"]
        .iter()
        .for_each(|page| check(&format!("docs/{page}.md")));
}

#[test]
fn the_page_on_pictures_is_true() {
    check("docs/pictures.md");
}

#[test]
fn the_page_for_gollys_users_is_true() {
    check("docs/golly.md");
}

#[test]
fn the_page_on_checking_is_true() {
    check("docs/checking.md");
}

#[test]
#[ignore = "needs a JDK and Python"]
fn the_teachers_pages_are_true() {
    let solution = read("crates/ticklife-cli/tests/solutions/history/GameOfLife.java");
    let slips = [("", ""), ("b[1][0] + b[1][1]", "b[1][0]"), ("tick++;", "tick++")];
    let hand_in = |folder: &Path| {
        for ((old, new), number) in slips.into_iter().zip(1..) {
            let folder = folder.join(format!("hand-ins/student-{number}"));
            fs::create_dir_all(&folder).unwrap();
            fs::write(folder.join("GameOfLife.java"), solution.replacen(old, new, 1)).unwrap();
        }
    };
    check_among("docs/teaching.md", hand_in);
    check_among("docs/grade.md", hand_in);
}

#[test]
fn the_tutorial_is_true() {
    check("docs/tutorial.md");
}

#[test]
#[ignore = "needs Python"]
fn the_tutorials_program_prints_its_boards() {
    let (text, folder) = (read("docs/tutorial.md"), Folder::new());
    files(&text).for_each(|(name, contents)| fs::write(folder.path(name), contents).unwrap());
    let mend = "new = [row.copy() for row in board]";
    assert!(text.contains(mend));
    let program = folder.read("life.py");
    for (boards, program) in [("mended.txt", program.replace("new = board.copy()", mend)), ("boards.txt", program)] {
        let output = Command::new("python3").args(["-c", &program]).current_dir(folder.path("")).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), folder.read(boards));
    }
}
