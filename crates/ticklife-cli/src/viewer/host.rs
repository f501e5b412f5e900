//! What both viewers give the player: a clock, chance, and pasted patterns.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use ticklife::format::{self, Document, ReadOptions};
use ticklife_player::Player;

/// The longest that the player works before its commands are looked at again.
const SLICE: Duration = Duration::from_millis(16);
/// A longer text is not the name of a pattern.
const LONGEST_NAME: usize = 200;

static START: LazyLock<Instant> = LazyLock::new(Instant::now);

/// How long the player can be left alone.
pub fn idle_time(player: &Player) -> Duration {
    player.next_work().map_or(Duration::MAX, |due| due.saturating_sub(START.elapsed()))
}

/// Lets the player do the work that is due, until it has a new scene or has had its slice of time.
pub fn run_slice(player: &mut Player) {
    let end = START.elapsed() + SLICE;
    while let Some(left) = end.checked_sub(START.elapsed()).filter(|_| idle_time(player).is_zero()) {
        if player.work(end - left, left) {
            break;
        }
    }
}

/// A different number at each call, for a soup's seed.
pub fn random_number() -> u64 {
    RandomState::new().hash_one(())
}

/// Takes a file's contents, or a name that stands for a pattern, but never a path.
pub fn read_pasted(bytes: &[u8], options: &ReadOptions) -> Result<Document, format::Error> {
    let line = str::from_utf8(bytes).ok().map(str::trim);
    let name = line.filter(|text| text.len() < LONGEST_NAME && !text.contains(['\n', '\r']));
    name.and_then(|name| format::open_named(name, options)).unwrap_or_else(|| format::read(bytes, options))
}
