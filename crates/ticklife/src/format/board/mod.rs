//! Recovering the boards that show every cell, row by row: matrices of numbers, and pictures.
//!
//! Neither announces itself, so both are found by their shape: a program's nested brackets, or a block of lines.

pub mod block;
mod find;
pub mod literal;
mod panels;
pub mod picture;
pub mod symbols;
pub mod table;

use super::reader::Reader;
use super::{Error, Format, WarningKind, matrix};
pub use find::{Rows, find};

/// Reads a board that was found.
pub fn read<'a>(reader: &mut Reader<'a>, rows: &Rows<'a>) -> Result<(), Error> {
    match rows {
        Rows::Panels(span) => panels::read(reader, span),
        Rows::Drawn(rows) => picture::read(reader, rows),
        Rows::Numbers(rows) if reader.wanted == Some(Format::Cells) => picture::read(reader, rows),
        Rows::Numbers(rows) if reader.wanted == Some(Format::Life106) => table::read_coordinates(reader, rows),
        Rows::Numbers(rows) => {
            if let Some(at) = reader.text.find("matrix(c(").filter(|_| !reader.text.contains("byrow")) {
                let doubt = "the matrix was read as it looks, but without byrow=TRUE, R would fill it by columns";
                reader.warn(WarningKind::Guess, &reader.text[at..], doubt);
            }
            let rows = Vec::from_iter(rows.iter().copied().filter(|row| !row.trim_matches(' ').is_empty()));
            let rows = &if let [line] = rows[..] { table::rows_in_line(line) } else { rows };
            let rows = table::without_size(rows);
            table::check_pairs(reader, rows)?;
            let strict = matrix::read_rows(reader, &Vec::from_iter(rows.iter().map(|row| table::bare(row))));
            strict.or_else(|_| table::read(reader, rows).and_then(|states| matrix::place_states(reader, &states)))
        }
    }
}
