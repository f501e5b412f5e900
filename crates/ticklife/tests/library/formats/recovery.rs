//! Accounting for every line: what is cells, what is set aside, and what the caller must choose.

use super::*;

/// Checks that each input gives the picture, with its top left corner at that place.
#[track_caller]
fn check_places(cases: &[(&str, &str, (i64, i64))]) {
    check_all(cases, |&&(input, picture, (x, y))| match try_read(input) {
        Err(error) => Some(error.to_string()),
        Ok(read) => (read.pattern != drawn(picture).translate(x, y)).then(|| format!("{:?}", read.pattern)),
    });
}

/// The whole board of a matrix, with blanks between its rows.
fn board(document: &Document) -> String {
    written(document, Format::Matrix).0.trim().replace('\n', " ")
}

#[test]
fn a_row_that_starts_like_a_comment_is_a_row() {
    check_warnings(&[
        ("0#0\n00#\n###\n0#0\n##0\n", ".O. ..O OOO .O. OO.", "\"#\" was read as alive"),
        ("#00\n#0#\n0#0\n", "O.. O.O .O.", "\"#\" was read as alive"),
        ("0 # 0\n0 # 0\n0 # 0\n", "O O O", "\"#\" was read as alive"),
        ("#O\nO#\n#O\n", "O. .O O.", "\"#\" was read as alive"),
    ]);
    check_gliders(["# 2 lines\n.#.\n..#\n###\n# of words", ".%.\n..%\n%%%\n", ".!.\n..!\n!!!\n"]);
    check_refusals(&[("#?.\n..#\n###\n", Some(1), "not a cell")]);
}

#[test]
fn an_empty_pattern_is_read_whatever_its_comments_mention() {
    check_warnings(&[("[M2]\n#C a<br>b!\n", ".", "no live cells"), ("#Life 1.06\n#D a<br>b!\n", ".", "no live cells")]);
    check_warnings(&[("!Once [M2]\n.\n", ".", "no live cells"), ("!Was bo$2bo$3o!\n..\n..\n", ".", "no live cells")]);
}

#[test]
fn an_address_in_a_comment_does_not_replace_the_cells() {
    check_gliders(["!a.example/object/xs4_33/b3s23\n.O\n..O\nOOO\n", "Unlike a.example/object/xs4_33\n.O\n..O\nOOO\n"]);
}

#[test]
fn entities_are_cells() {
    check_gliders([
        "<pre>\n&middot;O&middot;\n&middot;&middot;O\nOOO\n</pre>\n",
        "&#183;&bull;&#183;\n&#183;&#183;&bull;\n&bull;&bull;&bull;\n",
        "<pre>&nbsp;#&nbsp;\n&nbsp;&nbsp;#\n###</pre>",
        "<pre>&ensp;#&ensp;\n&emsp;&thinsp;#\n###</pre>",
    ]);
}

#[test]
fn the_layout_of_markup_makes_no_empty_rows() {
    check_gliders([
        "<div>\n.O.\n</div>\n<div>\n..O\n</div>\n<div>\nOOO\n</div>\n",
        "<div>\n  <p>.O.</p>\n</div>\n<div>\n  <p>..O</p>\n  <p>OOO</p>\n</div>\n",
        "<p>.O.\n<br>\n..O\n<br>OOO</p>",
        "<pre>.O.\n<span\nclass=row>..O</span>\nOOO</pre>",
        "<table>\n<tr>\n<td>.</td>\n<td>O</td>\n<td>.</td>\n</tr>\n<tr>\n<td>.<td>.<td>O\n</tr>\n<tr><td>O<td>O<td>O</table>",
        "[\n\".O\",\n\n\"..O\",\n\"OOO\"\n]",
    ]);
    for page in ["<p>OO<br><br>.O</p>", "<div>OO</div>\n<div></div>\n<div>.O</div>", "<pre>OO<br>\n<br>\n.O</pre>"] {
        assert_eq!(read(page).pattern, drawn("OO . .O"), "{page}");
    }
}

#[test]
fn a_banner_around_a_comment_is_no_row() {
    let inputs = ["##########\n# glider #\n##########\n.#.\n..#\n###\n", "# A glider\n#\n.#.\n..#\n###\n"];
    check_all(inputs, |input| {
        try_read(input).ok().filter(|read| read.pattern != drawn(GLIDER)).map(|read| format!("{:?}", read.pattern))
    });
    check_places(&[
        ("# A ship\n###\n#..\n.#.\n", "OOO O.. .O.", (0, 0)),
        ("# A ship\n#\n#.#\n##\n", "O O.O OO", (0, 0)),
    ]);
}

