//! What a pattern does and what it is made of, what soups and collisions leave behind, and what a pattern came from.
//! `docs/analysis.md` has a recipe for each job.

mod census;
mod census_taker;
mod clusters;
mod collide;
mod components;
mod dissection;
mod encounter;
mod fate;
mod find;
mod groups;
mod growth;
mod growth_code;
mod identify;
mod kind;
mod lifespan;
mod machinery;
mod measures;
mod orbit;
mod period;
mod period_map;
mod predecessor;
mod rewind;
mod run;
mod search;
mod separate;
#[cfg(test)]
mod tests;
mod wording;

pub use census::{Census, common_name};
pub use collide::{CollideOptions, CollisionResult, Collisions, collide};
pub use components::{Component, components};
pub use find::{FindOptions, Match, Matches, find};
pub use identify::{Identity, identify};
pub use kind::Kind;
pub use measures::Measures;
pub(crate) use period::period;
pub(crate) use period_map::period_map;
pub use predecessor::{Predecessor, PredecessorOptions, Verdict, predecessor};
pub use rewind::rewind;
pub use search::{Search, SoupRange, Tally, TallyError};
pub use wording::{PATIENCE, in_words};
