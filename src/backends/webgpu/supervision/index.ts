// Looks after a kernel that may run long: it slices dispatches, and finds out about dropped work, loops that the driver
// cut short and loops that spent their budget. It loads for loops that are not short, or for a large dispatch.
import { DeviceLimitError, type Bindings, type BytesBinding, type CompileOptions } from '../../../core/backend.js';
import { DownlevelError, sourceError, type Span } from '../../../ir/errors.js';
import type { Program, Triple } from '../../../ir/nodes.js';
import { splitCountedLoops } from '../../../ir/passes/split-counted-loops.js';
import { findUnprovedLoops } from '../../../ir/passes/unproved-loops.js';
import { gridUniform, MOST_WORKGROUPS, ORIGIN, SIDE, tooManyWorkgroups, volumeOf, type Grid } from '../grid.js';
import type { Source } from '../kernel.js';
import { FIRST_GUESS, MOST_BATCH_MILLISECONDS, TRUSTED_MILLISECONDS } from '../queue.js';
import type { Context } from '../resources.js';
import type { Extension } from '../wgsl/assemble.js';
import { estimateWork, testWithin } from './estimate-work.js';
import { CUT_SHORT, launchExtension, OFFSET } from './launchers.js';
import { Ledger } from './ledger.js';
import { evenShare, nextBox, Pace } from './slices.js';

/** A longer dispatch waits for each slice, which keeps its speed up to date. */
const MOST_QUEUED_SLICES = 16;
/** How much shorter than a dropped slice the next ones are. */
const CAUTION = 4;

export interface Job {
  readonly bindings: Bindings;
  readonly grid: Grid;
  launch(uniform: BytesBinding, counts: Triple): void;
  readonly fail?: (error: DownlevelError) => void;
}

/** What the ledger said. With `isDropped`, work is missing and the engine has been told. */
interface Outcome {
  error?: DownlevelError;
  isDropped?: boolean;
}

export class Supervisor {
  readonly notes = new Set<string>();
  private readonly program: Program;
  private readonly options: CompileOptions;
  private readonly ledger: Ledger;
  private readonly pace = new Pace();
  private readonly estimate: (bindings: Bindings) => number;
  private readonly unproved: readonly Span[];
  private readonly watchesCap: boolean;
  /** One for each loop whose limit the host may be able to read. */
  private readonly loopTests: ((bindings: Bindings) => boolean)[] = [];
  private writesLedger = true;
  /** Once the driver has cut a loop short, each dispatch waits for its verdict, so that it can move to another backend. */
  private wasCutShort = false;

  constructor(
    private readonly context: Context,
    { program, options, hasLoops }: Source,
  ) {
    this.program = program;
    this.options = options;
    this.ledger = context.ledger ??= new Ledger(context);
    this.estimate = estimateWork(program);
    this.unproved = options.loopBudget ? [...new Set([...findUnprovedLoops(program)].map(({ span }) => span))] : [];
    this.watchesCap = context.quirks.capsLoops && hasLoops;
    if (this.unproved.length) this.notes.add('A loop is not proved finite, so it counts its iterations.');
    if (options.unchecked || !options.shortcuts) return;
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
    return this.unproved.length > 0 || this.watchesCap;
  }

  /** How to generate the shader. `wasRefused` says that the device has refused an earlier plan. */
  async plan(
    program: Program,
    wasRefused: boolean,
    isVouched: boolean,
  ): Promise<{ program: Program; budget?: Extension; offset: Extension; skip?: Extension; launch: Extension }> {
    const { context, unproved, options, watchesCap } = this;
    const buffers = program.globals.filter(({ type }) => type.form === 'pointer' && type.space === 'storage');
    this.writesLedger = this.needsLedger || buffers.length < context.device.limits.maxStorageBuffersPerShaderStage;
    const budgeting = unproved.length ? await import('./budget.js') : undefined;
    // An invocation that stands for several at once spends for them all.
    const copies = volumeOf(this.program.workgroupSize) / volumeOf(program.workgroupSize);
    return {
      program:
        options.unchecked || !options.shortcuts || wasRefused
          ? program
          : splitCountedLoops(program, (limit, lengths) => isVouched && !!testWithin(limit, lengths)),
      budget: budgeting?.budgetExtension(unproved, copies * options.loopBudget!, wasRefused),
      offset: OFFSET,
      skip: budgeting?.skipAfterFault(program, context.device),
      launch: launchExtension(this.writesLedger, watchesCap),
    };
  }

