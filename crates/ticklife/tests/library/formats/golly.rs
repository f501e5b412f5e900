//! Comparisons with Golly. They need `bgolly` on the PATH, and its patterns in `$GOLLY_DIR` or Debian's place.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use base64::Engine as _;
use proptest::prelude::RngExt as _;
use proptest::test_runner::{RngAlgorithm, TestRng};
use ticklife::{Bounds, EngineKind, Rule, Universe};

use super::*;

#[rustfmt::skip]
const GRIDS: &[&str] = &[
    "", ":P37,22", ":T37,22", ":T64,64", ":T70+5,21", ":T21,70-9", ":K30*,19", ":K19,30*", ":K30*+1,19", ":K19,30*+1",
    ":C33,20", ":S27", ":T0,23", ":T23,0", ":P0,23", ":P23,0", ":T3,2", ":K2*,3", ":C3,3", ":S2",
];

fn golly_folder() -> PathBuf {
    env::var_os("GOLLY_DIR").map_or_else(|| "/usr/share/golly".into(), PathBuf::from)
}

/// What `bgolly` makes of a file at a generation.
///
/// Only its macrocell has a position, and only the algorithms that hash write that.
fn golly(input: &[u8], algorithm: &str, generation: u64) -> String {
    let folder = tempfile::tempdir().unwrap();
    let output = if matches!(algorithm, "QuickLife" | "Larger than Life") { "out.rle" } else { "out.mc" };
    fs::write(folder.path().join("input"), input).unwrap();
    let rules = format!("{}/", golly_folder().join("Rules").display());
    let arguments = ["-a", algorithm, "-s", &rules, "-m", &generation.to_string(), "-o", output, "input"];
    let finished = Command::new("bgolly").args(arguments).current_dir(&folder).output().expect("bgolly is missing");
    fs::read_to_string(folder.path().join(output)).unwrap_or_else(|_| panic!("{finished:?}"))
}

fn some_of(items: &str, chance: f64, random: &mut TestRng) -> String {
    items.chars().filter(|_| random.random_bool(chance)).collect()
}

fn isotropic_half(random: &mut TestRng) -> String {
    let letters = ["ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce"];
    let term = |(letters, count): (&str, u8)| match some_of(letters, 0.4, random) {
        chosen if chosen.is_empty() => chosen,
        chosen => format!("{count}{}{chosen}", if random.random_bool(0.3) { "-" } else { "" }),
    };
    letters.into_iter().zip(1..).map(term).collect()
}

/// A random rule of each family: without B0, with a background that flashes, and with one that stays alive.
fn random_rules(random: &mut TestRng) -> Vec<String> {
    let mut rules = vec!["B3/S23".into(), format!("W{}", 2 * random.random_range(0..128))];
    for (has_b0, has_top) in [(false, random.random()), (true, false), (true, true)] {
        let zero = if has_b0 { "0" } else { "" };
        let top = |count: usize| if has_top { count.to_string() } else { String::new() };
        for (most, suffix) in [(8, ""), (6, "H"), (4, "V")] {
            let (birth, survival) =
                (some_of(&"12345678"[..most], 0.4, random), some_of(&"01234567"[..most], 0.5, random));
            rules.push(format!("B{zero}{birth}/S{survival}{}{suffix}", top(most)));
        }
        rules.push(format!("B{zero}{}/S{}{}", isotropic_half(random), isotropic_half(random), top(8)));
        for length in [64, 16, 4] {
            let mut table = Vec::from_iter((0..length).map(|_| random.random::<u8>()));
            table[0] = table[0] & 0x7f | u8::from(has_b0) << 7;
            table[length - 1] = table[length - 1] & 0xfe | u8::from(has_top);
            rules.push(format!("MAP{}", base64::engine::general_purpose::STANDARD_NO_PAD.encode(table)));
        }
    }
    rules
}

