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
    /// What was last fitted, and how many times `fitted_cell` it may have. It stays fitted as the screen changes.
    fitted: Option<(Bounds, u16)>,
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
            fitted: None,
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
        self.viewport().cell_at(self.screen.width / 2, self.screen.height / 2).into()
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
        if let Some((bounds, scale)) = self.fitted.take() {
            self.fit(bounds, scale);
        }
    }

    /// From now on a change of screen keeps the cells' size, as someone who is drawing expects.
    pub fn hold(&mut self) {
        self.fitted = None;
    }

    pub fn pan(&mut self, dx: i32, dy: i32) {
        self.left += dx;
        self.top += dy;
        (self.fitted, self.follows) = (None, false);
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
        (self.left, self.top) = (moved(&self.left, x), moved(&self.top, y));
        (self.step, self.fitted, self.follows) = (step, None, false);
    }

    /// Centres `bounds`, with cells of at most `scale` times the screen's `fitted_cell`.
    pub fn fit(&mut self, bounds: Bounds, scale: u16) {
        self.step = self.step_fitting(&bounds, scale);
        (self.left, self.top) = self.centred_on(&bounds);
        self.fitted = Some((bounds, scale));
    }

    /// Shows a part of the pattern, which following would at once undo.
    pub fn fit_part(&mut self, bounds: Bounds) {
        self.follows = false;
        self.fit(bounds, 1);
    }

    /// If it follows, keeps the live cells in view. The zoom and the place have slack, so that an oscillator does not
    /// shake them.
    pub fn follow(&mut self, live: Option<&Bounds>) {
        let Some(bounds) = live.filter(|_| self.follows) else { return };
        let fitting = self.step_fitting(bounds, 1);
        if fitting < self.step || fitting > self.step + 2 {
            self.fit(bounds.clone(), 1);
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
            (self.left, self.top, self.fitted, self.follows) = (left, top, None, false);
        }
    }

    fn step_fitting(&self, bounds: &Bounds, scale: u16) -> i32 {
        let within_margin = |pixels: u16| pixels - pixels / 12;
        let slant = if self.is_slanted { bounds.height() / 2u8 } else { 0u8.into() };
        let bounds = &Bounds { right: &bounds.right + BigInt::from(slant), ..bounds.clone() };
        match Viewport::fitting(bounds, within_margin(self.shown_width()), within_margin(self.screen.height)).zoom {
            Zoom::In(pixels) => {
                let pixels = pixels.min(self.screen.fitted_cell.saturating_mul(scale));
                self.cells.iter().rposition(|&cell| cell <= pixels).unwrap_or(0) as i32
            }
            Zoom::Out(level) => i32::try_from(level).map_or(FARTHEST, |level| -level).max(FARTHEST),
        }
    }

    fn centred_on(&self, bounds: &Bounds) -> (BigInt, BigInt) {
        let zoom = self.zoom_at(self.step);
        let first = |low: &BigInt, high: &BigInt, pixels: u16| {
            (zoom.pixel_of(&(low + high + 1u8)) - pixels).div_euclid(&2.into())
        };
        (first(&bounds.left, &bounds.right, self.screen.width), first(&bounds.top, &bounds.bottom, self.screen.height))
    }

    fn zoom_at(&self, step: i32) -> Zoom {
        usize::try_from(step).map_or(Zoom::Out(step.unsigned_abs()), |step| Zoom::In(self.cells[step]))
    }
}
