//! Birth/survival notation: `B3/S23`, `23/3`, `B2/S34H`, `B2-a/S12` and `B2o/S2m34H`.

use std::fmt::Write;

use super::{Rule, Table, hensel};
use crate::message::quoted;

#[derive(Clone, Copy)]
struct Neighbourhood {
    suffix: &'static str,
    /// The neighbours that count, as bits of a [`Table`] index.
    cells: usize,
}

/// The one with no suffix is last, since it fits any text.
const NEIGHBOURHOODS: [Neighbourhood; 4] = [
    Neighbourhood { suffix: "h", cells: Table::HEXAGONAL },
    Neighbourhood { suffix: "ht", cells: Table::TRIPOD },
    Neighbourhood { suffix: "v", cells: Table::VON_NEUMANN },
    Neighbourhood { suffix: "", cells: Table::MOORE },
];

impl Neighbourhood {
    /// The letters for a count of neighbours, in alphabetical order, each with one neighbourhood of its shape.
    fn shapes(self, count: usize) -> Vec<(char, usize)> {
        match self.cells {
            Table::MOORE => hensel::shapes(count).collect(),
            Table::HEXAGONAL => hensel::hexagonal_shapes(count).into(),
            _ => Vec::new(),
        }
    }

    fn orientations(self, cells: usize) -> Vec<usize> {
        if self.cells == Table::MOORE {
            Table::orientations(cells).into()
        } else {
            hensel::hexagonal_orientations(cells).into()
        }
    }

    /// The bits of every shape that a count has. One with no letters has one shape.
    fn every_shape(self, count: usize) -> u16 {
        (1 << self.shapes(count).len().max(1)) - 1
    }
}

/// Whether lower-case text is an attempt at this notation rather than a name.
pub(super) fn is_meant(text: &str) -> bool {
    let after_letter = text.strip_prefix(['b', 's']).unwrap_or(text);
    matches!(text, "b" | "s" | "bs" | "sb")
        || text.contains('/')
        || after_letter.trim_start_matches(['b', 's']).starts_with(|first: char| first.is_ascii_digit())
}

/// Parses lower-case text with no blanks in it.
pub(super) fn parse(text: &str) -> Result<Rule, String> {
    let with_suffix = |neighbourhood: Neighbourhood| Some((text.strip_suffix(neighbourhood.suffix)?, neighbourhood));
    let (text, neighbourhood) = NEIGHBOURHOODS.into_iter().find_map(with_suffix).expect("any text ends in no suffix");
    let (birth, survival) = split(text)?;
    let (birth, survival) = (Half::parse(birth, neighbourhood)?, Half::parse(survival, neighbourhood)?);
    let lives = [birth.neighbourhoods(), survival.neighbourhoods()];
    let table = Table::from_fn(|cells| lives[usize::from(cells & Table::CENTRE != 0)][cells & neighbourhood.cells]);
    let name = format!("B{}/S{}{}", birth.spelling(), survival.spelling(), neighbourhood.suffix.to_ascii_uppercase());
    Ok(Rule { neighbours: neighbourhood.cells, ..Rule::new(table, &name) })
}

impl Rule {
    /// The rule with this table in Hensel's notation, if the table treats all turns and reflections alike.
    pub(crate) fn isotropic(table: &Table) -> Option<Self> {
        let moore = NEIGHBOURHOODS[3];
        let half = |centre: usize| {
            let letters = |count: usize| {
                let mut shapes = Vec::from_iter(moore.shapes(count).into_iter().map(|(_, cells)| cells));
                shapes.extend([(0, 0), (8, Table::MOORE)].into_iter().filter(|all| all.0 == count).map(|all| all.1));
                shapes.iter().rfold(0, |bits, cells| bits << 1 | u16::from(table.lives(cells | centre)))
            };
            Half(std::array::from_fn(letters), moore).spelling()
        };
        parse(&format!("b{}/s{}", half(0), half(Table::CENTRE))).ok().filter(|rule| rule.table() == Some(table))
    }
}

/// The birth half and the survival half, without their letters.
pub(super) fn split(text: &str) -> Result<(&str, &str), String> {
    let (first, second) = match text.split_once(['/', '_', '\\']) {
        Some(halves) => halves,
        None if text.starts_with(['b', 's']) => {
            text.split_at(text[1..].find(['b', 's']).map_or(text.len(), |at| at + 1))
        }
        None => return Err("it needs a B, an S or a slash, as in B3/S23".into()),
    };
    let (birth, survival) =
        if first.starts_with('b') || second.starts_with('s') { (first, second) } else { (second, first) };
    Ok((birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival)))
}

/// For each count of neighbours, a bit for each of its Hensel letters that is included.
struct Half([u16; 9], Neighbourhood);

