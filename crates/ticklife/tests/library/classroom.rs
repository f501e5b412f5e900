//! `Cell`, `Grid`, `Board` and `GameOfLife`.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ticklife::{Board, BoardError, Cell, GameOfLife, Grid, Pattern};

type Rows = Vec<Vec<u8>>;

fn rows(picture: &str) -> Rows {
    picture.split(' ').map(|row| row.bytes().map(|digit| digit - b'0').collect()).collect()
}

fn grid(picture: &str) -> Grid {
    Grid::from_rows(&rows(picture)).unwrap()
}

/// How many of the cells around this one are on the board, and how many are alive.
fn neighbours(board: &Rows, row: usize, column: usize) -> (usize, usize) {
    let near = |at: usize, side: usize| at.saturating_sub(1)..side.min(at + 2);
    let square: Vec<_> =
        board[near(row, board.len())].iter().flat_map(|cells| &cells[near(column, cells.len())]).collect();
    (square.len() - 1, square.iter().filter(|&&&cell| cell == 1).count() - usize::from(board[row][column]))
}

fn naive_step(board: &Rows) -> Rows {
    let lives =
        |row: usize, column: usize| matches!((board[row][column], neighbours(board, row, column).1), (_, 3) | (1, 2));
    (0..board.len()).map(|row| (0..board[0].len()).map(|column| lives(row, column).into()).collect()).collect()
}

fn side() -> impl Strategy<Value = usize> {
    prop::sample::select(vec![1, 2, 3, 4, 7, 31, 63, 64, 65, 131])
}

fn soup(height: usize, width: usize) -> impl Strategy<Value = Rows> {
    prop::collection::vec(prop::collection::vec(0..=1u8, width), height)
}

#[test]
fn a_cell_is_dead_until_it_is_set_alive() {
    let mut cell = Cell::default();
    assert_eq!((cell.is_alive(), u8::from(cell), cell.to_string()), (false, 0, "0".into()));
    cell.set_alive(true);
    assert_eq!((cell.is_alive(), u8::from(cell), cell.to_string()), (true, 1, "1".into()));
    cell.set_alive(false);
    assert_eq!(cell, Cell::Dead);
}

#[test]
fn a_grid_is_indexed_by_row_and_then_by_column() {
    let grid = grid("001 000");
    assert_eq!((grid.height(), grid.width(), grid.population()), (2, 3, 1));
    assert_eq!(
        (grid[(0, 2)], grid.get(1, 2), grid.get(2, 0), grid.get(0, 3)),
        (Cell::Alive, Some(Cell::Dead), None, None)
    );
    assert_eq!(Pattern::from(&grid), Pattern::from_cells([(2, 0)]));
}

#[test]
#[should_panic(expected = "row 0, column 3 is outside a grid 2 high and 3 wide")]
fn a_cell_out_of_bounds_cannot_be_set() {
    grid("001 000").set(0, 3, Cell::Alive);
}

#[test]
fn anything_but_zero_is_alive() {
    assert_eq!(Board::new(2, &[[3, 0], [-1, 256]]).unwrap().grid(), &grid("10 11"));
    assert_eq!(Grid::from_rows(&[vec![0, usize::MAX]]).unwrap(), grid("01"));
}

#[test]
fn errors_say_what_is_wrong() {
    let message = |result: Result<Board, BoardError>| result.unwrap_err().to_string();
    assert_eq!(Board::new(0, &Rows::new()), Err(BoardError::Empty));
    assert_eq!(Board::new(2, &[[0u8; 0]; 2]), Err(BoardError::Empty));
    assert_eq!(
        message(Board::new(3, &rows("010 010 01"))),
        "the rows differ in length: row 0 has length 3, but row 2 has length 2"
    );
    assert_eq!(message(Board::new(3, &rows("010 010"))), "the seed is 2 high and 3 wide, but the board is 3 by 3");
    assert!(matches!(Board::new(usize::MAX, &[[1]]), Err(BoardError::WrongSize { .. })));
    assert!(matches!(Grid::new(1 << 30, 1 << 30), Err(BoardError::TooLarge { .. })));
    assert_eq!(GameOfLife::new(&grid("1"), 0), Err(BoardError::NoRoom));
}

#[test]
fn everything_beyond_the_edge_is_dead() {
    let board = Board::new(2, &rows("11 11")).unwrap();
    assert_eq!((board.dimension(), board.cell_status(1, 1)), (2, 1));
    for (row, column) in [(-1, 0), (0, -1), (2, 0), (0, 2), (isize::MIN, isize::MAX)] {
        assert_eq!(board.cell_status(row, column), 0);
    }
    let places = [(0, 0), (-1, 0), (2, 2), (isize::MAX, isize::MIN)];
    assert_eq!(places.map(|(row, column)| board.alive_neighbours(row, column)), [3, 2, 1, 0]);
    let other = grid("011 000");
    assert_eq!((other.cell_status(0, 2), other.cell_status(0, 3), other.alive_neighbours(1, 2)), (1, 0, 2));
}

