//! The first wrong cell of a run: finding it, choosing the causes that are worth naming, and explaining them.

use super::behaviour::Behaviour;
use super::departure::COMMON;
use super::evidence::Evidence;
use super::inference::{self, Explanation, NEARLY};
use super::model::Frame;
use super::region::{self, Region, Regions};
use super::typeset::{self, filled};
use super::{Cause, Mistake, Options};
use crate::{Bounds, CellFate, Edges, Error, Grid, Pattern, Topology, Universe};

/// The first wrong cell of the first wrong board, and what may have caused it.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Fault {
    /// The board's tick. The first board is at tick 0, whatever its heading says.
    pub tick: u64,
    /// The cell's row, from 0 at the top.
    pub row: usize,
    /// The cell's column, from 0 at the left.
    pub column: usize,
    /// The line of the trace on which the board starts, from 1. It is 0 for [`boards`](super::boards), which have no lines.
    pub line: usize,
    /// The board that the program printed.
    pub given: Grid,
    /// The board that it should have printed.
    pub expected: Grid,
    /// The cell at the tick before, and what should have become of it.
    pub fate: CellFate,
    /// Each mistake that reproduces the whole trace by itself, but of those that keep to a region only the simplest.
    pub causes: Vec<Cause>,
    /// If there is none, mistakes of two kinds or more that reproduce it together.
    pub combination: Vec<Cause>,
    /// The tick that the board's heading gives.
    heading: Option<u64>,
    /// Where cells come out wrong on any board.
    pub(crate) wrong_regions: Regions,
    /// Other mistakes in a region that would do as well as the simplest.
    rivals: Vec<Cause>,
}

impl Fault {
    /// Runs the first board on a real engine, until a later board differs from it. The fault has no causes yet.
    pub(crate) fn find(frames: &[Frame], options: &Options) -> Result<Option<Self>, Error> {
        let (height, width) = region::size(&frames[0].cells);
        let grid = match options.edges {
            Edges::Dead => Topology::board(width as u32, height as u32)?,
            Edges::Wrap => Topology::torus(width as u32, height as u32)?,
            Edges::Open => Topology::plane(),
        };
        let (left, top) = (-(width as i64 / 2), -(height as i64 / 2));
        let window = Bounds::new(left, top, left + width as i64 - 1, top + height as i64 - 1);
        let mut start =
            Universe::new(Pattern::from(&frames[0].cells).translate(left, top), options.rule.clone(), grid)?;
        let mut universe = start.clone();
        for (before, frame) in frames.iter().zip(&frames[1..]) {
            universe.advance(frame.tick - before.tick)?;
            let expected = region::around_origin(&universe.snapshot().crop(&window), height, width);
            let Some((row, column)) = region::differences(&frame.cells, &expected).next() else { continue };
            start.advance(frame.tick - 1)?;
            return Ok(Some(Self {
                tick: frame.tick,
                row,
                column,
                line: frame.line,
                given: frame.cells.clone(),
                expected,
                fate: start.fate(left + column as i64, top + row as i64)?,
                causes: Vec::new(),
                combination: Vec::new(),
                heading: frame.heading,
                wrong_regions: Regions::default(),
                rivals: Vec::new(),
            }));
        }
        Ok(None)
    }

    /// Gives the fault the causes that are worth naming for a trace, which is one run.
    pub(super) fn diagnose(&mut self, runs: &[Vec<Frame>], right: &Behaviour) {
        let evidence = Evidence::new(runs, *right);
        self.wrong_regions = evidence.wrong_regions();
        let found = inference::explanations(&evidence);
        let Some(least) = found.first().map(|cheapest| cheapest.cost) else {
            let causes = inference::combination(&evidence);
            (self.causes, self.combination) = if causes.len() == 1 { (causes, vec![]) } else { (vec![], causes) };
            return;
        };
        let is_confined = |found: &Explanation| found.cause.mistake.is_regional() || !found.is_uniform;
        let (mut confined, mut named): (Vec<_>, Vec<_>) = found.into_iter().partition(is_confined);
        named.retain(|found| found.cost <= COMMON.max(least));
        self.causes = named.into_iter().map(|found| found.cause).collect();
        // A mistake of the whole board can often be put as one of its border, or of all its regions. That adds nothing.
        let is_spread = matches!(self.wrong_regions.narrowest(), Region::Edges | Region::Everywhere);
        let has_name = self.causes.iter().any(|cause| cause.mistake != Mistake::WrongRule);
        let is_new = |own: &Explanation| self.causes.iter().all(|cause| cause.mistake != own.cause.mistake);
        confined.retain(|own| own.cost <= least + NEARLY && !(is_spread && has_name) && is_new(own));
        if let Some(Explanation { cause: simplest, is_uniform, .. }) = confined.first() {
            if *is_uniform && simplest.mistake != Mistake::CellsNotUpdated && !has_name {
                self.causes.push(Cause { mistake: Mistake::MiscountedNeighbours, region: None, ..simplest.clone() });
            }
            self.causes.push(simplest.clone());
            let is_rival = |cause: &Cause| cause.mistake.is_regional() && cause.mistake != simplest.mistake;
            self.rivals = confined.iter().map(|found| found.cause.clone()).filter(is_rival).collect();
        }
        self.causes.sort_by_key(|cause| cause.mistake);
    }

