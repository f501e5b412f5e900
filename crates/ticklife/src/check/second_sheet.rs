//! What the second sheet's own test, `TestPhase1`, prints beside its boards.

use super::behaviour::Behaviour;
use super::model::{Frame, Model};
use super::schedule::{self, COUNT_ONCE};
use super::{Cause, Mistake};
use crate::message::quoted;
use crate::{Cell, GameOfLife, Grid};

pub const MAX_TICK_ADVICE: &str = "With room for n boards, the ticks run from 0 to n - 1, so return n - 1.";
pub const NEW_STATE_ADVICE: &str = "Return 1 for a cell with exactly 3 live neighbours and for a live cell with 2, and 0 \
    for every other.";
pub const EQUALS_ADVICE: &str = "Return false unless the numbers of rows and of columns both agree. Then compare every \
    cell with the board at the current tick.";
pub const FORMAT_ADVICE: &str = "Start each row with 3 blanks, write each cell as 0 or 1 with nothing between cells, and \
    put a newline between rows but none after the last.";

/// The mistakes that the lines of that test give away, if the text is its output.
pub fn faults(text: &str, frames: &[Frame], right: &Behaviour) -> Vec<Cause> {
    let lines = || text.lines().map(str::trim);
    if !lines().any(|line| line == "Phase 1 Testing:") {
        return Vec::new();
    }
    let number = |words: &str| lines().find_map(|line| line.strip_prefix(words)?.trim().parse::<i64>().ok());
    let mut faults = Vec::new();
    if let Some(line) = lines().find(|line| misstates_new_state(line)) {
        faults.push(Cause::new(Mistake::WrongRule, format!("The test printed {}.", quoted(line)), NEW_STATE_ADVICE));
    }
    // Any other number more likely means that the test was changed to ask for another n.
    if let Some(most @ (..=0 | 8 | 10)) = number("Maximum time tick allowed:") {
        let description = format!("With room for 10 boards, getMaxTick returns {most} instead of 9.");
        faults.push(Cause::new(Mistake::WrongCounter, description, MAX_TICK_ADVICE));
    }
    let last = frames.len() as i64 - 1;
    if let Some(tick) = number("Current time tick at very end:").filter(|&tick| tick != last) {
        let description = format!("After {last} ticks, getCurrentTick returns {tick}.");
        faults.push(Cause::new(Mistake::WrongCounter, description, COUNT_ONCE));
    }
    if lines().any(|line| line.ends_with("method equals doesn't work")) {
        let start = Grid::from_rows(&[[0, 0, 1], [1, 1, 1], [0, 1, 0]]).expect("the rows are alike");
        let first = &frames[0].cells;
        if *first != start && (first.height(), first.width()) == (3, 3) {
            faults.push(schedule::wrong_start(&start, first));
        } else if Model::uniform(*right).prints(frames) {
            let description = "The boards are right, but the test says that equals returned false for one of them.";
            faults.push(Cause::new(Mistake::WrongEquals, description, EQUALS_ADVICE));
        }
    }
    // A copy of the output may have lost all its leading blanks, as the sheet's own has.
    let is_row = |line: &&str| {
        line.strip_prefix("   ").is_some_and(|row| row.len() == 3 && row.bytes().all(|cell| b"01".contains(&cell)))
    };
    let has_blanks = text.lines().any(|line| line.starts_with(" At time tick"));
    if let Some(frame) = frames.iter().find(|frame| has_blanks && frame.line > 0 && frame.cells.width() == 3) {
        let rows = text.lines().skip(frame.line - 1).filter(|line| !line.trim().is_empty());
        if let Some(row) = rows.take(frame.cells.height()).find(|row| !is_row(row)) {
            let description = format!("A row is printed as {}.", quoted(row));
            faults.push(Cause::new(Mistake::WrongFormat, description, FORMAT_ADVICE));
        }
    }
    faults
}

/// Whether a line such as `A live cell with 2 live neighbours will be dead` is untrue.
fn misstates_new_state(line: &str) -> bool {
    let words = Vec::from_iter(line.split(' '));
    let ["A", state, "cell", "with", count, "live", "neighbours", "will", "be", next] = words[..] else { return false };
    let cell = |word: &str| Cell::from(word == "live");
    count.parse().is_ok_and(|count| GameOfLife::new_state(cell(state), count) != cell(next))
}
