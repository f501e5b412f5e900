//! Rules that are known by name, and the families that are recognised only to be refused.

use super::{closest, map};

const NAMED: &[(&str, &str)] = &[
    ("Life", "b3/s23"),
    ("Conway", "b3/s23"),
    ("Conway Life", "b3/s23"),
    ("Conway's Life", "b3/s23"),
    ("Game of Life", "b3/s23"),
    ("Conway's Game of Life", "b3/s23"),
    ("2x2", "b36/s125"),
    ("34 Life", "b34/s34"),
    ("Amoeba", "b357/s1358"),
    ("Anneal", "b4678/s35678"),
    ("AntiLife", "b0123478/s01234678"),
    ("Assimilation", "b345/s4567"),
    ("Coagulations", "b378/s235678"),
    ("Coral", "b3/s45678"),
    ("Day & Night", "b3678/s34678"),
    ("DayNight", "b3678/s34678"),
    ("Diamoeba", "b35678/s5678"),
    ("DotLife", "b3/s023"),
    ("DryLife", "b37/s23"),
    ("EightLife", "b3/s238"),
    ("Flock", "b3/s12"),
    ("Fredkin", "b1357/s02468"),
    ("Gnarl", "b1/s1"),
    ("HighLife", "b36/s23"),
    ("HoneyLife", "b38/s238"),
    ("Just Friends", "b2-a/s12"),
    ("Life without Death", "b3/s012345678"),
    ("Live Free or Die", "b2/s0"),
    ("Long Life", "b345/s5"),
    ("Maze", "b3/s12345"),
    ("Mazectric", "b3/s1234"),
    ("Morley", "b368/s245"),
    ("Move", "b368/s245"),
    ("Pedestrian Life", "b38/s23"),
    ("Pseudo Life", "b357/s238"),
    ("Replicator", "b1357/s1357"),
    ("Seeds", "b2/s"),
    ("Serviettes", "b234/s"),
    ("Stains", "b3678/s235678"),
    ("tlife", "b3/s2-i34q"),
    ("Vote", "b5678/s45678"),
    ("Walled Cities", "b45678/s2345"),
];

/// The keys of well-known rules that have more than two states.
const MULTI_STATE: &[&str] =
    &["wireworld", "briansbrain", "starwars", "langtonsant", "langtonsloops", "jvn29", "nobili32", "hutton32"];

/// What is left of a name without its case, blanks and punctuation.
fn key(name: &str) -> String {
    name.replace('&', "and").chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// The lower-case birth/survival notation of a named rule.
pub(super) fn notation_of(name: &str) -> Option<&'static str> {
    let wanted = Some(name).filter(|name| !name.contains('/')).map(key)?;
    NAMED.iter().find(|(name, _)| key(name) == wanted).map(|&(_, notation)| notation)
}

pub(super) fn suggestion(name: &str) -> Option<&'static str> {
    closest(name, NAMED.iter().map(|&(name, _)| name))
}

/// What kind of rule lower-case text names, if it is one that needs more than a two-state 3x3 table.
pub(super) fn multi_state_family(text: &str) -> Option<&'static str> {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let number_between = |letter: char, ends: &[char]| {
        text.strip_prefix(letter).and_then(|rest| rest.split_once(ends)).is_some_and(|(number, _)| is_number(number))
    };
    let before_states = text.rsplit_once('/').and_then(|(before, states)| {
        is_number(states.trim_start_matches(['c', 'g']).trim_end_matches(['h', 'v'])).then_some(before)
    });
    let is_generations = match text.strip_prefix("map") {
        Some(data) if map::is_whole(data) => return None,
        Some(_) => before_states.is_some_and(|before| map::is_whole(&before["map".len()..])),
        None => before_states.is_some_and(|before| before.contains('/')) || number_between('g', &['b']),
    };
    let families = [
        (text.ends_with("history"), "a History rule, with 7 states"),
        (text.ends_with("super"), "a Super rule, with 26 states"),
        (text.ends_with("investigator"), "an Investigator rule, with 21 states"),
        (is_generations, "a Generations rule"),
        (number_between('r', &[',', 'b']), "a Larger than Life rule"),
        (text.split(',').count() == 5 && text.split(',').all(is_number), "a Larger than Life rule"),
        (MULTI_STATE.contains(&key(text).as_str()), "a rule with more than two states"),
    ];
    families.into_iter().find_map(|(matches, family)| matches.then_some(family))
}
