// Built-ins in terms of scalar primitives, following the formulas from which WGSL derives their accuracy.
import { BITCASTS, type Primitive } from './primitives.js';
import type { MatrixType, ScalarKind, Type } from './types.js';

/** Whatever stands for a scalar: a number to the constant folder, a register to an interpreter, a node to a compiler. */
export interface Algebra<T> {
  /** A constant of the named kind, or of the same kind as `like`. */
  constant(value: number, like: T | ScalarKind): T;
  apply(primitive: Primitive, ...args: T[]): T;
  isSigned(value: T): boolean;
}

/** Takes and gives flat scalars. */
export type Formula = <T>(algebra: Algebra<T>, args: T[][], types: readonly Type<unknown>[]) => T[];

type ScalarFormula = <T>(algebra: Algebra<T>, ...args: T[]) => T;
type IntegerKind = 'i32' | 'u32';

function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Applies a formula to each component. A scalar argument serves them all. */
function each(scalar: ScalarFormula): Formula {
  return (m, args) =>
    times(Math.max(...args.map((arg) => arg.length)), (i) => scalar(m, ...args.map((arg) => arg[i % arg.length])));
}

export function componentwise(primitive: Primitive): Formula {
  return each((m, ...args) => m.apply(primitive, ...args));
}

export function reduce(primitive: Primitive): Formula {
  return (m, [v]) => [v.reduce((a, b) => m.apply(primitive, a, b))];
}

/** Applies a primitive to a value and a number of the same kind. */
function withNumber<T>(m: Algebra<T>, primitive: Primitive, x: T, value: number): T {
  return m.apply(primitive, x, m.constant(value, primitive === '<<' || primitive === '>>' ? 'u32' : x));
}

function fromNumber<T>(m: Algebra<T>, value: number, x: T): T {
  return m.apply('-', m.constant(value, x), x);
}

function between<T>(m: Algebra<T>, x: T, low: number, high: number): T {
  return withNumber(m, 'min', withNumber(m, 'max', x, low), high);
}

function sumOfProducts<T>(m: Algebra<T>, a: T[], b: T[]): T {
  return a.map((x, i) => m.apply('*', x, b[i])).reduce((sum, x) => m.apply('+', sum, x));
}

function magnitude<T>(m: Algebra<T>, v: T[]): T {
  return v.length === 1 ? m.apply('abs', v[0]) : m.apply('sqrt', sumOfProducts(m, v, v));
}

export const scale = (factor: number): Formula => each((m, x) => withNumber(m, '*', x, factor));
export const clamp = each((m, x, low, high) => m.apply('min', m.apply('max', x, low), high));
export const saturate = each((m, x) => between(m, x, 0, 1));
export const fma = each((m, a, b, c) => m.apply('+', m.apply('*', a, b), c));
export const fract = each((m, x) => m.apply('-', x, m.apply('floor', x)));
export const mix = each((m, a, b, t) => sumOfProducts(m, [a, b], [fromNumber(m, 1, t), t]));
export const step = each((m, edge, x) => m.apply('select', m.constant(0, x), m.constant(1, x), m.apply('<=', edge, x)));
export const quantizeToF16 = each((m, x) => m.apply('fromHalfBits', m.apply('toHalfBits', x)));

export const smoothstep = each((m, low, high, x) => {
  const t = between(m, m.apply('/', m.apply('-', x, low), m.apply('-', high, low)), 0, 1);
  return m.apply('*', m.apply('*', t, t), fromNumber(m, 3, withNumber(m, '*', t, 2)));
});

export const modf: Formula = (m, [v]) => {
  const whole = v.map((x) => m.apply('trunc', x));
  return [...v.map((x, i) => m.apply('-', x, whole[i])), ...whole];
};

export const frexp: Formula = (m, [v]) => {
  const exponents = v.map((x) => m.apply('exponentOf', x));
  return [...v.map((x, i) => m.apply('ldexp', x, m.apply('negate', exponents[i]))), ...exponents];
};

export const dot: Formula = (m, [a, b]) => [sumOfProducts(m, a, b)];
export const length: Formula = (m, [v]) => [magnitude(m, v)];
export const distance: Formula = (m, [a, b]) => [
  magnitude(
    m,
    a.map((x, i) => m.apply('-', x, b[i])),
  ),
];

export const normalize: Formula = (m, [v]) => {
  const size = magnitude(m, v);
  return v.map((x) => m.apply('/', x, size));
};

export const cross: Formula = (m, [a, b]) =>
  times(3, (i) => {
    const [j, k] = [(i + 1) % 3, (i + 2) % 3];
    return m.apply('-', m.apply('*', a[j], b[k]), m.apply('*', a[k], b[j]));
  });

