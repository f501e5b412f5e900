//! The real program, run as a user would run it.

mod analysis;
mod check;
mod convert;
mod docs;
#[cfg(unix)]
mod files;
#[cfg(unix)]
mod grade;
mod grids;
#[cfg(unix)]
mod mutants;
mod overwriting;
#[cfg(unix)]
mod play;
mod render;
#[cfg(unix)]
mod resuming;
mod run;
mod states;
#[cfg(unix)]
mod stopping;
mod view;
mod workbench;

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

const BOARD: &str = "001\n111\n010\n";

/// An empty folder to run the program in. It is the program's temporary folder too.
struct Folder(tempfile::TempDir);

#[derive(Debug)]
struct Finished {
    /// As a shell shows it, with 128 added to the number of a signal that ended the program.
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Finished {
    fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        #[cfg(unix)]
        let signal = std::os::unix::process::ExitStatusExt::signal(&output.status);
        #[cfg(not(unix))]
        let signal = None::<i32>;
        Self {
            status: output.status.code().or(signal.map(|number| 128 + number)),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    /// Standard output, of a command that must have succeeded without a word.
    #[track_caller]
    fn quietly(self) -> String {
        assert_eq!((self.status, self.stderr.as_str()), (Some(0), ""));
        self.stdout
    }
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn with(name: &str, contents: &str) -> Self {
        let folder = Self::new();
        fs::write(folder.path(name), contents).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.0.path()).unwrap();
        let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
        names.sort();
        names
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ticklife"));
        command.args(arguments.split(' ')).current_dir(self.0.path()).env("TMPDIR", self.0.path());
        command.env("TICKLIFE_STATE", self.path("state"));
        command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn ticklife(&self, arguments: &str) -> Finished {
        Finished::of(self.command(arguments).spawn().unwrap())
    }

    fn piping(&self, input: &str, arguments: &str) -> Finished {
        let mut child = self.command(arguments).stdin(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        Finished::of(child)
    }

    #[track_caller]
    fn output(&self, arguments: &str) -> String {
        self.ticklife(arguments).quietly()
    }

    #[track_caller]
    fn json(&self, arguments: &str) -> Value {
        let finished = self.ticklife(&format!("{arguments} --json"));
        assert_eq!(finished.status, Some(0), "{finished:?}");
        serde_json::from_str(&finished.stdout).unwrap()
    }

    /// Checks that a command fails, prints no result, and has these words in its message.
    #[track_caller]
    fn refuses(&self, arguments: &str, words: &[&str]) {
        let finished = self.ticklife(arguments);
        assert_eq!((finished.status, finished.stdout.as_str()), (Some(2), ""), "{arguments}: {finished:?}");
        assert!(words.iter().all(|word| finished.stderr.contains(word)), "{arguments}: {}", finished.stderr);
    }
}
