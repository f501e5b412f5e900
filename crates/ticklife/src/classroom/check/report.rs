//! A report in plain words.

use std::fmt::{self, Formatter};
use std::ops::Range;

use super::{Cause, Edges, Fault, Mistake, Report, program};
use crate::{Grid, Rule};

const LINE_LENGTH: usize = 80;
/// The most of a board that is shown. Two boards of this width fit a line.
const SHOWN_COLUMNS: usize = 12;
const SHOWN_ROWS: usize = 16;

impl fmt::Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let edges = match self.options.edges {
            Edges::Dead => "dead edges",
            Edges::Wrap => "wrapped edges",
            Edges::Open => "open edges",
        };
        let rule = Some(&self.options.rule).filter(|rule| **rule != Rule::default());
        let rule = rule.map_or(String::new(), |rule| format!(" and the rule {rule}"));
        writeln!(f, "Read {} boards of {}x{} cells, with {edges}{rule}.", self.boards, self.width, self.height)?;
        let Some(fault) = &self.fault else { return write!(f, "Every tick is right.") };

        let is_plain = |mark: &char| mark.is_ascii_graphic() && !"[]".contains(*mark);
        let marks = if self.marks.iter().all(is_plain) { self.marks } else { ['.', '#'] };
        fault.write_boards(f, marks)?;
        fault.write_cell(f, marks)?;
        fault.write_causes(f)
    }
}

impl Fault {
    fn write_boards(&self, f: &mut Formatter, marks: [char; 2]) -> fmt::Result {
        let tick = self.tick;
        let line = if self.line == 0 { String::new() } else { format!(", on line {}", self.line) };
        let heading = self.heading.filter(|&number| number != tick);
        let heading = heading.map_or(String::new(), |number| format!(", which your program numbers {number}"));
        let cells = match program::differences(&self.given, &self.expected).count() {
            1 => "1 cell differs".into(),
            count => format!("{count} cells differ"),
        };
        paragraph(f, "", &format!("The first wrong board is tick {tick}{line}{heading}. {cells}, shown in brackets."))?;

        let rows = window(self.row, self.given.height(), SHOWN_ROWS);
        let columns = window(self.column, self.given.width(), SHOWN_COLUMNS);
        let (margin, width) = ((rows.end - 1).to_string().len() + 1, (3 * columns.len()).max(12));
        let mut write = |label: &str, given: &str, expected: &str| {
            write!(f, "\n{}", format!("{label:>margin$} {given:width$}   {expected}").trim_end())
        };
        let numbers = String::from_iter(columns.clone().map(|column| format!("{:>2} ", column % 100)));
        write("", "", "")?;
        write("", " Your board", " The right board")?;
        write("", &numbers, &numbers)?;
        for row in rows.clone() {
            let draw = |board: &Grid| {
                String::from_iter(columns.clone().map(|column| (row, column)).map(|place| {
                    let mark = marks[usize::from(board[place].is_alive())];
                    if self.given[place] == self.expected[place] { format!(" {mark} ") } else { format!("[{mark}]") }
                }))
            };
            write(&row.to_string(), &draw(&self.given), &draw(&self.expected))?;
        }
        if (rows.len(), columns.len()) != (self.given.height(), self.given.width()) {
            let (top, bottom, left, right) = (rows.start, rows.end - 1, columns.start, columns.end - 1);
            write!(f, "\n\nOnly rows {top} to {bottom} and columns {left} to {right} are shown.")?;
        }
        Ok(())
    }

    fn write_cell(&self, f: &mut Formatter, marks: [char; 2]) -> fmt::Result {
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
        // Counting the cell itself is a different rule by another name, and so is a board that never changes.
        let is_rule_apart = self.causes.len() > 1 && self.causes[self.causes.len() - 1].mistake == Mistake::WrongRule;
        let (causes, rule) = self.causes.split_at(self.causes.len() - usize::from(is_rule_apart));
        let (opening, causes) = match (causes, &self.combination) {
            ([], Some(pair)) => {
                ("No one mistake explains your boards, but these two together give exactly them.", &pair[..])
            }
            ([], None) => (
                "None of the usual mistakes gives exactly your boards. Print the number of neighbours that your \
                program counts for this cell. If that differs, look at the counting; if not, look at the conditions \
                that use it.",
                causes,
            ),
            ([_], _) => ("A common mistake gives exactly your boards.", causes),
            _ => (
                "Each of these common mistakes gives exactly your boards. A busier board would tell them apart.",
                causes,
            ),
        };
        writeln!(f)?;
        paragraph(f, "", opening)?;
        for Cause { mistake, description, advice, .. } in causes {
            let title = mistake.to_string();
            write!(f, "\n\n{}{}", title[..1].to_uppercase(), &title[1..])?;
            paragraph(f, "  ", description)?;
            paragraph(f, "  ", &format!("To mend it: {}{}", advice[..1].to_lowercase(), &advice[1..]))?;
        }
        match rule.first().and_then(|cause| cause.rule.as_ref()) {
            Some(rule) => write!(f, "\n\nFollowing the rule {rule} would give the same boards."),
            None => Ok(()),
        }
    }
}

/// At most `most` of the indices below `length`, around `at`.
fn window(at: usize, length: usize, most: usize) -> Range<usize> {
    let start = at.saturating_sub(most / 2).min(length.saturating_sub(most));
    start..length.min(start + most)
}

/// Starts a new line, and fills lines with the words.
fn paragraph(f: &mut Formatter, indent: &str, words: &str) -> fmt::Result {
    let mut used = LINE_LENGTH;
    for word in words.split(' ') {
        if used + 1 + word.len() > LINE_LENGTH {
            write!(f, "\n{indent}{word}")?;
            used = indent.len() + word.len();
        } else {
            write!(f, " {word}")?;
            used += 1 + word.len();
        }
    }
    Ok(())
}
