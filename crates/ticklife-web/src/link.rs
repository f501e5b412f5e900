//! Links that share a pattern. People keep them, so every version must go on opening. `docs/web.md` has the format.

use std::io::{Read, Write};

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;
use flate2::{Compression, Crc};
use serde::{Deserialize, Serialize};
use ticklife::{BigInt, Bounds};
use ticklife_player::{Bookmark, Framing};

use crate::buffer::LARGEST_UPLOAD;

const VERSION: u32 = 1;
/// Firefox takes no address of more than 2^20 characters.
const LONGEST_FRAGMENT: usize = 1_000_000;
/// Decimal digits take quadratic time to read.
const LONGEST_BOOKMARK: usize = 200_000;
const DAMAGED: &str = "this link has been cut short or altered, so it cannot be opened; ask for the whole link again";

/// A [`Bookmark`] as it is stored. Its numbers are in decimal.
#[derive(Serialize, Deserialize)]
struct Stored {
    generation: String,
    /// Left, top, right and bottom.
    view: [String; 4],
    scale: u16,
    follows: bool,
}

/// What follows the `#`, if the text is a link and nothing else. The address before the `#` may be missing.
pub(crate) fn fragment_in(text: &[u8]) -> Option<&str> {
    let (address, fragment) = str::from_utf8(text).ok()?.trim().split_once('#')?;
    let is_versioned = fragment.strip_prefix('v').is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let is_address = (address.is_empty() || address.contains("://")) && !address.contains(char::is_whitespace);
    (is_versioned && is_address && !fragment.contains('\n')).then_some(fragment)
}

/// The fragment, with its `#`, for a pattern's file and a place in it.
pub(crate) fn write(file: &[u8], bookmark: &Bookmark) -> Result<String> {
    let mut packer = DeflateEncoder::new(Vec::new(), Compression::default());
    writeln!(packer, "{}", write_bookmark(bookmark)?)?;
    let is_short = |packed: &[u8]| base64::encoded_len(packed.len() + 4, false) < Some(LONGEST_FRAGMENT);
    for part in file.chunks(1 << 20) {
        if is_short(packer.get_ref()) {
            packer.write_all(part)?;
        }
    }
    let packed = packer.finish()?;
    ensure!(is_short(&packed), "this pattern is too large for a link; save it, and send the file");
    Ok(format!("#v{VERSION}={}", URL_SAFE_NO_PAD.encode([&packed[..], &checksum(&packed)].concat())))
}

pub(crate) fn read(fragment: &str) -> Result<(Vec<u8>, Bookmark)> {
    let (version, data) = fragment.strip_prefix('v').and_then(|rest| rest.split_once('=')).context(DAMAGED)?;
    match version.parse::<u32>() {
        Ok(VERSION) if data.len() <= LONGEST_FRAGMENT => {}
        Ok(later) if later > VERSION => bail!("this link is of version {later}, which needs a newer ticklife"),
        _ => bail!(DAMAGED),
    }
    let bytes = URL_SAFE_NO_PAD.decode(data).ok().context(DAMAGED)?;
    let (packed, _) = bytes.split_last_chunk().filter(|(packed, sum)| checksum(packed) == **sum).context(DAMAGED)?;
    let (mut contents, most) = (Vec::new(), LARGEST_UPLOAD + LONGEST_BOOKMARK + 1);
    DeflateDecoder::new(packed).take(most as u64 + 1).read_to_end(&mut contents).ok().context(DAMAGED)?;
    ensure!(contents.len() <= most, "this link holds more than {} MiB, which is the limit", LARGEST_UPLOAD >> 20);
    let end = contents.iter().position(|&byte| byte == b'\n').context(DAMAGED)?;
    let bookmark = read_bookmark(str::from_utf8(&contents[..end]).ok().context(DAMAGED)?)?;
    Ok((contents.split_off(end + 1), bookmark))
}

pub(crate) fn write_bookmark(Bookmark { generation, framing, follows }: &Bookmark) -> Result<String> {
    let Bounds { left, top, right, bottom } = &framing.bounds;
    let bits = [left, top, right, bottom].iter().map(|side| side.bits()).sum::<u64>() + generation.bits();
    ensure!(bits / 3 < LONGEST_BOOKMARK as u64, "the generation or the view has too many digits for a link");
    let (generation, view) = (generation.to_string(), [left, top, right, bottom].map(BigInt::to_string));
    Ok(serde_json::to_string(&Stored { generation, view, scale: framing.scale, follows: *follows })?)
}

pub(crate) fn read_bookmark(text: &str) -> Result<Bookmark> {
    let parsed = || {
        let Stored { generation, view, scale, follows } = serde_json::from_str(text).ok()?;
        let [left, top, right, bottom] = view.map(|side| side.parse::<BigInt>().ok());
        let framing = Framing { bounds: Bounds::between((left?, top?), (right?, bottom?)), scale };
        Some(Bookmark { generation: generation.parse().ok()?, framing, follows })
    };
    (text.len() <= LONGEST_BOOKMARK).then(parsed).flatten().ok_or(anyhow!(DAMAGED))
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let mut crc = Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}
