// The IR's primitives in GLSL ES 3.00, with helpers wherever GLSL is undefined, different or less accurate than WGSL.
import type { Primitive } from '../../../ir/primitives.js';
import type { ScalarKind } from '../../../ir/types.js';
import { SCALARS } from './scalars.js';

/** One function to an entry, each after those that it calls. */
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
  `float wgsl_pow(float a, float b) {
  float size = a == 0.0 ? (b > 0.0 ? 0.0 : uintBitsToFloat(0x7f800000u)) : pow(abs(a), b);
  float negative = fract(b) != 0.0 ? uintBitsToFloat(0x7fc00000u) : fract(b * 0.5) != 0.0 ? -size : size;
  return b == 0.0 ? 1.0 : a < 0.0 ? negative : size;
}`,
  `float wgsl_atan2(float a, float b) {
  return b == 0.0 ? sign(a) * 1.57079633 : a == 0.0 ? (b < 0.0 ? 3.14159265 : a) : atan(a, b);
}`,
  // Drivers divide one exponential by another: both overflow for a large argument, and they cancel for a small one.
  `float wgsl_tanh(float a) {
  float square = a * a;
  if (square < 0.01) return a * (1.0 + square * (square * 0.13333333 - 0.33333333));
  return sign(a) * (1.0 - 2.0 / (exp(2.0 * min(abs(a), 16.0)) + 1.0));
}`,
  `int wgsl_exponent(float a) {
  int field = floatBitsToInt(a) >> 23 & 255;
  return field == 0 || field == 255 ? 0 : field - 126;
}`,
  `float wgsl_ldexp(float a, int b) {
  int bits = floatBitsToInt(a);
  int field = bits >> 23 & 255;
  int scaled = field == 0 ? 0 : clamp(field + clamp(b, -255, 255), 0, 255);
  int fraction = scaled == 0 || scaled == 255 ? 0 : bits & 0x7fffff;
  return field == 255 ? a : intBitsToFloat(bits & ~0x7fffffff | scaled << 23 | fraction);
}`,
  `uint wgsl_ones(uint a) {
  a -= a >> 1 & 0x55555555u;
  a = (a & 0x33333333u) + (a >> 2 & 0x33333333u);
  return ((a + (a >> 4)) & 0x0f0f0f0fu) * 0x01010101u >> 24;
}`,
  `uint wgsl_leadingZeros(uint a) {
  a |= a >> 1;
  a |= a >> 2;
  a |= a >> 4;
  a |= a >> 8;
  return wgsl_ones(~(a | a >> 16));
}`,
  `uint wgsl_reverse(uint a) {
  a = (a & 0x55555555u) << 1 | a >> 1 & 0x55555555u;
  a = (a & 0x33333333u) << 2 | a >> 2 & 0x33333333u;
  a = (a & 0x0f0f0f0fu) << 4 | a >> 4 & 0x0f0f0f0fu;
  a = (a & 0x00ff00ffu) << 8 | a >> 8 & 0x00ff00ffu;
  return a << 16 | a >> 16;
}`,
  `uint wgsl_toHalf(float a) {
  uint bits = floatBitsToUint(a);
  uint size = bits & 0x7fffffffu;
  uint normal = min((size - 0x38000000u + 0xfffu + (size >> 13 & 1u)) >> 13, 0x7c00u);
  uint small = uint(roundEven(min(abs(a), 1.0) * 16777216.0));
  return size > 0x7f800000u ? 0x7e00u : bits >> 16 & 0x8000u | (size < 0x38800000u ? small : normal);
}`,
  `float wgsl_fromHalf(uint a) {
  uint size = a & 0x7fffu;
  uint normal = (size << 13) + (size < 0x7c00u ? 0x38000000u : 0x70000000u);
  uint small = floatBitsToUint(float(size) * 5.9604644775390625e-8);
  return uintBitsToFloat((a & 0x8000u) << 16 | (size < 0x400u ? small : normal));
}`,
  `int wgsl_toInt(float a) {
  return isnan(a) ? 0 : int(clamp(a, -2147483648.0, 2147483520.0));
}`,
  `uint wgsl_toUint(float a) {
  return uint(a > 0.0 ? min(a, 4294967040.0) : 0.0);
}`,
  // A sampler's address mode: 0 clamps, 1 repeats and 2 mirrors.
  `int wgsl_wrap(int at, int size, int mode) {
  if (mode == 0) return clamp(at, 0, size - 1);
  int period = size * mode;
  int rest = (at < 0 ? ~at : at) % period;
  rest = at < 0 ? period - 1 - rest : rest;
  return rest < size ? rest : period - 1 - rest;
}`,
];

/** The definitions of the helpers that `code` calls, and of those that they call. */
export function helpersFor(code: string): string {
  const called = new Set(code.match(/\bwgsl_\w+/g));
  if (!called.size) return '';
  return HELPERS.reduceRight((text, helper) => {
    const [name, ...callees] = helper.match(/wgsl_\w+/g) as string[];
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
