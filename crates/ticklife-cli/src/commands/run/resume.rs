//! The command that goes on from a saved generation.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ticklife::count;
use ticklife::format::{self, Document, Format};

use super::job::Job;
use super::options::CHECKPOINT_EVERY;
use crate::console::Suggestion;
use crate::input::Input;
use crate::output::{Destination, folder_of, with_suffix};

/// A file that a run can be resumed from.
pub struct Saved {
    pub path: PathBuf,
    pub format: Format,
}

impl Saved {
    /// The folder that `--rules` must add for this file to open under the rule of `document`, if one is needed.
    ///
    /// If no folder has the rule's file, as when it came inside the input, one is made.
    pub fn provide_rule(&self, document: &Document, input: &Input) -> Result<Option<PathBuf>> {
        let Some(definition) = document.rule.definition() else { return Ok(None) };
        let mut sample = Vec::new();
        format::write(&document.without_cells(), self.format, &mut sample)?;
        let opens_with = |folder: Option<PathBuf>| {
            let mut options = input.read_options();
            options.rule_folders = folder.into_iter().chain(options.rule_folders).collect();
            options.rule_folders.push(folder_of(&self.path).into());
            format::read(&sample, &options).is_ok_and(|opened| opened.rule == document.rule)
        };
        if let Some(found) = [None, Some(input.folder())].into_iter().find(|folder| opens_with(folder.clone())) {
            return Ok(found);
        }
        // Loose beside the file, it would override the rule of that name in every pattern there.
        let folder = rule_folder(&self.path);
        fs::create_dir_all(&folder).with_context(|| format!("cannot save the rule in {}", folder.display()))?;
        let file = folder.join(document.rule.file_name());
        Destination::open(&file)?.write(|out| Ok(out.write_all(definition.as_bytes())?))?;
        Ok(Some(folder))
    }

    /// The command that runs this file, which holds `document`, to the job's end and writes what the job was to write.
    ///
    /// It leaves out the limits, which stopped the job. There is none if the file is past the end, or if the digits
    /// of the end would fill the screen.
    pub fn command(&self, document: &Document, job: &Job) -> Result<Option<Suggestion>> {
        let (run, mut command) = (job.run, Suggestion::new("run"));
        let rule_folders =
            self.provide_rule(document, &run.input)?.into_iter().chain(run.input.read_options().rule_folders);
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

/// Where a saved file's rule is kept, if it must be.
pub fn rule_folder(saved: &Path) -> PathBuf {
    with_suffix(saved, ".rules")
}
