//! `ticklife identify`

use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::{Value, json};
use ticklife::analysis::{Census, Identity, Kind, common_name, identify};
use ticklife::format::Document;
use ticklife::{BigUint, Error};

use super::Status;
use crate::input::Input;
use crate::output::table::{self, counted};
use crate::output::{print_line, summary};
use crate::resources::{Resources, Timeout};
use crate::{console, signals};
use ticklife::count::in_brief;

/// The time allowed when no limit is given.
pub const PATIENCE: Duration = Duration::from_secs(10);

const EXAMPLES: &str = "\
Examples:
  ticklife identify glider                      a spaceship, with its period and speed
  ticklife identify r-pentomino                 when it settles, and what it leaves
  ticklife identify gun.rle --json              the same, for a script
  ticklife identify soup:ticklife_42            a soup from `ticklife search`

With neither -n nor --timeout, what 10 seconds cannot decide is unknown.

Exit status: 0 done, even if the answer is unknown; 2 bad usage or bad input;
3 stopped by --memory or --timeout; 130 interrupted.";

/// Say what a pattern does: dies, still life, oscillator, spaceship, settles, grows, or unknown
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Identify {
    /// Give up after following it for this many generations
    #[arg(short = 'n', long, value_name = "N", value_parser = ticklife::count::parse)]
    generations: Option<BigUint>,

    /// Print the answer as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    input: Input,

    #[command(flatten)]
    resources: Resources,

    #[command(flatten)]
    timeout: Timeout,
}

impl Identify {
    pub fn execute(self) -> Result<Status> {
        let deadline = self.timeout.deadline();
        let document = self.input.load()?;
        let universe = self.resources.universe(document.clone())?;
        let has_limit = self.timeout.is_given() || self.generations.is_some();
        let deadline = if has_limit { deadline } else { Some(Instant::now() + PATIENCE) };
        let generations = self.generations.as_ref().and_then(|count| count.try_into().ok()).unwrap_or(u64::MAX);

        console::progress::activity("identifying");
        signals::defer(true);
        let identity = identify(&universe, generations, signals::control(deadline));
        let identity = identity.with_context(|| format!("cannot identify {}", self.input.name()))?;
        if self.json {
            print_line(fields(&document, &identity))?;
        } else {
            summary::note_background(&document);
            print_line(words(&document, &identity).join("\n"))?;
        }
        let lacks_census = identity.census.is_none() && !matches!(identity.kind, Kind::Dies | Kind::Grows);
        if let Some(rule) = document.rule.without_history() {
            let rule = console::shell_word(rule);
            console::note(format_args!("marks on dead cells count too; --rule {rule} identifies just the live ones"));
        } else if lacks_census && document.rule.states() > 2 {
            console::note("apgcodes, heat and a census need a rule of two states on the 3x3 neighbourhood");
        }
        match &identity.stopped {
            Some(Error::TimedOut) if !self.timeout.is_given() => {
                console::note(format_args!("gave up after {} seconds; --timeout allows more", PATIENCE.as_secs()));
                Ok(Status::Done)
            }
            Some(stop) => {
                console::note(stop);
                Ok(Status::stopped_by(stop))
            }
            None => Ok(Status::Done),
        }
    }
}

fn fields(document: &Document, identity: &Identity) -> Value {
    let text = |number: Option<u64>| number.map(|number| number.to_string());
    let growth = |(cells, time): (u64, u64)| json!({"cells": cells.to_string(), "generations": time.to_string()});
    let found = [
        ("kind", json!(identity.kind.name())),
        ("period", json!(text(identity.period))),
        ("displacement", json!(identity.displacement.map(|(dx, dy)| [dx, dy].map(|by| by.to_string())))),
        ("speed", json!(identity.speed())),
        ("heat", json!(identity.heat)),
        (
            "population_range",
            json!(identity.population_range.map(|(least, most)| [least, most].map(|n| n.to_string()))),
        ),
        ("apgcode", json!(identity.apgcode)),
        ("name", json!(identity.apgcode.as_deref().and_then(common_name))),
        ("lifespan", json!(text(identity.lifespan))),
        ("final_population", json!(identity.final_population.as_ref().map(BigUint::to_string))),
        ("census", json!(identity.census.as_ref().map(|census| Value::from_iter(census.iter())))),
        ("growth", json!(identity.growth.map(growth))),
        ("followed", json!(text(identity.followed))),
    ];
    let mut fields = summary::fields(document, None);
    for (name, value) in found.into_iter().filter(|(_, value)| !value.is_null()) {
        fields[name] = value;
    }
    summary::with_stop(fields, identity.stopped.as_ref())
}

