//! Which soups a search runs, and under what rule.

use std::num::NonZeroUsize;

#[cfg(doc)]
use crate::Pattern;
use crate::pattern::RowPiece;
use crate::{Bounds, Rule, SoupSymmetry, Topology};

/// A range of soups to run. Soup i is [`Pattern::symmetric_soup`] of the seed followed by i in decimal.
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
    /// The shape and the symmetry of the soups. The default is `C1`.
    pub symmetry: SoupSymmetry,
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
        Self {
            seed: seed.into(),
            first: 0,
            soups,
            symmetry: SoupSymmetry::default(),
            rule: Rule::default(),
            topology: Topology::plane(),
            threads: None,
        }
    }

    pub(super) fn id(&self, soup: u64) -> String {
        format!("{}{soup}", self.seed)
    }

    /// The box of a soup, which is in the middle of a grid, and starts at (0, 0) on the plane.
    pub(super) fn soup_bounds(&self) -> Bounds {
        let ((left, top), (width, height)) = (self.corner(), self.symmetry.size());
        Bounds::new(left, top, left + i64::from(width) - 1, top + i64::from(height) - 1)
    }

    pub(super) fn soup(&self, number: u64) -> Vec<RowPiece> {
        let (mut pieces, (left, top)) = (self.symmetry.pieces(&self.id(number)), self.corner());
        pieces.iter_mut().for_each(|piece| (piece.x, piece.y) = (piece.x + left, piece.y + top));
        pieces
    }

    fn corner(&self) -> (i64, i64) {
        let (width, height) = if self.topology.is_plane() { (0, 0) } else { self.symmetry.size() };
        (-i64::from(width / 2), -i64::from(height / 2))
    }
}
