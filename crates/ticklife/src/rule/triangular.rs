//! Birth/survival rules on triangles, as in `B456/S34L`. A cell whose x + y is even points down, and the others up.

use super::shape::Shape;
use super::wide::Wide;
use super::{Logic, Rule, counts};
use crate::message::quoted;

/// Each suffix, with the three rows of neighbours of a cell that points down.
const NEIGHBOURHOODS: [(&str, &str); 7] = [
    ("l", "ooooo oo+oo .ooo."),
    ("le", "..o.. .o+o. ....."),
    ("lv", "oo.oo o.+.o .ooo."),
    ("li", "o.o.o .o+o. ..o.."),
    ("lo", ".o.o. o.+.o .o.o."),
    ("lb", ".ooo. oo+oo .o.o."),
    ("lr", "o...o ..+.. ..o.."),
];

/// The counts from 0 to 12.
const DIGITS: &str = "0123456789xyz";

pub(super) fn is_suffix(text: &str) -> bool {
    NEIGHBOURHOODS.iter().any(|&(suffix, _)| suffix == text)
}

/// Parses lower-case text with no blanks in it, or gives `None` if it has no such suffix.
pub(super) fn parse(text: &str) -> Option<Result<Rule, String>> {
    let (halves, suffix) = text.split_at(text.rfind('l')?);
    let &(_, picture) = NEIGHBOURHOODS.iter().find(|known| known.0 == suffix)?;
    Some(counts::split(halves).and_then(|(birth, survival)| {
        let most = picture.matches('o').count();
        let (birth, survival) = (counts_in(birth, most)?, counts_in(survival, most)?);
        let spelling = |counts: &[i64]| String::from_iter(counts.iter().map(|&count| &DIGITS[count as usize..][..1]));
        let name = format!("B{}/S{}{}", spelling(&birth), spelling(&survival), suffix.to_ascii_uppercase());
        let lives = [birth, survival].map(|counts| counts.iter().map(|&count| count..=count).collect());
        Ok(Rule::extended(Logic::Wide(Wide::new(Shape::triangular(picture), vec![0, 1], lives).into()), &name))
    }))
}

/// In rising order.
fn counts_in(half: &str, most: usize) -> Result<Vec<i64>, String> {
    let count = |digit: char| match DIGITS.find(digit) {
        Some(count) if count <= most => Ok(count as i64),
        Some(count) => Err(format!("a cell cannot have {count} live neighbours out of {most}")),
        None => Err(format!("{} is out of place; a triangular rule looks like B45x/S34L", quoted(&digit.to_string()))),
    };
    let mut counts = half.chars().map(count).collect::<Result<Vec<_>, _>>()?;
    counts.sort_unstable();
    counts.dedup();
    Ok(counts)
}