/// The lines of the answer for people.
pub fn words(document: &Document, identity: &Identity) -> Vec<String> {
    let end = match identity.lifespan.unwrap_or(0) {
        lifespan if document.generation == BigUint::ZERO => format!("at generation {lifespan}"),
        lifespan => {
            let generation = ticklife::count::in_full(&(&document.generation + lifespan));
            format!("at generation {generation}, {} on", counted(lifespan, "generation"))
        }
    };
    let period = identity.period.unwrap_or(0);
    let headline = match identity.kind {
        Kind::Dies => format!("Dies {end}"),
        Kind::StillLife => "Still life".into(),
        Kind::Oscillator => format!("Oscillator of period {period}"),
        Kind::Spaceship => format!("Spaceship of period {period}"),
        Kind::Settles if identity.lifespan == Some(0) => "Has settled".into(),
        Kind::Settles => format!("Settles {end}"),
        Kind::Grows if identity.stopped.is_some() => {
            format!("Grows linearly, with period {period} in its population; its own period was not found in time")
        }
        Kind::Grows => format!("Grows linearly, with period {period}"),
        _ => format!("Unknown after {}", counted(identity.followed.unwrap_or(0), "generation")),
    };
    let name = identity.apgcode.as_deref().and_then(common_name);
    let mut lines = vec![name.map_or(headline.clone(), |name| format!("{headline}: {name}"))];

    let settles = identity.kind == Kind::Settles;
    let range =
        |(least, most): (u64, u64)| if least == most { least.to_string() } else { format!("{least} to {most}") };
    let growth = |(cells, time): (u64, u64)| format!("{} in {}", counted(cells, "cell"), counted(time, "generation"));
    let facts = [
        ("final population", identity.final_population.as_ref().filter(|_| settles).map(in_brief)),
        ("final period", identity.period.filter(|_| settles).map(|period| period.to_string())),
        ("speed", identity.speed()),
        ("displacement", identity.displacement.map(displacement)),
        ("population", identity.population_range.map(range)),
        ("heat", identity.heat.filter(|&heat| heat > 0.0).map(|heat| ((heat * 100.0).round() / 100.0).to_string())),
        ("apgcode", identity.apgcode.clone()),
        ("growth", identity.growth.map(growth)),
    ];
    let facts = facts.into_iter().filter_map(|(name, value)| Some([name.into(), value?]));
    lines.extend(table::lines(&Vec::from_iter(facts), 0));

    if let Some(census) = identity.census.as_ref().filter(|census| settles || census.total() > 1) {
        let verb = if settles { "leaves" } else { "consists of" };
        lines.extend([String::new(), format!("It {verb} {}:", counted(census.total(), "object"))]);
        lines.extend(table::lines(&rows(census), 1));
    }
    lines
}

fn displacement((dx, dy): (i64, i64)) -> String {
    let part =
        |by: i64, back: &str, on: &str| (by != 0).then(|| format!("{} {}", by.abs(), if by < 0 { back } else { on }));
    Vec::from_iter(part(dx, "left", "right").into_iter().chain(part(dy, "up", "down"))).join(", ")
}

fn rows(census: &Census) -> Vec<[String; 3]> {
    let row =
        |(code, count): (&str, u64)| [in_brief(&count.into()), common_name(code).unwrap_or("").into(), code.into()];
    census.iter().map(row).collect()
}
