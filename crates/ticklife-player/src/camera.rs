//! Which part of the plane is on the screen.
//!
//! The camera always sees square cells. To show hexagons a host *slants* its frames, moving each row of pixels left by
//! half its distance from the top. The viewport is then wider than the screen by half its height.

use num_traits::Euclid;
use ticklife::picture::{Viewport, Zoom};
use ticklife::{BigInt, Bounds};

use crate::command::{Place, Screen};

/// The widths of a cell, in pixels, at the zoom steps from 0 up. Each step below 0 halves it.
const CELLS: [u16; 14] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128];
/// Further out than the deepest macrocell.
const FARTHEST: i32 = -(1 << 20);
/// The longest side of a screen, which bounds a frame.
const LONGEST_SIDE: u16 = 8192;

/// A view in terms that suit any screen.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Framing {
    /// The cells that are fitted to the screen.
    pub bounds: Bounds,
    /// How many times the screen's `fitted_cell` a cell may be.
    pub scale: u16,
}

#[derive(Debug, Clone)]
pub(crate) struct Camera {
    /// With what a slant adds to its width.
    screen: Screen,
    is_slanted: bool,
    pub cells: &'static [u16],
    step: i32,
    /// In pixels, as in a [`Viewport`].
    left: BigInt,
    top: BigInt,
    /// The pixels that the host hides at the left, top, right and bottom.
    covered: [u16; 4],
    /// What was last fitted. It stays fitted as the screen changes.
    fitted: Option<Framing>,
    /// Where the live cells were when all of them were fitted. If they all leave it, they are followed.
    home: Option<Bounds>,
    pub follows: bool,
}

impl Default for Camera {
    fn default() -> Self {
        let screen = Screen { width: 0, height: 0, fitted_cell: 1 };
        Self {
            screen,
            is_slanted: false,
            cells: &CELLS,
            step: 0,
            left: BigInt::ZERO,
            top: BigInt::ZERO,
            covered: [0; 4],
            fitted: None,
            home: None,
            follows: false,
        }
    }
}

impl Camera {
    pub fn viewport(&self) -> Viewport {
        let Screen { width, height, .. } = self.screen;
        Viewport { left: self.left.clone(), top: self.top.clone(), width, height, zoom: self.zoom_at(self.step) }
    }

    pub fn has_screen(&self) -> bool {
        self.shown_width() > 0 && self.screen.height > 0
    }

    pub fn middle(&self) -> Place {
        let [left, top, right, bottom] = self.covered;
        let (x, y) =
            ((self.screen.width + left).saturating_sub(right), (self.screen.height + top).saturating_sub(bottom));
        self.viewport().cell_at(x / 2, y / 2).into()
    }

    /// The cells on the screen, and within `margin` pixels of it.
    pub fn visible(&self, margin: i32) -> Bounds {
        let zoom = self.zoom_at(self.step);
        let first = |origin: &BigInt| zoom.cell_of(&(origin - margin));
        let last = |origin: &BigInt, pixels: u16| {
            let end = origin + pixels + margin;
            zoom.cell_of(&(&end - 1u8)).max(zoom.cell_of(&end) - 1u8)
        };
        let (right, bottom) = (last(&self.left, self.screen.width), last(&self.top, self.screen.height));
        Bounds::new(first(&self.left), first(&self.top), right, bottom)
    }

    /// How far a slant moves the row that is so many pixels down.
    fn slant_at(&self, y: u16) -> u16 {
        if self.is_slanted { y / 2 } else { 0 }
    }

    /// The width of the host's own screen.
    fn shown_width(&self) -> u16 {
        self.screen.width - self.slant_at(self.screen.height)
    }

    pub fn set_slanted(&mut self, is_slanted: bool) {
        if is_slanted != self.is_slanted {
            let screen = Screen { width: self.shown_width(), ..self.screen };
            self.is_slanted = is_slanted;
            self.resize(screen);
        }
    }

