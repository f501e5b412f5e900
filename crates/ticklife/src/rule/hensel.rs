//! Alan Hensel's letters, which name the shapes that a cell's live neighbours can make, and their like for hexagons.

use super::Table;

/// One neighbourhood of each shape, for one to four neighbours. Each octal digit is a row, its high bit leftmost.
#[rustfmt::skip]
const SHAPES: [&[(char, usize)]; 4] = [
    &[('c', 0o100), ('e', 0o200)],
    &[('a', 0o300), ('c', 0o101), ('e', 0o210), ('i', 0o202), ('k', 0o201), ('n', 0o104)],
    &[('a', 0o310), ('c', 0o105), ('e', 0o212), ('i', 0o111), ('j', 0o211),
      ('k', 0o214), ('n', 0o301), ('q', 0o304), ('r', 0o302), ('y', 0o205)],
    &[('a', 0o311), ('c', 0o505), ('e', 0o252), ('i', 0o303), ('j', 0o216), ('k', 0o215), ('n', 0o115),
      ('q', 0o314), ('r', 0o312), ('t', 0o207), ('w', 0o116), ('y', 0o305), ('z', 0o306)],
];

/// The letters for a count of neighbours, in alphabetical order, each with one neighbourhood of its shape.
pub(super) fn shapes(count: usize) -> impl Iterator<Item = (char, usize)> {
    let inversion = if count > 4 { Table::FULL ^ Table::CENTRE } else { 0 };
    let listed = count.min(8 - count).checked_sub(1).map_or(&[][..], |index| SHAPES[index]);
    listed.iter().map(move |&(letter, cells)| (letter, cells ^ inversion))
}

/// A hexagon's neighbours, clockwise from the north one, as bits of a neighbourhood's number.
const RING: [usize; 6] = [0o200, 0o010, 0o001, 0o002, 0o040, 0o400];

/// As [`shapes`]. The letters are for ortho, meta and para, which in chemistry say how far apart two things on a ring are.
pub(super) fn hexagonal_shapes(count: usize) -> &'static [(char, usize)] {
    match count {
        2 => &[('m', 0o201), ('o', 0o210), ('p', 0o202)],
        3 => &[('m', 0o212), ('o', 0o211), ('p', 0o241)],
        4 => &[('m', 0o251), ('o', 0o213), ('p', 0o252)],
        _ => &[],
    }
}

pub(super) fn hexagonal_orientations(cells: usize) -> [usize; 12] {
    std::array::from_fn(|way| {
        let turned = |place: usize| RING[(way + if way < 6 { place } else { 6 - place }) % 6];
        (0..6).filter(|&place| cells & RING[place] != 0).map(turned).sum()
    })
}
