//! Rule and grid notations: every spelling, the canonical form, what each means, and what is refused.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ticklife::format::{self, ReadOptions};
use ticklife::{Pattern, Rule, Symmetry, Topology, Universe};

const LIFE_AS_MAP: &str = "MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA";

#[track_caller]
fn canonical(text: &str) -> String {
    let (rule, grid) = Rule::parse_with_grid(text).unwrap();
    rule.to_string_with_grid(&grid.unwrap_or_default())
}

#[track_caller]
fn check_spellings(cases: &[(&str, &[&str])]) {
    for &(wanted, spellings) in cases {
        for spelling in spellings.iter().chain([&wanted]) {
            assert_eq!(canonical(spelling), wanted, "from {spelling}");
        }
    }
}

#[track_caller]
fn check_refusals(cases: &[(&str, &str)]) {
    for (text, words) in cases {
        let message = Rule::parse_with_grid(text).expect_err(text).to_string();
        assert!(message.contains(words), "{text}: {message}");
    }
}

/// The live cells of a picture from (-1, -1), whose rows are separated by blanks.
fn around_origin(picture: &str) -> Pattern {
    let cells = picture.bytes().zip(0..).filter(|&(cell, _)| cell == b'o');
    Pattern::from_cells(cells.map(|(_, at)| (at % 4 - 1, at / 4 - 1)))
}

fn advanced(pattern: &Pattern, rule: &str, generations: u64) -> Pattern {
    let mut universe = Universe::new(pattern.clone(), rule.parse().unwrap(), Topology::plane()).unwrap();
    universe.advance(generations).unwrap();
    universe.snapshot()
}

fn lives(pattern: &Pattern, rule: &str) -> bool {
    advanced(pattern, rule, 1).get(0, 0) == 1
}

#[test]
fn birth_and_survival() {
    check_spellings(&[
        ("B3/S23", &["b3s23", "S23/B3", "s23b3", "B3/23", "3/S23", "23/3", "23/B3", "S23/3", "B33/S3232"]),
        ("B3/S23", &[" B3 / S23 ", "B3\\S23", "B3_S23", "B3/S2,3", "B3,S23"]),
        ("B3/S", &["B3", "/3", "b3s", "S/B3"]),
        ("B/S23", &["S23", "23/", "bs23"]),
        ("B/S", &["/", "B", "S", "BS"]),
        ("B012345678/S012345678", &["876543210/876543210"]),
        ("B2/S34H", &["b2s34h", "34/2H"]),
        ("B13/S012V", &["b13s012v", "012/13V"]),
        ("W110", &["w110", "W0110", "Rule 110"]),
        ("W0", &["w00"]),
        ("MAPAAD//w", &["mapAAD//w", "MAPAAD//w==", "MAPAAD//x"]),
        (LIFE_AS_MAP, &[]),
    ]);
    assert_eq!(Rule::default(), "23/3".parse().unwrap());
}

#[test]
fn hensel_letters_take_their_shortest_form() {
    check_spellings(&[
        ("B2-a/S12", &["B2ceikn/S12", "b2nkiecs1ce2-", "12/2-A", "B2-a_S12"]),
        ("B3/S23", &["B3aceijknqry/S2aceikn3"]),
        ("B2ace/S", &["B2-ikn", "B2e2c2a"]),
        ("B2-kn/S", &["B2acei"]),
        ("B1e/S7c", &["B1-c/S7-e"]),
        ("B4aceijkn/S", &["B4-qrtwyz"]),
        ("B4-rtwyz/S", &["B4aceijknq"]),
        ("B/S3", &["B2-aceikn/S3"]),
    ]);
}

#[test]
fn names() {
    check_spellings(&[
        ("B3/S23", &["Life", "LIFE", "conway", "Conway's Game of Life", "Conway’s Life"]),
        ("B36/S23", &["HighLife", "high life", "High-Life"]),
        ("B2/S", &["Seeds"]),
        ("B3678/S34678", &["Day & Night", "DayAndNight", "day_and_night", "daynight"]),
        ("B36/S125", &["2x2"]),
        ("B34/S34", &["34 Life", "3-4 Life"]),
        ("B3/S2-i34q", &["tlife"]),
        ("B36/S23:T8,8", &["HighLife:T8"]),
    ]);
}

