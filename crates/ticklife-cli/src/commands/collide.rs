//! `ticklife collide`

use std::ffi::OsString;
use std::num::NonZeroUsize;

use anyhow::{Context, Result, ensure};
use indicatif::HumanCount;
use serde::Serialize;
use serde_json::Value;
use ticklife::analysis::{CollideOptions, CollisionResult, Collisions, Kind, collide, common_name};
use ticklife::format::Document;
use ticklife::table::{self, counted};
use ticklife::{Settings, Universe};

use super::Status;
use crate::input::Input;
use crate::output::{Output, Unfit, ignoring_closed_pipe, print_line, rle, summary};
use crate::resources::Timeout;
use crate::{console, quantity, signals};

const EXAMPLES: &str = "\
Examples:
  ticklife collide                              the 71 collisions of two gliders, by what they leave
  ticklife collide beehive                      one glider into a beehive
  ticklife collide --gliders 3 --makes lwss     three gliders that make a lightweight spaceship

Exit status: 0 done; 1 no collision makes that; 2 bad usage, bad input or a failed write; 3 stopped by --timeout.";

const TARGET: &str = "A still life or an oscillator to aim at, written like any input [default: none]";

/// Try every way in which gliders can meet each other or a target
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(mut_arg("input", |input| Input::optional(input).value_name("TARGET").help(TARGET)))]
#[command(mut_arg("json", |json| json.help("Print the results as JSON, with patterns as RLE")))]
pub struct Collide {
    /// How many gliders: 2 or 3, or with a target 1 or 2 [default: 2, or 1 with a target]
    #[arg(long, value_name = "G")]
    gliders: Option<usize>,

    /// The last part makes contact at most this many generations after the first
    #[arg(long, value_name = "T", default_value_t = CollideOptions::default().window)]
    window: u32,

    /// Keep just the collisions that leave this, and write the first
    #[arg(long, value_name = "OBJECT")]
    makes: Option<OsString>,

    /// Also keep those that leave more than that
    #[arg(long, requires = "makes")]
    dirty: bool,

    /// The most patterns that the JSON has for each result
    #[arg(long, value_name = "K", default_value_t = CollideOptions::default().limit)]
    limit: usize,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    output: Output,

    /// The most threads, which never changes the result [default: one for each core]
    #[arg(long, help_heading = "Resources", value_name = "T", value_parser = quantity::threads)]
    threads: Option<NonZeroUsize>,

    #[command(flatten)]
    timeout: Timeout,
}

#[derive(Serialize)]
struct Answer {
    rule: String,
    gliders: usize,
    collisions: u64,
    results: Vec<Entry>,
}

#[derive(Serialize)]
struct Entry {
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    census: Option<Value>,
    collisions: u64,
    patterns: Vec<String>,
}

impl Collide {
    pub fn execute(self) -> Result<Status> {
        let control = signals::control(self.timeout.deadline());
        let target = self.output.open_if(self.makes.is_some(), "--makes")?;
        let mut document = self.timeout.while_reading(|| self.input.load_or_blank())?;
        ensure!(
            !document.pattern.is_empty() || !self.input.is_given(),
            "the target {} has no live cells",
            self.input.name()
        );
        target.iter().try_for_each(|target| target.destination.check_is_not_source_of(&document))?;
        document.generation = Default::default();
        let mut options = CollideOptions::default();
        (options.gliders, options.window, options.dirty) = (self.gliders, self.window, self.dirty);
        options.makes = self
            .makes
            .as_ref()
            .map(|object| self.input.load_companion(object, &document.rule, target.as_ref()))
            .transpose()?;
        options.limit = self.limit.max(target.is_some().into());
        let (mut universe, mut settings) = (Universe::from_document(document.clone())?, Settings::default());
        settings.threads = self.threads;
        universe.set_settings(settings);

        console::progress::activity("colliding");
        let found = collide(&universe, &options, control).context("cannot collide")?;
        if let Some((target, result)) = target.zip(found.results.first()) {
            let mut first = document.with_other_cells(result.patterns[0].clone());
            first.comments.push(format!("Result: {}", in_words(result)));
            target.save(&first, Unfit::Refuse)?.warn();
        }
        if self.output.json {
            ignoring_closed_pipe(print_line(summary::json(self.answer(&found, &document)?, None)))?;
        } else if self.makes.is_some() {
            let making = HumanCount(found.results.iter().map(|result| result.collisions).sum());
            console::note(format_args!("that is made by {making} of {}", counted(found.collisions, "collision")));
        } else {
            print_line(report(&found, &document).join("\n"))?;
        }
        Ok(if self.makes.is_some() && found.results.is_empty() { Status::Negative } else { Status::Done })
    }

    fn answer(&self, found: &Collisions, document: &Document) -> Result<Answer> {
        let entry = |CollisionResult { kind, census, collisions, patterns, .. }: &CollisionResult| {
            let patterns =
                patterns.iter().take(self.limit).map(|pattern| rle(&document.with_other_cells(pattern.clone())));
            let census = census.as_ref().map(|census| census.iter().collect());
            Ok(Entry { kind: kind.name(), census, collisions: *collisions, patterns: patterns.collect::<Result<_>>()? })
        };
        let results = found.results.iter().map(entry).collect::<Result<_>>()?;
        Ok(Answer { rule: document.rule.to_string(), gliders: found.gliders, collisions: found.collisions, results })
    }
}

fn report(found: &Collisions, document: &Document) -> Vec<String> {
    let (collisions, results) = (counted(found.collisions, "collision"), counted(found.results.len() as u64, "result"));
    let (gliders, target) =
        (counted(found.gliders as u64, "glider"), if document.pattern.is_empty() { "" } else { " and the target" });
    let headline =
        console::escaped(&format!("{collisions} of {gliders}{target} under {} have {results}:", document.rule));
    let rows = found.results.iter().map(|result| [HumanCount(result.collisions).to_string(), in_words(result)]);
    [headline].into_iter().chain(table::lines(&Vec::from_iter(rows), 1)).collect()
}

fn in_words(result: &CollisionResult) -> String {
    let objects = result.census.iter().flat_map(|census| census.iter()).map(|(code, count)| {
        let name = common_name(code).unwrap_or(code);
        if count == 1 { name.into() } else { format!("{count} x {name}") }
    });
    match result.kind {
        Kind::Settles => Vec::from_iter(objects).join(", "),
        Kind::Dies => "nothing".into(),
        Kind::Grows => "endless growth".into(),
        _ => "unknown".into(),
    }
}
