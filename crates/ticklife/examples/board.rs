//! A 5x5 seed and the ten generations after it. Run it with `cargo run --example board`.

use ticklife::{Board, BoardError};

#[rustfmt::skip]
const SEED: [[u8; 5]; 5] = [
    [0, 1, 0, 0, 1],
    [0, 0, 1, 1, 1],
    [0, 0, 0, 0, 0],
    [0, 0, 0, 0, 1],
    [1, 1, 0, 0, 0],
];

fn main() -> Result<(), BoardError> {
    let mut board = Board::new(5, &SEED)?;
    println!("{board}");
    for _ in 0..10 {
        board.tick();
        println!("\n{board}");
    }
    Ok(())
}