    /// Paragraphs that show the wrong board beside the right one, and then the cell and the causes.
    pub(super) fn explanation(&self, marks: [char; 2]) -> Vec<String> {
        let tick = self.tick;
        let line = if self.line == 0 { String::new() } else { format!(", on line {}", self.line) };
        let heading = self.heading.filter(|&number| number != tick);
        let heading = heading.map_or(String::new(), |number| format!(", which your program numbers {number}"));
        let cells = match region::differences(&self.given, &self.expected).count() {
            1 => "1 cell differs".into(),
            count => format!("{count} cells differ"),
        };
        let mut paragraphs = vec![
            filled("", &format!("The first wrong board is tick {tick}{line}{heading}. {cells}, shown in brackets.")),
            typeset::compared([("Your board", &self.given), ("The right board", &self.expected)], marks),
            self.close_up(marks),
        ];

        let mut causes =
            Vec::from_iter(self.causes.iter().filter(|cause| cause.mistake != Mistake::MiscountedNeighbours));
        // Many a mistake is a different rule by another name, such as counting the cell itself.
        let has_other_name = causes.iter().any(|cause| cause.region.is_none() && cause.mistake != Mistake::WrongRule);
        let rule = causes.pop_if(|cause| has_other_name && cause.mistake == Mistake::WrongRule);
        paragraphs.push(match (&causes[..], &self.combination[..]) {
            ([], []) => self.unexplained(),
            ([], _) => "No one mistake explains your boards, but these together give exactly them.".into(),
            ([_], _) => "This mistake gives exactly your boards.".into(),
            _ => filled("", "Each of these mistakes gives exactly your boards. A busier board would tell them apart."),
        });
        paragraphs.extend(causes.into_iter().chain(&self.combination).map(Cause::to_string));
        if !self.rivals.is_empty() {
            let rivals = Vec::from_iter(self.rivals.iter().map(|rival| filled("  - ", &rival.description))).join("\n");
            paragraphs
                .push(format!("These would give the same boards too. `ticklife grade` can tell them apart.\n{rivals}"));
        }
        if let Some(rule) = rule.and_then(|cause| cause.rule.as_ref()) {
            paragraphs.push(format!("Following the rule {rule} would give the same boards."));
        }
        paragraphs
    }

    /// The cell among its neighbours, and what should have become of it.
    pub(crate) fn close_up(&self, marks: [char; 2]) -> String {
        let Self { row, column, tick, fate, .. } = self;
        let mut text = format!("Look at row {row}, column {column}, as it was at tick {}:\n", tick - 1);
        for (index, states) in fate.neighbourhood.iter().enumerate() {
            let [left, middle, right] = states.map(|state| marks[usize::from(state)]);
            let (open, close) = if index == 1 { ('(', ')') } else { (' ', ' ') };
            text += &format!("\n    {left} {open}{middle}{close} {right}");
        }
        let given = if self.given[(*row, *column)].is_alive() { "alive" } else { "dead" };
        format!("{text}\n\n{fate}\nOn your board it is {given} at tick {tick}.")
    }

    /// What can still be said when no mistake fits.
    pub(crate) fn unexplained(&self) -> String {
        let mut text = String::from("None of the usual mistakes gives exactly your boards.");
        if !self.wrong_regions.is_empty() && self.wrong_regions != Regions::ALL {
            text += &format!(" Cells come out wrong only {}.", self.wrong_regions.phrase());
        }
        text += " Print the number of neighbours that your program counts for this cell. If that differs, look at the \
            counting, and see that it starts from 0 for every cell; if not, look at the conditions that use it.";
        filled("", &text)
    }
}
