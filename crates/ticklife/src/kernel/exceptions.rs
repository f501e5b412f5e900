//! A birth/survival rule with a few neighbourhoods excepted, as most of the well-known isotropic rules are.
//!
//! Once the number of live neighbours is known, a neighbourhood is told by at most four of them: the live ones, or
//! the dead ones if those are fewer. So an exception costs four loads, and a short list beats [`Lookup`](super::Lookup).

use fearless_simd::Simd;

use super::counts::{Counts, CountsCircuit, totals};
use super::{Circuit, Line, Vector};
use crate::rule::Table;

/// The most that the exceptions may cost, counting one for each and two for each [`Group`].
const MOST_COST: usize = 12;

/// In the order of a neighbourhood's bits, from the lowest. As an enum of this width it needs no bounds check.
#[derive(Clone, Copy)]
#[repr(usize)]
enum Neighbour {
    SouthEast,
    South,
    SouthWest,
    East,
    West,
    NorthEast,
    North,
    NorthWest,
}

/// The exceptions for one state of the cell and one count of its neighbours.
#[derive(Clone)]
struct Group {
    /// The three low bits of the count in the whole square, then the cell, each as a word of equal bits.
    key: [u32; 4],
    told_by_dead: bool,
    /// Padded with repeats.
    telling: Vec<[Neighbour; 4]>,
}

#[derive(Clone)]
pub(super) struct Exceptions {
    usual: Counts,
    groups: Vec<Group>,
}

impl Exceptions {
    /// `None` if there are too many.
    pub fn new(table: &Table) -> Option<Self> {
        let (mut usual, mut groups) = ([0; 2], Vec::new());
        for (alive, count) in [false, true].into_iter().flat_map(|alive| (0..=8).map(move |count| (alive, count))) {
            let lives = |&ring: &u8| {
                table.lives(usize::from(ring & 15) | usize::from(alive) << 4 | usize::from(ring >> 4) << 5)
            };
            let (living, dying): (Vec<u8>, Vec<u8>) =
                (0..=255u8).filter(|ring| ring.count_ones() == count).partition(lives);
            usual[usize::from(alive)] |= u16::from(living.len() > dying.len()) << count;
            let excepted = if living.len() > dying.len() { dying } else { living };
            if !excepted.is_empty() {
                groups.push(Group::new(alive, count, &excepted));
            }
        }
        let cost: usize = groups.iter().map(|group| group.telling.len() + 2).sum();
        (cost <= MOST_COST).then(|| Self { usual: Counts::new(usual[0], usual[1]), groups })
    }

    pub fn circuit(&self) -> ExceptionsCircuit<'_> {
        ExceptionsCircuit { usual: self.usual.circuit(), groups: &self.groups }
    }
}

/// [`Exceptions`] at work.
pub(super) struct ExceptionsCircuit<'a> {
    usual: CountsCircuit,
    groups: &'a [Group],
}

impl ExceptionsCircuit<'_> {
    #[inline(always)]
    fn decide<S: Simd, V: Vector<S>>(&self, lines: [&Line<V>; 4], neighbours: &[[V; 2]; 8]) -> [V; 2] {
        let (totals, cells) = (totals(lines), [lines[1].cells[1], lines[2].cells[1]]);
        let mut next = self.usual.decide(&totals, cells);
        let zero = V::splat(cells[0].token(), 0);
        for group in self.groups {
            let mut found = [zero; 2];
            for &[a, b, c, d] in &group.telling {
                let [a, b, c, d] =
                    [neighbours[a as usize], neighbours[b as usize], neighbours[c as usize], neighbours[d as usize]];
                for cell in 0..2 {
                    found[cell] |= match group.told_by_dead {
                        true => !(a[cell] | b[cell] | c[cell]),
                        false => a[cell] & b[cell] & c[cell] & d[cell],
                    };
                }
            }
            // Totals of 8 and 9 pass for 0 and 1, which have no exceptions with the same cell.
            let [ones, twos, fours, alive] = group.key;
            for cell in 0..2 {
                let total = totals[cell];
                next[cell] ^=
                    found[cell] & !(total[0] ^ ones | total[1] ^ twos | total[2] ^ fours | cells[cell] ^ alive);
            }
        }
        next
    }
}

impl Group {
    /// `rings` have a bit for each neighbour.
    fn new(alive: bool, count: u32, rings: &[u8]) -> Self {
        use Neighbour::{East, North, NorthEast, NorthWest, South, SouthEast, SouthWest, West};
        const ALL: [Neighbour; 8] = [SouthEast, South, SouthWest, East, West, NorthEast, North, NorthWest];
        let (total, told_by_dead) = (count + u32::from(alive), count > 4);
        let telling = |&ring: &u8| {
            let bits = Vec::from_iter((0..8).filter(|bit| (ring >> bit & 1 == 0) == told_by_dead));
            std::array::from_fn(|index| ALL[bits[index % bits.len()]])
        };
        let key = [total, total >> 1, total >> 2, alive.into()].map(|bit| (bit & 1).wrapping_neg());
        Self { key, told_by_dead, telling: rings.iter().map(telling).collect() }
    }
}

impl Circuit for ExceptionsCircuit<'_> {
    const IS_COSTLY: bool = true;

    #[inline(always)]
    fn next_two<S: Simd, V: Vector<S>>(&self, rows: [&Line<V>; 4]) -> [V; 2] {
        self.decide(rows, &neighbours_in_rows(rows))
    }

    #[inline(always)]
    fn next_two_of_columns<S: Simd, V: Vector<S>>(&self, columns: [&Line<V>; 4]) -> [V; 2] {
        self.decide(columns, &neighbours_in_columns(columns))
    }
}

/// The neighbours of the two middle cells of four rows, from the south-east one to the north-west one.
#[inline(always)]
fn neighbours_in_rows<V: Copy>([a, b, c, d]: [&Line<V>; 4]) -> [[V; 2]; 8] {
    let (north, middle, south) = (paired(a, b), paired(b, c), paired(c, d));
    [south[2], south[1], south[0], middle[2], middle[0], north[2], north[1], north[0]]
}

#[inline(always)]
fn neighbours_in_columns<V: Copy>([a, b, c, d]: [&Line<V>; 4]) -> [[V; 2]; 8] {
    let (west, middle, east) = (paired(a, b), paired(b, c), paired(c, d));
    [east[2], middle[2], west[2], east[1], west[1], east[0], middle[0], west[0]]
}

#[inline(always)]
fn paired<V: Copy>(first: &Line<V>, second: &Line<V>) -> [[V; 2]; 3] {
    let ([a, b, c], [x, y, z]) = (first.cells, second.cells);
    [[a, x], [b, y], [c, z]]
}
