//! The pattern that a command works on, and the options that change its rule and its grid.

use std::error::Error;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use ticklife::format::{self, Document, Format, ReadOptions};
use ticklife::{Pattern, Rule, RuleError, SoupSymmetry};

use crate::output::{Target, folder_of};
use crate::rules::{self, Rules};
use crate::{console, quantity};

/// The same as the library takes from a named pipe.
const MOST_PIPED_BYTES: u64 = 1 << 30;

#[derive(clap::Args)]
pub struct Input {
    /// A file in any format, - for standard input, a name from `ticklife list`, an apgcode, random:WxH or soup:ID
    input: OsString,

    #[command(flatten)]
    rules: Rules,

    /// What lies beyond the edges: dead cells, the opposite edge, or the unbounded plane
    #[arg(long, help_heading = "Pattern", ignore_case = true)]
    edges: Option<Edges>,

    /// The board's size, with the pattern centred [default: the input's own size]
    #[arg(long, help_heading = "Pattern", value_name = "WxH", value_parser = quantity::size)]
    size: Option<(u32, u32)>,

    /// The input's format, where it could be read in two ways: matrix, rle, cells, life106 or macrocell
    #[arg(long, help_heading = "Pattern", value_name = "FORMAT")]
    from: Option<Format>,

    /// Which of several patterns in the input to take, counted from 1
    #[arg(long, help_heading = "Pattern", value_name = "N")]
    pick: Option<usize>,

    #[command(flatten)]
    patterns: PatternFolders,

    /// The seed of a random: soup [default: 1]
    #[arg(long, help_heading = "Pattern", value_name = "S")]
    seed: Option<u64>,

    /// The share of live cells in a random: soup, from 0 to 1 [default: 0.5]
    #[arg(long, help_heading = "Pattern", value_name = "D", value_parser = quantity::share)]
    density: Option<f64>,

    /// The symmetry of a soup:ID, as apgsearch names it: C1, C2_4, D8_1, 8x32 and so on [default: C1]
    #[arg(long, help_heading = "Pattern", value_name = "S")]
    symmetry: Option<SoupSymmetry>,
}

#[derive(clap::Args)]
pub struct PatternFolders {
    /// Where to look first for patterns by name: a folder of files, or Golly's folder; it may be repeated
    #[arg(long = "patterns", help_heading = "Pattern", value_name = "DIR", value_parser = rules::folder)]
    pub folders: Vec<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Edges {
    Dead,
    Wrap,
    Open,
}

impl From<Edges> for ticklife::Edges {
    fn from(edges: Edges) -> Self {
        match edges {
            Edges::Dead => Self::Dead,
            Edges::Wrap => Self::Wrap,
            Edges::Open => Self::Open,
        }
    }
}

impl Input {
    /// What messages call the input.
    pub fn name(&self) -> String {
        name_of(self.input.as_ref())
    }

    /// Reads the pattern, reports the reader's warnings, and puts it on the grid that the options ask for.
    pub fn load(&self) -> Result<Document> {
        if let (Some(Edges::Open), Some(_)) = (self.edges, self.size) {
            bail!("--size makes a board, and --edges open the unbounded plane; give only one of them");
        }
        let document = self.read()?;
        for warning in &document.warnings {
            console::warning(format_args!("{}: {warning}", self.name()));
        }
        let is_soup = document.format.is_none() && document.name.is_none();
        if !is_soup && (self.seed.is_some() || self.density.is_some()) {
            console::warning("--seed and --density apply only to a random:WxH input");
        }
        let is_searched_soup =
            document.format.is_none() && document.name.as_ref().is_some_and(|name| name.starts_with("soup:"));
        if self.symmetry.is_some() && !is_searched_soup {
            console::warning("--symmetry applies only to a soup:ID input");
        }
        Ok(document)
    }

    /// The cells of another pattern that the command line names, which is read under the input's rule.
    pub fn load_companion(&self, name: &OsStr, rule: &Rule, target: Option<&Target>) -> Result<Pattern> {
        ensure!(name != "-" || self.input != "-", "only one pattern can come from standard input");
        let mut options = self.read_options();
        options.rule = Some(rule.clone());
        let document = read(name, &options)?;
        target.iter().try_for_each(|target| target.destination.check_is_not_source_of(&document))?;
        document
            .warnings
            .iter()
            .for_each(|warning| console::warning(format_args!("{}: {warning}", name_of(name.as_ref()))));
        Ok(document.pattern)
    }

