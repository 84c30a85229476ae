// For a histogram: packs eight addresses to a texel, and counts sixteen of them at once in the bytes of a texel.
import { reduce } from './gathers.js';
import type { Work } from './work.js';

/** A byte can count this many texels of eight packed addresses. */
const PACKED_PER_BLOCK = 31;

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

/** The job adds or subtracts a constant. */
export function apply(work: Work): undefined {
  const { count, operation, constantOperand } = work.job;
  const length = Math.ceil(count / 8);
  const packing = 'return uvec4(pair(8 * index), pair(8 * index + 2), pair(8 * index + 4), pair(8 * index + 6));';
  const places = work.map(length, {}, packing, PACK);
  const blocks = Math.ceil(length / PACKED_PER_BLOCK);
  const span = Math.ceil(work.spread.texelCount / 4);
  const counting = `uvec4 texels = uvec4(index % span * 4) + uvec4(0, 1, 2, 3);
  int start = index / span * ${PACKED_PER_BLOCK};
  uvec4 counts = uvec4(0);
  for (int at = start; at < min(start + ${PACKED_PER_BLOCK}, placeCount); at++) {
    uvec4 eight = places(at);
    ${[...'xyzw'].map((i) => `counts += tally(eight.${i} & 0xffffu, texels) + tally(eight.${i} >> 16, texels);`).join('\n    ')}
  }
  return counts;`;
  const counts = work.map(blocks * span, { places, placeCount: length, span }, counting, TALLY);
  const partial =
    'uvec4(partials(block * ((texelCount + 3) >> 2) + (texel >> 2))[texel & 3]) >> uvec4(0, 8, 16, 24) & 255u';
  reduce(work, counts, blocks, partial, (operation === 'Add' ? constantOperand! : -constantOperand!) | 0);
}
