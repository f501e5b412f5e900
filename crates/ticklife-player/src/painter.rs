//! Drawing a scene as a frame.

use std::sync::Arc;

use num_traits::ToPrimitive;
use ticklife::picture::{Raster, Viewport, Zoom};
use ticklife::{BigInt, Bounds, CellFate, Pattern, Universe};

use crate::camera::Camera;
use crate::command::Place;
use crate::frame::{Frame, Image, Lesson, Rectangle, Scene};
use crate::palette::{ImageContent, Theme, palette};
use crate::paste::Paste;
use crate::playback::Playback;

/// How far out of sight the side of a [`Rectangle`] may be, so that no outline of it shows.
const OVERSHOOT: i32 = 16;

/// How the cells are shown, and what is shown over them.
#[derive(Default)]
pub(crate) struct View {
    pub camera: Camera,
    pub theme: Theme,
    pub learns: bool,
    pub pointer: Option<Place>,
    pub paste: Option<Paste>,
}

/// Each raster keeps its counts for one pattern.
#[derive(Default)]
pub(crate) struct Painter {
    cells: Raster,
    others: Raster,
}

impl Painter {
    pub fn paint(
        &mut self,
        scene: &Arc<Scene>,
        view: &View,
        selection: Option<&Bounds>,
        playback: &Playback,
        is_working: bool,
    ) -> Frame {
        let (camera, viewport) = (&view.camera, view.camera.viewport());
        let content = if scene.rule.states() > 2 { ImageContent::States } else { ImageContent::Shades };
        let mut cells = image(&mut self.cells, content, &scene.pattern, scene.bounds.as_ref(), camera);
        let lesson = view.learns.then(|| self.teach(scene, view, &mut cells));
        let content = if let Some(Lesson::Marked(_)) = lesson { ImageContent::Fates } else { content };
        let paste = view.paste.as_ref().and_then(|paste| {
            let held = paste.held(&scene.rule);
            let placed = held.wrapped_onto(&scene.topology);
            let cells = image(&mut self.others, ImageContent::Shades, &placed, placed.bounds().as_ref(), camera);
            Some((rectangle(&held.bounds()?, &viewport), cells))
        });
        let densest = match viewport.zoom {
            Zoom::In(_) => u8::MAX,
            Zoom::Out(_) => cells.bytes.iter().fold(1, |densest, &shade| densest.max(shade)),
        };
        Frame {
            palette: palette(view.theme, content, &scene.rule, densest),
            cells,
            content,
            paste,
            selection: selection.map(|bounds| (bounds.clone(), rectangle(bounds, &viewport))),
            board: board(scene, camera),
            lesson,
            speed: playback.speed,
            is_playing: playback.is_playing,
            is_running: playback.is_running(),
            is_working,
            follows: camera.follows,
            scene: scene.clone(),
            viewport,
        }
    }

    /// Replaces the shades of `cells` with their fates, if that can be done.
    fn teach(&mut self, scene: &Scene, view: &View, cells: &mut Image) -> Lesson {
        let blank = Universe::new(Pattern::default(), scene.rule.clone(), scene.topology);
        if blank.and_then(|blank| blank.fate(0, 0)).is_err() {
            return Lesson::Unavailable(
                "Births and deaths are shown only under rules with two states and the nearest neighbours.".into(),
            );
        } else if scene.rule.background(&1u8.into()) != 0 {
            return Lesson::Unavailable("Under a B0 rule all of empty space is born, so no cells are marked.".into());
        } else if let Zoom::Out(_) = view.camera.viewport().zoom {
            return Lesson::Unavailable("Zoom in to see which cells are about to be born or die.".into());
        }
        let region = view.camera.visible(0);
        let universe = Universe::new(scene.pattern.clone(), scene.rule.clone(), scene.topology);
        let next = match universe.and_then(|universe| universe.next_within(&region)) {
            Ok(next) => next,
            Err(error) => return Lesson::Unavailable(format!("The next generation is not known: {error}.")),
        };
        *cells = image(&mut self.cells, ImageContent::Shades, &scene.pattern, Some(&region), &view.camera);
        let next = image(&mut self.others, ImageContent::Shades, &next, Some(&region), &view.camera);
        cells
            .bytes
            .iter_mut()
            .zip(next.bytes)
            .for_each(|(now, next)| *now = (*now & ImageContent::DIES) | (next & ImageContent::BORN));
        Lesson::Marked(view.pointer.as_ref().and_then(|place| fate(scene, place)))
    }
}

