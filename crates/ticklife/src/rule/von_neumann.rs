//! John von Neumann's automaton of 29 states, and the two of 32 that Renato Nobili and Tim Hutton made from it.
//!
//! *Arrows* carry pulses to the cell that they point at, their *front*. They are ordinary or special, and a pulse of
//! one kind destroys an arrow of the other. *Junctions* join, delay and split ordinary pulses. A pulse into empty space
//! begins a construction, and the pulses that follow it decide what is built.
//!
//! The states are numbered so that the bits of a state less one say what it is. From the lowest: two for an arrow's
//! direction, one for whether it is excited, one for an ordinary arrow and one for a special one. A junction has both of
//! the last two. So the rules are short as circuits, and are written as such.

use super::sliced::{Bits, SlicedStates};

pub(super) const COLOURS: &str = "ff0000 ff7d00 ff9619 ffaf32 ffc84b ffe164 fffa7d fbff00 5959ff 6a6aff 7a7aff 8b8bff 1bb01b \
    24c824 49ff49 6aff6a eb2424 ff3838 ff4949 ff5959 b938ff bf49ff c559ff cb6aff 00ff80 ff8040 ffff80 21d7d7 1bb0b0 \
    189c9c 158989";

/// The cell, and then its neighbours in the order of the directions: east, north, west and south.
pub(super) const PLACES: &[usize] = &[4, 5, 1, 3, 7];
/// The quiet arrows that point east. The other directions follow, and then the four excited arrows.
const ORDINARY: u8 = 9;
const SPECIAL: u8 = 17;
/// An idle junction. One more has just taken a pulse, two more is sending one, and three more does both. The three
/// states after those are crossings, which pass a pulse across, down, or both ways.
const JUNCTION: u8 = 25;

#[derive(Clone, Copy)]
pub(crate) enum VonNeumann {
    JvN29,
    /// A junction with an input and an outlet on each axis is a crossing, and one with no outlet stores a pulse.
    Nobili32,
    /// A constructing arm can grow and withdraw by itself, and what it builds is turned to the arm's own direction.
    Hutton32,
}

/// Each rule's name, its older name and its number of states.
pub(super) const RULES: [(&str, &str, usize, VonNeumann); 3] = [
    ("JvN29", "JvN-29", 29, VonNeumann::JvN29),
    ("Nobili32", "JvN-32", 32, VonNeumann::Nobili32),
    ("Hutton32", "modJvN-32", 32, VonNeumann::Hutton32),
];

impl VonNeumann {
    /// The next states of cells, given their own and then those to their east, north, west and south.
    #[inline(always)]
    pub fn next<B: Bits>(self, [own, east, north, west, south]: [SlicedStates<B>; 5]) -> SlicedStates<B> {
        let sides = [Side::of(own, east, 0), Side::of(own, north, 1), Side::of(own, west, 2), Side::of(own, south, 3)];
        let [a, b, c, d] = &sides;
        let is_at_end = a.stops | b.stops | c.stops | d.stops;
        let cell = Cell {
            gets_ordinary: a.ordinary_pulse | b.ordinary_pulse | c.ordinary_pulse | d.ordinary_pulse,
            gets_special: a.special_pulse | b.special_pulse | c.special_pulse | d.special_pulse,
            is_fed_by_junction: a.feeds | b.feeds | c.feeds | d.feeds,
            own,
            sides,
        };
        let is_hutton = matches!(self, Self::Hutton32);
        let mut next = own.or_when(own.is_arrow(), cell.carried());
        // Most of a machine only carries pulses, so the rest of the circuit is left out where no cell needs it.
        let is_built = !own.is_arrow() & !own.is_junction() & (!own.is(0) | cell.gets_ordinary | cell.gets_special);
        if is_built.any() {
            next = next.or_when(is_built, if is_hutton { cell.hutton_constructed() } else { cell.constructed() });
        }
        if own.is_junction().any() {
            let junction = match self {
                Self::JvN29 => cell.delayed(),
                Self::Nobili32 => cell.nobili_junction(),
                Self::Hutton32 => cell.hutton_junction(),
            };
            next = next.or_when(own.is_junction(), junction.or_state_when(cell.gets_special, 0));
        }
        // Only the tip of an arm acts on what is in front of it.
        let is_tip = own.is_arrow() & is_at_end & (own.is_excited() | next.is_excited());
        if is_hutton && is_tip.any() {
            let front = east.or_when(own.points(1), north).or_when(own.points(2), west).or_when(own.points(3), south);
            next =
                next.or_when(is_tip, cell.hutton_ordinary(front).or_when(own.is_special(), cell.hutton_special(front)));
        }
        next
    }
}

impl<B: Bits> SlicedStates<B> {
    #[inline(always)]
    fn is_arrow(self) -> B {
        self.0[4] ^ self.0[5]
    }

    #[inline(always)]
    fn is_ordinary(self) -> B {
        self.0[4] & !self.0[5]
    }

    #[inline(always)]
    fn is_special(self) -> B {
        self.0[5] & !self.0[4]
    }

    #[inline(always)]
    fn is_junction(self) -> B {
        self.0[4] & self.0[5]
    }

