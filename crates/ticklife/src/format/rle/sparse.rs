//! The fast path for a body with long gaps, such as a machine's: a run at a time, with no branch on its digits.

use crate::format::canvas::Canvas;

/// Decodes the runs of one row that start in `span`, where no count is pending. Returns where it stopped, which is
/// sooner if it meets anything but a plain run or a line break.
pub fn decode(
    bytes: &[u8],
    span: std::ops::Range<usize>,
    [dead, alive]: [u8; 2],
    x: &mut u64,
    y: u64,
    canvas: &mut Canvas,
) -> usize {
    let (mut at, mut column) = (span.start, *x);
    while at < span.end
        && let Some(&eight) = bytes[at..].first_chunk()
    {
        let (count, digits) = leading_count(eight);
        match eight[digits] {
            _ if count == 0 => break,
            letter if letter == dead => column += count,
            letter if letter == alive && count <= 64 => {
                canvas.add_bits(column, y, u64::MAX >> (64 - count));
                column += count;
            }
            b'\n' | b'\r' if digits == 0 => {}
            _ => break,
        }
        at += digits + 1;
    }
    *x = column;
    at
}

/// The number in up to seven leading digits, or 1 if there are none, and how many there are.
#[inline(always)]
fn leading_count(bytes: [u8; 8]) -> (u64, usize) {
    const EACH_BYTE: u64 = u64::MAX / 255;
    let values = u64::from_le_bytes(bytes) ^ (EACH_BYTE * u64::from(b'0'));
    let over_nine = (values | values.wrapping_add(EACH_BYTE * 0x76)) & (EACH_BYTE * 0x80);
    let digits = (over_nine | 1 << 63).trailing_zeros() / 8;
    // With the digits moved to the top, each product joins neighbours: into twos, then fours, then all eight.
    let ones = values << 8 << (56 - 8 * digits);
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    ((fours.wrapping_mul(10_000 << 32 | 1) >> 32) + u64::from(digits == 0), digits as usize)
}
