import type { Update } from '../../../ir/flat/statements.js';
import type { GlBuffer } from '../device/buffer.js';
import type { Uniforms } from '../device/pass.js';
import type { Sheet } from '../device/sheet.js';

export type AtomicOperation = Update['operation'];

/** One atomic instruction, for a chunk of invocations. */
export interface AtomicJob {
  /** `'AddFloat'` adds the bit patterns as f32s, and never wants results. */
  operation: AtomicOperation;
  signed: boolean;
  /** At most 2^20. */
  count: number;
  /**
   * `'rgba32ui'`, with a power-of-two width. Each of the first `count` texels holds a word's address, or 0xffffffff
   * for no operation, then the operand and the comparand.
   */
  records: Sheet;
  /** Already `'rgba32ui'`. */
  destination: GlBuffer;
  /** Every address lies within `wordCount` words of this. */
  firstWord: number;
  wordCount: number;
  wantsResults: boolean;
  /** Set when all operands are equal. */
  constantOperand?: number;
  /** Promises that records in different runs of this many never share an address. */
  groupSize?: number;
  /** Promises further that run `g` has its addresses within this many words of `firstWord + g * groupWords`. */
  groupWords?: number;
  shortcuts: boolean;
}

/** What is known of a job before it has any sheets. */
export type JobShape = Omit<AtomicJob, 'records' | 'destination'>;

/** How a job's addresses lie in the destination. */
export type Spread = {
  /** Where the job makes no promise about groups, all of it is one group. */
  groupSize: number;
  groupWords: number;
  /** The texels that hold the addresses. */
  firstTexel: number;
  texelCount: number;
};

export function spreadOf({ count, groupSize = count, groupWords, firstWord, wordCount }: JobShape): Spread {
  const firstTexel = firstWord >> 2;
  const texelCount = ((firstWord + wordCount + 3) >> 2) - firstTexel;
  return { groupSize: groupWords ? groupSize : count, groupWords: groupWords ?? wordCount, firstTexel, texelCount };
}

/** These stay right whatever then happens to the records and the destination. */
export interface AtomicResults {
  /** A sheet of the records' shape, with the value that each operation saw in `.x`, and 0 for no operation. */
  oldValues(): Sheet;
  /** Present for an append whose values cannot repeat. Gives the uniforms for `findGlsl`. */
  ranks?: (name: string) => Uniforms;
  /** Releases every sheet, that of `oldValues` too. It may be called again. */
  release(): void;
}

/** Whether a job's results come with `ranks`: it adds one amount to one address, and no two operations see the same. */
export function isAppend(job: JobShape): boolean {
  const total = ((job.constantOperand ?? 0) >>> 0) * job.count;
  const adds = job.operation === 'Add' && total > 0 && total < 2 ** 32;
  return job.shortcuts && job.wantsResults && job.wordCount === 1 && adds;
}
