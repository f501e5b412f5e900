//! Characters that editors, terminals and word processors slip into text.

use std::borrow::Cow;

use crate::format::text::SOFT_BREAK;

/// The text with its line endings mended, and without terminal escapes or characters that cannot be seen.
pub fn visible(text: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| (byte.wrapping_sub(b' ') < 95) | (byte == b'\n') | (byte == b'\t');
    let is_visible = |text: &str| text.bytes().fold(true, |all, byte| all & is_plain(byte));
    if is_visible(text) {
        return text.into();
    }
    let mut out = String::with_capacity(text.len());
    for line in text.split_inclusive('\n') {
        if is_visible(line.strip_suffix("\r\n").unwrap_or(line)) {
            out.push_str(line)
        } else {
            push_visible(line, &mut out)
        }
    }
    out.into()
}

fn push_visible(text: &str, out: &mut String) {
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        match character {
            '\r' if rest.starts_with('\n') => out.push('\r'),
            // Converting a Windows file to Windows line endings doubles the carriage return.
            '\r' if rest.starts_with("\r\n") => {}
            '\r' => out.push('\n'),
            '\x1b' => characters = after_escape(rest).chars(),
            '\u{85}' | '\u{2028}' | '\u{2029}' => out.push(SOFT_BREAK),
            '\0' | '\x0c' | '\x1a' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' => {}
            '\u{2060}'..='\u{2069}' | '\u{fe0e}' | '\u{fe0f}' | '\u{feff}' => {}
            _ if !character.is_ascii() && character.is_whitespace() => out.push(' '),
            _ => out.push(character),
        }
    }
}

/// What follows an escape sequence, given the text after its first byte. One that is not finished ends with its line.
fn after_escape(rest: &str) -> &str {
    struct IsFinished(bool);

    impl anstyle_parse::Perform for IsFinished {
        fn print(&mut self, _: char) {
            self.0 = true;
        }
    }

    // The parser prints the first character that is no part of the sequence.
    let (mut parser, mut is_finished) =
        (anstyle_parse::Parser::<anstyle_parse::DefaultCharAccumulator>::new(), IsFinished(false));
    parser.advance(&mut is_finished, b'\x1b');
    let end = rest.bytes().position(|byte| {
        parser.advance(&mut is_finished, byte);
        is_finished.0 || !byte.is_ascii() || b"\x1b\t\r\n".contains(&byte)
    });
    &rest[end.unwrap_or(rest.len())..]
}

/// A line with ASCII in place of its typographic and full-width forms.
pub fn plain(line: &str) -> String {
    if line.is_ascii() {
        return line.into();
    }
    let ascii = |character: char| match character {
        '\u{2010}'..='\u{2013}' | '−' => '-',
        '‘' | '’' => '\'',
        '“' | '”' | '„' => '"',
        '∗' => '*',
        '！'..='～' => char::from((character as u32 - '！' as u32) as u8 + b'!'),
        _ => character,
    };
    line.replace('…', "...").chars().map(ascii).collect()
}