#[test]
fn a_block_keeps_its_position_without_a_version() {
    check_places(&[
        ("#P-10,-10\n.*\n..*\n***\n", GLIDER, (-10, -10)),
        ("#Life 1.05\n#P-10,-10\n.*\n..*\n***\n", GLIDER, (-10, -10)),
        ("Try this:\n#D A glider\n#P7 8\n.*\n..*\n***\n", GLIDER, (7, 8)),
    ]);
}

#[test]
fn marks_after_a_name_make_another_name() {
    check_refusals(&[
        ("x = 1, y = 1, rule = HighLife++\no!", Some(1), "HighLife++"),
        ("x = 1, y = 1, rule = HighLife--\no!", Some(1), "HighLife--"),
        ("x = 1, y = 1, rule = High*Life\no!", Some(1), "High*Life"),
    ]);
    assert_eq!(read("x = 1, y = 1, rule = day_and-night\no!").rule.to_string(), "B3678/S34678");
}

#[test]
fn commas_separate_the_marks_of_a_spreadsheet() {
    for (input, picture, width) in
        [("x,x,\nx,x,\n", "OO OO", 3u8), (",x,x\n,x,x\n", ".OO .OO", 3), ("x,,x\nx,,x\n", "O.O O.O", 3)]
    {
        let document = read(input);
        assert_eq!((document.pattern, document.frame.unwrap().width()), (drawn(picture), width.into()), "{input}");
    }
    assert_eq!(board(&read(",1,,\n,,1,\n1,1,1,\n")), "0100 0010 1110");
    check_warnings(&[(",x\n,,x\nx,x,x\n", GLIDER, "commas were read as separating")]);
}

#[test]
fn json_is_parsed() {
    check_gliders([
        "{\"name\": \"a\\nship\", \"rows\": [[0,1,0],\n[0,0,1],\n[1,1,1]]}",
        "{'name': 'a\\nship', 'rows': [[0,1,0],\n[0,0,1],\n[1,1,1]]}",
        "{\"name\": \"ship\", \"rows\": [\".O.\", \"..O\", \"OOO\"]}",
        "{\"note\": \"see [below]\", \"rows\": [\n  \".O.\",\n  \"..O\",\n  \"OOO\"\n], \"period\": 4}",
        "{\"board\": {\"rows\": [\"\\u002eO\", \"..O\", \"OOO\"], \"tags\": [\"small\", \"ship\"]}}",
        "Here:\n```json\n[{\"rle\": \"x = 3, y = 3\\r\\nbo$2bo$3o!\"}]\n```",
        r#"{"cells": ".O\r\r\n..O\r\r\nOOO\r\r\n"}"#,
    ]);
    check_refusals(&[
        ("{\"name\": \"ship\",\n\"rows\": [[0,1,0],\n[0,0],\n[1,1,1]]}", Some(3), "has 2 entries"),
        ("{'name': 'a\\nship', 'rows': ['.O.',\n'..O',\n'OOO']}", Some(1), "not a cell"),
    ]);
}

#[test]
fn a_rule_counts_wherever_its_format_allows() {
    let inputs = [
        "x = 3, y = 3\n#r 23/36\nbo$2bo$3o!",
        "x = 3, y = 3\nbo$\n#r23/36\n2bo$3o!",
        "#r 23/36\n#C A comment that a mail\nprogram wrapped\nx = 3, y = 3\nbo$2bo$3o!",
        "#MCell 4.20\n#RULE 23/3\n#RULE 6\n#L .A$..A$3A",
        "#MCell 4.20\n#RULE 23/36\n#RULE 23/3\n#L .A$..A$3A",
        "#MCell 4.20\n#RULE 23/36\nx = 3, y = 3\nbo$2bo$3o!",
        "#MCell 4.20\n#RULE 23/3\nx = 3, y = 3, rule = B36/S23\nbo$2bo$3o!",
        "Look:\n> #MCell 4.20\n> #RULE 23/36\n> bo$2bo$3o!\nThanks",
    ];
    check_all(inputs, |input| {
        let Document { rule, pattern, .. } = read(input);
        (rule.to_string() != "B36/S23" || pattern != drawn(GLIDER)).then(|| format!("{rule} {pattern:?}"))
    });
    check_warnings(&[("x = 3, y = 3\nbo$2bo$3o!\n#r 23/36", GLIDER, "line 3: a rule after the end")]);
    for label in ["!Rule: 23/36", "Rule: 23/36"] {
        assert_eq!(read(format!("{label}\n.O\n..O\nOOO")).rule.to_string(), "B36/S23");
    }
}

#[test]
fn a_rules_file_may_not_contradict_the_notation_that_names_it() {
    let pattern = "x = 1, y = 1, rule = B36S23\no!\n";
    let table = "@RULE B36S23\n@TABLE\nn_states:2\nneighborhood:Moore\nsymmetries:permute\n0,1,0,0,0,0,0,0,0,1\n";
    let refusal = try_read([pattern, table].concat()).unwrap_err().to_string();
    assert!(refusal.contains("holds another rule"), "{refusal}");
}

