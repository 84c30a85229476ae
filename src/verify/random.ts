// Test mode's verdicts must repeat, so all its chance comes from seeds.

/** Mixes a word into 32 signed bits that look random. */
export function hash(word: number): number {
  const mixed = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  const again = Math.imul(mixed ^ (mixed >>> 15), 0x846ca68b);
  return again ^ (again >>> 16);
}

/** Gives numbers in [0, 1). */
export function random(seed: number): () => number {
  let state = hash(seed + 1);
  return () => (hash((state = (state + 0x9e3779b9) | 0)) >>> 0) / 2 ** 32;
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index);
}

export function shuffled<T>(items: readonly T[], next: () => number): T[] {
  const order = [...items];
  for (let i = order.length - 1; i > 0; i--) {
    const j = Math.floor(next() * (i + 1));
    [order[i], order[j]] = [order[j], order[i]];
  }
  return order;
}
