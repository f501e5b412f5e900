//! Life 1.05, which is blocks of `.` and `*`, and Life 1.06, which is a list of coordinates.
//!
//! Both come from Xlife, whose files have no version, and may have `#A` or `#R x y` above coordinates.

use std::io::Write;

use super::reader::Reader;
use super::rows::Rows;
use super::{Document, Error, Format, WarningKind, limits, text, writer};
use crate::bitmap::set_bits;
use crate::message::quoted;
use crate::pattern::Builder;
use crate::{Bounds, Rule};

/// Whether a line is `#Life 1.05` or `#Life 1.06`, perhaps without its `#`.
pub fn is_version(line: &str) -> bool {
    let version = text::strip_prefix(line.trim_start_matches(['#', ' ']), "Life").map(str::trim_start);
    version.is_some_and(|version| {
        ["1.05", "1.06"].contains(&version) || (line.starts_with('#') && version.starts_with("1.0"))
    })
}

/// Whether a `#` line shows a text to be in this format, given the first line after those.
pub fn is_announced_by(line: &str, first: &str) -> bool {
    match field(line) {
        _ if is_version(line) || line.eq_ignore_ascii_case("#Life") => true,
        (b'P', value) => (value.is_empty() || coordinates(value).is_some()) && !first.contains(['$', '!', '=']),
        (b'I', _) if first.is_empty() => true,
        (b'A' | b'R' | b'I' | b'U', _) => {
            coordinates(first).is_some() || (is_row(first) && !first.contains(['O', 'o']))
        }
        _ => false,
    }
}

/// Whether a line is a pair of coordinates or a row of a block.
pub fn is_cells(line: &str) -> bool {
    coordinates(line).is_some() || (is_row(line) && !line.bytes().all(|byte| byte == b'.'))
}

/// Reads fields, coordinates and rows. The lines decide the version, not the number in the first one.
pub fn read<'a>(reader: &mut Reader<'a>, body: &'a str) -> Result<(), Error> {
    let mut cells = Builder::default();
    let (mut place, mut indentation) = (Place::default(), None);
    for whole in text::lines(body).filter(|line| !line.trim_ascii().is_empty()) {
        let line = whole.trim_ascii();
        let too_far = |reader: &Reader| reader.error(line, "the cells reach beyond 64-bit coordinates");
        if let Some((x, y)) = coordinates(line) {
            let moved = x.checked_add(place.origin.0).zip(y.checked_add(place.origin.1));
            let (x, y) = moved.ok_or_else(|| too_far(reader))?;
            cells.add_run(x, y, 1);
        } else if is_version(line) && cells.bytes() > 0 {
            return Err(reader.error(line, "a second pattern starts here"));
        } else if line.starts_with('#') || is_version(line) {
            read_field(reader, line, &mut place)?;
        } else if is_row(line) {
            reader.document.format = Some(Format::Life105);
            let blanks = text::offset(whole, line);
            if *indentation.get_or_insert(blanks) != blanks && !line.starts_with('.') {
                return Err(reader.error(line, "the rows are indented unevenly; draw dead cells as \".\""));
            }
            let (x, y) = place.row;
            place.row.1 =
                x.checked_add_unsigned(line.len() as u64).and(y.checked_add(1)).ok_or_else(|| too_far(reader))?;
            for (chunk, x) in line.as_bytes().chunks(64).zip((0..).map(|index| x.wrapping_add(64 * index))) {
                cells.add_bits(x, y, chunk.iter().rfold(0, |bits, &byte| bits << 1 | u64::from(byte != b'.')));
            }
        } else {
            let expected = "two 64-bit coordinates nor a row of \".\" and \"*\"";
            return Err(reader.error(line, format!("{} is neither {expected}", quoted(line))));
        }
        limits::check_memory(cells.peak_bytes())?;
    }
    reader.document.pattern = cells.finish();
    Ok(())
}

