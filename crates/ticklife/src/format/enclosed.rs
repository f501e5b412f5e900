//! The `@RULE` blocks that a pattern's text may carry, as forum posts and new versions of Golly do.

use std::borrow::Cow;

use super::rle::Header;
use crate::rule::Definition;

/// What may come before a line, in a quotation too.
const MARGIN: [char; 3] = [' ', '\t', '>'];

/// The text with its blocks blanked, so that lines keep their numbers, and each block with its rule's name.
pub fn take_rules(text: &str) -> (Cow<'_, str>, Vec<(String, Definition)>) {
    let starts_line = |&at: &usize| {
        let before = text[..at].trim_end_matches(MARGIN);
        before.is_empty() || before.ends_with(['\n', '\r', '!', ']'])
    };
    let (mut kept, mut rules, mut done, mut line) = (String::new(), Vec::new(), 0, 1);
    for start in memchr::memmem::find_iter(text.as_bytes(), "@RULE ").filter(starts_line) {
        let block = &text[start..][..length_of_block(&text[start..])];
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

/// A block ends at the next one, at a pattern, or at the end of a post's box of code.
fn length_of_block(text: &str) -> usize {
    // Before its first section a rule describes itself, perhaps with a pattern as an example.
    let (mut length, mut is_described) = (0, false);
    for line in text.split_inclusive(['\n', '\r']) {
        let words = line.trim_start_matches(MARGIN).trim();
        let is_pattern =
            || Header::parse(words).is_some() || ["#CXRLE", "[M2]"].iter().any(|tag| words.starts_with(tag));
        if let Some(end) = ["[/code]", "```", "@RULE "].iter().find_map(|mark| line.find(mark)).filter(|_| length > 0) {
            return length + end;
        } else if is_described && is_pattern() {
            break;
        }
        is_described |= length > 0 && words.starts_with('@');
        length += line.len();
    }
    length
}
