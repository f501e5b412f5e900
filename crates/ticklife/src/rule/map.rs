//! `MAP` notation: a rule's whole table in base64.

use base64::Engine;
use base64::engine::{GeneralPurpose, general_purpose::NO_PAD};

use super::{Rule, Table};

const BASE64: GeneralPurpose =
    GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));

/// The length of the data for each neighbourhood, and the cells that index it, high bit first, as bits of a [`Table`]
/// index. The hexagonal order is the one that Golly's two-state engines use.
const LAYOUTS: [(usize, &[usize]); 3] =
    [(86, &[8, 7, 6, 5, 4, 3, 2, 1, 0]), (22, &[1, 0, 5, 4, 3, 8, 7]), (6, &[7, 5, 4, 3, 1])];

/// With a suffix, a hexagonal rule is indexed in reading order instead.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Order {
    Classic,
    Extended,
}

/// Whether this is as long as the data of a rule. It tells a slash in the data from one before a count of states.
pub(super) fn is_whole(data: &str) -> bool {
    LAYOUTS.iter().any(|&(length, _)| length == data.trim_end_matches('=').len())
}

/// Parses what follows `MAP`.
pub(super) fn parse(data: &str, order: Order) -> Result<Rule, String> {
    let data = data.strip_suffix("==").unwrap_or(data);
    let Some(&(length, places)) = LAYOUTS.iter().find(|&&(length, _)| length == data.len()) else {
        return Err(format!("MAP takes 86, 22 or 6 characters of base64, not {}", data.chars().count()));
    };
    let bytes = BASE64.decode(data).map_err(|_| "MAP takes only the characters A-Z, a-z, 0-9, + and /")?;
    let places = if length == 22 && order == Order::Extended { &[8, 7, 5, 4, 3, 1, 0] } else { places };
    let table = Table::from_fn(|cells| {
        let index = places.iter().fold(0, |index, bit| index << 1 | cells >> bit & 1);
        bytes[index / 8] << (index % 8) & 0x80 != 0
    });
    let neighbours = places.iter().map(|bit| 1 << bit).sum::<usize>() & Table::MOORE;
    // Encoding it again clears the last character's unused bits.
    Ok(Rule { neighbours, ..Rule::new(table, &format!("MAP{}", BASE64.encode(bytes))) })
}

impl Table {
    /// The MAP notation, for all eight neighbours.
    pub(super) fn map(&self) -> String {
        let byte = |index: usize| (0..8).fold(0, |byte, bit| byte << 1 | u8::from(self.lives(8 * index + bit)));
        format!("MAP{}", BASE64.encode(Vec::from_iter((0..64).map(byte))))
    }
}

impl Rule {
    /// The MAP notation of a rule that has a table, which its own name does not spell out.
    pub(crate) fn map_behind_name(&self) -> Option<String> {
        self.table().filter(|_| !self.is_classic()).map(Table::map)
    }

    /// The rule that has this name and [`Self::map_behind_name`].
    pub(crate) fn from_map(name: &str, map: &str) -> Option<Self> {
        Some(Self::extended(parse(map.strip_prefix("MAP")?, Order::Classic).ok()?.logic, name))
    }
}
