//! `ticklife grade`

mod class;
mod java;
mod printing;
mod process;
mod results;
mod workspace;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{OnceLock, mpsc};
use std::time::Duration;
use std::{fs, thread};

use anyhow::{Context, Result, anyhow, bail};
use ticklife::check::Verdict;
use ticklife::grade::{self, Assignment, Failure};

use super::Status;
use crate::console::progress::Gauge;
use crate::output::{self, Destination};
use crate::{console, quantity, signals};
use class::Submission;
use java::{Driver, Java};
use printing::Printing;
use process::Limits;
use results::Marked;
use workspace::{Workspace, has_extension};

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
        let [csv, gradescope] =
            [&self.csv, &self.gradescope].map(|path| path.as_deref().map(Destination::open).transpose());
        let (csv, gradescope) = (csv?, gradescope?);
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
            gradescope
                .map(|file| file.write(|out| Ok(writeln!(out, "{:#}", results::gradescope(&class))?)))
                .transpose()?;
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
            console::note(format_args!(
                "interrupted after {} of {} submissions{files}",
                class.len(),
                submissions.len()
            ));
            return Ok(Status::Interrupted);
        }
        Ok(if class.iter().all(|(_, grade)| grade.verdict == Verdict::Correct) { Status::Done } else { Status::Wrong })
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
        let (next, driver, (sender, finished)) = (AtomicUsize::new(0), SharedDriver::new(), mpsc::channel());
        let mut gauge = Gauge::new("submission", &0u8.into(), &submissions.len().into());
        let mut grades = Vec::new();
        thread::scope(|scope| {
            for sender in vec![sender; threads.min(submissions.len())] {
                let (next, driver) = (&next, &driver);
                scope.spawn(move || {
                    let turns = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                    for index in turns.take_while(|&index| index < submissions.len()) {
                        let grade = self.mark(&submissions[index], driver);
                        if signals::received().load(Relaxed) || sender.send((index, grade)).is_err() {
                            break;
                        }
                    }
                });
            }
            for (index, grade) in finished {
                grades.push((index, grade?));
                gauge.show(&grades.len().into());
            }
            Ok::<_, anyhow::Error>(())
        })?;
        grades.sort_by_key(|&(index, _)| index);
        Ok(grades.into_iter().map(|(index, grade)| (submissions[index].name.as_str(), grade)).collect())
    }

    /// Fails only for a reason that is not the student's.
    fn mark(&self, submission: &Submission, driver: &SharedDriver) -> Result<grade::Grade> {
        let mut workspace = Workspace::new()?;
        if let Err(error) = self.fill(&mut workspace, submission) {
            return Ok(Failure::Unreadable(format!("Its files could not be copied: {error:#}.")).into());
        }
        let graded = if let Some(command) = &self.run {
            let mut program =
                Printing { command, workspace: &workspace, limits: Limits::new(self.timeout, self.memory) };
            let built = self.build.as_deref().map_or(Ok(()), |build| program.build(build));
            built.map(|()| grade::grade(&mut program, Assignment::Printing))
        } else {
            let source = match only_class(&workspace) {
                Ok(source) => source,
                Err(failure) => return Ok(failure.into()),
            };
            let driver = driver.get_or_init(|| Driver::compile(self.memory).map_err(|error| format!("{error:#}")));
            let driver = driver.as_ref().map_err(|error| anyhow!("{error}"))?;
            Java::compile(driver, &workspace, &source, Limits::new(self.timeout, self.memory)).map(|mut program| {
                let assignment = program.assignment();
                grade::grade(&mut program, assignment)
            })
        };
        Ok(graded.unwrap_or_else(grade::Grade::from))
    }

    fn fill(&self, workspace: &mut Workspace, submission: &Submission) -> Result<()> {
        submission.parts.iter().try_for_each(|(source, name)| workspace.copy(source, name))?;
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
                if let Some(class) =
                    java::sheet_classes(&workspace.files()).first().filter(|_| has_extension(given, "java"))
                {
                    java::put_in_package_of(class, &workspace.folder.join(name))?;
                }
            }
        }
        Ok(())
    }
}

/// The file of the sheet's class. Copies of it do no harm, but two that differ leave it open which was meant.
fn only_class(workspace: &Workspace) -> Result<PathBuf, Failure> {
    let files = workspace.files();
    let classes = java::sheet_classes(&files);
    let Some(&first) = classes.first() else {
        let advice = "Another language needs --run, and a whole class --class.";
        return Err(Failure::Unreadable(format!("It has no Board.java or GameOfLife.java.\n{advice}")));
    };
    match classes.iter().find(|other| fs::read(other).ok() != fs::read(first).ok()) {
        Some(other) => {
            let [first, other] =
                [first, other].map(|path| path.strip_prefix(&workspace.folder).unwrap_or(path).display());
            Err(Failure::Unreadable(format!("It has both {first} and {other}, and they differ.")))
        }
        None => Ok(first.clone()),
    }
}
