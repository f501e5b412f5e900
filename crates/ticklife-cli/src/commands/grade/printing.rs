//! A submission in any language, which `--run` starts once for each board.

use std::fs::{self, File};
use std::io;
use std::process::ExitStatus;
use std::thread;
use std::time::Duration;

use ticklife::grade::{Answer, Failure, Program, Question};

use super::process::{Limits, Process};
use super::workspace::Workspace;

/// A program that prints more than this for a few small boards is taken to print for ever.
const MOST_PRINTED: u64 = 8 << 20;

pub struct Printing<'a> {
    pub command: &'a str,
    pub workspace: &'a Workspace,
    pub limits: Limits,
}

impl Printing<'_> {
    /// Runs the command that `--build` gives.
    pub fn build(&self, command: &str) -> Result<(), Failure> {
        let status = self.execute(&format!("({command}) >&2"), "", self.limits.unhurried())?;
        if status.success() { Ok(()) } else { Err(Failure::DoesNotCompile(self.report(status)?)) }
    }

    /// The streams are files. A pipe would stay open in any process that the submission leaves behind.
    fn execute(&self, command: &str, input: &str, limits: Limits) -> Result<ExitStatus, Failure> {
        let [stdin, stdout, stderr] = ["stdin", "stdout", "stderr"].map(|name| self.workspace.scratch().join(name));
        let start = || {
            // A new file, so that whatever still writes to the last one is not heard.
            let fresh = |path| fs::remove_file(path).or(Ok::<_, io::Error>(())).and_then(|()| File::create(path));
            fs::write(&stdin, input)?;
            let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
            let mut shell = limits.command(shell, self.workspace);
            shell.args([flag, command]).stdin(File::open(&stdin)?).stdout(fresh(&stdout)?).stderr(fresh(&stderr)?);
            Process::start(&mut shell)
        };
        let mut process = start().map_err(failed)?;
        limits.wait(|| {
            thread::sleep(Duration::from_millis(1));
            let status = process.0.try_wait().map_err(failed)?;
            if [&stdout, &stderr].iter().any(|path| fs::metadata(path).is_ok_and(|file| file.len() > MOST_PRINTED)) {
                return Err(Failure::TimedOut(format!("It was stopped after printing {} MiB.", MOST_PRINTED >> 20)));
            }
            Ok(status)
        })
    }

    /// What the latest command wrote to `stdout` or `stderr`.
    fn written(&self, stream: &str) -> Result<Vec<u8>, Failure> {
        fs::read(self.workspace.scratch().join(stream)).map_err(failed)
    }

    /// The line of its standard error that best says what went wrong, and then the last lines in full.
    fn report(&self, status: ExitStatus) -> Result<String, Failure> {
        const MOST_LINES: usize = 16;
        let said = self.written("stderr")?;
        let said = String::from_utf8_lossy(&said[said.len().saturating_sub(4096)..]);
        let said = Vec::from_iter(said.lines().skip(said.lines().count().saturating_sub(MOST_LINES))).join("\n");
        // The folder's name would differ from run to run, and mean nothing to the reader.
        let said = said.replace(&format!("{}{}", self.workspace.folder.display(), std::path::MAIN_SEPARATOR), "");
        // Python names the error last, below its traceback. Most others do so first.
        let mut lines = said.lines().filter(|line| !line.trim().is_empty());
        let names_error =
            |line: &&str| !line.starts_with([' ', '\t']) && ["rror", "xception"].iter().any(|word| line.contains(word));
        Ok(match lines.clone().find(names_error).or(lines.next()) {
            None => format!("It ended with {status}."),
            Some(only) if only == said.trim() => format!("{only}\n\nIt ended with {status}."),
            Some(error) => format!("{error}\n\nIt ended with {status}, after saying:\n\n{said}"),
        })
    }
}

fn failed(error: io::Error) -> Failure {
    Failure::Unreadable(format!("It could not be started: {error}."))
}

impl Program for Printing<'_> {
    fn ask(&mut self, question: Question) -> Result<Answer, Failure> {
        let Question::Print(start) = question else { return Ok(Answer::Nothing) };
        let status = self.execute(self.command, &start.to_string(), self.limits)?;
        match status.code() {
            Some(0) => self.written("stdout").map(Answer::Text),
            // A shell returns these for a command that it cannot execute, and for one that it cannot find.
            Some(126 | 127) => Err(Failure::Unreadable(self.report(status)?)),
            _ => Err(Failure::Crashed(self.report(status)?)),
        }
    }
}
