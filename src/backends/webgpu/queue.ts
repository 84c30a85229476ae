// Gathers commands into batches, and keeps writes, uniforms and reads in call order with them.
import type { BackendHooks } from '../../core/backend.js';
import { DownlevelError } from '../../ir/errors.js';
import { roundUp } from '../../ir/layout.js';
import {
  BUFFER_COPY_DST,
  BUFFER_COPY_SRC,
  BUFFER_MAP_READ,
  BUFFER_STORAGE,
  BUFFER_UNIFORM,
  MAP_READ,
} from './flags.js';

/** Every device allows a binding to start at a multiple of this. */
export const BINDING_ALIGNMENT = 256;
const FIRST_RING_SIZE = 1 << 17;
/** A long run of commands is cut up, so that the device starts on it while the rest is recorded. */
const MOST_COMMANDS_IN_BATCH = 512;
const LARGEST_POOLED_READ = 1 << 24;
const MOST_POOLED_READS = 8;
const ERROR_FILTERS = ['validation', 'internal', 'out-of-memory'] as const;

export class Queue {
  /** Holds the small pieces of data of one batch. It is uploaded just ahead of the batch, so each can start afresh. */
  ring!: GPUBuffer;
  /** Each runs once, at the end of this batch. */
  readonly beforeSubmit = new Set<() => void>();
  /** Looks for a fault that only the device knows of. It runs once, ahead of the next read or `finish`. */
  audit?: () => Promise<DownlevelError | undefined>;
  private ringBytes!: Uint8Array<ArrayBuffer>;
  private ringUsed = 0;
  private encoder?: GPUCommandEncoder;
  private pass?: GPUComputePassEncoder;
  private commandCount = 0;
  private isOpen = false;
  private readonly idleReadBuffers: GPUBuffer[] = [];
  /** Settles once every fault so far has been reported. */
  private checked: Promise<unknown> = Promise.resolve();
  private ended?: DownlevelError;

  constructor(
    readonly device: GPUDevice,
    private readonly hooks: BackendHooks,
  ) {
    this.makeRing(FIRST_RING_SIZE);
    void device.lost.then(({ message }) => this.lose(message));
  }

  /** Runs `work`, and gives the first error that the device finds in it. */
  capture(work: () => void): Promise<DownlevelError | undefined> {
    this.pushScopes();
    let verdict: Promise<DownlevelError | undefined>;
    try {
      work();
    } finally {
      verdict = this.popScopes();
    }
    return verdict;
  }

  /** Reports the error, if there turns out to be one, before any later read or `finish` settles. */
  watch(verdict: Promise<DownlevelError | undefined>): void {
    this.checked = Promise.all([verdict, this.checked]).then(([error]) => {
      if (error && !this.ended) this.hooks.onError(error);
    });
  }

  /** Starts a batch if there is none. Errors from here on are the batch's. */
  open(): void {
    if (this.isOpen) return;
    this.isOpen = true;
    this.pushScopes();
    void Promise.resolve().then(() => this.flush());
  }

  get hasCommands(): boolean {
    return !!this.encoder;
  }

  /** A write to the device's own queue would overtake the commands that are not yet submitted. */
  beforeDirectWrite(): void {
    if (this.encoder) void this.flush();
    this.open();
  }

  /** For a command outside a compute pass. */
  commands(): GPUCommandEncoder {
    this.open();
    this.pass?.end();
    this.pass = undefined;
    return (this.encoder ??= this.device.createCommandEncoder());
  }

  computePass(): GPUComputePassEncoder {
    return (this.pass ??= this.commands().beginComputePass());
  }

  /** Begins a command that will `stage` this many bytes, padding included, so that they land in one batch with it. */
  reserve(byteLength: number): void {
    if (this.ringUsed + byteLength > this.ringBytes.length || this.commandCount++ > MOST_COMMANDS_IN_BATCH)
      this.flush();
    this.open();
    if (byteLength > this.ringBytes.length) {
      this.ring.destroy();
      this.makeRing(2 * byteLength);
    }
  }

  /** Gives the offset in `ring` where this batch's commands will find the bytes. */
  stage(bytes: Uint8Array): number {
    const offset = this.ringUsed;
    this.ringBytes.set(bytes, offset);
    this.ringUsed += roundUp(bytes.length, BINDING_ALIGNMENT);
    return offset;
  }

