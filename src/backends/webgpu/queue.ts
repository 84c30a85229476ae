// Gathers commands into batches, and keeps writes, uniforms and reads in call order with them.
import { destroyedError, type BackendHooks } from '../../core/backend.js';
import { DownlevelError } from '../../ir/errors.js';
import { roundUp } from '../../ir/layout.js';
import { popScopes, pushScopes } from './error-scopes.js';
import { BUFFER_COPY_DST, BUFFER_COPY_SRC, BUFFER_STORAGE, BUFFER_UNIFORM, MAP_READ } from './flags.js';
import { BINDING_ALIGNMENT, MOST_BATCH_MILLISECONDS } from './limits.js';
import { ReadBuffers } from './read-buffers.js';

const FIRST_RING_SIZE = 1 << 17;
/** A long run of commands is cut up, so that the device starts on it while the rest is recorded. */
const MOST_COMMANDS_IN_BATCH = 512;
/** A wait that lasts this long is looked into. */
const SUSPICIOUS_MILLISECONDS = 1000;

export class Queue {
  /** Holds the small pieces of data of one batch. It is uploaded just ahead of the batch, so each can start afresh. */
  ring!: GPUBuffer;
  /** Each runs once, at the end of this batch. */
  readonly beforeSubmit = new Set<() => void>();
  /** Each looks for a fault that only the device knows of. It runs once, ahead of the next read or `finish`. */
  readonly audits = new Set<() => Promise<DownlevelError | undefined>>();
  /** How many errors the device has reported. A batch with an error does not run at all. */
  errorCount = 0;
  /** Goes up while the device is getting through a long run of work. */
  progress = 0;
  /** Present while passes are being timed. */
  describePass?: () => GPUComputePassDescriptor | undefined;
  private ringBytes!: Uint8Array<ArrayBuffer>;
  private ringUsed = 0;
  private encoder?: GPUCommandEncoder;
  private pass?: GPUComputePassEncoder;
  private pipeline?: GPUComputePipeline;
  private lastConstant?: { readonly bytes: Uint8Array; readonly offset: number };
  private commandCount = 0;
  private milliseconds = 0;
  private isOpen = false;
  private readonly readBuffers = new ReadBuffers();
  /** Settles once every fault so far has been reported. */
  private checked: Promise<unknown> = Promise.resolve();
  private ended?: DownlevelError;

  constructor(
    readonly device: GPUDevice,
    readonly hooks: BackendHooks,
  ) {
    this.makeRing(FIRST_RING_SIZE);
    void device.lost.then(({ message }) => this.lose(message));
  }

  /** Runs `work`, and gives the first error that the device finds in it. */
  capture(work: () => void): Promise<DownlevelError | undefined> {
    pushScopes(this.device);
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
    pushScopes(this.device);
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
    this.pass = this.pipeline = undefined;
    return (this.encoder ??= this.device.createCommandEncoder());
  }

  /** Whether the last command was a dispatch of this pipeline, whose bind groups are then still set. */
  isCurrent(pipeline: GPUComputePipeline): boolean {
    return pipeline === this.pipeline;
  }

  computePass(pipeline: GPUComputePipeline): GPUComputePassEncoder {
    const pass = this.pass ?? this.commands().beginComputePass(this.describePass?.());
    if (pipeline !== this.pipeline) pass.setPipeline(pipeline);
    this.pipeline = pipeline;
    return (this.pass = pass);
  }

  /** Notes how long the next command should take. Watchdogs time a whole submission, so it may start a new one. */
  expect(milliseconds: number): void {
    if (this.milliseconds + milliseconds > MOST_BATCH_MILLISECONDS) this.cutBatch();
    this.milliseconds += milliseconds;
  }

  /** Begins a command that will `stage` this many bytes, padding included, so that they land in one batch with it. */
  reserve(byteLength: number): void {
    if (this.ringUsed + byteLength > this.ringBytes.length || this.commandCount++ > MOST_COMMANDS_IN_BATCH)
      this.cutBatch();
    this.open();
    if (byteLength > this.ringBytes.length) {
      this.ring.destroy();
      this.makeRing(2 * byteLength);
    }
  }

