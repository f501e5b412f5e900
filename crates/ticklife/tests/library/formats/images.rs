//! Images, in which each pixel is a cell.

use ticklife::Bounds;

use super::*;

/// The pixels of a glider that starts at (2, 1), as each is spelled for a dead cell and a live one.
fn rows(pixels: [&[u8]; 2]) -> impl DoubleEndedIterator<Item = Vec<u8>> {
    let row = move |row: &str| row.bytes().flat_map(|cell| pixels[usize::from(cell - b'0')]).copied().collect();
    ["00000", "00010", "00001", "00111"].into_iter().map(row)
}

fn png(colours: png::ColorType, pixels: [&[u8]; 2]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, 5, 4);
    encoder.set_color(colours);
    encoder.write_header().unwrap().write_image_data(&Vec::from_iter(rows(pixels).flatten())).unwrap();
    bytes
}

fn gif(frames: usize) -> Vec<u8> {
    let mut encoder = gif::Encoder::new(Vec::new(), 5, 4, &[255, 255, 255, 200, 0, 0]).unwrap();
    let frame = gif::Frame::from_indexed_pixels(5, 4, Vec::from_iter(rows([&[0], &[1]]).flatten()), None);
    (0..frames).for_each(|_| encoder.write_frame(&frame).unwrap());
    encoder.into_inner().unwrap()
}

fn bmp(pixels: [&[u8]; 2]) -> Vec<u8> {
    let length = (5 * pixels[0].len()).next_multiple_of(4);
    let planes_and_bits = 1 | (8 * pixels[0].len() as u32) << 16;
    let header = [54 + 4 * length as u32, 0, 54, 40, 5, 4, planes_and_bits, 0, 0, 0, 0, 0, 0].map(u32::to_le_bytes);
    let padded = rows(pixels).rev().flat_map(|row| row.into_iter().chain([0; 3]).take(length));
    b"BM".iter().chain(header.as_flattened()).copied().chain(padded).collect()
}

/// A BMP whose pixels are numbers of so many bits, in a palette of white and black.
fn indexed_bmp(bits: u32) -> Vec<u8> {
    let header = [78, 0, 62, 40, 5, 4, 1 | bits << 16, 0, 0, 0, 0, 2, 0, 0x00ff_ffff, 0].map(u32::to_le_bytes);
    let packed = |row: Vec<u8>| row.iter().fold(0, |word, &cell| word << bits | u32::from(cell)) << (32 - 5 * bits);
    let pixels = rows([&[0], &[1]]).rev().map(packed).flat_map(u32::to_be_bytes);
    b"BM".iter().chain(header.as_flattened()).copied().chain(pixels).collect()
}

fn images() -> Vec<Vec<u8>> {
    vec![
        png(png::ColorType::Rgb, [&[255, 255, 255], &[255, 255, 224]]),
        png(png::ColorType::Rgba, [&[0, 0, 0, 0], &[192, 0, 0, 255]]),
        png(png::ColorType::Grayscale, [&[255], &[0]]),
        gif(1),
        bmp([&[255, 255, 255], &[0, 0, 0]]),
        bmp([&[255, 255, 255, 0], &[0, 0, 0, 0]]),
        bmp([&[255, 127], &[0, 0]]),
        indexed_bmp(1),
        indexed_bmp(4),
        b"P4\n5 4\n\x00\x10\x08\x38".into(),
        b"P1\n# A glider\n5 4\n00000000100000100111".into(),
        b"P1\r\n5 4\r\n0 0 0 0 0\r\n0 0 0 1 0\r\n0 0 0 0 1\r\n0 0 1 1 1\r\n".into(),
    ]
}

#[test]
fn all_but_white_and_transparent_pixels_are_alive() {
    check_all(images().into_iter().flat_map(|image| [gzip(&image), image]), |image| {
        let Document { pattern, frame, format, warnings, .. } = read(image);
        let wanted = (drawn(GLIDER).translate(2, 1), Some(Bounds::new(0, 0, 4, 3)), Some(Format::Image), vec![]);
        let found = (pattern, frame, format, warnings);
        (found != wanted).then(|| format!("{found:?}"))
    });
}

#[test]
fn a_doubtful_image_is_read_with_a_warning() {
    assert!(read(gif(2)).warnings[0].to_string().contains("first frame"));
    assert!(read(png(png::ColorType::Grayscale, [&[0], &[200]])).warnings[0].to_string().contains("every cell"));
}

#[test]
fn an_image_that_is_cut_short_is_refused() {
    check_all(images(), |image| match try_read(&image[..image.len() * 3 / 4]) {
        Ok(document) => Some(format!("read as {:?}", document.pattern)),
        Err(error) => Some(error.to_string()).filter(|error| !error.contains("image cannot be read")),
    });
}

#[test]
fn pixels_beyond_the_size_are_refused() {
    check_refusals(&[("P1\n2 1\n1 1\n1 1\n", None, "more pixels")]);
}
