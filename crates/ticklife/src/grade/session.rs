//! Running a program from a start, and reading the boards that it makes.

use std::collections::HashMap;

use super::{Answer, Assignment, Failure, Program, Question, Rows, Start};
use crate::Grid;
use crate::check::behaviour::Behaviour;
use crate::check::model::Frame;
use crate::check::reading::{self, Style};
use crate::check::second_sheet::FORMAT_ADVICE;
use crate::check::{Cause, Mistake, Options, schedule};
use crate::message::quoted;

/// A program, and what has been learnt of it so far.
pub struct Session<'a> {
    program: &'a mut dyn Program,
    pub assignment: Assignment,
    pub right: Behaviour,
    style: Option<Style>,
    /// Asking again could cost a new process.
    runs: HashMap<Start, Run>,
}

/// What a program did from one start.
#[derive(Clone)]
pub struct Run {
    /// There are none if the boards could not be read, and then a fault says why.
    pub frames: Vec<Frame>,
    /// Mistakes that show in something other than a wrong cell.
    pub faults: Vec<Cause>,
}

impl<'a> Session<'a> {
    pub fn new(program: &'a mut dyn Program, assignment: Assignment) -> Self {
        let right = Behaviour::right(&Options::default()).expect("Life is a rule that can be checked");
        Self { program, assignment, right, style: None, runs: HashMap::new() }
    }

    /// The starts from which the program has been run.
    pub fn starts(&self) -> impl Iterator<Item = &Start> {
        self.runs.keys()
    }

    pub fn tell(&mut self, question: Question) -> Result<(), Failure> {
        self.program.ask(question).map(drop)
    }

    pub fn number(&mut self, question: Question) -> Result<i64, Failure> {
        match self.program.ask(question)? {
            Answer::Number(number) => Ok(number),
            _ => Err(Failure::Unreadable(format!("The answer to {question:?} is not a number."))),
        }
    }

    pub fn rows(&mut self, question: Question) -> Result<Option<Rows>, Failure> {
        Ok(if let Answer::Rows(rows) = self.program.ask(question)? { Some(rows) } else { None })
    }

    /// What `toString` gives, with the line endings of Windows made like any other.
    pub fn text(&mut self) -> Result<String, Failure> {
        Ok(String::from_utf8_lossy(&self.bytes(Question::Text)?).replace("\r\n", "\n"))
    }

    fn bytes(&mut self, question: Question) -> Result<Vec<u8>, Failure> {
        Ok(if let Answer::Text(text) = self.program.ask(question)? { text } else { Vec::new() })
    }

    /// Constructs a game that has room to spare, and calls `look` at its start and after each tick.
    pub fn follow<T>(
        &mut self,
        start: &Start,
        mut look: impl FnMut(&mut Self, u64) -> Result<T, Failure>,
    ) -> Result<Vec<T>, Failure> {
        self.tell(Question::New(&start.rows, start.ticks + 2))?;
        let at = |tick| {
            if tick > 0 {
                self.tell(Question::Step)?;
            }
            look(self, tick)
        };
        (0..=start.ticks).map(at).collect()
    }

    pub fn run(&mut self, start: &Start) -> Result<Run, Failure> {
        if !self.runs.contains_key(start) {
            let run =
                if self.assignment == Assignment::Printing { self.run_printing(start) } else { self.run_class(start) };
            self.runs.insert(start.clone(), run?);
        }
        Ok(self.runs[start].clone())
    }

    fn run_class(&mut self, start: &Start) -> Result<Run, Failure> {
        let unread = |fault| Run { frames: Vec::new(), faults: vec![fault] };
        let mut boards = Vec::new();
        for (rows, tick) in self.follow(start, Self::current_board)?.into_iter().zip(0..) {
            match Grid::from_rows(&rows.unwrap_or_default()) {
                Ok(board) if (board.height(), board.width()) == start.size() => boards.push(board),
                // The first sheet's boards are read from the array itself, so toString cannot be at fault.
                _ if self.assignment == Assignment::Board && tick == 0 => return Ok(unread(wrong_universe(start))),
                Ok(board) => return Ok(unread(wrong_size(&board, tick, start))),
                Err(_) => {
                    let description = format!("toString gives {}, which shows no board.", quoted(&self.text()?));
                    return Ok(unread(Cause::new(Mistake::WrongFormat, description, FORMAT_ADVICE)));
                }
            }
        }
        let faults =
            Vec::from_iter((boards[0] != start.grid()).then(|| schedule::wrong_start(&start.grid(), &boards[0])));
        Ok(Run { frames: Frame::series(boards), faults })
    }