  /** Submits the batch, and gives its error, if it has one. */
  flush(): Promise<DownlevelError | undefined> | undefined {
    if (!this.isOpen) return;
    for (const action of this.beforeSubmit) action();
    this.beforeSubmit.clear();
    const { queue } = this.device;
    if (this.ringUsed) queue.writeBuffer(this.ring, 0, this.ringBytes, 0, this.ringUsed);
    if (this.encoder) queue.submit([this.commands().finish()]);
    this.encoder = undefined;
    this.ringUsed = this.commandCount = 0;
    this.isOpen = false;
    const verdict = this.popScopes();
    this.watch(verdict);
    return verdict;
  }

  /** `copy` fills a buffer that the host can map, and `take` copies out of it. */
  async read(
    byteLength: number,
    copy: (commands: GPUCommandEncoder, target: GPUBuffer) => void,
    take = (mapped: Uint8Array): Uint8Array => mapped.slice(),
  ): Promise<Uint8Array> {
    const audited = this.runAudit();
    const commands = this.commands();
    const idle = this.idleReadBuffers;
    const size = byteLength > LARGEST_POOLED_READ ? byteLength : 2 ** Math.ceil(Math.log2(byteLength || 4));
    const found = idle.findIndex((buffer) => buffer.size === size);
    const [target] =
      found < 0
        ? [this.device.createBuffer({ size, usage: BUFFER_MAP_READ | BUFFER_COPY_DST })]
        : idle.splice(found, 1);
    copy(commands, target);
    const verdict = this.flush();
    const mapping = target.mapAsync(MAP_READ, 0, byteLength).catch((reason: Error) => reason);
    const [batchError, auditError, refusal] = await Promise.all([verdict, audited, mapping, this.checked]);
    const error = batchError ?? auditError;
    // A batch with an error does not run at all, so the buffer would hold an earlier read.
    if (!error && refusal) this.lose(refusal.message);
    if (this.ended ?? error) {
      target.destroy();
      throw this.ended ?? error;
    }
    const bytes = take(new Uint8Array(target.getMappedRange(0, byteLength)));
    target.unmap();
    if (size > LARGEST_POOLED_READ) target.destroy();
    else if (idle.push(target) > MOST_POOLED_READS) idle.shift()!.destroy();
    return bytes;
  }

  async finish(): Promise<void> {
    void this.runAudit();
    void this.flush();
    const done = this.device.queue.onSubmittedWorkDone().catch((reason: Error) => this.lose(reason.message));
    await Promise.all([done, this.checked]);
    // A lost device says that its work is done.
    this.assertAlive();
  }

  assertAlive(): void {
    if (this.ended) throw this.ended;
  }

  destroy(): void {
    this.ended ??= new DownlevelError('destroyed', 'the engine was destroyed');
    this.isOpen = false;
    this.device.destroy();
  }

  private runAudit(): Promise<DownlevelError | undefined> | undefined {
    const { audit } = this;
    this.audit = undefined;
    // If its own read fails, that has been reported already.
    const verdict = audit?.().catch(() => undefined);
    if (verdict) this.watch(verdict);
    return verdict;
  }

  private lose(reason: string): void {
    if (!this.ended)
      this.hooks.onLost((this.ended = new DownlevelError('lost', `the WebGPU device was lost: ${reason}`)));
  }

  private makeRing(size: number): void {
    this.ringBytes = new Uint8Array(size);
    const usage = BUFFER_UNIFORM | BUFFER_STORAGE | BUFFER_COPY_SRC | BUFFER_COPY_DST;
    this.ring = this.device.createBuffer({ size, usage });
  }

  private pushScopes(): void {
    for (const filter of ERROR_FILTERS) this.device.pushErrorScope(filter);
  }

  /** Running out of memory comes first, since it causes validation errors. */
  private async popScopes(): Promise<DownlevelError | undefined> {
    const [memory, ...others] = await Promise.all(
      ERROR_FILTERS.map(() => this.device.popErrorScope().catch(() => null)),
    );
    if (memory) return new DownlevelError('limit', `the WebGPU device is out of memory: ${memory.message}`);
    const error = others.find(Boolean);
    return error ? new DownlevelError('unsupported', `WebGPU refused the work: ${error.message}`) : undefined;
  }
}
