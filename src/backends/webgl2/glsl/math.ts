// The IR's primitives in GLSL ES 3.00, with helpers wherever GLSL is undefined, different or less accurate than WGSL.
// Those that fewer kernels use are in library.ts, bit-library.ts and half-library.ts.
import type { Primitive } from '../../../ir/primitives.js';
import type { ScalarKind } from '../../../ir/types.js';
import { bitLibrary, halfLibrary, library } from '../parts.js';
import { SCALARS } from './scalars.js';

/** One function to an entry, each after those that it calls. */
const HELPERS = [
  // Adreno wraps a bool at 16 bits if it becomes a number inside a larger expression.
  `uint wgsl_number(bool a) {
  uint number = a ? 1u : 0u;
  return number;
}`,
  `int wgsl_toInt(float a) {
  return int(clamp(isnan(a) ? 0.0 : a, -2147483648.0, 2147483520.0));
}`,
  `uint wgsl_toUint(float a) {
  return uint(min(a > 0.0 ? a : 0.0, 4294967040.0));
}`,
];

const HELPER_NAMES = /\bwgsl_\w+/g;

/** The definitions of the helpers that `code` calls, and of those that they call. */
export function helpersFor(code: string): string {
  const called = new Set(code.match(HELPER_NAMES));
  const helpers = [...HELPERS, ...[library, bitLibrary, halfLibrary].flatMap((part) => part.loaded?.HELPERS ?? [])];
  return helpers.reduceRight((text, helper) => {
    const [name, ...callees] = helper.match(HELPER_NAMES) as string[];
    if (!called.has(name)) return text;
    for (const callee of callees) called.add(callee);
    return `${helper}\n${text}`;
  }, '');
}

/**
 * `A`, `B` and `C` are the operands, and `T` is the type of the first. A table gives the forms by that operand's kind,
 * with `any` for the rest.
 */
export type Forms = Partial<Record<Primitive, string | Partial<Record<ScalarKind | 'any', string>>>>;

const FORMS: Forms = {
  '/': { u32: '(A / max(B, 1u))' },
  '%': { u32: '(A % max(B, 1u))' },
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
  abs: { u32: 'A' },
  sign: { i32: 'clamp(A, -1, 1)', u32: 'min(A, 1u)' },
  round: 'roundEven(A)',
  inverseSqrt: 'inversesqrt(A)',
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
const FORMS_WITH_LITERAL: Forms = { min: { f32: '(A < B ? A : B)' }, max: { f32: '(A > B ? A : B)' } };

/** The part that has the form of a primitive, unless this file does. `kind` is that of the first operand. */
export function libraryFor(primitive: Primitive, kind: ScalarKind): typeof library | undefined {
  if (/Half/.test(primitive)) return halfLibrary;
  if (/ldexp|exponentOf|Bits|Zeros/.test(primitive)) return bitLibrary;
  const isSigned = primitive === '%' ? kind !== 'u32' : (primitive === '/' || primitive === 'abs') && kind === 'i32';
  return isSigned || /pow|asin|acos$|atan2|^tanh/.test(primitive) ? library : undefined;
}

/** A scalar expression that needs no parentheses. `args` may be repeated. What has no form is spelt as in WGSL. */
export function primitiveGlsl(primitive: Primitive, kind: ScalarKind, args: string[]): string {
  if (kind === 'bool' && /^(to|as).32/.test(primitive))
    return primitiveGlsl(primitive, 'u32', [`wgsl_number(${args[0]})`]);
  const table = libraryFor(primitive, kind)?.code.FORMS ?? FORMS;
  const forms = (/^\(?-?\d[\d.e+-]*\)?$/.test(args[1]) && FORMS_WITH_LITERAL[primitive]) || table[primitive];
  const form = typeof forms === 'string' ? forms : (forms?.[kind] ?? forms?.any);
  if (form) return form.replace(/\b[ABCT]\b/g, (letter) => args['ABC'.indexOf(letter)] ?? SCALARS[kind]);
  return /\w/.test(primitive) ? `${primitive}(${args.join(', ')})` : `(${args[0]} ${primitive} ${args[1]})`;
}
