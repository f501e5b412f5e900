//! The text of a web page, or of a piece of one.

use std::borrow::Cow;

use crate::format::text::{self, SOFT_BREAK};

/// The elements that start or end a line.
const BLOCKS: &[&str] = &[
    "blockquote",
    "body",
    "br",
    "code",
    "dd",
    "div",
    "dt",
    "h1",
    "h2",
    "h3",
    "h4",
    "html",
    "li",
    "nowiki",
    "p",
    "pre",
    "table",
    "textarea",
    "title",
    "tr",
];

/// The name of the tag that starts `text`, in lower case, and whether it is a closing one.
fn tag_name(text: &str) -> Option<(String, bool)> {
    let inside = text.strip_prefix('<')?;
    let (name, rest) = text::split_while(inside.strip_prefix('/').unwrap_or(inside), |c| c.is_ascii_alphanumeric());
    let is_tag = name.starts_with(char::is_alphabetic) && rest.chars().next().is_none_or(|c| "> /-:\t\r\n".contains(c));
    is_tag.then(|| (name.to_ascii_lowercase(), inside.starts_with('/')))
}

pub fn has_tag(line: &str) -> bool {
    let is_known = |name: &str| BLOCKS.contains(&name) || ["span", "tt"].contains(&name);
    line.match_indices('<').any(|(at, _)| tag_name(&line[at..]).is_some_and(|(name, _)| is_known(&name)))
}

/// What a browser would show, with a line for each row of a table and tabs between its cells.
pub fn to_text(page: &str) -> String {
    let mut out = Text::default();
    let mut rest = page;
    while let Some(start) = rest.find('<') {
        out.push(&rest[..start]);
        rest = &rest[start..];
        let (name, closes) = tag_name(rest).unwrap_or_default();
        let terminator = match name.as_str() {
            "script" | "style" if !closes => format!("</{}>", &rest[1..=name.len()]),
            "" if rest.starts_with("<!--") => "-->".into(),
            "" if !rest.starts_with("<!") && !rest.starts_with("<?") => {
                out.push("<");
                rest = &rest[1..];
                continue;
            }
            _ => ">".into(),
        };
        let tag;
        (tag, rest) = rest.split_at(rest.find(&terminator).map_or(rest.len(), |end| end + terminator.len()));
        out.owed_lines += tag.matches('\n').count();
        match name.as_str() {
            "tr" => (out.in_row, out.cells) = (!closes, 0),
            "td" | "th" if !closes => out.start_cell(),
            "pre" | "code" => out.in_row = false,
            _ => {}
        }
        let ends_line = rest.trim_start_matches([' ', '\r']).starts_with('\n');
        let is_empty_line = out.text.ends_with(['\n', SOFT_BREAK]);
        if BLOCKS.contains(&name.as_str()) && !out.in_row && !ends_line && (name == "br" || !is_empty_line) {
            out.text.push(SOFT_BREAK);
        }
    }
    out.push(rest);
    out.text
}

#[derive(Default)]
struct Text {
    text: String,
    /// Line breaks that fell within tags and table rows. They are put back at the next one, to keep the numbering.
    owed_lines: usize,
    in_row: bool,
    cells: usize,
}

impl Text {
    fn push(&mut self, words: &str) {
        if self.in_row {
            self.owed_lines += words.matches('\n').count();
            self.text.extend(words.split_whitespace());
        } else if let Some((line, rest)) = words.split_once('\n') {
            self.text.extend([line, &"\n".repeat(1 + std::mem::take(&mut self.owed_lines)), rest]);
        } else {
            self.text.push_str(words);
        }
    }

    fn start_cell(&mut self) {
        if self.cells > 0 {
            self.text.push('\t');
        }
        self.cells += 1;
    }
}

/// A line with characters in place of `&gt;`, `&#36;` and their like.
pub fn decode_entities(line: &str) -> Cow<'_, str> {
    let Some((first, rest)) = line.split_once('&') else { return line.into() };
    let mut decoded = String::from(first);
    for piece in rest.split('&') {
        match piece.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest))) {
            Some((character, rest)) => decoded.extend([character.encode_utf8(&mut [0; 4]), rest]),
            None => decoded.extend(["&", piece]),
        }
    }
    decoded.into()
}

fn entity(name: &str) -> Option<char> {
    const NAMED: [(&str, char); 8] = [
        ("amp", '&'),
        ("apos", '\''),
        ("dollar", '$'),
        ("excl", '!'),
        ("gt", '>'),
        ("lt", '<'),
        ("nbsp", ' '),
        ("quot", '"'),
    ];
    let code = match (text::strip_prefix(name, "#x"), name.strip_prefix('#')) {
        (Some(digits), _) => u32::from_str_radix(digits, 16).ok()?,
        (_, Some(digits)) => digits.parse().ok()?,
        _ => NAMED.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?.1.into(),
    };
    char::from_u32(code).map(|character| match character {
        '\n' => SOFT_BREAK,
        _ if character.is_whitespace() => ' ',
        _ => character,
    })
}
