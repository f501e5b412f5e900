//! Reading and writing pattern files.

mod boards;
mod broken;
mod built_in;
mod golly;
mod images;
mod limits;
mod names;
mod pasted;
mod readers;
mod recovery;
mod reopening;
mod round_trip;
mod states;
mod writers;

use std::io::Write;

use flate2::{Compression, write::GzEncoder};
use ticklife::Pattern;
use ticklife::format::{self, Document, Error, Format, ReadOptions};

const HEADER: &str = "x = 3, y = 3, rule = B3/S23";
const BODY: &str = "bo$2bo$3o!";
const GLIDER: &str = ".O. ..O OOO";

fn try_read(input: impl AsRef<[u8]>) -> Result<Document, Error> {
    format::read(input.as_ref(), &ReadOptions::default())
}

/// Reads with the options that `choose` sets.
fn try_read_with(input: &str, choose: impl FnOnce(&mut ReadOptions)) -> Result<Document, Error> {
    let mut options = ReadOptions::default();
    choose(&mut options);
    format::read(input.as_bytes(), &options)
}

#[track_caller]
fn read(input: impl AsRef<[u8]>) -> Document {
    match try_read(&input) {
        Ok(document) => document,
        Err(error) => panic!("{error}, in {:.200?}", String::from_utf8_lossy(input.as_ref())),
    }
}

/// The text of a document in a format, and the warnings.
fn written(document: &Document, format: Format) -> (String, Vec<String>) {
    let mut out = Vec::new();
    let warnings = format::write(document, format, &mut out).unwrap();
    (String::from_utf8(out).unwrap(), warnings.iter().map(ToString::to_string).collect())
}

fn document_of(pattern: Pattern) -> Document {
    let mut document = Document::default();
    document.pattern = pattern;
    document
}

/// The cells of a picture from (0, 0), whose rows are separated by blanks.
fn drawn(picture: &str) -> Pattern {
    let row =
        |(row, y): (&str, i64)| Vec::from_iter(row.chars().zip(0..).filter(|&(c, _)| c == 'O').map(|(_, x)| (x, y)));
    Pattern::from_cells(picture.split(' ').zip(0..).flat_map(row))
}

/// A pattern moved so that its bounds start at (0, 0).
fn shape(pattern: &Pattern) -> Pattern {
    pattern.bounds().map_or_else(Pattern::default, |bounds| pattern.translate(-bounds.left, -bounds.top))
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}

/// Fails with every input for which `fault` finds something.
#[track_caller]
fn check_all<T: std::fmt::Debug>(cases: impl IntoIterator<Item = T>, fault: impl Fn(&T) -> Option<String>) {
    let faults = Vec::from_iter(cases.into_iter().filter_map(|case| Some(format!("{case:?}: {}", fault(&case)?))));
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// Checks that each input is a glider under Life, with nothing to warn of but the text around it.
#[track_caller]
fn check_gliders<T: AsRef<[u8]> + std::fmt::Debug>(inputs: impl IntoIterator<Item = T>) {
    check_all(inputs, |input| match try_read(input) {
        Err(error) => Some(error.to_string()),
        Ok(read) if shape(&read.pattern) != drawn(GLIDER) => Some(format!("{:?}", read.pattern)),
        Ok(read) if read.rule.to_string() != "B3/S23" => Some(read.rule.to_string()),
        Ok(read) => {
            read.warnings.iter().map(ToString::to_string).find(|warning| !warning.contains("no part of a pattern"))
        }
    });
}

/// Checks that each input gives the picture, with a warning that has the words in it.
#[track_caller]
fn check_warnings(cases: &[(&str, &str, &str)]) {
    check_all(cases, |(input, picture, words)| match try_read(input) {
        Err(error) => Some(error.to_string()),
        Ok(read) if shape(&read.pattern) != shape(&drawn(picture)) => Some(format!("{:?}", read.pattern)),
        Ok(read) => (!read.warnings.iter().any(|warning| warning.to_string().contains(words)))
            .then(|| format!("{:?}", read.warnings)),
    });
}

/// Checks that each input is refused on that line, with a message that has the words in it.
#[track_caller]
fn check_refusals(cases: &[(&str, Option<usize>, &str)]) {
    check_all(cases, |&&(input, line, words)| match try_read(input) {
        Ok(document) => Some(format!("read as {:?}", document.pattern)),
        Err(error) => (error.line() != line || !error.to_string().contains(words)).then(|| error.to_string()),
    });
}
