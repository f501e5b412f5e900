//! The viewer in the terminal.
//!
//! Keys, signals, frames and finished jobs all arrive as [`Message`]s on one channel. The main thread hands each to
//! the [`App`] and then draws it, so it never waits for anything but the screen.

mod app;
mod bars;
mod canvas;
mod cards;
mod colours;
mod controls;
mod dialogs;
mod files;
#[cfg(test)]
mod tests;
mod tty;

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use ticklife::Settings;
use ticklife::format::ReadOptions;

use super::player::{self, Opened};
use crate::status::Status;
use app::App;
use colours::Depth;
use tty::Tty;
pub use tty::require;

/// The longest that a flood of messages may put off drawing.
const BATCH: Duration = Duration::from_millis(20);

enum Message {
    Input(crossterm::event::Event),
    Player(player::Event),
    Opened(Result<Box<Opened>>),
    Saved(Result<files::Saved>),
    Control(Control),
}

/// What concerns the process and its terminal, and not the pattern.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(unix), allow(dead_code, reason = "only Unix has job control"))]
enum Control {
    /// Ctrl-Z, which is for the whole job.
    SuspendJob,
    Suspend,
    /// Takes the terminal afresh, after a suspension or to redraw it.
    Retake,
    End(Ending),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Ending {
    /// The user has saved their edits, or given them up.
    Quit,
    Interrupted,
    Panicked,
}

/// Takes over the terminal until the user quits. The pattern's source, if it has one, is an ordinary file.
pub fn play(opened: Opened, settings: Settings, read_options: ReadOptions) -> Result<Status> {
    let (sender, messages) = channel();
    let mut app = App::new(opened, settings, read_options, Depth::of_terminal(), sender.clone())?;
    let mut tty = Tty::open(sender).context("cannot use the terminal")?;
    let ending = panic::catch_unwind(AssertUnwindSafe(|| attend(&mut app, &mut tty, &messages)));
    let ending = ending.unwrap_or(Ok(Ending::Panicked));
    drop(tty);
    app.close(&messages, !matches!(ending, Ok(Ending::Quit)))?;
    match ending.context("cannot use the terminal")? {
        Ending::Quit => Ok(Status::Done),
        Ending::Interrupted => Ok(Status::Interrupted),
        Ending::Panicked => bail!("the viewer stopped at a fault of its own"),
    }
}

fn attend(app: &mut App, tty: &mut Tty, messages: &Receiver<Message>) -> Result<Ending> {
    loop {
        tty.draw(|screen| app.draw(screen))?;
        let first = messages.recv()?;
        let due = Instant::now() + BATCH;
        let waiting = std::iter::from_fn(|| (Instant::now() < due).then(|| messages.try_recv().ok()).flatten());
        for message in std::iter::once(first).chain(waiting) {
            match app.receive(message) {
                Some(Control::End(ending)) => return Ok(ending),
                Some(control) => tty.obey(control)?,
                None => {}
            }
        }
    }
}
