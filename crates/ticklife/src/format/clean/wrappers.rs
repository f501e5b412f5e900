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
    const NAMES: [&str; 5] = ["code", "quote", "pre", "spoiler", "viewer"];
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

/// The parts of a line before, between and after any forum tags and Markdown fences on it.
pub fn unwrapped(mut rest: &str) -> Vec<&str> {
    const MOST_MARKS: usize = 64;
    let mut parts = Vec::new();
    while parts.len() < MOST_MARKS {
        let marks = [forum_tag(rest, false), forum_tag(rest, true), fence(rest)].into_iter().flatten();
        let Some(mark) = marks.min_by_key(|mark| text::offset(rest, mark)) else { break };
        parts.push(text::before(rest, mark));
        rest = text::after(rest, mark);
    }
    // Copying from a forum's page takes the block's caption too, sometimes with no break after it.
    let without_caption = |part| text::strip_prefix(str::trim_start(part), "code: select all").unwrap_or(part);
    parts.into_iter().chain([rest]).map(without_caption).collect()
}

/// The first fence in a line, with any name of a language after it. Tildes are a fence only on a line of their own.
fn fence(line: &str) -> Option<&str> {
    let start = line.find("```").or(line.starts_with("~~~").then_some(0))?;
    let (marks, rest) = text::split_while(&line[start..], |c| c == '`' || c == '~');
    let is_language = rest.trim().chars().all(|c| c.is_ascii_alphanumeric() || c == '+') && text::is_prose(rest);
    if is_language || rest.trim().is_empty() { Some(&line[start..]) } else { marks.starts_with('`').then_some(marks) }
}
