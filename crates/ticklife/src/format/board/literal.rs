//! Finding a board in a program's text: `[[0, 1], [1, 0]]`, `{{0, 1}, {1, 0}}` or `[0 1; 1 0]`.

use crate::format::reader::Reader;
use crate::format::{Error, limits, text};
use crate::message::quoted;

/// Deeper brackets than these are not looked into.
const DEEPEST: usize = 64;

/// A pair of brackets that is still open.
struct Group<'a> {
    /// Where its contents start.
    start: usize,
    /// Whether it is an index or a size, as in `int[3][3]`.
    is_subscript: bool,
    /// The contents of the groups directly in it.
    children: Vec<&'a str>,
    /// Whether any of those has groups of its own.
    is_deep: bool,
}

/// The rows of each literal in a slice of the text whose innermost lists include one that passes `is_row`.
pub fn find<'a>(reader: &Reader<'a>, all: &'a str, is_row: impl Fn(&str) -> bool) -> Result<Vec<Vec<&'a str>>, Error> {
    let bytes = all.as_bytes();
    if memchr::memchr3(b'[', b'{', b'(', bytes).is_none() {
        return Ok(Vec::new());
    }
    let mut open: Vec<Group> = Vec::new();
    let mut boards: Vec<Vec<&str>> = Vec::new();
    let (mut at, mut subscript_end) = (0, usize::MAX);
    while let Some(&byte) = bytes.get(at) {
        match (byte, bytes.get(at + 1)) {
            (b'/', Some(b'/')) | (b'#', Some(b' ' | b'[' | b'(')) => at += text::first_line(&all[at..]).0.len(),
            (b'!' | b'#', _) if at == 0 || bytes[at - 1] == b'\n' => at += text::first_line(&all[at..]).0.len(),
            (b'/', Some(b'*')) => at += all[at..].find("*/").unwrap_or(all.len()),
            (b'[' | b'{' | b'(', _) if open.len() < DEEPEST => {
                let follows_name = at == subscript_end || bytes[..at].last().is_some_and(u8::is_ascii_alphanumeric);
                open.push(Group {
                    start: at + 1,
                    is_subscript: byte == b'[' && follows_name,
                    children: Vec::new(),
                    is_deep: false,
                });
            }
            (b']' | b'}' | b')', _) => match open.pop() {
                Some(group) if group.is_subscript => subscript_end = at + 1,
                Some(group) => {
                    let contents = &all[group.start..at];
                    if let Some(parent) = open.last_mut() {
                        parent.is_deep |= !group.children.is_empty();
                        parent.children.push(contents);
                        limits::check_memory(64 * parent.children.len() as u128)?;
                    }
                    boards.extend(rows_of(reader, group, contents, &is_row)?);
                }
                None if byte == b']' && !boards.is_empty() => {
                    let cause = "this \"]\" closes nothing; some rows may be outside the board";
                    return Err(reader.error(&all[at..], cause));
                }
                None => {}
            },
            _ => {}
        }
        at += 1;
    }
    match open.iter().find(|group| !group.is_deep && group.children.iter().any(|child| is_row(child))) {
        Some(group) if boards.is_empty() && starts_with_bracket(&all[group.start..]) => Err(reader
            .error(&all[group.start..], "the bracket around the rows is never closed; the input may be cut short")),
        _ => Ok(boards),
    }
}

fn starts_with_bracket(contents: &str) -> bool {
    contents.trim_start().trim_start_matches("vec!").starts_with(['[', '{', '('])
}

/// The rows of a closed group, if it is a board.
fn rows_of<'a>(
    reader: &Reader<'a>,
    group: Group<'a>,
    contents: &'a str,
    is_row: impl Fn(&str) -> bool,
) -> Result<Option<Vec<&'a str>>, Error> {
    let before = text::before(reader.text, contents);
    let is_round = before.ends_with('(');
    if group.children.is_empty() {
        // A flat list, whose rows end at semicolons or line breaks. Within another list it is just a wrapped row.
        let is_inner = before[..before.len() - 1].trim_end().ends_with(['[', '{', ',', ']']);
        let rows = contents.split([';', '\n', text::SOFT_BREAK]).filter(|row| !row.trim().is_empty());
        let rows = Vec::from_iter(rows.take(if is_inner { 0 } else { usize::MAX }));
        let entries = || contents.split([',', ' ']).filter(|entry| !entry.is_empty()).count();
        let has_rows = rows.len() > 1 || (rows.len() == 1 && reader.width_of_flat_list(entries()).is_some());
        return Ok((has_rows && rows.iter().take(2).all(|row| is_row(row))).then_some(rows));
    }
    let rows = group.children;
    let is_lone_row = rows.len() == 1 && !is_round && starts_with_bracket(contents) && !rows[0].contains(';');
    let is_code = rows.windows(2).any(|pair| text::before(text::after(contents, pair[0]), pair[1]).starts_with(");"));
    if group.is_deep || is_code || !(rows.len() > 1 || is_lone_row) || !rows.iter().any(|row| is_row(row)) {
        return Ok(None);
    }
    if let Some(row) = rows.iter().find(|row| row.trim().is_empty()) {
        return Err(reader.error(row, "this row is empty"));
    }
    let starts = std::iter::once(contents).chain(rows.iter().map(|row| text::after(contents, row)));
    for (index, rest) in starts.enumerate() {
        let next = rows.get(index);
        check_gap(reader, next.map_or(rest, |next| text::before(rest, next)), next.is_some())?;
    }
    Ok(Some(rows))
}

/// Refuses anything between two rows but commas, comments and what opens the next row, such as `vec![`.
fn check_gap(reader: &Reader, gap: &str, opens_row: bool) -> Result<(), Error> {
    for line in text::lines(gap) {
        let code = line.split(['/', '#']).next().unwrap_or(line);
        if code.contains("...") || code.contains('*') || code.contains(" for ") {
            return Err(reader.error(code, "some rows are left out or computed here; every row must be spelled out"));
        }
        let is_opening = |item: &str| opens_row && item.ends_with(['[', '{', '(']);
        let mut items = code.split(',').map(|item| item.trim_start_matches([']', '}', ')']).trim());
        if let Some(item) = items.find(|item| item.contains(char::is_alphanumeric) && !is_opening(item)) {
            return Err(reader.error(item, format!("{} is among the rows, but is not one", quoted(item))));
        }
    }
    Ok(())
}
