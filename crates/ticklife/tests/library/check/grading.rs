//! Grading programs that print their boards. The sheets' Java classes are tried in the program's tests.

use ticklife::check::{Mistake, Region, Verdict};
use ticklife::grade::{self, Answer, Assignment, Failure, Grade, Program, Question, Start};

use super::*;

/// A program that is given its start and its ticks.
struct Printing<F>(F);

impl<F: FnMut(Rows, usize) -> Result<String, Failure>> Program for Printing<F> {
    fn ask(&mut self, question: Question) -> Result<Answer, Failure> {
        let Question::Print(Start { rows, ticks, .. }) = question else { panic!("it was asked {question:?}") };
        let rows = rows.iter().map(|row| row.iter().map(|&cell| cell as u8).collect()).collect();
        self.0(rows, *ticks as usize).map(|text| Answer::Text(text.into()))
    }
}

/// The grade of a program that takes these steps, and prints what `show` gives for a tick, the last tick and a board.
fn graded(step: impl Fn(&Rows) -> Rows, show: impl Fn(usize, usize, &Rows) -> String) -> Grade {
    let program = |start, ticks: usize| {
        let boards = std::iter::successors(Some(start), |board| Some(step(board)));
        Ok((0..=ticks).zip(boards).map(|(tick, board)| show(tick, ticks, &board)).collect())
    };
    grade::grade(&mut Printing(program), Assignment::Printing)
}

fn plainly(_: usize, _: usize, board: &Rows) -> String {
    draw(board, ["0", "1"], "") + "\n"
}

/// Life, but the right edge leaves out its upper left neighbour.
fn missing(board: &Rows) -> Rows {
    let (height, width) = size(board);
    let missed = |y, x| if x == width - 1 && y > 0 && y < height - 1 { at(board, y - 1, x - 1) } else { 0 };
    each(board, |y, x| conway(at(board, y, x), neighbours(board, y, x) - missed(y, x)))
}

/// Checks that a right program and a wrong one are both understood, even on boards that are tiny or empty.
#[track_caller]
fn grades(show: impl Fn(usize, usize, &Rows) -> String) {
    let sample = show(1, 1, &soup(4, 3, 1));
    let right = graded(life, &show);
    assert_eq!(right.verdict, Verdict::Correct, "{right}\n{sample}");
    let wrong = graded(missing, &show);
    assert_eq!(
        (wrong.mistakes(), wrong.region()),
        (vec![Mistake::MissedNeighbour], Some(Region::Right)),
        "{wrong}\n{sample}"
    );
    let start = wrong.start().unwrap();
    let rows: Rows = start.rows.iter().map(|row| row.iter().map(|&cell| cell as u8).collect()).collect();
    assert!(size(&rows) == (3, 3) && start.ticks == 1 && missing(&rows) != life(&rows), "{wrong}\n{sample}");
}

#[test]
fn any_two_characters_are_learnt() {
    for marks in [["0", "1"], [".", "#"], ["#", "."], ["-", "*"], [" ", "O"], ["D", "A"], ["⬜", "⬛"]] {
        for gap in ["", " ", ", ", "|"] {
            grades(|tick, _, board| format!("Generation {tick}\n{}", draw(board, marks, gap)));
        }
    }
    for marks in [["  ", "██"], ["..", "##"], ["[ ]", "[X]"], ["\x1b[31m■", "\x1b[32m■"], ["False ", "True "]] {
        grades(|_, _, board| draw(board, marks, "") + "\n");
    }
}

#[test]
fn any_layout_is_learnt() {
    let framed = |board: &Rows, marks, corner: &str, stroke: &str, side: &str| {
        let edge = format!("{corner}{}{corner}\n", stroke.repeat(board[0].len()));
        format!(
            "{edge}{}{edge}",
            String::from_iter(draw(board, marks, "").lines().map(|row| format!("{side}{row}{side}\n")))
        )
    };
    grades(|_, _, board| format!("{board:?}\n"));
    grades(|_, _, board| format!("{}{}\n", draw(board, ["-", "*"], ""), "-".repeat(board[0].len())));
    grades(|tick, last, board| {
        let echo = if tick == 0 { format!("{} {} {last}\n", board.len(), board[0].len()) } else { String::new() };
        format!("{echo}{}\n", draw(board, ["0", "1"], " "))
    });
    grades(|tick, _, board| format!("{tick}\n{}", draw(board, ["0", "1"], "")));
    grades(|_, _, board| draw(board, ["0", "1"], " "));
    grades(|_, _, board| framed(board, [" ", "*"], "+", "-", "|"));
    grades(|_, _, board| framed(board, [".", "O"], "#", "#", "#") + "\n");
    grades(|_, _, board| format!("{}-----\n", draw(board, [".", "*"], "")));
    grades(|_, _, board| format!("\x1b[2J\x1b[H{}", draw(board, [".", "#"], "")));
    grades(|_, _, board| draw(board, [".", "#"], "").replace('\n', "\n\n") + "\n");
    grades(|_, _, board| {
        String::from_iter(draw(board, [" ", "*"], " ").lines().map(|row| format!("   {row}\n"))) + "\n"
    });
    grades(|tick, _, board| {
        format!("Step {}\n{}Alive: {}\n", tick + 1, draw(board, ["0", "1"], ""), board.concat().iter().sum::<u8>())
    });
}

#[test]
fn a_program_need_not_print_every_board() {
    let only = |is_shown: fn(usize, usize) -> bool| {
        move |tick, last, board: &Rows| if is_shown(tick, last) { plainly(tick, last, board) } else { String::new() }
    };
    grades(only(|tick, _| tick > 0));
    grades(only(|tick, last| tick == last));
    grades(only(|tick, last| tick == 0 || tick == last));
    let one_short = graded(life, only(|tick, last| tick < last));
    assert_eq!(one_short.summary(), "The last board is the one for tick 2, but 3 ticks were asked for.");
}

#[test]
fn what_is_printed_is_judged_too() {
    let stuck = graded(life, |_, _, board| format!("Generation 0\n{}", plainly(0, 0, board)));
    assert_eq!(stuck.mistakes(), [Mistake::WrongCounter]);
    let short = graded(life, |_, _, board| plainly(0, 0, &board[1..].to_vec()));
    assert_eq!(short.mistakes(), [Mistake::WrongFormat]);
    assert_eq!(graded(life, |_, _, _| "Hello\n".into()).verdict, Verdict::Unreadable);
}

#[test]
fn a_fault_that_needs_a_shape_is_found_and_made_small() {
    let square = |board: &Rows| each(board, |y, x| if x < size(board).0 { at(&life(board), y, x) } else { 0 });
    let grade = graded(square, plainly);
    assert_eq!(grade.mistakes(), [Mistake::CellsNotUpdated]);
    assert_eq!((grade.start().unwrap().rows.len(), grade.start().unwrap().rows[0].len()), (3, 4));

    let tall = |start: Rows, ticks| match size(&start) {
        (height, width) if height > width => Err(Failure::Crashed("IndexError\x1b[2J".into())),
        _ => Ok(print(&Vec::from_iter(std::iter::successors(Some(start), |board| Some(life(board))).take(ticks + 1)))),
    };
    let grade = grade::grade(&mut Printing(tall), Assignment::Printing);
    assert_eq!((grade.verdict, &grade.start().unwrap().rows), (Verdict::Crashes, &vec![vec![0; 3]; 4]));
    assert!(grade.to_string().contains("IndexError\\u{1b}[2J") && !grade.summary().contains('\x1b'), "{grade}");
}
