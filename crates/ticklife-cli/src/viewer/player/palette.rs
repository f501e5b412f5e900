//! The colours of a frame.

use ticklife::picture::Colours;

use super::Ink;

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

pub(super) fn palette(theme: Theme, ink: Ink) -> Palette {
    let colours = theme.colours();
    let mut palette = std::array::from_fn(|shade| colours.of_shade(shade as u8));
    if ink == Ink::Fates {
        // Orange and blue stay apart under the common kinds of colour blindness.
        let (dies, born) = match theme {
            Theme::Light => ([0xe0, 0x6c, 0x2b], [0xa9, 0xd3, 0xf5]),
            Theme::Dark => ([0xf0, 0x8c, 0x50], [0x24, 0x52, 0x86]),
        };
        for (fate, colour) in [(Ink::SURVIVES, colours.alive), (Ink::DIES, dies), (Ink::BORN, born)] {
            palette[usize::from(fate)] = colour;
        }
    }
    palette
}
