//! The actions that change cells.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use num_traits::ToPrimitive;
use ticklife::format::Document;
use ticklife::{BigInt, BigUint, Bounds, Error, Pattern, Rule, Symmetry, Topology};

use super::paste::Paste;
use super::session::Session;
use super::state::Shared;
use super::{Action, Event, Opened, Place, random_number};
use crate::quantity::in_brief;

/// The longest straight piece of a stroke, which is longer than any screen.
const LONGEST_LINE: i64 = 1 << 16;
const LARGEST_FILL: u32 = 1 << 26;

pub(super) struct Editor {
    shared: Arc<Shared>,
    pub session: Session,
    stroke: Option<Stroke>,
}

struct Stroke {
    last: Place,
    state: u8,
    /// Whether it has changed a cell, and so has an undo of its own.
    has_drawn: bool,
}

impl Editor {
    pub fn new(shared: Arc<Shared>, session: Session) -> Self {
        Self { shared, session, stroke: None }
    }

    /// The whole document or the selected part of it, and whether it is a part.
    pub fn document(&self, wants_selection: bool) -> (Document, bool) {
        let Some(selection) = self.selection().filter(|_| wants_selection) else {
            return (self.session.now.document(), false);
        };
        let mut document = self.session.now.universe().to_document();
        (document.pattern, document.frame) = (document.pattern.crop(&selection), Some(selection));
        (document, true)
    }

    /// Says whether the view should be fitted afresh. An edit that fails changes nothing.
    pub fn apply(&mut self, action: Action) -> Result<bool> {
        let stroke = self.stroke.take();
        let (opening, grid) = (self.session.now.notes.opening, self.grid());
        match action {
            Action::Open(opened) => self.open(*opened)?,
            Action::Paste(opened) if self.opens_when_pasted(&opened.document) => self.paste_alone(*opened)?,
            Action::Paste(opened) => self.hold(opened.document)?,
            Action::PlacePaste => self.place()?,
            Action::SetRule(rule, grid) => self.set_rule(rule, grid)?,
            Action::Touch(place, state) => {
                let is_set = self.cells().translate(-&place.0, -&place.1).get(0, 0) == state;
                self.shared.lock().view.camera.hold();
                self.draw(
                    Stroke { last: place.clone(), state: if is_set { 0 } else { state }, has_drawn: false },
                    [place],
                )?;
            }
            Action::Drag(path) => stroke.map_or(Ok(()), |stroke| self.draw(stroke, path))?,
            Action::Transform(symmetry) => self.transform(symmetry)?,
            Action::Clear => {
                let selection = self.selection().context("select some cells first")?;
                self.session.edit(self.cells().without(&selection), false)?;
            }
            Action::Fill(density) => self.fill(density)?,
            Action::Undo => self.session.undo(),
            Action::Redo => self.session.redo(),
            _ => {}
        }
        let is_elsewhere = (opening, grid) != (self.session.now.notes.opening, self.grid());
        self.shared.lock().view.selection.take_if(|_| is_elsewhere);
        Ok(is_elsewhere)
    }

    fn cells(&self) -> Pattern {
        self.session.now.universe().snapshot()
    }

    fn grid(&self) -> Topology {
        *self.session.now.universe().topology()
    }

    fn selection(&self) -> Option<Bounds> {
        self.shared.lock().view.selection.clone()
    }

    fn note(&self, text: String) {
        self.shared.tell(Event::Note(text));
    }

    fn open(&mut self, mut opened: Opened) -> Result<()> {
        opened.document.warnings.drain(..).for_each(|warning| self.note(warning.to_string()));
        self.session.open(opened)?;
        self.shared.change(|state| (state.view.paste, state.is_playing) = (None, false));
        Ok(())
    }

    /// Whether a paste should be opened: onto nothing at all, or onto an emptied plane if it has a rule of its own.
    fn opens_when_pasted(&self, paste: &Document) -> bool {
        let has_own_rule = ![&Rule::default(), self.session.now.universe().rule()].contains(&&paste.rule);
        self.grid().is_plane() && self.cells().is_empty() && (has_own_rule || !self.session.can_undo())
    }

    /// A paste onto nothing brings its own rule, grid and name.
    fn paste_alone(&mut self, opened: Opened) -> Result<()> {
        if opened.document.rule != *self.session.now.universe().rule() {
            self.note(format!("the rule is now {}, as the pasted pattern asks", opened.document.rule));
        }
        self.open(opened)
    }

    fn hold(&mut self, mut document: Document) -> Result<()> {
        let (own, rule) = (document.rule.clone(), self.session.now.universe().rule().clone());
        document.change_rule(rule.clone()).with_context(|| format!("cannot paste a pattern for {own} under {rule}"))?;
        let middle = self.shared.lock().view.camera.middle();
        let paste = Paste::new(&document.pattern, middle).context("there are no live cells to paste")?;
        document.warnings.into_iter().for_each(|warning| self.note(warning.to_string()));
        if own != rule {
            self.note(format!("the pasted pattern is for {own}; the rule stays {rule}"));
        }
        self.shared.change(|state| state.view.paste = Some(paste));
        Ok(())
    }

