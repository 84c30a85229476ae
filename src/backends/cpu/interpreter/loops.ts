// Loops over lanes for the commonest primitives. Each means the same as its entry in `PRIMITIVES`, which serves for
// the rest. They look alike but cannot share code: a JavaScript engine makes a loop fast only while that piece of
// source meets one operation and one type of array. Storing into the array rounds or wraps the result.
import { PRIMITIVES, RESULT_KINDS, toKind, type Primitive } from '../../../ir/primitives.js';
import type { ScalarKind, ValueKind } from '../../../ir/types.js';
import type { LaneLoop } from './masks.js';
import type { Lanes, Scalar } from './registers.js';

type Loop = (start: number, end: number, out: Lanes, a: Lanes, b: Lanes, c: Lanes) => void;
type Loops = Partial<Record<Primitive, Loop>>;

// Most of the time goes on these three. V8 looks up each array afresh on every turn of a loop, so they take four lanes.

const addFloats: Loop = (i, end, out, a, b) => {
  for (; i + 3 < end; i += 4) {
    out[i] = a[i] + b[i];
    out[i + 1] = a[i + 1] + b[i + 1];
    out[i + 2] = a[i + 2] + b[i + 2];
    out[i + 3] = a[i + 3] + b[i + 3];
  }
  for (; i < end; i++) out[i] = a[i] + b[i];
};

const subtractFloats: Loop = (i, end, out, a, b) => {
  for (; i + 3 < end; i += 4) {
    out[i] = a[i] - b[i];
    out[i + 1] = a[i + 1] - b[i + 1];
    out[i + 2] = a[i + 2] - b[i + 2];
    out[i + 3] = a[i + 3] - b[i + 3];
  }
  for (; i < end; i++) out[i] = a[i] - b[i];
};

const multiplyFloats: Loop = (i, end, out, a, b) => {
  for (; i + 3 < end; i += 4) {
    out[i] = a[i] * b[i];
    out[i + 1] = a[i + 1] * b[i + 1];
    out[i + 2] = a[i + 2] * b[i + 2];
    out[i + 3] = a[i + 3] * b[i + 3];
  }
  for (; i < end; i++) out[i] = a[i] * b[i];
};

/** The first operand is an f32. */
// prettier-ignore
const FLOAT: Loops = {
  '+': addFloats,
  '-': subtractFloats,
  '*': multiplyFloats,
  '/': (i, end, out, a, b) => { for (; i < end; i++) out[i] = a[i] / b[i]; },
  '==': (i, end, out, a, b) => { for (; i < end; i++) out[i] = +(a[i] === b[i]); },
  '!=': (i, end, out, a, b) => { for (; i < end; i++) out[i] = +(a[i] !== b[i]); },
  '<': (i, end, out, a, b) => { for (; i < end; i++) out[i] = +(a[i] < b[i]); },
  '<=': (i, end, out, a, b) => { for (; i < end; i++) out[i] = +(a[i] <= b[i]); },
  '>': (i, end, out, a, b) => { for (; i < end; i++) out[i] = +(a[i] > b[i]); },
  '>=': (i, end, out, a, b) => { for (; i < end; i++) out[i] = +(a[i] >= b[i]); },
  negate: (i, end, out, a) => { for (; i < end; i++) out[i] = -a[i]; },
  min: (i, end, out, a, b) => { for (; i < end; i++) out[i] = b[i] < a[i] || a[i] !== a[i] ? b[i] : a[i]; },
  max: (i, end, out, a, b) => { for (; i < end; i++) out[i] = b[i] > a[i] || a[i] !== a[i] ? b[i] : a[i]; },
  abs: (i, end, out, a) => { for (; i < end; i++) out[i] = Math.abs(a[i]); },
  floor: (i, end, out, a) => { for (; i < end; i++) out[i] = Math.floor(a[i]); },
  sqrt: (i, end, out, a) => { for (; i < end; i++) out[i] = Math.sqrt(a[i]); },
  exp: (i, end, out, a) => { for (; i < end; i++) out[i] = Math.exp(a[i]); },
  log: (i, end, out, a) => { for (; i < end; i++) out[i] = Math.log(a[i]); },
  sin: (i, end, out, a) => { for (; i < end; i++) out[i] = Math.sin(a[i]); },
  cos: (i, end, out, a) => { for (; i < end; i++) out[i] = Math.cos(a[i]); },
  inverseSqrt: (i, end, out, a) => { for (; i < end; i++) out[i] = 1 / Math.sqrt(a[i]); },
  toI32: (i, end, out, a) => { for (; i < end; i++) out[i] = a[i] < -2147483648 ? -2147483648 : a[i] > 2147483520 ? 2147483520 : a[i]; },
  toU32: (i, end, out, a) => { for (; i < end; i++) out[i] = a[i] < 0 ? 0 : a[i] > 4294967040 ? 4294967040 : a[i]; },
};

