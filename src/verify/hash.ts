// Test mode's verdicts must repeat, so its chance comes from seeds.

/** Mixes a word into 32 signed bits that look random. */
export function hash(word: number): number {
  const mixed = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  const again = Math.imul(mixed ^ (mixed >>> 15), 0x846ca68b);
  return again ^ (again >>> 16);
}
