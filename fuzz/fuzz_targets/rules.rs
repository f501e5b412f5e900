//! Any text is a rule, a rule's file or a one-line error. A rule's canonical spelling means the same rule, and a small
//! soup runs under it.

#![no_main]

use ticklife::{Pattern, Rule, Topology, Universe};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let parsed = match text.starts_with('@') {
        true => Rule::from_definition(text),
        false => Rule::parse_with_grid(text).map(|(rule, grid)| {
            let grid = grid.unwrap_or_default();
            let (again, grid_again) = Rule::parse_with_grid(&rule.to_string_with_grid(&grid)).unwrap();
            assert_eq!((&again, grid_again.unwrap_or_default()), (&rule, grid));
            rule
        }),
    };
    match parsed {
        Ok(rule) => run(rule),
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    }
});

fn run(rule: Rule) {
    let states = rule.states();
    let soup = Pattern::from_array(8, &Vec::from_iter((0..64).map(|cell| (cell * cell / 5 % states) as u8)));
    // A rule that reaches too far for this grid is refused.
    if let Ok(mut universe) = Universe::new(soup, rule, Topology::torus(20, 20).unwrap()) {
        universe.advance(2).unwrap();
        assert!(usize::from(universe.snapshot().highest_state()) < states);
    }
}
