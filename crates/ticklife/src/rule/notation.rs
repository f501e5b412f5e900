//! Telling which notation a rule is in, and the suffixes that give a two-state rule more states.

use super::wide::Wide;
use super::{Logic, Marked, Marking, Rule};
use super::{alternating, counts, cyclic, line, map, margolus, names, partitioned, triangular, wide, wolfram};

type Parser = fn(&str) -> Result<Rule, String>;

/// The notations that start with a word of their own.
const BY_PREFIX: [(&str, Parser); 4] = [
    ("2pca4,", partitioned::parse),
    ("cyclic,", cyclic::parse),
    ("mcellmargolus,", margolus::parse_mcells),
    ("onedimensional,", line::parse),
];

/// The rule that text spells out, or `None` if it is no attempt at a notation and so may be a name.
pub(crate) fn parse(text: &str) -> Option<Result<Rule, String>> {
    let Some((even, odd)) = text.split_once('|') else { return parse_one(text, map::Order::Classic) };
    let part = |text: &str| {
        spelled_or_named(text, map::Order::Classic)
            .unwrap_or_else(|| Err(format!("no rule is called {}", crate::message::quoted(text))))
    };
    Some(part(odd).and_then(|odd| {
        // A suffix at the end is for both parts.
        let suffix = odd.logic.marking().filter(|_| split_marking(even).is_none()).map_or("", Marking::suffix);
        alternating::of([part(&format!("{even}{suffix}"))?, odd])
    }))
}

/// The built-in rule that has this name.
pub(super) fn rule_named(name: &str) -> Option<Rule> {
    names::without_notation(name).or_else(|| parse(names::notation_of(name)?)?.ok())
}

fn spelled_or_named(text: &str, order: map::Order) -> Option<Result<Rule, String>> {
    match parse_one(text, order) {
        Some(Ok(rule)) => Some(Ok(rule)),
        fault => rule_named(text.trim()).map(Ok).or(fault),
    }
}

fn parse_one(text: &str, order: map::Order) -> Option<Result<Rule, String>> {
    if let Some((base, marking)) = split_marking(text) {
        let base = match &*base.trim().to_ascii_lowercase() {
            "lifeh" => "B3/S23H",
            "lifev" => "B3/S23V",
            _ => base,
        };
        return Some(spelled_or_named(base, map::Order::Extended)?.and_then(|base| marked(base, marking)));
    }
    let compact: String = text.split_whitespace().collect();
    let lower = compact.to_ascii_lowercase();
    if let Some(rule) = BY_PREFIX.iter().find_map(|(prefix, parse)| lower.strip_prefix(prefix).map(parse)) {
        Some(rule)
    } else if wide::is_meant(&lower) {
        Some(wide::parse(&lower))
    } else if let Some((base, states)) = split_generations(&compact, &lower) {
        Some(two_states(&base, map::Order::Extended)?.and_then(|base| generations(&base, states)))
    } else if let Some(number) = wolfram::number_in(&lower) {
        Some(wolfram::parse(number))
    } else {
        margolus::parse(&lower).or_else(|| two_states(&compact, order))
    }
}

/// The notations that a number of states may follow. The text has no blanks in it.
fn two_states(text: &str, order: map::Order) -> Option<Result<Rule, String>> {
    let lower = text.to_ascii_lowercase();
    if lower.starts_with("map") {
        Some(map::parse(&text["map".len()..], order))
    } else {
        counts::is_meant(&lower).then(|| triangular::parse(&lower).unwrap_or_else(|| counts::parse(&lower)))
    }
}

/// What comes before a suffix such as `History`, which must be its only one. MAP data may end in the same letters by chance.
fn split_marking(text: &str) -> Option<(&str, Marking)> {
    let (text, lower) = (text.trim(), text.trim().to_ascii_lowercase());
    let before =
        |lower: &str, marking: Marking| lower.strip_suffix(&marking.suffix().to_ascii_lowercase()).map(str::len);
    let split = |lower: &str| Marking::ALL.into_iter().find_map(|marking| Some((before(lower, marking)?, marking)));
    let (length, marking) = split(&lower).filter(|_| !lower.strip_prefix("map").is_some_and(map::is_whole))?;
    split(lower[..length].trim_end()).is_none().then(|| (&text[..length], marking))
}

