// What treats a float as a fraction and a power of two.
import { floatPartCall } from './float-parts.js';

/** The value of a hexadecimal float that has no suffix. */
function hexFloat(digits: string): number {
  const [mantissa, exponent = 0] = digits.slice(2).split(/p/i);
  const [whole, fraction = ''] = mantissa.split('.');
  const significant = (whole + fraction).replace(/^0+/, '');
  // Twenty digits are more than a double holds.
  const kept = significant.slice(0, 20);
  const power = Number(exponent) + 4 * (significant.length - kept.length - fraction.length);
  const half = Math.trunc(power / 2);
  return kept ? parseInt(kept, 16) * 2 ** half * 2 ** (power - half) : 0;
}

export const floats = { floatPartCall, hexFloat };
