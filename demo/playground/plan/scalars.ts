// Visits the numbers of a buffer variable, whatever its type.
import type { BindingLayout, PlainValue } from 'downlevel';

export type ScalarKind = 'float' | 'u32' | 'i32';

export interface Scalar {
  /** The variable and its members, without indices: `boids.velocity`. */
  readonly path: string;
  readonly kind: ScalarKind;
  /** Which element of the outermost array or vector it is in. */
  readonly index: number;
}

/** A value for the variable, with `count` elements in any runtime-sized array, and each number from `choose`. */
export function buildValue(
  name: string,
  layout: BindingLayout,
  count: number,
  choose: (scalar: Scalar) => number,
): PlainValue {
  function build(probe: PlainValue, path: string, index?: number): PlainValue {
    if (typeof probe === 'number') {
      return choose({ path, kind: Number.isNaN(probe) ? 'float' : probe < 0 ? 'i32' : 'u32', index: index ?? 0 });
    }
    if (Array.isArray(probe)) return probe.map((item, at) => build(item, path, index ?? at));
    return Object.fromEntries(Object.entries(probe).map(([key, item]) => [key, build(item, `${path}.${key}`, index)]));
  }
  // With every bit set, a float is NaN, an i32 is negative and a u32 is neither.
  return build(layout.unpack(new Uint8Array(layout.byteLength(count)).fill(0xff)), name);
}

/** Every number of the variable, with one element in any runtime-sized array. */
export function scalarsOf(name: string, layout: BindingLayout): Scalar[] {
  const scalars: Scalar[] = [];
  buildValue(name, layout, 1, (scalar) => scalars.push(scalar));
  return scalars;
}

export function flatten(value: PlainValue, numbers: number[] = []): number[] {
  if (typeof value === 'number') numbers.push(value);
  else for (const part of Array.isArray(value) ? value : Object.values(value)) flatten(part, numbers);
  return numbers;
}
