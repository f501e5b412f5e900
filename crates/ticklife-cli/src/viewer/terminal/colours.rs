//! The player's palette, in the colours that the terminal has.

use ratatui::style::{Color, Modifier, Style};
use ticklife_player::Palette;

type Rgb = [u8; 3];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    None,
    /// xterm's 256. Terminals that claim fewer take these too, and show the nearest that they have.
    Indexed,
    Full,
}

impl Depth {
    pub fn of_terminal() -> Self {
        if anstyle_query::no_color() {
            Self::None
        } else if anstyle_query::truecolor() {
            Self::Full
        } else {
            Self::Indexed
        }
    }

    fn colour(self, rgb: Rgb) -> Color {
        match self {
            Self::None => Color::Reset,
            Self::Indexed => Color::Indexed(anstyle_lossy::rgb_to_xterm(anstyle::RgbColor(rgb[0], rgb[1], rgb[2])).0),
            Self::Full => Color::Rgb(rgb[0], rgb[1], rgb[2]),
        }
    }
}

/// The styles of one frame. All derive from its background, which a rule may have chosen.
pub(super) struct Paint {
    depth: Depth,
    /// For each byte of the frame.
    pub cells: [Color; 256],
    /// The dots on dead cells.
    pub faint: Color,
    /// What lies beyond a board, and its edge.
    pub outside: Style,
    pub status: Style,
    pub text: Style,
    pub quiet: Style,
    pub accent: Style,
    pub error: Style,
}

impl Paint {
    pub fn new(depth: Depth, palette: &Palette) -> Self {
        let ground = palette[0];
        let (text, accent, error) = if is_light(ground) {
            ([0x14, 0x1c, 0x28], [0x00, 0x5f, 0xaf], [0xaf, 0x00, 0x00])
        } else {
            ([0xee, 0xf2, 0xf7], [0xff, 0xd7, 0x5f], [0xff, 0x87, 0x87])
        };
        let tint = |percent: u16| {
            let mix = |from: u8, to: u8| ((u16::from(from) * (100 - percent) + u16::from(to) * percent) / 100) as u8;
            depth.colour(std::array::from_fn(|channel| mix(ground[channel], text[channel])))
        };
        let (has_colours, panel) = (depth != Depth::None, Style::new().bg(tint(7)));
        Self {
            depth,
            cells: palette.map(|rgb| depth.colour(rgb)),
            faint: tint(28),
            outside: panel.fg(tint(45)),
            status: if has_colours { panel.fg(tint(100)).bg(tint(18)) } else { Modifier::REVERSED.into() },
            text: panel.fg(tint(100)),
            quiet: panel.fg(tint(65)),
            accent: panel.fg(depth.colour(accent)).add_modifier(Modifier::BOLD),
            error: panel.fg(depth.colour(error)).add_modifier(Modifier::BOLD),
        }
    }

    pub fn has_colours(&self) -> bool {
        self.depth != Depth::None
    }

    /// For a mark on a live cell of this colour.
    pub fn mark_on(&self, ground: Rgb) -> Style {
        let text = self.depth.colour(if is_light(ground) { [0; 3] } else { [255; 3] });
        let style = Style::new().fg(text).bg(self.depth.colour(ground)).add_modifier(Modifier::BOLD);
        if self.has_colours() { style } else { style.add_modifier(Modifier::REVERSED) }
    }
}

fn is_light([red, green, blue]: Rgb) -> bool {
    30 * u32::from(red) + 59 * u32::from(green) + 11 * u32::from(blue) > 12_800
}
