//! The thread that owns the timeline: it obeys orders, and between them it steps.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use ticklife::{BigInt, BigUint, Control, Error, Universe};

use super::editor::Editor;
use super::graph::{Axis, Samples};
use super::session::Session;
use super::state::{Order, Shared};
use super::{Action, Event, Inspection, Part, Scene, Speed};
use crate::quantity::in_full;

/// How long an edit waits for an earlier seek, before it is made wherever that has got to.
const GRACE: Duration = Duration::from_millis(50);
/// How long a step runs before its progress is shown, and the least time between showings.
const PROGRESS: Duration = Duration::from_millis(150);
/// How many populations a seek into the unknown samples for the graph, if they are cheap.
const STOPS: u32 = 200;

pub(super) struct Runner {
    shared: Arc<Shared>,
    editor: Editor,
    /// Where a seek is heading.
    target: Option<BigUint>,
    /// When the next step of play is due.
    due: Instant,
    doublings: u64,
}

impl Runner {
    pub fn new(shared: Arc<Shared>, session: Session) -> Self {
        let editor = Editor::new(shared.clone(), session);
        let mut runner = Self { shared, editor, target: None, due: Instant::now(), doublings: 0 };
        runner.publish(true);
        runner
    }

    pub fn work(mut self) {
        let shared = self.shared.clone();
        loop {
            let is_playing = shared.lock().is_playing;
            let deadline = self.target.as_ref().map(|_| Instant::now()).or(is_playing.then_some(self.due));
            let Some(mut state) = shared.wait(deadline, |state| !state.orders.is_empty()) else { return };
            let (order, speed) = (state.orders.pop_front(), state.speed);
            (state.is_obeying, state.is_behind) = (order.is_some(), true);
            shared.interrupt.store(!state.orders.is_empty(), Relaxed);
            drop(state);
            let outcome = match (order, self.target.clone()) {
                (Some(order), _) => self.obey(order),
                (None, Some(target)) => self.seek(&target).map(|()| false),
                (None, None) if is_playing => self.step(speed).map(|()| false),
                (None, None) => Ok(false),
            };
            if let Err(error) = &outcome {
                shared.tell(Event::Error(format!("{error:#}")));
            }
            self.publish(outcome.unwrap_or(false));
        }
    }

    /// Says whether the view should be fitted afresh.
    fn obey(&mut self, order: Order) -> Result<bool> {
        let timeline = &self.editor.session.now.timeline;
        let first = timeline.start();
        match order {
            Order::Mark(mark) => self.shared.change(|state| state.mark(mark)),
            Order::Act(Action::Play | Action::Speed(_)) => {
                (self.due, self.doublings) = (Instant::now(), 0);
            }
            Order::Act(Action::Pause) => self.target = None,
            Order::Act(Action::Step(by)) => {
                let from = self.target.as_ref().unwrap_or(timeline.universe().generation());
                self.target =
                    Some((BigInt::from(from.clone()) + by).to_biguint().unwrap_or_default().max(first.clone()));
            }
            Order::Act(Action::GoTo(generation)) => {
                ensure!(generation >= *first, "the timeline starts at generation {}", in_full(first));
                self.target = Some(generation);
            }
            Order::Act(Action::GoToFurthest) => self.target = Some(timeline.end().clone()),
            Order::Act(Action::Scrub(place)) => {
                self.target = Some(Axis::new(first, timeline.end()).generation_at(place));
            }
            Order::Act(Action::FitWithoutShips) => {
                self.catch_up();
                self.fit_without_ships();
            }
            Order::Act(edit) => {
                self.catch_up();
                self.target = None;
                return self.editor.apply(edit);
            }
            Order::Inspect(part, job) => {
                self.catch_up();
                let (document, is_selection) = self.editor.document(part == Part::Selection);
                let (session, settings) = (&self.editor.session, self.editor.session.settings.clone());
                let last_edit = (part == Part::LastEdit).then(|| session.last_edit()).flatten();
                let (document, edition) = last_edit.unwrap_or((document, session.now.edition));
                let opening = session.now.notes.opening;
                thread::spawn(move || job(Inspection { document, is_selection, edition, opening, settings }));
            }
        }
        Ok(false)
    }

    /// Lets a short seek finish, so that an order applies to the generation that was asked for before it.
    fn catch_up(&mut self) {
        let control = Control::default().deadline(Instant::now() + GRACE);
        self.target.take_if(|target| self.editor.session.now.timeline.seek_with(target, control).is_ok());
    }

