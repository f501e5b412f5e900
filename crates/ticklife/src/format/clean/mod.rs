//! Taking off what a pattern was pasted in, so that no reader has to know about it.
//!
//! Cleaning knows nothing of formats. Every line keeps its number, comments keep their words, and prose stays where
//! it is for detection to step over.

mod characters;
mod html;
mod margin;
mod numpy;
mod strings;
mod wrappers;

use std::borrow::Cow;

use super::text::{self, SOFT_BREAK};
pub use characters::visible;
use margin::Margin;
pub use numpy::without_scalar_types;

/// The text with its lines ending in `\n` or `\r\n`, and without quoting, markup or invisible characters.
///
/// A tidy file is walked once, at the speed of memory, and is not copied.
pub fn clean(text: &str) -> Cow<'_, str> {
    let is_all_suspect = Margin::of(filled_lines(text)).is_some() || is_flattened(text);
    let (head, tail) = text.split_at(if is_all_suspect { text.len() } else { end_of_suspect_lines(text) });
    let visible = characters::visible(head);
    // A pattern that was flattened into one line may start with a comment, and the rest must not be taken for it.
    let all_lines = || filled_lines(&visible).chain(filled_lines(tail));
    let keeps_comments = all_lines().nth(1).is_some();
    let margin = Margin::of(all_lines()).filter(|_| tail.is_empty());
    let is_markup = |line| html::has_tag(line) && !(keeps_comments && is_comment(wrappers::unquoted(line)));
    let is_html = text::lines(&visible).any(is_markup);
    let plain = if is_html { html::to_text(&visible).into() } else { Cow::Borrowed(&*visible) };

    let mut cleaned = String::with_capacity(plain.len());
    for piece in plain.split_inclusive(['\n', SOFT_BREAK]) {
        let line = text::first_line(piece).0;
        let ending = &piece[line.len()..];
        clean_line(margin.map_or(line, |margin| margin.strip(line)), keeps_comments, &mut cleaned);
        cleaned.push_str(ending);
    }
    if tail.is_empty() && is_flattened(&cleaned) {
        cleaned = unflattened(&cleaned);
    }
    if cleaned == head { text.into() } else { (cleaned + tail).into() }
}

fn filled_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    text::lines(text).filter(|line| !line.trim().is_empty())
}

/// Whether a file with `#` lines lost its line breaks, as it does in a field that holds one line.
fn is_flattened(text: &str) -> bool {
    let line = text.trim();
    (line.starts_with('#') || line.starts_with("[M2]")) && text::first_line(line).1.is_empty()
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
    } else if keeps_comments && is_comment(line) {
        out.push_str(wrappers::before_closing(line));
    } else {
        let line = characters::plain(&html::decode_entities(&without_scalar_types(line)));
        let line = wrappers::unwrapped(wrappers::unquoted(&line));
        out.push_str(&strings::unescaped(&strings::contents(line)));
    }
}

/// Whether a line holds free text. The `#` lines that hold cells or a rule are cleaned like any other.
fn is_comment(line: &str) -> bool {
    const FIELDS: [&str; 9] = ["#L", "#P", "#R", "#G", "#RULE", "#GOLLY", "#GAME", "#BOARD", "#WRAP"];
    let tag = text::first_word(line).0;
    matches!(tag.as_bytes(), [b'!', ..] | [b'#', b'A'..=b'Z' | b'a'..=b'z', ..])
        && !FIELDS.iter().any(|field| field.eq_ignore_ascii_case(tag))
}

/// Whether a byte could be part of something that cleaning changes. Carriage returns are judged elsewhere.
#[inline(always)]
fn is_suspect(byte: u8) -> bool {
    let is_usual = (byte.wrapping_sub(b' ') < b'~' - b' ') | (byte == b'\n') | (byte == b'\r') | (byte == b'\t');
    b"\"&'/:<>[\\`".iter().fold(!is_usual, |found, &suspect| found | (byte == suspect))
}

/// The end of the last line that may need cleaning.
fn end_of_suspect_lines(text: &str) -> usize {
    const BLOCK: usize = 256;
    #[inline(always)]
    fn last_suspect_block(bytes: &[u8]) -> Option<usize> {
        // Each block is seen with the byte after it, so the text's last byte is left for the caller.
        let mut end = bytes.len().saturating_sub(1);
        while end > 0 {
            let start = end.saturating_sub(BLOCK);
            let mut found = false;
            for (&byte, &next) in bytes[start..end].iter().zip(&bytes[start + 1..=end]) {
                found |= is_suspect(byte) | ((byte == b'\r') & (next != b'\n'));
            }
            if found {
                return Some(end);
            }
            end = start;
        }
        None
    }
    let bytes = text.as_bytes();
    if bytes.last().is_some_and(|&byte| is_suspect(byte)) {
        return text.len();
    }
    let end = crate::simd::dispatch!(fearless_simd::Level::new(), _simd => last_suspect_block(bytes));
    let is_at_fault = |&at: &usize| is_suspect(bytes[at]) || (bytes[at] == b'\r' && bytes[at + 1] != b'\n');
    let last = end.and_then(|end| (0..end).rfind(is_at_fault));
    last.map_or(0, |last| memchr::memchr(b'\n', &bytes[last..]).map_or(text.len(), |at| last + at + 1))
}
