//! A whole program, as a behaviour for each region, and the boards that it would print.

use super::behaviour::{Behaviour, Order, Step};
use super::departure::Departure;
use super::region::{self, Region, Regions};
use crate::Grid;

/// A board that a program made.
#[derive(Debug, Clone)]
pub struct Frame {
    pub cells: Grid,
    /// Counted from the first board.
    pub tick: u64,
    /// The line on which it starts in a trace, or 0 if it was not printed.
    pub line: usize,
    /// The tick that its heading gives.
    pub heading: Option<u64>,
}

impl Frame {
    /// A board that was not printed.
    pub fn new(cells: Grid, tick: u64) -> Self {
        Self { cells, tick, line: 0, heading: None }
    }
}

/// The steps between those frames that are one tick apart.
pub fn steps(frames: &[Frame]) -> impl Iterator<Item = Step<'_>> + Clone {
    let follows = |index: usize| index > 0 && frames[index].tick == frames[index - 1].tick + 1;
    (1..frames.len()).filter(move |&index| follows(index)).map(move |index| Step {
        before: &frames[index - 1].cells,
        after: &frames[index].cells,
        earlier: follows(index - 1).then(|| &frames[index - 2].cells),
        tick: frames[index - 1].tick,
    })
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Model([Behaviour; 9]);

impl Model {
    pub fn uniform(behaviour: Behaviour) -> Self {
        Self([behaviour; 9])
    }

    /// The same program, departing from what it does in these regions.
    pub fn with(mut self, departure: Departure, regions: Regions) -> Self {
        regions.iter().for_each(|region| self.0[region as usize] = departure.made_in(self.0[region as usize]));
        self
    }

    /// Whether this program would have printed these boards.
    pub fn prints(&self, frames: &[Frame]) -> bool {
        self.prints_in(Regions::ALL, frames)
    }

    /// The same, for a caller who knows that it gets each step right outside these regions.
    pub fn prints_in(&self, regions: Regions, frames: &[Frame]) -> bool {
        let predicts = |step: Step| {
            let is_predicted = |part: Region, place| self.0[part as usize].predicts(&step, place);
            regions.iter().all(|part| part.places(step.before).all(|place| is_predicted(part, place)))
        };
        let bridges = |pair: &[Frame]| {
            let ticks = pair[1].tick - pair[0].tick;
            ticks == 1 || self.run(&pair[0], ticks) == pair[1].cells
        };
        self.suits(&frames[0].cells) && steps(frames).all(predicts) && frames.windows(2).all(bridges)
    }

    /// Whether this program could run on a board of this shape.
    pub fn suits(&self, board: &Grid) -> bool {
        self.0.iter().all(|behaviour| behaviour.suits(board))
    }

    /// The board some ticks after a frame.
    pub fn run(&self, from: &Frame, ticks: u64) -> Grid {
        let (mut earlier, mut board, mut repeats) = (None, from.cells.clone(), 0);
        for done in 0..ticks {
            // Most small boards soon repeat every two ticks, and then the rest of a long run can be left out.
            if repeats >= 2 && (ticks - done).is_multiple_of(2) {
                break;
            }
            let next = self.next(&board, earlier.as_ref(), from.tick + done);
            repeats = if earlier.as_ref() == Some(&next) { repeats + 1 } else { 0 };
            earlier = Some(std::mem::replace(&mut board, next));
        }
        board
    }

    /// The start, and the board after each of so many ticks, for a program that remembers only its last board.
    pub fn history(&self, start: &Grid, ticks: u64) -> Vec<Frame> {
        let next = |last: &Frame| (last.tick < ticks).then(|| Frame::new(self.run(last, 1), last.tick + 1));
        std::iter::successors(Some(Frame::new(start.clone(), 0)), next).collect()
    }

    fn next(&self, before: &Grid, earlier: Option<&Grid>, tick: u64) -> Grid {
        let mut places = Vec::from_iter(region::places(before));
        let order = self.0.iter().find_map(|behaviour| behaviour.new_board_reads).map(|reads| reads.order);
        if let Some(order) = order.filter(|&order| order != Order::Rows) {
            places.sort_by_key(|&place| order.rank(place, before));
        }
        let mut after = before.clone();
        for place in places {
            let behaviour = &self.0[Region::of(place, before) as usize];
            let lives = behaviour.lives(&Step { before, after: &after, earlier, tick }, place);
            after.set(place.0, place.1, lives.into());
        }
        after
    }
}
