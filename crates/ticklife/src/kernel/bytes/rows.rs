//! The cells that a kernel of bytes is given to step.

use std::ops::Range;

use crate::rule::Phase;

/// The spare bytes that [`StateRows`] need after the last row.
pub(crate) const SLACK: usize = 64;

/// One generation of a rectangle of cells, which has as many known cells around it as the rule reaches.
///
/// Up to 31 cells after the end of each row may be written too. If `stride` is at most 32, so may those before it.
pub(crate) struct StateRows<'a> {
    pub from: &'a [u8],
    pub to: &'a mut [u8],
    pub stride: usize,
    pub columns: Range<usize>,
    pub rows: Range<usize>,
    /// The columns and the rows that are not beyond a dead edge. The cells beyond are 0.
    pub on_grid: [Range<usize>; 2],
    /// That of the first byte.
    pub phase: Phase,
    /// Whether `to` holds the generation before `from`.
    pub has_past: bool,
}

impl StateRows<'_> {
    /// The same cells, for a first pass over them.
    pub fn borrowed(&mut self) -> StateRows<'_> {
        StateRows {
            to: self.to,
            columns: self.columns.clone(),
            rows: self.rows.clone(),
            on_grid: self.on_grid.clone(),
            ..*self
        }
    }
}
