//! A submission for either sheet, compiled and driven by `Driver.java` in one Java virtual machine.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use serde_json::Value;
use ticklife::grade::{Answer, Assignment, Failure, Program, Question, Rows};

use super::process::{Limits, Process};
use super::workspace::Workspace;

const INSTALL: &str = "marking Java needs a JDK, version 11 or later, with java and javac on the PATH; install \
    default-jdk-headless on Debian or Ubuntu, openjdk with Homebrew, or Microsoft.OpenJDK.21 with winget";

/// Each machine lives for a second or two, so these favour a quick start over a fast finish.
const OPTIONS: [&str; 6] = [
    "-XX:TieredStopAtLevel=1",
    "-XX:+UseSerialGC",
    "-XX:-UsePerfData",
    "-Xms64m",
    "-Xmx256m",
    "-Djava.awt.headless=true",
];

/// The compiled driver, which all submissions share.
pub struct Driver(Workspace);

impl Driver {
    /// Fails, and says what to install, if there is no JDK that can run it.
    pub fn compile(memory: usize) -> Result<Self> {
        let run = |name: &str, command: &mut Command| {
            let output = command.output().map_err(|_| anyhow!(INSTALL))?;
            let first_line =
                |bytes: &[u8]| String::from_utf8_lossy(bytes).lines().next().unwrap_or_default().to_owned();
            let said = first_line(&output.stderr) + &first_line(&output.stdout);
            ensure!(output.status.success(), "{INSTALL}; {name} said: {said}");
            Ok(())
        };
        let driver = Self(Workspace::new()?);
        let (folder, options) = (&driver.0.folder, OPTIONS.map(|option| format!("-J{option}")));
        fs::write(folder.join("Driver.java"), include_str!("Driver.java"))?;
        run("javac", Command::new("javac").args(options).args(["-cp", ".", "Driver.java"]).current_dir(folder))?;
        // If the machine cannot start, that must not be taken for a fault in every submission.
        run("java", &mut driver.command(Limits::new(None, memory), &driver.0, Path::new("Board.java")))?;
        Ok(driver)
    }

    fn command(&self, limits: Limits, workspace: &Workspace, source: &Path) -> Command {
        let mut command = limits.command("java", workspace);
        command.args(OPTIONS).arg("-cp").arg(&self.0.folder).arg("Driver").arg(workspace.scratch()).arg(source);
        command
    }
}

/// The files of the sheets' classes among these, as paths. Where both sheets' names occur, only those of one.
pub fn sheet_classes(files: &[PathBuf]) -> Vec<&PathBuf> {
    let named = |name: &str| Vec::from_iter(files.iter().filter(|path| path.ends_with(name)));
    let (boards, games) = (named("Board.java"), named("GameOfLife.java"));
    // Under the first sheet, a student's own test program may well be called GameOfLife.
    let is_second_sheet = |path: &&PathBuf| read(path).is_ok_and(|text| text.contains("evolveOnce"));
    if boards.is_empty() || games.iter().any(is_second_sheet) { games } else { boards }
}

/// The file of the sheet's class, within the workspace's folder, and which sheet that is.
///
/// Copies of it do no harm, but two that differ leave it open which was meant.
pub fn only_class(workspace: &Workspace) -> Result<(PathBuf, Assignment), Failure> {
    let files = workspace.files();
    let [first, others @ ..] = &sheet_classes(&files)[..] else {
        let advice = "Another language needs --run, and a whole class --class.";
        return Err(Failure::Unreadable(format!("It has no Board.java or GameOfLife.java.\n{advice}")));
    };
    let within = |path: &Path| path.strip_prefix(&workspace.folder).unwrap_or(path).to_owned();
    if let Some(other) = others.iter().find(|other| fs::read(other).ok() != fs::read(first).ok()) {
        let [first, other] = [first, other].map(|path| within(path).display().to_string());
        return Err(Failure::Unreadable(format!("It has both {first} and {other}, and they differ.")));
    }
    Ok((within(first), if first.ends_with("Board.java") { Assignment::Board } else { Assignment::GameOfLife }))
}

pub struct Java<'a> {
    driver: &'a Driver,
    workspace: &'a Workspace,
    /// The file of the sheet's class, within the workspace's folder.
    source: &'a Path,
    limits: Limits,
    /// There is none after the submission has made it exit.
    machine: Option<Machine>,
}

struct Machine {
    process: Process,
    replies: Receiver<Result<Value, Failure>>,
}

impl<'a> Java<'a> {
    /// Compiles the submission whose class is in `source`.
    pub fn compile(
        driver: &'a Driver,
        workspace: &'a Workspace,
        source: &'a Path,
        limits: Limits,
    ) -> Result<Self, Failure> {
        if source.ends_with("Board.java") {
            supply_cell(workspace, source).map_err(|error| Failure::Unreadable(format!("{error}.")))?;
        }
        let mut java = Self { driver, workspace, source, limits, machine: None };
        java.request("compile", limits.unhurried())?;
        Ok(java)
    }

