//! The limits: what is within them is read, and what is past them is refused.

use std::fmt::Write as _;

use ticklife::{BigInt, BigUint};

use super::*;

/// The macrocell of a full square of side 2^`level`.
pub fn solid_square(level: usize) -> String {
    (4..=level).fold(format!("[M2]\n{}\n", "********$".repeat(8)), |mut text, level| {
        writeln!(text, "{level} {0} {0} {0} {0}", level - 3).unwrap();
        text
    })
}

/// The macrocell of one cell in the top left corner of a square of side 2^`level`.
fn far_cell(level: usize) -> String {
    (4..=level).fold("[M2]\n*$\n".to_owned(), |mut text, level| {
        writeln!(text, "{level} {} 0 0 0", level - 3).unwrap();
        text
    })
}

#[test]
fn long_runs_within_the_limits() {
    let far = 1i64 << 61;
    let gaps = read(format!("x = 1, y = 1\no{far}bo{far}$o!"));
    assert_eq!(gaps.pattern, Pattern::from_cells([(0, 0), (far + 1, 0), (0, far)]));
    for gap in (1..=10).map(|digits| 9_876_543_219 % 10i64.pow(digits)) {
        let row = read(format!("x = 0, y = 0\n{}!", format!("o{gap}b").repeat(20)));
        assert_eq!(row.pattern, Pattern::from_cells((0..20).map(|index| (index * (gap + 1), 0))), "{gap}");
    }
    assert_eq!(read("1000000o!").pattern.population(), 1_000_000u32.into());
    assert_eq!(read("3000o$".repeat(3000) + "!").pattern.population(), 9_000_000u32.into());
}

#[test]
fn runs_past_the_limits() {
    let cases = [
        ("99999999999999999999o!".into(), "2^62"),
        ("o18446744073709551617$o!".into(), "2^62"),
        ("4611686018427387904b".repeat(4) + "o!", "2^62"),
        ("!\n99999999999999999999.O".into(), "2^62"),
        ("4294967297o!".into(), "runs of live cells"),
        ("67108865o!".into(), "runs of live cells"),
        ("1000000o$".repeat(2000) + "!", "runs of live cells"),
        ("1000000o16$".repeat(100) + "!", "runs of live cells"),
        ("#MCell 4\n#L 2000000000A".into(), "runs of live cells"),
        ("!\n2000000000O".into(), "runs of live cells"),
    ];
    for (input, words) in cases as [(String, _); _] {
        let error = try_read(&input).unwrap_err().to_string();
        assert!(error.contains(words), "{input:.40}: {error}");
    }
}

#[test]
fn gzip_that_expands_past_the_limit() {
    let mebibyte = gzip(vec![b' '; 1 << 20]);
    assert!(try_read(mebibyte.repeat(1025)).unwrap_err().to_string().contains("past the limit of 1.0 GiB"));
    let mut declared = gzip(vec![b' '; 33 << 20]);
    *declared.last_chunk_mut().unwrap() = (2u32 << 30).to_le_bytes();
    assert!(try_read(declared).unwrap_err().to_string().contains("past the limit of 1.0 GiB"));
    let large = [gzip(BODY), gzip(vec![b' '; 1 << 20]).repeat(33)].concat();
    assert_eq!(read(large).pattern, drawn(GLIDER));
}

#[test]
fn the_deepest_macrocell_is_read_and_written() {
    let document = read(far_cell(1_000_000));
    let left = BigInt::from(-1) << 999_999;
    assert_eq!(document.pattern.bounds().unwrap().left, left);
    assert!(written(&document, Format::Macrocell).0.ends_with("\n1000000 999997 0 0 0\n"));
    assert!(try_read(far_cell(3) + "1000001 0 0 0 0").unwrap_err().to_string().contains("level"));
    let beyond = document_of(drawn("O").translate(left - 1, 0));
    assert!(
        format::write(&beyond, Format::Macrocell, Vec::new()).unwrap_err().to_string().contains("1,000,000 levels")
    );
}

#[test]
fn a_huge_pattern_is_written_only_as_macrocell() {
    let mut document = read(solid_square(40));
    document.pattern = document.pattern.translate(12_345, -777);
    let (text, _) = written(&document, Format::Macrocell);
    assert!(text.len() < 20_000);
    assert_eq!(read(text).pattern, document.pattern);
    assert_eq!(document.pattern.population(), BigUint::from(1u8) << 80);

    let apart = document_of(Pattern::from_cells([(0, 0), (1 << 20, 1 << 20)]));
    let spread = document_of(Pattern::from_cells([(i64::MIN, 0), (i64::MAX, 0)]));
    let cases = [
        (&document, Format::Rle),
        (&document, Format::Life106),
        (&document, Format::Cells),
        (&document, Format::Matrix),
        (&apart, Format::Cells),
        (&apart, Format::Matrix),
        (&spread, Format::Rle),
        (&read(far_cell(70)), Format::Life106),
    ];
    for (document, format) in cases {
        let mut out = Vec::new();
        let error = format::write(document, format, &mut out).unwrap_err().to_string();
        assert!(error.contains("macrocell instead") && out.is_empty(), "{format}: {error}");
    }
}

#[test]
fn a_flood_of_lines_without_cells_is_refused() {
    for line in ["\n", "#C\n", "!\r"] {
        let flood = try_read(gzip(line.repeat(1 << 20)).repeat(300)).unwrap_err();
        assert_eq!((flood.line(), flood.to_string().contains("limit of 5,000,000")), (Some(5_000_001), true));
    }
}
