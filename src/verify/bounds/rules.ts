// The bound of each float primitive's result: what the operands' errors can do to it, and its own error on top.
// As in the interpreter, each common primitive has a loop of its own, which keeps that loop fast.
import type { Lanes } from '../../backends/cpu/interpreter/registers.js';
import { fromHalfBits } from '../../ir/half.js';
import { PRIMITIVES, type Primitive } from '../../ir/primitives.js';
import { APPROXIMATIONS, DIVISION, fits, FORMATS, INVERSE_ROOT, ROOT, ROUNDING, type FloatFormat } from './accuracy.js';
import { doubtOf, UNKNOWN } from './register.js';

/** Fills `out` for the result `r` of the operands `a` and `b`, whose bounds are `ea` and `eb`. */
export type Rule = (
  start: number,
  end: number,
  out: Float32Array,
  r: Lanes,
  a: Lanes,
  ea: Float32Array,
  b: Lanes,
  eb: Float32Array,
  format: FloatFormat,
) => void;

/** Nothing was lost if taking either term away gives back the other. */
function sum(sign: number): Rule {
  return (i, end, out, r, a, ea, b, eb, { ulp, leastNormal }) => {
    const rounding = ROUNDING * ulp;
    for (; i < end; i++) {
      const error = ea[i] + eb[i];
      const z = r[i];
      const size = Math.abs(z);
      const exact =
        error === 0 && z - a[i] === sign * b[i] && z - sign * b[i] === a[i] && (size >= leastNormal || z === 0);
      out[i] = exact ? 0 : error + rounding * (size + error) + leastNormal;
    }
  };
}

const product: Rule = (i, end, out, r, a, ea, b, eb, { ulp, leastNormal }) => {
  const rounding = ROUNDING * ulp;
  for (; i < end; i++) {
    const x = a[i];
    const y = b[i];
    const error = (Math.abs(x) + ea[i]) * eb[i] + Math.abs(y) * ea[i];
    const size = Math.abs(r[i]);
    const exact = error === 0 && x * y === r[i] && (size >= leastNormal || size === 0);
    out[i] = exact ? 0 : error + rounding * (size + error) + leastNormal;
  }
};

/** Every device divides exactly by a power of two. */
function isPowerOfTwo(value: number): boolean {
  return Math.fround(1 / value) * value === 1;
}

const quotient: Rule = (i, end, out, r, a, ea, b, eb, { ulp, leastNormal }) => {
  for (; i < end; i++) {
    const size = Math.abs(r[i]);
    const least = Math.abs(b[i]) - eb[i];
    const error = (ea[i] + size * eb[i]) / least;
    // The reciprocal of a huge divisor may be flushed.
    if (!(least > 0 && least * leastNormal <= 1)) out[i] = UNKNOWN;
    else if (error === 0 && (a[i] === 0 || (size >= leastNormal && r[i] * b[i] === a[i] && isPowerOfTwo(b[i]))))
      out[i] = 0;
    else out[i] = error + DIVISION * ulp * (size + error) + leastNormal;
  }
};

/** A device works this out as a - b * trunc(a / b), so it jumps by b where the quotient is nearly whole. */
const remainder: Rule = (i, end, out, r, a, ea, b, eb, format) => {
  for (; i < end; i++) {
    const [size, divisor, rest] = [Math.abs(a[i]), Math.abs(b[i]), Math.abs(r[i])];
    const error = ea[i] + (size / divisor) * eb[i];
    const reach = error + DIVISION * format.ulp * size;
    const isClear = (rest > reach || size < divisor) && divisor - rest > reach + eb[i];
    if (error === 0 && (size === 0 || isPowerOfTwo(divisor))) out[i] = 0;
    else if (!isClear) out[i] = UNKNOWN;
    else out[i] = size < divisor || (error === 0 && fits(size - rest, format)) ? ea[i] : reach;
  }
};

const root: Rule = (i, end, out, r, a, ea, _b, _eb, { ulp }) => {
  // The root of a negative number is a NaN, which is the unknown bound too.
  for (; i < end; i++) out[i] = r[i] - Math.sqrt(a[i] - ea[i]) + (ROOT + 1) * ulp * r[i];
};

const inverseRoot: Rule = (i, end, out, r, a, ea, _b, _eb, { ulp }) => {
  for (; i < end; i++) out[i] = (1 + (INVERSE_ROOT + 1) * ulp) / Math.sqrt(a[i] - ea[i]) - r[i];
};

const unchanged: Rule = (i, end, out, _r, _a, ea) => {
  for (; i < end; i++) out[i] = ea[i];
};

/** `min` and `max` have the bound of the operand that wins, if it wins clearly. */
const extreme: Rule = (i, end, out, r, a, ea, b, eb) => {
  for (; i < end; i++) {
    const isClear = Math.abs(a[i] - b[i]) > ea[i] + eb[i];
    out[i] = !isClear ? Math.max(ea[i], eb[i]) : r[i] === a[i] ? ea[i] : eb[i];
  }
};

const comparison: Rule = (i, end, out, _r, a, ea, b, eb) => {
  for (; i < end; i++) {
    const error = ea[i] + eb[i];
    out[i] = error === 0 || Math.abs(a[i] - b[i]) > error ? 0 : UNKNOWN;
  }
};

