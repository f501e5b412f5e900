//! `grade`: finding submissions, stopping faulty ones, and reporting. Programs for `--run` are shell scripts here.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use serde_json::{Value, json};

use crate::{Finished, Folder};

pub const SOLUTIONS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/solutions");

/// A correct program, for which ticklife itself does the work.
const CORRECT: &str =
    concat!("read rows columns ticks; '", env!("CARGO_BIN_EXE_ticklife"), "' run - -n $ticks --every 1");

pub fn copy_solution(solution: &str, target: &Path) {
    fs::create_dir_all(target).unwrap();
    for entry in fs::read_dir(Path::new(SOLUTIONS).join(solution)).unwrap().flatten() {
        fs::copy(entry.path(), target.join(entry.file_name())).unwrap();
    }
}

impl Folder {
    fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    fn grade_scripts(&self, arguments: &str) -> Finished {
        Finished::of(self.command(&format!("grade {arguments}")).args(["--run", "sh life.sh"]).spawn().unwrap())
    }

    /// A solution in which `old` has become `new`.
    fn hand_in(&self, name: &str, solution: &str, old: &str, new: &str) {
        copy_solution(solution, &self.path(name));
        let file = format!("{name}/{}.java", if solution == "board" { "Board" } else { "GameOfLife" });
        assert!(self.read(&file).contains(old), "{old}");
        self.write(&file, self.read(&file).replacen(old, new, 1));
    }
}

fn lines(finished: &Finished) -> Vec<Value> {
    finished.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Each submission's name and verdict, with its first cause if it has one.
fn verdicts(finished: &Finished) -> Vec<String> {
    let word = |value: &Value| value.as_str().map_or(String::new(), |word| format!(" {word}"));
    let verdict =
        |line: &Value| format!("{}{}{}", word(&line["submission"]), word(&line["verdict"]), word(&line["causes"][0]));
    lines(finished).iter().map(|line| verdict(line).trim().into()).collect()
}

fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, contents) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(contents).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn is_running(pid: &str) -> bool {
    Command::new("sh").args(["-c", &format!("kill -0 {pid}")]).output().unwrap().status.success()
}

#[test]
fn a_class_gets_a_table_a_csv_pages_and_gradescopes_results() {
    let folder = Folder::new();
    folder.write("class/Ann Lee/life.sh", CORRECT);
    folder.write("class/=cmd\x1b[2J/life.sh", format!("{CORRECT} --edges wrap"));
    folder.write("class/index.html", "");
    let finished = folder.grade_scripts("--class class --csv marks.csv --feedback pages --gradescope results.json");
    assert_eq!(finished.status, Some(1));
    assert!(finished.stdout.contains("  =cmd\\u{1b}[2J  wrong    wrapped-edges\n"), "{finished:?}");
    assert!(finished.stdout.ends_with("2 submissions: 1 correct, 1 wrong\n") && finished.stderr.contains("index.html"));
    let csv = folder.read("marks.csv");
    assert!(
        csv.starts_with("\u{feff}submission,verdict,causes,region,summary\n'=cmd")
            && csv.ends_with("Ann Lee,correct,,,\n")
    );
    assert!(folder.read("pages/Ann Lee.txt").contains("This cannot show"));
    assert!(folder.read("pages/_cmd__2J.txt").contains("Wrapping the edges"));
    let results: Value = serde_json::from_str(&folder.read("results.json")).unwrap();
    assert_eq!((&results["score"], &results["tests"][1]["status"]), (&json!(1), &json!("passed")));
    assert_eq!(folder.names(), ["class", "marks.csv", "pages", "results.json"]);
}

#[test]
fn an_export_is_taken_as_it_comes() {
    let (right, wrong) = (CORRECT.as_bytes(), format!("{CORRECT} --rule B3/S234"));
    let inner = zipped(&[("project/life.sh", right), ("__MACOSX/project/._life.sh", b"")]);
    let export = zipped(&[
        ("export/doejane_11_500_life.sh", wrong.as_bytes()),
        ("export/doejane_11_501_life-1.sh", right),
        ("export/roerick_LATE_12_502_life.sh", wrong.as_bytes()),
        ("export/smithal_13_503_project.zip", &inner),
        ("export/smithal_14_504_broken.zip", b"no archive"),
        ("export/.DS_Store", b""),
        ("../escape.sh", b""),
    ]);
    let folder = Folder::new();
    folder.write("export.zip", export);
    let expected = ["doejane correct", "roerick wrong wrong-rule", "smithal_13 correct", "smithal_14 unreadable"];
    assert_eq!(verdicts(&folder.grade_scripts("--class export.zip --json")), expected);
    assert_eq!(folder.names(), ["export.zip"]);
}

