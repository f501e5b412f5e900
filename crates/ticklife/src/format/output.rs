//! Choosing a format, and handing a document to its writer.

use std::io::{BufWriter, Write};

use super::capacity::fits_golly;
use super::writer::write_definition;
use super::{Document, Error, Format, Warning, WarningKind, life, macrocell, matrix, plaintext, rle};
use crate::{ErrorKind, Pattern, memory};

/// Writes a document, and returns a warning for whatever the format cannot hold.
///
/// The format is refused if it would lose something that decides the pattern's future, such as the cells' states, or
/// if the pattern is past its limits. Nothing has then been written. The output is buffered here.
pub fn write(document: &Document, format: Format, out: impl Write) -> Result<Vec<Warning>, Error> {
    let losses = format.losses(document)?;
    show(document, format, out).map(|()| losses)
}

/// Writes a document for someone to look at. Unlike a file from [`write()`], the text need not run on in the same way.
pub fn show(document: &Document, format: Format, mut out: impl Write) -> Result<(), Error> {
    let mut out = BufWriter::with_capacity(1 << 16, &mut out as &mut dyn Write);
    let document = &*format.held(document)?;
    match format {
        Format::Matrix => matrix::write(document, &mut out),
        Format::Rle => rle::write(document, &mut out),
        Format::Cells => plaintext::write(document, &mut out),
        Format::Life106 => life::write(document, &mut out),
        Format::Macrocell => macrocell::write(document, &mut out),
        _ => Err(Error::new(format!("{format} can only be read"))),
    }?;
    if let Some(definition) = document.rule.enclosed_definition().filter(|_| format.holds_everything()) {
        write_definition(&document.rule, definition, &mut out)?;
    }
    Ok(out.flush()?)
}

/// Writes a document that must not be lost, and returns the format that it is in.
///
/// Where [`write()`] refuses `format`, this writes RLE or macrocell, with a warning. Readers go by a file's contents, so
/// it opens whatever its name.
pub fn write_with_fallback(
    document: &Document,
    format: Format,
    mut out: impl Write,
) -> Result<(Format, Vec<Warning>), Error> {
    let is_refusal = |error: &Error| !matches!(error.kind(), ErrorKind::Io(_));
    let refusal = match write(document, format, &mut out) {
        Err(refusal) if is_refusal(&refusal) => refusal,
        written => return written.map(|warnings| (format, warnings)),
    };
    let mut write_as = |other| write(document, other, &mut out).map(|warnings| (other, warnings));
    let preferred = Format::complete_for(document);
    let mut written = Err(refusal);
    for other in [preferred, if preferred == Format::Rle { Format::Macrocell } else { Format::Rle }] {
        written =
            written.or_else(|error| if is_refusal(&error) && other != format { write_as(other) } else { Err(error) });
    }
    // It is better to pass the limit on memory than to lose the work.
    let (other, mut warnings) = written.or_else(|error| match is_refusal(&error) {
        true => memory::past_any_limit(|| write_as(Format::Macrocell)),
        false => Err(error),
    })?;
    if other != format {
        let why = if format.losses(document).is_ok() { "is too large for" } else { "would not reopen the same from" };
        warnings.push(Warning::new(
            WarningKind::Loss,
            format!("the pattern {why} the {format} format, so it is in {other}"),
        ));
    }
    Ok((other, warnings))
}

/// Writes a file that opens as the same document on any machine, and returns its format.
///
/// That is RLE, or macrocell where RLE would be enormous. A rule that was read from a file is written after the cells.
pub fn write_self_contained(document: &Document, mut out: impl Write) -> Result<Format, Error> {
    let format = Format::complete_for(document);
    write(document, format, &mut out)?;
    if let Some(definition) = document.rule.definition().filter(|_| document.rule.enclosed_definition().is_none()) {
        write_definition(&document.rule, definition, &mut out)?;
    }
    Ok(format)
}

impl Format {
    /// The format to write when none is asked for: a matrix for a matrix that is still on a bounded grid, and otherwise
    /// that of [`complete_for`](Self::complete_for).
    pub fn fitting(document: &Document) -> Self {
        let is_matrix = document.format == Some(Self::Matrix) && document.topology.bounds().is_some();
        if is_matrix { Self::Matrix } else { Self::complete_for(document) }
    }

    /// A format that holds all of a document: RLE, or macrocell where RLE would be enormous or too wide for Golly.
    pub fn complete_for(document: &Document) -> Self {
        if suits_rle(&document.pattern) { Self::Rle } else { Self::Macrocell }
    }
}

/// Whether RLE holds a pattern in a form that Golly opens, without being far larger than its macrocell.
fn suits_rle(pattern: &Pattern) -> bool {
    const ALWAYS_FINE: u64 = 10_000_000;
    pattern.bounds().is_none_or(|bounds| fits_golly(&bounds)) && {
        let cells = u64::try_from(pattern.population()).ok();
        cells.is_some_and(|cells| cells <= ALWAYS_FINE.max(8 * pattern.bytes() as u64))
    }
}