/// How the engines differ from Golly on a soup, if they do.
fn difference(notation: &str, algorithm: Option<&str>, seed: u64) -> Option<String> {
    let (rule, grid) = Rule::parse_with_grid(notation).unwrap();
    let states =
        (0..6400u64).map(|at| if at % 3 == 0 { 1 + (at * at / 7 + seed) % (rule.states() as u64 - 1) } else { 1 });
    let soup = Pattern::from_array(80, &Vec::from_iter(states.map(|state| state as u8)));
    let soup = soup.intersection(&Pattern::random(80, 80, 0.4, seed).unwrap()).translate(-40, -40);
    let topology = grid.unwrap_or_default();
    let inside = topology.bounds().unwrap_or_else(|| {
        let span = |side: Option<u32>| side.map_or((-20, 19), |side| (-(side as i32 / 2), (side as i32 - 1) / 2));
        let ((left, right), (top, bottom)) = (span(topology.width()), span(topology.height()));
        Bounds::new(left, top, right, bottom)
    });
    let mut start = document_of(soup.crop(&inside));
    let (first, generations) = (seed % 2, 20 + seed / 2 % 20);
    (start.rule, start.topology, start.generation) = (rule, topology, first.into());

    let flashes = start.rule.background(&1u8.into()) != start.rule.background(&2u8.into());
    let cells = written(&start, Format::Rle).0.replace(&start.rule.to_string_with_grid(&topology), notation);
    let algorithm = algorithm.unwrap_or(if flashes { "QuickLife" } else { "HashLife" });
    let answer = golly(cells.as_bytes(), algorithm, first + generations);
    let spelling = start.rule.to_string_with_grid(&topology);
    if !answer.lines().any(|line| line.ends_with(&format!(" {spelling}"))) {
        return Some(format!("Golly does not spell it {spelling}: {answer:.200}"));
    }
    // Without a position, the cells must not be fitted to the grid.
    let wanted = read(answer.replace(&spelling, &start.rule.to_string())).pattern;
    EngineKind::ALL.iter().find_map(|&engine| {
        let mut universe = Universe::from_document(start.clone()).unwrap();
        let mut settings = universe.settings().clone();
        settings.engine = engine;
        universe.set_settings(settings);
        match universe.advance(generations) {
            Ok(()) => {}
            // One engine may decline a bounded grid or a wide rule, but the automatic choice may not.
            Err(ticklife::Error::Unsupported { .. })
                if engine != EngineKind::Auto && (!topology.is_plane() || algorithm == "Larger than Life") =>
            {
                return None;
            }
            Err(error) => return Some(format!("{}: {error}", engine.name())),
        }
        let found = universe.snapshot();
        let agrees = if !answer.starts_with("[M2]") { shape(&found) == shape(&wanted) } else { found == wanted };
        (!agrees).then(|| format!("{} has other cells", engine.name()))
    })
}

#[test]
#[ignore = "needs Golly"]
fn every_engine_agrees_on_every_rule_family_and_grid() {
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut cases = Vec::new();
    for grid in GRIDS {
        for rule in random_rules(&mut random) {
            cases.push((rule + grid, random.random::<u32>()));
        }
    }
    check_all(cases, |(notation, seed)| difference(notation, None, (*seed).into()));
}

