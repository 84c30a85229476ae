// The commands since the last checkpoint, and those still waiting. It decides when the next checkpoint is due.
import { DownlevelError } from '../ir/errors.js';
import type { BackendName } from './backend.js';
import { outputsOf, type Command, type Write } from './commands.js';
import type { Resource } from './resource.js';
import type { Runtime } from './runtime.js';

/** The least time from the first command after a checkpoint to the next checkpoint. */
export const LEAST_MILLISECONDS = 3000;
/** A checkpoint is due sooner after this many commands or bytes. Both grow with what the last one read. */
const DUE_COMMANDS = 4096;
const DUE_BYTES = 2 ** 25;
/** Code that never yields lets no checkpoint finish. Past this, and twice the data in use, the log is dropped. */
const MOST_BYTES = 2 ** 28;
const BYTES_PER_COMMAND = 512;

function canBeLost(backend: BackendName): boolean {
  return backend === 'webgpu' || backend === 'webgl2';
}

function bytesHeldBy(command: Command): number {
  if (command.op === 'release') return command.resource.byteLength;
  return command.op === 'write' ? (command.bytes?.length ?? 0) : 0;
}

export class Journal {
  readonly log: Command[] = [];
  /** The commands before this have run. */
  cursor = 0;
  /** What was computed by commands that have been dropped with no checkpoint. */
  readonly unsaved = new Set<Resource>();
  /** Whether any have been. */
  hasGap = false;
  /** Set by each checkpoint, from its cost and its size. */
  interval = LEAST_MILLISECONDS;
  lastSize = 0;
  private bytes = 0;
  private dueAt = 0;
  private checkpointing = false;

  constructor(private readonly runtime: Runtime) {}

  /** Whether commands stay once they have run. They need not where no device can be lost. */
  get kept(): boolean {
    const { selection, failed, recovery } = this.runtime;
    return !failed && (canBeLost(selection.main.backend.name) || selection.later.some(canBeLost) || !!recovery);
  }

  /** Whether the last checkpoint and the log together give all the data. */
  get complete(): boolean {
    return this.kept && this.runtime.recover && !this.hasGap;
  }

  /** Notes that the latest command has been started. */
  note(command: Command): void {
    const { cursor, runtime } = this;
    if (!command.ran) this.bytes += bytesHeldBy(command);
    command.ran = true;
    if (runtime.recovery) return;
    if (!this.kept) {
      // Dropping half at a time keeps a long wait from costing a move of the whole list for each command.
      if (2 * cursor >= this.log.length) this.drop(cursor - (runtime.queue.underWay ? 1 : 0));
      return;
    }
    if (this.bytes + cursor * BYTES_PER_COMMAND > MOST_BYTES + 2 * runtime.memory.used) {
      this.fold(cursor - 1);
      this.hasGap = true;
    }
    if (this.checkpointing) return;
    const now = performance.now();
    this.dueAt ||= now + this.interval;
    if (this.isLong || now > this.dueAt) this.checkpoint();
  }

  /** Starts a checkpoint, unless one is under way. */
  checkpoint(): void {
    if (this.checkpointing) return;
    this.checkpointing = true;
    const done = (succeeded: boolean): void => {
      this.checkpointing = false;
      this.dueAt = 0;
      if (succeeded && this.kept && this.isLong) this.checkpoint();
    };
    // A checkpoint that fails leaves the log as it was, and is tried again.
    void import('./recovery.js')
      .then(({ takeCheckpoint }) => takeCheckpoint(this.runtime))
      .then(
        () => done(true),
        () => done(false),
      );
  }

  /** Drops the first `count` commands. What they wrote from the host is saved, and what they computed is not. */
  fold(count: number): void {
    const computed = new Set<Resource>();
    const writes: Write[] = [];
    for (const command of this.log.slice(0, count).reverse()) {
      if (command.op !== 'write' || command.uploaded)
        for (const { resource } of outputsOf(command)) computed.add(resource);
      else if (!computed.has(command.resource)) writes.push(command);
    }
    const error = new DownlevelError('lost', 'the device was lost, and no checkpoint holds what it had computed');
    for (const resource of computed) {
      resource.saved = { levels: [], spoilt: resource.levels.map((level) => ({ ...level, error })) };
      if (this.runtime.recover) this.unsaved.add(resource);
    }
    for (const { resource, region, bytes } of writes.reverse()) resource.save(region, bytes);
    this.drop(count);
  }

  private get isLong(): boolean {
    return (
      this.hasGap || this.cursor > DUE_COMMANDS + this.lastSize / 1024 || this.bytes > DUE_BYTES + 2 * this.lastSize
    );
  }

  private drop(count: number): void {
    this.cursor -= count;
    for (const command of this.log.splice(0, count)) {
      this.bytes -= bytesHeldBy(command);
      if (command.op === 'observe') command.retire?.();
      if (command.op !== 'release') continue;
      command.resource.saved = { levels: [], spoilt: [] };
      this.unsaved.delete(command.resource);
    }
  }
}
