//! What each format says besides its cells, and where it puts them.

use std::fs;

use ticklife::{BigInt, BigUint, Bounds};

use super::*;

fn glider_at(left: impl Into<BigInt>, top: impl Into<BigInt>) -> Pattern {
    drawn(GLIDER).translate(left, top)
}

#[test]
fn rle_fields() {
    let far = BigInt::from(10).pow(40);
    let document = read(format!(
        "#CXRLE Pos=-{far},7\n#CXRLE Gen={far}\n#N Glider\n#O A reader\n#C One\n#c  Two\n\
         x = 5, y = 2, rule = 23/36\n{BODY} Three words\n#C Four\n"
    ));
    assert_eq!(document.pattern, glider_at(-&far, 7));
    assert_eq!(document.frame, Some(Bounds::new(-&far, 7.into(), 4 - &far, 9.into())));
    assert_eq!(document.generation, far.to_biguint().unwrap());
    assert_eq!((document.name.unwrap(), document.author.unwrap()), ("Glider".into(), "A reader".into()));
    assert_eq!(document.comments, ["One", " Two", "Three words", "Four"]);
    assert_eq!((document.rule.to_string(), document.format), ("B36/S23".into(), Some(Format::Rle)));
}

#[test]
fn rle_is_placed_as_in_golly() {
    let cases = [
        ("x = 3, y = 3", (0, 0)),
        ("x = 3, y = 3, rule = B3/S23:T10,7", (-1, -1)),
        ("rule = B3/S23:T10,7, x = 3, y = 3", (-1, -1)),
        ("x = 6, y = 4, rule = B3/S23:P10,7", (-3, -2)),
        ("x = 11, y = 3, rule = B3/S23:T10,7", (-5, -3)),
        ("x = 0, y = 3, rule = B3/S23:T10,7", (-5, -3)),
        ("x = 30, y = 3, rule = B3/S23:T0,7", (-15, -1)),
        ("x = 3, y = 30, rule = B3/S23:T0,7", (0, -3)),
        ("#r B3/S23:T10,7", (0, 0)),
        ("#CXRLE Pos=2,-3\nx = 3, y = 3, rule = B3/S23:T10,7", (2, -3)),
    ];
    for (header, (left, top)) in cases {
        assert_eq!(read(format!("{header}\n{BODY}")).pattern, glider_at(left, top), "{header}");
    }
}

#[test]
fn a_given_rule_replaces_any_other_and_leaves_the_grid() {
    let mut options = ReadOptions::default();
    options.rule = Some("Seeds".parse().unwrap());
    for input in
        ["x = 1, y = 1, rule = Nonesuch:T8,9\no!", "#Life 1.05\n#N\n#R Nonesuch:T8,9\n*", "[M2]\n#R Nonesuch:T8,9"]
    {
        let document = format::read(input.as_bytes(), &options).unwrap();
        assert_eq!(document.rule.to_string_with_grid(&document.topology), "B2/S:T8,9");
    }
    for name in ["glider", "xs4_33", "random:4x4"] {
        assert_eq!(format::open(name, &options).unwrap().rule.to_string(), "B2/S");
    }
}

#[test]
fn life_105_blocks_and_106_coordinates() {
    let blocks = read("#Life 1.05\n#D Name: Two\n#D More\n#R 23/36\n#P -5 2\n.*\n\n..*\n***\n#P\n*\n");
    assert_eq!(blocks.pattern, glider_at(-5, 2).union(&drawn("O")));
    assert_eq!((blocks.name.unwrap(), blocks.comments), ("Two".into(), vec!["More".into()]));
    assert_eq!((blocks.rule.to_string(), blocks.format), ("B36/S23".into(), Some(Format::Life105)));
    assert_eq!(read("#P 4 4\n.*\n..*\n***\n").pattern, glider_at(4, 4));

    let list = read(format!("#Life 1.06\n +1\t-2\n{} {}\n3, 4\n3 4\n", i64::MIN, i64::MAX));
    assert_eq!(list.pattern, Pattern::from_cells([(1, -2), (i64::MIN, i64::MAX), (3, 4)]));
}

#[test]
fn mcell_boards_and_states() {
    let document = read("#MCell 4.20\n#GOLLY B36/S23\n#RULE 2/2\n#BOARD 10x7\n#WRAP 1\n#D Words\n#L .A$2\n#L .bA$3C\n");
    assert_eq!(document.pattern, glider_at(-1, -1));
    assert_eq!(document.rule.to_string_with_grid(&document.topology), "B36/S23:T10,7");
    assert_eq!(document.comments, ["Words"]);
    assert_eq!(read("#MCell 4.20\n#BOARD 10x7\n#L A").topology.to_string(), "P10,7");
}

