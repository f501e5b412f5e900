//! The viewers, which drive the player from a terminal and from a server.

pub mod drafts;
mod host;
pub mod terminal;
pub mod web;
