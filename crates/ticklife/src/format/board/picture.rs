//! Pictures: a character for each cell, in whichever two characters.

use std::borrow::Cow;

use super::block::{self, Block};
use super::plaintext;
use super::symbols::{self, CellSymbols};
use crate::Bounds;
use crate::format::canvas::{self, Canvas};
use crate::format::reader::Reader;
use crate::format::{Error, Format, WarningKind, text};

pub const SEPARATORS: [char; 5] = [';', '|', '│', ',', '\t'];

/// A row without the brackets of a list or the sides of a frame.
pub fn bare(row: &str) -> &str {
    let inner = row.trim_ascii();
    let is_side = |c| matches!(c, '|' | '│' | '┃' | '║');
    let listed = || inner.strip_prefix(['[', '{'])?.trim_end_matches(',').strip_suffix([']', '}']);
    inner.strip_prefix(is_side).and_then(|inner| inner.strip_suffix(is_side)).or_else(listed).unwrap_or(row)
}

/// The cells of a row that has a separator between them, as a spreadsheet's or a program's has.
pub fn separated(row: &str, separator: char) -> Option<String> {
    let cell = |field: &str| {
        let mut characters = field.trim().trim_matches(['"', '\'']).chars();
        let cell = characters.next().unwrap_or(' ');
        characters.next().is_none().then_some(cell)
    };
    row.split(separator).map(cell).collect()
}

/// Whether a row is characters with a separator between them.
pub fn is_list(row: &str) -> bool {
    let cells = |separator| row.contains(separator).then(|| separated(row, separator)).flatten();
    SEPARATORS
        .into_iter()
        .filter_map(cells)
        .any(|cells| is_drawn(&cells) && !cells.contains(|c: char| c.is_ascii_digit()))
}

fn is_drawn(row: &str) -> bool {
    symbols::distinct(row).is_some_and(|symbols| symbols::could_draw(&symbols))
}

fn is_row(line: &str) -> bool {
    let row = bare(line);
    let is_empty_row = || row.chars().all(|c| c == ' ' || SEPARATORS.contains(&c));
    let is_empty_list = ["[]", "{}"].contains(&line.trim_ascii());
    !block::is_size(line) && !is_empty_list && (is_drawn(row) || is_list(row) || is_empty_row())
}

/// Whether a block's characters can be told apart as live and dead.
pub fn has_clear_symbols(block: &Block, reader: &Reader) -> bool {
    let rows = text::lines(block.span(reader.text)).filter(|line| !block::is_comment(line) && is_row(line));
    let mut symbols = Vec::from_iter(rows.filter_map(|row| symbols::distinct(bare(row))).flatten());
    symbols.retain(|symbol| !SEPARATORS.contains(symbol));
    symbols.sort_unstable();
    symbols.dedup();
    CellSymbols::choose(&symbols).is_ok()
}

/// The block of a picture's rows. Lines of dashes are among them only if the picture is drawn in dashes.
pub fn find(all: &str) -> Option<Block<'_>> {
    let rows = || text::lines(all).filter(|line| !block::is_comment(line) && !block::is_border(line) && is_row(line));
    let has_borders = text::lines(all).any(block::is_border);
    let is_dashed =
        has_borders && (rows().any(|row| row.contains('-')) || rows().all(|row| row.chars().all(|c| "+ ".contains(c))));
    block::find_with(all, is_row, is_dashed)
}

