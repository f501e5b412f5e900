//! Pictures: a character or two for each cell, in whichever two characters.

use std::borrow::Cow;

use super::block;
use super::symbols::{self, CellSymbols};
use crate::format::reader::Reader;
use crate::format::{Error, WarningKind, plaintext, text};

pub const SEPARATORS: [char; 5] = [';', '|', '│', ',', '\t'];

/// The pairs of brackets that can be a live cell, two columns wide.
pub const SQUARES: [&str; 3] = ["[]", "()", "<>"];

/// A row without the brackets of a list or the sides of a frame.
pub fn bare(row: &str) -> &str {
    let inner = row.trim_ascii();
    let is_side = |c| matches!(c, '|' | '│' | '┃' | '║');
    let listed = || inner.strip_prefix(['[', '{'])?.trim_end_matches(',').strip_suffix([']', '}']);
    inner.strip_prefix(is_side).and_then(|inner| inner.strip_suffix(is_side)).or_else(listed).unwrap_or(row)
}

/// Likewise, and with blocks in place of any pair of brackets that is a square cell.
fn cells(row: &str) -> Cow<'_, str> {
    let square = SQUARES.into_iter().find(|square| row.contains(square));
    square.map_or(bare(row).into(), |square| bare(&row.replace(square, "██")).to_owned().into())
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
    let mut lists = SEPARATORS.into_iter().filter(|&mark| row.contains(mark)).filter_map(|mark| separated(row, mark));
    lists.any(|cells| is_drawn(&cells) && !cells.contains(|c: char| c.is_ascii_digit()))
}

fn is_drawn(row: &str) -> bool {
    symbols::distinct(row).is_some_and(|symbols| symbols::could_draw(&symbols))
}

pub fn is_row(line: &str) -> bool {
    let row = cells(line);
    let is_empty_row = || row.chars().all(|c| c == ' ' || SEPARATORS.contains(&c)) && line.trim_ascii() != "{}";
    !block::is_size(line) && (is_drawn(&row) || is_list(&row) || is_empty_row())
}

/// The distinct characters of some rows, unless they are too many.
fn symbols_of<'a>(rows: impl Iterator<Item = &'a str>) -> Option<Vec<char>> {
    let each = rows.map(|row| symbols::distinct(&cells(row)).map(String::from_iter));
    symbols::distinct(&each.collect::<Option<String>>()?.replace(SEPARATORS, ""))
}

/// Whether the characters of some rows can be told apart as live and dead.
pub fn has_clear_symbols<'a>(rows: impl Iterator<Item = &'a str>) -> bool {
    symbols_of(rows).is_some_and(|symbols| CellSymbols::choose(&symbols).is_ok())
}

/// Whether rows of numbers are a picture, which has one digit for its live cells and blanks for the dead ones.
pub fn is_drawn_in_one_digit<'a>(rows: impl Iterator<Item = &'a str> + Clone) -> bool {
    let digits = || rows.clone().map(|row| row.bytes().filter(u8::is_ascii_digit).count());
    rows.clone().all(|row| !row.contains(['0', ',', ';', '\t']))
        && rows.clone().any(|row| bare(row).contains("  "))
        && symbols_of(rows.clone()).is_some_and(|symbols| symbols.len() == 1)
        && digits().min() != digits().max()
}

