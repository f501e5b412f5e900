//! What every format's writer shares.

use std::io::{self, Write};

use super::Document;
use crate::Rule;
use crate::message::printable;

/// Golly breaks a line of macrocell at 10,000 bytes, and reads the second part as a line of its own.
const GOLLY_LINE: usize = 9_900;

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
