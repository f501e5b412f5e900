//! `ticklife search`

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use indicatif::HumanCount;
use serde_json::Value;
use ticklife::analysis::{self, Tally, common_name};
use ticklife::table::{self, counted};
use ticklife::{BigUint, Rule, count};

use super::Status;
use crate::console::progress::Gauge;
use crate::console::{Suggestion, shell_word};
use crate::output::{Destination, print_line, summary};
use crate::resources::Timeout;
use crate::rules::Rules;
use crate::{console, input, quantity, signals};

/// An object is rare if there are fewer than one for this many soups.
const RARE: u64 = 100;
const SOUPS: u64 = 100_000;

const EXAMPLES: &str = "\
Examples:
  ticklife search --seed mine_ --soups 1e6 -o a.json               a million soups, saved
  ticklife search --seed mine_ --soups 1e6 --first 1e6 -o b.json   the next million
  ticklife search --merge a.json b.json                            both together
  ticklife identify soup:mine_42                                   one soup, from its ID

Exit status: 0 done; 2 bad usage, bad input or a failed write; 3 stopped by --timeout;
130 interrupted. A search that is stopped keeps its tally so far, and says how to go on.";

const RULE: &str = "B36/S23, HighLife or a .rule file; it may name a grid, as in B3/S23:T64,64 [default: B3/S23]";

/// Run random 16x16 soups and count what they leave behind
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
#[command(mut_arg("rule", |rule| rule.help(RULE).help_heading(None)), mut_arg("rules", |rules| rules.help_heading(None)))]
pub struct Search {
    /// Any text; a soup's ID is this followed by its number [default: ticklife_, or that of --merge]
    #[arg(long, value_name = "TEXT", value_parser = seed)]
    seed: Option<String>,

    /// How many soups to run: 1000, 1_000, 1e6, 2^30 [default: 100000, or none with --merge]
    #[arg(short = 'n', long, value_name = "N", value_parser = soups)]
    soups: Option<u64>,

    /// The number of the first soup [default: 0, or the next after those of --merge]
    #[arg(long, value_name = "I", value_parser = soups)]
    first: Option<u64>,

    #[command(flatten)]
    rules: Rules,

    /// Add up saved results, and go on for any --soups; - is standard input
    #[arg(long, value_name = "FILE", num_args = 1..)]
    merge: Vec<PathBuf>,

    /// Save the result there as JSON, for --merge; add .gz to gzip
    #[arg(short, long, help_heading = "Output", value_name = "FILE")]
    output: Option<PathBuf>,

    /// Print the result as JSON, instead of a table
    #[arg(long, help_heading = "Output")]
    json: bool,

    /// The most threads, which never changes the result [default: one for each core]
    #[arg(long, help_heading = "Resources", value_name = "T", value_parser = quantity::threads)]
    threads: Option<NonZeroUsize>,

    #[command(flatten)]
    timeout: Timeout,
}

fn seed(text: &str) -> Result<String, &'static str> {
    (console::escaped(text) == text).then(|| text.into()).ok_or("a seed cannot hold control characters")
}

fn soups(text: &str) -> Result<u64, String> {
    if text.trim().starts_with('-') {
        return Err("it cannot be negative".into());
    }
    let count = count::parse(text)?.try_into().ok();
    count.filter(|&count| count < 1 << 63).ok_or_else(|| "it must be below 2^63".into())
}

impl Search {
    pub fn execute(self) -> Result<Status> {
        let path = self.output.as_deref().filter(|path| *path != Path::new("-"));
        let file = path.map(Destination::open).transpose()?;
        let saved = self.merged()?;
        let search = self.plan(saved.as_ref())?;
        let deadline = self.timeout.deadline();
        let found = search.as_ref().map(|search| run(search, deadline)).transpose()?;
        let done = found.as_ref().map_or(0, Tally::soups);
        let tally = match (saved, found) {
            (Some(mut saved), Some(found)) => saved.merge(&found).map(|()| saved)?,
            (saved, found) => saved.or(found).unwrap_or_default(),
        };
        let unfinished = search.filter(|search| done < search.soups);
        let stop = unfinished.as_ref().and(signals::stop_cause(deadline));

        // A failure of either output does not cost the other.
        let json = tally.to_json();
        let written = file.as_ref().map_or(Ok(()), |file| file.write(|out| Ok(writeln!(out, "{json}")?)));
        let printed = if self.json || self.output.is_some() && (path.is_none() || written.is_err()) {
            print_line(summary::json(json.parse::<Value>()?, stop.as_ref()))
        } else {
            print_line(report(&tally, &self.rules).join("\n"))
        };
        written.and(printed)?;

        let Some((search, stop)) = unfinished.zip(stop) else { return Ok(Status::Done) };
        console::note(format_args!("{stop}; stopped after {}", counted(done, "soup")));
        let mut command = Suggestion::new("search");
        command.option("--seed", [&search.seed]);
        command.option("--first", [search.first + done]).option("--soups", [search.soups - done]);
        let kept = path.filter(|_| file.as_ref().and_then(Destination::ordinary_file).is_some());
        if kept.is_none() || self.rules.name().is_some() {
            add_rule(&mut command, &tally, &self.rules);
        }
        command.paths("--merge", kept).paths("-o", kept).flag("--json", self.json);
        console::note(format_args!("to go on: {command}"));
        Ok(Status::stopped_by(&stop))
    }

