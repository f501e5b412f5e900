//! How a rule repeats in time and in space.
//!
//! Most rules treat every generation and every cell alike. Under B0 even and odd generations may be stepped
//! differently, and a triangular neighbourhood is upside down at every other cell. A pattern keeps its behaviour only if
//! it is moved, or renumbered, by whole periods.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

/// The generations and the block of cells after which a rule acts the same again. The blocks are laid like bricks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct RulePeriod {
    pub generations: u8,
    pub columns: u8,
    pub rows: u8,
    /// How many cells each row of blocks starts to the left of the one above it.
    pub stagger: u8,
}

/// A generation and a cell, as places within a rule's period.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Phase {
    period: RulePeriod,
    pub generation: u8,
    pub column: u8,
    pub row: u8,
}

impl RulePeriod {
    pub const UNIFORM: Self = Self { generations: 1, columns: 1, rows: 1, stagger: 0 };
    pub const CHEQUERED: Self = Self { columns: 2, stagger: 1, ..Self::UNIFORM };

    /// The phase of cell (0, 0) at a generation.
    pub fn phase_at(self, generation: &BigUint) -> Phase {
        let generation = (generation % self.generations).to_u8().unwrap_or(0);
        Phase { period: self, generation, column: 0, row: 0 }
    }
}

impl Phase {
    #[inline(always)]
    pub fn later(self, generations: usize) -> Self {
        let generation = (usize::from(self.generation) + generations) % usize::from(self.period.generations);
        Self { generation: generation as u8, ..self }
    }

    pub fn much_later(self, generations: &BigUint) -> Self {
        if self.period.generations == 1 {
            self
        } else {
            self.later(self.period.phase_at(generations).generation.into())
        }
    }

    /// The phase of the cell that lies `dx` to the right and `dy` down.
    pub fn moved(self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Self {
        let (blocks_down, row) = (dy.into() + self.row).div_mod_floor(&self.period.rows.into());
        let column =
            (dx.into() + self.column + blocks_down * self.period.stagger).mod_floor(&self.period.columns.into());
        Self { column: column.to_u8().unwrap_or(0), row: row.to_u8().unwrap_or(0), ..self }
    }

    /// What holds for this generation and for the next, from what holds for even and for odd ones.
    #[inline(always)]
    pub fn in_turn<C>(self, [even, odd]: &[C; 2]) -> [&C; 2] {
        if self.generation == 0 { [even, odd] } else { [odd, even] }
    }
}
