//! John von Neumann's automaton of 29 states, and the two of 32 that Renato Nobili and Tim Hutton made from it.
//!
//! *Arrows* carry pulses to the cell that they point at, their *front*. They are ordinary or special, and a pulse of
//! one kind destroys an arrow of the other. *Junctions* join, delay and split ordinary pulses. A pulse into empty space
//! begins a construction, and the pulses that follow it decide what is built.

use super::file::Transitions;
use super::{Logic, Rule};

const COLOURS: &str = "ff0000 ff7d00 ff9619 ffaf32 ffc84b ffe164 fffa7d fbff00 5959ff 6a6aff 7a7aff 8b8bff 1bb01b \
    24c824 49ff49 6aff6a eb2424 ff3838 ff4949 ff5959 b938ff bf49ff c559ff cb6aff 00ff80 ff8040 ffff80 21d7d7 1bb0b0 \
    189c9c 158989";

/// The cell, and then its neighbours in the order of the directions: east, north, west and south.
const PLACES: &[usize] = &[4, 5, 1, 3, 7];
/// The quiet arrows that point east. The other directions follow, and then the four excited arrows.
const ORDINARY: u8 = 9;
const SPECIAL: u8 = 17;
const EXCITED: u8 = 4;
/// An idle junction. One more has just taken a pulse, two more is sending one, and three more does both.
const JUNCTION: u8 = 25;
/// A junction that passes a pulse across. The next passes one down, and the last both.
const CROSSING: u8 = 29;

type NextState = fn(&Cell) -> u8;

/// Each rule's name, its older name, its number of states and its transitions.
pub(super) const RULES: [(&str, &str, usize, NextState); 3] =
    [("JvN29", "JvN-29", 29, jvn29), ("Nobili32", "JvN-32", 32, nobili32), ("Hutton32", "modJvN-32", 32, hutton32)];

pub(super) fn named(name: &str) -> Option<Rule> {
    let (name, _, states, next) =
        RULES.into_iter().find(|rule| rule.0.eq_ignore_ascii_case(name) || rule.1.eq_ignore_ascii_case(name))?;
    let next = move |cells: &[u8]| next(&Cell { state: cells[0], near: [cells[1], cells[2], cells[3], cells[4]] });
    let logic = Logic::Cells(Transitions::of_function(name, states, PLACES, next).into());
    Some(Rule::extended(logic, name).with_colours(COLOURS))
}

#[derive(Clone, Copy)]
struct Arrow {
    is_special: bool,
    is_excited: bool,
    direction: u8,
}

impl Arrow {
    fn of(state: u8) -> Option<Self> {
        let index = state.checked_sub(ORDINARY).filter(|_| state < JUNCTION)?;
        Some(Self { is_special: state >= SPECIAL, is_excited: index & EXCITED != 0, direction: index % 4 })
    }

    fn turned_into(self, kind: u8, is_excited: bool) -> u8 {
        kind + EXCITED * u8::from(is_excited) + self.direction
    }
}

pub(super) struct Cell {
    state: u8,
    /// By direction.
    near: [u8; 4],
}

impl Cell {
    /// The arrows that point at it. An arrow does not notice one of its own kind on its front.
    fn inputs(&self) -> impl Iterator<Item = Arrow> {
        let is_noticed = |other: &Arrow| {
            Arrow::of(self.state)
                .is_none_or(|own| own.is_special != other.is_special || own.direction != other.direction ^ 2)
        };
        (0..4).filter_map(|side| self.input_from(side)).filter(is_noticed)
    }

    fn input_from(&self, side: u8) -> Option<Arrow> {
        Arrow::of(self.near[usize::from(side)]).filter(|arrow| arrow.direction == side ^ 2)
    }

    fn has_ordinary_input_from(&self, side: u8) -> bool {
        self.input_from(side).is_some_and(|arrow| !arrow.is_special)
    }

    /// Whether the neighbour on this side is an arrow that does not point at it.
    fn has_outlet(&self, side: u8) -> bool {
        Arrow::of(self.near[usize::from(side)]).is_some_and(|arrow| arrow.direction != side ^ 2)
    }

    fn gets_pulse(&self, is_special: bool) -> bool {
        self.inputs().any(|arrow| arrow.is_excited && arrow.is_special == is_special)
    }

    /// Whether a junction, other than one on its front, sends it a pulse.
    fn is_fed_by_junction(&self, own: Arrow) -> bool {
        let sends = |side: u8| match self.near[usize::from(side)] {
            27 | 28 | 31 => true,
            state => state == CROSSING + side % 2,
        };
        (0..4).any(|side| side != own.direction && sends(side))
    }

    /// Whether it has ordinary inputs, and all of them are excited.
    fn takes_pulse(&self) -> bool {
        self.gets_pulse(false) && self.inputs().all(|arrow| arrow.is_special || arrow.is_excited)
    }

    /// What a junction in `state` becomes if it delays its pulses.
    fn delayed(&self, state: u8) -> u8 {
        JUNCTION + u8::from(self.takes_pulse()) + 2 * ((state - JUNCTION) % 2)
    }

    /// What a junction becomes if it lets two lines cross.
    fn crossed(&self) -> u8 {
        let pulses = self.inputs().filter(|arrow| arrow.is_excited && !arrow.is_special);
        match pulses.fold(0, |axes, arrow| axes | 1 << (arrow.direction % 2)) {
            0 => JUNCTION,
            axes => CROSSING + axes - 1,
        }
    }