#[test]
fn macrocell_origin_and_flavours() {
    assert_eq!(read("[M2]\n.*$..*$***$\n4 0 0 0 1\n").pattern, glider_at(0, 1));
    assert_eq!(read("[M2]\n.*$..*$***$\n").pattern, glider_at(-4, -3));
    assert_eq!(read("[M2]\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4\n").pattern, glider_at(-2, -1));
    assert!(read("[M2]\n#R B3/S23\n").pattern.is_empty());

    let document =
        read("[M2]\n#R 23/36\n#G 1,000\n#Remark\n#N Dot\n#FRAMES 2 0 2^0\n*$\n#FRAME 0 1\n.*$\n#FRAME 1 2\n");
    assert_eq!((document.rule.to_string(), document.generation), ("B36/S23".into(), BigUint::from(1000u32)));
    assert_eq!((document.name.unwrap(), document.comments), ("Dot".into(), vec!["Remark".into()]));
    assert_eq!(document.pattern, Pattern::from_cells([(-3, -3)]));
    assert!(document.warnings[0].to_string().contains("timeline"));
}

#[test]
fn apgcodes() {
    let cases = [
        ("xs0_0", "."),
        ("xs4_33", "OO OO"),
        ("XS6_696", ".O. O.O O.O .O."),
        ("xp15_4r4z4r4", ".O. .O. O.O .O. .O. .O. .O. O.O .O. .O."),
        ("xp2_1w1x1y11zz1", "O..O...O.....O . . . . . . . . . O"),
        ("xp2_1yz01", "O........................................O"),
    ];
    for (code, picture) in cases {
        assert_eq!(format::open(code, &ReadOptions::default()).unwrap().pattern, drawn(picture), "{code}");
    }
    let page = read("https://catagolue.example/object/xq4_153/b36s23\n");
    assert_eq!((page.pattern, page.rule.to_string()), (drawn("OOO ..O .O."), "B36/S23".into()));
    for code in ["xs4_33", "xp15_4r4z4r4", "xq7_3nw17862z6952", "https://catagolue.example/object/xp2_7/b3s23"] {
        assert_eq!(read(code).warnings, [], "{code}");
    }
}

#[test]
fn a_thin_soup_keeps_every_cell_whatever_its_header_says() {
    let soup = shape(&Pattern::random(6000, 4000, 0.002, 1).unwrap());
    let text = written(&document_of(soup.clone()), Format::Rle).0;
    for width in ["x = 6000", "x = 5900"] {
        assert!(text.contains("x = 6000"));
        assert!(read(text.replacen("x = 6000", width, 1)).pattern == soup, "{width}");
    }
}

#[test]
fn soups() {
    let mut options = ReadOptions::default();
    assert_eq!(format::open("random:70x3", &options).unwrap().pattern, Pattern::random(70, 3, 0.5, 1).unwrap());
    (options.seed, options.density) = (9, 0.1);
    let soup = format::open("random:70x3", &options).unwrap();
    assert_eq!(soup.pattern, Pattern::random(70, 3, 0.1, 9).unwrap());
    assert_eq!((soup.frame, soup.topology.is_plane()), (Some(Bounds::new(0, 0, 69, 2)), true));
    for name in ["random:", "random:0x5", "random:5x", "random:-1x5", "random:5x5x5", "random:3000000000x1"] {
        assert!(format::open(name, &options).unwrap_err().to_string().contains("random:64x48"), "{name}");
    }
    options.density = f64::NAN;
    assert!(format::open("random:5x5", &options).unwrap_err().to_string().contains("density"));
}

#[test]
fn files_and_names() {
    let open = |input: &std::ffi::OsStr| format::open(input, &ReadOptions::default());
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("misnamed.mc");
    fs::write(&path, BODY).unwrap();
    assert_eq!(open(path.as_ref()).unwrap().format, Some(Format::Rle));
    fs::write(&path, "x = 1, y = 1\nz!").unwrap();
    assert!(open(path.as_ref()).unwrap_err().to_string().starts_with(&format!("{}, line 2: ", path.display())));
    assert!(open(folder.path().as_ref()).unwrap_err().to_string().contains("folder"));

    assert_eq!(open("Gosper Glider_Gun".as_ref()).unwrap().name.unwrap(), "gosper-gun");
    for (typed, meant) in
        [("glidr", "glider"), ("gosper", "gosper-gun"), ("pulsar.rle", "pulsar"), ("random", "random:64x64")]
    {
        let wanted = format!("{typed}: no such file or built-in pattern; did you mean {meant}?");
        assert_eq!(open(typed.as_ref()).unwrap_err().to_string(), wanted);
    }
    assert_eq!(open("thesis.pdf".as_ref()).unwrap_err().to_string(), "thesis.pdf: no such file or built-in pattern");
    let long = open("é".repeat(5000).as_ref()).unwrap_err().to_string();
    assert_eq!(long, format!("{0}...{0}: no such file or built-in pattern", "é".repeat(40)));
}
