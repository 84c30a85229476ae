// Every operator and pure built-in: its overloads, and its expansion to scalar primitives.
import * as formula from './formulas.js';
import type { Algebra, Formula } from './formulas.js';
import { BITCASTS, CONVERSIONS, type Primitive } from './primitives.js';
import type { ScalarKind, Type } from './types.js';

/**
 * `overloads` are separated by `;`. Each is `kinds parameters result`.
 *
 * - Kinds are what the element may be: `f` float, `i` signed, `u` unsigned, `b` bool.
 * - A type is a shape, then optionally a kind letter that replaces the element: `S` scalar, `V` vector, `T` either
 *   (the same throughout an overload), `2` to `4` a vector of that size, `M` a matrix, `Q` a square one.
 * - A result of `?` is worked out by the front end, as are the matrix forms of `*`.
 */
interface Builtin {
  readonly overloads: string;
  /** Absent where the name is that of a primitive, applied to each component. */
  readonly formula?: Formula;
}

const ARITHMETIC = { overloads: 'fiu T,T T;fiu V,S V;fiu S,V V' };
const ADDITIVE = { overloads: 'fiu T,T T;fiu V,S V;fiu S,V V;f M,M M' };
const EQUALITY = { overloads: 'fiub T,T Tb' };
const ORDER = { overloads: 'fiu T,T Tb' };
const FLOAT_1 = { overloads: 'f T T' };
const FLOAT_2 = { overloads: 'f T,T T' };
const INTEGER_1 = { overloads: 'iu T T' };

function define(overloads: string, expansion: Formula): Builtin {
  return { overloads, formula: expansion };
}

