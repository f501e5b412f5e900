//! Properties: what is written reads back the same, and any spelling of the same runs gives the same cells.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use ticklife::{BigInt, Topology};

use super::pasted::WRAPPERS;
use super::*;

/// Up to three soups of any density, near one another or `spread` apart.
fn patterns(spread: i64) -> impl Strategy<Value = Pattern> {
    let place = move || prop_oneof![-40..40i64, -spread..spread];
    let density = prop_oneof![Just(0.5), Just(1.0), 0.0..1.0];
    let soup = (1..150u32, 1..40u32, density, any::<u64>(), place(), place()).prop_map(
        |(width, height, density, seed, x, y)| Pattern::random(width, height, density, seed).unwrap().translate(x, y),
    );
    prop::collection::vec(soup, 0..4)
        .prop_map(|soups| soups.iter().fold(Pattern::default(), |all, soup| all.union(soup)))
}

fn documents(spread: i64) -> impl Strategy<Value = Document> {
    let words = || "[!-~é]([ -~é]{0,30}[!-~é])?";
    let rule = prop::sample::select(vec!["B3/S23", "B2-a/S12", "B0/S8", "B2/S34H", "W110", "MAPAAD//w"]);
    let notes = (prop::option::of(words()), prop::option::of(words()), prop::collection::vec(words(), 0..3));
    (patterns(spread), rule, any::<u128>(), notes).prop_map(|(pattern, rule, generation, notes)| {
        let mut document = document_of(pattern);
        (document.rule, document.generation) = (rule.parse().unwrap(), generation.into());
        (document.name, document.author, document.comments) = notes;
        document
    })
}

fn notes(document: &Document) -> (&Option<String>, &Option<String>, &[String]) {
    (&document.name, &document.author, &document.comments)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn rle_and_macrocell_keep_everything(mut document in documents(1 << 50), far in prop_oneof![Just(0), any::<i128>()]) {
        document.pattern = document.pattern.translate(BigInt::from(far), BigInt::from(far / -3));
        for format in [Format::Rle, Format::Macrocell] {
            let again = read(written(&document, format).0);
            prop_assert_eq!(notes(&again), notes(&document));
            prop_assert_eq!((&again.pattern, &again.rule), (&document.pattern, &document.rule));
            prop_assert_eq!((&again.generation, again.format), (&document.generation, Some(format)));
            prop_assert!(again.warnings.is_empty() || again.pattern.is_empty());
        }
    }

    #[test]
    fn life_106_keeps_all_but_the_generation(document in documents(1 << 50)) {
        let again = read(written(&document, Format::Life106).0);
        prop_assert_eq!(notes(&again), notes(&document));
        prop_assert_eq!((again.pattern, again.rule), (document.pattern, document.rule));
    }

    #[test]
    fn plaintext_keeps_the_shape_and_the_notes(document in documents(100)) {
        let again = read(written(&document, Format::Cells).0);
        prop_assert_eq!(notes(&again), notes(&document));
        prop_assert_eq!(again.pattern, shape(&document.pattern));
    }

    #[test]
    fn a_matrix_keeps_its_board_whatever_separates_it(
        pattern in patterns(100),
        (width, height) in (1..200u32, 1..60u32),
        gap in prop::sample::select(vec!["", " ", ",", ", ", "\t", ";", " ; "]),
    ) {
        let topology = Topology::board(width, height).unwrap();
        let mut document = document_of(pattern.crop(&topology.bounds().unwrap()));
        document.topology = topology;
        let spaced = |line: &str| Vec::from_iter(line.chars().map(String::from)).join(gap) + "\n";
        let again = read(String::from_iter(written(&document, Format::Matrix).0.lines().map(spaced)));
        prop_assert_eq!((again.pattern, again.topology), (document.pattern, topology));
    }

    /// Long stretches of short runs take the fast path, and the rare other items push the decoder off it and back.
    #[test]
    fn runs_are_decoded_however_they_are_spelled(
        runs in prop::collection::vec(
            (
                prop_oneof![60 => 1..4i64, 6 => 4..30i64, 1 => 30..200i64],
                prop_oneof![60 => 0..2usize, 1 => Just(2)],
                prop_oneof![150 => Just(""), 1 => Just("\n"), 1 => Just(" "), 1 => Just("0")],
                prop_oneof![40 => Just(""), 1 => Just("\n"), 1 => Just("\r\n")],
            ),
            1..900,
        ),
        letters in prop::sample::select(vec![["b", "o", "$"], [".", "A", "$"], ["B", "O", "$"], ["b", "x", "$"]]),
        width in prop_oneof![Just(0), 1..400],
    ) {
        let (mut text, mut cells, mut x, mut y) = (format!("x = {width}, y = 5\n{}", letters[1]), vec![(0, 0)], 1, 0);
        for (count, kind, inside, after) in runs {
            text += &match inside {
                "0" => format!("0{count}"),
                _ if count == 1 => inside.into(),
                _ => format!("{count}{inside}"),
            };
            text.extend([letters[kind], after]);
            cells.extend((x..x + count).filter(|_| kind == 1).map(|x| (x, y)));
            (x, y) = if kind == 2 { (0, y + count) } else { (x + count, y) };
        }
        prop_assert_eq!(read(text + "!").pattern, Pattern::from_cells(cells));
    }
}

