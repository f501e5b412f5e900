//! Settling what the text of a trace leaves open, by seeing which reading behaves most like Life.

use std::sync::Arc;

use super::program::{self, Program};
use super::{diagnosis, mistakes};
use crate::Grid;
use crate::format::Error;
use crate::format::trace::{self, Certainty};

/// The cells of a board times the ticks from the first board to the last.
const MOST_CELL_TICKS: u128 = 1 << 26;

/// A printed board.
#[derive(Clone)]
pub struct Frame {
    pub cells: Grid,
    /// Counted from the first board.
    pub tick: u64,
    /// Where it starts in the trace.
    pub line: usize,
    /// The tick that its heading gives.
    pub heading: Option<u64>,
}

/// Two frames or more, of one size and with rising ticks.
#[derive(Clone)]
pub struct Reading {
    pub frames: Vec<Frame>,
    /// The characters of a dead cell and a live one.
    pub marks: [char; 2],
    pub warnings: Vec<String>,
}

pub fn read(printed: &[u8], alive: Option<char>, right: &Program) -> Result<Reading, Error> {
    let trace = trace::read(printed, alive)?;
    let frames = trace.boards.into_iter().zip(0..).map(|(board, tick)| Frame {
        cells: Grid { bits: Arc::new(board.cells) },
        tick,
        line: board.line,
        heading: board.number,
    });
    let mut reading = Reading { frames: frames.collect(), marks: trace.marks, warnings: trace.warnings };
    reading.follow_headings()?;
    let whole = reading.clone();
    if reading.marks != ['0', '1'] {
        reading.drop_ruled_rows(right);
        reading.choose_columns(right);
    }
    reading.choose_live_mark(trace.certainty, right);
    if reading.marks != whole.marks && reading.height() < whole.height() {
        // What passed for borders were rows of dead cells.
        reading = Reading { frames: whole.inverse(), marks: reading.marks, ..whole };
        reading.choose_columns(right);
        reading.warn_of_marks();
    }
    Ok(reading)
}

impl Reading {
    /// Takes the ticks from the headings, if every board after the first has one and they count up.
    fn follow_headings(&mut self) -> Result<(), Error> {
        let mut frames = self.frames.clone();
        if frames[0].heading.is_none() && frames[1].heading == Some(0) {
            frames[0].heading = Some(0);
        }
        frames.dedup_by(|next, frame| {
            next.heading.is_some() && next.heading == frame.heading && next.cells == frame.cells
        });
        let Some(numbers) = frames[1..].iter().map(|frame| frame.heading).collect::<Option<Vec<u64>>>() else {
            return Ok(());
        };
        let falls = |at: &usize| numbers[*at] < numbers[at - 1];
        if let Some(at) = (1..numbers.len()).find(falls).filter(|_| !numbers.is_sorted_by(|a, b| a > b)) {
            let cause = "the headings start counting again here; check one run at a time";
            return Err(Error::new(cause).on_line(frames[at + 1].line));
        }
        let start = match (frames[0].heading, &numbers[..]) {
            (_, []) => return Ok(()),
            (Some(start), _) => start,
            // The first board was generation 1.
            (None, [2, 3, ..]) => 1,
            (None, _) => 0,
        };
        if start >= numbers[0] || !numbers.is_sorted_by(|a, b| a < b) {
            return Ok(());
        }
        frames[1..].iter_mut().zip(numbers).for_each(|(frame, number)| frame.tick = number - start);
        let (area, last) = (frames[0].cells.width() * frames[0].cells.height(), &frames[frames.len() - 1]);
        if area as u128 * u128::from(last.tick) > MOST_CELL_TICKS {
            let most = MOST_CELL_TICKS / area as u128;
            let cause = format!("this board is at tick {}, and at this size the limit is {most}", last.tick);
            return Err(Error::new(cause).on_line(last.line));
        }
        if let Some([before, frame]) = frames.windows(2).find(|pair| pair[1].tick > pair[0].tick + 1) {
            let (line, gap) = (frame.line, frame.tick - before.tick);
            self.warnings.push(format!("line {line}: by its heading, this board is {gap} ticks after the one before"));
        }
        self.frames = frames;
        Ok(())
    }

    /// Takes off a line above or below every board that passed for a row of live cells.
    fn drop_ruled_rows(&mut self, right: &Program) {
        let (width, height) = (self.width(), self.height());
        let is_ruled =
            |row: usize| self.frames.iter().all(|frame| (0..width).all(|column| frame.cells[(row, column)].is_alive()));
        let rows = usize::from(is_ruled(0))..height - usize::from(is_ruled(height - 1));
        if rows.is_empty() || rows.len() == height {
            return;
        }
        let trim = |frame: &Frame| {
            let is_alive = |row, column| frame.cells[(rows.start + row, column)].is_alive();
            Frame { cells: program::drawn(rows.len(), width, is_alive), ..*frame }
        };
        let trimmed = Vec::from_iter(self.frames.iter().map(trim));
        let fit = Fit::of(&self.frames, right);
        if fit == Fit::Unexplained || Fit::of(&trimmed, right) < fit {
            self.frames = trimmed;
            self.warn(format!(
                "the unbroken lines of {} were read as borders, not as cells",
                trace::name(self.marks[1])
            ));
        }
    }

