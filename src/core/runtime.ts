import { DownlevelError } from '../ir/errors.js';
import type { Answer } from './commands.js';
import { Events } from './events.js';
import { Queue } from './queue.js';
import { Selection } from './selection.js';
import type { Mismatch } from './verification-types.js';

function destroyedError(): DownlevelError {
  return new DownlevelError('destroyed', 'the engine has been destroyed');
}

/** What the parts of one engine share: its devices, queue, events and lifetime. */
export class Runtime {
  readonly events = new Events();
  readonly selection = new Selection(this);
  readonly queue = new Queue((error) => this.fail(error));
  destroyed = false;
  private readonly cleanups = new Set<() => void>();
  /** The first failure that no `finish` has reported yet. */
  private failure?: DownlevelError;
  private readonly lateErrors = new WeakSet<DownlevelError>();

  checkAlive(): void {
    if (this.destroyed) throw destroyedError();
  }

  /** Runs `cleanup` when the engine is destroyed. Returns a function that cancels this. */
  onDestroy(cleanup: () => void): () => void {
    this.cleanups.add(cleanup);
    return () => void this.cleanups.delete(cleanup);
  }

  /** A promise for a caller. It follows the answer, unless the engine is destroyed first. */
  promise<Result>(start: (answer: Answer<Result>) => void): Promise<Result> {
    return new Promise((resolve, reject) => {
      this.checkAlive();
      const forget = this.onDestroy(() => reject(destroyedError()));
      start((result) => void result.then(resolve, reject).then(forget));
    });
  }

  /** Announces that queued work has failed. */
  fail(error: DownlevelError): void {
    // A loss has events of its own, and a late error has been announced before it fails the commands that wait.
    if (error.code === 'lost' || this.lateErrors.has(error)) return;
    this.failure ??= error;
    if (error.code === 'mismatch') this.events.emit(error as Mismatch, 'mismatch', 'error');
    else this.events.emit(error, 'error');
  }

  failLate(error: DownlevelError): void {
    this.lateErrors.delete(error);
    this.fail(error);
    this.lateErrors.add(error);
  }

  lose(error: DownlevelError): void {
    if (this.selection.main) this.events.emit(error, 'lost', 'failed');
  }

  /** Waits for the work queued so far. Unlike `finish`, it leaves failures for the caller's own `finish` to report. */
  idle(): Promise<unknown> {
    return this.afterQueue(() => this.devicesDone());
  }

  finish(): Promise<void> {
    return this.afterQueue(async () => {
      let { failure } = this;
      this.failure = undefined;
      try {
        await this.devicesDone();
      } catch (error) {
        if (this.failure === error) this.failure = undefined;
        failure ??= error as DownlevelError;
      }
      if (failure) throw failure;
    });
  }

  /** Calls `ask` at this point in the queue, which goes on without waiting for the result. */
  afterQueue<Result>(ask: () => Promise<Result>): Promise<Result> {
    return this.promise((answer) => this.queue.submit({ op: 'observe', run: () => answer(ask()) }));
  }

  destroy(): void {
    if (this.destroyed) return;
    this.destroyed = true;
    this.events.close();
    this.queue.close();
    for (const cleanup of this.cleanups) cleanup();
    this.cleanups.clear();
    this.selection.close();
  }

  private devicesDone(): Promise<unknown> {
    return Promise.all([...this.selection.devices].map((device) => device.confirm(() => device.backend.finish())));
  }
}
