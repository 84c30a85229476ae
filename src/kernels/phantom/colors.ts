import type { PhantomColor } from './types.js';

const LEVELS = 256;
const OVEREXPOSED: PhantomColor = [255, 80, 40];

function colorOfLevel(ramp: readonly PhantomColor[] | null, level: number): readonly number[] {
  if (!ramp) return level < LEVELS ? [level, level >> 1, level] : OVEREXPOSED;
  const place = Math.min(level / (LEVELS - 1), 1) * (ramp.length - 1);
  const below = Math.min(Math.floor(place), ramp.length - 2);
  return ramp[below].map((channel, at) => Math.round(channel + (ramp[below + 1][at] - channel) * (place - below)));
}

/** The kernel's `colors`: RGBA for each level of light, and a last entry for light beyond them. */
export function colorTable(ramp: readonly PhantomColor[] | null): Float32Array {
  const table = new Float32Array(4 * (LEVELS + 1));
  for (let level = 0; level <= LEVELS; level++) {
    table.set([...colorOfLevel(ramp, level).map((channel) => channel / 255), 1], 4 * level);
  }
  return table;
}
