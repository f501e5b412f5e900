//! The player itself, which deals commands out to its parts and keeps the scene that is shown.

use std::sync::Arc;
use std::time::Duration;

use ticklife::count::{self, in_full};
use ticklife::format::Document;
use ticklife::picture::Viewport;
use ticklife::{BigInt, BigUint, Bounds, Error, Rule, Settings, Tiling, Timeline, Topology};

use crate::command::{Command, Place};
use crate::editor::{Editor, Outcome};
use crate::frame::{Frame, Notice, Scene};
use crate::graph::Axis;
use crate::painter::Painter;
use crate::palette::Theme;
use crate::playback::Playback;
use crate::session::{Opened, Session};
use crate::ship_filter::ShipFilter;
use crate::speed::Speed;

/// How many pixels beyond the screen's edges are read when a pan leaves the scene, so that the next pans need not.
const PANNING_MARGIN: i32 = 1024;

pub struct Player {
    editor: Editor,
    playback: Playback,
    /// A fit that is being worked out. Time stands still until it is.
    ship_filter: Option<ShipFilter>,
    painter: Painter,
    scene: Arc<Scene>,
    /// Whether anything has changed since the last frame.
    is_stale: bool,
}

/// A copy of the cells, for a host to save, copy or identify.
pub struct Inspection {
    pub document: Document,
    /// Whether the document holds only the selection.
    pub is_selection: bool,
    /// As in a [`Scene`].
    pub edition: u64,
    /// As in the [`Notes`](crate::Notes).
    pub opening: u64,
    pub settings: Settings,
}

impl Player {
    /// A paused player that shows all of a pattern. Its random fills follow from `seed`.
    pub fn new(opened: Opened, settings: Settings, seed: u64) -> Result<Self, Error> {
        let editor = Editor::new(Session::new(opened, settings, seed)?);
        let (playback, painter, scene) = Default::default();
        let mut player = Self { editor, playback, ship_filter: None, painter, scene, is_stale: true };
        player.show(0);
        player.fit();
        Ok(player)
    }

    /// The widths that a cell may have, in pixels, rising from 1. It comes before the first resize, if at all.
    pub fn set_cell_widths(&mut self, widths: &'static [u16]) {
        self.editor.view.camera.cells = widths;
    }

    /// Takes effect at once. A move in time is only begun, and [`Self::work`] carries it out.
    pub fn obey(&mut self, command: Command) {
        if !matches!(command, Command::Drag(_) | Command::Point(_)) {
            self.draw_stroke();
        }
        self.is_stale = true;
        let (view, speed) = (&mut self.editor.view, self.playback.speed);
        match command {
            Command::Resize(screen) => view.camera.resize(screen),
            Command::Pan(dx, dy) => view.camera.pan(dx, dy),
            Command::Zoom(steps, about) => view.camera.zoom(steps, about),
            Command::Fit => self.fit(),
            Command::FitSelection => view.selection.iter().for_each(|bounds| view.camera.fit_part(bounds.clone())),
            Command::FitWithoutShips => self.fit_without_ships(),
            Command::Follow(follows) => view.camera.follows = follows,
            Command::Reveal(place) => view.camera.reveal(&place),
            Command::Dark(is_dark) => view.theme = if is_dark { Theme::Dark } else { Theme::Light },
            Command::Learn(learns) => view.learns = learns,
            Command::Point(place) => view.pointer = place,

            Command::PlayOrPause if !self.playback.is_running() => self.playback.play(true, speed),
            Command::Play => self.playback.play(true, speed),
            Command::Pause | Command::PlayOrPause => self.pause(),
            Command::Speed(number) => self.playback.play(self.playback.is_playing, Speed::numbered(number)),
            Command::Step(by) => self.step(by),
            Command::GoTo(typed) => {
                self.go_to(&typed).unwrap_or_else(|why| self.fail(format!("that is not a generation: {why}")))
            }
            Command::GoToFurthest => self.seek(self.timeline().end().clone()),
            Command::Scrub(place) => {
                self.seek(Axis::new(self.timeline().start(), self.timeline().end()).generation_at(place))
            }

            Command::Select(Place(x, y), Place(far_x, far_y)) => {
                view.selection = self.scene.topology.clip(&Bounds::between((x, y), (far_x, far_y)));
            }
            Command::SelectAll => view.selection = self.scene.bounds.clone().or(self.scene.topology.bounds()),
            Command::Hover(place) => view.paste.iter_mut().for_each(|paste| paste.middle = place.clone()),
            Command::Dismiss if view.paste.is_some() => view.paste = None,
            Command::Dismiss => view.selection = None,
            Command::Touch(place, state) => self.edit(|editor| editor.touch(place, state)),
            Command::Drag(path) => {
                self.editor.stroke.iter_mut().for_each(|stroke| stroke.ahead.extend_from_slice(&path))
            }
            Command::PlacePaste => self.edit(Editor::place_paste),
            Command::Transform(symmetry) => self.edit(|editor| editor.transform(symmetry)),
            Command::Clear => self.edit(Editor::clear),
            Command::Fill(density) => self.edit(|editor| editor.fill(density)),
            Command::Undo => self.restore(Session::undo),
            Command::Redo => self.restore(Session::redo),
        }
        self.editor.view.camera.follow(self.scene.bounds.as_ref());
    }

