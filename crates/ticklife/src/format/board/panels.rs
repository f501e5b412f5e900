//! A matrix as R prints it: each row after a label such as `[1,]`, in several panels if it is wide.

use super::{matrix, table};
use crate::bitmap::Bitmap;
use crate::format::reader::Reader;
use crate::format::{Error, limits, text};

/// What knitr and reprex put before each line of output, and blanks.
const MARGIN: [char; 4] = ['#', '>', ' ', '\t'];

/// The number between `open` and `close` at the start of a line, and the rest of the line.
fn label<'a>(line: &'a str, open: &str, close: &str) -> Option<(usize, &'a str)> {
    let (digits, rest) = text::split_while(line.trim_start_matches(MARGIN).strip_prefix(open)?, |c| c.is_ascii_digit());
    Some((digits.parse().ok()?, rest.strip_prefix(close)?))
}

/// Reads such a matrix, and says whether the text has one.
pub fn read(reader: &mut Reader) -> Result<bool, Error> {
    let panels = find(reader)?;
    let Some(height) = panels.first().map(|(_, rows)| rows.len()) else { return Ok(false) };
    let (mut parts, mut width) = (Vec::new(), 0);
    for (heading, rows) in panels {
        if label(heading, "[,", "]").map_or(1, |(first_column, _)| first_column) != width + 1 {
            return Err(reader.error(rows[0], "these columns do not follow on from those before; give one whole board"));
        }
        let part = table::read(reader, &rows)?;
        if part.height() != height {
            return Err(reader.error(rows[0], format!("these columns have {} rows, and not {height}", part.height())));
        }
        width += part.width();
        parts.push(part);
    }
    limits::check_memory(Bitmap::bytes_for(width as u64, height as u64))?;
    let mut cells = Bitmap::new(width, height);
    for y in 0..height {
        let row = parts.iter().flat_map(|part| (0..part.width()).map(move |x| part.get(x, y)));
        row.enumerate().for_each(|(x, is_alive)| cells.set(x, y, is_alive));
    }
    matrix::place(reader, cells).map(|()| true)
}

/// The line above each panel, and its rows without their labels.
fn find<'a>(reader: &Reader<'a>) -> Result<Vec<(&'a str, Vec<&'a str>)>, Error> {
    let (mut panels, mut above) = (Vec::<(_, Vec<_>)>::new(), "");
    for line in text::lines(reader.text).filter(|line| !line.trim_ascii().is_empty()) {
        let row = label(line, "[", ",]").filter(|(_, cells)| cells.contains(char::is_alphanumeric));
        match (row, panels.last_mut()) {
            (Some((1, cells)), _) => panels.push((above, vec![cells])),
            (Some((number, cells)), Some((_, rows))) if number == rows.len() + 1 => rows.push(cells),
            (Some((number, _)), _) => return Err(reader.error(line, format!("the row before row {number} is missing"))),
            (None, Some(_)) if line.contains("max.print") => {
                return Err(reader.error(line, "some rows are left out here; print the whole matrix"));
            }
            (None, _) => {}
        }
        above = line;
    }
    Ok(panels)
}
