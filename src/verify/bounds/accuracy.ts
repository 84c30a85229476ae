// How far WGSL lets each float primitive be from its true result, for each float format.
import type { Primitive } from '../../ir/primitives.js';

export interface FloatFormat {
  /** The largest step between floats, relative to their size. */
  readonly ulp: number;
  /** Anything smaller may be flushed to zero. */
  readonly leastNormal: number;
  readonly largest: number;
  /** Absolute errors. */
  readonly sine: number;
  readonly logarithm: number;
  readonly inverseSine: number;
  /** In steps. An exponential has as many again as twice its operand. */
  readonly exponential: number;
  readonly inverseTangent: number;
}

export const FORMATS = {
  f32: {
    ulp: 2 ** -23,
    leastNormal: 2 ** -126,
    largest: 2 ** 128 - 2 ** 104,
    sine: 2 ** -11,
    logarithm: 2 ** -21,
    inverseSine: 6.8e-5,
    exponential: 3,
    inverseTangent: 4096,
  },
  f16: {
    ulp: 2 ** -10,
    leastNormal: 2 ** -14,
    largest: 65504,
    sine: 2 ** -7,
    logarithm: 2 ** -7,
    inverseSine: 3.91e-3,
    exponential: 1,
    inverseTangent: 5,
  },
} satisfies Record<string, FloatFormat>;

/** Gives nothing for a kind that is not a float. */
export function formatOf(kind: string | undefined): FloatFormat | undefined {
  return FORMATS[kind as keyof typeof FORMATS];
}

/** In steps: a device may round either way, and the reference rounds to the nearest. */
export const ROUNDING = 1.5;
export const DIVISION = 3;
export const INVERSE_ROOT = 2.5;
/** As the reciprocal of an inverse root. */
export const ROOT = 5;

/** Whether a value needs no more digits than the format has. This is Veltkamp's splitting. */
export function fits(value: number, { ulp }: FloatFormat): boolean {
  const scaled = value * (ulp * 2 ** 52 + 1);
  return scaled - (scaled - value) === value;
}

/** Gives an absolute error from the size of the result, and the operands. Infinity allows anything. */
type Accuracy = (format: FloatFormat, size: number, a: number, b: number) => number;

const exponential: Accuracy = (f, size, a) => (f.exponential + 2 * Math.abs(a)) * f.ulp * size;
const logarithm: Accuracy = (f, size) => 3 * f.ulp * size + f.logarithm;
// WGSL promises nothing outside [-π, π]. Devices lose what reducing the angle loses.
const sine: Accuracy = (f, _, a) => f.sine + 2 * f.ulp * Math.abs(a);
const inverseSine: Accuracy = (f, size) => f.inverseTangent * f.ulp * size + f.inverseSine;

/** As a sum of exponentials, which overflow a little before it does. */
const hyperbolic: Accuracy = (f, size, a) =>
  2 * size > f.largest ? Infinity : exponential(f, size + 1, a, 0) + f.ulp * (size + 1);

/** A sine over a cosine, whose error may take it to zero. */
const tangent: Accuracy = (f, size, a) => {
  const relative = sine(f, size, a, 0) * Math.hypot(1, size);
  return relative < 0.5 ? (relative * (1 + size)) / (1 - relative) : Infinity;
};

/** A device works this out as exp2(b * log2(a)), and may take the logarithm of zero to be that of its least float. */
const power: Accuracy = (f, size, a, b) => {
  if (a <= 0) return a < 0 || b <= 0 ? Infinity : 2 * f.leastNormal ** b;
  return size && ((f.exponential + 5 * Math.abs(Math.log2(size))) * f.ulp + Math.abs(b) * f.logarithm) * size;
};

/** The approximations that have no loop of their own. Some are worked out from the formula that WGSL gives. */
export const APPROXIMATIONS: Readonly<Partial<Record<Primitive, Accuracy>>> = {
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
  atan: (f, size) => f.inverseTangent * f.ulp * size,
  // Where the first operand is a zero, its sign chooses between π and -π.
  atan2: (f, size, a, b) => (b === 0 || (a === 0 && b < 0) ? Infinity : f.inverseTangent * f.ulp * size),
  sinh: hyperbolic,
  cosh: hyperbolic,
  // As a quotient of exponentials, it may overflow.
  tanh: (f, _, a) => (2 * Math.abs(a) > Math.log(f.largest) ? Infinity : Math.max(1e-5, 16 * f.ulp)),
  // As log(a + sqrt(a * a + 1)), it cancels to nothing for a large negative number.
  asinh: (f, size, a) => {
    const lost = a < 0 ? 12 * a * a * f.ulp : 0;
    return lost > 0.3 || a * a > f.largest ? Infinity : logarithm(f, size, a, 0) + 6 * f.ulp + 1.5 * lost;
  },
  acosh: (f, size, a) =>
    a * a > f.largest ? Infinity : logarithm(f, size, a, 0) + (6 + 1 / Math.sqrt(a * a - 1 + f.ulp)) * f.ulp,
  atanh: (f, size, a) => logarithm(f, size, a, 0) + 3 * f.ulp,
  ldexp: () => 0,
};
