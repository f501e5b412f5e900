//! Larger than Life and HROT: rules that count the live cells in a wide neighbourhood.
//!
//! They are written `R5,C0,M1,S34..58,B34..45,NM`, `5,34,45,34,58`, `R2,C2,S2-3,5,B3,NN` or `g3r5b34t45s34t58`.

use std::ops::RangeInclusive;

use super::shape::{Shape, hexadecimal};
use super::{Logic, Rule};
use crate::message::quoted;

const LONGEST_RANGE: i64 = 500;

type Counts = Vec<RangeInclusive<i64>>;

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Wide {
    pub states: usize,
    pub shape: Shape,
    /// What a cell of each state adds to a count, for each unit of its weight.
    pub worths: Vec<u8>,
    /// The counts at which a cell of state 0, and one of state 1, has state 1 next. They take in the cell itself at
    /// the shape's weight for it.
    pub lives: [Counts; 2],
    /// No two counts, and no count and a limit in `lives`, are further apart than this.
    pub spread: i64,
    /// The state of empty space at even and odd generations.
    pub backgrounds: [bool; 2],
    /// B0 with more than two states.
    pub fills_space: bool,
}

impl Wide {
    /// There is a worth for each state.
    pub(super) fn new(shape: Shape, worths: Vec<u8>, lives: [Counts; 2]) -> Self {
        let (states, (total, positive)) = (worths.len(), shape.total_and_positive_weight());
        let spread = (2 * positive - total) * i64::from(worths.iter().copied().max().unwrap_or(1)) + 1;
        let [empty_lives, full_lives] =
            [0, 1].map(|state| lives[state].iter().any(|counts| counts.contains(&(total * i64::from(worths[state])))));
        let backgrounds = [states == 2 && empty_lives && full_lives, states == 2 && empty_lives];
        Self { states, shape, worths, lives, spread, backgrounds, fills_space: states > 2 && empty_lives }
    }

    pub fn reach(&self) -> usize {
        self.shape.reach()
    }
}

/// The worths of so many states, where no weights are given for them.
pub(super) fn only_state_1(states: usize) -> Vec<u8> {
    (0..states).map(|state| u8::from(state == 1)).collect()
}

/// The digits after Catagolue's `g`, which give the number of states, and the rest of the rule.
fn split_states(text: &str) -> (&str, &str) {
    let split = text.strip_prefix('g').and_then(|rest| rest.split_at_checked(rest.find('r')?));
    split.filter(|(_, rest)| !rest.contains(',')).unwrap_or(("0", text))
}

/// Whether lower-case text is an attempt at one of these notations.
pub(super) fn is_meant(text: &str) -> bool {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let range = split_states(text).1.strip_prefix('r').and_then(|rest| rest.split_once([',', 'b']));
    range.is_some_and(|(range, _)| is_number(range)) || (text.split(',').count() == 5 && text.split(',').all(is_number))
}

