//! The entries of a matrix, however they are separated and whatever a spreadsheet put around them.

use std::collections::HashSet;

use super::block;
use crate::Pattern;
use crate::format::reader::Reader;
use crate::format::{Error, Format, WarningKind, limits, text};
use crate::message::quoted;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Entry {
    Empty,
    Zero,
    One,
    /// Any other whole number. One that no byte holds is 0 here.
    Other(u8),
    Fraction,
    /// Not a number, which only a row's label may be.
    Word,
}

impl Entry {
    fn parse(field: &str) -> Self {
        match field {
            "" => return Self::Empty,
            "0" => return Self::Zero,
            "1" => return Self::One,
            _ => {}
        }
        let is = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(field));
        let suffix = ["f", "F", "L", "u", "u8", "i32"].iter().find_map(|suffix| field.strip_suffix(suffix));
        let number = suffix.unwrap_or(field);
        let value = if number.contains(',') { number.replace(',', ".").parse() } else { number.parse::<f64>() };
        // The digits decide, because a tiny number would round to 0.
        let mut digits = number.bytes().take_while(|byte| !b"eE".contains(byte)).filter(u8::is_ascii_digit).peekable();
        match value {
            _ if is(&["true", "alive", "live"]) => Self::One,
            _ if is(&["false", "dead"]) => Self::Zero,
            Ok(1.0) => Self::One,
            Ok(_) if digits.peek().is_none() => Self::Word,
            Ok(_) if digits.all(|digit| digit == b'0') => Self::Zero,
            Ok(value) if value == 0.0 || value.fract() != 0.0 => Self::Fraction,
            Ok(value) => Self::Other(if (0.0..256.0).contains(&value) { value as u8 } else { 0 }),
            _ => Self::Word,
        }
    }

    fn is_other(self) -> bool {
        matches!(self, Self::Other(_))
    }

    /// Under a rule of two states, any number but 0 is alive.
    fn state(self, has_states: bool) -> u8 {
        match self {
            Self::Other(state) if has_states => state,
            _ => (self == Self::One || self.is_other()).into(),
        }
    }
}

/// A row without its brackets, its frame and any remark after it.
pub fn bare(row: &str) -> &str {
    let remark = memchr::memchr2_iter(b'#', b'/', row.as_bytes())
        .find(|&at| !row[at..].starts_with('/') || row[at..].starts_with("//"));
    let row = row[..remark.filter(|&at| row[..at].ends_with([' ', '\t', ','])).unwrap_or(row.len())]
        .trim_matches([' ', '\r', '\n']);
    if row.trim_start().starts_with(['[', '{', '(']) || row.trim_end_matches([',', ';']).ends_with([']', '}', ')']) {
        return row.trim_start_matches(['[', '{', '(', ' ', '\t']).trim_end_matches([']', '}', ')', ',', ';', ' ']);
    }
    let is_bar = |c| matches!(c, '|' | '│');
    row.strip_prefix(is_bar).and_then(|row| row.strip_suffix(is_bar)).map_or(row, |row| row.trim_matches(' '))
}

/// What separates a row's fields, if more than blanks do. A comma that is not the separator is a decimal point.
fn separator(row: &str) -> Option<char> {
    let inner = row.trim_ascii_start().trim_end_matches([';', ',', ' ']);
    let is_tabbed = || {
        row.contains('\t')
            && !row.contains(",\t")
            && !row.contains("\n")
            && !inner.contains(' ')
            && (inner.contains('\t') || inner.len() < 2)
    };
    let strong = [';', '|', '│'].into_iter().find(|&mark| inner.contains(mark));
    strong.or_else(|| is_tabbed().then_some('\t')).or_else(|| [',', ';'].into_iter().find(|&mark| row.contains(mark)))
}

fn is_digits(row: &str) -> bool {
    row.bytes().fold(!row.is_empty(), |all, byte| all & byte.is_ascii_digit())
}

/// The fields of a row.
fn fields(row: &str) -> Box<dyn Iterator<Item = &str> + '_> {
    let row = bare(row);
    let unquote = |field| str::trim_ascii(field).trim_matches(['"', '\'']).trim_ascii();
    let digits = row.trim_ascii();
    let listed = digits
        .strip_suffix([',', ';'])
        .filter(|cells| cells.len() > 1 && cells.bytes().all(|byte| b"01".contains(&byte)));
    if let Some(cells) = listed {
        return fields(cells);
    }
    match separator(row) {
        // In MATLAB a semicolon ends a row.
        Some(';') if !digits.trim_end_matches(';').contains(';') && digits.contains(' ') => {
            fields(digits.trim_end_matches(';'))
        }
        Some(',') if row.starts_with('"') && row.contains("\",\"") => Box::new(row.split("\",\"").map(unquote)),
        Some(separator) => Box::new(row.split(separator).map(unquote)),
        None if is_digits(digits) => Box::new((0..digits.len()).map(move |at| &digits[at..=at])),
        None => Box::new(row.split_ascii_whitespace().map(unquote)),
    }
}

