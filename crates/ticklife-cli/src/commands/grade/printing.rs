//! A submission in any language, which `--run` starts once for each board.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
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

struct Finished {
    status: ExitStatus,
    output: Vec<u8>,
    /// The line of its standard error that best says what went wrong, and then the last lines in full.
    report: String,
}

impl Printing<'_> {
    /// Runs the command that `--build` gives.
    pub fn build(&self, command: &str) -> Result<(), Failure> {
        let finished = self.execute(&format!("({command}) >&2"), "", self.limits.unhurried())?;
        if finished.status.success() { Ok(()) } else { Err(Failure::DoesNotCompile(finished.report)) }
    }

    /// The streams are files. A pipe would stay open in any process that the submission leaves behind.
    fn execute(&self, command: &str, input: &str, limits: Limits) -> Result<Finished, Failure> {
        let failed = |error: io::Error| Failure::Unreadable(format!("It could not be started: {error}."));
        let scratch = self.workspace.scratch();
        let [stdin, stdout, stderr] = ["stdin", "stdout", "stderr"].map(|name| scratch.join(name));
        let start = || {
            // A new file, so that whatever still writes to the last one is not heard.
            let fresh = |path| fs::remove_file(path).or(Ok::<_, io::Error>(())).and_then(|()| File::create(path));
            fs::write(&stdin, input)?;
            let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
            let mut shell = limits.command(shell, &self.workspace.folder, &scratch);
            shell.args([flag, command]).stdin(File::open(&stdin)?).stdout(fresh(&stdout)?).stderr(fresh(&stderr)?);
            Process::start(&mut shell)
        };
        let mut process = start().map_err(failed)?;
        let status = limits.wait(|| {
            thread::sleep(Duration::from_millis(1));
            let status = process.0.try_wait().map_err(failed)?;
            if [&stdout, &stderr].iter().any(|path| fs::metadata(path).is_ok_and(|file| file.len() > MOST_PRINTED)) {
                return Err(Failure::TimedOut(format!("It was stopped after printing {} MiB.", MOST_PRINTED >> 20)));
            }
            Ok(status)
        })?;
        drop(process);
        let (output, said) = (fs::read(&stdout).map_err(failed)?, last_lines(File::open(&stderr)).map_err(failed)?);
        // The folder's name would differ from run to run, and mean nothing to the reader.
        let said = said.replace(&format!("{}{}", self.workspace.folder.display(), std::path::MAIN_SEPARATOR), "");
        Ok(Finished { status, output, report: report(status, &said) })
    }
}

fn report(status: ExitStatus, said: &str) -> String {
    // Python names the error last, below its traceback. Most others do so first.
    let mut lines = said.lines().filter(|line| !line.trim().is_empty());
    let names_error =
        |line: &&str| !line.starts_with([' ', '\t']) && ["rror", "xception"].iter().any(|word| line.contains(word));
    match lines.clone().find(names_error).or(lines.next()) {
        None => format!("It ended with {status}."),
        Some(only) if only == said.trim() => format!("{only}\n\nIt ended with {status}."),
        Some(error) => format!("{error}\n\nIt ended with {status}, after saying:\n\n{said}"),
    }
}

fn last_lines(file: io::Result<File>) -> io::Result<String> {
    const MOST_LINES: usize = 16;
    let (mut file, mut bytes) = (file?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(4096)))?;
    file.take(4096).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    let lines = Vec::from_iter(text.lines());
    Ok(lines[lines.len().saturating_sub(MOST_LINES)..].join("\n"))
}

impl Program for Printing<'_> {
    fn ask(&mut self, question: Question) -> Result<Answer, Failure> {
        /// What a shell returns for a command that it cannot execute, and for one that it cannot find.
        const NOT_STARTED: [Option<i32>; 2] = [Some(126), Some(127)];
        let Question::Print(rows, ticks) = question else { return Ok(Answer::Nothing) };
        let lines = rows.iter().map(|row| Vec::from_iter(row.iter().map(i32::to_string)).join(" ") + "\n");
        let input = format!("{} {} {ticks}\n{}", rows.len(), rows[0].len(), String::from_iter(lines));
        match self.execute(self.command, &input, self.limits)? {
            Finished { status, output, .. } if status.success() => Ok(Answer::Text(output)),
            Finished { status, report, .. } if NOT_STARTED.contains(&status.code()) => Err(Failure::Unreadable(report)),
            Finished { report, .. } => Err(Failure::Crashed(report)),
        }
    }
}
