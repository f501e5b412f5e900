//! Matrices of numbers, which are boards with dead edges. Each entry is a state of the rule.

use std::io::Write;

use super::reader::Reader;
use super::rows::Rows;
use super::{Document, Error, Format, canvas, capacity, limits, text};
use crate::bitmap::Bitmap;
use crate::{Bounds, Pattern, Topology};

const SEPARATORS: [char; 4] = [' ', '\t', ',', ';'];

/// Whether a byte is a digit or a separator.
pub fn is_in_row(byte: u8) -> bool {
    byte.is_ascii_digit() || SEPARATORS.contains(&byte.into())
}

pub fn read(reader: &mut Reader, body: &str) -> Result<(), Error> {
    limits::check_memory(16 * text::lines(body).count() as u128)?;
    read_rows(reader, &Vec::from_iter(text::lines(body.trim_matches(['\r', '\n']))))
}

/// Reads rows of equal length, with the same separator between all their entries or with none.
pub fn read_rows(reader: &mut Reader, rows: &[&str]) -> Result<(), Error> {
    if let Some(cells) = zeros_and_ones(rows) {
        return place(reader, cells.width(), cells.height(), Pattern::from_bitmap(cells, 0, 0));
    }
    let first = rows.first().copied().unwrap_or_default();
    let separator = text::split_while(first.trim_start_matches(char::is_numeric), |c| SEPARATORS.contains(&c)).0;
    // Two commas or tabs together have an empty field between them.
    let separator = if separator.trim_matches(' ').len() > 1 { &separator[..1] } else { separator };
    let state = |entry: &str| {
        let number = entry.parse().ok().filter(|_| entry == "0" || !entry.starts_with(['0', '+']));
        number.and_then(|number| reader.state(number).ok())
    };
    limits::check_memory(rows.iter().map(|row| 32 + 3 * row.len() as u128).sum())?;
    let mut states = Vec::<Vec<u8>>::new();
    for row in rows {
        // Splitting at nothing gives an empty piece at each end.
        let entries = row.split(separator).filter(|entry| !separator.is_empty() || !entry.is_empty());
        let fits = |own: &Vec<u8>| !own.is_empty() && own.len() == states.first().unwrap_or(own).len();
        let own = entries.map(state).collect::<Option<Vec<u8>>>().filter(fits);
        states.push(own.ok_or_else(|| reader.error(row, "this is not a row of the matrix"))?);
    }
    place_states(reader, &states)
}

/// The fast path, for rows of equal length that have only 0 and 1, with nothing, one byte or two between them.
fn zeros_and_ones(rows: &[&str]) -> Option<Bitmap> {
    match rows.first()?.as_bytes() {
        [_] | [_, b'0' | b'1', ..] => spaced(rows, []),
        [_, gap @ (b' ' | b'\t' | b',' | b';'), b'0' | b'1', ..] => spaced(rows, [*gap]),
        [_, b',', b' ', ..] => spaced(rows, *b", "),
        _ => None,
    }
}

fn spaced<const GAP: usize>(rows: &[&str], gap: [u8; GAP]) -> Option<Bitmap> {
    let length = rows[0].len();
    if !(length + GAP).is_multiple_of(GAP + 1) || rows.iter().any(|row| row.len() != length) {
        return None;
    }
    // What 64 dead cells look like. A live one differs only in the lowest bit of its digit.
    let dead = Vec::from_iter(std::iter::once(b'0').chain(gap).cycle().take(64 * (GAP + 1)));
    let fixed = Vec::from_iter(dead.iter().map(|&byte| if byte == b'0' { !1 } else { !0 }));
    let mut cells = Bitmap::new((length + GAP) / (GAP + 1), rows.len());
    for (y, row) in rows.iter().enumerate() {
        for (word, text) in cells.row_mut(y).iter_mut().zip(row.as_bytes().chunks(dead.len())) {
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

/// Takes rows that are all as long as the first.
pub fn place_states(reader: &mut Reader, rows: &[Vec<u8>]) -> Result<(), Error> {
    let width = rows.first().map_or(0, Vec::len);
    place(reader, width, rows.len(), Pattern::from_array(width, &rows.concat()))
}

/// Makes the document a board of this size, with the cells that start at (0, 0).
fn place(reader: &mut Reader, width: usize, height: usize, cells: Pattern) -> Result<(), Error> {
    if let Some(new_width) = reader.width_of_flat_list(width * height).filter(|_| width == 1 || height == 1)
        && new_width != width
    {
        let states = cells.to_array(&Bounds::new(0, 0, width - 1, height - 1)).map_err(Error::caused_by)?;
        let cells = Pattern::from_array(new_width, &states);
        return place(reader, new_width, states.len() / new_width, cells);
    }
    let side = |length: usize| u32::try_from(length).unwrap_or(u32::MAX);
    let document = &mut reader.document;
    document.format = Some(Format::Matrix);
    // A comment may have named a grid of this size, with its edges.
    if (document.topology.width(), document.topology.height()) != (Some(side(width)), Some(side(height))) {
        document.topology = Topology::board(side(width), side(height)).map_err(Error::caused_by)?;
    }
    document.frame = document.topology.bounds();
    document.pattern = cells.translate(-(width as i64 / 2), -(height as i64 / 2));
    Ok(())
}

/// Writes the true state of every cell, which under B0 may be the opposite of the stored one.
pub fn write(document: &Document, out: &mut impl Write) -> Result<(), Error> {
    let frame = capacity::frame_of(document);
    let rows = Rows::of_all_cells(&document.pattern, &frame)?;
    let Document { rule, pattern, .. } = document;
    if rule.states() == 2 {
        let background = rule.background(&document.generation);
        return Ok(rows.draw(b'0' + background, b'1' - background, out)?);
    }
    // A lone number of several digits would be read as a row of cells.
    let (between, end) = match rule.states() {
        ..=10 => ("", "\n"),
        _ => (" ", if rows.width == 1 { ".0\n" } else { "\n" }),
    };
    let texts = Vec::from_iter((0..=u8::MAX).map(|state| state.to_string()));
    let mut cells = pattern.translate(-&frame.left, -&frame.top).cells().map_err(Error::caused_by)?.peekable();
    for (y, x) in (0..rows.height as i64).flat_map(|y| (0..rows.width as i64).map(move |x| (y, x))) {
        let state = cells.next_if(|cell| (cell.0, cell.1) == (x, y)).map_or(0, |cell| cell.2);
        out.write_all(texts[usize::from(state)].as_bytes())?;
        out.write_all(if x + 1 == rows.width as i64 { end } else { between }.as_bytes())?;
    }
    Ok(())
}
