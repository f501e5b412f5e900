//! Golly's `.rule` files, which define a rule by a table or a tree of transitions.

mod diagram;
mod matcher;
mod section;
mod table;
mod transitions;
mod tree;

use super::colours::Given;
use super::{Logic, RuleError, Table};
pub(crate) use transitions::{CellStepper, Transitions};

/// The text of a `.rule` file, and where it is from.
#[derive(Debug, Clone)]
pub(crate) struct Definition {
    /// What messages call it.
    pub source: String,
    pub text: String,
    pub first_line: isize,
    /// Whether it must be saved with a pattern, since it came with one or its name alone means another rule.
    pub is_enclosed: bool,
}

#[derive(Default)]
pub(super) struct Contents {
    /// `None` in a file that only gives colours.
    pub logic: Option<Logic>,
    pub colours: Option<Given>,
    /// Those that the logic looks at, as bits of a [`Table`] index.
    pub neighbours: usize,
}

impl Definition {
    pub fn enclosed(source: &str, text: impl AsRef<[u8]>, first_line: usize) -> Self {
        Self {
            source: source.into(),
            text: Self::decode(text.as_ref()),
            first_line: first_line as isize,
            is_enclosed: true,
        }
    }

    /// The definition in a file with this extension. A `.table` or a `.tree` is one section of a `.rule` file, with no
    /// line above it.
    pub fn of_kind(self, name: &str, extension: &str) -> Self {
        if extension == "rule" {
            return self;
        }
        let text = format!("@RULE {name}\n@{}\n{}", extension.to_ascii_uppercase(), self.text);
        Self { text, first_line: self.first_line - 2, ..self }
    }

    /// The text of a file, with every line ending in `\n` and only plain blanks.
    pub fn decode(bytes: &[u8]) -> String {
        crate::encoding::decode(bytes).replace("\r\n", "\n").replace('\r', "\n").replace('\u{a0}', " ")
    }

    /// The name on its `@RULE` line.
    pub fn name(&self) -> Option<&str> {
        self.text.trim_start().lines().next()?.strip_prefix("@RULE")?.split_whitespace().next()
    }

    pub(super) fn error(&self, line: usize, cause: &str) -> RuleError {
        RuleError::new(format!("{}, line {}: {cause}", self.source, (self.first_line + line as isize).max(1)))
    }

    pub(super) fn parse(&self) -> Result<Contents, RuleError> {
        let lines = self.text.lines().map(|line| line.split('#').next().unwrap_or(line).trim());
        let lines = Vec::from_iter(lines.enumerate().filter(|(_, line)| !line.is_empty()));
        let mut contents = Contents::default();
        for section in lines.chunk_by(|_, next| !next.1.starts_with('@')) {
            let ((start, title), body) = (section[0], &section[1..]);
            let transitions = match title.split_whitespace().next().unwrap_or_default() {
                "@TABLE" if contents.logic.is_none() => table::parse(start, body),
                "@TREE" if contents.logic.is_none() => tree::parse(start, body),
                "@COLORS" => {
                    body.iter().for_each(|line| contents.colours.get_or_insert_default().read(line.1));
                    continue;
                }
                _ => continue,
            };
            let transitions = transitions.map_err(|(line, cause)| self.error(line, &cause))?;
            contents.neighbours = transitions.places.iter().map(|place| 256 >> place).sum::<usize>() & Table::MOORE;
            contents.logic = Some(logic_of(transitions));
        }
        Ok(contents)
    }
}

/// Two states run far faster as bits. Unlike B0, though, a file that fills empty space is taken literally.
fn logic_of(transitions: Transitions) -> Logic {
    if transitions.states > 2 || transitions.fills_space {
        return Logic::Cells(transitions.into());
    }
    let mut stepper = transitions.stepper();
    Logic::Binary(Table::from_fn(|cells| stepper.next(std::array::from_fn(|at| (cells >> (8 - at) & 1) as u8)) == 1))
}
