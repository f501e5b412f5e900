//! Saying what is wrong with a rule.

use crate::message::quoted;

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
