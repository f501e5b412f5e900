//! The analyses, against known answers and against each other.

mod collide;
mod dissect;
mod identify;
mod lexicon;
mod measures;
mod predecessor;
mod search;

use ticklife::analysis::{Identity, identify};
use ticklife::format::{self, ReadOptions};
use ticklife::{Control, Pattern, Rule, Universe};

/// A built-in name, an apgcode, a soup or the body of an RLE.
fn cells(input: &str) -> Pattern {
    let options = ReadOptions::default();
    let document =
        if input.ends_with('!') { format::read(input.as_bytes(), &options) } else { format::open(input, &options) };
    let pattern = document.unwrap().pattern;
    match pattern.bounds() {
        Some(bounds) => pattern.translate(-bounds.left, -bounds.top),
        None => pattern,
    }
}

/// The rule may name a grid.
fn universe(pattern: Pattern, rule: &str) -> Universe {
    let (rule, grid) = Rule::parse_with_grid(rule).unwrap();
    Universe::new(pattern, rule, grid.unwrap_or_default()).unwrap()
}

fn under(rule: &str, pattern: Pattern) -> Identity {
    identify(&universe(pattern, rule), u64::MAX, Control::default()).unwrap()
}

fn census(identity: &Identity) -> Vec<(&str, u64)> {
    identity.census.as_ref().unwrap().iter().collect()
}

/// A pattern so many generations on.
fn after(generations: u64, rule: &str, pattern: Pattern) -> Pattern {
    let mut universe = universe(pattern, rule);
    universe.advance(generations).unwrap();
    universe.snapshot()
}
