//! Wolfram's elementary automata, as in `W110`, drawn down the plane one row to a generation.

use super::{Rule, Table};

/// The digits of lower-case `w110` or `rule110`.
pub(super) fn number_in(text: &str) -> Option<&str> {
    let digits = text.strip_prefix('w').or_else(|| text.strip_prefix("rule"))?;
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some(digits)
}

pub(super) fn parse(digits: &str) -> Result<Rule, String> {
    let number = digits.parse::<u8>().ok().filter(|number| number % 2 == 0);
    let number = number.ok_or("Wolfram's number must be even and from 0 to 254")?;
    let table = Table::from_fn(|cells| cells & Table::CENTRE != 0 || number >> (cells >> 6) & 1 == 1);
    Ok(Rule::new(table, &format!("W{number}")))
}
