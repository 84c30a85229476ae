// IEEE half precision in plain JavaScript, by search, so that it shares nothing with the library's.

function sizeOf(bits) {
  const [exponent, fraction] = [bits >> 10, bits & 1023];
  return exponent ? (1 + fraction / 1024) * 2 ** (exponent - 15) : fraction * 2 ** -24;
}

/** The bits of the nearest half, and of the even one of two that are as near. */
export function halfBits(value) {
  const size = Math.abs(value);
  let below = 0;
  for (let step = 0x4000; step; step >>= 1) if (below + step < 0x7c00 && sizeOf(below + step) <= size) below += step;
  const excess = size - (sizeOf(below) + sizeOf(below + 1)) / 2;
  const nearest = excess > 0 || (excess === 0 && below % 2) ? below + 1 : below;
  return nearest + (value < 0 || Object.is(value, -0) ? 0x8000 : 0);
}

/** For a finite half. */
export const halfValue = (bits) => (bits & 0x8000 ? -1 : 1) * sizeOf(bits & 0x7fff);
export const toHalf = (value) => halfValue(halfBits(value));
export const halves = (values) => Uint16Array.from(values, halfBits);
