//! apgcodes, the names that apgsearch and Catagolue give to objects: `xs4_33` is the block.

mod period;
mod planes;
mod read;
mod spell;

pub use read::{is_meant, read};
pub(crate) use spell::spell;
