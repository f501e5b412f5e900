//! Which tick each printed board stands for.

use super::behaviour::Behaviour;
use super::model::{Frame, Model};
use super::{Cause, Mistake, Options, typeset};
use crate::Grid;
use crate::format::{Error, Warning, WarningKind};

/// The cells of a board times the ticks from the first board to the last.
const MOST_CELL_TICKS: u128 = 1 << 26;

/// The boards that a program made from one start, which have one size, and what was noticed in reading them.
#[derive(Clone, Default)]
pub struct Run {
    pub frames: Vec<Frame>,
    /// Mistakes that show in something other than a wrong cell.
    pub faults: Vec<Cause>,
    pub warnings: Vec<Warning>,
}

impl Run {
    /// From boards that are one tick apart and were not printed.
    pub fn of(boards: Vec<Grid>) -> Self {
        let frames = boards.into_iter().zip(0..).map(|(cells, tick)| Frame::new(cells, tick));
        Self { frames: frames.collect(), ..Self::default() }
    }

    /// Gives the frames rising ticks, going by their headings and the options.
    pub fn scheduled(mut self, options: &Options) -> Result<Self, Error> {
        let right = &Model::uniform(Behaviour::right(options)?);
        self.drop_repeats();
        if let Some(start) = &options.start {
            self.begin_with(Frame::new(start.clone(), 0), options.ticks, right);
        }
        self.frames.iter_mut().zip(0..).for_each(|(frame, tick)| frame.tick = tick);
        if self.faults.iter().all(|fault| fault.mistake != Mistake::WrongCounter) {
            self.follow_headings(right)?;
        }
        if let Some(ticks) = options.ticks {
            self.end_at(ticks, right)?;
        }
        Ok(self)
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
    fn begin_with(&mut self, start: Frame, ticks: Option<u64>, right: &Model) {
        let (first, count) = (&self.frames[0], self.frames.len() as u64);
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
        .with_picture(typeset::compared([("Your first board", begun), ("The given board", given)], ['0', '1']))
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
