// The operators and pure built-ins, with their overloads. What each does is in builtins.ts.
import type { BIT_BUILTINS } from './bit-signatures.js';

const ARITHMETIC = 'fiu T,T T;fiu V,S V;fiu S,V V';
const EQUALITY = 'fiub T,T Tb';
const ORDER = 'fiu T,T Tb';
const FLOAT_1 = 'f T T';
const FLOAT_2 = 'f T,T T';

/**
 * Overloads are separated by `;`. Each is `kinds parameters result`.
 *
 * - Kinds are what the element may be: `f` float, `i` signed, `u` unsigned, `b` bool.
 * - A type is a shape, then optionally a kind letter that replaces the element: `S` scalar, `V` vector, `T` either
 *   (the same throughout an overload), `2` to `4` a vector of that size.
 * - A type of `?` is worked out by the front end. So is every overload that takes a matrix, in wgsl/check/matrices.ts.
 */
export const BUILTINS = {
  '+': ARITHMETIC,
  '-': ARITHMETIC,
  '*': ARITHMETIC,
  '/': ARITHMETIC,
  '%': ARITHMETIC,
  '&': 'iub T,T T',
  '|': 'iub T,T T',
  '^': 'iu T,T T',
  '<<': 'iu T,Tu T',
  '>>': 'iu T,Tu T',
  '==': EQUALITY,
  '!=': EQUALITY,
  '<': ORDER,
  '<=': ORDER,
  '>': ORDER,
  '>=': ORDER,
  '!': 'b T T',
  '~': 'iu T T',
  negate: 'fi T T',

  abs: 'fiu T T',
  acos: FLOAT_1,
  acosh: FLOAT_1,
  all: 'b T S',
  any: 'b T S',
  asin: FLOAT_1,
  asinh: FLOAT_1,
  atan: FLOAT_1,
  atan2: FLOAT_2,
  atanh: FLOAT_1,
  ceil: FLOAT_1,
  clamp: 'fiu T,T,T T',
  cos: FLOAT_1,
  cosh: FLOAT_1,
  cross: 'f 3,3 3',
  degrees: 'f T T',
  determinant: 'f ? ?',
  distance: 'f T,T S',
  dot: 'fiu V,V S',
  exp: FLOAT_1,
  exp2: FLOAT_1,
  faceForward: 'f V,V,V V',
  floor: FLOAT_1,
  fma: 'f T,T,T T',
  fract: 'f T T',
  inverseSqrt: FLOAT_1,
  length: 'f T S',
  log: FLOAT_1,
  log2: FLOAT_1,
  max: 'fiu T,T T',
  min: 'fiu T,T T',
  mix: 'f T,T,T T;f V,V,S V',
  normalize: 'f V V',
  pow: FLOAT_2,
  radians: 'f T T',
  reflect: 'f V,V V',
  refract: 'f V,V,S V',
  round: FLOAT_1,
  saturate: 'f T T',
  select: 'fiub T,T,Sb T;fiub V,V,Vb V',
  sign: 'fi T T',
  sin: FLOAT_1,
  sinh: FLOAT_1,
  smoothstep: 'f T,T,T T',
  sqrt: FLOAT_1,
  step: 'f T,T T',
  tan: FLOAT_1,
  tanh: FLOAT_1,
  transpose: 'f ? ?',
  trunc: FLOAT_1,
};

/** These take a float apart, or put one together. Their overloads are in wgsl/check/float-parts.ts. */
export const FLOAT_PART_BUILTINS = ['frexp', 'ldexp', 'modf'] as const;
export type FloatPartBuiltin = (typeof FLOAT_PART_BUILTINS)[number];

/** An operator, or a built-in whose overloads are in `BUILTINS`. */
export type PlainBuiltin = keyof typeof BUILTINS;
export type BuiltinName = PlainBuiltin | keyof typeof BIT_BUILTINS | FloatPartBuiltin;
