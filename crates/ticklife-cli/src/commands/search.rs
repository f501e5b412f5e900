//! `ticklife search`

use std::fs::File;
use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use indicatif::HumanCount;
use ticklife::analysis::{self, Tally, common_name};
use ticklife::{BigUint, Control, Error, Rule, Topology};

use super::Status;
use crate::console::progress::Gauge;
use crate::console::shell_word;
use crate::output::table::{self, counted};
use crate::output::{Destination, print_line};
use crate::{console, quantity, signals};

/// An object is rare if there are fewer than one for this many soups.
const RARE: u64 = 100;
const MOST_SAVED_BYTES: u64 = 1 << 28;

const EXAMPLES: &str = "\
Examples:
  ticklife search --seed mine_ --soups 1e6 -o a.json               a million soups, saved
  ticklife search --seed mine_ --soups 1e6 --first 1e6 -o b.json   the next million
  ticklife search --merge a.json b.json                            both together
  ticklife identify soup:mine_42                                   one soup, from its ID

Exit status: 0 done; 2 bad usage, bad input or a failed write; 3 stopped by --timeout;
130 interrupted. A search that is stopped keeps its tally so far, and says how to go on.";

/// Run random 16x16 soups and count what they leave behind
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Search {
    /// Any text; a soup's ID is this followed by its number
    #[arg(long, value_name = "TEXT", default_value = "ticklife_", value_parser = seed)]
    seed: String,

    /// How many soups to run: 1000, 1_000, 1e6, 2^30
    #[arg(short = 'n', long, value_name = "N", default_value = "100000", value_parser = soups)]
    soups: u64,

    /// The number of the first soup
    #[arg(long, value_name = "I", default_value = "0", value_parser = soups)]
    first: u64,

    /// The rule, as in B36/S23 or HighLife; it may name a grid, as in B3/S23:T64,64 [default: B3/S23]
    #[arg(long, value_parser = Rule::parse_with_grid)]
    rule: Option<(Rule, Option<Topology>)>,

    /// Add up saved results instead of searching; - is standard input
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["seed", "soups", "first", "rule"])]
    merge: Vec<PathBuf>,

    /// Save the result there as JSON, for --merge
    #[arg(short, long, help_heading = "Output", value_name = "FILE")]
    output: Option<PathBuf>,

    /// Print the result as JSON, instead of a table
    #[arg(long, help_heading = "Output")]
    json: bool,

    /// The most threads, which never changes the result [default: one for each core]
    #[arg(long, help_heading = "Resources", value_name = "T", value_parser = quantity::threads)]
    threads: Option<NonZeroUsize>,

    /// Stop after this long, as in 90, 0.5, 10m or 2h
    #[arg(long, help_heading = "Resources", value_name = "SECONDS", value_parser = quantity::duration)]
    timeout: Option<Duration>,
}

fn seed(text: &str) -> Result<String, &'static str> {
    (console::escaped(text) == text).then(|| text.into()).ok_or("a seed cannot hold control characters")
}

fn soups(text: &str) -> Result<u64, String> {
    if text.trim().starts_with('-') {
        return Err("it cannot be negative".into());
    }
    let count = quantity::count(text)?.try_into().ok();
    count.filter(|&count| count < 1 << 63).ok_or_else(|| "it must be below 2^63".into())
}

impl Search {
    pub fn execute(self) -> Result<Status> {
        let path = self.output.as_deref().filter(|path| *path != Path::new("-"));
        let open = |path: &Path| Destination::open(path).with_context(|| format!("cannot write to {}", path.display()));
        let file = path.map(open).transpose()?;
        let tally = if self.merge.is_empty() { self.search()? } else { merged(&self.merge)? };

        // A failure of either output does not cost the other.
        let saved = file.map_or(Ok(()), |file| {
            let written = file.write(|out| Ok(writeln!(out, "{}", tally.to_json())?));
            written.with_context(|| format!("cannot write to {file}"))
        });
        let as_json = self.json || self.output.is_some() && (path.is_none() || saved.is_err());
        let printed = print_line(if as_json { tally.to_json() } else { report(&tally).join("\n") });
        saved.and(printed)?;

        let done = tally.soups();
        if !self.merge.is_empty() || done == self.soups {
            return Ok(Status::Done);
        }
        let is_interrupted = signals::received().load(std::sync::atomic::Ordering::SeqCst);
        let stop = if is_interrupted { Error::Cancelled } else { Error::TimedOut };
        console::note(format_args!("{stop}; stopped after {}", counted(done, "soup")));
        let (seed, first, soups) = (shell_word(&self.seed), self.first + done, self.soups - done);
        let rule = rule_option(&tally);
        console::note(format_args!("to go on: ticklife search --seed={seed} --first {first} --soups {soups}{rule}"));
        Ok(if is_interrupted { Status::Interrupted } else { Status::Limited })
    }

    fn search(&self) -> Result<Tally> {
        let mut search = analysis::Search::new(&self.seed, self.soups);
        (search.first, search.threads) = (self.first, self.threads);
        if let Some((rule, grid)) = &self.rule {
            (search.rule, search.topology) = (rule.clone(), grid.unwrap_or_default());
        }
        let deadline = self.timeout.and_then(|timeout| Instant::now().checked_add(timeout));
        let control = deadline.into_iter().fold(Control::default().cancel_on(signals::received()), Control::deadline);
        let mut gauge = Gauge::new("soup", &BigUint::ZERO, &self.soups.into());
        signals::defer(true);
        search.run(control, |done| gauge.show(&done.into())).context("cannot run 16x16 soups")
    }
}

fn merged(paths: &[PathBuf]) -> Result<Tally> {
    let name = |path: &Path| if path == Path::new("-") { "standard input".into() } else { path.display().to_string() };
    let read = |path: &Path| load(path).with_context(|| name(path));
    let mut total = read(&paths[0])?;
    for path in &paths[1..] {
        total.merge(&read(path)?).with_context(|| format!("cannot add {} to the results before it", name(path)))?;
    }
    Ok(total)
}

fn load(path: &Path) -> Result<Tally> {
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(MOST_SAVED_BYTES + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= MOST_SAVED_BYTES, "a saved search may take at most 256 MiB");
    Ok(Tally::from_json(str::from_utf8(&bytes).context("this is not a saved search")?)?)
}

/// The lines of the result for people.
fn report(tally: &Tally) -> Vec<String> {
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
        lines.extend([String::new(), format!("To look at one: ticklife identify {}{}", input(id), rule_option(tally))]);
    }
    // A saved result may come from anywhere.
    lines.iter().map(|line| console::escaped(line)).collect()
}

/// What a command needs to use the same rule and grid.
fn rule_option(tally: &Tally) -> String {
    let rule = tally.rule().to_string_with_grid(tally.topology());
    if rule == Rule::default().to_string() { String::new() } else { format!(" --rule {}", shell_word(&rule)) }
}
