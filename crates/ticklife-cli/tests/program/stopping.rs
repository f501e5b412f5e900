//! Signals, limits and checkpoints: however a run ends, it can go on.

use std::io::{BufRead, BufReader, Read};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

use crate::{Finished, Folder};

/// It stays chaotic, so no engine reaches a far generation.
const SOUP: &str = "random:200x150 --edges wrap --rule B34/S34";

pub fn signal(child: &Child, name: &str) {
    let command = format!("kill -{name} {}", child.id());
    assert!(Command::new("sh").args(["-c", &command]).status().unwrap().success());
}

fn wait_for(folder: &Folder, child: &mut Child, name: &str) {
    while !folder.path(name).exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        sleep(Duration::from_millis(2));
    }
}

/// The word that follows `label` on standard error.
#[track_caller]
fn said<'a>(finished: &'a Finished, label: &str) -> &'a str {
    let (_, rest) = finished.stderr.split_once(label).unwrap_or_else(|| panic!("no {label:?} in {finished:?}"));
    rest.split_whitespace().next().unwrap()
}

/// Checks that `file` holds `input` at `generation`, and runs on as an unbroken run does.
#[track_caller]
fn assert_resumes(folder: &Folder, file: &str, input: &str, generation: &str) {
    let further = generation.parse::<u128>().unwrap() + 7;
    assert_eq!(folder.output(&format!("run {file} -n 7")), folder.output(&format!("run {input} -n {further}")));
}

#[test]
fn a_signal_stops_on_a_whole_generation_which_is_written_and_named() {
    for name in ["INT", "TERM", "HUP"] {
        let folder = Folder::new();
        let arguments = format!("run {SOUP} -n 1e18 -o out.rle --checkpoint saved.mc --checkpoint-every 0.01");
        let mut child = folder.command(&arguments).spawn().unwrap();
        wait_for(&folder, &mut child, "saved.mc");
        signal(&child, name);
        let finished = Finished::of(child);
        assert_eq!((finished.status, said(&finished, "ticklife run ")), (Some(130), "out.rle"));
        let generation = said(&finished, "interrupted; stopped at generation ");
        assert_eq!(said(&finished, "--until "), 10u64.pow(18).to_string());
        assert_resumes(&folder, "out.rle", SOUP, generation);
        assert_resumes(&folder, "saved.mc", SOUP, generation);
        assert_eq!(folder.names(), ["out.rle", "saved.mc"]);
    }
}

