import { DownlevelError } from '../../../ir/errors.js';
import { BUSY, READY, type Order, type WorkerHandle, type WorkerMaker } from './workers.js';

const START_MILLISECONDS = 3000;

/** Workers, which start when a dispatch first has use for them. If one fails, all go, and the calling thread carries on. */
export class Pool {
  /** Why it has no workers any more. */
  failure?: string;
  private readonly workers: WorkerHandle[] = [];
  /** Called whenever a worker says anything. */
  private wake?: () => void;

  constructor(
    private readonly maker: WorkerMaker,
    readonly size: number,
  ) {}

  /** Rejects with the reason if workers are blocked. */
  async check(): Promise<void> {
    if (!this.maker.mayBeBlocked) return;
    const timer = setTimeout(() => this.stop('none started in time'), START_MILLISECONDS);
    await new Promise<void>((resolve) => {
      this.wake = resolve;
      this.grow(1);
    });
    clearTimeout(timer);
    if (this.failure) throw new Error(`workers are blocked: ${this.failure}`);
  }

  /** Gives each of the first workers an order of its own. */
  send(orders: readonly Order[]): void {
    this.grow(orders.length);
    try {
      this.workers.forEach((worker, i) => orders[i] && worker.post(orders[i]));
    } catch (error) {
      this.stop(String(error));
    }
  }

  /** Resolves once `isOver`, which only a worker can bring about, and no worker is in the dispatch. */
  async settle(counters: Int32Array, isOver: () => boolean): Promise<void> {
    for (const worker of this.workers) worker.hold(true);
    while (!isOver() || Atomics.load(counters, BUSY)) {
      if (this.failure) throw new DownlevelError('unavailable', `a worker failed during a dispatch: ${this.failure}`);
      await new Promise<void>((resolve) => (this.wake = resolve));
    }
    for (const worker of this.workers) worker.hold(false);
  }

  stop(reason: string): void {
    this.failure ??= reason;
    for (const worker of this.workers.splice(0)) worker.stop();
    this.wake?.();
  }

  private grow(count: number): void {
    const hear = (message: string): void => (message === READY ? this.wake?.() : this.stop(message));
    try {
      while (!this.failure && this.workers.length < count) this.workers.push(this.maker.start(hear));
    } catch (error) {
      this.stop(String(error));
    }
  }
}
