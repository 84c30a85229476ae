// Every atomic operation as a commutative fold whose identity is 0, so that one set of passes serves them all.
//
// A record contributes a term. `combine` joins terms, and `apply` gives a word's value after a total of them.
import type { AtomicJob, AtomicOperation } from './job.js';

interface Fold {
  /** Of `record` and its `index`. */
  term?: string;
  /** Of `a` and `b`, which may be vectors. */
  combine: string;
  /** Of `old` and a `total` that is not 0. */
  apply?: string;
}

const MAX = 'max(a, b)';

const FOLDS: Record<AtomicOperation, Fold> = {
  Add: { combine: 'a + b' },
  Sub: { combine: 'a + b', term: '0u - record.y' },
  Max: { combine: MAX },
  Min: { combine: MAX },
  And: { combine: 'a | b' },
  Or: { combine: 'a | b' },
  Xor: { combine: 'a ^ b' },
  AddFloat: { combine: 'floatBitsToUint(uintBitsToFloat(a) + uintBitsToFloat(b))' },
  // The last record wins.
  Exchange: { combine: MAX, term: 'uint(index + 1)', apply: 'records(int(total) - 1).y' },
  // The first record that would change the word wins. Those that would not change it go before it, and the rest after,
  // where they truly fail.
  CompareExchangeWeak: {
    combine: MAX,
    term: 'record.z == oldWord(record.x) && record.y != record.z ? ~uint(index) : 0u',
    apply: 'records(int(~total)).y',
  },
};

/** The bits to invert so that `Min` becomes `Max`, `And` becomes `Or`, and signed order becomes unsigned. */
export function flipOf({ operation, signed }: AtomicJob): number {
  const sign = signed && (operation === 'Min' || operation === 'Max') ? 2 ** 31 : 0;
  return (operation === 'Min' || operation === 'And' ? ~sign : sign) >>> 0;
}

/** Declares `combine`, `apply`, `oldWord` and `entry(index)`, a record's address and term. */
export function foldGlsl(operation: AtomicOperation): string {
  const { combine, term = 'record.y ^ flip', apply = 'combine(old ^ flip, total) ^ flip' } = FOLDS[operation];
  return `uniform uint flip;
uint combine(uint a, uint b) { return ${combine}; }
uvec4 combine(uvec4 a, uvec4 b) { return ${combine}; }
uint oldWord(uint address) { return address == NONE ? 0u : destination(int(address >> 2))[address & 3u]; }
uint apply(uint old, uint total) { return total == 0u ? old : ${apply}; }
uvec2 entry(int index) {
  uvec4 record = records(index);
  return uvec2(record.x, record.x == NONE ? 0u : ${term});
}
`;
}
