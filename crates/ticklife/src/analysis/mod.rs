//! What a pattern does, and what random soups leave behind. `docs/analysis.md` has the methods and their limits.

mod census;
mod clusters;
mod encounter;
mod fate;
mod groups;
mod growth;
mod identify;
mod lifespan;
mod orbit;
mod period;
mod run;
mod search;
mod separate;
#[cfg(test)]
mod tests;
mod wording;

pub use census::{Census, common_name};
pub use identify::{Identity, Kind, identify};
pub(crate) use period::period;
pub use search::{Search, SoupRange, Tally, TallyError};
pub use wording::{PATIENCE, in_words};