/// A pattern that starts at (0, 0) in every format, some of them as only people write them.
fn spellings(pattern: &Pattern) -> Vec<String> {
    let text = |format| written(&document_of(pattern.clone()), format).0;
    let (rle, cells, digits) = (text(Format::Rle), text(Format::Cells), text(Format::Matrix));
    let runs = String::from_iter(rle.lines().skip(2).map(|line| format!("{line}\n")));
    let mcell = runs.replace('b', ".").replace('o', "A").replace('!', "");
    let listed =
        |gap: &str| Vec::from_iter(digits.lines().map(|row| Vec::from_iter(row.chars().map(String::from)).join(gap)));
    vec![
        text(Format::Macrocell),
        text(Format::Life106),
        format!("!Name: Soup\n{cells}"),
        format!("#Life 1.05\n#P 3 -4\n{}", cells.replace('O', "*")),
        format!("#MCell 4.20\n{}", String::from_iter(mcell.lines().map(|line| format!("#L {line}\n")))),
        format!("[[{}]]\n", listed(", ").join("],\n [")),
        listed(",").join("\n") + "\n",
        cells.replace('O', "#"),
        digits.replace('1', "#"),
        rle,
        runs,
        cells,
        digits,
    ]
}

/// What may happen to a paste once it is in its wrapper.
const PASSED_ON: [fn(&str) -> String; 4] = [
    |paste| paste.into(),
    |paste| format!("\u{feff}{}", Vec::from_iter(paste.lines().map(|line| line.trim_end_matches('\r'))).join("\r\n")),
    |paste| format!("A reader wrote:\n{}\nThanks!", String::from_iter(paste.lines().map(|line| format!("> {line}\n")))),
    |paste| format!("Look at this one:\n\n{paste}\n\nIt was found in 2020.\n-- \nBob"),
];

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(16), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_wrapped_pattern_gives_its_cells_or_an_error(
        (width, height, density, seed) in (1..12u32, 1..8u32, 0.2..0.9, any::<u64>()),
        layers in prop::collection::vec((0..WRAPPERS.len(), 0..PASSED_ON.len()), 6),
    ) {
        let pattern = shape(&Pattern::random(width, height, density, seed).unwrap());
        prop_assume!(!pattern.is_empty());
        for file in spellings(&pattern) {
            for &(inner, outer) in &layers {
                let text = PASSED_ON[outer](&WRAPPERS[inner](&file));
                if let Ok(document) = try_read(&text) {
                    prop_assert_eq!(&shape(&document.pattern), &pattern, "{:?}", text);
                }
            }
        }
    }
}
