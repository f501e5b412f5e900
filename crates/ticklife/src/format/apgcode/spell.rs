//! Spelling cells as the part of an apgcode that follows its prefix.

use super::planes::number_of;
use crate::Rule;
use crate::orbit::Cell;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
/// The most empty columns that one `y` and its digit stand for.
const LONGEST_GAP: i64 = 39;

/// The spelling of cells, wherever they lie, or `None` if it takes more than `most` characters.
pub(crate) fn spell(cells: &[Cell], rule: &Rule, most: usize) -> Option<String> {
    let corner = Cell::new(cells.iter().map(|cell| cell.x).min()?, cells.iter().map(|cell| cell.y).min()?);
    let number = |cell: &Cell| number_of(cell.state(), rule);
    let mut text = String::new();
    for plane in 0..=cells.iter().map(number).max()?.ilog2() {
        let places = cells.iter().filter(|cell| number(cell) >> plane & 1 == 1).map(|&cell| cell - corner);
        let spelling = spell_plane(places, most)?;
        text.extend([if plane == 0 { "" } else { "_" }, if spelling.is_empty() { "0" } else { &spelling }]);
    }
    (text.len() <= most).then_some(text)
}

fn spell_plane(places: impl Iterator<Item = Cell>, most: usize) -> Option<String> {
    let mut places = Vec::from_iter(places.map(|place| (place.y / 5, place.x, place.y % 5)));
    places.sort_unstable();
    let mut text = String::new();
    let (mut strip, mut x) = (0, 0);
    for column in places.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let (wanted_strip, wanted_x, _) = column[0];
        while (strip, x) != (wanted_strip, wanted_x) && text.len() < most {
            if strip < wanted_strip {
                text.push('z');
                (strip, x) = (strip + 1, 0);
                continue;
            }
            let gap = (wanted_x - x).min(LONGEST_GAP);
            match gap {
                1..=3 => text.push(['0', 'w', 'x'][gap as usize - 1]),
                _ => text.extend(['y', DIGITS[gap as usize - 4].into()]),
            }
            x += gap;
        }
        if text.len() >= most {
            return None;
        }
        text.push(DIGITS[column.iter().fold(0, |bits, place| bits | 1 << place.2)].into());
        x += 1;
    }
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_and_empty_strips_take_their_shortest_spelling() {
        let pair = |x: i64, y: i64| spell(&[Cell::new(-7, 3), Cell::new(x - 7, y + 3)], &Rule::default(), 20);
        let spellings = [(1, 0, "11"), (2, 0, "101"), (3, 4, "1wg"), (4, 0, "1x1"), (5, 0, "1y01"), (40, 0, "1yz1")];
        for (x, y, wanted) in spellings.into_iter().chain([(41, 0, "1yz01"), (0, 11, "1zz2"), (-1, 5, "01z1")]) {
            assert_eq!(pair(x, y).as_deref(), Some(wanted));
        }
        assert_eq!((pair(1 << 50, 0), pair(0, 1 << 50)), (None, None));
    }
}
