// The engine's side of test mode. It is loaded only when a kernel is to be checked.
import type { DownlevelError } from '../ir/errors.js';
import { formatInfo } from '../ir/texture-formats.js';
import { checkDispatch, type CheckJob } from '../verify/index.js';
import type { TextureDifference } from './api/engine.js';
import type { Kernel } from './api/kernel.js';
import { refuseUnknown } from './arguments.js';
import { toDownlevelError, type Backend, type Bindings } from './backend.js';
import { CheckPacer } from './check-pacing.js';
import type { Dispatch } from './commands.js';
import type { CompiledKernel, Run } from './compile.js';
import { Device } from './device.js';
import { dispatch } from './execute.js';
import { moveKernel } from './fallback.js';
import type { Runtime } from './runtime.js';
import { snapshot, threadsOf, undo } from './snapshots.js';
import { openAfter } from './successor.js';
import type { Mismatch, Snapshot, Verdict, VerifyOptions } from './verification-types.js';

export interface CheckPlan {
  /** Every dispatch, as many as leave a page interactive, or a sample of the first. */
  readonly mode: 'all' | 'paced' | 'first';
  readonly options: VerifyOptions;
}

/** A sample starts at this many invocations, and grows or shrinks until the reference takes about this long. */
const FIRST_SAMPLE = 1024;
const SAMPLE_MILLISECONDS = 100;
const MOST_GROWTH = 16;
/** A texture that differs gets a sample of this many times the usual size, so that its picture shows something. */
const PICTURE_GROWTH = 10;

const references = new WeakMap<Runtime, Promise<Backend>>();
const pacers = new WeakMap<Runtime, CheckPacer>();

/** A `cpu` backend apart from any that runs the engine's own work. */
async function openReference(runtime: Runtime): Promise<Backend> {
  const device = await Device.open('cpu').catch((error) => {
    references.delete(runtime);
    throw toDownlevelError(error, 'unavailable');
  });
  if (runtime.destroyed) device.close();
  else runtime.onDestroy(() => device.close());
  return device.backend;
}

function textureDifference({ mismatch, expected }: Verdict, after: Snapshot): TextureDifference | undefined {
  const [, copy] = [...after].find(([{ name }]) => name === mismatch?.binding) ?? [];
  if (!expected || copy?.kind !== 'texture') return undefined;
  const { format, size } = copy.shape;
  const [width, height] = size;
  const firstLayer = (bytes: Uint8Array): Uint8Array =>
    bytes.subarray(0, width * height * formatInfo(format).bytesPerTexel);
  const [actual] = copy.levels;
  return {
    binding: mismatch!.binding,
    format,
    width,
    height,
    expected: firstLayer(expected),
    actual: firstLayer(actual),
  };
}

/**
 * Runs each of a kernel's dispatches between two snapshots, and rejects if the reference disagrees. The queue is held
 * meanwhile, so nothing can read or build on a result before its verdict, and only one dispatch's snapshots are in memory
 * at a time.
 */
class Checker {
  /** The kinds and lines of the hazards that have been reported. */
  private readonly reported = new Set<string>();
  private sampleSize = FIRST_SAMPLE;
  private skipped = 0;
  private pictured = false;
  /** The device of the last dispatch in which it found nothing wrong. */
  private passedOn?: Device;

  constructor(
    private readonly runtime: Runtime,
    private readonly face: Kernel,
    private readonly plan: CheckPlan,
    private readonly reference: Backend,
  ) {}

  check(command: Dispatch, bindings: Bindings, run: Run): void | Promise<void> {
    const { device } = command.kernel;
    const { name } = device.backend;
    const { mode } = this.plan;
    if (mode === 'first' ? name === 'cpu' || this.passedOn === device : command.checkedOn === name) return run();
    // A kernel is not let through unchecked until it has passed.
    if (mode !== 'paced' || this.passedOn !== device) return this.runAndJudge(command, bindings, run);
    const pacer = pacers.get(this.runtime)!;
    if (!pacer.allows(this)) {
      this.skipped++;
      return run();
    }
    const began = performance.now();
    return this.runAndJudge(command, bindings, run).finally(() => pacer.spend(performance.now() - began));
  }

