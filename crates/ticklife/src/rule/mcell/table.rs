//! The games that Golly can only run from a file, written out as a `@TABLE`.

use crate::rule::{Rule, Table};

/// A table, under a name that differs wherever the table does, so that one is never taken for another.
fn enclosed(states: usize, neighbourhood: &str, symmetry: &str, lines: &[String]) -> Result<Rule, String> {
    let text = format!("n_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:{symmetry}\n{}", lines.join("\n"));
    let hash = text.bytes().fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    Rule::from_definition(&format!("@RULE MCellTable{hash:08x}\n@TABLE\n{text}")).map_err(|error| error.to_string())
}

/// A variable for each of eight neighbours, from `a0` to `a7` if the letter is `a`.
fn variables(letter: char, states: impl Iterator<Item = usize>) -> impl Iterator<Item = String> {
    let first = format!("var {letter}0={{{}}}", Vec::from_iter(states.map(|state| state.to_string())).join(","));
    [first].into_iter().chain((1..8).map(move |place| format!("var {letter}{place}={letter}0")))
}

/// The "Rules table" game. Its first three numbers give the neighbourhood, whether a cell counts itself, and whether
/// every odd state fires or only state 1. Ten follow for each state: what it becomes with 0 to 9 firing cells. Any that
/// are missing are 0, and so is the very first.
pub(super) fn of_counts(text: &str, highest_state: u8) -> Result<Rule, String> {
    let numbers = text.trim_end_matches(',').split(',').map(str::parse);
    let numbers = numbers.collect::<Result<Vec<u8>, _>>().map_err(|_| "a table has only numbers from 0 to 255")?;
    let [shape @ (1 | 2), counts_itself @ (0 | 1), odd_fire @ (0 | 1), ref table @ ..] = numbers[..] else {
        return Err("a table starts with 1 or 2 for its neighbourhood, and then 0 or 1 twice".into());
    };
    let highest = table.iter().fold(highest_state.max(1), |highest, &state| highest.max(state));
    let states = table.len().div_ceil(10).max(usize::from(highest) + 1);
    if states > 256 {
        return Err("a table can have at most 256 states".into());
    }
    let (neighbourhood, neighbours) = if shape == 1 { ("Moore", 8) } else { ("vonNeumann", 4) };
    let fires = |state: &usize| *state == 1 || (odd_fire == 1 && state % 2 == 1);
    let mut lines = Vec::from_iter(variables('f', (0..states).filter(fires)));
    lines.extend(variables('q', (0..states).filter(|state| !fires(state))));
    for (state, firing) in (0..states).flat_map(|state| (0..=neighbours).map(move |firing| (state, firing))) {
        let place = 10 * state + firing + usize::from(counts_itself == 1 && fires(&state));
        let terms = (0..neighbours).map(|place| format!("{}{place},", if place < firing { 'f' } else { 'q' }));
        lines.push(format!(
            "{state},{}{}",
            String::from_iter(terms),
            table.get(place).filter(|_| place > 0).unwrap_or(&0)
        ));
    }
    enclosed(states, neighbourhood, "permute", &lines)
}

/// Cells live by a table, and otherwise decay through so many states.
pub(super) fn of_neighbourhoods(lives: &Table, states: usize) -> Result<Rule, String> {
    /// From the north round to the north-west, as bits of a neighbourhood's number.
    const RING: [usize; 8] = [128, 64, 8, 1, 2, 4, 32, 256];
    let mut lines =
        Vec::from_iter(variables('q', (0..states).filter(|&state| state != 1)).chain(variables('a', 0..states)));
    for cells in (0..=Table::FULL).filter(|&cells| lives.lives(cells)) {
        let term = |(bit, place): (usize, u8)| if cells & bit != 0 { "1,".into() } else { format!("q{place},") };
        lines.push(format!(
            "{},{}1",
            cells / Table::CENTRE % 2,
            String::from_iter(RING.into_iter().zip(0..).map(term))
        ));
    }
    lines.extend((1..states).map(|state| format!("{state},a0,a1,a2,a3,a4,a5,a6,a7,{}", (state + 1) % states)));
    enclosed(states, "Moore", "none", &lines)
}

/// The next state for each number in base 3 that the cell and its neighbours to the north, east, south and west spell.
pub(super) fn of_three_states(next: &[u8]) -> Result<Rule, String> {
    let line = |(next, number): (&u8, u32)| {
        format!("{}{next}", String::from_iter([81, 27, 9, 3, 1].map(|unit| format!("{},", number / unit % 3))))
    };
    enclosed(3, "vonNeumann", "none", &Vec::from_iter(next.iter().zip(0..).map(line)))
}
