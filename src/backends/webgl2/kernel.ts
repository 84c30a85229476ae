import type { Bindings, CompileOptions, DeviceKernel, DispatchSize, Explanation } from '../../core/backend.js';
import { DownlevelError } from '../../ir/errors.js';
import { walkProgram, type Global, type Program, type Triple } from '../../ir/nodes.js';
import type { applyAtomics } from './atomics/index.js';
import { BoundResources, hostWordsOf } from './bound-resources.js';
import type { GlBuffer } from './device/buffer.js';
import type { Gpu } from './device/gpu.js';
import { wordsOf } from './device/sheet.js';
import { Executor, link } from './executor.js';
import { Journal, rehearse } from './explain.js';
import { TooLongForOnePass } from './pacing.js';
import type { Appraiser } from './plan/appraiser.js';
import { LoopPolicy } from './plan/loop-policy.js';
import type { Settings } from './plan/phase-planner.js';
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
  private hasSoughtAppraiser = false;

  constructor(
    private readonly gpu: Gpu,
    private readonly program: Program,
    private settings: Settings,
    private readonly atomics?: typeof applyAtomics,
  ) {
    const buffers = program.globals.filter(({ type, slot }) => slot && type.form === 'pointer');
    const best = compileVariant(program, new Set(buffers), settings);
    this.useful = [...best.onHost];
    this.variants.set(this.useful.map(({ name }) => name).join(), best);
    this.journal = rehearse(best);
  }

  dispatch(bindings: Bindings, size: DispatchSize): void | Promise<void> {
    return runTask(this.run(bindings, size), this.gpu.adopted);
  }

  adviseMove(bindings: Bindings, size: DispatchSize): Promise<string | void> | undefined {
    if (!this.hasSoughtAppraiser && !this.journal.isPlain) {
      this.hasSoughtAppraiser = true;
      return import('./plan/appraiser.js').then(
        ({ Appraiser }) => void (this.appraiser = new Appraiser()),
        () => undefined,
      );
    }
    const reason = this.appraiser?.advise(bindings, 'threads' in size ? size.threads : undefined, (threads) => {
      const variant = this.variantFor(bindings);
      const { host, storageOf } = new BoundResources(this.gpu, variant, bindings);
      return variant.planner.plan({ threads, host, storageOf });
    });
    return reason ? Promise.resolve(reason) : undefined;
  }

  explain(): Explanation {
    return this.journal.explain(this.program);
  }

  private variantFor(bindings: Bindings): Variant {
    const known = this.useful.filter((global) => hostWordsOf(bindings.get(global)!));
    const key = known.map(({ name }) => name).join();
    if (!this.variants.has(key)) this.variants.set(key, compileVariant(this.program, new Set(known), this.settings));
    return this.variants.get(key)!;
  }

  private *run(bindings: Bindings, size: DispatchSize): Task {
    const { gpu } = this;
    const readsCounts = 'indirect' in size && !(size.indirect as GlBuffer).hostWords;
    const threads =
      'threads' in size ? size.threads : this.threadsOf((yield size.indirect.read(size.byteOffset, 12)) as Uint8Array);
    if (threads.includes(0)) return;
    const variant = this.variantFor(bindings);
    const { planner } = variant;
    const resources = new BoundResources(gpu, variant, bindings);
    const executor = new Executor(gpu, planner.kernel.graph, resources, this.atomics);
    this.journal = new Journal(variant, readsCounts ? [INDIRECT_NOTE] : []);
    const bill = this.appraiser?.follow(bindings, threads);
    try {
      yield* executor.run(planner.plan({ threads, host: resources.host, storageOf: resources.storageOf }), (job) => {
        this.journal.observe(job);
        bill?.(job);
      });
    } catch (error) {
      if (!(error instanceof TooLongForOnePass)) throw error;
      this.stripLoops();
      if (!executor.hasWritten) return yield* this.run(bindings, { threads });
      const interrupted = new DownlevelError(
        'lost',
        'a loop outran one WebGL2 pass after the dispatch had begun to write',
      );
      if (!gpu.hooks?.onCorrupt) throw interrupted;
      gpu.hooks.onCorrupt(interrupted);
    }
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
    const [x, y, z] = Array.from(wordsOf(counts), (count, axis) => count * this.program.workgroupSize[axis]);
    if (!(x && y && z) || Math.max(x, y, z) < 2 ** 32) return [x, y, z];
    throw new DownlevelError('limit', `an indirect dispatch of ${x} x ${y} x ${z} threads has ids beyond 32 bits`);
  }
}

export async function compileKernel(
  gpu: Gpu,
  program: Program,
  { shortcuts, loopBudget }: CompileOptions,
): Promise<DeviceKernel> {
  const { abilities } = gpu;
  let hasAtomics = false;
  walkProgram(program, ({ op }) => (hasAtomics ||= op === 'atomic'));
  const atomics = hasAtomics ? (await import('./atomics/index.js')).applyAtomics : undefined;
  const loops = new LoopPolicy(program, abilities.loopCap, loopBudget);
  const kernel = new GlKernel(gpu, program, { abilities, shortcuts, loops, stripped: false }, atomics);
  // Most dispatches use the rehearsal's first shaders, and a driver that cannot link them is found out early.
  const [first] = kernel.journal.phases.keys();
  if (first) await link(gpu, first);
  return kernel;
}
