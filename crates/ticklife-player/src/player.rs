//! The player itself, which deals commands out to its parts and keeps the scene that is shown.

use std::sync::Arc;
use std::time::Duration;

use ticklife::count::{self, in_full};
use ticklife::picture::Viewport;
use ticklife::{BigInt, BigUint, Bounds, Error, Rule, Settings, Tiling, Timeline, Topology};

use crate::camera::Framing;
use crate::command::{Command, Place};
use crate::edition::{DraftChanges, Edition, SavedEdition};
use crate::editor::{Editor, Outcome};
use crate::frame::{Frame, Notice, Scene};
use crate::graph::Axis;
use crate::inspection::Inspection;
use crate::painter::Painter;
use crate::palette::Theme;
use crate::playback::Playback;
use crate::session::{Opened, Session};
use crate::ship_filter::ShipFilter;
use crate::speed::Speed;

/// How many pixels beyond the screen's edges are read when a pan leaves the scene, so that the next pans need not.
const PANNING_MARGIN: i32 = 1024;
/// The longest that the player works before its commands are looked at again.
const SLICE: Duration = Duration::from_millis(16);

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

/// A generation and a view, to come back to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bookmark {
    pub generation: BigUint,
    pub framing: Framing,
    pub follows: bool,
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
        let (view, selection, speed) =
            (&mut self.editor.view, &mut self.editor.session.now.selection, self.playback.speed);
        match command {
            Command::Resize(screen) => view.camera.resize(screen),
            Command::Cover(covered) => view.camera.cover(covered),
            Command::Pan(dx, dy) => view.camera.pan(dx, dy),
            Command::Zoom(steps, about) => view.camera.zoom(steps, about),
            Command::Fit => self.fit(),
            Command::FitSelection => selection.iter().for_each(|bounds| view.camera.fit_part(bounds.clone())),
            Command::FitWithoutShips => self.fit_without_ships(),
            Command::Follow(follows) => view.camera.set_follows(follows),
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
                *selection = self.scene.topology.clip(&Bounds::between((x, y), (far_x, far_y)));
            }
            Command::SelectAll => *selection = self.scene.bounds.clone().or(self.scene.topology.bounds()),
            Command::Hover(place) => view.paste.iter_mut().for_each(|paste| paste.middle = place.clone()),
            Command::Dismiss if view.paste.is_some() => view.paste = None,
            Command::Dismiss => *selection = None,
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
            Command::DiscardDraft(draft) => {
                draft.try_into().into_iter().for_each(|draft| self.editor.session.drafts.remove(draft))
            }
            Command::RewriteDraft(draft) => {
                draft.try_into().into_iter().for_each(|draft| self.editor.session.drafts.rewrite(draft))
            }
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
    pub fn open(&mut self, opened: Opened) -> Result<(), String> {
        self.try_edit(|editor| editor.open(opened))
    }

    /// Holds a pattern over the middle of the view until [`Command::PlacePaste`]. On an empty plane it is opened instead.
    pub fn paste(&mut self, opened: Opened) -> Result<(), String> {
        self.try_edit(|editor| editor.paste(opened))
    }

    /// Starts a new timeline from the present cells. They are centred if they would not otherwise be on the grid.
    pub fn set_rule(&mut self, rule: Rule, grid: Topology) -> Result<(), String> {
        self.try_edit(|editor| editor.set_rule(rule, grid))
    }

    /// A different number at each call, for the seed of a soup.
    pub fn new_seed(&mut self) -> u64 {
        self.editor.session.new_number()
    }

    /// Where the player is, or is heading.
    pub fn bookmark(&self) -> Bookmark {
        let (camera, generation) = (&self.editor.view.camera, self.playback.target().unwrap_or(&self.scene.generation));
        Bookmark { generation: generation.clone(), framing: camera.framing(), follows: camera.follows }
    }

    /// Begins to seek the bookmark's generation, or the first if it is before that.
    pub fn go_to_bookmark(&mut self, Bookmark { generation, framing, follows }: Bookmark) {
        self.editor.view.camera.frame(framing);
        self.editor.view.camera.follows = follows;
        self.seek(generation.max(self.timeline().start().clone()));
        self.is_stale = true;
    }

    /// How long the player can be left alone, from `now`.
    pub fn idle_time(&self, now: Duration) -> Duration {
        self.next_work().map_or(Duration::MAX, |due| due.saturating_sub(now))
    }

    /// Does the work that is due by the host's `clock`, until there is a new scene or a slice of time has passed.
    pub fn run_slice(&mut self, clock: impl Fn() -> Duration) {
        let end = clock() + SLICE;
        while let Some(left) = end.checked_sub(clock()).filter(|_| self.idle_time(clock()).is_zero()) {
            if self.work(end - left, left) {
                break;
            }
        }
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
        let selection = self.editor.session.now.selection.as_ref();
        Some(self.painter.paint(&self.scene, &self.editor.view, selection, &self.playback, is_working))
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

    /// The cells as they are after all commands so far.
    pub fn inspect(&mut self) -> Inspection {
        self.catch_up();
        let Session { now, settings, .. } = &self.editor.session;
        Inspection { version: now.clone(), settings: settings.clone() }
    }

    pub fn edition(&self) -> &Arc<Edition> {
        &self.editor.session.now.edition
    }

    /// Whether the pattern that is open has been edited since it was saved.
    pub fn has_unsaved_edits(&self) -> bool {
        self.editor.session.drafts.is_unsaved(self.edition())
    }

    /// Says that a file holds this edition, or a generation that follows from it. Only the first ends its draft.
    pub fn mark_saved(&mut self, edition: SavedEdition) {
        self.editor.session.drafts.mark_saved(edition);
    }

    /// Removes the drafts of the pattern that is open, for a user who does not want them.
    pub fn give_up_edits(&mut self) {
        self.editor.session.drafts.give_up(self.scene.notes.opening);
    }

    /// What has become of the unsaved edits since this was last asked.
    pub fn take_draft_changes(&mut self) -> DraftChanges {
        self.draw_stroke();
        std::mem::take(&mut self.editor.session.drafts.changes)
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

    fn edit(&mut self, edit: impl FnOnce(&mut Editor) -> Outcome) {
        self.try_edit(edit).unwrap_or_else(|why| self.fail(why));
    }

    /// Ends any seek and any stroke, and makes an edit. One that fails changes nothing.
    fn try_edit(&mut self, edit: impl FnOnce(&mut Editor) -> Outcome) -> Result<(), String> {
        self.catch_up();
        self.playback.stop_here();
        self.editor.stroke = None;
        let outcome = edit(&mut self.editor).map_err(|error| error.to_string());
        let before = self.scene.clone();
        self.show(0);
        let is_another_pattern = before.notes.opening != self.scene.notes.opening;
        self.playback.is_playing &= !is_another_pattern;
        if is_another_pattern || before.topology != self.scene.topology {
            (self.editor.view.camera.follows, self.ship_filter) = (false, None);
            self.fit();
        }
        outcome
    }

    fn fit(&mut self) {
        self.editor.view.camera.frame(match (self.scene.topology.bounds(), self.scene.bounds.clone()) {
            (Some(board), _) => Framing { bounds: board, scale: 4 },
            (None, live) => Framing { bounds: live.unwrap_or_else(|| Bounds::new(0, 0, 0, 0)), scale: 1 },
        });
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
        view.camera.watch_for_flight(bounds.as_ref(), *generation != self.scene.generation);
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
            edition: now.edition.number,
            draft: now.edition.draft,
            can_undo,
            can_redo,
        });
    }
}
