//! A hash of a pattern. Equal patterns can be stored differently, so it goes by what they show.

use std::hash::{DefaultHasher, Hash, Hasher};

use ticklife::{BigInt, BigUint, Pattern};

/// Up to either of these, every cell counts. A set of generations that differ only in a few then stays quick.
const MOST_AREA: u32 = 1 << 22;
const MOST_POPULATION: u32 = 1 << 18;
const SAMPLES_A_SIDE: u32 = 16;

pub fn of(pattern: &Pattern) -> u64 {
    let Some(live) = pattern.bounds() else { return 0 };
    let (population, mut hasher) = (pattern.population(), DefaultHasher::new());
    let area = live.width() * live.height();
    // Listing a cell costs as much as dozens in an array.
    let suits_array = area <= MOST_AREA.into() && area <= &population * 64u8;
    if suits_array && let Ok(states) = pattern.to_array(&live) {
        states.hash(&mut hasher);
    } else if population <= MOST_POPULATION.into()
        && let Ok(cells) = pattern.cells()
    {
        cells.for_each(|cell| cell.hash(&mut hasher));
    } else {
        let columns = spread(&live.left, live.width());
        for y in spread(&live.top, live.height()) {
            columns.iter().for_each(|x| pattern.translate(-x, -&y).get(0, 0).hash(&mut hasher));
        }
    }
    (live, population).hash(&mut hasher);
    hasher.finish()
}

fn spread(first: &BigInt, length: BigUint) -> Vec<BigInt> {
    (0..SAMPLES_A_SIDE).map(|step| first + BigInt::from(&length * step / SAMPLES_A_SIDE)).collect()
}
