//! One glider, as it arrives from editors, forums, mail, web pages and programs.

use super::*;

/// A glider in every format.
const FILES: [&str; 9] = [
    "#N Glider\n#C A comment\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n",
    "bo$2bo$3o!\n",
    "!Name: Glider\n.O.\n..O\nOOO\n",
    ".#.\n..#\n###\n",
    "#Life 1.05\n#D A comment\n#N\n#P 0 0\n.*\n..*\n***\n",
    "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\n",
    "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#L .A$..A$\n#L 3A\n",
    "[M2] (golly 3.3)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n",
    "0 1 0\n0 0 1\n1 1 1\n",
];

fn each_line(file: &str, change: impl Fn(&str) -> String) -> String {
    file.lines().map(|line| change(line) + "\n").collect()
}

/// What editors, mail, forums, pages and programs do to a file.
pub const WRAPPERS: &[fn(&str) -> String] = &[
    |file| file.into(),
    |file| file.trim_end().into(),
    |file| file.replace('\n', "\r\n"),
    |file| file.replace('\n', "\r"),
    |file| file.replace('\n', "\r\r\n"),
    |file| file.replace('\n', "\u{2028}"),
    |file| file.replace('\n', "  \n"),
    |file| file.replace(' ', "\u{a0}"),
    |file| file.to_uppercase(),
    |file| file.to_lowercase(),
    |file| format!("\u{feff}{file}"),
    |file| format!("\n\n{file}\n\n\x1a\0\0"),
    |file| each_line(file, |line| format!("    {line}")),
    |file| each_line(file, |line| format!("\t{line}")),
    |file| each_line(file, |line| format!("\u{200b}{line}\u{200e}")),
    |file| each_line(file, |line| format!("> {line}")),
    |file| each_line(file, |line| format!(">> > {line}")),
    |file| each_line(file, |line| format!("&gt; {line}")),
    |file| each_line(file, |line| format!("  /// {line}")),
    |file| each_line(file, |line| format!("\x1b[1;32m{line}\x1b[0m")),
    |file| each_line(file, |line| format!("{line}<br />")),
    |file| each_line(file, |line| format!("<div class=\"line\">{line}</div>")),
    |file| each_line(file, |line| format!("`{line}`")),
    |file| each_line(file, |line| format!("[tt]{line}[/tt]")),
    |file| file.split('\n').zip(1..).map(|(line, number)| format!("{number}: {line}\n")).collect(),
    |file| each_line(file, |line| format!("    \"{line}\\n\" +")),
    |file| {
        format!("On Monday, a reader wrote:\n{}\nThanks, that works.\n", each_line(file, |line| format!("> {line}")))
    },
    |file| format!("Code: Select all\n{file}Show in Viewer\n"),
    |file| format!("Code: Select all{file}"),
    |file| format!("Look at this one:\n\n{file}\nfound by bob, too good\n"),
    |file| format!("[code]{}[/code]", file.trim_end()),
    |file| format!("[quote=\"A reader\"]Try [CODE=rle]{}[/CODE] it flies[/quote]", file.trim_end()),
    |file| format!("```\n{file}```\n"),
    |file| format!("```{}```", file.trim_end()),
    |file| format!("Gliders\n=======\nIt moves at c/4.\n\n```text\n{file}```\n\nThat's all.\n"),
    |file| format!("~~~rle\n{file}~~~\n"),
    |file| format!("<pre><code>{file}</code></pre>"),
    |file| {
        format!(
            "<!DOCTYPE html>\n<html><head><title>Glider</title><script>x = 3, y = 1</script></head>\n<body><p>A glider:</p><textarea>{file}</textarea></body></html>"
        )
    },
    |file| file.replace('\n', "<br>"),
    |file| file.replace('\n', "\\n"),
    |file| format!("seed = \"\"\"\n{file}\"\"\"\n"),
    |file| format!("seed = '''{}'''\n", file.trim_end()),
    |file| format!("let seed = r#\"\n{file}\"#;\n"),
    |file| format!("const seed = `{}`;\n", file.trim_end()),
    |file| format!("{{\"name\": \"glider\", \"pattern\": {file:?}}}"),
    |file| file.replace('*', "\\*").replace('$', "\\$"),
];

#[test]
fn every_format_survives_every_wrapper() {
    check_gliders(FILES.iter().flat_map(|file| WRAPPERS.iter().map(|wrap| wrap(file))));
}

#[test]
fn every_format_survives_every_encoding() {
    let encodings: &[fn(&str) -> Vec<u8>] = &[
        |file| [0xfeff].into_iter().chain(file.encode_utf16()).flat_map(u16::to_le_bytes).collect(),
        |file| [0xfeff].into_iter().chain(file.encode_utf16()).flat_map(u16::to_be_bytes).collect(),
        |file| gzip(file),
        |file| gzip(gzip(file)),
        |file| [gzip(&file.as_bytes()[..5]), gzip(&file.as_bytes()[5..]), vec![0; 9]].concat(),
    ];
    let files = FILES.iter().flat_map(|file| [file.to_string(), format!("\u{feff}{file}")]);
    check_gliders(files.flat_map(|file| encodings.iter().map(move |encode| encode(&file))));
}

