//! The viewer in the terminal.
//!
//! Keys, signals and finished jobs all arrive as [`Message`]s on one channel. The main thread hands each to the
//! [`App`], gives the player a slice of time, and draws.

mod app;
mod bars;
mod canvas;
mod cards;
#[cfg(any(windows, test))]
mod clipboard;
mod colours;
mod controls;
mod dialogs;
mod files;
mod messages;
#[cfg(test)]
mod tests;
mod tty;

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use ticklife::Settings;
use ticklife::format::ReadOptions;
use ticklife_player::Opened;

use super::drafts::{DraftFolder, state_folder};
use super::host::clock;
use crate::status::Status;
use app::App;
use colours::Depth;
use messages::{Control, Ending, Message};
use tty::Tty;
pub use tty::require;

/// The longest that a flood of messages may put off drawing.
const BATCH: Duration = Duration::from_millis(20);

/// Takes over the terminal until the user quits. The pattern's source, if it has one, is an ordinary file.
pub fn play(opened: Opened, settings: Settings, read_options: ReadOptions) -> Result<Status> {
    let (sender, messages) = channel();
    let drafts = DraftFolder::within(&state_folder());
    let mut app = App::new(opened, settings, read_options, drafts, Depth::of_terminal(), sender.clone())?;
    let mut tty = Tty::open(sender).context("cannot use the terminal")?;
    let ending = panic::catch_unwind(AssertUnwindSafe(|| attend(&mut app, &mut tty, &messages)));
    let ending = ending.unwrap_or(Ok(Ending::Panicked));
    drop(tty);
    app.close(&messages)?;
    match ending.context("cannot use the terminal")? {
        Ending::Quit => Ok(Status::Done),
        Ending::Interrupted => Ok(Status::Interrupted),
        Ending::Panicked => bail!("the viewer stopped at a fault of its own"),
    }
}

fn attend(app: &mut App, tty: &mut Tty, messages: &Receiver<Message>) -> Result<Ending> {
    let mut has_news = true;
    loop {
        app.player.run_slice(clock);
        if app.take_from_player() || has_news {
            tty.draw(|screen| app.draw(screen))?;
        }
        let first = messages.recv_timeout(app.player.idle_time(clock())).ok();
        has_news = first.is_some();
        let due = Instant::now() + BATCH;
        let waiting = std::iter::from_fn(|| (Instant::now() < due).then(|| messages.try_recv().ok()).flatten());
        for message in first.into_iter().chain(waiting) {
            match app.receive(message) {
                Some(Control::End(ending)) => return Ok(ending),
                Some(control) => tty.obey(control)?,
                None => {}
            }
        }
    }
}
