//! Taking text apart. Every piece is a slice of the whole, so its place, and from that its line, can be found later.

use std::str::FromStr;

use super::limits;

/// A line break that cleaning put in, as for `<br>`. It ends a line, but is not counted in line numbers.
pub const SOFT_BREAK: char = '\x0b';

/// The lines of cleaned text, without their endings.
pub fn lines(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        (!text.is_empty()).then(|| {
            let line;
            (line, text) = first_line(text);
            line
        })
    })
}

/// The first line, without its ending, and the text after it.
pub fn first_line(text: &str) -> (&str, &str) {
    let end = memchr::memchr2(b'\n', SOFT_BREAK as u8, text.as_bytes()).unwrap_or(text.len());
    (text[..end].strip_suffix('\r').unwrap_or(&text[..end]), &text[text.len().min(end + 1)..])
}

/// Where `part`, a slice of `whole`, starts in it.
pub fn offset(whole: &str, part: &str) -> usize {
    part.as_ptr().addr().saturating_sub(whole.as_ptr().addr()).min(whole.len())
}

/// `whole` from the start of its slice `part` on.
pub fn from<'a>(whole: &'a str, part: &str) -> &'a str {
    &whole[offset(whole, part)..]
}

/// `whole` up to the start of its slice `part`.
pub fn before<'a>(whole: &'a str, part: &str) -> &'a str {
    &whole[..offset(whole, part)]
}

/// `whole` after the end of its slice `part`.
pub fn after<'a>(whole: &'a str, part: &str) -> &'a str {
    &whole[offset(whole, part) + part.len()..]
}

/// What follows `prefix`, which may be in any case.
pub fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    text.split_at_checked(prefix.len()).filter(|(start, _)| start.eq_ignore_ascii_case(prefix)).map(|(_, rest)| rest)
}

/// The characters at the start that pass `test`, and the rest.
pub fn split_while(text: &str, test: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|character| !test(character)).unwrap_or(text.len()))
}

/// The first word, and what follows it with no blanks at either end.
pub fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = split_while(text.trim(), |character| !character.is_whitespace());
    (word, rest.trim_start())
}

/// A big integer, which Golly may write with commas between its digits.
pub fn big_number<T: FromStr>(text: &str) -> Option<T> {
    Some(text.replace(',', "")).filter(|digits| digits.len() <= limits::DIGITS)?.parse().ok()
}

/// Whether a line reads as words: it has a word with two different letters that are not used for cells.
pub fn is_prose(line: &str) -> bool {
    let is_word = |word: &str| {
        let mut letters = word.chars().map(|c| c.to_ascii_lowercase()).filter(|letter| !"box".contains(*letter));
        letters.next().is_some_and(|first| letters.any(|letter| letter != first))
    };
    // A long row of cells is ruled out without being taken apart.
    let is_telling = |byte: u8| ((byte | 32).wrapping_sub(b'c') < 24) & ((byte | 32) != b'o') | (byte > 127);
    line.bytes().fold(false, |found, byte| found | is_telling(byte))
        && line.split(|character: char| !character.is_alphabetic()).any(is_word)
}

pub const DIVIDER_AS_CELLS: &str = "this line of stars was read as cells; remove it if it only divides the text";

/// Whether a line may be the stars that divide the parts of a text, `***` or `* * *`.
pub fn is_divider(line: &str) -> bool {
    line.trim().bytes().all(|byte| b"* ".contains(&byte)) && line.matches('*').nth(2).is_some()
}