/// The rows without a line of stars above or below them, if that is plainly no part of the picture. One that only
/// may be a divider among words is kept, with a warning.
pub fn without_dividers<'r, 'a>(reader: &mut Reader, rows: &'r [&'a str], has_words: bool) -> &'r [&'a str] {
    let is_blank = |row: &str| row.trim_ascii().is_empty();
    let is_drawn = |row: &&str| !is_blank(row) && !text::is_divider(row);
    let inner =
        rows.iter().position(is_drawn).zip(rows.iter().rposition(is_drawn)).map(|(top, bottom)| top..bottom + 1);
    let is_in_other_ink = |rows: &[&str]| {
        !rows.iter().any(|row| row.contains('*')) && rows.iter().any(|row| row.contains(['O', 'o', 'X', 'x', '#', '@']))
    };
    let is_apart = |index: usize| {
        inner.is_none()
            || [index.wrapping_sub(1), index + 1].iter().filter_map(|&at| rows.get(at)).any(|row| is_blank(row))
    };
    let is_outer = |index: &usize| inner.as_ref().is_none_or(|inner| !inner.contains(index));
    let mut dividers = (0..rows.len()).filter(is_outer).filter(|&index| !is_blank(rows[index])).peekable();
    let Some(&first) = dividers.peek() else { return rows };
    if let Some(inner) = inner.clone().filter(|inner| is_in_other_ink(&rows[inner.clone()])) {
        reader.warn(WarningKind::Guess, rows[first], "this line of stars was read as a divider, and not as cells");
        return &rows[inner];
    }
    if let Some(index) = dividers.find(|&index| has_words && is_apart(index)) {
        reader.warn(WarningKind::Guess, rows[index], text::DIVIDER_AS_CELLS);
    }
    rows
}

/// Reads rows, among which blank lines are rows of dead cells.
pub fn read(reader: &mut Reader, lines: &[&str]) -> Result<(), Error> {
    let mut rows = unseparated(lines);
    let mut symbols = Vec::new();
    let mut last_new = lines[0];
    for (row, &line) in rows.iter().zip(lines) {
        let found =
            symbols::distinct(row).ok_or_else(|| reader.error(line, "this row has too many different characters"))?;
        for symbol in found {
            if !symbols.contains(&symbol) && symbols.len() < 8 {
                symbols.push(symbol);
                last_new = line;
            }
        }
    }
    let chosen = CellSymbols::choose(&symbols).map_err(|cause| reader.error(last_new, cause))?;
    let mut doubts = Vec::from_iter(chosen.doubt.clone());
    let draws_dead = !chosen.dead.is_empty();
    dedent(&mut rows, draws_dead, plaintext::indentation(reader.text));
    doubts.extend(narrow(&mut rows, &symbols, draws_dead).map(String::from));
    doubts.extend(close_gaps(&mut rows, &chosen.dead).map(String::from));
    doubts.into_iter().for_each(|doubt| reader.warn(WarningKind::Guess, lines[0], doubt));
    let tabs = |row: &str| row.trim_ascii_end().matches('\t').count();
    let has_odd_blank = |row: &str| {
        if draws_dead {
            memchr::memchr2(b' ', b'\t', row.as_bytes()).is_some()
        } else {
            !row.trim_ascii().is_empty() && tabs(row) != tabs(&rows[0])
        }
    };
    if let Some(index) = rows.iter().position(|row| has_odd_blank(row)) {
        reader.warn(WarningKind::Guess, lines[index], "each blank or tab among the cells was read as one dead cell");
    }

    let top = plaintext::blank_rows_above(reader.text, lines[0]);
    let width = rows.iter().map(|row| row.chars().count()).max().unwrap_or(0).max(1) as u64;
    let mut canvas = Canvas::new(width, rows.len() as u64, reader.text.len());
    for (row, y) in rows.iter().zip(0..) {
        draw(row, y, &chosen.dead, &mut canvas);
        canvas.check_memory(1)?;
    }
    reader.document.format = Some(Format::Cells);
    reader.document.frame = Some(Bounds::new(0, 0, width - 1, (top + rows.len()) as u64 - 1));
    reader.document.pattern = canvas.finish().translate(0, top);
    Ok(())
}

/// The rows with a character for each cell. Commas are dead cells, as in Golly, unless they plainly separate.
fn unseparated<'a>(lines: &[&'a str]) -> Vec<Cow<'a, str>> {
    let rows = Vec::from_iter(lines.iter().map(|line| bare(line)));
    let filled = || rows.iter().filter(|row| !row.is_empty());
    let separate = |separator: char| -> Option<Vec<Cow<'a, str>>> {
        let is_inside = |row: &&&str| row.trim_ascii_start().contains(separator);
        let count = filled().find(is_inside)?.trim_end_matches(' ').matches(separator).count();
        let is_even = separator != ',' || filled().all(|row| row.matches(',').count().abs_diff(count) <= 1);
        let is_drawn =
            separator == ',' && filled().all(|row| row.len() == rows[0].len() && !row.contains(['.', '\'', '"', ' ']));
        (is_even && !is_drawn).then(|| rows.iter().map(|row| separated(row, separator).map(Cow::from)).collect())?
    };
    let is_widened = |row: &str| row.contains('$') && row.contains('*');
    let as_drawn = |&row: &&'a str| if is_widened(row) { row.replace('$', "..........").into() } else { row.into() };
    SEPARATORS.into_iter().find_map(separate).unwrap_or_else(|| rows.iter().map(as_drawn).collect())
}