#[test]
fn interrupted_frames_end_with_the_last_generation_once() {
    let folder = Folder::new();
    let mut child = folder.command("run blinker --size 5 -n 1e30 --every 1 --json").spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap).enumerate();
    let seen = lines.nth(1000).unwrap();
    signal(&child, "INT");
    let (count, last) = lines.last().unwrap_or(seen);
    let finished = Finished::of(child);
    assert_eq!((finished.status, said(&finished, "generation ")), (Some(130), count.to_string().as_str()));
    assert!(last.starts_with(&format!(r#"{{"generation":"{count}""#)), "{last}");
    assert!(last.ends_with(r#","stopped":"interrupt"}"#), "{last}");
}

#[test]
fn a_later_signal_ends_a_run_whose_reader_is_stuck() {
    let folder = Folder::new();
    let mut child = folder.command("run random:2000x2000").spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    while child.try_wait().unwrap().is_none() {
        signal(&child, "TERM");
        sleep(Duration::from_millis(100));
    }
    assert_eq!(child.wait().unwrap().code(), Some(130));
}

#[cfg(target_os = "linux")]
#[test]
fn a_write_that_is_interrupted_or_killed_leaves_the_old_file_and_nothing_else() {
    for (name, number) in [("INT", 2), ("KILL", 9)] {
        let folder = Folder::with("out.rle.gz", "old");
        let mut child = folder.command("convert random:20000x20000 -o out.rle.gz").spawn().unwrap();
        let open_files = format!("/proc/{}/fd", child.id());
        let is_draft =
            |file: std::fs::DirEntry| file.path().metadata().is_ok_and(|file| file.is_file() && file.len() > 9999);
        while !std::fs::read_dir(&open_files).unwrap().flatten().any(is_draft) {
            assert_eq!(child.try_wait().unwrap(), None);
            sleep(Duration::from_millis(2));
        }
        signal(&child, name);
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!((folder.read("out.rle.gz"), folder.names()), ("old".into(), vec!["out.rle.gz".into()]));
    }
}

/// Starts the program from a shell that first runs `setup`.
fn after(setup: &str, folder: &Folder, arguments: &str) -> Child {
    let (mut shell, script) = (Command::new("sh"), format!("{setup}; exec \"$0\" {arguments}"));
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_ticklife")]).current_dir(folder.path(""));
    shell.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    let folder = Folder::new();
    let arguments = format!("run {SOUP} -n 1e18 --json --timeout 1 --checkpoint saved.rle --checkpoint-every 0.01");
    let mut child = after("trap '' HUP INT", &folder, &arguments);
    wait_for(&folder, &mut child, "saved.rle");
    ["HUP", "INT"].iter().for_each(|name| signal(&child, name));
    assert_eq!(Finished::of(child).status, Some(3));
}

#[test]
fn a_limit_on_the_size_of_files_is_a_failed_write() {
    let folder = Folder::with("out.rle", "old");
    let finished = Finished::of(after("ulimit -f 1", &folder, "convert random:300x300 -o out.rle"));
    assert_eq!((finished.status, folder.read("out.rle"), folder.names().len()), (Some(2), "old".into(), 1));
}

#[test]
fn a_long_run_or_search_that_is_stopped_is_saved_though_only_a_summary_was_asked_for() {
    let folder = Folder::new();
    let jobs = [format!("run {SOUP} -n 1e18"), "search --soups 1e15".into()];
    let [run, search] =
        jobs.map(|job| folder.command(&format!("{job} --json --timeout 2.1")).spawn().unwrap()).map(Finished::of);
    assert_resumes(&folder, said(&run, "ticklife run "), SOUP, said(&run, "stopped at generation "));
    let printed: serde_json::Value = serde_json::from_str(&search.stdout).unwrap();
    assert_eq!(folder.json(&format!("search --merge {}", said(&search, "--merge ")))["census"], printed["census"]);
}

#[test]
fn a_kill_leaves_a_whole_checkpoint() {
    for delay in [0, 3, 20] {
        let folder = Folder::new();
        let arguments = format!("run {SOUP} -n 1e18 --checkpoint saved.rle --checkpoint-every 0");
        let mut child = folder.command(&arguments).spawn().unwrap();
        wait_for(&folder, &mut child, "saved.rle");
        sleep(Duration::from_millis(delay));
        child.kill().and_then(|()| child.wait()).unwrap();
        assert_resumes(&folder, "saved.rle", SOUP, folder.json("convert saved.rle")["generation"].as_str().unwrap());
    }
}

#[test]
fn a_finished_run_leaves_its_last_generation_in_the_checkpoint() {
    let folder = Folder::new();
    assert_eq!(folder.output("run acorn -n 9 --checkpoint saved --timeout 1e99"), folder.output("convert saved"));
}

#[test]
fn a_timeout_prints_the_last_generation() {
    let folder = Folder::new();
    let finished = folder.ticklife(&format!("run {SOUP} -n 1e30 --timeout 0.1"));
    assert_eq!((finished.status, folder.names()), (Some(3), vec![]));
    std::fs::write(folder.path("printed"), &finished.stdout).unwrap();
    assert_resumes(&folder, "printed", SOUP, said(&finished, "time was reached; stopped at generation "));
}

#[test]
fn the_limit_on_memory_stops_a_growing_pattern() {
    let (folder, input) = (Folder::new(), "random:20x20 --rule B2/S");
    let finished = folder.ticklife(&format!("run {input} -n 1e6 --engine dense --memory 100k -o out.mc"));
    assert_eq!(finished.status, Some(3));
    assert_resumes(&folder, "out.mc", input, said(&finished, "memory was reached; stopped at generation "));
}

#[test]
fn the_last_summary_says_what_stopped_the_run() {
    let folder = Folder::new();
    let cases = [
        ("acorn --timeout 0", "timeout"),
        ("acorn --timeout 0 --every 5", "timeout"),
        ("random:20x20 --rule B2/S --engine dense --memory 100k --every 50", "memory"),
    ];
    for (options, cause) in cases {
        let printed = folder.ticklife(&format!("run {options} -n 1e6 --json")).stdout;
        assert!(printed.ends_with(&format!(",\"stopped\":\"{cause}\"}}\n")), "{printed}");
        assert_eq!(printed.matches("stopped").count(), 1);
    }
}

#[test]
fn a_stopped_run_whose_format_cannot_resume_is_also_saved_in_one_that_can() {
    for output in ["-o out.cells", "--format matrix", "--format matrix --every 1e20"] {
        let folder = Folder::new();
        let finished = folder.ticklife(&format!("run {SOUP} -n 1e30 --timeout 0.05 {output}"));
        assert_eq!(finished.status, Some(3));
        assert!(finished.stdout.len() > 200 * 150 || folder.read("out.cells").contains(".O"));
        assert_resumes(&folder, said(&finished, "ticklife run "), SOUP, said(&finished, "stopped at generation "));
    }
}

#[test]
fn a_stopped_run_that_is_too_large_for_its_format_becomes_a_macrocell() {
    // A full square of 2^34 cells.
    let nodes: String = (4..=17).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3)).collect();
    let folder = Folder::with("full.mc", &format!("[M2]\n{}\n{nodes}", "********$".repeat(8)));
    let finished = folder.ticklife("run full.mc -n 1e30 --timeout 0 --engine hashlife -o out.rle");
    assert_eq!(finished.status, Some(3), "{finished:?}");
    assert!(finished.stderr.contains("so it is in macrocell") && folder.read("out.rle").starts_with("[M2]"));
    assert_eq!(folder.json("convert out.rle")["population"], (1u64 << 34).to_string());
}

#[test]
fn a_run_whose_folder_has_gone_is_saved_elsewhere() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("gone")).unwrap();
    let mut child = folder.command(&format!("run {SOUP} -n 1e30 --every 1e20 --json -o gone/out.rle")).spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    std::fs::remove_dir(folder.path("gone")).unwrap();
    signal(&child, "INT");
    let finished = Finished::of(child);
    assert!(finished.status == Some(2) && finished.stderr.contains("cannot write to gone/out.rle"), "{finished:?}");
    assert_resumes(&folder, said(&finished, "ticklife run "), SOUP, said(&finished, "stopped at generation "));
}

