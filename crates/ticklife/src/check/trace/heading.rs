//! What a heading says about the board below it.

const WORDS: [&str; 13] =
    ["generation", "gen", "tick", "step", "turn", "round", "iteration", "iter", "frame", "cycle", "epoch", "day", "t"];

/// A number that a heading may mean as the tick.
#[derive(Debug, Clone)]
pub struct Counter {
    /// The words that lead up to it, by which the same counter is known above another board.
    pub label: String,
    /// The one of [`WORDS`] that it goes with.
    pub unit: &'static str,
    pub value: i128,
}

/// The numbers in a line such as `Generation 3`, `Generation count: 3`, `--- t=3 ---`, `#3` or `After 3 ticks`.
pub fn counters(line: &str) -> Vec<Counter> {
    // A minus sign is kept apart from the hyphens that join words and draw rules.
    let line = line.trim().to_ascii_lowercase().replace(" -", " \u{2212}");
    if let Some(value) = line.strip_prefix('#').and_then(|number| number.trim().parse().ok()) {
        return vec![Counter { label: "#".into(), unit: "#", value }];
    }
    // The words and the number of a counter are in one clause, unlike those of "Press 1 to tick, 0 to quit".
    line.split(['?', ';', '|']).flat_map(|part| part.split(", ")).take(8).flat_map(counters_in_clause).collect()
}

fn counters_in_clause(clause: &str) -> Vec<Counter> {
    /// After one of these, as in "Deaths this tick: 3", the number is not that of the board below.
    const OTHER_USES: [&str; 9] = ["this", "next", "previous", "per", "each", "every", "to", "max", "maximum"];
    let is_in_word = |c: char| c.is_alphanumeric() || ".,\u{2212}".contains(c);
    let words = clause.split(|c| !is_in_word(c)).map(|word| word.trim_matches(['.', ',']).trim_end_matches('\u{2212}'));
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()).take(32));
    let number = |word: &str| -> Option<i128> { word.replace(',', "").replace('\u{2212}', "-").parse().ok() };
    let counter = |at: usize| {
        let before = at.checked_sub(1).map_or("", |before| words[before]);
        let ordinal = ["st", "nd", "rd", "th"]
            .iter()
            .find_map(|end| before.strip_suffix(end))
            .filter(|digits| number(digits).is_some());
        let (unit, count) = match words[at..] {
            _ if OTHER_USES.contains(&before) => return None,
            [word, ..] if ordinal.is_some() => (word, ordinal?),
            ["after", count, word, ..] => (word.strip_suffix('s').unwrap_or(word), count),
            // These measure a program's speed.
            [_, _, "ms" | "s" | "us" | "ns" | "seconds", ..] => return None,
            [word, "count" | "counter" | "number" | "no" | "is", count, ..] | [word, count, ..] => (word, count),
            _ => return None,
        };
        let unit = unit.strip_suffix("count").unwrap_or(unit);
        let (unit, value) = (WORDS.into_iter().find(|&word| word == unit)?, number(count)?);
        let label =
            Vec::from_iter(words[..=at].iter().copied().filter(|word| !word.contains(char::is_numeric))).join(" ");
        Some(Counter { label, unit, value })
    };
    (0..words.len()).filter_map(counter).collect()
}

/// Whether a line, such as `Before:` or `Final board`, may introduce a board that has been printed already.
pub fn looks_back(line: &str) -> bool {
    const WORDS: [&str; 8] = ["before", "old", "previous", "current", "final", "last", "end", "result"];
    line.split(|c: char| !c.is_alphabetic()).take(32).any(|word| WORDS.iter().any(|own| own.eq_ignore_ascii_case(word)))
}
