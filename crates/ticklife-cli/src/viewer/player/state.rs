//! What the front end, the runner and the painter share. Nobody holds the lock while working on cells.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use ticklife::Bounds;

use super::camera::Camera;
use super::paste::Paste;
use super::{Action, Event, Inspection, Look, Mark, Part, Place, Scene, Speed, Theme};

pub(super) struct Shared {
    state: Mutex<State>,
    changed: Condvar,
    /// Set while there are orders, which stops the step that is under way.
    pub interrupt: AtomicBool,
    listener: Box<dyn Fn(Event) + Send + Sync>,
}

#[derive(Default)]
pub(super) struct State {
    pub orders: VecDeque<Order>,
    /// Whether the runner has taken an order, and not finished it.
    pub is_obeying: bool,
    /// Whether the runner is on its way to a scene that was asked for, or to a step's.
    pub is_behind: bool,
    pub is_playing: bool,
    /// Whether a pause has come since the last seek was asked for.
    pub has_paused: bool,
    pub speed: Speed,
    /// Cancels the fits that were begun since the last pause.
    pub cancel_fits: Arc<AtomicBool>,
    pub scene: Arc<Scene>,
    pub view: View,
    /// Whether anything has changed since the last frame.
    pub is_stale: bool,
    pub frames_wanted: u8,
    pub is_closed: bool,
}

pub(super) enum Order {
    Act(Action),
    Mark(Mark),
    Inspect(Part, Box<dyn FnOnce(Inspection) + Send>),
}

#[derive(Clone, Default)]
pub(super) struct View {
    pub camera: Camera,
    pub theme: Theme,
    pub learns: bool,
    pub pointer: Option<Place>,
    pub selection: Option<Bounds>,
    pub paste: Option<Paste>,
}

impl Shared {
    pub fn new(listener: Box<dyn Fn(Event) + Send + Sync>) -> Self {
        Self { state: Mutex::default(), changed: Condvar::new(), interrupt: AtomicBool::new(false), listener }
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a change that the next frame should show.
    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.lock();
        state.is_stale = true;
        self.changed.notify_all();
        change(&mut state)
    }

    pub fn wake(&self) {
        self.changed.notify_all();
    }

    /// The state once it `is_ready`, or at `deadline`. `None` means that the player has closed.
    pub fn wait(&self, deadline: Option<Instant>, is_ready: impl Fn(&State) -> bool) -> Option<MutexGuard<'_, State>> {
        let waits = |state: &mut State| !state.is_closed && !is_ready(state);
        let state = match deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())) {
            Some(time) => self.changed.wait_timeout_while(self.lock(), time, waits).ok()?.0,
            None => self.changed.wait_while(self.lock(), waits).ok()?,
        };
        (!state.is_closed).then_some(state)
    }

    pub fn tell(&self, event: Event) {
        (self.listener)(event);
    }
}

impl State {
    pub fn has_orders(&self) -> bool {
        self.is_obeying || !self.orders.is_empty()
    }

    pub fn is_working(&self) -> bool {
        self.has_orders() || (self.is_behind && !self.is_playing)
    }

    pub fn is_running(&self) -> bool {
        self.is_playing || (self.scene.target.is_some() && !self.has_paused)
    }

    pub fn show(&mut self, scene: Scene) {
        self.scene = scene.into();
        self.follow();
    }

    pub fn look(&mut self, look: Look) {
        let view = &mut self.view;
        match look {
            Look::Resize(screen) => view.camera.resize(screen),
            Look::CellWidths(widths) => view.camera.cells = widths,
            Look::Pan(dx, dy) => view.camera.pan(dx, dy),
            Look::Zoom(steps, about) => view.camera.zoom(steps, about),
            Look::Fit => self.fit(),
            Look::FitSelection => view.selection.clone().into_iter().for_each(|bounds| self.fit_part(bounds)),
            Look::Follow(follows) => view.camera.follows = follows,
            Look::Reveal(place) => view.camera.reveal(&place),
            Look::Theme(theme) => view.theme = theme,
            Look::Learn(learns) => view.learns = learns,
            Look::Point(place) => view.pointer = place,
        }
        self.follow();
    }

    pub fn mark(&mut self, mark: Mark) {
        let (view, grid) = (&mut self.view, self.scene.topology);
        match mark {
            Mark::Select(bounds) => view.selection = grid.clip(&bounds),
            Mark::SelectAll => view.selection = self.scene.bounds.clone().or(grid.bounds()),
            Mark::Hover(place) => view.paste.iter_mut().for_each(|paste| paste.middle = place.clone()),
            Mark::Dismiss if view.paste.is_some() => view.paste = None,
            Mark::Dismiss => view.selection = None,
        }
    }

    pub fn fit(&mut self) {
        match (self.scene.topology.bounds(), self.scene.bounds.clone()) {
            (Some(board), _) => self.view.camera.fit(board, 4),
            (None, live) => self.view.camera.fit(live.unwrap_or_else(|| Bounds::new(0, 0, 0, 0)), 1),
        }
    }

    /// Shows a part of the pattern, which following would at once undo.
    pub fn fit_part(&mut self, bounds: Bounds) {
        self.view.camera.follows = false;
        self.view.camera.fit(bounds, 1);
    }

    fn follow(&mut self) {
        if let Some(bounds) = self.scene.bounds.as_ref().filter(|_| self.view.camera.follows) {
            self.view.camera.follow(bounds);
        }
    }
}
