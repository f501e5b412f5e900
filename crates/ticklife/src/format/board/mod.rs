//! The formats that show every cell, row by row: matrices of numbers, and pictures.
//!
//! Neither announces itself, so both are found by their shape: a program's nested brackets, or else a block of lines
//! with words around it.

pub mod block;
pub mod literal;
pub mod matrix;
mod panels;
pub mod picture;
pub mod plaintext;
pub mod symbols;
pub mod table;

use super::reader::Reader;
use super::{Error, text};
use crate::format::WarningKind;

/// Whether text has the comments of plaintext and dbLife at its top, perhaps under some words.
pub fn has_comments(all: &str) -> bool {
    let mut lines = text::lines(all).map(str::trim_ascii).filter(|line| !line.is_empty());
    lines.find(|line| line.starts_with(['!', '.']) || !text::is_prose(line)).is_some_and(|line| line.starts_with('!'))
}

/// Whether the last line of text is a row of plaintext.
pub fn ends_in_row(text: &str) -> bool {
    let last = text.trim_end().rsplit(['\n', text::SOFT_BREAK]).next().unwrap_or_default();
    !last.is_empty() && last.chars().all(|c| ".O* \t".contains(c))
}

/// Reads the matrix or picture in the text, and says whether there is one.
pub fn read(reader: &mut Reader) -> Result<bool, Error> {
    let all = reader.text;
    if let Some(at) = all.find("matrix(c(").filter(|_| !all.contains("byrow")) {
        reader.warn(
            WarningKind::Guess,
            &all[at..],
            "the matrix was read as it looks, but without byrow=TRUE, R would fill it by columns",
        );
    }
    if panels::read(reader)? {
        return Ok(true);
    }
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
        // Rows of 0 and 1 pass for a picture too, and so may a short title or a damaged row beside them.
        (Some(numbers), Some(drawn))
            if drawn.rows > numbers.rows
                && (drawn.rows >= 2 * numbers.rows || picture::has_clear_symbols(&drawn, reader)) =>
        {
            (drawn, false)
        }
        (Some(numbers), _) => (numbers, true),
        (None, Some(drawn)) => (drawn, false),
        (None, None) => {
            table::refuse_words(reader)?;
            return Ok(has_comments(all) && plaintext::read_empty(reader));
        }
    };
    // One line among words, such as the 404 of an error page, is no board unless it is plainly one.
    let is_plain =
        |line: &str| line.len() >= 3 && line.contains(['1', 'O']) && line.chars().all(|c| "01 ,;.O".contains(c));
    let is_lone_value =
        |word: &str| !word.contains([' ', '\t', ',', ';', '/', '|']) && word.contains(|c| !"01".contains(c));
    let is_doubtful = block.has_words || (is_matrix && is_lone_value(block.first.trim()));
    if block.rows == 1 && is_doubtful && !has_comments(all) && !is_plain(block.first) {
        return Ok(false);
    }
    let rows = block.rows(reader)?;
    if is_matrix {
        matrix::read(reader, &rows)?;
    } else {
        let rows = if has_comments(all) { &rows } else { picture::without_dividers(reader, &rows, block.has_words) };
        picture::read(reader, rows)?;
    }
    plaintext::read_comments(reader);
    Ok(is_matrix || !block.has_words || has_comments(all) || !reader.document.pattern.is_empty())
}
