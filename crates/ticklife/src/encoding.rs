//! From bytes to text, for patterns, rules and traces alike.

use std::borrow::Cow;

/// The text of UTF-8, or of UTF-16 that starts with its byte-order mark. A byte that fits neither becomes U+FFFD.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