  dispatch(job: Job): void | Promise<void> {
    const { groups, uniform } = job.grid;
    const total = volumeOf(groups);
    if (total > MOST_WORKGROUPS) throw tooManyWorkgroups('the dispatch');
    const operations = this.estimate(job.bindings) * volumeOf(this.program.workgroupSize);
    const milliseconds = this.pace.millisecondsFor(total * operations);
    const isWary = this.ledger.mostOperations < Infinity;
    const isShort = milliseconds < TRUSTED_MILLISECONDS && groups.every((count) => count <= SIDE);
    if (isShort && !isWary && !this.needsLedger) {
      this.context.queue.expect(milliseconds);
      return job.launch(uniform, groups);
    }
    const isPredictable = isShort || (this.pace.isKnown && milliseconds < MOST_QUEUED_SLICES * MOST_BATCH_MILLISECONDS);
    if (this.wasCutShort || !isPredictable) return this.runTimed(job, operations);
    const slice = isShort ? total : this.pace.sliceFor(operations);
    this.submit(job, operations, [0, total], slice, ({ error }) => {
      if (!(error instanceof DeviceLimitError)) return error && job.fail?.(error);
      this.context.queue.hooks.onCorrupt?.(error);
    });
  }

  /** Sends one slice at a time, and sizes each by how long the last took. */
  private async runTimed(job: Job, operations: number): Promise<void> {
    const { queue } = this.context;
    const total = volumeOf(job.grid.groups);
    await queue.finish();
    let done = 0;
    do {
      const wanted = this.pace.sliceFor(operations);
      const slice = Math.min(wanted, this.mostWorkgroups(operations));
      const end = Math.min(done + slice, total);
      const started = performance.now();
      let outcome: Outcome = {};
      this.submit(job, operations, [done, end], slice, (heard) => (outcome = heard));
      await queue.finish();
      if (outcome.error) throw outcome.error;
      if (outcome.isDropped) return;
      // A last small slice would time only the waiting.
      if (end && (!done || 2 * (end - done) > slice))
        this.pace.record(end - done, operations, performance.now() - started);
      done = end;
    } while (done < total);
  }

  private mostWorkgroups(operations: number): number {
    return Math.max(Math.floor(this.ledger.mostOperations / operations), 1);
  }

  /** Records the workgroups from `start` to `end`, in slices of at most `wanted`. With none, the dispatch is indirect. */
  private submit(
    job: Job,
    operations: number,
    [start, end]: number[],
    wanted: number,
    hear: (outcome: Outcome) => void,
  ): void {
    const { threads, groups } = job.grid;
    const { queue } = this.context;
    const slice = Math.min(evenShare(end - start, wanted), this.mostWorkgroups(operations));
    let launched = 0;
    let largest = 0;
    const listener = (fault: number, receipts = launched): void => {
      const isDropped = !fault && receipts < launched;
      if (isDropped) this.noteDrop(largest * operations);
      hear({ isDropped, error: fault ? this.errorFor(fault) : undefined });
    };
    const place = this.writesLedger ? this.ledger.open(listener) : 0;
    if (!end) job.launch(gridUniform(threads, groups, ORIGIN, place), groups);
    if (slice < volumeOf(groups)) this.notes.add('A long dispatch runs in slices, to stay under the watchdogs.');
    for (let done = start; done < end; launched++) {
      const [origin, counts] = nextBox(groups, done, Math.min(slice, end - done));
      const count = volumeOf(counts);
      queue.expect(this.pace.millisecondsFor(count * operations));
      job.launch(gridUniform(threads, groups, origin, place), counts);
      largest = Math.max(largest, count);
      done += count;
    }
  }

  private noteDrop(operations: number): void {
    const { ledger, context } = this;
    ledger.mostOperations = Math.min(ledger.mostOperations, operations / CAUTION);
    context.queue.hooks.onCorrupt?.(new DownlevelError('lost', 'the WebGPU driver dropped a long dispatch'));
  }

  private errorFor(fault: number): DownlevelError {
    const { program, options } = this;
    if (fault !== CUT_SHORT) {
      const message = `this loop used up its budget of ${options.loopBudget} iterations; if it does end, raise loopBudget`;
      return sourceError('limit', message, program.source, this.unproved[fault - 1]);
    }
    this.wasCutShort = true;
    const problem = "this WebGPU driver cut the kernel's loops short, as Mesa does after 65,535 iterations in all";
    const { message, line, column } = sourceError(
      'limit',
      problem,
      program.source,
      this.unproved[0] ?? program.entry.span,
    );
    return Object.assign(new DeviceLimitError(message), { line, column });
  }
}
