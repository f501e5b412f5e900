//! Finding the mistake in somebody's Life program, from the boards that it printed.
//!
//! ```
//! use ticklife::check::{self, Mistake, Options};
//!
//! let printed = "Tick 0\n.....\n.###.\n.....\n.....\n\nTick 1\n..##.\n.#.#.\n.....\n.....\n";
//! let report = check::trace(printed.as_bytes(), &Options::default())?;
//! let fault = report.fault.as_ref().expect("a blinker should stand upright");
//! assert_eq!((fault.tick, fault.row, fault.column), (1, 0, 3));
//! assert_eq!(fault.causes[0].mistake, Mistake::InPlaceUpdate);
//! println!("{report}");
//! # Ok::<(), ticklife::format::Error>(())
//! ```

mod diagnosis;
mod mistakes;
mod program;
mod reading;
mod report;
mod seed;

use super::{CellFate, Grid};
use crate::format::Error;
use crate::{Bounds, Edges, Pattern, Rule, Topology, Universe};
pub use mistakes::Mistake;
use program::Program;
use reading::{Frame, Reading};
pub use seed::{Suggestion, suggest};

/// What the program is meant to do, and how to read it.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// A birth/survival rule on eight neighbours, without B0. The default is Life.
    pub rule: Rule,
    /// What lies beyond the board. If that is the open plane, it is empty at first and is not printed.
    pub edges: Edges,
    /// The character of a live cell. By default it is told from the trace.
    pub alive: Option<char>,
}

/// What a check found. It displays as an explanation for the program's author.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Report {
    /// The first wrong cell, or `None` if every board is right.
    pub fault: Option<Fault>,
    /// For a trace that is right, the mistakes that would have printed the very same boards.
    pub untested: Vec<Mistake>,
    /// What had to be assumed in reading the trace, a sentence each.
    pub warnings: Vec<String>,
    /// The number of boards.
    pub boards: usize,
    /// Their columns.
    pub width: usize,
    /// Their rows.
    pub height: usize,
    options: Options,
    /// The trace's own characters for a dead cell and a live one.
    marks: [char; 2],
}

/// The first wrong cell of the first wrong board, and what may have caused it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fault {
    /// The board's tick. The first board is at tick 0, whatever its heading says.
    pub tick: u64,
    /// The cell's row, from 0 at the top.
    pub row: usize,
    /// The cell's column, from 0 at the left.
    pub column: usize,
    /// The line of the trace on which the board starts, from 1. It is 0 for [`boards`], which have no lines.
    pub line: usize,
    /// The board that the program printed.
    pub given: Grid,
    /// The board that it should have printed.
    pub expected: Grid,
    /// The cell at the tick before, and what should have become of it.
    pub fate: CellFate,
    /// Each mistake that reproduces the whole trace by itself.
    pub causes: Vec<Cause>,
    /// If there is none, two that reproduce it together.
    pub combination: Option<[Cause; 2]>,
    /// The tick that the board's heading gives.
    heading: Option<u64>,
}

/// A mistake, in the form in which a program makes it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cause {
    /// Its kind.
    pub mistake: Mistake,
    /// What the program does, in plain words.
    pub description: String,
    /// How to mend it.
    pub advice: String,
    /// For [`Mistake::WrongRule`], the rule that the program follows. A count that never occurs is taken to be right.
    pub rule: Option<Rule>,
}

/// Checks what a program printed: two boards or more, among any other lines. `docs/command-line.md` has the details.
///
/// Fails if the boards cannot be read or differ in size, or if the rule is not one that [`Options`] allows.
pub fn trace(printed: &[u8], options: &Options) -> Result<Report, Error> {
    let right = Program::right(options)?;
    judge(reading::read(printed, options.alive, &right)?, &right, options)
}

/// Checks the boards that a program made, one for each tick from 0.
///
/// Fails if there are fewer than two or they differ in size, or if the rule is not one that [`Options`] allows.
pub fn boards(boards: &[Grid], options: &Options) -> Result<Report, Error> {
    let size = |tick: usize| format!("{}x{}", boards[tick].width(), boards[tick].height());
    if boards.len() < 2 {
        return Err(Error::new("a check needs two boards or more: the first, and one for each tick after it"));
    } else if let Some(tick) = (1..boards.len()).find(|&tick| size(tick) != size(0)) {
        return Err(Error::new(format!("the board at tick {tick} is {}, but the first is {}", size(tick), size(0))));
    }
    let frame = |(cells, tick): (&Grid, u64)| Frame { cells: cells.clone(), tick, line: 0, heading: None };
    let frames = boards.iter().zip(0..).map(frame).collect();
    judge(Reading { frames, marks: ['0', '1'], warnings: Vec::new() }, &Program::right(options)?, options)
}

fn judge(Reading { frames, marks, warnings }: Reading, right: &Program, options: &Options) -> Result<Report, Error> {
    let mut fault = first_fault(&frames, options)?;
    let mut untested = Vec::new();
    match &mut fault {
        Some(fault) => {
            fault.causes = diagnosis::causes(&frames, right);
            fault.combination = fault.causes.is_empty().then(|| diagnosis::combination(&frames, right)).flatten();
        }
        None => untested = diagnosis::untested(&frames, right),
    }
    let (boards, width, height) = (frames.len(), frames[0].cells.width(), frames[0].cells.height());
    Ok(Report { fault, untested, warnings, boards, width, height, options: options.clone(), marks })
}

/// Runs the first board on a real engine, until a printed board differs from it.
fn first_fault(frames: &[Frame], options: &Options) -> Result<Option<Fault>, Error> {
    let (width, height) = (frames[0].cells.width(), frames[0].cells.height());
    let grid = match options.edges {
        Edges::Dead => Topology::board(width as u32, height as u32),
        Edges::Wrap => Topology::torus(width as u32, height as u32),
        Edges::Open => Ok(Topology::plane()),
    };
    let (left, top) = (-(width as i64 / 2), -(height as i64 / 2));
    let window = Bounds::new(left, top, left + width as i64 - 1, top + height as i64 - 1);
    let start = Pattern::from(&frames[0].cells).translate(left, top);
    let begin = || Universe::new(start.clone(), options.rule.clone(), grid.clone()?);
    let mut universe = begin().map_err(Error::new)?;
    for (before, frame) in frames.iter().zip(&frames[1..]) {
        universe.advance(frame.tick - before.tick).map_err(Error::new)?;
        let expected =
            Grid { bits: universe.snapshot().crop(&window).to_bitmap(&left.into(), &top.into(), width, height) };
        let first = program::differences(&frame.cells, &expected).next();
        if let Some((row, column)) = first {
            let mut universe = begin().map_err(Error::new)?;
            universe.advance(frame.tick - 1).map_err(Error::new)?;
            let fate = universe.fate(left + column as i64, top + row as i64).map_err(Error::new)?;
            let Frame { cells: given, tick, line, heading } = frame.clone();
            let (causes, combination) = (Vec::new(), None);
            return Ok(Some(Fault { tick, row, column, line, given, expected, fate, causes, combination, heading }));
        }
    }
    Ok(None)
}
