//! Plaintext, a picture in `.` and `O` under comments that start with `!`, and dbLife, which adds counts to it.

use std::io::Write;

use super::canvas::{self, Canvas};
use super::reader::Reader;
use super::rows::Rows;
use super::{Document, Error, Format, capacity, limits, rle, text, writer};
use crate::message::quoted;
use crate::{Bounds, Rule};

const CELLS: &str = ".Oo*";
const MARKERS: [&str; 3] = ["!Name: ", "!Author: ", "!"];

/// The keys that moved the cursor in the editor that dbLife files were made for. As in Golly, they change nothing.
const COMMANDS: &str = "hjklyubn@";

/// Whether a picture with these characters is plaintext.
pub fn is_drawn_in(symbols: &[char]) -> bool {
    symbols.iter().all(|&symbol| CELLS.contains(symbol)) && symbols.contains(&'.')
}

/// Whether a line is the comment that starts a pattern.
pub fn is_name(line: &str) -> bool {
    text::strip_prefix(line.trim_start(), "!name:").is_some()
}

/// Whether a line is a row that only dbLife has, since there is a count or a command in it.
pub fn is_counted(line: &str) -> bool {
    let (commands, cells) =
        line.rsplit_once('@').map_or(("", line), |(keys, cells)| (keys, cells.trim_start_matches('!')));
    let has_command = cells.len() < line.len();
    (has_command || (line.contains(|c: char| c.is_ascii_digit()) && line.contains(['O', 'o', '*', 'h', 'j', 'k', 'l'])))
        && commands.chars().all(|c| c.is_ascii_digit() || COMMANDS.contains(c) || CELLS.contains(c) || c == '!')
        && cells.chars().all(|c| c.is_ascii_digit() || CELLS.contains(c) || "hjkl".contains(c))
        && (!has_command || line.contains(|c: char| c.is_ascii_digit() || "hjkl".contains(c)))
}

/// Reads comments and rows. Counts and commands need a comment at the top, as in Golly, or an `@` among them.
pub fn read(reader: &mut Reader, body: &str) -> Result<(), Error> {
    limits::check_memory(16 * text::lines(body).count() as u128)?;
    let body = body.trim_start_matches(['\r', '\n']).trim_ascii_end();
    let is_literal = reader.wanted.is_some();
    let may_count = body.starts_with('!') || is_literal || body.contains('@');
    let mut rows = Vec::<&str>::new();
    for line in text::lines(body).map(str::trim_ascii_end) {
        match line.strip_prefix('!') {
            Some(_) if is_name(line) && rows.iter().any(|row| !row.is_empty()) => {
                return Err(reader.error(line, "a second pattern starts here"));
            }
            Some(comment) => read_comment(reader, comment)?,
            None if may_count || is_uncounted(line) => rows.push(line),
            None => return Err(not_a_row(reader, line)),
        }
    }
    // A file that draws the dead cells at its rows' ends draws an empty row too.
    let gap = rows.iter().skip_while(|row| row.is_empty()).find(|row| row.is_empty());
    match gap.filter(|_| !is_literal && rows.iter().any(|row| row.ends_with('.') && is_uncounted(row))) {
        Some(gap) => Err(not_a_row(reader, gap)),
        None => read_rows(reader, &rows).map(|()| centre_on_grid(&mut reader.document)),
    }
}

/// The rule that a comment names with `Rule:`. Several words that name none are only a comment.
fn rule_in<'a>(reader: &Reader, comment: &'a str) -> Option<&'a str> {
    let rule = text::strip_prefix(comment.trim(), "rule:")?.trim();
    Some(rule)
        .filter(|rule| !rule.is_empty() && (!rule.contains(char::is_whitespace) || reader.rule_named(rule).is_ok()))
}

/// Takes what follows a `!`. The first `Rule:` sets the rule and the grid.
pub fn read_comment(reader: &mut Reader, comment: &str) -> Result<(), Error> {
    match rule_in(reader, comment).filter(|_| !reader.rule_is_read) {
        Some(rule) => reader.set_rule(rule)?,
        None => reader.add_labelled_comment(comment),
    }
    Ok(())
}