    /// The soups to run, if there are any.
    fn plan(&self, saved: Option<&Tally>) -> Result<Option<analysis::Search>> {
        if saved.is_some() && self.soups.is_none() {
            let describes_soups = self.seed.is_some() || self.first.is_some() || self.rules.name().is_some();
            ensure!(!describes_soups, "with --merge, give --soups too, or none of --seed, --first and --rule");
            return Ok(None);
        }
        let mut search =
            saved.unwrap_or(&Tally::default()).next_search(self.seed.as_deref(), self.soups.unwrap_or(SOUPS));
        search.first = self.first.unwrap_or(search.first);
        search.threads = self.threads;
        if let Some((rule, grid)) = self.rules.find()? {
            (search.rule, search.topology) = (rule, grid.unwrap_or_default());
        }
        if let Some(saved) = saved {
            saved.check_can_add(&search).context("cannot add new soups to the saved ones")?;
        }
        Ok(Some(search))
    }

    fn merged(&self) -> Result<Option<Tally>> {
        let Some((first, others)) = self.merge.split_first() else { return Ok(None) };
        let read = |path: &Path| load(path).with_context(|| input::name_of(path));
        let mut total = read(first)?;
        for path in others {
            let failure = || format!("cannot add {} to the results before it", input::name_of(path));
            total.merge(&read(path)?).with_context(failure)?;
        }
        Ok(Some(total))
    }
}

fn run(search: &analysis::Search, deadline: Option<Instant>) -> Result<Tally> {
    let mut gauge = Gauge::new("soup", &BigUint::ZERO, &search.soups.into());
    signals::defer(true);
    search.run(signals::control(deadline), |done| gauge.show(&done.into())).context("cannot run 16x16 soups")
}

fn load(path: &Path) -> Result<Tally> {
    Ok(Tally::from_file_contents(&input::contents(path, "a saved search", Tally::MOST_SAVED_BYTES as u64 + 1)?)?)
}

/// The lines of the result for people.
fn report(tally: &Tally, rules: &Rules) -> Vec<String> {
    let (soups, census) = (tally.soups(), tally.census());
    let rule = tally.rule().to_string_with_grid(tally.topology());
    let mut lines = vec![format!("{} under {rule} left {}", counted(soups, "soup"), counted(census.total(), "object"))];
    lines.extend(tally.ranges().iter().map(|range| format!("  soups {range}")));
    let input = |id: &str| shell_word(&format!("soup:{id}"));

    let objects = census.iter().map(|(code, count)| {
        let sample = tally.sample(code).filter(|_| count == 1 || count < soups.div_ceil(RARE)).map(input);
        let name = common_name(code).unwrap_or_default();
        [HumanCount(count).to_string(), name.into(), sample.unwrap_or_default(), code.into()]
    });
    if census.total() > 0 {
        let heading = ["count", "object", "sample", "apgcode"].map(String::from);
        lines.push(String::new());
        lines.extend(table::lines(&Vec::from_iter([heading].into_iter().chain(objects)), 1));
    }
    let longest = Vec::from_iter(tally.longest_lived().map(|(id, time)| [HumanCount(time).to_string(), input(id)]));
    if !longest.is_empty() {
        lines.extend([String::new(), "The longest-lived, in generations:".into()]);
        lines.extend(table::lines(&longest, 1));
    }
    if tally.unsettled() > 0 {
        let listed = Vec::from_iter(tally.unsettled_samples().map(|id| format!("  {}", input(id))));
        let among = if (listed.len() as u64) < tally.unsettled() { ", among them" } else { "" };
        lines.extend([String::new(), format!("{} did not settle{among}:", counted(tally.unsettled(), "soup"))]);
        lines.extend(listed);
    }
    if let Some(id) = tally.longest_lived().map(|soup| soup.0).chain(tally.unsettled_samples()).next() {
        let mut command = Suggestion::new("identify");
        add_rule(command.word(format_args!("soup:{id}")), tally, rules);
        lines.extend([String::new(), format!("To look at one: {command}")]);
    }
    // A saved result may come from anywhere.
    lines.iter().map(|line| console::escaped(line)).collect()
}

/// Makes a command use the same rule and grid.
fn add_rule(command: &mut Suggestion, tally: &Tally, rules: &Rules) {
    let rule = Some(tally.rule().to_string_with_grid(tally.topology()));
    command
        .option("--rule", rule.filter(|rule| *rule != Rule::default().to_string()))
        .paths("--rules", rules.folders());
}
