//! Some generations of a rectangle of cells as a problem for a SAT solver, with a variable for each cell.

use batsat::{Callbacks, Lit, Solver, SolverInterface, SolverOpts, lbool};
use foldhash::HashMap;

use super::clauses::implications;
use crate::orbit::{Cell, RuleOnGrid};
use crate::rule::Table;
use crate::stop_check::StopCheck;
use crate::{Error, memory};

/// About what a clause takes in the solver, with its share of those that are learnt.
const CLAUSE_BYTES: u128 = 100;

/// The top left and the bottom right cell.
pub(super) type Rectangle = [Cell; 2];

impl Callbacks for StopCheck<'_> {
    fn stop(&self) -> bool {
        self.check().is_err()
    }
}

pub(super) struct Problem<'a> {
    solver: Solver<StopCheck<'a>>,
    stop_check: StopCheck<'a>,
    memory: usize,
    /// The cells of the first generation.
    first: Vec<(Cell, Lit)>,
    /// Entry n is true if more than n of those are alive.
    more_than: Vec<Lit>,
}

impl<'a> Problem<'a> {
    /// The cells in each of the `rectangles` must follow from those in the one before, beyond which all are dead. In the
    /// last, just the `wanted` cells are alive.
    pub fn new(
        space: &RuleOnGrid,
        tables: [Table; 2],
        rectangles: &[Rectangle],
        wanted: &[Cell],
        memory: usize,
        stop_check: StopCheck<'a>,
    ) -> Result<Self, Error> {
        let implications = tables.map(|table| implications(&table));
        let area = |[first, last]: &Rectangle| (last.x - first.x + 1) as u128 * (last.y - first.y + 1) as u128;
        let cells = rectangles[1..].iter().map(area).fold(0, u128::saturating_add);
        memory::check(cells.saturating_mul(CLAUSE_BYTES * implications[0].len() as u128), memory)?;

        let mut solver = Solver::new(SolverOpts::default(), stop_check);
        let dead = Lit::new(solver.new_var_default(), true);
        solver.add_clause_reuse(&mut vec![!dead]);
        let (mut first, mut before, mut clause) = (Vec::new(), HashMap::default(), Vec::new());
        for (generation, [near, far]) in rectangles.iter().enumerate() {
            let mut cells = Vec::new();
            for place in (near.y..=far.y).flat_map(|y| (near.x..=far.x).map(move |x| Cell::new(x, y))) {
                stop_check.check()?;
                let cell = match generation + 1 == rectangles.len() {
                    true => dead ^ wanted.binary_search(&place).is_ok(),
                    false => Lit::new(solver.new_var_default(), true),
                };
                cells.push((place, cell));
                let Some(earlier) = generation.checked_sub(1) else { continue };
                let seen = |way: Cell| space.seen(place + way).and_then(|place| before.get(&place).copied());
                let neighbourhood = Vec::from_iter(Cell::within(1).map(|way| seen(way).unwrap_or(dead)));
                for implication in &implications[(space.first_generation + earlier) % 2] {
                    let known = (0..9).filter(|place| implication.known & 256 >> place != 0);
                    clause.clear();
                    clause.extend(known.map(|place| neighbourhood[place] ^ (implication.alive & 256 >> place != 0)));
                    clause.push(cell ^ !implication.lives);
                    solver.add_clause_reuse(&mut clause);
                }
            }
            before = cells.iter().copied().collect();
            if generation == 0 {
                first = cells;
            }
        }
        Ok(Self { solver, stop_check, memory, first, more_than: Vec::new() })
    }

    /// The live cells of a first generation that meets every demand, or `None` if there is none.
    pub fn solve(&mut self) -> Result<Option<Vec<Cell>>, Error> {
        loop {
            let answer = self.solver.solve_limited(&[]);
            if answer == lbool::TRUE {
                let alive = self.first.iter().filter(|(_, cell)| self.solver.value_lit(*cell) == lbool::TRUE);
                return Ok(Some(alive.map(|&(place, _)| place).collect()));
            } else if answer == lbool::FALSE {
                return Ok(None);
            }
            self.stop_check.check()?;
        }
    }

    /// Demands fewer live cells than `count` in the first generation. That is at least 1, and falls from call to call.
    pub fn demand_fewer_than(&mut self, count: usize) -> Result<(), Error> {
        if self.more_than.is_empty() {
            memory::check(2 * CLAUSE_BYTES * self.first.len() as u128 * count as u128, self.memory)?;
            self.more_than = self.count(&Vec::from_iter(self.first.iter().map(|&(_, cell)| cell)), count)?;
        }
        self.solver.add_clause_reuse(&mut vec![!self.more_than[count - 1]]);
        Ok(())
    }

    /// A *totalizer*: variables of which the nth is true if more than n of the cells are alive, for n below `most`.
    fn count(&mut self, cells: &[Lit], most: usize) -> Result<Vec<Lit>, Error> {
        if cells.len() == 1 {
            return Ok(cells.into());
        }
        let (left, right) = cells.split_at(cells.len() / 2);
        let (left, right) = (self.count(left, most)?, self.count(right, most)?);
        let sums = Vec::from_iter((0..cells.len().min(most)).map(|_| Lit::new(self.solver.new_var_default(), true)));
        for in_left in 0..=left.len() {
            self.stop_check.check()?;
            for in_right in usize::from(in_left == 0)..=right.len().min(sums.len() - in_left) {
                let has = |half: &[Lit], count: usize| count.checked_sub(1).map(|last| !half[last]);
                let halves = has(&left, in_left).into_iter().chain(has(&right, in_right));
                self.solver.add_clause_reuse(&mut halves.chain([sums[in_left + in_right - 1]]).collect());
            }
        }
        Ok(sums)
    }
}
