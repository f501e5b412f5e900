//! Generations and populations of any size, as people type and read them.

use num_bigint::BigUint;
use num_traits::{One, Pow, ToPrimitive, Zero};

/// The largest count is 2 to this power, which leaves the result within what a macrocell file can hold.
const LARGEST_POWER: u64 = 900_000;

/// A whole number of any size, exactly: `1000`, `1_000`, `2.5e3` or `2^40`. An error says what is wrong with it.
pub fn parse(text: &str) -> Result<BigUint, String> {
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

/// Every digit, unless they would fill the screen.
pub fn exactly(number: &BigUint) -> Option<String> {
    (number.bits() <= 1024).then(|| number.to_string())
}

/// Every digit, or else "about" and the first few.
pub fn in_full(number: &BigUint) -> String {
    exactly(number).unwrap_or_else(|| format!("about {}", in_brief(number)))
}

/// At most a dozen digits: `1,234,567` or `1.23e30`.
pub fn in_brief(number: &BigUint) -> String {
    if let Some(small) = number.to_u64().filter(|&small| small < 1_000_000_000_000) {
        let digits = small.to_string();
        let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
        return Vec::from_iter(groups).join(",");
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
            assert_eq!(parse(text), Ok(expected.into()), "{text}");
        }
        assert_eq!(parse("1e30"), Ok(ten_to(30)));
        assert_eq!(parse("10^100"), Ok(ten_to(100)));
        assert_eq!(parse("1.000000000000000000000000000001e30"), Ok(ten_to(30) + 1u8));
        assert_eq!(parse("2^900000"), Ok(BigUint::one() << 900_000));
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
            texts.iter().for_each(|text| assert!(parse(text).unwrap_err().contains(word), "{text}"));
        }
    }

    #[test]
    fn large_numbers_are_abbreviated() {
        let numbers = [1_234_567u32.into(), ten_to(30), ten_to(30) - 1u8, ten_to(500) * 123u8];
        assert_eq!(numbers.each_ref().map(in_brief), ["1,234,567", "1.00e30", "1.00e30", "1.23e502"]);
        assert_eq!((in_full(&ten_to(100)).len(), in_full(&ten_to(500))), (101, "about 1.00e500".into()));
    }
}