fn marked(base: Rule, marking: Marking) -> Result<Rule, String> {
    let family = marking.suffix();
    let logic = match &base.logic {
        Logic::Binary(_) if base.name.starts_with('W') => return Err(format!("a Wolfram rule takes no {family}")),
        // Where the background is always alive, the cells that differ from it follow a rule without B0.
        Logic::Binary(table) if base.period().generations == 1 => Logic::Binary(table.by_parity()[0]),
        Logic::Wide(wide) if wide.states == 2 && wide.backgrounds == [false; 2] => base.logic.clone(),
        Logic::Alternating(parts) => {
            let marked_part = |(logic, name): (&Logic, &str)| {
                marked(Rule { logic: logic.clone(), name: name.into(), ..base.clone() }, marking)
            };
            let (even, odd) = base.name.split_once('|').unwrap_or_default();
            return alternating::of([marked_part((&parts[0], even))?, marked_part((&parts[1], odd))?]);
        }
        Logic::Binary(_) | Logic::Wide(_) if base.states() == 2 => {
            return Err(format!("a {family} rule cannot have this kind of B0"));
        }
        _ => return Err(format!("{family} follows only a rule of two states that counts or maps its neighbours")),
    };
    let name = if base == Rule::default() { "Life" } else { &base.name };
    let logic = Logic::Marked(Marked { base: logic, neighbours: base.neighbours, marking }.into());
    Ok(Rule { neighbours: base.neighbours, ..Rule::extended(logic, &format!("{name}{family}")) })
}

/// The two-state rule and the number of states in `345/2/4`, `B2/S345/C4`, `12/34/3H`, `g4b2s345` or `MAP.../4`.
fn split_generations<'a>(text: &str, lower: &'a str) -> Option<(String, &'a str)> {
    let digits = |text: &'a str| text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    if let Some((states, base)) = lower.strip_prefix(['g', 'c']).map(digits)
        && !states.is_empty()
        && base.trim_start_matches('/').starts_with(['b', 's'])
    {
        return Some((base.trim_start_matches('/').into(), states));
    }
    let (base, last) = lower.rsplit_once('/')?;
    let (states, neighbourhood) = digits(last.strip_prefix(['c', 'g']).unwrap_or(last));
    let is_whole = match lower.strip_prefix("map") {
        Some(data) => !map::is_whole(data) && map::is_whole(&base["map".len()..]),
        None => base.contains(['/', '_']) || (base.contains('b') && base.contains('s')),
    };
    (is_whole
        && !states.is_empty()
        && (matches!(neighbourhood, "" | "h" | "ht" | "v") || triangular::is_suffix(neighbourhood)))
    .then(|| (format!("{}{neighbourhood}", &text[..base.len()]), states))
}

fn generations(base: &Rule, states: &str) -> Result<Rule, String> {
    let states = states.parse().ok().filter(|states| (2..=256).contains(states));
    let states: usize = states.ok_or("a Generations rule has from 2 to 256 states")?;
    let logic = match &base.logic {
        _ if base.background(&1u8.into()) != 0 => return Err("a Generations rule cannot have B0".into()),
        Logic::Binary(table) if states > 2 => Logic::Generations(*table, states),
        Logic::Wide(wide) => {
            Logic::Wide(Wide::new(wide.shape.clone(), wide::only_state_1(states), wide.lives.clone()).into())
        }
        other => other.clone(),
    };
    let name = match base.name.strip_prefix('B').and_then(|counts| counts.split_once("/S")) {
        Some((birth, rest)) => {
            let (survival, neighbourhood) = rest.split_at(rest.find(['H', 'V', 'L']).unwrap_or(rest.len()));
            format!("{survival}/{birth}/{states}{neighbourhood}")
        }
        None => format!("{base}/{states}"),
    };
    Ok(Rule { neighbours: base.neighbours, ..Rule::extended(logic, &name) })
}
