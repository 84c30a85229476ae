import type { Bindings, CompileOptions, DeviceKernel, DispatchSize, Explanation } from '../../core/backend.js';
import { DownlevelError } from '../../ir/errors.js';
import type { Global, Program, Triple } from '../../ir/nodes.js';
import type { Appraiser } from './appraiser.js';
import { BoundResources, hostWordsOf } from './bound-resources.js';
import type { GlBuffer } from './device/buffer.js';
import type { Gpu } from './device/gpu.js';
import { wordsOf } from './device/sheet.js';
import { Executor, link } from './executor.js';
import { Journal, rehearse } from './explain.js';
import { withParts } from './needs.js';
import { TooLongForOnePass } from './pacing.js';
import { appraising, MissingPart } from './parts.js';
import type { Settings } from './plan/context.js';
import { runTask, type Task } from './task.js';
import { compileVariant, type Variant } from './variant.js';

const INDIRECT_NOTE =
  'The device wrote the counts of an indirect dispatch, so their 12 bytes are read back, without blocking the page.';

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
    return runTask(this.run(bindings, size), this.gpu.adopted);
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

  private *run(bindings: Bindings, size: DispatchSize): Task {
    const notes = 'indirect' in size && !(size.indirect as GlBuffer).hostWords ? [INDIRECT_NOTE] : [];
    const threads =
      'threads' in size ? size.threads : this.threadsOf((yield size.indirect.read(size.byteOffset, 12)) as Uint8Array);
    if (!threads.includes(0)) yield* this.attempt(bindings, threads, notes);
  }

  /** A dispatch that has not yet written can start again: with a part that its plan needs, or with its loops in strips. */
  private *attempt(bindings: Bindings, threads: Triple, notes: readonly string[]): Task {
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
      if (error instanceof TooLongForOnePass) this.stripLoops();
      else if (error instanceof MissingPart && !executor?.hasWritten) yield error.part.load();
      else throw error;
    }
    if (!executor?.hasWritten) return yield* this.attempt(bindings, threads, notes);
    const interrupted = new DownlevelError(
      'lost',
      'a loop outran one WebGL2 pass after the dispatch had begun to write',
    );
    if (!gpu.hooks?.onCorrupt) throw interrupted;
    gpu.hooks.onCorrupt(interrupted);
  }

  /** From now on, long loops run in strips. */
  private stripLoops(): void {
    if (this.settings.stripped)
      throw new DownlevelError(
        'unsupported',
        'this WebGL2 device cannot run even a short part of the kernel in one pass',
      );
    this.settings = { ...this.settings, stripped: true };
    this.variants.clear();
  }

  private threadsOf(counts: Uint8Array): Triple {
    const { workgroupSize } = this.settings.program;
    const [x, y, z] = Array.from(wordsOf(counts), (count, axis) => count * workgroupSize[axis]);
    if (!(x && y && z) || Math.max(x, y, z) < 2 ** 32) return [x, y, z];
    throw new DownlevelError('limit', `an indirect dispatch of ${x} x ${y} x ${z} threads has ids beyond 32 bits`);
  }
}

export async function compileKernel(gpu: Gpu, program: Program, options: CompileOptions): Promise<DeviceKernel> {
  const kernel = await withParts(program, () => new GlKernel(gpu, { ...options, program, abilities: gpu.abilities }));
  // Most dispatches use the rehearsal's first shaders, and a driver that cannot link them is found out early.
  const [first] = kernel.journal.phases.keys();
  if (first) await link(gpu, first);
  return kernel;
}
