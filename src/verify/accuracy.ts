// How far WGSL lets each float primitive be from its true result.
import type { Primitive } from '../ir/primitives.js';

/** The largest step between floats, relative to their size. */
export const ULP = 2 ** -23;
export const LEAST_NORMAL = 2 ** -126;
const SINE_ERROR = 2 ** -11;

/** Gives an absolute error from the size of the result, and the operands. Infinity allows anything. */
type Accuracy = (size: number, a: number, b: number) => number;

const ulps =
  (count: number): Accuracy =>
  (size) =>
    count * ULP * size;
const exponential: Accuracy = (size, a) => (3 + 2 * Math.abs(a)) * ULP * size;
const logarithm: Accuracy = (size) => (3 * size + 4) * ULP;
// WGSL promises nothing outside [-π, π]. Devices lose what reducing the angle loses.
const sine: Accuracy = (_, a) => SINE_ERROR + 2 * ULP * Math.abs(a);
const inverseSine: Accuracy = (size) => 4096 * ULP * size + 6.8e-5;
// Its exponential overflows a little before it does.
const hyperbolic: Accuracy = (size, a) => (Math.abs(a) > 88 ? Infinity : (4 + 2 * Math.abs(a)) * ULP * (size + 1));

/** A sine over a cosine, whose error may take it to zero. */
const tangent: Accuracy = (size, a) => {
  const relative = sine(size, a, 0) * Math.hypot(1, size);
  return relative < 0.5 ? relative * (1 + size) : Infinity;
};

/** A device works this out as exp2(b * log2(a)), and may take the logarithm of zero to be that of its least float. */
const power: Accuracy = (size, a, b) => {
  if (a <= 0) return a < 0 || b <= 0 ? Infinity : LEAST_NORMAL ** b;
  return size && (3 + 5 * Math.abs(Math.log2(size)) + 3 * Math.abs(b)) * ULP * size;
};

/** Those that are not here are exact, or correctly rounded. Some are worked out from the formula that WGSL gives. */
export const APPROXIMATIONS: Readonly<Partial<Record<Primitive, Accuracy>>> = {
  '/': ulps(2.5),
  inverseSqrt: ulps(2),
  sqrt: ulps(4.5),
  exp: exponential,
  exp2: exponential,
  log: logarithm,
  log2: logarithm,
  pow: power,
  sin: sine,
  cos: sine,
  tan: tangent,
  asin: inverseSine,
  acos: inverseSine,
  atan: ulps(4096),
  atan2: (size, a, b) => (a === 0 || b === 0 ? Math.PI : 4096 * ULP * size),
  sinh: hyperbolic,
  cosh: hyperbolic,
  // As a quotient of exponentials, it may overflow.
  tanh: (_, a) => (Math.abs(a) > 44 ? Infinity : 1e-5),
  // As log(a + sqrt(a * a + 1)), it cancels to nothing for a large negative number.
  asinh: (size, a) => (a < -500 ? Infinity : (3 * size + 10 + (a < 0 ? 12 * a * a : 0)) * ULP),
  acosh: (size, a) => (3 * size + 10 + 1 / Math.sqrt(a * a - 1 + ULP)) * ULP,
  atanh: (size) => (3 * size + 6) * ULP,
};