/// Parses lower-case text with no blanks in it.
pub(super) fn parse(text: &str) -> Result<Rule, String> {
    let (states, text) = split_states(text);
    let spelled = match Vec::from_iter(text.split([',', 'b', 't', 's']))[..] {
        [range, b0, b1, s0, s1] if !text.starts_with('r') => format!("r{range},c0,m1,s{s0}..{s1},b{b0}..{b1},nm"),
        // Catagolue's form counts the cell itself, as that one does.
        [range, b0, b1, s0, s1] if !text.contains(',') => format!("{range},c{states},m1,s{s0}..{s1},b{b0}..{b1},nm"),
        _ => text.into(),
    };
    let (fields, neighbourhood) = spelled.split_once(",n").unwrap_or((&spelled, "m"));
    let shape_name = neighbourhood.to_ascii_uppercase();
    let (neighbourhood, worths) = neighbourhood.split_once(',').unwrap_or((neighbourhood, ""));
    // The letter that asks for hexagons or triangles comes last, and belongs to the shape.
    let (worths, drawn_as) = worths.split_at(worths.trim_end_matches(['h', 'l']).len());
    let [range, states, middle, survival, birth] = split_fields(fields)?;
    let range = number(range, 'R', 1..=LONGEST_RANGE)? as usize;
    let states = (number(states, 'C', 0..=256)? as usize).max(2);
    let counts_itself = middle.map(|_| number(middle, 'M', 0..=1)).transpose()?;
    let shape = Shape::parse(&format!("{neighbourhood}{drawn_as}"), range)?;
    let state_worths = match hexadecimal(worths)? {
        given if given.is_empty() => only_state_1(states),
        given if shape.letter == 'w' && given.len() == states => given,
        _ => return Err(format!("only NW takes weights for the states, a digit for each of the {states}")),
    };

    let (total, positive) = shape.total_and_positive_weight();
    // What the shape counts of the cell itself, beyond what the notation does.
    let excess = if shape.is_weighted() { 0 } else { i64::from(shape.weight(0, 0)) } - counts_itself.unwrap_or(0);
    let heaviest = i64::from(state_worths.iter().copied().max().unwrap_or(1));
    if (2 * positive - total) * heaviest >= i32::MAX.into() {
        return Err("the weights add up to more than 2^31".into());
    }
    let most = positive * heaviest - excess.min(0);
    let (birth, survival) = (counts(birth, 'B', most)?, counts(survival, 'S', most)?);

    let name = match (counts_itself, &survival[..], &birth[..]) {
        (Some(middle), [survival], [birth]) => {
            let states = if states == 2 { 0 } else { states };
            let [survival, birth] = [survival, birth].map(|counts| format!("{}..{}", counts.start(), counts.end()));
            format!("R{range},C{states},M{middle},S{survival},B{birth},N{shape_name}")
        }
        (None, ..) => {
            let shape = if shape.letter == 'm' { String::new() } else { format!(",N{shape_name}") };
            format!("R{range},C{states},S{},B{}{shape}", list(&survival), list(&birth))
        }
        _ => return Err("with an M, each of S and B takes one range, as in S34..58".into()),
    };
    let survival = Vec::from_iter(survival.iter().map(|counts| counts.start() + excess..=counts.end() + excess));
    Ok(Rule::extended(Logic::Wide(Wide::new(shape, state_worths, [birth, survival]).into()), &name))
}

/// What follows each of R, C, M, S and B.
fn split_fields(text: &str) -> Result<[Option<&str>; 5], String> {
    let mut fields = [None; 5];
    let mut rest = text;
    while let Some(letter) = rest.chars().next() {
        let field = "rcmsb".find(letter).filter(|&field| fields[field].is_none());
        let field =
            field.ok_or_else(|| format!("{} is out of place; a rule looks like R2,C2,S2-3,B3,NN", quoted(rest)))?;
        let value;
        (value, rest) = rest[1..].split_at(rest[1..].find(char::is_alphabetic).unwrap_or(rest.len() - 1));
        fields[field] = Some(value.trim_end_matches(','));
    }
    Ok(fields)
}

fn number(text: Option<&str>, letter: char, allowed: RangeInclusive<i64>) -> Result<i64, String> {
    let number = text.and_then(|text| text.parse().ok()).filter(|number| allowed.contains(number));
    number.ok_or_else(|| format!("it needs {letter} and a number from {} to {}", allowed.start(), allowed.end()))
}

/// A list such as `2-3,5` or `34..58`, in rising order and with neighbouring ranges joined.
fn counts(text: Option<&str>, letter: char, most: i64) -> Result<Counts, String> {
    let mut ranges = Vec::new();
    for item in text.ok_or_else(|| format!("it has no {letter}"))?.split(',').filter(|item| !item.is_empty()) {
        let (first, last) = item.split_once("..").or_else(|| item.split_once('-')).unwrap_or((item, item));
        let (first, last) = (number(Some(first), letter, 0..=most)?, number(Some(last), letter, 0..=most)?);
        if first > last {
            return Err(format!("the range {} runs backward", quoted(item)));
        }
        ranges.push(first..=last);
    }
    ranges.sort_by_key(|range| *range.start());
    ranges.dedup_by(|later, kept| {
        let joins = *later.start() <= kept.end() + 1;
        if joins {
            *kept = *kept.start()..=*kept.end().max(later.end());
        }
        joins
    });
    Ok(ranges)
}

fn list(counts: &Counts) -> String {
    let item = |range: &RangeInclusive<i64>| match (range.start(), range.end()) {
        (first, last) if first == last => first.to_string(),
        (first, last) => format!("{first}-{last}"),
    };
    Vec::from_iter(counts.iter().map(item)).join(",")
}
