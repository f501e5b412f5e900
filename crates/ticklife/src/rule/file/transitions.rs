//! The next state of a cell under a rule's file, or under a built-in rule that is as general as one.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use fearless_simd::{prelude::*, u8x32, u16x16};

use super::diagram::{Diagram, Function, Method};
use crate::bitmap::set_bits;
use crate::rule::sliced::SlicedStates;
use crate::rule::von_neumann::{self, VonNeumann};

/// A cell's next state for each 3x3 neighbourhood.
pub(crate) struct Transitions {
    pub states: usize,
    /// The cells that it looks at, by their places in reading order.
    pub places: &'static [usize],
    /// Whether a dead cell among dead ones comes to life.
    pub fills_space: bool,
    /// The same transitions as logic on whole layers, for the rules that are written so.
    pub circuit: Option<VonNeumann>,
    method: Method,
    /// Those that no thread is using, kept here so that every universe with this rule gains from them.
    diagrams: Mutex<Vec<Diagram>>,
}

impl Transitions {
    pub(super) fn new(states: usize, places: &'static [usize], method: Method) -> Self {
        let transitions =
            Self { states, places, fills_space: false, circuit: None, method, diagrams: Mutex::default() };
        let fills_space = transitions.stepper().next([0; 9]) != 0;
        Self { fills_space, ..transitions }
    }

    /// `next` is given the cells at these `places`.
    pub fn of_function(
        name: &str,
        states: usize,
        places: &'static [usize],
        next: impl Fn(&[u8]) -> u8 + Send + Sync + 'static,
    ) -> Self {
        Self::new(states, places, Method::Function(Function { name: name.into(), next: Box::new(next) }))
    }

    pub fn of_circuit(name: &str, states: usize, circuit: VonNeumann) -> Self {
        let next = move |cells: &[u8]| circuit.next(std::array::from_fn(|at| SlicedStates::of(cells[at]))).state();
        Self { circuit: Some(circuit), ..Self::of_function(name, states, von_neumann::PLACES, next) }
    }

    pub fn stepper(&self) -> CellStepper<'_> {
        let spare = self.diagrams.lock().unwrap_or_else(PoisonError::into_inner).pop();
        CellStepper {
            transitions: self,
            diagram: spare.unwrap_or_else(|| Diagram::new(&self.method, self.states)),
            codes: [[0; 32]; 9],
            offsets: [0; 9],
            stride: 0,
        }
    }
}

/// One thread's use of a rule's file. The cells that it is given must have states that the rule has.
pub(crate) struct CellStepper<'a> {
    pub transitions: &'a Transitions,
    diagram: Diagram,
    /// For each group of inputs, its code for each of 32 cells.
    codes: [[u16; 32]; 9],
    /// Where each input is among cells whose rows are `stride` apart.
    offsets: [usize; 9],
    stride: usize,
}

impl CellStepper<'_> {
    /// The cells are in reading order.
    pub fn next(&mut self, cells: [u8; 9]) -> u8 {
        let (Transitions { places, method, .. }, mut inputs) = (self.transitions, [0; 9]);
        inputs.iter_mut().zip(*places).for_each(|(input, &place)| *input = cells[place]);
        self.diagram.learn(method, &inputs[..places.len()])
    }

    /// Sets the `next` states of those of 32 cells in a row that have a bit in `wanted`. `cells` starts above and to the
    /// left of the first of them, and its rows are `stride` apart.
    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S, cells: &[u8], stride: usize, wanted: u32, next: &mut [u8; 32]) {
        let offset = |place: usize| place / 3 * stride + place % 3;
        if self.stride != stride {
            self.stride = stride;
            self.offsets.iter_mut().zip(self.transitions.places).for_each(|(at, &place)| *at = offset(place));
        }
        // With the numbers of inputs and of groups known, a walk has no loop.
        let unknown = match (self.transitions.places.len(), self.diagram.group) {
            (9, 3) => self.walk(simd, [9, 3], cells, wanted, next),
            (9, 2) => self.walk(simd, [9, 2], cells, wanted, next),
            (5, 3) => self.walk(simd, [5, 3], cells, wanted, next),
            (5, 2) => self.walk(simd, [5, 2], cells, wanted, next),
            (5, 1) => self.walk(simd, [5, 1], cells, wanted, next),
            (inputs, group) => self.walk(simd, [inputs, group], cells, wanted, next),
        };
        for x in set_bits(unknown.into()) {
            next[x] = self.next(std::array::from_fn(|place| cells[x + offset(place)]));
        }
    }

    /// Returns the cells for which the diagram is not yet worked out.
    #[inline(always)]
    fn walk<S: Simd>(
        &mut self,
        simd: S,
        [inputs, group]: [usize; 2],
        cells: &[u8],
        wanted: u32,
        next: &mut [u8; 32],
    ) -> u32 {
        let (states, codes) = (self.transitions.states as u16, &mut self.codes[..inputs.div_ceil(group)]);
        for (level, codes) in codes.iter_mut().enumerate() {
            let [mut west, mut east] = [u16x16::splat(simd, 0); 2];
            for &offset in &self.offsets[level * group..inputs.min((level + 1) * group)] {
                let digits = u8x32::from_slice(simd, &cells[offset..][..32]).widen();
                (west, east) = (west * states + digits.0, east * states + digits.1);
            }
            west.store_slice(&mut codes[..16]);
            east.store_slice(&mut codes[16..]);
        }
        let (branches, root, mut unknown) = (&self.diagram.branches[..], self.diagram.width as u32, 0);
        for x in set_bits(wanted.into()).map(|x| x % 32) {
            match codes.iter().fold(root, |node, codes| branches[node as usize + usize::from(codes[x])]) {
                0 => unknown |= 1 << x,
                found => next[x] = (found - 1) as u8,
            }
        }
        unknown
    }
}

impl Drop for CellStepper<'_> {
    fn drop(&mut self) {
        let diagram = std::mem::take(&mut self.diagram);
        self.transitions.diagrams.lock().unwrap_or_else(PoisonError::into_inner).push(diagram);
    }
}

impl PartialEq for Transitions {
    fn eq(&self, other: &Self) -> bool {
        (self.states, self.places, &self.method) == (other.states, other.places, &other.method)
    }
}

impl Eq for Transitions {}

impl fmt::Debug for Transitions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Transitions").field("states", &self.states).finish_non_exhaustive()
    }
}
