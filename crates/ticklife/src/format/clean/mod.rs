//! Taking off what a pattern was pasted in, so that no reader has to know about it.
//!
//! Cleaning knows nothing of formats. Every line keeps its number, comments keep their words, and prose stays where
//! it is, to be set aside later.

mod characters;
mod html;
mod json;
mod margin;
mod numpy;
mod strings;
mod wrappers;

use std::borrow::Cow;

use super::text::{self, PAGE_BREAK, SOFT_BREAK};
pub use characters::visible;
pub use html::to_text as html_to_text;
use margin::Margin;
pub use numpy::without_scalar_types;

/// The text with its lines ending in `\n` or `\r\n`, and without quoting, markup or invisible characters.
pub fn clean(text: &str) -> String {
    let visible = characters::visible(text);
    let unpacked = without_margin(json::contents(&visible));
    // A pattern that was flattened into one line may start with a comment, and the rest must not be taken for it.
    let keeps_comments = text::filled_lines(&unpacked).nth(1).is_some();
    let is_comment = |line: &str| keeps_comments && is_free_text(wrappers::unquoted(line)) && !line.contains("<br");
    let is_html = memchr::memchr(b'<', unpacked.as_bytes()).is_some()
        && text::lines(&unpacked).any(|line| html::has_tag(line) && !is_comment(line));
    let plain = if is_html { without_margin(html::to_text(&unpacked).into()) } else { unpacked };
    let plain = if is_html { json::contents(&plain) } else { Cow::Borrowed(&*plain) };
    let cleaned = each_line(&plain, |line, out| clean_line(line, keeps_comments, out));
    if is_flattened(&cleaned) { unflattened(&cleaned) } else { cleaned }
}

/// Whether cleaning took off more than marks, as it does from a program or a web page around a pattern.
pub fn has_lost_words(text: &str, cleaned: &str) -> bool {
    let letters = |text: &str| {
        let parts = text::lines(text).flat_map(wrappers::unwrapped);
        parts.flat_map(str::bytes).filter(u8::is_ascii_alphabetic).count()
    };
    letters(cleaned) < letters(text)
}

/// The text with what `rewrite` puts out in place of each line, before the same ending.
fn each_line(mut rest: &str, rewrite: impl Fn(&str, &mut String)) -> String {
    let mut out = String::with_capacity(rest.len());
    while !rest.is_empty() {
        let (line, following) = text::first_line(rest);
        rewrite(line, &mut out);
        out.push_str(text::before(&rest[line.len()..], following));
        rest = following;
    }
    out
}

fn without_margin(all: Cow<str>) -> Cow<str> {
    let Some(margin) = Margin::of(text::filled_lines(&all)) else { return all };
    each_line(&all, |line, out| out.push_str(margin.strip(line))).into()
}

/// Whether a file with `#` lines lost its line breaks, as it does in a field that holds one line.
fn is_flattened(text: &str) -> bool {
    let line = text.trim();
    (line.starts_with('#') || line.starts_with("[M2]")) && text::filled_lines(line).nth(1).is_none()
}

/// Breaks a line before each `#` field and each `x =`.
fn unflattened(line: &str) -> String {
    let starts_line = |rest: &str| {
        matches!(
            rest.as_bytes(),
            [b'#', b'A'..=b'Z' | b'r', ..] | [b'x' | b'X', b'=', ..] | [b'x' | b'X', b' ', b'=', ..]
        )
    };
    line.char_indices().map(|(at, c)| if c == ' ' && starts_line(&line[at + 1..]) { SOFT_BREAK } else { c }).collect()
}

fn clean_line(line: &str, keeps_comments: bool, out: &mut String) {
    let line = wrappers::unquoted(line);
    if !line.bytes().fold(false, |found, byte| found | is_suspect(byte)) {
        out.push_str(line);
    } else if keeps_comments && is_free_text(line) {
        out.push_str(wrappers::before_closing(line));
    } else {
        let plain = characters::plain(&html::decode_entities(&without_scalar_types(line)));
        // This tag only changes the typeface, and may be around each row.
        let plain = ["[tt]", "[/tt]", "[TT]", "[/TT]"].iter().fold(plain, |line, tag| line.replace(tag, ""));
        let pieces = wrappers::unwrapped(wrappers::unquoted(&plain)).into_iter();
        let pieces = Vec::from_iter(pieces.map(|piece| strings::unescaped(&strings::contents(piece)).into_owned()));
        let page_break = String::from_iter([SOFT_BREAK, PAGE_BREAK, SOFT_BREAK]);
        out.push_str(&pieces.join(&page_break));
        if ["\"\"\"", "'''"].iter().any(|end| line.trim_end().ends_with(end)) {
            out.push_str(&page_break);
        }
    }
}

/// Whether a line is a comment in words. The `#` lines that hold cells or a rule are cleaned like any other.
fn is_free_text(line: &str) -> bool {
    const FIELDS: [&str; 11] =
        ["#Life", "#MCell", "#L", "#P", "#R", "#G", "#RULE", "#GOLLY", "#GAME", "#BOARD", "#WRAP"];
    let tag = text::first_word(line).0;
    (tag.starts_with('!') || text::is_tagged(line)) && !FIELDS.iter().any(|field| field.eq_ignore_ascii_case(tag))
}

/// Whether a byte could be part of something that cleaning changes.
#[inline(always)]
fn is_suspect(byte: u8) -> bool {
    let is_usual = (byte.wrapping_sub(b' ') < b'~' - b' ') | (byte == b'\t');
    b"\"&'/:<>[\\`".iter().fold(!is_usual, |found, &suspect| found | (byte == suspect))
}
