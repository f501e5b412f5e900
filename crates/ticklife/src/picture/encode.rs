//! Canvases as PNG and GIF files.

use std::io::{self, Write};

use super::canvas::Canvas;
use super::palette::{ColourIndex, Palette, UNCHANGED};

pub(super) fn png(canvas: &Canvas, palette: &Palette) -> Result<Vec<u8>, png::EncodingError> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, canvas.width.into(), canvas.height.into());
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(palette.colours.as_flattened());
    // Differences between places in a palette compress worse than the places do.
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&canvas.pixels)?;
    writer.finish()?;
    Ok(file)
}

/// A GIF that plays for ever, in which each frame holds only what has changed.
pub(super) struct Gif<'a> {
    encoder: gif::Encoder<&'a mut dyn Write>,
    shown: Vec<ColourIndex>,
    /// The time so far, in seconds.
    clock: f64,
}

impl<'a> Gif<'a> {
    pub fn new((width, height): (u16, u16), palette: &Palette, out: &'a mut dyn Write) -> io::Result<Self> {
        let mut encoder = gif::Encoder::new(out, width, height, palette.colours.as_flattened()).map_err(cause)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(cause)?;
        Ok(Self { encoder, shown: vec![UNCHANGED; usize::from(width) * usize::from(height)], clock: 0.0 })
    }

    pub fn add(&mut self, canvas: &Canvas, seconds: f64) -> io::Result<()> {
        let width = usize::from(canvas.width);
        let lines = Vec::from_iter(canvas.pixels.chunks(width).zip(self.shown.chunks(width)));
        let (mut left, mut top, mut right, mut bottom) = (width, lines.len(), 0, 0);
        for (y, (new, old)) in lines.iter().enumerate().filter(|(_, (new, old))| new != old) {
            left = (0..left).find(|&x| new[x] != old[x]).unwrap_or(left);
            right = (right..width).rfind(|&x| new[x] != old[x]).unwrap_or(right);
            (top, bottom) = (top.min(y), y);
        }
        // A frame in which nothing changes still needs a pixel.
        let (left, top) = (left.min(right), top.min(bottom));
        let mut changes = Vec::new();
        for (new, old) in &lines[top..=bottom] {
            let pixels = new[left..=right].iter().zip(&old[left..=right]);
            changes.extend(pixels.map(|(&new, &old)| if new == old { UNCHANGED } else { new }));
        }
        // Delays are whole hundredths of a second. Rounding the clock, and not each delay, keeps the rate true.
        let delay = ((self.clock + seconds) * 100.0).round() - (self.clock * 100.0).round();
        let frame = gif::Frame {
            left: left as u16,
            top: top as u16,
            width: (right - left + 1) as u16,
            height: (bottom - top + 1) as u16,
            delay: delay as u16,
            dispose: gif::DisposalMethod::Keep,
            transparent: (self.clock > 0.0).then_some(UNCHANGED),
            buffer: changes.into(),
            ..gif::Frame::default()
        };
        self.clock += seconds;
        self.shown.copy_from_slice(&canvas.pixels);
        self.encoder.write_frame(&frame).map_err(cause)
    }

    pub fn finish(self) -> io::Result<()> {
        self.encoder.into_inner().map(drop).map_err(cause)
    }
}

fn cause(error: gif::EncodingError) -> io::Error {
    match error {
        gif::EncodingError::Io(error) => error,
        error => io::Error::other(error),
    }
}