#[test]
fn a_new_seed_replaces_every_cell_and_a_bad_one_changes_nothing() {
    let mut board = Board::new(3, &rows("110 110 000")).unwrap();
    board.tick();
    board.apply_seed(&rows("000 111 000")).unwrap();
    assert!(board.apply_seed(&rows("11 11")).is_err());
    assert_eq!(board.to_string(), "Generation 1\n000\n111\n000");
    board.tick();
    assert_eq!(board.to_string(), "Generation 2\n010\n010\n010");
}

#[test]
fn a_cloned_board_goes_its_own_way() {
    let mut board = Board::new(3, &rows("000 111 000")).unwrap();
    board.tick();
    let mut copy = board.clone();
    (0..3).for_each(|_| board.tick());
    assert_eq!(copy.to_string(), "Generation 1\n010\n010\n010");
    (0..3).for_each(|_| copy.tick());
    assert_eq!(copy, board);
}

#[test]
fn the_rules_for_one_cell() {
    let living = |state| Vec::from_iter((0..=8).filter(|&count| GameOfLife::new_state(state, count).is_alive()));
    assert_eq!((living(Cell::Dead), living(Cell::Alive)), (vec![3], vec![2, 3]));
}

#[test]
fn a_game_keeps_its_own_copy_of_the_start() {
    let mut start = grid("01 10");
    let (game, copy) = (GameOfLife::new(&start, usize::MAX).unwrap(), GameOfLife::clone_one_board(&start));
    start.set(0, 0, Cell::Alive);
    assert_eq!((game.to_string().as_str(), copy), ("   01\n   10", grid("01 10")));
}

#[test]
fn a_game_stops_at_its_last_tick() {
    let mut game = GameOfLife::new(&grid("001 111 010"), 3).unwrap();
    assert_eq!((game.current_tick(), game.max_tick(), game.board_at(1)), (0, 2, None));
    (0..5).for_each(|_| game.evolve_once());
    assert_eq!((game.current_tick(), game.board_at(3)), (2, None));
    assert_eq!(game, grid("010 101 101"));
}

#[test]
fn a_game_equals_only_a_board_of_its_size_and_cells() {
    let game = GameOfLife::new(&grid("10 00"), 1).unwrap();
    assert!(game.equals(&grid("10 00")));
    for other in ["10 01", "100 000", "10 00 00", "10"] {
        assert!(!game.equals(&grid(other)) && game != grid(other), "{other}");
    }
}

#[test]
#[should_panic(expected = "the two boards differ in size")]
fn the_next_board_must_be_the_right_size() {
    GameOfLife::new(&grid("10 00"), 2).unwrap().evolve_middle(&grid("10 00"), &mut grid("000 000"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_board_follows_the_rules(mut expected in side().prop_flat_map(|side| soup(side, side))) {
        let mut board = Board::new(expected.len(), &expected).unwrap();
        for generation in 0..4 {
            prop_assert_eq!((board.generation(), &board.grid().to_rows()), (generation, &expected));
            let (row, column) = (expected.len() / 2, expected.len() - 1);
            prop_assert_eq!(board.alive_neighbours(row as isize, column as isize), neighbours(&expected, row, column).1);
            board.tick();
            expected = naive_step(&expected);
        }
    }

    #[test]
    fn a_game_remembers_every_board(mut expected in (side(), side()).prop_flat_map(|(h, w)| soup(h, w))) {
        let mut game = GameOfLife::new(&Grid::from_rows(&expected).unwrap(), 4).unwrap();
        (0..3).for_each(|_| game.evolve_once());
        for tick in 0..4 {
            prop_assert_eq!(&game.board_at(tick).unwrap().to_rows(), &expected);
            expected = naive_step(&expected);
        }
    }

    #[test]
    fn each_part_writes_only_its_own_cells(start in (side(), side()).prop_flat_map(|(h, w)| soup(h, w))) {
        // The game's own board is another, so a part that ignored its first parameter would fail.
        let (game, current) = (GameOfLife::new(&grid("1"), 2).unwrap(), Grid::from_rows(&start).unwrap());
        let right = naive_step(&start);
        let wrong: Rows = right.iter().map(|row| row.iter().map(|cell| 1 - cell).collect()).collect();
        let on_border = |at: usize, side: usize| usize::from(at == 0 || at == side - 1);
        let parts = [GameOfLife::evolve_middle, GameOfLife::evolve_edges, GameOfLife::evolve_corners];
        for (borders, part) in parts.into_iter().enumerate() {
            let mut next = Grid::from_rows(&wrong).unwrap();
            part(&game, &current, &mut next);
            for (row, cells) in next.to_rows().iter().enumerate() {
                for (column, &cell) in cells.iter().enumerate() {
                    let its_own = on_border(row, start.len()) + on_border(column, cells.len()) == borders;
                    prop_assert_eq!(cell == right[row][column], its_own);
                    if its_own && start.len() > 1 && cells.len() > 1 {
                        prop_assert_eq!(neighbours(&start, row, column).0, [8, 5, 3][borders]);
                    }
                }
            }
        }
    }
}
