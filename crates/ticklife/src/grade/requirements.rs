//! What a program is required to do. Each function tries one requirement from one start.

use super::program::spelt;
use super::session::{Flaw, Outcome, Session, mistaken};
use super::{Assignment, Failure, Question, Rows, Start};
use crate::check::model::Model;
use crate::check::region::{self, Region, Regions};
use crate::check::schedule::COUNT_ONCE;
use crate::check::second_sheet::{EQUALS_ADVICE, FORMAT_ADVICE, MAX_TICK_ADVICE, NEW_STATE_ADVICE};
use crate::check::{Cause, Fault, Mistake, Options};
use crate::message::quoted;
use crate::{Cell, GameOfLife};

pub type Test = fn(&mut Session, &Start) -> Outcome;

pub struct Requirement {
    pub test: Test,
    pub starts: Vec<Start>,
    /// Whether a program whose boards are wrong would fail it for that reason alone.
    pub needs_right_boards: bool,
}

/// What an assignment requires beside [`right_boards`], the gravest first.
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

/// Makes a crash the given cause, for calls whose job is to cope with an awkward case.
fn blame_crash<T>(outcome: Outcome<T>, cause: Cause) -> Outcome<T> {
    match outcome {
        Err(Flaw::NoAnswer(Failure::Crashed(message))) => Err(cause.with_picture(message).into()),
        other => other,
    }
}

fn inverse(rows: &Rows) -> Rows {
    rows.iter().map(|row| row.iter().map(|&cell| i32::from(cell == 0)).collect()).collect()
}

pub fn right_boards(session: &mut Session, start: &Start) -> Outcome {
    let run = session.run(start)?;
    let spoils_boards = |fault: &Cause| [Mistake::WrongStart, Mistake::SkippedTick].contains(&fault.mistake);
    if let Some(cause) = run.faults.into_iter().find(spoils_boards) {
        return Err(cause.into());
    } else if Model::uniform(session.right).prints(&run.frames) {
        return Ok(());
    }
    match Fault::find(&run.frames, &Options::default()) {
        Ok(fault) => fault.map_or(Ok(()), |fault| Err(Flaw::Cells(fault.into()))),
        Err(error) => Err(Flaw::NoAnswer(Failure::Unreadable(error.to_string()))),
    }
}

fn headings(session: &mut Session, start: &Start) -> Outcome {
    session.run(start)?.faults.pop().map_or(Ok(()), |cause| Err(cause.into()))
}

fn seed_numbers(session: &mut Session, start: &Start) -> Outcome {
    if session.run(start)?.faults.is_empty() {
        return Ok(());
    }
    let number = start.rows.iter().flatten().find(|&&number| number != 0).unwrap_or(&0);
    let advice = "In applySeed, make a cell alive wherever the seed's entry is not 0.";
    mistaken(Mistake::WrongStart, format!("An entry of {number} in the seed does not make its cell alive."), advice)
}

fn counter(session: &mut Session, start: &Start) -> Outcome {
    let (source, advice) = match session.assignment {
        Assignment::Board => ("generationCount is", format!("{COUNT_ONCE} The field must not be static.")),
        _ => ("getCurrentTick returns", COUNT_ONCE.into()),
    };
    let counts = session.follow(start, |session, _| session.number(Question::Counter))?;
    let Some((tick, count)) = (0..).zip(counts).find(|(tick, count)| tick != count) else { return Ok(()) };
    mistaken(Mistake::WrongCounter, format!("At tick {tick}, {source} {count}."), &advice)
}

fn max_tick(session: &mut Session, start: &Start) -> Outcome {
    let room = start.ticks as i64 + 2;
    let answers = session.follow(start, |session, _| session.number(Question::MaxTick))?;
    let Some((tick, most)) = answers.into_iter().enumerate().find(|&(_, most)| most != room - 1) else { return Ok(()) };
    let description = format!("With n = {room}, getMaxTick returns {most} at tick {tick}, instead of {}.", room - 1);
    mistaken(Mistake::WrongCounter, description, MAX_TICK_ADVICE)
}

fn new_state(session: &mut Session, start: &Start) -> Outcome {
    session.ask(Question::New(&start.rows, 2))?;
    for (state, count) in (0..=8).flat_map(|count| [(1, count), (0, count)]) {
        let right = u8::from(GameOfLife::new_state(Cell::from(state == 1), count.into()));
        let given = session.number(Question::NewState(state, count))?;
        if given != i64::from(right) {
            let description = format!("newState({state}, {count}) returns {given} instead of {right}.");
            return mistaken(Mistake::WrongRule, description, NEW_STATE_ADVICE);
        }
    }
    Ok(())
}

fn own_copy(session: &mut Session, start: &Start) -> Outcome {
    let advice = "Make a new array for the board and a new array for each row, and copy the cells into them.";
    session.ask(Question::New(&start.rows, 2))?;
    let clone = session.rows(Question::CloneAndChange(&start.rows))?.unwrap_or_default();
    if clone.iter().zip(inverse(&start.rows)).any(|(own, changed)| *own == changed) {
        return mistaken(Mistake::SharedBoard, "Changing a board also changes what cloneOneBoard made of it.", advice);
    } else if clone != start.rows {
        let description = "What cloneOneBoard returns differs from the board that it is given.";
        return mistaken(Mistake::WrongStart, description, advice);
    }
    let before = session.current_board(0)?;
    session.ask(Question::ChangeSeed)?;
    if session.current_board(0)? == before {
        return Ok(());
    }
    let description = "Changing the array that was given to the constructor also changes the game.";
    mistaken(Mistake::SharedBoard, description, "Store cloneOneBoard of the starting board, and not the board itself.")
}

