//! Applying the rules to a whole grid at once.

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