#[test]
#[ignore = "needs Golly"]
fn every_engine_agrees_on_rules_with_more_states() {
    let random = &mut TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut cases = Vec::new();
    for grid in GRIDS {
        let (states, mut table) = (random.random_range(3..40), Vec::from_iter((0..16).map(|_| random.random::<u8>())));
        table[0] &= 0x7f;
        let rules = [
            format!("{}/{}/{states}", some_of("012345678", 0.5, random), some_of("2345678", 0.4, random)),
            format!("{}/{}/{states}H", some_of("0123456", 0.5, random), some_of("123456", 0.4, random)),
            format!("{}/{}/{states}V", some_of("01234", 0.5, random), some_of("1234", 0.4, random)),
            format!("{}/{}/{states}", isotropic_half(random), isotropic_half(random)),
            format!("MAP{}/{states}", base64::engine::general_purpose::STANDARD_NO_PAD.encode(table)),
        ];
        cases.extend(rules.map(|rule| (rule + grid, "Generations")));
        cases.extend(["LifeHistory", "WireWorld"].map(|rule| (format!("{rule}{grid}"), "RuleLoader")));
    }
    for grid in ["", ":P37,22", ":T37,22", ":T64,64", ":T3,2", ":P0,23"] {
        for (shape, middle) in [('M', 0), ('M', 1), ('N', 0), ('N', 1), ('C', 0), ('C', 1)] {
            let (range, states) = (random.random_range(1..7u32), [0, 3, 9][random.random_range(0..3)]);
            let [survival, birth] = [(); 2].map(|()| random.random_range(1..=range * range + 1));
            let counts = format!("S{survival}..{},B{birth}..{}", survival + range * range, birth + range);
            cases.push((format!("R{range},C{states},M{middle},{counts},N{shape}{grid}"), "Larger than Life"));
        }
    }
    let files = files_under(&golly_folder().join("Rules")).into_iter().filter_map(|path| {
        let rule = Rule::from_definition(&String::from_utf8_lossy(&fs::read(&path).unwrap())).ok()?;
        (path.file_stem()? == &*rule.to_string()).then(|| rule.to_string())
    });
    // These have built-in namesakes, which are spelled otherwise.
    let files = Vec::from_iter(files.filter(|name| !["Life", "BriansBrain", "StarWars"].contains(&&name[..])));
    assert!(files.len() > 40);
    cases.extend(files.into_iter().map(|name| (name + ":T30,24", "RuleLoader")));
    check_all(cases.into_iter().zip(0..), |((notation, algorithm), seed)| difference(notation, Some(algorithm), *seed));
}

#[test]
#[ignore = "needs Golly"]
fn golly_opens_what_is_written() {
    let soup = Pattern::random(90, 50, 0.3, 1).unwrap();
    let patterns = [soup.translate(-70, 3), soup.union(&soup.translate(300, -200)), drawn("O"), drawn(GLIDER)];
    for (pattern, notation) in patterns.into_iter().zip(["B3/S23", "B2-a/S12", "B2/S34H", "B36/S23:K20*,10"]) {
        for has_notes in [false, true] {
            let mut document = document_of(pattern.clone());
            let (rule, grid) = Rule::parse_with_grid(notation).unwrap();
            (document.rule, document.topology) = (rule, grid.unwrap_or_default());
            if has_notes {
                (document.name, document.author) = (Some("3o$3o!".into()), Some("André".into()));
                document.comments = vec!["x = 1, y = 1".into(), String::new(), "blob ".repeat(9000)];
            }
            for format in [Format::Rle, Format::Macrocell, Format::Life106, Format::Cells] {
                let text = written(&document, format).0;
                for bytes in [text.as_bytes(), &gzip(&text)] {
                    let found = read(golly(bytes, "HashLife", 0));
                    if format == Format::Cells {
                        assert_eq!(shape(&found.pattern), shape(&pattern), "{format}, {notation}");
                    } else {
                        assert_eq!(found.pattern, pattern, "{format}, {notation}");
                        assert_eq!(found.rule.to_string_with_grid(&found.topology), notation, "{format}");
                    }
                }
            }
        }
    }
}

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).expect("Golly's patterns are missing").map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

#[test]
#[ignore = "needs Golly"]
fn the_collection_opens_without_warnings() {
    let is_pattern = |path: &PathBuf| !["lua", "py"].iter().any(|other| path.extension() == Some(other.as_ref()));
    let files = Vec::from_iter(files_under(&golly_folder().join("Patterns")).into_iter().filter(is_pattern));
    assert!(files.len() > 300);
    check_all(files, |path| match format::open(path, &ReadOptions::default()) {
        // This file does hold two patterns, of which Golly takes the second for a comment.
        Ok(document) if path.ends_with("line-puffer-unstable.rle") => {
            (!document.warnings.iter().any(|warning| warning.to_string().contains("a second pattern")))
                .then(|| "no warning".into())
        }
        // Its #CXRLE line comes after other comments, where Golly ignores it too.
        Ok(document) if path.ends_with("CY_Lee_computer.zip") => document.pattern.is_empty().then(|| "no cells".into()),
        Ok(document) => {
            document.warnings.iter().map(ToString::to_string).find(|warning| !warning.contains("of the archive's"))
        }
        Err(error) => Some(error.to_string()).filter(|error| !error.contains("holds no pattern")),
    });
}
