// Idioms in which each texel of the destination goes through the records for its own addresses.
import type { Sheet } from '../device/sheet.js';
import type { Work } from './work.js';

/** How many records or partial totals one fragment folds. */
const FAN_IN = 128;
/** A byte can count this many texels of eight packed addresses. */
const PACKED_PER_BLOCK = 31;

/** Totals the records from `start` up to `end` for each of four addresses. */
const GATHER = `uvec4 gather(uvec4 words, int start, int end) {
  uvec4 total = uvec4(0);
  for (int at = start; at < min(end, count); at++) {
    uvec2 record = entry(at);
    uvec4 hits = uvec4(equal(words, record.xxxx));
    total = combine(total, hits * record.y);
  }
  return total;
}
`;

/** For small groups: one draw for the destination, and one in which each record goes through those before it. */
export function gatherDirectly(work: Work): Sheet | undefined {
  const seeing = `uvec2 own = entry(index);
  return uvec4(own.x == NONE ? 0u : seen(own, gather(own.xxxx, index - index % groupSize, index).x));`;
  const oldValues = work.job.wantsResults ? work.mapRecords({}, seeing, GATHER) : undefined;
  const totals = `ivec2 groups = max(ivec2(words.xw) - firstWord, 0) / groupWords;
  return gather(words, groups.x * groupSize, (groups.y + 1) * groupSize);`;
  work.update({}, totals, GATHER);
  return oldValues;
}

/**
 * Folds a list that has partial totals of the destination's texels for each of `blocks` blocks, and applies the result.
 * `partial` reads those of `block` and `texel` from `partials`.
 */
function reduce(work: Work, partials: Sheet, blocks: number, partial: string, operand = 1): void {
  const body = `int texel = index % texelCount;
  int start = index / texelCount * ${FAN_IN};
  uvec4 total = uvec4(0);
  for (int block = start; block < min(start + ${FAN_IN}, blocks); block++) total = combine(total, ${partial});
  return total * uint(operand);`;
  const inputs = { partials, blocks, operand };
  if (blocks <= FAN_IN) return work.update(inputs, body);
  const fewer = Math.ceil(blocks / FAN_IN);
  reduce(work, work.map(fewer * work.texelCount, inputs, body), fewer, PARTIAL_TOTAL);
}

const PARTIAL_TOTAL = 'partials(block * texelCount + texel)';

/** For few addresses and no results. */
export function gatherInBlocks(work: Work): undefined {
  const blocks = Math.ceil(work.job.count / FAN_IN);
  const body = `int start = index / texelCount * ${FAN_IN};
  return gather(uvec4(4 * (firstTexel + index % texelCount)) + uvec4(0, 1, 2, 3), start, start + ${FAN_IN});`;
  const [partials] = work.fill([work.list(blocks * work.texelCount)], {}, body, GATHER);
  reduce(work, partials, blocks, PARTIAL_TOTAL);
}

const PACK = `uint place(int at) {
  return at < count ? min(records(at).x - uint(4 * firstTexel), 0xffffu) : 0xffffu;
}
uint pair(int at) {
  return place(at) | place(at + 1) << 16;
}
`;

const TALLY = `uvec4 tally(uint place, uvec4 texels) {
  uvec4 hits = uvec4(equal(texels, uvec4(place >> 2)));
  return hits * (1u << (place << 3 & 24u));
}
`;

/** For a histogram: packs eight addresses to a texel, and counts sixteen of them at once in the bytes of a texel. */
export function countInBytes(work: Work, operand: number): undefined {
  const length = Math.ceil(work.job.count / 8);
  const packing = 'return uvec4(pair(8 * index), pair(8 * index + 2), pair(8 * index + 4), pair(8 * index + 6));';
  const [places] = work.fill([work.list(length)], {}, packing, PACK);
  const blocks = Math.ceil(length / PACKED_PER_BLOCK);
  const span = Math.ceil(work.texelCount / 4);
  const counting = `uvec4 texels = uvec4(index % span * 4) + uvec4(0, 1, 2, 3);
  int start = index / span * ${PACKED_PER_BLOCK};
  uvec4 counts = uvec4(0);
  for (int at = start; at < min(start + ${PACKED_PER_BLOCK}, placeCount); at++) {
    uvec4 eight = places(at);
    ${[...'xyzw'].map((i) => `counts += tally(eight.${i} & 0xffffu, texels) + tally(eight.${i} >> 16, texels);`).join('\n    ')}
  }
  return counts;`;
  const [counts] = work.fill([work.list(blocks * span)], { places, placeCount: length, span }, counting, TALLY);
  const partial =
    'uvec4(partials(block * ((texelCount + 3) >> 2) + (texel >> 2))[texel & 3]) >> uvec4(0, 8, 16, 24) & 255u';
  reduce(work, counts, blocks, partial, operand | 0);
}
