//! `ticklife check`

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde_json::json;
use ticklife::check::{self, Mistake, Options, Verdict};
use ticklife::{Grid, Rule, format};

use super::Status;
use crate::input::{self, Edges};
use crate::{console, output, quantity};

const EXAMPLES: &str = "\
Examples:
  python3 life.py | ticklife check                  check what your own program prints
  ticklife check boards.txt --edges wrap            the same from a file, for a board whose edges wrap
  ticklife check last.txt --start seed.txt -n 10    for a program that prints only its last board
  ticklife check --suggest --language java          a first board on which the usual mistakes show

Exit status: 0 every tick is right; 1 there is a mistake or a crash; 2 bad usage, or the boards cannot be read.";

/// More than the library takes, so that it is the one to refuse a longer trace.
const MOST_BYTES: u64 = 65 << 20;

/// Find and explain the first mistake in the boards that your own Life program printed
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Check {
    /// What the program printed: a file, or - for standard input [default: what is piped in]
    trace: Option<PathBuf>,

    /// The board that the program started from, if it does not print that
    #[arg(long, value_name = "FILE")]
    start: Option<OsString>,

    /// The tick of the last board, if the program does not print every board or number them
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    ticks: Option<u64>,

    /// Print a first board that exposes the usual mistakes [default size: 8x8]
    #[arg(long, value_name = "WxH", value_parser = quantity::size, num_args = 0..=1, default_missing_value = "8x8")]
    #[arg(conflicts_with_all = ["trace", "alive", "start", "ticks"])]
    suggest: Option<(u32, u32)>,

    /// Print the suggested board as a statement of this language
    #[arg(long, requires = "suggest", conflicts_with = "json", ignore_case = true)]
    language: Option<Language>,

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

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    Java,
    Python,
    Rust,
}

impl Language {
    /// A statement that sets the variable `seed` to the board.
    fn literal(self, board: &Grid) -> String {
        let (start, open, close, end) = match self {
            Self::Java => ("int[][] seed = ", '{', '}', ";"),
            Self::Python => ("seed = ", '[', ']', ""),
            Self::Rust => ("let seed = ", '[', ']', ";"),
        };
        let row =
            |row: &Vec<u8>| format!("    {open}{}{close},\n", Vec::from_iter(row.iter().map(u8::to_string)).join(", "));
        format!("{start}{open}\n{}{close}{end}", String::from_iter(board.to_rows().iter().map(row)))
    }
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
        (options.start, options.ticks) = (self.start.as_deref().map(start).transpose()?, self.ticks);
        match (self.suggest, &self.trace) {
            (Some(size), _) => self.suggest(size, &options),
            (None, Some(path)) => self.check(path, &options),
            (None, None) if io::stdin().is_terminal() => {
                bail!("give the file that holds the boards, or pipe them in, as in: python3 life.py | ticklife check")
            }
            (None, None) => self.check(Path::new("-"), &options),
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
        let printed = output::print_line(if self.json { report.to_json() } else { report.to_string() });
        output::ignoring_closed_pipe(printed)?;
        Ok(if report.verdict() == Verdict::Correct { Status::Done } else { Status::Negative })
    }

    fn suggest(&self, (width, height): (u32, u32), options: &Options) -> Result<Status> {
        let found = check::suggest(width as usize, height as usize, options)?;
        if self.json {
            let untested = Vec::from_iter(found.untested.iter().map(|mistake| mistake.name()));
            output::print_line(json!({"board": found.board.to_rows(), "ticks": found.ticks, "untested": untested}))?;
        } else {
            let literal = self.language.map(|language| language.literal(&found.board));
            output::print_line(literal.unwrap_or_else(|| found.board.to_string()))?;
            console::note(format_args!("start from this board, and print it and the next {} ticks", found.ticks));
        }
        if !found.untested.is_empty() {
            let kinds = if found.untested.len() == 1 { "this mistake" } else { "these mistakes" };
            let phrases = Vec::from_iter(found.untested.iter().map(Mistake::to_string)).join(", ");
            console::warning(format_args!("this board does not expose {kinds}: {phrases}; try a larger one"));
        }
        Ok(Status::Done)
    }
}

fn start(input: &OsStr) -> Result<Grid> {
    let document = format::open(input, &Default::default()).map_err(|error| anyhow!("--start: {error}"))?;
    let name = input.display();
    document.warnings.iter().for_each(|warning| console::warning(format_args!("{name}: {warning}")));
    check::board_of(document).with_context(|| format!("--start: {name}"))
}
