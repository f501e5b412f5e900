//! What the sections `@TABLE` and `@TREE` share: their lines, and the settings at their top.

/// A line's index in the text, and its words with no comment.
pub type Line<'a> = (usize, &'a str);
/// A line's index, and what is wrong with it.
pub type Fault = (usize, String);

/// Takes the settings such as `n_states:4` from the top of a section, in any order, each with its line.
pub fn settings<'a, const N: usize>(
    start: usize,
    lines: &mut &[Line<'a>],
    keys: [&str; N],
) -> Result<[Line<'a>; N], Fault> {
    let mut values = [None; N];
    while let Some((line, text)) = lines.first()
        && let Some((key, value)) = text.split_once([':', '='])
        && let Some(index) =
            keys.iter().position(|known| *known == key.trim().to_ascii_lowercase().replace("bour", "bor"))
    {
        values[index] = Some((*line, value.trim()));
        *lines = &lines[1..];
    }
    match values.iter().position(Option::is_none) {
        Some(missing) => {
            Err((lines.first().map_or(start, |line| line.0), format!("{} must come first", keys[missing])))
        }
        None => Ok(values.map(Option::unwrap_or_default)),
    }
}

pub fn number_of_states((line, text): Line) -> Result<usize, Fault> {
    let states = text.parse().ok().filter(|states| (2..=256).contains(states));
    states.ok_or_else(|| (line, "the number of states must be from 2 to 256".into()))
}
