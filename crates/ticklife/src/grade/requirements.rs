//! What the sheets require beside right boards. Each function tries one requirement from one start.

use super::session::Session;
use super::starts::rows_of;
use super::{Assignment, Failure, Question, Rows, Start};
use crate::check::region::{self, Region, Regions};
use crate::check::schedule::COUNT_ONCE;
use crate::check::second_sheet::{EQUALS_ADVICE, FORMAT_ADVICE, MAX_TICK_ADVICE, NEW_STATE_ADVICE};
use crate::check::{Cause, Mistake, model::Model};
use crate::message::quoted;
use crate::{Cell, GameOfLife};

type Outcome = Result<Option<Cause>, Failure>;

pub struct Requirement {
    pub test: fn(&mut Session, &Start) -> Outcome,
    pub starts: Vec<Start>,
    /// Whether a program whose boards are wrong would fail it for that reason alone.
    pub needs_right_boards: bool,
}

/// The requirements of an assignment, the gravest first.
pub fn of(assignment: Assignment) -> Vec<Requirement> {
    let requirement = |test, starts: &[(&str, u64)], needs_right_boards| {
        let starts = starts.iter().map(|&(picture, ticks)| Start::drawn(picture, ticks)).collect();
        Requirement { test, starts, needs_right_boards }
    };
    let glider = [("0100 0010 1110 0000", 3), ("01000 00100 11100 00000 00000", 12)];
    let small = [("001 111 010", 3), ("0110 1101 0100", 2), ("10 11 01", 1), ("0000 0000", 1)];
    let blinker = [3, 1, 2, 12].map(|room| ("000 111 000", room));
    match assignment {
        Assignment::Printing => vec![requirement(headings, &glider, false)],
        Assignment::Board => {
            let mut any_numbers =
                requirement(seed_numbers, &[("0000 0000 0000 0030", 0), ("2000 0000 0000 0000", 0)], true);
            any_numbers.starts.push(Start { rows: [vec![vec![0, -1, 0, 0]], vec![vec![0; 4]; 3]].concat(), ticks: 0 });
            vec![requirement(counter, &glider, false), any_numbers, requirement(separate_games, &glider[..1], false)]
        }
        Assignment::GameOfLife => vec![
            requirement(new_state, &small[..1], false),
            requirement(counter, &small, false),
            requirement(max_tick, &small, false),
            requirement(own_copy, &small, false),
            requirement(format, &small, false),
            requirement(equals, &small, false),
            requirement(capacity, &blinker, true),
            requirement(history, &small, false),
            requirement(separate_games, &small[..1], false),
            requirement(helpers, &[("01010 11011 01101 11010 01011", 1), ("1101 1111 0111", 1)], true),
        ],
    }
}

fn fault(mistake: Mistake, description: impl Into<String>, advice: &str) -> Outcome {
    Ok(Some(Cause::new(mistake, description, advice)))
}

/// The first fault that `look` finds at the start or after a tick.
fn at_each_tick(session: &mut Session, start: &Start, look: impl FnMut(&mut Session, u64) -> Outcome) -> Outcome {
    Ok(session.follow(start, look)?.into_iter().flatten().next())
}

/// Makes a crash the fault that `describe` gives, for calls whose job is to cope with an awkward case.
fn or_crash<T>(result: Result<T, Failure>, describe: impl FnOnce() -> Cause) -> Result<Result<T, Cause>, Failure> {
    match result {
        Err(Failure::Crashed(message)) => Ok(Err(describe().with_picture(message))),
        other => other.map(Ok),
    }
}

fn inverse(rows: &Rows) -> Rows {
    rows.iter().map(|row| row.iter().map(|&cell| i32::from(cell == 0)).collect()).collect()
}

fn digits(rows: &Rows) -> String {
    Vec::from_iter(rows.iter().map(|row| String::from_iter(row.iter().map(i32::to_string)))).join("\n")
}

fn headings(session: &mut Session, start: &Start) -> Outcome {
    Ok(session.run(start)?.faults.pop())
}

fn seed_numbers(session: &mut Session, start: &Start) -> Outcome {
    if session.run(start)?.faults.is_empty() {
        return Ok(None);
    }
    let number = start.rows.iter().flatten().find(|&&number| number != 0).unwrap_or(&0);
    let advice = "In applySeed, make a cell alive wherever the seed's entry is not 0.";
    fault(Mistake::WrongStart, format!("An entry of {number} in the seed does not make its cell alive."), advice)
}

fn counter(session: &mut Session, start: &Start) -> Outcome {
    let (source, advice) = match session.assignment {
        Assignment::Board => ("generationCount is", format!("{COUNT_ONCE} The field must not be static.")),
        _ => ("getCurrentTick returns", COUNT_ONCE.into()),
    };
    at_each_tick(session, start, |session, tick| match session.number(Question::Counter)? {
        count if count == tick as i64 => Ok(None),
        count => fault(Mistake::WrongCounter, format!("At tick {tick}, {source} {count}."), &advice),
    })
}

