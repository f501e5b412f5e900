//! The viewers: one player, and thin front ends to it.

pub mod player;
pub mod terminal;
pub mod web;
