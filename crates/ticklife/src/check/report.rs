//! The judgement on a whole run, as values, as JSON and in plain words.

use std::fmt::{self, Formatter};

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::json;

use super::behaviour::Behaviour;
use super::model::Model;
use super::region::{self, Region, Regions};
use super::schedule::Run;
use super::typeset::filled;
use super::{Cause, Crash, Fault, Mistake, Options, inference};
use crate::format::{Error, Warning};
use crate::{Edges, Rule};

/// What a check found. It displays as an explanation for the program's author.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Report {
    /// The first wrong cell, or `None` if each board follows rightly from the one before.
    pub fault: Option<Fault>,
    /// Mistakes that show in something other than a wrong cell, such as a count of generations that never advances.
    pub other_faults: Vec<Cause>,
    /// The report of a crash, if the trace holds one.
    pub crash: Option<Crash>,
    /// For a trace that is right, the mistakes that would have printed the very same boards.
    pub untested: Vec<Mistake>,
    /// What had to be assumed in reading the trace, a sentence each.
    pub warnings: Vec<Warning>,
    /// The number of boards.
    pub boards: usize,
    /// Their columns.
    pub width: usize,
    /// Their rows.
    pub height: usize,
    options: Options,
    /// Where each of `untested` could be.
    untested_regions: Vec<Regions>,
    /// The trace's own characters for a dead cell and a live one.
    marks: [char; 2],
}

/// The judgement on a program. A trace can show only the first three. It displays as in `does-not-compile`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// No mistake was found.
    Correct,
    /// It has a mistake.
    Wrong,
    /// It ended in an error.
    Crashes,
    /// Its source code was refused.
    DoesNotCompile,
    /// It did not finish.
    TimesOut,
    /// It could not be found, or its boards could not be read.
    Unreadable,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Report {
    pub(super) fn of(run: Run, crash: Option<Crash>, marks: [char; 2], options: &Options) -> Result<Self, Error> {
        let right = &Behaviour::right(options)?;
        let (boards, (height, width)) = (run.frames.len(), region::size(&run.frames[0].cells));
        let mut fault = Fault::find(&run.frames, options).map_err(Error::new)?;
        // The models know only boards with edges, so a window on the plane is compared with one whose edges are dead.
        let has_closed_window = options.edges == Edges::Open && Model::uniform(*right).prints(&run.frames);
        let mut untested = Vec::new();
        match &mut fault {
            Some(fault) if has_closed_window => {
                let description = "Everything beyond the printed board counts as dead.";
                let advice = "Keep the cells that leave the printed area, and go on updating them.";
                fault.causes.push(Cause::new(Mistake::DeadEdges, description, advice));
            }
            Some(fault) => fault.diagnose(&[run.frames], right),
            None => {
                untested = inference::untested(&run.frames, right);
                untested.extend(has_closed_window.then_some((Mistake::DeadEdges, Regions::ALL)));
            }
        }
        let (untested, untested_regions) = untested.into_iter().unzip();
        Ok(Self {
            fault,
            other_faults: run.faults,
            crash,
            untested,
            warnings: run.warnings,
            boards,
            width,
            height,
            options: options.clone(),
            untested_regions,
            marks,
        })
    }

    /// The judgement. A program that printed something wrong before it crashed is wrong.
    pub fn verdict(&self) -> Verdict {
        match (&self.fault, &self.other_faults[..], &self.crash) {
            (None, [], None) => Verdict::Correct,
            (None, [], Some(_)) => Verdict::Crashes,
            _ => Verdict::Wrong,
        }
    }

    /// The mistakes that would each give the wrong cells, and then those that show in other ways. Each comes once.
    pub fn mistakes(&self) -> Vec<Mistake> {
        let causes = self.fault.iter().flat_map(|fault| &fault.causes).chain(&self.other_faults);
        causes.map(|cause| cause.mistake).collect::<IndexSet<_>>().into_iter().collect()
    }

    /// The region of the first cause that has one.
    pub fn region(&self) -> Option<Region> {
        self.causes_of_cells().find_map(|cause| cause.region)
    }

    /// The line that `ticklife check --json` prints.
    pub fn to_json(&self) -> String {
        let (verdict, fault) = (self.verdict(), self.fault.as_ref());
        let names = |mistakes: &[Mistake]| Vec::from_iter(mistakes.iter().map(|mistake| mistake.name()));
        let combination = fault.filter(|fault| fault.causes.is_empty()).map(|fault| fault.combination.iter());
        let mut fields = json!({
            "verdict": verdict,
            "tick": fault.map(|fault| fault.tick),
            "row": fault.map(|fault| fault.row),
            "column": fault.map(|fault| fault.column),
            "untested": (verdict == Verdict::Correct).then(|| names(&self.untested)),
            "causes": (verdict == Verdict::Wrong).then(|| names(&self.mistakes())),
            "combination": combination.map(|causes| Vec::from_iter(causes.map(|cause| cause.mistake.name()))),
            "region": self.region(),
            "wrong_rule": self.causes_of_cells().find_map(|cause| cause.rule.as_ref()).map(Rule::to_string),
        });
        fields.as_object_mut().expect("it is an object").retain(|_, value| !value.is_null());
        fields.to_string()
    }

    fn causes_of_cells(&self) -> impl Iterator<Item = &Cause> {
        self.fault.iter().flat_map(|fault| fault.causes.iter().chain(&fault.combination))
    }

    fn write_untested(&self, f: &mut Formatter) -> fmt::Result {
        writeln!(f, "\nEvery tick is right.\n")?;
        if !self.untested.is_empty() {
            writeln!(f, "These mistakes would have printed the same boards, so they are not ruled out:")?;
            for (mistake, regions) in self.untested.iter().zip(&self.untested_regions) {
                let place = if mistake.is_regional() { format!(" {}", regions.phrase()) } else { String::new() };
                writeln!(f, "{}", filled("  - ", &format!("{mistake}{place}")))?;
            }
            writeln!(f, "For a harder test, start from the board that `ticklife check --suggest` gives.\n")?;
        }
        let limits = "One run cannot show a mistake that needs a board of another shape, or one in how boards are \
            copied, kept or compared. `ticklife grade` looks for those.";
        f.write_str(&filled("", limits))
    }
}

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
            Some(fault) => write!(f, "\n\n{}", fault.explanation(marks).join("\n\n"))?,
            None if self.verdict() == Verdict::Correct => return self.write_untested(f),
            None => write!(f, "\nEach board follows rightly from the one before, but something else is wrong.")?,
        }
        self.other_faults.iter().try_for_each(|cause| write!(f, "\n\n{cause}"))?;
        let Some(Crash { line, message }) = &self.crash else { return Ok(()) };
        write!(f, "\n\n{}", filled("", &format!("The program crashed. Its report starts on line {line}: {message}")))
    }
}
