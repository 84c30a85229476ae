// Operations on the bits of floats, built from those that WebAssembly has.
import type { Scalar } from './scalar.js';

const SIGN = 2 ** 31;
export const FRACTION = 2 ** 23;
const LEAST_NORMAL = 2 ** -126;
/** Adding this leaves a small float rounded to a whole number, in the low bits of the sum. */
const ROUNDER = 1.5 * FRACTION;

/** The nearest whole number, as a float and as an i32, for a size below 2^22. It is quicker than converting. */
export function nearest(x: Scalar): [float: Scalar, integer: Scalar] {
  const shifted = x.plus(ROUNDER);
  return [shifted.minus(ROUNDER), shifted.as('i32').minus(x.like(ROUNDER).as('i32'))];
}

export function isNaN(x: Scalar): Scalar {
  return x.apply('!=', x);
}

/** Negates `x` where `signed` is negative. */
export function signedLike(x: Scalar, signed: Scalar): Scalar {
  return x.as('u32').apply('^', signed.as('u32').and(SIGN)).as('f32');
}

/** For an i32 from -126 to 127. */
export function powerOfTwo(exponent: Scalar): Scalar {
  return exponent.plus(127).times(FRACTION).as('f32');
}

/** Three factors, since fewer cannot span all that a finite result allows. */
export function ldexp(x: Scalar, exponent: Scalar): Scalar {
  const first = exponent.clamp(-100, 100);
  const second = exponent.minus(first).clamp(-100, 100);
  const third = exponent.minus(first).minus(second).clamp(-100, 100);
  return [third, second, first].reduce((product, part) => product.times(powerOfTwo(part)), x);
}

/** The bits that a size would have if exponents could go below the normal range, as an i32. */
export function normalisedBits(size: Scalar): Scalar {
  const raised = size.times(2 ** 24).as('i32');
  return size.as('i32').unless(size.below(LEAST_NORMAL), raised.minus(24 * FRACTION));
}

export function exponentOf(x: Scalar): Scalar {
  const size = x.apply('abs');
  const exponent = normalisedBits(size).apply('>>', 23).minus(126);
  return exponent.unless(size.above(0).and(size.below(Infinity)).not(), 0);
}

/** A half's exponent has this much less bias than a float's, and its fraction is 13 bits shorter. */
const REBIAS = (127 - 15) * FRACTION;
const DROPPED = 2 ** 13;
const HALF_INFINITY = 0x7c00;

export function toHalfBits(x: Scalar): Scalar {
  const size = x.apply('abs');
  const bits = size.as('u32');
  const tieBreaker = bits.over(DROPPED).and(1);
  const normal = bits
    .plus(tieBreaker)
    .plus(DROPPED / 2 - 1 - REBIAS)
    .over(DROPPED);
  const [, subnormal] = nearest(size.times(2 ** 24));
  const finite = normal.unless(size.below(2 ** -14), subnormal.as('u32')).apply('min', HALF_INFINITY);
  return finite
    .or(
      x
        .as('u32')
        .over(2 ** 16)
        .and(0x8000),
    )
    .unless(isNaN(x), 0x7e00);
}

export function fromHalfBits(half: Scalar): Scalar {
  const bits = half.as('u32');
  const size = bits.and(0x7fff);
  const normal = size.times(DROPPED).plus(REBIAS);
  const float = normal.unless(size.below(HALF_INFINITY).not(), normal.plus(REBIAS)).as('f32');
  return signedLike(float.unless(size.below(0x400), size.to('f32').times(2 ** -24)), bits.times(2 ** 16));
}
