//! The viewers, which drive the player from a terminal and from a server.

mod host;
pub mod terminal;
pub mod web;
