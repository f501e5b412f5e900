//! The colour of each state: what a rule's file gives, over a default for its family.

use super::{Logic, Rule};

type Colour = [u8; 3];

/// A `@COLORS` section.
#[derive(Debug, Default)]
pub(super) struct Given {
    /// From state 1 to the last.
    gradient: Option<[Colour; 2]>,
    states: Vec<(u8, Colour)>,
}

impl Given {
    /// `colours` are those of the states from 1 on, in hexadecimal.
    pub fn listed(colours: &str) -> Self {
        let colour = |digits| {
            let [_, red, green, blue] = u32::from_str_radix(digits, 16).unwrap_or(0).to_be_bytes();
            [red, green, blue]
        };
        Self { gradient: None, states: (1..).zip(colours.split_whitespace().map(colour)).collect() }
    }

    /// Takes a line: a state and its colour, or the two ends of a gradient. Like Golly, it passes over any other.
    pub fn read(&mut self, line: &str) {
        let words = line.split([' ', '\t', ',']).filter(|word| !word.is_empty());
        match Vec::from_iter(words.map_while(|word| word.parse::<u8>().ok()))[..] {
            [a, b, c, x, y, z, ..] => {
                self.gradient = Some([[a, b, c], [x, y, z]]);
                self.states.retain(|&(state, _)| state == 0);
            }
            [state, red, green, blue, ..] => self.states.push((state, [red, green, blue])),
            _ => {}
        }
    }
}

const BACKGROUND: Colour = [0x10, 0x16, 0x1f];
/// A dying cell cools from the first of these to the last.
const EMBERS: [Colour; 4] = [[255, 236, 140], [250, 130, 50], [190, 50, 90], [84, 44, 130]];
const HUES: [Colour; 7] =
    [[255, 90, 90], [255, 220, 70], [90, 220, 90], [70, 220, 230], [100, 120, 255], [230, 100, 240], [255, 90, 90]];

pub(super) fn of(rule: &Rule) -> Vec<Colour> {
    let (states, given) = (rule.states(), rule.colours.as_deref());
    let usual = Given::listed(rule.logic.marking().map_or("", |marking| marking.colours()));
    let live = |state: usize| match (given.and_then(|given| given.gradient), &rule.logic) {
        (Some(ends), _) => along(&ends, (state - 1) as f32 / (states - 2).max(1) as f32),
        (None, _) if state <= usual.states.len() => usual.states[state - 1].1,
        (None, Logic::Cells(_) | Logic::Margolus(_)) => distinct(state),
        (None, Logic::Cyclic(_)) => along(&HUES, (state - 1) as f32 / (states - 1) as f32),
        (None, _) if state == 1 => EMBERS[0],
        (None, _) => along(&EMBERS[1..], (state - 2) as f32 / (states - 3).max(2) as f32),
    };
    let mut colours = Vec::from_iter([BACKGROUND].into_iter().chain((1..states).map(live)));
    for &(state, colour) in given.iter().flat_map(|given| &given.states).filter(|given| usize::from(given.0) < states) {
        colours[usize::from(state)] = colour;
    }
    colours
}

/// The colour this share of the way along a line through `stops`.
fn along(stops: &[Colour], share: f32) -> Colour {
    let place = share * (stops.len() - 1) as f32;
    let first = (place as usize).min(stops.len() - 2);
    mix(stops[first], stops[first + 1], place - first as f32)
}

pub(crate) fn mix(from: Colour, to: Colour, share: f32) -> Colour {
    std::array::from_fn(|i| (f32::from(from[i]) * (1.0 - share) + f32::from(to[i]) * share).round() as u8)
}

/// Steps of the golden angle round the hues keep states with near numbers far apart.
fn distinct(state: usize) -> Colour {
    along(&HUES, ((state - 1) as f32 * 0.618_034).fract())
}
