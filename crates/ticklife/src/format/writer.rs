//! What every format's writer shares.

use std::io::{self, Write};

use num_traits::Zero;

use super::{Document, Format, Warning, WarningKind};
use crate::message::{list, printable};
use crate::{Bounds, Rule};

/// Golly breaks a line of macrocell at 10,000 bytes, and reads the second part as a line of its own.
const GOLLY_LINE: usize = 9_900;

/// Whether Golly's 32-bit arithmetic can count across a rectangle.
pub(super) fn fits_golly(bounds: &Bounds) -> bool {
    bounds.width().max(bounds.height()).bits() < 32
}

/// A warning if Golly's 32-bit arithmetic cannot reach the cells, in a format that gives their coordinates.
pub(super) fn beyond_golly(bounds: &Bounds, format: Format) -> Option<Warning> {
    let is_near =
        [&bounds.left, &bounds.top, &bounds.right, &bounds.bottom].iter().all(|&at| i32::try_from(at).is_ok());
    let extent = if fits_golly(bounds) { "lies over 2^31 cells from the origin" } else { "is over 2^31 cells across" };
    let warning = format!("the pattern {extent}, which Golly misreads in the {format} format; macrocell is safe");
    (!is_near || !fits_golly(bounds)).then(|| Warning::new(WarningKind::Loss, warning))
}

/// A warning if the rule can be found again only by its definition, which the format cannot hold.
pub(super) fn lost_definition(rule: &Rule, format: Format) -> Option<Warning> {
    let lost = || format!("the {format} format cannot hold the definition of {rule}, which RLE can");
    rule.enclosed_definition().map(|_| Warning::new(WarningKind::Loss, lost()))
}

/// Writes the name, the author and the comments, each line after its marker.
pub(super) fn write_notes(document: &Document, markers: [&str; 3], out: &mut impl Write) -> io::Result<()> {
    let [name, author, comment] = markers;
    let fields = [(name, &document.name), (author, &document.author)];
    let fields = fields.into_iter().filter_map(|(marker, text)| Some((marker, text.as_ref()?.as_str())));
    let comments = document.comments.iter().flat_map(|text| text.split('\n')).map(|line| (comment, line));
    for (mut marker, line) in fields.chain(comments) {
        let line = line.replace(|character: char| character.is_control() && character != '\t', " ");
        let mut rest = line.trim_end();
        while rest.len() > GOLLY_LINE {
            let end = (0..=GOLLY_LINE).rfind(|&end| rest.is_char_boundary(end)).unwrap_or_default();
            writeln!(out, "{marker}{}", &rest[..end])?;
            (marker, rest) = (comment, &rest[end..]);
        }
        writeln!(out, "{}{rest}", if rest.is_empty() { marker.trim_end() } else { marker })?;
    }
    Ok(())
}

/// Writes a rule's file as a block that is found under the rule's name, whatever the file calls it.
pub(crate) fn write_definition(rule: &Rule, definition: &str, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "@RULE {rule}")?;
    for line in definition.lines().filter(|line| !line.trim_start().starts_with("@RULE")) {
        writeln!(out, "{}", printable(&line.replace('\t', " ")))?;
    }
    Ok(())
}

/// What a format leaves out of a document.
#[derive(Default)]
pub(super) struct Lost {
    pub notes: bool,
    pub rule: bool,
    pub grid: bool,
    pub position: bool,
}

impl Lost {
    /// A warning that names the parts that the document really has. No format with losses holds a generation, or
    /// a state above 1.
    pub fn warnings(&self, document: &Document, format: Format) -> Vec<Warning> {
        let parts = [
            (self.notes && document.name.is_some(), "the name".into()),
            (self.notes && document.author.is_some(), "the author".into()),
            (self.notes && !document.comments.is_empty(), "the comments".into()),
            (self.rule && document.rule != Rule::default(), format!("the rule {}", document.rule)),
            (document.pattern.highest_state() > 1, "the cells' states".into()),
            (self.grid, format!("the grid {}", document.topology)),
            (self.position, "the position".into()),
            (!document.generation.is_zero(), "the generation".into()),
        ];
        let lost = list(parts.into_iter().filter_map(|(is_lost, part)| is_lost.then_some(part)), "or");
        let warning = Warning::new(WarningKind::Loss, format!("the {format} format cannot hold {lost}"));
        Vec::from_iter((!lost.is_empty()).then_some(warning))
    }
}
