//! The commands that change cells.

use num_traits::ToPrimitive;
use ticklife::count::in_brief;
use ticklife::format::Document;
use ticklife::{BigInt, BigUint, Bounds, Error, Pattern, Rule, Symmetry, Topology, Universe};

use crate::command::Place;
use crate::frame::Notice;
use crate::painter::View;
use crate::paste::Paste;
use crate::session::{Opened, Session};

/// The longest straight piece of a stroke, which is longer than any screen.
const LONGEST_LINE: i64 = 1 << 16;
const LARGEST_FILL: u32 = 1 << 26;

/// An error says, in words for the user, why nothing was changed.
pub(crate) type Outcome = Result<(), Box<dyn std::error::Error>>;

pub(crate) struct Editor {
    pub session: Session,
    pub view: View,
    pub notices: Vec<Notice>,
    pub stroke: Option<Stroke>,
}

pub(crate) struct Stroke {
    last: Place,
    /// The cells that it has yet to be drawn through.
    pub ahead: Vec<Place>,
    state: u8,
    /// Whether it has changed a cell, and so has an undo of its own.
    has_drawn: bool,
}

impl Editor {
    pub fn new(session: Session) -> Self {
        Self { session, view: View::default(), notices: Vec::new(), stroke: None }
    }

    fn universe(&self) -> &Universe {
        self.session.now.universe()
    }

    fn cells_in(&self, region: &Bounds) -> Pattern {
        self.universe().snapshot_around(region).crop(region)
    }

    fn grid(&self) -> Topology {
        *self.universe().topology()
    }

    fn note(&mut self, text: String) {
        self.notices.push(Notice { text, is_error: false });
    }

    pub fn open(&mut self, mut opened: Opened) -> Outcome {
        opened.document.warnings.drain(..).for_each(|warning| self.note(warning.to_string()));
        self.session.open(opened)?;
        self.view.paste = None;
        Ok(())
    }

    /// A paste is opened if there is nothing at all, or if there is an emptied plane and it has a rule of its own.
    pub fn paste(&mut self, opened: Opened) -> Outcome {
        let (own, universe) = (&opened.document.rule, self.universe());
        let has_own_rule = own != universe.rule();
        if !self.grid().is_plane() || universe.bounds().is_some() || !has_own_rule && self.session.can_undo() {
            return self.hold(opened.document);
        }
        if has_own_rule {
            self.note(format!("the rule is now {own}, as the pasted pattern asks"));
        }
        self.open(opened)
    }

    fn hold(&mut self, mut document: Document) -> Outcome {
        let (own, rule) = (document.rule.clone(), self.universe().rule().clone());
        let changed = document.change_rule(rule.clone());
        changed.map_err(|error| format!("cannot paste a pattern for {own} under {rule}: {error}"))?;
        let paste = Paste::new(&document.pattern, &rule, self.view.camera.middle());
        self.view.paste = Some(paste.ok_or("there are no live cells to paste")?);
        document.warnings.into_iter().for_each(|warning| self.note(warning.to_string()));
        if own != rule {
            self.note(format!("the pasted pattern is for {own}; the rule stays {rule}"));
        }
        Ok(())
    }

    pub fn place_paste(&mut self) -> Outcome {
        let Some(paste) = &self.view.paste else { return Ok(()) };
        let placed = paste.held(self.universe().rule()).wrapped_onto(&self.grid());
        let edited = self.session.edit(&Pattern::default(), &placed, false);
        edited.map_err(|error| format!("cannot place the paste: {error}"))?;
        self.view.paste = None;
        Ok(())
    }

