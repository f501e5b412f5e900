//! Matrices of numbers, which are boards with dead edges.

use std::io::Write;

use super::output::Lost;
use super::reader::Reader;
use super::rows::Rows;
use super::{Document, Error, Format, text};
use crate::bitmap::Bitmap;
use crate::{Bounds, Pattern, Topology};

pub fn read(reader: &mut Reader) -> Result<(), Error> {
    let mut rows: Vec<Vec<bool>> = Vec::new();
    for line in text::lines(reader.text).map(str::trim).filter(|line| !line.is_empty()) {
        let row: Option<Vec<bool>> = if line.bytes().all(|byte| byte.is_ascii_digit()) {
            Some(line.bytes().map(|byte| byte != b'0').collect())
        } else {
            line.split([' ', ',']).map(|entry| entry.parse::<f64>().ok().map(|value| value != 0.0)).collect()
        };
        let row = row.ok_or_else(|| reader.error(line, "not a pattern"))?;
        if rows.first().is_some_and(|first| first.len() != row.len()) {
            return Err(reader.error(line, "the rows differ in length"));
        }
        rows.push(row);
    }
    let mut bitmap = Bitmap::new(rows[0].len(), rows.len());
    for (y, row) in rows.iter().enumerate() {
        row.iter().enumerate().for_each(|(x, &alive)| bitmap.set(x, y, alive));
    }
    place(reader, bitmap)
}

/// Makes the document a board with these cells.
fn place(reader: &mut Reader, cells: Bitmap) -> Result<(), Error> {
    let side = |length: usize| u32::try_from(length).unwrap_or(u32::MAX);
    let document = &mut reader.document;
    document.format = Some(Format::Matrix);
    document.topology = Topology::board(side(cells.width()), side(cells.height())).map_err(Error::caused_by)?;
    let (left, top) = (-(cells.width() as i64 / 2), -(cells.height() as i64 / 2));
    document.frame = document.topology.bounds();
    document.pattern = Pattern::from_bitmap(cells, left, top);
    Ok(())
}

pub fn write(document: &Document, out: &mut impl Write) -> Result<Vec<String>, Error> {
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
