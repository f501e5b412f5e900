//! The command that goes on from a saved generation.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ticklife::count;
use ticklife::format::{self, Document, Format};

use super::job::Job;
use super::options::CHECKPOINT_EVERY;
use crate::console::Suggestion;
use crate::input::Input;
use crate::output::folder_of;

/// A file that a run can be resumed from.
pub struct Saved {
    pub path: PathBuf,
    pub format: Format,
}

impl Saved {
    /// The folder that `--rules` must add for this file to open under the rule of `document`, if one is needed.
    pub fn rule_folder(&self, document: &Document, input: &Input) -> Result<Option<PathBuf>> {
        if document.rule.definition().is_none() {
            return Ok(None);
        }
        let mut sample = Vec::new();
        format::write(&document.without_cells(), self.format, &mut sample)?;
        let mut options = input.read_options();
        options.rule_folders.push(folder_of(&self.path).into());
        let opens = format::read(&sample, &options).is_ok_and(|opened| opened.rule == document.rule);
        Ok((!opens).then(|| input.folder()))
    }

    /// The command that runs this file, which holds `document`, to the job's end and writes what the job was to write.
    ///
    /// It leaves out the limits, which stopped the job. There is none if the file is past the end, or if the digits
    /// of the end would fill the screen.
    pub fn command(&self, document: &Document, job: &Job) -> Result<Option<Suggestion>> {
        let (run, mut command) = (job.run, Suggestion::new("run"));
        let rule_folders =
            self.rule_folder(document, &run.input)?.into_iter().chain(run.input.read_options().rule_folders);
        let Some(end) = count::exactly(&job.end).filter(|_| document.generation <= job.end) else { return Ok(None) };
        let has_folder = |path: &&Path| folder_of(path).is_dir();
        let (output, checkpoint) = (run.output.path().filter(has_folder), run.checkpoint.as_deref().filter(has_folder));
        // A saved board no longer says that it was a matrix.
        let has_no_format = output.map_or(!run.output.json && !run.csv, |path| Format::from_path(path).is_none());
        let matrix = Some(Format::fitting(&job.notes)).filter(|&format| format == Format::Matrix && has_no_format);
        let period = Some(run.checkpoint_every).filter(|&period| checkpoint.is_some() && period != CHECKPOINT_EVERY);
        command
            .input(&self.path)
            .paths("--rules", rule_folders)
            .option("--until", [end])
            .option("--every", run.every.as_ref().and_then(count::exactly))
            .paths("-o", output)
            .option("--format", run.output.format.filter(|_| output == run.output.path()).or(matrix))
            .flag("--json", run.output.json)
            .flag("--csv", run.csv)
            .paths("--checkpoint", checkpoint)
            .option("--checkpoint-every", period.map(|period| period.as_secs_f64()));
        Ok(Some(command))
    }
}