    /// Where `--rule` may have its file. An input that lies in no folder is taken to be in the current one.
    fn rule_folders(&self) -> Vec<PathBuf> {
        let is_in_no_folder = self.rules.name().is_some() && self.input != "-" && self.file().is_none();
        if is_in_no_folder { self.rules.folders_and_current() } else { self.rules.folders() }
    }

    /// For `#[command(mut_arg("input", Input::optional))]`, in a command that calls [`Self::load_or_blank`].
    pub fn optional(input: clap::Arg) -> clap::Arg {
        input.required(false).default_value("").hide_default_value(true)
    }

    pub fn is_given(&self) -> bool {
        !self.input.is_empty()
    }

    /// Without an input, takes whatever is piped in.
    pub fn default_to_pipe(&mut self) {
        if self.input.is_empty() && !io::stdin().is_terminal() {
            self.input = "-".into();
        }
    }

    /// The input's path, if it is that of an ordinary file.
    pub fn file(&self) -> Option<PathBuf> {
        Some(PathBuf::from(&self.input)).filter(|path| self.input != "-" && path.is_file())
    }

    /// The folder in which the input's rule is looked for. A path may lead on into a zip bundle.
    pub fn folder(&self) -> PathBuf {
        Path::new(&self.input).ancestors().find(|path| path.is_file()).map_or(Path::new("."), folder_of).into()
    }

    /// Without an input, an empty pattern under the rule and on the grid that the options ask for.
    pub fn load_or_blank(&self) -> Result<Document> {
        if self.input.is_empty() {
            let (mut blank, (rule, grid)) = (Document::default(), self.rules.find()?.unwrap_or_default());
            blank.rule = rule;
            blank.place(grid, self.edges.map(Into::into), self.size)?;
            return Ok(blank);
        }
        self.load()
    }

    /// Something to call a pattern that has no name.
    pub fn file_name(&self) -> Option<String> {
        Some(Path::new(&self.name()).file_name()?.to_str()?.into())
    }

    /// Those that also suit other patterns than the input, so not `--rule`, `--from` or `--pick`.
    pub fn read_options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.rule_folders = self.rules.folders();
        options.pattern_folders.clone_from(&self.patterns.folders);
        options.seed = self.seed.unwrap_or(options.seed);
        options.density = self.density.unwrap_or(options.density);
        options.symmetry = self.symmetry.unwrap_or_default();
        options
    }

    fn read(&self) -> Result<Document> {
        let mut options = self.read_options();
        (options.rule_name, options.rule_folders) = (self.rules.name().map(Into::into), self.rule_folders());
        (options.format, options.pick, options.size) = (self.from, self.pick, self.size);
        options.edges = self.edges.map(Into::into);
        // A rule that is given as a path goes before one of the same name inside the input.
        if self.rules.is_path() {
            options.rule = self.rules.find()?.map(|(rule, _)| rule);
        }
        read(&self.input, &options)
    }
}

fn read(input: &OsStr, options: &ReadOptions) -> Result<Document> {
    let piped = (input == "-").then(piped_pattern).transpose().context("standard input")?;
    console::progress::activity("reading");
    let document = match piped {
        Some(bytes) => {
            format::read(&bytes, options).map_err(|error| error.in_file(name_of(input.as_ref()))).map(|mut piped| {
                // Standard input may have been redirected from a file.
                piped.source = Path::new("/dev/stdin").canonicalize().ok();
                piped
            })
        }
        None => format::open(input, options),
    };
    // The message already holds its cause, which a chain of errors would repeat.
    document.map_err(|error| match error.source().and_then(|source| source.downcast_ref::<RuleError>()) {
        Some(fault) => anyhow!("--rule: {fault}"),
        None => anyhow!("{error}"),
    })
}

/// What messages call a path, which may be `-`.
pub fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

/// Up to `most` bytes of a file, or for `-` of standard input. A person at a terminal is asked for `what`.
pub fn contents(path: &Path, what: &str, most: u64) -> Result<Vec<u8>> {
    let source: Box<dyn Read> = if path == Path::new("-") {
        if io::stdin().is_terminal() {
            let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            console::note(format_args!("paste or type {what}, then press {end} on a new line"));
        }
        Box::new(io::stdin())
    } else {
        ensure!(!path.is_dir(), "this is a folder, not {what}");
        Box::new(File::open(path)?)
    };
    let mut bytes = Vec::new();
    source.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn piped_pattern() -> Result<Vec<u8>> {
    let bytes = contents(Path::new("-"), "a pattern", MOST_PIPED_BYTES + 1)?;
    ensure!(bytes.len() as u64 <= MOST_PIPED_BYTES, "the input goes on past the limit of 1 GiB; name a file instead");
    Ok(bytes)
}
