//! The values of `render`'s own options, as people type them.

use ticklife::picture::{Format, Zoom};
use ticklife::{BigInt, Bounds};

use crate::quantity;

pub fn format(text: &str) -> Result<Format, String> {
    Format::from_path(format!("picture.{text}").as_ref()).ok_or_else(|| "the formats are png, svg and gif".into())
}

/// `8` pixels for a cell, or `1/8` for eight cells to a pixel.
pub fn cell(text: &str) -> Result<Zoom, String> {
    let zoom = match text.trim().strip_prefix("1/") {
        Some(cells) => {
            let power_of_two = ticklife::count::parse(cells).ok().filter(|cells| cells.count_ones() == 1);
            power_of_two.map(|cells| Zoom::Out(cells.bits() as u32 - 1))
        }
        None => text.trim().parse().ok().filter(|&pixels| pixels > 0).map(Zoom::In),
    };
    zoom.ok_or_else(|| "expected pixels from 1 to 65535, or one over a power of two, as in 1/8 or 1/2^20".into())
}

pub fn pixels(text: &str) -> Result<(u32, u32), String> {
    quantity::size(text).map_err(|_| "expected a width and a height in pixels, as in 800x600".into())
}

/// The left, top, right and bottom cells, as the bounds in JSON give them.
pub fn region(text: &str) -> Result<Bounds, String> {
    let coordinate = |text: &str| match text.trim().strip_prefix('-') {
        Some(distance) => ticklife::count::parse(distance).ok().map(|distance| -BigInt::from(distance)),
        None => ticklife::count::parse(text).ok().map(BigInt::from),
    };
    let sides =
        text.split(',').map(coordinate).collect::<Option<Vec<_>>>().and_then(|sides| <[_; 4]>::try_from(sides).ok());
    match sides.ok_or("expected the left, top, right and bottom cells, as in -10,-5,40,20")? {
        [left, top, right, bottom] if left <= right && top <= bottom => Ok(Bounds { left, top, right, bottom }),
        _ => Err("the left and top come first, and cannot be past the right and bottom".into()),
    }
}

pub fn colour(text: &str) -> Result<[u8; 3], String> {
    match csscolorparser::parse(text).map(|colour| colour.to_rgba8()) {
        Ok([red, green, blue, u8::MAX]) => Ok([red, green, blue]),
        Ok(_) => Err("a colour cannot be transparent".into()),
        Err(_) => Err("expected a colour as CSS writes it, such as navy, '#1b3a5c' or 1b3a5c".into()),
    }
}