    /// Pauses, and goes to a generation as it was typed, such as `10^30`. With a sign, the count is from the present.
    pub fn go_to(&mut self, typed: &str) -> Result<(), String> {
        match typed.trim().split_at_checked(1) {
            Some(("+", by)) => self.step(count::parse(by)?.into()),
            Some(("-", by)) => self.step(-BigInt::from(count::parse(by)?)),
            _ => self.seek(count::parse(typed)?),
        }
        Ok(())
    }

    /// Replaces everything, and gives notice of the reader's warnings. Like every edit, it can be undone.
    pub fn open(&mut self, opened: Opened) {
        self.edit(|editor| editor.open(opened));
    }

    /// Holds a pattern over the middle of the view until [`Command::PlacePaste`]. On an empty plane it is opened instead.
    pub fn paste(&mut self, opened: Opened) {
        self.edit(|editor| editor.paste(opened));
    }

    /// Starts a new timeline from the present cells. They are centred if they would not otherwise be on the grid.
    pub fn set_rule(&mut self, rule: Rule, grid: Topology) {
        self.edit(|editor| editor.set_rule(rule, grid));
    }

    /// The time, by the clock that [`Self::work`] is given, from which there is work to do.
    pub fn next_work(&self) -> Option<Duration> {
        let is_drawing = self.editor.stroke.as_ref().is_some_and(|stroke| !stroke.ahead.is_empty());
        if is_drawing || self.ship_filter.is_some() { Some(Duration::ZERO) } else { self.playback.next_work() }
    }

    /// Does the next piece of work that is due `now`, stopping after about `budget`. Says whether the scene changed.
    pub fn work(&mut self, now: Duration, budget: Duration) -> bool {
        let before = self.scene.clone();
        self.draw_stroke();
        if let Some(mut filter) = self.ship_filter.take() {
            match filter.work(budget) {
                Ok(false) => self.ship_filter = Some(filter),
                Ok(true) => self.fit_part(filter.staying()),
                Err(error) => self.fail(error.to_string()),
            }
        } else {
            match self.playback.work(&mut self.editor.session.now, now, budget) {
                Ok(false) => {}
                Ok(true) => self.show(0),
                Err(error) => {
                    self.pause();
                    self.fail(format!("stopped at generation {}: {error}", in_full(&self.scene.generation)));
                }
            }
        }
        !Arc::ptr_eq(&before, &self.scene)
    }

    /// A picture of the newest state, unless nothing has changed since the last.
    pub fn frame(&mut self) -> Option<Frame> {
        let view = &self.editor.view;
        if !view.camera.has_screen() || !self.is_stale {
            return None;
        }
        if self.scene.region.as_ref().is_some_and(|region| view.learns || !region.contains(&view.camera.visible(0))) {
            self.show(PANNING_MARGIN);
        }
        self.is_stale = false;
        let is_working = self.ship_filter.is_some() || self.playback.target().is_some();
        Some(self.painter.paint(&self.scene, &self.editor.view, &self.playback, is_working))
    }

