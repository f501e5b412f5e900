//! Wording that errors and warnings share, and showing a user's text safely.

use std::fmt;

/// The text with escapes in place of the characters that a terminal would act on.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        match character {
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => shown.extend(character.escape_unicode()),
            _ if character.is_control() => shown.extend(character.escape_default()),
            _ => shown.push(character),
        }
    }
    shown
}

/// A user's text as a message shows it: printable, in quotation marks, and cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("\"{}...\"", printable(&text[..end])),
        None => format!("\"{}\"", printable(text)),
    }
}

/// A name without its middle, if it is far longer than a path usually is.
pub(crate) fn abridged(name: &str) -> String {
    const MOST_CHARACTERS: usize = 200;
    const KEPT_AT_EACH_END: usize = 40;
    let starts = || name.char_indices().map(|(start, _)| start);
    match (starts().nth(MOST_CHARACTERS), starts().nth(KEPT_AT_EACH_END), starts().nth_back(KEPT_AT_EACH_END - 1)) {
        (Some(_), Some(head), Some(tail)) => format!("{}...{}", &name[..head], &name[tail..]),
        _ => name.into(),
    }
}

/// The name that `typed` is most likely a slip for, if any is near enough.
pub(crate) fn closest<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.chars().take(100).collect::<String>().to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let part = if typed.len() >= 3 && name.contains(&typed) { 0.6 } else { 0.0 };
        strsim::normalized_damerau_levenshtein(&typed, &name).max(part)
    };
    let scored = names.into_iter().map(|name| (likeness(name), name)).filter(|&(score, _)| score >= 0.6);
    scored.min_by(|a, b| b.0.total_cmp(&a.0)).map(|(_, name)| name)
}

/// The items as in "1, 2 or 3".
pub(crate) fn list(items: impl Iterator<Item = String>, conjunction: &str) -> String {
    match &Vec::from_iter(items)[..] {
        [most @ .., last] if !most.is_empty() => format!("{} {conjunction} {last}", most.join(", ")),
        few => few.concat(),
    }
}

/// A number of bytes, shown as people write it.
pub(crate) struct Size(pub u128);

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNITS: [&str; 7] = ["bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
        match (self.0.max(1).ilog(1024) as usize).min(UNITS.len() - 1) {
            0 => write!(f, "{} bytes", self.0),
            unit => write!(f, "{:.1} {}", self.0 as f64 / 1024f64.powi(unit as i32), UNITS[unit]),
        }
    }
}
