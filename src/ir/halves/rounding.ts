// Rounding an f32 to the nearest half.
import type { Operation } from '../builtins.js';
import type { Algebra } from '../formulas.js';

const EXACT =
  /^(abs|ceil|clamp|faceForward|floor|frexp|max|min|modf|negate|round|saturate|select|sign|step|transpose|trunc)$/;
const EXPONENT_BITS = 0x7f800000;
/** The bits of 2 to this power, as an f32. */
const powerBits = (exponent: number): number => (127 + exponent) * 2 ** 23;
const FRACTION_DIGITS = 10;
/** This many more powers of two fit in an f32, so a value that is raised by them overflows where a half would. */
const HEADROOM = 112;

/** Whether an operation on halves gives halves with no rounding. */
export function keepsHalves(operation: Operation): boolean {
  return EXACT.test(operation);
}

/**
 * Counts the value in steps of a half of its size, and rounds the count. `quantizeToF16` would be shorter, but devices
 * differ in which way it rounds, and on WebAssembly it takes three times the work.
 */
export function roundToHalf<T>(m: Omit<Algebra<T>, 'isSigned'>, x: T): T {
  const bits = (value: number): T => m.constant(value, 'u32');
  const exponent = m.apply('&', m.apply('asU32', x), bits(EXPONENT_BITS));
  const size = m.apply('min', m.apply('max', exponent, bits(powerBits(-14))), bits(powerBits(16)));
  const perStep = m.apply('-', bits(powerBits(FRACTION_DIGITS) + powerBits(0)), size);
  const raisedStep = m.apply('+', size, bits(powerBits(HEADROOM - FRACTION_DIGITS) - powerBits(0)));
  const steps = m.apply('round', m.apply('*', x, m.apply('asF32', perStep)));
  return m.apply('*', m.apply('*', steps, m.apply('asF32', raisedStep)), m.constant(2 ** -HEADROOM, 'f32'));
}