/// Redraws rows as plaintext, and reads that. Blank lines among them are rows of dead cells.
pub fn read<'a>(reader: &mut Reader<'a>, lines: &[&'a str]) -> Result<(), Error> {
    let indentation = |row: &str| row.len() - row.trim_ascii_start().len();
    let comment = text::lines(reader.text).find(|line| line.trim_ascii_start().starts_with('!'));
    let may_count = comment.is_some() || reader.text.contains('@');
    if may_count && lines.iter().any(|line| plaintext::is_counted(line.trim_ascii())) {
        return plaintext::read_rows(reader, &Vec::from_iter(lines.iter().map(|line| line.trim_ascii())));
    }
    let lines = without_heading(reader, lines);
    let top = lines.iter().take_while(|line| line.trim_matches(' ').is_empty()).count().min(lines.len() - 1);
    let (lines, mut doubts) = (&lines[top..], Vec::new());
    let mut rows = unseparated(lines, &mut doubts);
    let (mut symbols, mut last_new) = (Vec::new(), lines[0]);
    for (row, &line) in rows.iter().zip(lines) {
        let too_many = || reader.error(line, "this row has too many different characters");
        for symbol in symbols::distinct(row).ok_or_else(too_many)? {
            if !symbols.contains(&symbol) && symbols.len() < 8 {
                symbols.push(symbol);
                last_new = line;
            }
        }
    }
    let CellSymbols { dead, doubt } = CellSymbols::choose(&symbols).map_err(|cause| reader.error(last_new, cause))?;
    doubts.extend(doubt);
    dedent(&mut rows, !dead.is_empty(), comment.map_or(0, indentation));
    doubts.extend(narrow(&mut rows, &symbols, &dead, reader.wanted.is_some()).map(String::from));
    doubts.extend(close_gaps(&mut rows, &dead).map(String::from));
    doubts.into_iter().for_each(|doubt| reader.warn(WarningKind::Guess, lines[0], doubt));
    let tabs = |row: &str| row.trim_ascii_end().matches('\t').count();
    let has_odd_blank = |row: &str| match dead[..] {
        [] => !row.trim_ascii().is_empty() && tabs(row) != tabs(&rows[0]),
        _ => memchr::memchr2(b' ', b'\t', row.as_bytes()).is_some(),
    };
    if let Some(index) = rows.iter().position(|row| has_odd_blank(row)) {
        reader.warn(WarningKind::Guess, lines[index], "each blank or tab among the cells was read as one dead cell");
    }
    let rows = Vec::from_iter(rows.iter().map(|row| redrawn(row, &dead)));
    plaintext::read_rows(reader, &Vec::from_iter(std::iter::repeat_n("", top).chain(rows.iter().map(String::as_str))))
}

/// The rows without the numbers above them. Those are passed over in silence only if they give the size.
fn without_heading<'r, 'a>(reader: &mut Reader, lines: &'r [&'a str]) -> &'r [&'a str] {
    let last = lines[lines.len() - 1];
    let is_numbers = |line: &str| line.split([' ', ',', '\t']).all(|word| word.parse::<u32>().is_ok());
    let is_drawn = |line: &str| line.chars().all(|c| c == ' ' || last.contains(c)) || line.len() == last.len();
    let is_heading = |line: &&&str| is_numbers(line.trim()) && (block::is_size(line) || !is_drawn(line));
    let count = lines.iter().take(3).take_while(is_heading).count();
    // A row of one digit is a number too.
    let is_spaced = cells(last).trim().chars().skip(1).step_by(2).all(|c| c == ' ' || SEPARATORS.contains(&c));
    let width = |row: &str| cells(row).trim_end().chars().count().div_ceil(if is_spaced { 2 } else { 1 });
    match block::size_lines(lines, width) {
        0 if count > 0 && !is_numbers(cells(last).trim()) => {
            reader.warn(
                WarningKind::Omission,
                lines[0],
                "these numbers are not the picture's size, and were set aside",
            );
            &lines[count..]
        }
        sizes => &lines[sizes..],
    }
}

/// The rows with a character for each cell. Commas are dead cells, as in Golly, unless they separate every cell.
fn unseparated<'a>(lines: &[&'a str], doubts: &mut Vec<String>) -> Vec<Cow<'a, str>> {
    let rows = Vec::from_iter(lines.iter().map(|line| cells(line)));
    for separator in SEPARATORS {
        if rows.iter().any(|row| row.trim_ascii_start().contains(separator))
            && let Some(separated) = rows.iter().map(|row| separated(row, separator).map(Cow::from)).collect()
        {
            let counts = || rows.iter().filter(|row| !row.is_empty()).map(|row| row.matches(',').count());
            if counts().min() != counts().max() && !rows.iter().any(|row| row.contains(['.', '\'', '"', ' '])) {
                doubts.push("the commas were read as separating the cells, and not as dead cells".into());
            }
            return separated;
        }
    }
    let is_widened = |row: &str| row.contains('$') && row.contains('*');
    rows.into_iter().map(|row| if is_widened(&row) { row.replace('$', "..........").into() } else { row }).collect()
}

