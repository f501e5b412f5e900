//! A hash of a pattern. Equal patterns can be stored differently, so it goes by what they show.

use std::hash::{Hash, Hasher};

use crate::{BigInt, BigUint, Pattern};

/// Up to either of these, every cell counts. A set of generations that differ only in a few then stays quick.
const MOST_AREA: u32 = 1 << 22;
const MOST_POPULATION: u32 = 1 << 18;
const SAMPLES_A_SIDE: u32 = 16;

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let Some(live) = self.bounds() else { return };
        let (population, area) = (self.population(), live.width() * live.height());
        // Listing a cell costs as much as dozens in an array.
        let suits_array = area <= MOST_AREA.into() && area <= &population * 64u8;
        if suits_array && let Ok(states) = self.to_array(&live) {
            states.hash(hasher);
        } else if population <= MOST_POPULATION.into()
            && let Ok(cells) = self.cells()
        {
            cells.for_each(|cell| cell.hash(hasher));
        } else {
            let columns = spread(&live.left, live.width());
            for y in spread(&live.top, live.height()) {
                columns.iter().for_each(|x| self.translate(-x, -&y).get(0, 0).hash(hasher));
            }
        }
        (live, population).hash(hasher);
    }
}

fn spread(first: &BigInt, length: BigUint) -> Vec<BigInt> {
    (0..SAMPLES_A_SIDE).map(|step| first + BigInt::from(&length * step / SAMPLES_A_SIDE)).collect()
}