impl Half {
    fn parse(text: &str, neighbourhood: Neighbourhood) -> Result<Self, String> {
        let most = neighbourhood.cells.count_ones() as usize;
        // For each count that occurs: whether its letters are those left out, and the letters.
        let mut found: [Option<(bool, u16)>; 9] = [None; 9];
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let count = first.to_digit(10).ok_or_else(|| misplaced(first))? as usize;
            if count > most {
                return Err(format!("a cell cannot have {count} live neighbours out of {most}"));
            }
            let (term, after) = rest[1..].split_at(rest[1..].find(char::is_numeric).unwrap_or(rest.len() - 1));
            if term == "-" && after.chars().next().and_then(|next| next.to_digit(10)) > Some(count as u32 + 1) {
                return Err(format!("\"{}\" looks like a range; list every count, as in S234", &rest[..3]));
            }
            let term = term.trim_end_matches(',');
            let letters = letter_bits(term.strip_prefix('-').unwrap_or(term), count, neighbourhood)?;
            let left_out = term.starts_with('-') || letters == 0;
            found[count] = match found[count] {
                None => Some((left_out, letters)),
                Some((earlier, others)) if earlier == left_out && (others == 0) == (letters == 0) => {
                    Some((left_out, others | letters))
                }
                Some(_) => return Err(format!("the count {count} is given twice, in ways that disagree")),
            };
            rest = after;
        }
        let included = |count: usize| match found[count] {
            Some((true, letters)) => neighbourhood.every_shape(count) & !letters,
            Some((false, letters)) => letters,
            None => 0,
        };
        Ok(Self(std::array::from_fn(included), neighbourhood))
    }

    /// Whether each arrangement of neighbours is included.
    fn neighbourhoods(&self) -> [bool; 512] {
        let whole: [bool; 10] = std::array::from_fn(|count| count < 9 && self.0[count] == self.1.every_shape(count));
        let mut included = std::array::from_fn(|cells| whole[cells.count_ones() as usize]);
        for count in (0..9).filter(|&count| !whole[count]) {
            for (_, (_, cells)) in
                self.1.shapes(count).into_iter().enumerate().filter(|(bit, _)| self.0[count] >> bit & 1 == 1)
            {
                self.1.orientations(cells).into_iter().for_each(|cells| included[cells] = true);
            }
        }
        included
    }

    fn spelling(&self) -> String {
        // Where both forms are as long, a hexagonal rule takes the one with the minus.
        let (mut text, minus) = (String::new(), usize::from(self.1.cells == Table::MOORE));
        for (count, &bits) in self.0.iter().enumerate().filter(|&(_, &bits)| bits != 0) {
            let letters = |wanted: u16| -> String {
                let chosen = self.1.shapes(count).into_iter().enumerate().filter(|(bit, _)| bits >> bit & 1 == wanted);
                chosen.map(|(_, (letter, _))| letter).collect()
            };
            let _ = match (letters(1), letters(0)) {
                (_, absent) if absent.is_empty() => write!(text, "{count}"),
                (present, absent) if present.len() <= absent.len() + minus => write!(text, "{count}{present}"),
                (_, absent) => write!(text, "{count}-{absent}"),
            };
        }
        text
    }
}

fn letter_bits(letters: &str, count: usize, neighbourhood: Neighbourhood) -> Result<u16, String> {
    letters.chars().try_fold(0, |bits, letter| {
        let is_letter_of =
            |neighbourhood: &Neighbourhood| neighbourhood.shapes(4).iter().any(|shape| shape.0 == letter);
        match NEIGHBOURHOODS.into_iter().find(is_letter_of).map(|owner| owner.cells) {
            None => return Err(misplaced(letter)),
            Some(owner) if owner == neighbourhood.cells => {}
            Some(Table::HEXAGONAL) => return Err("only a rule that ends in H takes the letters o, m and p".into()),
            _ if neighbourhood.cells == Table::HEXAGONAL => {
                return Err("a rule that ends in H takes only the letters o, m and p".into());
            }
            _ => {
                return Err(format!(
                    "a rule that ends in {} takes no Hensel letters",
                    neighbourhood.suffix.to_ascii_uppercase()
                ));
            }
        }
        let known = String::from_iter(neighbourhood.shapes(count).into_iter().map(|(known, _)| known));
        match known.find(letter) {
            Some(bit) => Ok(bits | 1 << bit),
            None if known.is_empty() => Err(format!("the count {count} takes no letters")),
            None => Err(format!("the count {count} has no shape \"{letter}\"; its letters are {known}")),
        }
    })
}

fn misplaced(character: char) -> String {
    match character {
        'b' | 's' => "it takes one B and one S, each before its counts, as in B3/S23".into(),
        'h' | 'v' => "H or V belongs at the very end, as in B2/S34H".into(),
        _ => format!("{} is out of place; a rule looks like B3/S23", quoted(&character.to_string())),
    }
}
