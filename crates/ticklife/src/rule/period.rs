//! How a rule repeats in time and in space.
//!
//! Most rules treat every generation and every cell alike. Under B0 and alternating rules even and odd generations
//! differ, a triangular neighbourhood is upside down at every other cell, and Margolus blocks do both. A pattern keeps its behaviour only if
//! it is moved, or renumbered, by whole periods.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::Topology;
use crate::geometry::Joins;

/// The generations and the block of cells after which a rule acts the same again. The blocks are laid like bricks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct RulePeriod {
    pub generations: u32,
    pub columns: u32,
    pub rows: u32,
    /// How many cells each row of blocks starts to the left of the one above it.
    pub stagger: u32,
    /// Whether a block starts at a bounded grid's top left corner, and not at cell (0, 0).
    pub starts_at_corner: bool,
}

/// A generation and a cell, as places within a rule's period.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Phase {
    period: RulePeriod,
    pub generation: u32,
    pub column: u32,
    pub row: u32,
}

impl RulePeriod {
    pub const UNIFORM: Self = Self { generations: 1, columns: 1, rows: 1, stagger: 0, starts_at_corner: false };

    /// Whether a cell that is seen across a joined edge has the same phase there as where it lies.
    pub fn fits(self, grid: &Topology) -> bool {
        let origin = self.phase_at(&BigUint::ZERO);
        let [width, height] = [grid.width, grid.height].map(|side| side.unwrap_or(0));
        let is_whole = |dx: i64, dy: i64| origin.moved(dx, dy) == origin;
        let shift = match grid.joins {
            Joins::None => return true,
            Joins::Straight => 0,
            Joins::Shifted(_, shift) => shift.into(),
            _ => return (self.columns, self.rows) == (1, 1),
        };
        is_whole(width.into(), 0) && is_whole(0, height.into()) && is_whole(shift, 0) && is_whole(0, shift)
    }

    /// The phase of cell (0, 0) at a generation.
    pub fn phase_at(self, generation: &BigUint) -> Phase {
        let generation = (generation % self.generations).to_u32().unwrap_or(0);
        Phase { period: self, generation, column: 0, row: 0 }
    }
}

impl Phase {
    #[inline(always)]
    pub fn later(self, generations: usize) -> Self {
        let generation = (u64::from(self.generation) + generations as u64) % u64::from(self.period.generations);
        Self { generation: generation as u32, ..self }
    }

    pub fn much_later(self, generations: &BigUint) -> Self {
        if self.period.generations == 1 {
            self
        } else {
            self.later(self.period.phase_at(generations).generation as usize)
        }
    }

    /// The phase of the cell that lies `dx` to the right and `dy` down.
    pub fn moved(self, dx: impl Into<BigInt>, dy: impl Into<BigInt>) -> Self {
        let (blocks_down, row) = (dy.into() + self.row).div_mod_floor(&self.period.rows.into());
        let column =
            (dx.into() + self.column + blocks_down * self.period.stagger).mod_floor(&self.period.columns.into());
        Self { column: column.to_u32().unwrap_or(0), row: row.to_u32().unwrap_or(0), ..self }
    }

    /// What holds for this generation and for the next, from what holds for even and for odd ones.
    #[inline(always)]
    pub fn in_turn<C>(self, [even, odd]: &[C; 2]) -> [&C; 2] {
        if self.generation == 0 { [even, odd] } else { [odd, even] }
    }
}
