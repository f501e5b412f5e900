//! What may run down the left of a whole paste: a program's comment marks, bullets, or line numbers.

use crate::format::text;

#[derive(Clone, Copy)]
pub enum Margin {
    Mark(&'static str),
    LineNumbers,
}

impl Margin {
    /// The margin that all these lines have. Cells can look like one, so the rest of a line must show that they are not.
    pub fn of<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> Option<Self> {
        let lines = lines.map(str::trim).filter(|line| !["/*", "/**", "*/"].contains(line));
        let mut marks = ["//", "# ", "* ", "- ", "-- ", "+", ": ", "| ", "; ", "% "].into_iter();
        let first = lines.clone().next()?;
        if let Some(mark) = marks.find(|mark| first.starts_with(mark)) {
            let is_marked = |line: &str| line == mark.trim_end() || (line.starts_with(mark) && !line.ends_with('|'));
            let is_telling = |line: &str| mark == "//" || line.contains(['$', '[']);
            return (lines.clone().all(is_marked) && lines.clone().any(is_telling)).then_some(Self::Mark(mark));
        }
        let start = numbered(first)?.0;
        let counts_up = lines
            .clone()
            .zip(u64::from(start)..)
            .all(|(line, wanted)| numbered(line).is_some_and(|(number, _)| u64::from(number) == wanted));
        let is_telling = |line: &str| {
            let rest = line.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start();
            [":", "#", "!", "[", "*", "x =", "x=", "..", ".O"].iter().any(|start| rest.starts_with(start))
        };
        (counts_up && lines.clone().nth(1).is_some() && lines.clone().any(is_telling)).then_some(Self::LineNumbers)
    }

    pub fn strip(self, line: &str) -> &str {
        match self {
            Self::Mark("//") => line.trim_start().trim_start_matches('/'),
            Self::Mark(mark) => {
                line.trim_start().strip_prefix(mark.trim_end()).filter(|&rest| rest != "/").unwrap_or("")
            }
            Self::LineNumbers => numbered(line).map_or(line, |(_, rest)| rest),
        }
    }
}

/// The number that starts a line, and what follows the blank or colon after it.
fn numbered(line: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text::split_while(line.trim_start(), |c| c.is_ascii_digit());
    let rest = if rest.is_empty() { rest } else { rest.strip_prefix([' ', '\t', ':'])? };
    Some((digits.parse().ok()?, rest))
}
