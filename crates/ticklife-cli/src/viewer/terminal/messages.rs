//! What reaches the main thread from the others.

use std::path::PathBuf;

use anyhow::Result;
use ticklife::format::Warning;
use ticklife_player::{Opened, SavedEdition};

pub(super) enum Message {
    Input(crossterm::event::Event),
    Opened(Result<Box<Opened>>),
    Saved(Result<Saved>),
    /// Why the unsaved edits could not be kept.
    DraftFailed(String),
    Control(Control),
}

/// What concerns the process and its terminal, and not the pattern.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(unix), allow(dead_code, reason = "only Unix has job control"))]
pub(super) enum Control {
    /// Ctrl-Z, which is for the whole job.
    SuspendJob,
    Suspend,
    /// Takes the terminal afresh, after a suspension or to redraw it.
    Retake,
    End(Ending),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    /// The user has saved their edits, or given them up.
    Quit,
    Interrupted,
    Panicked,
}

pub(super) struct Saved {
    pub path: PathBuf,
    pub opening: u64,
    /// Whether the file holds every state of the cells.
    pub is_whole: bool,
    /// `None` if its generation is before the last edit.
    pub edition: Option<SavedEdition>,
    pub report: String,
    pub warnings: Vec<Warning>,
}
