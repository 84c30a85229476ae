// Idioms in which each texel of the destination goes through the records for its own addresses.
import type { Sheet } from '../device/sheet.js';
import type { Work } from './work.js';

/** How many records or partial totals one fragment folds. */
const FAN_IN = 128;

/** Totals the records from `start` up to `end` for each of four addresses. */
export const GATHER = `uvec4 gather(uvec4 words, int start, int end) {
  uvec4 total = uvec4(0);
  for (int at = start; at < min(end, count); at++) {
    uvec2 record = entry(at);
    uvec4 hits = uvec4(equal(words, record.xxxx));
    total = combine(total, hits * record.y);
  }
  return total;
}
`;

/** For small groups, which take one draw. */
export function gatherDirectly(work: Work): undefined {
  const totals = `ivec2 groups = max(ivec2(words.xw) - firstWord, 0) / groupWords;
  return gather(words, groups.x * groupSize, (groups.y + 1) * groupSize);`;
  work.update({}, totals, GATHER);
}

/**
 * Folds a list that has partial totals of the destination's texels for each of `blocks` blocks, and applies the result.
 * `partial` reads those of `block` and `texel` from `partials`.
 */
export function reduce(work: Work, partials: Sheet, blocks: number, partial: string, operand = 1): void {
  const body = `int texel = index % texelCount;
  int start = index / texelCount * ${FAN_IN};
  uvec4 total = uvec4(0);
  for (int block = start; block < min(start + ${FAN_IN}, blocks); block++) total = combine(total, ${partial});
  return total * uint(operand);`;
  const inputs = { partials, blocks, operand };
  const fewer = Math.ceil(blocks / FAN_IN);
  if (fewer > 1) return reduce(work, work.map(fewer * work.spread.texelCount, inputs, body), fewer, PARTIAL_TOTAL);
  work.update(inputs, body);
}

const PARTIAL_TOTAL = 'partials(block * texelCount + texel)';

/** For few addresses and no results. */
export function gatherInBlocks(work: Work): undefined {
  const blocks = Math.ceil(work.job.count / FAN_IN);
  const body = `int start = index / texelCount * ${FAN_IN};
  return gather(uvec4(4 * (firstTexel + index % texelCount)) + uvec4(0, 1, 2, 3), start, start + ${FAN_IN});`;
  const partials = work.map(blocks * work.spread.texelCount, {}, body, GATHER);
  reduce(work, partials, blocks, PARTIAL_TOTAL);
}
