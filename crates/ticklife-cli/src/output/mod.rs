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
use ticklife::format::{self, Document, Format, OutputFile, Warning};
use ticklife::{BigUint, picture};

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

/// What to do with a pattern that its format cannot hold.
#[derive(Clone, Copy, PartialEq)]
pub enum Unfit {
    Refuse,
    /// As [`format::write_with_fallback`].
    UseOtherFormat,
}

pub struct Written {
    pub format: Format,
    pub warnings: Vec<Warning>,
}

impl Written {
    pub fn warn(&self) {
        self.warnings.iter().for_each(console::warning);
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
        if let Some(format) = format.filter(|&format| !format.holds_everything()) {
            bail!("{}: a run cannot be resumed from the {format} format; name it .rle or .mc", path.display());
        }
        Ok(Self { destination: Destination::open(path)?, format, fitting: Format::complete_for })
    }

    pub fn is_standard_output(&self) -> bool {
        matches!(self.destination, Destination::StandardOutput)
    }

    pub fn ordinary_file(&self) -> Option<&OutputFile> {
        self.destination.ordinary_file()
    }

    /// The path, if it is that of an ordinary file.
    pub fn file(&self) -> Option<&Path> {
        self.destination.ordinary_file().map(OutputFile::path)
    }

    pub fn format_for(&self, document: &Document) -> Format {
        self.format.unwrap_or_else(|| (self.fitting)(document))
    }

    /// Whether the cells are only shown, and so need not run on the same. A matrix on standard output is what a board
    /// looks like.
    fn only_shows(&self, format: Format) -> bool {
        self.is_standard_output() && format == Format::Matrix
    }

    /// Refuses now a format that might not hold the input once it has been run to `end`.
    pub fn check_for_run(&self, input: &Document, end: &BigUint) -> Result<()> {
        let Some(format) = self.format.filter(|&format| !self.only_shows(format)) else { return Ok(()) };
        let place = self.file().map_or("standard output".into(), |path| path.display().to_string());
        format.check_for_run(input, end).map_err(|error| anyhow!("cannot write to {place}: {error}"))
    }

    /// Says whether this is the file that `input` was read from. It may be only if nothing in it would be lost.
    pub fn check_against(&self, input: &Document) -> Result<bool> {
        let is_source = self.ordinary_file().is_some_and(|file| file.is_source_of(input));
        if is_source {
            self.destination.check_may_replace(input, Some(self.format_for(input)))?;
        }
        Ok(is_source)
    }

    pub fn save(&self, document: &Document, unfit: Unfit) -> Result<Written> {
        let format = self.format_for(document);
        self.destination.write(|out| match format.losses(document) {
            Err(_) if self.only_shows(format) => show(document, format, out),
            _ => encode(document, format, if self.format.is_none() { Unfit::UseOtherFormat } else { unfit }, out),
        })
    }

    /// Writes one of a run's frames, which are for looking at.
    pub fn show(&self, document: &Document) -> Result<Written> {
        match self.format_for(document) {
            format if format.holds_everything() => self.save(document, Unfit::UseOtherFormat),
            format => self.destination.write(|out| show(document, format, out)),
        }
    }
}

fn show(document: &Document, format: Format, out: &mut dyn Write) -> Result<Written> {
    format::show(document, format, out).map(|()| Written { format, warnings: Vec::new() }).map_err(bare)
}

fn encode(document: &Document, format: Format, unfit: Unfit, out: &mut dyn Write) -> Result<Written> {
    let written = match unfit {
        Unfit::Refuse => format::write(document, format, out).map(|warnings| (format, warnings)),
        Unfit::UseOtherFormat => format::write_with_fallback(document, format, out),
    };
    written.map(|(format, warnings)| Written { format, warnings }).map_err(bare)
}

/// An error without a chain that would repeat its cause, and in which a closed pipe is known for what it is.
fn bare(error: format::Error) -> anyhow::Error {
    match error.source().and_then(|source| source.downcast_ref::<io::Error>()) {
        Some(failure) => io::Error::new(failure.kind(), failure.to_string()).into(),
        None => anyhow!("{error}"),
    }
}

/// A whole RLE file, to go in JSON.
pub fn rle(document: &Document) -> Result<String> {
    let mut text = Vec::new();
    encode(document, Format::Rle, Unfit::Refuse, &mut text)?;
    Ok(String::from_utf8(text)?)
}

/// Saves a document under a new name, as [`rescue_as`] does.
pub fn rescue(document: &Document, beside: Option<&Path>) -> Result<PathBuf> {
    let format = Format::complete_for(document);
    let fill = |out: &mut dyn Write| encode(document, format, Unfit::UseOtherFormat, out).map(drop);
    rescue_as(if format == Format::Rle { ".rle" } else { ".mc" }, beside, fill)
        .context("cannot save the last generation anywhere else")
}

/// Writes a file under a new name: in the folder of `beside` if that can be done, or else in the temporary one.
pub fn rescue_as(suffix: &str, beside: Option<&Path>, fill: impl Fn(&mut dyn Write) -> Result<()>) -> Result<PathBuf> {
    let save_in = |folder: &Path| {
        // The empty file only reserves a name. Its contents arrive in one step, as any file's do.
        let name = tempfile::Builder::new().prefix("ticklife-").suffix(suffix).tempfile_in(folder)?.into_temp_path();
        Destination::open(&name)?.write(&fill)?;
        Ok::<_, anyhow::Error>(name.keep()?.components().collect())
    };
    beside.and_then(|path| save_in(folder_of(path)).ok()).map_or_else(|| save_in(&std::env::temp_dir()), Ok)
}

pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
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
