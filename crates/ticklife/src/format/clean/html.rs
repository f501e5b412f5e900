//! The text of a web page, or of a piece of one.

use std::borrow::Cow;

use html5gum::{DefaultEmitter, Token, Tokenizer};

use crate::format::text::{self, PAGE_BREAK, SOFT_BREAK};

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
        if is_block(&name) && (name == "tr" || !out.in_row) {
            out.add_block_tag(&name, opens);
        }
        if !opens && ["pre", "table", "textarea"].contains(&&*name) {
            out.in_row = false;
            out.gap.get_or_insert_default();
            out.push(PAGE_BREAK.encode_utf8(&mut [0; 4]));
            out.gap = Some(Gap::default());
        }
    }
    out.close_gap();
    out.text.replace(|c: char| c.is_whitespace() && !c.is_ascii() && ![SOFT_BREAK, PAGE_BREAK].contains(&c), " ")
}

#[derive(Default)]
struct Text {
    text: String,
    /// The source's line breaks that a browser does not show. They are put back where they cannot become empty rows,
    /// to keep the numbering.
    owed_lines: usize,
    gap: Option<Gap>,
    in_row: bool,
    cells: usize,
}

/// The block tags and the blanks since the last text. However many there are, they end one line.
#[derive(Default)]
struct Gap {
    /// The empty lines that `<br>` and empty elements make.
    marked_lines: usize,
    /// The lines of the source that have nothing in them, not even a tag.
    blank_lines: usize,
    is_line_blank: bool,
    /// The blanks since the last tag or line break.
    indent: String,
    last_opened: Option<String>,
}

impl Text {
    fn push(&mut self, words: &str) {
        if self.in_row {
            self.owed_lines += words.matches('\n').count();
            self.text.extend(words.split_whitespace());
            return;
        }
        for (index, piece) in words.split('\n').enumerate() {
            if index > 0 {
                self.end_source_line();
            }
            match &mut self.gap {
                Some(gap) if piece.trim_matches([' ', '\t', '\r', '>']).is_empty() => gap.indent.push_str(piece),
                _ => {
                    self.close_gap();
                    self.text.push_str(piece);
                }
            }
        }
    }

    fn end_source_line(&mut self) {
        self.owed_lines += 1;
        let Some(gap) = &mut self.gap else { return self.break_line() };
        gap.blank_lines += usize::from(std::mem::replace(&mut gap.is_line_blank, true));
        gap.indent.clear();
    }

    fn add_block_tag(&mut self, name: &str, opens: bool) {
        if self.gap.is_none() && self.last_line().trim_matches([' ', '>']).is_empty() {
            self.text.truncate(self.text.len() - self.last_line().len());
        }
        let follows_tag = self.gap.is_some();
        let gap = self.gap.get_or_insert_default();
        let closes_empty = !opens && gap.last_opened.as_deref() == Some(name) && name != "tr";
        gap.marked_lines += usize::from(if name == "br" { follows_tag } else { closes_empty });
        (gap.last_opened, gap.is_line_blank) = (opens.then(|| name.into()), false);
        gap.indent.clear();
        if name == "tr" && opens {
            *gap = Gap::default();
            self.close_gap();
        }
    }

    fn close_gap(&mut self) {
        let Some(gap) = self.gap.take() else { return };
        let breaks = usize::from(!self.last_line().is_empty()) + gap.marked_lines.max(gap.blank_lines);
        (0..breaks).for_each(|_| self.break_line());
        if self.text.is_empty() {
            self.text = "\n".repeat(std::mem::take(&mut self.owed_lines));
        }
        self.text.push_str(&gap.indent);
    }

    fn break_line(&mut self) {
        let ends_part = |line: &str| line.contains(PAGE_BREAK) || (text::is_prose(line) && !text::is_comment(line));
        let paid = if self.owed_lines > 1 && !ends_part(self.last_line()) { 1 } else { self.owed_lines };
        self.owed_lines -= paid;
        self.text.extend(text::line_breaks(paid));
    }

    fn last_line(&self) -> &str {
        self.text.rsplit(['\n', SOFT_BREAK]).next().unwrap_or_default()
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