  private async runAndJudge(command: Dispatch, bindings: Bindings, run: Run): Promise<void> {
    const { runtime } = this;
    const { device, program, options } = command.kernel;
    const runAndRead = async (): Promise<Snapshot> => {
      await run();
      return snapshot(command, bindings, true);
    };
    // Reads see the data as of their call, so the dispatch need not wait for the first snapshot to arrive.
    const steps = [threadsOf(command), snapshot(command, bindings, false), runAndRead()] as const;
    // Even if a read fails, the backend must be done with the dispatch before the queue moves on.
    const [, , outcome] = await Promise.allSettled(steps);
    const [threads, before] = await Promise.all([steps[0], steps[1]]);
    const error = outcome.status === 'rejected' ? outcome.reason : command.error;
    // A dispatch that ran out of its loop budget leaves nothing to compare, but the reference can name the loop.
    const endless = (error as DownlevelError | undefined)?.code === 'limit' && this.plan.mode !== 'first';
    if (error && !endless) throw error;
    // A kernel that has moved meanwhile has had this dispatch checked where it went.
    if (threads.includes(0) || runtime.destroyed || device !== command.kernel.device) return;

    const after = error ? new Map() : await steps[2];
    const { loopBudget } = options;
    const job = { program, reference: this.reference, size: { threads }, before, after, loopBudget };
    const verdict = await this.judge({ ...job, options: this.plan.options }, this.passedOn !== device);
    const failure = error ?? (this.plan.mode === 'first' ? verdict.mismatch : verdict.failure);
    this.passedOn = failure ? undefined : device;
    // After a loss this dispatch runs again. It needs no second check unless the failure is yet to be reported.
    command.checkedOn = failure ? undefined : device.backend.name;
    this.report(command, verdict, after, failure);
    if (failure && this.plan.mode === 'first') return this.moveOn(command, before, failure);
    if (failure) throw failure;
  }

  /** With `thorough`, a sample that turns out cheap is followed by a larger one. */
  private async judge(job: CheckJob, thorough: boolean): Promise<Verdict> {
    if (this.plan.mode === 'all' || job.options.sample !== undefined) return checkDispatch(job);
    const invocations = job.size.threads.reduce((product, count) => product * count);
    for (;;) {
      const began = performance.now();
      const sample = Math.min(1, this.sampleSize / invocations);
      const verdict = await checkDispatch({ ...job, options: { ...job.options, sample } });
      const growth = Math.min(MOST_GROWTH, SAMPLE_MILLISECONDS / (performance.now() - began));
      this.sampleSize = Math.max(1, growth * Math.min(this.sampleSize, invocations));
      if (verdict.sampled < 1 && this.wantsPicture(verdict, job.after)) {
        const larger = Math.min(1, (PICTURE_GROWTH * this.sampleSize) / invocations);
        const fuller = await checkDispatch({ ...job, options: { ...job.options, sample: larger } });
        return fuller.failure ? fuller : verdict;
      }
      if (!thorough || verdict.failure || verdict.sampled === 1 || growth < 2) return verdict;
    }
  }

  /** Only a kernel's first wrong texture is worth the wait. */
  private wantsPicture(verdict: Verdict, after: Snapshot): boolean {
    if (this.plan.mode !== 'paced' || this.pictured || !textureDifference(verdict, after)) return false;
    return (this.pictured = true);
  }

  /** The queue announces `failure` itself. */
  private report({ kernel }: Dispatch, verdict: Verdict, after: Snapshot, failure: unknown): void {
    const { events } = this.runtime;
    events.emit('verdict', {
      kernel: this.face,
      entryPoint: kernel.program.entry.name,
      backend: kernel.device.backend.name,
      verdict,
      skipped: this.skipped,
      texture: textureDifference(verdict, after),
    });
    this.skipped = 0;
    for (const hazard of this.plan.mode === 'first' ? [] : verdict.hazards) {
      const key = `${hazard.kind} ${hazard.line}`;
      if (hazard !== failure && !this.reported.has(key)) events.emit('hazard', hazard, hazard.message);
      this.reported.add(key);
    }
  }

  /** Has a dispatch that came out wrong done again on a later backend. With none, it rejects with the mismatch. */
  private async moveOn(command: Dispatch, before: Snapshot, mismatch: Mismatch): Promise<void> {
    const { runtime } = this;
    const { selection, queue, events } = runtime;
    const { device } = command.kernel;
    if (!(await openAfter(selection, device.backend.name))) throw mismatch;
    if (device === selection.main && queue.journal.complete) {
      events.emit('mismatch', mismatch, mismatch.message);
      return runtime.interrupt({ kind: 'wrong', device, error: mismatch });
    }
    await moveKernel(runtime, command, mismatch);
    events.emit('mismatch', mismatch);
    undo(command, before);
    return dispatch(runtime, command);
  }
}

/** Puts a kernel in test mode. */
export async function startChecking(
  runtime: Runtime,
  kernel: CompiledKernel,
  face: Kernel,
  plan: CheckPlan,
): Promise<void> {
  const { program, slots, watch } = kernel;
  const { unordered } = plan.options;
  const declared = [...slots.map(({ global }) => global.name), ...program.unusedBindings];
  for (const name of Array.isArray(unordered) ? unordered : []) {
    if (!declared.includes(name)) refuseUnknown('unordered binding', name, declared);
  }
  if (!references.has(runtime)) references.set(runtime, openReference(runtime));
  if (!pacers.has(runtime)) pacers.set(runtime, new CheckPacer());
  const checker = new Checker(runtime, face, plan, await references.get(runtime)!);
  kernel.watch = (command, bindings, run) =>
    checker.check(command, bindings, watch ? () => watch(command, bindings, run) : run);
  kernel.remarks = ['Test mode reads its bindings back, and replays it on the CPU reference.'];
}
