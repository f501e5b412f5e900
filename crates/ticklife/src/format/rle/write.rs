//! Writing RLE.

use std::io::{self, Write};

use num_traits::Zero;

use crate::Bounds;
use crate::bitmap::set_bits;
use crate::format::rows::Rows;
use crate::format::{Document, Error, writer};
use crate::pattern::Word;

const LINE: usize = 70;

pub fn write(document: &Document, out: &mut impl Write) -> Result<(), Error> {
    let mut bounds = document.pattern.bounds().unwrap_or_else(|| Bounds::new(0, 0, -1, -1));
    if document.rule.starts_on_even_cell() {
        bounds.left.set_bit(0, false);
        bounds.top.set_bit(0, false);
    }
    let rows = Rows::of_live_cells(&document.pattern, &bounds)?;
    write!(out, "#CXRLE Pos={},{}", bounds.left, bounds.top)?;
    if !document.generation.is_zero() {
        write!(out, " Gen={}", document.generation)?;
    }
    writeln!(out)?;
    writer::write_notes(document, ["#N ", "#O ", "#C "], out)?;
    writeln!(
        out,
        "x = {}, y = {}, rule = {}",
        rows.width,
        rows.height,
        document.rule.to_string_with_grid(&document.topology)
    )?;

    let mut body = Body { out, line: [0; LINE + 24], length: 0 };
    if document.rule.states() > 2 || document.pattern.highest_state() > 1 {
        body.put_states(document.pattern.translate(-&bounds.left, -&bounds.top).cells().map_err(Error::caused_by)?)?;
    } else {
        let mut last_row = 0;
        rows.for_each(|y, words| {
            body.put(y - std::mem::replace(&mut last_row, y), b'$')?;
            body.put_row(words)
        })?;
    }
    body.put(1, b'!')?;
    Ok(body.end_line(body.length)?)
}

struct Body<'a, W> {
    out: &'a mut W,
    /// The line so far, with room for the run that overfills it.
    line: [u8; LINE + 24],
    length: usize,
}

impl<W: Write> Body<'_, W> {
    fn put_row(&mut self, words: &[Word]) -> io::Result<()> {
        // The run that is still open: where it starts, and its state.
        let (mut start, mut state) = (0, 0);
        for (index, &(left, bits)) in words.iter().enumerate() {
            for x in set_bits(bits ^ (bits << 1 | state)).map(|bit| left + bit as i64) {
                self.put((x - start) as u64, b"bo"[state as usize])?;
                (start, state) = (x, state ^ 1);
            }
            if state == 1 && words.get(index + 1).is_none_or(|&(next, _)| next != left + 64) {
                self.put((left + 64 - start) as u64, b'o')?;
                (start, state) = (left + 64, 0);
            }
        }
        Ok(())
    }

    /// Cells in reading order, with a letter for each state.
    fn put_states(&mut self, cells: impl Iterator<Item = (i64, i64, u8)>) -> io::Result<()> {
        let (mut cells, mut column, mut row) = (cells.peekable(), 0, 0);
        while let Some((x, y, state)) = cells.next() {
            let length = (1..).find(|length| cells.next_if_eq(&(x + length, y, state)).is_none()).unwrap_or(1);
            self.put((y - row) as u64, b'$')?;
            self.put((if y == row { x - column } else { x }) as u64, b'.')?;
            let (start, prefix, letter) = (self.length, (state - 1) / 24, b'A' + (state - 1) % 24);
            self.append(length as u64, if prefix == 0 { letter } else { b'o' + prefix });
            self.line[self.length] = letter;
            self.length += usize::from(prefix > 0);
            self.break_at(start)?;
            (column, row) = (x + length, y);
        }
        Ok(())
    }

    #[inline(always)]
    fn put(&mut self, count: u64, letter: u8) -> io::Result<()> {
        let start = self.length;
        self.append(count, letter);
        self.break_at(start)
    }

    /// Moves the last run, which is at `start`, to a new line if this one is too long.
    #[inline(always)]
    fn break_at(&mut self, start: usize) -> io::Result<()> {
        if self.length > LINE { self.end_line(start) } else { Ok(()) }
    }

    #[inline(always)]
    fn append(&mut self, count: u64, letter: u8) {
        let start = self.length;
        if count < 10 {
            // Without a branch on the count: the letter overwrites a 1, and a run of 0 is not kept.
            let digits = usize::from(count > 1);
            self.line[start] = b'0' + count as u8;
            self.line[start + digits] = letter;
            self.length += digits + usize::from(count > 0);
        } else {
            let digits = count.ilog10() as usize + 1;
            self.line[start..start + digits].iter_mut().rfold(count, |rest, digit| {
                *digit = b'0' + (rest % 10) as u8;
                rest / 10
            });
            self.line[start + digits] = letter;
            self.length += digits + 1;
        }
    }

    /// Writes the line up to `end`, and starts the next with what is left.
    fn end_line(&mut self, end: usize) -> io::Result<()> {
        self.out.write_all(&self.line[..end])?;
        self.line.copy_within(end..self.length, 0);
        self.length -= end;
        self.out.write_all(b"\n")
    }
}
