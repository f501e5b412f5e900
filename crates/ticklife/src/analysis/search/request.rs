//! Which soups a search runs, and under what rule.

use std::num::NonZeroUsize;

use crate::{Pattern, Rule, Topology};

/// A range of soups to run. Soup i is [`Pattern::soup`] of the seed followed by i in decimal.
///
/// ```
/// use ticklife::Control;
/// use ticklife::analysis::Search;
///
/// let tally = Search::new("example_", 100).run(Control::default(), |_| {})?;
/// assert_eq!(tally.soups(), 100);
/// assert!(tally.census().count("xs4_33") > 400);
/// # Ok::<(), ticklife::Error>(())
/// ```
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Search {
    /// The text that the soups are made from.
    pub seed: String,
    /// The number of the first soup. The default is 0.
    pub first: u64,
    /// How many to run.
    pub soups: u64,
    /// The rule. The default is Life.
    pub rule: Rule,
    /// The grid, on which each soup is centred. The default is the plane.
    pub topology: Topology,
    /// The most threads, which never changes the result. The default is one for each core.
    pub threads: Option<NonZeroUsize>,
}

impl Search {
    /// The first `soups` soups of a seed.
    pub fn new(seed: impl Into<String>, soups: u64) -> Self {
        Self { seed: seed.into(), first: 0, soups, rule: Rule::default(), topology: Topology::plane(), threads: None }
    }

    pub(super) fn id(&self, soup: u64) -> String {
        format!("{}{soup}", self.seed)
    }

    /// A soup in the middle of the grid, or where it is on the plane.
    pub(super) fn place(&self, soup: Pattern) -> Pattern {
        if self.topology.is_plane() { soup } else { soup.translate(-8, -8) }
    }
}
