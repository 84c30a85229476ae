import type { Bindings, CompileOptions, DeviceKernel, DispatchSize, Explanation } from '../../core/backend.js';
import { DownlevelError } from '../../ir/errors.js';
import type { Global, Program, Triple } from '../../ir/nodes.js';
import { BoundResources, hostWordsOf } from './bound-resources.js';
import type { GlBuffer } from './device/buffer.js';
import type { Gpu } from './device/gpu.js';
import { wordsOf } from './device/sheet.js';
import { Executor, runTask, type Task } from './executor.js';
import { Journal, rehearse } from './explain.js';
import { compileVariant, type Variant } from './variant.js';

const INDIRECT_NOTE =
  'The device wrote the counts of an indirect dispatch, so their 12 bytes are read back, without blocking the page.';

class GlKernel implements DeviceKernel {
  /** For when the host knows all that it usefully could. */
  private readonly best: Variant;
  private readonly variants = new Map<string, Variant>();
  private latest?: Journal;

  constructor(
    private readonly gpu: Gpu,
    private readonly program: Program,
    private readonly shortcuts: boolean,
  ) {
    this.best = this.compile(new Set(program.globals.filter(({ type, slot }) => slot && type.form === 'pointer')));
  }

  dispatch(bindings: Bindings, size: DispatchSize): void | Promise<void> {
    return runTask(this.run(bindings, size));
  }

  explain(): Explanation {
    return (this.latest ?? rehearse(this.best, this.gpu.abilities.floatTargets)).explain(this.program);
  }

  private compile(known: ReadonlySet<Global>): Variant {
    return compileVariant(this.program, known, this.gpu.abilities, this.shortcuts);
  }

  private variantFor(bindings: Bindings): Variant {
    const known = [...this.best.onHost].filter((global) => hostWordsOf(bindings.get(global)!));
    if (known.length === this.best.onHost.size) return this.best;
    const key = known.map(({ name }) => name).join();
    if (!this.variants.has(key)) this.variants.set(key, this.compile(new Set(known)));
    return this.variants.get(key)!;
  }

  private *run(bindings: Bindings, size: DispatchSize): Task {
    const readsCounts = 'indirect' in size && !(size.indirect as GlBuffer).hostWords;
    const threads =
      'threads' in size ? size.threads : this.threadsOf((yield size.indirect.read(size.byteOffset, 12)) as Uint8Array);
    if (threads.includes(0)) return;
    const variant = this.variantFor(bindings);
    const { planner } = variant;
    const resources = new BoundResources(this.gpu, variant, bindings);
    const journal = (this.latest = new Journal(variant, readsCounts ? [INDIRECT_NOTE] : []));
    const jobs = planner.plan({ threads, host: resources.host, storageOf: resources.storageOf });
    yield* new Executor(this.gpu, planner.kernel.graph, resources).run(jobs, journal.observe);
  }

  private threadsOf(counts: Uint8Array): Triple {
    const [x, y, z] = Array.from(wordsOf(counts), (count, axis) => count * this.program.workgroupSize[axis]);
    if (x && y && z && Math.max(x, y, z) >= 2 ** 32)
      throw new DownlevelError('limit', `an indirect dispatch of ${x} x ${y} x ${z} threads has ids beyond 32 bits`);
    return [x, y, z];
  }
}

export async function compileKernel(gpu: Gpu, program: Program, { shortcuts }: CompileOptions): Promise<DeviceKernel> {
  return new GlKernel(gpu, program, shortcuts);
}