/// Whether a line is a row of numbers. Its first fields decide, and [`read`] finds any fault in the others.
pub fn is_row(line: &str) -> bool {
    let entries = Vec::from_iter(fields(line).take(8).map(Entry::parse));
    let numbers = entries.iter().filter(|entry| !matches!(entry, Entry::Empty | Entry::Word)).count();
    match entries[..] {
        [] => false,
        [Entry::Word, ..] => numbers >= 2 && numbers == entries.len() - 1 && separator(bare(line)).is_some(),
        _ => !entries.contains(&Entry::Word) && (numbers > 0 || !line.contains(char::is_alphabetic)),
    }
}

/// Whether a line is mostly cells with something between them, so that any other field is a fault in a row.
pub fn is_damaged_row(line: &str) -> bool {
    let are_cells = Vec::from_iter(fields(line).take(8).map(|field| ["0", "1"].contains(&field)));
    are_cells.starts_with(&[true, true]) || 2 * are_cells.iter().filter(|&&is_cell| is_cell).count() > are_cells.len()
}

/// Whether a line is a row, or a whole matrix with slashes or semicolons between its rows.
pub fn holds_rows(line: &str) -> bool {
    is_row(line)
        || (line.contains('/') && line.trim().split('/').all(|row| is_binary(row.trim())))
        || (line.contains(';') && line.split_terminator(';').all(|row| row.trim().contains(' ') && is_row(row)))
}

fn is_binary(word: &str) -> bool {
    word.len() > 1 && word.bytes().all(|byte| b"01".contains(&byte))
}

/// The rows of a matrix that is all on one line, such as `001/111/010`, `001 111 010` or `0 1; 1 0`.
pub fn rows_in_line(line: &str) -> Vec<&str> {
    let words = || line.split([' ', ',', ';', '/', '\t']).filter(|word| !word.is_empty());
    let parts = || line.split(';').map(str::trim).filter(|part| !part.is_empty());
    if words().all(is_binary) && (line.contains('/') || words().any(|word| word.starts_with('0'))) {
        words().collect()
    } else if parts().all(|part| part.contains(' ') || part.matches(',').count() > 1) {
        parts().collect()
    } else {
        vec![line]
    }
}

/// A digit for each entry, if a line has only numbers. Any number that is not a digit's becomes 9.
pub fn digits(line: &str) -> Option<String> {
    let digit = |field: &str| match Entry::parse(field) {
        Entry::Zero => Some('0'),
        Entry::One => Some('1'),
        Entry::Other(_) | Entry::Fraction => field.parse().ok().or(Some('9')),
        Entry::Empty => Some(' '),
        Entry::Word => None,
    };
    fields(line).map(digit).collect::<Option<String>>().filter(|digits| !digits.trim().is_empty())
}

/// The rows without any lines above them that give their size.
pub fn without_size<'r, 'a>(rows: &'r [&'a str]) -> &'r [&'a str] {
    &rows[block::size_lines(rows, |row| fields(row.trim_end_matches(',')).count())..]
}

/// The two whole numbers that are all of a row.
fn pair(row: &str) -> Option<(i64, i64)> {
    let number = |field: &str| field.parse().ok().filter(|_| field == "0" || !field.starts_with('0'));
    let mut numbers = fields(row).filter(|field| !field.is_empty()).map(number);
    let pair = numbers.next()?.zip(numbers.next()?);
    pair.filter(|_| numbers.next().is_none() && !is_digits(bare(row)))
}

/// Reads rows that are each the x and the y of a live cell.
pub fn read_coordinates(reader: &mut Reader, rows: &[&str]) -> Result<(), Error> {
    let cell =
        |row: &&str| pair(row).ok_or_else(|| reader.error(row, format!("{} is not two coordinates", quoted(row))));
    let cells = rows.iter().map(cell).collect::<Result<Vec<_>, _>>()?;
    (reader.document.format, reader.document.pattern) = (Some(Format::Life106), Pattern::from_cells(cells));
    Ok(())
}

