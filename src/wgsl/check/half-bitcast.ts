import type { Algebra } from '../../ir/formulas.js';
import { toHalfBits } from '../../ir/half.js';
import { BITCASTS, toBits } from '../../ir/primitives.js';
import type { Typed } from './arithmetic.js';
import type { Scalar } from './context.js';
import type { Kind } from './types.js';

type WordKind = keyof typeof BITCASTS;

/** A bitcast of known values between halves and 32-bit scalars. The first of each two halves has the low bits. */
export function bitcastHalves(algebra: Algebra<Typed>, values: readonly number[], from: Kind, to: Kind): Scalar[] {
  const bits =
    to === 'f16'
      ? values.map((value) => toBits(value, from as WordKind)).flatMap((word) => [word, word >>> 16])
      : values.map(toHalfBits).flatMap((half, i, halves) => (i % 2 ? [] : half | (halves[i + 1] << 16)));
  // The algebra rejects an infinity or a NaN.
  const primitive = to === 'f16' ? 'fromHalfBits' : BITCASTS[to as WordKind];
  return bits.map((value) => algebra.apply(primitive, algebra.constant(value, 'u32')).value);
}
