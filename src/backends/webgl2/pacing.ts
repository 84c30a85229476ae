// Draws a kernel's pass in slices that are sized by how fast the device has drawn it.
import type { Gpu, Pass } from './device/gpu.js';
import { wholeOf } from './device/sheet.js';
import { WATCHED } from './device/watchdog.js';
import type { Task } from './task.js';

/** Nanoseconds for one operation of one fragment: an old phone's, and a bound that keeps a stalled timer from mattering. */
const FIRST_GUESS = 1;
const SLOWEST = 16;
/** A slice is at most this many times the one before, since fragments differ in cost. */
const GROWTH = 8;

/** Thrown where one invocation runs too long for a pass. */
export class TooLongForOnePass extends Error {}

/** Nanoseconds for each operation, by shader. */
const paces = new WeakMap<object, number>();

/** A draw that is known to be short goes out at once. Otherwise each slice is timed, checked, and redone if dropped. */
export function* drawPaced(gpu: Gpu, shader: object, pass: Pass, operations: number): Task {
  const { watchdog } = gpu;
  const area = pass.rect ?? wholeOf(pass.targets[0]);
  const cost = (): number => operations * (paces.get(shader) ?? FIRST_GUESS);
  const estimate = area.width * area.height * cost();
  const trusted =
    paces.has(shader) && !watchdog.isWary ? watchdog.longestSlice : Math.min(WATCHED, watchdog.longestSlice / GROWTH);
  if (estimate <= trusted) return gpu.draw({ ...pass, cost: cost() });

  yield gpu.finish();
  for (const pending = [area]; pending.length;) {
    const [rect, ...rest] = watchdog.cut(pending.shift()!, cost());
    const fragments = rect.width * rect.height;
    const started = performance.now();
    watchdog.watch(fragments * cost(), () => gpu.draw({ ...pass, rect }));
    const dropped = yield gpu.audit(watchdog.claim());
    if (dropped && fragments === 1) throw new TooLongForOnePass();
    pending.unshift(...(dropped ? [rect] : []), ...rest);
    const measured = ((performance.now() - started) * 1e6) / (fragments * operations);
    // Once a draw has been dropped, the size that works must stay the same from draw to draw.
    if (!watchdog.isWary) paces.set(shader, Math.min(Math.max(measured, cost() / operations / GROWTH), SLOWEST));
  }
}