/// `None` off the grid.
fn fate(scene: &Scene, place: &Place) -> Option<CellFate> {
    scene.topology.clip(&Bounds::new(0, 0, 0, 0).translate(&place.0, &place.1))?;
    // Where there is no edge the place does not matter, and may be too far for 64 bits.
    let shift = |side: Option<u32>, at: &BigInt| if side.is_some() { BigInt::ZERO } else { -at };
    let (dx, dy) = (shift(scene.topology.width(), &place.0), shift(scene.topology.height(), &place.1));
    let (x, y) = ((&place.0 + &dx).to_i64()?, (&place.1 + &dy).to_i64()?);
    Universe::new(scene.pattern.translate(dx, dy), scene.rule.clone(), scene.topology).ok()?.fate(x, y).ok()
}

/// The part of `pattern` that is in `bounds` and in view.
fn image(
    raster: &mut Raster,
    content: ImageContent,
    pattern: &Pattern,
    bounds: Option<&Bounds>,
    camera: &Camera,
) -> Image {
    let Some(bounds) = bounds else { return Image::default() };
    let (viewport, seen) = (camera.viewport(), camera.visible(0));
    let (zoom, scale) = match viewport.zoom {
        Zoom::In(pixels) => (Zoom::In(1), pixels),
        zoom => (zoom, 1),
    };
    // The first byte's place on the plane and on the screen, and the number of bytes.
    let span = |low: &BigInt, high: &BigInt, origin: &BigInt| {
        let (first, last) = (zoom.pixel_of(low), zoom.pixel_of(high));
        let count = (last - &first + 1u8).to_u16().filter(|&count| count > 0)?;
        Some(((&first * scale - origin).to_i32()?, first, count))
    };
    let across = span((&bounds.left).max(&seen.left), (&bounds.right).min(&seen.right), &viewport.left);
    let down = span((&bounds.top).max(&seen.top), (&bounds.bottom).min(&seen.bottom), &viewport.top);
    let Some(((x, left, width), (y, top, height))) = across.zip(down) else { return Image::default() };
    let draw = if content == ImageContent::States { Raster::draw_states } else { Raster::draw };
    let bytes = draw(raster, pattern, &Viewport { left, top, width, height, zoom }).to_vec();
    Image { left: x, top: y, scale, columns: width.into(), bytes }
}

fn rectangle(bounds: &Bounds, viewport: &Viewport) -> Rectangle {
    let span = |low: &BigInt, high: &BigInt, origin: &BigInt, pixels: u16| {
        let near = |pixel: BigInt| (pixel - origin).clamp((-OVERSHOOT).into(), (i32::from(pixels) + OVERSHOOT).into());
        let end = viewport.zoom.pixel_of(&(high + 1u8)).max(viewport.zoom.pixel_of(high) + 1u8);
        [viewport.zoom.pixel_of(low), end].map(|pixel| near(pixel).to_i32().unwrap_or(0))
    };
    let [left, right] = span(&bounds.left, &bounds.right, &viewport.left, viewport.width);
    let [top, bottom] = span(&bounds.top, &bounds.bottom, &viewport.top, viewport.height);
    Rectangle { left, top, right, bottom }
}

fn board(scene: &Scene, camera: &Camera) -> Option<Rectangle> {
    let out_of_sight = Rectangle { left: -OVERSHOOT, top: -OVERSHOOT, right: -OVERSHOOT, bottom: -OVERSHOOT };
    let near = (!scene.topology.is_plane()).then(|| scene.topology.clip(&camera.visible(OVERSHOOT)))?;
    Some(near.map_or(out_of_sight, |bounds| rectangle(&bounds, &camera.viewport())))
}
