//! `ticklife list`

use anyhow::Result;
use serde_json::{Value, json};
use ticklife::format::{self, ReadOptions};

use super::Status;
use crate::console;
use crate::input::PatternFolders;
use crate::output::print_line;

const EXAMPLES: &str = "\
Examples:
  ticklife list spaceship
  ticklife list counter                      with Golly, its Lexicon and its files too
  ticklife convert pulsar --format cells     draw one of them";

/// List the patterns whose names can stand for a file
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct List {
    /// A part of a name, to look for in an installed Golly too [default: list the built-in patterns]
    text: Option<String>,

    #[command(flatten)]
    patterns: PatternFolders,

    /// Print a JSON array of names and descriptions
    #[arg(long)]
    json: bool,
}

impl List {
    pub fn execute(self) -> Result<Status> {
        let mut options = ReadOptions::default();
        options.pattern_folders = self.patterns.folders;
        let patterns = if self.text.is_some() || !options.pattern_folders.is_empty() {
            format::names(self.text.as_deref().unwrap_or_default(), &options)
        } else {
            format::built_in().iter().map(|pattern| (pattern.name().into(), pattern.description().into())).collect()
        };
        let text = if self.json {
            let entries = patterns.iter().map(|(name, description)| json!({"name": name, "description": description}));
            Value::from_iter(entries).to_string()
        } else if patterns.is_empty() {
            console::note("no pattern has that in its name");
            return Ok(Status::Done);
        } else {
            let width = patterns.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
            patterns.iter().map(|(name, description)| format!("{name:width$}  {description}\n")).collect()
        };
        print_line(text.trim_end())?;
        Ok(Status::Done)
    }
}
