//! From bytes to text: gzip is expanded, and files that hold no text are named.

use std::borrow::Cow;
use std::io::{self, BufReader, Read};

use flate2::bufread::GzDecoder;

use super::{Error, limits, text};
use crate::message::Size;
use crate::{encoding, memory};

const GZIP: &[u8] = b"\x1f\x8b";

/// The first bytes of files that people mistake for patterns.
const FOREIGN: &[(&[u8], &str)] = &[
    (b"PK\x03\x04", "a zip archive inside another; unpack it first"),
    (b"\xd0\xcf\x11\xe0", "an office document; save it as text or CSV"),
    (b"{\\rtf", "rich text; save it as plain text"),
    (b"%PDF", "a PDF document"),
    (b"\xff\xd8\xff", "a JPEG image; save it as PNG"),
    (b"\x93NUMPY", "a binary numpy array; save it with numpy.savetxt"),
    (b"BZh", "a bzip2 archive; unpack it first"),
    (b"\xfd7zXZ", "an xz archive; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "a zstd archive; unpack it first"),
    (b"7z\xbc\xaf", "a 7z archive; unpack it first"),
];

/// What gzip data holds. Other bytes come back as they are.
pub fn decompress(bytes: &[u8]) -> Result<Cow<'_, [u8]>, Error> {
    let mut bytes = Cow::Borrowed(bytes);
    // A web server may compress a .gz file a second time.
    for _ in 0..2 {
        if bytes.starts_with(GZIP) {
            bytes = expand(&bytes)?.into();
        }
    }
    Ok(bytes)
}

fn expand(packed: &[u8]) -> Result<Vec<u8>, Error> {
    /// Larger contents are measured before they are stored, so that refusing them takes little memory.
    const STORED_UNMEASURED: usize = 32 << 20;
    let (mut bytes, unmeasured) = (Vec::new(), STORED_UNMEASURED.min(memory::default_limit() / 2));
    if inflate(packed, unmeasured, &mut bytes)? > unmeasured {
        text::check_idle_lines(&encoding::decode(&bytes))?;
        drop(bytes);
        let limit = Size(limits::STREAM_BYTES as u128);
        // A whole file ends in its length, modulo 2^32, which saves expanding most of those that are too long.
        if packed.last_chunk().is_some_and(|&length| u32::from_le_bytes(length) as usize > limits::STREAM_BYTES) {
            return Err(Error::new(format!("the gzip data expands past the limit of {limit}, or is cut short")));
        }
        let length = inflate(packed, limits::STREAM_BYTES, &mut io::sink())?;
        if length > limits::STREAM_BYTES {
            return Err(Error::new(format!("the gzip data expands past the limit of {limit}")));
        }
        limits::check_memory(length as u128)?;
        bytes = Vec::with_capacity(length);
        inflate(packed, length, &mut bytes)?;
    }
    Ok(bytes)
}

/// Expands every member of a gzip file, stopping one byte past `most`, and counts the bytes.
fn inflate(mut packed: &[u8], most: usize, out: &mut impl io::Write) -> Result<usize, Error> {
    let damaged = |error: io::Error| match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::new("the gzip data is cut short"),
        _ => Error::new(format!("the gzip data is damaged: {error}")),
    };
    let mut length = 0;
    // Padding after the last member is harmless. Anything else there is reported as a bad header.
    while length <= most && !packed.iter().all(|byte| b"\0\r\n ".contains(byte)) {
        let member = GzDecoder::new(&mut packed).take((most - length + 1) as u64);
        let mut member = BufReader::with_capacity(1 << 18, member);
        length += io::copy(&mut member, out).map_err(damaged)? as usize;
    }
    Ok(length)
}

/// The text of a file, unless it is of a kind that holds none.
pub fn to_text(bytes: &[u8]) -> Result<Cow<'_, str>, Error> {
    if let Some((_, kind)) = FOREIGN.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(Error::new(format!("not a pattern, but {kind}")));
    }
    let text = encoding::decode(bytes);
    // NULs at the very end are padding.
    if text.trim_end_matches('\0').bytes().take(4096).any(|byte| byte == 0) {
        return Err(Error::new("not a pattern, but binary data or text in another encoding; save text as UTF-8"));
    }
    Ok(text)
}
