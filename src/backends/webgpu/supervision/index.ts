// Looks after a kernel that may run long: it slices dispatches, and finds out about dropped work, loops that the driver
// cut short and loops that spent their budget. It loads for loops that are not short, or for a large dispatch.
import { DeviceLimitError, type Bindings } from '../../../core/backend.js';
import { download } from '../../../core/deadline.js';
import { DownlevelError } from '../../../ir/errors.js';
import { findSafeIndices } from '../../../ir/passes/safe-indices.js';
import { splitCountedLoops } from '../../../ir/passes/split-counted-loops.js';
import { findUnprovedLoops } from '../../../ir/passes/unproved-loops.js';
import { gridUniform, MOST_WORKGROUPS, ORIGIN, SIDE, tooManyWorkgroups, volumeOf } from '../grid.js';
import type { Call, Launch, WebGpuKernel } from '../kernel.js';
import { VOUCHED } from '../needs.js';
import { FIRST_GUESS, MOST_BATCH_MILLISECONDS, TRUSTED_MILLISECONDS, type Queue } from '../queue.js';
import { assembleShader, type Extensions, type Shader } from '../wgsl/assemble.js';
import { estimateWork, testWithin } from './estimate-work.js';
import { launchExtension, OFFSET } from './launchers.js';
import { Ledger } from './ledger.js';
import type { LoopWatch } from './loop-watch.js';
import { evenShare, nextBox, Pace } from './slices.js';

/** A longer dispatch waits for each slice, which keeps its speed up to date. */
const MOST_QUEUED_SLICES = 16;
/** How much shorter than a dropped slice the next ones are. */
const CAUTION = 4;

interface Job {
  readonly call: Call;
  readonly launch: Launch;
  /** About how many one workgroup does. */
  readonly operations: number;
}

/** What the ledger said. With `isDropped`, work is missing and the engine has been told. */
interface Outcome {
  error?: DownlevelError;
  isDropped?: boolean;
}

export async function supervise(kernel: WebGpuKernel): Promise<Supervisor> {
  const { program, options, hasLoops } = kernel.source;
  const unproved = options.loopBudget ? [...new Set([...findUnprovedLoops(program)].map(({ span }) => span))] : [];
  const mayFault = unproved.length || (hasLoops && kernel.context.quirks.capsLoops);
  const watch = mayFault ? new (await download(import('./loop-watch.js'))).LoopWatch(kernel, unproved) : undefined;
  return new Supervisor(kernel, watch);
}

export type { Supervisor };

class Supervisor {
  private readonly queue: Queue;
  private readonly ledger: Ledger;
  private readonly pace = new Pace();
  private readonly estimate: (bindings: Bindings) => number;
  private readonly splitsLoops: boolean;
  /** One for each loop whose limit the host may be able to read. */
  private readonly loopTests: ((bindings: Bindings) => boolean)[] = [];
  private writesLedger = true;
  /** Once the driver has cut a loop short, each dispatch waits for its verdict, so that it can move to another backend. */
  private wasCutShort = false;

  constructor(
    private readonly kernel: WebGpuKernel,
    private readonly watch?: LoopWatch,
  ) {
    const { context } = kernel;
    const { program, options, needsSupervision } = kernel.source;
    this.queue = context.queue;
    this.ledger = context.ledger ??= new Ledger(context);
    this.estimate = estimateWork(program);
    this.splitsLoops = !options.unchecked && options.shortcuts;
    if (!this.splitsLoops || !needsSupervision) return;
    splitCountedLoops(program, (limit, lengths) => {
      const test = testWithin(limit, lengths);
      if (test) this.loopTests.push(test);
      return !!test;
    });
  }

  /** Whether a dispatch's loops stay within their arrays, and it is long enough to repay a shader that counts on that. */
  vouchesFor(bindings: Bindings, threads: number): boolean {
    if (!this.loopTests.length || !this.loopTests.every((test) => test(bindings))) return false;
    return threads * this.estimate(bindings) * FIRST_GUESS > TRUSTED_MILLISECONDS;
  }

  /** Whether the kernel cannot run without the ledger, which takes the place of one storage buffer. */
  get needsLedger(): boolean {
    return !!this.watch;
  }

