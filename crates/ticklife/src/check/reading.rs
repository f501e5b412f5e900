//! Settling what the text of a trace leaves open, by seeing which reading behaves most like Life.

use super::behaviour::Behaviour;
use super::departure::COMMON;
use super::evidence::Evidence;
use super::model::{Frame, Model};
use super::schedule::Run;
use super::trace::{self, Certainty, Crash, Known, Lettering, Trace};
use super::{Mistake, Options, inference, region, second_sheet};
use crate::Grid;
use crate::format::{Error, Warning, WarningKind};

const DEEPEST_INDENTATION: usize = 16;

pub struct Reading {
    pub run: Run,
    pub style: Style,
    pub crash: Option<Crash>,
}

/// How a program prints its boards, as learnt from one trace. Its other traces can then be read with no guessing.
#[derive(Debug, Clone)]
pub struct Style {
    lettering: Lettering,
    layout: Layout,
    /// The columns of the boards from which it was learnt.
    width: usize,
}

impl Style {
    /// The characters of a dead cell and a live one.
    pub fn marks(&self) -> [char; 2] {
        let [dead, alive] = self.lettering.marks;
        if self.layout.is_inverted { [alive, dead] } else { [dead, alive] }
    }
}

/// Where the cells are among the marks that passed for a board.
#[derive(Debug, Clone, Copy, PartialEq)]
struct Layout {
    /// The rows above and below that are borders.
    borders: [usize; 2],
    /// The blanks before each row that are no cells.
    indentation: usize,
    /// The marks in a cell.
    pitch: usize,
    /// Whether the mark that looks dead is the live one.
    is_inverted: bool,
}

impl Layout {
    const PLAIN: Self = Self { borders: [0; 2], indentation: 0, pitch: 1, is_inverted: false };

    /// The height and the width of the cells, which are 0 if the layout leaves none.
    fn size(self, marks: &Grid) -> (usize, usize) {
        let width = marks.width().saturating_sub(self.indentation) / self.pitch;
        (marks.height().saturating_sub(self.borders[0] + self.borders[1]), width)
    }

    fn cells(self, marks: &Grid) -> Grid {
        if self == Self::PLAIN {
            return marks.clone();
        }
        let (height, width) = self.size(marks);
        region::drawn(height, width, |row, column| {
            marks[(self.borders[0] + row, self.indentation + self.pitch * column)].is_alive() != self.is_inverted
        })
    }
}

/// How well a reading makes sense, the best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fit {
    Right,
    CommonMistake,
    OtherMistake,
    Unexplained,
}

/// Reads a trace. With a `style`, the options must give the start.
pub fn read(printed: &[u8], options: &Options, style: Option<&Style>) -> Result<Reading, Error> {
    let right = &Behaviour::right(options)?;
    let size = options.start.as_ref().map(region::size);
    let lettering = style.zip(size).map(|(style, (_, width))| {
        style.lettering.clone().widened((width as isize - style.width as isize) * style.layout.pitch as isize)
    });
    let borders = style.map_or(0, |style| style.layout.borders.iter().sum());
    let known = Known { alive: options.alive, height: size.map(|(height, _)| height + borders), lettering };
    let trace = trace::read(printed, &known)?;
    let search = LayoutSearch { trace: &trace, options, right };
    let (layout, guesses) = match (style, size) {
        (Some(style), Some(size)) => (search.among(vec![style.layout], size)?, Vec::new()),
        (None, Some(size)) => search.settle_for(size)?,
        (_, None) => search.settle()?,
    };
    let mut run = search.run(layout)?;
    let guesses =
        guesses.into_iter().map(|guess| Warning::new(WarningKind::Guess, guess).on_line(trace.frames[0].line));
    run.warnings = trace.warnings.into_iter().chain(run.warnings).chain(guesses).collect();
    run.faults.extend(second_sheet::faults(&trace.text, &run.frames, right));
    let style = Style { lettering: trace.lettering, layout, width: run.frames[0].cells.width() };
    Ok(Reading { run, style, crash: trace.crash })
}

/// A trace whose layout is in doubt. Each layout is tried by running the boards that it gives.
struct LayoutSearch<'a> {
    trace: &'a Trace,
    options: &'a Options,
    right: &'a Behaviour,
}

