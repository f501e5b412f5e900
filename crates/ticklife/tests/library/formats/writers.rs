//! The exact text of each format, and what each one warns of.

use std::error::Error as _;
use std::io;
use std::path::Path;

use ticklife::{BigInt, Topology};

use super::*;

fn full() -> Document {
    read(format!("#CXRLE Pos=-2,1 Gen=7\n#N Glider\n#O A reader\n#C Words\nx = 3, y = 3, rule = B36/S23:T6,8\n{BODY}"))
}

#[test]
fn each_format_keeps_what_it_can_and_names_the_rest() {
    let version = env!("CARGO_PKG_VERSION");
    let cases = [
        (
            Format::Rle,
            "#CXRLE Pos=-2,1 Gen=7\n#N Glider\n#O A reader\n#C Words\nx = 3, y = 3, rule = B36/S23:T6,8\nbo$2bo$3o!\n",
            None,
        ),
        (
            Format::Macrocell,
            &format!(
                "[M2] (ticklife {version})\n#R B36/S23:T6,8\n#G 7\n#N Glider\n#O A reader\n#C Words\n\
                 .......*$$......**$\n$*$*$\n4 0 0 1 2\n"
            ),
            None,
        ),
        (
            Format::Life106,
            "#Life 1.06\n#D Name: Glider\n#D Author: A reader\n#D Words\n#R B36/S23:T6,8\n-1 1\n0 2\n-2 3\n-1 3\n0 3\n",
            Some("the generation"),
        ),
        (
            Format::Cells,
            "!Name: Glider\n!Author: A reader\n!Rule: B36/S23:T6,8\n!Words\n\
             ......\n......\n......\n......\n......\n..O...\n...O..\n.OOO..\n",
            Some("the generation"),
        ),
        (
            Format::Matrix,
            "000000\n000000\n000000\n000000\n000000\n001000\n000100\n011100\n",
            Some("the name, the author, the comments, the rule B36/S23, the grid T6,8 or the generation"),
        ),
    ];
    for (format, text, lost) in cases {
        let warnings = Vec::from_iter(lost.map(|lost| format!("the {format} format cannot hold {lost}")));
        assert_eq!(written(&full(), format), (text.into(), warnings));
    }
}

#[test]
fn a_matrix_comes_back_unchanged_and_without_warnings() {
    assert_eq!(written(&read("0000\n0110\n0000\n"), Format::Matrix), ("0000\n0110\n0000\n".into(), vec![]));
}

#[test]
fn rle_lines_are_short_and_break_between_runs() {
    let (text, _) = written(&document_of(Pattern::random(300, 20, 0.1, 1).unwrap()), Format::Rle);
    assert!(text.lines().count() > 10);
    for line in text.lines().skip(2) {
        assert!(line.len() <= 70 && !line.ends_with(|c: char| c.is_ascii_digit()), "{line}");
    }
    assert!(!text.replace('\n', "").contains("b$"));
    assert_eq!(written(&Document::default(), Format::Rle).0, "#CXRLE Pos=0,0\nx = 0, y = 0, rule = B3/S23\n!\n");
}

#[test]
fn notes_cannot_break_out_of_their_lines() {
    let mut document = document_of(drawn(GLIDER));
    document.name = Some("Two\n3o!\x1b[2J".into());
    document.comments = vec!["One\rOOO\nx = 1, y = 1".into(), "é".repeat(30_000)];
    for format in [Format::Rle, Format::Cells, Format::Life106, Format::Macrocell] {
        let (text, _) = written(&document, format);
        assert!(text.lines().all(|line| line.len() < 20_000 && !line.contains(char::is_control)), "{format}");
        let again = read(text);
        assert_eq!(again.pattern, document.pattern, "{format}");
        assert_eq!(again.comments.concat(), format!("One OOOx = 1, y = 1{}", document.comments[1]), "{format}");
    }
}

#[test]
fn the_fitting_format() {
    let mut board = read("010\n001\n111\n");
    assert_eq!(Format::fitting(&board), Format::Matrix);
    board.topology = Topology::plane();
    assert_eq!(Format::fitting(&board), Format::Rle);
    assert_eq!(Format::fitting(&full()), Format::Rle);
    assert_eq!(Format::fitting(&Document::default()), Format::Rle);
    assert_eq!(Format::fitting(&document_of(drawn(GLIDER).translate(BigInt::from(10).pow(100), 0))), Format::Rle);
    assert_eq!(Format::fitting(&document_of(Pattern::random(5000, 5000, 0.5, 1).unwrap())), Format::Rle);
    assert_eq!(Format::fitting(&document_of(Pattern::from_cells([(0, 0), (0, 1 << 31)]))), Format::Macrocell);
    assert_eq!(Format::fitting(&read(limits::solid_square(13))), Format::Macrocell);
}

#[test]
fn format_names_and_extensions() {
    for name in ["matrix", "rle", "cells", "life106", "macrocell"] {
        assert_eq!(name.to_uppercase().parse::<Format>().unwrap().to_string(), name);
    }
    assert!("macrocel".parse::<Format>().unwrap_err().to_string().ends_with("did you mean macrocell?"));
    assert!("png".parse::<Format>().unwrap_err().to_string().ends_with("matrix, rle, cells, life106, macrocell"));
    let paths = [
        ("a.rle", Some(Format::Rle)),
        ("a.b/c.MC.gz", Some(Format::Macrocell)),
        ("a.cells", Some(Format::Cells)),
        ("a.lif", Some(Format::Life106)),
        ("a.matrix", Some(Format::Matrix)),
        ("a.txt", Some(Format::Matrix)),
        ("a.png", None),
        ("a.gz", None),
        ("a.rle/b", None),
    ];
    paths.into_iter().for_each(|(path, format)| assert_eq!(Format::from_path(Path::new(path)), format, "{path}"));
}

#[test]
fn a_failed_write_keeps_the_systems_error() {
    let error = format::write(&full(), Format::Rle, &mut [0u8; 8][..]).unwrap_err();
    assert_eq!(error.source().unwrap().downcast_ref::<io::Error>().unwrap().kind(), io::ErrorKind::WriteZero);
}

#[test]
fn what_golly_cannot_open_is_said() {
    let warns = |document: &Document, format| written(document, format).1.concat().contains("Golly");
    let mut document = document_of(drawn(GLIDER));
    for (rule, is_foreign) in
        [("R2,C0,M1,S5..9,B7..8,NM", true), ("B013/S23", true), ("B013/S238", false), ("/2/3", false)]
    {
        document.rule = rule.parse().unwrap();
        assert_eq!((warns(&document, Format::Macrocell), warns(&document, Format::Rle)), (is_foreign, false), "{rule}");
    }
    for (left, is_far) in [((1i64 << 31) - 3, false), ((1 << 31) - 2, true), (-(1 << 31) - 1, true)] {
        let document = document_of(drawn(GLIDER).translate(left, 0));
        let warned = [Format::Rle, Format::Life106, Format::Macrocell].map(|format| warns(&document, format));
        assert_eq!(warned, [is_far, is_far, false], "{left}");
    }
}
