//! Matrices of numbers, which are boards with dead edges. Each entry is a state of the rule.

use std::io::Write;

use super::reader::Reader;
use super::rows::Rows;
use super::writer::Lost;
use super::{Document, Error, Format, Warning, canvas, limits, text};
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
    document.topology = Topology::board(side(width), side(height)).map_err(Error::caused_by)?;
    document.frame = document.topology.bounds();
    document.pattern = cells.translate(-(width as i64 / 2), -(height as i64 / 2));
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
