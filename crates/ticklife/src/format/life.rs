//! Life 1.05, which is blocks of `.` and `*`, and Life 1.06, which is a list of coordinates.

use std::io::Write;

use super::reader::Reader;
use super::rows::Rows;
use super::writer::{self, Lost};
use super::{Document, Error, Format, Warning, WarningKind, limits, text};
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

/// Whether a line shows a text to be in this format, though it has no version.
pub fn is_announced_by(line: &str) -> bool {
    let (tag, value) = if line.starts_with('#') { text::first_word(line) } else { return false };
    (tag.eq_ignore_ascii_case("#Life") && value.is_empty())
        || (tag == "#P" && (value.is_empty() || coordinates(value).is_some()))
}

/// Reads the pattern whose first `#` line is at `start`, a slice that runs to the text's end.
///
/// The lines decide the version, not the number in the first one.
pub fn read<'a>(reader: &mut Reader<'a>, start: &'a str) -> Result<(), Error> {
    reader.document.format = Some(Format::Life106);
    let mut cells = Builder::default();
    // Where the next row of the current block starts.
    let mut cursor = (0, 0);
    let mut indentation = None;
    for whole in text::lines(start).filter(|line| !line.trim_ascii().is_empty()) {
        let line = whole.trim_ascii();
        if is_version(line) {
            if cells.bytes() > 0 {
                reader.warn(WarningKind::Omission, line, "a second pattern starts here; only the first was read");
                break;
            }
        } else if line.starts_with('#') {
            read_comment(reader, line, &mut cursor)?;
        } else if let Some((x, y)) = coordinates(line) {
            cells.add_run(x, y, 1);
        } else if is_row(line) {
            reader.document.format = Some(Format::Life105);
            let blanks = text::offset(whole, line);
            if *indentation.get_or_insert(blanks) != blanks && !line.starts_with('.') {
                return Err(reader.error(line, "the rows are indented unevenly; draw dead cells as \".\""));
            }
            let (x, y) = cursor;
            let next = x.checked_add_unsigned(line.len() as u64).and(y.checked_add(1));
            cursor.1 = next.ok_or_else(|| reader.error(line, "the block reaches beyond 64-bit coordinates"))?;
            for (chunk, x) in line.as_bytes().chunks(64).zip((0..).map(|index| x.wrapping_add(64 * index))) {
                cells.add_bits(x, y, chunk.iter().rfold(0, |bits, &byte| bits << 1 | u64::from(byte != b'.')));
            }
        } else if cells.bytes() > 0 && is_closing_words(text::from(start, line)) {
            let mut above = text::before(start, line).trim_end().rsplit('\n');
            if let (Some(last), Some("")) =
                (above.next().filter(|last| text::is_divider(last)), above.next().map(str::trim))
            {
                reader.warn(WarningKind::Guess, last, text::DIVIDER_AS_CELLS);
            }
            break;
        } else {
            let expected = "two 64-bit coordinates nor a row of \".\" and \"*\"";
            return Err(reader.error(line, format!("{} is neither {expected}", quoted(line))));
        }
        limits::check_memory(2 * cells.bytes() as u128)?;
    }
    reader.document.pattern = cells.finish();
    Ok(())
}

fn read_comment(reader: &mut Reader, line: &str, cursor: &mut (i64, i64)) -> Result<(), Error> {
    let (tag, value) = text::first_word(line);
    match tag.to_ascii_uppercase().as_str() {
        "#P" if value.is_empty() => *cursor = (0, 0),
        "#N" if value.is_empty() => {
            if !reader.rule_is_given {
                reader.document.rule = Rule::default();
            }
        }
        "#R" if value.is_empty() || (value.contains(' ') && coordinates(value).is_some()) => {}
        "#R" => reader.set_rule(value)?,
        "#D" | "#C" => reader.add_labelled_comment(text::after(line, tag)),
        tag if tag.starts_with("#LIFE") => {}
        tag if tag.trim_end_matches(|c: char| !c.is_alphabetic()) == "#P" => {
            let bad = || reader.error(line, format!("{} is not a block's position, such as #P -3 7", quoted(line)));
            *cursor = coordinates(line[2..].trim_start()).ok_or_else(bad)?;
        }
        _ => reader.add_tagged_comment(line),
    }
    Ok(())
}

fn coordinates(line: &str) -> Option<(i64, i64)> {
    let (x, y) = line.split_once([' ', '\t', ',', ';'])?;
    Some((x.parse().ok()?, y.trim_start_matches([' ', '\t', ',', ';']).parse().ok()?))
}

fn is_row(line: &str) -> bool {
    line.bytes().all(|byte| matches!(byte, b'.' | b'*' | b'O' | b'o'))
}

/// Whether text starts with words, and has no cells after them.
fn is_closing_words(rest: &str) -> bool {
    let has_cells = |line: &str| coordinates(line).is_some() || (line.contains('*') && is_row(line));
    let first = text::first_line(rest).0;
    text::is_prose(first)
        && !first.starts_with(|c: char| c.is_ascii_digit() || ".*-".contains(c))
        && !text::lines(rest).map(str::trim).any(has_cells)
}

/// Writes Life 1.06, with the `#D` and `#R` lines of 1.05 where there is something for them to say.
pub fn write(document: &Document, out: &mut impl Write) -> Result<Vec<Warning>, Error> {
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
    Ok(Lost::default().warnings(document, Format::Life106))
}
