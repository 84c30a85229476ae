// Comparing arrays without regard to the order of their elements.
//
// Each member of the elements is a column, and is sorted by itself. That pairs every float with its nearest match even
// where rounding differs. A checksum over whole elements then shows whether the members still belong together.
import { hash, range } from './random.js';
import type { Column } from './values.js';

const double = /* @__PURE__ */ new Float64Array(1);
const halves = /* @__PURE__ */ new Int32Array(double.buffer);

export function columnsOf(list: Column): Column[] {
  return range(list.stride).map((member) => ({ ...list, first: list.first + member }));
}

export function holds({ first, stride, count }: Column, index: number): boolean {
  return index >= first && index < first + stride * count && (index - first) % stride === 0;
}

export function readColumn(values: Float64Array, { first, stride, count }: Column): Float64Array {
  return new Float64Array(count).map((_, row) => values[first + row * stride]);
}

export function writeColumn(values: Float64Array, { first, stride }: Column, contents: Float64Array): void {
  contents.forEach((value, row) => (values[first + row * stride] = value));
}

export function same(a: Float64Array, b: Float64Array): boolean {
  return a.every((value, i) => value === b[i] || (value !== value && b[i] !== b[i]));
}

/** For each element, a hash of the members that these columns of one list hold. */
export function hashRows(values: Float64Array, columns: readonly Column[]): Int32Array {
  return new Int32Array(columns[0].count).map((_, row) =>
    columns.reduce((mixed, { first, stride }) => {
      double[0] = values[first + row * stride] || 0;
      return hash(hash(mixed + halves[0] + 1) + halves[1]);
    }, 0),
  );
}

/** The first row of `actual` that `expected` has no more of, or -1. */
export function firstStranger(actual: Float64Array | Int32Array, expected: Float64Array | Int32Array): number {
  const left = new Map<number, number>();
  for (const value of expected) left.set(value, (left.get(value) ?? 0) + 1);
  return actual.findIndex((value) => {
    const count = left.get(value) ?? 0;
    left.set(value, count - 1);
    return count <= 0;
  });
}
