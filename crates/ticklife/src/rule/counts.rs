//! Birth/survival notation: `B3/S23`, `23/3`, `B2/S34H` and `B2-a/S12`.

use std::fmt::Write;

use super::{Rule, Table, hensel};
use crate::message::quoted;

struct Neighbourhood {
    suffix: &'static str,
    /// The neighbours that count, as bits of a [`Table`] index.
    cells: usize,
}

const MOORE: Neighbourhood = Neighbourhood { suffix: "", cells: 0o757 };
const HEXAGONAL: Neighbourhood = Neighbourhood { suffix: "H", cells: 0o653 };
const VON_NEUMANN: Neighbourhood = Neighbourhood { suffix: "V", cells: 0o252 };

/// Whether lower-case text is an attempt at this notation rather than a name.
pub(super) fn is_meant(text: &str) -> bool {
    let after_letter = text.strip_prefix(['b', 's']).unwrap_or(text);
    matches!(text, "b" | "s" | "bs" | "sb")
        || text.contains('/')
        || after_letter.trim_start_matches(['b', 's']).starts_with(|first: char| first.is_ascii_digit())
}

/// Parses lower-case text with no blanks in it.
pub(super) fn parse(text: &str) -> Result<Rule, String> {
    if ["l", "le", "lv", "li", "lo"].iter().any(|suffix| text.ends_with(suffix)) {
        return Err("rules on a triangular grid are not supported".into());
    } else if text.ends_with('h') && text.contains(['o', 'm', 'p']) {
        return Err("isotropic hexagonal rules are supported only as a MAP rule or a .rule file".into());
    }
    let (text, neighbourhood) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(text), _) => (text, HEXAGONAL),
        (_, Some(text)) => (text, VON_NEUMANN),
        _ => (text, MOORE),
    };
    let (birth, survival) = split(text)?;
    let (birth, survival) = (Half::parse(birth, &neighbourhood)?, Half::parse(survival, &neighbourhood)?);
    let lives = [birth.neighbourhoods(), survival.neighbourhoods()];
    let table = Table::from_fn(|cells| lives[usize::from(cells & Table::CENTRE != 0)][cells & neighbourhood.cells]);
    Ok(Rule::new(table, &format!("B{}/S{}{}", birth.spelling(), survival.spelling(), neighbourhood.suffix)))
}

/// The birth half and the survival half, without their letters.
fn split(text: &str) -> Result<(&str, &str), String> {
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
struct Half([u16; 9]);

/// The bits of every shape that a count has. 0 and 8 have one shape, with no letter.
fn every_shape(count: usize) -> u16 {
    (1 << hensel::shapes(count).count().max(1)) - 1
}

impl Half {
    fn parse(text: &str, neighbourhood: &Neighbourhood) -> Result<Self, String> {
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
        Ok(Self(std::array::from_fn(|count| match found[count] {
            Some((true, letters)) => every_shape(count) & !letters,
            Some((false, letters)) => letters,
            None => 0,
        })))
    }

    /// Whether each arrangement of neighbours is included.
    fn neighbourhoods(&self) -> [bool; 512] {
        let whole: [bool; 10] = std::array::from_fn(|count| count < 9 && self.0[count] == every_shape(count));
        let mut included = std::array::from_fn(|cells| whole[cells.count_ones() as usize]);
        for count in (0..9).filter(|&count| !whole[count]) {
            for (_, (_, cells)) in hensel::shapes(count).enumerate().filter(|(bit, _)| self.0[count] >> bit & 1 == 1) {
                hensel::orientations(cells).into_iter().for_each(|cells| included[cells] = true);
            }
        }
        included
    }

    fn spelling(&self) -> String {
        let mut text = String::new();
        for (count, &bits) in self.0.iter().enumerate().filter(|&(_, &bits)| bits != 0) {
            let letters = |wanted: u16| -> String {
                let chosen = hensel::shapes(count).enumerate().filter(|(bit, _)| bits >> bit & 1 == wanted);
                chosen.map(|(_, (letter, _))| letter).collect()
            };
            let _ = match (letters(1), letters(0)) {
                (_, absent) if absent.is_empty() => write!(text, "{count}"),
                (present, absent) if present.len() <= absent.len() + 1 => write!(text, "{count}{present}"),
                (_, absent) => write!(text, "{count}-{absent}"),
            };
        }
        text
    }
}

fn letter_bits(letters: &str, count: usize, neighbourhood: &Neighbourhood) -> Result<u16, String> {
    letters.chars().try_fold(0, |bits, letter| {
        if !hensel::shapes(4).any(|(known, _)| known == letter) {
            return Err(misplaced(letter));
        }
        if neighbourhood.cells != MOORE.cells {
            return Err(format!("a rule that ends in {} takes no Hensel letters", neighbourhood.suffix));
        }
        let known = String::from_iter(hensel::shapes(count).map(|(known, _)| known));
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
