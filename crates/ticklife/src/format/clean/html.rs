//! The text of a web page, or of a piece of one.

use std::borrow::Cow;

use html5gum::{DefaultEmitter, Token, Tokenizer};

use crate::format::text::{PAGE_BREAK, SOFT_BREAK};

/// The elements that start or end a line.
const BLOCKS: &str = "blockquote body br code dd div dt h1 h2 h3 h4 html li nowiki p pre table textarea title tr";

fn is_block(name: &str) -> bool {
    BLOCKS.split(' ').any(|block| block == name)
}

fn tokens(page: &str) -> impl Iterator<Item = Token<usize>> {
    let mut emitter = DefaultEmitter::new_with_span();
    emitter.naively_switch_states(true);
    Tokenizer::new_with_emitter(page, emitter).flatten()
}

/// A tag's name, whether it opens its element, and its place in the page.
fn tag(token: &Token<usize>) -> Option<(Cow<'_, str>, bool, std::ops::Range<usize>)> {
    match token {
        Token::StartTag(tag) => Some((String::from_utf8_lossy(&tag.name), true, tag.span.start..tag.span.end)),
        Token::EndTag(tag) => Some((String::from_utf8_lossy(&tag.name), false, tag.span.start..tag.span.end)),
        _ => None,
    }
}

/// Whether a line has a tag of the kinds that surround a pattern on a page.
pub fn has_tag(line: &str) -> bool {
    let is_known = |token| tag(&token).is_some_and(|(name, ..)| is_block(&name) || name == "span" || name == "tt");
    // The added `>` finishes a tag whose attributes go on in the next line.
    line.contains('<') && tokens(&format!("{line}>")).any(is_known)
}

/// What a browser would show, with a line for each row of a table and tabs between its cells.
pub fn to_text(page: &str) -> String {
    let (mut out, mut is_hidden) = (Text::default(), false);
    let lines_in = |bytes: &[u8]| memchr::memchr_iter(b'\n', bytes).count();
    for token in tokens(page) {
        match &token {
            Token::String(words) if !is_hidden => out.push(&String::from_utf8_lossy(words)),
            Token::String(unseen) | Token::Comment(unseen) => out.owed_lines += lines_in(unseen),
            _ => {}
        }
        let Some((name, opens, place)) = tag(&token) else { continue };
        out.owed_lines += lines_in(&page.as_bytes()[place.clone()]);
        match &*name {
            "script" | "style" => is_hidden = opens,
            "tr" => (out.in_row, out.cells) = (opens, 0),
            "td" | "th" if opens => out.start_cell(),
            "pre" | "code" => out.in_row = false,
            _ => {}
        }
        let ends_line = page[place.end..].trim_start_matches([' ', '\r']).starts_with(['\n', SOFT_BREAK]);
        let is_empty_line = out.text.trim_end_matches([' ', '>']).ends_with(['\n', SOFT_BREAK]);
        if is_block(&name) && !out.in_row && !ends_line && (name == "br" || !is_empty_line) {
            out.text.push(SOFT_BREAK);
        }
        if !opens && ["pre", "table", "textarea"].contains(&&*name) {
            out.text.extend([SOFT_BREAK, PAGE_BREAK, SOFT_BREAK]);
        }
    }
    out.text.replace('\u{a0}', " ")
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
    if !line.contains('&') {
        return line.into();
    }
    // With no `<` left, the line is one piece of text.
    to_text(&line.replace('<', "&lt;")).replace('\n', SOFT_BREAK.encode_utf8(&mut [0; 4])).into()
}
