// Looks after a kernel that may run long: it has long dispatches sliced, and finds out about dropped work, loops that the
// driver cut short and loops that spent their budget.
import { DeviceLimitError, type Bindings, type LateError } from '../../../core/backend.js';
import { download } from '../../../core/deadline.js';
import { DownlevelError } from '../../../ir/errors.js';
import { gridUniform, ORIGIN, volumeOf } from '../grid.js';
import type { Call, Launch, WebGpuKernel } from '../kernel.js';
import { FIRST_GUESS, MOST_WORKGROUPS, SIDE, tooManyWorkgroups, TRUSTED_MILLISECONDS } from '../limits.js';
import type { Queue } from '../queue.js';
import { assembleShader, type Extensions, type Shader } from '../wgsl/assemble.js';
import { launchExtension, OFFSET } from './launchers.js';
import { Ledger } from './ledger.js';
import type { LoopSplitter } from './loop-splitter.js';
import type { LoopWatch } from './loop-watch.js';
import type { Slicer } from './slicer.js';
import type { Box } from './slices.js';

/** How much shorter than a dropped slice the next ones are. */
const CAUTION = 4;

export interface Job {
  readonly call: Call;
  readonly launch: Launch;
  /** About how many one workgroup does. */
  readonly operations: number;
}

/** Is told what the ledger said. With `isDropped`, work is missing and the engine has been told. */
export type Hear = (error: LateError | undefined, isDropped: boolean) => void;

export class Supervisor {
  readonly queue: Queue;
  readonly ledger: Ledger;
  private slicer?: Slicer;
  private writesLedger = true;

  /** With a `watch`, the kernel cannot run without the ledger, which takes the place of one storage buffer. */
  constructor(
    readonly kernel: WebGpuKernel,
    /** About how many operations an invocation does. */
    private readonly estimate: (bindings: Bindings) => number,
    readonly watch?: LoopWatch,
    private readonly splitter?: LoopSplitter,
  ) {
    const { context } = kernel;
    this.queue = context.queue;
    this.ledger = context.ledger ??= new Ledger(context);
  }

  /** Whether a dispatch's loops stay within their arrays, and it is long enough to repay a shader that counts on that. */
  vouchesFor(bindings: Bindings, threads: number): boolean {
    return (
      !!this.splitter?.staysWithin(bindings) && threads * this.estimate(bindings) * FIRST_GUESS > TRUSTED_MILLISECONDS
    );
  }

  /** The `first` extensions apply ahead of its own. `placing` gives each workgroup the id that the kernel sees. */
  assemble(needs: number, first: Extensions = [], placing = OFFSET): Shader {
    const { context, source, fitting } = this.kernel;
    const program = fitting?.program ?? this.splitter?.split(needs) ?? source.program;
    const buffers = program.globals.filter(({ type }) => type.form === 'pointer' && type.space === 'storage');
    this.writesLedger = !!this.watch || buffers.length < context.device.limits.maxStorageBuffersPerShaderStage;
    const { inside, outside = [] } = this.watch?.extensions() ?? {};
    const extensions = [...first, inside, fitting?.extension, placing, ...outside, launchExtension(this.writesLedger)];
    return assembleShader(program, source.tools, extensions);
  }

  dispatch(call: Call, launch: Launch): void | Promise<void> {
    const { groups, uniform } = call.grid;
    if (volumeOf(groups) > MOST_WORKGROUPS) throw tooManyWorkgroups('the dispatch');
    const operations = this.estimate(call.bindings) * volumeOf(this.kernel.source.program.workgroupSize);
    const job = { call, launch, operations };
    const milliseconds = this.millisecondsFor(volumeOf(groups) * operations);
    const isShort = milliseconds < TRUSTED_MILLISECONDS && Math.max(...groups) <= SIDE;
    const isWary = this.ledger.mostOperations < Infinity || this.watch?.wasCutShort;
    if (!isShort || isWary) {
      if (this.slicer) return this.slicer.dispatch(job, isShort);
      return download(import('./slicer.js')).then(({ Slicer }) =>
        (this.slicer = new Slicer(this)).dispatch(job, isShort),
      );
    }
    if (this.watch) return this.record(job);
    this.queue.expect(milliseconds);
    launch(call, uniform, groups);
  }

  /** Records boxes of a dispatch, or all of it, under one entry of the ledger. Without `hear`, a fault is reported late. */
  record({ call, launch, operations }: Job, boxes: readonly Box[] = [[ORIGIN, call.grid.groups]], hear?: Hear): void {
    const { ledger, queue } = this;
    const { threads, groups } = call.grid;
    let largest = 0;
    const listener = (fault: number, receipts = boxes.length): void => {
      // An indirect dispatch counts as empty, since it may be.
      const isDropped = !fault && largest > 0 && receipts < boxes.length;
      if (isDropped) {
        ledger.mostOperations = Math.min(ledger.mostOperations, largest / CAUTION);
        queue.hooks.onCorrupt?.(new DownlevelError('lost', 'the WebGPU driver dropped a long dispatch'));
      }
      const error = fault ? this.watch!.errorFor(fault) : undefined;
      if (hear) hear(error, isDropped);
      else if (error instanceof DeviceLimitError) queue.hooks.onCorrupt?.(error);
      else if (error) call.fail?.(error);
    };
    const place = this.writesLedger ? ledger.open(listener) : 0;
    for (const [origin, counts] of boxes) {
      const work = volumeOf(counts) * operations;
      queue.expect(this.millisecondsFor(work));
      launch(call, gridUniform(threads, groups, origin, place), counts);
      largest = Math.max(largest, work);
    }
  }

  private millisecondsFor(operations: number): number {
    return this.slicer?.pace.millisecondsFor(operations) ?? operations * FIRST_GUESS;
  }
}
