// A stable merge sort of each group's records by address. A fragment makes four slots of the order at a time.
import { ceilLog2, type Sheet } from '../device/sheet.js';
import type { Inputs, Work } from './work.js';

/** Group `g` starts at slot `g << runShift`. Slots that hold no operation come last in a group. */
export type Order = {
  /** The address in each slot, four to a texel. */
  keys: Sheet;
  /** The index of the record in each slot. */
  indices: Sheet;
  runShift: number;
  /** The length of both lists, in texels. */
  quads: number;
};

const SORT_FOUR = `int offset = 4 * index & ((1 << runShift) - 1);
  int start = (4 * index >> runShift) * groupSize + offset;
  int present = min(groupSize - offset, count - start);
  uvec4 keys = uvec4(present > 0 ? records(start).x : NONE, present > 1 ? records(start + 1).x : NONE,
    present > 2 ? records(start + 2).x : NONE, present > 3 ? records(start + 3).x : NONE);
  second = uvec4(start) + uvec4(0, 1, 2, 3);
  ${['xy', 'zw', 'yz', 'xy', 'zw', 'yz']
    .map(([a, b]) => `if (keys.${a} > keys.${b}) { keys.${a + b} = keys.${b + a}; second.${a + b} = second.${b + a}; }`)
    .join('\n  ')}
  return keys;`;

const WINDOW = `uvec4 window(uvec4 low, uvec4 high, int skip) {
  return skip < 2 ? (skip == 0 ? low : uvec4(low.yzw, high.x))
    : skip == 2 ? uvec4(low.zw, high.xy) : skip == 3 ? uvec4(low.w, high.xyz) : high;
}
`;

// Merges two runs of `run` texels. A search along the merge path finds how many whole texels of the left run come
// before this one, three comparisons find the slots left over, and four steps of an ordinary merge follow.
const MERGE = `int start = index & -2 * run;
  int middle = min(start + run, quads);
  int end = min(middle + run, quads);
  int sum = middle + index;
  int left = max(start, sum - end);
  for (int high = min(index, middle); left < high;) {
    int probe = (left + high) >> 1;
    bool before = keys(probe).w <= keys(sum - 1 - probe).x;
    left = before ? probe + 1 : left;
    high = before ? high : probe;
  }
  int right = sum - left;
  uvec4 a = left < middle ? keys(left) : uvec4(NONE);
  uvec4 b = keys(right - 1);
  int skip = right == middle || a.x > b.w ? 0 : a.y > b.z ? 1 : a.z > b.y ? 2 : 3;
  a = window(a, left + 1 < middle ? keys(left + 1) : uvec4(NONE), skip);
  b = window(b, right < end ? keys(right) : uvec4(NONE), 4 - skip);
  uvec4 aIndices = window(indices(left), indices(left + 1), skip);
  uvec4 bIndices = window(indices(right - 1), indices(right), 4 - skip);
  uvec4 merged = uvec4(0);
  ${[...'xyzw']
    .map(
      (
        slot,
      ) => `if (a.x <= b.x) { merged.${slot} = a.x; second.${slot} = aIndices.x; a = a.yzww; aIndices = aIndices.yzww; }
  else { merged.${slot} = b.x; second.${slot} = bIndices.x; b = b.yzww; bIndices = bIndices.yzww; }`,
    )
    .join('\n  ')}
  return merged;`;

/** Fills two new lists, with what `body` returns and with what it leaves in `second`. */
function mapPair(work: Work, length: number, inputs: Inputs, body: string, functions = ''): Sheet[] {
  const targets = [work.list(length), work.list(length)];
  const step = work.gpu.abilities.maxAttachments;
  for (let first = 0; first < targets.length; first += step) {
    const values = ['first', 'second'].slice(first, first + step);
    const code = `${functions}
${values.map((_, i) => `layout(location = ${i}) out uvec4 result${i};`).join('\n')}
uvec4 second = uvec4(0);
uvec4 compute(int index) {
  ${body}
}
void main() {
  uvec4 first = compute(ownIndex());
  ${values.map((value, i) => `result${i} = ${value};`).join('\n  ')}
}`;
    work.draw(targets.slice(first, first + step), inputs, code);
  }
  return targets;
}

export function sortRecords(work: Work): Order {
  const { job } = work;
  const { groupSize } = work.spread;
  const runShift = Math.max(ceilLog2(groupSize), 2);
  const wholeGroups = Math.ceil(job.count / groupSize) - 1;
  const quads = Math.ceil(((wholeGroups << runShift) + job.count - wholeGroups * groupSize) / 4);
  let [keys, indices] = mapPair(work, quads, { runShift }, SORT_FOUR);
  for (let run = 1; 4 * run < groupSize; run *= 2) {
    [keys, indices] = mapPair(work, quads, { keys, indices, run, quads }, MERGE, WINDOW);
    work.keepOnly(keys, indices);
  }
  return { keys, indices, runShift, quads };
}
