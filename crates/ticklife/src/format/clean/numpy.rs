//! numpy's scalars, which name their type when they are printed in a list.

use std::borrow::Cow;

use crate::format::text;

/// The text with `1` for `np.int64(1)`, `True` for `np.True_`, and so on.
pub fn without_scalar_types(text: &str) -> Cow<'_, str> {
    let Some((before, rest)) = text.split_once("np.") else { return text.into() };
    let mut plain = String::from(before);
    for piece in rest.split("np.") {
        plain.extend(value_in(piece).unwrap_or(["np.", piece]));
    }
    plain.into()
}

/// The value of the scalar that follows an `np.`, and the text after it.
fn value_in(piece: &str) -> Option<[&str; 2]> {
    let (name, rest) = text::split_while(piece, |c| c.is_ascii_alphanumeric() || c == '_');
    match name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_') {
        value @ ("True" | "False") => Some([value, rest]),
        "int" | "uint" | "float" | "str" => {
            rest.strip_prefix('(')?.split_once(')').filter(|(value, _)| !value.contains('\n')).map(Into::into)
        }
        _ => None,
    }
}
