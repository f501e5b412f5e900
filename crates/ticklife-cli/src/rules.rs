//! The options that name a rule, and say where its file is.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ticklife::{Rule, Topology};

#[derive(clap::Args)]
pub struct Rules {
    /// Replaces the input's rule: B36/S23, HighLife or a .rule file; it may name a grid, as in B3/S23:T64,64
    #[arg(long, help_heading = "Pattern", value_parser = choice)]
    rule: Option<Choice>,

    /// A folder in which to look first for .rule files; it may be repeated
    #[arg(long, help_heading = "Pattern", value_name = "DIR", value_parser = folder)]
    rules: Vec<PathBuf>,
}

#[derive(Clone)]
struct Choice {
    name: String,
    /// Where its file is, if it was given as a path.
    folder: Option<PathBuf>,
}

impl Rules {
    /// The rule's name or notation, with any grid.
    pub fn name(&self) -> Option<&str> {
        self.rule.as_ref().map(|choice| choice.name.as_str())
    }

    pub fn is_path(&self) -> bool {
        self.rule.as_ref().is_some_and(|choice| choice.folder.is_some())
    }

    pub fn folders(&self) -> Vec<PathBuf> {
        self.rule.iter().flat_map(|choice| &choice.folder).chain(&self.rules).cloned().collect()
    }

    /// Where there is no input file, the current folder stands for its folder.
    pub fn folders_and_current(&self) -> Vec<PathBuf> {
        [self.folders(), vec![".".into()]].concat()
    }

    /// The rule and its grid, where there is no pattern that it could have come with.
    pub fn find(&self) -> Result<Option<(Rule, Option<Topology>)>> {
        self.name().map(|name| Rule::find(name, &self.folders_and_current())).transpose().context("--rule")
    }
}

/// As in Golly, a file's name is that of its rule.
fn choice(text: &str) -> Result<Choice, &'static str> {
    Ok(match Rule::split_path(text).transpose().map_err(|_| "there is no such file")? {
        Some((name, folder)) => Choice { name, folder: Some(folder) },
        None => Choice { name: text.into(), folder: None },
    })
}

pub fn folder(path: &str) -> Result<PathBuf, &'static str> {
    if Path::new(path).is_dir() { Ok(path.into()) } else { Err("there is no such folder") }
}
