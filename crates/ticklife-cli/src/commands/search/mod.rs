//! `ticklife search`

mod report;
mod saving;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use ticklife::analysis::{self, Tally, common_name};
use ticklife::table::counted;
use ticklife::{BigUint, SoupSymmetry, count};

use super::Status;
use crate::console::Suggestion;
use crate::console::progress::Gauge;
use crate::output::{WORTH_RESCUING, print_line, rescue_as, summary};
use crate::resources::Timeout;
use crate::rules::Rules;
use crate::{console, input, quantity, signals};
use report::{add_rule, identifying, other_symmetry, report};
use saving::{TallyFile, load};

const SOUPS: u64 = 100_000;

const EXAMPLES: &str = "\
Examples:
  ticklife search --seed mine_ --soups 1e6 -o a.json               a million soups, saved as they go
  ticklife search --seed mine_ --soups 1e6 --first 1e6 -o b.json   the next million
  ticklife search --merge a.json b.json                            both together
  ticklife search --symmetry D8_1 --rule HighLife                  symmetric soups, under another rule
  ticklife identify soup:mine_42                                   one soup, from its ID

Exit status: 0 done; 2 bad usage, bad input or a failed write; 3 stopped by --timeout;
130 interrupted. A search that is stopped keeps its tally so far, and says how to go on.
After a kill, the same command goes on from what -o has saved.";

const RULE: &str = "B36/S23, HighLife or a .rule file; it may name a grid, as in B3/S23:T64,64 [default: B3/S23]";

/// Run random soups and count what they leave behind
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

    /// The soups' symmetry, as apgsearch names it: C1, C2_4, D8_1, 8x32 and so on [default: C1, or that of --merge]
    #[arg(long, value_name = "S")]
    symmetry: Option<SoupSymmetry>,

    #[command(flatten)]
    rules: Rules,

    /// Add up saved results, and go on for any --soups; - is standard input
    #[arg(long, value_name = "FILE", num_args = 1..)]
    merge: Vec<PathBuf>,

    /// Save the result there as JSON every few seconds, and go on from it if it is of this search; add .gz to gzip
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
        let mut file = path.map(TallyFile::open).transpose()?;
        let saved = self.merged()?;
        let mut search = self.plan(saved.as_ref())?;
        let mut tally = saved.or_else(|| search.as_ref().map(Tally::of_no_soups)).unwrap_or_default();
        let progress = |earlier: &Tally| earlier.soups_into(search.as_ref(), &tally);
        if let Some((earlier, done @ 1..)) = file.as_mut().and_then(|file| file.earlier_state(progress))
            && let Some(search) = &mut search
        {
            console::note(format_args!("going on after the {} that the file holds", counted(done, "soup")));
            (search.first, search.soups, tally) = (search.first + done, search.soups - done, earlier);
        }
        let (began, deadline, before) = (Instant::now(), self.timeout.deadline(), tally.soups());
        if let Some(search) = &search {
            tally = self.run(search, tally, file.as_mut(), deadline)?;
        }
        let done = tally.soups() - before;
        let unfinished = search.filter(|search| done < search.soups);
        let stop = unfinished.as_ref().and(signals::stop_cause(deadline));

        // A failure of either output does not cost the other.
        let written = file.as_mut().map_or(Ok(()), |file| file.save(&tally, unfinished.is_none()));
        let mut kept =
            path.filter(|_| written.is_ok() && file.as_ref().is_some_and(TallyFile::is_ordinary)).map(PathBuf::from);
        if kept.is_none() && (unfinished.is_some() || written.is_err()) && began.elapsed() >= WORTH_RESCUING {
            let rescued = rescue_as(".json", path, |out| Ok(writeln!(out, "{}", tally.to_json())?));
            kept =
                rescued.inspect_err(|error| console::warning(format_args!("cannot save the search: {error:#}"))).ok();
            kept.iter().for_each(|path| console::note(format_args!("the search is saved in {}", path.display())));
        }
        let printed = if self.json || self.output.is_some() && (path.is_none() || written.is_err()) {
            print_line(summary::json(tally.to_json().parse::<Value>()?, stop.as_ref()))
        } else {
            print_line(report(&tally, &self.rules).join("\n"))
        };
        written.and(printed)?;

        let Some((search, stop)) = unfinished.zip(stop) else { return Ok(Status::Done) };
        console::note(format_args!("{stop}; stopped after {}", counted(done, "soup")));
        let mut command = Suggestion::new("search");
        command.option("--seed", [&search.seed]);
        command.option("--first", [search.first + done]).option("--soups", [search.soups - done]);
        command.option("--symmetry", other_symmetry(&tally));
        if kept.is_none() || self.rules.name().is_some() {
            add_rule(&mut command, &tally, &self.rules);
        }
        command.paths("--merge", &kept).paths("-o", &kept).flag("--json", self.json);
        console::note(format_args!("to go on: {command}"));
        Ok(Status::stopped_by(&stop))
    }

    /// The soups to run, if there are any.
    fn plan(&self, saved: Option<&Tally>) -> Result<Option<analysis::Search>> {
        if saved.is_some() && self.soups.is_none() {
            let describes_soups = self.seed.is_some() || self.first.is_some() || self.rules.name().is_some();
            let symmetry = saved.and_then(Tally::symmetry);
            ensure!(
                self.symmetry.is_none_or(|given| Some(given) == symmetry),
                "the saved soups are not of that symmetry"
            );
            ensure!(!describes_soups, "with --merge, give --soups too, or none of --seed, --first and --rule");
            return Ok(None);
        }
        let mut search =
            saved.unwrap_or(&Tally::default()).next_search(self.seed.as_deref(), self.soups.unwrap_or(SOUPS));
        search.first = self.first.unwrap_or(search.first);
        search.symmetry = self.symmetry.unwrap_or(search.symmetry);
        search.threads = self.threads;
        if let Some((rule, grid)) = self.rules.find()? {
            (search.rule, search.topology) = (rule, grid.unwrap_or_default());
        }
        if let Some(saved) = saved {
            saved.check_can_add(&search).context("cannot add new soups to the saved ones")?;
        }
        Ok(Some(search))
    }

    /// Adds the soups to `start`. On the way it announces rare finds, and saves the tally so far in any ordinary file.
    fn run(
        &self,
        search: &analysis::Search,
        start: Tally,
        file: Option<&mut TallyFile>,
        deadline: Option<Instant>,
    ) -> Result<Tally> {
        let (mut file, mut total) = (file.filter(|file| file.is_ordinary()), start.clone());
        let mut add = |part: &Tally, is_last: bool| {
            let mut sum = start.clone();
            sum.merge(part).expect("the search was checked against the tally");
            for (name, id) in sum.rare_finds_since(&total) {
                let known_as = common_name(name).map(|common| format!(" ({common})")).unwrap_or_default();
                console::note(format_args!(
                    "rare find: {name}{known_as}; to look at it: {}",
                    identifying(id, &sum, &self.rules)
                ));
            }
            // The search goes on, and the last save reports the failure if it lasts.
            if let Some(Err(error)) = file.as_mut().filter(|_| !is_last).map(|file| file.save(&sum, false)) {
                console::warning(format_args!("{error:#}"));
            }
            total = sum;
        };
        let mut gauge = Gauge::new("soup", &BigUint::ZERO, &search.soups.into());
        signals::defer(true);
        let found =
            search.run_in_parts(signals::control(deadline), |done| gauge.show(&done.into()), |part| add(part, false));
        let (width, height) = search.symmetry.size();
        add(&found.with_context(|| format!("cannot run {width}x{height} soups"))?, true);
        Ok(total)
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
