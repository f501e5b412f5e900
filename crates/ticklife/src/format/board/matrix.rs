//! Matrices of numbers, which are boards with dead edges.

use std::io::Write;

use super::table;
use crate::bitmap::Bitmap;
use crate::format::reader::Reader;
use crate::format::rows::Rows;
use crate::format::writer::Lost;
use crate::format::{Document, Error, Format, Warning, WarningKind, canvas};
use crate::{Bounds, Pattern, Topology};

/// Reads rows, among which blank lines are passed over.
pub(super) fn read(reader: &mut Reader, lines: &[&str]) -> Result<(), Error> {
    let is_blank = |line: &&str| line.trim_matches([' ', '\r']).is_empty();
    let parts = Vec::from_iter(lines.split(is_blank).filter(|part| !part.is_empty()));
    if let [first, second, ..] = parts[..]
        && first.len() > 1
        && parts.iter().all(|part| part.len() == first.len())
    {
        return Err(
            reader.error(second[0], "a second board seems to start here, after a blank line; give one at a time")
        );
    }
    let rows = match lines {
        [line] => rows_in_line(line),
        _ => parts.concat(),
    };
    let cells = match evenly_spaced(&rows) {
        Some(cells) => cells,
        None => table::read(reader, &rows)?,
    };
    if let Some(row) = rows.iter().find(|row| reader.has_states() && row.contains(|c| ('2'..='9').contains(&c))) {
        reader.warn(
            WarningKind::Guess,
            row,
            "every entry of a matrix but 0 is read as state 1; RLE can hold other states",
        );
    }
    place(reader, cells)
}

/// Whether a line is a row, or a whole matrix with slashes or semicolons between its rows.
pub fn is_row(line: &str) -> bool {
    table::is_row(line)
        || (line.contains('/') && line.trim().split('/').all(|row| is_binary(row.trim())))
        || (line.contains(';') && line.split_terminator(';').all(|row| row.trim().contains(' ') && table::is_row(row)))
}

fn is_binary(word: &str) -> bool {
    word.len() > 1 && word.bytes().all(|byte| b"01".contains(&byte))
}

/// The rows of a matrix that is all on one line, such as `001/111/010`, `001 111 010` or `0 1; 1 0`.
pub fn rows_in_line(line: &str) -> Vec<&str> {
    let words = || line.split([' ', ',', ';', '/', '\t']).filter(|word| !word.is_empty());
    let parts = || line.split(';').map(str::trim).filter(|part| !part.is_empty());
    if words().all(is_binary) && (line.contains('/') || words().any(|word| word.starts_with('0'))) {
        words().collect()
    } else if parts().all(|part| part.contains(' ') || part.matches(',').count() > 1) {
        parts().collect()
    } else {
        vec![line]
    }
}

/// The fast path, for rows of equal length that have only 0 and 1, with nothing, one byte or two between them.
fn evenly_spaced(rows: &[&str]) -> Option<Bitmap> {
    let first = table::bare(rows.first()?).as_bytes();
    match first {
        [_] | [_, b'0' | b'1', ..] => spaced(rows, []),
        [_, gap @ (b' ' | b'\t' | b',' | b';'), b'0' | b'1', ..] => spaced(rows, [*gap]),
        [_, b',', b' ', ..] => spaced(rows, *b", "),
        _ => None,
    }
}

fn spaced<const GAP: usize>(rows: &[&str], gap: [u8; GAP]) -> Option<Bitmap> {
    let length = table::bare(rows[0]).len();
    if !(length + GAP).is_multiple_of(GAP + 1) || rows.iter().any(|row| table::bare(row).len() != length) {
        return None;
    }
    // What 64 dead cells look like. A live one differs only in the lowest bit of its digit.
    let dead = Vec::from_iter(std::iter::once(b'0').chain(gap).cycle().take(64 * (GAP + 1)));
    let fixed = Vec::from_iter(dead.iter().map(|&byte| if byte == b'0' { !1 } else { !0 }));
    let mut cells = Bitmap::new((length + GAP) / (GAP + 1), rows.len());
    for (y, row) in rows.iter().enumerate() {
        for (word, text) in cells.row_mut(y).iter_mut().zip(table::bare(row).as_bytes().chunks(dead.len())) {
            if text.iter().zip(&dead).zip(&fixed).fold(0, |odd, ((byte, dead), fixed)| odd | (byte ^ dead) & fixed) != 0
            {
                return None;
            }
            let mut digits = [b'0'; 64];
            digits.iter_mut().zip(text.chunks(GAP + 1)).for_each(|(digit, entry)| *digit = entry[0]);
            *word = canvas::pack(&digits, |digit| digit == b'1');
        }
    }
    Some(cells)
}

/// Makes the document a board with these cells.
pub(super) fn place(reader: &mut Reader, cells: Bitmap) -> Result<(), Error> {
    let side = |length: usize| u32::try_from(length).unwrap_or(u32::MAX);
    let document = &mut reader.document;
    document.format = Some(Format::Matrix);
    document.topology = Topology::board(side(cells.width()), side(cells.height())).map_err(Error::caused_by)?;
    let (left, top) = (-(cells.width() as i64 / 2), -(cells.height() as i64 / 2));
    document.frame = document.topology.bounds();
    document.pattern = Pattern::from_bitmap(cells, left, top);
    Ok(())
}

pub fn write(document: &Document, out: &mut impl Write) -> Result<Vec<Warning>, Error> {
    let live = document.pattern.bounds().unwrap_or_else(|| Bounds::new(0, 0, 0, 0));
    let frame = document.topology.spanning(&live).hull(&live);
    let rows = Rows::of_all_cells(&document.pattern, &frame)?;
    let board = u32::try_from(rows.width).ok().zip(u32::try_from(rows.height).ok());
    let board = board.and_then(|(width, height)| Topology::board(width, height).ok());
    rows.draw(b'0', b'1', out)?;
    let grid = !document.topology.is_plane() && board != Some(document.topology);
    let position = board.and_then(|board| board.bounds()) != Some(frame);
    Ok(Lost { notes: true, rule: true, grid, position }.warnings(document, Format::Matrix))
}
