import { checkFunction } from './arguments.js';
import type { Runtime } from './runtime.js';

/** The pace where there are no animation frames, as in Node. */
const FRAME_MILLISECONDS = 16;

/** Returns a function that cancels the request. */
function requestFrame(callback: (time: number) => void): () => void {
  if (typeof requestAnimationFrame === 'function') {
    const request = requestAnimationFrame(callback);
    return () => cancelAnimationFrame(request);
  }
  const timer = setTimeout(() => callback(performance.now()), FRAME_MILLISECONDS);
  return () => clearTimeout(timer);
}

export function startLoop(runtime: Runtime, callback: (time: number) => unknown): () => void {
  runtime.checkAlive();
  checkFunction('the callback', callback);
  let busy = false;
  let stopped = false;

  /** The next frame waits for the callback, and then for the device. An error from the callback is left unhandled. */
  async function runFrame(work?: () => unknown): Promise<void> {
    busy = true;
    try {
      await work?.();
    } finally {
      // Failed work is announced by the queue, and leaves the device free all the same.
      await runtime.finish(false).catch(() => undefined);
      busy = false;
    }
  }

  function onFrame(time: number): void {
    runtime.wake?.();
    if (!busy && !runtime.queue.held) void runFrame(() => callback(time));
    if (!stopped) cancelFrame = requestFrame(onFrame);
  }

  function stop(): void {
    stopped = true;
    cancelFrame();
    forget();
  }

  let cancelFrame = requestFrame(onFrame);
  const forget = runtime.onDestroy(stop);
  void runFrame();
  return stop;
}
