// The flat form's values: pure scalar expressions, shared by identity and tied to no place in the code.
// Any of them is safe to evaluate anywhere that its captures are visible, so users may recompute or move them freely.
import type { Global } from '../nodes.js';
import type { Primitive } from '../primitives.js';
import type { ScalarKind } from '../types.js';

/** Anything addressed at run time. A texture is addressed by x, y, slice and level, and the rest by 32-bit words. */
export interface Memory {
  readonly name: string;
  /** A `local` is one invocation's array, and a `table` is an array of constants. */
  readonly space: 'uniform' | 'storage' | 'workgroup' | 'texture' | 'sampler' | 'local' | 'table';
  readonly global?: Global;
  /** Whether the kernel writes it anywhere. */
  readonly written: boolean;
  /** Whether the host knows its contents when it dispatches. A backend may stop relying on that. */
  onHost: boolean;
  /** In words, where the type fixes it. */
  readonly size: number;
  /** Set by the binding: a buffer's length in words and perhaps in halves, or a texture's width, height, slices and levels. */
  readonly extent: readonly Expr[];
  /** What a local or a table holds, or a texture's channels. */
  readonly kind: ScalarKind;
  readonly table?: readonly number[];
  /** Whether the code sets every word of a local where it is declared. Otherwise the local starts as zero. */
  readonly isInitialised?: boolean;
}

/** What a value depends on. Each includes those before it. */
export const HOST = 0;
export const IDS = 1;
export const DEVICE = 2;
export type Source = typeof HOST | typeof IDS | typeof DEVICE;

export const U32_MAX = 2 ** 32 - 1;

export type Term =
  | { readonly op: 'constant'; readonly value: number }
  /** Given its value from outside the code. */
  | { readonly op: 'leaf' }
  /** Given its value by a statement. */
  | { readonly op: 'capture' }
  | { readonly op: 'apply'; readonly primitive: Primitive }
  /** Its argument, known to be at most `max` wherever the result matters. */
  | { readonly op: 'bounded' }
  /** One word of memory as it was before this code ran. Out of range, it is anything. */
  | { readonly op: 'read'; readonly memory: Memory }
  /** Four channels, which only a `channel` may use. */
  | { readonly op: 'texel'; readonly operation: TexelOperation; readonly memory: Memory; readonly sampler?: Memory }
  | { readonly op: 'channel'; readonly index: number };

/**
 * - `load` takes x, y, slice and level, and gives zero out of range.
 * - `sample` takes three coordinates, the layer, the level and three offsets.
 * - `gather` takes the component, two coordinates, the layer and two offsets.
 * - `quantize` takes four channels and gives what a load would after they were stored.
 * - `fetch` takes the index of a buffer's 16 bytes.
 */
export type TexelOperation = 'load' | 'sample' | 'gather' | 'quantize' | 'fetch';

export type Expr = Term & {
  /** Greater than that of each argument. */
  readonly id: number;
  readonly kind: ScalarKind;
  readonly args: readonly Expr[];
  readonly source: Source;
  /** No capture that it uses is nested deeper than this. */
  readonly level: number;
  /** The longest chain of arguments below it. */
  readonly height: number;
  /** A bound on an integer's bits, read as unsigned. */
  readonly max: number;
};

export type Texel = Extract<Expr, { op: 'texel' }>;

/** Analyses that recurse give up on anything taller, so that no kernel can overflow the stack. */
export const MAX_ANALYSED_HEIGHT = 200;

export function constantOf(expr: Expr): number | undefined {
  return expr.op === 'constant' ? expr.value : undefined;
}

export function isApply(expr: Expr, primitive: Primitive): boolean {
  return expr.op === 'apply' && expr.primitive === primitive;
}

/** Splits an integer into a part that varies, if any, and a signed constant. */
export function splitOffset(expr: Expr): [base: Expr | undefined, offset: number] {
  if (expr.op === 'constant') return [undefined, expr.value | 0];
  const offset = isApply(expr, '+') ? constantOf(expr.args[1]) : undefined;
  return offset === undefined ? [expr, 0] : [expr.args[0], offset | 0];
}

/** Everything below `roots`, arguments first. It neither lists nor enters what `stop` accepts. */
export function reachable(roots: Iterable<Expr>, stop?: (expr: Expr) => boolean): Expr[] {
  const found = new Set<Expr>();
  const pending = [...roots];
  for (let expr = pending.pop(); expr; expr = pending.pop()) {
    if (found.has(expr) || stop?.(expr)) continue;
    found.add(expr);
    for (const arg of expr.args) pending.push(arg);
  }
  return [...found].sort((a, b) => a.id - b.id);
}

export function capturesOf(roots: Iterable<Expr>): Expr[] {
  return reachable(roots, ({ level }) => level === 0).filter(({ op }) => op === 'capture');
}

export function times<T>(count: number, make: (index: number) => T): T[] {
  const made: T[] = [];
  for (let index = 0; index < count; index++) made.push(make(index));
  return made;
}
