//! The kinds of thing that a pattern can do.

use std::fmt;

/// What a pattern does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// No cell is left in the end.
    Dies,
    /// It never changes.
    StillLife,
    /// It comes back to its first state, in the same place.
    Oscillator,
    /// It comes back to its first state, in another place.
    Spaceship,
    /// It becomes still lifes, oscillators and spaceships that leave each other alone for ever.
    Settles,
    /// Its population grows linearly, as that of a gun or a puffer does, or quadratically, as that of a breeder does.
    Grows,
    /// The budget ran out before any of these was certain.
    #[default]
    Unknown,
    /// It is a [`Component`](super::Component) that does not repeat when it is run alone.
    Active,
}

impl Kind {
    /// The name in JSON, such as `still-life`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dies => "dies",
            Self::StillLife => "still-life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
            Self::Settles => "settles",
            Self::Grows => "grows",
            Self::Unknown => "unknown",
            Self::Active => "active",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