fn max_tick(session: &mut Session, start: &Start) -> Outcome {
    let room = start.ticks as i64 + 2;
    at_each_tick(session, start, |session, tick| match session.number(Question::MaxTick)? {
        most if most == room - 1 => Ok(None),
        most => {
            let description =
                format!("With n = {room}, getMaxTick returns {most} at tick {tick}, instead of {}.", room - 1);
            fault(Mistake::WrongCounter, description, MAX_TICK_ADVICE)
        }
    })
}

fn new_state(session: &mut Session, start: &Start) -> Outcome {
    session.tell(Question::New(&start.rows, 2))?;
    for (state, count) in (0..=8).flat_map(|count| [(1, count), (0, count)]) {
        let right = u8::from(GameOfLife::new_state(Cell::from(state == 1), count.into()));
        let given = session.number(Question::NewState(state, count))?;
        if given != i64::from(right) {
            let description = format!("newState({state}, {count}) returns {given} instead of {right}.");
            return fault(Mistake::WrongRule, description, NEW_STATE_ADVICE);
        }
    }
    Ok(None)
}

fn own_copy(session: &mut Session, start: &Start) -> Outcome {
    let deep = "Make a new array for the board and a new array for each row, and copy the cells into them.";
    session.tell(Question::New(&start.rows, 2))?;
    match session.rows(Question::CloneAndChange(&start.rows))? {
        Some(clone) if clone == start.rows => {}
        Some(clone) if clone.iter().zip(inverse(&start.rows)).any(|(own, changed)| *own == changed) => {
            return fault(Mistake::SharedBoard, "Changing a board also changes what cloneOneBoard made of it.", deep);
        }
        _ => {
            return fault(
                Mistake::WrongStart,
                "What cloneOneBoard returns differs from the board that it is given.",
                deep,
            );
        }
    }
    let before = session.current_board(0)?;
    session.tell(Question::ChangeSeed)?;
    if session.current_board(0)? != before {
        let description = "Changing the array that was given to the constructor also changes the game.";
        return fault(
            Mistake::SharedBoard,
            description,
            "Store cloneOneBoard of the starting board, and not the board itself.",
        );
    }
    Ok(None)
}

fn separate_games(session: &mut Session, start: &Start) -> Outcome {
    let state = |session: &mut Session| Ok((session.number(Question::Counter)?, session.current_board(1)?));
    session.tell(Question::New(&start.rows, 3))?;
    session.tell(Question::Step)?;
    let before = state(session)?;
    session.tell(Question::NewOther(&inverse(&start.rows), 3))?;
    if state(session)? != before {
        let advice =
            "Keep the cells and the count of ticks in instance variables, which are those without the word static.";
        return fault(Mistake::SharedBoard, "Constructing a second game changes the first.", advice);
    }
    Ok(None)
}

fn format(session: &mut Session, start: &Start) -> Outcome {
    at_each_tick(session, start, |session, tick| {
        let rows = digits(&session.current_board(tick)?.unwrap_or_default());
        let (given, right) = (session.text()?, Vec::from_iter(rows.lines().map(|row| format!("   {row}"))).join("\n"));
        let description = format!("At tick {tick}, toString does not show the current board as the sheet requires.");
        let picture = format!("It gives        {}\nIt should give  {}", quoted(&given), quoted(&right));
        Ok((given != right).then(|| Cause::new(Mistake::WrongFormat, description, FORMAT_ADVICE).with_picture(picture)))
    })
}

fn equals(session: &mut Session, start: &Start) -> Outcome {
    at_each_tick(session, start, |session, tick| {
        let Some(board) = session.current_board(tick)?.filter(|board| board.len() > 1) else { return Ok(None) };
        for (other, what) in boards_like(&board) {
            let describe = |does: &str| {
                Cause::new(Mistake::WrongEquals, format!("At tick {tick}, equals {does} {what}."), EQUALS_ADVICE)
            };
            match or_crash(session.number(Question::Equals(&other)), || describe("crashes on"))? {
                Ok(answer) if (answer == 1) == (other == board) => {}
                Ok(answer) => {
                    let picture = format!("The current board:\n{}\nThe other:\n{}", digits(&board), digits(&other));
                    return Ok(Some(
                        describe(if answer == 1 { "is true of" } else { "is false of" }).with_picture(picture),
                    ));
                }
                Err(cause) => return Ok(Some(cause)),
            }
        }
        Ok(None)
    })
}

