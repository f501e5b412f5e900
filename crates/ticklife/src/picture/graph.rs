//! Population against generation.

use num_bigint::BigUint;

use super::error::require;
use super::numbers::{brief, is_short, round_step, share};
use super::palette::{EDGE, GRID};
use super::surface::{Rect, Surface, Text};
use super::{Error, Options, view};

const USUAL_SIZE: (u32, u32) = (960, 540);
const SMALLEST_SIZE: (u32, u32) = (320, 200);
const MARGIN: i32 = 24;
/// The pixels between an axis and its labels.
const CLEARANCE: i32 = 8;

pub(super) fn size(options: &Options) -> Result<(u16, u16), Error> {
    let ((width, height), (narrowest, lowest)) = (options.fit.unwrap_or(USUAL_SIZE), SMALLEST_SIZE);
    require(width >= narrowest && height >= lowest, || {
        format!("a graph needs at least {narrowest} by {lowest} pixels")
    })?;
    view::check_size(&width.into(), &height.into())
}

/// `points` are generations in rising order, each with its population.
pub(super) fn draw(surface: &mut dyn Surface, size: (u16, u16), title: Option<&str>, points: &[(BigUint, BigUint)]) {
    let (Some((first, _)), Some((last, _))) = (points.first(), points.last()) else { return };
    let (width, height) = (i32::from(size.0), i32::from(size.1));
    let (top, bottom) = (if title.is_some() { 76 } else { 48 }, height - 60);
    if let Some(title) = title {
        let most = ((width - 2 * MARGIN) / Text::heading("").pitch()) as usize;
        let is_long = title.chars().count() > most;
        let title = if is_long { String::from_iter(title.chars().take(most - 3)) + "..." } else { title.into() };
        surface.text((MARGIN, 18), &Text::heading(&title));
    }
    surface.text((MARGIN, top - 30), &Text::label("Population"));

    let peak = points.iter().map(|point| &point.1).max().cloned().unwrap_or_default().max(1u8.into());
    let step = round_step(&peak, ((bottom - top) / 48).max(2) as u32);
    let ceiling = (peak + &step - 1u8) / &step * &step;
    let levels = ticks(&BigUint::ZERO, &ceiling, &step);
    let left = MARGIN + CLEARANCE + levels.iter().map(|(_, label)| Text::label(label).width()).max().unwrap_or(0);
    let y_of = |population: &BigUint| bottom as f32 + 0.5 - (bottom - top) as f32 * share(population, &ceiling) as f32;

    // Far generations that lie close together would all get the same label.
    let span = (last - first).max(1u8.into());
    let origin = if is_short(last) || *first <= span { &BigUint::ZERO } else { first };
    let (from, to) = (first - origin, first - origin + &span);
    let widest = Text::label(&brief(&to)).width().max(if is_short(&to) { 0 } else { 64 });
    let right = width - MARGIN.max(widest / 2 + CLEARANCE);
    let x_of = |after_first: &BigUint| left as f32 + 0.5 + (right - left - 1) as f32 * share(after_first, &span) as f32;

    for (population, label) in &levels {
        let (y, text) = (y_of(population) as i32, Text::label(label));
        surface.fill(if y == bottom { EDGE } else { GRID }, &[Rect::new(left, y, right - left, 1)]);
        surface.text((left - CLEARANCE - text.width(), y - 8), &text);
    }
    let step = round_step(&span, ((right - left) / (widest + 40)).clamp(1, 12) as u32);
    for (generation, label) in ticks(&from, &to, &step) {
        let (x, text) = (x_of(&(generation - &from)) as i32, Text::label(&label));
        surface.fill(EDGE, &[Rect::new(x, bottom, 1, 5)]);
        surface.text((x - text.width() / 2, bottom + CLEARANCE), &text);
    }
    let name =
        if *origin == BigUint::ZERO { "Generation".into() } else { format!("Generations after {}", brief(origin)) };
    let name = Text::label(&name);
    surface.text(((left + right - name.width()) / 2, bottom + 30), &name);

    let mut curve =
        Vec::from_iter(points.iter().map(|(generation, population)| (x_of(&(generation - first)), y_of(population))));
    if let [only] = curve[..] {
        curve.push(only);
    }
    surface.curve(&curve, bottom);
}

/// The multiples of `step` from `from` to `to`, with their labels.
fn ticks(from: &BigUint, to: &BigUint, step: &BigUint) -> Vec<(BigUint, String)> {
    let multiples = std::iter::successors(Some((from + step - 1u8) / step * step), |tick| Some(tick + step));
    multiples.take_while(|tick| tick <= to).map(|tick| (tick.clone(), brief(&tick))).collect()
}
