//! Plaintext, a picture in `.` and `O` under comments that start with `!`, and dbLife, which adds counts to it.

use std::io::Write;

use num_traits::Zero;

use super::block;
use crate::Bounds;
use crate::format::canvas::Canvas;
use crate::format::reader::Reader;
use crate::format::rows::Rows;
use crate::format::writer::{self, Lost};
use crate::format::{Document, Error, Format, Warning, limits, text};

fn is_comment(line: &str) -> bool {
    line.trim_ascii_start().starts_with('!')
}

/// Keeps the text's `!` comments.
pub(super) fn read_comments(reader: &mut Reader) {
    for line in text::lines(reader.text).filter(|line| is_comment(line)) {
        reader.add_labelled_comment(&line.trim_ascii_start()[1..]);
    }
}

/// How far the first comment is indented, and so presumably the whole file.
pub(super) fn indentation(all: &str) -> usize {
    text::lines(all).find(|line| is_comment(line)).map_or(0, |line| line.len() - line.trim_ascii_start().len())
}

/// The blank lines between the first comment and the first row. Golly counts them as rows.
pub(super) fn blank_rows_above(all: &str, first: &str) -> usize {
    let above = text::lines(text::before(all, first)).skip_while(|line| !is_comment(line));
    above.filter(|line| line.trim_ascii().is_empty()).count()
}

/// Reads a text that has only comments as the empty pattern, and says whether it is one.
pub(super) fn read_empty(reader: &mut Reader) -> bool {
    let is_empty = text::lines(reader.text).all(|line| is_comment(line) || line.trim_ascii().is_empty());
    if is_empty {
        reader.document.format = Some(Format::Cells);
        read_comments(reader);
    }
    is_empty
}

/// Reads dbLife, whose rows have counts as in `12.3O`, and says whether the text is that.
pub(super) fn read_counted(reader: &mut Reader) -> Result<bool, Error> {
    // `h`, `j`, `k`, `l` and `@` are commands to the editor that dbLife files were made for.
    let is_row =
        |line: &str| line.bytes().all(|byte| b"0123456789.Oo* \thjkl@".contains(&byte)) && !text::is_prose(line);
    let has_digit = |line: &str| line.bytes().fold(false, |found, byte| found | byte.is_ascii_digit());
    let has_counts = |line: &str| has_digit(line) && is_row(line) && line.contains(['O', 'o', '*', '@']);
    let all = reader.text;
    let is_counted = text::lines(all).any(has_counts) || {
        let has_gaps = |line: &str| has_digit(line) && is_row(line) && line.trim_ascii().ends_with('.');
        text::lines(all).any(has_gaps) && text::lines(all).any(|line| is_row(line) && line.contains('O'))
    };
    let Some(block) = is_counted.then(|| block::find(all, is_row)).flatten() else { return Ok(false) };
    let mut canvas = Canvas::new(0, 0, 0);
    let (top, indentation) = (blank_rows_above(all, block.first) as u64, indentation(all));
    for (row, y) in block.rows(reader)?.into_iter().zip(top..) {
        let (mut x, mut count) = (0u64, 0u64);
        for byte in row.bytes().skip(indentation.min(row.len() - row.trim_ascii_start().len())) {
            if byte.is_ascii_digit() {
                count = count.saturating_mul(10).saturating_add((byte - b'0').into());
                continue;
            }
            let length = std::mem::take(&mut count).max(1);
            if length > limits::REACH - x {
                return Err(reader.error(row, limits::PAST_REACH));
            }
            if b"Oo*".contains(&byte) {
                canvas.add_run(x, y, length).map_err(|cause| reader.error(row, cause))?;
            }
            x += if b".Oo* ".contains(&byte) { length } else { 0 };
        }
        if count > 0 {
            return Err(reader.error(row, "the row is cut short after a count"));
        }
        canvas.check_memory(1)?;
    }
    reader.document.format = Some(Format::Cells);
    reader.document.pattern = canvas.finish();
    read_comments(reader);
    Ok(true)
}

pub fn write(document: &Document, out: &mut impl Write) -> Result<Vec<Warning>, Error> {
    let bounds = document.pattern.bounds().unwrap_or_else(|| Bounds::new(0, 0, 0, 0));
    let rows = Rows::of_all_cells(&document.pattern, &bounds)?;
    writer::write_notes(document, ["!Name: ", "!Author: ", "!"], out)?;
    rows.draw(b'.', b'O', out)?;
    let position = !(bounds.left.is_zero() && bounds.top.is_zero());
    Ok(Lost { notes: false, rule: true, grid: !document.topology.is_plane(), position }
        .warnings(document, Format::Cells))
}
