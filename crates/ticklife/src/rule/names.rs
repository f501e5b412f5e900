//! Rules that are known by name.

use super::file::Definition;
use super::{Logic, Rule, Transitions, von_neumann};
use crate::message::closest;

/// The best-known names. Unlike the community's others, these go before a file that Golly has under the same name.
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
    ("Bosco's Rule", "5,34,45,34,58"),
    ("Brian's Brain", "/2/3"),
    ("Bugs", "5,34,45,34,58"),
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
    ("Star Wars", "345/2/4"),
    ("StateInvestigator", "LifeInvestigator"),
    ("tlife", "b3/s2-i34q"),
    ("Vote", "b5678/s45678"),
    ("Walled Cities", "b45678/s2345"),
];

const WIREWORLD: &str = "WireWorld";

/// What is left of a name without its case, and the blanks and punctuation between its words. Any other mark makes
/// it another name, as in `Conway++` and `Conway--`.
fn key(name: &str) -> String {
    let words = name.trim().trim_end_matches('-');
    let is_kept = |c: &char| !c.is_whitespace() && !"-_.'’".contains(*c);
    String::from_iter(words.replace('&', "and").chars().filter(is_kept)).to_lowercase() + &name.trim()[words.len()..]
}

fn community() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("names.tsv").lines().filter_map(|line| line.split_once('\t'))
}

pub(super) fn all() -> impl Iterator<Item = &'static str> {
    let others = [WIREWORLD, "LifeHistory", "LifeSuper", "LifeInvestigator"].into_iter();
    NAMED
        .iter()
        .copied()
        .chain(community())
        .map(|(name, _)| name)
        .chain(others)
        .chain(von_neumann::RULES.map(|rule| rule.0))
}

/// The notation of a named rule. Some names differ only in case or in blanks, so the nearest spelling counts.
pub(super) fn notation_of(name: &str) -> Option<&'static str> {
    let find =
        |is_meant: &dyn Fn(&str) -> bool| NAMED.iter().copied().chain(community()).find(|entry| is_meant(entry.0));
    let wanted = key(name);
    let found = find(&|known| known == name).or_else(|| find(&|known| known.eq_ignore_ascii_case(name)));
    found.or_else(|| find(&|known| key(known) == wanted)).map(|(_, notation)| notation)
}

pub(super) fn is_well_known(name: &str) -> bool {
    let wanted = key(name);
    NAMED.iter().map(|&(name, _)| name).chain([WIREWORLD]).any(|known| key(known) == wanted)
}

/// Whether this is one of the community's names, letter for letter. They may hold what would otherwise end a rule, as
/// `9:43 at Knight` and `Hexrule b2o` do.
pub(crate) fn is_whole_name(text: &str) -> bool {
    text.contains([':', ' ']) && community().any(|(known, _)| known.eq_ignore_ascii_case(text.trim()))
}

/// The built-in rule that no notation can spell, if this is the name of one.
pub(super) fn without_notation(name: &str) -> Option<Rule> {
    if key(name) != key(WIREWORLD) {
        let is_meant = |names: [&str; 2]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        let (name, _, states, circuit) = von_neumann::RULES.into_iter().find(|rule| is_meant([rule.0, rule.1]))?;
        let logic = Logic::Cells(Transitions::of_circuit(name, states, circuit).into());
        return Some(Rule::extended(logic, name).with_colours(von_neumann::COLOURS));
    }
    let contents = Definition::enclosed(WIREWORLD, include_str!("WireWorld.rule"), 1).parse().ok()?;
    Some(Rule { colours: contents.colours.map(Into::into), ..Rule::extended(contents.logic?, WIREWORLD) })
}

/// The nearest of the built-in names and those of some `files`.
pub(super) fn suggestion<'a>(name: &str, files: &'a [String]) -> Option<&'a str> {
    closest(name, all().map(|name| -> &'a str { name }).chain(files.iter().map(String::as_str)))
}
