//! Choosing a format, and handing a document to its writer.

use std::io::{BufWriter, Write};

use super::writer::{fits_golly, write_definition};
use super::{Document, Error, Format, Warning, life, macrocell, matrix, plaintext, rle};
use crate::Pattern;

/// Writes a document, and returns a warning for whatever the format cannot hold.
///
/// A pattern that is past the format's limits is refused before anything is written. The output is buffered here.
pub fn write(document: &Document, format: Format, mut out: impl Write) -> Result<Vec<Warning>, Error> {
    let mut out = BufWriter::with_capacity(1 << 16, &mut out as &mut dyn Write);
    let warnings = match format {
        Format::Matrix => matrix::write(document, &mut out),
        Format::Rle => rle::write(document, &mut out),
        Format::Cells => plaintext::write(document, &mut out),
        Format::Life106 => life::write(document, &mut out),
        Format::Macrocell => macrocell::write(document, &mut out),
        _ => Err(Error::new(format!("{format} can only be read"))),
    }?;
    out.flush()?;
    Ok(warnings)
}

/// Writes a file that opens as the same document on any machine, and returns its format.
///
/// That is RLE, or macrocell where RLE would be enormous. A rule that was read from a file is written after the cells.
pub fn write_self_contained(document: &Document, mut out: impl Write) -> Result<Format, Error> {
    let format = if suits_rle(&document.pattern) { Format::Rle } else { Format::Macrocell };
    write(document, format, &mut out)?;
    let is_written = format == Format::Rle && document.rule.enclosed_definition().is_some();
    if let Some(definition) = document.rule.definition().filter(|_| !is_written) {
        write_definition(&document.rule, definition, &mut out)?;
    }
    Ok(format)
}

impl Format {
    /// The format to write when none is asked for: a matrix for a matrix that is still on a bounded grid and has two
    /// states, and otherwise RLE, or macrocell where RLE would be enormous or too wide for Golly.
    pub fn fitting(document: &Document) -> Self {
        if document.format == Some(Self::Matrix) && document.topology.bounds().is_some() && document.rule.states() == 2
        {
            Self::Matrix
        } else if suits_rle(&document.pattern) {
            Self::Rle
        } else {
            Self::Macrocell
        }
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
