//! `ticklife predecessor`

use anyhow::{Context, Result};
use serde::Serialize;
use ticklife::analysis::{self, PredecessorOptions, Verdict, predecessor};
use ticklife::format::Document;
use ticklife::table::counted;

use super::Status;
use crate::input::Input;
use crate::output::summary::{self, Summary};
use crate::output::{Output, Unfit, ignoring_closed_pipe, print_line, rle};
use crate::resources::{Resources, Timeout};
use crate::{console, signals};

const EXAMPLES: &str = "\
Examples:
  ticklife predecessor beehive --fewest         the fewest cells that become a beehive
  ticklife predecessor word.rle -n 3            what becomes a word in three generations
  ticklife predecessor board.txt --edges wrap   the board before this one, on a torus

Exit status: 0 found; 1 there is none; 2 bad usage, bad input or a failed write;
3 stopped by --memory or --timeout; 130 interrupted. With --fewest, the best so far is then written.";

/// Find a pattern that becomes this one, or prove that there is none
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(mut_arg("json", |json| json.help("Print the verdict as JSON, with any predecessor as RLE")))]
pub struct Predecessor {
    /// How many generations earlier it is
    #[arg(short = 'n', long, value_name = "N", default_value_t = PredecessorOptions::default().generations)]
    generations: u32,

    /// How far beyond the input's bounds its cells may lie, on the plane
    #[arg(long, value_name = "M", default_value_t = PredecessorOptions::default().margin)]
    margin: u32,

    /// Go on until no predecessor has fewer cells
    #[arg(long)]
    fewest: bool,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    resources: Resources,

    #[command(flatten)]
    timeout: Timeout,
}

#[derive(Serialize)]
struct Answer {
    verdict: &'static str,
    #[serde(flatten)]
    summary: Option<Summary>,
    rle: Option<String>,
    fewest: Option<bool>,
}

impl Predecessor {
    pub fn execute(self) -> Result<Status> {
        self.resources.limiting(|| self.work())
    }

    fn work(&self) -> Result<Status> {
        let control = signals::control(self.timeout.deadline());
        let target = self.output.open(self.output.json.then_some("--json"))?;
        let document = self.timeout.while_reading(|| self.input.load())?;
        target.iter().try_for_each(|target| target.check_against(&document).map(drop))?;
        let mut options = PredecessorOptions::default();
        (options.generations, options.margin, options.fewest) = (self.generations, self.margin, self.fewest);

        console::progress::activity("solving");
        signals::defer(true);
        let found = predecessor(&self.resources.universe(document.clone())?, &options, control);
        let found = found.with_context(|| format!("cannot run {} backwards", self.input.name()))?;
        let notes = document.with_other_cells(Default::default());
        let earlier = found.universe.as_ref().map(|universe| universe.to_document_with_notes(&notes));
        if let Some((target, earlier)) = target.zip(earlier.as_ref()) {
            if found.stopped.is_some() {
                target.destination.protect();
            }
            // The answer may have taken long to find.
            target.save(earlier, Unfit::UseOtherFormat)?.warn();
        }
        if self.output.json {
            let (summary, rle) = (earlier.as_ref().map(Summary::of_document), earlier.as_ref().map(rle).transpose()?);
            let answer = Answer { verdict: found.verdict.name(), summary, rle, fewest: found.fewest };
            ignoring_closed_pipe(print_line(summary::json(answer, found.stopped.as_ref())))?;
        }
        self.in_words(&found, &document).into_iter().for_each(console::note);
        let answered = if earlier.is_some() { Status::Done } else { Status::Negative };
        Ok(found.stopped.as_ref().map_or(answered, Status::stopped_by))
    }

    /// What the pattern and the JSON do not say.
    fn in_words(&self, found: &analysis::Predecessor, document: &Document) -> Option<String> {
        let (time, margin) = (counted(self.generations.into(), "generation"), self.margin);
        Some(match (found.verdict, &found.stopped) {
            (Verdict::Found, Some(stop)) => format!("{stop}; a predecessor with fewer cells than this one may exist"),
            (_, Some(stop)) => format!("{stop}; it is not known whether there is a predecessor"),
            _ if self.output.json => return None,
            (Verdict::None, _) if document.topology.bounds().is_some() => {
                format!("nothing on this grid becomes it in {time}")
            }
            (Verdict::None, _) if self.generations == 1 => {
                "it has no predecessor at all: it is a Garden of Eden".into()
            }
            (Verdict::None, _) => format!("nothing at all becomes it in {time}"),
            (Verdict::NoneWithinMargin, _) => {
                format!("it has no predecessor within a margin of {margin}; a greater --margin may find one")
            }
            _ => return None,
        })
    }
}
