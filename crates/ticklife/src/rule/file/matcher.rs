//! Finding the first transition of a table that fits a neighbourhood.
//!
//! Variables and permutations are never expanded, because a few lines can stand for billions of cases. An index of
//! bits rules out nearly every transition, 64 at a time, and the few that are left are tried one by one. A *case* is a
//! transition in one of the arrangements that the table's symmetry allows.

use std::sync::Arc;

use crate::bitmap::set_bits;

/// The states that a variable or a number stands for.
#[derive(PartialEq, Eq)]
pub(super) struct Values {
    /// In the order in which they are tried.
    pub listed: Vec<u8>,
    /// Each state's place in that order, counted from 1, or 0 if it is not there.
    ranks: [u16; 256],
}

impl Values {
    pub fn new(listed: Vec<u8>) -> Self {
        let mut ranks = [0; 256];
        listed.iter().zip(1..).for_each(|(&state, rank)| ranks[usize::from(state)] = rank);
        Self { listed, ranks }
    }

    fn rank(&self, state: u8) -> u16 {
        self.ranks[usize::from(state)]
    }
}

#[derive(PartialEq, Eq)]
pub(super) struct Term {
    pub values: Arc<Values>,
    /// For a variable that is written twice, and so has one value throughout: its place among those, by name.
    pub bound: Option<usize>,
}

#[derive(PartialEq, Eq)]
pub(super) struct Transition {
    /// For the cell, and then its neighbours.
    pub terms: Vec<Term>,
    pub output: Term,
}

/// The most bound variables in a transition of ten entries.
const BOUND: usize = 5;

/// The rank and the state of each bound variable, the last name first. Of two bindings, Golly tries the lesser first.
type Binding = [(u16, u8); BOUND];

#[derive(PartialEq, Eq)]
pub(super) struct Matcher {
    states: usize,
    transitions: Vec<Transition>,
    /// The term that each input meets, for each symmetry, or `None` if neighbours may come in any order.
    arrangements: Option<Vec<Vec<usize>>>,
    /// By input and state, a bit for each case that this does not rule out.
    index: Vec<Vec<u64>>,
    /// By input, a bit for each case in which it matters what the state is, and not only that the index allows it.
    binding: Vec<Vec<u64>>,
}

/// All that the first few inputs tell about which transition fits.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct CasesLeft {
    inputs_read: usize,
    /// The cases that are left, as the places and the bits of the words that have any.
    cases: Vec<(usize, u64)>,
    /// The states read, with 0 for those that no longer matter.
    states: [u8; 9],
}

impl CasesLeft {
    pub fn bytes(&self) -> usize {
        size_of_val(&self.cases[..])
    }
}

impl Matcher {
    pub fn new(
        states: usize,
        inputs: usize,
        transitions: Vec<Transition>,
        arrangements: Option<Vec<Vec<usize>>>,
    ) -> Self {
        let ways = arrangements.as_ref().map_or(1, Vec::len);
        let mut index = vec![vec![0; (transitions.len() * ways).div_ceil(64)]; inputs * states];
        let mut binding = index[..inputs].to_vec();
        for (case, input) in (0..transitions.len() * ways).flat_map(|case| (0..inputs).map(move |input| (case, input)))
        {
            let terms = &transitions[case / ways].terms;
            let met = match &arrangements {
                Some(arrangements) => &terms[arrangements[case % ways][input]..][..1],
                None if input == 0 => &terms[..1],
                None => &terms[1..],
            };
            for &state in met.iter().flat_map(|term| &term.values.listed) {
                index[input * states + usize::from(state)][case / 64] |= 1 << (case % 64);
            }
            binding[input][case / 64] |= u64::from(arrangements.is_none() || met[0].bound.is_some()) << (case % 64);
        }
        Self { states, transitions, arrangements, index, binding }
    }

    /// Before any input is read.
    pub fn start(&self) -> CasesLeft {
        CasesLeft {
            inputs_read: 0,
            cases: (0..self.index[0].len()).map(|word| (word, u64::MAX)).collect(),
            states: [0; 9],
        }
    }

    /// The cases that are left once some more inputs are read.
    fn cases_after(&self, before: &CasesLeft, inputs: &[u8]) -> impl Iterator<Item = (usize, u64)> {
        let allowed = move |&(word, bits): &(usize, u64)| {
            let rows =
                (before.inputs_read..).zip(inputs).map(|(input, &state)| input * self.states + usize::from(state));
            (word, rows.fold(bits, |bits, row| bits & self.index[row][word]))
        };
        before.cases.iter().map(allowed).filter(|&(_, bits)| bits != 0)
    }

