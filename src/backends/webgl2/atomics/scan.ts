import type { Sheet } from '../device/sheet.js';
import type { Work } from './work.js';

/**
 * Takes a list of (address, total) in which equal addresses are adjacent, and at most `longest` in a row. Adds to
 * each total those before it at its address.
 */
export function scan(work: Work, list: Sheet, longest: number): Sheet {
  let spare: Sheet | undefined;
  for (let stride = 1; stride < longest; stride *= 16) {
    const body = `uvec4 own = list(index);
  for (int at = index - stride; own.x != NONE && at >= max(index - 15 * stride, 0); at -= stride) {
    uvec4 earlier = list(at);
    if (earlier.x != own.x) break;
    own.y = combine(earlier.y, own.y);
  }
  return own;`;
    [list, spare] = [work.fill(spare ?? work.acquire(list, list.format), { list, stride }, body), list];
  }
  return list;
}
