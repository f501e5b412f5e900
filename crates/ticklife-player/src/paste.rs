//! A pattern that floats over the cells until it is placed.

use ticklife::{Bounds, Pattern, Rule};

use crate::command::Place;

#[derive(Clone)]
pub(crate) struct Paste {
    /// With its middle at (0, 0), as nearly as the rule allows.
    pub cells: Pattern,
    pub middle: Place,
}

impl Paste {
    /// `None` if there are no live cells.
    pub fn new(cells: &Pattern, rule: &Rule, middle: Place) -> Option<Self> {
        let Bounds { left, top, right, bottom } = cells.bounds()?;
        let (dx, dy) = rule.aligned_move(-((left + right) >> 1u8), -((top + bottom) >> 1u8));
        Some(Self { cells: cells.translate(dx, dy), middle })
    }

    /// The cells about the pointer, whatever edge they cross.
    pub fn held(&self, rule: &Rule) -> Pattern {
        let (dx, dy) = rule.aligned_move(self.middle.0.clone(), self.middle.1.clone());
        self.cells.translate(dx, dy)
    }
}
