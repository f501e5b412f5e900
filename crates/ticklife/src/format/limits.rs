//! The limits on what is read and written. `docs/limits.md` states each of them.

use super::{Error, text};
use crate::memory;

/// The bytes that gzip may expand to, and that are taken from a pipe or a device.
pub const STREAM_BYTES: usize = 1 << 30;

/// How far run-length data may reach from its first cell, across or down.
pub const REACH: u64 = 1 << 62;
pub const PAST_REACH: &str = "the count is too large: runs may reach at most 2^62 cells from the first";

/// The area that long runs of live cells may take up, each counted as sixteen rows high.
pub const RUN_AREA: u64 = 1 << 30;

/// The level of a macrocell's root.
pub const LEVELS: usize = 1_000_000;

/// The digits of a position or a generation, enough for a macrocell of the greatest depth.
pub const DIGITS: usize = 400_000;

/// The cells that a format without shared parts may spell out.
pub const WRITTEN_CELLS: u64 = 1_000_000_000;

/// The blank lines and the comments in one text. They compress to nearly nothing, and each takes time.
const IDLE_LINES: usize = 5_000_000;

/// Refuses to allocate more than the limit on memory.
pub fn check_memory(bytes: u128) -> Result<(), Error> {
    memory::check_default(bytes).map_err(Error::caused_by)
}

/// Refuses a text with too many lines that hold no cells, or whose comments would not fit in memory.
pub fn check_idle_lines(text: &str) -> Result<(), Error> {
    const BYTES_FOR_A_COMMENT: u128 = 192;
    const ALWAYS_FINE: usize = 20_000;
    let count = |byte: u8| memchr::memchr_iter(byte, text.as_bytes()).count();
    let is_short = text.len() < ALWAYS_FINE;
    let is_few = || {
        let (feeds, marks) = (count(b'\n'), count(b'#') + count(b'!'));
        feeds.max(count(b'\r')) + count(text::SOFT_BREAK as u8) < IDLE_LINES && marks < ALWAYS_FINE
    };
    if is_short || is_few() {
        return Ok(());
    }
    let (mut idle, mut bytes) = (0, 0);
    for (line, number) in text::lines(text).map(str::trim_ascii_start).zip(1..) {
        let is_comment = line.starts_with(['#', '!']);
        idle += usize::from(is_comment || line.is_empty());
        bytes += u128::from(is_comment) * (BYTES_FOR_A_COMMENT + line.len() as u128);
        if idle > IDLE_LINES {
            return Err(Error::new("the blank lines and comments pass the limit of 5,000,000").on_line(number));
        }
    }
    check_memory(bytes)
}
