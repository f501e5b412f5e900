//! A matrix as R prints it: each row after a label such as `[1,]`, in several panels if it is wide.

use super::table;
use crate::format::reader::Reader;
use crate::format::{Error, matrix, text};

/// The number between `open` and `close` at the start of a line, and the rest of the line.
fn label<'a>(line: &'a str, open: &str, close: &str) -> Option<(usize, &'a str)> {
    // knitr and reprex put these marks before each line of output.
    let line = line.trim_start_matches(['#', '>', ' ', '\t']);
    let (digits, rest) = text::split_while(line.strip_prefix(open)?, |c| c.is_ascii_digit());
    Some((digits.parse().ok()?, rest.strip_prefix(close)?))
}

fn row(line: &str) -> Option<(usize, &str)> {
    label(line, "[", ",]").filter(|(_, cells)| cells.contains(char::is_alphanumeric))
}

/// The text from the heading of the first panel to the end of the last.
pub fn find(slice: &str) -> Option<&str> {
    let first = text::lines(slice).find(|line| row(line).is_some())?;
    let last = text::lines_upward(slice).find(|line| row(line).is_some() || line.contains("max.print"))?;
    let heading = text::lines_upward(text::before(slice, first)).nth(1).filter(|line| line.contains("[,"));
    text::spanning(slice, &[heading.unwrap_or(first), last])
}

/// Reads what [`find`] found.
pub fn read<'a>(reader: &mut Reader<'a>, span: &'a str) -> Result<(), Error> {
    let (mut panels, mut above) = (Vec::<(&str, Vec<&str>)>::new(), "");
    for line in text::filled_lines(span) {
        match (row(line), panels.last_mut()) {
            (Some((1, cells)), _) => panels.push((above, vec![cells])),
            (Some((number, cells)), Some((_, rows))) if number == rows.len() + 1 => rows.push(cells),
            (Some((number, _)), _) => return Err(reader.error(line, format!("the row before row {number} is missing"))),
            (None, _) if line.contains("max.print") => {
                return Err(reader.error(line, "some rows are left out here; print the whole matrix"));
            }
            (None, _) => {}
        }
        above = line;
    }
    let mut board = vec![Vec::new(); panels.first().map_or(1, |(_, rows)| rows.len())];
    for (heading, rows) in panels {
        if label(heading, "[,", "]").map_or(1, |(first_column, _)| first_column) != board[0].len() + 1 {
            return Err(reader.error(rows[0], "these columns do not follow on from those before; give one whole board"));
        }
        let part = table::read(reader, &rows)?;
        if part.len() != board.len() {
            return Err(
                reader.error(rows[0], format!("these columns have {} rows, and not {}", part.len(), board.len()))
            );
        }
        board.iter_mut().zip(part).for_each(|(row, more)| row.extend(more));
    }
    matrix::place_states(reader, &board)
}
