//! The strict reading of a text: the format that it announces, and that format's parser.
//!
//! A parser takes the lines of its grammar and fails at any other, so it never drops one.

use super::reader::Reader;
use super::{Error, Format, apgcode, life, macrocell, matrix, mcell, plaintext, rle, text};

/// The format that the first lines of a text announce, and the text from where its parser starts.
///
/// Both versions of the Life format have one parser, and are given as 1.06. A board announces nothing.
pub fn announced(start: &str) -> Option<(Format, &str)> {
    let (comments, body) = text::split_comments(start);
    let first = text::first_line(body).0.trim();
    if text::lines(comments).any(mcell::is_announced_by) {
        Some((Format::MCell, start))
    } else if macrocell::is_announced_by(first) {
        Some((Format::Macrocell, body))
    } else if rle::is_announced_by(body) {
        Some((Format::Rle, body))
    } else if life::is_version(first) || text::filled_lines(comments).any(|line| life::is_announced_by(line, first)) {
        Some((Format::Life106, start))
    } else {
        apgcode::is_meant(first).then_some((Format::Apgcode, body))
    }
}

/// Reads `body` as `format`. The `#` lines of `preamble` are the comments above it. Returns what follows the end of
/// the pattern, in a format that has an end.
pub fn read<'a>(reader: &mut Reader<'a>, format: Format, preamble: &'a str, body: &'a str) -> Result<&'a str, Error> {
    reader.document.format = Some(format);
    match format {
        Format::Rle => return rle::read(reader, preamble, body),
        Format::MCell => return mcell::read(reader, body),
        Format::Life105 | Format::Life106 => life::read(reader, body)?,
        Format::Macrocell => macrocell::read(reader, body)?,
        Format::Apgcode => apgcode::read(reader, body.trim())?,
        Format::Cells => plaintext::read(reader, body)?,
        Format::Matrix => matrix::read(reader, body)?,
        Format::Image => return Err(Error::new("this is text, and not an image")),
    }
    Ok(text::after(body, body))
}

/// Reads the whole text as one well-formed file, in the format that the caller wants if there is one.
pub fn read_whole<'a>(reader: &mut Reader<'a>) -> Result<&'a str, Error> {
    let all = reader.text;
    let (format, body) = match (announced(all), reader.wanted) {
        (Some((format, _)), Some(wanted)) if !wanted.is_read_like(format) => {
            return Err(Error::new(format!("the input is {format}, and not {wanted}")));
        }
        (Some(announced), _) => announced,
        (None, Some(Format::Rle)) => (Format::Rle, text::split_comments(all).1),
        (None, Some(wanted)) => (wanted, all),
        (None, None) => {
            let mut lines = text::filled_lines(all);
            let is_matrix = lines.next().is_some_and(|line| line.bytes().all(matrix::is_in_row));
            (if is_matrix { Format::Matrix } else { Format::Cells }, all)
        }
    };
    read(reader, format, text::before(all, body), body)
}
