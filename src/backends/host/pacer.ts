import { DownlevelError } from '../../ir/errors.js';

/** How long the backend works before it lets the page have a turn, in milliseconds. */
const SLICE = 12;
/** After doing nothing for this long, it takes the page to have had one. */
const REST = 4;

/** A timer would be held back to 4 ms, and to a second in a hidden tab. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    if (typeof MessageChannel === 'undefined') return void setTimeout(resolve);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = (): void => {
      port1.close();
      resolve();
    };
    port2.postMessage(0);
  });
}

/** Cuts work into slices of time. A slice may span several short dispatches. */
export class Pacer {
  private sliceStart = 0;
  private lastBusy = -Infinity;
  private stopped = false;

  /** `work` goes on until it is done, giving true, or until `isDue` says to pause. Short work gives no promise. */
  run(work: (isDue: () => boolean) => boolean): void | Promise<void> {
    const now = performance.now();
    if (now - this.lastBusy > REST) this.sliceStart = now;
    if (!this.slice(work)) return this.resume(work);
  }

  /** Ends any work that is paused. */
  stop(): void {
    this.stopped = true;
  }

  private slice(work: (isDue: () => boolean) => boolean): boolean {
    const done = work(() => performance.now() - this.sliceStart > SLICE);
    this.lastBusy = performance.now();
    return done;
  }

  private async resume(work: (isDue: () => boolean) => boolean): Promise<void> {
    do {
      await nextTask();
      if (this.stopped) throw new DownlevelError('destroyed', 'the engine was destroyed during a dispatch');
      this.sliceStart = performance.now();
    } while (!this.slice(work));
  }
}
