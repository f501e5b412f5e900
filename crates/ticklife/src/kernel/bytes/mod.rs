//! The rules that no circuit of bits suits: those with more states, or a wider neighbourhood.
//!
//! Engines store such cells as layers of bits, like any others. To step a part of them they unpack it to a byte for
//! each cell, hand it to this kernel, and pack the result.

mod local;
mod near_changes;
mod rows;
mod wide;

use std::sync::Arc;

use fearless_simd::Level;

use crate::rule::{CellStepper, Logic, Phase, Transitions};
use crate::simd::dispatch;
use crate::{Error, Rule};
use local::Local;
pub(crate) use rows::{SLACK, StateRows};
use wide::Sums;

#[derive(Clone)]
pub(crate) struct ByteKernel {
    pub level: Level,
    pub rule: Rule,
    method: Arc<Method>,
}

enum Method {
    Local(Local),
    Wide(Sums),
    File(Arc<Transitions>),
}

/// A kernel at work on one thread.
pub(crate) struct ByteStepper<'a> {
    level: Level,
    method: MethodAtWork<'a>,
}

enum MethodAtWork<'a> {
    Local(&'a Local),
    Wide(&'a Sums),
    File(Box<CellStepper<'a>>, Vec<u32>),
}

impl ByteKernel {
    pub fn new(rule: &Rule, level: Level) -> Self {
        let method = match rule.logic() {
            Logic::Binary(table) => Method::Local(Local::generations(table, 2)),
            Logic::Generations(table, states) => Method::Local(Local::generations(table, *states)),
            Logic::History(table) => Method::Local(Local::history(table)),
            Logic::Wide(wide) => Method::Wide(Sums::new(wide.clone())),
            Logic::File(transitions) => Method::File(transitions.clone()),
        };
        Self { level, rule: rule.clone(), method: method.into() }
    }

    /// Roughly the time for a cell, over that of a circuit of bits.
    pub fn cell_cost(&self) -> usize {
        if let Method::Local(_) = *self.method { 16 } else { 128 }
    }

    pub fn stepper(&self) -> ByteStepper<'_> {
        let method = match &*self.method {
            Method::Local(local) => MethodAtWork::Local(local),
            Method::Wide(sums) => MethodAtWork::Wide(sums),
            Method::File(transitions) => MethodAtWork::File(transitions.stepper().into(), Vec::new()),
        };
        ByteStepper { level: self.level, method }
    }
}

impl<'k> ByteStepper<'k> {
    /// There is one if the rule is stepped a cell at a time.
    pub fn cell_stepper(&mut self) -> Option<&mut CellStepper<'k>> {
        if let MethodAtWork::File(stepper, _) = &mut self.method { Some(stepper) } else { None }
    }

    /// Where one generation takes long, `check` is asked now and then whether to go on.
    pub fn step(&mut self, state_rows: StateRows, check: &dyn Fn() -> Result<(), Error>) -> Result<(), Error> {
        match &mut self.method {
            MethodAtWork::Local(local) => dispatch!(self.level, simd => local.step(simd, state_rows)),
            MethodAtWork::Wide(sums) => dispatch!(self.level, simd => sums.step(simd, state_rows, check))?,
            MethodAtWork::File(stepper, stirred) => {
                dispatch!(self.level, simd => near_changes::step(simd, stepper, stirred, state_rows))
            }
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
            let phase = phase.later(generation);
            let state_rows = StateRows { from, to, stride, columns: known.clone(), rows: known, phase, has_past };
            let _never_stopped = self.step(state_rows, &|| Ok(()));
            mend(to);
            (from, to) = (to, from);
        }
        from
    }
}
