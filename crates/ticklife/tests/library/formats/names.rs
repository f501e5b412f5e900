//! Patterns that are found by name, in a folder of files or in a Lexicon that is laid out as Golly's is.

use std::fs;

use super::*;

const LEXICON: &str = "<html><body>
<p><a name=blinker>:</a><b>blinker</b> Not the built-in one.
<pre><a href=\"lexpatt:\">\nOO\n</a></pre>
<p><a name=testers>:</a><b>Tester's ship</b> (c/4) A <a href=\"#term\">term</a> for a test.
<pre><a href=\"lexpatt:\">\n.O.\n..O\nOOO\n</a></pre> It ends as
<pre><a href=\"lexpatt:\">\nOO\nOO\n</a></pre>
<p><a name=trial>:</a><b>trial ship</b> = <a href=\"#testers\">Tester's ship</a>.
<p><a name=term>:</a><b>tester's term</b> It has no pattern.
</body></html>";

fn collection() -> (tempfile::TempDir, ReadOptions) {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("golly/Help/Lexicon/lex_t.htm", LEXICON),
        ("golly/Patterns/Ships/tester-two.rle", BODY),
        ("own/My_Tester.cells", "OOO"),
    ];
    for (path, text) in files {
        fs::create_dir_all(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), text).unwrap();
    }
    let mut options = ReadOptions::default();
    options.pattern_folders = vec![folder.path().join("golly"), folder.path().join("own")];
    (folder, options)
}

#[test]
fn a_name_opens_an_entry_or_a_file() {
    let (_folder, mut options) = collection();
    for (name, picture) in [
        ("testers-ship", GLIDER),
        ("Trial Ship", GLIDER),
        ("tester two", GLIDER),
        ("my-tester", "OOO"),
        ("blinker", "OOO"),
    ] {
        assert_eq!(format::open(name, &options).unwrap().pattern, drawn(picture), "{name}");
    }
    let first = format::open("testers ship", &options).unwrap();
    assert_eq!(first.name.unwrap(), "Tester's ship");
    assert!(first.warnings[0].to_string().contains("--pick"));
    assert!(format::open("testers shp", &options).unwrap_err().to_string().ends_with("did you mean Tester's ship?"));
    options.pick = Some(2);
    assert_eq!(format::open("testers ship", &options).unwrap().pattern, drawn("OO OO"));
}

#[test]
fn names_are_listed_by_a_part() {
    let (_folder, options) = collection();
    let listed = format::names("TESTER", &options);
    assert_eq!(Vec::from_iter(listed.iter().map(|entry| &entry.0)), ["Tester's ship", "tester-two", "My_Tester"]);
    assert_eq!(listed[0].1, "(c/4) A term for a test.");
    assert_eq!(format::names("blinker", &options).iter().filter(|entry| entry.0 == "blinker").count(), 1);
}

#[test]
#[ignore = "needs Golly"]
fn the_entries_of_gollys_lexicon_open() {
    let mut options = ReadOptions::default();
    options.pattern_folders.extend(std::env::var_os("GOLLY_DIR").map(Into::into));
    assert_eq!(format::open("Gray counter", &options).unwrap().pattern.population(), 26u8.into());
    let names = format::names("", &options).into_iter().filter(|(_, description)| !description.starts_with("Patterns"));
    check_all(names.step_by(20), |(name, _)| match format::open(name, &options) {
        Ok(document) => document.warnings.iter().map(ToString::to_string).find(|warning| !warning.contains("--pick")),
        Err(error) => Some(error.to_string()),
    });
}