const TABLE = {
  '+': ADDITIVE,
  '-': ADDITIVE,
  '*': define('fiu T,T T;fiu V,S V;fiu S,V V;f M,S M;f S,M M', formula.multiply),
  '/': ARITHMETIC,
  '%': ARITHMETIC,
  '&': { overloads: 'iub T,T T' },
  '|': { overloads: 'iub T,T T' },
  '^': { overloads: 'iu T,T T' },
  '<<': { overloads: 'iu T,Tu T' },
  '>>': { overloads: 'iu T,Tu T' },
  '==': EQUALITY,
  '!=': EQUALITY,
  '<': ORDER,
  '<=': ORDER,
  '>': ORDER,
  '>=': ORDER,
  '!': { overloads: 'b T T' },
  '~': INTEGER_1,
  negate: { overloads: 'fi T T' },

  abs: { overloads: 'fiu T T' },
  acos: FLOAT_1,
  acosh: FLOAT_1,
  all: define('b T S', formula.reduce('&')),
  any: define('b T S', formula.reduce('|')),
  asin: FLOAT_1,
  asinh: FLOAT_1,
  atan: FLOAT_1,
  atan2: FLOAT_2,
  atanh: FLOAT_1,
  ceil: FLOAT_1,
  clamp: define('fiu T,T,T T', formula.clamp),
  cos: FLOAT_1,
  cosh: FLOAT_1,
  countLeadingZeros: INTEGER_1,
  countOneBits: INTEGER_1,
  countTrailingZeros: define('iu T T', formula.countTrailingZeros),
  cross: define('f 3,3 3', formula.cross),
  degrees: define('f T T', formula.scale(180 / Math.PI)),
  determinant: define('f Q S', formula.determinant),
  distance: define('f T,T S', formula.distance),
  dot: define('fiu V,V S', formula.dot),
  dot4I8Packed: define('u S,S Si', formula.dotPacked('i32')),
  dot4U8Packed: define('u S,S S', formula.dotPacked('u32')),
  exp: FLOAT_1,
  exp2: FLOAT_1,
  extractBits: define('iu T,Su,Su T', formula.extractBits),
  faceForward: define('f V,V,V V', formula.faceForward),
  firstLeadingBit: define('iu T T', formula.firstLeadingBit),
  firstTrailingBit: define('iu T T', formula.firstTrailingBit),
  floor: FLOAT_1,
  fma: define('f T,T,T T', formula.fma),
  fract: define('f T T', formula.fract),
  frexp: define('f T ?', formula.frexp),
  insertBits: define('iu T,T,Su,Su T', formula.insertBits),
  inverseSqrt: FLOAT_1,
  ldexp: { overloads: 'f T,Ti T' },
  length: define('f T S', formula.length),
  log: FLOAT_1,
  log2: FLOAT_1,
  max: { overloads: 'fiu T,T T' },
  min: { overloads: 'fiu T,T T' },
  mix: define('f T,T,T T;f V,V,S V', formula.mix),
  modf: define('f T ?', formula.modf),
  normalize: define('f V V', formula.normalize),
  pack2x16float: define('f 2 Su', formula.packHalves),
  pack2x16snorm: define('f 2 Su', formula.packNormalised('i32')),
  pack2x16unorm: define('f 2 Su', formula.packNormalised('u32')),
  pack4x8snorm: define('f 4 Su', formula.packNormalised('i32')),
  pack4x8unorm: define('f 4 Su', formula.packNormalised('u32')),
  pack4xI8: define('i 4 Su', formula.packBytes()),
  pack4xI8Clamp: define('i 4 Su', formula.packBytes([-128, 127])),
  pack4xU8: define('u 4 S', formula.packBytes()),
  pack4xU8Clamp: define('u 4 S', formula.packBytes([0, 255])),
  pow: FLOAT_2,
  quantizeToF16: define('f T T', formula.quantizeToF16),
  radians: define('f T T', formula.scale(Math.PI / 180)),
  reflect: define('f V,V V', formula.reflect),
  refract: define('f V,V,S V', formula.refract),
  reverseBits: INTEGER_1,
  round: FLOAT_1,
  saturate: define('f T T', formula.saturate),
  select: { overloads: 'fiub T,T,Sb T;fiub V,V,Vb V' },
  sign: { overloads: 'fi T T' },
  sin: FLOAT_1,
  sinh: FLOAT_1,
  smoothstep: define('f T,T,T T', formula.smoothstep),
  sqrt: FLOAT_1,
  step: define('f T,T T', formula.step),
  tan: FLOAT_1,
  tanh: FLOAT_1,
  transpose: define('f M ?', formula.transpose),
  trunc: FLOAT_1,
  unpack2x16float: define('u S 2f', formula.unpackHalves),
  unpack2x16snorm: define('u S 2f', formula.unpackNormalised('i32', 2)),
  unpack2x16unorm: define('u S 2f', formula.unpackNormalised('u32', 2)),
  unpack4x8snorm: define('u S 4f', formula.unpackNormalised('i32', 4)),
  unpack4x8unorm: define('u S 4f', formula.unpackNormalised('u32', 4)),
  unpack4xI8: define('u S 4i', formula.unpackBytes('i32')),
  unpack4xU8: define('u S 4', formula.unpackBytes('u32')),
} satisfies Record<string, Builtin>;

export type BuiltinName = keyof typeof TABLE;
export type Operation = BuiltinName | 'convert' | 'bitcast';

export const BUILTINS: Readonly<Record<BuiltinName, Builtin>> = TABLE;

/** Carries out a built-in on the flat scalars of its arguments, and gives the flat scalars of its result. */
export function expandBuiltin<T>(
  algebra: Algebra<T>,
  name: BuiltinName,
  args: T[][],
  types: readonly Type<unknown>[],
): T[] {
  return (BUILTINS[name].formula ?? formula.componentwise(name as Primitive))(algebra, args, types);
}

/** `expandBuiltin` for a `compute` instruction, which may also be a conversion or a bitcast. */
export function expandOperation<T>(
  algebra: Algebra<T>,
  node: { readonly operation: Operation; readonly type: Type; readonly args: readonly { readonly type: Type }[] },
  args: T[][],
): T[] {
  const { operation } = node;
  const types = node.args.map(({ type }) => type);
  if (operation !== 'convert' && operation !== 'bitcast') return expandBuiltin(algebra, operation, args, types);
  const { kind } = node.type as { kind: Exclude<ScalarKind, 'bool'> };
  return args[0].map((x) => algebra.apply((operation === 'convert' ? CONVERSIONS : BITCASTS)[kind], x));
}
