// Seeded input data for the cases.

export const range = (count) => Array.from({ length: count }, (_, i) => i);
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** A linear congruential generator of floats in [0, 1). */
export function random(seed) {
  let state = seed >>> 0;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

export function floats(count, seed, low = -1, high = 1) {
  const next = random(seed);
  return Float32Array.from({ length: count }, () => low + next() * (high - low));
}

export function uints(count, seed, below = 2 ** 32) {
  const next = random(seed);
  return Uint32Array.from({ length: count }, () => Math.floor(next() * below));
}

/** Packs 32-bit fields in order, as in `words(['u32', 8], ['f32', 0.5, 1])`. */
export function words(...fields) {
  const arrays = { f32: Float32Array, i32: Int32Array, u32: Uint32Array };
  return Uint32Array.from(
    fields.flatMap(([type, ...values]) => [...new Uint32Array(arrays[type].from(values).buffer)]),
  );
}