#[test]
fn another_encoding_is_named_and_never_misread() {
    let read = |bytes: &[u8]| ticklife::format::read(bytes, &Default::default());
    let glider = format!("{HEADER}\n{BODY}\n");
    let unmarked = Vec::from_iter(glider.encode_utf16().flat_map(u16::to_le_bytes));
    let wide = Vec::from_iter(format!("\u{feff}{glider}").chars().flat_map(|c| u32::from(c).to_le_bytes()));
    // In Windows-1252 these are a middle dot for a dead cell, and an O or a bullet for a live one.
    for bytes in [&unmarked[..], &wide, b"\xb7O\xb7\n\xb7\xb7O\nOOO\n", b"\xb7\x95\xb7\n\xb7\xb7\x95\n\x95\x95\x95\n"] {
        assert!(read(bytes).unwrap_err().to_string().contains("UTF-8"), "{bytes:?}");
    }
    let commented = read(&[b"#C Andr\xe9\n", glider.as_bytes()].concat()).unwrap();
    assert_eq!((commented.comments, commented.pattern.population()), (vec!["Andr\u{fffd}".into()], 5u8.into()));
    check_gliders(["<pre>&middot;O&middot;\n&middot;&middot;O\nOOO</pre>"]);
}

#[test]
fn untidy_rle() {
    check_gliders([
        format!("{HEADER} {BODY}"),
        format!("{HEADER} b o $ 2 b o $ 3 o !"),
        format!("x=3,y=3,rule=b3/s23\n{BODY}"),
        format!("x=3 y=3 {BODY}"),
        format!("x = 3, y = 3, rule = B3 / S23\n{BODY}"),
        format!("x = 3, y = 3, rule = B3 / S23 {BODY}"),
        format!("x = 3, y = 3, rule = Conway's Game of Life\n{BODY}"),
        format!("x = 3, y = 3, rule = \"B3/S23\",\n{BODY}"),
        format!("x = 3, y = 3, rule = B3/S23, h = 0, v = 0\n{BODY}"),
        format!("x = 3, y = 3, rule =\n{BODY}"),
        format!("x = 3,\ny = 3\n{BODY}"),
        format!("x = 3\ny = 3\nrule = B3/S23\n{BODY}"),
        format!("#N Glider #C It flies. {HEADER} {BODY}"),
        format!("#Life 1.05\n{HEADER}\n{BODY}"),
        format!("# {HEADER}\n# {BODY}"),
        format!("/*\n * {HEADER}\n * {BODY}\n */"),
        format!("{{\"rle\": {:?}}}", format!("#C Not \"3o$3o!\" but\n{HEADER}\n{BODY}")),
        format!("+{HEADER}\n+{BODY}"),
        format!("9 {HEADER}\n10 bo$2bo$\n11 3o!"),
        format!("x = 0, y = 0\n{BODY}"),
        format!("x = 2000000000, y = 2000000000\n{BODY}"),
        format!("x = 99999999999999999999999, y = 3\n{BODY}"),
        format!("#P 0 0\n#R 5 -5\n{HEADER}\n{BODY}"),
        format!("#C {}\n{HEADER}\n{BODY}", "blob ".repeat(9000)),
        format!("#C x = 9, y = 9 <b>[code]</b> 3o$3o!\n{HEADER}\n{BODY}"),
        format!("{HEADER}\n#C A comment\nbo$2\nbo$\n\n# Another\n3o\n!"),
        format!("{HEADER}\nBo$2bo$3o!"),
        format!("{HEADER}\nbO$2bO$3O!"),
        format!("{HEADER}\nbx$2by$3o!"),
        format!("{HEADER}\nbob$2bo$3o2$!"),
        format!("{HEADER}\nｂｏ＄２ｂｏ＄３ｏ！"),
        format!("{{{{EmbedViewer\n|rle = {HEADER}\n{BODY}\n|position = center}}}}"),
        format!("Try `{BODY}` in a viewer."),
        format!("Try this: {BODY} It flies."),
        format!("pattern = lifetree.pattern(\"{BODY}\")"),
        format!("\"{HEADER}\n{BODY}\""),
        format!("bob!\n{HEADER}\n{BODY}"),
        "bo\n$2bo$3o!".into(),
        "bob\n$bbo$ooo!".into(),
        "Thanks for that\nbob!\n\n.O\n..O\nOOO".into(),
        "Look at this\n\n.*\n..*\n***\n\nIt flies".into(),
        ".A$2.A$3A!".into(),
        ".*$..*$***!".into(),
    ]);
}

