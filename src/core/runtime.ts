import { DownlevelError } from '../ir/errors.js';
import { destroyedError, toDownlevelError } from './backend.js';
import type { Draft } from './checkpoint.js';
import type { Answer, Command, Question } from './commands.js';
import { download } from './deadline.js';
import type { Incident } from './device.js';
import { Events } from './events.js';
import type { Memory } from './memory.js';
import { Queue } from './queue.js';
import { Selection } from './selection.js';
import type { Timing } from './timing.js';
import type { Transfers } from './transfers.js';

/** State outside buffers and textures that must outlive a device: a view's picture. */
export interface Keepsake {
  /** Takes a copy as of this point in the queue. */
  save(): Draft | undefined;
  /** Gives the command that brings back the committed copy, or without `replay` what it can of the present state. */
  rewind(replay: boolean): Command | undefined;
}

/** What the parts of one engine share: its devices, queue, events and lifetime. */
export class Runtime {
  readonly events = new Events();
  readonly selection = new Selection(this);
  readonly queue = new Queue(this);
  readonly keepsakes = new Set<Keepsake>();
  timing?: Timing;
  /** Present from the first fallback or recovery. Until then, all data is on the main device. */
  transfers?: Transfers;
  destroyed = false;
  /** Present while the engine is recovering. It never rejects. */
  recovery?: Promise<void>;
  /** Starts a recovery that is waiting for the engine to be used. */
  wake?: () => void;
  /** What that recovery has yet to deal with. */
  readonly incidents: Incident[] = [];
  /** Counts recoveries, and gives the count at the last one that went back to a checkpoint. */
  recoveries = 0;
  lastReplay = 0;
  /** Set when nothing is left to recover on. */
  failed?: DownlevelError;
  /** The first failure that no `finish` has taken yet. */
  failure?: DownlevelError;
  private readonly cleanups = new Set<() => void>();
  private readonly lateErrors = new WeakSet<DownlevelError>();

  constructor(
    readonly memory: Memory,
    readonly recover: boolean,
  ) {}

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

  /** Asks at this point in the queue, which goes on without waiting for the result. */
  ask<Result>(question: Question<Result>): Promise<Result> {
    return this.promise((answer) =>
      this.queue.submit({ op: 'ask', open: { question, answer: answer as Answer<unknown> } }),
    );
  }

  /** Announces that queued work has failed. */
  fail(error: DownlevelError): void {
    // A late error has been announced before it fails the commands that wait.
    if (this.lateErrors.has(error)) return;
    this.failure ??= error;
    this.events.announce(error);
  }

  failLate(error: DownlevelError): void {
    this.lateErrors.delete(error);
    this.fail(error);
    this.lateErrors.add(error);
  }

  /** Gives the failure that no `finish` has reported, and forgets it. With `only`, it takes no other. */
  takeFailure(only = this.failure): DownlevelError | undefined {
    if (only === this.failure) this.failure = undefined;
    return only;
  }

  /** Stops the queue, and has the work since the last checkpoint done again if that is possible. */
  interrupt(incident: Incident): void {
    const { kind, error } = incident;
    const { queue } = this;
    if (!this.selection.main || this.failed) return;
    if (kind === 'lost') this.events.emit('lost', error, error.message);
    if (queue.journal.complete) queue.round++;
    else if (kind === 'corrupt') return this.failLate(error);
    this.incidents.push(incident);
    // A new context would evict yet another engine's, and so on for ever.
    const used = incident.evicted && queue.isIdle && new Promise<void>((resolve) => (this.wake = resolve));
    this.recovery ??= Promise.resolve(used)
      .then(() => download(import('./recovery.js')))
      .then(({ recover }) => recover(this))
      .catch((cause) => this.giveUp(`${error.message}, and ${toDownlevelError(cause).message}`));
  }

  /** Waits for the work queued so far. With `reports`, it rejects if any has failed since the last such wait. */
  finish(reports = true): Promise<void> {
    return this.ask({ ask: () => this.devicesDone(), reports });
  }

  async devicesDone(): Promise<void> {
    await Promise.all([...this.selection.devices].map((device) => device.confirm(() => device.backend.finish())));
  }

  destroy(): void {
    if (this.destroyed) return;
    this.destroyed = true;
    this.events.close();
    // What is waiting never runs.
    this.queue.journal.log.length = this.queue.journal.cursor = 0;
    for (const cleanup of this.cleanups) cleanup();
    this.cleanups.clear();
    this.keepsakes.clear();
    this.selection.close();
  }

  /** From here on everything fails, and that includes the questions that are still open. */
  private giveUp(reason: string): void {
    const { queue } = this;
    this.failed = new DownlevelError('lost', reason);
    this.events.emit('failed', this.failed, reason);
    this.selection.close(this.failed);
    this.recovery = undefined;
    queue.round++;
    queue.journal.cursor = 0;
    queue.drain();
  }
}
