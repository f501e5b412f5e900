//! The rules for one cell, then a 3x3 board over time. Run it with `cargo run --example history`.

use ticklife::{BoardError, Cell, GameOfLife, Grid};

#[rustfmt::skip]
const START: [[u8; 3]; 3] = [
    [0, 0, 1],
    [1, 1, 1],
    [0, 1, 0],
];

fn main() -> Result<(), BoardError> {
    for state in [Cell::Alive, Cell::Dead] {
        for live_neighbours in 1..=4 {
            let new_state = GameOfLife::new_state(state, live_neighbours);
            println!("new_state({state:?}, {live_neighbours}) is {new_state:?}");
        }
    }

    let mut game = GameOfLife::new(&Grid::from_rows(&START)?, 10)?;
    println!("\nMaximum time tick allowed: {}", game.max_tick());

    show(&game);
    for _ in 0..3 {
        game.evolve_once();
        show(&game);
    }

    println!("\nCurrent time tick at very end: {}", game.current_tick());
    Ok(())
}

fn show(game: &GameOfLife) {
    println!("\nTime tick {}:\n{game}", game.current_tick());
}