/// Refuses pairs of numbers that may as well be coordinates, unless the caller has said what they are. Pairs of states
/// are a matrix, but for those in round brackets that all differ.
pub fn check_pairs(reader: &Reader, rows: &[&str]) -> Result<(), Error> {
    let Some(pairs) = rows.iter().map(|row| pair(row)).collect::<Option<Vec<_>>>().filter(|pairs| !pairs.is_empty())
    else {
        return Ok(());
    };
    let is_state = |number: i64| number.try_into().is_ok_and(|number| reader.state(number).is_ok());
    let are_tuples = text::before(reader.text, bare(rows[0])).ends_with('(');
    let is_set = are_tuples && HashSet::<_>::from_iter(&pairs).len() == pairs.len();
    if reader.wanted.is_some() || (!is_set && pairs.iter().all(|&(x, y)| is_state(x) && is_state(y))) {
        return Ok(());
    }
    let cause = "these pairs may be the coordinates of live cells, or a matrix two cells wide";
    Err(reader.error(rows[0], format!("{cause}; choose with --from life106 or --from matrix")))
}

struct Row<'a> {
    line: &'a str,
    entries: Vec<Entry>,
}

impl Row<'_> {
    fn is_blank(&self) -> bool {
        self.filled().next().is_none()
    }

    fn filled(&self) -> impl Iterator<Item = Entry> {
        self.entries.iter().copied().filter(|&entry| entry != Entry::Empty)
    }

    fn integers(&self) -> impl Iterator<Item = Option<i64>> {
        fields(self.line).filter(|field| !field.is_empty()).map(|field| field.parse().ok())
    }
}

/// Reads rows of any kind an entry at a time, and gives their states.
pub fn read(reader: &mut Reader, lines: &[&str]) -> Result<Vec<Vec<u8>>, Error> {
    limits::check_memory(lines.iter().map(|line| 128 + 8 * line.len() as u128).sum())?;
    let parse = |&line| Row { line, entries: fields(line).map(Entry::parse).collect() };
    let mut rows = Vec::from_iter(lines.iter().map(parse));
    // Where no 0 is written, empty fields are the dead cells. Otherwise they are a spreadsheet's margins.
    let has_zero = rows.iter().any(|row| row.entries.contains(&Entry::Zero));
    rows.retain(|row| !row.is_blank() || (!has_zero && !row.entries.is_empty()));
    let has_states = reader.has_states();
    if is_wrapped_list(reader, &rows) {
        rows.iter().try_for_each(|row| check_fields(reader, row, 0))?;
        return Ok(vec![rows.iter().flat_map(Row::filled).map(|entry| entry.state(has_states)).collect()]);
    }
    let labels = drop_labels(&mut rows, lines.first().map_or("", |first| text::before(reader.text, first)));
    for row in &rows {
        check_fields(reader, row, labels)?;
    }
    let widest = rows.iter().map(|row| row.entries.len()).max().unwrap_or(0);
    let mut is_used = vec![!has_zero; widest];
    for row in &rows {
        is_used.iter_mut().zip(&row.entries).for_each(|(is_used, &entry)| *is_used |= entry != Entry::Empty);
    }
    for row in &mut rows {
        let mut columns = is_used.iter();
        row.entries.retain(|_| columns.next() == Some(&true));
    }
    let Some(first) = rows.first().filter(|_| rows.iter().any(|row| !row.is_blank())) else {
        return Err(Error::new("not a pattern: every field is empty"));
    };
    let width = first.entries.len();
    if let Some(row) = rows.iter().find(|row| row.entries.len() != width) {
        return Err(ragged(reader, (first.line, width), (row.line, row.entries.len())));
    }
    check_doubts(reader, &rows, has_zero)?;
    Ok(rows.iter().map(|row| row.entries.iter().map(|entry| entry.state(has_states)).collect()).collect())
}

/// Whether these are the lines of one flat list of the caller's size, so that the last is the shortest.
fn is_wrapped_list(reader: &Reader, rows: &[Row]) -> bool {
    let lengths = Vec::from_iter(rows.iter().map(|row| row.filled().count()));
    matches!(&lengths[..], [full @ .., last] if full.iter().all(|length| *length == full[0] && length > last))
        && reader.width_of_flat_list(lengths.iter().sum()).is_some()
        && rows.iter().all(|row| !row.entries.contains(&Entry::Word))
}

fn ragged(reader: &Reader, (first, width): (&str, usize), (row, length): (&str, usize)) -> Error {
    let first = reader.line_of(first);
    let entries = if length == 1 { "entry" } else { "entries" };
    reader.error(row, format!("this row has {length} {entries}, but the first, on line {first}, has {width}"))
}

