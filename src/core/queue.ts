import type { DownlevelError } from '../ir/errors.js';
import { toDownlevelError } from './backend.js';
import { spoilOutputs, type Ask, type Command } from './commands.js';
import { copy, dispatch } from './execute.js';
import { Journal } from './journal.js';
import type { Runtime } from './runtime.js';

/** Runs commands in order: at once, unless an earlier one is still under way or the engine is recovering. */
export class Queue {
  readonly journal: Journal;
  /** Goes up when what has run so far is to run again, which voids the answers that are still to come. */
  round = 0;
  /** The command that needs the host again. It never rejects. */
  underWay?: Promise<void>;
  /** Counts the questions that a device has answered. */
  answered = 0;
  private running = false;

  constructor(private readonly runtime: Runtime) {
    this.journal = new Journal(runtime);
  }

  /** Whether new commands must wait. */
  get held(): boolean {
    return !!(this.underWay ?? this.runtime.recovery);
  }

  /** Whether nobody is waiting for anything. */
  get isIdle(): boolean {
    return !this.held && !this.journal.log.some((command) => (command as Ask).open);
  }

  submit(command: Command): void {
    if (this.runtime.destroyed) return;
    this.runtime.wake?.();
    const mustKeep = this.held || this.running || this.journal.kept;
    if (mustKeep && command.op === 'write' && !command.uploaded) command.bytes = command.bytes?.slice();
    this.journal.log.push(command);
    this.drain();
  }

  /** Runs what is waiting, as far as it can. */
  drain(): void {
    if (this.running) return;
    this.running = true;
    const { journal } = this;
    while (!this.held && journal.cursor < journal.log.length) {
      const command = journal.log[journal.cursor++];
      this.start(command);
      journal.note(command);
    }
    this.running = false;
  }

  private start(command: Command): void {
    const { round } = this;
    try {
      this.underWay = this.execute(command)
        ?.catch((error) => this.fail(command, error, round))
        .then(() => {
          if (command.error) spoilOutputs(command, command.error);
          this.underWay = undefined;
          this.drain();
        });
    } catch (error) {
      this.fail(command, error, round);
    }
  }

  private execute(command: Command): Promise<void> | undefined {
    const { runtime } = this;
    if (command.op === 'ask') return void this.ask(command);
    if (command.op === 'release') return void command.resource.release();
    if (command.op === 'observe') return command.run(!!command.ran) ?? undefined;
    const error = command.error ?? runtime.failed;
    if (error) spoilOutputs(command, error);
    else if (command.op === 'dispatch') return dispatch(runtime, command) ?? undefined;
    else if (command.op === 'copy') return copy(command) ?? undefined;
    else if (command.ran || !command.uploaded) command.resource.write(command.region, command.bytes);
  }

  private ask(command: Ask): void {
    const { open } = command;
    if (!open) return;
    const { round, runtime } = this;
    if (open.question.reports) command.error ??= runtime.takeFailure();
    const result = new Promise((resolve) =>
      resolve(runtime.failed ? Promise.reject(runtime.failed) : open.question.ask()),
    );
    const settle = (failure?: DownlevelError): void => {
      // A question that is still in the log will be asked again.
      if (!command.open || (round !== this.round && this.journal.log.includes(command))) return;
      command.open = undefined;
      if (!failure) this.answered++;
      else if (open.question.reports) runtime.takeFailure(failure);
      open.answer(command.error ? Promise.reject(command.error) : result);
      if (!open.question.reports) command.error ??= failure;
    };
    open.waiting = result.then(() => settle(), settle);
  }

  private fail(command: Command, cause: unknown, round: number): void {
    if (round !== this.round) return;
    const error = toDownlevelError(cause);
    spoilOutputs(command, error);
    // A loss has events of its own.
    if (error.code === 'lost' || command.error) return;
    command.error = error;
    this.runtime.fail(error);
  }
}
