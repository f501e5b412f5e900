//! `ticklife list`

use anyhow::Result;
use serde_json::{Value, json};
use ticklife::format;

use super::Status;
use crate::output::print_line;

const EXAMPLES: &str = "\
Examples:
  ticklife list | grep spaceship
  ticklife convert pulsar --format cells     draw one of them";

/// List the built-in patterns, whose names can stand for a file
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct List {
    /// Print a JSON array of names and descriptions
    #[arg(long)]
    json: bool,
}

impl List {
    pub fn execute(self) -> Result<Status> {
        let patterns = format::built_in().iter().map(|pattern| (pattern.name(), pattern.description()));
        let text = if self.json {
            let entries = patterns.map(|(name, description)| json!({"name": name, "description": description}));
            Value::from_iter(entries).to_string()
        } else {
            let width = patterns.clone().map(|(name, _)| name.len()).max().unwrap_or(0);
            patterns.map(|(name, description)| format!("{name:width$}  {description}\n")).collect()
        };
        print_line(text.trim_end())?;
        Ok(Status::Done)
    }
}