  /** Gives the offset in `ring` where this batch's commands will find the bytes. Constant ones may be there already. */
  stage(bytes: Uint8Array, isConstant = false): number {
    if (bytes === this.lastConstant?.bytes) return this.lastConstant.offset;
    const offset = this.ringUsed;
    this.ringBytes.set(bytes, offset);
    this.ringUsed += roundUp(bytes.length, BINDING_ALIGNMENT);
    if (isConstant) this.lastConstant = { bytes, offset };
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
    this.encoder = this.lastConstant = undefined;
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
    const audited = this.runAudits();
    const commands = this.commands();
    const target = this.readBuffers.take(this.device, byteLength);
    copy(commands, target);
    const verdict = this.flush();
    const mapping = target.mapAsync(MAP_READ, 0, byteLength).catch((reason: Error) => reason);
    const [batchError, auditError, refusal] = await this.wait(Promise.all([verdict, audited, mapping, this.checked]));
    const error = batchError ?? auditError;
    // A batch with an error does not run at all, so the buffer would hold an earlier read.
    if (!error && refusal) this.lose(refusal.message);
    if (this.ended ?? error) {
      target.destroy();
      throw this.ended ?? error;
    }
    const bytes = take(new Uint8Array(target.getMappedRange(0, byteLength)));
    target.unmap();
    this.readBuffers.giveBack(target);
    return bytes;
  }

  async finish(): Promise<void> {
    void this.runAudits();
    void this.flush();
    await this.wait(Promise.all([this.workDone(), this.checked]));
    // A lost device says that its work is done.
    this.assertAlive();
  }

  /** Settles when the device has done all that has been submitted. */
  workDone(): Promise<unknown> {
    return this.device.queue.onSubmittedWorkDone().catch((reason: Error) => this.lose(reason.message));
  }

  assertAlive(): void {
    if (this.ended) throw this.ended;
  }

  destroy(): void {
    this.ended ??= destroyedError();
    this.isOpen = false;
    this.device.destroy();
  }

  /** Gives the first fault that any of them finds. */
  async runAudits(): Promise<DownlevelError | undefined> {
    const due = [...this.audits];
    this.audits.clear();
    // If an audit's own read fails, that has been reported already.
    const verdicts = due.map((audit) => audit().catch(() => undefined));
    for (const verdict of verdicts) this.watch(verdict);
    return (await Promise.all(verdicts)).find(Boolean);
  }

  lose(reason: string): void {
    if (!this.ended)
      this.hooks.onLost((this.ended = new DownlevelError('lost', `the WebGPU device was lost: ${reason}`)));
  }

  /** Follows an answer of the device's, and rejects with `'lost'` if it has stopped answering. */
  private wait<Answer>(answer: Promise<Answer>): Promise<Answer> {
    return new Promise((resolve, reject) => {
      const lookInto = (): unknown =>
        import('./stalls.js').then(
          ({ watchStall }) => watchStall(this, answer).catch(reject),
          () => undefined,
        );
      const timer = setTimeout(lookInto, SUSPICIOUS_MILLISECONDS);
      void answer.then(resolve, reject).then(() => clearTimeout(timer));
    });
  }

  private cutBatch(): void {
    this.milliseconds = 0;
    void this.flush();
    void this.workDone().then(() => this.progress++);
  }

  private makeRing(size: number): void {
    this.ringBytes = new Uint8Array(size);
    const usage = BUFFER_UNIFORM | BUFFER_STORAGE | BUFFER_COPY_SRC | BUFFER_COPY_DST;
    this.ring = this.device.createBuffer({ size, usage });
  }

  private async popScopes(): Promise<DownlevelError | undefined> {
    const error = await popScopes(this.device);
    if (error) this.errorCount++;
    return error;
  }
}
