//! The second sheet's test, `TestPhase1`. Run it with `cargo run --example history`.

use ticklife::{BoardError, Cell, GameOfLife, Grid};

/// The starting board, and the boards that should follow it.
#[rustfmt::skip]
const BOARDS: [[[u8; 3]; 3]; 4] = [
    [[0, 0, 1],
     [1, 1, 1],
     [0, 1, 0]],

    [[0, 0, 1],
     [1, 0, 1],
     [1, 1, 1]],

    [[0, 1, 0],
     [1, 0, 1],
     [1, 0, 1]],

    [[0, 1, 0],
     [1, 0, 1],
     [0, 0, 0]],
];

/// What is printed if the game does not equal that tick's board.
const COMPLAINTS: [&str; 4] = [
    "Either starting board not initialized properly or method equals doesn't work",
    "Either starting board not evolved properly or method equals doesn't work",
    "Either time tick 1 board not evolved properly or method equals doesn't work",
    "Either time tick 2 board not evolved properly or method equals doesn't work",
];

fn main() -> Result<(), BoardError> {
    println!("Phase 1 Testing:");
    println!(" Testing the newState method:");
    for neighbours in 1..=4 {
        for state in [Cell::Alive, Cell::Dead] {
            let new_state = GameOfLife::new_state(state, neighbours);
            println!(" A {} cell with {neighbours} live neighbours will be {}", word(state), word(new_state));
        }
    }

    println!(" Now trying multiple evolutions of the whole board:");
    let mut game = GameOfLife::new(&Grid::from_rows(&BOARDS[0])?, 10)?;
    println!(" Maximum time tick allowed: {}", game.max_tick());
    for (tick, board) in BOARDS.iter().enumerate() {
        if tick > 0 {
            game.evolve_once();
        }
        println!(" At time tick {tick}:");
        println!("Current time tick = {}", game.current_tick());
        println!("{game}");
        if !game.equals(&Grid::from_rows(board)?) {
            println!("{}", COMPLAINTS[tick]);
        }
    }
    println!("Current time tick at very end: {}", game.current_tick());
    Ok(())
}

fn word(cell: Cell) -> &'static str {
    if cell.is_alive() { "live" } else { "dead" }
}
