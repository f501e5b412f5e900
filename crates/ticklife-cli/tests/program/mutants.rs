//! Correct solutions, each changed mechanically in one place, and what `grade` says of them.
//!
//! Only lines that end in a comment are changed, and the comment names the causes that fit a slip there. Whether a
//! mutant behaves differently is decided by an oracle that shares nothing with the grader.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::Folder;
use crate::grade::{SOLUTIONS, copy_solution};

struct Mutant {
    line: String,
    source: String,
    /// The words of the line's comment.
    fits: Vec<String>,
}

/// The line with each change that can be made to an index, a bound, a comparison or a term of a sum.
fn changes(code: &str) -> Vec<String> {
    const SWAPS: [(&str, &[&str]); 19] = [
        (" < ", &[" <= ", " > "]),
        (" <= ", &[" < "]),
        (" > ", &[" >= ", " < "]),
        (" >= ", &[" > ", " == "]),
        (" == ", &[" != ", " >= ", " <= "]),
        (" != ", &[" == ", " > ", " < "]),
        (" || ", &[" && "]),
        (" && ", &[" || "]),
        (" - 1", &["", " + 1", " - 2"]),
        (" + 1", &["", " - 1", " + 2"]),
        ("[r]", &["[r - 1]", "[r + 1]", "[c]", "[0]"]),
        ("[c]", &["[c - 1]", "[c + 1]", "[r]", "[0]"]),
        ("[low]", &["[low - 1]", "[0]"]),
        ("[far]", &["[far - 1]", "[0]"]),
        ("[n]", &["[n - 1]", "[n + 1]"]),
        ("r, c)", &["c, r)", "r + 1, c)", "r, c - 1)"]),
        ("; r++", &[" - 1; r++", "; r += 2"]),
        ("; c++", &[" - 1; c++", "; c += 2"]),
        (" + b[", &[" - b["]),
    ];
    let replaced = |at: usize, length: usize, new: &str| format!("{}{new}{}", &code[..at], &code[at + length..]);
    let mut lines = Vec::new();
    for (old, news) in SWAPS {
        lines.extend(
            code.match_indices(old).flat_map(|(at, _)| news.iter().map(move |new| replaced(at, old.len(), new))),
        );
    }
    for (at, digit) in code.match_indices(|c: char| c.is_ascii_digit()) {
        let number: i32 = digit.parse().unwrap();
        lines.extend([number - 1, number + 1].map(|new| replaced(at, 1, &format!("({new})"))));
    }
    for (at, _) in code.match_indices(" + b[") {
        let length = code[at..].match_indices(']').nth(1).unwrap().0 + 1;
        lines.extend([0, 2].map(|times| replaced(at, length, &code[at..at + length].repeat(times))));
    }
    lines
}

fn mutants(source: &str, comment: &str) -> Vec<Mutant> {
    let of_line = |line: &str| {
        let Some((code, fits)) = line.split_once(comment) else { return Vec::new() };
        let mutant = |line: String| Mutant {
            source: source.replacen(&format!("{code}{comment}{fits}\n"), &format!("{line}\n"), 1),
            fits: fits.split(' ').map(Into::into).collect(),
            line,
        };
        changes(code).into_iter().map(mutant).collect()
    };
    source.lines().flat_map(of_line).collect()
}

/// So many mutants, the same in every run. `TICKLIFE_MUTANTS=all` takes them all.
fn sample(mut mutants: Vec<Mutant>, count: usize) -> Vec<Mutant> {
    let mut state = 1u64;
    mutants.sort_by_cached_key(|_| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        state >> 32
    });
    mutants.truncate(if std::env::var("TICKLIFE_MUTANTS").is_ok_and(|which| which == "all") {
        usize::MAX
    } else {
        count
    });
    mutants
}

fn has_fitting_cause(mutant: &Mutant, graded: &Value) -> bool {
    let is_named = |word: &str| mutant.fits.iter().any(|fit| fit == word);
    let is_swap = mutant.line.contains("c, r)");
    let fits = |cause: &Value| is_named(cause.as_str().unwrap()) || is_swap && cause == "swapped-axes";
    let region = mutant.fits.iter().find_map(|word| word.strip_prefix('@'));
    graded["causes"].as_array().unwrap().iter().any(fits) && region.is_none_or(|region| graded["region"] == region)
}

/// `python3` may be a script that chooses a version, which is slow to start for every board.
fn run_python() -> String {
    let path =
        Command::new("python3").args(["-c", "import sys; print(sys.executable, end='')"]).output().unwrap().stdout;
    format!("--run='{}' -S life.py", String::from_utf8(path).unwrap())
}

fn try_mutants(solution: &str, file: &str, count: usize) {
    let is_java = file.ends_with(".java");
    let source = fs::read_to_string(Path::new(SOLUTIONS).join(solution).join(file)).unwrap();
    let (mutants, folder) = (sample(mutants(&source, if is_java { " // " } else { "  # " }), count), Folder::new());
    let names = Vec::from_iter((0..mutants.len()).map(|number| format!("class/{number:04}")));
    for (name, mutant) in names.iter().zip(&mutants) {
        copy_solution(solution, &folder.path(name));
        fs::write(folder.path(name).join(file), &mutant.source).unwrap();
    }
    let (program, oracle) = if is_java { ("java", "Oracle.java") } else { ("python3", "oracle.py") };
    let mut asked = Command::new(program);
    asked
        .args([oracle, solution].map(|name| Path::new(SOLUTIONS).join(name)))
        .args(&names)
        .current_dir(folder.path(""));
    let truths = String::from_utf8(asked.output().unwrap().stdout).unwrap();
    let mut grade = folder.command("grade --class class --json");
    let grades = String::from_utf8(grade.args((!is_java).then(run_python)).output().unwrap().stdout).unwrap();
    assert_eq!((truths.lines().count(), grades.lines().count()), (mutants.len(), mutants.len()));

    let (mut same, mut failing, mut fitting, mut unfit) = (0, 0, 0, Vec::new());
    for ((mutant, truth), line) in mutants.iter().zip(truths.lines()).zip(grades.lines()) {
        let graded: Value = serde_json::from_str(line).unwrap();
        assert_eq!(graded["verdict"] == "correct", truth == "same", "{truth}: {}\n{line}", mutant.line);
        match graded["verdict"].as_str().unwrap() {
            "correct" => same += 1,
            "wrong" if has_fitting_cause(mutant, &graded) => fitting += 1,
            "wrong" => unfit.push(format!("{}\n    {line}", mutant.line.trim())),
            _ => {
                assert_eq!(truth, "fails", "{}\n{line}", mutant.line);
                failing += 1;
            }
        }
    }
    let tally =
        format!("{file}: {same} alike, {failing} crash or do not compile, {fitting} fit, {} do not", unfit.len());
    println!("{tally}\n{}", unfit.join("\n"));
    assert!(fitting > 0 && fitting >= 9 * unfit.len(), "{tally}");
}

#[test]
#[ignore = "needs a JDK"]
fn mutants_of_the_first_sheets_solution() {
    try_mutants("board", "Board.java", 40);
}

#[test]
#[ignore = "needs a JDK"]
fn mutants_of_the_second_sheets_solution() {
    try_mutants("history", "GameOfLife.java", 80);
}

#[test]
#[ignore = "needs Python"]
fn mutants_of_a_program_that_prints() {
    try_mutants("python", "life.py", 30);
}