#[test]
fn no_two_students_of_an_export_become_one() {
    let folder = Folder::new();
    for (student, options) in [("a_doe", ""), ("j_doe", " --edges wrap")] {
        folder.write(
            &format!("class/HW_2_3_{student}_attempt_2026-01-31-12-00-00_life.sh"),
            format!("{CORRECT}{options}"),
        );
    }
    assert_eq!(verdicts(&folder.grade_scripts("--class class --json")), ["a_doe correct", "j_doe wrong wrapped-edges"]);
}

#[test]
fn faulty_programs_are_stopped_and_harm_nothing() {
    let folder = Folder::new();
    let children = folder.path("children");
    folder.write("class/fails/life.sh", "echo 'no such cell' >&2; exit 3");
    folder.write("class/floods/life.sh", "yes 010");
    folder.write("class/litters/life.sh", format!("rm -f notes.txt; echo > new.txt; {CORRECT}"));
    folder.write("class/litters/notes.txt", "mine");
    let detach = if cfg!(target_os = "linux") { "setsid" } else { "" };
    let start = |how| format!("{how} sleep 500 & echo $! >> '{}'", children.display());
    folder.write("class/spawns/life.sh", format!("{}; {}; {CORRECT}", start(""), start(detach)));
    let finished = folder.grade_scripts("--class class --json");
    assert_eq!(verdicts(&finished), ["fails crashes", "floods times-out", "litters correct", "spawns correct"]);
    assert_eq!(
        (&lines(&finished)[0]["board"], &lines(&finished)[0]["summary"]),
        (&json!(["000", "000", "000"]), &json!("no such cell"))
    );
    assert!(folder.read("class/litters/notes.txt") == "mine" && !folder.path("class/litters/new.txt").exists());
    assert!(!folder.read("children").lines().any(is_running));

    folder.write("loops/life.sh", "while :; do :; done");
    assert_eq!(verdicts(&folder.grade_scripts("loops --timeout 0.2 --json")), ["loops times-out"]);
    assert_eq!(verdicts(&folder.grade_scripts("loops --build false --json")), ["loops does-not-compile"]);
    assert_eq!(verdicts(&folder.ticklife("grade loops --run no-such-program --json")), ["loops unreadable"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_cannot_take_more_memory_than_it_is_allowed() {
    let folder = Folder::new();
    folder.write("eats/life.sh", "text=a; while :; do text=$text$text; done");
    assert_eq!(verdicts(&folder.grade_scripts("eats --memory 8M --json")), ["eats crashes"]);
}

#[test]
fn an_interrupt_leaves_no_process_and_keeps_the_old_marks() {
    let folder = Folder::with("marks.csv", "old");
    folder.write(
        "slow/life.sh",
        format!("echo $$ > '{0}.new'; mv '{0}.new' '{0}'; sleep 500", folder.path("pid").display()),
    );
    let child = folder.command("grade slow --csv marks.csv").args(["--run", "exec sh life.sh"]).spawn().unwrap();
    while !folder.path("pid").exists() {
        std::thread::sleep(Duration::from_millis(10));
    }
    Command::new("sh").args(["-c", &format!("kill -TERM {}", child.id())]).status().unwrap();
    assert_eq!(Finished::of(child).status, Some(130));
    assert!(!is_running(folder.read("pid").trim()) && folder.read("marks.csv") == "old");
    assert_eq!(folder.names(), ["marks.csv", "pid", "slow"]);
}

#[test]
fn bad_usage_is_no_verdict() {
    let folder = Folder::new();
    copy_solution("board", &folder.path("class/a"));
    copy_solution("board", &folder.path("class/b"));
    folder.refuses("grade class", &["class/a/Board.java", "--class"]);
    folder.refuses("grade none", &["none"]);
    folder.refuses("grade --class class/a", &["class/a", "leave out --class"]);
    folder.refuses("grade class/a --csv none/marks.csv", &["none/marks.csv"]);
    let without_java = Finished::of(folder.command("grade class/a").env("PATH", folder.path("")).spawn().unwrap());
    assert!(without_java.status == Some(2) && without_java.stderr.contains("default-jdk-headless"), "{without_java:?}");
}

#[test]
#[ignore = "needs a JDK"]
fn correct_java_is_correct_however_it_is_handed_in() {
    let folder = Folder::new();
    folder.hand_in("class/a/src/life", "history", "public class", "package life;\nclass");
    folder.write("class/a/src/BrokenTest.java", "import org.junit.Test; class BrokenTest { @Test void test() {} }");
    folder.write("class/a/GameOfLife copy.java", "public class GameOfLife {");
    folder.hand_in("class/b", "board", "// A solution", "\u{feff}package life; // A solution");
    folder.write("class/b/Board.java", folder.read("class/b/Board.java").replace("life; //", "life;\n//"));
    fs::remove_file(folder.path("class/b/Cell.java")).unwrap();
    folder.hand_in(
        "class/c",
        "board",
        "universe = next;",
        "universe = next; System.out.println(this); new java.util.Scanner(System.in).hasNext();",
    );
    folder.write("class/c/GameOfLife.java", b"class GameOfLife { /* caf\xe9 */ }");
    folder.write("class/c/Cell (1).java", folder.read("class/c/Cell.java"));
    folder.write(
        "class/c/Cell.java",
        folder.read("class/c/Cell.java").replacen('{', "{ static int made; int id = made++;", 1),
    );
    let object =
        "equals(Object object) { if (!(object instanceof int[][])) return false; int[][] other = (int[][]) object;";
    folder.hand_in("class/d", "history", "equals(int[][] other) {", object);
    folder.hand_in(
        "class/e",
        "history",
        "next[r][c] = newState(b[r][c], count);",
        "if (newState(b[r][c], count) == 1) next[r][c] = 1;",
    );
    let finished = folder.ticklife("grade --class class --json");
    assert_eq!(verdicts(&finished), ["a correct", "b correct", "c correct", "d correct", "e correct"], "{finished:?}");
    assert_eq!(finished.status, Some(0));
}

#[test]
#[ignore = "needs a JDK"]
fn each_fault_of_a_java_class_gets_its_verdict() {
    let hoard = "for (var all = new java.util.ArrayList<long[]>(); all != null; ) all.add(new long[1 << 20]);";
    let cases = [
        ("board", "private int generationCount", "private static int generationCount", "wrong wrong-counter"),
        ("board", "private Cell[][] universe", "private static Cell[][] universe", "wrong shared-board"),
        ("board", "next = deadCells()", "next = universe", "wrong in-place-update"),
        ("board", "!= 0)", "> 0)", "wrong wrong-start"),
        ("board", "this.dimensionLength =", "dimensionLength =", "wrong wrong-start"),
        ("history", "private int tick = 0;", "static int tick; { tick = 0; }", "wrong shared-board"),
        ("board", "void tick()", "void step()", "does-not-compile"),
        ("board", "universe = next;", "System.exit(0);", "crashes"),
        ("board", "universe = next;", hoard, "crashes"),
        ("board", "universe = next;", "tick();", "crashes"),
        ("board", "universe = next;", "new java.util.Scanner(System.in).nextLine();", "crashes"),
        ("board", "universe = next;", "while (next != null) {}", "times-out"),
        ("history", "cloneOneBoard(start);", "start;", "wrong shared-board"),
        ("history", "b[0][c - 1] + b[0][c + 1]", "next[0][c - 1] + b[0][c + 1]", "wrong in-place-update"),
        ("history", "new int[n][][]", "new int[n + 1][][]", "wrong wrong-counter"),
        ("history", "tick + 1 >=", "tick >=", "wrong wrong-capacity"),
        ("history", "tick++;", "tick++; boards[tick - 1] = null;", "wrong shared-board"),
        ("history", "return text.toString();", "return text + \"\\n\";", "wrong wrong-format"),
        ("history", "int[][] board = boards[tick];", "int[][] board = boards[0];", "wrong wrong-format"),
        ("history", "boolean equals(", "boolean same(", "wrong wrong-equals"),
        (
            "history",
            "int[][] next) {\n        for",
            "int[][] next) { evolveEdges(b, next);\n        for",
            "wrong writes-other-cells",
        ),
    ];
    let folder = Folder::new();
    for (number, (solution, old, new, _)) in cases.iter().enumerate() {
        folder.hand_in(&format!("class/{number:02}"), solution, old, new);
    }
    let expected = Vec::from_iter(cases.iter().enumerate().map(|(number, case)| format!("{number:02} {}", case.3)));
    assert_eq!(verdicts(&folder.ticklife("grade --class class --json")), expected);
}
