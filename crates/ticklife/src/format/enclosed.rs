//! The `@RULE` blocks that a pattern's text may carry, as forum posts and new versions of Golly do.

use std::borrow::Cow;

use super::rle::Header;
use crate::rule::Definition;

/// What may come before a line, in a quotation too.
const MARGIN: [char; 3] = [' ', '\t', '>'];

/// The text with its blocks blanked, so that lines keep their numbers, and each block with its rule's name.
pub fn take_rules(text: &str) -> (Cow<'_, str>, Vec<(String, Definition)>) {
    let (mut kept, mut rules, mut done, mut line) = (String::new(), Vec::new(), 0, 1);
    for start in memchr::memmem::find_iter(text.as_bytes(), "@RULE ") {
        if start < done || !may_start_block(&text[..start]) {
            continue;
        }
        let Some(block) = block_at(&text[start..]) else { continue };
        let breaks = |part: &str| part.matches('\n').count();
        line += breaks(&text[done..start]);
        let unquoted = String::from_iter(block.split_inclusive('\n').map(|line| line.trim_start_matches(MARGIN)));
        let definition = Definition::enclosed("the @RULE block", unquoted, line);
        rules.extend(definition.name().map(|name| (name.to_owned(), definition.clone())));
        kept.extend([&text[done..start], &"\n".repeat(breaks(block))]);
        (done, line) = (start + block.len(), line + breaks(block));
    }
    (if done == 0 { text.into() } else { (kept + &text[done..]).into() }, rules)
}

/// Whether a block may follow this text: at the start of a line, or after the end of RLE or a forum's tag.
fn may_start_block(before: &str) -> bool {
    const LONGEST_LINE: usize = 4096;
    let before = before.trim_end_matches(MARGIN);
    let start = before.bytes().rev().take(LONGEST_LINE).position(|byte| b"\n\r".contains(&byte));
    let line = before[start.map_or(0, |length| before.len() - length)..].trim_start_matches(MARGIN);
    line.is_empty() || (line.ends_with(['!', ']']) && (line == "!" || !line.starts_with(['#', '!'])))
}

/// The block at the start of a text, unless it has no section and so is only talk of a rule. It ends at the next
/// block, at a pattern, or at the end of a post's box of code.
fn block_at(text: &str) -> Option<&str> {
    // Before its first section a rule describes itself, perhaps with a pattern as an example.
    let (mut length, mut has_section) = (0, false);
    for line in text.split_inclusive(['\n', '\r']) {
        let words = line.trim_start_matches(MARGIN).trim();
        let is_header = || Header::parse(words).is_some_and(|header| header.width.is_some());
        let is_pattern = || is_header() || ["#CXRLE", "[M2]"].iter().any(|tag| words.starts_with(tag));
        let next = line.find("@RULE ").filter(|&at| length > 0 && may_start_block(&line[..at]));
        if let Some(end) = ["[/code]", "```"].iter().find_map(|mark| line.find(mark)).or(next) {
            length += end;
            break;
        } else if has_section && is_pattern() {
            break;
        }
        has_section |= length > 0 && words.starts_with('@');
        length += line.len();
    }
    has_section.then(|| &text[..length])
}