const comparisonWithZero: Rule = (i, end, out, _r, a, ea) => {
  for (; i < end; i++) out[i] = ea[i] === 0 || Math.abs(a[i]) > ea[i] ? 0 : UNKNOWN;
};

/** A function that moves in steps is exact, unless its operand is within error of one. */
function stepped(meaning: (value: number) => number): Rule {
  return (i, end, out, _r, a, ea) => {
    for (; i < end; i++) out[i] = ea[i] === 0 || meaning(a[i] - ea[i]) === meaning(a[i] + ea[i]) ? 0 : UNKNOWN;
  };
}

/** Either neighbouring half will do. */
const toHalf: Rule = (i, end, out, r, a, ea) => {
  for (; i < end; i++) {
    const isNormal = a[i] === 0 || Math.abs(a[i]) >= FORMATS.f16.leastNormal;
    out[i] = ea[i] === 0 && isNormal && fromHalfBits(r[i]) === a[i] ? 0 : UNKNOWN;
  }
};

const fromHalf: Rule = (i, end, out, r, _a, ea) => {
  for (; i < end; i++) out[i] = ea[i] === 0 ? flushingError(r[i], FORMATS.f16) : UNKNOWN;
};

/** To a float, from an integer, a bool or a float of another format. */
export function conversion(fromFloat: boolean): Rule {
  return (i, end, out, r, a, ea, _b, _eb, { ulp, leastNormal }) => {
    for (; i < end; i++) {
      const error = fromFloat || ea[i] === 0 ? ea[i] : UNKNOWN;
      const size = Math.abs(r[i]);
      const flushed = fromFloat && size < leastNormal + error && (a[i] !== 0 || error !== 0) ? leastNormal : 0;
      out[i] = flushed + (error === 0 && r[i] === a[i] ? 0 : error + ROUNDING * ulp * (size + error));
    }
  };
}

/** The bound of a float that was given and not worked out. A device may flush a denormal, or assume there is no NaN. */
export function flushingError(value: number, { leastNormal }: FloatFormat): number {
  const size = Math.abs(value);
  return size >= leastNormal ? 0 : size;
}

/** How far a smooth function moves when its operands are at the ends of their ranges. */
function movement(primitive: Primitive, a: number, ea: number, b: number, eb: number): number {
  if (primitive === 'sin' || primitive === 'cos') return ea;
  const meaning = PRIMITIVES[primitive];
  const centre = meaning(a, b, 0, 'f32');
  // The ends of a range tell nothing if a pole may lie between them.
  if (primitive === 'tan' && ea * Math.hypot(1, centre) > 0.5) return UNKNOWN;
  let most = 0;
  for (let corner = 0; corner < (eb ? 4 : 2); corner++) {
    const moved = meaning(corner & 1 ? a + ea : a - ea, corner & 2 ? b + eb : b - eb, 0, 'f32');
    most = Math.max(most, Math.abs(moved - centre));
  }
  return most;
}

function approximation(primitive: Primitive): Rule {
  const accuracy = APPROXIMATIONS[primitive]!;
  const isBinary = primitive === 'pow' || primitive === 'atan2' || primitive === 'ldexp';
  return (i, end, out, r, a, ea, b, eb, format) => {
    for (; i < end; i++) {
      const second = isBinary ? eb[i] : 0;
      const moved = ea[i] + second === 0 ? 0 : movement(primitive, a[i], ea[i], b[i], second);
      const size = Math.abs(r[i]) + moved;
      out[i] = moved + accuracy(format, size, a[i], b[i]) + format.ulp * size + format.leastNormal;
    }
  };
}

const RULES: Partial<Record<Primitive, Rule>> = {
  '+': /* @__PURE__ */ sum(1),
  '-': /* @__PURE__ */ sum(-1),
  '*': product,
  '/': quotient,
  '%': remainder,
  sqrt: root,
  inverseSqrt: inverseRoot,
  negate: unchanged,
  abs: unchanged,
  min: extreme,
  max: extreme,
  '==': comparison,
  '!=': comparison,
  '<': comparison,
  '<=': comparison,
  '>': comparison,
  '>=': comparison,
  toBool: comparisonWithZero,
  toHalfBits: toHalf,
  fromHalfBits: fromHalf,
};

/** For a primitive whose first operand is a float, and for `fromHalfBits`. */
export function floatRule(primitive: Primitive): Rule {
  if (primitive in RULES) return RULES[primitive]!;
  if (primitive in APPROXIMATIONS) return approximation(primitive);
  const meaning = PRIMITIVES[primitive];
  return stepped((value) => (value - value === 0 ? Math.trunc(meaning(value, 0, 0, 'f32')) : NaN));
}

export const integerRule: Rule = (i, end, out, _r, _a, ea, _b, eb) => {
  for (; i < end; i++) out[i] = doubtOf(ea[i] + eb[i]);
};

/** One operand that is sure to be `decisive` settles `&` or `|` on bools. */
export function logicalRule(decisive: number): Rule {
  return (i, end, out, _r, a, ea, b, eb) => {
    for (; i < end; i++) {
      const isSettled = (ea[i] === 0 && a[i] === decisive) || (eb[i] === 0 && b[i] === decisive);
      out[i] = isSettled ? 0 : ea[i] + eb[i];
    }
  };
}
