//! One module for each command.

pub mod check;
pub mod completions;
pub mod convert;
pub mod grade;
pub mod identify;
pub mod list;
pub mod play;
pub mod render;
pub mod run;
pub mod search;
pub mod view;

use crate::status::Status;
