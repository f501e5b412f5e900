//! Larger than Life, by a summed-area table that suits the neighbourhood's shape.
//!
//! Summing the cells along some directions, and taking differences of the weights along the same ones, leaves every
//! count as it was. Along the shape's grain nearly all the weights then cancel: at any range a square keeps its four
//! corners and a diamond eight terms, while a circle keeps its outline. Sums wrap, and the differences undo that.

use std::sync::Arc;

use fearless_simd::{mask8x32, prelude::*, u8x32, u16x16, u32x16};
use num_traits::AsPrimitive;

use super::StateRows;
use super::decay::Decay;
use crate::Error;
use crate::rule::Wide;

/// The most directions in a grain, and so how far the differences spread beyond the shape.
const PAD: usize = 4;
const LANES: usize = 16;
/// The cells that are counted together, in registers.
const BLOCK: usize = 2 * LANES;

/// Sixteen sums, of 16 bits each where those can tell every count apart, and otherwise of 32.
trait Lanes<S: Simd>: SimdInt<S, Element: From<u8> + 'static> {
    /// The low bits of a number in every lane.
    #[inline(always)]
    fn all(simd: S, number: u32) -> Self
    where
        u32: AsPrimitive<Self::Element>,
    {
        Self::splat(simd, number.as_())
    }
}

impl<S: Simd> Lanes<S> for u16x16<S> {}
impl<S: Simd> Lanes<S> for u32x16<S> {}

/// A weight that is left, at its place in the square that the rule reaches over, with the padding around that.
struct Term {
    x: usize,
    y: usize,
    weight: u32,
}

pub(super) struct Sums {
    rule: Arc<Wide>,
    /// For the cells whose x + y is even, and if it differs, for the others.
    terms: Vec<Vec<Term>>,
    /// For states 0 and 1, the first count of each range that lives, and how many more it has.
    ranges: [Vec<(u32, u32)>; 2],
    fits_16_bits: bool,
    decay: Decay,
}

impl Sums {
    pub fn new(rule: Arc<Wide>, decay: Decay) -> Self {
        let terms = [1, -1][..=usize::from(rule.shape.flips())].iter().map(|&down| terms_of(&rule, down)).collect();
        let ranges = rule.lives.each_ref().map(|ranges| {
            ranges.iter().map(|counts| (*counts.start() as u32, (counts.end() - counts.start()) as u32)).collect()
        });
        Self { fits_16_bits: rule.spread < 1 << 16, rule, terms, ranges, decay }
    }

    #[inline(always)]
    pub fn step<S: Simd>(
        &self,
        simd: S,
        state_rows: StateRows,
        check: &dyn Fn() -> Result<(), Error>,
    ) -> Result<(), Error> {
        match self.fits_16_bits {
            true => self.step_in::<S, u16x16<S>>(simd, state_rows, check),
            false => self.step_in::<S, u32x16<S>>(simd, state_rows, check),
        }
    }

    #[inline(always)]
    fn step_in<S: Simd, V: Lanes<S>>(
        &self,
        simd: S,
        state_rows: StateRows,
        check: &dyn Fn() -> Result<(), Error>,
    ) -> Result<(), Error>
    where
        u32: AsPrimitive<V::Element>,
    {
        let StateRows { from, to, stride, columns, rows, phase, .. } = state_rows;
        let (reach, grain) = (self.rule.reach(), self.rule.shape.grain());
        let (seen, kept_rows) = (columns.len().next_multiple_of(BLOCK) + 2 * reach, 2 * reach + PAD + 1);
        let width = (seen + 2 * PAD).next_multiple_of(LANES);
        // The latest rows of the table, and the last row of each of the sums that it is made by, with room to shift it.
        let mut memory = vec![V::Element::default(); kept_rows * width + grain.len() * (width + 2)];
        let (table, partial) = memory.split_at_mut(kept_rows * width);
        let backgrounds = phase.in_turn(&self.rule.backgrounds).map(|&is_alive| u8::from(is_alive));
        // The table is a ring of rows, and each row of cells finds its terms one row further round it.
        let place = |term: &Term| ((2 * reach + term.y) % kept_rows * width + term.x, term.weight);
        let mut places = Vec::from_iter(self.terms.iter().map(|terms| Vec::from_iter(terms.iter().map(place))));
        let ring = (0..kept_rows).cycle();
        for ((count, y), slot) in (rows.start - reach..rows.end + reach).enumerate().zip(ring) {
            let row = &mut table[slot * width..][..width];
            self.weigh(&from[y * stride + columns.start - reach..][..seen], backgrounds[0], row);
            for (&direction, above) in grain.iter().zip(partial.chunks_exact_mut(width + 2)) {
                accumulate::<S, V>(simd, row, above, direction);
            }
            if count < 2 * reach {
                continue;
            } else if count % 32 == 31 {
                check()?;
            }
            for (place, _) in places.iter_mut().flatten() {
                *place = (*place + width).min((*place + width).wrapping_sub(table.len()));
            }
            let start = (y - reach) * stride + columns.start;
            let starts_even = (phase.column as usize + columns.start + y - reach).is_multiple_of(2);
            for x in (0..columns.len()).step_by(BLOCK) {
                let mut lives = self.lives::<S, V>(simd, &table[x..], &places[0]);
                if let Some(flipped) = places.get(1) {
                    let odd_cells = if starts_even { 0xaaaa_aaaa } else { 0x5555_5555 };
                    let flipped = self.lives::<S, V>(simd, &table[x..], flipped);
                    lives = [0, 1].map(|state| lives[state] & !odd_cells | flipped[state] & odd_cells);
                }
                let states = u8x32::from_slice(simd, &from[start + x..][..BLOCK]) ^ backgrounds[0];
                (self.next(states, lives) ^ backgrounds[1]).store_slice(&mut to[start + x..][..BLOCK]);
            }
        }
        Ok(())
    }

