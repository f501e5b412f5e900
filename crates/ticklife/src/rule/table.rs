//! What every two-state notation comes down to: the next state for each 3x3 neighbourhood.

use std::sync::LazyLock;

use crate::Symmetry;

/// A cell's next state for each of the 512 neighbourhoods.
///
/// A neighbourhood's number has a bit for each cell in reading order, from 256 for the north-west one to 1 for the
/// south-east one.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Table([u64; 8]);

impl Table {
    /// The bit of the cell itself in a neighbourhood's number.
    pub const CENTRE: usize = 16;
    /// The neighbourhood in which every cell is alive.
    pub const FULL: usize = 511;
    /// The neighbours that each kind of rule counts.
    pub const MOORE: usize = 0o757;
    pub const HEXAGONAL: usize = 0o653;
    pub const TRIPOD: usize = 0o241;
    pub const VON_NEUMANN: usize = 0o252;

    pub fn from_fn(mut lives: impl FnMut(usize) -> bool) -> Self {
        Self(std::array::from_fn(|word| (0..64).fold(0, |bits, bit| bits | u64::from(lives(64 * word + bit)) << bit)))
    }

    /// The rule in which bit n of `birth` or `survival` says whether a cell with n live neighbours is alive next.
    pub fn from_counts(birth: u16, survival: u16) -> Self {
        Self::from_fn(|cells| {
            let counts = if cells & Self::CENTRE == 0 { birth } else { survival };
            counts >> (cells & !Self::CENTRE).count_ones() & 1 == 1
        })
    }

    pub fn conway() -> Self {
        static CONWAY: LazyLock<Table> = LazyLock::new(|| Table::from_counts(1 << 3, 1 << 2 | 1 << 3));
        *CONWAY
    }

    pub fn lives(&self, cells: usize) -> bool {
        self.0[cells / 64] >> (cells % 64) & 1 == 1
    }

    /// A neighbourhood in all its rotations and reflections.
    pub fn orientations(cells: usize) -> [usize; 8] {
        Symmetry::ALL.map(|symmetry| {
            (0..9).fold(0, |turned, bit| {
                let (x, y) = symmetry.within(3, bit % 3, bit / 3);
                turned | (cells >> bit & 1) << (3 * y + x)
            })
        })
    }

    /// The bits of a neighbourhood's number that ever make a difference.
    pub fn cells_seen(&self) -> usize {
        let matters = |bit: &usize| (0..=Self::FULL).any(|cells| self.lives(cells) != self.lives(cells ^ bit));
        (0..9).map(|place| 1 << place).filter(matters).sum()
    }

    /// The arguments of [`Self::from_counts`] that give this table, if any do.
    pub fn counts(&self) -> Option<(u16, u16)> {
        self.counts_among(Self::FULL & !Self::CENTRE)
    }

    /// Likewise for a rule that counts only the cells whose bits are in `neighbours`.
    pub fn counts_among(&self, neighbours: usize) -> Option<(u16, u16)> {
        // For a dead cell and a live one, the counts at which it sometimes dies and at which it sometimes lives.
        let mut met = [[0u16; 2]; 2];
        for cells in 0..=Self::FULL {
            let count = (cells & neighbours).count_ones();
            met[usize::from(cells & Self::CENTRE != 0)][usize::from(self.lives(cells))] |= 1 << count;
        }
        met.iter().all(|[dies, lives]| dies & lives == 0).then_some((met[0][1], met[1][1]))
    }

    /// The tables to run from an even generation and from an odd one.
    ///
    /// A rule with B0 brings the whole plane to life. As in Golly, cells are then stored as their difference from the
    /// background, so that under both of these tables empty space stays empty.
    pub fn by_parity(&self) -> [Self; 2] {
        let stored = |inverted_before: bool, inverted_after: bool| {
            Self::from_fn(|cells| {
                self.lives(if inverted_before { cells ^ Self::FULL } else { cells }) != inverted_after
            })
        };
        match (self.lives(0), self.lives(Self::FULL)) {
            (false, _) => [*self; 2],
            (true, true) => [stored(true, true); 2],
            (true, false) => [stored(false, true), stored(true, false)],
        }
    }
}
