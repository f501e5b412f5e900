//! What `identify` measures, and what it says of growth and of more than two states.

use ticklife::analysis::{Kind, Measures};
use ticklife::format::{self, ReadOptions};
use ticklife::{Bounds, Pattern, SoupSymmetry};

use super::{after, cells, census, under};

const STAR_WARS: &str = "345/2/4";

fn measures(pattern: Pattern) -> Measures {
    under("B3/S23", pattern).measures.unwrap()
}

fn with_states(rule: &str, input: &str) -> Pattern {
    let mut options = ReadOptions::default();
    options.rule = Some(rule.parse().unwrap());
    format::read(input.as_bytes(), &options).unwrap().pattern
}

#[test]
fn a_blinker_is_measured_where_it_lies_and_in_the_phase_that_it_has() {
    let found = measures(cells("3o!").translate(1i128 << 70, -5));
    assert_eq!((found.modulus, found.symmetry), (1, Some("D4_+1")));
    assert_eq!(found.period_bounds, Bounds::new(1i128 << 70, -6, (1 << 70) + 2, -4));
    assert_eq!([found.volatility, found.strict_volatility, found.temperature], [Some(0.8); 3]);
    let (least, greatest) = found.rule_range.unwrap();
    assert_eq!([least.to_string(), greatest.to_string()], ["B3i/S2i", "B2-a345678/S01c2345678"]);
}

#[test]
fn the_ratios_are_for_oscillators_alone() {
    for (input, modulus) in [("block", 1), ("glider", 2), ("lwss", 2)] {
        let found = measures(cells(input));
        assert_eq!((found.modulus, found.volatility, found.temperature), (modulus, None, None), "{input}");
    }
    // No cell of a pulsar or of a blinker has the period of both together.
    let found = measures(cells("pulsar").union(&cells("blinker").translate(30, 0)));
    assert_eq!((found.volatility.unwrap() > 0.7, found.strict_volatility), (true, Some(0.0)));
}

#[test]
fn a_symmetric_soup_of_blocks_has_the_symmetry_of_its_name() {
    for symmetry in SoupSymmetry::all().filter(|symmetry| !symmetry.to_string().starts_with(char::is_numeric)) {
        // A tub stands for each cell. Tubs are an odd number apart, so a centre between two cells stays between cells.
        let soup = Pattern::symmetric_soup("names_1", symmetry);
        let tubs = soup
            .cells()
            .unwrap()
            .flat_map(|(x, y, _)| [(1, 0), (0, 1), (2, 1), (1, 2)].map(|(dx, dy)| (7 * x + dx, 7 * y + dy)));
        assert_eq!(measures(Pattern::from_cells(tubs)).symmetry, Some(&*symmetry.to_string()));
    }
}

#[test]
fn an_object_does_the_same_in_its_least_and_its_greatest_rule() {
    for input in ["glider", "lwss", "pulsar", "pentadecathlon", "loaf"] {
        let (least, greatest) = measures(cells(input)).rule_range.unwrap();
        for rule in [least, greatest].map(|rule| rule.to_string()) {
            assert!(
                (1..16).all(|time| after(time, &rule, cells(input)) == after(time, "B3/S23", cells(input))),
                "{rule}"
            );
        }
    }
    assert_eq!(
        under("B2/S34H", cells("2o!")).measures.map(|found| (found.symmetry, found.rule_range)),
        Some((None, None))
    );
}

#[test]
fn a_gun_or_a_puffer_has_catagolues_name_and_says_what_it_adds() {
    for (pattern, code, emits) in [
        (cells("gosper-gun"), "yl30_1_5_74055a5f5e513fd2e62fb8d6117d3f03", ("xq4_153", 1)),
        (cells("6bo$4bob2o$4bobo$4bo$2bo$obo!"), "yl144_1_16_afb5f3db909e60548f086e22ee3353ac", ("xs4_33", 8)),
    ] {
        let found = under("B3/S23", pattern);
        assert_eq!(
            (found.growth_code.as_deref(), Vec::from_iter(found.emits.unwrap().iter())),
            (Some(code), vec![emits])
        );
    }
}

#[test]
fn a_filled_square_grows_quadratically() {
    let found = under("B12345678/S012345678", cells("o!"));
    assert_eq!((found.kind, found.period, found.growth), (Kind::Grows, Some(1), None));
    assert_eq!(found.growth_code.as_deref(), Some("zz_QUADRATIC"));
}

#[test]
fn objects_of_generations_rules_have_catagolues_codes_which_open_again() {
    for (input, code, heat) in [("2A$2B$2C!", "xq1_11_66_22", 8.0), (".A$3A$.A!", "xs5_272", 0.0)] {
        let found = under(STAR_WARS, with_states(STAR_WARS, input));
        assert_eq!((found.apgcode.as_deref(), found.heat), (Some(code), Some(heat)));
        assert_eq!(under(STAR_WARS, with_states(STAR_WARS, code)).apgcode.as_deref(), Some(code));
    }
    let refusal = format::read(b"xq1_11_66_22", &ReadOptions::default()).unwrap_err();
    assert!(refusal.to_string().contains("states that the rule lacks"), "{refusal}");
}

#[test]
fn a_pattern_of_many_states_that_throws_off_ships_has_a_census() {
    let found = under(STAR_WARS, with_states(STAR_WARS, "2A$2B$2C5$.A9.A$3A$.A!"));
    assert_eq!((found.kind, found.lifespan), (Kind::Settles, Some(3)));
    assert_eq!(census(&found), [("xs5_272", 1), ("xq1_11_66_22", 1)]);
}
