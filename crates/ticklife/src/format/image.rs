//! Images. As in Golly, each pixel is a cell, the first is (0, 0), and all but the white and the transparent are alive.

use std::error;
use std::io::Cursor;

use ::image::ImageDecoder;
use ::image::codecs::bmp::BmpDecoder;
use ::image::codecs::pnm::PnmDecoder;

use super::{Document, Error, Format, WarningKind, limits};
use crate::message::printable;
use crate::{Bounds, Pattern};

/// The width, and a state for each pixel in reading order.
type Decoded = Result<(usize, Vec<u8>), Box<dyn error::Error>>;

/// Reads a PNG, GIF, BMP or PBM file, if that is what the bytes start as.
pub fn read(bytes: &[u8]) -> Option<Result<Document, Error>> {
    let mut document = Document { format: Some(Format::Image), ..Document::default() };
    let (kind, decoded) = match bytes {
        [0x89, b'P', b'N', b'G', ..] => ("PNG", png(bytes)),
        [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => ("GIF", gif(bytes, &mut document)),
        // Text may start as these two do, but its next bytes are no header.
        [b'B', b'M', _, _, _, _, _, _, _, _, _, _, _, 0, ..] => ("BMP", bmp(bytes)),
        [b'P', b'1' | b'4', gap, ..] if gap.is_ascii_whitespace() => ("PBM", pbm(bytes)?),
        _ => return None,
    };
    let damaged = |cause: &str| Error::new(format!("the {kind} image cannot be read: {}", printable(cause)));
    let (width, states) = match decoded {
        Ok((_, states)) if states.is_empty() => return Some(Err(damaged("it has no pixels"))),
        Ok(pixels) => pixels,
        Err(cause) => return Some(Err(damaged(&cause.to_string()))),
    };
    if !states.contains(&0) {
        document.warn(WarningKind::Suspicion, "no pixel is white or transparent, so every cell is alive");
    }
    document.frame = Some(Bounds::new(0, 0, width - 1, states.len() / width - 1));
    Some(Ok(Document { pattern: Pattern::from_array(width, &states), ..document }))
}

/// Refuses an image that would not fit in memory, before anything is set aside for its pixels.
fn check_size(width: usize, height: usize) -> Result<(), Error> {
    const BYTES_FOR_A_PIXEL: u128 = 8;
    limits::check_memory(BYTES_FOR_A_PIXEL * width as u128 * height as u128)
}

/// The states of pixels that have one channel or three, and perhaps their opacity after those.
fn states(pixels: &[u8], channels: usize) -> Vec<u8> {
    let state = |pixel: &[u8]| {
        let (colour, opacity) = pixel.split_at(if channels < 3 { 1 } else { 3 });
        u8::from(opacity != [0] && colour.iter().any(|&channel| channel < u8::MAX))
    };
    pixels.chunks_exact(channels).map(state).collect()
}

fn png(bytes: &[u8]) -> Decoded {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut decoder = decoder.read_info()?;
    check_size(decoder.info().width as usize, decoder.info().height as usize)?;
    let mut pixels = vec![0; decoder.output_buffer_size().ok_or("it is too large")?];
    let frame = decoder.next_frame(&mut pixels)?;
    Ok((frame.width as usize, states(&pixels[..frame.buffer_size()], frame.color_type.samples())))
}

fn gif(bytes: &[u8], document: &mut Document) -> Decoded {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(bytes)?;
    let frame = decoder.next_frame_info()?.ok_or("it has no frame")?;
    let (width, corner) = (frame.width.into(), (frame.left, frame.top));
    check_size(width, frame.height.into())?;
    let mut pixels = vec![0; decoder.buffer_size()];
    decoder.read_into_buffer(&mut pixels)?;
    if corner != (0, 0) || decoder.next_frame_info().is_ok_and(|next| next.is_some()) {
        document.warn(WarningKind::Omission, "only the first frame of the GIF was read, from its own corner");
    }
    Ok((width, states(&pixels, 4)))
}

fn bmp(bytes: &[u8]) -> Decoded {
    decode(BmpDecoder::new(Cursor::new(bytes))?)
}

fn pbm(mut bytes: &[u8]) -> Option<Decoded> {
    let decoded = decode(PnmDecoder::new(&mut bytes).ok()?);
    let is_whole = decoded.is_err() || bytes.trim_ascii().is_empty();
    Some(if is_whole { decoded } else { Err("it has more pixels than its size allows".into()) })
}

fn decode(decoder: impl ImageDecoder) -> Decoded {
    let ((width, height), channels) = (decoder.dimensions(), decoder.color_type().channel_count());
    check_size(width as usize, height as usize)?;
    let mut pixels = vec![0; decoder.total_bytes().try_into()?];
    decoder.read_image(&mut pixels)?;
    Ok((width as usize, states(&pixels, channels.into())))
}