    /// Sets a row of the table to what these cells are worth.
    #[inline(always)]
    fn weigh<T: From<u8> + Copy>(&self, states: &[u8], background: u8, row: &mut [T]) {
        row[..PAD].fill(0.into());
        row[PAD + states.len()..].fill(0.into());
        let cells = row[PAD..].iter_mut().zip(states);
        let live_bits = self.decay.live_bits();
        // Only a rule with weights for its states needs the table, which vectors cannot read.
        if self.rule.shape.letter == 'w' {
            let worth = |state: u8| *self.rule.worths.get(usize::from((state ^ background) & live_bits)).unwrap_or(&0);
            cells.for_each(|(sum, &state)| *sum = worth(state).into());
        } else {
            cells.for_each(|(sum, &state)| *sum = u8::from((state ^ background) & live_bits == 1).into());
        }
    }

    /// For states 0 and 1, a bit for each cell of a block that would live if it had that state.
    #[inline(always)]
    fn lives<S: Simd, V: Lanes<S>>(&self, simd: S, table: &[V::Element], terms: &[(usize, u32)]) -> [u64; 2]
    where
        u32: AsPrimitive<V::Element>,
    {
        let (mut west, mut east) = (V::all(simd, 0), V::all(simd, 0));
        for &(place, weight) in terms {
            let (sums, weight) = (&table[place..][..BLOCK], V::all(simd, weight));
            west += V::from_slice(simd, &sums[..LANES]) * weight;
            east += V::from_slice(simd, &sums[LANES..]) * weight;
        }
        let mut lives = [0; 2];
        for (lives, ranges) in lives.iter_mut().zip(&self.ranges) {
            for &(first, more) in ranges {
                let (first, more) = (V::all(simd, first), V::all(simd, more));
                *lives |=
                    (west - first).simd_le(more).to_bitmask() | (east - first).simd_le(more).to_bitmask() << LANES;
            }
        }
        lives
    }

    #[inline(always)]
    fn next<S: Simd>(&self, states: u8x32<S>, [born, survive]: [u64; 2]) -> u8x32<S> {
        let alive = (states & self.decay.live_bits()).simd_eq(1).to_bitmask();
        self.decay.next(states, mask8x32::from_bitmask(states.token(), alive & survive | !alive & born))
    }
}

/// The weights that are left after the differences. With `down` -1 the shape is upside down.
fn terms_of(rule: &Wide, down: isize) -> Vec<Term> {
    let middle = (rule.reach() + PAD) as isize;
    let side = 2 * middle + 1;
    let places = || (0..side).flat_map(|y| (0..side).map(move |x| (x, y)));
    let mut weights = Vec::from_iter(places().map(|(x, y)| rule.shape.weight(x - middle, down * (y - middle))));
    for (dx, dy) in rule.shape.grain() {
        // A step off the end of a row lands in the next one's padding, which the other end leaves empty.
        let step = (dy * side + dx) as usize;
        (step..weights.len()).for_each(|later| weights[later - step] -= weights[later]);
    }
    let left = places().zip(weights).filter(|&(_, weight)| weight != 0);
    left.map(|((x, y), weight)| Term { x: x as usize, y: y as usize, weight: weight as u32 }).collect()
}

/// Adds to each cell of a row the sum so far along a direction. `above` holds the last result, from its second place.
#[inline(always)]
fn accumulate<S: Simd, V: Lanes<S>>(
    simd: S,
    row: &mut [V::Element],
    above: &mut [V::Element],
    (dx, dy): (isize, isize),
) {
    if dy == 1 {
        for (cells, earlier) in row.chunks_exact_mut(LANES).zip(above[(1 - dx) as usize..].chunks_exact(LANES)) {
            (V::from_slice(simd, cells) + V::from_slice(simd, earlier)).store_slice(cells);
        }
        return above[1..=row.len()].copy_from_slice(row);
    }
    // Sums of the last 2, 4, 8 and 16 cells, each from the one before. Only the last addition waits for the vector before.
    let [mut ones, mut twos, mut fours, mut eights, mut total] = [V::splat(simd, 0.into()); 5];
    for cells in row.chunks_exact_mut(LANES) {
        let one = V::from_slice(simd, cells);
        let two = one + ones.slide::<15>(one);
        let four = two + twos.slide::<14>(two);
        let eight = four + fours.slide::<12>(four);
        total += eight + eights.slide::<8>(eight);
        total.store_slice(cells);
        [ones, twos, fours, eights] = [one, two, four, eight];
    }
}
