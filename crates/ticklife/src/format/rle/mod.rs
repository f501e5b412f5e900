//! Run-length encoding: a header such as `x = 3, y = 3, rule = B3/S23`, and a body such as `bo$2bo$3o!`.

mod dense;
mod header;
mod read;
pub mod runs;
mod sparse;
mod write;

pub use header::Header;
pub use read::{centred, is_announced_by, is_state, is_states, read};
pub use write::write;