/// Takes off the indentation. Where blanks are the dead cells, only the `known` amount of it can be told from them.
fn dedent(rows: &mut [Cow<str>], draws_dead: bool, known: usize) {
    let indentation = |row: &str| row.len() - row.trim_ascii_start().len();
    let filled = || rows.iter().filter(|row| !row.trim_ascii().is_empty());
    let common = filled().map(|row| indentation(row)).min().unwrap_or(0);
    let widths = || filled().map(|row| row.trim_ascii().chars().count());
    let wanted = match draws_dead {
        false => common.min(known),
        true if widths().min() == widths().max() => usize::MAX,
        true => common,
    };
    for row in rows {
        let start = wanted.min(indentation(row));
        let end = if draws_dead { row.trim_ascii_end().len().max(start) } else { row.len() };
        if end - start < row.len() {
            *row = row[start..end].to_owned().into();
        }
    }
}

/// Halves a picture that takes two columns for a cell, so as to look square. Returns any doubt about that.
fn narrow(rows: &mut [Cow<str>], symbols: &[char], dead: &[char], is_literal: bool) -> Option<&'static str> {
    let pairs = |row: &Cow<str>, test: fn(char, char) -> bool| {
        row.chars().step_by(2).zip(row.chars().chain([' ']).skip(1).step_by(2)).all(|(even, odd)| test(even, odd))
    };
    let is_wide = rows.iter().any(|row| row.trim_ascii().chars().nth(1).is_some());
    let is_spaced = is_wide && rows.iter().all(|row| pairs(row, |_, odd| odd == ' '));
    let is_doubled = is_wide && !is_literal && rows.iter().all(|row| pairs(row, |even, odd| even == odd));
    let is_doubled =
        is_doubled && (symbols.iter().all(|&symbol| "█▓▒░".contains(symbol)) || is_no_chance(rows, symbols, dead));
    if is_spaced && dead.is_empty() {
        return Some("every blank was read as a dead cell; if some only separate cells, draw the dead ones as \".\"");
    }
    if is_spaced || is_doubled {
        rows.iter_mut().for_each(|row| *row = row.chars().step_by(2).collect());
    }
    is_doubled.then_some("each pair of characters was read as one cell; --from cells reads them as two")
}

/// Whether ordinary characters that all come in pairs must have been meant so. They need not be in plaintext, in a
/// picture that is tiny or solid, or in one that is made of blocks.
fn is_no_chance(rows: &[Cow<str>], symbols: &[char], dead: &[char]) -> bool {
    let is_dead = |c: char| c == ' ' || dead.contains(&c);
    let filled = Vec::from_iter(rows.iter().filter(|row| !row.chars().all(is_dead)));
    let is_blocks = filled.chunks(2).all(|pair| pair.get(1) == Some(&pair[0]));
    let is_large = rows.len() > 2 && rows.iter().any(|row| row.chars().count() > 4);
    is_large && rows.iter().any(|row| row.contains(is_dead)) && !is_blocks && !plaintext::is_drawn_in(symbols)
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

/// A row in `.` and `O`.
fn redrawn(row: &str, dead: &[char]) -> String {
    let [first, second] = [0, 1].map(|index| dead.get(index).copied().unwrap_or(' '));
    let cell = |symbol: char| if (symbol <= ' ') | (symbol == first) | (symbol == second) { b'.' } else { b'O' };
    // Bytes are mapped many at a time, and characters are not.
    let cells = if row.is_ascii() {
        row.bytes().map(|byte| cell(byte.into())).collect()
    } else {
        row.chars().map(cell).collect()
    };
    String::from_utf8(cells).expect("both cells are ASCII")
}
