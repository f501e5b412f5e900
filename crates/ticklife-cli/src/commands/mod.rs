//! One module for each command.

pub mod check;
pub mod completions;
pub mod convert;
pub mod identify;
pub mod list;
pub mod play;
pub mod render;
pub mod run;
pub mod search;
pub mod view;

/// The program's exit status.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    /// `check` found a mistake.
    Wrong = 1,
    /// Bad usage, bad input or a failed write.
    Failed = 2,
    /// A limit on memory or time was reached.
    Limited = 3,
    Interrupted = 130,
}

impl Status {
    /// The status of work that `cause` ended early.
    pub fn stopped_by(cause: &ticklife::Error) -> Self {
        if *cause == ticklife::Error::Cancelled { Self::Interrupted } else { Self::Limited }
    }
}
