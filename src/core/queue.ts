import type { DownlevelError } from '../ir/errors.js';
import { capture, execute, spoilOutputs, type Command } from './commands.js';
import { toDownlevelError } from './device.js';

interface Waiting {
  readonly command: Command;
  next?: Waiting;
}

/** Runs commands in order: at once and with no copying, unless an earlier one is still under way. */
export class Queue {
  /** Whether a command is under way, so that new ones must wait. */
  held = false;
  private first?: Waiting;
  private last?: Waiting;
  private closed = false;

  constructor(private readonly onFailure: (error: DownlevelError) => void) {}

  submit(command: Command): void {
    if (this.closed) return;
    if (!this.held) return this.start(command);
    const waiting = { command: capture(command) };
    if (this.last) this.last.next = waiting;
    else this.first = waiting;
    this.last = waiting;
  }

  /** Drops what is waiting, and takes no more. */
  close(): void {
    this.closed = true;
    this.first = this.last = undefined;
  }

  private start(command: Command): void {
    try {
      const underWay = execute(command);
      if (!underWay) return;
      this.held = true;
      void underWay.catch((error) => this.fail(command, error)).then(() => this.resume());
    } catch (error) {
      this.fail(command, error);
    }
  }

  private resume(): void {
    this.held = false;
    while (this.first && !this.held) {
      const { command, next } = this.first;
      this.first = next;
      if (!next) this.last = undefined;
      this.start(command);
    }
  }

  private fail(command: Command, cause: unknown): void {
    const error = toDownlevelError(cause);
    spoilOutputs(command, error);
    this.onFailure(error);
  }
}
