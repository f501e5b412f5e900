//! `ticklife identify`

use std::time::Instant;

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::Value;
use ticklife::analysis::{Identity, Kind, PATIENCE, common_name, identify, in_words};
use ticklife::format::Document;
use ticklife::{BigUint, Error, count};

use super::Status;
use crate::input::Input;
use crate::output::print_line;
use crate::output::summary::{self, Sides, Summary};
use crate::resources::{Resources, Timeout};
use crate::{console, signals};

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
    #[arg(short = 'n', long, value_name = "N", value_parser = count::parse)]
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
        self.resources.limiting(|| self.work())
    }

    fn work(&self) -> Result<Status> {
        let deadline = self.timeout.deadline();
        let document = self.timeout.while_reading(|| self.input.load())?;
        let universe = self.resources.universe(document.clone())?;
        let has_limit = self.timeout.is_given() || self.generations.is_some();
        let deadline = if has_limit { deadline } else { Some(Instant::now() + PATIENCE) };
        let generations = self.generations.as_ref().and_then(|count| count.try_into().ok()).unwrap_or(u64::MAX);

        console::progress::activity("identifying");
        signals::defer(true);
        let identity = identify(&universe, generations, signals::control(deadline));
        let identity = identity.with_context(|| format!("cannot identify {}", self.input.name()))?;
        if self.json {
            print_line(summary::json(Answer::new(&document, &identity), identity.stopped.as_ref()))?;
        } else {
            summary::note_background(&document.rule, &document.generation);
            print_line(in_words(&identity, &document.generation).join("\n"))?;
        }
        let lacks_census = identity.census.is_none() && !matches!(identity.kind, Kind::Dies | Kind::Grows);
        if let Some(rule) = document.rule.without_history() {
            let rule = console::shell_word(rule);
            console::note(format_args!("marks on dead cells count too; --rule {rule} identifies just the live ones"));
        } else if lacks_census && identity.kind != Kind::Unknown && document.rule.states() > 2 {
            console::note("apgcodes, heat and a census need a rule that looks at the 3x3 neighbourhood");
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

/// The answer in JSON.
#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    summary: Summary,
    kind: &'a str,
    period: Option<String>,
    displacement: Option<[String; 2]>,
    speed: Option<String>,
    heat: Option<f64>,
    population_range: Option<[String; 2]>,
    #[serde(rename = "mod")]
    modulus: Option<String>,
    symmetry: Option<&'a str>,
    period_bounds: Option<Sides>,
    volatility: Option<f64>,
    strict_volatility: Option<f64>,
    temperature: Option<f64>,
    min_rule: Option<String>,
    max_rule: Option<String>,
    apgcode: Option<&'a str>,
    name: Option<&'a str>,
    lifespan: Option<String>,
    final_population: Option<String>,
    census: Option<Value>,
    growth: Option<Growth>,
    growth_code: Option<&'a str>,
    emits: Option<Value>,
    followed: Option<String>,
}

#[derive(Serialize)]
struct Growth {
    cells: String,
    generations: String,
}

impl<'a> Answer<'a> {
    fn new(document: &Document, identity: &'a Identity) -> Self {
        let text = |number: u64| number.to_string();
        let measures = identity.measures.as_ref();
        let rules = measures.and_then(|measures| measures.rule_range.as_ref());
        Self {
            summary: Summary::of_document(document),
            kind: identity.kind.name(),
            period: identity.period.map(text),
            displacement: identity.displacement.map(|(dx, dy)| [dx.to_string(), dy.to_string()]),
            speed: identity.speed(),
            heat: identity.heat,
            population_range: identity.population_range.map(|(least, most)| [text(least), text(most)]),
            modulus: measures.map(|measures| text(measures.modulus)),
            symmetry: measures.and_then(|measures| measures.symmetry),
            period_bounds: measures.map(|measures| measures.period_bounds.clone().into()),
            volatility: measures.and_then(|measures| measures.volatility),
            strict_volatility: measures.and_then(|measures| measures.strict_volatility),
            temperature: measures.and_then(|measures| measures.temperature),
            min_rule: rules.map(|(least, _)| least.to_string()),
            max_rule: rules.map(|(_, greatest)| greatest.to_string()),
            apgcode: identity.apgcode.as_deref(),
            name: identity.apgcode.as_deref().and_then(common_name),
            lifespan: identity.lifespan.map(text),
            final_population: identity.final_population.as_ref().map(BigUint::to_string),
            census: identity.census.as_ref().map(|census| census.iter().collect()),
            growth: identity.growth.map(|(cells, time)| Growth { cells: text(cells), generations: text(time) }),
            growth_code: identity.growth_code.as_deref(),
            emits: identity.emits.as_ref().map(|emits| emits.iter().collect()),
            followed: identity.followed.map(text),
        }
    }
}
