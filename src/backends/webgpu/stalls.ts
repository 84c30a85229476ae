// Tells a device that is busy from one that will never answer. It loads when a wait has lasted for a second.
import { BUFFER_COPY_DST, BUFFER_MAP_READ, MAP_READ } from './flags.js';
import type { Queue } from './queue.js';

/** How long an answer may lag once the device has shown by other means that the work is done. */
const LAG_SECONDS = 5;
/** How long a device may show no sign of life. Software renderers have no watchdog, and one dispatch may be long. */
const SILENT_SECONDS = 60;

/** Settles when either of WebGPU's two signals says that the work submitted so far is done. */
function anySignal(queue: Queue): Promise<unknown> {
  const { device } = queue;
  const marker = device.createBuffer({ size: 4, usage: BUFFER_MAP_READ | BUFFER_COPY_DST });
  const commands = device.createCommandEncoder();
  commands.clearBuffer(marker);
  device.queue.submit([commands.finish()]);
  return Promise.race([marker.mapAsync(MAP_READ), queue.workDone()])
    .catch(() => undefined)
    .then(() => marker.destroy());
}

/** Resolves if `answer` settles. Otherwise it gives the device up, and rejects with that loss. */
export async function watchStall(queue: Queue, answer: Promise<unknown>): Promise<void> {
  queue.assertAlive();
  let isAnswered = false;
  let secondsLeft = SILENT_SECONDS;
  let isDone = false;
  const settled = answer.catch(() => undefined).then(() => (isAnswered = true));
  void anySignal(queue).then(() => {
    isDone = true;
    secondsLeft = LAG_SECONDS;
  });
  // Counting ticks, and not the clock, spares a page that was frozen meanwhile.
  for (let { progress } = queue; secondsLeft-- > 0;) {
    let timer: ReturnType<typeof setTimeout> | undefined;
    await Promise.race([settled, new Promise((resolve) => (timer = setTimeout(resolve, 1000)))]);
    clearTimeout(timer);
    if (isAnswered) return;
    queue.assertAlive();
    if (progress !== queue.progress && !isDone) secondsLeft = SILENT_SECONDS;
    ({ progress } = queue);
  }
  queue.lose(isDone ? 'it did its work, and never answered' : `it gave no sign of life for ${SILENT_SECONDS} s`);
  queue.assertAlive();
}
