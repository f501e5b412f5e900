//! Numbers as people type them in options and read them in messages.

use std::num::NonZeroUsize;
use std::time::Duration;

use num_traits::{One, Pow, ToPrimitive, Zero};
use ticklife::BigUint;

/// The largest count is 2 to this power, which leaves the result within what a macrocell file can hold.
const LARGEST_POWER: u64 = 900_000;

/// A whole number of any size, exactly: `1000`, `1_000`, `2.5e3` or `2^40`.
pub fn count(text: &str) -> Result<BigUint, String> {
    // Commas count only between thousands, so that 2,5e3 is never taken for 25e3.
    let is_grouped = text.trim().split(',').skip(1).all(|group| group.len() == 3 && digits(group).is_ok());
    let text = text.trim().replace(|c| c == '_' || (c == ',' && is_grouped), "").replace("**", "^");
    if text.starts_with('-') {
        return Err("it cannot be negative: Life does not run backwards".into());
    }
    let count = match text.split_once('^') {
        Some((base, exponent)) => power(digits(base)?, &digits(exponent)?)?,
        None => decimal(&text)?,
    };
    if count.bits() > LARGEST_POWER && count > BigUint::one() << LARGEST_POWER { Err(too_large()) } else { Ok(count) }
}

pub fn positive_count(text: &str) -> Result<BigUint, String> {
    Some(count(text)?).filter(|count| !count.is_zero()).ok_or_else(|| "it must be at least 1".into())
}

fn decimal(text: &str) -> Result<BigUint, String> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let number = digits(&format!("{whole}{fraction}"))?;
    let (up, down) = match exponent.strip_prefix('-') {
        Some(exponent) => (BigUint::ZERO, digits(exponent)? + fraction.len()),
        None => (digits(exponent.strip_prefix('+').unwrap_or(exponent))?, fraction.len().into()),
    };
    if up >= down {
        return Ok(number * power(10u8.into(), &(up - down))?);
    }
    let divisor = power(10u8.into(), &(down - up)).ok().filter(|divisor| (&number % divisor).is_zero());
    divisor.map(|divisor| number / divisor).ok_or_else(|| "it must be a whole number".into())
}

fn digits(text: &str) -> Result<BigUint, String> {
    let number = text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()));
    number.ok_or_else(|| "expected a whole number, as in 1000, 1_000, 1e6 or 2^40".into())
}

/// Refuses a power that is clearly too large before spending time on it.
fn power(base: BigUint, exponent: &BigUint) -> Result<BigUint, String> {
    if base.bits().saturating_sub(1) * exponent > LARGEST_POWER.into() {
        return Err(too_large());
    }
    Ok(if base.is_zero() && !exponent.is_zero() { base } else { Pow::pow(base, exponent) })
}

fn too_large() -> String {
    format!("the limit is 2^{LARGEST_POWER}")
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

/// Every digit, unless they would fill the screen.
pub fn exactly(number: &BigUint) -> Option<String> {
    (number.bits() <= 1024).then(|| number.to_string())
}

pub fn in_full(number: &BigUint) -> String {
    exactly(number).unwrap_or_else(|| format!("about {}", in_brief(number)))
}

/// At most a dozen digits: `1,234,567` or `1.23e30`.
pub fn in_brief(number: &BigUint) -> String {
    if let Some(small) = number.to_u64().filter(|&small| small < 1_000_000_000_000) {
        return indicatif::HumanCount(small).to_string();
    }
    let dropped = number.bits().saturating_sub(64);
    let leading = (number >> dropped).to_f64().unwrap_or_default();
    let logarithm = leading.log10() + dropped as f64 * 2f64.log10();
    // A mantissa that would round to 10.00 belongs to the next power.
    let exponent = (logarithm + (10.0 / 9.995f64).log10()).floor();
    format!("{:.2}e{exponent}", 10f64.powf(logarithm - exponent))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ten_to(exponent: u32) -> BigUint {
        BigUint::from(10u8).pow(exponent)
    }

    #[test]
    fn counts_are_exact() {
        let small = [
            ("0", 0u64),
            ("1_000", 1000),
            ("1,000", 1000),
            ("2.5e3", 2500),
            ("1E+06", 1_000_000),
            ("20e-1", 2),
            ("7.0", 7),
        ];
        let powers = [("2^40", 1 << 40), ("2**3", 8), ("0^0", 1), ("1^99999999999999999999", 1), ("0^9999999999", 0)];
        for (text, expected) in small.into_iter().chain(powers) {
            assert_eq!(count(text), Ok(expected.into()), "{text}");
        }
        assert_eq!(count("1e30"), Ok(ten_to(30)));
        assert_eq!(count("10^100"), Ok(ten_to(100)));
        assert_eq!(count("1.000000000000000000000000000001e30"), Ok(ten_to(30) + 1u8));
        assert_eq!(count("2^900000"), Ok(BigUint::one() << 900_000));
    }

    #[test]
    fn bad_counts_are_told_why() {
        let cases = [
            ("expected", &["", "ten", "1,00", "1e", "e3", "2^", "2^3^4", "2^-1", "1.5^2", "1.2.3", "+", "1e++3"][..]),
            ("whole", &["2.5", "1e-1", "1e-99999999999999999999"]),
            ("negative", &["-1"]),
            ("limit", &["2^900001", "3^600000", "10^10000000000000000000000", "1e999999999", "1e270927"]),
        ];
        for (word, texts) in cases {
            texts.iter().for_each(|text| assert!(count(text).unwrap_err().contains(word), "{text}"));
        }
    }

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

    #[test]
    fn large_numbers_are_abbreviated() {
        let numbers = [1_234_567u32.into(), ten_to(30), ten_to(30) - 1u8, ten_to(500) * 123u8];
        assert_eq!(numbers.each_ref().map(in_brief), ["1,234,567", "1.00e30", "1.00e30", "1.23e502"]);
        assert_eq!((in_full(&ten_to(100)).len(), in_full(&ten_to(500))), (101, "about 1.00e500".into()));
    }
}
