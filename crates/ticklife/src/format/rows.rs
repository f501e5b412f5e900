//! Walking a pattern row by row, for the formats that spell out its cells.

use std::io::{self, Write};

use num_traits::ToPrimitive;

use super::{Error, limits};
use crate::pattern::{Leaf, LiveRows, Word};
use crate::{Bounds, Pattern};

/// A pattern's rows, counted from the top left corner of a rectangle that holds it.
pub struct Rows {
    rows: LiveRows,
    pub width: u64,
    pub height: u64,
}

/// Refuses to spell out more cells than the limit, or than the pattern takes bits of memory if that is more.
fn check_cells(cells: Option<u64>, pattern: &Pattern, what: &str) -> Result<(), Error> {
    if cells.is_some_and(|cells| cells <= limits::WRITTEN_CELLS.max(8 * pattern.bytes() as u64)) {
        return Ok(());
    }
    Err(Error::new(format!("this would spell out more than 1,000,000,000 {what}; write it as macrocell instead")))
}

impl Rows {
    /// The rows of `frame`, for a format that lists the live cells.
    pub fn of_live_cells(pattern: &Pattern, frame: &Bounds) -> Result<Self, Error> {
        let rows = Self::new(pattern, frame)?;
        check_cells(pattern.population().to_u64(), pattern, "live cells")?;
        rows.check_memory(pattern)
    }

    /// The rows of `frame`, for a format that draws dead cells too.
    pub fn of_all_cells(pattern: &Pattern, frame: &Bounds) -> Result<Self, Error> {
        check_cells((frame.width() * frame.height()).to_u64(), pattern, "cells, live and dead")?;
        Self::new(pattern, frame)?.check_memory(pattern)
    }

    fn new(pattern: &Pattern, frame: &Bounds) -> Result<Self, Error> {
        let sides = [frame.width(), frame.height()].map(|side| side.to_u64().filter(|&side| side <= limits::REACH));
        let [Some(width), Some(height)] = sides else {
            return Err(Error::new("the pattern is more than 2^62 cells across; write it as macrocell instead"));
        };
        let rows = pattern.translate(-&frame.left, -&frame.top).live_rows().map_err(Error::caused_by)?;
        Ok(Self { rows, width, height })
    }

    /// Refuses a pattern whose rows might not fit in memory: one of a bitmap, or sixteen of a tree.
    fn check_memory(self, pattern: &Pattern) -> Result<Self, Error> {
        let for_a_leaf = |layer: Pattern| if layer.bitmap().is_some() { 4 } else { 64 };
        let bytes = |leaves: u64| u128::from(leaves) * pattern.layers().map(for_a_leaf).sum::<u128>();
        if limits::check_memory(bytes(self.width / Leaf::SIDE as u64)).is_err() {
            limits::check_memory(bytes(pattern.leaf_count()))?;
        }
        Ok(self)
    }

    /// Calls `visit` with the number and the words of each row that has live cells. A word may start left of column 0.
    pub fn for_each(mut self, mut visit: impl FnMut(u64, &[Word]) -> io::Result<()>) -> io::Result<()> {
        self.rows.try_for_each(|row| visit(row.y as u64, &row.words))
    }

    /// Draws the whole rectangle, a line for each row.
    pub fn draw(self, dead: u8, alive: u8, out: &mut impl Write) -> io::Result<()> {
        let (width, height) = (self.width, self.height);
        let eights: [[u8; 8]; 256] =
            std::array::from_fn(|bits| std::array::from_fn(|bit| if bits >> bit & 1 == 1 { alive } else { dead }));
        let blank = [dead; 4096];
        let mut draw_row = |words: &[Word]| {
            let mut x = 0;
            for &(left, bits) in words.iter().chain(&[(width as i64, 0)]) {
                while x < left {
                    let length = (left - x).min(blank.len() as i64);
                    out.write_all(&blank[..length as usize])?;
                    x += length;
                }
                let cells = bits.to_le_bytes().map(|byte| eights[usize::from(byte)]);
                let end = (left + 64).min(width as i64);
                out.write_all(&cells.as_flattened()[(x - left) as usize..(end - left) as usize])?;
                x = end;
            }
            out.write_all(b"\n")
        };
        let mut next = 0;
        self.for_each(|y, words| {
            (next..y).try_for_each(|_| draw_row(&[]))?;
            next = y + 1;
            draw_row(words)
        })?;
        (next..height).try_for_each(|_| draw_row(&[]))
    }
}
