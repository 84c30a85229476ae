// Idioms for one address whose results are used: a scan over blocks of records, which need no sorting.
import type { Sheet } from '../device/sheet.js';
import { listUniforms } from '../device/words.js';
import { countOnesGlsl } from '../glsl/count-ones.js';
import { isAppend, type AtomicResults } from './job.js';
import { mapRecords, resultsOf } from './old-values.js';
import { scan } from './scan.js';
import type { Work } from './work.js';

export { findGlsl } from './ranks.js';

/** A list with the running total in `.y` for each block of `size` records, and in `.z` a bit for each that is present. */
function scanBlocks(work: Work, size: number): { totals: Sheet; blocks: number } {
  const blocks = Math.ceil(work.job.count / size);
  const body = `uvec4 block = uvec4(0);
  for (int at = min(size * index + size, count) - 1; at >= size * index; at--) {
    uvec2 record = entry(at);
    block.yz = uvec2(combine(block.y, record.y), block.z << 1 | min(~record.x, 1u));
  }
  return block;`;
  return { totals: scan(work, work.map(blocks, { size }, body), blocks), blocks };
}

const GRAND_TOTAL = `uvec4 hits = uvec4(equal(words, uvec4(firstWord)));
  return hits * running(blocks - 1).y;`;

function scanOneAddress(work: Work): Sheet {
  const { totals: running, blocks } = scanBlocks(work, 16);
  const seeing = `uint before = index < 16 ? 0u : running((index >> 4) - 1).y;
  for (int at = index & -16; at < index; at++) before = combine(before, entry(at).y);
  return uvec4(seen(entry(index), before));`;
  const oldValues = mapRecords(work, { running }, seeing);
  work.update({ running, blocks }, GRAND_TOTAL);
  return oldValues;
}

// Texel b of the directory says what the first operation of block b saw, and which of its records are present. It also
// gives the first and last blocks that can hold the operations of ranks 32 b to 32 b + 31, which keeps searches short.
const BLOCK_OF_RANK = `int blockOf(int rank) {
  int low = 0;
  for (int high = blocks - 1; low < high;) {
    int probe = (low + high) >> 1;
    bool later = running(probe).y <= uint(min(rank, count - 1)) * uint(operand);
    low = later ? probe + 1 : low;
    high = later ? high : probe;
  }
  return low;
}
`;

const DIRECTORY = `uint first = oldWord(uint(firstWord)) + (index > 0 ? running(index - 1).y : 0u);
  return uvec4(first, running(index).z, blockOf(32 * index), blockOf(32 * index + 31));`;

/** Adds a constant, small enough that no two operations see one value. A bit for each record then says everything. */
function append(work: Work, operand: number): AtomicResults {
  const { totals: running, blocks } = scanBlocks(work, 32);
  const directory = work.map(blocks, { running, blocks, operand: operand | 0 }, DIRECTORY, BLOCK_OF_RANK);
  work.update({ running, blocks }, GRAND_TOTAL);
  work.keepOnly(directory);
  const seeing = `uvec4 block = directory(index >> 5);
  uint bit = 1u << (index & 31);
  return uvec4((block.y & bit) == 0u ? 0u : block.x + uint(operand) * ones(block.y & (bit - 1u)));`;
  let oldValues: Sheet | undefined;
  return {
    oldValues: () =>
      (oldValues ??= mapRecords(work, { directory, operand: operand | 0 }, seeing, countOnesGlsl('ones'))),
    ranks: (name) => ({
      ...listUniforms(`${name}_directory`, directory),
      [`${name}_append`]: [operand, work.job.count],
    }),
    release: () => work.keepOnly(),
  };
}

export function apply(work: Work): AtomicResults {
  return isAppend(work.job) ? append(work, work.job.constantOperand! >>> 0) : resultsOf(work, scanOneAddress(work));
}
