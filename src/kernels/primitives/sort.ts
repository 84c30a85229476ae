import type { Buffer, Engine } from '../../index.js';
import type { Scratch } from '../scratch.js';
import { compileMergeSort } from './merge-sort.js';
import { createPrimitive, prefersLongRuns, readType } from './primitive.js';
import { compileRadixSort } from './radix-sort.js';
import type { Sort, SortOptions } from './types.js';

export type Sorter = (lists: { keys: Buffer; values?: Buffer }, count: number, scratch: Scratch) => void;

/** A stable sort of keys, or of keys with values. */
export async function createSort(engine: Engine, options: SortOptions): Promise<Sort> {
  const type = readType('createSort', options);
  const sort = await (prefersLongRuns(engine) ? compileRadixSort : compileMergeSort)(engine, type);
  return createPrimitive(engine, { keys: {}, values: { isOptional: true } }, (lists, count, scratch) => {
    if (count > 1) sort(lists, count, scratch);
  });
}
