//! What the examples print.

use std::process::Command;

/// `cargo test` has built the examples beside the tests. `cargo run` might build the library all over again.
fn output_of(example: &str) -> String {
    let path = std::env::current_exe().unwrap().with_file_name("../examples").join(example);
    let output = Command::new(path).output().expect("build the examples first, as a plain `cargo test` does");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn board_prints_the_seed_and_ten_generations() {
    let living = [
        "01001 00111 00000 00001 11000",
        "00101 00111 00001 00000 00000",
        "00101 00101 00001 00000 00000",
        "00000 00001 00010 00000 00000",
    ];
    let boards = living.into_iter().chain(["00000 00000 00000 00000 00000"; 7]).enumerate();
    let expected: Vec<_> = boards.map(|(n, rows)| format!("Generation {n}\n{}\n", rows.replace(' ', "\n"))).collect();
    assert_eq!(output_of("board"), expected.join("\n"));
}

#[test]
fn history_prints_what_the_second_sheet_requires() {
    assert_eq!(output_of("history"), include_str!("phase1.txt"));
}

#[test]
fn both_examples_pass_a_check() {
    for (example, boards, side) in [("board", 11, 5), ("history", 4, 3)] {
        let report = ticklife::check::trace(output_of(example).as_bytes(), &Default::default()).unwrap();
        assert_eq!((report.boards, report.width, report.height), (boards, side, side));
        assert!(report.fault.is_none() && report.warnings.is_empty(), "{report:?}");
    }
}