/// The board itself, and those that differ from it least, each with what a message calls it.
fn boards_like(board: &Rows) -> Vec<(Rows, String)> {
    let with_rows = |change: &dyn Fn(&[i32]) -> Vec<i32>| board.iter().map(|row| change(row)).collect();
    let mut boards: Vec<(Rows, String)> = vec![(board.clone(), "a copy of the current board".into())];
    for (row, column) in (0..board.len()).flat_map(|row| (0..board[row].len()).map(move |column| (row, column))) {
        let mut other = board.clone();
        other[row][column] = i32::from(other[row][column] == 0);
        boards.push((other, format!("a board that differs in row {row}, column {column}")));
    }
    boards.extend([
        ([&board[..], &[vec![0; board[0].len()]]].concat(), "a board with one more row".into()),
        (with_rows(&|row| [row, &[0]].concat()), "a board with one more column".into()),
        (board[..board.len() - 1].to_vec(), "a board with one row fewer".into()),
        (with_rows(&|row| row[..row.len().saturating_sub(1)].to_vec()), "a board with one column fewer".into()),
    ]);
    boards.retain(|(rows, _)| Assignment::GameOfLife.allows((rows.len(), rows[0].len())));
    boards
}

/// The start changes at every tick, and its `ticks` are the boards that there is room for.
fn capacity(session: &mut Session, start: &Start) -> Outcome {
    let advice = "Allocate room for exactly n boards, and evolve only if currentTick + 1 is less than that length.";
    let room = start.ticks;
    let describe = |does: String| Cause::new(Mistake::WrongCapacity, format!("With n = {room}, {does}."), advice);
    let mut before = None;
    for calls in 0..=room + 1 {
        let question = if calls == 0 { Question::New(&start.rows, room) } else { Question::Step };
        let result = session.tell(question).and_then(|()| Ok((session.text()?, session.number(Question::Counter)?)));
        let call = if calls == 0 { "the constructor".into() } else { format!("call {calls} of evolveOnce") };
        let now = match or_crash(result, || describe(format!("{call} leads to a crash")))? {
            Ok(now) => Some(now),
            Err(cause) => return Ok(Some(cause)),
        };
        match (calls < room, now == before) {
            (true, true) => {
                return Ok(Some(describe(format!("{call} does nothing, though there is room for a board"))));
            }
            (false, false) => return Ok(Some(describe(format!("{call} changes the game, though the array is full")))),
            _ => before = now,
        }
    }
    Ok(None)
}

fn history(session: &mut Session, start: &Start) -> Outcome {
    let boards = session.follow(start, Session::current_board)?;
    let stored = (0..=start.ticks).map(|tick| session.rows(Question::Stored(tick))).collect::<Result<Vec<_>, _>>()?;
    let advice = "In evolveOnce, create a new board, put it in the array at the next tick, and write only to that.";
    match (0..boards.len()).find(|&tick| stored[tick] != boards[tick]) {
        // A game that keeps its boards in something other than a 3D array cannot be looked into.
        Some(tick) if stored.iter().any(Option::is_some) => {
            let description =
                format!("After {} ticks, the array no longer holds the board of tick {tick}.", start.ticks);
            fault(Mistake::SharedBoard, description, advice)
        }
        _ => Ok(None),
    }
}

/// Each helper must write its own cells and no others.
fn helpers(session: &mut Session, start: &Start) -> Outcome {
    let (board, middle) = (start.grid(), Regions::from_iter([Region::Middle]));
    let next = rows_of(&Model::uniform(session.right).history(&board, 1)[1]);
    let advice = "Each of the three methods must write the new states of its own cells into newBoard, and no others.";
    session.tell(Question::New(&start.rows, 3))?;
    for (method, own) in
        [("evolveCorners", Regions::CORNERS), ("evolveEdges", Regions::EDGES), ("evolveMiddle", middle)]
    {
        let describe = |mistake, does: &str, regions: Regions| {
            let cause = Cause::new(mistake, format!("{method} {does} {}.", regions.phrase()), advice);
            Cause { region: mistake.is_regional().then(|| regions.narrowest()), ..cause }
        };
        let omits = || describe(Mistake::CellsNotUpdated, "does not write the new states of the cells", own);
        // A method may rely on the new board being empty, or on its being a copy, and write only what changes.
        let mut is_complete = false;
        for new_board in [vec![vec![0; board.width()]; board.height()], start.rows.clone()] {
            let written = match or_crash(session.rows(Question::Evolve(method, &start.rows, &new_board)), omits)? {
                Ok(written) => written.unwrap_or_default(),
                Err(cause) => return Ok(Some(cause)),
            };
            let differing = |other: &Rows| {
                let differs = |&(row, column): &(usize, usize)| {
                    written.get(row).and_then(|cells| cells.get(column)) != Some(&other[row][column])
                };
                Regions::from_iter(region::places(&board).filter(differs).map(|place| Region::of(place, &board)))
            };
            let foreign = differing(&new_board).without(own);
            if !foreign.is_empty() {
                return Ok(Some(describe(Mistake::WritesOtherCells, "also writes cells", foreign)));
            }
            is_complete |= own.without(differing(&next)) == own;
        }
        if !is_complete {
            return Ok(Some(omits()));
        }
    }
    Ok(None)
}
