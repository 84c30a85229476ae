import type { Bindings, CompileOptions, DeviceKernel, DispatchSize, Explanation } from '../../core/backend.js';
import type { Global, Program, Triple } from '../../ir/nodes.js';
import type { Appraiser } from './appraiser.js';
import { BoundResources, hostWordsOf } from './bound-resources.js';
import type { Gpu } from './device/gpu.js';
import { Executor, link } from './executor.js';
import { Journal, rehearse } from './explain.js';
import type { IndirectSize } from './indirect.js';
import { withParts } from './needs.js';
import { TooLongForOnePass } from './pacing.js';
import { appraising, halves, indirect, MissingPart, strips } from './parts.js';
import type { Settings } from './plan/context.js';
import { runTask, type Task } from './task.js';
import { compileVariant, type Variant } from './variant.js';

class GlKernel implements DeviceKernel {
  /** The variables that the host can make use of knowing. */
  private readonly useful: readonly Global[];
  /** By the names of those that it does know. */
  private readonly variants = new Map<string, Variant>();
  /** Of the last dispatch, or before the first, of a rehearsal. */
  journal: Journal;
  private appraiser?: Appraiser;

  constructor(
    private readonly gpu: Gpu,
    private settings: Settings,
  ) {
    const best = compileVariant(settings);
    this.useful = best.onHost;
    this.variants.set(this.useful.map(({ name }) => name).join(), best);
    this.journal = rehearse(best);
  }

  dispatch(bindings: Bindings, size: DispatchSize): void | Promise<void> {
    const task = 'threads' in size ? this.attempt(bindings, size.threads) : this.indirectly(bindings, size);
    return runTask(task, this.gpu.adopted);
  }

  adviseMove(bindings: Bindings, size: DispatchSize): Promise<string | void> | undefined {
    if (!this.appraiser && !this.journal.isPlain) {
      if (!appraising.loaded) return appraising.seek();
      this.appraiser = new appraising.loaded.Appraiser();
    }
    const reason = this.appraiser?.advise(bindings, 'threads' in size ? size.threads : undefined, (threads) => {
      const variant = this.variantFor(bindings);
      const { host, storageOf } = new BoundResources(this.gpu, variant, bindings);
      return variant.planner.plan({ threads, host, storageOf });
    });
    return reason ? Promise.resolve(reason) : undefined;
  }

  explain(): Explanation {
    return this.journal.explain();
  }

  private variantFor(bindings: Bindings): Variant {
    const known = this.useful.filter((global) => hostWordsOf(bindings.get(global)!));
    const key = known.map(({ name }) => name).join();
    if (!this.variants.has(key)) this.variants.set(key, compileVariant(this.settings, known));
    return this.variants.get(key)!;
  }

  private *indirectly(bindings: Bindings, size: IndirectSize): Task {
    yield indirect.load();
    const [threads, notes] = yield* indirect.code.readThreads(size, this.settings.program.workgroupSize);
    if (!threads.includes(0)) yield* this.attempt(bindings, threads, notes);
  }

  /** A dispatch that has not yet written can start again: with a part that its plan needs, or with its loops in strips. */
  private *attempt(bindings: Bindings, threads: Triple, notes?: readonly string[]): Task {
    const { gpu } = this;
    let executor: Executor | undefined;
    try {
      const variant = this.variantFor(bindings);
      const { planner } = variant;
      const resources = new BoundResources(gpu, variant, bindings);
      executor = new Executor(gpu, planner.kernel.graph, resources);
      this.journal = new Journal(variant, notes);
      const bill = this.appraiser?.follow(bindings, threads);
      return yield* executor.run(
        planner.plan({ threads, host: resources.host, storageOf: resources.storageOf }),
        (job) => {
          this.journal.observe(job);
          bill?.(job);
        },
      );
    } catch (error) {
      if (error instanceof MissingPart && !executor?.hasWritten) yield error.part.load();
      else if (error instanceof TooLongForOnePass) {
        yield strips.load();
        this.settings = strips.code.inStrips(this.settings);
        this.variants.clear();
        if (executor!.hasWritten) return strips.code.interrupt(gpu);
      } else throw error;
    }
    yield* this.attempt(bindings, threads, notes);
  }
}

export async function compileKernel(gpu: Gpu, program: Program, options: CompileOptions): Promise<DeviceKernel> {
  const kernel = await withParts(program, () => new GlKernel(gpu, { ...options, program, abilities: gpu.abilities }));
  // Most dispatches use the rehearsal's first shaders, and a driver that cannot link them is found out early.
  const [first] = kernel.journal.phases.keys();
  if (first) await link(gpu, first);
  return program.enablesHalves ? halves.code.withOverlays(gpu, program, kernel) : kernel;
}
