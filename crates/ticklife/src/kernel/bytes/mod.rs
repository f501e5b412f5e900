//! The rules that no circuit of bits suits: those with more states, or a wider neighbourhood.
//!
//! Engines store such cells as layers of bits, like any others. To step a part of them they unpack it to a byte for
//! each cell, hand it to this kernel, and pack the result.

mod blocks;
mod cyclic;
mod decay;
mod local;
mod near_changes;
mod rows;
mod special;
mod wide;

use std::sync::Arc;

use fearless_simd::Level;

use crate::Error;
use crate::rule::{CellStepper, Cyclic, Line, Logic, Margolus, Phase, Transitions};
use crate::simd::dispatch;
use decay::Decay;
use local::Local;
pub(crate) use rows::{SLACK, StateRows};
use special::SpecialStates;
use wide::Sums;

#[derive(Clone)]
pub(crate) struct ByteKernel {
    pub level: Level,
    /// One for all generations, or one for even and one for odd ones.
    parts: Arc<[(Method, Option<SpecialStates>)]>,
}

enum Method {
    Local(Local),
    Wide(Sums),
    Cells(Arc<Transitions>),
    Margolus(Margolus),
    Cyclic(Cyclic),
    Line(Arc<Line>),
}

impl Method {
    /// `marked` says how cells decay if the rule is the base of one with more states.
    fn new(logic: &Logic, marked: Option<Decay>) -> Self {
        let decay = |states: usize| marked.unwrap_or(Decay::through(states));
        match logic {
            Logic::Binary(table) => Self::Local(Local::new(table, decay(2))),
            Logic::Generations(table, states) => Self::Local(Local::new(table, decay(*states))),
            Logic::Marked(rule) => Self::new(&rule.base, rule.marking.has_trail().then_some(Decay::History)),
            Logic::Wide(wide) => Self::Wide(Sums::new(wide.clone(), decay(wide.states))),
            Logic::Cells(transitions) => Self::Cells(transitions.clone()),
            Logic::Margolus(margolus) => Self::Margolus(margolus.clone()),
            Logic::Cyclic(cyclic) => Self::Cyclic(*cyclic),
            Logic::Line(line) => Self::Line(line.clone()),
            Logic::Alternating(_) => unreachable!("the parts of an alternating rule do not alternate"),
        }
    }
}

/// A kernel at work on one thread.
pub(crate) struct ByteStepper<'a> {
    kernel: &'a ByteKernel,
    /// There is one if the rule is stepped a cell at a time.
    pub cells: Option<CellStepper<'a>>,
    /// Room for a bit for each cell.
    bits: Vec<u32>,
}

impl ByteKernel {
    pub fn new(logic: &Logic, level: Level) -> Self {
        let special =
            |part: &Logic| if let Logic::Marked(rule) = part { Some(SpecialStates::new(rule.clone())) } else { None };
        Self { level, parts: logic.parts().iter().map(|part| (Method::new(part, None), special(part))).collect() }
    }

    /// Roughly the time for a cell, over that of Conway's circuit.
    pub fn cell_cost(&self) -> usize {
        if let Method::Local(_) | Method::Margolus(_) | Method::Line(_) = self.parts[0].0 { 16 } else { 128 }
    }

    /// There are some if the rule is stepped a cell at a time.
    pub fn transitions(&self) -> Option<&Transitions> {
        if let Method::Cells(transitions) = &self.parts[0].0 { Some(transitions) } else { None }
    }

    pub fn stepper(&self) -> ByteStepper<'_> {
        ByteStepper { kernel: self, cells: self.transitions().map(Transitions::stepper), bits: Vec::new() }
    }
}

/// Copies every row but the one whose turn it is, which follows from the row above it.
fn step_line(rule: &Line, StateRows { from, to, stride, columns, rows, phase, .. }: StateRows) {
    for row in rows {
        let is_written = (phase.row as usize + row) % rule.rows as usize == phase.later(1).generation as usize;
        for at in columns.clone().map(|x| row * stride + x) {
            to[at] = if is_written {
                rule.next(&from[at - stride - rule.reach()..=at - stride + rule.reach()])
            } else {
                from[at]
            };
        }
    }
}

impl ByteStepper<'_> {
    /// Where one generation takes long, `check` is asked now and then whether to go on.
    pub fn step(&mut self, mut state_rows: StateRows, check: &dyn Fn() -> Result<(), Error>) -> Result<(), Error> {
        let ByteKernel { level, parts } = self.kernel;
        let (method, special) = &parts[state_rows.phase.generation as usize % parts.len()];
        let (level, rows) = (*level, state_rows.borrowed());
        match (method, &mut self.cells) {
            (Method::Local(local), _) => dispatch!(level, simd => local.step(simd, rows)),
            (Method::Wide(sums), _) => dispatch!(level, simd => sums.step(simd, rows, check))?,
            (Method::Cells(_), Some(cells)) => {
                dispatch!(level, simd => near_changes::step(simd, cells, &mut self.bits, rows))
            }
            (Method::Cells(_), None) => unreachable!("the stepper was made for this kernel"),
            (Method::Margolus(rule), _) => dispatch!(level, simd => blocks::step(simd, rule, rows)),
            (Method::Cyclic(rule), _) => dispatch!(level, _simd => cyclic::step(rule, rows)),
            (Method::Line(rule), _) => step_line(rule, rows),
        }
        if let Some(special) = special {
            dispatch!(level, simd => special.mend(simd, state_rows, &mut self.bits));
        }
        Ok(())
    }

    /// Advances the square in `cells[0]` under a local rule, and returns the result. Each generation spoils one more
    /// ring of it from the edge inward, and then `mend` may change it.
    pub fn run_square<'a, const BYTES: usize>(
        &mut self,
        [first, second]: &'a mut [[u8; BYTES]; 2],
        generations: usize,
        phase: Phase,
        mend: impl Fn(&mut [u8]),
    ) -> &'a [u8; BYTES] {
        let stride = const { (BYTES - SLACK).isqrt() };
        let (mut from, mut to) = (first, second);
        for generation in 0..generations {
            let (known, has_past) = (generation + 1..stride - generation - 1, generation > 0);
            let (phase, on_grid) = (phase.later(generation), [0..stride, 0..stride]);
            let state_rows =
                StateRows { from, to, stride, columns: known.clone(), rows: known, on_grid, phase, has_past };
            let _never_stopped = self.step(state_rows, &|| Ok(()));
            mend(to);
            (from, to) = (to, from);
        }
        from
    }
}
