//! The few colours that a picture is drawn in, which lets PNG and GIF share one canvas.

use color::{Oklch, OpaqueColor};

use super::{Colours, Layout, Options, Raster, Viewport};
use crate::rule::mix;
use crate::{Pattern, Rule};

/// A place in the palette. The first ramp runs from a dead cell to a live one, and the second from the page to text.
pub(super) type ColourIndex = u8;

pub(super) const DEAD: ColourIndex = 0;
/// The area under a graph.
pub(super) const TINT: ColourIndex = 4;
pub(super) const GRID: ColourIndex = 8;
pub(super) const ALIVE: ColourIndex = 63;
pub(super) const PAGE: ColourIndex = 64;
/// The outline of a panel.
pub(super) const FAINT: ColourIndex = PAGE + 7;
/// Axes, and the edge of a board.
pub(super) const EDGE: ColourIndex = PAGE + 18;
pub(super) const LABEL: ColourIndex = PAGE + 23;
pub(super) const HEADING: ColourIndex = PAGE + 31;
/// In a GIF, a pixel that is as it was in the frame before.
pub(super) const UNCHANGED: ColourIndex = HEADING + 1;

/// The places after that are for the states of a rule that has colours.
const FIRST_STATE: ColourIndex = UNCHANGED + 1;

pub(super) struct Palette {
    pub colours: Vec<[u8; 3]>,
    /// The colour index for each shade of a raster, or if `has_states`, for each state.
    indices: [ColourIndex; 256],
    has_states: bool,
}

impl Palette {
    pub fn new(options: &Options, rule: &Rule) -> Self {
        let own = rule.colours().filter(|_| options.colours.is_none() && options.layout != Layout::Graph);
        let Colours { alive, dead } = own
            .as_ref()
            .map_or(options.colours.unwrap_or(Colours::LIGHT), |own| Colours { dead: own[0], alive: own[1] });
        let text = if brightness(dead) > 128.0 { [0x14, 0x1c, 0x28] } else { [0xee, 0xf2, 0xf7] };
        let page = if options.layout == Layout::Graph { dead } else { mix(dead, text, 0.06) };
        let ramp =
            |from, to, last: ColourIndex| (0..=last).map(move |step| mix(from, to, f32::from(step) / f32::from(last)));
        let mut colours =
            Vec::from_iter(ramp(dead, alive, ALIVE).chain(ramp(page, text, HEADING - PAGE)).chain([dead]));
        let (live_states, mut indices) = (rule.states() - 1, indices_by_shade());
        if live_states > 1 {
            let named = rule.colours().unwrap_or_default();
            let contrast = |state: usize| (brightness(named[state]) - brightness(named[0])).abs();
            let boldest = (1..=live_states).map(contrast).fold(1.0, f32::max);
            let themed =
                |state| if state == 1 { alive } else { mix(dead, alive, 0.1 + 0.6 * contrast(state) / boldest) };
            // The first states are the most used. If the rest outnumber the places left, neighbours share one.
            const UNSHARED: usize = 96;
            let (rest, left) = (live_states.saturating_sub(UNSHARED), 256 - usize::from(FIRST_STATE) - UNSHARED);
            for state in 1..=live_states {
                let place = if state <= UNSHARED || rest <= left {
                    state - 1
                } else {
                    UNSHARED + (state - 1 - UNSHARED) * left / rest
                };
                indices[state] = FIRST_STATE + place as ColourIndex;
                if colours.len() == usize::from(indices[state]) {
                    colours.push(own.as_ref().map_or_else(|| themed(state), |own| own[state]));
                }
            }
        }
        Self { colours, indices, has_states: live_states > 1 }
    }

    /// For a map whose states stand for these periods. Cells that never change are grey, and the others run from blue
    /// for the shortest period to red for the longest.
    pub fn of_periods(options: &Options, periods: &[u64]) -> Self {
        let mut palette = Self { has_states: true, ..Self::new(options, &Rule::default()) };
        let (dead, text) = (palette.colours[usize::from(DEAD)], palette.colours[usize::from(HEADING)]);
        let changing = periods.iter().filter(|&&period| period > 1).count();
        for (state, &period) in (1..).zip(periods) {
            let hue = 25.0 + 240.0 * (periods.len() - state) as f32 / (changing.max(2) - 1) as f32;
            let lightness = if (periods.len() - state).is_multiple_of(2) { 0.62 } else { 0.78 };
            let [red, green, blue, _] = OpaqueColor::<Oklch>::new([lightness, 0.17, hue]).to_rgba8().to_u8_array();
            palette.indices[state] = palette.colours.len() as ColourIndex;
            palette.colours.push(if period == 1 { mix(dead, text, 0.6) } else { [red, green, blue] });
        }
        palette
    }

    pub fn of_state(&self, state: u8) -> ColourIndex {
        self.indices[usize::from(state)]
    }

    /// The colour index of each pixel, which is [`DEAD`] only where no cell is alive.
    pub fn draw(&self, raster: &mut Raster, pattern: &Pattern, viewport: &Viewport) -> Vec<ColourIndex> {
        let pixels =
            if self.has_states { raster.draw_states(pattern, viewport) } else { raster.draw(pattern, viewport) };
        pixels.iter().map(|&pixel| self.indices[usize::from(pixel)]).collect()
    }
}

impl Colours {
    /// The colour that a picture gives a shade of a [`Raster`](super::Raster).
    pub fn of_shade(&self, shade: u8) -> [u8; 3] {
        mix(self.dead, self.alive, strength(shade))
    }
}

/// The colour index for each shade of a raster.
fn indices_by_shade() -> [ColourIndex; 256] {
    std::array::from_fn(|shade| (strength(shade as u8) * f32::from(ALIVE)).round() as ColourIndex)
}

/// How far a shade is from a dead cell's colour toward a live one's.
///
/// The faintest is well clear of the background, so that a lone glider shows. The strongest comes at a density of a
/// half, since Life is seldom denser.
fn strength(shade: u8) -> f32 {
    const FAINTEST: f32 = 0.4;
    const STRONGEST_SHADE: f32 = 180.0;
    if shade == 0 { 0.0 } else { FAINTEST + (1.0 - FAINTEST) * (f32::from(shade) / STRONGEST_SHADE).min(1.0).powf(0.6) }
}

fn brightness([red, green, blue]: [u8; 3]) -> f32 {
    0.3 * f32::from(red) + 0.59 * f32::from(green) + 0.11 * f32::from(blue)
}
