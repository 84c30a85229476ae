// The instructions for each primitive that `lower` leaves, on scalars and on vectors. A vector's true is all ones.
import { constantOf, times, type Expr } from '../../../ir/flat/expr.js';
import { isPowerOfTwo } from '../../../ir/flat/fold.js';
import type { Primitive } from '../../../ir/primitives.js';
import { f32, f32x4, i32, i32x4, select, v128, type Instruction, type Wasm } from '../binary/instructions.js';

type Application = Extract<Expr, { op: 'apply' }>;
type Table = Partial<Record<Primitive, Instruction>>;

/** A float saturates at the largest integer that an f32 can hold too. */
const [MOST_I32, MOST_U32] = [2 ** 31 - 128, 2 ** 32 - 256];
const same: Instruction = (a) => a;

function floatTable(set: typeof f32 | typeof f32x4): Table {
  const { add, sub, mul, div, eq, ne, lt, le, neg, abs, floor, ceil, trunc, nearest, sqrt } = set;
  return {
    ...{ '+': add, '-': sub, '*': mul, '/': div, negate: neg, abs, floor, ceil, trunc, round: nearest, sqrt },
    ...{ '==': eq, '!=': ne, '<': lt, '<=': le, '>': (a, b) => lt(b, a), '>=': (a, b) => le(b, a) },
  };
}

function scalarIntegerTable(isSigned: boolean): Table {
  const less = isSigned ? i32.ltS : i32.ltU;
  // Where WebAssembly would trap, WGSL gives what dividing by one does.
  const divisor: Instruction = (a, b) => {
    const overflows = i32.and(i32.eq(a, i32.const(2 ** 31)), i32.eq(b, i32.const(-1)));
    return select(i32.const(1), b, isSigned ? i32.or(i32.eqz(b), overflows) : i32.eqz(b));
  };
  const negate: Instruction = (a) => i32.sub(i32.const(0), a);
  return {
    ...{ '+': i32.add, '-': i32.sub, '*': i32.mul, '&': i32.and, '|': i32.or, '^': i32.xor, '==': i32.eq, '<': less },
    '/': (a, b) => (isSigned ? i32.divS : i32.divU)(a, divisor(a, b)),
    '%': (a, b) => (isSigned ? i32.remS : i32.remU)(a, divisor(a, b)),
    '<<': i32.shl,
    '>>': isSigned ? i32.shrS : i32.shrU,
    '!': i32.eqz,
    '~': (a) => i32.xor(a, i32.const(-1)),
    negate,
    min: (a, b) => select(a, b, less(a, b)),
    max: (a, b) => select(b, a, less(a, b)),
    abs: isSigned ? (a) => select(negate(a), a, less(a, i32.const(0))) : same,
    countOneBits: i32.popcnt,
    countLeadingZeros: i32.clz,
    toBool: (a) => i32.ne(a, i32.const(0)),
    toF32: isSigned ? f32.convertS : f32.convertU,
    ...{ toI32: same, toU32: same, asI32: same, asU32: same, asF32: f32.reinterpret },
  };
}

const SCALAR_SIGNED = scalarIntegerTable(true);
export const SCALAR: Record<Expr['kind'], Table> = {
  i32: SCALAR_SIGNED,
  bool: SCALAR_SIGNED,
  u32: scalarIntegerTable(false),
  f32: {
    ...floatTable(f32),
    min: (a, b) => select(b, a, i32.or(f32.lt(b, a), f32.ne(a, a))),
    max: (a, b) => select(b, a, i32.or(f32.lt(a, b), f32.ne(a, a))),
    toBool: (a) => f32.ne(a, f32.const(0)),
    toI32: (a) => SCALAR.i32.min!(i32.truncS(a), i32.const(MOST_I32)),
    toU32: (a) => SCALAR.u32.min!(i32.truncU(a), i32.const(MOST_U32)),
    ...{ asI32: i32.reinterpret, asU32: i32.reinterpret },
  },
};

export function scalarOperation({ primitive, args }: Application, [a, b, c]: readonly Wasm[]): Wasm {
  if (primitive === 'select') return select(b, a, c);
  return SCALAR[args[0].kind][primitive]!(...(b ? [a, b] : [a]));
}

/** What vector code needs to know of the values around it. */
export interface Surroundings {
  /** Four copies of a word. */
  splat(word: number): Wasm;
  /** A value as a scalar, if it is the same in every lane. */
  uniform(expr: Expr): Wasm | undefined;
}

