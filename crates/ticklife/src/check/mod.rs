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

pub(crate) mod behaviour;
pub(crate) mod departure;
mod evidence;
pub(crate) mod inference;
mod mistake;
pub(crate) mod model;
mod options;
pub(crate) mod pictures;
pub(crate) mod reading;
pub(crate) mod region;
pub(crate) mod report;
pub(crate) mod schedule;
pub(crate) mod second_sheet;
mod suggestion;
mod trace;
mod weights;
mod wording;

use crate::format::{Document, Error, Warning};
use crate::{Bounds, CellFate, Edges, Grid, Pattern, Rule, Topology, Universe};
use behaviour::Behaviour;
use departure::COMMON;
use inference::Explanation;
pub use mistake::{Cause, Mistake};
use model::{Frame, Model};
pub use options::Options;
pub use region::Region;
use region::Regions;
use schedule::Schedule;
pub use suggestion::{Language, Suggestion, suggest};
pub use trace::Crash;

/// What a check found. It displays as an explanation for the program's author.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Report {
    /// The first wrong cell, or `None` if each board follows rightly from the one before.
    pub fault: Option<Fault>,
    /// Mistakes that show in something other than a wrong cell, such as a count of generations that never advances.
    pub other_faults: Vec<Cause>,
    /// The report of a crash, if the trace holds one.
    pub crash: Option<Crash>,
    /// For a trace that is right, the mistakes that would have printed the very same boards.
    pub untested: Vec<Mistake>,
    /// What had to be assumed in reading the trace, a sentence each.
    pub warnings: Vec<Warning>,
    /// The number of boards.
    pub boards: usize,
    /// Their columns.
    pub width: usize,
    /// Their rows.
    pub height: usize,
    options: Options,
    /// Where each of `untested` could be.
    untested_regions: Vec<Regions>,
    /// The trace's own characters for a dead cell and a live one.
    marks: [char; 2],
}

/// The judgement on a program. A trace can show only the first three.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Verdict {
    /// No mistake was found.
    Correct,
    /// It has a mistake.
    Wrong,
    /// It ended in an error.
    Crashes,
    /// Its source code was refused.
    DoesNotCompile,
    /// It did not finish.
    TimesOut,
    /// It could not be found, or its boards could not be read.
    Unreadable,
}

impl Verdict {
    /// The name for scripts, as in `does-not-compile`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Correct => "correct",
            Self::Wrong => "wrong",
            Self::Crashes => "crashes",
            Self::DoesNotCompile => "does-not-compile",
            Self::TimesOut => "times-out",
            Self::Unreadable => "unreadable",
        }
    }
}

impl Report {
    /// The judgement. A program that printed something wrong before it crashed is wrong.
    pub fn verdict(&self) -> Verdict {
        match (&self.fault, &self.other_faults[..], &self.crash) {
            (None, [], None) => Verdict::Correct,
            (None, [], Some(_)) => Verdict::Crashes,
            _ => Verdict::Wrong,
        }
    }

