// IEEE 754 half precision, by its bit pattern.

export const LARGEST_HALF = 65504;

export function roundHalfToEven(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 ? rounded - 1 : rounded;
}

/** Rounds to the nearest half. Too large a value becomes an infinity. */
export function toHalfBits(value: number): number {
  if (Number.isNaN(value)) return 0x7e00;
  const sign = value < 0 || Object.is(value, -0) ? 0x8000 : 0;
  const size = Math.abs(value);
  if (size >= 65520) return sign | 0x7c00;
  // Subnormals share the exponent of the least normal. A significand that rounds up carries into the exponent.
  const exponent = Math.max(31 - Math.clz32(size * 2 ** 14), 0);
  return sign | ((exponent << 10) + roundHalfToEven(size * 2 ** (24 - exponent)));
}

export function fromHalfBits(bits: number): number {
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  const finite = exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24;
  const size = exponent < 31 ? finite : fraction ? NaN : Infinity;
  return bits & 0x8000 ? -size : size;
}
