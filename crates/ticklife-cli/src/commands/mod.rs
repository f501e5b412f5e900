//! One module for each command.

pub mod check;
pub mod collide;
pub mod completions;
pub mod components;
pub mod convert;
pub mod find;
pub mod grade;
pub mod identify;
pub mod list;
pub mod play;
pub mod predecessor;
pub mod render;
pub mod run;
pub mod search;
pub mod view;

use crate::status::Status;
