//! `convert` and `list`.

use std::fs;

use crate::Folder;

const FULL: &str =
    "#CXRLE Pos=-7,5 Gen=12\n#N A name\n#O An author\n#C A comment\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n";

#[test]
fn a_round_trip_keeps_everything() {
    let folder = Folder::with("in.rle", FULL);
    folder.output("convert in.rle -o out.mc.gz");
    assert_eq!(fs::read(folder.path("out.mc.gz")).unwrap()[..2], [0x1f, 0x8b]);
    assert_eq!(folder.output("convert out.mc.gz"), FULL);
    assert_eq!(folder.json("convert out.mc.gz")["generation"], "12");
}

#[test]
fn what_a_format_cannot_hold_is_named() {
    let finished = Folder::with("in.rle", FULL).ticklife("convert in.rle --format matrix");
    assert_eq!((finished.status, finished.stdout.as_str()), (Some(0), "010\n001\n111\n"));
    assert!(finished.stderr.starts_with("warning: ") && finished.stderr.contains("B36/S23"), "{finished:?}");
}

#[test]
fn the_extension_names_the_format_unless_an_option_does() {
    let folder = Folder::new();
    for (options, start) in [("a.rle", "#CXRLE"), ("a.mc", "[M2]"), ("a.lif", "#Life 1.06"), ("a.cells", "!Name")] {
        assert_eq!(folder.ticklife(&format!("convert glider -o {options}")).status, Some(0));
        assert!(folder.read(options).starts_with(start));
        assert_eq!(folder.ticklife(&format!("convert glider --format {}", &options[2..])).stdout, folder.read(options));
    }
    folder.refuses("convert glider -o a.rel", &["a.rel", "--format"]);
    folder.output("convert glider -o a.rel --format macrocell");
    assert_eq!(folder.output("convert glider -o - --format macrocell"), folder.read("a.rel"));
}

#[test]
fn a_file_can_be_converted_in_place() {
    let folder = Folder::with("pasted.rle", "[code]x=3,y=1\r\nooo![/code]");
    folder.output("convert pasted.rle -o pasted.rle");
    assert!(folder.read("pasted.rle").ends_with("x = 3, y = 1, rule = B3/S23\n3o!\n"));
}

#[test]
fn every_listed_name_opens() {
    let folder = Folder::new();
    let (lines, entries) = (folder.output("list"), folder.json("list"));
    assert!(lines.lines().count() >= 30);
    assert_eq!(lines.lines().count(), entries.as_array().unwrap().len());
    for (line, entry) in lines.lines().zip(entries.as_array().unwrap()) {
        let (name, description) = line.split_once(' ').unwrap();
        assert_eq!([&entry["name"], &entry["description"]], [name, description.trim()]);
        assert_ne!(folder.json(&format!("convert {name}"))["population"], "0");
    }
}

#[test]
fn completions_know_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish"] {
        let script = Folder::new().output(&format!("completions {shell}"));
        assert!(["identify", "checkpoint-every", "hashlife"].iter().all(|word| script.contains(word)), "{shell}");
    }
}

#[test]
fn options_choose_among_the_readings_of_an_input() {
    let folder = Folder::with("pairs", "4 4\n4 5\n5 4\n");
    folder.refuses("convert pairs", &["pairs, line 1", "--from"]);
    assert!(folder.output("convert pairs --from life106").ends_with("2o$o!\n"));
    std::fs::write(folder.path("two"), "a = [[1, 0], [0, 1]]\nb = [[0, 1], [1, 1]]\n").unwrap();
    folder.refuses("convert two", &["--pick"]);
    assert_eq!(folder.output("convert two --pick 2"), "01\n11\n");
    std::fs::write(folder.path("flat"), "0 1 0 0 0 1").unwrap();
    assert_eq!(folder.output("convert flat --size 3x2"), "010\n001\n");
}

#[test]
fn a_file_in_a_folder_of_patterns_is_known_by_its_name() {
    let folder = Folder::with("own-ship.rle", "bo$2bo$3o!");
    assert!(folder.output("convert own_ship --patterns .").ends_with("bo$2bo$3o!\n"));
    assert_eq!(folder.output("list ownship --patterns ."), "own-ship  own-ship.rle\n");
}