#[test]
fn grids() {
    check_spellings(&[
        ("B3/S23", &["B3/S23:", "B3/S23:T", "B3/S23:T0,0", "B3/S23:P0"]),
        ("B3/S23:P30,20", &["b3/s23:p30,20", "B3/S23 : P 30, 20", "B3/S23:P30x20"]),
        ("B3/S23:T30,30", &["B3/S23:T30", "B3/S23:T30+0,30", "B3/S23:T30+60,30"]),
        ("B3/S23:T0,20", &["B3/S23:T,20"]),
        ("B3/S23:P30,0", &[]),
        ("B3/S23:T30+5,20", &["B3/S23:T30+35,20"]),
        ("B3/S23:T30,20-2", &["B3/S23:T30,20-22"]),
        ("B3/S23:K30,20*", &["B3/S23:K30,20"]),
        ("B3/S23:K30*+1,20", &["B3/S23:K30*+7,20", "B3/S23:K30*-1,20"]),
        ("B3/S23:K31*,20", &["B3/S23:K31*+1,20"]),
        ("B3/S23:C30,20", &[]),
        ("B3/S23:S30", &["B3/S23:s30,30"]),
        ("B3/S23:T2000000000,2000000000", &[]),
    ]);
    assert_eq!(Rule::parse_with_grid("B3/S23").unwrap().1, None);
    assert_eq!("T7,5".parse(), Ok(Topology::torus(7, 5).unwrap()));
    assert_eq!("P7,5".parse(), Ok(Topology::board(7, 5).unwrap()));
}

#[test]
fn bad_rules_name_their_fault() {
    check_refusals(&[
        ("", "empty"),
        ("B39/S23", "9 live neighbours out of 8"),
        ("B7/S2H", "7 live neighbours out of 6"),
        ("B5/S2V", "5 live neighbours out of 4"),
        ("23", "a B, an S or a slash"),
        ("B3/B3", "one B and one S"),
        ("S2/S3", "one B and one S"),
        ("B2H/S34", "very end"),
        ("B3/S2-4", "range"),
        ("B3/S2?", "\"?\" is out of place"),
        ("B3/S2٣", "out of place"),
        ("B2z/S", "its letters are aceikn"),
        ("B0c/S", "takes no letters"),
        ("B2a/S34H", "only the letters o, m and p"),
        ("B2a/S34V", "no Hensel letters"),
        ("B2a2-c/S", "given twice"),
        ("W111", "even"),
        ("W256", "0 to 254"),
        ("MAPAAD", "not 3"),
        ("MAPAAD?/w", "only the characters"),
    ]);
    assert!("B3/S23:T8".parse::<Rule>().unwrap_err().to_string().contains("grid"));
}

#[test]
fn bad_grids_name_their_fault() {
    check_refusals(&[
        ("Life:Q8", "must start with"),
        ("Life:T2000000001", "at most"),
        ("Life:T99999999999999999999999", "at most"),
        ("Life:T8,8,8", "out of place"),
        ("Life:T-8,8", "infinite side"),
        ("Life:T8+1,8+1", "only one side"),
        ("Life:T8+1,0", "infinite side"),
        ("Life:T8*,8", "only a Klein bottle"),
        ("Life:P8+1,8", "can be shifted"),
        ("Life:K8*,8*", "only one side"),
        ("Life:K8*,8+1", "side with the *"),
        ("Life:K0,8", "infinite side"),
        ("Life:C8,0", "infinite side"),
        ("Life:S8,9", "one size"),
    ]);
}

#[test]
fn rules_with_more_states_have_many_spellings() {
    check_spellings(&[
        ("345/2/4", &["B2/S345/4", "B2/S345/C4", "b2/s345/g4", "g4b2s345", "S345/B2/4", "B2S345/4", "Star Wars"]),
        ("/2/3", &["B2/S/3", "g3b2s", "Brian's Brain"]),
        ("12/34/3H", &["B34/S12/C3H", "B34/S12H/3", "g3b34s12h"]),
        ("2-a/3i/256", &["B3i/S2ceikn/256"]),
        ("23/3/2", &["B3/S23/2"]),
        ("MAPAAD//w/3", &["MAPAAD//w==/3"]),
        ("LifeHistory", &["B3/S23History", "23/3history", "lifehistory", "Conway History"]),
        ("B36/S23History", &["HighLifeHistory"]),
        ("B2/S34HHistory:T9,9", &["34/2hHISTORY:T9"]),
        ("WireWorld", &["wireworld"]),
        ("R5,C0,M1,S34..58,B34..45,NM", &["5,34,45,34,58", "r5,c2,m1,s34..58,b34..45,nm", "r5b34t45s34t58", "Bugs"]),
        ("R2,C2,S2-3,5,B3,NN", &["R2,C0,S5,2,3,B3-3,NN", "r2, c2, b3, s2..3, 5, nn"]),
        ("R2,C3,S,B4", &["R2,C3,S,B4,NM"]),
        ("R1,C3,S1,B2,NW1234A6789,012", &["r1,c3,s1,b2,nw1234A6789,012"]),
        ("R5,C2,S,B9:T10,30", &["R5,C2,S,B9:T3,30", "R5,C2,S,B9:T0,30"]),
        ("R5,C2,S,B9:P10,10", &["R5,C2,S,B9:P0,0"]),
    ]);
}

