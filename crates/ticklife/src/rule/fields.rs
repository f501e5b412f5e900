//! Rules that are written as a list of fields, each some letters and a value, as MCell's games are.

use std::ops::RangeInclusive;

use crate::message::quoted;

pub(super) struct Fields<'a>(Vec<(&'a str, &'a str)>);

impl<'a> Fields<'a> {
    /// Splits lower-case text at its commas and slashes. Each field starts with the first of `keys` that fits.
    pub fn parse(text: &'a str, keys: &[&'a str]) -> Result<Self, String> {
        let field = |field: &'a str| {
            let found = keys.iter().find_map(|&key| Some((key, field.strip_prefix(key)?)));
            found.ok_or_else(|| format!("{} is out of place", quoted(&field.to_ascii_uppercase())))
        };
        text.split([',', '/']).filter(|field| !field.is_empty()).map(field).collect::<Result<_, _>>().map(Self)
    }

    /// The value of the last field that has this key.
    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.0.iter().rfind(|field| field.0 == key).map(|field| field.1)
    }

    /// The numbers in all the fields that have this key. One field may list several, with semicolons between them.
    pub fn numbers(&self, key: &str) -> Result<Vec<i64>, String> {
        let values = self.0.iter().filter(|field| field.0 == key).flat_map(|field| field.1.split(';'));
        let number = |text: &str| {
            let number = text.parse::<i32>().map(i64::from);
            number.map_err(|_| format!("{} after {} is not a number", quoted(text), key.to_ascii_uppercase()))
        };
        values.filter(|text| !text.is_empty()).map(number).collect()
    }

    /// A field's number, which is 0 if it is left out.
    pub fn number(&self, key: &str, allowed: RangeInclusive<i64>) -> Result<i64, String> {
        let number = Some(self.numbers(key)?.pop().unwrap_or(0)).filter(|number| allowed.contains(number));
        let (key, least, most) = (key.to_ascii_uppercase(), allowed.start(), allowed.end());
        number.ok_or_else(|| format!("it needs {key} and a number from {least} to {most}"))
    }

    /// The number of states through which cells decay. Less than 3 means two.
    pub fn states(&self, key: &str) -> Result<usize, String> {
        Ok(self.number(key, 0..=256)?.max(2) as usize)
    }
}
