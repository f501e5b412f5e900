//! Margolus rules, which cut the plane into 2x2 blocks and replace each block by a table. The cuts move by one cell across
//! and down at every generation.
//!
//! A block's value is the sum of 1 for its top left cell, 2 for top right, 4 for bottom left and 8 for bottom right.

use super::{Logic, Rule};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Margolus {
    /// What each block becomes, from an even and from an odd generation, as the cells are stored.
    pub blocks: [[u8; 16]; 2],
    /// Whether empty space is alive at odd generations, so that the stored cells are then the dead ones.
    pub flashes: bool,
    /// A block that holds a state above 1 does not change.
    pub states: usize,
    /// MCell cuts the blocks from the grid's top left corner, and not from cell (0, 0).
    pub is_mcells: bool,
}

/// Parses lower-case `m0,8,4,...` or `ms,d0;8;4;...`, or gives `None` if the text is no attempt at either.
pub(super) fn parse(text: &str) -> Option<Result<Rule, String>> {
    let list = text.strip_prefix("ms,d").or_else(|| text.strip_prefix('m'))?;
    (list.starts_with(|first: char| first.is_ascii_digit()) && list.contains([',', ';'])).then(|| {
        let table = sixteen(list)?;
        let flashes = (table[0], table[15]) == (15, 0);
        if table[0] != 0 && !flashes {
            return Err("the first number must be 0, or else 15 with the last one 0".into());
        }
        let blocks = if flashes {
            [table.map(|block| 15 - block), std::array::from_fn(|block| table[15 - block])]
        } else {
            [table; 2]
        };
        let logic = Logic::Margolus(Margolus { blocks, flashes, states: 2, is_mcells: false });
        Ok(Rule::extended(logic, &format!("M{}", spelling(&table))))
    })
}

/// Parses what follows `MCellMargolus,`, which is C and the number of states, and then the table.
pub(super) fn parse_mcells(text: &str) -> Result<Rule, String> {
    let (states, list) = text.strip_prefix('c').and_then(|rest| rest.split_once(',')).unwrap_or_default();
    let states = states.parse().ok().filter(|states| (2..=256).contains(states));
    let (states, table) = (states.ok_or("it needs C and a number from 2 to 256")?, sixteen(list)?);
    let logic = Logic::Margolus(Margolus { blocks: [table; 2], flashes: false, states, is_mcells: true });
    Ok(Rule::extended(logic, &format!("MCellMargolus,C{states},{}", spelling(&table))))
}

/// Sixteen numbers from 0 to 15, with commas or semicolons between them.
pub(super) fn sixteen(list: &str) -> Result<[u8; 16], String> {
    let number = |number: &str| number.parse().ok().filter(|&number: &u8| number < 16);
    let numbers: Option<Vec<u8>> = list.trim_end_matches([',', ';']).split([',', ';']).map(number).collect();
    numbers.and_then(|numbers| numbers.try_into().ok()).ok_or_else(|| "it needs 16 numbers from 0 to 15".into())
}

pub(super) fn spelling(table: &[u8; 16]) -> String {
    table.map(|number| number.to_string()).join(",")
}
