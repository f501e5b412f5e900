//! The line that gives an RLE pattern's size and rule.

use crate::format::text;

pub struct Header<'a> {
    /// 0 if it is not given.
    pub width: u64,
    pub height: u64,
    pub rule: Option<&'a str>,
    /// The rest of the line, where cells may follow.
    pub rest: &'a str,
}

impl<'a> Header<'a> {
    /// Parses a line that starts with `x =` and a number. The other fields may be in any order, or absent.
    pub fn parse(line: &'a str) -> Option<Self> {
        let (key, value) = field(line)?;
        if !key.eq_ignore_ascii_case("x") || !value.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        Some(Self::parse_fields(line))
    }

    /// Parses the second line of a header that was broken between its fields.
    pub fn parse_continuation(line: &'a str) -> Option<Self> {
        field(line).filter(|(key, _)| !key.eq_ignore_ascii_case("x")).map(|_| Self::parse_fields(line))
    }

    /// Parses a line from its `rule =` on, whatever is left of the header before that.
    pub fn parse_remnant(line: &'a str) -> Option<Self> {
        let start = line.to_ascii_lowercase().find("rule").filter(|_| !line.trim_start().starts_with('#'))?;
        Self::parse_continuation(&line[start..])
    }

    fn parse_fields(line: &'a str) -> Self {
        let mut header = Self { width: 0, height: 0, rule: None, rest: line };
        while let Some((key, value)) = field(header.rest) {
            let (number, after_number) = text::split_while(value, |c| c.is_ascii_digit() || c == '-');
            header.rest = match key.to_ascii_lowercase().as_str() {
                "x" => {
                    header.width = number.parse().unwrap_or(0);
                    after_number
                }
                "y" => {
                    header.height = number.parse().unwrap_or(0);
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
        }
        header.rest = header.rest.trim_start_matches(is_separator);
        header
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
