//! MCell's one-dimensional automata, which draw their history down a board. Generation g writes row g from the row above
//! it and leaves the others as they are. After the bottom row it goes on at the top.

use super::fields::Fields;
use super::shape::hexadecimal;
use super::{Logic, Rule};

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub rows: u32,
    pub states: usize,
    /// What a cell of state 1 adds to a sum, for each from the leftmost that the rule reaches to the rightmost.
    weights: Vec<usize>,
    /// For states 0 and 1, and for each sum, whether the cell below has state 1.
    lives: [Vec<bool>; 2],
}

impl Line {
    pub fn reach(&self) -> usize {
        self.weights.len() / 2
    }

    /// The state of the cell below the middle of those that the rule reaches.
    pub fn next(&self, cells: &[u8]) -> u8 {
        let sum: usize = cells.iter().zip(&self.weights).map(|(&state, weight)| usize::from(state == 1) * weight).sum();
        match usize::from(cells[self.reach()]) {
            state @ (0 | 1) if self.lives[state][sum] => 1,
            0 => 0,
            state => ((state + 1) % self.states) as u8,
        }
    }
}

/// Parses what follows `OneDimensional,`: H and the board's height, and then `r2,wbc82271c` or `r2,c5,m1,s2,s3,b1,b2`.
pub(super) fn parse(text: &str) -> Result<Rule, String> {
    let fields = Fields::parse(text, &["h", "r", "w", "c", "m", "s", "b"])?;
    let (rows, digits) = (fields.number("h", 1..=i32::MAX.into())? as u32, fields.text("w"));
    let range = fields.number("r", 1..=if digits.is_some() { 4 } else { 10 })? as usize;
    let (line, spelling) = match digits {
        Some(digits) => {
            let (values, weights) = (hexadecimal(digits)?, (0..=2 * range).rev().map(|place| 1 << place).collect());
            let bit = |sum: usize| values.iter().rev().nth(sum / 4).is_some_and(|digit| digit >> (sum % 4) & 1 == 1);
            let lives = Vec::from_iter((0..2 << (2 * range)).map(bit));
            (
                Line { rows, states: 2, weights, lives: [lives.clone(), lives] },
                format!("W{}", digits.to_ascii_uppercase()),
            )
        }
        None => {
            let (states, middle) = (fields.states("c")?, fields.number("m", 0..=1)? as usize);
            let weights = (0..=2 * range).map(|place| if place == range { middle } else { 1 }).collect();
            let counts = [fields.numbers("b")?, fields.numbers("s")?];
            let lives =
                counts.map(|counts| Vec::from_iter((0..=2 * range as i64 + 1).map(|sum| counts.contains(&sum))));
            let listed = |letter: char, lives: &[bool]| {
                String::from_iter((0..lives.len()).filter(|&sum| lives[sum]).map(|sum| format!(",{letter}{sum}")))
            };
            let spelling = format!("C{states},M{middle}{}{}", listed('S', &lives[1]), listed('B', &lives[0]));
            (Line { rows, states, weights, lives }, spelling)
        }
    };
    Ok(Rule::extended(Logic::Line(line.into()), &format!("OneDimensional,H{rows},R{range},{spelling}")))
}