    /// What the user should be told, since this was last asked.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        std::mem::take(&mut self.editor.notices)
    }

    /// The view after every command so far, which the last frame may not show yet.
    pub fn viewport(&self) -> Viewport {
        self.editor.view.camera.viewport()
    }

    /// The newest scene, which the last frame may not show yet.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The cells as they are after all commands so far. If it `wants_selection` and there is one, the document has
    /// just those cells, without the pattern's name and comments.
    pub fn inspect(&mut self, wants_selection: bool) -> Inspection {
        self.catch_up();
        let (now, selection) = (&self.editor.session.now, self.editor.view.selection.clone());
        let Some(selection) = selection.filter(|_| wants_selection) else {
            return self.inspection(now.document(), now.edition);
        };
        let mut document = now.universe().to_document();
        (document.pattern, document.frame) = (document.pattern.crop(&selection), Some(selection));
        Inspection { is_selection: true, ..self.inspection(document, now.edition) }
    }

    /// The pattern as it was last edited, even if it has run on or another has been opened since. It is for rescuing.
    pub fn last_edit(&self) -> Option<Inspection> {
        self.editor.session.last_edit().map(|(document, edition)| self.inspection(document, edition))
    }

    fn inspection(&self, document: Document, edition: u64) -> Inspection {
        let Session { now, settings, .. } = &self.editor.session;
        Inspection { document, is_selection: false, edition, opening: now.notes.opening, settings: settings.clone() }
    }

    fn timeline(&self) -> &Timeline {
        &self.editor.session.now.timeline
    }

    fn fail(&mut self, text: String) {
        self.editor.notices.push(Notice { text, is_error: true });
        self.is_stale = true;
    }

    fn pause(&mut self) {
        self.playback.pause();
        self.ship_filter = None;
        self.show(0);
    }

    fn step(&mut self, by: BigInt) {
        let from = self.playback.target().unwrap_or(self.timeline().universe().generation());
        let target = (BigInt::from(from.clone()) + by).to_biguint().unwrap_or_default();
        self.seek(target.max(self.timeline().start().clone()));
    }

    fn seek(&mut self, target: BigUint) {
        if target < *self.timeline().start() {
            return self.fail(format!("the timeline starts at generation {}", in_full(self.timeline().start())));
        }
        self.playback.seek(&self.editor.session.now.timeline, target);
    }

    fn catch_up(&mut self) {
        self.draw_stroke();
        if self.playback.target().is_some() {
            self.playback.catch_up(&mut self.editor.session.now.timeline);
            self.show(0);
        }
    }

    /// Draws the moves of the pointer that have come since this was last called. Together they cost no more than one.
    fn draw_stroke(&mut self) {
        if let Some(stroke) = self.editor.stroke.take_if(|stroke| !stroke.ahead.is_empty()) {
            self.edit(|editor| editor.draw(stroke));
        }
    }

    fn restore(&mut self, undo_or_redo: fn(&mut Session)) {
        self.playback.is_playing = false;
        self.edit(|editor| {
            undo_or_redo(&mut editor.session);
            Ok(())
        });
    }

    /// Ends any seek and any stroke, and makes an edit. One that fails changes nothing.
    fn edit(&mut self, edit: impl FnOnce(&mut Editor) -> Outcome) {
        self.catch_up();
        self.playback.stop_here();
        self.editor.stroke = None;
        edit(&mut self.editor).unwrap_or_else(|error| self.fail(error.to_string()));
        let before = self.scene.clone();
        self.show(0);
        let is_another_pattern = before.notes.opening != self.scene.notes.opening;
        self.playback.is_playing &= !is_another_pattern;
        if is_another_pattern || before.topology != self.scene.topology {
            (self.editor.view.selection, self.ship_filter) = (None, None);
            self.fit();
        }
    }

    fn fit(&mut self) {
        let camera = &mut self.editor.view.camera;
        match (self.scene.topology.bounds(), self.scene.bounds.clone()) {
            (Some(board), _) => camera.fit(board, 4),
            (None, live) => camera.fit(live.unwrap_or_else(|| Bounds::new(0, 0, 0, 0)), 1),
        }
    }

    fn fit_without_ships(&mut self) {
        self.catch_up();
        match self.scene.topology.bounds() {
            Some(_) => self.fit_part(None),
            None => self.ship_filter = Some(ShipFilter::new(self.timeline().universe())),
        }
    }

    /// Shows a part of the pattern, or else all that lives.
    fn fit_part(&mut self, part: Option<Bounds>) {
        part.or(self.scene.bounds.clone()).into_iter().for_each(|bounds| self.editor.view.camera.fit_part(bounds));
        self.is_stale = true;
    }

    /// Makes the present generation the scene. Of its cells, only those within `margin` pixels of the screen are read.
    fn show(&mut self, margin: i32) {
        let Editor { session, view, .. } = &mut self.editor;
        let (can_undo, can_redo, now) = (session.can_undo(), session.can_redo(), &mut session.now);
        let universe = now.timeline.universe();
        let (generation, population, bounds) = (universe.generation(), universe.population(), universe.bounds());
        now.samples.record(generation, population.clone());
        view.camera.set_slanted(universe.rule().tiling(universe.topology()) == Tiling::Hexagons);
        view.camera.follow(bounds.as_ref());
        let leaves_some_out = |region: &Bounds| bounds.as_ref().is_some_and(|live| !region.contains(live));
        // The learner's mode looks across a grid's edges.
        let region = Some(view.camera.visible(margin)).filter(|region| !view.learns && leaves_some_out(region));
        self.is_stale = true;
        self.scene = Arc::new(Scene {
            pattern: region.as_ref().map_or_else(|| universe.snapshot(), |region| universe.snapshot_around(region)),
            region,
            rule: universe.rule().clone(),
            topology: *universe.topology(),
            generation: generation.clone(),
            population,
            bounds,
            notes: now.notes.clone(),
            graph: now.samples.graph(now.timeline.start(), generation, now.timeline.end()),
            target: self.playback.distant_target().cloned(),
            edition: now.edition,
            can_undo,
            can_redo,
        });
    }
}
