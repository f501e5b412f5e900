//! Why one cell will live or die.

use std::fmt;

use crate::rule::Table;
use crate::{Bounds, Error, Universe};

/// What the next tick does to one cell, and why. It displays as a sentence.
///
/// ```
/// use ticklife::{Pattern, Reason, Rule, Topology, Universe};
///
/// let row = Pattern::from_cells([(0, 0), (1, 0), (2, 0)]);
/// let fate = Universe::new(row, Rule::default(), Topology::plane())?.fate(0, 0)?;
/// assert_eq!((fate.state, fate.live_neighbours, fate.next_state), (1, 1, 0));
/// assert_eq!(fate.reason, Reason::Underpopulation);
/// assert_eq!(fate.to_string(), "It is alive and has 1 live neighbour, too few, so it dies (underpopulation).");
/// # Ok::<(), ticklife::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct CellFate {
    /// 1 if the cell is alive now, and 0 if it is dead.
    pub state: u8,
    /// Its state after the tick.
    pub next_state: u8,
    /// The states of the cell and the eight around it, row by row, as seen across any joined edges.
    pub neighbourhood: [[u8; 3]; 3],
    /// How many of those eight are alive, or of the six or four that a hexagonal or von Neumann rule counts.
    pub live_neighbours: u8,
    /// The part of the rule that applies.
    pub reason: Reason,
    /// Whether the rule looks at where the neighbours are, and not only at their number.
    depends_on_places: bool,
}

/// The part of a rule that decides a cell's next state.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// A live cell has fewer live neighbours than any that survives.
    Underpopulation,
    /// A live cell has more live neighbours than any that survives.
    Overpopulation,
    /// A live cell lives on.
    Survival,
    /// A dead cell comes to life.
    Reproduction,
    /// A dead cell stays dead.
    NoBirth,
    /// A live cell dies, though its neighbours are neither too few nor too many. Conway's rule has no such case.
    NoSurvival,
}

impl Reason {
    /// The name in lower case, as in `underpopulation` and `no-birth`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Underpopulation => "underpopulation",
            Self::Overpopulation => "overpopulation",
            Self::Survival => "survival",
            Self::Reproduction => "reproduction",
            Self::NoBirth => "no-birth",
            Self::NoSurvival => "no-survival",
        }
    }
}

impl Universe {
    /// What the next tick does to the cell at (`x`, `y`). A place outside the grid stays as empty space is.
    ///
    /// Under a B0 rule these are the true states, which [`get`](Self::get) gives relative to the background.
    /// Fails unless the rule has two states and the 3x3 neighbourhood.
    pub fn fate(&self, x: i64, y: i64) -> Result<CellFate, Error> {
        let (grid, table) = (self.topology(), self.rule().table_for("explaining a cell", self.generation())?);
        let background = self.rule().background(self.generation());
        let is_on_grid = grid.check_holds(&Bounds::new(x, y, x, y)).is_ok();
        let [left, top] = [grid.width(), grid.height()].map(|side| -i64::from(side.unwrap_or(0) / 2));
        let stored = |dx: i64, dy: i64| {
            let (column, row) = grid.source((x - left).checked_add(dx)?, (y - top).checked_add(dy)?)?;
            Some(self.get(column + left, row + top))
        };
        let state = |dx, dy| is_on_grid.then(|| stored(dx, dy)).flatten().unwrap_or(0) ^ background;
        Ok(CellFate::of([-1, 0, 1].map(|dy| [-1, 0, 1].map(|dx| state(dx, dy))), table))
    }
}

impl CellFate {
    fn of(neighbourhood: [[u8; 3]; 3], table: &Table) -> Self {
        let cells = neighbourhood.as_flattened().iter().fold(0, |cells, &state| cells << 1 | usize::from(state));
        let (state, lives) = (neighbourhood[1][1], table.lives(cells));
        let neighbours = neighbours_under(table);
        let count = (cells & neighbours).count_ones();
        let counts = table.counts_among(neighbours);
        let survival = counts.map_or(0, |(_, survival)| survival);
        let reason = match (state, lives) {
            (0, true) => Reason::Reproduction,
            (0, false) => Reason::NoBirth,
            (_, true) => Reason::Survival,
            _ if survival == 0 => Reason::NoSurvival,
            _ if count < survival.trailing_zeros() => Reason::Underpopulation,
            _ if count > survival.ilog2() => Reason::Overpopulation,
            _ => Reason::NoSurvival,
        };
        let (next_state, live_neighbours) = (lives.into(), count as u8);
        Self { state, next_state, neighbourhood, live_neighbours, reason, depends_on_places: counts.is_none() }
    }
}

/// The bits of a neighbourhood's number that a rule counts.
fn neighbours_under(table: &Table) -> usize {
    match table.cells_seen() & !Table::CENTRE {
        fewer @ (Table::VON_NEUMANN | Table::HEXAGONAL | Table::TRIPOD) => fewer,
        _ => Table::MOORE,
    }
}

impl fmt::Display for CellFate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let state = if self.state == 0 { "dead" } else { "alive" };
        let neighbours = match self.live_neighbours {
            0 => "no live neighbours".into(),
            1 => "1 live neighbour".into(),
            count => format!("{count} live neighbours"),
        };
        let places = if self.depends_on_places && self.live_neighbours > 0 { " in this arrangement" } else { "" };
        let outcome = match self.reason {
            Reason::Underpopulation => "too few, so it dies (underpopulation)",
            Reason::Overpopulation => "too many, so it dies (overpopulation)",
            Reason::Survival => "so it lives on (survival)",
            Reason::Reproduction => "so it is born (reproduction)",
            Reason::NoBirth => "so it stays dead",
            Reason::NoSurvival => "so it dies",
        };
        write!(f, "It is {state} and has {neighbours}{places}, {outcome}.")
    }
}
