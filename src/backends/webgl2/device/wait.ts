// WebGL reports fences and links only to those who ask again in a later task.

/** Short waits ask as often as they can. Longer ones sleep in between, to leave the processor to others. */
const EAGER_MILLISECONDS = 2;

/** Asks the questions of one context, oldest first. */
export class Poller {
  private waiting: (() => boolean)[] = [];
  private channel?: MessageChannel;
  private eagerUntil = 0;
  private scheduled = false;

  /** `assertAlive` throws once there is nothing left to wait for. */
  constructor(private readonly assertAlive: () => void) {}

  /** Gives true once `isReady` holds, or false when the time is up. It rejects with what `isReady` throws. */
  within(milliseconds: number, isReady: () => boolean): Promise<boolean> {
    const deadline = performance.now() + milliseconds;
    return new Promise((resolve, reject) => {
      this.waiting.push(() => {
        try {
          this.assertAlive();
          const ready = isReady();
          if (!ready && performance.now() < deadline) return false;
          resolve(ready);
        } catch (error) {
          reject(error);
        }
        return true;
      });
      this.eagerUntil = performance.now() + EAGER_MILLISECONDS;
      this.schedule();
    });
  }

  /** Asks one last time. By now `assertAlive` must throw. */
  close(): void {
    this.poll();
    this.channel?.port1.close();
    this.channel = undefined;
  }

  private poll(): void {
    this.scheduled = false;
    this.waiting = this.waiting.filter((settle) => !settle());
    if (this.waiting.length) this.schedule();
  }

  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    if (!this.channel) (this.channel = new MessageChannel()).port1.onmessage = () => this.poll();
    const { port2 } = this.channel;
    // A timer set from a message is not nested, so it escapes the 4 ms clamp.
    if (performance.now() < this.eagerUntil) port2.postMessage(0);
    else setTimeout(() => port2.postMessage(0), 1);
  }
}
