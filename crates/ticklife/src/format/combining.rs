//! Combining the cells of two documents, which must agree on their rule and their grid.

use std::fmt;

use super::{Document, Error, Format};
use crate::{Pattern, Rule};

impl Document {
    /// The document whose cells `operator` makes from those of this one and of another. It has no name or comments.
    ///
    /// Life yields to the other's rule, and the plane to the other's grid. Fails if two other rules or grids differ, or
    /// if the two are at different points in their rule's period. If either is a matrix, its true states are combined.
    pub fn combine(&self, other: &Self, operator: impl FnOnce(&Pattern, &Pattern) -> Pattern) -> Result<Self, Error> {
        let mut combined = self.common_ground(other)?;
        let [ours, theirs] = [self, other].map(|operand| {
            let mut shown = operand.with_other_cells(operand.pattern.clone());
            shown.format = combined.format;
            shown.swap_true_and_stored_states();
            shown.pattern
        });
        combined.pattern = operator(&ours, &theirs);
        if let Some(live) = combined.pattern.bounds().filter(|_| !combined.topology.is_plane()) {
            combined.topology.check_contains(&live).map_err(Error::caused_by)?;
        }
        combined.swap_true_and_stored_states();
        Ok(combined)
    }

    /// The rule, grid and generation on which the cells of two documents can be combined, with no cells or notes.
    fn common_ground(&self, other: &Self) -> Result<Self, Error> {
        let differ = |what: &str, ours: &dyn fmt::Display, theirs: &dyn fmt::Display| {
            Err(Error::new(format!("the {what} {ours} and {theirs} differ; give both patterns the same one")))
        };
        let life = Rule::default();
        let ruling = match (&self.rule, &other.rule) {
            (ours, theirs) if ours == theirs || *theirs == life => self,
            (ours, _) if *ours == life => other,
            (ours, theirs) => return differ("rules", ours, theirs),
        };
        let bounding = match (&self.topology, &other.topology) {
            (ours, theirs) if ours == theirs || theirs.is_plane() => self,
            (ours, _) if ours.is_plane() => other,
            (ours, theirs) => return differ("grids", ours, theirs),
        };
        let phase = |document: &Self| ruling.rule.aligned_generation(&document.generation);
        if self.rule == other.rule && phase(self) != phase(other) {
            let (rule, ours, theirs) = (&self.rule, &self.generation, &other.generation);
            return Err(Error::new(format!("{rule} acts differently at generations {ours} and {theirs}; advance one")));
        }
        let is_matrix =
            [self, other].iter().any(|own| own.format == Some(Format::Matrix) && own.topology.bounds().is_some());
        Ok(Self {
            rule: ruling.rule.clone(),
            topology: bounding.topology,
            generation: if phase(self) == phase(ruling) { self } else { ruling }.generation.clone(),
            format: if is_matrix { Some(Format::Matrix) } else { bounding.format },
            ..Self::default()
        })
    }
}