    /// The board that a game holds after so many ticks.
    ///
    /// It is taken from the game's own array where that can be relied on, so that a mistake in `toString` is not taken
    /// for one in the cells.
    pub fn current_board(&mut self, tick: u64) -> Result<Option<Rows>, Failure> {
        let text = self.text()?;
        let stored = self.rows(Question::Stored(tick))?;
        if self.assignment == Assignment::Board || stored.is_some() && self.number(Question::Counter)? == tick as i64 {
            return Ok(stored);
        }
        let digits = |line: &str| Vec::from_iter(line.chars().filter_map(|mark| Some(mark.to_digit(10)? as i32)));
        let shown = Vec::from_iter(text.lines().map(digits).filter(|row| !row.is_empty()));
        Ok(if Grid::from_rows(&shown).is_ok() { Some(shown) } else { stored })
    }

    fn run_printing(&mut self, start: &Start) -> Result<Run, Failure> {
        let printed = self.bytes(Question::Print(&start.rows, start.ticks))?;
        // A program may repeat the first line of its input, and on a narrow board that would pass for a row.
        let header = format!("{} {} {}", start.size().0, start.size().1, start.ticks);
        let lines = printed.split_inclusive(|&byte| byte == b'\n');
        let printed =
            Vec::from_iter(lines.map(|line| if line.trim_ascii() == header.as_bytes() { b"\n" } else { line }))
                .concat();
        let options = Options { start: Some(start.grid()), ticks: Some(start.ticks), ..Options::default() };
        let read = |options: &Options, style| reading::read(&printed, options, &self.right, style);
        let error = match read(&options, self.style.as_ref()).or_else(|error| read(&options, None).map_err(|_| error)) {
            Ok(reading::Reading { crash: Some(crash), .. }) => return Err(Failure::Crashed(crash.message)),
            Ok(reading) => {
                self.style.get_or_insert(reading.style);
                return Ok(Run { frames: reading.schedule.frames, faults: reading.schedule.faults });
            }
            Err(error) => error,
        };
        let fault = match read(&Options::default(), None) {
            Ok(reading) => wrong_size(&reading.schedule.frames[0].cells, 0, start),
            Err(_) if self.runs.is_empty() => {
                let shown = String::from_utf8_lossy(&printed);
                let shown = Vec::from_iter(shown.lines().take(12)).join("\n");
                return Err(Failure::Unreadable(format!(
                    "What it printed cannot be read as boards: {error}.\n\n{shown}"
                )));
            }
            Err(_) => {
                Cause::new(Mistake::WrongFormat, format!("What it printed cannot be read: {error}."), WHOLE_BOARD)
            }
        };
        Ok(Run { frames: Vec::new(), faults: vec![fault] })
    }
}

fn wrong_universe(start: &Start) -> Cause {
    let description = format!("After the constructor, universe is not an array of {0} by {0} cells.", start.size().0);
    let advice = "Store the parameter with `this.dimensionLength = dimensionLength`, and make the array that size.";
    Cause::new(Mistake::WrongStart, description, advice)
}

const WHOLE_BOARD: &str = "Give every board as many rows and columns as the start has, and show them all.";

fn wrong_size(board: &Grid, tick: u64, start: &Start) -> Cause {
    let (height, width) = start.size();
    let (mistake, advice) = if (board.width(), board.height()) == (height, width) && height != width {
        (Mistake::SwappedAxes, "The number of rows comes first, both in making a board and in indexing it.")
    } else {
        (if tick == 0 { Mistake::WrongFormat } else { Mistake::CellsNotUpdated }, WHOLE_BOARD)
    };
    let description = format!(
        "The start has {height} rows of {width} cells, but the board at tick {tick} has {} rows of {}.",
        board.height(),
        board.width()
    );
    Cause::new(mistake, description, advice)
}
