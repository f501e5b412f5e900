//! From bytes to text, for patterns, rules and traces alike.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

/// The text of UTF-8, or of UTF-16 that starts with its byte-order mark. A byte that fits neither becomes U+FFFD.
///
/// `encoding_rs` could do all of this in one call, but its decoder brings the tables of every Asian encoding with it,
/// and those would be a tenth of the static site.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let bytes = &bytes[mark..];
    if encoding == UTF_8 {
        return str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::from);
    }
    let unit = if encoding == UTF_16BE { u16::from_be_bytes } else { u16::from_le_bytes };
    let units = bytes.chunks(2).map(|pair| pair.try_into().map_or(char::REPLACEMENT_CHARACTER as u16, unit));
    String::from_utf16_lossy(&Vec::from_iter(units)).into()
}
