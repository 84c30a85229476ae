// Finds the numbers that would vanish, or lose digits, on their way into 32-bit floats.

/** Above the error of rounding a normal f32, and of writing any f32 with seven digits. */
const ROUNDING = 1e-6;

export const TOO_SMALL = 'too small for a 32-bit float';

export function underflows(value: number): boolean {
  return Math.abs(Math.fround(value) - value) > ROUNDING * Math.abs(value);
}

/**
 * A tiny coordinate beside a larger one is only rounding, but if the largest underflows then so does the whole scale.
 * Gives its index in that case, and otherwise -1.
 */
export function findLostScale(coordinates: ArrayLike<number>): number {
  let largest = 0;
  for (let index = 1; index < coordinates.length; index++) {
    if (Math.abs(coordinates[index]) > Math.abs(coordinates[largest])) largest = index;
  }
  return underflows(coordinates[largest]) ? largest : -1;
}
