//! The few colours that a picture is drawn in, which lets PNG and GIF share one canvas.

use super::{Colours, Layout, Options};

/// A place in the palette. The first ramp runs from a dead cell to a live one, and the second from the page to text.
pub(super) type Ink = u8;

pub(super) const DEAD: Ink = 0;
/// The area under a graph.
pub(super) const TINT: Ink = 4;
pub(super) const GRID: Ink = 8;
pub(super) const ALIVE: Ink = 63;
pub(super) const PAGE: Ink = 64;
/// The outline of a panel.
pub(super) const FAINT: Ink = PAGE + 7;
/// Axes, and the edge of a board.
pub(super) const EDGE: Ink = PAGE + 18;
pub(super) const LABEL: Ink = PAGE + 23;
pub(super) const HEADING: Ink = PAGE + 31;
/// In a GIF, a pixel that is as it was in the frame before.
pub(super) const UNCHANGED: Ink = HEADING + 1;

pub(super) struct Palette(pub Vec<[u8; 3]>);

impl Palette {
    pub fn new(options: &Options) -> Self {
        let (dead, alive) = (options.colours.dead, options.colours.alive);
        let brightness = 0.3 * f32::from(dead[0]) + 0.59 * f32::from(dead[1]) + 0.11 * f32::from(dead[2]);
        let text = if brightness > 128.0 { [0x14, 0x1c, 0x28] } else { [0xee, 0xf2, 0xf7] };
        let page = if options.layout == Layout::Graph { dead } else { mix(dead, text, 0.06) };
        let ramp = |from, to, last: Ink| (0..=last).map(move |ink| mix(from, to, f32::from(ink) / f32::from(last)));
        Self(ramp(dead, alive, ALIVE).chain(ramp(page, text, HEADING - PAGE)).chain([dead]).collect())
    }
}

impl Colours {
    /// The colour that a picture gives a shade of a [`Raster`](super::Raster).
    pub fn of_shade(&self, shade: u8) -> [u8; 3] {
        mix(self.dead, self.alive, strength(shade))
    }
}

/// The ink for each shade of a raster.
pub(super) fn inks() -> [Ink; 256] {
    std::array::from_fn(|shade| (strength(shade as u8) * f32::from(ALIVE)).round() as Ink)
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

fn mix(from: [u8; 3], to: [u8; 3], share: f32) -> [u8; 3] {
    std::array::from_fn(|i| (f32::from(from[i]) * (1.0 - share) + f32::from(to[i]) * share).round() as u8)
}
