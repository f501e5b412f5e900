//! A grade, as values and in plain words.

use std::fmt::{self, Formatter};

use indexmap::IndexSet;

use super::program::spelt;
use super::session::{Flaw, Session};
use super::{Assignment, Failure, Start};
use crate::check::typeset::{self, filled, indented};
use crate::check::{Cause, Mistake, Region, Verdict};
use crate::message::printable;

const MARKS: [char; 2] = ['0', '1'];

/// The mark of one submission. It displays as feedback for its author.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Grade {
    /// The judgement.
    pub verdict: Verdict,
    /// The gravest first.
    findings: Vec<Finding>,
    /// Why the program crashed or could not be judged, or for a correct one what it was tried on.
    remark: String,
    assignment: Option<Assignment>,
}

/// One thing that is wrong, and a start that shows it.
#[derive(Debug, Clone)]
pub struct Finding {
    pub start: Start,
    pub flaw: Flaw,
}

impl Grade {
    pub(super) fn of(findings: Vec<Finding>, session: &Session) -> Self {
        let (verdict, remark) = match findings.first().map(|finding| &finding.flaw) {
            None => (Verdict::Correct, what_was_tried(session)),
            Some(Flaw::NoAnswer(crash)) => (Verdict::Crashes, crash.to_string()),
            Some(_) => (Verdict::Wrong, String::new()),
        };
        Self { verdict, findings, remark, assignment: Some(session.assignment) }
    }

    /// For the verdicts wrong and crashes, a start on which the program fails.
    pub fn start(&self) -> Option<&Start> {
        self.findings.first().map(|finding| &finding.start)
    }

    /// The two mistakes that matter most, or fewer.
    pub fn mistakes(&self) -> Vec<Mistake> {
        self.causes().map(|cause| cause.mistake).collect::<IndexSet<_>>().into_iter().take(2).collect()
    }

    /// If one of those mistakes keeps to a region, the narrowest that holds every cell that can come out wrong.
    pub fn region(&self) -> Option<Region> {
        let mistakes = self.mistakes();
        self.causes().filter(|cause| mistakes.contains(&cause.mistake)).find_map(|cause| cause.region)
    }

    /// What is wrong, in one line. It is empty for a correct program.
    pub fn summary(&self) -> String {
        match (self.verdict, self.findings.first().map_or(&[][..], Finding::causes)) {
            (Verdict::Correct, _) => String::new(),
            (Verdict::Wrong, []) => "Some cells come out wrong.".into(),
            (Verdict::Wrong, [likeliest, ..]) => likeliest.description.clone(),
            _ => printable(self.remark.lines().next().unwrap_or_default()),
        }
    }

    /// The likeliest cause of each finding, and then any other that would do the same.
    fn causes(&self) -> impl Iterator<Item = &Cause> {
        let others = self.findings.iter().flat_map(|finding| match &finding.flaw {
            Flaw::Cells(fault) => &fault.causes[..],
            _ => &[],
        });
        self.findings.iter().flat_map(Finding::causes).chain(others)
    }
}

/// The grade of a submission that could not be put to the test.
impl From<Failure> for Grade {
    fn from(failure: Failure) -> Self {
        let verdict = match failure {
            Failure::Crashed(_) => Verdict::Crashes,
            Failure::TimedOut(_) => Verdict::TimesOut,
            Failure::DoesNotCompile(_) => Verdict::DoesNotCompile,
            Failure::Unreadable(_) => Verdict::Unreadable,
        };
        Self { verdict, findings: Vec::new(), remark: failure.to_string(), assignment: None }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let subject = match self.assignment {
            Some(Assignment::Board) => "Your class Board",
            Some(Assignment::GameOfLife) => "Your class GameOfLife",
            _ => "Your program",
        };
        let judgement = match self.verdict {
            Verdict::Correct => return write!(f, "{subject} is correct.\n\n{}", filled("", &self.remark)),
            Verdict::Wrong if self.findings.len() == 1 => "has a mistake.",
            Verdict::Wrong => "has more than one mistake.",
            Verdict::Crashes => "crashes.",
            Verdict::DoesNotCompile => "does not compile.",
            Verdict::TimesOut => "does not finish. Look for a loop whose condition never becomes false.",
            Verdict::Unreadable => "could not be marked.",
        };
        write!(f, "{subject} {judgement}")?;
        let findings = self.findings.iter().flat_map(|finding| finding.paragraphs(self.assignment));
        let paragraphs = [indented(&self.remark)].into_iter().chain(findings);
        paragraphs.filter(|paragraph| !paragraph.is_empty()).try_for_each(|paragraph| write!(f, "\n\n{paragraph}"))
    }
}

impl Finding {
    /// The likeliest cause, or those that explain it together.
    pub fn causes(&self) -> &[Cause] {
        match &self.flaw {
            Flaw::Cells(fault) => fault.causes.get(..1).unwrap_or(&fault.combination),
            Flaw::Other(cause) => std::slice::from_ref(cause),
            Flaw::NoAnswer(_) => &[],
        }
    }

    fn paragraphs(&self, assignment: Option<Assignment>) -> Vec<String> {
        let mut paragraphs = Vec::new();
        if let Flaw::Cells(fault) = &self.flaw {
            let (start, tick) = (self.start.grid(), fault.tick);
            let boards = [("The start", &start), ("Your board", &fault.given), ("The right board", &fault.expected)];
            paragraphs.push(format!("From this start, the board at tick {tick} is wrong in the cells with brackets."));
            paragraphs.extend([typeset::compared(boards, MARKS), fault.close_up(MARKS)]);
            paragraphs.extend(self.causes().is_empty().then(|| fault.unexplained()));
        }
        paragraphs.extend(self.causes().iter().map(Cause::to_string));
        let (how, input) = if assignment == Some(Assignment::Printing) {
            ("give your program this input", self.start.to_string())
        } else {
            let rows = String::from_iter(spelt(&self.start.rows, ", ").lines().map(|row| format!("    {{{row}}},\n")));
            ("start from this board", format!("int[][] seed = {{\n{rows}}};"))
        };
        paragraphs.push(format!("To see it for yourself, {how}:\n\n{}", indented(&input)));
        paragraphs
    }
}

/// The grounds for calling a program correct, and their limits.
fn what_was_tried(session: &Session) -> String {
    let starts = || session.runs.keys();
    let [smallest, largest] = [starts().min_by_key(|start| start.area()), starts().max_by_key(|start| start.area())]
        .map(|start| start.map(Start::size).map_or(String::new(), |(height, width)| format!("{width}x{height}")));
    let others = match session.assignment {
        Assignment::Board => " The count of generations and the reading of the seed are right too.",
        Assignment::GameOfLife => " Each member that the sheet requires was also called by itself.",
        Assignment::Printing => "",
    };
    format!(
        "It was run from {} boards, from {smallest} to {largest} cells, on which each corner, each edge and the middle \
        met every arrangement of neighbours.{others} This cannot show a mistake that needs a larger board or a long \
        run, and it says nothing of the code's style.",
        starts().count()
    )
}