    /// Reads some more inputs.
    pub fn read(&self, before: &CasesLeft, inputs: &[u8]) -> CasesLeft {
        let (cases, mut states) = (Vec::from_iter(self.cases_after(before, inputs)), before.states);
        let inputs_read = before.inputs_read + inputs.len();
        states[before.inputs_read..inputs_read].copy_from_slice(inputs);
        // The cell's own state always matters, since it stays if no transition fits.
        let neighbours = &mut states[1..inputs_read];
        for (state, binding) in neighbours.iter_mut().zip(&self.binding[1..]) {
            *state *= u8::from(cases.iter().any(|&(word, bits)| bits & binding[word] != 0));
        }
        if self.arrangements.is_none() {
            neighbours.sort_unstable();
        }
        CasesLeft { inputs_read, cases, states }
    }

    /// The next state, from all the `inputs` and what the first of them have left.
    pub fn decide(&self, before: &CasesLeft, inputs: &[u8]) -> u8 {
        let cases = self.cases_after(before, &inputs[before.inputs_read..]);
        let next = cases.flat_map(|(word, bits)| set_bits(bits).map(move |bit| 64 * word + bit)).find_map(|case| {
            let transition = &self.transitions[case / self.arrangements.as_ref().map_or(1, Vec::len)];
            let binding = match &self.arrangements {
                Some(arrangements) => arrangements.iter().filter_map(|terms| transition.bind(inputs, terms)).min()?,
                None => transition.bind_in_any_order(inputs, Binding::default(), 0)?,
            };
            let Term { values, bound } = &transition.output;
            Some(bound.map_or(values.listed[0], |variable| binding[BOUND - 1 - variable].1))
        });
        next.unwrap_or(inputs[0])
    }
}

impl Term {
    fn accepts(&self, state: u8, binding: &Binding) -> bool {
        let value = self.bound.map(|variable| binding[BOUND - 1 - variable]).filter(|&(rank, _)| rank != 0);
        value.map_or(self.values.rank(state) != 0, |(_, value)| value == state)
    }

    /// The binding once this term has met a cell, if it accepts it.
    fn meet(&self, state: u8, mut binding: Binding) -> Option<Binding> {
        let is_accepted = self.accepts(state, &binding);
        if let Some(variable) = self.bound {
            binding[BOUND - 1 - variable] = (self.values.rank(state), state);
        }
        is_accepted.then_some(binding)
    }
}

impl Transition {
    fn bind(&self, inputs: &[u8], terms: &[usize]) -> Option<Binding> {
        inputs
            .iter()
            .zip(terms)
            .try_fold(Binding::default(), |binding, (&state, &term)| self.terms[term].meet(state, binding))
    }

    /// The least binding that lets each neighbour have a term of its own, given that of the terms before `first`.
    fn bind_in_any_order(&self, inputs: &[u8], binding: Binding, first: usize) -> Option<Binding> {
        let Some(term) = self.terms.get(first) else {
            let mut owners = [None; 9];
            let is_matched = (1..inputs.len()).all(|input| self.seat(input, inputs, &binding, &mut owners, &mut 0));
            return is_matched.then_some(binding);
        };
        let go_on = |binding| self.bind_in_any_order(inputs, binding, first + 1);
        match term.bound {
            _ if first == 0 => go_on(term.meet(inputs[0], binding)?),
            Some(variable) if binding[BOUND - 1 - variable].0 == 0 => {
                let distinct = (1..inputs.len()).filter(|&input| !inputs[1..input].contains(&inputs[input]));
                distinct.filter_map(|input| go_on(term.meet(inputs[input], binding)?)).min()
            }
            _ => go_on(binding),
        }
    }

    /// Gives a neighbour a term that is not among those `tried`, moving others to make room: Kuhn's matching.
    fn seat(
        &self,
        input: usize,
        inputs: &[u8],
        binding: &Binding,
        owners: &mut [Option<usize>; 9],
        tried: &mut u16,
    ) -> bool {
        (1..self.terms.len()).any(|term| {
            if *tried >> term & 1 == 1 || !self.terms[term].accepts(inputs[input], binding) {
                return false;
            }
            *tried |= 1 << term;
            let is_free = owners[term].is_none_or(|other| self.seat(other, inputs, binding, owners, tried));
            if is_free {
                owners[term] = Some(input);
            }
            is_free
        })
    }
}