#[test]
fn xlife() {
    check_places(&[
        ("#A\n11 20\n12 21\n10 22\n11 22\n12 22\n", GLIDER, (10, 20)),
        ("#R\n0 -1\n1 0\n-1 1\n0 1\n1 1\n", GLIDER, (-1, -1)),
        ("#P 0 0\n**\n**\n#R 4 1\n0 0\n1 0\n#A\n3 0\n", "OO.O OO..OO", (0, 0)),
    ]);
    check_refusals(&[
        ("#P 0 0\n***\n#I elsewhere 10 10\n", Some(3), "\"elsewhere\""),
        ("#I glider 0 0\n#I block 9 9\n", Some(1), "\"glider\""),
        ("#R 9223372036854775807 0\n1 0\n", Some(2), "64-bit"),
    ]);
}

#[test]
fn the_commands_of_dblife_move_nothing() {
    check_places(&[
        ("! two\n2O\n2O\n3j4l@!\n3O\n", "OO OO . OOO", (0, 0)),
        ("! ship\n5k10h@!.O\n2.O\n3O\n", GLIDER, (0, 0)),
        ("! ship\n5k10h@!\n.O\n2.O\n3O\n", GLIDER, (0, 1)),
        ("> ! two\n> 2O\n> 2u@!\n> 3.\n> .2O\n", "OO . . .OO", (0, 0)),
    ]);
}

#[test]
fn a_script_that_changes_cells_is_named() {
    check_warnings(&[
        ("x = 3, y = 3\nbo$2bo$3o!\n#C [[ PASTE 2o$2o! 10 10 ]]\n", GLIDER, "PASTE was not run, so LifeViewer"),
        ("#C [[ ZOOM 4\n#C randomize ]]\nx = 3, y = 3\nbo$2bo$3o!", GLIDER, "RANDOMIZE was not run"),
        ("See:\nx = 3, y = 3\nbo$2bo$3o!\n#C [[ RANDOMIZE ]]\n", GLIDER, "LifeViewer"),
    ]);
    check_gliders(["#C Paste it [[ ZOOM 4 \"now paste it\" ]]\nbo$2bo$3o!"]);
}

#[test]
fn talk_of_a_rule_is_no_rule() {
    check_gliders([
        "#C Try it! @RULE Foo\nx = 3, y = 3\nbo$2bo$3o!",
        "!Try it! @RULE Foo\n.O\n..O\nOOO",
        "@RULE Foo starts such a file\nx = 3, y = 3\nbo$2bo$3o!",
    ]);
}

#[test]
fn a_size_above_a_board_is_no_row() {
    for heading in ["3 4 7", "4 3", "3\n4", "3 4\n7", "7 3 4", "3\n4\n100"] {
        for rows in ["0 1 0 0\n0 0 1 0\n1 1 1 0\n", "0100\n0010\n1110\n"] {
            let document = read(format!("{heading}\n{rows}"));
            assert_eq!((board(&document), document.warnings), ("0100 0010 1110".into(), vec![]), "{heading}");
        }
    }
    for (input, rows) in [("2\n2\n1 1\n1 1\n", "11 11"), ("2 2\n1 1\n1 0\n", "11 10")] {
        assert_eq!(board(&read(input)), rows, "{input}");
    }
    check_gliders(["3 3 7\n0 1 0\n0 0 1\n1 1 1\n", "3\n5\n-X---\n--X--\nXXX--\n", "3 3 1\n. * .\n. . *\n* * *\n"]);
    check_places(&[("3\n3\n---\nXXX\n---\n", "OOO", (0, 1)), ("XXX\n---\nXXX\n", "OOO . OOO", (0, 0))]);
    check_warnings(&[("5\n5\n-X---\n--X--\nXXX--\n", GLIDER, "line 1: these numbers are not the picture's size")]);
    check_refusals(&[("5 4 7\n0 1 0 0\n0 0 1 0\n1 1 1 0\n", Some(2), "has 4 entries")]);
}

