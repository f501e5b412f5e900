//! What a program says to a terminal: that a new frame starts, or that a cell has a colour.

use super::super::{ink, picture};
use crate::format::clean;
use crate::format::text::{self, SOFT_BREAK};

/// The characters that stand for colours, in the order in which those first appear.
const COLOURS: std::ops::RangeInclusive<char> = '\u{e000}'..='\u{e0ff}';

/// The parameters and the final letter of the escape that `text` starts with, and what follows it.
fn escape(text: &str) -> Option<(&str, char, &str)> {
    let (parameters, rest) = text::split_while(text.strip_prefix("\x1b[")?, |c| matches!(c, ' '..='?'));
    let mut rest = rest.chars();
    Some((parameters, rest.next().filter(char::is_ascii_graphic)?, rest.as_str()))
}

/// The text with blank lines wherever the screen is cleared or the cursor goes back up, which may be all that
/// divides the frames of an animation.
pub fn with_frames_apart(text: &str) -> String {
    let blank_lines = String::from_iter([SOFT_BREAK; 3]);
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) = rest.find(['\x1b', '\x0c']) {
        out.push_str(&rest[..at]);
        rest = &rest[at..];
        let (replacement, after) = match escape(rest) {
            Some((_, 'J' | 'A' | 'F', after) | ("" | "0;0" | "1;1" | ";", 'H' | 'f', after)) => (&*blank_lines, after),
            _ if rest.starts_with('\x0c') => (&*blank_lines, &rest[1..]),
            _ if rest.starts_with("\x1bc") => (&*blank_lines, &rest[2..]),
            _ => rest.split_at(1),
        };
        out.push_str(replacement);
        rest = after;
    }
    out + rest
}

/// The visible text, with a character for each colour in the lines whose cells differ in nothing else.
pub fn painted(all: &str) -> String {
    let mut out = String::with_capacity(all.len());
    let (mut style, mut styles) = (Style::default(), Vec::new());
    for mut rest in all.split_inclusive(['\n', SOFT_BREAK]) {
        let symbols = ink::symbols(picture::bare(&clean::visible(rest))).filter(|symbols| symbols.len() < 2);
        while let Some(character) = rest.chars().next() {
            if let Some((parameters, letter, after)) = escape(rest) {
                if letter == 'm' {
                    style.apply(parameters);
                }
                rest = after;
                continue;
            }
            rest = &rest[character.len_utf8()..];
            let is_filled = character == ' ' && (style.background.is_some() || style.is_reversed);
            let is_cell = symbols.as_ref().is_some_and(|symbols| is_filled || symbols.contains(&character));
            if is_cell && styles.len() < 256 && !styles.contains(&style) {
                styles.push(style);
            }
            let colour = styles.iter().position(|known| is_cell && *known == style);
            out.push(colour.and_then(|index| COLOURS.clone().nth(index)).unwrap_or(character));
        }
    }
    if styles.iter().all(|style| *style == Style::default()) { String::new() } else { clean::visible(&out).into() }
}

/// What a message calls a character of [`painted`] text, if it stands for a colour.
pub fn colour_name(mark: char) -> Option<String> {
    COLOURS.clone().position(|colour| colour == mark).map(|index| match index {
        0 => "the first colour".into(),
        1 => "the second colour".into(),
        _ => "another colour".into(),
    })
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Style {
    foreground: Option<[u8; 4]>,
    background: Option<[u8; 4]>,
    is_reversed: bool,
}

impl Style {
    fn apply(&mut self, parameters: &str) {
        let mut codes = parameters.split([';', ':']).map(|code| code.parse::<u8>().unwrap_or(0));
        while let Some(code) = codes.next() {
            let mut colour = [code, 0, 0, 0];
            if matches!(code, 38 | 48) {
                let parts = if codes.next() == Some(2) { 3 } else { 1 };
                colour[1..=parts].fill_with(|| codes.next().unwrap_or(0));
            }
            match code {
                0 => *self = Self::default(),
                7 | 27 => self.is_reversed = code == 7,
                30..=39 | 90..=97 => self.foreground = (code != 39).then_some(colour),
                40..=49 | 100..=107 => self.background = (code != 49).then_some(colour),
                _ => {}
            }
        }
    }
}
