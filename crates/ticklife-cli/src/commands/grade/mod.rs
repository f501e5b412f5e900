//! `ticklife grade`

mod class;
mod java;
mod printing;
mod process;
mod results;
mod workspace;

use std::collections::BTreeMap;
use std::io::{
    self,
    ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull},
};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, mpsc};
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, anyhow, bail};
use ticklife::check::Verdict;
use ticklife::grade::{self, Assignment, Failure};

use super::Status;
use crate::console::progress::Gauge;
use crate::output::{self, Destination, has_extension};
use crate::{console, quantity, signals};
use class::Submission;
use java::{Driver, Java};
use printing::Printing;
use process::Limits;
use results::Marked;
use workspace::Workspace;

const EXAMPLES: &str = "\
Examples:
  ticklife grade .                                   mark the Board.java or GameOfLife.java in this folder
  ticklife grade hand-ins/* --csv marks.csv          mark a folder for each student
  ticklife grade --class export.zip --feedback out   mark a course system's export, with a page for each student
  ticklife grade . --run 'python3 life.py'           mark a program in another language

Submissions run with your own rights. Faulty ones are stopped, but this is no sandbox against malice.

Exit status: 0 every submission is correct; 1 one is not; 2 bad usage.";

/// Compile, run and mark Life programs, and explain what is wrong with each
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Grade {
    /// A folder for each submission
    #[arg(value_name = "DIR", required_unless_present = "class")]
    folders: Vec<PathBuf>,

    /// A course system's export, as a folder or a zip: a submission for each subfolder and each student's prefix
    #[arg(long, value_name = "EXPORT")]
    class: Option<PathBuf>,

    /// Start each submission with this command; it reads ROWS COLUMNS TICKS and the rows, and prints its boards
    #[arg(long, value_name = "COMMAND")]
    run: Option<String>,

    /// Compile each submission with this command before --run starts it
    #[arg(long, value_name = "COMMAND", requires = "run")]
    build: Option<String>,

    /// A file that students were given, such as Cell.java, for each submission that lacks it; may be repeated
    #[arg(long, value_name = "FILE")]
    given: Vec<PathBuf>,

    /// Print a line of JSON for each submission
    #[arg(long, help_heading = "Output")]
    json: bool,

    /// Write a row for each submission there, for a mark book
    #[arg(long, help_heading = "Output", value_name = "FILE")]
    csv: Option<PathBuf>,

    /// Write a page of feedback for each submission into this folder
    #[arg(long, help_heading = "Output", value_name = "DIR")]
    feedback: Option<PathBuf>,

    /// Write Gradescope's results.json there
    #[arg(long, help_heading = "Output", value_name = "FILE")]
    gradescope: Option<PathBuf>,

    /// The most time for each submission [default: 10 seconds for one board, and 2 minutes in all]
    #[arg(long, help_heading = "Resources", value_name = "SECONDS", value_parser = quantity::duration)]
    timeout: Option<Duration>,

    /// The most memory for each process of a submission
    #[arg(long, help_heading = "Resources", value_name = "SIZE", default_value = "2G", value_parser = quantity::bytes)]
    memory: usize,

    /// The most submissions that run at once [default: one for each core]
    #[arg(long, help_heading = "Resources", value_name = "T", value_parser = quantity::threads)]
    threads: Option<NonZeroUsize>,
}

/// The driver is compiled when the first submission needs it, so that marking other languages needs no JDK.
type SharedDriver = OnceLock<Result<Driver, String>>;

impl Grade {
    pub fn execute(self) -> Result<Status> {
        // From here on there are processes and temporary folders to clear away.
        signals::defer(true);
        let (submissions, _unpacked) = self.submissions()?;
        let csv = self.csv.as_deref().map(Destination::open).transpose()?;
        let gradescope = self.gradescope.as_deref().map(Destination::open).transpose()?;
        if let Some(folder) = &self.feedback {
            fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
            Destination::open(&folder.join("submission.txt"))?;
        }

        let class = self.mark_all(&submissions)?;
        console::progress::finish();
        let is_whole = class.len() == submissions.len();
        // The files come first, so that they are written even if nobody reads the rest.
        if is_whole {
            csv.map(|file| file.write(|out| results::write_csv(&class, out))).transpose()?;
            gradescope.map(|file| file.write(|out| results::write_gradescope(&class, out))).transpose()?;
        }
        self.feedback.as_deref().map(|folder| results::write_pages(&class, folder)).transpose()?;
        output::ignoring_closed_pipe(match &class[..] {
            [] => Ok(()),
            _ if self.json => class.iter().try_for_each(|marked| output::print_line(results::json_line(marked))),
            [only] if self.class.is_none() => output::print_line(results::page(only)),
            _ => output::print_line(results::table(&class)),
        })?;
        if !is_whole {
            let files =
                if self.csv.is_some() || self.gradescope.is_some() { ", so no file of marks is written" } else { "" };
            let (marked, all) = (class.len(), submissions.len());
            console::note(format_args!("interrupted after {marked} of {all} submissions{files}"));
            return Ok(Status::Interrupted);
        }
        Ok(if class.iter().all(|(_, grade)| grade.verdict == Verdict::Correct) {
            Status::Done
        } else {
            Status::Negative
        })
    }

    /// The submissions, and any temporary folder that holds them.
    fn submissions(&self) -> Result<(Vec<Submission>, Option<Workspace>)> {
        for path in self.folders.iter().chain(&self.given) {
            fs::metadata(path).with_context(|| path.display().to_string())?;
        }
        let mut submissions = Vec::new();
        for folder in &self.folders {
            if let ([first, second, ..], None) = (&java::sheet_classes(&workspace::files_in(folder))[..], &self.run) {
                let (folder, first, second) = (folder.display(), first.display(), second.display());
                bail!("{folder}: it holds both {first} and {second}; if it is a whole class, give it with --class");
            }
            submissions.push(Submission::whole(folder.display().to_string(), folder));
        }
        let Some(export) = &self.class else { return Ok((submissions, None)) };
        let (class, unpacked) = class::submissions(export).with_context(|| export.display().to_string())?;
        submissions.extend(class);
        Ok((submissions, unpacked))
    }

    /// The grades in the order of the submissions. After an interrupt, only those that were finished.
    fn mark_all<'a>(&self, submissions: &'a [Submission]) -> Result<Vec<Marked<'a>>> {
        #[cfg(target_os = "linux")]
        let _orphans = process::Orphans::adopt();
        let threads = self.threads.or(thread::available_parallelism().ok()).map_or(1, usize::from);
        let (queue, driver) = (Mutex::new(submissions.iter().enumerate()), SharedDriver::new());
        let next = || queue.lock().expect("taking a submission cannot panic").next();
        let work = |finished: mpsc::Sender<_>| {
            while let Some((index, submission)) = next() {
                let grade = self.mark(submission, &driver).or_else(|error| error.downcast::<Failure>().map(Into::into));
                if signals::received().load(Relaxed) || finished.send((index, grade)).is_err() {
                    break;
                }
            }
        };
        let mut class = BTreeMap::new();
        let mut gauge = Gauge::new("submission", &0u8.into(), &submissions.len().into());
        thread::scope(|scope| {
            let (sender, finished) = mpsc::channel();
            for sender in vec![sender; threads.min(submissions.len())] {
                scope.spawn(|| work(sender));
            }
            for (index, grade) in finished {
                class.insert(index, (submissions[index].name.as_str(), grade?));
                gauge.show(&class.len().into());
            }
            Ok(class.into_values().collect())
        })
    }

    /// An error that is a [`Failure`] is the student's, and gives a verdict. Any other ends the marking.
    fn mark(&self, submission: &Submission, driver: &SharedDriver) -> Result<grade::Grade> {
        let mut workspace = Workspace::new()?;
        // A full disk is not the student's fault.
        let is_ours = |error: &io::Error| [StorageFull, QuotaExceeded, FileTooLarge].contains(&error.kind());
        self.fill(&mut workspace, submission).map_err(|error| match error.downcast_ref().is_some_and(is_ours) {
            true => error.context("cannot copy a submission to the temporary folder"),
            false => Failure::Unreadable(format!("Its files could not be copied: {error:#}.")).into(),
        })?;
        let limits = || Limits::new(self.timeout, self.memory);
        if let Some(command) = &self.run {
            let mut program = Printing { command, workspace: &workspace, limits: limits() };
            self.build.iter().try_for_each(|build| program.build(build))?;
            return Ok(grade::grade(&mut program, Assignment::Printing));
        }
        let (source, assignment) = java::only_class(&workspace)?;
        let driver = driver.get_or_init(|| Driver::compile(self.memory).map_err(|error| format!("{error:#}")));
        let driver = driver.as_ref().map_err(|error| anyhow!("{error}"))?;
        Ok(grade::grade(&mut Java::compile(driver, &workspace, &source, limits())?, assignment))
    }

    fn fill(&self, workspace: &mut Workspace, submission: &Submission) -> Result<()> {
        submission.parts.iter().try_for_each(|(name, source)| workspace.copy(source, name))?;
        let files = workspace.files();
        let is_packed = match self.run {
            Some(_) => files.iter().all(|path| has_extension(path, "zip") || workspace::is_document(path)),
            None => java::sheet_classes(&files).is_empty(),
        };
        if is_packed {
            workspace.unpack_archives()?;
        }
        for given in &self.given {
            let name = given.file_name().context("--given needs a file")?;
            if !workspace.files().iter().any(|path| path.ends_with(name)) {
                workspace.copy(given, name.as_ref())?;
                if has_extension(given, "java")
                    && let [class, ..] = java::sheet_classes(&workspace.files())[..]
                {
                    java::put_in_package_of(class, &workspace.folder.join(name))?;
                }
            }
        }
        Ok(())
    }
}
