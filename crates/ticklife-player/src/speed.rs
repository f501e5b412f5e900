//! How fast the player runs.

use std::fmt;
use std::time::Duration;

use ticklife::BigUint;
use ticklife::count::in_brief;

/// Generations a second, one at a time.
const RATES: [u32; 7] = [1, 2, 5, 10, 20, 30, 60];
/// Then steps of 2 to these powers, at the last of those rates. Powers of two suit HashLife.
const POWERS: [u8; 11] = [1, 2, 3, 4, 6, 8, 10, 12, 16, 20, 30];
const DOUBLINGS_A_SECOND: u32 = 8;

/// One of the speeds from a generation a second up to steps that double. It displays in words.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Speed(usize);

impl Speed {
    /// Each step is twice as long as the one before.
    pub const DOUBLING: Self = Self(RATES.len() + POWERS.len());

    /// Speeds are numbered from 0. Any number past the last gives the fastest.
    pub fn numbered(number: usize) -> Self {
        Self(number.min(Self::DOUBLING.0))
    }

    pub fn number(self) -> usize {
        self.0
    }

    /// The generations in a step, or in the first step of those that double.
    pub fn stride(self) -> BigUint {
        let power = self.0.checked_sub(RATES.len()).and_then(|index| POWERS.get(index));
        BigUint::from(1u8) << power.copied().unwrap_or(0)
    }

    /// The time from one step to the next, if the engine keeps up.
    pub(crate) fn interval(self) -> Duration {
        let rate = if self == Self::DOUBLING { DOUBLINGS_A_SECOND } else { RATES[self.0.min(RATES.len() - 1)] };
        Duration::from_secs(1) / rate
    }
}

impl Default for Speed {
    fn default() -> Self {
        Self(4)
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match RATES.get(self.0) {
            Some(rate) => write!(f, "{rate} a second"),
            None if *self == Self::DOUBLING => f.write_str("doubling steps"),
            None => match POWERS[self.0 - RATES.len()] {
                power @ 16.. => write!(f, "steps of 2^{power}"),
                _ => write!(f, "steps of {}", in_brief(&self.stride())),
            },
        }
    }
}