    pub fn resize(&mut self, screen: Screen) {
        let height = screen.height.min(LONGEST_SIDE);
        let screen = Screen { width: screen.width.min(LONGEST_SIDE) + self.slant_at(height), height, ..screen };
        self.left += i32::from(self.screen.width / 2) - i32::from(screen.width / 2);
        self.top += i32::from(self.screen.height / 2) - i32::from(screen.height / 2);
        self.screen = screen;
        self.fitted.take().into_iter().for_each(|framing| self.fit(framing));
    }

    pub fn cover(&mut self, covered: [u16; 4]) {
        self.covered = covered.map(|pixels| pixels.min(LONGEST_SIDE));
        self.fitted.take().into_iter().for_each(|framing| self.fit(framing));
    }

    /// From now on the view stays where it is, with cells of the same size, as someone who is drawing expects.
    pub fn hold(&mut self) {
        (self.fitted, self.home) = (None, None);
    }

    pub fn set_follows(&mut self, follows: bool) {
        (self.follows, self.home) = (follows, None);
    }

    fn move_to(&mut self, left: BigInt, top: BigInt) {
        (self.left, self.top, self.follows) = (left, top, false);
        self.hold();
    }

    pub fn pan(&mut self, dx: i32, dy: i32) {
        self.move_to(&self.left + dx, &self.top + dy);
    }

    pub fn zoom(&mut self, steps: i32, about: Option<(u16, u16)>) {
        let (x, y) = about.unwrap_or((self.screen.width / 2, self.screen.height / 2));
        let step = self.step.saturating_add(steps).clamp(FARTHEST, self.cells.len() as i32 - 1);
        let (old, new) = (self.zoom_at(self.step), self.zoom_at(step));
        // The middle of the pixel stays put. It is counted in parts of a cell that are finer than any pixel.
        const FINE: u8 = 10;
        let moved = |first: &BigInt, at: u16| {
            let place = old.cell_of(&(((first + at) * 2u8 + 1u8) << (FINE - 1)));
            (new.pixel_of(&place) >> FINE) - at
        };
        self.move_to(moved(&self.left, x), moved(&self.top, y));
        self.step = step;
    }

    /// What would give about this view again.
    pub fn framing(&self) -> Framing {
        self.fitted.clone().unwrap_or_else(|| {
            let (zoom, (width, height), [left, top, right, bottom]) =
                (self.zoom_at(self.step), self.room(), self.covered);
            let whole_cells = |origin: &BigInt, pixels: u16, before: u16, after: u16, room: u16| {
                // A fit from afar keeps some slack, and the levels of zoom are far enough apart to allow for it.
                let room = if let Zoom::Out(_) = zoom { room - room / 4 } else { room };
                let start = origin + (i32::from(pixels + before) - i32::from(after) - i32::from(room)) / 2;
                let first = zoom.cell_of(&(&start - 1u8)).max(zoom.cell_of(&start) - 1u8) + 1u8;
                (first.clone(), first.max(zoom.cell_of(&(start + room)) - 1u8))
            };
            let across =
                whole_cells(&self.left, self.screen.width, left, right, width.saturating_sub(self.slant_at(height)));
            let down = whole_cells(&self.top, self.screen.height, top, bottom, height);
            Framing { bounds: Bounds::new(across.0, down.0, across.1, down.1), scale: u16::MAX }
        })
    }

    /// Shows all of a pattern, or the view that another screen had.
    pub fn frame(&mut self, framing: Framing) {
        self.home = (framing.scale == 1).then(|| framing.bounds.clone());
        self.fit(framing);
    }

    fn fit(&mut self, framing: Framing) {
        self.step = self.step_fitting(&framing.bounds, framing.scale);
        (self.left, self.top) = self.centred_on(&framing.bounds);
        self.fitted = Some(framing);
    }

