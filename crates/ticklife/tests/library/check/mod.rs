//! Checking a learner's program: the programs here share no code with the library's model of them.

mod fate;
mod grading;
mod mistakes;
mod reading;

use ticklife::Pattern;
use ticklife::check::{self, Options, Report};

type Rows = Vec<Vec<u8>>;

fn soup(width: usize, height: usize, seed: u64) -> Rows {
    let soup = Pattern::random(width as u32, height as u32, 0.45, seed).unwrap();
    (0..height as i64).map(|y| (0..width as i64).map(|x| soup.get(x, y)).collect()).collect()
}

fn size(board: &Rows) -> (i32, i32) {
    (board.len() as i32, board[0].len() as i32)
}

fn at(board: &Rows, y: i32, x: i32) -> u8 {
    board.get(y as usize).and_then(|row| row.get(x as usize)).copied().unwrap_or(0)
}

/// The sum of `cell` over the eight places around one.
fn around(y: i32, x: i32, cell: impl Fn(i32, i32) -> u8) -> u8 {
    (0..9).filter(|&place| place != 4).map(|place| cell(y + place / 3 - 1, x + place % 3 - 1)).sum()
}

fn neighbours(board: &Rows, y: i32, x: i32) -> u8 {
    around(y, x, |y, x| at(board, y, x))
}

fn conway(state: u8, count: u8) -> u8 {
    u8::from(count == 3 || (state == 1 && count == 2))
}

fn each(board: &Rows, cell: impl Fn(i32, i32) -> u8) -> Rows {
    let (height, width) = size(board);
    (0..height).map(|y| (0..width).map(|x| cell(y, x)).collect()).collect()
}

fn life(board: &Rows) -> Rows {
    each(board, |y, x| conway(at(board, y, x), neighbours(board, y, x)))
}

fn in_place(board: &Rows) -> Rows {
    let mut board = board.clone();
    for y in 0..board.len() {
        for x in 0..board[0].len() {
            board[y][x] = conway(board[y][x], neighbours(&board, y as i32, x as i32));
        }
    }
    board
}

/// A seed and the four boards after it.
fn run(seed: Rows, mut step: impl FnMut(&Rows) -> Rows) -> Vec<Rows> {
    std::iter::successors(Some(seed), |board| Some(step(board))).take(5).collect()
}

fn draw(board: &Rows, marks: [&str; 2], gap: &str) -> String {
    board.iter().map(|row| Vec::from_iter(row.iter().map(|&cell| marks[cell as usize])).join(gap) + "\n").collect()
}

fn print(boards: &[Rows]) -> String {
    boards.iter().map(|board| draw(board, ["0", "1"], "") + "\n").collect()
}

#[track_caller]
fn report(text: &str) -> Report {
    check::trace(text.as_bytes(), &Options::default()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}
