//! The options of `run`.

use std::path::PathBuf;
use std::time::Duration;

use ticklife::{BigUint, count};

use crate::input::Input;
use crate::output::Output;
use crate::quantity;
use crate::resources::{Resources, Timeout};

pub const CHECKPOINT_EVERY: Duration = Duration::from_secs(60);

const EXAMPLES: &str = "\
Examples:
  ticklife run board.txt -n 10 --every 1                 a matrix, and its next ten boards
  ticklife run r-pentomino -n 1103 --json                population and bounds
  ticklife run gosper-gun -n 10^30 -o far.mc             a far future, saved for Golly
  ticklife run random:1024x1024 --edges wrap -n 1e5      a soup on a torus
  ticklife run big.rle -n 2^40 --checkpoint saved.mc     a long run that survives a crash
  ticklife run saved.mc --until 2^40 -o far.mc           the rest of that run

Exit status: 0 done; 2 bad usage, bad input or a failed write; 3 stopped by --memory or --timeout;
130 interrupted. A run that is stopped writes the last whole generation, and names it.";

/// Advance a pattern or board by exactly N generations
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, allow_negative_numbers = true)]
pub struct Run {
    /// How far to advance: 1000, 1_000, 1e6, 2^40, 10^100
    #[arg(short = 'n', long, value_name = "N", default_value = "1", value_parser = count::parse)]
    pub generations: BigUint,

    /// Advance to this generation, from whichever the input is at
    #[arg(long, value_name = "GENERATION", conflicts_with = "generations", value_parser = count::parse)]
    pub until: Option<BigUint>,

    /// Print the start, every Kth generation and the last one
    #[arg(long, value_name = "K", value_parser = quantity::positive_count)]
    pub every: Option<BigUint>,

    /// Tell why one cell lives or dies at each tick; rows and columns count from 0 at the top left
    #[arg(long, value_name = "ROW,COLUMN", value_parser = place, allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["every", "output", "format", "timeout", "checkpoint"])]
    pub explain: Option<Place>,

    #[command(flatten)]
    pub input: Input,

    #[command(flatten)]
    pub output: Output,

    /// Print the generation, population and bounds as CSV, instead of the pattern
    #[arg(long, help_heading = "Output", conflicts_with_all = ["json", "explain"])]
    pub csv: bool,

    #[command(flatten)]
    pub resources: Resources,

    #[command(flatten)]
    pub timeout: Timeout,

    /// Save the run there from time to time, and at its end; to resume, run that file
    #[arg(long, help_heading = "Resources", value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,

    /// The time between checkpoints
    #[arg(long, help_heading = "Resources", value_name = "SECONDS", default_value = "60")]
    #[arg(requires = "checkpoint", value_parser = quantity::duration)]
    pub checkpoint_every: Duration,
}

impl Run {
    pub fn writes_a_file(&self) -> bool {
        self.output.path().is_some() || self.checkpoint.is_some()
    }
}

/// A row and a column, counted from the top left of the board, or on the plane from that of the input.
#[derive(Clone, Copy)]
pub struct Place {
    pub row: i64,
    pub column: i64,
}

fn place(text: &str) -> Result<Place, String> {
    let number = |text: &str| text.trim().parse().ok();
    let (row, column) = text.trim_matches(['(', ')']).split_once(',').unwrap_or_default();
    let place = number(row).zip(number(column)).map(|(row, column)| Place { row, column });
    place.ok_or_else(|| "expected a row and a column, counted from 0, as in 2,5".into())
}