    /// Whether an arrow is excited, or a junction is a crossing.
    #[inline(always)]
    fn is_excited(self) -> B {
        self.0[3]
    }

    #[inline(always)]
    fn points(self, direction: u8) -> B {
        self.0[1].is(direction & 1 == 1) & self.0[2].is(direction & 2 == 2)
    }

    /// An arrow in the direction of this one.
    #[inline(always)]
    fn as_arrow(self, is_special: B, is_excited: B) -> Self {
        Self([is_special.constant(true), self.0[1], self.0[2], is_excited, !is_special, is_special])
    }

    /// The junction that is so many states past the idle one, given from the lowest bit.
    #[inline(always)]
    fn junction([ones, twos, fours]: [B; 3]) -> Self {
        Self([ones.constant(true), ones, twos, fours, ones.constant(true), ones.constant(true)])
    }
}

/// What the neighbour on one side is to a cell.
struct Side<B> {
    /// An arrow that points at the cell.
    is_input: B,
    is_ordinary_input: B,
    /// An arrow that does not.
    is_outlet: B,
    /// The pulses that it sends. An arrow does not notice one of its own kind on its front.
    ordinary_pulse: B,
    special_pulse: B,
    /// A junction, other than one on the cell's front, that sends a pulse this way.
    feeds: B,
    /// It is on the cell's front, and is no ordinary arrow or junction.
    stops: B,
}

impl<B: Bits> Side<B> {
    #[inline(always)]
    fn of(own: SlicedStates<B>, other: SlicedStates<B>, side: u8) -> Self {
        let (is_front, points_back) = (own.points(side), other.points(side ^ 2));
        let is_pulse = points_back & other.is_excited();
        Self {
            is_input: other.is_arrow() & points_back,
            is_ordinary_input: other.is_ordinary() & points_back,
            is_outlet: other.is_arrow() & !points_back,
            ordinary_pulse: other.is_ordinary() & is_pulse & !(own.is_ordinary() & is_front),
            special_pulse: other.is_special() & is_pulse & !(own.is_special() & is_front),
            stops: is_front & !other.0[4],
            feeds: other.is_junction() & !is_front & (other.0[2] | other.is_excited() & other.0[1].is(side % 2 == 1)),
        }
    }

    #[inline(always)]
    fn pulse(&self) -> B {
        self.ordinary_pulse | self.special_pulse
    }

    #[inline(always)]
    fn is_quiet_ordinary_input(&self) -> B {
        self.is_ordinary_input & !self.ordinary_pulse
    }
}

/// Its methods say what it would become if it were of one kind: blank or under construction, an arrow or a junction.
struct Cell<B> {
    own: SlicedStates<B>,
    /// By direction.
    sides: [Side<B>; 4],
    gets_ordinary: B,
    gets_special: B,
    is_fed_by_junction: B,
}

impl<B: Bits> Cell<B> {
    #[inline(always)]
    fn constructed(&self) -> SlicedStates<B> {
        let (own, gets_pulse) = (self.own, self.gets_ordinary | self.gets_special);
        let built = own.or_entry_when(!gets_pulse, own, [0, 2, 4, 6, 8, 12, 18, 20, 9]);
        built.or_entry_when(gets_pulse, own, [1, 3, 5, 7, 11, 17, 19, 25, 10])
    }

    /// An arrow that only carries pulses.
    #[inline(always)]
    fn carried(&self) -> SlicedStates<B> {
        let is_special = self.own.is_special();
        let is_excited = is_special.choose(self.gets_special, self.gets_ordinary) | self.is_fed_by_junction;
        let is_destroyed = is_special.choose(self.gets_ordinary, self.gets_special);
        self.own.as_arrow(is_special, is_excited).or_state_when(is_destroyed, 0)
    }

    /// Whether it has ordinary inputs, and all of them are excited.
    #[inline(always)]
    fn takes_pulse(&self) -> B {
        let [a, b, c, d] = &self.sides;
        let across = a.is_quiet_ordinary_input() | c.is_quiet_ordinary_input();
        self.gets_ordinary & !(across | b.is_quiet_ordinary_input() | d.is_quiet_ordinary_input())
    }

    /// A junction that delays its pulses.
    #[inline(always)]
    fn delayed(&self) -> SlicedStates<B> {
        let has_pulse = self.own.0[1] & !self.own.is_excited();
        SlicedStates::junction([self.takes_pulse(), has_pulse, has_pulse.constant(false)])
    }

    /// A junction that lets two lines cross.
    #[inline(always)]
    fn crossed(&self) -> SlicedStates<B> {
        let [east, north, west, south] = &self.sides;
        let (across, down) = (east.ordinary_pulse | west.ordinary_pulse, north.ordinary_pulse | south.ordinary_pulse);
        SlicedStates::junction([down & !across, down & across, down | across])
    }

