//! What each format can hold.
//!
//! A saved file must reopen as what was saved. So a format is refused if it would lose something that decides the
//! pattern's future. The loss of a position, a generation, comments or History's marks is only a warning.

use std::borrow::Cow;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::Zero;

use super::{Document, Error, Format, Warning, WarningKind};
use crate::message::list;
use crate::{Bounds, Rule, Topology};

impl Format {
    /// Whether the format holds all of any document, so that a run can be resumed from it. RLE and macrocell do.
    pub fn holds_everything(self) -> bool {
        matches!(self, Self::Rle | Self::Macrocell)
    }

    /// Refuses the format if it might not hold the document once that has been run to `generation`, so that no run need
    /// be wasted on it.
    pub fn check_for_run(self, document: &Document, generation: &BigUint) -> Result<(), Error> {
        self.check_for_showing(document)?;
        self.check_future(document, generation)
    }

    /// The same for [`show`](super::show), which is refused only if cells could not be told apart.
    pub fn check_for_showing(self, document: &Document) -> Result<(), Error> {
        let rule = &document.rule;
        match rule.logic().marking() {
            _ if !self.has_two_states() || rule.states() == 2 => Ok(()),
            // The states that act on live cells never arise unless they are drawn.
            Some(_) => self.held(document).map(drop),
            None => Err(self.refusal(format!("the {} states of {rule}", rule.states()))),
        }
    }

    /// What a file in this format would lose of the document, found without writing it.
    ///
    /// Fails if it would lose something that decides the pattern's future.
    pub fn losses(self, document: &Document) -> Result<Vec<Warning>, Error> {
        self.held(document)?;
        self.check_future(document, &document.generation)?;
        let lost = list(self.parts_lost(document).into_iter(), "or");
        let lost = (!lost.is_empty()).then(|| format!("the {self} format cannot hold {lost}"));
        let warnings = lost.into_iter().chain(self.fault_in_golly(document));
        Ok(warnings.map(|warning| Warning::new(WarningKind::Loss, warning)).collect())
    }

    fn has_two_states(self) -> bool {
        matches!(self, Self::Cells | Self::Life106)
    }

    fn refusal(self, what: String) -> Error {
        Error::new(format!("the {self} format cannot hold {what}; write RLE or macrocell instead"))
    }

    /// Refuses the format if the cells, as it holds them, would not go on as they do at `generation`.
    fn check_future(self, document: &Document, generation: &BigUint) -> Result<(), Error> {
        let Document { rule, topology, .. } = document;
        // A matrix holds true states, which are the same whether the background is alive or dead.
        let has_phase = if self == Self::Matrix { rule.varies_in_time() } else { true };
        let phase = rule.aligned_generation(generation);
        Err(match self {
            _ if self.holds_everything() => return Ok(()),
            _ if has_phase && !phase.is_zero() => {
                let period = rule.period().generations;
                self.refusal(format!("a generation that is no multiple of {period}, which matters under {rule}"))
            }
            Self::Matrix if rule.check_true_states(topology, generation).is_err() => {
                self.refusal(format!("the cells beyond its edges, which come to life under {rule}"))
            }
            Self::Cells | Self::Life106 if rule.enclosed_definition().is_some() => {
                self.refusal(format!("the definition of {rule}"))
            }
            _ => return Ok(()),
        })
    }

