//! The rarer rules against results that Golly 5.1, LifeViewer and MCell's ports gave. The table's last column names the program.

use sha2::{Digest, Sha256};
use ticklife::format::{self, Document, Format, ReadOptions};
use ticklife::{Pattern, Universe};

fn read(text: &[u8]) -> Document {
    format::read(text, &ReadOptions::default()).unwrap_or_else(|error| panic!("{error}: {}", text.escape_ascii()))
}

/// A rule of MCell's is written GAME=RULE:GRID.
fn file_of(rule: &str, cells: &str) -> String {
    if let Some((game, (rule, grid))) =
        rule.split_once('=').and_then(|(game, rest)| Some((game, rest.split_once(':')?)))
    {
        let (board, wraps, cells) =
            (grid[1..].replace(',', "x"), u8::from(grid.starts_with('T')), cells.replace('!', ""));
        return format!("#MCell 4.00\n#GAME {game}\n#RULE {rule}\n#BOARD {board}\n#WRAP {wraps}\n#L {cells}\n");
    }
    // The header's size decides where the cells lie on a bounded grid.
    let ends = read(format!("x = 0, y = 0, rule = /2/256\n{cells}").as_bytes()).pattern.bounds().unwrap();
    format!("x = {}, y = {}, rule = {rule}\n{cells}", ends.right + 1, ends.bottom + 1)
}

/// Of the row, the first column, the end and the state of each run, as Python prints such a list.
fn digest(pattern: &Pattern) -> String {
    let (bounds, mut runs) = (pattern.bounds().unwrap(), Vec::<(i64, i64, i64, u8)>::new());
    for (x, y, state) in pattern.translate(-bounds.left, -bounds.top).cells().unwrap() {
        match runs.last_mut() {
            Some((row, _, end, last)) if (*row, *end, *last) == (y, x, state) => *end += 1,
            _ => runs.push((y, x, x + 1, state)),
        }
    }
    format!("{:x}", Sha256::digest(format!("{runs:?}")))[..12].into()
}

fn advanced(mut document: Document, generations: u64) -> Document {
    let mut universe = Universe::new(document.pattern, document.rule.clone(), document.topology).unwrap();
    universe.set_generation(document.generation);
    universe.advance(generations).unwrap();
    (document.pattern, document.generation) = (universe.snapshot(), universe.generation().clone());
    document
}

#[test]
fn each_case_ends_as_it_did_there_even_if_it_is_saved_on_the_way() {
    for line in include_str!("other_programs.tsv").lines().skip(1) {
        let [_, rule, cells, generations, _, wanted, _] = Vec::from_iter(line.split('\t'))[..] else {
            panic!("{line}")
        };
        let (start, generations) = (read(file_of(rule, cells).as_bytes()), generations.parse::<u64>().unwrap());
        assert_eq!(digest(&advanced(start.clone(), generations).pattern), wanted, "{rule}");
        // A macrocell has no room for a rule's definition.
        let other = if start.rule.definition().is_some() { Format::Rle } else { Format::Macrocell };
        for (format, first) in [(Format::Rle, 1), (Format::Rle, 2), (other, 1)] {
            let (first, mut saved) = (generations.min(first), Vec::new());
            format::write(&advanced(start.clone(), first), format, &mut saved).unwrap();
            assert_eq!(
                digest(&advanced(read(&saved), generations - first).pattern),
                wanted,
                "{rule} as {format} at {first}"
            );
        }
    }
}
