// Draws a kernel's pass in slices that are sized by how fast the device has drawn it.
import type { Gpu } from './device/gpu.js';
import type { Pass } from './device/pass.js';
import { wholeOf } from './device/sheet.js';
import { WATCHED, type Blame } from './device/watchdog.js';
import type { Task } from './task.js';

/** Nanoseconds for one operation of one fragment: an old phone's, and a bound that keeps a stalled timer from mattering. */
const FIRST_GUESS = 1;
const SLOWEST = 16;
/** A slice is at most this many times the one before, since fragments differ in cost. */
const GROWTH = 8;
/** The first timing of a shader includes the driver's compiling, so it takes this many to trust one with several slices. */
const TIMINGS = 2;
const MOST_QUEUED_SLICES = 16;

/** Thrown where one invocation runs too long for a pass. */
export class TooLongForOnePass extends Error {}

interface Pace {
  /** For each operation. */
  nanoseconds: number;
  timings: number;
  /** Whether `nanoseconds` was raised because a draw was dropped. */
  blamed?: boolean;
}

const paces = new WeakMap<object, Pace>();

/** A draw of known speed goes out at once. Otherwise each slice is timed, checked, and redone if it was dropped. */
export function* drawPaced(gpu: Gpu, shader: object, pass: Pass, operations: number, bounded: boolean): Task {
  const { watchdog } = gpu;
  const pace = paces.get(shader) ?? { nanoseconds: FIRST_GUESS, timings: 0 };
  const cost = (): number => operations * pace.nanoseconds;
  const area = pass.rect ?? wholeOf(pass.targets[0]);
  const isWary = (): boolean => watchdog.isWary || !!pace.blamed;
  // Where data decides how long a loop runs, any draw may be a long one.
  const blame = (nanoseconds: number): Blame | undefined =>
    bounded
      ? undefined
      : (factor) => {
          pace.nanoseconds = Math.max(pace.nanoseconds, nanoseconds * factor);
          pace.blamed = true;
          paces.set(shader, pace);
        };
  const known = pace.timings && !isWary();
  const slices = known ? (pace.timings < TIMINGS ? 1 : MOST_QUEUED_SLICES) : 1 / GROWTH;
  const trusted = Math.min(slices * watchdog.longestSlice, known ? Infinity : WATCHED);
  if (area.width * area.height * cost() <= trusted) {
    return gpu.draw({ ...pass, cost: cost(), onDropped: blame(pace.nanoseconds) });
  }

  paces.set(shader, pace);
  yield gpu.finish();
  for (const pending = [area]; pending.length;) {
    const [rect, ...rest] = watchdog.cut(pending.shift()!, cost());
    const fragments = rect.width * rect.height;
    const estimate = fragments * cost();
    const started = performance.now();
    watchdog.watch(estimate, () => gpu.draw({ ...pass, rect }), blame(pace.nanoseconds));
    const dropped = yield gpu.audit(watchdog.claim());
    if (dropped && fragments === 1) throw new TooLongForOnePass();
    pending.unshift(...(dropped ? [rect] : []), ...rest);
    // Once a draw has been dropped, the size that works must stay. A last small slice would time only the waiting.
    if (isWary() || (rect !== area && estimate < watchdog.longestSlice / GROWTH)) continue;
    const measured = ((performance.now() - started) * 1e6) / (fragments * operations);
    pace.nanoseconds = Math.min(Math.max(measured, pace.nanoseconds / GROWTH), SLOWEST);
  }
  pace.timings++;
}
