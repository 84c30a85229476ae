// Draws a kernel's pass in slices that are sized by how fast the device has drawn it.
import type { Gpu } from './device/gpu.js';
import type { Pass } from './device/pass.js';
import { wholeOf } from './device/sheet.js';
import { WATCHED, type Blame } from './device/watchdog.js';
import { seek, specialising } from './parts.js';
import type { Task } from './task.js';

/** Nanoseconds for one operation of one fragment, on an old phone. */
const FIRST_GUESS = 1;
/** A slice is at most this many times the one before, since fragments differ in cost. */
export const GROWTH = 8;
/** The first timing of a shader includes the driver's compiling, so it takes this many to trust one with several slices. */
const TIMINGS = 2;
const MOST_QUEUED_SLICES = 16;

/** Thrown where one invocation runs too long for a pass. */
export class TooLongForOnePass extends Error {}

export interface Pace {
  /** For each operation. */
  nanoseconds: number;
  timings: number;
  /** Whether `nanoseconds` was raised because a draw was dropped. */
  blamed?: boolean;
}

const paces = new WeakMap<object, Pace>();

/**
 * A draw that is short, or of known speed, goes out at once. Any other is timed slice by slice. If the code for that
 * does not arrive, the device still slices and watches the draw, by the first guess at its speed.
 */
export function* drawPaced(gpu: Gpu, shader: object, pass: Pass, operations: number, bounded: boolean): Task {
  const { watchdog } = gpu;
  const pace = paces.get(shader) ?? { nanoseconds: FIRST_GUESS, timings: 0 };
  const cost = operations * pace.nanoseconds;
  const { width, height } = pass.rect ?? wholeOf(pass.targets[0]);
  // Where data decides how long a loop runs, any draw may be a long one.
  const blame = (nanoseconds: number): Blame | undefined =>
    bounded
      ? undefined
      : (factor) => {
          pace.nanoseconds = Math.max(pace.nanoseconds, nanoseconds * factor);
          pace.blamed = true;
          paces.set(shader, pace);
        };
  const known = pace.timings && !watchdog.isWary && !pace.blamed;
  const slices = known ? (pace.timings < TIMINGS ? 1 : MOST_QUEUED_SLICES) : 1 / GROWTH;
  const trusted = Math.min(slices * watchdog.longestSlice, known ? Infinity : WATCHED);
  if (width * height * cost > trusted) {
    yield* seek(specialising);
    paces.set(shader, pace);
    if (specialising.loaded) return yield* specialising.loaded.drawTimed(gpu, pass, operations, pace, blame);
  }
  gpu.draw({ ...pass, cost, onDropped: blame(pace.nanoseconds) });
}