    /// Takes off any indentation that passed for dead cells, and halves boards that have two characters for a cell.
    fn choose_columns(&mut self, right: &Program) {
        const DEEPEST_INDENTATION: usize = 16;
        let is_right = right.prints(&self.frames);
        let lefts = self.frames.iter().filter_map(|frame| frame.cells.bits.bounds()).map(|[left, ..]| left);
        let margin = lefts.min().filter(|_| self.marks[0] == ' ').unwrap_or(0);
        let layout = |cut: usize| {
            let is_doubled = |Frame { cells, .. }: &Frame| {
                let mut places = program::places(cells).filter(|&(_, column)| column >= cut);
                places.all(|(row, column)| cells.get(row, column) == cells.get(row, cut + ((column - cut) ^ 1)))
            };
            let pitch = if !is_right && self.frames.iter().all(is_doubled) { 2 } else { 1 };
            let width = (self.width() - cut) / pitch;
            let frames = self.redrawn(width, |board, row, column| board[(row, cut + pitch * column)].is_alive());
            let fit = if margin == 0 { Fit::Unexplained } else { Fit::of(&frames, right) };
            (fit, cut, pitch, frames)
        };
        // A seed that spans the board's height most likely starts at its left edge too, so ties go to indentation.
        let seed = &self.frames[0].cells;
        let is_full = seed.bits.bounds().is_some_and(|[_, top, _, bottom]| bottom - top + 1 == seed.height());
        if is_right && !(is_full && margin > 0) {
            return;
        }
        let mut best = layout(0);
        for other in (1..=margin.min(DEEPEST_INDENTATION)).map(layout) {
            // One blank column is just what a border that stays dead looks like.
            let may_replace = other.1 > 1 || best.0 != Fit::UsualMistake;
            if may_replace && (other.0, best.2, !is_full) < (best.0, other.2, true) {
                best = other;
            }
        }
        let (_, cut, pitch, frames) = best;
        self.frames = frames;
        if cut > 0 {
            self.warn("some blanks at the start of each row were read as indentation, and not as dead cells".into());
        } else if margin > 0 {
            self.warn("the blanks at the start of each row were read as dead cells, and not as indentation".into());
        }
        if pitch == 2 {
            self.warn("each pair of characters was read as one cell".into());
        }
    }

    fn choose_live_mark(&mut self, certainty: Certainty, right: &Program) {
        if certainty == Certainty::Known || (certainty == Certainty::Usual && right.prints(&self.frames)) {
            return;
        }
        let inverse = self.inverse();
        let (fit, inverse_fit) = (Fit::of(&self.frames, right), Fit::of(&inverse, right));
        let is_inverse = if certainty == Certainty::Usual {
            let is_explained = fit == Fit::Unexplained && inverse_fit < fit && diagnosis::is_beyond_chance(&inverse);
            // A program that floods its board would pass for one in which everything dies.
            inverse[1].cells.population() > 0 && (inverse_fit == Fit::Right || is_explained)
        } else {
            let misses = |frames: &[Frame]| {
                program::differences(&right.run(&frames[0], frames[1].tick), &frames[1].cells).count()
            };
            (inverse_fit, misses(&inverse)) < (fit, misses(&self.frames))
        };
        if is_inverse {
            self.frames = inverse;
            self.marks.reverse();
        }
        if is_inverse || certainty == Certainty::Guessed {
            self.warn_of_marks();
        }
    }

    fn warn_of_marks(&mut self) {
        let [dead, alive] = self.marks.map(trace::name);
        self.warn(format!("{alive} was read as alive and {dead} as dead, which fits the rule best"));
    }

    fn inverse(&self) -> Vec<Frame> {
        self.redrawn(self.width(), |board, row, column| !board[(row, column)].is_alive())
    }

    fn height(&self) -> usize {
        self.frames[0].cells.height()
    }

    fn width(&self) -> usize {
        self.frames[0].cells.width()
    }

    fn redrawn(&self, width: usize, is_alive: impl Fn(&Grid, usize, usize) -> bool) -> Vec<Frame> {
        let redraw = |board: &Grid| program::drawn(board.height(), width, |row, column| is_alive(board, row, column));
        self.frames.iter().map(|frame| Frame { cells: redraw(&frame.cells), ..*frame }).collect()
    }

    fn warn(&mut self, warning: String) {
        self.warnings.push(format!("line {}: {warning}", self.frames[0].line));
    }
}

/// How well a reading makes sense, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Right,
    UsualMistake,
    OtherRule,
    Unexplained,
}

impl Fit {
    fn of(frames: &[Frame], right: &Program) -> Self {
        if right.prints(frames) {
            Self::Right
        } else if mistakes::forms(right).iter().any(|form| form.made_in(*right).prints(frames)) {
            Self::UsualMistake
        } else if diagnosis::wrong_rule(frames, right).is_some() {
            Self::OtherRule
        } else {
            Self::Unexplained
        }
    }
}