    #[inline(always)]
    fn nobili_junction(&self) -> SlicedStates<B> {
        let [east, north, west, south] = &self.sides;
        let across = east.is_ordinary_input & west.is_outlet | west.is_ordinary_input & east.is_outlet;
        let down = north.is_ordinary_input & south.is_outlet | south.is_ordinary_input & north.is_outlet;
        let stores = !(east.is_outlet | north.is_outlet | west.is_outlet | south.is_outlet | self.takes_pulse());
        let stored = self.own.or_state_when(self.own.is_excited(), JUNCTION);
        self.delayed().or_when(stores, stored).or_when(across & down, self.crossed())
    }

    #[inline(always)]
    fn hutton_junction(&self) -> SlicedStates<B> {
        let [a, b, c, d] = &self.sides;
        let are_arrows = (a.is_input | a.is_outlet) & (b.is_input | b.is_outlet);
        let are_arrows = are_arrows & (c.is_input | c.is_outlet) & (d.is_input | d.is_outlet);
        let [a, b, c, d] = [a.is_input, b.is_input, c.is_input, d.is_input];
        let has_two_inputs = (a ^ b) & (c ^ d) | (a ^ c) & (b ^ d);
        self.delayed()
            .or_when(self.own.is_excited() | self.own.is(JUNCTION) & are_arrows & has_two_inputs, self.crossed())
    }

    #[inline(always)]
    fn hutton_ordinary(&self, front: SlicedStates<B>) -> SlicedStates<B> {
        let (is_fed, is_excited) = (self.gets_ordinary | self.is_fed_by_junction, self.own.is_excited());
        let ends = front.is(8) | front.is_special() & !front.is_excited() | is_excited.choose(front.is(4), front.is(5));
        let writes = !is_fed & is_excited & (front.is(0) | front.is(1) | front.is(2) | front.is(3));
        let next = self.own.as_arrow(writes, is_fed | writes).or_state_when(is_fed & is_excited & front.is(7), 1);
        next.or_state_when(self.gets_special | is_fed.choose(ends, is_excited & front.is(7)), 0)
    }

    #[inline(always)]
    fn hutton_special(&self, front: SlicedStates<B>) -> SlicedStates<B> {
        let (own, [a, b, c, d]) = (self.own, &self.sides);
        let is_tip =
            own.is_excited() & (a.is_ordinary_input | b.is_ordinary_input | c.is_ordinary_input | d.is_ordinary_input);
        // States 1 to 4 are the first half of a construction, and 5 to 8 the second.
        let is_building = is_tip & !front.is(0) & !front.is_arrow() & !front.is_junction();
        let (first_half, second_half) = (is_building & !front.is_excited(), is_building & front.is_excited());
        self.carried()
            .or_when(first_half, own.as_arrow(!self.gets_ordinary, first_half))
            .or_when(second_half & !self.gets_ordinary, own.as_arrow(!second_half, !second_half))
            .or_when(own.is_excited() & front.is(0), own.as_arrow(own.is_excited(), self.gets_special))
    }

    #[inline(always)]
    fn hutton_constructed(&self) -> SlicedStates<B> {
        // The *writer* is the excited input whose direction comes first. The tables are for one that points east.
        let (own, [east, north, west, south]) = (self.own, &self.sides);
        let is_written = self.gets_ordinary | self.gets_special;
        let turn_ones = !west.pulse() & (south.pulse() | !east.pulse() & north.pulse());
        let turn_twos = is_written & !west.pulse() & !south.pulse();
        let is_later_special =
            south.pulse().choose(south.special_pulse, east.pulse().choose(east.special_pulse, north.special_pulse));
        let is_writer_special = west.pulse().choose(west.special_pulse, is_later_special);
        let turned_junction = self.gets_ordinary & is_writer_special & own.is(5);
        let by_ordinary = [1, 3, 5, 7, ORDINARY + 2, SPECIAL, SPECIAL + 2, JUNCTION, ORDINARY + 1];
        let by_special = [ORDINARY, 2, 4, 6, 8, ORDINARY + 3, SPECIAL + 1, SPECIAL + 3, ORDINARY];
        let mut built = own
            .or_entry_when(!is_written, own, [0, 2, 4, 6, 8, 7, 17, 15, 8])
            .or_entry_when(self.gets_special & !self.gets_ordinary, own, by_special)
            .or_entry_when(self.gets_ordinary, own, by_ordinary)
            .or_state_when(turned_junction, JUNCTION);
        let turns = built.is_arrow() | turned_junction;
        built.0[2] = built.0[2] ^ turns & (turn_twos ^ turn_ones & built.0[1]);
        built.0[1] = built.0[1] ^ turns & turn_ones;
        built
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The checksums are of Golly's answers, with the cell outermost and then north, east, south and west.
    #[test]
    fn every_neighbourhood_gives_what_it_gives_in_golly() {
        for ((name, _, states, rule), checksum) in RULES.into_iter().zip([0x4b01_4227, 0x5e9e_e828, 0x5bc4_1bb5]) {
            let add = |sum: u32, index: usize| {
                let [state, north, east, south, west] =
                    [4, 3, 2, 1, 0].map(|place| SlicedStates::of((index / states.pow(place) % states) as u8));
                sum.wrapping_mul(31).wrapping_add(rule.next([state, east, north, west, south]).state().into())
            };
            assert_eq!((0..states.pow(5)).fold(0, add), checksum, "{name}");
        }
    }
}
