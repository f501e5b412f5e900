//! The viewers: one player, and thin front ends to it.

pub mod player;
pub mod terminal;
pub mod web;

use ticklife::format::{self, Document, ReadOptions};

/// A longer text is not the name of a pattern.
const LONGEST_NAME: usize = 200;

/// Takes a file's contents, or a name that stands for a pattern, but never a path.
fn read_pasted(bytes: &[u8], options: &ReadOptions) -> Result<Document, format::Error> {
    let line = str::from_utf8(bytes)
        .ok()
        .map(str::trim)
        .filter(|text| text.len() < LONGEST_NAME && !text.contains(['\n', '\r']));
    line.and_then(|name| format::open_named(name, options)).unwrap_or_else(|| format::read(bytes, options))
}
