import { splitOffset } from '../../../ir/flat/expr.js';
import type { Location } from '../../../ir/flat/statements.js';

/** A location, and how many words or channels are accessed there. */
export type Extent = Pick<Location, 'memory' | 'address' | 'atomic'> & { readonly size: number };

/** What one invocation's two accesses are known to have in common. */
export function overlapOf(a: Extent, b: Extent): 'all' | 'nothing' | 'unknown' {
  if (a.memory !== b.memory || !a.atomic !== !b.atomic) return 'nothing';
  const [sizeA, sizeB] = a.memory.space === 'texture' ? [1, 1] : [a.size, b.size];
  const apart = a.address.some((coordinate, i) => {
    const [[baseA, startA], [baseB, startB]] = [splitOffset(coordinate), splitOffset(b.address[i])];
    return baseA === baseB && (startA + sizeA <= startB || startB + sizeB <= startA);
  });
  if (apart) return 'nothing';
  return sizeA === sizeB && a.address.every((coordinate, i) => coordinate === b.address[i]) ? 'all' : 'unknown';
}