impl LayoutSearch<'_> {
    /// The layout for boards of a known size, and a warning for each guess.
    fn settle_for(&self, size: (usize, usize)) -> Result<(Layout, Vec<String>), Error> {
        let (mut layouts, certainty) = (Vec::new(), self.trace.lettering.certainty);
        for is_inverted in [false, true].into_iter().take(if certainty == Certainty::Known { 1 } else { 2 }) {
            for borders in [[0, 0], [1, 0], [0, 1], [1, 1]].into_iter().filter(|&borders| self.are_uniform(borders)) {
                for indentation in 0..=self.margin() {
                    let pitches = 1..=1 + usize::from(self.is_doubled(indentation));
                    layouts.extend(pitches.map(|pitch| Layout { borders, indentation, pitch, is_inverted }));
                }
            }
        }
        let mut layout = self.among(layouts, size)?;
        let usual = Layout { is_inverted: false, ..layout };
        layout.is_inverted &= certainty == Certainty::Guessed || self.prefers_inverse(usual);
        Ok((layout, Vec::from_iter(self.warning_of_marks(layout))))
    }

    /// The best of the layouts that give boards of this size.
    fn among(&self, mut layouts: Vec<Layout>, size: (usize, usize)) -> Result<Layout, Error> {
        let Frame { cells: marks, line, .. } = &self.trace.frames[0];
        layouts.retain(|layout| layout.size(marks) == size);
        if let [only] = layouts[..] {
            return Ok(only);
        }
        layouts.into_iter().min_by_key(|&layout| (self.fit(layout), self.misses(layout))).ok_or_else(|| {
            let printed = format!("{}x{}", marks.width(), marks.height());
            Error::new(format!("this board is {printed}, but the start is {}x{}", size.1, size.0)).on_line(*line)
        })
    }

    /// The layout for boards of any size, and a warning for each guess.
    fn settle(&self) -> Result<(Layout, Vec<String>), Error> {
        // A fault in the headings would make every layout look equally bad.
        self.run(Layout::PLAIN)?;
        let (mut layout, marks) = (Layout::PLAIN, self.trace.lettering.marks);
        if marks != ['0', '1'] {
            layout = self.with_columns(self.with_borders(layout));
        }
        if self.trace.lettering.certainty != Certainty::Known && self.prefers_inverse(layout) {
            layout.is_inverted = true;
            if layout.borders != [0; 2] {
                // What passed for borders were rows of dead cells.
                layout = self.with_columns(Layout { is_inverted: true, ..Layout::PLAIN });
            }
        }
        let blanks = match layout.indentation {
            0 => "the blanks at the start of each row were read as dead cells, and not as indentation",
            _ => "some blanks at the start of each row were read as indentation, and not as dead cells",
        };
        let live = trace::mark_name(marks[1]);
        let border = format!("the unbroken line of {live} beside each board was read as a border, not as cells");
        let dashes =
            "a line of dashes on each board was read as dead cells; if it is a border, give the size with --start";
        let may_be_ruled = marks[0] == '-'
            && layout.borders == [0; 2]
            && [[1, 0], [0, 1]].into_iter().any(|side| self.are_uniform(side));
        let has_doubtful_blanks = self.margin() > 0 && (layout.indentation > 0 || self.may_be_indented(layout));
        let warnings = [
            (layout.borders != [0; 2]).then_some(border),
            may_be_ruled.then(|| dashes.into()),
            has_doubtful_blanks.then(|| blanks.into()),
            (layout.pitch == 2).then(|| "each pair of characters was read as one cell".into()),
            self.warning_of_marks(layout),
        ];
        Ok((layout, warnings.into_iter().flatten().collect()))
    }

    /// Takes off a line above or below every board that passed for a row of live cells.
    ///
    /// A line of dead cells stays, since it is just what a row that is never written looks like.
    fn with_borders(&self, layout: Layout) -> Layout {
        let first = &self.trace.frames[0].cells;
        let is_ruled = |side, row| self.are_uniform(side) && first[(row, 0)].is_alive();
        let borders = [is_ruled([1, 0], 0), is_ruled([0, 1], first.height() - 1)].map(usize::from);
        let trimmed = Layout { borders, ..layout };
        if trimmed == layout || trimmed.size(first).0 == 0 {
            return layout;
        }
        let fit = self.fit(layout);
        if fit == Fit::Unexplained || self.fit(trimmed) < fit { trimmed } else { layout }
    }

    /// Takes off any indentation that passed for dead cells, and halves boards that have two characters for a cell.
    fn with_columns(&self, layout: Layout) -> Layout {
        if !self.may_be_indented(layout) {
            return layout;
        }
        let (is_right, margin) = (self.is_right(layout), if layout.is_inverted { 0 } else { self.margin() });
        let indented = |indentation: usize| {
            let pitch = if !is_right && self.is_doubled(indentation) { 2 } else { 1 };
            let layout = Layout { indentation, pitch, ..layout };
            (if margin == 0 { Fit::Unexplained } else { self.fit(layout) }, layout)
        };
        let mut best = indented(0);
        for other in (1..=margin).map(indented) {
            // One blank column is just what a border that stays dead looks like.
            let may_replace = other.1.indentation > 1 || best.0 != Fit::CommonMistake;
            let wins_tie = other.1.pitch > best.1.pitch || other.1.pitch == best.1.pitch && self.spans_height(layout);
            if may_replace && (other.0 < best.0 || other.0 == best.0 && wins_tie) {
                best = other;
            }
        }
        best.1
    }

    /// Whether there is reason to doubt that each mark is one cell.
    fn may_be_indented(&self, layout: Layout) -> bool {
        !self.is_right(layout) || self.margin() > 0 && self.spans_height(layout)
    }

    /// A first board whose live cells span its height most likely starts at its left edge too.
    fn spans_height(&self, layout: Layout) -> bool {
        let seed = layout.cells(&self.trace.frames[0].cells);
        seed.bits.bounds().is_some_and(|[_, top, _, bottom]| bottom - top + 1 == seed.height())
    }

    fn prefers_inverse(&self, layout: Layout) -> bool {
        let inverse = Layout { is_inverted: true, ..layout };
        if self.trace.lettering.certainty == Certainty::Guessed {
            return (self.fit(inverse), self.misses(inverse)) < (self.fit(layout), self.misses(layout));
        } else if self.is_right(layout) {
            return false;
        }
        let frames = self.frames(inverse);
        let is_explained = || {
            inference::is_beyond_chance(std::slice::from_ref(&frames))
                && self.fit(layout) == Fit::Unexplained
                && self.fit(inverse) < Fit::Unexplained
        };
        // A program that floods its board would pass for one in which everything dies.
        frames.get(1).is_some_and(|frame| frame.cells.population() > 0) && (self.is_right(inverse) || is_explained())
    }

    fn warning_of_marks(&self, layout: Layout) -> Option<String> {
        let mut names = self.trace.lettering.marks.map(trace::mark_name);
        names.rotate_left(layout.is_inverted.into());
        let [dead, alive] = names;
        (layout.is_inverted || self.trace.lettering.certainty == Certainty::Guessed)
            .then(|| format!("{alive} was read as alive and {dead} as dead, which fits the rule best"))
    }

    /// The blanks that start every row, where blanks are cells.
    fn margin(&self) -> usize {
        let lefts = self.trace.frames.iter().filter_map(|board| board.cells.bits.bounds()).map(|[left, ..]| left);
        lefts.min().filter(|_| self.trace.lettering.marks[0] == ' ').unwrap_or(0).min(DEEPEST_INDENTATION)
    }

    /// Whether the marks after the indentation come in equal pairs.
    fn is_doubled(&self, indentation: usize) -> bool {
        self.trace.frames.iter().all(|Frame { cells, .. }| {
            let mut places = region::places(cells).filter(|&(_, column)| column >= indentation);
            places.all(|(row, column)| {
                cells.get(row, column) == cells.get(row, indentation + ((column - indentation) ^ 1))
            })
        })
    }

    /// Whether these rows at the top and the bottom are one unbroken mark, the same on every board.
    fn are_uniform(&self, [above, below]: [usize; 2]) -> bool {
        let first = &self.trace.frames[0].cells;
        (0..above).chain(first.height() - below..first.height()).all(|row| {
            let is_same =
                |board: &Frame| (0..first.width()).all(|column| board.cells[(row, column)] == first[(row, 0)]);
            self.trace.frames.iter().all(is_same)
        })
    }

    fn run(&self, layout: Layout) -> Result<Run, Error> {
        let frames = self.trace.frames.iter().map(|frame| Frame { cells: layout.cells(&frame.cells), ..*frame });
        let faults = Vec::from_iter(self.trace.wrong_counter.clone());
        Run { frames: frames.collect(), faults, warnings: Vec::new() }.scheduled(self.options)
    }

    /// There are none if the layout makes the trace too long to check.
    fn frames(&self, layout: Layout) -> Vec<Frame> {
        self.run(layout).unwrap_or_default().frames
    }

    fn is_right(&self, layout: Layout) -> bool {
        self.run(layout).is_ok_and(|run| Model::uniform(*self.right).prints(&run.frames))
    }

    fn fit(&self, layout: Layout) -> Fit {
        if self.is_right(layout) {
            return Fit::Right;
        }
        let found = inference::explanations(&Evidence::new(&[self.frames(layout)], *self.right));
        // Any trace can be made to fit by some rare mistake, so those say little about how it should be read.
        let is_rule = |mistake| matches!(mistake, Mistake::WrongRule | Mistake::SkippedTick);
        if found.iter().any(|found| found.cost <= COMMON && found.is_uniform && !is_rule(found.cause.mistake)) {
            Fit::CommonMistake
        } else if found.iter().any(|found| found.cost <= 2 * COMMON) {
            Fit::OtherMistake
        } else {
            Fit::Unexplained
        }
    }

    /// The cells that are wrong on the second board.
    fn misses(&self, layout: Layout) -> usize {
        let [first, second, ..] = &self.frames(layout)[..] else { return usize::MAX };
        region::differences(&Model::uniform(*self.right).run(first, second.tick), &second.cells).count()
    }
}
