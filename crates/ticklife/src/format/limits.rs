//! The limits on what is read and written. `docs/limits.md` states each of them.

use super::Error;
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
pub const IDLE_LINES: usize = 5_000_000;

/// Refuses to allocate more than the limit on memory.
pub fn check_memory(bytes: u128) -> Result<(), Error> {
    memory::check_default(bytes).map_err(Error::caused_by)
}