/// Where the next cells go.
#[derive(Default)]
struct Place {
    /// The start of a row.
    row: (i64, i64),
    /// What coordinates are relative to.
    origin: (i64, i64),
}

/// The capital letter of a field such as `#P -3 7` or `#P-3,7`, or 0 if a longer word follows the `#`, and its value.
fn field(line: &str) -> (u8, &str) {
    match text::split_while(line.strip_prefix('#').unwrap_or(line), |c| c.is_ascii_alphabetic()) {
        (letter, value) if letter.len() == 1 => (letter.as_bytes()[0].to_ascii_uppercase(), value.trim()),
        _ => (0, line),
    }
}

fn read_field(reader: &mut Reader, line: &str, place: &mut Place) -> Result<(), Error> {
    let (letter, value) = field(line);
    let position = if value.is_empty() { Some((0, 0)) } else { coordinates(value) };
    match (letter, position) {
        (b'P', Some(row)) => *place = Place { row, origin: (0, 0) },
        (b'P', None) => {
            return Err(reader.error(line, format!("{} is not a block's position, such as #P -3 7", quoted(line))));
        }
        (b'A', Some(_)) => *place = Place::default(),
        (b'R', Some(origin)) => *place = Place { row: origin, origin },
        (b'R' | b'U', None) => reader.set_rule(value)?,
        (b'I', _) => {
            let name = quoted(text::first_word(value).0);
            return Err(reader.error(line, format!("Xlife would include {name} here; put its cells in this file")));
        }
        (b'B', None) => {
            let warning = "Xlife draws this named block only where it is included, but it was read where it stands";
            reader.warn(WarningKind::Guess, line, warning);
        }
        (b'N', _) if value.is_empty() && !reader.rule_is_given => reader.document.rule = Rule::default(),
        (b'N' | b'E', _) if value.is_empty() => {}
        (b'D' | b'C', _) => reader.add_labelled_comment(&line[2..]),
        _ if is_version(line) || line.eq_ignore_ascii_case("#Life") => {}
        _ => reader.add_tagged_comment(line),
    }
    Ok(())
}

fn coordinates(line: &str) -> Option<(i64, i64)> {
    let (x, y) = line.split_once([' ', '\t', ',', ';'])?;
    Some((x.parse().ok()?, y.trim_start_matches([' ', '\t', ',', ';']).parse().ok()?))
}

fn is_row(line: &str) -> bool {
    !line.is_empty() && line.bytes().all(|byte| matches!(byte, b'.' | b'*' | b'O' | b'o'))
}

/// Writes Life 1.06, with the `#D` and `#R` lines of 1.05 where there is something for them to say.
pub fn write(document: &Document, out: &mut impl Write) -> Result<(), Error> {
    let bounds = document.pattern.bounds().unwrap_or_else(|| Bounds::new(0, 0, 0, 0));
    let [Ok(left), Ok(top), Ok(_), Ok(_)] =
        [&bounds.left, &bounds.top, &bounds.right, &bounds.bottom].map(i64::try_from)
    else {
        return Err(Error::new("live cells lie beyond 64-bit coordinates; write them as RLE or macrocell instead"));
    };
    let rows = Rows::of_live_cells(&document.pattern, &bounds)?;
    writeln!(out, "#Life 1.06")?;
    writer::write_notes(document, ["#D Name: ", "#D Author: ", "#D "], out)?;
    if document.rule != Rule::default() || !document.topology.is_plane() {
        writeln!(out, "#R {}", document.rule.to_string_with_grid(&document.topology))?;
    }
    rows.for_each(|y, words| {
        let end = format!(" {}\n", top + y as i64);
        let mut columns = words.iter().flat_map(|&(x, bits)| set_bits(bits).map(move |bit| x + bit as i64));
        columns.try_for_each(|x| write!(out, "{}{end}", left + x))
    })?;
    Ok(())
}