    fn place(&mut self) -> Result<()> {
        let Some(paste) = self.shared.lock().view.paste.clone() else { return Ok(()) };
        self.session.edit(self.cells().union(&paste.placed(&self.grid())), false).context("cannot place the paste")?;
        self.shared.change(|state| state.view.paste = None);
        Ok(())
    }

    fn set_rule(&mut self, rule: Rule, grid: Topology) -> Result<()> {
        let mut document = self.session.now.document();
        if (&rule, grid) == (&document.rule, document.topology) {
            return Ok(());
        }
        match document.pattern.bounds().filter(|live| grid.clip(live).as_ref() != Some(live)) {
            Some(live) => document.place_on(grid).map_err(|error| {
                anyhow!("{error}: they span {}x{}", in_brief(&live.width()), in_brief(&live.height()))
            })?,
            None => document.topology = grid,
        }
        let (last, background) = (rule.states() - 1, document.rule.background(&document.generation));
        document.change_rule(rule.clone()).map_err(|_| {
            anyhow!("some cells have state {}, and {rule} has none above {last}", document.pattern.highest_state())
        })?;
        // Under B0 the generation says whether the cells shown are the live or the dead ones, which should not change.
        let (present, mut choices) = (document.generation.clone(), [0u8, 1].map(BigUint::from).into_iter());
        let mut note = None;
        if rule.background(&present) != background {
            let parity = if background == 0 { "odd" } else { "even" };
            note = Some(match choices.find(|generation| rule.background(generation) == background) {
                Some(generation) => {
                    document.generation = generation;
                    let generation = &document.generation;
                    format!("this is now generation {generation}, as {rule} swaps live and dead at {parity} ones")
                }
                None if background == 0 => format!("empty space is alive under {rule}, so the cells shown are dead"),
                None => format!("empty space is dead under {rule}, so the cells shown are alive"),
            });
        }
        self.session.restart(document)?;
        note.into_iter().for_each(|note| self.note(note));
        Ok(())
    }

    fn draw(&mut self, mut stroke: Stroke, path: impl IntoIterator<Item = Place>) -> Result<()> {
        let states = self.session.now.universe().rule().states();
        ensure!(usize::from(stroke.state) < states, Error::NoSuchState(stroke.state));
        let mut covered = Pattern::default();
        for place in path {
            let length = |to, from| BigInt::to_i64(&(to - from)).filter(|by| by.abs() <= LONGEST_LINE);
            let (dx, dy) = length(&place.0, &stroke.last.0).zip(length(&place.1, &stroke.last.1)).unwrap_or((0, 0));
            let piece = Pattern::from_states(line(-dx, -dy).map(|(x, y)| (x, y, stroke.state.max(1))));
            covered = covered.union(&piece.translate(place.0.clone(), place.1.clone()));
            stroke.last = place;
        }
        if let Some(on_grid) = covered.bounds().and_then(|bounds| self.grid().clip(&bounds)) {
            let (cells, covered) = (self.cells(), covered.crop(&on_grid));
            let drawn = if stroke.state == 0 { cells.difference(&covered) } else { cells.union(&covered) };
            stroke.has_drawn |= self.session.edit(drawn, stroke.has_drawn)?;
        }
        self.stroke = Some(stroke);
        Ok(())
    }

    fn transform(&mut self, symmetry: Symmetry) -> Result<()> {
        let paste = self.shared.lock().view.paste.clone();
        if let Some(paste) = paste {
            let cells = paste.cells.transform(symmetry);
            self.shared.change(|state| state.view.paste = Some(Paste { cells, ..paste }));
            return Ok(());
        }
        let (cells, selection) = (self.cells(), self.selection());
        let Some(bounds) = selection.clone().or(self.grid().bounds()).or(cells.bounds()) else { return Ok(()) };
        let (turned, place) = cells.transform_within(&bounds, symmetry);
        // They would be mixed in with the selection for good.
        ensure!(
            cells.crop(&place).without(&bounds).is_empty(),
            "other cells are in the way; cut it, and turn the paste"
        );
        self.session.edit(turned, false).context("cannot turn it")?;
        self.shared.change(|state| state.view.selection = selection.and_then(|_| self.grid().clip(&place)));
        Ok(())
    }

    fn fill(&mut self, density: f64) -> Result<()> {
        let area = self.selection().or(self.grid().bounds()).context("select an area to fill first")?;
        let size = area.width().to_u32().zip(area.height().to_u32());
        let size = size.filter(|&(width, height)| width.checked_mul(height).is_some_and(|cells| cells <= LARGEST_FILL));
        let (width, height) =
            size.with_context(|| format!("at most {} cells can be filled", in_brief(&LARGEST_FILL.into())))?;
        let soup =
            Pattern::random(width, height, density, random_number())?.translate(area.left.clone(), area.top.clone());
        self.session.edit(self.cells().without(&area).union(&soup), false).map(drop)
    }
}

/// The cells nearest to the straight line from (0, 0) to (`dx`, `dy`).
fn line(dx: i64, dy: i64) -> impl Iterator<Item = (i64, i64)> {
    let steps = dx.abs().max(dy.abs()).max(1);
    let along = move |by: i64, step: i64| (2 * by * step + steps).div_euclid(2 * steps);
    (0..=steps).map(move |step| (along(dx, step), along(dy, step)))
}
