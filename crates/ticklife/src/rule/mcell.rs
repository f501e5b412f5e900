//! The "Rules table" game of Mirek's Cellebration, as a `@TABLE` that Golly reads too.
//!
//! Its first three numbers give the neighbourhood, whether a cell counts itself, and whether every odd state fires or
//! only state 1. Ten follow for each state: what it becomes with 0 to 9 firing cells. Any that are missing are 0.

use super::Rule;

/// The rule for numbers with commas between them.
pub(crate) fn parse_table(text: &str) -> Result<Rule, String> {
    let numbers = text.trim_end_matches(',').split(',').map(|number| number.trim().parse());
    let numbers = numbers.collect::<Result<Vec<u8>, _>>().map_err(|_| "a table has only numbers from 0 to 255")?;
    let [shape @ (1 | 2), counts_itself @ (0 | 1), odd_fire @ (0 | 1), ref table @ ..] = numbers[..] else {
        return Err("a table starts with 1 or 2 for its neighbourhood, and then 0 or 1 twice".into());
    };
    let states = table.iter().map(|&state| usize::from(state) + 1).fold(table.len().div_ceil(10).max(2), usize::max);
    if states > 256 {
        return Err("a table can have at most 256 states".into());
    }
    let (neighbourhood, neighbours) = if shape == 1 { ("Moore", 8) } else { ("vonNeumann", 4) };
    let fires = |state: usize| state == 1 || (odd_fire == 1 && state % 2 == 1);

    // Tables that differ get names that differ, so that one is never taken for another.
    let hash =
        numbers.iter().fold(0x811c_9dc5_u32, |hash, &number| (hash ^ u32::from(number)).wrapping_mul(0x0100_0193));
    let mut lines = vec![
        format!("@RULE MCellTable{hash:08x}\n@TABLE"),
        format!("n_states:{states}\nneighborhood:{neighbourhood}\nsymmetries:permute"),
    ];
    for (letter, is_firing) in [('f', true), ('q', false)] {
        let members = (0..states).filter(|&state| fires(state) == is_firing).map(|state| state.to_string());
        lines.push(format!("var {letter}0={{{}}}", Vec::from_iter(members).join(",")));
        lines.extend((1..neighbours).map(|place| format!("var {letter}{place}={letter}0")));
    }
    for (state, firing) in (0..states).flat_map(|state| (0..=neighbours).map(move |firing| (state, firing))) {
        let next = table.get(10 * state + firing + usize::from(counts_itself == 1 && fires(state))).unwrap_or(&0);
        let terms = (0..neighbours).map(|place| format!("{}{place},", if place < firing { 'f' } else { 'q' }));
        lines.push(format!("{state},{}{next}", String::from_iter(terms)));
    }
    Rule::from_definition(&lines.join("\n")).map_err(|error| error.to_string())
}
