//! `ticklife find`

use std::ffi::OsString;

use anyhow::{Context, Result};
use serde::Serialize;
use ticklife::analysis::{FindOptions, Match, Matches, find};
use ticklife::format::Document;
use ticklife::{BigUint, Pattern, Universe, count, table};

use super::Status;
use crate::input::Input;
use crate::output::summary::{self, Sides, Summary};
use crate::output::{Output, Unfit, ignoring_closed_pipe, print_line};
use crate::resources::Timeout;
use crate::{console, signals};

const EXAMPLES: &str = "\
Examples:
  ticklife find ash.rle glider                       every glider, in any direction and phase
  ticklife find ash.rle glider --remove              the pattern without them
  ticklife find gun.rle eater.rle --replace new.rle  each eater replaced, and turned as it was

Exit status: 0 found; 1 there is no match; 2 bad usage, bad input or a failed write; 3 stopped by --timeout.";

/// Find an object in a pattern, in any orientation and phase, and remove or replace it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(mut_arg("json", |json| json.help("Print the count and the matches as JSON")))]
pub struct Find {
    #[command(flatten)]
    input: Input,

    /// What to find, written like the input; it runs under the input's rule
    object: OsString,

    /// All other cells this near to a match must be dead
    #[arg(long, value_name = "M", default_value_t = FindOptions::default().margin)]
    margin: u32,

    /// The most matches to list; all are counted, removed or replaced
    #[arg(long, value_name = "K", default_value_t = FindOptions::default().limit)]
    limit: usize,

    /// Write the input without any match
    #[arg(long, conflicts_with = "replace")]
    remove: bool,

    /// Write the input with this in the place of each match; it lies in the object's coordinates
    #[arg(long, value_name = "OTHER")]
    replace: Option<OsString>,

    #[command(flatten)]
    output: Output,

    #[command(flatten)]
    timeout: Timeout,
}

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    summary: Summary,
    count: String,
    matches: Vec<Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    bounds: Sides,
    phase: String,
    orientation: &'a str,
}

impl Find {
    pub fn execute(self) -> Result<Status> {
        let control = signals::control(self.timeout.deadline());
        let target = self.output.open_if(self.remove || self.replace.is_some(), "--remove or --replace")?;
        let mut document = self.timeout.while_reading(|| self.input.load())?;
        target.iter().try_for_each(|target| target.check_against(&document).map(drop))?;
        let object = self.input.load_companion(&self.object, &document.rule, target.as_ref())?;
        let other = self
            .replace
            .as_ref()
            .map(|other| self.input.load_companion(other, &document.rule, target.as_ref()))
            .transpose()?;
        let mut options = FindOptions::default();
        (options.margin, options.limit) = (self.margin, self.limit);
        options.replacement = other.or(self.remove.then(Pattern::default));

        console::progress::activity("finding");
        let found = find(&Universe::from_document(document.clone())?, &object, &options, control);
        let mut found = found.with_context(|| format!("cannot search {}", self.input.name()))?;
        let listing = self.listing(&document, &found);
        if let Some((target, replaced)) = target.zip(found.replaced.take()) {
            (document.pattern, document.frame) = (replaced, None);
            ignoring_closed_pipe(target.save(&document, Unfit::Refuse).map(|written| written.warn()))?;
        }
        match options.replacement {
            Some(_) if !self.output.json => console::note(headline(&found.count)),
            _ => ignoring_closed_pipe(print_line(listing))?,
        }
        Ok(if found.count == BigUint::ZERO { Status::Negative } else { Status::Done })
    }

    fn listing(&self, document: &Document, Matches { count, first, .. }: &Matches) -> String {
        if self.output.json {
            let matches = first.iter().map(|found| Entry {
                bounds: found.bounds.clone().into(),
                phase: found.phase.to_string(),
                orientation: &found.orientation,
            });
            let answer = Answer {
                summary: Summary::of_document(document),
                count: count.to_string(),
                matches: matches.collect(),
            };
            return summary::json(answer, None).to_string();
        }
        let row = |Match { bounds, phase, orientation, .. }: &Match| {
            [bounds.left.to_string(), bounds.top.to_string(), phase.to_string(), orientation.clone()]
        };
        let heading = (!first.is_empty()).then(|| ["left", "top", "phase", "orientation"].map(String::from));
        let more = (!first.is_empty() && *count > first.len().into())
            .then(|| format!("The first {} are listed; --limit lists more.", first.len()));
        let rows = Vec::from_iter(heading.into_iter().chain(first.iter().map(row)));
        Vec::from_iter([headline(count)].into_iter().chain(table::lines(&rows, 3)).chain(more)).join("\n")
    }
}

fn headline(count: &BigUint) -> String {
    format!("{} {}", count::in_full(count), if *count == 1u8.into() { "match" } else { "matches" })
}