#[test]
fn pairs_of_numbers_need_a_format() {
    let from = |input, format| try_read_with(input, |options| options.format = Some(format));
    for input in [
        "4 4\n4 5\n5 4\n",
        "x,y\n4,4\n4,5\n5,4\n",
        "cells = {(4, 4), (4, 5), (5, 4)}",
        "{\"live\": [[4,4],[4,5],[5,4]]}",
    ] {
        let refusal = try_read(input).unwrap_err().to_string();
        assert!(refusal.contains("--from life106 or --from matrix"), "{refusal}");
        assert_eq!(from(input, Format::Life106).unwrap().pattern, drawn("OO O").translate(4, 4), "{input}");
        assert_eq!(board(&from(input, Format::Matrix).unwrap()), "11 11 11", "{input}");
    }
    check_refusals(&[("{(0, 0), (0, 1), (1, 0), (1, 1)}", Some(1), "--from")]);
    assert_eq!(board(&read("1 0\n0 1\n1 1\n")), "10 01 11");
    assert_eq!(from("1 0\n0 1\n1 1\n", Format::Life106).unwrap().pattern, drawn(".O OO"));
    assert_eq!(from(BODY, Format::Macrocell).unwrap_err().to_string(), "the input is rle, and not macrocell");
    assert_eq!(from("O.\nO.\n\n.O\n.O\n", Format::Cells).unwrap().pattern, drawn("O O . .O .O"));
}

#[test]
fn a_flat_list_takes_the_size_that_is_given() {
    let lists = [
        "0 1 0 0 0 1",
        "010001",
        "0\n1\n0\n0\n0\n1\n",
        "0, 1, 0, 0,\n0, 1",
        "cells = [0, 1, 0, 0, 0, 1]",
        "{\"cells\": [0,1,0,0,0,1]}",
    ];
    let sized = |input| board(&try_read_with(input, |options| options.size = Some((3, 2))).unwrap());
    lists.into_iter().for_each(|list| assert_eq!(sized(list), "010 001", "{list}"));
    // Rows are not cut anew, so these do not fit.
    assert!(try_read_with("01\n00\n01\n", |options| options.size = Some((3, 2))).is_err());
}

#[test]
fn cells_may_be_two_characters_wide() {
    let pictures =
        ["+------+\n|  88  |\n|    88|\n|888888|\n+------+\n", "..##..\n....##\n######\n", "  []\n    []\n[][][]\n"];
    check_warnings(&pictures.map(|picture| (picture, GLIDER, "each pair of characters")));
    check_places(&[("##..\n##..\n..##\n..##\n", "OO OO ..OO ..OO", (0, 0)), ("..OO\nOOOO\n", "..OO OOOO", (0, 0))]);
}

#[test]
fn any_of_several_patterns_may_be_picked() {
    let texts = [
        "Try this:\nx = 3, y = 3\nbo$2bo$3o!\n\nOr this:\n#N Block\nx = 2, y = 2\n2o$2o!\n",
        ":two: It moves.\n\t.*.\n\t..*\n\t***\n  It stays.\n\t**\n\t**\n",
        "(check [[0 1 0] [0 0 1] [1 1 1]]\n       [[1 1] [1 1]])\n",
        "# glider\n.#\n..#\n###\n# block\n##\n##\n",
        "!Name: Glider\n.O\n..O\nOOO\n!Name: Block\nOO\nOO\n",
        "```\n.O\n..O\nOOO\n```\n```\nOO\nOO\n```\n",
        "#Life 1.06\n1 0\n2 1\n0 2\n1 2\n2 2\nand as macrocell\n[M2]\n**$**$\n",
        "010\n001\n111\nor as runs, 2o$2o!",
        "[{\"rows\": [\".O\", \"..O\", \"OOO\"]}, {\"rle\": \"2o$2o!\"}]",
    ];
    for text in texts {
        let picked = |number| try_read_with(text, |options| options.pick = Some(number));
        assert_eq!(
            [1, 2].map(|number| shape(&picked(number).unwrap().pattern)),
            [GLIDER, "OO OO"].map(drawn),
            "{text}"
        );
        assert!(picked(0).is_err() && picked(3).unwrap_err().to_string().contains("from 1 to 2"), "{text}");
        let message = try_read(text).map_or_else(|error| error.to_string(), |read| format!("{:?}", read.warnings));
        assert!(message.contains("there are 2 in all, and --pick N takes one"), "{text}: {message}");
    }
    let second = try_read_with(texts[0], |options| options.pick = Some(2)).unwrap();
    assert_eq!(second.name.unwrap(), "Block");
    assert!(try_read_with(BODY, |options| options.pick = Some(2)).unwrap_err().to_string().contains("only one"));
}

#[test]
fn the_lines_that_are_set_aside_are_named() {
    let warnings = |text: &str| Vec::from_iter(read(text).warnings.iter().map(ToString::to_string));
    assert_eq!(
        warnings("Hello all,\nlook:\n\n.O\n..O\nOOO\n\nBye now"),
        ["line 1: \"Hello all,\" is no part of a pattern, and was set aside with the other text on lines 1 to 2 and 8"]
    );
    for text in ["```\n> bo$2bo$3o!\n```", "int[][] b = {\n{0, 1},\n{1, 1}\n};", "# A comment\n01\n11", "3o!\nThe end"]
    {
        assert_eq!(warnings(text), [""; 0], "{text}");
    }
}
