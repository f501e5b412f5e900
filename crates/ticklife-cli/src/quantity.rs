//! Numbers as people type them in options.

use std::num::NonZeroUsize;
use std::time::Duration;

use ticklife::{BigUint, count};

pub fn positive_count(text: &str) -> Result<BigUint, String> {
    Some(count::parse(text)?).filter(|count| *count != BigUint::ZERO).ok_or_else(|| "it must be at least 1".into())
}

pub fn threads(text: &str) -> Result<NonZeroUsize, String> {
    text.trim().parse().map_err(|_| "expected a whole number, at least 1".into())
}

/// A width and a height, or one side of a square.
pub fn size(text: &str) -> Result<(u32, u32), String> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |side: &str| side.trim().replace('_', "").parse().ok();
    let size = side(width).zip(side(height)).ok_or("expected a width and a height, as in 64x48")?;
    ticklife::Topology::board(size.0, size.1).map(|_| size).map_err(|error| error.to_string())
}

pub fn share(text: &str) -> Result<f64, String> {
    let (number, scale) = text.trim().strip_suffix('%').map_or((text, 1.0), |number| (number, 0.01));
    let share =
        number.trim().parse::<f64>().ok().map(|number| number * scale).filter(|share| (0.0..=1.0).contains(share));
    share.ok_or_else(|| "expected a number from 0 to 1, or a percentage such as 37%".into())
}

/// Bytes, or multiples of 1024 of them: `64M`, `1.5GiB`, `512kb`.
pub fn bytes(text: &str) -> Result<usize, String> {
    let text = text.trim();
    match parse_size::Config::new().with_binary().parse_size(text) {
        Ok(0) | Err(_) => Err("expected a size above 0, as in 64M or 1.5G".into()),
        // Other programs count in megabytes.
        Ok(..0x10_0000) if !text.ends_with(char::is_alphabetic) => {
            Err(format!("a bare number is in bytes; give a unit, as in {text}M"))
        }
        Ok(bytes) => Ok(bytes.try_into().unwrap_or(usize::MAX)),
    }
}

pub fn duration(text: &str) -> Result<Duration, String> {
    use fundu::TimeUnit::{Day, Hour, MilliSecond, Minute, Second};
    const PARSER: fundu::DurationParser = fundu::DurationParser::builder()
        .time_units(&[MilliSecond, Second, Minute, Hour, Day])
        .allow_time_unit_delimiter()
        .disable_infinity()
        .build();
    let parsed =
        PARSER.parse(&text.trim().replace('_', "")).map_err(|_| "expected seconds, or a time such as 10m or 2h")?;
    Ok(fundu::SaturatingInto::saturating_into(parsed))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units() {
        assert_eq!(["64M", "1.5GiB", "2 kb", "100b"].map(bytes), [64 << 20, 3 << 29, 2048, 100].map(Ok));
        assert_eq!(bytes("1048576"), Ok(1 << 20));
        assert!(bytes("1048575").is_err() && bytes("8000").unwrap_err().ends_with("as in 8000M"));
        assert_eq!(
            ["90", "0.5s", "10m", "250ms"].map(duration),
            [90_000, 500, 600_000, 250].map(Duration::from_millis).map(Ok)
        );
        assert_eq!(["0.25", "25%"].map(share), [0.25, 0.25].map(Ok));
        assert_eq!(["64x48", "8"].map(size), [(64, 48), (8, 8)].map(Ok));
        for text in ["", "-1", "nan", "inf", "3q"] {
            assert!(bytes(text).is_err() && duration(text).is_err() && share(text).is_err() && size(text).is_err());
        }
        assert!(bytes("0").is_err() && share("1.1").is_err() && size("0x5").is_err());
    }
}