    /// What an arrow becomes if it only carries pulses.
    fn carried(&self, own: Arrow) -> u8 {
        let is_excited = self.gets_pulse(own.is_special) || self.is_fed_by_junction(own);
        let kind = if own.is_special { SPECIAL } else { ORDINARY };
        if self.gets_pulse(!own.is_special) { 0 } else { own.turned_into(kind, is_excited) }
    }
}

fn jvn29(cell: &Cell) -> u8 {
    const CONSTRUCTION: [[u8; 9]; 2] = [[0, 2, 4, 6, 8, 12, 18, 20, 9], [1, 3, 5, 7, 11, 17, 19, 25, 10]];
    match (Arrow::of(cell.state), cell.state) {
        (Some(own), _) => cell.carried(own),
        (_, JUNCTION..) if cell.gets_pulse(true) => 0,
        (_, JUNCTION..) => cell.delayed(cell.state),
        _ => CONSTRUCTION[usize::from(cell.gets_pulse(false) || cell.gets_pulse(true))][usize::from(cell.state)],
    }
}

/// A junction with an input and an outlet on each axis is a crossing, and one with no outlet stores a pulse.
fn nobili32(cell: &Cell) -> u8 {
    if cell.state < JUNCTION || cell.gets_pulse(true) {
        return jvn29(cell);
    }
    let is_through = |side: u8| cell.has_ordinary_input_from(side) && cell.has_outlet(side ^ 2);
    let state = if cell.state >= CROSSING { JUNCTION } else { cell.state };
    if (is_through(0) || is_through(2)) && (is_through(1) || is_through(3)) {
        cell.crossed()
    } else if !(0..4).any(|side| cell.has_outlet(side)) && !cell.takes_pulse() {
        state
    } else {
        cell.delayed(state)
    }
}

/// A constructing arm can grow and withdraw by itself, and what it builds is turned to the arm's own direction.
fn hutton32(cell: &Cell) -> u8 {
    match (Arrow::of(cell.state), cell.state) {
        (Some(own), _) if own.is_special => hutton_special(cell, own),
        (Some(own), _) => hutton_ordinary(cell, own),
        (_, ..JUNCTION) => hutton_construction(cell),
        _ if cell.gets_pulse(true) => 0,
        (_, CROSSING..) => cell.crossed(),
        (_, JUNCTION) if cell.inputs().count() == 2 && (0..4).filter(|&side| cell.has_outlet(side)).count() == 2 => {
            cell.crossed()
        }
        (_, state) => cell.delayed(state),
    }
}

fn hutton_ordinary(cell: &Cell, own: Arrow) -> u8 {
    let is_fed = cell.gets_pulse(false) || cell.is_fed_by_junction(own);
    match (is_fed, own.is_excited, cell.near[usize::from(own.direction)]) {
        _ if cell.gets_pulse(true) => 0,
        (true, _, 8 | 17..=20) | (true, true, 4) | (true, false, 5) | (false, true, 7) => 0,
        (true, true, 7) => 1,
        (false, true, 0..=3) => own.turned_into(SPECIAL, true),
        _ => own.turned_into(ORDINARY, is_fed),
    }
}

fn hutton_special(cell: &Cell, own: Arrow) -> u8 {
    let is_tip = own.is_excited && (0..4).any(|side| cell.has_ordinary_input_from(side));
    match (cell.near[usize::from(own.direction)], cell.gets_pulse(false)) {
        (1..=4, true) if is_tip => own.turned_into(ORDINARY, true),
        (1..=4, false) if is_tip => cell.state,
        (5..=8, false) if is_tip => own.turned_into(ORDINARY, false),
        (0, _) if own.is_excited => own.turned_into(SPECIAL, cell.gets_pulse(true)),
        _ => cell.carried(own),
    }
}

fn hutton_construction(cell: &Cell) -> u8 {
    let writer = cell.inputs().filter(|arrow| arrow.is_excited).min_by_key(|arrow| arrow.direction);
    let Some(Arrow { direction, is_special, .. }) = writer else {
        return [0, 2, 4, 6, 8, 7, 17, 15, 8][usize::from(cell.state)];
    };
    let [ordinary, special] = [ORDINARY, SPECIAL].map(|kind| move |turns: u8| kind + (direction + turns) % 4);
    let built = match cell.gets_pulse(false) {
        true if cell.state == 5 && is_special => return JUNCTION + direction,
        true => [1, 3, 5, 7, ordinary(2), special(0), special(2), JUNCTION, ordinary(1)],
        false => [ordinary(0), 2, 4, 6, 8, ordinary(3), special(1), special(3), ordinary(0)],
    };
    built[usize::from(cell.state)]
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The checksums are of Golly's answers, with the cell outermost and then north, east, south and west.
    #[test]
    fn every_neighbourhood_gives_what_it_gives_in_golly() {
        for ((name, _, states, next), checksum) in RULES.into_iter().zip([0x4b01_4227, 0x5e9e_e828, 0x5bc4_1bb5]) {
            let add = |sum: u32, index: usize| {
                let [state, north, east, south, west] =
                    [4, 3, 2, 1, 0].map(|place| (index / states.pow(place) % states) as u8);
                sum.wrapping_mul(31).wrapping_add(next(&Cell { state, near: [east, north, west, south] }).into())
            };
            assert_eq!((0..states.pow(5)).fold(0, add), checksum, "{name}");
        }
    }
}
