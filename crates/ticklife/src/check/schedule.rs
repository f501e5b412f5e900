//! Which tick each printed board stands for.

use super::model::{Frame, Model};
use super::trace::{Board, Counter};
use super::{Cause, Mistake, Options, pictures};
use crate::Grid;
use crate::format::{Error, Warning, WarningKind};

/// The cells of a board times the ticks from the first board to the last.
const MOST_CELL_TICKS: u128 = 1 << 26;

/// Frames of one size and with rising ticks, and what was noticed in putting them in order.
#[derive(Clone)]
pub struct Schedule {
    pub frames: Vec<Frame>,
    /// Mistakes that show in something other than a wrong cell.
    pub faults: Vec<Cause>,
    pub warnings: Vec<Warning>,
}

impl Schedule {
    /// `cells` gives the cells that a printed board is taken to show.
    pub fn of(
        boards: &[Board],
        cells: impl Fn(&Grid) -> Grid,
        options: &Options,
        right: &Model,
    ) -> Result<Self, Error> {
        let counter = tick_counter(boards);
        let frames = boards.iter().map(|board| {
            let counter = board.counters.iter().find(|own| Some(&own.label) == counter).or(board.counters.first());
            let heading = counter.and_then(|counter| counter.value.try_into().ok());
            Frame { cells: cells(&board.cells), tick: 0, line: board.line, heading }
        });
        let faults = Vec::from_iter(wrong_counter(boards));
        let mut schedule = Self { frames: frames.collect(), faults, warnings: Vec::new() };
        schedule.drop_repeats();
        if let Some(start) = &options.start {
            schedule.begin_with(start, options.ticks, right);
        }
        schedule.frames.iter_mut().zip(0..).for_each(|(frame, tick)| frame.tick = tick);
        if schedule.faults.iter().all(|fault| fault.mistake != Mistake::WrongCounter) {
            schedule.follow_headings(right)?;
        }
        if let Some(ticks) = options.ticks {
            schedule.end_at(ticks, right)?;
        }
        Ok(schedule)
    }

    /// Drops each board that is printed a second time under the same number.
    fn drop_repeats(&mut self) {
        let mut frames = self.frames.clone();
        if let [Frame { heading: first @ None, .. }, Frame { heading: Some(0), .. }, ..] = &mut frames[..] {
            *first = Some(0);
        }
        frames.dedup_by(|next, frame| {
            next.heading.is_some() && next.heading == frame.heading && next.cells == frame.cells
        });
        if frames.len() > 1 && frames.len() < self.frames.len() {
            self.frames = frames;
        }
    }

    /// Puts the start first, unless the program has printed it, rightly or wrongly.
    fn begin_with(&mut self, start: &Grid, ticks: Option<u64>, right: &Model) {
        let (first, count) = (&self.frames[0], self.frames.len() as u64);
        let start = Frame { cells: start.clone(), tick: 0, line: 0, heading: None };
        let is_printed = match (first.cells == start.cells, first.cells == right.run(&start, 1)) {
            (true, true) => ticks != Some(count),
            (false, false) => ticks.map_or(first.heading == Some(0), |ticks| count - 1 == ticks),
            (is_start, _) => is_start,
        };
        if !is_printed || count == 1 {
            self.frames.insert(0, start);
        } else if first.cells != start.cells {
            self.faults.insert(0, wrong_start(&start.cells, &first.cells));
        }
    }

    /// Takes the ticks from the headings, if every board after the first has one and they count up.
    fn follow_headings(&mut self, right: &Model) -> Result<(), Error> {
        let Some(numbers) = self.frames[1..].iter().map(|frame| frame.heading).collect::<Option<Vec<u64>>>() else {
            return Ok(());
        };
        let falls = |at: &usize| numbers[*at] < numbers[at - 1];
        if let Some(at) = (1..numbers.len()).find(falls).filter(|_| !numbers.is_sorted_by(|a, b| a > b)) {
            let cause = "the headings start counting again here; check one run at a time";
            return Err(Error::new(cause).on_line(self.frames[at + 1].line));
        }
        let start = match (self.frames[0].heading, &numbers[..]) {
            (Some(start), _) => start,
            // The first board was generation 1.
            (None, [2, 3, ..]) => 1,
            (None, _) => 0,
        };
        if start >= numbers[0] || !numbers.is_sorted_by(|a, b| a < b) {
            return Ok(());
        }
        let mut frames = self.frames.clone();
        frames[1..].iter_mut().zip(numbers).for_each(|(frame, number)| frame.tick = number - start);
        check_length(&frames)?;
        let Some([before, frame]) = frames.windows(2).find(|pair| pair[1].tick > pair[0].tick + 1) else {
            return Ok(());
        };
        let (line, gap) = (frame.line, frame.tick - before.tick);
        if frames.len() > 2 && right.prints(&self.frames) && !right.prints(&frames) {
            let description =
                format!("Each board is one tick after the last, but on line {line} the count goes up by {gap}.");
            self.faults.push(Cause::new(Mistake::WrongCounter, description, COUNT_ONCE));
        } else {
            let gap = format!("by its heading, this board is {gap} ticks after the one before");
            self.warnings.push(Warning::new(WarningKind::Guess, gap).on_line(line));
            self.frames = frames;
        }
        Ok(())
    }

