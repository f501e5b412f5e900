//! Larger than Life, by a summed-area table that suits the neighbourhood's shape.
//!
//! Summing the cells along some directions, and taking differences of the weights along the same ones, leaves every
//! count as it was. Along the shape's grain nearly all the weights then cancel: at any range a square keeps its four
//! corners and a diamond eight terms, while a circle keeps its outline. Sums wrap, and the differences undo that.

use std::sync::Arc;

use super::Sheet;
use crate::Error;
use crate::rule::Wide;

/// The most directions in a grain, and so how far the differences spread beyond the shape.
const PAD: usize = 4;
/// The cells that are counted together, in registers.
const BLOCK: usize = 32;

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
}

impl Sums {
    pub fn new(rule: Arc<Wide>) -> Self {
        let terms = [1, -1][..=usize::from(rule.shape.flips())].iter().map(|&down| terms_of(&rule, down)).collect();
        let ranges = rule.lives.each_ref().map(|ranges| {
            ranges.iter().map(|counts| (*counts.start() as u32, (counts.end() - counts.start()) as u32)).collect()
        });
        Self { rule, terms, ranges }
    }

    #[inline(always)]
    pub fn step(&self, sheet: Sheet, check: &dyn Fn() -> Result<(), Error>) -> Result<(), Error> {
        let Sheet { from, to, stride, columns, rows, odd, starts_odd } = sheet;
        let (reach, grain) = (self.rule.reach(), self.rule.shape.grain());
        let (width, kept_rows) = (columns.len().next_multiple_of(BLOCK) + 2 * (reach + PAD), 2 * reach + PAD + 1);
        // The latest rows of the table, and the last row of each of the sums that it is made by.
        let mut memory = vec![0u32; (kept_rows + grain.len()) * width];
        let (table, partial) = memory.split_at_mut(kept_rows * width);
        let backgrounds = [odd, !odd].map(|odd| u8::from(self.rule.backgrounds[usize::from(odd)]));
        let mut places = vec![Vec::new(); self.terms.len()];
        for (count, y) in (rows.start - reach..rows.end + reach).enumerate() {
            let row = &mut table[count % kept_rows * width..][..width];
            self.weigh(&from[y * stride + columns.start - reach..][..width - 2 * PAD], backgrounds[0], row);
            for (&direction, above) in grain.iter().zip(partial.chunks_exact_mut(width)) {
                accumulate(row, above, direction);
            }
            if count < 2 * reach {
                continue;
            } else if count % 32 == 31 {
                check()?;
            }
            let first = (count + 1) % kept_rows;
            for (places, terms) in places.iter_mut().zip(&self.terms) {
                let row = |term: &Term| first + term.y - if first + term.y < kept_rows { 0 } else { kept_rows };
                places.clear();
                places.extend(terms.iter().map(|term| (row(term) * width + term.x, term.weight)));
            }
            let (start, is_odd) = ((y - reach) * stride + columns.start, (y - reach + columns.start) % 2 == 1);
            for x in (0..columns.len()).step_by(BLOCK) {
                let mut counts = count_block(&table[x..], &places[0]);
                if let Some(flipped) = places.get(1) {
                    let flipped = count_block(&table[x..], flipped);
                    (usize::from(is_odd == starts_odd)..BLOCK).step_by(2).for_each(|x| counts[x] = flipped[x]);
                }
                self.decide(&counts, &from[start + x..][..BLOCK], backgrounds, &mut to[start + x..][..BLOCK]);
            }
        }
        Ok(())
    }

    /// Sets a row of the table to what these cells are worth.
    #[inline(always)]
    fn weigh(&self, states: &[u8], background: u8, row: &mut [u32]) {
        let worth = |state: u8| u32::from(self.rule.worths[usize::from(state ^ background)]);
        row[..PAD].fill(0);
        row[PAD + states.len()..].fill(0);
        let cells = row[PAD..].iter_mut().zip(states);
        // Only a rule with weights for its states needs the table, which vectors cannot read.
        if self.rule.shape.letter == 'w' {
            cells.for_each(|(sum, &state)| *sum = worth(state));
        } else {
            cells.for_each(|(sum, &state)| *sum = u32::from(state ^ background == 1));
        }
    }

    #[inline(always)]
    fn decide(&self, counts: &[u32; BLOCK], states: &[u8], [before, after]: [u8; 2], next: &mut [u8]) {
        let mut lives = [0u32; BLOCK];
        for (ranges, bit) in self.ranges.iter().zip([1, 2]) {
            for &(first, more) in ranges {
                for (lives, count) in lives.iter_mut().zip(counts) {
                    *lives |= if count.wrapping_sub(first) <= more { bit } else { 0 };
                }
            }
        }
        let last_state = (self.rule.states - 1) as u8;
        for x in 0..BLOCK {
            let state = states[x] ^ before;
            let lives = (state < 2) & (lives[x] as u8 & state.wrapping_add(1) != 0);
            let faded = if (state == 0) | (state == last_state) { 0 } else { state.wrapping_add(1) };
            next[x] = if lives { 1 } else { faded } ^ after;
        }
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

/// Adds to each cell of a row the sum so far along a direction. `above` is this function's last result.
#[inline(always)]
fn accumulate(row: &mut [u32], above: &mut [u32], (dx, dy): (isize, isize)) {
    if dy == 0 {
        let mut sum = 0u32;
        for cell in row {
            sum = sum.wrapping_add(*cell);
            *cell = sum;
        }
        return;
    }
    let pairs = row[usize::from(dx > 0)..].iter_mut().zip(&above[usize::from(dx < 0)..]);
    pairs.for_each(|(cell, &earlier)| *cell = cell.wrapping_add(earlier));
    above.copy_from_slice(row);
}

#[inline(always)]
fn count_block(table: &[u32], terms: &[(usize, u32)]) -> [u32; BLOCK] {
    let mut counts = [0u32; BLOCK];
    for &(place, weight) in terms {
        for (count, sum) in counts.iter_mut().zip(&table[place..][..BLOCK]) {
            *count = count.wrapping_add(sum.wrapping_mul(weight));
        }
    }
    counts
}
