//! Running a program from a start, and reading the boards that it makes.

use std::collections::HashMap;

use super::{Answer, Assignment, Failure, Program, Question, Rows, Start};
use crate::Grid;
use crate::check::behaviour::Behaviour;
use crate::check::reading::{self, Reading, Style};
use crate::check::schedule::{self, Run};
use crate::check::second_sheet::FORMAT_ADVICE;
use crate::check::{Cause, Fault, Mistake, Options, region};
use crate::message::quoted;

const WHOLE_BOARD: &str = "Give every board as many rows and columns as the start has, and show them all.";

/// What comes of putting a program to a test.
pub type Outcome<T = ()> = Result<T, Flaw>;

#[derive(Debug, Clone)]
pub enum Flaw {
    /// A cell is wrong. The fault's causes are alternatives, the likeliest first.
    Cells(Box<Fault>),
    /// A mistake shows in something other than a wrong cell.
    Other(Box<Cause>),
    NoAnswer(Failure),
}

impl From<Cause> for Flaw {
    fn from(cause: Cause) -> Self {
        Self::Other(cause.into())
    }
}

/// Fails a test with a mistake that shows in something other than a wrong cell.
pub fn mistaken<T>(mistake: Mistake, description: impl Into<String>, advice: &str) -> Outcome<T> {
    Err(Cause::new(mistake, description, advice).into())
}

/// A program, and what has been learnt of it so far.
pub struct Session<'a> {
    program: &'a mut dyn Program,
    pub assignment: Assignment,
    pub right: Behaviour,
    style: Option<Style>,
    /// What the program did from each start that it answered. Asking again could cost a new process.
    pub runs: HashMap<Start, Outcome<Run>>,
}

impl<'a> Session<'a> {
    pub fn new(program: &'a mut dyn Program, assignment: Assignment) -> Self {
        let right = Behaviour::right(&Options::default()).expect("Life is a rule that can be checked");
        Self { program, assignment, right, style: None, runs: HashMap::new() }
    }

    pub fn ask(&mut self, question: Question) -> Outcome<Answer> {
        self.program.ask(question).map_err(Flaw::NoAnswer)
    }

    pub fn number(&mut self, question: Question) -> Outcome<i64> {
        match self.ask(question)? {
            Answer::Number(number) => Ok(number),
            _ => Err(Flaw::NoAnswer(Failure::Unreadable(format!("The answer to {question:?} is not a number.")))),
        }
    }

    pub fn rows(&mut self, question: Question) -> Outcome<Option<Rows>> {
        Ok(if let Answer::Rows(rows) = self.ask(question)? { Some(rows) } else { None })
    }

    /// What `toString` gives, with the line endings of Windows made like any other.
    pub fn text(&mut self) -> Outcome<String> {
        Ok(String::from_utf8_lossy(&self.bytes(Question::Text)?).replace("\r\n", "\n"))
    }

    fn bytes(&mut self, question: Question) -> Outcome<Vec<u8>> {
        Ok(if let Answer::Text(text) = self.ask(question)? { text } else { Vec::new() })
    }

    /// Constructs a game that has room to spare, and calls `look` at its start and after each tick.
    pub fn follow<T>(&mut self, start: &Start, look: impl Fn(&mut Self, u64) -> Outcome<T>) -> Outcome<Vec<T>> {
        let at = |tick| {
            self.ask(if tick == 0 { Question::New(&start.rows, start.ticks + 2) } else { Question::Step })?;
            look(self, tick)
        };
        (0..=start.ticks).map(at).collect()
    }

    /// Fails if the boards cannot be read, or are not the size of the start.
    pub fn run(&mut self, start: &Start) -> Outcome<Run> {
        if let Some(run) = self.runs.get(start) {
            return run.clone();
        }
        let run =
            if self.assignment == Assignment::Printing { self.run_printing(start) } else { self.run_class(start) };
        if !matches!(run, Err(Flaw::NoAnswer(_))) {
            self.runs.insert(start.clone(), run.clone());
        }
        run
    }

