//! Commands that a message offers, ready to paste into a shell.

use std::fmt::{self, Display};
use std::path::Path;

pub struct Suggestion(String);

impl Suggestion {
    pub fn new(command: &str) -> Self {
        Self(format!("ticklife {command}"))
    }

    pub fn word(&mut self, word: impl Display) -> &mut Self {
        self.0.extend([" ", &shell_word(&word.to_string())]);
        self
    }

    /// Adds an option once for each of its values, of which there may be none.
    pub fn option(&mut self, name: &str, values: impl IntoIterator<Item = impl Display>) -> &mut Self {
        for value in values.into_iter().map(|value| value.to_string()) {
            let joint = if value.starts_with('-') { '=' } else { ' ' };
            self.0 += &format!(" {name}{joint}{}", shell_word(&value));
        }
        self
    }

    pub fn paths(&mut self, name: &str, paths: impl IntoIterator<Item = impl AsRef<Path>>) -> &mut Self {
        self.option(name, paths.into_iter().map(|path| path.as_ref().display().to_string()))
    }

    pub fn flag(&mut self, name: &str, is_given: bool) -> &mut Self {
        if is_given { self.word(name) } else { self }
    }

    pub fn input(&mut self, path: &Path) -> &mut Self {
        let could_be_option = path.to_string_lossy().starts_with('-');
        self.word(Path::new(if could_be_option { "." } else { "" }).join(path).display())
    }
}

impl Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// Text in quotes, if a shell would otherwise change it.
pub fn shell_word(text: &str) -> String {
    // A message shows a control character as an escape, which a shell turns back only within these quotes.
    if text.contains(char::is_control) {
        return format!("$'{}'", text.as_bytes().escape_ascii());
    }
    shlex::try_quote(text).map_or_else(|_| text.into(), String::from)
}
