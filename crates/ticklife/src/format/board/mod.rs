//! The formats that show every cell, row by row: matrices of numbers, and pictures.
//!
//! Neither announces itself, so both are found by their shape: a program's nested brackets, or else a block of lines
//! with words around it.

mod block;
mod ink;
mod literal;
pub mod matrix;
mod picture;
pub mod plaintext;
mod table;

use super::reader::Reader;
use super::{Error, text};

/// Whether text has the comments of plaintext and dbLife at its top, perhaps under some words.
pub fn has_comments(all: &str) -> bool {
    let mut lines = text::lines(all).map(str::trim_ascii).filter(|line| !line.is_empty());
    lines.find(|line| line.starts_with(['!', '.']) || !text::is_prose(line)).is_some_and(|line| line.starts_with('!'))
}

/// Reads the matrix or picture in the text, and says whether there is one.
pub fn read(reader: &mut Reader) -> Result<bool, Error> {
    let all = reader.text;
    if let Some(rows) = literal::find(reader, |row| table::is_row(row) || picture::is_list(row))? {
        if rows.iter().any(|row| table::is_row(row)) {
            matrix::read(reader, &rows)?;
        } else {
            picture::read(reader, &rows)?;
        }
        return Ok(true);
    }
    if has_comments(all) && plaintext::read_counted(reader)? {
        return Ok(true);
    }
    let numbers = block::find(all, matrix::is_row);
    let drawn = picture::find(all);
    let (block, is_matrix) = match (numbers, drawn) {
        (Some(numbers), Some(drawn)) if drawn.rows > numbers.rows => (drawn, false),
        (Some(numbers), _) => (numbers, true),
        (None, Some(drawn)) => (drawn, false),
        (None, None) => return Ok(has_comments(all) && plaintext::read_empty(reader)),
    };
    // One line among words, such as the 404 of an error page, is no board unless it is plainly one.
    let is_plain =
        |line: &str| line.len() >= 3 && line.contains(['1', 'O']) && line.chars().all(|c| "01 ,;.O".contains(c));
    if block.rows == 1 && block.has_words && !has_comments(all) && !is_plain(block.first) {
        return Ok(false);
    }
    let rows = block.rows(reader)?;
    if is_matrix { matrix::read(reader, &rows) } else { picture::read(reader, &rows) }?;
    plaintext::read_comments(reader);
    Ok(true)
}
