//! The marks that mail, forums and Markdown put around a pattern.

use crate::format::text;

/// A line without the `>` marks of a quotation, or the `>>>` of Python's prompt.
pub fn unquoted(mut line: &str) -> &str {
    while let Some(rest) = line.trim_start_matches([' ', '\t']).strip_prefix('>') {
        line = rest.strip_prefix(' ').unwrap_or(rest);
    }
    line
}

/// The first forum tag in a line that opens a block, or that closes one.
fn forum_tag(line: &str, closing: bool) -> Option<&str> {
    const NAMES: [&str; 6] = ["code", "quote", "pre", "spoiler", "tt", "viewer"];
    const LONGEST: usize = 200;
    line.match_indices(if closing { "[/" } else { "[" }).find_map(|(start, bracket)| {
        let rest = NAMES.iter().find_map(|name| text::strip_prefix(&line[start + bracket.len()..], name))?;
        let end = rest.bytes().take(LONGEST).position(|byte| byte == b']')?;
        rest.starts_with([']', '=', ' ', ':']).then(|| &line[start..=text::offset(line, rest) + end])
    })
}

/// A line up to the mark that closes its block, if it has one. A comment that also opens one is only talking of them.
pub fn before_closing(line: &str) -> &str {
    match forum_tag(line, true) {
        Some(tag) if forum_tag(line, false).is_none() => text::before(line, tag),
        _ => line,
    }
}

/// The part of a line that is inside any forum tags and Markdown fences on it.
pub fn unwrapped(line: &str) -> &str {
    // Copying from a forum's page takes the block's caption too, sometimes with no break after it.
    let mut line = text::strip_prefix(line.trim_start(), "code: select all").unwrap_or(line);
    line = forum_tag(line, true).map_or(line, |tag| text::before(line, tag));
    while let Some(tag) = forum_tag(line, false) {
        line = text::after(line, tag);
    }
    let Some(fence) = ["```", "~~~"].into_iter().find(|fence| line.contains(fence)) else { return line };
    let mark = |character| fence.starts_with(character);
    let mut parts = line.split(fence).map(|part| part.trim_matches(mark));
    let (before, after) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    let is_language = |word: &str| word.chars().all(|c| c.is_ascii_alphanumeric() || c == '+') && text::is_prose(word);
    if parts.next().is_some() {
        after
    } else if !before.trim().is_empty() && (!text::is_prose(before) || before.contains('=')) {
        before
    } else if is_language(after.trim()) {
        ""
    } else {
        after
    }
}