/// Refuses a field that is no state, or that looks like several cells run together.
fn check_fields(reader: &Reader, row: &Row, labels: usize) -> Result<(), Error> {
    if !row.entries.iter().any(|entry| matches!(entry, Entry::Word | Entry::Fraction | Entry::Other(_))) {
        return Ok(());
    }
    for (field, entry) in fields(row.line).skip(labels).zip(&row.entries) {
        let is_run_together = field.starts_with('0') && field.bytes().all(|byte| b"01".contains(&byte));
        let cause = match entry {
            Entry::Word if field.contains("...") => "stands for entries that were left out; print the whole matrix",
            Entry::Word => "is not a number",
            Entry::Fraction => "is not a whole number; if the entries are chances, turn them into 0 and 1 first",
            Entry::Other(_) if is_run_together => "could be one number or several cells; separate all cells or none",
            Entry::Other(state) if reader.has_states() && (*state == 0 || reader.state((*state).into()).is_err()) => {
                &format!("is not one of the rule's states, which are 0 to {}", reader.document.rule.states() - 1)
            }
            _ => continue,
        };
        return Err(reader.error(field, format!("{} {cause}", quoted(field))));
    }
    Ok(())
}

/// Drops a column of labels, and with it a row of column numbers. Returns how many columns went.
fn drop_labels(rows: &mut Vec<Row>, above: &str) -> usize {
    let [first, second, ..] = &rows[..] else { return 0 };
    let has_corner = first.entries.first() == Some(&Entry::Empty) || first.entries.len() + 1 == second.entries.len();
    let has_heading = has_corner && first.entries.len() > 2 && counts_up(first.integers());
    let body = &rows[has_heading.into()..];
    // In `a: 0, 1, 0` the first field is a label and a cell.
    let is_label = |field: &str| {
        let is_name = field.contains(char::is_alphabetic) && !field.contains([':', '=', '[', '(', '{']);
        is_name || !field.ends_with(|c: char| c.is_ascii_digit())
    };
    let are_words =
        body.iter().all(|row| row.entries.first() == Some(&Entry::Word) && fields(row.line).take(1).all(is_label));
    let names = above.trim_end().rsplit(['\n', text::SOFT_BREAK]).next().unwrap_or_default();
    let has_names =
        rows.len() > 2 && fields(names).skip_while(|name| name.is_empty()).count() + 1 == first.entries.len();
    let are_numbered = (has_heading || has_names)
        && body.iter().all(|row| row.entries.first() != Some(&Entry::Empty))
        && counts_up(body.iter().map(|row| row.integers().next().flatten()));
    if !are_words && !are_numbered {
        return 0;
    }
    rows.drain(..usize::from(has_heading));
    rows.iter_mut().for_each(|row| drop(row.entries.drain(..1)));
    1
}

/// Whether the numbers are 0, 1, 2 and so on, or 1, 2, 3.
pub fn counts_up(mut numbers: impl Iterator<Item = Option<i64>>) -> bool {
    let first = numbers.next().flatten().filter(|first| (0..=1).contains(first));
    first.is_some_and(|first| numbers.zip(first + 1..).all(|(number, wanted)| number == Some(wanted)))
}

/// Refuses a matrix that seems to have a heading or an index among its cells, unless the caller says that it is a matrix.
fn check_doubts(reader: &mut Reader, rows: &[Row], has_zero: bool) -> Result<(), Error> {
    let (first, width) = (&rows[0], rows[0].entries.len());
    let has_other = |rows: &[Row]| rows.iter().any(|row| row.entries.iter().any(|entry| entry.is_other()));
    let gap = rows.iter().find(|row| row.entries.contains(&Entry::Empty));
    if let Some(row) = gap.filter(|_| has_zero) {
        reader.warn(WarningKind::Guess, row.line, "an empty field was read as a dead cell");
    }
    let is_bare = |row: &Row| is_digits(row.line.trim_ascii());
    let doubt = if reader.wanted.is_some() {
        return Ok(());
    } else if width > 1 && rows.len() > 2 && is_bare(first) && !rows[1..].iter().any(is_bare) {
        "this number looks like a heading"
    } else if !has_other(rows) || reader.has_states() {
        return Ok(());
    } else if width > 2 && rows.len() > 1 && counts_up(first.integers()) && !has_other(&rows[1..]) {
        "this row looks like column numbers"
    } else if rows.len() > 2 && counts_up(rows.iter().map(|row| row.integers().next().flatten())) {
        "the first column looks like row numbers"
    } else if rows.len() > 2 && !first.entries.contains(&Entry::Zero) && !has_other(&rows[1..]) {
        "this row has other numbers than the rest, like a heading"
    } else {
        if !has_zero && gap.is_none() {
            reader.warn(WarningKind::Guess, first.line, "no entry is 0, so every cell is alive");
        }
        return Ok(());
    };
    Err(reader.error(first.line, format!("{doubt}; remove it, or give --from matrix to read it as cells")))
}
