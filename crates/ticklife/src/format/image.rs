//! Images. As in Golly, each pixel is a cell, the first is (0, 0), and all but the white and the transparent are alive.

use std::error;
use std::io::Cursor;

use zune_bmp::zune_core::bytestream::ZCursor;
use zune_bmp::zune_core::options::DecoderOptions;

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
        _ if zune_bmp::probe_bmp(bytes) => ("BMP", bmp(bytes)),
        [b'P', b'1' | b'4', gap, rest @ ..] if gap.is_ascii_whitespace() => ("PBM", pbm(rest, bytes[1] == b'4')?),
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
    let options = DecoderOptions::default().set_max_width(1 << 20).set_max_height(1 << 20).set_strict_mode(true);
    let mut decoder = zune_bmp::BmpDecoder::new_with_options(ZCursor::new(bytes), options);
    let cause = |error| format!("{error:?}").trim().to_owned();
    decoder.decode_headers().map_err(cause)?;
    let ((width, height), colours) = decoder.dimensions().zip(decoder.colorspace()).ok_or("it has no header")?;
    check_size(width, height)?;
    // The decoder would fill in the pixels that are missing.
    if bytes[2..].first_chunk().is_some_and(|&length| u32::from_le_bytes(length) as usize > bytes.len()) {
        return Err("it is cut short".into());
    }
    let mut pixels = decoder.decode().map_err(cause)?;
    // Many programs write a fourth byte that they leave at 0, and that is then no opacity.
    if colours.num_components() == 4 && pixels.iter().skip(3).step_by(4).all(|&opacity| opacity == 0) {
        pixels.iter_mut().skip(3).step_by(4).for_each(|opacity| *opacity = u8::MAX);
    }
    Ok((width, states(&pixels, colours.num_components())))
}

/// A width, a height, and a digit or else a bit for each pixel. With no size the bytes are only text that starts alike.
fn pbm(mut bytes: &[u8], is_packed: bool) -> Option<Decoded> {
    let mut side = || {
        while let [b'#', comment @ ..] = bytes.trim_ascii_start() {
            bytes = &comment[memchr::memchr2(b'\n', b'\r', comment)?..];
        }
        let mut words = bytes.trim_ascii_start().splitn(2, u8::is_ascii_whitespace);
        let digits = str::from_utf8(words.next()?).ok().filter(|digits| !digits.starts_with('0'))?;
        bytes = words.next()?;
        digits.parse::<u32>().ok().map(|side| side as usize)
    };
    let (width, height) = (side()?, side()?);
    let states = if is_packed {
        let rows = bytes.chunks_exact(width.div_ceil(8)).take(height);
        Vec::from_iter(rows.flat_map(|row| (0..width).map(|x| row[x / 8] >> (7 - x % 8) & 1)))
    } else {
        let lines = bytes.split(|&byte| byte == b'\n').filter(|line| !line.starts_with(b"#"));
        lines.flatten().filter(|byte| !byte.is_ascii_whitespace()).map(|digit| digit.wrapping_sub(b'0')).collect()
    };
    let is_whole = width.checked_mul(height) == Some(states.len()) && states.iter().all(|&state| state <= 1);
    let fault = || format!("it does not have {width}x{height} pixels of 0 or 1").into();
    Some(is_whole.then_some((width, states)).ok_or_else(fault))
}
