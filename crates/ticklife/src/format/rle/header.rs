//! The line that gives an RLE pattern's size and rule.

use crate::format::text;
use crate::rule::{is_whole_name, without_grid};

#[derive(Default)]
pub struct Header<'a> {
    /// `None` if it is not given, and 0 if it is no size.
    pub width: Option<u64>,
    pub height: Option<u64>,
    pub rule: Option<&'a str>,
    /// The text after it.
    pub rest: &'a str,
}

impl<'a> Header<'a> {
    /// Parses the header that a text starts with, whose first field is a width or a rule. The others may be in any
    /// order or absent, and a mail program may have broken the line between them.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (key, value) = field(text::first_line(text).0)?;
        let is_number = value.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit());
        let is_width = key.eq_ignore_ascii_case("x") && is_number;
        if !is_width && !key.eq_ignore_ascii_case("rule") {
            return None;
        }
        let mut header = Self { rest: text, ..Self::default() };
        while let Some((key, value)) = text::filled_lines(header.rest).next().and_then(field) {
            let (number, after_number) = text::split_while(value, |c| c.is_ascii_digit() || c == '-');
            let rest = match key.to_ascii_lowercase().as_str() {
                "x" if header.width.is_some() => break,
                "x" => {
                    header.width = number.parse().ok().or(Some(0));
                    after_number
                }
                "y" => {
                    header.height = number.parse().ok().or(Some(0));
                    after_number
                }
                "rule" | "rules" | "r" => {
                    let (rule, rest) = split_rule(value);
                    header.rule = Some(rule.trim_matches(['"', '\'', ',', ';', ' '])).filter(|rule| !rule.is_empty());
                    rest
                }
                // Fields that other programs add, such as `h` and `v`.
                _ => text::split_while(value, |c| c != ',' && !c.is_whitespace()).1,
            };
            header.rest = text::from(text, rest.trim_start_matches(is_separator));
        }
        Some(header)
    }
}

fn is_separator(character: char) -> bool {
    character == ',' || character == ';' || character.is_whitespace()
}

/// The key of a leading `key = value`, and the text from the value on.
fn field(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = text::split_while(text.trim_start_matches(is_separator), |c| c.is_ascii_alphabetic());
    let value = rest.trim_start().strip_prefix(['=', ':'])?;
    (!key.is_empty() && (rest.trim_start().starts_with('=') || key.eq_ignore_ascii_case("rule")))
        .then(|| (key, value.trim_start()))
}

/// Splits a rule from the fields, cells or comment after it. It may have blanks in it, as `B3 / S23` has.
fn split_rule(value: &str) -> (&str, &str) {
    let line = text::first_line(value).0;
    if is_whole_name(without_grid(line)) {
        return (line, text::after(value, line));
    }
    let mut words = value.split_whitespace();
    let Some(mut last) = words.next() else { return (value, value) };
    // In `rule=B3/S23,h=0` no blank comes before the next field.
    if let Some((comma, _)) = last.match_indices(',').take(16).find(|&(comma, _)| field(&last[comma..]).is_some()) {
        return value.split_at(comma);
    }
    for word in words.take(32) {
        let rest = text::from(value, word);
        let is_joined = last.ends_with(['/', ':']) || (last.ends_with(',') && word.starts_with(char::is_numeric));
        let starts_cells = rest.split_whitespace().find(|word| !word.bytes().all(|byte| byte.is_ascii_digit()));
        let starts_cells = starts_cells.is_some_and(|word| word.contains(['$', '!']) || is_runs(word));
        if word.starts_with(['#', '!']) || field(rest).is_some() || (starts_cells && !is_joined) {
            break;
        }
        last = word;
    }
    let rest = text::after(value, last);
    (text::before(value, rest), rest)
}

/// Whether a word is runs of cells, and not a rule's `b3`.
fn is_runs(word: &str) -> bool {
    word.bytes().all(|byte| b"0123456789boBO.A".contains(&byte)) && word.contains(['o', 'O', '.', 'A'])
        || word.trim_start_matches(char::is_numeric) == "b"
}