    /// Holds the last board to the tick at which the program should have stopped.
    fn end_at(&mut self, ticks: u64, right: &Model) -> Result<(), Error> {
        let last = &self.frames[self.frames.len() - 1];
        // A program may stop early once nothing changes any more.
        let (last, is_still) = (last.tick, right.run(last, 1) == last.cells);
        if let [_, only] = &mut self.frames[..] {
            only.tick = ticks;
            self.warnings.clear();
        } else if last > ticks || last < ticks && !is_still {
            let description = format!("The last board is the one for tick {last}, but {ticks} ticks were asked for.");
            let advice =
                "Look at where the loop over the ticks starts and stops, and print the board after every step.";
            self.faults.push(Cause::new(Mistake::SkippedTick, description, advice));
        }
        check_length(&self.frames)
    }
}

pub const COUNT_ONCE: &str = "Start the count at 0, add 1 to it once in every tick, and report that number.";

/// The cause of a program that was given one board and began with another.
pub fn wrong_start(given: &Grid, begun: &Grid) -> Cause {
    let description = "The first board is not the one that the program was given.";
    let advice =
        "Copy every cell of the given board to the same row and column, and change nothing before the first tick.";
    Cause::new(Mistake::WrongStart, description, advice)
        .with_picture(pictures::compared([("Your first board", begun), ("The given board", given)], ['0', '1']))
}

fn check_length(frames: &[Frame]) -> Result<(), Error> {
    let last = &frames[frames.len() - 1];
    let most = MOST_CELL_TICKS / (last.cells.width() * last.cells.height()) as u128;
    if u128::from(last.tick) > most {
        let cause = format!("this board is at tick {}, and at this size the limit is {most}", last.tick);
        return Err(Error::new(cause).on_line(last.line));
    }
    Ok(())
}

/// A counter that stands above every board after the first, and its values there.
struct Series<'a> {
    counter: &'a Counter,
    /// Its value above the first board. A counter that is printed below its board has none.
    first: Option<i128>,
    values: Vec<i128>,
}

impl<'a> Series<'a> {
    fn all(boards: &'a [Board]) -> Vec<Self> {
        let of = |counter: &'a Counter| {
            let value = |board: &Board| Some(board.counters.iter().find(|own| own.label == counter.label)?.value);
            Some(Self {
                counter,
                first: value(&boards[0]),
                values: boards[1..].iter().map(value).collect::<Option<_>>()?,
            })
        };
        boards.get(1).into_iter().flat_map(|board| &board.counters).filter_map(of).collect()
    }

    fn whole(&self) -> Vec<i128> {
        self.first.into_iter().chain(self.values.iter().copied()).collect()
    }

    fn rises(&self) -> bool {
        self.whole().is_sorted_by(|a, b| a < b)
    }
}

/// The label of the counter that gives the ticks, where headings have several.
fn tick_counter(boards: &[Board]) -> Option<&String> {
    Series::all(boards).into_iter().find(Series::rises).map(|series| &series.counter.label)
}

/// A counter that fails to advance while the board does, or that disagrees with another count of the same thing.
fn wrong_counter(boards: &[Board]) -> Option<Cause> {
    let all = Series::all(boards);
    let is_wrong = |series: &&Series| {
        let (values, unit) = (series.whole(), series.counter.unit);
        let boards = &boards[boards.len() - values.len()..];
        let is_of_this_board = |series: &Series| series.first.is_some() && !series.counter.label.contains("last");
        let mut rising = all.iter().filter(|other| other.rises() && other.counter.label != series.counter.label);
        if let Some(other) = rising.clone().find(|other| other.counter.unit == unit) {
            let is_plain = other.whole().into_iter().eq(0..boards.len() as i128);
            return is_plain
                && values[0] <= 1
                && is_of_this_board(series)
                && is_of_this_board(other)
                && values != other.whole();
        }
        // A count starts at 0 or 1. "Day 4" and "Step 1" may be the title of the exercise, as "Generation 1" cannot.
        let is_count = values[0] == 0 || values[0] == 1 && ["generation", "gen", "tick", "iteration"].contains(&unit);
        let stalls = |at: usize| values[at] == values[at - 1] && boards[at].cells != boards[at - 1].cells;
        let is_steady = values.is_sorted() || values.is_sorted_by(|a, b| a >= b);
        is_count && is_steady && rising.next().is_none() && (1..values.len()).any(|at| stalls(at) || values[at] < 0)
    };
    let series = all.iter().find(is_wrong)?;
    let values = Vec::from_iter(series.whole().iter().take(6).map(i128::to_string)).join(", ");
    let label = crate::message::quoted(&series.counter.label);
    let description = format!("The number after {label} reads {values}, though it should count the ticks.");
    Some(Cause::new(Mistake::WrongCounter, description, COUNT_ONCE))
}