  /** The `first` extensions apply ahead of its own. `placing` gives each workgroup the id that the kernel sees. */
  assemble(needs: number, first: Extensions = [], placing = OFFSET): Shader {
    const { context, source, fitting } = this.kernel;
    let program = fitting?.program ?? source.program;
    const buffers = program.globals.filter(({ type }) => type.form === 'pointer' && type.space === 'storage');
    this.writesLedger = !!this.watch || buffers.length < context.device.limits.maxStorageBuffersPerShaderStage;
    if (this.splitsLoops && !fitting) {
      program = splitCountedLoops(program, (limit, lengths) => !!(needs & VOUCHED && testWithin(limit, lengths)));
    }
    const { inside, outside = [] } = this.watch?.extensions() ?? {};
    const extensions = [...first, inside, fitting?.extension, placing, ...outside, launchExtension(this.writesLedger)];
    // A loop that has been split has safe indices, even if its source had none.
    return assembleShader(program, { ...source.tools, findSafeIndices }, extensions);
  }

  dispatch(call: Call, launch: Launch): void | Promise<void> {
    const { pace, queue } = this;
    const { groups, uniform } = call.grid;
    const total = volumeOf(groups);
    if (total > MOST_WORKGROUPS) throw tooManyWorkgroups('the dispatch');
    const operations = this.estimate(call.bindings) * volumeOf(this.kernel.source.program.workgroupSize);
    const milliseconds = pace.millisecondsFor(total * operations);
    const isWary = this.ledger.mostOperations < Infinity;
    const isShort = milliseconds < TRUSTED_MILLISECONDS && Math.max(...groups) <= SIDE;
    if (isShort && !isWary && !this.watch) {
      queue.expect(milliseconds);
      return launch(call, uniform, groups);
    }
    const job = { call, launch, operations };
    const isPredictable = isShort || (pace.isKnown && milliseconds < MOST_QUEUED_SLICES * MOST_BATCH_MILLISECONDS);
    if (this.wasCutShort || !isPredictable) return this.runTimed(job, total);
    this.submit(job, 0, total, isShort ? total : pace.sliceFor(operations), ({ error }) => {
      if (error instanceof DeviceLimitError) queue.hooks.onCorrupt?.(error);
      else if (error) call.fail?.(error);
    });
  }

  /** Sends one slice at a time, and sizes each by how long the last took. */
  private async runTimed(job: Job, total: number): Promise<void> {
    const { pace, queue } = this;
    const { operations } = job;
    await queue.finish();
    let done = 0;
    do {
      const slice = Math.min(pace.sliceFor(operations), this.mostWorkgroups(operations));
      const end = Math.min(done + slice, total);
      const started = performance.now();
      let outcome: Outcome = {};
      this.submit(job, done, end, slice, (heard) => (outcome = heard));
      await queue.finish();
      if (outcome.error) throw outcome.error;
      if (outcome.isDropped) return;
      // A last small slice would time only the waiting.
      if (end && (!done || 2 * (end - done) > slice)) pace.record(end - done, operations, performance.now() - started);
      done = end;
    } while (done < total);
  }

  private mostWorkgroups(operations: number): number {
    return Math.max(Math.floor(this.ledger.mostOperations / operations), 1);
  }

  /** Records the workgroups from `start` to `end`, in slices of at most `wanted`. With none, the dispatch is indirect. */
  private submit(job: Job, start: number, end: number, wanted: number, hear: (outcome: Outcome) => void): void {
    const { call, launch, operations } = job;
    const { threads, groups } = call.grid;
    const slice = Math.min(evenShare(end - start, wanted), this.mostWorkgroups(operations));
    let launched = 0;
    let largest = 0;
    const listener = (fault: number, receipts = launched): void => {
      const isDropped = !fault && receipts < launched;
      if (isDropped) this.noteDrop(largest * operations);
      const error = fault ? this.watch!.errorFor(fault) : undefined;
      this.wasCutShort ||= error instanceof DeviceLimitError;
      hear({ isDropped, error });
    };
    const place = this.writesLedger ? this.ledger.open(listener) : 0;
    if (!end) launch(call, gridUniform(threads, groups, ORIGIN, place), groups);
    if (slice < volumeOf(groups)) this.kernel.notes.add('A long dispatch runs in slices, to stay under the watchdogs.');
    for (let done = start; done < end; launched++) {
      const [origin, counts] = nextBox(groups, done, Math.min(slice, end - done));
      const count = volumeOf(counts);
      this.queue.expect(this.pace.millisecondsFor(count * operations));
      launch(call, gridUniform(threads, groups, origin, place), counts);
      largest = Math.max(largest, count);
      done += count;
    }
  }

  private noteDrop(operations: number): void {
    const { ledger, queue } = this;
    ledger.mostOperations = Math.min(ledger.mostOperations, operations / CAUTION);
    queue.hooks.onCorrupt?.(new DownlevelError('lost', 'the WebGPU driver dropped a long dispatch'));
  }
}