    /// The mistakes that would each give the wrong cells, and then those that show in other ways. Each comes once.
    pub fn mistakes(&self) -> Vec<Mistake> {
        let causes = self.fault.iter().flat_map(|fault| &fault.causes).chain(&self.other_faults);
        causes.map(|cause| cause.mistake).collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// The region of the first cause that has one.
    pub fn region(&self) -> Option<Region> {
        self.causes_of_cells().find_map(|cause| cause.region)
    }

    /// The rule that the program follows, if a cause says that it follows another.
    pub fn wrong_rule(&self) -> Option<&Rule> {
        self.causes_of_cells().find_map(|cause| cause.rule.as_ref())
    }

    fn causes_of_cells(&self) -> impl Iterator<Item = &Cause> {
        self.fault.iter().flat_map(|fault| fault.causes.iter().chain(&fault.combination))
    }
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
    /// Each mistake that reproduces the whole trace by itself, but of those that keep to a region only the simplest.
    pub causes: Vec<Cause>,
    /// If there is none, mistakes of two kinds or more that reproduce it together.
    pub combination: Vec<Cause>,
    /// The tick that the board's heading gives.
    heading: Option<u64>,
    wrong_regions: Regions,
    /// Other mistakes in a region that would do as well as the simplest.
    rivals: Vec<Cause>,
}

/// Checks what a program printed: its boards, among any other lines. `docs/checking.md` has the details.
///
/// Fails if the boards cannot be read or differ in size, or if the rule is not one that [`Options`] allows.
pub fn trace(printed: &[u8], options: &Options) -> Result<Report, Error> {
    let right = Behaviour::right(options)?;
    let reading = reading::read(printed, options, &right, None)?;
    Ok(Report { crash: reading.crash, marks: reading.style.marks(), ..judge(reading.schedule, &right, options)? })
}

/// Checks the boards that a program made, one for each tick. They start at tick 0, unless the options give the start.
///
/// Fails if there are too few or they differ in size, or if the rule is not one that [`Options`] allows.
pub fn boards(boards: &[Grid], options: &Options) -> Result<Report, Error> {
    let all = Vec::from_iter(options.start.iter().chain(boards));
    let size = |tick: usize| format!("{}x{}", all[tick].width(), all[tick].height());
    if all.len() < 2 {
        return Err(Error::new("a check needs two boards or more: the first, and one for each tick after it"));
    } else if let Some(tick) = (1..all.len()).find(|&tick| size(tick) != size(0)) {
        return Err(Error::new(format!("the board at tick {tick} is {}, but the first is {}", size(tick), size(0))));
    }
    let right = Behaviour::right(options)?;
    let unprinted = |cells: &Grid| trace::Board { cells: cells.clone(), line: 0, counters: Vec::new() };
    let boards = Vec::from_iter(boards.iter().map(unprinted));
    judge(Schedule::of(&boards, Grid::clone, options, &Model::uniform(right))?, &right, options)
}

/// The board that a file shows, for [`Options::start`]. Its size is that of its grid, its picture or its live cells.
pub fn board_of(mut document: Document) -> Result<Grid, Error> {
    let grid = document.grid_from(document.topology, Some(Edges::Dead), None)?;
    document.place_on(grid).map_err(Error::new)?;
    let [width, height] = [grid.width(), grid.height()].map(|side| side.unwrap_or(0) as usize);
    Grid::new(height, width).map_err(Error::new)?;
    let (left, top) = (-(width as i64 / 2), -(height as i64 / 2));
    Ok(Grid { bits: document.pattern.to_bitmap(&left.into(), &top.into(), width, height) })
}

fn judge(
    Schedule { frames, faults, warnings }: Schedule,
    right: &Behaviour,
    options: &Options,
) -> Result<Report, Error> {
    let (boards, width, height) = (frames.len(), frames[0].cells.width(), frames[0].cells.height());
    let mut fault = first_fault(&frames, options)?;
    // The models know only boards with edges, so a window on the plane is compared with one whose edges are dead.
    let has_closed_window = options.edges == Edges::Open && Model::uniform(*right).prints(&frames);
    let mut untested = Vec::new();
    match &mut fault {
        Some(fault) if has_closed_window => fault.causes = vec![wording::closed_window()],
        Some(fault) => diagnose(fault, &[frames], right),
        None => {
            untested = inference::untested(&frames, right);
            untested.extend(has_closed_window.then_some((Mistake::DeadEdges, Regions::ALL)));
        }
    }
    let (untested, untested_regions) = untested.into_iter().unzip();
    let (other_faults, crash, options, marks) = (faults, None, options.clone(), ['0', '1']);
    Ok(Report {
        fault,
        other_faults,
        crash,
        untested,
        warnings,
        boards,
        width,
        height,
        options,
        untested_regions,
        marks,
    })
}

/// Gives a fault the causes that are worth naming.
fn diagnose(fault: &mut Fault, runs: &[Vec<Frame>], right: &Behaviour) {
    fault.wrong_regions = inference::wrong_regions(runs, right);
    let found = inference::explanations(runs, right);
    let Some(least) = found.first().map(|cheapest| cheapest.cost) else {
        let causes = inference::combination(runs, right);
        (fault.causes, fault.combination) = if causes.len() == 1 { (causes, Vec::new()) } else { (Vec::new(), causes) };
        return;
    };
    let is_confined = |found: &Explanation| found.cause.mistake.is_regional() || !found.is_uniform;
    let (confined, mut named): (Vec<_>, Vec<_>) = found.into_iter().partition(is_confined);
    named.retain(|found| found.cost <= COMMON.max(least));
    // A mistake of the whole board can often be put as one of its border, or of all its regions. That adds nothing.
    let is_spread = matches!(fault.wrong_regions.narrowest(), Region::Edges | Region::Everywhere);
    let is_restated = is_spread && named.iter().any(|found| found.cause.mistake != Mistake::WrongRule);
    let is_new = |own: &Explanation| named.iter().all(|found| found.cause.mistake != own.cause.mistake);
    let mut likely =
        confined.into_iter().filter(|own| own.cost <= least + inference::NEARLY && !is_restated && is_new(own));
    let simplest = likely.next();
    let is_rival = |cause: &Cause| simplest.as_ref().is_some_and(|simplest| simplest.cause.mistake != cause.mistake);
    fault.rivals = likely.map(|found| found.cause).filter(is_rival).collect();
    fault.rivals.retain(|cause| cause.mistake.is_regional());
    if let Some(Explanation { cause, is_uniform: true, .. }) = &simplest
        && cause.mistake != Mistake::CellsNotUpdated
        && named.iter().all(|found| found.cause.mistake == Mistake::WrongRule)
    {
        fault.causes.push(Cause { mistake: Mistake::MiscountedNeighbours, region: None, ..cause.clone() });
    }
    fault.causes.extend(named.into_iter().chain(simplest).map(|found| found.cause));
    fault.causes.sort_by_key(|cause| cause.mistake);
}

/// Runs the first board on a real engine, until a printed board differs from it.
pub(crate) fn first_fault(frames: &[Frame], options: &Options) -> Result<Option<Fault>, Error> {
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
        let first = region::differences(&frame.cells, &expected).next();
        if let Some((row, column)) = first {
            let mut universe = begin().map_err(Error::new)?;
            universe.advance(frame.tick - 1).map_err(Error::new)?;
            let fate = universe.fate(left + column as i64, top + row as i64).map_err(Error::new)?;
            let Frame { cells: given, tick, line, heading } = frame.clone();
            let (causes, combination, wrong_regions, rivals) = Default::default();
            let fault = Fault {
                tick,
                row,
                column,
                line,
                given,
                expected,
                fate,
                causes,
                combination,
                heading,
                wrong_regions,
                rivals,
            };
            return Ok(Some(fault));
        }
    }
    Ok(None)
}
