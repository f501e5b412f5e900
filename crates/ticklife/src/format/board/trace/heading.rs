//! What a heading says about the board below it.

const WORDS: [&str; 13] =
    ["generation", "gen", "tick", "step", "turn", "round", "iteration", "iter", "frame", "cycle", "epoch", "day", "t"];

/// The number in a line such as `Generation 3`, `--- t=3 ---`, `#3` or `After 3 ticks`.
pub fn tick(line: &str) -> Option<u64> {
    let line = line.trim().to_ascii_lowercase();
    if let Some(number) = line.strip_prefix('#').and_then(|number| number.trim().parse().ok()) {
        return Some(number);
    }
    let is_in_word = |c: char| c.is_alphanumeric() || ".,".contains(c);
    let words = line.split(|c| !is_in_word(c)).map(|word| word.trim_matches(['.', ',']));
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()).take(32));
    let number = |word: &str| word.replace(',', "").parse().ok();
    (0..words.len()).find_map(|at| match words[at..] {
        ["after", count, word, ..] if WORDS.contains(&word.strip_suffix('s').unwrap_or(word)) => number(count),
        // These measure a program's speed.
        [_, _, "ms" | "s" | "us" | "ns" | "seconds", ..] => None,
        [word, count, ..] if WORDS.contains(&word) => number(count),
        _ => None,
    })
}

/// Whether a line, such as `Before:` or `Final board`, may introduce a board that has been printed already.
pub fn looks_back(line: &str) -> bool {
    const WORDS: [&str; 8] = ["before", "old", "previous", "current", "final", "last", "end", "result"];
    line.split(|c: char| !c.is_alphabetic()).take(32).any(|word| WORDS.iter().any(|own| own.eq_ignore_ascii_case(word)))
}