export const faceForward: Formula = (m, [normal, incident, reference]) => {
  const faces = withNumber(m, '<', sumOfProducts(m, incident, reference), 0);
  return normal.map((x) => m.apply('select', m.apply('negate', x), x, faces));
};

export const reflect: Formula = (m, [incident, normal]) => {
  const twice = withNumber(m, '*', sumOfProducts(m, normal, incident), 2);
  return incident.map((x, i) => m.apply('-', x, m.apply('*', twice, normal[i])));
};

export const refract: Formula = (m, [incident, normal, [ratio]]) => {
  const cosine = sumOfProducts(m, normal, incident);
  const k = fromNumber(m, 1, m.apply('*', m.apply('*', ratio, ratio), fromNumber(m, 1, m.apply('*', cosine, cosine))));
  const along = m.apply('+', m.apply('*', ratio, cosine), m.apply('sqrt', withNumber(m, 'max', k, 0)));
  const reflected = withNumber(m, '<', k, 0);
  return incident.map((x, i) => {
    const bent = m.apply('-', m.apply('*', ratio, x), m.apply('*', along, normal[i]));
    return m.apply('select', bent, m.constant(0, x), reflected);
  });
};

function columnsOf<T>(flat: T[], rows: number): T[][] {
  return times(flat.length / rows, (column) => flat.slice(column * rows, (column + 1) * rows));
}

function rowsOf<T>(flat: T[], rows: number): T[][] {
  return times(rows, (row) => flat.filter((_, i) => i % rows === row));
}

export const transpose: Formula = (_, [matrix], [type]) => rowsOf(matrix, (type as MatrixType).rows).flat();

export const multiply: Formula = (m, args, types) => {
  const [left, right] = types;
  const linear = types.some(({ form }) => form === 'matrix') && types.every(({ form }) => form !== 'scalar');
  if (!linear) return componentwise('*')(m, args, types);
  // A vector is one row on the left, and one column on the right.
  const rows = rowsOf(args[0], left.form === 'matrix' ? left.rows : 1);
  const columns = columnsOf(args[1], right.form === 'matrix' ? right.rows : args[1].length);
  return columns.flatMap((column) => rows.map((row) => sumOfProducts(m, row, column)));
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

export const determinant: Formula = (m, [matrix]) => [cofactorSum(m, columnsOf(matrix, Math.sqrt(matrix.length)))];

function highestBit<T>(m: Algebra<T>, x: T): T {
  return fromNumber(m, 31, m.apply('countLeadingZeros', x));
}

function lowestBit<T>(m: Algebra<T>, x: T): T {
  return m.apply('&', x, fromNumber(m, 0, x));
}

export const countTrailingZeros = each((m, x) => m.apply('countOneBits', withNumber(m, '-', lowestBit(m, x), 1)));
export const firstTrailingBit = each((m, x) => highestBit(m, lowestBit(m, x)));
export const firstLeadingBit = each((m, x) =>
  highestBit(m, m.isSigned(x) ? m.apply('^', x, withNumber(m, '>>', x, 31)) : x),
);

/** How many bits lie above a field that is cut to fit in the word, how many outside it, and whether it is empty. */
function fieldOf<T>(m: Algebra<T>, offset: T, count: T): [above: T, outside: T, empty: T] {
  const room = fromNumber(m, 32, withNumber(m, 'min', offset, 32));
  const width = m.apply('min', count, room);
  return [m.apply('-', room, width), fromNumber(m, 32, width), withNumber(m, '==', width, 0)];
}

export const extractBits = each((m, x, offset, count) => {
  const [above, outside, empty] = fieldOf(m, offset, count);
  return m.apply('select', m.apply('>>', m.apply('<<', x, above), outside), m.constant(0, x), empty);
});

export const insertBits = each((m, x, bits, offset, count) => {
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

export function packNormalised(kind: IntegerKind): Formula {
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

export function unpackNormalised(kind: IntegerKind, count: number): Formula {
  return (m, [[word]]) =>
    split(m, word, kind, count).map((x) =>
      withNumber(m, 'max', withNumber(m, '/', m.apply('toF32', x), largestField(kind, count)), -1),
    );
}

export function packBytes(limits?: [number, number]): Formula {
  return (m, [v]) => join(m, limits ? v.map((x) => between(m, x, ...limits)) : v);
}

export function unpackBytes(kind: IntegerKind): Formula {
  return (m, [[word]]) => split(m, word, kind, 4);
}

export function dotPacked(kind: IntegerKind): Formula {
  return (m, [[a], [b]]) => [sumOfProducts(m, split(m, a, kind, 4), split(m, b, kind, 4))];
}
