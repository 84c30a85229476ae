import { expect } from 'chai';
import { HEADER } from '../../../src/backends/webgl2/glsl/header.js';
import { helpersFor, primitiveGlsl } from '../../../src/backends/webgl2/glsl/math.js';
import { PRIMITIVES, RESULT_KINDS, evaluate, fromBits, toBits, toKind } from '../../../src/ir/primitives.js';
import { forEachBackend } from '../../support/backends.mjs';
import { integers, readWords, sheetOf, useGpu } from './use-gpu.mjs';

const next = integers(7);
const between = (low, high) => Array.from({ length: 24 }, () => low + ((high - low) * next()) / 2 ** 32);
const INTEGERS = [0, 1, 2, 3, 7, 31, 32, 33, -1, -2, -3, -7, 2 ** 31, 2 ** 31 - 1, 2 ** 24 + 1, ...between(0, 2 ** 32)];
const FLOATS = [0, 0.5, 1, 1.5, 2.5, 3, 6, 49, 1e-6, 1e9, 3e9, 5e9].flatMap((x) => [x, -x]).concat(between(-9, 9));
const SPECIALS = [...FLOATS, NaN, Infinity, -Infinity];
const HALVES = [
  65504,
  65519.9,
  65520,
  2 ** -14,
  2 ** -24,
  2 ** -25,
  3 * 2 ** -25,
  1 + 2 ** -11,
  1 + 3 * 2 ** -11,
  6.1e-5,
];
const POSITIVE = [1e-20, 1e-3, 1, 2, 1e20, ...between(0.01, 50)];
const DEFAULTS = { bool: [0, 1], i32: INTEGERS, u32: INTEGERS, f32: FLOATS };

// WGSL's bounds on the error of each operation.
const ulps = (count) => (x) => count * 2 ** (Math.floor(Math.log2(Math.abs(x))) - 23);
const absolute = (error) => () => error;
const worse = (f, g) => (x) => Math.max(f(x), g(x));
const exponential = (x, a) => ulps(3 + 2 * Math.abs(a))(x);
const logarithmic = (x, a) => (a >= 0.5 && a <= 2 ? 2 ** -21 : ulps(3)(x));
const hyperbolic = (_, a) => exponential(Math.exp(Math.abs(a)), a) + 2 ** -22;

/** Primitives, the kinds of their first operand, their count of operands, and any inputs or bound of their own. */
const GROUPS = [
  ['+ - * == != < <= > >= min max', 'i32 u32 f32', 2],
  ['min max == != < >=', 'f32', 2, { a: SPECIALS, b: SPECIALS }],
  ['/ % & | ^', 'i32 u32', 2],
  ['& | ^ == !=', 'bool', 2],
  ['<< >>', 'i32 u32', 2, { second: 'u32' }],
  ['!', 'bool', 1],
  ['~ countOneBits countLeadingZeros reverseBits', 'i32 u32', 1],
  ['negate abs sign asF32 asI32 asU32', 'i32 u32 f32', 1, { integers: [0, 2 ** 31, 0x3f800001, 0xc1234567] }],
  ['negate abs sign', 'i32', 1],
  ['select', 'bool i32 u32 f32', 3],
  ['floor ceil trunc round exponentOf mediump', 'f32', 1],
  ['toBool toI32 toU32', 'bool i32 u32', 1],
  ['toBool toI32 toU32', 'f32', 1, { a: SPECIALS }],
  ['toF32', 'bool i32 u32 f32', 1, { bound: ulps(1) }],
  ['toHalfBits', 'f32', 1, { a: [...SPECIALS, ...HALVES, ...between(0, 1e-4)] }],
  ['fromHalfBits', 'u32', 1, { a: [...INTEGERS, 0x3ff, 0x400, 0x7bff, 0x7c00, 0xfc00, 0x8001] }],
  ['ldexp', 'f32', 2, { second: 'i32', b: [0, 1, -1, 90, -90, 127, 140, -400, 2 ** 31 - 1, -(2 ** 31)] }],
  ['/', 'f32', 2, { b: FLOATS.filter(Boolean), bound: ulps(2.5) }],
  ['%', 'f32', 2, { a: [0, 6, -6, 7, -7, 49, 5.5, 1e6, 9999], b: [1, 3, -3, 7, 49, 0.25, 41, 1e30] }],
  ['sqrt inverseSqrt', 'f32', 1, { a: POSITIVE, bound: ulps(4.5) }],
  ['exp exp2', 'f32', 1, { a: between(-40, 40), bound: exponential }],
  ['log log2', 'f32', 1, { a: POSITIVE, bound: logarithmic }],
  ['pow', 'f32', 2, { a: [0, 1, -2, ...between(0.1, 9)], b: [0, 1, 2, 3, -1, 0.5, 2.2], bound: ulps(32) }],
  ['sin cos', 'f32', 1, { a: between(-Math.PI, Math.PI), bound: absolute(2 ** -11) }],
  ['tan', 'f32', 1, { a: between(-1, 1), bound: (x, a) => (2 ** -11 * (1 + Math.abs(x))) / Math.cos(a) }],
  ['asin acos', 'f32', 1, { a: [0, 1, -1, ...between(-1, 1)], bound: worse(absolute(6.77e-5), ulps(4096)) }],
  ['atan', 'f32', 1, { bound: ulps(4096) }],
  ['atan2', 'f32', 2, { a: [0, ...between(-9, 9)], b: [0, ...between(-9, 9)], bound: ulps(4096) }],
  ['sinh cosh', 'f32', 1, { a: between(-9, 9), bound: hyperbolic }],
  ['tanh', 'f32', 1, { a: [...FLOATS, 0.09, 0.11, 100], bound: absolute(1e-5) }],
  ['asinh', 'f32', 1, { a: [-1e4, ...between(-9, 9)], bound: worse(absolute(2 ** -20), ulps(8)) }],
  ['acosh', 'f32', 1, { a: between(1.1, 50), bound: worse(absolute(2 ** -20), ulps(8)) }],
  ['atanh', 'f32', 1, { a: between(-0.9, 0.9), bound: absolute(2 ** -20) }],
];

