//! Taking text apart. Every piece is a slice of the whole, so its place, and from that its line, can be found later.

use std::str::FromStr;

use super::{Error, limits};

/// A line break that cleaning put in, as for `<br>`. It ends a line, but is not counted in line numbers.
pub const SOFT_BREAK: char = '\x0b';

/// A line that cleaning puts at the end of a box of code, so that no board reaches into the next box.
pub const PAGE_BREAK: char = '\x0c';

/// What ends a line in place of so many line breaks of the source. For none, that is a soft break.
pub fn line_breaks(counted: usize) -> impl Iterator<Item = char> {
    std::iter::repeat_n('\n', counted).chain((counted == 0).then_some(SOFT_BREAK))
}

/// The lines of a text, without their endings.
pub fn lines(mut text: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::from_fn(move || {
        (!text.is_empty()).then(|| {
            let line;
            (line, text) = first_line(text);
            line
        })
    })
}

/// The lines that are not blank, with no blanks at either end.
pub fn filled_lines(text: &str) -> impl Iterator<Item = &str> + Clone {
    lines(text).map(str::trim_ascii).filter(|line| !line.is_empty())
}

/// The lines of cleaned text from the last to the first. After a final line break comes an empty one.
pub fn lines_upward(text: &str) -> impl Iterator<Item = &str> {
    text.rsplit(['\n', SOFT_BREAK]).map(|line| line.trim_end_matches('\r'))
}

/// The first line, without its ending, and the text after it.
pub fn first_line(text: &str) -> (&str, &str) {
    let end = memchr::memchr3(b'\n', b'\r', SOFT_BREAK as u8, text.as_bytes()).unwrap_or(text.len());
    let ending = match text.as_bytes()[end..] {
        [] => 0,
        // Converting a Windows file to Windows line endings doubles the carriage return.
        [b'\r', b'\r', b'\n', ..] => 3,
        [b'\r', b'\n', ..] => 2,
        _ => 1,
    };
    (&text[..end], &text[end + ending..])
}

/// The `#` lines at the top of a text, and the text from its first other line that is not blank.
pub fn split_comments(text: &str) -> (&str, &str) {
    let first = filled_lines(text).find(|line| !line.starts_with('#'));
    text.split_at(first.map_or(text.len(), |first| offset(text, first)))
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

/// `whole` from the start of the first of some slices of it to the end of the last.
pub fn spanning<'a>(whole: &'a str, parts: &[&str]) -> Option<&'a str> {
    whole.get(offset(whole, parts.first()?)..offset(whole, parts.last()?) + parts.last()?.len())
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

/// Whether a text has a digit that is no cell of a two-state board.
pub fn has_digit_above_one(text: &str) -> bool {
    text.contains(|c| matches!(c, '2'..='9'))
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

/// Whether a line starts with a tag such as `#C` or `#RULE`, and is not a row that is drawn in `#` and a letter.
pub fn is_tagged(line: &str) -> bool {
    let [b'#', letter, rest @ ..] = line.trim_ascii().as_bytes() else { return false };
    let is_drawn = rest.iter().all(|byte| [b'#', b' ', *letter].contains(byte));
    letter.is_ascii_alphabetic() && !(is_drawn && (rest.contains(&b'#') || b"OoXx".contains(letter)))
}

/// Whether a line is a comment, and not a row that is drawn in `#` or `%`, or starts with a spreadsheet's error.
pub fn is_comment(line: &str) -> bool {
    const ERRORS: [&str; 7] = ["#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"];
    let line = line.trim_ascii_start();
    let Some(rest) = line.strip_prefix(['#', '%']) else { return line.starts_with('!') || line.starts_with("//") };
    let has_number = || has_digit_above_one(rest) || (rest.contains('0') && rest.contains('1'));
    let is_remark =
        is_prose(rest) || (!rest.contains('#') && (has_number() || (is_tagged(line) && !rest.contains('.'))));
    is_remark && !ERRORS.iter().any(|error| line.starts_with(error))
}

/// Whether a line may be the stars that divide the parts of a text, `***` or `* * *`.
pub fn is_divider(line: &str) -> bool {
    line.trim().bytes().all(|byte| b"* ".contains(&byte)) && line.matches('*').nth(2).is_some()
}

/// Refuses a text with too many lines that hold no cells, or whose comments would not fit in memory.
pub fn check_idle_lines(text: &str) -> Result<(), Error> {
    const BYTES_FOR_A_COMMENT: u128 = 192;
    /// A comment is copied along with its document.
    const COPIES: u128 = 4;
    const ALWAYS_FINE: usize = 20_000;
    let count = |byte: u8| memchr::memchr_iter(byte, text.as_bytes()).count();
    let is_short = text.len() < ALWAYS_FINE;
    let is_few = || {
        let (feeds, marks) = (count(b'\n'), count(b'#') + count(b'!'));
        feeds.max(count(b'\r')) + count(SOFT_BREAK as u8) < limits::IDLE_LINES
            && marks < ALWAYS_FINE
            && limits::check_memory(COPIES * text.len() as u128).is_ok()
    };
    if is_short || is_few() {
        return Ok(());
    }
    let (mut idle, mut bytes) = (0, 0);
    for (line, number) in lines(text).map(str::trim_ascii_start).zip(1..) {
        let is_comment = line.starts_with(['#', '!']);
        idle += usize::from(is_comment || line.is_empty());
        bytes += u128::from(is_comment) * (BYTES_FOR_A_COMMENT + COPIES * line.len() as u128);
        if idle > limits::IDLE_LINES {
            return Err(Error::new("the blank lines and comments pass the limit of 5,000,000").on_line(number));
        }
    }
    limits::check_memory(bytes)
}

/// Refuses a text that is to be searched for patterns or kept as comments, if that would take too long or too much memory.
pub fn check_loose_text(text: &str) -> Result<(), Error> {
    let count = lines(text).take(limits::IDLE_LINES + 1).count();
    if count > limits::IDLE_LINES {
        return Err(Error::new("the lines that are no part of a well-formed file pass the limit of 5,000,000"));
    }
    // Each step of cleaning makes a copy, and searching keeps lists of the lines.
    limits::check_memory(3 * text.len() as u128 + 160 * count as u128)
}