    pub fn set_rule(&mut self, rule: Rule, grid: Topology) -> Outcome {
        let mut document = self.session.now.document();
        if (&rule, rule.colours(), grid) == (&document.rule, document.rule.colours(), document.topology) {
            return Ok(());
        }
        match document.pattern.bounds().filter(|live| grid.clip(live).as_ref() != Some(live)) {
            Some(live) => document.place_on(grid).map_err(|error| {
                format!("{error}: they span {}x{}", in_brief(&live.width()), in_brief(&live.height()))
            })?,
            None => document.topology = grid,
        }
        let (last, background) = (rule.states() - 1, document.rule.background(&document.generation));
        document.change_rule(rule.clone()).map_err(|_| {
            format!("some cells have state {}, and {rule} has none above {last}", document.pattern.highest_state())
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

    pub fn touch(&mut self, place: Place, state: u8) -> Outcome {
        let cell = self.cells_in(&Bounds::new(0, 0, 0, 0).translate(&place.0, &place.1));
        let state = if cell.highest_state() == state { 0 } else { state };
        self.view.camera.set_follows(false);
        if self.grid().bounds().is_none() {
            self.view.camera.hold();
        }
        self.draw(Stroke { last: place.clone(), ahead: vec![place], state, has_drawn: false })
    }

    pub fn draw(&mut self, mut stroke: Stroke) -> Outcome {
        if usize::from(stroke.state) >= self.universe().rule().states() {
            return Err(Error::NoSuchState(stroke.state).into());
        }
        let mut covered = Pattern::default();
        for place in stroke.ahead.drain(..) {
            let length = |to, from| BigInt::to_i64(&(to - from)).filter(|by| by.abs() <= LONGEST_LINE);
            let (dx, dy) = length(&place.0, &stroke.last.0).zip(length(&place.1, &stroke.last.1)).unwrap_or((0, 0));
            let piece = Pattern::from_states(line(-dx, -dy).map(|(x, y)| (x, y, stroke.state.max(1))));
            covered = covered.union(&piece.translate(place.0.clone(), place.1.clone()));
            stroke.last = place;
        }
        if let Some(on_grid) = covered.bounds().and_then(|bounds| self.grid().clip(&bounds)) {
            let covered = covered.crop(&on_grid);
            let drawn = if stroke.state == 0 { &Pattern::default() } else { &covered };
            stroke.has_drawn |= self.session.edit(&covered, drawn, stroke.has_drawn)?;
        }
        self.stroke = Some(stroke);
        Ok(())
    }

    pub fn transform(&mut self, symmetry: Symmetry) -> Outcome {
        if let Some(paste) = &mut self.view.paste {
            paste.cells = paste.cells.transform(symmetry);
            return Ok(());
        }
        let whole = || self.grid().bounds().or_else(|| self.universe().bounds());
        let Some(bounds) = self.session.now.selection.clone().or_else(whole) else { return Ok(()) };
        let cells = self.cells_in(&bounds);
        let (turned, place) = cells.transform_within(&bounds, symmetry);
        // They would be mixed in with the selection for good.
        if !self.cells_in(&place).without(&bounds).is_empty() {
            return Err("other cells are in the way; cut it, and turn the paste".into());
        }
        self.session.edit(&cells, &turned, false).map_err(|error| format!("cannot turn it: {error}"))?;
        self.session.now.selection = self.session.now.selection.take().and(self.grid().clip(&place));
        Ok(())
    }

    pub fn clear(&mut self) -> Outcome {
        let cells = self.cells_in(self.session.now.selection.as_ref().ok_or("select some cells first")?);
        self.session.edit(&cells, &Pattern::default(), false)?;
        Ok(())
    }

    pub fn fill(&mut self, density: f64) -> Outcome {
        let area = self.session.now.selection.clone().or(self.grid().bounds()).ok_or("select an area to fill first")?;
        let size = area.width().to_u32().zip(area.height().to_u32());
        let size = size.filter(|&(width, height)| width.checked_mul(height).is_some_and(|cells| cells <= LARGEST_FILL));
        let (width, height) = size.ok_or(format!("at most {} cells can be filled", in_brief(&LARGEST_FILL.into())))?;
        let soup = Pattern::random(width, height, density, self.session.new_number())?;
        self.session.edit(&self.cells_in(&area), &soup.translate(area.left, area.top), false)?;
        Ok(())
    }
}

/// The cells nearest to the straight line from (0, 0) to (`dx`, `dy`).
fn line(dx: i64, dy: i64) -> impl Iterator<Item = (i64, i64)> {
    let steps = dx.abs().max(dy.abs()).max(1);
    let along = move |by: i64, step: i64| (2 * by * step + steps).div_euclid(2 * steps);
    (0..=steps).map(move |step| (along(dx, step), along(dy, step)))
}
