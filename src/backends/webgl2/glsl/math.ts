// The IR's primitives in GLSL ES 3.00, with helpers wherever GLSL is undefined, different or less accurate than WGSL.
// The helpers that only built-in functions call are in library.ts.
import type { Primitive } from '../../../ir/primitives.js';
import type { ScalarKind } from '../../../ir/types.js';
import { library } from '../parts.js';
import { SCALARS } from './scalars.js';

/** Those of operators and conversions. One function to an entry, each after those that it calls. */
const HELPERS = [
  // Adreno wraps a bool at 16 bits if it becomes a number inside a larger expression.
  `uint wgsl_number(bool a) {
  uint number = a ? 1u : 0u;
  return number;
}`,
  `uint wgsl_size(int a) {
  return a < 0 ? 0u - uint(a) : uint(a);
}`,
  `int wgsl_divide(int a, int b) {
  uint size = wgsl_size(a) / max(wgsl_size(b), 1u);
  return int((a ^ b) < 0 ? 0u - size : size);
}`,
  `int wgsl_remainder(int a, int b) {
  uint size = wgsl_size(a) % max(wgsl_size(b), 1u);
  return int(a < 0 ? 0u - size : size);
}`,
  // Division may land just beside a whole quotient, which leaves the rest one divisor out.
  `float wgsl_fmod(float a, float b) {
  float size = abs(b);
  float rest = abs(a) - size * floor(abs(a) / size);
  rest = rest < 0.0 ? rest + size : rest >= size ? rest - size : rest;
  return abs(a) < size ? a : a < 0.0 ? -rest : rest;
}`,
  `int wgsl_toInt(float a) {
  return isnan(a) ? 0 : int(clamp(a, -2147483648.0, 2147483520.0));
}`,
  `uint wgsl_toUint(float a) {
  return uint(a > 0.0 ? min(a, 4294967040.0) : 0.0);
}`,
];

const HELPER_NAMES = /\bwgsl_\w+/g;
const OWN_NAMES = /* @__PURE__ */ new Set(HELPERS.join().match(HELPER_NAMES));

function callsLibrary(code: string): boolean {
  return !!code.match(HELPER_NAMES)?.some((name) => !OWN_NAMES.has(name));
}

/** The definitions of the helpers that `code` calls, and of those that they call. */
export function helpersFor(code: string): string {
  const called = new Set(code.match(HELPER_NAMES));
  if (!called.size) return '';
  const helpers = callsLibrary(code) ? [...HELPERS, ...library.code.HELPERS] : HELPERS;
  return helpers.reduceRight((text, helper) => {
    const [name, ...callees] = helper.match(HELPER_NAMES) as string[];
    if (!called.has(name)) return text;
    for (const callee of callees) called.add(callee);
    return `${helper}\n${text}`;
  }, '');
}

/**
 * `A`, `B` and `C` are the operands, and `T` is the type of the first. A table gives the forms by that operand's kind,
 * with `any` for the rest. What is missing is spelt as in WGSL.
 */
const FORMS: Partial<Record<Primitive, string | Partial<Record<ScalarKind | 'any', string>>>> = {
  '/': { i32: 'wgsl_divide(A, B)', u32: '(A / max(B, 1u))' },
  '%': { i32: 'wgsl_remainder(A, B)', u32: '(A % max(B, 1u))', f32: 'wgsl_fmod(A, B)' },
  '&': { bool: '(A && B)' },
  '|': { bool: '(A || B)' },
  '^': { bool: '(A != B)' },
  '<<': '(A << (B & 31u))',
  '>>': '(A >> (B & 31u))',
  '!': '(!A)',
  '~': '(~A)',
  negate: { f32: '(- A)', any: 'T(0u - uint(A))' },
  select: '(C ? B : A)',
  min: { f32: '(B < A || isnan(A) ? B : A)' },
  max: { f32: '(B > A || isnan(A) ? B : A)' },
  abs: { i32: 'int(wgsl_size(A))', u32: 'A' },
  sign: { i32: 'clamp(A, -1, 1)', u32: 'min(A, 1u)' },
  round: 'roundEven(A)',
  inverseSqrt: 'inversesqrt(A)',
  pow: 'wgsl_pow(A, B)',
  // Mesa's own are short polynomials, outside WGSL's bounds.
  asin: 'wgsl_atan2(A, sqrt((1.0 - A) * (1.0 + A)))',
  acos: 'wgsl_atan2(sqrt((1.0 - A) * (1.0 + A)), A)',
  atan2: 'wgsl_atan2(A, B)',
  tanh: 'wgsl_tanh(A)',
  asinh: '(sign(A) * asinh(abs(A)))',
  ldexp: 'wgsl_ldexp(A, B)',
  exponentOf: 'wgsl_exponent(A)',
  countOneBits: 'T(wgsl_ones(uint(A)))',
  countLeadingZeros: 'T(wgsl_leadingZeros(uint(A)))',
  reverseBits: 'T(wgsl_reverse(uint(A)))',
  toHalfBits: 'wgsl_toHalf(A)',
  fromHalfBits: 'wgsl_fromHalf(uint(A))',
  toBool: { bool: 'A', any: '(A != T(0))' },
  mediump: 'A',
  toF32: 'float(A)',
  toI32: { f32: 'wgsl_toInt(A)', any: 'int(A)' },
  toU32: { f32: 'wgsl_toUint(A)', any: 'uint(A)' },
  asF32: { f32: 'A', any: 'uintBitsToFloat(uint(A))' },
  asI32: { f32: 'floatBitsToInt(A)', any: 'int(A)' },
  asU32: { f32: 'floatBitsToUint(A)', any: 'uint(A)' },
};

/** A literal is not a NaN, so one comparison settles which operand wins. */
const FORMS_WITH_LITERAL: typeof FORMS = { min: { f32: '(A < B ? A : B)' }, max: { f32: '(A > B ? A : B)' } };

/** A scalar expression that needs no parentheses. `kind` is that of the first operand; `args` may be repeated. */
export function primitiveGlsl(primitive: Primitive, kind: ScalarKind, args: string[]): string {
  if (kind === 'bool' && /^(to|as).32/.test(primitive))
    return primitiveGlsl(primitive, 'u32', [`wgsl_number(${args[0]})`]);
  const forms = (/^\(?-?\d[\d.e+-]*\)?$/.test(args[1]) && FORMS_WITH_LITERAL[primitive]) || FORMS[primitive];
  const form = typeof forms === 'string' ? forms : (forms?.[kind] ?? forms?.any);
  if (form) return form.replace(/\b[ABCT]\b/g, (letter) => args['ABC'.indexOf(letter)] ?? SCALARS[kind]);
  return /\w/.test(primitive) ? `${primitive}(${args.join(', ')})` : `(${args[0]} ${primitive} ${args[1]})`;
}

export function needsLibrary(primitive: Primitive): boolean {
  return callsLibrary(JSON.stringify(FORMS[primitive] ?? ''));
}
