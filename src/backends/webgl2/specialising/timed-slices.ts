// Finds out how fast the device draws a shader, while drawing it.
import type { Gpu } from '../device/gpu.js';
import type { Pass } from '../device/pass.js';
import { wholeOf } from '../device/sheet.js';
import type { Blame } from '../device/watchdog.js';
import { GROWTH, TooLongForOnePass, type Pace } from '../pacing.js';
import type { Task } from '../task.js';

/** Nanoseconds for one operation of one fragment. This bound keeps a stalled timer from mattering. */
const SLOWEST = 16;

/** Each slice is timed, checked, and redone if it was dropped. `blame` is given the speed that a slice was cut by. */
export function* drawTimed(
  gpu: Gpu,
  pass: Pass,
  operations: number,
  pace: Pace,
  blame: (nanoseconds: number) => Blame | undefined,
): Task {
  const { watchdog } = gpu;
  const area = pass.rect ?? wholeOf(pass.targets[0]);
  yield gpu.finish();
  for (const pending = [area]; pending.length;) {
    const cost = operations * pace.nanoseconds;
    const [rect, ...rest] = watchdog.cut(pending.shift()!, cost);
    const fragments = rect.width * rect.height;
    const estimate = fragments * cost;
    const started = performance.now();
    watchdog.watch(estimate, () => gpu.draw({ ...pass, rect }), blame(pace.nanoseconds));
    const dropped = yield gpu.audit(watchdog.claim());
    if (dropped && fragments === 1) throw new TooLongForOnePass();
    pending.unshift(...(dropped ? [rect] : []), ...rest);
    // Once a draw has been dropped, the size that works must stay. A last small slice would time only the waiting.
    if (watchdog.isWary || pace.blamed || (rect !== area && estimate < watchdog.longestSlice / GROWTH)) continue;
    const measured = ((performance.now() - started) * 1e6) / (fragments * operations);
    pace.nanoseconds = Math.min(Math.max(measured, pace.nanoseconds / GROWTH), SLOWEST);
  }
  pace.timings++;
}
