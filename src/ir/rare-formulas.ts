// The formulas of the built-ins that few kernels use: those that take numbers apart, pack them, or find a determinant.
import {
  between,
  columnsOf,
  each,
  fromNumber,
  sumOfProducts,
  times,
  withNumber,
  type Algebra,
  type CommonBuiltin,
  type Formula,
} from './formulas.js';
import { BITCASTS, type Primitive } from './primitives.js';
import type { BuiltinName } from './signatures.js';

type IntegerKind = 'i32' | 'u32';

export type RareBuiltin = Exclude<BuiltinName, Primitive | CommonBuiltin>;

const quantizeToF16 = each((m, x) => m.apply('fromHalfBits', m.apply('toHalfBits', x)));

const modf: Formula = (m, [v]) => {
  const whole = v.map((x) => m.apply('trunc', x));
  return [...v.map((x, i) => m.apply('-', x, whole[i])), ...whole];
};

const frexp: Formula = (m, [v]) => {
  const exponents = v.map((x) => m.apply('exponentOf', x));
  return [...v.map((x, i) => m.apply('ldexp', x, m.apply('negate', exponents[i]))), ...exponents];
};

function cofactorSum<T>(m: Algebra<T>, [first, ...rest]: T[][]): T {
  if (rest.length === 0) return first[0];
  return first
    .map((x, row) =>
      m.apply(
        '*',
        x,
        cofactorSum(
          m,
          rest.map((column) => column.filter((_, i) => i !== row)),
        ),
      ),
    )
    .reduce((sum, term, row) => m.apply(row % 2 ? '-' : '+', sum, term));
}

const determinant: Formula = (m, [matrix]) => [cofactorSum(m, columnsOf(matrix, Math.sqrt(matrix.length)))];

function highestBit<T>(m: Algebra<T>, x: T): T {
  return fromNumber(m, 31, m.apply('countLeadingZeros', x));
}

function lowestBit<T>(m: Algebra<T>, x: T): T {
  return m.apply('&', x, fromNumber(m, 0, x));
}

const countTrailingZeros = each((m, x) => m.apply('countOneBits', withNumber(m, '-', lowestBit(m, x), 1)));
const firstTrailingBit = each((m, x) => highestBit(m, lowestBit(m, x)));
const firstLeadingBit = each((m, x) => highestBit(m, m.isSigned(x) ? m.apply('^', x, withNumber(m, '>>', x, 31)) : x));

/** How many bits lie above a field that is cut to fit in the word, how many outside it, and whether it is empty. */
function fieldOf<T>(m: Algebra<T>, offset: T, count: T): [above: T, outside: T, empty: T] {
  const room = fromNumber(m, 32, withNumber(m, 'min', offset, 32));
  const width = m.apply('min', count, room);
  return [m.apply('-', room, width), fromNumber(m, 32, width), withNumber(m, '==', width, 0)];
}

const extractBits = each((m, x, offset, count) => {
  const [above, outside, empty] = fieldOf(m, offset, count);
  return m.apply('select', m.apply('>>', m.apply('<<', x, above), outside), m.constant(0, x), empty);
});

const insertBits = each((m, x, bits, offset, count) => {
  const [above, outside, empty] = fieldOf(m, offset, count);
  const ones = m.apply('>>', m.apply('<<', m.constant(0xffffffff, 'u32'), outside), above);
  const mask = m.isSigned(x) ? m.apply('asI32', ones) : ones;
  const changes = m.apply('&', m.apply('^', x, m.apply('<<', bits, offset)), mask);
  return m.apply('select', m.apply('^', x, changes), x, empty);
});

/** Joins equal fields into a u32, the first in the low bits. */
function join<T>(m: Algebra<T>, fields: T[]): T[] {
  const width = 32 / fields.length;
  const placed = fields.map((x, i) =>
    withNumber(m, '<<', withNumber(m, '&', m.apply('asU32', x), 2 ** width - 1), i * width),
  );
  return [placed.reduce((a, b) => m.apply('|', a, b))];
}

function split<T>(m: Algebra<T>, word: T, kind: IntegerKind, count: number): T[] {
  const width = 32 / count;
  const typed = m.apply(BITCASTS[kind], word);
  return times(count, (i) => withNumber(m, '>>', withNumber(m, '<<', typed, 32 - (i + 1) * width), 32 - width));
}

function largestField(kind: IntegerKind, count: number): number {
  return 2 ** (32 / count - (kind === 'i32' ? 1 : 0)) - 1;
}

export const packHalves: Formula = (m, [v]) =>
  join(
    m,
    v.map((x) => m.apply('toHalfBits', x)),
  );
export const unpackHalves: Formula = (m, [[word]]) => split(m, word, 'u32', 2).map((x) => m.apply('fromHalfBits', x));

function packNormalised(kind: IntegerKind): Formula {
  return (m, [v]) => {
    const scaled = v.map((x) =>
      withNumber(m, '*', between(m, x, kind === 'i32' ? -1 : 0, 1), largestField(kind, v.length)),
    );
    return join(
      m,
      scaled.map((x) => m.apply('toI32', m.apply('floor', withNumber(m, '+', x, 0.5)))),
    );
  };
}

function unpackNormalised(kind: IntegerKind, count: number): Formula {
  return (m, [[word]]) =>
    split(m, word, kind, count).map((x) =>
      withNumber(m, 'max', withNumber(m, '/', m.apply('toF32', x), largestField(kind, count)), -1),
    );
}

function packBytes(limits?: [number, number]): Formula {
  return (m, [v]) => join(m, limits ? v.map((x) => between(m, x, ...limits)) : v);
}

function unpackBytes(kind: IntegerKind): Formula {
  return (m, [[word]]) => split(m, word, kind, 4);
}

function dotPacked(kind: IntegerKind): Formula {
  return (m, [[a], [b]]) => [sumOfProducts(m, split(m, a, kind, 4), split(m, b, kind, 4))];
}

export const RARE_FORMULAS: Record<RareBuiltin, Formula> = {
  countTrailingZeros,
  determinant,
  dot4I8Packed: dotPacked('i32'),
  dot4U8Packed: dotPacked('u32'),
  extractBits,
  firstLeadingBit,
  firstTrailingBit,
  frexp,
  insertBits,
  modf,
  pack2x16float: packHalves,
  pack2x16snorm: packNormalised('i32'),
  pack2x16unorm: packNormalised('u32'),
  pack4x8snorm: packNormalised('i32'),
  pack4x8unorm: packNormalised('u32'),
  pack4xI8: packBytes(),
  pack4xI8Clamp: packBytes([-128, 127]),
  pack4xU8: packBytes(),
  pack4xU8Clamp: packBytes([0, 255]),
  quantizeToF16,
  unpack2x16float: unpackHalves,
  unpack2x16snorm: unpackNormalised('i32', 2),
  unpack2x16unorm: unpackNormalised('u32', 2),
  unpack4x8snorm: unpackNormalised('i32', 4),
  unpack4x8unorm: unpackNormalised('u32', 4),
  unpack4xI8: unpackBytes('i32'),
  unpack4xU8: unpackBytes('u32'),
};
