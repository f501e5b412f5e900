//! The colours of a frame.

use ticklife::Rule;
use ticklife::picture::Colours;

/// What the bytes of a frame's image mean. In each, 0 is empty space.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ImageContent {
    /// As in a [`Raster`](ticklife::picture::Raster): up to 255, where every cell is alive.
    Shades,
    /// A cell's state, under a rule that has more than two.
    States,
    /// [`ImageContent::SURVIVES`], [`ImageContent::DIES`] or [`ImageContent::BORN`].
    Fates,
}

impl ImageContent {
    pub const DIES: u8 = 1;
    pub const BORN: u8 = 2;
    pub const SURVIVES: u8 = Self::DIES | Self::BORN;
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Theme {
    Light,
    #[default]
    Dark,
}

impl Theme {
    pub fn colours(self) -> Colours {
        if self == Self::Light { Colours::LIGHT } else { Colours::DARK }
    }
}

/// Red, green and blue for each byte. The first is the background.
pub type Palette = [[u8; 3]; 256];

/// A rule's own colours go before the theme's, as they were chosen for its background.
///
/// The `densest` shade on the screen, which is above 0, gets the full colour. Otherwise a sparse pattern would fade as
/// the view draws back.
pub(crate) fn palette(theme: Theme, content: ImageContent, rule: &Rule, densest: u8) -> Palette {
    let mut colours = theme.colours();
    match (content, rule.colours()) {
        (ImageContent::States, Some(own)) => return std::array::from_fn(|state| own[state.min(own.len() - 1)]),
        (ImageContent::Shades, Some(own)) => (colours.dead, colours.alive) = (own[0], own[1]),
        _ => {}
    }
    let mut palette =
        std::array::from_fn(|shade| colours.of_shade((shade * 255 / usize::from(densest)).min(255) as u8));
    if content == ImageContent::Fates {
        // Orange and blue stay apart under the common kinds of colour blindness.
        let (dies, born) = match theme {
            Theme::Light => ([0xe0, 0x6c, 0x2b], [0xa9, 0xd3, 0xf5]),
            Theme::Dark => ([0xf0, 0x8c, 0x50], [0x24, 0x52, 0x86]),
        };
        for (fate, colour) in
            [(ImageContent::SURVIVES, colours.alive), (ImageContent::DIES, dies), (ImageContent::BORN, born)]
        {
            palette[usize::from(fate)] = colour;
        }
    }
    palette
}
