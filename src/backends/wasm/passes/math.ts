// The primitives that WebAssembly lacks, as formulas without branches or tables, so that they serve vectors too.
// Each reduces its argument to a short interval, and sums enough of a Taylor series there to be within a few ULP.
import { times } from '../../../ir/flat/expr.js';
import type { Primitive } from '../../../ir/primitives.js';
import {
  exponentOf,
  FRACTION,
  fromHalfBits,
  isNaN,
  ldexp,
  nearest,
  normalisedBits,
  powerOfTwo,
  signedLike,
  toHalfBits,
} from './floats.js';
import type { Scalar } from './scalar.js';

const { LN2, LOG2E, PI, SQRT1_2 } = Math;
/** Past this, 1 is lost beside a square. */
const LARGE = 2 ** 16;

function factorial(n: number): number {
  return n ? n * factorial(n - 1) : 1;
}

function series(x: Scalar, terms: number, coefficient: (power: number) => number): Scalar {
  return times(terms - 1, coefficient).reduceRight((sum, c) => sum.times(x).plus(c), x.like(coefficient(terms - 1)));
}

/** `x - count * constant`. The constant is cut into parts, so short that all products but the last are exact. */
function reduce(x: Scalar, count: Scalar, constant: number, parts: number): Scalar {
  if (parts === 1) return x.minus(count.times(constant));
  const unit = 2 ** (Math.floor(Math.log2(constant)) - 9);
  const head = Math.floor(constant / unit) * unit;
  return reduce(x.minus(count.times(head)), count, constant - head, parts - 1);
}

/** e^rest * 2^count, for the argument `x`. Two factors, since one alone may overflow where the product does not. */
function exponential(x: Scalar, rest: Scalar, count: Scalar): Scalar {
  const half = count.apply('>>', 1);
  const near = series(rest, 8, (k) => 1 / factorial(k));
  return near
    .times(powerOfTwo(half))
    .times(powerOfTwo(count.minus(half)))
    .unless(isNaN(x), x);
}

function exp(x: Scalar): Scalar {
  const bounded = x.clamp(-110, 90);
  const [whole, count] = nearest(bounded.times(LOG2E));
  return exponential(x, reduce(bounded, whole, LN2, 2), count);
}

function exp2(x: Scalar): Scalar {
  const bounded = x.clamp(-160, 130);
  const [whole, count] = nearest(bounded);
  return exponential(x, bounded.minus(whole).times(LN2), count);
}

/** `scale` is the logarithm of e in the base that is wanted. */
function logarithm(x: Scalar, scale: number): Scalar {
  const bits = normalisedBits(x);
  const exponent = bits.minus(x.like(SQRT1_2).as('i32')).apply('>>', 23);
  const fraction = bits.minus(exponent.times(FRACTION)).as('f32');
  const ratio = fraction.minus(1).over(fraction.plus(1));
  const near = ratio.times(series(ratio.times(ratio), 5, (k) => (2 * scale) / (2 * k + 1)));
  // The square root is the right answer for an infinity, a NaN and a negative number.
  const special = x.apply('sqrt').unless(x.equals(0), -Infinity);
  return special.unless(x.above(0).and(x.below(Infinity)), near.plus(exponent.to('f32').times(LN2 * scale)));
}

const log = (x: Scalar): Scalar => logarithm(x, 1);
const log2 = (x: Scalar): Scalar => logarithm(x, LOG2E);

/** log(1 + x), with what the sum rounds away put back. */
function log1p(x: Scalar): Scalar {
  const sum = x.plus(1);
  return log(sum).plus(x.minus(sum.minus(1)).over(sum).unless(sum.above(LARGE), 0));
}

/** The sine of `x` and so many more quarter turns. */
function sine(x: Scalar, quarterTurns: number): Scalar {
  const [whole, count] = nearest(x.times(2 / PI));
  // Only a huge angle, of which nothing is promised, can be left too large. `x - x` passes on a NaN.
  const rest = reduce(x, whole, PI / 2, 3)
    .clamp(-1, 1)
    .minus(x.minus(x));
  const square = rest.times(rest);
  const odd = rest.times(series(square, 5, (k) => (-1) ** k / factorial(2 * k + 1)));
  const even = series(square, 5, (k) => (-1) ** k / factorial(2 * k));
  const quadrant = count.plus(quarterTurns);
  return signedLike(even.unless(quadrant.and(1).equals(0), odd), quadrant.times(2 ** 30));
}

