//! Any bytes are a pattern or a one-line error, and a pattern comes back the same from every format that is written.

#![no_main]

use ticklife::format::{self, Document, Format, ReadOptions};
use ticklife::{BigUint, Pattern};

const WRITTEN: [Format; 5] = [Format::Rle, Format::Macrocell, Format::Life106, Format::Cells, Format::Matrix];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Most inputs are read with no option, and their length picks one for the others.
    let mut options = ReadOptions::default();
    match bytes.len() % 16 {
        0 => options.pick = Some(2),
        1 => options.size = Some((3, 2)),
        2 => options.format = Some(WRITTEN[bytes.len() % 5]),
        3 => options.rule_name = Some("/2/40".into()),
        _ => {}
    }
    match format::read(bytes, &options) {
        Ok(document) => {
            document.warnings.iter().for_each(|warning| check_message(&warning.to_string()));
            check_round_trip(&document, bytes.len());
        }
        Err(error) => check_message(&error.to_string()),
    }
});

fn check_message(message: &str) {
    assert!(!message.contains(char::is_control), "{message:?}");
}

/// Tries one format, which `choice` picks, so that most of the time goes to the readers.
fn check_round_trip(document: &Document, choice: usize) {
    let format = WRITTEN[choice % 5];
    let area = document.pattern.bounds().map_or(BigUint::ZERO, |bounds| bounds.width() * bounds.height());
    let is_large = match format {
        Format::Matrix | Format::Cells | Format::Life106 if document.pattern.highest_state() > 1 => return,
        Format::Macrocell | Format::Life106 if document.rule.definition().is_some() => return,
        Format::Matrix if !document.topology.is_plane() => return,
        Format::Matrix | Format::Cells => area > 10_000u32.into(),
        _ => document.pattern.population() > 10_000u32.into(),
    };
    let mut text = Vec::new();
    if is_large || format::write(document, format, &mut text).is_err() {
        return;
    }
    let again = format::read(&text, &ReadOptions::default()).unwrap();
    if matches!(format, Format::Matrix | Format::Cells) {
        assert_eq!(shape(&again.pattern), shape(&document.pattern), "{format}");
    } else {
        assert_eq!(again.pattern, document.pattern, "{format}");
        assert_eq!((&again.rule, again.topology), (&document.rule, document.topology), "{format}");
    }
}

fn shape(pattern: &Pattern) -> Pattern {
    pattern.bounds().map_or_else(Pattern::default, |bounds| pattern.translate(-bounds.left, -bounds.top))
}