#[test]
fn the_forums_families_have_many_spellings() {
    check_spellings(&[
        ("LifeSuper", &["B3/S23Super", "lifesuper"]),
        ("LifeInvestigator", &["23/3Investigator", "StateInvestigator"]),
        ("B3/S23HSuper", &["LifeHSuper"]),
        ("R2,C2,S5-9,B6-7History:T40,40", &["R2,C0,S5-9,B6-7History:T40"]),
        ("JvN29", &["jvn29", "JvN-29"]),
        ("Nobili32", &["JvN-32"]),
        ("Hutton32", &["modJvN-32"]),
        ("B2o/S2m34H", &["b2os2m34h", "2m34/2oH"]),
        ("B2-p/SH", &["B2om/SH"]),
        ("2m34/2o/3H", &["g3b2os2m34h"]),
        ("B456x/S34L", &["b654Xs43l"]),
        ("12/2/3LO", &["B2/S12/3LO"]),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", &["MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15"]),
        ("B3/S23|B2/S:T8,8", &["Life|Seeds:T8"]),
        ("237/34578/4|237/34578/4:T8,8", &["9:43 at Knight|9:43 at Knight:T8"]),
        ("B3/S23History|B36/S125History", &["Life|2x2History"]),
        ("R2,C4,M1,S5..9,B6..7,NM", &["g4r2b6t7s5t9"]),
    ]);
}

#[test]
fn every_name_opens_in_a_header_and_its_notation_is_the_same_rule() {
    let names = Rule::names();
    assert!(names.len() > 640);
    for (name, notation) in names {
        let text = format!("x = 1, y = 1, rule = {name}\no!");
        let document =
            format::read(text.as_bytes(), &ReadOptions::default()).unwrap_or_else(|error| panic!("{name}: {error}"));
        // An installed Golly may have a file of that name.
        if document.rule.definition().is_none() {
            assert_eq!(document.rule, Rule::from_notation(&notation).unwrap(), "{name}");
        }
    }
}

#[test]
fn bad_rules_with_more_states_name_their_fault() {
    check_refusals(&[
        ("345/2/1", "2 to 256 states"),
        ("345/2/257", "2 to 256 states"),
        ("345/02/4", "B0"),
        ("B03/S23History", "B0"),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15Super", "counts or maps"),
        ("LifeHistorySuper", "unknown rule"),
        ("B4/S34LE", "4 live neighbours out of 3"),
        ("M0,1,2", "16 numbers"),
        ("M1,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15", "first number"),
        ("B3/S23|B2/S34H", "same neighbourhood"),
        ("B3/S23|B03/S23", "B0"),
        ("Life|Life|Life", "Life|Life"),
        ("R501,C0,M1,S3..4,B3..4,NM", "R and a number from 1 to 500"),
        ("R2,C0,M1,S3..26,B3..4,NM", "S and a number from 0 to 25"),
        ("R2,C0,M1,S4..3,B3..4,NM", "runs backward"),
        ("R2,C0,M1,S3,5,B3..4,NM", "one range"),
        ("R2,C2,S3,NM", "no B"),
        ("R2,C2,S3,B3,NQ", "N must be followed"),
        ("R2,C2,S3,B3,N@fff", "6 hexadecimal digits"),
        ("R300,C2,S3,B3,NG", "2^31"),
        ("R2,C2,S3,B3:K9*,9", "only a plain P or T"),
    ]);
}

#[test]
fn triangles_and_blocks_need_a_torus_with_even_sides() {
    for rule in ["B45/S34L", "M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"] {
        let fits = |grid: &str| Universe::new(Pattern::default(), rule.parse().unwrap(), grid.parse().unwrap()).is_ok();
        assert_eq!(
            ["T8,6", "T8+2,6", "P7,7", "T7,8", "T8+1,6", "K8*,8"].map(fits),
            [true, true, true, false, false, false]
        );
    }
}

#[test]
fn a_slip_gets_a_suggestion() {
    check_refusals(&[
        ("HighLfe", "did you mean HighLife?"),
        ("lfie", "did you mean Life?"),
        ("seed", "did you mean Seeds?"),
        ("Day & Nihgt", "did you mean Day & Night?"),
        ("LeapLfie", "did you mean LeapLife?"),
        ("Nonesuch", "a name such as HighLife"),
    ]);
}

#[test]
fn only_the_neighbourhood_counts() {
    for (rule, wanted) in [("B1/S", "ooo o.o ooo"), ("B1/SH", "oo. o.o .oo"), ("B1/SV", ".o. o.o .o.")] {
        assert_eq!(advanced(&around_origin("... .o. ..."), rule, 1), around_origin(wanted), "{rule}");
    }
}