function atan2(y: Scalar, x: Scalar): Scalar {
  const [rise, run] = [y.apply('abs'), x.apply('abs')];
  const steep = rise.above(run);
  const [short, long] = [rise.unless(steep, run), run.unless(steep, rise)];
  const slope = short.over(long).unless(short.equals(long), short.above(0).to('f32'));
  const wide = slope.above(Math.tan(PI / 8));
  const rest = slope.unless(wide, slope.minus(1).over(slope.plus(1)));
  const near = rest.times(series(rest.times(rest), 8, (k) => (-1) ** k / (2 * k + 1)));
  const octant = near.unless(wide, near.plus(PI / 4));
  const quadrant = octant.unless(steep, x.like(PI / 2).minus(octant));
  return signedLike(quadrant.unless(x.as('i32').below(0), x.like(PI).minus(quadrant)), y);
}

const otherLeg = (x: Scalar): Scalar => x.like(1).minus(x).times(x.plus(1)).apply('sqrt');

/** (e^|x| + sign * e^-|x|) / 2 */
function hyperbolic(x: Scalar, sign: number): Scalar {
  const grown = exp(x.apply('abs'));
  return grown.times(0.5).plus(x.like(sign / 2).over(grown));
}

function sinh(x: Scalar): Scalar {
  const near = x.times(series(x.times(x), 6, (k) => 1 / factorial(2 * k + 1)));
  return signedLike(hyperbolic(x, -1), x).unless(x.apply('abs').below(1), near);
}

function tanh(x: Scalar): Scalar {
  const bounded = x.clamp(-20, 20);
  return sinh(bounded).over(hyperbolic(bounded, 1)).unless(isNaN(x), x);
}

/** log(1 + excess), where that sum is about twice a large `x` and may overflow. */
function inverseHyperbolic(x: Scalar, excess: Scalar): Scalar {
  const large = x.above(LARGE);
  return log1p(excess.unless(large, x.minus(1))).plus(x.like(0).unless(large, LN2));
}

function asinh(x: Scalar): Scalar {
  const [size, square] = [x.apply('abs'), x.times(x)];
  return signedLike(inverseHyperbolic(size, size.plus(square.over(square.plus(1).apply('sqrt').plus(1)))), x);
}

function atanh(x: Scalar): Scalar {
  const size = x.apply('abs');
  return signedLike(log1p(size.plus(size).over(x.like(1).minus(size))).times(0.5), x);
}

function reverseBits(x: Scalar): Scalar {
  const swap = (bits: Scalar, width: number): Scalar => {
    const low = (2 ** 32 - 1) / (2 ** width + 1);
    return bits.apply('>>', width).and(low).or(bits.and(low).apply('<<', width));
  };
  return [1, 2, 4, 8, 16].reduce(swap, x.as('u32')).as(x.expr.kind);
}

export const FORMULAS: Partial<Record<Primitive, (a: Scalar, b: Scalar) => Scalar | undefined>> = {
  ...{ exp, exp2, log, log2, atan2, sinh, tanh, asinh, atanh },
  ...{ ldexp, exponentOf, toHalfBits, fromHalfBits, reverseBits },
  '%': (a, b) => (a.expr.kind === 'f32' ? a.minus(b.times(a.over(b).apply('trunc'))) : undefined),
  sign: (x) => x.unless(x.above(0), 1).unless(x.below(0), -1),
  inverseSqrt: (x) => x.like(1).over(x.apply('sqrt')),
  pow: (x, y) => exp2(y.times(log2(x))).unless(y.equals(0), 1),
  sin: (x) => sine(x, 0),
  cos: (x) => sine(x, 1),
  tan: (x) => sine(x, 0).over(sine(x, 1)),
  asin: (x) => atan2(x, otherLeg(x)),
  acos: (x) => atan2(otherLeg(x), x),
  atan: (x) => atan2(x, x.like(1)),
  cosh: (x) => hyperbolic(x, 1),
  acosh: (x) => inverseHyperbolic(x, x.minus(1).plus(x.minus(1).times(x.plus(1)).apply('sqrt'))),
};
