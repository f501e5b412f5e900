//! What a reader or a writer has to say about work that it did finish.

use std::fmt;

/// What sort of thing a [`Warning`] is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningKind {
    /// The input could be read in more than one way, and the reader chose one.
    Guess,
    /// A part of the input was left out.
    Omission,
    /// The input was read as it stands, but it looks damaged or mistaken.
    Suspicion,
    /// The output does not hold everything, or does not hold it in the format that was asked for.
    Loss,
}

/// A remark on an input or an output. It displays as one sentence, after `line N: ` if it is about one line.
///
/// ```
/// use ticklife::format::{self, ReadOptions, WarningKind};
///
/// let document = format::read(b"x = 3, y = 1\n3o", &ReadOptions::default())?;
/// let warning = &document.warnings[0];
/// assert_eq!((warning.kind(), warning.line()), (WarningKind::Suspicion, Some(2)));
/// assert_eq!(warning.to_string(), "line 2: the cells do not end in \"!\", so they may be cut short");
/// # Ok::<(), format::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Warning {
    kind: WarningKind,
    line: Option<usize>,
    text: String,
}

impl Warning {
    /// A warning that is about no one line.
    pub fn new(kind: WarningKind, text: impl fmt::Display) -> Self {
        Self { kind, line: None, text: text.to_string() }
    }

    pub(crate) fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    /// What sort of thing it is about.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// The line of the input that it is about, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line}: {}", self.text),
            None => f.write_str(&self.text),
        }
    }
}