fn separate_games(session: &mut Session, start: &Start) -> Outcome {
    let state = |session: &mut Session| Outcome::Ok((session.number(Question::Counter)?, session.current_board(1)?));
    session.ask(Question::New(&start.rows, 3))?;
    session.ask(Question::Step)?;
    let before = state(session)?;
    session.ask(Question::NewOther(&inverse(&start.rows), 3))?;
    if state(session)? == before {
        return Ok(());
    }
    let advice =
        "Keep the cells and the count of ticks in instance variables, which are those without the word static.";
    mistaken(Mistake::SharedBoard, "Constructing a second game changes the first.", advice)
}

fn format(session: &mut Session, start: &Start) -> Outcome {
    let texts = session.follow(start, |session, tick| {
        let rows = spelt(&session.current_board(tick)?.unwrap_or_default(), "");
        Ok((session.text()?, Vec::from_iter(rows.lines().map(|row| format!("   {row}"))).join("\n")))
    })?;
    let Some(tick) = texts.iter().position(|(given, right)| given != right) else { return Ok(()) };
    let description = format!("At tick {tick}, toString does not show the current board as the sheet requires.");
    let picture = format!("It gives        {}\nIt should give  {}", quoted(&texts[tick].0), quoted(&texts[tick].1));
    Err(Cause::new(Mistake::WrongFormat, description, FORMAT_ADVICE).with_picture(picture).into())
}

fn equals(session: &mut Session, start: &Start) -> Outcome {
    let compare = |session: &mut Session, tick| {
        let Some(board) = session.current_board(tick)?.filter(|board| board.len() > 1) else { return Ok(()) };
        for (other, what) in boards_like(&board) {
            let cause = |does| {
                Cause::new(Mistake::WrongEquals, format!("At tick {tick}, equals {does} {what}."), EQUALS_ADVICE)
            };
            let is_true = blame_crash(session.number(Question::Equals(&other)), cause("crashes on"))? == 1;
            if is_true != (other == board) {
                let picture = format!("The current board:\n{}\nThe other:\n{}", spelt(&board, ""), spelt(&other, ""));
                return Err(cause(if is_true { "is true of" } else { "is false of" }).with_picture(picture).into());
            }
        }
        Ok(())
    };
    session.follow(start, compare).map(drop)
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
    let (room, mut before) = (start.ticks, None);
    for calls in 0..=room + 1 {
        let call = if calls == 0 { "the constructor".into() } else { format!("call {calls} of evolveOnce") };
        let cause = |does| Cause::new(Mistake::WrongCapacity, format!("With n = {room}, {call} {does}."), advice);
        let question = if calls == 0 { Question::New(&start.rows, room) } else { Question::Step };
        let state = session.ask(question).and_then(|_| Ok((session.text()?, session.number(Question::Counter)?)));
        let now = Some(blame_crash(state, cause("leads to a crash"))?);
        match (calls < room, now == before) {
            (true, true) => return Err(cause("does nothing, though there is room for a board").into()),
            (false, false) => return Err(cause("changes the game, though the array is full").into()),
            _ => before = now,
        }
    }
    Ok(())
}

fn history(session: &mut Session, start: &Start) -> Outcome {
    let boards = session.follow(start, Session::current_board)?;
    let stored = (0..=start.ticks).map(|tick| session.rows(Question::Stored(tick))).collect::<Outcome<Vec<_>>>()?;
    // A game that keeps its boards in something other than a 3D array cannot be looked into.
    let has_array = stored.iter().any(Option::is_some);
    let Some(tick) = (0..boards.len()).find(|&tick| has_array && stored[tick] != boards[tick]) else { return Ok(()) };
    let description = format!("After {} ticks, the array no longer holds the board of tick {tick}.", start.ticks);
    let advice = "In evolveOnce, create a new board, put it in the array at the next tick, and write only to that.";
    mistaken(Mistake::SharedBoard, description, advice)
}

/// Each helper must write its own cells and no others.
fn helpers(session: &mut Session, start: &Start) -> Outcome {
    let (board, middle) = (start.grid(), Regions::from_iter([Region::Middle]));
    let next = Start::new(&Model::uniform(session.right).history(&board, 1)[1].cells, 0).rows;
    let advice = "Each of the three methods must write the new states of its own cells into newBoard, and no others.";
    session.ask(Question::New(&start.rows, 3))?;
    for (method, own) in
        [("evolveCorners", Regions::CORNERS), ("evolveEdges", Regions::EDGES), ("evolveMiddle", middle)]
    {
        let cause = |mistake, does, regions: Regions| {
            Cause::new(mistake, format!("{method} {does} {}.", regions.phrase()), advice).within(regions)
        };
        let omits = cause(Mistake::CellsNotUpdated, "does not write the new states of the cells", own);
        // A method may rely on the new board being empty, or on its being a copy, and write only what changes.
        let mut is_complete = false;
        for new_board in [vec![vec![0; board.width()]; board.height()], start.rows.clone()] {
            let written = session.rows(Question::Evolve(method, &start.rows, &new_board));
            let written = blame_crash(written, omits.clone())?.unwrap_or_default();
            let differing = |other: &Rows| {
                let differs = |&(row, column): &(usize, usize)| {
                    written.get(row).and_then(|cells| cells.get(column)) != Some(&other[row][column])
                };
                Regions::from_iter(region::places(&board).filter(differs).map(|place| Region::of(place, &board)))
            };
            let foreign = differing(&new_board).without(own);
            if !foreign.is_empty() {
                return Err(cause(Mistake::WritesOtherCells, "also writes cells", foreign).into());
            }
            is_complete |= own.without(differing(&next)) == own;
        }
        if !is_complete {
            return Err(omits.into());
        }
    }
    Ok(())
}
