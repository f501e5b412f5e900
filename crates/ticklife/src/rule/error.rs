//! Saying what is wrong with a rule, and showing a user's text safely.

/// A rule or a grid that cannot be understood. It displays as one line that quotes the text and gives the cause.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct RuleError {
    message: String,
}

impl RuleError {
    pub(super) fn new(message: String) -> Self {
        Self { message }
    }

    pub(super) fn invalid(kind: &str, text: &str, cause: &str) -> Self {
        Self::new(format!("bad {kind} {}: {cause}", quoted(text)))
    }

    /// `searched` names the places that have no file for the rule.
    pub(super) fn unknown(text: &str, suggestion: Option<&str>, searched: &[String]) -> Self {
        let searched = match searched {
            [] => "no folder of .rule files is given, or listed in TICKLIFE_RULES, and Golly is not installed".into(),
            _ => format!("there is no .rule file for it in {}", searched.join(", ")),
        };
        let advice = match suggestion {
            Some(name) => format!("did you mean {name}?"),
            None => "give its folder, a name such as HighLife, or a notation such as B36/S23".into(),
        };
        Self::new(format!("unknown rule {}: {searched}; {advice}", quoted(text)))
    }
}

/// The text with escapes in place of the characters that a terminal would act on.
pub(crate) fn printable(text: &str) -> String {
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