    /// The document with just the states that the format has. Marked cells become the live ones, under the plain rule.
    pub(super) fn held(self, document: &Document) -> Result<Cow<'_, Document>, Error> {
        let (rule, mut held) = (&document.rule, Cow::Borrowed(document));
        if !self.has_two_states() || rule.states() == 2 {
            return Ok(held);
        }
        match rule.logic().marking().zip(rule.without_history().and_then(|name| Rule::from_notation(name).ok())) {
            Some((marking, _)) if marking.acting_states().any(|state| document.pattern.has_state(state)) => {
                return Err(self.refusal(format!("the states of {rule} that act on the cells beside them")));
            }
            Some((_, plain)) => held.to_mut().change_rule(plain).map_err(Error::caused_by)?,
            None if document.pattern.highest_state() > 1 => {
                return Err(self.refusal(format!("the {} states of {rule}", rule.states())));
            }
            None => {}
        }
        Ok(held)
    }

    pub(super) fn parts_lost(self, document: &Document) -> Vec<String> {
        if self.holds_everything() {
            return Vec::new();
        }
        let (Document { rule, topology, .. }, is_matrix) = (document, self == Self::Matrix);
        let frame = frame_of(document);
        let sides = u32::try_from(frame.width()).ok().zip(u32::try_from(frame.height()).ok());
        let board = sides.and_then(|(width, height)| Topology::board(width, height).ok());
        let is_moved = match self {
            Self::Cells if topology.is_plane() => !(frame.left.is_zero() && frame.top.is_zero()),
            Self::Cells | Self::Matrix => board.and_then(|board| board.bounds()) != Some(frame),
            _ => false,
        };
        let marking = rule.logic().marking().filter(|_| !is_matrix && document.pattern.highest_state() > 1);
        let parts = [
            (is_matrix && document.name.is_some()).then(|| "the name".into()),
            (is_matrix && document.author.is_some()).then(|| "the author".into()),
            (is_matrix && !document.comments.is_empty()).then(|| "the comments".into()),
            (is_matrix && *rule != Rule::default()).then(|| format!("the rule {rule}")),
            marking.map(|marking| format!("the {} marks", marking.suffix())),
            (is_matrix && !topology.is_plane() && board != Some(*topology)).then(|| format!("the grid {topology}")),
            is_moved.then(|| "the position".into()),
            (!document.generation.is_zero()).then(|| "the generation".into()),
        ];
        parts.into_iter().flatten().collect()
    }

    fn fault_in_golly(self, document: &Document) -> Option<String> {
        let rule = &document.rule;
        if self == Self::Macrocell {
            // Only the algorithms of Golly that hash can read macrocell, and they run neither kind of rule.
            let is_foreign = rule.flashes() && rule.is_classic() || rule.is_larger_than_life();
            return is_foreign.then(|| format!("Golly opens no macrocell under the rule {rule}; write RLE for it"));
        }
        let bounds = document.pattern.bounds().filter(|_| matches!(self, Self::Rle | Self::Life106))?;
        let is_near = [&bounds.left, &bounds.top, &bounds.right, &bounds.bottom].map(|at| i32::try_from(at).is_ok());
        let extent = match fits_golly(&bounds) {
            true if is_near == [true; 4] => return None,
            true => "lies over 2^31 cells from the origin",
            false => "is over 2^31 cells across",
        };
        Some(format!("the pattern {extent}, which Golly misreads in the {self} format; macrocell is safe"))
    }
}

/// Whether Golly's 32-bit arithmetic can count across a rectangle.
pub(super) fn fits_golly(bounds: &Bounds) -> bool {
    bounds.width().max(bounds.height()).bits() < 32
}

/// The rectangle that plaintext and a matrix draw: all of each finite side of the grid, and elsewhere the live cells.
///
/// A reader puts the first cell at 0, or centres the rectangle. Where the rule treats every other cell differently,
/// the rectangle is grown so that either leaves each cell as it was treated.
pub(super) fn frame_of(document: &Document) -> Bounds {
    let mut frame = document.pattern.bounds().unwrap_or_else(|| Bounds::new(0, 0, 0, 0));
    if document.rule.period().columns > 1 {
        for (first, last) in [(&mut frame.left, &mut frame.right), (&mut frame.top, &mut frame.bottom)] {
            first.set_bit(0, false);
            *last += (&*first - &*last - 1u8).mod_floor(&BigInt::from(4));
        }
    }
    document.topology.spanning(&frame)
}
