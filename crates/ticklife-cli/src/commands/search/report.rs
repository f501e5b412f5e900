//! The result of a search, for people.

use indicatif::HumanCount;
use ticklife::analysis::{Tally, common_name};
use ticklife::table::{self, counted};
use ticklife::{Rule, SoupSymmetry};

use crate::console::{self, Suggestion, shell_word};
use crate::rules::Rules;

/// An object is rare if there are fewer than one for this many soups.
const RARE: u64 = 100;

/// The lines of the result for people.
pub fn report(tally: &Tally, rules: &Rules) -> Vec<String> {
    let (soups, census) = (tally.soups(), tally.census());
    let rule = tally.rule().to_string_with_grid(tally.topology());
    let symmetry = other_symmetry(tally).map(|symmetry| format!(" of symmetry {symmetry}")).unwrap_or_default();
    let mut lines =
        vec![format!("{}{symmetry} under {rule} left {}", counted(soups, "soup"), counted(census.total(), "object"))];
    lines.extend(tally.ranges().iter().map(|range| format!("  soups {range}")));
    if tally.symmetry().is_none() {
        lines.push(
            "  They are the mirror images of today's soups, so each sample must be mirrored from left to right.".into(),
        );
    }
    let input = |id: &str| shell_word(&format!("soup:{id}"));

    let objects = census.iter().map(|(code, count)| {
        let sample = tally.sample(code).filter(|_| count == 1 || count < soups.div_ceil(RARE)).map(input);
        let name = common_name(code).unwrap_or_default();
        [HumanCount(count).to_string(), name.into(), sample.unwrap_or_default(), code.into()]
    });
    if census.total() > 0 {
        let heading = ["count", "object", "sample", "apgcode"].map(String::from);
        lines.push(String::new());
        lines.extend(table::lines(&Vec::from_iter([heading].into_iter().chain(objects)), 1));
    }
    let longest = Vec::from_iter(tally.longest_lived().map(|(id, time)| [HumanCount(time).to_string(), input(id)]));
    if !longest.is_empty() {
        lines.extend([String::new(), "The longest-lived, in generations:".into()]);
        lines.extend(table::lines(&longest, 1));
    }
    if tally.unsettled() > 0 {
        let listed = Vec::from_iter(tally.unsettled_samples().map(|id| format!("  {}", input(id))));
        let among = if (listed.len() as u64) < tally.unsettled() { ", among them" } else { "" };
        lines.extend([String::new(), format!("{} did not settle{among}:", counted(tally.unsettled(), "soup"))]);
        lines.extend(listed);
    }
    for (heading, list) in [("What grows in them:", tally.growing()), ("Notable soups:", tally.notable())] {
        let row = |(name, count): (&str, u64)| {
            [HumanCount(count).to_string(), tally.sample(name).map(input).unwrap_or_default(), name.into()]
        };
        if list.total() > 0 {
            lines.extend([String::new(), heading.into()]);
            lines.extend(table::lines(&Vec::from_iter(list.iter().map(row)), 1));
        }
    }
    if let Some(id) = tally.longest_lived().map(|soup| soup.0).chain(tally.unsettled_samples()).next() {
        lines.extend([String::new(), format!("To look at one: {}", identifying(id, tally, rules))]);
    }
    // A saved result may come from anywhere.
    lines.iter().map(|line| console::escaped(line)).collect()
}

/// The command that identifies one of a tally's soups.
pub fn identifying(id: &str, tally: &Tally, rules: &Rules) -> Suggestion {
    let mut command = Suggestion::new("identify");
    add_rule(command.word(format_args!("soup:{id}")).option("--symmetry", other_symmetry(tally)), tally, rules);
    command
}

/// The symmetry, unless it is the default.
pub fn other_symmetry(tally: &Tally) -> Option<SoupSymmetry> {
    tally.symmetry().filter(|&symmetry| symmetry != SoupSymmetry::default())
}

/// Makes a command use the same rule and grid.
pub fn add_rule(command: &mut Suggestion, tally: &Tally, rules: &Rules) {
    let rule = Some(tally.rule().to_string_with_grid(tally.topology()));
    command
        .option("--rule", rule.filter(|rule| *rule != Rule::default().to_string()))
        .paths("--rules", rules.folders());
}
