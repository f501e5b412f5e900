//! Any text is a rule or a one-line error, and a rule's canonical spelling means the same rule.

#![no_main]

use ticklife::Rule;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match Rule::parse_with_grid(text) {
        Ok((rule, grid)) => {
            let grid = grid.unwrap_or_default();
            let (again, grid_again) = Rule::parse_with_grid(&rule.with_grid(&grid)).unwrap();
            assert_eq!((again, grid_again.unwrap_or_default()), (rule, grid));
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control), "{error:?}"),
    }
});