#[test]
fn each_hensel_letter_is_its_shape_in_any_orientation() {
    #[rustfmt::skip]
    let shapes = [
        ("1c", "..o ... ..."), ("1e", ".o. ... ..."), ("2a", ".oo ... ..."), ("2c", "..o ... ..o"),
        ("2e", ".o. ..o ..."), ("2i", ".o. ... .o."), ("2k", ".o. ... ..o"), ("2n", "..o ... o.."),
        ("3a", ".oo ..o ..."), ("3c", "..o ... o.o"), ("3e", ".o. ..o .o."), ("3i", "..o ..o ..o"),
        ("3j", ".o. ..o ..o"), ("3k", ".o. ..o o.."), ("3n", ".oo ... ..o"), ("3q", ".oo ... o.."),
        ("3r", ".oo ... .o."), ("3y", ".o. ... o.o"), ("4a", ".oo ..o ..o"), ("4c", "o.o ... o.o"),
        ("4e", ".o. o.o .o."), ("4i", ".oo ... .oo"), ("4j", ".o. ..o oo."), ("4k", ".o. ..o o.o"),
        ("4n", "..o ..o o.o"), ("4q", ".oo ..o o.."), ("4r", ".oo ..o .o."), ("4t", ".o. ... ooo"),
        ("4w", "..o ..o oo."), ("4y", ".oo ... o.o"), ("4z", ".oo ... oo."),
    ];
    for (name, picture) in shapes {
        let (count, letter) = (name[..1].parse::<u8>().unwrap(), &name[1..]);
        let mut cases = vec![(count, around_origin(picture))];
        if count < 4 {
            let inverse = picture.char_indices().map(|(at, cell)| if cell == '.' && at != 5 { 'o' } else { '.' });
            cases.push((8 - count, around_origin(&String::from_iter(inverse))));
        }
        for (count, shape) in cases {
            for turned in Symmetry::ALL.map(|symmetry| shape.transform(symmetry)) {
                assert!(lives(&turned, &format!("B{count}{letter}")), "{count}{letter}");
                assert!(!lives(&turned, &format!("B{count}-{letter}")), "{count}-{letter}");
            }
        }
    }
}

#[test]
fn a_map_is_its_table() {
    let soup = Pattern::random(40, 40, 0.5, 1).unwrap();
    assert_eq!(advanced(&soup, LIFE_AS_MAP, 10), advanced(&soup, "Life", 10));
    // The second half of the table is where the first cell of the index is alive: north, or south if hexagonal.
    assert_eq!(advanced(&soup, "MAPAAD//w", 3), soup.translate(0, 3));
    assert_eq!(advanced(&soup, "MAPAAAAAAAAAAD//////////w", 3), soup.translate(0, -3));
}

#[test]
fn a_wolfram_rule_draws_down_the_plane() {
    let rows = ["...o...", "..ooo..", ".oo..o.", "oo.oooo"];
    let cells = (0..4).flat_map(|y| (0..7).map(move |x| (x, y))).filter(|&(x, y)| rows[y].as_bytes()[x] == b'o');
    let wanted = Pattern::from_cells(cells.map(|(x, y)| (x as i64, y as i64)));
    assert_eq!(advanced(&Pattern::from_cells([(3, 0)]), "W30", 3), wanted);
}

#[test]
fn b0_is_stored_as_the_difference_from_the_background() {
    let backgrounds = |rule: &str| [0u8, 1, 2].map(|at| rule.parse::<Rule>().unwrap().background(&at.into()));
    assert_eq!(backgrounds("Life"), [0, 0, 0]);
    for (flashing, steady) in [("B0/S7", "B0/S8"), ("B0/S5H", "B0/S6H"), ("B0/S3V", "B0/S4V")] {
        assert_eq!((backgrounds(flashing), backgrounds(steady)), ([0, 1, 0], [1, 1, 1]), "{flashing}");
    }
    let soup = Pattern::random(40, 40, 0.5, 1).unwrap();
    assert_eq!(advanced(&soup, "B0123478/S01234678", 9), advanced(&soup, "Life", 9));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1024, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn the_canonical_form_reads_back(
        text in "[Bb]([0-8](-?[aceiknq]{1,2})?){0,3}/?[Ss][0-8]{0,4}[HV]?(:[PTKCS][0-9]{1,2}\\*?([-+][0-9])?,[0-9])?",
    ) {
        if let Ok((rule, grid)) = Rule::parse_with_grid(&text) {
            let grid = grid.unwrap_or_default();
            let (again, grid_again) = Rule::parse_with_grid(&rule.to_string_with_grid(&grid)).unwrap();
            prop_assert_eq!((again, grid_again.unwrap_or_default()), (rule, grid));
        }
    }
}