#[test]
fn a_rule_is_found_in_a_damaged_header() {
    let headers = [
        "x = 3, y = 3,\nrule = B36/S23",
        "x = 3, y = 3, Rule = 23/36",
        "x = 3, y = 3, rule: B36/S23",
        "x = 3, y = 3, rule = 'B36/S23'",
        "= 3, y = 3, rule = B36/S23",
        "rule = B36/S23",
        "Rule: B36/S23",
        "#r 23/36\nx = 3, y = 3",
        "#R B36/S23\nx = 3, y = 3",
        "#r 2/2\nx = 3, y = 3, rule = HighLife",
    ];
    check_all(headers, |header| {
        let rule = read(format!("{header}\n{BODY}")).rule.to_string();
        (rule != "B36/S23").then_some(rule)
    });
}

#[test]
fn comments_keep_their_words() {
    let comment = "André’s “glider” – <b>see</b> C:\\new &amp; `this`…";
    assert_eq!(read(format!("> #C {comment}\n> {HEADER}\n> {BODY}")).comments, [comment]);
}

#[test]
fn what_was_assumed_is_said() {
    check_warnings(&[
        ("x = 3, y = 3\nbo$2bo$3o", GLIDER, "line 2: the cells do not end"),
        ("x = 3, y = 3\nbo$2bo$3o\nfound by bob, too good", GLIDER, "do not end"),
        ("x = 3, y = 3\n0bo$2bo$3o!", GLIDER, "count of 0"),
        ("x = 3, y = 3\nbo$2bo$3o2!", GLIDER, "count before"),
        ("x = 3, y = 3\nbo$2bo$3o!\nx = 2, y = 1\n2o!", GLIDER, "line 3: a second pattern"),
        ("#Life 1.06\n0 0\n#Life 1.06\n5 5", "O", "line 3: a second pattern"),
        ("x = 3, y = 3\nbo$2bo$3o\nsorry", GLIDER, "do not end"),
        ("x = 3, y = 3\nbo$2bo$3o\n-- \nBob", GLIDER, "do not end"),
        ("x = 1, y = 1\nbo$2bo$3o!", GLIDER, "line 1: the header says 1x1, but the cells take 3x3"),
        ("x = 3, y = 3\nbo$3o!", ".O. OOO", "the cells take 3x2"),
        ("#N Two x = 3, y = 3 bo$2bo$3o! #C And x = 2, y = 1 2o!", GLIDER, "a second pattern"),
        ("[M2]\n", "", "no live cells"),
        ("#C First\n#CXRLE Pos=5,5\nx = 3, y = 3\nbo$2bo$3o!", GLIDER, "line 2: a #CXRLE line"),
        ("!Works in B36/S23\n.O\n..O\nOOO", GLIDER, "mentions B36/S23"),
        ("{\"rule\": \"B36/S23\", \"rle\": \"bo$2bo$3o!\"}", GLIDER, "the rule B36/S23 was taken"),
        ("x = 3, y = 3, rule = B3/S23:T2,3\nbo$2bo$3o!", ".O . OO", "dropped: 2"),
        ("Bob\nbo$2bo$3o!", GLIDER, "line 1: \"Bob\" is no part of a pattern"),
        ("Thanks for that,\nbob\n\nBox: bo$2bo$3o!", GLIDER, "the other text on lines 1 to 4"),
        ("Bob 3o!", "OOO", "\"Bob\" is no part"),
        ("Bob bo$2bo$3o!", GLIDER, "\"Bob\" is no part"),
        ("or bo$2bo$3o!", GLIDER, "\"or\" is no part"),
        ("a bo$2bo$3o!", GLIDER, "\"a\" is no part"),
        ("1. p4 bo$2bo$3o!", GLIDER, "\"1. p4\" is no part"),
        ("m <- matrix(c(0,1,0,\n0,0,1,\n1,1,1), nrow=3)", GLIDER, "R would fill it by columns"),
        ("Look at this\n\nBob\n\n3o!", "OOO", "the other text on lines 1 to 3"),
        ("Look here\n***\n.O\n..O\nOOO\n\n* * *\n", GLIDER, "the other text on lines 1 to 2 and 7"),
        ("Look here\n\n***\n\n.*\n..*\n***\n", "OOO . .O ..O OOO", "line 3: this line of stars was read as cells"),
        ("Hello there\n***\n***\nbye now", "OOO OOO", "stars was read as cells"),
        ("#Life 1.05\n.*\n\n***\nfound by me", ".O OOO", "line 4: this line of stars"),
        ("xp3_7", "O O O", "under B3/S23 this is not an oscillator of period 3"),
        ("xp4_7", "O O O", "not an oscillator of period 4"),
        ("xp4_153", "OOO ..O .O", "not an oscillator"),
        ("xq2_7", "O O O", "not a spaceship"),
        ("xs3_7", "O O O", "not a still life"),
        ("xq4_153\nxs4_33", "OOO ..O .O", "line 2: a second pattern"),
    ]);
}

#[test]
fn emphasis_around_runs_is_no_cells() {
    check_gliders(["**bo$2bo$3o!**", "Here it is: **bo$2bo$3o!**", "*bo$2bo$3o!*", ".*$2.*$3*!", "b o$2bo$3o!"]);
}
