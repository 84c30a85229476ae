// The method for any job: sort the records by address, total each address by a scan, and look the totals up.
import type { Sheet } from '../device/sheet.js';
import type { AtomicResults } from './job.js';
import { mapRecords, resultsOf } from './old-values.js';
import { scan } from './scan.js';
import { sortRecords, type Order } from './sort.js';
import type { Work } from './work.js';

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

/** With `scatter`, that applies the totals. Otherwise each word of the destination looks up its own. */
export function apply(
  work: Work,
  scatter?: (work: Work, order: Order, sums: Sheet) => void,
): AtomicResults | undefined {
  const { count, groupSize = count, wantsResults } = work.job;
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
  if (scatter) {
    scatter(work, order, sums);
  } else {
    const totals = 'return uvec4(totalFor(words.x), totalFor(words.y), totalFor(words.z), totalFor(words.w));';
    work.update(inputs, totals, TOTAL_BEFORE);
  }
  return oldValues && resultsOf(work, oldValues);
}