    fn fit_without_ships(&self) {
        let (shared, universe) = (self.shared.clone(), self.editor.session.now.universe().clone());
        let cancel = shared.lock().cancel_fits.clone();
        thread::spawn(move || match universe.bounds_without_ships(Control::default().cancel_on(&cancel)) {
            Ok(Some(bounds)) => shared.change(|state| state.fit_part(bounds)),
            Ok(None) | Err(Error::Cancelled) => {}
            Err(error) => shared.tell(Event::Error(error.to_string())),
        });
    }

    fn step(&mut self, speed: Speed) -> Result<()> {
        // A late step is made up for, but only by one.
        let now = Instant::now();
        self.due = (self.due + speed.interval()).max(now);
        let end = self.editor.session.generation() + (speed.stride() << self.doublings);
        if self.run_to(&end, &mut (now + PROGRESS))? && speed == Speed::DOUBLING {
            self.doublings += 1;
        }
        Ok(())
    }

    /// Goes to `target`. Beyond what has been seen it stops on the way, so that the graph has something to show.
    fn seek(&mut self, target: &BigUint) -> Result<()> {
        let (began, timeline) = (Instant::now(), &self.editor.session.now.timeline);
        let (end, mut next_showing) = (timeline.end().clone(), began + PROGRESS);
        let axis = Axis::new(timeline.start(), target.max(&end));
        let stops = (0..STOPS).map(|stop| axis.generation_at(f64::from(stop) / f64::from(STOPS)));
        let mut sampling = Duration::ZERO;
        for stop in stops.filter(|stop| end < *stop && stop < target) {
            if sampling > GRACE + began.elapsed() / 8 || stop <= *self.editor.session.generation() {
                continue;
            } else if !self.run_to(&stop, &mut next_showing)? {
                return Ok(());
            }
            let (clock, now) = (Instant::now(), &mut self.editor.session.now);
            now.samples.record(&stop, now.timeline.universe().population());
            sampling += clock.elapsed();
        }
        if self.run_to(target, &mut next_showing)? {
            self.target = None;
        }
        Ok(())
    }

    /// Says whether it got there, and was not interrupted. Any other stop ends the play and the seek.
    fn run_to(&mut self, generation: &BigUint, next_showing: &mut Instant) -> Result<bool> {
        let (outline, now) = (self.outline(), &mut self.editor.session.now);
        let (first, end, samples) = (now.timeline.start().clone(), now.timeline.end().clone(), &mut now.samples);
        let show_progress = |universe: &Universe| {
            let clock = Instant::now();
            if clock >= *next_showing {
                let scene = scene(&outline, universe, samples, &first, &end);
                self.shared.change(|state| state.show(scene));
                *next_showing = Instant::now() + PROGRESS.max(8 * clock.elapsed());
            }
        };
        let control = Control::default().cancel_on(&self.shared.interrupt).on_progress(show_progress);
        match now.timeline.seek_with(generation, control) {
            Ok(()) => Ok(true),
            Err(Error::Cancelled) => Ok(false),
            Err(error) => {
                self.target = None;
                self.shared.change(|state| state.is_playing = false);
                let generation = in_full(self.editor.session.generation());
                Err(anyhow::Error::from(error).context(format!("stopped at generation {generation}")))
            }
        }
    }

    /// The parts of a scene that no step changes.
    fn outline(&self) -> Scene {
        let session = &self.editor.session;
        let (notes, target) = (session.now.notes.clone(), self.target.clone());
        let (edition, can_undo, can_redo) = (session.now.edition, session.can_undo(), session.can_redo());
        Scene { notes, target, edition, can_undo, can_redo, ..Scene::default() }
    }

    fn publish(&mut self, refits: bool) {
        // Only a seek that proves long shows its target.
        let outline =
            Scene { target: self.shared.lock().scene.target.clone().and(self.target.clone()), ..self.outline() };
        let now = &mut self.editor.session.now;
        let scene =
            scene(&outline, now.timeline.universe(), &mut now.samples, now.timeline.start(), now.timeline.end());
        self.shared.change(|state| {
            state.show(scene);
            (state.is_obeying, state.is_behind) = (false, self.target.is_some());
            if refits {
                state.fit();
            }
        });
    }
}

fn scene(outline: &Scene, universe: &Universe, samples: &mut Samples, first: &BigUint, end: &BigUint) -> Scene {
    let (pattern, generation, population) = (universe.snapshot(), universe.generation(), universe.population());
    samples.record(generation, population.clone());
    Scene {
        bounds: pattern.bounds(),
        pattern,
        rule: universe.rule().clone(),
        topology: *universe.topology(),
        generation: generation.clone(),
        population,
        notes: outline.notes.clone(),
        graph: samples.graph(first, generation, end.max(generation)),
        target: outline.target.clone(),
        ..*outline
    }
}