/// Puts a picture, which was read from (0, 0), where RLE of its size would lie on the grid.
pub fn centre_on_grid(document: &mut Document) {
    let Some(frame) = document.frame.clone().or_else(|| document.pattern.bounds()) else { return };
    let [width, height] = [frame.right, frame.bottom].map(|last| u64::try_from(last + 1u8).unwrap_or(u64::MAX));
    let (dx, dy) = rle::centred(width, height, &document.topology);
    document.pattern = document.pattern.translate(dx, dy);
    document.frame = document.frame.take().map(|frame| frame.translate(&dx.into(), &dy.into()));
}

fn is_uncounted(row: &str) -> bool {
    row.bytes().fold(true, |all, byte| all & ((byte == b'.') | (byte == b'O') | (byte == b'o') | (byte == b'*')))
}

fn not_a_row(reader: &Reader, line: &str) -> Error {
    reader.error(line, format!("{} is not a row of \".\" and \"O\"", quoted(line)))
}

/// Reads rows, the first of which starts at (0, 0).
pub fn read_rows(reader: &mut Reader, rows: &[&str]) -> Result<(), Error> {
    let width = rows.iter().map(|row| row.len()).max().unwrap_or(0).max(1) as u64;
    let mut canvas = Canvas::new(width, rows.len() as u64, reader.text.len());
    let mut has_counts = false;
    for (row, y) in rows.iter().zip(0..) {
        if is_uncounted(row) {
            for (cells, x) in row.as_bytes().chunks(64).zip((0..).step_by(64)) {
                canvas.add_bits(x, y, canvas::pack(cells, |byte| byte != b'.'));
            }
        } else if is_counted(row) || row.chars().all(|c| c == '.' || c.is_ascii_digit()) {
            draw_counted(row, y, &mut canvas).map_err(|cause| reader.error(row, cause))?;
            has_counts = true;
        } else {
            return Err(not_a_row(reader, row));
        }
        canvas.check_memory(1)?;
    }
    let document = &mut reader.document;
    document.frame = (!has_counts && !rows.is_empty()).then(|| Bounds::new(0, 0, width - 1, rows.len() as u64 - 1));
    (document.format, document.pattern) = (Some(Format::Cells), canvas.finish());
    Ok(())
}

fn draw_counted(row: &str, y: u64, canvas: &mut Canvas) -> Result<(), &'static str> {
    let (mut x, mut count) = (0u64, 0u64);
    for byte in row.bytes() {
        if byte.is_ascii_digit() {
            count = count.saturating_mul(10).saturating_add((byte - b'0').into());
            continue;
        }
        let length = std::mem::take(&mut count).max(1);
        if length > limits::REACH - x {
            return Err(limits::PAST_REACH);
        }
        if b"Oo*".contains(&byte) {
            canvas.add_run(x, y, length)?;
        }
        x += if CELLS.contains(char::from(byte)) { length } else { 0 };
    }
    if count > 0 { Err("the row is cut short after a count") } else { Ok(()) }
}

pub fn write(document: &Document, out: &mut impl Write) -> Result<(), Error> {
    let Document { rule, topology, comments, .. } = document;
    let rows = Rows::of_all_cells(&document.pattern, &capacity::frame_of(document))?;
    // Only the first such line counts, so it also keeps a comment from being taken for the rule.
    let is_like_rule = |line: &str| text::strip_prefix(line.trim(), "rule:").is_some();
    if *rule != Rule::default()
        || !topology.is_plane()
        || comments.iter().flat_map(|text| text.lines()).any(is_like_rule)
    {
        let mut notes = document.without_cells();
        notes.comments.insert(0, format!("Rule: {}", rule.to_string_with_grid(topology)));
        writer::write_notes(&notes, MARKERS, out)?;
    } else {
        writer::write_notes(document, MARKERS, out)?;
    }
    Ok(rows.draw(b'.', b'O', out)?)
}