    fn start(&self) -> std::io::Result<Machine> {
        const LONGEST_REPLY: u64 = 1 << 20;
        let mut command = self.driver.command(self.limits, self.workspace, self.source);
        let mut process = Process::start(command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()))?;
        let mut output = BufReader::new(process.0.stdout.take().expect("it was piped"));
        let (sender, replies) = mpsc::channel();
        thread::Builder::new().spawn(move || {
            let mut line = Vec::new();
            while (&mut output).take(LONGEST_REPLY).read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
                let reply = line.strip_prefix(b"@ticklife ").and_then(|json| serde_json::from_slice(json).ok());
                reply.into_iter().for_each(|reply| _ = sender.send(reply));
                line.clear();
            }
        })?;
        Ok(Machine { process, replies })
    }

    fn request(&mut self, request: &str, limits: Limits) -> Result<Value, Failure> {
        let unstarted = |error| Failure::Unreadable(format!("Java could not be started: {error}."));
        let mut machine = self.machine.take().map_or_else(|| self.start().map_err(unstarted), Ok)?;
        // If this fails the machine has ended, which the wait for its reply finds out.
        let _ = machine.process.0.stdin.as_mut().map(|input| input.write_all(format!("{request}\n").as_bytes()));
        let reply = limits.wait(|| match machine.replies.recv_timeout(Duration::from_millis(20)) {
            Ok(reply) => Ok(Some(reply)),
            Err(RecvTimeoutError::Timeout) if matches!(machine.process.0.try_wait(), Ok(None)) => Ok(None),
            Err(_) => Err(Failure::Crashed("It ended the whole program, as System.exit does.".into())),
        })?;
        self.machine = Some(machine);
        reply
    }
}

fn read(path: &Path) -> std::io::Result<String> {
    fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).replace('\u{feff}', ""))
}

/// Adds a `Cell` beside a `Board` that was handed in without one, since students are given that class.
fn supply_cell(workspace: &Workspace, source: &Path) -> std::io::Result<()> {
    let board = &workspace.folder.join(source);
    let declares_cell = |line: &str| {
        let mut words =
            line.split([' ', '\t', '{']).filter(|word| !["", "public", "private", "static", "final"].contains(word));
        words.next() == Some("class") && words.next() == Some("Cell")
    };
    let has_cell = |path: &PathBuf| {
        path.ends_with("Cell.java") || path == board && read(path).is_ok_and(|text| text.lines().any(declares_cell))
    };
    if workspace.files().iter().any(has_cell) {
        return Ok(());
    }
    let cell = board.with_file_name("Cell.java");
    fs::write(&cell, include_str!("Cell.java"))?;
    put_in_package_of(board, &cell)
}

/// Gives a file that is in no package the package of the sheet's class.
pub fn put_in_package_of(class: &Path, file: &Path) -> std::io::Result<()> {
    let package = |text: &str| text.lines().find(|line| line.trim_start().starts_with("package ")).map(String::from);
    let text = read(file)?;
    match (package(&read(class)?), package(&text)) {
        (Some(package), None) => fs::write(file, format!("{package}\n{text}")),
        _ => Ok(()),
    }
}

impl Program for Java<'_> {
    fn ask(&mut self, question: Question) -> Result<Answer, Failure> {
        let spell = |rows: &Rows| {
            let cells = rows.iter().flatten().map(|cell| format!(" {cell}"));
            format!("{} {}{}", rows.len(), rows[0].len(), String::from_iter(cells))
        };
        let request = match question {
            Question::Print(..) => return Ok(Answer::Nothing),
            Question::New(seed, room) => format!("new {} {room}", spell(seed)),
            Question::NewOther(seed, room) => format!("new-other {} {room}", spell(seed)),
            Question::Step => "step".into(),
            Question::Text => "text".into(),
            Question::Counter => "counter".into(),
            Question::Stored(tick) => format!("stored {tick}"),
            Question::MaxTick => "max-tick".into(),
            Question::NewState(state, neighbours) => format!("new-state {state} {neighbours}"),
            Question::Equals(rows) => format!("equals {}", spell(rows)),
            Question::Evolve(method, current, new) => format!("{method} {} {}", spell(current), spell(new)),
            Question::CloneAndChange(rows) => format!("clone-and-change {}", spell(rows)),
            Question::ChangeSeed => "change-seed".into(),
        };
        Ok(match self.request(&request, self.limits)? {
            Value::Number(number) => number.as_i64().map_or(Answer::Nothing, Answer::Number),
            Value::String(text) => Answer::Text(text.into()),
            other => serde_json::from_value(other).map_or(Answer::Nothing, Answer::Rows),
        })
    }
}
