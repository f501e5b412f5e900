//! Where a command's result goes, and in what form.

mod destination;
pub mod stalled;
pub mod summary;

use std::error::Error as _;
use std::fmt::Display;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail, ensure};
use ticklife::format::{self, Document, Format, OutputFile, Warning, WarningKind};
use ticklife::picture;

use crate::console;
pub use destination::{Destination, is_closed_pipe};

/// Work that took less is easier to repeat than its rescued file is to clear away.
pub const WORTH_RESCUING: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// Write the result there, in the format that the extension names: .rle, .mc, .cells, .lif, .txt; add .gz to gzip
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// matrix, rle, cells, life106 or macrocell, or one of the extensions [default: a matrix for a matrix, else rle, or macrocell if huge]
    #[arg(long, value_name = "F", value_parser = format_named)]
    pub format: Option<Format>,

    /// Print the generation, population, bounds and rule as JSON, instead of the pattern
    #[arg(long)]
    pub json: bool,
}

fn format_named(name: &str) -> Result<Format> {
    ensure!(name.parse::<picture::Format>().is_err(), "pictures are drawn by ticklife render");
    Ok(name.parse()?)
}

impl Output {
    /// The path that `-o` names, unless that is standard output.
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != Path::new("-"))
    }

    /// Where the cells go, if anywhere. Fails now if writing them would fail later for a reason that can be foreseen.
    ///
    /// `instead` is the option, if one was given, that prints something else in place of the cells.
    pub fn open(&self, instead: Option<&str>) -> Result<Option<Target>> {
        match (self.path(), instead) {
            (Some(path), _) => Target::new(path, self.format).map(Some),
            (None, None) => Ok(Some(Target::standard_output(self.format))),
            (None, Some(option)) if self.output.is_some() || self.format.is_some() => {
                let idle = if self.output.is_some() { "-o -" } else { "--format" };
                bail!("{option} is printed instead of the pattern, so {idle} would do nothing; for both, give -o FILE")
            }
            (None, Some(_)) => Ok(None),
        }
    }

    /// The same, for a command that has a pattern to write only if an `option` is given.
    pub fn open_if(&self, is_given: bool, option: &str) -> Result<Option<Target>> {
        ensure!(
            is_given || self.output.is_none() && self.format.is_none(),
            "-o and --format are for a pattern, which only {option} gives"
        );
        if is_given { self.open(self.json.then_some("--json")) } else { Ok(None) }
    }
}

/// A place to write a pattern, with its format.
pub struct Target {
    pub destination: Destination,
    /// `None` leaves the choice to `fitting`, once the pattern is known.
    format: Option<Format>,
    fitting: fn(&Document) -> Format,
}

/// What to do with a pattern that is past the limits of its format.
#[derive(Clone, Copy, PartialEq)]
pub enum Oversize {
    Refuse,
    /// Write it as macrocell, or as RLE if macrocell is what it is too large for. Readers go by content, so the file
    /// opens whatever its name.
    UseOtherFormat,
}

pub struct Written {
    pub format: Format,
    pub warnings: Vec<Warning>,
}

impl Written {
    pub fn loses_states(&self, document: &Document) -> bool {
        !can_resume(self.format) && document.pattern.highest_state() > 1
    }

    pub fn warn(&self, document: &Document) {
        self.warnings.iter().for_each(console::warning);
        if self.loses_states(document) {
            let rule = document.rule.without_history().map(console::shell_word);
            let advice =
                rule.map(|rule| format!(", even those that mark dead cells; --rule {rule} keeps just the live ones"));
            console::warning(format_args!("all states above 0 are written as alive{}", advice.unwrap_or_default()));
        }
    }
}

impl Target {
    pub fn standard_output(format: Option<Format>) -> Self {
        Self { destination: Destination::StandardOutput, format, fitting: Format::fitting }
    }

    pub fn new(path: &Path, format: Option<Format>) -> Result<Self> {
        let format = format.or_else(|| Format::from_path(path));
        let target = Self { destination: Destination::open(path)?, format, fitting: Format::fitting };
        if let (None, Some(_), Some(extension)) = (format, target.file(), Format::unknown_extension(path)) {
            let (is_picture, path) = (extension.parse::<picture::Format>().is_ok(), path.display());
            ensure!(!is_picture, "{path}: pictures are drawn by ticklife render, which takes the same input and -n");
            bail!("{path}: .{extension} names no format; use .rle, .mc, .cells, .lif or .txt, or give --format");
        }
        Ok(target)
    }

