//! What both viewers give the player: a clock, and chance.

use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use ticklife::Settings;
use ticklife_player::{Opened, Player};

/// The time since the first call.
pub fn clock() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// Its soups and the numbers of its drafts differ from those of any other player.
pub fn new_player(opened: Opened, settings: Settings) -> Result<Player, ticklife::Error> {
    Player::new(opened, settings, RandomState::new().hash_one(()))
}
