// The scalar operations that every operator and built-in expands to, and what each means at run time.
// A scalar is a JavaScript number in its kind's range, with 0 and 1 for bools.
import { fromHalfBits, roundHalfToEven, toHalfBits } from './half.js';
import type { ScalarKind, ValueKind } from './types.js';

/** Gives a result that `toKind` has yet to round or wrap. `kind` is that of the first operand. */
type Meaning = (a: number, b: number, c: number, kind: ScalarKind) => number;

const float = /* @__PURE__ */ new Float32Array(1);
const floatBits = /* @__PURE__ */ new Uint32Array(float.buffer);

export function toBits(value: number, kind: ScalarKind): number {
  if (kind !== 'f32') return value >>> 0;
  float[0] = value;
  return floatBits[0];
}

export function fromBits(bits: number, kind: ScalarKind): number {
  if (kind !== 'f32') return toKind(bits, kind);
  floatBits[0] = bits;
  return float[0];
}

/** Rounds a number to a float kind, or wraps it to an integer kind. */
export function toKind(value: number, kind: ValueKind): number {
  if (kind === 'f16') return fromHalfBits(toHalfBits(value));
  return kind === 'f32' ? Math.fround(value) : kind === 'i32' ? value | 0 : value >>> 0;
}

function countOneBits(value: number): number {
  let count = 0;
  for (let rest = value | 0; rest; rest &= rest - 1) count++;
  return count;
}

function reverseBits(value: number): number {
  let reversed = 0;
  for (let bit = 0; bit < 32; bit++) reversed = (reversed << 1) | ((value >>> bit) & 1);
  return reversed;
}

/** The power of two that leaves a fraction in [0.5, 1). */
function exponentOf(value: number): number {
  if (value === 0 || !Number.isFinite(value)) return 0;
  const guess = Math.floor(Math.log2(Math.abs(value)));
  return Math.abs(value) < 2 ** guess ? guess : guess + 1;
}

const MEANINGS = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b, _, kind) => (kind === 'f32' ? a * b : Math.imul(a, b)),
  '/': (a, b, _, kind) => (kind === 'f32' || b ? a / b : a),
  '%': (a, b) => a % b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
  /** The count is a u32, taken modulo 32. */
  '<<': (a, b) => a << b,
  '>>': (a, b, _, kind) => (kind === 'u32' ? a >>> b : a >> b),
  '==': (a, b) => +(a === b),
  '!=': (a, b) => +(a !== b),
  '<': (a, b) => +(a < b),
  '<=': (a, b) => +(a <= b),
  '>': (a, b) => +(a > b),
  '>=': (a, b) => +(a >= b),
  '!': (a) => +!a,
  '~': (a) => ~a,
  negate: (a) => -a,
  select: (a, b, c) => (c ? b : a),
  // As in WGSL, a NaN loses to a number.
  min: (a, b) => (b < a || a !== a ? b : a),
  max: (a, b) => (b > a || a !== a ? b : a),
  abs: Math.abs,
  sign: Math.sign,
  floor: Math.floor,
  ceil: Math.ceil,
  trunc: Math.trunc,
  round: roundHalfToEven,
  sqrt: Math.sqrt,
  inverseSqrt: (a) => 1 / Math.sqrt(a),
  exp: Math.exp,
  exp2: (a) => 2 ** a,
  log: Math.log,
  log2: Math.log2,
  pow: Math.pow,
  sin: Math.sin,
  cos: Math.cos,
  tan: Math.tan,
  asin: Math.asin,
  acos: Math.acos,
  atan: Math.atan,
  atan2: Math.atan2,
  sinh: Math.sinh,
  cosh: Math.cosh,
  tanh: Math.tanh,
  asinh: Math.asinh,
  acosh: Math.acosh,
  atanh: Math.atanh,
  /** The exponent is an i32. Two factors, since one alone may overflow where the product does not. */
  ldexp: (a, b) => a && a * 2 ** (b >> 1) * 2 ** (b - (b >> 1)),
  exponentOf,
  countOneBits,
  countLeadingZeros: Math.clz32,
  reverseBits,
  toHalfBits,
  /** Reads the low 16 bits. */
  fromHalfBits,
  /** A half, held in an f32, that is an operand of arithmetic which needs no more than a half's precision. */
  mediump: (a) => a,
  toBool: (a) => +(a !== 0),
  toF32: (a) => a,
  // A float saturates at the largest integer that an f32 can hold too.
  toI32: (a, _b, _c, kind) => (kind === 'f32' ? Math.min(Math.max(a, -(2 ** 31)), 2 ** 31 - 128) : a),
  toU32: (a, _b, _c, kind) => (kind === 'f32' ? Math.min(Math.max(a, 0), 2 ** 32 - 256) : a),
  asF32: (a, _b, _c, kind) => fromBits(toBits(a, kind), 'f32'),
  asI32: (a, _b, _c, kind) => toBits(a, kind),
  asU32: (a, _b, _c, kind) => toBits(a, kind),
} satisfies Record<string, Meaning>;

export type Primitive = keyof typeof MEANINGS;

export const PRIMITIVES: Readonly<Record<Primitive, Meaning>> = MEANINGS;

/** The primitives whose result is not of their first operand's kind. */
export const RESULT_KINDS: Readonly<Partial<Record<Primitive, ScalarKind>>> = {
  '==': 'bool',
  '!=': 'bool',
  '<': 'bool',
  '<=': 'bool',
  '>': 'bool',
  '>=': 'bool',
  toBool: 'bool',
  toF32: 'f32',
  asF32: 'f32',
  fromHalfBits: 'f32',
  toI32: 'i32',
  asI32: 'i32',
  exponentOf: 'i32',
  toU32: 'u32',
  asU32: 'u32',
  toHalfBits: 'u32',
};

export const CONVERSIONS = { bool: 'toBool', f32: 'toF32', i32: 'toI32', u32: 'toU32' } as const;
export const BITCASTS = { f32: 'asF32', i32: 'asI32', u32: 'asU32' } as const;

/** `kind` is that of the first operand. */
export function evaluate(primitive: Primitive, kind: ValueKind, a: number, b = 0, c = 0): number {
  return toKind(PRIMITIVES[primitive](a, b, c, kind === 'f16' ? 'f32' : kind), RESULT_KINDS[primitive] ?? kind);
}