    fn run_class(&mut self, start: &Start) -> Outcome<Run> {
        let mut boards = Vec::new();
        for (rows, tick) in self.follow(start, Self::current_board)?.into_iter().zip(0..) {
            boards.push(match Grid::from_rows(&rows.unwrap_or_default()) {
                Ok(board) if region::size(&board) == start.size() => board,
                // The first sheet's boards are read from the array itself, so toString cannot be at fault.
                _ if self.assignment == Assignment::Board && tick == 0 => return wrong_universe(start),
                Ok(board) => return wrong_size(&board, tick, start),
                Err(_) => {
                    let description = format!("toString gives {}, which shows no board.", quoted(&self.text()?));
                    return mistaken(Mistake::WrongFormat, description, FORMAT_ADVICE);
                }
            });
        }
        let wrong_start = (boards[0] != start.grid()).then(|| schedule::wrong_start(&start.grid(), &boards[0]));
        Ok(Run { faults: Vec::from_iter(wrong_start), ..Run::of(boards) })
    }

    /// The board that a game holds after so many ticks.
    ///
    /// It is taken from the game's own array where that can be relied on, so that a mistake in `toString` is not taken
    /// for one in the cells.
    pub fn current_board(&mut self, tick: u64) -> Outcome<Option<Rows>> {
        // The sheets' tests print every board, so a crash in `toString` must show even where the array is used.
        let text = self.text()?;
        let stored = self.rows(Question::Stored(tick))?;
        if self.assignment == Assignment::Board || stored.is_some() && self.number(Question::Counter)? == tick as i64 {
            return Ok(stored);
        }
        let digits = |line: &str| Vec::from_iter(line.chars().filter_map(|mark| Some(mark.to_digit(10)? as i32)));
        let shown = Vec::from_iter(text.lines().map(digits).filter(|row| !row.is_empty()));
        Ok(if Grid::from_rows(&shown).is_ok() { Some(shown) } else { stored })
    }

    fn run_printing(&mut self, start: &Start) -> Outcome<Run> {
        let printed = self.bytes(Question::Print(start))?;
        // A program may repeat the first line of its input, and on a narrow board that would pass for a row.
        let header = format!("{} {} {}", start.size().0, start.size().1, start.ticks);
        let lines = printed.split_inclusive(|&byte| byte == b'\n');
        let lines = lines.map(|line| if line.trim_ascii() == header.as_bytes() { b"\n" } else { line });
        let printed = Vec::from_iter(lines).concat();
        let options = Options { start: Some(start.grid()), ticks: Some(start.ticks), ..Options::default() };
        let read = |options: &Options, style| reading::read(&printed, options, style);
        match read(&options, self.style.as_ref()).or_else(|error| read(&options, None).map_err(|_| error)) {
            Ok(Reading { crash: Some(crash), .. }) => Err(Flaw::NoAnswer(Failure::Crashed(crash.message))),
            Ok(Reading { run, style, .. }) => {
                self.style.get_or_insert(style);
                Ok(run)
            }
            Err(error) => match read(&Options::default(), None) {
                Ok(reading) => wrong_size(&reading.run.frames[0].cells, 0, start),
                Err(_) if self.runs.is_empty() => {
                    let shown = Vec::from_iter(String::from_utf8_lossy(&printed).lines().take(12)).join("\n");
                    let message = format!("What it printed cannot be read as boards: {error}.\n\n{shown}");
                    Err(Flaw::NoAnswer(Failure::Unreadable(message)))
                }
                Err(_) => {
                    mistaken(Mistake::WrongFormat, format!("What it printed cannot be read: {error}."), WHOLE_BOARD)
                }
            },
        }
    }
}

fn wrong_universe(start: &Start) -> Outcome<Run> {
    let description = format!("After the constructor, universe is not an array of {0} by {0} cells.", start.size().0);
    let advice = "Store the parameter with `this.dimensionLength = dimensionLength`, and make the array that size.";
    mistaken(Mistake::WrongStart, description, advice)
}

fn wrong_size(board: &Grid, tick: u64, start: &Start) -> Outcome<Run> {
    let ((height, width), (rows, columns)) = (start.size(), region::size(board));
    let description = format!(
        "The start has {height} rows of {width} cells, but the board at tick {tick} has {rows} rows of {columns}."
    );
    if (columns, rows) == (height, width) && height != width {
        let advice = "The number of rows comes first, both in making a board and in indexing it.";
        return mistaken(Mistake::SwappedAxes, description, advice);
    }
    mistaken(if tick == 0 { Mistake::WrongFormat } else { Mistake::CellsNotUpdated }, description, WHOLE_BOARD)
}