    /// One that a run can be resumed from, under any name but that of a format which rules that out.
    pub fn resumable(path: &Path) -> Result<Self> {
        let format = Format::from_path(path);
        if let Some(format) = format.filter(|&format| !can_resume(format)) {
            bail!("{}: a run cannot be resumed from the {format} format; name it .rle or .mc", path.display());
        }
        Ok(Self { destination: Destination::open(path)?, format, fitting: resumable_format })
    }

    pub fn is_standard_output(&self) -> bool {
        matches!(self.destination, Destination::StandardOutput)
    }

    /// The path, if it is that of an ordinary file.
    pub fn file(&self) -> Option<&Path> {
        self.destination.ordinary_file().map(OutputFile::path)
    }

    pub fn format_for(&self, document: &Document) -> Format {
        self.format.unwrap_or_else(|| (self.fitting)(document))
    }

    pub fn save(&self, document: &Document, oversize: Oversize) -> Result<Written> {
        let oversize = if self.format.is_none() { Oversize::UseOtherFormat } else { oversize };
        self.destination.write(|out| encode(document, self.format_for(document), oversize, out))
    }
}

fn encode(document: &Document, format: Format, oversize: Oversize, out: &mut dyn Write) -> Result<Written> {
    let error = match format::write(document, format, &mut *out) {
        Ok(warnings) => return Ok(Written { format, warnings }),
        Err(error) => error,
    };
    match error.source().and_then(|source| source.downcast_ref::<io::Error>()) {
        Some(failure) => Err(io::Error::new(failure.kind(), failure.to_string()).into()),
        // A refusal comes before anything is written.
        None if oversize == Oversize::UseOtherFormat => {
            let other = if format == Format::Macrocell { Format::Rle } else { Format::Macrocell };
            let mut written = encode(document, other, Oversize::Refuse, out)?;
            let change = format!("the pattern is too large for the {format} format, so it is in {other}");
            written.warnings.push(Warning::new(WarningKind::Loss, change));
            Ok(written)
        }
        None => Err(anyhow!("{error}")),
    }
}

/// A whole RLE file, to go in JSON.
pub fn rle(document: &Document) -> Result<String> {
    let mut text = Vec::new();
    encode(document, Format::Rle, Oversize::Refuse, &mut text)?;
    Ok(String::from_utf8(text)?)
}

/// Whether a format holds all that running on needs: the rule, the grid, the position and the generation.
pub fn can_resume(format: Format) -> bool {
    matches!(format, Format::Rle | Format::Macrocell)
}

/// RLE, which a dense board streams to in next to no memory, unless the pattern needs a macrocell.
fn resumable_format(document: &Document) -> Format {
    Some(Format::fitting(document)).filter(|&format| can_resume(format)).unwrap_or(Format::Rle)
}

/// Saves a document under a new name, as [`rescue_as`] does.
pub fn rescue(document: &Document, beside: Option<&Path>) -> Result<PathBuf> {
    let format = resumable_format(document);
    let fill = |out: &mut dyn Write| encode(document, format, Oversize::UseOtherFormat, out).map(drop);
    rescue_as(if format == Format::Rle { ".rle" } else { ".mc" }, beside, fill)
        .context("cannot save the last generation anywhere else")
}

/// Writes a file under a new name: in the folder of `beside` if that can be done, or else in the temporary one.
pub fn rescue_as(suffix: &str, beside: Option<&Path>, fill: impl Fn(&mut dyn Write) -> Result<()>) -> Result<PathBuf> {
    let save_in = |folder: &Path| {
        let mut file = tempfile::Builder::new().prefix("ticklife-").suffix(suffix).tempfile_in(folder)?;
        fill(&mut file)?;
        Ok(file.keep()?.1.components().collect())
    };
    beside.and_then(|path| save_in(folder_of(path)).ok()).map_or_else(|| save_in(&std::env::temp_dir()), Ok)
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// The first of `NAME.old`, `NAME.old2`, ... that is free, or that `may_replace` accepts.
pub fn name_aside(file: &Path, may_replace: impl Fn(&Path) -> bool) -> PathBuf {
    let numbered = (2..).map(|number| with_suffix(file, &format!(".old{number}")));
    let mut names = [with_suffix(file, ".old")].into_iter().chain(numbered);
    names.find(|name| !name.exists() || may_replace(name)).expect("the names never end")
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub fn print_line(line: impl Display) -> Result<()> {
    Destination::StandardOutput.write(|out| Ok(out.write_all(format!("{line}\n").as_bytes())?))
}

/// For printing a verdict: a script that reads only the exit status must still get the right one.
pub fn ignoring_closed_pipe(printed: Result<()>) -> Result<()> {
    printed.or_else(|error| if is_closed_pipe(&error) { Ok(()) } else { Err(error) })
}
