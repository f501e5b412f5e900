//! Reading an apgcode.

use std::collections::BTreeMap;

use super::period;
use super::planes::state_of;
use crate::bitmap::set_bits;
use crate::format::reader::Reader;
use crate::format::{Document, Error, Format, Warning, WarningKind, text};
use crate::message::{abridged, quoted};
use crate::pattern::Builder;
use crate::{Pattern, Rule};

/// The code in a word, and the rule after it if the word is the address of a Catagolue page.
fn parts(word: &str) -> (&str, Option<&str>) {
    let Some((_, path)) = word.contains('/').then(|| word.split_once("/object/")).flatten() else {
        return (word, None);
    };
    let mut steps = path.split(['/', '?', '#']);
    (steps.next().unwrap_or(path), steps.next().filter(|rule| !rule.is_empty()))
}

/// Whether a text is one word that starts as an apgcode does. A comment or a sentence that has one in it is not.
pub fn is_meant(word: &str) -> bool {
    let code = parts(word).0;
    let is_numbered = |kind: &str| {
        let (number, rest) =
            text::split_while(text::strip_prefix(code, kind).unwrap_or_default(), |c| c.is_ascii_digit());
        !number.is_empty() && rest.starts_with('_')
    };
    (["xs", "xp", "xq", "yl"].into_iter().any(is_numbered) || code.starts_with("ov_") || code.starts_with("zz_"))
        && !code.contains('.')
        && !word.contains(char::is_whitespace)
        && !word.starts_with('!')
}

/// Reads a word of the text that [`is_meant`] accepts.
pub fn read(reader: &mut Reader, word: &str) -> Result<(), Error> {
    let (code, rule) = parts(word);
    if let Some(rule) = rule {
        reader.set_rule(rule)?;
    }
    let lower = code.to_ascii_lowercase();
    let bad = |cause: &str| Error::new(format!("the apgcode {} {cause}", quoted(code)));
    let (kind, columns) =
        lower.split_once('_').filter(|_| lower.starts_with('x')).ok_or_else(|| bad("holds no cells"))?;
    let pattern = decode_planes(columns, &reader.document.rule).map_err(bad)?;
    if let Some(promised) = kind.strip_prefix("xs")
        && text::big_number(promised) != Some(pattern.population())
    {
        return Err(bad(&format!("has {} live cells, which is not the number in its prefix", pattern.population())));
    }
    // A caller who gives a rule may well mean to try the object under another.
    if !reader.rule_is_given {
        check_period(reader, &pattern, kind);
    }
    let document = &mut reader.document;
    (document.pattern, document.format, document.name) = (pattern, Some(Format::Apgcode), Some(lower));
    Ok(())
}

/// Warns if the cells do not do what a prefix such as `xq4` says.
fn check_period(reader: &mut Reader, pattern: &Pattern, prefix: &str) {
    let (kind, number) = prefix.split_at(2);
    let (period, what) = match kind {
        "xs" => (1, "a still life".into()),
        "xp" => (number.parse().unwrap_or(0), format!("an oscillator of period {}", abridged(number))),
        _ => (number.parse().unwrap_or(0), format!("a spaceship of period {}", abridged(number))),
    };
    let Document { rule, warnings, .. } = &mut reader.document;
    if period::holds(pattern, rule, period, kind == "xq") == Some(false) {
        warnings.push(Warning::new(
            WarningKind::Suspicion,
            format!("under {rule} this is not {what}; the apgcode may be mistyped, or for another rule"),
        ));
    }
}

fn decode_planes(planes: &str, rule: &Rule) -> Result<Pattern, &'static str> {
    /// The numbers of a Generations rule with 256 states take this many bits.
    const MOST_PLANES: usize = 10;
    const UNFIT: &str = "has states that the rule lacks; give the rule that it is for";
    if !planes.contains('_') {
        return Ok(decode(planes)?.finish());
    }
    let mut numbers = BTreeMap::<(i64, i64), usize>::new();
    for (bit, plane) in planes.split('_').enumerate() {
        let cells = decode(plane)?.finish().cells().ok().filter(|_| bit < MOST_PLANES).ok_or(UNFIT)?;
        cells.for_each(|(x, y, _)| *numbers.entry((x, y)).or_default() |= 1 << bit);
    }
    let states = numbers.into_iter().map(|((x, y), number)| Some((x, y, state_of(number, rule)?)));
    Ok(Pattern::from_states(states.collect::<Option<Vec<_>>>().ok_or(UNFIT)?))
}

/// Decodes strips of five rows, a character for each column.
fn decode(columns: &str) -> Result<Builder, &'static str> {
    if columns.is_empty() {
        return Err("is cut short");
    }
    let mut cells = Builder::default();
    let (mut x, mut top) = (0, 0);
    let mut characters = columns.chars();
    while let Some(character) = characters.next() {
        match character {
            'w' => x += 2,
            'x' => x += 3,
            'y' => {
                x += 4 + i64::from(characters.next().and_then(|c| c.to_digit(36)).ok_or("has a \"y\" with no count")?)
            }
            'z' => (x, top) = (0, top + 5),
            _ => {
                let column = character.to_digit(32).ok_or("may have only letters and digits after its prefix")?;
                set_bits(column.into()).for_each(|row| cells.add_run(x, top + row as i64, 1));
                x += 1;
            }
        }
    }
    Ok(cells)
}
