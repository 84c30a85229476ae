// Built-ins in terms of scalar primitives, following the formulas from which WGSL derives their accuracy.
// Those that few kernels use are in rare-formulas.ts.
import { PRIMITIVES, type Primitive } from './primitives.js';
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

export function times<T>(count: number, make: (index: number) => T): T[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Applies a formula to each component. A scalar argument serves them all. */
export function each(scalar: ScalarFormula): Formula {
  return (m, args) =>
    times(Math.max(...args.map((arg) => arg.length)), (i) => scalar(m, ...args.map((arg) => arg[i % arg.length])));
}

function componentwise(primitive: Primitive): Formula {
  return each((m, ...args) => m.apply(primitive, ...args));
}

function reduce(primitive: Primitive): Formula {
  return (m, [v]) => [v.reduce((a, b) => m.apply(primitive, a, b))];
}

/** Applies a primitive to a value and a number of the same kind. */
export function withNumber<T>(m: Algebra<T>, primitive: Primitive, x: T, value: number): T {
  return m.apply(primitive, x, m.constant(value, primitive === '<<' || primitive === '>>' ? 'u32' : x));
}

export function fromNumber<T>(m: Algebra<T>, value: number, x: T): T {
  return m.apply('-', m.constant(value, x), x);
}

export function between<T>(m: Algebra<T>, x: T, low: number, high: number): T {
  return withNumber(m, 'min', withNumber(m, 'max', x, low), high);
}

export function sumOfProducts<T>(m: Algebra<T>, a: T[], b: T[]): T {
  return a.map((x, i) => m.apply('*', x, b[i])).reduce((sum, x) => m.apply('+', sum, x));
}

function magnitude<T>(m: Algebra<T>, v: T[]): T {
  return v.length === 1 ? m.apply('abs', v[0]) : m.apply('sqrt', sumOfProducts(m, v, v));
}

const scale = (factor: number): Formula => each((m, x) => withNumber(m, '*', x, factor));
const clamp = each((m, x, low, high) => m.apply('min', m.apply('max', x, low), high));
const saturate = each((m, x) => between(m, x, 0, 1));
const fma = each((m, a, b, c) => m.apply('+', m.apply('*', a, b), c));
const fract = each((m, x) => m.apply('-', x, m.apply('floor', x)));
const mix = each((m, a, b, t) => sumOfProducts(m, [a, b], [fromNumber(m, 1, t), t]));
const step = each((m, edge, x) => m.apply('select', m.constant(0, x), m.constant(1, x), m.apply('<=', edge, x)));

const smoothstep = each((m, low, high, x) => {
  const t = between(m, m.apply('/', m.apply('-', x, low), m.apply('-', high, low)), 0, 1);
  return m.apply('*', m.apply('*', t, t), fromNumber(m, 3, withNumber(m, '*', t, 2)));
});

const dot: Formula = (m, [a, b]) => [sumOfProducts(m, a, b)];
const length: Formula = (m, [v]) => [magnitude(m, v)];
const distance: Formula = (m, [a, b]) => [
  magnitude(
    m,
    a.map((x, i) => m.apply('-', x, b[i])),
  ),
];

const normalize: Formula = (m, [v]) => {
  const size = magnitude(m, v);
  return v.map((x) => m.apply('/', x, size));
};

const cross: Formula = (m, [a, b]) =>
  times(3, (i) => {
    const [j, k] = [(i + 1) % 3, (i + 2) % 3];
    return m.apply('-', m.apply('*', a[j], b[k]), m.apply('*', a[k], b[j]));
  });

const faceForward: Formula = (m, [normal, incident, reference]) => {
  const faces = withNumber(m, '<', sumOfProducts(m, incident, reference), 0);
  return normal.map((x) => m.apply('select', m.apply('negate', x), x, faces));
};

const reflect: Formula = (m, [incident, normal]) => {
  const twice = withNumber(m, '*', sumOfProducts(m, normal, incident), 2);
  return incident.map((x, i) => m.apply('-', x, m.apply('*', twice, normal[i])));
};

const refract: Formula = (m, [incident, normal, [ratio]]) => {
  const cosine = sumOfProducts(m, normal, incident);
  const k = fromNumber(m, 1, m.apply('*', m.apply('*', ratio, ratio), fromNumber(m, 1, m.apply('*', cosine, cosine))));
  const along = m.apply('+', m.apply('*', ratio, cosine), m.apply('sqrt', withNumber(m, 'max', k, 0)));
  const reflected = withNumber(m, '<', k, 0);
  return incident.map((x, i) => {
    const bent = m.apply('-', m.apply('*', ratio, x), m.apply('*', along, normal[i]));
    return m.apply('select', bent, m.constant(0, x), reflected);
  });
};

export function columnsOf<T>(flat: T[], rows: number): T[][] {
  return times(flat.length / rows, (column) => flat.slice(column * rows, (column + 1) * rows));
}

function rowsOf<T>(flat: T[], rows: number): T[][] {
  return times(rows, (row) => flat.filter((_, i) => i % rows === row));
}

const transpose: Formula = (_, [matrix], [type]) => rowsOf(matrix, (type as MatrixType).rows).flat();

const multiply: Formula = (m, args, types) => {
  const [left, right] = types;
  const linear = types.some(({ form }) => form === 'matrix') && types.every(({ form }) => form !== 'scalar');
  if (!linear) return componentwise('*')(m, args, types);
  // A vector is one row on the left, and one column on the right.
  const rows = rowsOf(args[0], left.form === 'matrix' ? left.rows : 1);
  const columns = columnsOf(args[1], right.form === 'matrix' ? right.rows : args[1].length);
  return columns.flatMap((column) => rows.map((row) => sumOfProducts(m, row, column)));
};

const FORMULAS = {
  '*': multiply,
  all: reduce('&'),
  any: reduce('|'),
  clamp,
  cross,
  degrees: scale(180 / Math.PI),
  distance,
  dot,
  faceForward,
  fma,
  fract,
  length,
  mix,
  normalize,
  radians: scale(Math.PI / 180),
  reflect,
  refract,
  saturate,
  smoothstep,
  step,
  transpose,
};

export type CommonBuiltin = keyof typeof FORMULAS;

/** The name of a primitive means that it is applied to each component. Undefined for a rare built-in. */
export function commonFormula(name: string): Formula | undefined {
  return FORMULAS[name as CommonBuiltin] ?? (name in PRIMITIVES ? componentwise(name as Primitive) : undefined);
}