#[test]
fn a_reader_that_stalls_does_not_keep_a_run_from_saving() {
    let folder = Folder::new();
    let mut child = folder.command(&format!("run {SOUP} -n 1e18 --every 1 -o out.rle --timeout 1")).spawn().unwrap();
    let _unread = child.stdout.take();
    let finished = Finished::of(child);
    assert_eq!(finished.status, Some(3));
    assert_resumes(&folder, "out.rle", SOUP, said(&finished, "stopped at generation "));
}

#[cfg(target_os = "linux")]
#[test]
fn threads_and_a_generous_memory_keep_within_the_address_space() {
    let (folder, job) = (Folder::new(), "random:800x800 -n 3000 --engine hashlife --threads 4 --memory 2G --json");
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit -v 250000; exec \"$0\" run {job}"), env!("CARGO_BIN_EXE_ticklife")]);
    let summary: serde_json::Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
    assert_eq!(summary["population"], folder.json("run random:800x800 -n 3000")["population"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_board_whose_macrocell_would_not_fit_in_memory_is_saved_as_rle() {
    let (folder, board) = (Folder::new(), "random:12000x12000 --edges wrap --threads 1 --timeout 0");
    let script = format!("ulimit -d 200000; exec \"$0\" run {board} --checkpoint saved.mc --json");
    let mut command = Command::new("sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_ticklife")]).current_dir(folder.path(""));
    assert_eq!(command.output().unwrap().status.code(), Some(3));
    assert!(std::fs::read(folder.path("saved.mc")).unwrap().starts_with(b"#CXRLE"));
}
