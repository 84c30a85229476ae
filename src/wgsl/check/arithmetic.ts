// Scalar arithmetic for const-expressions: the IR's primitives, with abstract numbers, and with errors for bad results.
import type { Algebra } from '../../ir/formulas.js';
import { LARGEST_HALF } from '../../ir/half.js';
import { CONVERSIONS, evaluate, PRIMITIVES, RESULT_KINDS, toKind, type Primitive } from '../../ir/primitives.js';
import type { ScalarKind, ValueKind } from '../../ir/types.js';
import type { Blame } from '../fault.js';
import type { Context, Scalar } from './context.js';
import { concreteKind, FLOAT, INT, isAbstract, isFloat, type Kind } from './types.js';

export interface Typed {
  readonly kind: Kind;
  readonly value: Scalar;
}

export function scalarOf(value: number, kind: Kind): Scalar {
  return kind === INT ? BigInt(value) : kind === FLOAT ? value : toKind(value, kind);
}

export function fits(value: Scalar, kind: Kind): boolean {
  if (kind === 'f16') return Math.abs(Number(value)) <= LARGEST_HALF;
  if (isFloat(kind)) return Number.isFinite(scalarOf(Number(value), kind));
  const half = kind === INT ? 2 ** 63 : 2 ** 31;
  return kind === 'u32' ? value >= 0 && value < 2 * half : value >= -half && value < half;
}

/** Converts a scalar as a value constructor does, which for abstract numbers is also how WGSL does it unasked. */
export function convertScalar(
  context: Context,
  value: Scalar,
  from: Kind,
  to: Kind,
  stage: number,
  span: Blame,
): Scalar {
  const number = Number(value);
  if (!isAbstract(from) && to !== 'f16') return evaluate(CONVERSIONS[to as ScalarKind], from as ValueKind, number);
  // The only integers among abstract floats are the exponents from `frexp`, and they stay integers.
  if (from === FLOAT && typeof value === 'bigint') return number;
  if (to === 'bool') return +(number !== 0);
  if (from === FLOAT && !isFloat(to)) {
    const [low, high] = to === 'u32' ? [0, 2 ** 32 - 1] : [-(2 ** 31), 2 ** 31 - 1];
    return scalarOf(Math.min(Math.max(number, low), high), to);
  }
  if (fits(value, to)) return scalarOf(number, to);
  context.badValue(stage, `${value} does not fit in '${to}'`, span);
  return 0;
}

/** The primitives whose meaning in the IR holds for 32 bits only. The others work on bigints as they are. */
const WIDE: Partial<Record<Primitive, (a: bigint, b: bigint) => Scalar>> = {
  '*': (a, b) => a * b,
  '/': (a, b) => b && a / b,
  '%': (a, b) => b && a % b,
  // Any longer shift gives the same result, or the same overflow.
  '<<': (a, b) => a << BigInt(b > 64 ? 64 : b),
  '>>': (a, b) => a >> BigInt(b),
  abs: (a) => (a < 0 ? -a : a),
  sign: (a) => Math.sign(Number(a)),
};

function applyAbstract(primitive: Primitive, kind: Kind, [a, b, c]: Scalar[]): Scalar {
  const meaning = PRIMITIVES[primitive];
  if (kind === FLOAT) return meaning(Number(a), Number(b), Number(c), 'f32');
  const wide = WIDE[primitive];
  return wide ? wide(a as bigint, b as bigint) : meaning(a as number, b as number, c as number, 'i32');
}

/** Where a result is bad and `badValue` lets it pass, evaluation goes on with zero. */
export function constantAlgebra(context: Context, stage: number, span: Blame): Algebra<Typed> {
  return {
    constant(value, like) {
      const kind = typeof like === 'string' ? like : like.kind;
      return { kind, value: scalarOf(value, kind) };
    },
    isSigned: ({ kind }) => kind !== 'u32',
    apply(primitive, ...args) {
      const from = args[0].kind;
      const values = args.map(({ value }) => value);
      const kind = from === FLOAT && primitive === 'exponentOf' ? INT : (RESULT_KINDS[primitive] ?? from);
      const value = isAbstract(from)
        ? applyAbstract(primitive, from, values)
        : evaluate(primitive, concreteKind(from), ...(values as [number, number, number]));
      if (fits(value, kind)) return { kind, value: kind === INT ? BigInt(value) : value };
      context.badValue(
        stage,
        value !== value ? 'the result is not a number' : `the result does not fit in '${kind}'`,
        span,
      );
      return { kind, value: scalarOf(0, kind) };
    },
  };
}
