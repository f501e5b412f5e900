//! One cell's next state, under the rules that look at the 3x3 neighbourhood and treat every place alike.

use super::{Logic, Table};

impl Logic {
    /// The cells that the rule looks at, as bits of a [`Table`] index, if it is such a rule and leaves empty space empty.
    pub fn cells_seen(&self) -> Option<usize> {
        match self {
            Self::Binary(table) => Some(table.cells_seen()),
            Self::Generations(table, _) => (!table.lives(0)).then(|| table.cells_seen()),
            Self::Marked(marked) => Some(marked.base.cells_seen()? | marked.neighbours),
            Self::Cells(cells) => (!cells.fills_space).then(|| cells.places.iter().map(|place| 256 >> place).sum()),
            Self::Alternating(parts) => Some(parts[0].cells_seen()? | parts[1].cells_seen()?),
            Self::Wide(_) | Self::Margolus(_) | Self::Cyclic(_) | Self::Line(_) => None,
        }
    }

    /// The next state of the middle one of nine cells in reading order. The rule must have [`Self::cells_seen`].
    pub fn next_state(&self, cells: [u8; 9], generation: usize) -> u8 {
        let state = cells[4];
        let index =
            |counts: &dyn Fn(u8) -> bool| cells.iter().fold(0, |bits, &cell| bits << 1 | usize::from(counts(cell)));
        match self {
            Self::Binary(table) => table.lives(index(&|cell| cell == 1)).into(),
            Self::Generations(table, _) if state <= 1 && table.lives(index(&|cell| cell == 1)) => 1,
            Self::Generations(_, states) => ((usize::from(state) + usize::from(state != 0)) % states) as u8,
            Self::Marked(marked) => {
                let alive = marked.marking.alive_to(state);
                let lives = marked.base.next_state(cells.map(|cell| (alive >> cell & 1) as u8), generation) == 1;
                let beside = (0..9).filter(|place| 256 >> place & marked.neighbours & Table::MOORE != 0);
                marked.marking.next(state, beside.fold(0, |near, place| near | 1 << cells[place]), lives)
            }
            Self::Cells(transitions) => transitions.stepper().next(cells),
            Self::Alternating(parts) => parts[generation % 2].next_state(cells, generation),
            Self::Wide(_) | Self::Margolus(_) | Self::Cyclic(_) | Self::Line(_) => {
                unreachable!("the rule is not local")
            }
        }
    }
}
