//! Patterns that are held in a program's strings, or in Markdown's inline code.

use std::borrow::Cow;

use crate::format::text::{self, SOFT_BREAK};

/// What a line's strings hold, a line for each, if that is a pattern or rows of one. Any other line stays as it is.
pub fn contents(line: &str) -> Cow<'_, str> {
    // An escaped quotation mark ends no string, so it is hidden meanwhile behind a character that cleaning removed.
    if line.contains("\\\"") {
        return contents(&line.replace("\\\"", "\0")).replace('\0', "\\\"").into();
    }
    let marks = ["\"\"\"", "'''", "`", "\"", "'"];
    marks.into_iter().find_map(|mark| between(line, mark)).unwrap_or(line.into())
}

fn between<'a>(line: &'a str, mark: &str) -> Option<Cow<'a, str>> {
    let (before, rest) = line.split_once(mark)?;
    let Some((_, after)) = rest.rsplit_once(mark) else {
        // One end of a string that spans lines.
        return match (opens_string(before), is_punctuation(rest)) {
            (true, false) => Some(rest.into()),
            (true, true) if rest.starts_with("#;") => Some("".into()),
            (true, true) if before.trim().is_empty() || before.contains('=') => Some(rest.trim_matches(is_code).into()),
            (_, true) if !text::is_prose(before) => Some(before.into()),
            _ => None,
        };
    };
    let pieces = || text::before(rest, after).split_terminator(mark);
    let strings = || pieces().step_by(2);
    let whole = Vec::from_iter(strings().filter(|string| is_whole_pattern(string)));
    if !whole.is_empty() && !is_whole_pattern(before) {
        return Some(join(&whole).into());
    }
    // Otherwise each string is a row, apart from a key before them all.
    let is_keyed = pieces().nth(1).is_some_and(|gap| gap.trim_start().starts_with(':') && gap.contains('['));
    let rows = Vec::from_iter(strings().skip(is_keyed.into()));
    let are_rows = match rows[..] {
        [only] => is_row(only) || is_line(only),
        _ => rows.iter().all(|row| row.chars().nth(1).is_some() && is_row(row)),
    };
    let mut gaps = pieces().skip(if is_keyed { 3 } else { 1 }).step_by(2);
    (are_rows && opens_string(before) && is_punctuation(after) && gaps.all(is_punctuation)).then(|| join(&rows).into())
}

fn join(strings: &[&str]) -> String {
    let lines = strings.iter().map(|string| string.strip_suffix("\\n").unwrap_or(string));
    Vec::from_iter(lines).join(SOFT_BREAK.encode_utf8(&mut [0]))
}

fn is_code(character: char) -> bool {
    character.is_whitespace() || ",;+)]}\\".contains(character)
}

/// Whether this is what may follow a string in a program.
fn is_punctuation(after: &str) -> bool {
    let rest = after.trim_start_matches(is_code);
    rest.is_empty() || rest.starts_with("//") || rest.starts_with("# ") || rest.starts_with("#;")
}

/// Whether this is what may come before a string in a program, and is not an RLE header up to its rule.
fn opens_string(before: &str) -> bool {
    let code = before.trim_end_matches(['r', '#', '@']).trim_end();
    before.trim().is_empty() || code.trim() == "+" || (code.ends_with(['=', '(', '[', '{']) && !is_whole_pattern(code))
}

/// Whether a string is surely a pattern, whatever is around it: it has an RLE header, RLE's rows or a pattern's lines.
fn is_whole_pattern(string: &str) -> bool {
    let start = String::from_iter(string.chars().take(64).filter(|c| *c != ' ')).to_ascii_lowercase();
    let lines = || string.trim_end_matches("\\n").split("\\n");
    let has_lines = lines().nth(1).is_some() && lines().any(|line| is_row(line) || (line.len() > 1 && is_line(line)));
    (start.starts_with("x=") && start.contains(",y=")) || has_lines || (string.contains('$') && !text::is_prose(string))
}

/// Whether a string is a row of a picture, or of binary digits.
fn is_row(string: &str) -> bool {
    let cells = string.strip_suffix("\\n").unwrap_or(string);
    let is_drawn = |c: char| " .-_*#@OoXx".contains(c) || !c.is_ascii() && !c.is_alphabetic();
    !cells.is_empty() && (cells.chars().all(is_drawn) || cells.bytes().all(|byte| b"01".contains(&byte)))
}

/// Whether a string that stands alone is a line of a pattern file.
fn is_line(string: &str) -> bool {
    string.starts_with(['#', '!', '[']) || !text::is_prose(string)
}

/// A line without the backslashes of a string or of Markdown.
pub fn unescaped(line: &str) -> Cow<'_, str> {
    if !line.contains('\\') {
        return line.into();
    }
    let mut out = String::with_capacity(line.len());
    let mut characters = line.chars();
    while let Some(character) = characters.next() {
        if character != '\\' {
            out.push(character);
            continue;
        }
        match characters.next() {
            Some('n') if !characters.as_str().trim_end_matches('\\').is_empty() => out.push(SOFT_BREAK),
            Some('n' | 'r') | None => {}
            Some('t') => out.push('\t'),
            Some(escaped) if escaped.is_ascii_punctuation() => out.push(escaped),
            Some(other) => out.extend(['\\', other]),
        }
    }
    out.into()
}