const FROM_BITS = { bool: '(# != 0u)', i32: 'int(#)', u32: '#', f32: 'uintBitsToFloat(#)' };
const TO_BITS = { bool: '(# ? 1u : 0u)', i32: 'uint(#)', u32: '#', f32: 'floatBitsToUint(#)' };

/** Evaluates up to four expressions of `a`, `b` and `c` for each row of operands. */
async function run(gpu, expressions, kinds, rows) {
  const words = Uint32Array.from(rows.flatMap((row) => [0, 1, 2, 3].map((i) => toBits(row[i] ?? 0, kinds[i]))));
  const types = { bool: 'bool', i32: 'int', u32: 'uint', f32: 'float' };
  const operands = kinds.map((kind, i) => `${types[kind]} ${'abc'[i]} = ${FROM_BITS[kind].replace('#', `row[${i}]`)};`);
  const main = `void main() {
  uvec4 row = texelFetch(rows, ivec2(gl_FragCoord.xy), 0);
  ${operands.join(' ')}
  o = uvec4(${[0, 1, 2, 3].map((i) => expressions[i] ?? '0u').join(', ')});
}`;
  const target = gpu.acquire(rows.length, 1, 'rgba32ui');
  const fragment = `${HEADER}uniform usampler2D rows; out uvec4 o;\n${helpersFor(main)}${main}`;
  gpu.draw({ fragment, uniforms: { rows: sheetOf(gpu, rows.length, 1, words) }, targets: [target] });
  return readWords(gpu, target);
}

async function check(gpu, primitives, kind, arity, { a, b, integers, second = kind, bound, literal } = {}) {
  const kinds = [kind, second, 'bool'].slice(0, arity);
  const firsts = (a ?? (kind !== 'f32' && integers)) || DEFAULTS[kind];
  const seconds = arity > 1 ? (b ?? DEFAULTS[second]) : [0];
  const rows = firsts.flatMap((x) => seconds.map((y) => [toKind(x, kind), toKind(y, second), next(2)]));
  const args = ['a', literal ?? 'b', 'c'].slice(0, arity);
  const resultKind = (primitive) => RESULT_KINDS[primitive] ?? kind;
  const expressions = primitives.map((p) => TO_BITS[resultKind(p)].replace('#', primitiveGlsl(p, kind, args)));
  const results = await run(gpu, expressions, kinds, rows);
  primitives.forEach((primitive, column) =>
    rows.forEach((row, i) => {
      const expected = evaluate(primitive, kind, ...row);
      const actual = fromBits(results[4 * i + column], resultKind(primitive));
      const close = Math.abs(actual - expected) <= (bound?.(expected, row[0]) ?? 0);
      if (close || Object.is(actual, expected)) return;
      expect.fail(`${primitive}(${row.slice(0, arity)}) of ${kind} gave ${actual}, not ${expected}`);
    }),
  );
}

forEachBackend(() => {
  describe('primitives in GLSL', () => {
    const context = useGpu();

    it('are all tested here', () => {
      expect([...new Set(GROUPS.flatMap(([names]) => names.split(' ')))]).to.have.members(Object.keys(PRIMITIVES));
    });

    for (const [names, kinds, arity, options] of GROUPS) {
      it(`${names} of ${kinds}`, async () => {
        const primitives = names.split(' ');
        const fours = primitives.flatMap((_, i) => (i % 4 ? [] : [primitives.slice(i, i + 4)]));
        const runs = kinds.split(' ').flatMap((kind) => fours.map((four) => [four, kind, arity, options]));
        await Promise.all(runs.map((args) => check(context.gpu, ...args)));
      });
    }

    it('take literals', async () => {
      await check(context.gpu, ['min', 'max', '-'], 'f32', 2, { a: SPECIALS, b: [-1.5], literal: '-1.5' });
      await check(context.gpu, ['/', '%'], 'i32', 2, { b: [-1], literal: '-1' });
      await check(context.gpu, ['/', '%', '<<'], 'u32', 2, { b: [0], literal: '0u' });
    });

    it('bring only the helpers that are called', () => {
      expect(helpersFor('a + b')).to.equal('');
      expect(helpersFor('wgsl_divide(a, b)').match(/(?<=^\w+ )wgsl_\w+/gm)).to.eql([
        'wgsl_signed',
        'wgsl_size',
        'wgsl_divide',
      ]);
    });
  });
}, ['webgl2']);
