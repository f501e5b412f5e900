//! `ticklife check`

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Value, json};
use ticklife::Rule;
use ticklife::check::{self, Cause, Mistake, Options, Report};

use super::Status;
use crate::input::{self, Edges};
use crate::{console, output, quantity};

const EXAMPLES: &str = "\
Examples:
  python3 life.py | ticklife check -         check what your own program prints
  ticklife check boards.txt --edges wrap     the same from a file, for a board whose edges wrap
  ticklife check --suggest 8x6               a first board on which the usual mistakes show

Exit status: 0 every tick is right; 1 one is wrong; 2 bad usage, or the boards cannot be read.";

/// More than the library takes, so that it is the one to refuse a longer trace.
const MOST_BYTES: u64 = 65 << 20;

/// Find and explain the first mistake in the boards that your own Life program printed
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// What the program printed: a file, or - for standard input
    #[arg(required_unless_present = "suggest")]
    trace: Option<PathBuf>,

    /// Print a first board of this size that exposes the usual mistakes
    #[arg(long, value_name = "WxH", value_parser = quantity::size, conflicts_with_all = ["trace", "alive"])]
    suggest: Option<(u32, u32)>,

    /// What should lie beyond the edges: dead cells, the opposite edge, or the unbounded plane
    #[arg(long, default_value = "dead", ignore_case = true)]
    edges: Edges,

    /// The birth/survival rule that the program should follow
    #[arg(long, default_value = "B3/S23", value_parser = rule)]
    rule: Rule,

    /// The character of a live cell [default: told from the boards]
    #[arg(long, value_name = "CHARACTER")]
    alive: Option<char>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

fn rule(text: &str) -> Result<Rule> {
    ensure!(!text.contains(':'), "the boards give the grid's size; for a torus, give the rule alone and --edges wrap");
    Ok(text.parse()?)
}

impl Check {
    pub fn execute(self) -> Result<Status> {
        let mut options = Options::default();
        (options.rule, options.alive) = (self.rule.clone(), self.alive);
        options.edges = self.edges.into();
        match self.suggest {
            Some(size) => self.suggest(size, &options),
            None => self.check(self.trace.as_deref().context("give a trace, or --suggest")?, &options),
        }
    }

    fn check(&self, path: &Path, options: &Options) -> Result<Status> {
        let name = input::name_of(path);
        let printed = input::contents(path, "the boards", MOST_BYTES).with_context(|| name.clone())?;
        console::progress::activity("checking");
        let report = check::trace(&printed, options).map_err(|error| anyhow!("{}", error.in_file(&name)))?;
        for warning in &report.warnings {
            console::warning(format_args!("{name}: {warning}"));
        }
        let printed = if self.json { output::print_line(summary(&report)) } else { output::print_line(&report) };
        // A script that reads only the status must still learn of a mistake.
        printed.or_else(|error| if output::is_closed_pipe(&error) { Ok(()) } else { Err(error) })?;
        if !report.untested.is_empty() {
            console::note(format_args!("the trace is too tame to expose {}", phrases(&report.untested)));
            let (width, height) = (report.width.clamp(6, 100), report.height.clamp(6, 100));
            console::note(format_args!("for a harder test, start from: ticklife check --suggest {width}x{height}"));
        }
        Ok(if report.fault.is_some() { Status::Wrong } else { Status::Done })
    }

    fn suggest(&self, (width, height): (u32, u32), options: &Options) -> Result<Status> {
        let found = check::suggest(width as usize, height as usize, options)?;
        if self.json {
            let untested = names(found.untested.iter().copied());
            output::print_line(json!({"board": found.board.to_rows(), "ticks": found.ticks, "untested": untested}))?;
        } else {
            output::print_line(&found.board)?;
            console::note(format_args!("start from this board, and print it and the next {} ticks", found.ticks));
        }
        if !found.untested.is_empty() {
            console::warning(format_args!("this board does not expose {}; try a larger one", phrases(&found.untested)));
        }
        Ok(Status::Done)
    }
}

fn summary(report: &Report) -> Value {
    let Some(fault) = &report.fault else {
        return json!({"verdict": "correct", "untested": names(report.untested.iter().copied())});
    };
    let kinds = |causes: &[Cause]| names(causes.iter().map(|cause| cause.mistake));
    let mut summary = json!({
        "verdict": "wrong",
        "tick": fault.tick,
        "row": fault.row,
        "column": fault.column,
        "causes": kinds(&fault.causes),
    });
    if fault.causes.is_empty() {
        summary["combination"] = kinds(fault.combination.as_ref().map_or(&[], |pair| pair));
    }
    if let Some(rule) = fault.causes.iter().chain(fault.combination.iter().flatten()).find_map(|c| c.rule.as_ref()) {
        summary["wrong_rule"] = rule.to_string().into();
    }
    summary
}

fn names(mistakes: impl Iterator<Item = Mistake>) -> Value {
    mistakes.map(Mistake::name).collect()
}

fn phrases(mistakes: &[Mistake]) -> String {
    let kinds = if mistakes.len() == 1 { "this mistake" } else { "these mistakes" };
    format!("{kinds}: {}", Vec::from_iter(mistakes.iter().map(Mistake::to_string)).join(", "))
}