/// Takes off the indentation. Where blanks are the dead cells, only the `known` amount of it can be told from them.
fn dedent(rows: &mut [Cow<str>], draws_dead: bool, known: usize) {
    let indentation = |row: &str| row.len() - row.trim_ascii_start().len();
    let filled = || rows.iter().filter(|row| !row.trim_ascii().is_empty());
    let common = filled().map(|row| indentation(row)).min().unwrap_or(0);
    let mut widths = filled().map(|row| row.trim_ascii().chars().count());
    let is_rectangle = widths.next().is_some_and(|first| widths.all(|width| width == first));
    for row in rows {
        let wanted = if !draws_dead {
            common.min(known)
        } else if is_rectangle {
            usize::MAX
        } else {
            common
        };
        let start = wanted.min(indentation(row));
        let end = if draws_dead { row.trim_ascii_end().len().max(start) } else { row.len() };
        *row = match row {
            Cow::Borrowed(row) => row[start..end].into(),
            Cow::Owned(row) => row[start..end].to_owned().into(),
        };
    }
}

/// Halves a picture that takes two columns for a cell, so as to look square. Returns any doubt about that.
fn narrow(rows: &mut [Cow<str>], symbols: &[char], draws_dead: bool) -> Option<&'static str> {
    let odd_columns_are = |test: fn(char, char) -> bool| {
        let pairs_hold = |row: &Cow<str>| {
            row.chars().step_by(2).zip(row.chars().skip(1).step_by(2)).all(|(even, odd)| test(even, odd))
        };
        rows.iter().all(pairs_hold) && rows.iter().any(|row| row.trim_ascii().chars().nth(1).is_some())
    };
    let is_spaced = odd_columns_are(|_, odd| odd == ' ');
    let is_doubled = symbols.iter().all(|symbol| "█▓▒░".contains(*symbol))
        && odd_columns_are(|even, odd| even == odd)
        && rows.iter().all(|row| row.trim_ascii_end().chars().count() % 2 == 0);
    if is_spaced && !draws_dead {
        return Some("every blank was read as a dead cell; if some only separate cells, draw the dead ones as \".\"");
    }
    if is_spaced || is_doubled {
        rows.iter_mut().for_each(|row| *row = row.chars().step_by(2).collect());
    }
    is_doubled.then_some("each pair of blocks was read as one cell")
}

/// Undoes double spacing. A picture that draws the dead cells at its rows' ends would draw an empty row too, so a
/// blank line in one is worth a word.
fn close_gaps(rows: &mut Vec<Cow<str>>, dead: &[char]) -> Option<&'static str> {
    if !rows.iter().any(|row| row.is_empty()) || !rows.iter().any(|row| row.ends_with(dead)) {
        return None;
    }
    if rows.len() > 3 && rows.iter().enumerate().all(|(index, row)| row.is_empty() == (index % 2 == 1)) {
        rows.retain(|row| !row.is_empty());
        return Some("the blank line after every row was taken for double spacing, and not for dead cells");
    }
    Some("each blank line in the picture was read as a row of dead cells")
}

fn draw(row: &str, y: u64, dead: &[char], canvas: &mut Canvas) {
    if row.is_ascii() {
        let [first, second] =
            [0, 1].map(|index| dead.get(index).and_then(|&symbol| u8::try_from(symbol).ok()).unwrap_or(b'.'));
        for (cells, x) in row.as_bytes().chunks(64).zip((0..).step_by(64)) {
            canvas.add_bits(x, y, canvas::pack(cells, |byte| (byte > b' ') & (byte != first) & (byte != second)));
        }
    } else {
        let live = row.chars().zip(0..).filter(|(symbol, _)| !symbol.is_whitespace() && !dead.contains(symbol));
        live.for_each(|(_, x)| canvas.add_bits(x, y, 1));
    }
}