    /// Shows a part of the pattern, which following would at once undo.
    pub fn fit_part(&mut self, bounds: Bounds) {
        self.set_follows(false);
        self.fit(Framing { bounds, scale: 1 });
    }

    /// Begins to follow cells that have left their home with time. An edit moves the home instead.
    pub fn watch_for_flight(&mut self, live: Option<&Bounds>, has_time_passed: bool) {
        let Some((home, live)) = self.home.as_mut().zip(live) else { return };
        if !has_time_passed {
            *home = home.hull(live);
        } else if home.overlap(live).is_none() {
            self.set_follows(true);
        }
    }

    /// If it follows, keeps the live cells in view. The zoom and the place have slack, so that an oscillator does not
    /// shake them.
    pub fn follow(&mut self, live: Option<&Bounds>) {
        let Some(bounds) = live.filter(|_| self.follows) else { return };
        let fitting = self.step_fitting(bounds, 1);
        if fitting < self.step || fitting > self.step + 2 {
            self.fit(Framing { bounds: bounds.clone(), scale: 1 });
        }
        self.fitted = None;
        let (left, top) = self.centred_on(bounds);
        let (across, down) = (self.screen.width / 24, self.screen.height / 24);
        self.left = self.left.clone().clamp(&left - across, &left + across);
        self.top = self.top.clone().clamp(&top - down, &top + down);
    }

    pub fn reveal(&mut self, Place(x, y): &Place) {
        let zoom = self.zoom_at(self.step);
        let shown = |first: &BigInt, cell: &BigInt, pixels: u16| {
            let (start, end) = (zoom.pixel_of(cell), zoom.pixel_of(&(cell + 1u8)));
            first.clone().max(end.max(&start + 1u8) - pixels).min(start)
        };
        let top = shown(&self.top, y, self.screen.height);
        let slant = self.slant_at((zoom.pixel_of(y) - &top).try_into().unwrap_or(0));
        let left = shown(&(&self.left + slant), x, self.shown_width()) - slant;
        if (&left, &top) != (&self.left, &self.top) {
            self.move_to(left, top);
        }
    }

    /// The width and the height that a fit may fill.
    fn room(&self) -> (u16, u16) {
        let [left, top, right, bottom] = self.covered;
        let within_margin = |pixels: u16| (pixels - pixels / 12).max(1);
        (
            within_margin(self.shown_width().saturating_sub(left + right)),
            within_margin(self.screen.height.saturating_sub(top + bottom)),
        )
    }

    fn step_fitting(&self, bounds: &Bounds, scale: u16) -> i32 {
        let (width, height) = self.room();
        let slant = if self.is_slanted { bounds.height() / 2u8 } else { 0u8.into() };
        let bounds = &Bounds { right: &bounds.right + BigInt::from(slant), ..bounds.clone() };
        match Viewport::fitting(bounds, width, height).zoom {
            Zoom::In(pixels) => {
                let pixels = pixels.min(self.screen.fitted_cell.saturating_mul(scale));
                self.cells.iter().rposition(|&cell| cell <= pixels).unwrap_or(0) as i32
            }
            Zoom::Out(level) => i32::try_from(level).map_or(FARTHEST, |level| -level).max(FARTHEST),
        }
    }

    fn centred_on(&self, bounds: &Bounds) -> (BigInt, BigInt) {
        let zoom = self.zoom_at(self.step);
        let first = |low: &BigInt, high: &BigInt, pixels: u16, after: u16| {
            (zoom.pixel_of(&(low + high + 1u8)) - pixels + after).div_euclid(&2.into())
        };
        let [left, top, right, bottom] = self.covered;
        let across = first(&bounds.left, &bounds.right, self.screen.width + left, right);
        (across, first(&bounds.top, &bounds.bottom, self.screen.height + top, bottom))
    }

    fn zoom_at(&self, step: i32) -> Zoom {
        usize::try_from(step).map_or(Zoom::Out(step.unsigned_abs()), |step| Zoom::In(self.cells[step]))
    }
}
