// Whole numbers of any size.

const grouped = new Intl.NumberFormat("en");

/** @param {string} digits As the server writes a number. @returns {bigint} */
export function fromHex(digits) {
  return digits.startsWith("-") ? -BigInt(`0x${digits.slice(1)}`) : BigInt(`0x${digits}`);
}

/** @param {bigint} number @returns {string} At most a dozen digits: `1,234,567` or `1.23e30`. */
export function inBrief(number) {
  if (number < 0n) return `-${inBrief(-number)}`;
  if (number < 10n ** 12n) return grouped.format(number);
  const digits = number.toString(16);
  const logarithm = Math.log10(parseInt(digits.slice(0, 12), 16)) + Math.max(0, digits.length - 12) * Math.log10(16);
  // A mantissa that would round to 10.00 belongs to the next power.
  const exponent = Math.floor(logarithm + Math.log10(10 / 9.995));
  return `${(10 ** (logarithm - exponent)).toFixed(2)}e${exponent}`;
}

/** @param {bigint} number @returns {string} Every digit, unless they would fill the screen. */
export function inFull(number) {
  return number >> 1024n === 0n ? grouped.format(number) : inBrief(number);
}

/** @param {bigint} number @param {bigint} divisor Above 0. @returns {bigint} */
export function floorDivide(number, divisor) {
  return (number < 0n ? number - divisor + 1n : number) / divisor;
}
