//! Telling which notation a rule is in, and the suffixes that give a two-state rule more states.

use super::{Logic, Rule, Table, counts, map, names, wide, wolfram};

/// The rule that text spells out, or `None` if it is no attempt at a notation and so may be a name.
pub(crate) fn parse(text: &str) -> Option<Result<Rule, String>> {
    let compact: String = text.split_whitespace().collect();
    let lower = compact.to_ascii_lowercase();
    let is_map = lower.starts_with("map");
    let before = |suffix: &str| {
        let base = &compact[..lower.strip_suffix(suffix)?.len()];
        let is_map_data = is_map && map::is_whole(&compact["map".len()..]);
        (!is_map_data).then(|| extendable(names::notation_of(base).unwrap_or(base)))?
    };
    if let Some(base) = before("history") {
        return Some(base.and_then(history));
    }
    for (suffix, family) in [("super", "Super"), ("investigator", "Investigator")] {
        if before(suffix).is_some() || lower == "stateinvestigator" {
            return Some(Err(format!("{family} rules are not supported")));
        }
    }
    if wide::is_meant(&lower) {
        Some(wide::parse(&lower))
    } else if let Some((base, states)) = split_generations(&compact, &lower) {
        Some(extendable(&base)?.and_then(|base| generations(&base, states)))
    } else if is_map {
        Some(map::parse(&compact["map".len()..], map::Order::Classic))
    } else if let Some(number) = wolfram::number_in(&lower) {
        Some(wolfram::parse(number))
    } else {
        counts::is_meant(&lower).then(|| counts::parse(&lower))
    }
}

/// The built-in rule that has this name.
pub(super) fn rule_named(name: &str) -> Option<Rule> {
    names::built_in_file(name).or_else(|| parse(names::notation_of(name)?)?.ok())
}

/// A rule that may take a suffix.
fn extendable(text: &str) -> Option<Result<Rule, String>> {
    let lower = text.to_ascii_lowercase();
    if lower.starts_with("map") {
        Some(map::parse(&text["map".len()..], map::Order::Extended))
    } else {
        counts::is_meant(&lower).then(|| counts::parse(&lower))
    }
}

fn table_without_b0(base: &Rule, family: &str) -> Result<Table, String> {
    base.table().filter(|table| !table.lives(0)).copied().ok_or_else(|| format!("a {family} rule cannot have B0"))
}

fn history(base: Rule) -> Result<Rule, String> {
    let name = if base == Rule::default() { "Life" } else { &base.name };
    Ok(Rule::extended(Logic::History(table_without_b0(&base, "History")?), &format!("{name}History")))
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
    (is_whole && !states.is_empty() && matches!(neighbourhood, "" | "h" | "v"))
        .then(|| (format!("{}{neighbourhood}", &text[..base.len()]), states))
}

fn generations(base: &Rule, states: &str) -> Result<Rule, String> {
    let states = states.parse().ok().filter(|states| (2..=256).contains(states));
    let states: usize = states.ok_or("a Generations rule has from 2 to 256 states")?;
    let table = table_without_b0(base, "Generations")?;
    let name = match base.name.strip_prefix('B').and_then(|counts| counts.split_once("/S")) {
        Some((birth, rest)) => {
            let (survival, neighbourhood) = rest.split_at(rest.find(['H', 'V']).unwrap_or(rest.len()));
            format!("{survival}/{birth}/{states}{neighbourhood}")
        }
        None => format!("{base}/{states}"),
    };
    Ok(Rule::extended(if states == 2 { Logic::Binary(table) } else { Logic::Generations(table, states) }, &name))
}