/** The first operand is an i32. */
// prettier-ignore
const SIGNED: Loops = {
  '/': (i, end, out, a, b) => { for (; i < end; i++) out[i] = b[i] ? (a[i] / b[i]) | 0 : a[i]; },
  '%': (i, end, out, a, b) => { for (; i < end; i++) out[i] = b[i] ? (a[i] % b[i]) | 0 : 0; },
  '>>': (i, end, out, a, b) => { for (; i < end; i++) out[i] = a[i] >> b[i]; },
  '<': (i, end, out, a, b) => { for (; i < end; i++) out[i] = +(a[i] < b[i]); },
  '<=': (i, end, out, a, b) => { for (; i < end; i++) out[i] = +(a[i] <= b[i]); },
  '>': (i, end, out, a, b) => { for (; i < end; i++) out[i] = +(a[i] > b[i]); },
  '>=': (i, end, out, a, b) => { for (; i < end; i++) out[i] = +(a[i] >= b[i]); },
  min: (i, end, out, a, b) => { for (; i < end; i++) out[i] = b[i] < a[i] ? b[i] : a[i]; },
  max: (i, end, out, a, b) => { for (; i < end; i++) out[i] = b[i] > a[i] ? b[i] : a[i]; },
  toF32: (i, end, out, a) => { for (; i < end; i++) out[i] = a[i]; },
};

/** The first operand is a u32. */
// prettier-ignore
const UNSIGNED: Loops = {
  '/': (i, end, out, a, b) => { for (; i < end; i++) out[i] = b[i] ? (a[i] / b[i]) >>> 0 : a[i]; },
  '%': (i, end, out, a, b) => { for (; i < end; i++) out[i] = b[i] ? (a[i] % b[i]) >>> 0 : 0; },
  '>>': (i, end, out, a, b) => { for (; i < end; i++) out[i] = a[i] >>> b[i]; },
  '<': (i, end, out, a, b) => { for (; i < end; i++) out[i] = +(a[i] < b[i]); },
  '<=': (i, end, out, a, b) => { for (; i < end; i++) out[i] = +(a[i] <= b[i]); },
  '>': (i, end, out, a, b) => { for (; i < end; i++) out[i] = +(a[i] > b[i]); },
  '>=': (i, end, out, a, b) => { for (; i < end; i++) out[i] = +(a[i] >= b[i]); },
  min: (i, end, out, a, b) => { for (; i < end; i++) out[i] = b[i] < a[i] ? b[i] : a[i]; },
  max: (i, end, out, a, b) => { for (; i < end; i++) out[i] = b[i] > a[i] ? b[i] : a[i]; },
  toF32: (i, end, out, a) => { for (; i < end; i++) out[i] = a[i]; },
};

/** These work on bits, whatever the sign. `select` serves floats too. */
// prettier-ignore
const BITWISE: Loops = {
  '+': (i, end, out, a, b) => { for (; i < end; i++) out[i] = a[i] + b[i]; },
  '-': (i, end, out, a, b) => { for (; i < end; i++) out[i] = a[i] - b[i]; },
  '&': (i, end, out, a, b) => { for (; i < end; i++) out[i] = a[i] & b[i]; },
  '|': (i, end, out, a, b) => { for (; i < end; i++) out[i] = a[i] | b[i]; },
  '^': (i, end, out, a, b) => { for (; i < end; i++) out[i] = a[i] ^ b[i]; },
  '<<': (i, end, out, a, b) => { for (; i < end; i++) out[i] = a[i] << b[i]; },
  '*': (i, end, out, a, b) => { for (; i < end; i++) out[i] = Math.imul(a[i], b[i]); },
  '==': (i, end, out, a, b) => { for (; i < end; i++) out[i] = +(a[i] === b[i]); },
  '!=': (i, end, out, a, b) => { for (; i < end; i++) out[i] = +(a[i] !== b[i]); },
  '!': (i, end, out, a) => { for (; i < end; i++) out[i] = a[i] ^ 1; },
  '~': (i, end, out, a) => { for (; i < end; i++) out[i] = ~a[i]; },
  select: (i, end, out, a, b, c) => { for (; i < end; i++) out[i] = c[i] ? b[i] : a[i]; },
};

const BY_KIND: Record<ScalarKind, Loops> = { f32: FLOAT, i32: SIGNED, u32: UNSIGNED, bool: {} };

export function resultKind(primitive: Primitive, [first]: readonly Scalar[]): ValueKind {
  return RESULT_KINDS[primitive] ?? first.kind;
}

/** Binds a primitive to its registers. */
export function primitiveLoop(primitive: Primitive, result: Scalar, operands: readonly Scalar[]): LaneLoop {
  const loop = wordLoop(primitive, result, operands);
  if (result.kind !== 'f16') return loop;
  // An f32 has over twice the digits of a half, so rounding to each in turn leaves basic arithmetic correctly rounded.
  const { floats } = result.register;
  return (start, end) => {
    loop(start, end);
    for (let i = start; i < end; i++) floats[i] = toKind(floats[i], 'f16');
  };
}

function wordLoop(primitive: Primitive, result: Scalar, operands: readonly Scalar[]): LaneLoop {
  const kind = operands[0].kind === 'f16' ? 'f32' : operands[0].kind;
  const bitwise = kind !== 'f32' || primitive === 'select' ? BITWISE[primitive] : undefined;
  const [out, a, b = a, c = a] = [result, ...operands].map((x) => x.register.view(bitwise ? 'i32' : x.kind));
  const loop = bitwise ?? BY_KIND[kind][primitive];
  if (loop) return (start, end) => loop(start, end, out, a, b, c);
  const meaning = PRIMITIVES[primitive];
  return (start, end) => {
    for (let i = start; i < end; i++) out[i] = meaning(a[i], b[i], c[i], kind);
  };
}
