//! Walking a pattern row by row, for the formats that spell out its cells.

use std::io::{self, Write};

use num_traits::ToPrimitive;

use super::{Error, limits};
use crate::pattern::{Leaf, Strips};
use crate::{Bounds, Pattern};

/// 64 cells of a row, the lowest bit leftmost, and the column of the first. That may be left of column 0.
pub type Word = (i64, u64);

/// A pattern's rows, counted from the top left corner of a rectangle that holds it.
pub struct Rows {
    strips: Strips,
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
        let strips = pattern.translate(-&frame.left, -&frame.top).strips().map_err(Error::caused_by)?;
        Ok(Self { strips, width, height })
    }

    /// Refuses a pattern of which sixteen rows might not fit in memory.
    fn check_memory(self, pattern: &Pattern) -> Result<Self, Error> {
        const BYTES_FOR_A_LEAF: u128 = 64;
        let bytes = |leaves: u64| u128::from(leaves) * BYTES_FOR_A_LEAF;
        if limits::check_memory(bytes(self.width / Leaf::SIDE as u64)).is_err() {
            limits::check_memory(bytes(pattern.leaf_count()))?;
        }
        Ok(self)
    }

    /// Calls `visit` with the number and the words of each row that has live cells. No word is 0, and none overlap.
    pub fn for_each(self, mut visit: impl FnMut(u64, &[Word]) -> io::Result<()>) -> io::Result<()> {
        let mut words = Vec::new();
        for strip in self.strips {
            for row in 0..Leaf::SIDE {
                words.clear();
                for &(left, leaf) in strip.leaves.iter().filter(|(_, leaf)| leaf.0[row] != 0) {
                    match words.last_mut() {
                        Some((start, bits)) if left - *start < 64 => *bits |= u64::from(leaf.0[row]) << (left - *start),
                        _ => words.push((left, leaf.0[row].into())),
                    }
                }
                if !words.is_empty() {
                    visit((strip.top + row as i64) as u64, &words)?;
                }
            }
        }
        Ok(())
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
