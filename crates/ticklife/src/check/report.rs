//! A report in plain words.

use std::fmt::{self, Formatter};

use super::region::{self, Regions};
use super::{Cause, Fault, Mistake, Report, Verdict, pictures, wording};
use crate::message::printable;
use crate::{Edges, Rule};

const LINE_LENGTH: usize = 80;

impl fmt::Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let edges = match self.options.edges {
            Edges::Dead => "dead edges",
            Edges::Wrap => "wrapped edges",
            Edges::Open => "open edges",
        };
        let rule = Some(&self.options.rule).filter(|rule| **rule != Rule::default());
        let rule = rule.map_or(String::new(), |rule| format!(" and the rule {rule}"));
        write!(f, "Read {} boards of {}x{} cells, with {edges}{rule}.", self.boards, self.width, self.height)?;
        let is_plain = |mark: &char| mark.is_ascii_graphic() && !"[]".contains(*mark);
        let marks = if self.marks.iter().all(is_plain) { self.marks } else { ['.', '#'] };
        match &self.fault {
            Some(fault) => {
                fault.write_boards(f, marks)?;
                fault.write_cell(f, marks)?;
                fault.write_causes(f)?;
            }
            None if self.verdict() == Verdict::Correct => return self.write_untested(f),
            None => write!(f, "\nEach board follows rightly from the one before, but something else is wrong.")?,
        }
        self.other_faults.iter().try_for_each(|cause| write!(f, "\n\n{cause}"))?;
        if let Some(crash) = &self.crash {
            writeln!(f)?;
            paragraph(
                f,
                "",
                &format!("The program crashed. Its report starts on line {}: {}", crash.line, crash.message),
            )?;
        }
        Ok(())
    }
}

impl Report {
    fn write_untested(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "\nEvery tick is right.")?;
        if !self.untested.is_empty() {
            write!(f, "\nThese mistakes would have printed the same boards, so they are not ruled out:")?;
            for (mistake, regions) in self.untested.iter().zip(&self.untested_regions) {
                let place = if mistake.is_regional() { format!(" {}", regions.phrase()) } else { String::new() };
                filled(f, "  - ", "    ", &format!("{mistake}{place}"))?;
            }
            writeln!(f, "\nFor a harder test, start from the board that `ticklife check --suggest` gives.")?;
        }
        paragraph(
            f,
            "",
            "One run cannot show a mistake that needs a board of another shape, or one in how boards are copied, kept \
            or compared. `ticklife grade` looks for those.",
        )
    }
}

impl Fault {
    fn write_boards(&self, f: &mut Formatter, marks: [char; 2]) -> fmt::Result {
        let tick = self.tick;
        let line = if self.line == 0 { String::new() } else { format!(", on line {}", self.line) };
        let heading = self.heading.filter(|&number| number != tick);
        let heading = heading.map_or(String::new(), |number| format!(", which your program numbers {number}"));
        let cells = match region::differences(&self.given, &self.expected).count() {
            1 => "1 cell differs".into(),
            count => format!("{count} cells differ"),
        };
        writeln!(f)?;
        paragraph(f, "", &format!("The first wrong board is tick {tick}{line}{heading}. {cells}, shown in brackets."))?;
        write!(
            f,
            "\n\n{}",
            pictures::compared([("Your board", &self.given), ("The right board", &self.expected)], marks)
        )
    }

    pub(crate) fn write_cell(&self, f: &mut Formatter, marks: [char; 2]) -> fmt::Result {
        let (row, column, before) = (self.row, self.column, self.tick - 1);
        write!(f, "\n\nLook at row {row}, column {column}, as it was at tick {before}:\n")?;
        for (index, states) in self.fate.neighbourhood.iter().enumerate() {
            let [left, middle, right] = states.map(|state| marks[usize::from(state)]);
            let (open, close) = if index == 1 { ('(', ')') } else { (' ', ' ') };
            write!(f, "\n    {left} {open}{middle}{close} {right}")?;
        }
        let given = if self.given[(row, column)].is_alive() { "alive" } else { "dead" };
        write!(f, "\n\n{}\nOn your board it is {given} at tick {}.", self.fate, self.tick)
    }

    fn write_causes(&self, f: &mut Formatter) -> fmt::Result {
        let mut causes =
            Vec::from_iter(self.causes.iter().filter(|cause| cause.mistake != Mistake::MiscountedNeighbours));
        // Many a mistake is a different rule by another name, such as counting the cell itself.
        let has_other_name = causes.iter().any(|cause| cause.region.is_none() && cause.mistake != Mistake::WrongRule);
        let rule = causes.pop_if(|cause| has_other_name && cause.mistake == Mistake::WrongRule);
        let opening = match (&causes[..], &self.combination[..]) {
            ([], []) => unexplained(self.wrong_regions),
            ([], _) => "No one mistake explains your boards, but these together give exactly them.".into(),
            ([_], _) => "This mistake gives exactly your boards.".into(),
            _ => "Each of these mistakes gives exactly your boards. A busier board would tell them apart.".into(),
        };
        writeln!(f)?;
        paragraph(f, "", &opening)?;
        causes.into_iter().chain(&self.combination).try_for_each(|cause| write!(f, "\n\n{cause}"))?;
        if !self.rivals.is_empty() {
            write!(f, "\n\nThese would give the same boards too. `ticklife grade` can tell them apart.")?;
            self.rivals.iter().try_for_each(|rival| filled(f, "  - ", "    ", &rival.description))?;
        }
        match rule.and_then(|cause| cause.rule.as_ref()) {
            Some(rule) => write!(f, "\n\nFollowing the rule {rule} would give the same boards."),
            None => Ok(()),
        }
    }
}

/// What can still be said when no mistake fits.
pub fn unexplained(wrong: Regions) -> String {
    let place = if wrong.is_empty() || wrong == Regions::ALL {
        String::new()
    } else {
        format!(" Cells come out wrong only {}.", wrong.phrase())
    };
    format!(
        "None of the usual mistakes gives exactly your boards.{place} Print the number of neighbours that your program \
        counts for this cell. If that differs, look at the counting, and see that it starts from 0 for every cell; if not, look at the conditions that use it."
    )
}

/// A title, and under it what the program does and how to mend it.
impl fmt::Display for Cause {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&wording::capitalised(&self.mistake.to_string()))?;
        paragraph(f, "  ", &self.description)?;
        if !self.picture.is_empty() {
            writeln!(f)?;
            let indented = |line: &str| format!("    {}", printable(line)).trim_end().to_owned();
            self.picture.lines().try_for_each(|line| write!(f, "\n{}", indented(line)))?;
            writeln!(f)?;
        }
        let (initial, rest) = self.advice.split_at_checked(1).unwrap_or(("", &self.advice));
        paragraph(f, "  ", &format!("To mend it: {}{rest}", initial.to_lowercase()))
    }
}

/// Starts a new line, and fills lines with the words.
pub fn paragraph(f: &mut Formatter, indent: &str, words: &str) -> fmt::Result {
    filled(f, indent, indent, words)
}

fn filled(f: &mut Formatter, first_indent: &str, indent: &str, words: &str) -> fmt::Result {
    let mut used = LINE_LENGTH;
    for (index, word) in words.split(' ').enumerate() {
        if used + 1 + word.len() > LINE_LENGTH {
            write!(f, "\n{}{word}", if index == 0 { first_indent } else { indent })?;
            used = indent.len() + word.len();
        } else {
            write!(f, " {word}")?;
            used += 1 + word.len();
        }
    }
    Ok(())
}
