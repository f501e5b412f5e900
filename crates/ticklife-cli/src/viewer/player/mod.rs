//! The player: a worker that takes commands and hands back screen-sized frames.
//!
//! No method of [`Player`] waits for work on cells. Two threads do that work:
//!
//! - The runner owns the timeline. It obeys [`Action`]s in order, steps between them, and publishes a [`Scene`] after
//!   each. A new action cancels the step that is under way, which then stops on a whole generation.
//! - The painter draws the latest scene through the camera. So a [`Look`] is answered while a long step runs.
//!
//! A frame is made only when something has changed and the front end has asked for one. A slow front end therefore
//! sees the newest state and skips the rest, and an idle one costs nothing.
//!
//! ```ignore
//! let (sender, events) = std::sync::mpsc::channel();
//! let player = Player::start(opened, settings, move |event| drop(sender.send(event)))?;
//! player.look(Look::Resize(Screen { width: 160, height: 96, fitted_cell: 4 }));
//! player.act(Action::Play);
//! player.want_frame();
//! for event in events {
//!     if let Event::Frame(frame) = event {
//!         show(&frame);
//!         player.want_frame();
//!     }
//! }
//! ```

mod camera;
mod commands;
mod editor;
mod frame;
mod graph;
mod notes;
mod painter;
mod palette;
mod paste;
mod runner;
mod session;
mod speed;
mod state;
#[cfg(test)]
mod tests;

use std::hash::{BuildHasher, RandomState};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use anyhow::Result;
use ticklife::Settings;
use ticklife::format::Document;
use ticklife::picture::Viewport;

pub use camera::Screen;
pub use commands::{Action, Look, Mark, Part, Place};
pub use frame::{Event, Frame, Image, ImageContent, Lesson, Rectangle, Scene};
pub use graph::Graph;
pub use notes::{Notes, Opened};
use painter::Painter;
pub use palette::{Palette, Theme};
use runner::Runner;
use session::Session;
pub use speed::Speed;
use state::{Order, Shared, State};

/// One frame can be on its way while the one before is being shown.
const MOST_FRAMES_WANTED: u8 = 2;

/// A different number at each call, for a soup's seed or to tell two things apart.
pub fn random_number() -> u64 {
    RandomState::new().hash_one(())
}

/// The handle of a player. Dropping it stops the threads.
pub struct Player(Arc<Shared>);

/// What a job of [`Player::inspect`] is given.
pub struct Inspection {
    pub document: Document,
    /// Whether the document holds only the selection.
    pub is_selection: bool,
    /// As in a [`Scene`].
    pub edition: u64,
    /// As in the [`Notes`].
    pub opening: u64,
    pub settings: Settings,
}

impl Player {
    /// A paused player that shows all of a pattern. It calls `listener` from its own threads, which must not block.
    pub fn start(opened: Opened, settings: Settings, listener: impl Fn(Event) + Send + Sync + 'static) -> Result<Self> {
        let player = Self(Arc::new(Shared::new(Box::new(listener))));
        let (runner, shared) = (Runner::new(player.0.clone(), Session::new(opened, settings)?), player.0.clone());
        thread::Builder::new().name("runner".into()).spawn(move || runner.work())?;
        thread::Builder::new().name("painter".into()).spawn(move || Painter::default().work(&shared))?;
        Ok(player)
    }

    /// Asks for one [`Event::Frame`], as soon as there is something new to show. At most two can be owed.
    pub fn want_frame(&self) {
        let mut state = self.0.lock();
        state.frames_wanted = MOST_FRAMES_WANTED.min(state.frames_wanted + 1);
        self.0.wake();
    }

    pub fn look(&self, look: Look) {
        self.0.change(|state| state.look(look));
    }

    /// The view after every look so far, which the last frame may not show yet.
    pub fn viewport(&self) -> Viewport {
        self.0.lock().view.camera.viewport()
    }

    /// The [`Scene::edition`], unless an action that might change it is unfinished.
    pub fn edition(&self) -> Option<u64> {
        let state = self.0.lock();
        (!state.has_orders()).then_some(state.scene.edition)
    }

    pub fn mark(&self, mark: Mark) {
        self.0.change(|state| if state.has_orders() { self.order(state, Order::Mark(mark)) } else { state.mark(mark) });
    }

    pub fn act(&self, action: Action) {
        self.0.change(|state| {
            let action = match action {
                Action::PlayOrPause if state.is_running() => Action::Pause,
                Action::PlayOrPause => Action::Play,
                action => action,
            };
            match action {
                Action::Play => state.is_playing = true,
                Action::Speed(speed) => state.speed = speed,
                Action::Pause => {
                    std::mem::take(&mut state.cancel_fits).store(true, Relaxed);
                    (state.is_playing, state.has_paused) = (false, true);
                }
                Action::Step(_)
                | Action::GoTo(_)
                | Action::GoToFurthest
                | Action::Scrub(_)
                | Action::Undo
                | Action::Redo => {
                    (state.is_playing, state.has_paused) = (false, false);
                }
                _ => {}
            }
            self.order(state, Order::Act(action));
        });
    }

    /// Calls `job` on a thread of its own, with the cells as they are after all earlier actions. It is for saving,
    /// copying and identifying.
    pub fn inspect(&self, part: Part, job: impl FnOnce(Inspection) + Send + 'static) {
        self.0.change(|state| self.order(state, Order::Inspect(part, Box::new(job))));
    }

    /// Queues an order. A pointer's moves are merged, so that they cannot pile up behind a slow edit.
    fn order(&self, state: &mut State, order: Order) {
        match (state.orders.back_mut(), order) {
            (Some(Order::Act(Action::Drag(path))), Order::Act(Action::Drag(more))) => path.extend(more),
            (Some(last @ Order::Act(Action::Scrub(_))), order @ Order::Act(Action::Scrub(_)))
            | (Some(last @ Order::Mark(Mark::Hover(_))), order @ Order::Mark(Mark::Hover(_)))
            | (Some(last @ Order::Mark(Mark::Select(_))), order @ Order::Mark(Mark::Select(_))) => *last = order,
            (_, order) => state.orders.push_back(order),
        }
        self.0.interrupt.store(true, Relaxed);
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.0.change(|state| {
            state.is_closed = true;
            state.cancel_fits.store(true, Relaxed);
            self.0.interrupt.store(true, Relaxed);
        });
    }
}
