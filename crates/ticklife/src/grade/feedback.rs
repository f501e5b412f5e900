//! A grade in plain words.

use std::fmt::{self, Formatter};

use super::session::Session;
use super::{Assignment, Finding, Flaw, Grade, Start};
use crate::check::report::{paragraph, unexplained};
use crate::check::{Language, Verdict, pictures};
use crate::message::printable;

const MARKS: [char; 2] = ['0', '1'];

impl Grade {
    /// What is wrong, in one line. It is empty for a correct program.
    pub fn summary(&self) -> String {
        let first_line = |text: &str| printable(text.lines().next().unwrap_or_default());
        match self.findings.first().map(|finding| &finding.flaw) {
            None if self.verdict == Verdict::Correct => String::new(),
            None => first_line(&self.remark),
            Some(Flaw::Crash(message)) => first_line(message),
            Some(flaw) => flaw
                .likeliest_causes()
                .first()
                .map_or("Some cells come out wrong.".into(), |cause| cause.description.clone()),
        }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let subject = match self.assignment {
            Some(Assignment::Board) => "Your class Board",
            Some(Assignment::GameOfLife) => "Your class GameOfLife",
            _ => "Your program",
        };
        match (self.verdict, self.findings.len()) {
            (Verdict::Correct, _) => {
                writeln!(f, "{subject} is correct.")?;
                return paragraph(f, "", &self.remark);
            }
            (Verdict::Wrong, 1) => write!(f, "{subject} has a mistake."),
            (Verdict::Wrong, _) => write!(f, "{subject} has more than one mistake."),
            (Verdict::Crashes, _) => write!(f, "{subject} crashes."),
            (Verdict::DoesNotCompile, _) => write!(f, "{subject} does not compile."),
            (Verdict::TimesOut, _) => {
                write!(f, "{subject} does not finish. Look for a loop whose condition never becomes false.")
            }
            (Verdict::Unreadable, _) => write!(f, "{subject} could not be marked."),
        }?;
        write_quoted(f, &self.remark)?;
        self.findings.iter().try_for_each(|finding| finding.write(f, self.assignment == Some(Assignment::Printing)))
    }
}

impl Finding {
    fn write(&self, f: &mut Formatter, is_printing: bool) -> fmt::Result {
        match &self.flaw {
            Flaw::Crash(message) => write_quoted(f, message)?,
            Flaw::Other(cause) => write!(f, "\n\n{cause}")?,
            Flaw::Cells(fault, wrong_regions) => {
                let (start, tick) = (self.start.grid(), fault.tick);
                let boards =
                    [("The start", &start), ("Your board", &fault.given), ("The right board", &fault.expected)];
                write!(f, "\n\nFrom this start, the board at tick {tick} is wrong in the cells with brackets.")?;
                write!(f, "\n\n{}", pictures::compared(boards, MARKS))?;
                fault.write_cell(f, MARKS)?;
                self.flaw.likeliest_causes().iter().try_for_each(|cause| write!(f, "\n\n{cause}"))?;
                if self.flaw.likeliest_causes().is_empty() {
                    writeln!(f)?;
                    paragraph(f, "", &unexplained(*wrong_regions))?;
                }
            }
        }
        let Start { rows, ticks } = &self.start;
        if is_printing {
            let lines = rows.iter().map(|row| Vec::from_iter(row.iter().map(i32::to_string)).join(" ") + "\n");
            write!(f, "\n\nTo see it for yourself, give your program this input:")?;
            write_quoted(f, &format!("{} {} {ticks}\n{}", rows.len(), rows[0].len(), String::from_iter(lines)))
        } else {
            write!(f, "\n\nTo see it for yourself, start from this board:")?;
            write_quoted(f, &Language::Java.literal(rows))
        }
    }
}

/// Writes text that may come from the submission, indented and unable to command a terminal.
fn write_quoted(f: &mut Formatter, text: &str) -> fmt::Result {
    let indented = |line: &str| format!("    {}", printable(&line.replace('\t', "    "))).trim_end().to_owned();
    let lines = Vec::from_iter(text.trim_end().lines().map(indented));
    if lines.is_empty() { Ok(()) } else { write!(f, "\n\n{}", lines.join("\n")) }
}

/// The grounds for calling a program correct, and their limits.
pub fn what_was_tried(session: &Session) -> String {
    let size = |start: Option<&Start>| {
        start.map(Start::size).map_or(String::new(), |(height, width)| format!("{width}x{height}"))
    };
    let (smallest, largest) =
        (session.starts().min_by_key(|start| start.area()), session.starts().max_by_key(|start| start.area()));
    let others = match session.assignment {
        Assignment::Board => " The count of generations and the reading of the seed are right too.",
        Assignment::GameOfLife => " Each member that the sheet requires was also called by itself.",
        Assignment::Printing => "",
    };
    format!(
        "It was run from {} boards, from {} to {} cells, on which each corner, each edge and the middle met every \
        arrangement of neighbours.{others} This cannot show a mistake that needs a larger board or a long run, and it \
        says nothing of the code's style.",
        session.starts().count(),
        size(smallest),
        size(largest)
    )
}
