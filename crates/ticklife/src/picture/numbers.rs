//! Numbers of any size, on axes and in captions.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// Numbers with more digits are shortened.
const MOST_DIGITS: usize = 12;

/// The least of 1, 2, 5, 10, 20, ... that covers `span` in at most so many steps.
pub(super) fn round_step(span: &BigUint, steps: u32) -> BigUint {
    let least = (span + (steps - 1)) / steps;
    let mut power = BigUint::from(10u8).pow((least.bits().saturating_sub(1) as f64 * 2f64.log10()) as u32);
    loop {
        if let Some(step) = [1u8, 2, 5].map(|digit| &power * digit).into_iter().find(|step| *step >= least) {
            return step;
        }
        power *= 10u8;
    }
}

/// `part` divided by `whole`, which is not less.
pub(super) fn share(part: &BigUint, whole: &BigUint) -> f64 {
    let leading = |number: &BigUint| (number >> whole.bits().saturating_sub(64)).to_f64().unwrap_or(0.0);
    leading(part) / leading(whole).max(1.0)
}

/// Whether [`brief`] gives every digit.
pub(super) fn is_short(number: &BigUint) -> bool {
    *number < 10u64.pow(MOST_DIGITS as u32).into()
}

/// `1,234,567`, `2.5e30`, or `~1.23e30` if digits are lost.
pub(super) fn brief(number: &BigUint) -> String {
    let digits = number.to_string();
    if digits.len() <= MOST_DIGITS {
        let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
        return Vec::from_iter(groups).join(",");
    }
    let about = if digits.trim_end_matches('0').len() > 3 { "~" } else { "" };
    let mantissa = format!("{}.{}", &digits[..1], &digits[1..3]);
    format!("{about}{}e{}", mantissa.trim_end_matches('0').trim_end_matches('.'), digits.len() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_are_round_and_labels_short() {
        let steps = [0u32, 8, 9, 17, 41, 8000, 8001].map(|span| round_step(&span.into(), 8));
        assert_eq!(steps, [1u32, 1, 2, 5, 10, 1000, 2000].map(BigUint::from));
        let far = BigUint::from(10u8).pow(400);
        assert_eq!(share(&far, &(&far * 4u8)), 0.25);
        let numbers = [0u8.into(), 1_234_567u32.into(), round_step(&far, 10), &far * 25u8, &far * 1234u32];
        assert_eq!(numbers.each_ref().map(brief), ["0", "1,234,567", "1e399", "2.5e401", "~1.23e403"]);
    }
}
