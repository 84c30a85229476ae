import type { Buffer } from '../../index.js';

/** How a buffer's 4-byte elements are read. */
export type ElementType = 'u32' | 'i32' | 'f32';

/** A compiled primitive. It keeps its scratch buffers from one dispatch to the next. */
export interface Primitive<Operands> {
  /** Queues the work and returns at once. `count` is how many elements to take; the default is all of the input. */
  dispatch(operands: Operands & { count?: number }): void;
  /** Releases the scratch buffers. Queued work still finishes. */
  destroy(): void;
}

/** What `createReduce` takes. */
export interface ReduceOptions {
  /** Of the input and the result. */
  type: ElementType;
  /** `'sum'` by default. */
  operation?: 'sum' | 'min' | 'max';
}

/** The result goes to the first element of `output`. */
export type Reduce = Primitive<{ input: Buffer; output: Buffer }>;

/** What `createScan` takes. */
export interface ScanOptions {
  /** Of the input and the sums. */
  type: ElementType;
  /** Whether each sum includes its own element. By default it has only those before. */
  inclusive?: boolean;
}

/** For each element, `output` gets the sum of those before it. It may be `input`. */
export type Scan = Primitive<{ input: Buffer; output: Buffer }>;

/** What `createSort` takes. */
export interface SortOptions {
  /** Of the keys. */
  type: ElementType;
}

/** Sorts in place, least first. `values`, of any 4-byte type, move with their keys. Equal keys keep their order. */
export type Sort = Primitive<{ keys: Buffer; values?: Buffer }>;

/**
 * Copies, in order, the elements whose u32 in `flags` is not 0, and puts how many there were in `outputCount`. `flags`
 * may be `input`, and `output` needs room for every element.
 */
export type Compact = Primitive<{ input: Buffer; flags: Buffer; output: Buffer; outputCount?: Buffer }>;

/** What `createHistogram` takes. */
export interface HistogramOptions {
  /** Of the input. */
  type: ElementType;
  /** How many bins, of equal width, up to 2²⁰. */
  bins: number;
  /** Where the first bin starts, 0 by default. */
  min?: number;
  /** Where the last bin ends, `min + bins` by default. A value equal to it is not counted. */
  max?: number;
}

/** `output` gets a u32 for each bin. */
export type Histogram = Primitive<{ input: Buffer; output: Buffer }>;
