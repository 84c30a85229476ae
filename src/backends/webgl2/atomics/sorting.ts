// The method for any job: sort the records by address, total each address by a scan, and look the totals up.
import { log2Width, type Sheet } from '../device/sheet.js';
import { HEADER } from '../glsl/header.js';
import type { AtomicResults } from './job.js';
import { mapRecords, resultsOf, scan } from './old-values.js';
import { sortRecords, type Order } from './sort.js';
import { declare, type Work } from './work.js';

/** Points take over once there are this many words to a record, and enough of them to repay the extra draws. */
const WORDS_PER_POINT = 16;
const LEAST_WORDS_FOR_POINTS = 8192;

/** Totals the terms of each slot and those before it at its address, starting from the (address, total) `carry`. */
const FOLD_QUAD = `uvec4 key = keys(index);
  ivec4 at = ivec4(indices(index));
  uvec4 total = uvec4(0);
  ${[...'xyzw']
    .map(
      (slot) => `if (key.${slot} != NONE) total.${slot} = entry(at.${slot}).y;
  if (key.${slot} == carry.x) total.${slot} = combine(carry.y, total.${slot});
  carry = uvec2(key.${slot}, total.${slot});`,
    )
    .join('\n  ')}`;

/** The total for an address, over the records of a group that come before the index `limit`. */
const TOTAL_BEFORE = `uint totalBefore(int group, uint address, uint limit) {
  int first = group << (runShift - 2);
  int low = first;
  for (int high = min(first + (1 << (runShift - 2)), quads); low < high;) {
    int probe = (low + high) >> 1;
    uint key = keys(probe).x;
    bool before = key == address && limit != NONE ? indices(probe).x < limit : key <= address;
    low = before ? probe + 1 : low;
    high = before ? high : probe;
  }
  if (low == first) return 0u;
  uvec4 key = keys(low - 1);
  uvec4 at = limit == NONE ? uvec4(0) : indices(low - 1);
  uvec4 total = sums(low - 1);
  return ${[...'wzyx'].map((slot) => `key.${slot} == address && at.${slot} < limit ? total.${slot} : `).join('')}0u;
}
uint totalFor(uint address) {
  return int(address) < firstWord ? 0u : totalBefore((int(address) - firstWord) / groupWords, address, NONE);
}
`;

const POINT_COLOUR = `${HEADER}flat in uint value;
out uvec4 result;
void main() {
  result = uvec4(value);
}`;

/** The last slot of each address draws its word in place. There is a draw for each channel, to spare the others. */
function scatter(work: Work, { keys, quads }: Order, sums: Sheet): void {
  const { destination } = work.job;
  const applying = `uvec4 key = keys(index);
  uvec4 total = sums(index);
  return uvec4(${[...'xyzw'].map((slot) => `apply(oldWord(key.${slot}), total.${slot})`).join(', ')});`;
  const values = work.map(quads, { keys, sums }, applying);
  const { sheet } = destination;
  const inputs = { keys, values, quads, shift: log2Width(sheet), height: sheet.height, channel: 0 };
  const [declarations, uniforms] = declare(inputs);
  const vertex = `${declarations}flat out uint value;
void main() {
  int next = gl_VertexID + 1;
  uint key = keys(gl_VertexID >> 2)[gl_VertexID & 3];
  bool drawn = key != NONE && int(key & 3u) == channel && (next == 4 * quads || keys(next >> 2)[next & 3] != key);
  int texel = int(key >> 2);
  vec2 centre = vec2(texel & ((1 << shift) - 1), texel >> shift) + 0.5;
  value = values(gl_VertexID >> 2)[gl_VertexID & 3];
  gl_Position = drawn ? vec4(centre / vec2(1 << shift, height) * 2.0 - 1.0, 0, 1) : vec4(4, 4, 4, 1);
  gl_PointSize = 1.0;
}`;
  for (let channel = 0; channel < 4; channel++) {
    work.gpu.draw({
      vertex,
      fragment: POINT_COLOUR,
      uniforms: { ...uniforms, channel },
      targets: [sheet],
      points: 4 * quads,
      colorMask: [0, 1, 2, 3].map((i) => i === channel),
    });
  }
  destination.touch();
}

export function apply(work: Work): AtomicResults | undefined {
  const { count, groupSize = count, wordCount, wantsResults } = work.job;
  const order = sortRecords(work);
  const { keys, indices, quads } = order;
  const tail = `uvec2 carry = uvec2(NONE, 0);\n  ${FOLD_QUAD}\n  return carry.xyxy;`;
  const carries = scan(work, work.map(quads, order, tail, '', 'rg32ui'), Math.ceil(groupSize / 4));
  const carried = `uvec2 carry = index > 0 ? carries(index - 1).xy : uvec2(NONE, 0);\n  ${FOLD_QUAD}\n  return total;`;
  const sums = work.map(quads, { keys, indices, carries }, carried);
  const inputs = { ...order, sums };
  const seeing = `uvec2 own = entry(index);
  return uvec4(own.x == NONE ? 0u : seen(own, totalBefore(index / groupSize, own.x, uint(index))));`;
  const oldValues = wantsResults ? mapRecords(work, inputs, seeing, TOTAL_BEFORE) : undefined;
  if (work.gpu.abilities.points && wordCount > WORDS_PER_POINT * count + LEAST_WORDS_FOR_POINTS) {
    scatter(work, order, sums);
  } else {
    const totals = 'return uvec4(totalFor(words.x), totalFor(words.y), totalFor(words.z), totalFor(words.w));';
    work.update(inputs, totals, TOTAL_BEFORE);
  }
  return oldValues && resultsOf(work, oldValues);
}
