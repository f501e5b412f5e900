//! `ticklife list`

use anyhow::Result;
use serde_json::{Value, json};
use ticklife::Rule;
use ticklife::format::{self, ReadOptions};

use super::Status;
use crate::console;
use crate::input::PatternFolders;
use crate::output::print_line;

const EXAMPLES: &str = "\
Examples:
  ticklife list spaceship
  ticklife list counter                      with Golly, its Lexicon and its files too
  ticklife list --rules day                  the rules that have this in their name or notation
  ticklife convert pulsar --format cells     draw one of them";

/// List the patterns whose names can stand for a file, or the names of rules
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct List {
    /// A part of a name, to look for in an installed Golly too [default: list the built-in patterns]
    text: Option<String>,

    #[command(flatten)]
    patterns: PatternFolders,

    /// List the names of rules instead, each with its notation
    #[arg(long, conflicts_with = "folders")]
    rules: bool,

    /// Print a JSON array of names and descriptions
    #[arg(long)]
    json: bool,
}

impl List {
    pub fn execute(self) -> Result<Status> {
        let mut options = ReadOptions::default();
        options.pattern_folders = self.patterns.folders;
        let patterns = if self.rules {
            let wanted = self.text.unwrap_or_default().to_lowercase();
            let rules = Rule::names().into_iter().map(|(name, notation)| (name.to_owned(), notation));
            rules
                .filter(|(name, notation)| [name, notation].iter().any(|text| text.to_lowercase().contains(&wanted)))
                .collect()
        } else if self.text.is_some() || !options.pattern_folders.is_empty() {
            format::names(self.text.as_deref().unwrap_or_default(), &options)
        } else {
            format::built_in().iter().map(|pattern| (pattern.name().into(), pattern.description().into())).collect()
        };
        let text = if self.json {
            let entries = patterns.iter().map(|(name, description)| json!({"name": name, "description": description}));
            Value::from_iter(entries).to_string()
        } else if patterns.is_empty() {
            console::note(format_args!("no {} has that in its name", if self.rules { "rule" } else { "pattern" }));
            return Ok(Status::Done);
        } else {
            let width = patterns.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
            patterns.iter().map(|(name, description)| format!("{name:width$}  {description}\n")).collect()
        };
        print_line(text.trim_end())?;
        Ok(Status::Done)
    }
}