const VECTOR_FLOATS = floatTable(f32x4);
const VECTOR_BITS: Table = {
  ...{ '+': i32x4.add, '-': i32x4.sub, '*': i32x4.mul, '==': i32x4.eq, negate: i32x4.neg },
  ...{ '&': v128.and, '|': v128.or, '^': v128.xor, '!': v128.not, '~': v128.not },
  ...{ asI32: same, asU32: same, asF32: same },
};
const VECTOR_SIGNED: Table = {
  '<': i32x4.ltS,
  min: i32x4.minS,
  max: i32x4.maxS,
  abs: i32x4.abs,
  toF32: f32x4.convertS,
};
const VECTOR_UNSIGNED: Table = { '<': i32x4.ltU, min: i32x4.minU, max: i32x4.maxU, abs: same, toF32: f32x4.convertU };

/** Builds a vector from one word for each lane. */
export function fromLanes(word: (lane: number) => Wasm): Wasm {
  return times(3, (i) => i + 1).reduce((vector, lane) => i32x4.replace(vector, lane, word(lane)), i32x4.splat(word(0)));
}

function onFloats({ primitive, args }: Application, { splat }: Surroundings): Instruction | undefined {
  switch (primitive) {
    case 'min':
    case 'max': {
      const pick = primitive === 'min' ? f32x4.pmin : f32x4.pmax;
      if (args[0].op === 'constant') return pick;
      return args[1].op === 'constant' ? (a, b) => pick(b, a) : (a, b) => v128.select(pick(a, b), b, f32x4.eq(a, a));
    }
    case 'toBool':
      return (a) => f32x4.ne(a, splat(0));
    case 'toI32':
      return (a) => i32x4.minS(i32x4.truncS(a), splat(MOST_I32));
    case 'toU32':
      return (a) => i32x4.minU(i32x4.truncU(a), splat(MOST_U32));
    default:
      return VECTOR_FLOATS[primitive];
  }
}

function onIntegers({ primitive, args }: Application, { splat, uniform }: Surroundings): Instruction | undefined {
  const [left, right] = args;
  const constant = (right && constantOf(right)) ?? 0;
  const shift = isPowerOfTwo(constant) && i32.const(31 - Math.clz32(constant));
  // Processors have fewer unsigned instructions, and small numbers need none.
  const asSigned = left.kind === 'i32' || args.every(({ max }) => max < 2 ** 31);
  if (shift && primitive === '*') return (a) => i32x4.shl(a, shift);
  if (shift && left.kind === 'u32' && primitive === '/') return (a) => i32x4.shrU(a, shift);
  if (shift && left.kind === 'u32' && primitive === '%') return (a) => v128.and(a, splat(constant - 1));
  if (primitive === 'toBool') return (a) => v128.not(i32x4.eq(a, splat(0)));
  const count = (primitive === '<<' || primitive === '>>') && uniform(right);
  if (count) return (a) => (primitive === '<<' ? i32x4.shl : left.kind === 'i32' ? i32x4.shrS : i32x4.shrU)(a, count);
  return (asSigned && (left.kind === 'i32' || primitive !== 'abs') ? VECTOR_SIGNED : VECTOR_UNSIGNED)[primitive];
}

function onBools({ primitive }: Application): Instruction | undefined {
  if (primitive === 'toF32') return (a) => f32x4.convertS(i32x4.neg(a));
  return primitive === 'toI32' || primitive === 'toU32' ? i32x4.neg : undefined;
}

/** It takes one vector for each argument. */
export function vectorOperation(expr: Application, around: Surroundings): Instruction {
  const { primitive, args } = expr;
  const [{ kind }] = args;
  if (primitive === 'select') {
    return Object.is(constantOf(args[0]), 0) ? (_, b, c) => v128.and(b, c) : (a, b, c) => v128.select(b, a, c);
  }
  const special = (kind === 'f32' ? onFloats : kind === 'bool' ? onBools : onIntegers)(expr, around);
  // The rest, such as integer division, have no vector instruction.
  const byLane: Instruction = (...vectors) =>
    fromLanes((lane) =>
      scalarOperation(
        expr,
        vectors.map((vector, i) => around.uniform(args[i]) ?? i32x4.extract(vector, lane)),
      ),
    );
  return special ?? VECTOR_BITS[primitive] ?? byLane;
}
