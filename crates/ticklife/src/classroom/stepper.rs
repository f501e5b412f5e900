//! Applying the rules to a large grid, with the engine that the rest of ticklife uses.

use super::Grid;
use crate::{Bounds, EngineKind, Pattern, Rule, Settings, Topology, Universe};

/// The generations that follow a grid, computed by the dense engine, hundreds of cells to an instruction.
///
/// A grid and the engine pack their cells alike, so nothing is copied on the way in or out.
#[derive(Debug, Clone)]
pub(super) struct Stepper {
    universe: Universe,
    /// Where the grid lies in the universe, whose coordinates count from the centre.
    place: Bounds,
    width: usize,
    height: usize,
}

impl Stepper {
    pub fn new(start: &Grid) -> Self {
        let (width, height) = (start.width(), start.height());
        let board = Topology::board(width as u32, height as u32).expect("a grid's sides suit a board");
        let place = board.bounds().expect("a board is bounded");
        let cells = Pattern::from(start).translate(place.left.clone(), place.top.clone());
        let mut universe = Universe::new(cells, Rule::default(), board).expect("the board is the grid's size");
        universe.set_settings(Settings { engine: EngineKind::Dense, memory: Some(usize::MAX), threads: None });
        Self { universe, place, width, height }
    }

    /// The next generation.
    pub fn step(&mut self) -> Grid {
        self.universe.advance(1).expect("there is no limit to reach");
        Grid { bits: self.universe.snapshot().to_bitmap(&self.place.left, &self.place.top, self.width, self.height) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::{Board, GameOfLife};

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 100, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn the_engine_and_the_sheets_loops_give_the_same_boards(
            rows in (1..=20usize).prop_flat_map(|side| prop::collection::vec(prop::collection::vec(0..=1u8, side), side))
        ) {
            let mut board = Board::new(rows.len(), &rows).unwrap();
            let (mut game, mut stepper) = (GameOfLife::new(board.grid(), 5).unwrap(), Stepper::new(board.grid()));
            prop_assert!(!board.grid().is_large());
            for _ in 0..4 {
                board.tick();
                game.evolve_once();
                let on_engine = stepper.step();
                prop_assert_eq!((board.grid(), game.current_board()), (&on_engine, &on_engine));
            }
        }
    }
}
