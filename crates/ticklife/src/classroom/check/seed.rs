//! Finding a first board on which every usual mistake shows.

use super::program::{self, Program};
use super::{Frame, Mistake, Options, diagnosis, mistakes};
use crate::Grid;
use crate::format::Error;
use crate::pattern::splitmix64;

const TICKS: u64 = 4;
const LONGEST_SIDE: usize = 500;
/// The search tries about this many cells in all, which keeps it under a second.
const EFFORT: usize = 100_000;

/// A board to test a program with.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Suggestion {
    /// The first board.
    pub board: Grid,
    /// The ticks to print after it.
    pub ticks: u64,
    /// The mistakes that it does not expose, because the board is too small.
    pub untested: Vec<Mistake>,
}

/// A first board that exposes the usual mistakes. The same size and options give the same board.
///
/// Fails if a side is 0 or over 500, or if the rule is not one that [`Options`] allows.
pub fn suggest(width: usize, height: usize, options: &Options) -> Result<Suggestion, Error> {
    if ![width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
        return Err(Error::new(format!("a board's sides must be from 1 to {LONGEST_SIDE}, not {width}x{height}")));
    }
    let (right, area) = (Program::right(options)?, width * height);
    let soup = program::drawn(height, width, |row, column| splitmix64(1, (row * width + column) as u64) & 1 == 1);
    let mut best = Trial::of(soup, &right);
    for attempt in 0..(EFFORT / area).min(2000) as u64 {
        if best.shortfall == [0; 3] {
            break;
        }
        // Changing up to three cells at once gets out of most dead ends.
        let mut seed = best.frames[0].cells.clone();
        for change in 0..=attempt % 3 {
            let index = (splitmix64(2, 3 * attempt + change) % area as u64) as usize;
            let (row, column) = (index / width, index % width);
            seed.set(row, column, (!seed[(row, column)].is_alive()).into());
        }
        let trial = Trial::of(seed, &right);
        if trial.shortfall <= best.shortfall {
            best = trial;
        }
    }
    let untested = diagnosis::untested(&best.frames, &right);
    Ok(Suggestion { board: best.frames[0].cells.clone(), ticks: TICKS, untested })
}

struct Trial {
    frames: Vec<Frame>,
    /// What it leaves untried, the gravest first: kinds of mistake, their forms, and counts of neighbours.
    shortfall: [usize; 3],
}

impl Trial {
    fn of(seed: Grid, right: &Program) -> Self {
        let mut frames = vec![Frame { cells: seed, tick: 0, line: 0, heading: None }];
        for tick in 1..=TICKS {
            frames.push(Frame { cells: right.run(&frames[frames.len() - 1], 1), tick, ..frames[0] });
        }
        // Some forms show only on the second tick. None should need a third, in case fewer ticks are printed.
        let hidden = mistakes::forms(right).iter().filter(|form| form.made_in(*right).prints(&frames[..3])).count();
        let unmet = diagnosis::counts_met(&frames[..2], right).iter().map(|met| 9 - met.count_ones() as usize).sum();
        Self { shortfall: [diagnosis::untested(&frames[..2], right).len(), hidden, unmet], frames }
    }
}
